//! Sixteen contacts in lanes, and the formulas that solve them.
//!
//! A contact pushes at each of its points. It has friction at one place, in two directions and about its normal.

use super::{
    contacts::{Contact, Impulses},
    solve::{ContactConstraint, SUBSTEP, SUBSTEPS, SolverBody, SolverMass},
};
use crate::lanes::{Kernel, Level, Line, Quads, ROW, Real, V3, Vector};
use bytemuck::Zeroable;
use glam::Vec3;
use std::f32::consts::TAU;

/// A contact is a spring of this angular frequency, and this damping ratio.
const OMEGA: f32 = TAU * 40.0;
const DAMPING: f32 = 5.0;
/// Things are left this many metres inside each other.
pub(super) const SLOP: f32 = 0.002;
/// It pushes no faster than this, in m/s.
const FASTEST_PUSH: f32 = 1.0;
/// The gap of a point that a contact lacks, and of those in a spare lane. It gives no impulse.
const FAR: f32 = 1e6;

/// A contact has seven ways to act. The first four are its points.
const WAYS: usize = 7;
const ACROSS: usize = 4;
const ALONG: usize = 5;
const TWIST: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Repeats the last substep's impulses.
    WarmStart,
    First,
    Second,
    /// Takes back the speed that pushing things out of each other gave.
    Relax,
}

#[derive(Clone, Copy, Zeroable)]
struct ContactSide {
    movers: [u32; ROW],
    inverse_mass: Line,
    /// By way: the torque of a unit impulse, and the spin that it gives.
    levers: [[Line; 3]; WAYS],
    spins: [[Line; 3]; WAYS],
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct ContactRow {
    count: usize,
    sides: [ContactSide; 2],
    /// The normal, and the two directions of friction.
    directions: [[Line; 3]; 3],
    /// By way. The impulses are on the second side.
    masses: [Line; WAYS],
    impulses: [Line; WAYS],
    /// By point: at the start of the tick, and of the substep.
    first_gaps: [Line; 4],
    gaps: [Line; 4],
    most_push: Line,
    friction: Line,
    radius: Line,
    total: [Line; 3],
    mean: [Line; 3],
}

/// What a row is made from, besides what it keeps.
#[derive(Default)]
pub(super) struct Setup {
    /// To the four points and the place of friction, from the first collider's centre.
    arms: [[Line; 3]; 5],
    offsets: [[Line; 3]; 2],
    inverse_inertias: [[[Line; 3]; 3]; 2],
}

impl Setup {
    /// `row` must be all zeros. Either all of `links` have two movers, or none has.
    pub fn prepare<'a, 'c: 'a>(
        &mut self,
        row: &mut ContactRow,
        links: impl Iterator<Item = &'a ContactConstraint<'c>>,
        mobilities: &[SolverMass],
        level: Level,
    ) {
        let mut sides = 1;
        row.first_gaps = [Line([FAR; ROW]); 4];
        for (lane, link) in (0..ROW).zip(links) {
            (row.count, sides) = (lane + 1, 1 + usize::from(link.movers[1] > 0));
            self.put_contact(row, lane, link);
            for side in 0..sides {
                let SolverMass { inverse_mass, inverse_inertia, .. } = mobilities[link.movers[side] as usize];
                (row.sides[side].movers[lane], row.sides[side].inverse_mass.0[lane]) =
                    (link.movers[side], inverse_mass);
                V3::from(link.offsets[side]).store(&mut self.offsets[side], lane);
                for (column, lines) in self.inverse_inertias[side].iter_mut().enumerate() {
                    V3::from(inverse_inertia.col(column)).store(lines, lane);
                }
            }
        }
        row.gaps = row.first_gaps;
        level.run(Preparing { setup: self, row, sides });
    }

    fn put_contact(
        &mut self,
        row: &mut ContactRow,
        lane: usize,
        ContactConstraint { contact, friction, most_push, .. }: &ContactConstraint,
    ) {
        let (Contact { manifold, impulses, grip, .. }, normal) = (&**contact, contact.manifold.normal);
        let (across, along) = normal.any_orthonormal_pair();
        for (lines, direction) in row.directions.iter_mut().zip([normal, across, along]) {
            V3::from(direction).store(lines, lane);
        }
        for point in 0..4 {
            V3::from(manifold.arms(point)[0]).store(&mut self.arms[point], lane);
            row.impulses[point].0[lane] = impulses.pushes[point];
        }
        for (line, point) in row.first_gaps.iter_mut().zip(manifold.points()) {
            line.0[lane] = SLOP + if contact.is_easing { point.gap.max(0.0) } else { point.gap };
        }
        row.most_push.0[lane] = *most_push;
        V3::from(grip.0).store(&mut self.arms[ACROSS], lane);
        row.impulses[ACROSS].0[lane] = impulses.friction.dot(across);
        row.impulses[ALONG].0[lane] = impulses.friction.dot(along);
        (row.impulses[TWIST].0[lane], row.friction.0[lane], row.radius.0[lane]) = (impulses.twist, *friction, grip.1);
    }
}

struct Preparing<'a> {
    setup: &'a Setup,
    row: &'a mut ContactRow,
    sides: usize,
}

impl Kernel for Preparing<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let (Self { setup, row, sides }, zero) = (self, F::splat(token, 0.0));
        for (part, way) in (0..row.count.div_ceil(F::LANES)).flat_map(|part| (0..WAYS).map(move |way| (part, way))) {
            let (direction, mut give) = (V3::<F>::load(token, &row.directions[direction_of(way)], part), zero);
            for (index, side) in row.sides[..sides].iter_mut().enumerate() {
                let arm =
                    V3::load(token, &setup.arms[way.min(ACROSS)], part) + V3::load(token, &setup.offsets[index], part);
                let (lever, [x, y, z]) =
                    (if way == TWIST { direction } else { arm.cross(direction) }, &setup.inverse_inertias[index]);
                let spin = V3::load(token, x, part).scaled(lever.x)
                    + V3::load(token, y, part).scaled(lever.y)
                    + V3::load(token, z, part).scaled(lever.z);
                lever.store(&mut side.levers[way], part);
                spin.store(&mut side.spins[way], part);
                give =
                    give + lever.dot(spin) + if way == TWIST { zero } else { F::load(token, &side.inverse_mass, part) };
            }
            F::select(zero.less(give), zero.constant(1.0).over(give), zero).store(&mut row.masses[way], part);
        }
    }
}

#[inline(always)]
fn direction_of(way: usize) -> usize {
    match way {
        ACROSS => 1,
        ALONG => 2,
        _ => 0,
    }
}

/// For each of `N` sides, something linear and something angular. With one side, the other is fixed.
type Rates<F, const N: usize> = [[V3<F>; 2]; N];

/// One part of a row.
struct RowPart<'a, F: Real, const N: usize> {
    row: &'a mut ContactRow,
    token: F::Token,
    part: usize,
}

impl ContactRow {
    #[inline(always)]
    pub fn solve<F: Real, const N: usize>(&mut self, token: F::Token, pass: Pass, movers: &mut [SolverBody]) {
        for part in 0..self.count.div_ceil(F::LANES) {
            RowPart::<F, N> { row: self, token, part }.solve(pass, movers);
        }
    }

    pub fn report(&self, lane: usize, contact: &mut Contact) {
        let vector = |lines| Vec3::from(V3::load((), lines, lane));
        let [a, b, c, d, across, along, twist] = self.impulses.each_ref().map(|line| line.0[lane]);
        let friction = vector(&self.directions[1]) * across + vector(&self.directions[2]) * along;
        contact.impulses = Impulses { pushes: [a, b, c, d], friction, twist };
        (contact.total, contact.mean) = (-vector(&self.total), -vector(&self.mean) / SUBSTEPS as f32);
    }
}

impl<F: Real, const N: usize> RowPart<'_, F, N> {
    #[inline(always)]
    fn solve(&mut self, pass: Pass, movers: &mut [SolverBody]) {
        let mut velocities = self.gather(movers, false);
        if pass == Pass::WarmStart {
            for way in 0..WAYS {
                self.apply(way, self.number(&self.row.impulses[way]), &mut velocities);
            }
            return self.scatter(velocities, movers);
        }
        if pass == Pass::Relax {
            let shifts = self.gather(movers, true);
            for point in 0..4 {
                let gap = self.number(&self.row.first_gaps[point]) + self.parting(point, &shifts);
                gap.store(&mut self.row.gaps[point], self.part);
            }
        }
        let push = self.push(pass != Pass::Relax, &mut velocities);
        self.rub(push * self.number(&self.row.friction), &mut velocities);
        self.scatter(velocities, movers);
        if pass != Pass::First {
            self.tally(pass, push);
        }
    }

    /// Returns the sum of the pushes.
    #[inline(always)]
    fn push(&mut self, is_springy: bool, velocities: &mut Rates<F, N>) -> F {
        const GRIP: f32 = SUBSTEP * OMEGA * (2.0 * DAMPING + SUBSTEP * OMEGA);
        let (rate, firmness) =
            if is_springy { (OMEGA / (2.0 * DAMPING + SUBSTEP * OMEGA), GRIP / (1.0 + GRIP)) } else { (0.0, 1.0) };
        let (zero, mut sum) = (F::splat(self.token, 0.0), F::splat(self.token, 0.0));
        for point in 0..4 {
            let gap = self.number(&self.row.gaps[point]);
            let bias = F::select(zero.less(gap), gap * SUBSTEP.recip(), (gap * rate).at_least(zero - FASTEST_PUSH));
            let change = self.number(&self.row.masses[point]) * (self.parting(point, velocities) + bias);
            let wanted = self.number(&self.row.impulses[point]) - change;
            let wanted = F::select(zero.less(gap), wanted, wanted * firmness);
            let wanted = F::select(zero.less(wanted), wanted.at_most(self.number(&self.row.most_push)), zero);
            self.raise(point, wanted, velocities);
            sum = sum + wanted;
        }
        sum
    }

    /// The two directions are solved as one, with the lesser mass, so that friction always opposes the sliding.
    #[inline(always)]
    fn rub(&mut self, limit: F, velocities: &mut Rates<F, N>) {
        let (one, ContactRow { masses, impulses, .. }) = (limit.constant(1.0), &*self.row);
        let mass = self.number(&masses[ACROSS]).at_most(self.number(&masses[ALONG]));
        let across = self.number(&impulses[ACROSS]) - self.parting(ACROSS, velocities) * mass;
        let along = self.number(&impulses[ALONG]) - self.parting(ALONG, velocities) * mass;
        let share = limit.over((across * across + along * along).sqrt()).at_most(one);
        self.raise(ACROSS, across * share, velocities);
        self.raise(ALONG, along * share, velocities);

        let (limit, mass) = (limit * self.number(&self.row.radius), self.number(&self.row.masses[TWIST]));
        let twist = self.number(&self.row.impulses[TWIST]) - self.parting(TWIST, velocities) * mass;
        // Adding zero leaves no negative zero, on which CPUs disagree.
        self.raise(TWIST, twist.at_most(limit).at_least(-limit) + 0.0, velocities);
    }

    /// The second pass's impulse moves things in this substep, and the last pass's is what they keep.
    #[inline(always)]
    fn tally(&mut self, pass: Pass, push: F) {
        let ContactRow { directions: [normal, across, along], impulses, total, mean, .. } = &*self.row;
        let so_far = self.vector(total)
            + self.vector(normal).scaled(push)
            + self.vector(across).scaled(self.number(&impulses[ACROSS]))
            + self.vector(along).scaled(self.number(&impulses[ALONG]));
        match pass {
            Pass::Relax => so_far.store(&mut self.row.total, self.part),
            _ => (self.vector(mean) + so_far).store(&mut self.row.mean, self.part),
        }
    }

    /// How fast, or how far, the two sides part in one way.
    #[inline(always)]
    fn parting(&self, way: usize, rates: &Rates<F, N>) -> F {
        let (direction, mut parting) =
            (self.vector(&self.row.directions[direction_of(way)]), F::splat(self.token, 0.0));
        for (side, &[linear, angular]) in rates.iter().enumerate() {
            let turning = self.vector(&self.row.sides[side].levers[way]).dot(angular);
            let own = if way == TWIST { turning } else { turning + direction.dot(linear) };
            parting = if side == 0 { -own } else { parting + own };
        }
        parting
    }

    #[inline(always)]
    fn raise(&mut self, way: usize, impulse: F, velocities: &mut Rates<F, N>) {
        self.apply(way, impulse - self.number(&self.row.impulses[way]), velocities);
        impulse.store(&mut self.row.impulses[way], self.part);
    }

    #[inline(always)]
    fn apply(&self, way: usize, impulse: F, velocities: &mut Rates<F, N>) {
        let direction = self.vector(&self.row.directions[direction_of(way)]);
        for (index, [linear, angular]) in velocities.iter_mut().enumerate() {
            let (side, impulse) = (&self.row.sides[index], if index == 0 { -impulse } else { impulse });
            *angular = *angular + self.vector(&side.spins[way]).scaled(impulse);
            if way != TWIST {
                *linear = *linear + direction.scaled(impulse * self.number(&side.inverse_mass));
            }
        }
    }

    #[inline(always)]
    fn gather(&self, movers: &[SolverBody], of_shifts: bool) -> Rates<F, N> {
        let mut rates = [[V3::splat(self.token, Vec3::ZERO); 2]; N];
        for (side, own) in rates.iter_mut().enumerate() {
            let places = &self.row.sides[side].movers[self.part * F::LANES..][..F::LANES];
            for (kind, rate) in own.iter_mut().enumerate() {
                let quad = |mover: &SolverBody| if of_shifts { mover.shift[kind] } else { mover.velocity[kind] };
                *rate = F::gather(self.token, |lane| quad(&movers[places[lane] as usize])).axes();
            }
        }
        rates
    }

    #[inline(always)]
    fn scatter(&self, velocities: Rates<F, N>, movers: &mut [SolverBody]) {
        for (side, own) in velocities.iter().enumerate() {
            let places = &self.row.sides[side].movers[self.part * F::LANES..][..F::LANES];
            for (kind, &rate) in own.iter().enumerate() {
                F::scatter(Quads::from_axes(rate), |lane, quad| movers[places[lane] as usize].velocity[kind] = quad);
            }
        }
    }

    #[inline(always)]
    fn number(&self, line: &Line) -> F {
        F::load(self.token, line, self.part)
    }

    #[inline(always)]
    fn vector(&self, lines: &[Line; 3]) -> V3<F> {
        V3::load(self.token, lines, self.part)
    }
}
