//! A tick of sixteen windborne clusters: first the air, and then the floor, which is the ground with its rubble.

use super::{
    air::{Airflow, GROUND_LAYER},
    cells::Cells,
    cluster::THICKEST,
    collider::{SKIN, TICK},
    flock::WindborneRow,
    moving::{EASING_SPEED, FASTEST, FASTEST_SPIN},
    plane_contact::{CornerImpact, PlaneContact, Solid},
    rest::{CALM_TICKS, CREEP, ROUGHNESS, THROWN},
    tiles::{APRON, SIDE},
};
use crate::{
    lanes::{Axes, Kernel, Line, ROW, Real, Rotation, V3, Vector},
    wind::{self, Centres, WindField},
};
use glam::Vec3;

/// Over about so many metres a piece loses the suction that it had as part of a building.
pub(super) const PEELING: f32 = 3.0;
/// What has got inside something eases out faster by this share of its speed.
pub(super) const HASTE: f32 = 0.25;
/// Rubble is rough. It tilts what lies on it, and adds to the friction, by so much for each metre of its depth, up to a limit.
const TILTING: [f32; 2] = [0.6, 0.12];
const SNAGGING: [f32; 2] = [3.0, 0.4];
/// What slides through a ruin would hit the pieces that lie there. So it loses its speed over the first number of metres,
/// and less the higher it is, up to the second.
const JOSTLING: [f32; 2] = [50.0, 1.5];
/// The share of its speed that a cluster loses in each tick as it lodges.
const LODGING: f32 = 0.15;
/// In metres. Each piece lies up to this far off the floor, or two that overlap would flicker in pictures.
const BEDDING: f32 = 0.012;
/// In m/s: how slow a calm cluster is, and how much faster it may be for each tick that it has lain.
const STILL: [f32; 2] = [0.12, 0.004];
/// In joules: the least blow on the floor that is looked at, for what was in the air and for what was not.
const NOTEWORTHY: [f32; 2] = [super::LEAST_IMPACT, 400.0];

/// What a row finds around it in one tick. The masks have a bit for each lane.
#[derive(Default)]
pub(super) struct RowEnvironment {
    /// One while the flock is too large, and else zero. What touches the floor then feels no wind, and is braked.
    pub lodging: f32,
    pub altitude: Line,
    pub cells: [u32; ROW],
    /// Nothing stands higher in their tiles.
    pub top: Line,
    /// The ground's plane.
    pub up: [Line; 3],
    pub clearance: Line,

    /// From [`AirPass`]. The box is around all that each may touch in this tick, and is measured from its centre.
    pub reach: [[Line; 3]; 2],
    /// Whether something may stand in that.
    pub is_near: u16,
    /// The square of the air's.
    pub force: Line,
    pub is_torn: u16,
    pub wind: [Line; 3],

    /// Whether something that stands holds it up or back.
    pub is_propped: u16,

    /// From [`MovePass`].
    pub is_knocked: u16,
    pub knock_arm: [Line; 3],
    pub knock_speed: Line,
    pub knock_mass: Line,
    pub was_lying: u16,
    pub is_sleepy: u16,
    /// Whether it has slowed, and is too thick for its box to show where it rests.
    pub is_spent: u16,
    pub has_left_tile: u16,
}

impl RowEnvironment {
    pub fn knock(&self, lane: usize) -> CornerImpact<f32> {
        CornerImpact {
            arm: V3::load((), &self.knock_arm, lane),
            speed: self.knock_speed.0[lane],
            mass: self.knock_mass.0[lane],
        }
    }
}

/// Each lane has an origin of its own, which is a whole number of tiles from zero.
struct Origins<F>([F; 2]);

impl<F: Real> Centres<F> for Origins<F> {
    #[inline(always)]
    fn of(&self, token: F::Token, _: usize, wind: &WindField) -> [F; 2] {
        let coarse = wind.centre.as_vec2();
        let fine = (wind.centre - coarse.as_dvec2()).as_vec2();
        [F::splat(token, coarse.x) - self.0[0] + fine.x, F::splat(token, coarse.y) - self.0[1] + fine.y]
    }
}

/// The share of its velocity that a cluster keeps, among the others in a ruin.
#[inline(always)]
fn jostled<F: Real>(cells: Cells<F>, altitude: F, velocity: V3<F>) -> F {
    let (size, nearness) = (velocity.abs(), (altitude * -JOSTLING[1].recip() + 1.0).saturate());
    (cells.ruin() * nearness * size.x.at_least(size.z) * (-TICK / JOSTLING[0]) + 1.0).saturate()
}

/// Gives each cluster the velocity and the spin that gravity and the air leave it with.
pub(super) struct AirPass<'a> {
    pub row: &'a mut WindborneRow,
    pub around: &'a mut RowEnvironment,
    pub winds: &'a [WindField],
    pub gravity: f32,
}

impl Kernel for AirPass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, around, winds, gravity } = self;
        (row.place_before, row.rotation_before) = (row.place, row.rotation);
        (around.is_torn, around.is_near) = (0, 0);
        for part in 0..F::PARTS {
            let (altitude, mass) = (F::load(token, &around.altitude, part), F::load(token, &row.shapes.mass, part));
            let origins = Origins([F::load(token, &row.origin[0], part), F::load(token, &row.origin[1], part)]);
            let place = V3 { y: altitude.at_least(mass.constant(GROUND_LAYER)), ..V3::load(token, &row.place, part) };
            let air = wind::sum(winds, &origins, place, F::load_words(token, &row.shapes.keys, part), mass);
            let cells = Cells::<F>(F::load_words(token, &around.cells, part));
            let is_free = F::load(token, &row.lying_ticks, part).at_most(mass.constant(1.0)) * -around.lodging + 1.0;
            let wind = air.velocity.scaled(cells.openness(altitude) * is_free);
            wind.store(&mut around.wind, part);

            let axes = Axes(Rotation::load(token, &row.rotation, part).axes());
            let (velocity, spin) = (V3::load(token, &row.velocity, part), V3::load(token, &row.spin, part));
            let (force, torque) = row.shapes.load(part, Airflow { wind, altitude, axes, velocity, spin });
            let (gain, strength, hold) =
                (mass.constant(TICK) / mass, force.dot(force), F::load(token, &row.hold, part));
            let velocity = velocity.scaled(jostled(cells, altitude, velocity))
                + (axes.outward(force) + air.force).scaled(gain)
                + V3::splat(token, Vec3::NEG_Y * (gravity * TICK));
            velocity.store(&mut row.velocity, part);
            (spin + axes.outward(torque.times(V3::load(token, &row.give, part))).scaled(gain))
                .store(&mut row.spin, part);
            strength.store(&mut around.force, part);
            around.is_torn |= F::bits((hold * hold).less(strength), part);

            let extent = axes.around(V3::load(token, &row.shapes.half, part)) + V3::splat(token, Vec3::splat(SKIN));
            let travel = velocity.scaled(mass.constant(TICK));
            let ahead = travel.at_least(V3::splat(token, Vec3::ZERO));
            (travel - ahead - extent).store(&mut around.reach[0], part);
            (ahead + extent).store(&mut around.reach[1], part);
            let (furthest, bottom) =
                (travel.abs() + extent, F::load(token, &row.place[1], part) + travel.y - ahead.y - extent.y);
            let furthest = furthest.x.at_least(furthest.z);
            let is_low = !F::bits(F::load(token, &around.top, part).less(bottom), part);
            around.is_near |= is_low & F::bits(cells.room().less(furthest), part)
                | F::bits(mass.constant(APRON - 1.0).less(furthest), part);
        }
    }
}

/// Stops each cluster at the floor, and moves it.
pub(super) struct MovePass<'a> {
    pub row: &'a mut WindborneRow,
    pub around: &'a mut RowEnvironment,
    pub friction: f32,
}

impl Kernel for MovePass<'_> {
    #[inline(always)]
    fn run<F: Real>(mut self, token: F::Token) {
        let around = &mut *self.around;
        [around.is_knocked, around.was_lying, around.is_sleepy, around.is_spent, around.has_left_tile] = [0; _];
        for part in 0..F::PARTS {
            let (velocity, spin, gap) = self.meet_floor::<F>(token, part);
            let (velocity, spin) = (velocity.no_longer_than(FASTEST), spin.no_longer_than(FASTEST_SPIN));
            let speed = velocity.length();
            self.advance(part, velocity, spin, (-gap).at_most((speed * HASTE + EASING_SPEED) * TICK));
            let kept = self.count_calm(part, speed, spin, gap);
            // Adding zero drops the sign of a zero, which CPUs disagree on.
            (velocity.scaled(kept) + V3::splat(token, Vec3::ZERO)).store(&mut self.row.velocity, part);
            (spin.scaled(kept) + V3::splat(token, Vec3::ZERO)).store(&mut self.row.spin, part);
            let suction = F::load(token, &self.row.shapes.suction, part) * (speed * -(TICK / PEELING) + 1.0).saturate();
            F::select(suction.abs().less(gap.constant(0.05)), gap.constant(0.0), suction)
                .store(&mut self.row.shapes.suction, part);
        }
    }
}

impl MovePass<'_> {
    /// Returns the velocity, the spin and the gap. That is at most zero for one that reaches the floor.
    #[inline(always)]
    fn meet_floor<F: Real>(&mut self, token: F::Token, part: usize) -> (V3<F>, V3<F>, F) {
        let Self { row, around, friction } = self;
        let (rubble, lopsided) = (
            Cells::<F>(F::load_words(token, &around.cells, part)).rubble(),
            F::load(token, &row.shapes.lopsided, part),
        );
        let (zero, half) = (rubble.constant(0.0), V3::load(token, &row.shapes.half, part));
        // Two numbers from -1 to 1 that are each piece's own.
        let (first, second) = (lopsided * 4.0, lopsided.abs() * 8.0 - 1.0);
        let tilt = (rubble * TILTING[0]).at_most(zero.constant(TILTING[1]));
        let up = V3::load(token, &around.up, part) + V3 { x: first * tilt, y: zero, z: second * tilt };
        let axes = Axes(Rotation::load(token, &row.rotation, part).axes());
        let (velocity, spin) = (V3::load(token, &row.velocity, part), V3::load(token, &row.spin, part));
        let (own_velocity, own_spin) = (axes.inward(velocity), axes.inward(spin));
        let mut solid = Solid { half, give: V3::load(token, &row.give, part), velocity: own_velocity, spin: own_spin };
        let distance = F::load(token, &around.clearance, part) - rubble - (first + 1.0) * (BEDDING / 2.0);
        let mut press = PlaneContact::new(&solid, axes.inward(up.scaled(up.dot(up) * -0.5 + 1.5)), distance);

        let (CornerImpact { arm, speed, mass }, was_lying) =
            (press.knock(&solid), zero.less(F::load(token, &row.lying_ticks, part)));
        let least = F::select(was_lying, zero.constant(2.0 * NOTEWORTHY[1]), zero.constant(2.0 * NOTEWORTHY[0]));
        around.is_knocked |= F::bits(least.less(F::load(token, &row.shapes.mass, part) * mass * speed * speed), part);
        around.was_lying |= F::bits(was_lying, part);
        arm.store(&mut around.knock_arm, part);
        speed.store(&mut around.knock_speed, part);
        mass.store(&mut around.knock_mass, part);

        press.solve(&mut solid, (rubble * SNAGGING[0]).at_most(zero.constant(SNAGGING[1])) + *friction);
        let gap = F::select(zero.less(speed), press.gap.at_most(zero), press.gap);
        (velocity + axes.outward(solid.velocity - own_velocity), spin + axes.outward(solid.spin - own_spin), gap)
    }

    #[inline(always)]
    fn advance<F: Real>(&mut self, part: usize, velocity: V3<F>, spin: V3<F>, easing: F) {
        let (Self { row, around, .. }, token, tick) = (self, easing.token(), easing.constant(TICK));
        let (up, shift) = (V3::load(token, &around.up, part), velocity.scaled(tick));
        let buried = -(F::load(token, &around.clearance, part) + shift.dot(up) - 1e-3);
        let place =
            V3::load(token, &row.place, part) + shift + up.scaled(easing.at_least(buried).at_least(tick.constant(0.0)));
        place.store(&mut row.place, part);
        Rotation::load(token, &row.rotation, part).turned(spin.scaled(tick)).store(&mut row.rotation, part);
        let is_past_start = F::bits(tick.constant(SIDE.next_down()).less(place.x.at_most(place.z)), part);
        let is_before_end = F::bits(place.x.at_least(place.z).less(tick.constant(2.0 * SIDE)), part);
        around.has_left_tile |= u16::MAX >> (ROW - F::LANES) << (part * F::LANES) & !(is_past_start & is_before_end);
    }

    /// As for any cluster, but by its speed. Returns the share of that which it keeps.
    #[inline(always)]
    fn count_calm<F: Real>(&mut self, part: usize, speed: F, spin: V3<F>, gap: F) -> F {
        let (Self { row, around, .. }, token, zero, one) = (self, gap.token(), gap.constant(0.0), gap.constant(1.0));
        let is_touching = F::select(F::mask(token, around.is_propped, part), zero, gap).less(gap.constant(SKIN));
        let half = V3::<F>::load(token, &row.shapes.half, part);
        // A timber that only rolls is far less lively than one that swings its ends.
        let (along, square) = (spin.dot(Rotation::load(token, &row.rotation, part).axes()[1]), half.dot(half));
        let liveliness = speed * speed + spin.dot(spin) * square - along * along * half.y * half.y;
        let longer = (F::load(token, &row.lying_ticks, part) + 1.0).at_most(gap.constant(255.0));
        let lying = F::select(is_touching, F::select(speed.less(gap.constant(THROWN)), longer, one), zero);
        lying.store(&mut row.lying_ticks, part);
        let is_joined = F::bits(F::load(token, &row.hold, part).less(gap.constant(f32::INFINITY)), part);
        around.is_spent |= is_joined
            & F::bits(gap.constant(THICKEST).less(half.z), part)
            & F::bits(gap.constant(3.0).less(lying), part);

        let lenience = lying * STILL[1];
        let is_calm = F::bits(is_touching, part)
            & F::bits(liveliness.less((lenience + STILL[0]) * (lenience + STILL[0])), part)
            & F::bits((-gap).less(lenience * lenience * 2.0 + SKIN), part);
        let calm = F::select(F::mask(token, is_calm, part), F::load(token, &row.calm_ticks, part) + 1.0, zero);
        calm.at_most(gap.constant(CALM_TICKS.into())).store(&mut row.calm_ticks, part);
        around.is_sleepy |= F::bits(gap.constant(CALM_TICKS.into()).less(calm), part);
        let kept = F::select(liveliness.less(gap.constant(CREEP * CREEP)), one - ROUGHNESS, one);
        F::select(is_touching, kept * (1.0 - LODGING * around.lodging), one)
    }
}
