//! What the air does to loose pieces, sixteen at a time.

use super::{
    Shelter,
    collider::{Collider, Key, Stuff, TICK},
};
use crate::{
    contact::Land,
    lanes::{Kernel, Level, Line, ROW, Real, Rotation, V3, Vector, scramble},
    wind::{self, AIR_DENSITY, Centres, WindField},
};
use glam::{DVec2, Vec3, Vec3Swizzles};

/// The coefficient of the force along a plate's normal, and the sine of the angle of attack below which it falls off.
const PLATE: f32 = 1.15;
const STALL: f32 = 0.6;
/// Across a timber.
const ROD: f32 = 0.95;
/// Along either, on the same area.
const SKIN_DRAG: f32 = 0.08;
/// How much more of the force the leading side takes, which makes a piece tumble.
const LEADING: f32 = 0.5;
/// No real piece is even, so one side takes up to this much more whichever way it faces.
const LOPSIDED: f32 = 0.25;
/// Air that cannot pass under a piece lifts it. The lift is gone at this height in metres, where the wind is read.
const GROUND_LIFT: f32 = 0.6;
const GROUND_LAYER: f32 = 0.6;
/// The share of its drag that a timber keeps in a cluster, and a sheet on and in a whole building or roof.
const SHIELDED: f32 = 0.5;
const ENCLOSED: f32 = 0.55;
const INDOORS: f32 = 0.05;
/// Likewise across a lump, along it, and of its lift, on the area of its side.
const LUMP: [f32; 3] = [0.65, 0.3, 1.3];
/// A piece's four quarters feel the air at this share of the way to its edge, where they have its true inertia.
const GYRATION: f32 = 0.577;

/// What the air does to a piece.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub force: Vec3,
    /// About its own centre.
    pub torque: Vec3,
    /// In m/s.
    pub wind_speed: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Air<'a> {
    pub winds: &'a [WindField],
    pub land: &'a Land,
    pub level: Level,
    /// Things that move on their own in no gravity are in a vacuum, as rigid bodies are with no tornado.
    pub is_vacuum: bool,
}

impl Air<'_> {
    /// Fills in the load on each piece. The flag tells whether it is joined to others.
    pub fn blow<'a>(
        &self,
        shelter: &mut Shelter,
        mut pieces: impl Iterator<Item = (&'a Collider, bool, &'a mut Load)>,
    ) {
        let mut row = Row::default();
        loop {
            let (mut answers, mut count): ([Option<&mut Load>; ROW], _) = (Default::default(), 0);
            for (lane, (piece, is_joined, load)) in (0..ROW).zip(pieces.by_ref()) {
                row.put(lane, piece, is_joined, self.land);
                // A whole building cannot hide behind itself.
                row.openness.0[lane] = if piece.block.ties > 0 { 1.0 } else { shelter.openness(piece.motion.centre) };
                (answers[lane], count) = (Some(load), lane + 1);
            }
            if count == 0 {
                return;
            }
            if !self.is_vacuum {
                self.level.run(Blowing { row: &mut row, count, winds: self.winds });
            }
            answers.into_iter().flatten().enumerate().for_each(|(lane, load)| *load = row.load(lane));
        }
    }
}

#[derive(Default)]
struct Row {
    places: [DVec2; ROW],
    altitude: Line,
    keys: [u32; ROW],
    /// A bit for each lane.
    is_sheet: u16,
    mass: Line,
    half: [Line; 2],
    exposure: Line,
    /// The share of the wind that reaches it.
    openness: Line,
    /// Coefficients on its exposed area.
    across: Line,
    along: Line,
    lift: Line,
    suction: Line,
    lopsided: Line,
    rotation: [Line; 4],
    velocity: [Line; 3],
    spin: [Line; 3],

    force: [Line; 3],
    torque: [Line; 3],
    wind_speed: Line,
}

impl Row {
    fn put(&mut self, lane: usize, Collider { block, motion, .. }: &Collider, is_joined: bool, land: &Land) {
        let (key, is_sheet) = (scramble(word(block.key)), block.stuff == Stuff::Sheet);
        (self.places[lane], self.altitude.0[lane]) = (motion.centre.xz(), land.altitude(motion.centre) as f32);
        (self.keys[lane], self.lopsided.0[lane]) = (key, key as i32 as f32 * (LOPSIDED / i32::MAX as f32));
        crate::lanes::set_lane(&mut self.is_sheet, lane, is_sheet);
        (self.mass.0[lane], self.half[0].0[lane], self.half[1].0[lane]) = (block.mass, block.half.x, block.half.y);
        let exposure = match block.stuff {
            Stuff::Sheet if block.ties > 0 && block.is_indoors => INDOORS,
            Stuff::Sheet if block.ties > 0 => ENCLOSED,
            Stuff::Timber if is_joined => SHIELDED,
            _ => 1.0,
        };
        let ([across, along, lift], clearance) = match block.stuff {
            Stuff::Lump => (LUMP, self.altitude.0[lane] - block.half.min_element()),
            _ => ([ROD, SKIN_DRAG, GROUND_LIFT], self.altitude.0[lane]),
        };
        (self.exposure.0[lane], self.across.0[lane], self.suction.0[lane]) =
            (exposure, across, block.suction / exposure);
        self.along.0[lane] = along + block.sail / (4.0 * block.half.x * block.half.y * exposure);
        self.lift.0[lane] = lift * (1.0 - clearance / GROUND_LAYER).clamp(0.0, 1.0);
        Rotation::put(motion.rotation, &mut self.rotation, lane);
        V3::from(motion.velocity).store(&mut self.velocity, lane);
        V3::from(motion.spin).store(&mut self.spin, lane);
    }

    fn load(&self, lane: usize) -> Load {
        let [force, torque] = [&self.force, &self.torque].map(|lines| V3::load((), lines, lane).into());
        Load { force, torque, wind_speed: self.wind_speed.0[lane] }
    }
}

/// Each piece is its own origin, so that none loses precision.
struct Places<'a>(&'a [DVec2]);

impl<F: Real> Centres<F> for Places<'_> {
    #[inline(always)]
    fn of(&self, token: F::Token, _: usize, wind: &WindField) -> [F; 2] {
        let quad = |lane: usize| (wind.centre - self.0[lane]).as_vec2().extend(0.0).extend(0.0).into();
        let V3 { x, y, .. } = F::gather(token, quad).axes();
        [x, y]
    }
}

struct Blowing<'a> {
    row: &'a mut Row,
    count: usize,
    winds: &'a [WindField],
}

impl Kernel for Blowing<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, count, winds } = self;
        for part in 0..count.div_ceil(F::LANES) {
            let (altitude, mass) = (F::load(token, &row.altitude, part), F::load(token, &row.mass, part));
            let (zero, places) = (mass.constant(0.0), Places(&row.places[part * F::LANES..][..F::LANES]));
            let place = V3 { x: zero, y: altitude.at_least(mass.constant(GROUND_LAYER)), z: zero };
            let air = wind::sum(winds, &places, place, F::load_words(token, &row.keys, part), mass);
            let wind = air.velocity.scaled(F::load(token, &row.openness, part));
            let (force, torque) = on_quarters(row, part, wind);
            (force + air.force).store(&mut row.force, part);
            torque.store(&mut row.torque, part);
            wind.length().store(&mut row.wind_speed, part);
        }
    }
}

/// The force and the torque.
#[inline(always)]
fn on_quarters<F: Real>(row: &Row, part: usize, wind: V3<F>) -> (V3<F>, V3<F>) {
    let (token, zero, one) = (wind.x.token(), wind.x.constant(0.0), wind.x.constant(1.0));
    let ([x, y, z], is_sheet) = (Rotation::load(token, &row.rotation, part).axes(), F::mask(token, row.is_sheet, part));
    let (width, length) = (F::load(token, &row.half[0], part), F::load(token, &row.half[1], part));
    let (across, along) = (x.scaled(F::select(is_sheet, width * GYRATION, zero)), y.scaled(length * GYRATION));
    let scale = width * length * F::load(token, &row.exposure, part) * (0.5 * AIR_DENSITY);
    let (leading, level_wind) = (one.constant(LEADING).over((across + along).length()), level_speed(wind));
    let (lift, suction) = (F::load(token, &row.lift, part) * level_wind, F::load(token, &row.suction, part));
    let (rod, skin) = (F::load(token, &row.across, part), F::load(token, &row.along, part));
    let (headwind, spin) = (wind - V3::load(token, &row.velocity, part), V3::load(token, &row.spin, part));

    let (mut total, mut torque) = (V3::splat(token, Vec3::ZERO), V3::splat(token, Vec3::ZERO));
    for [right, up] in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]] {
        let arm = across.scaled(one * right) + along.scaled(one * up);
        let flow = headwind - spin.cross(arm);
        let speed = flow.length();
        let weight = one - (arm.dot(flow) * leading).over(speed) + F::load(token, &row.lopsided, part) * up;
        let on_plate =
            z.scaled((flow.dot(z) * STALL.recip()).at_most(speed).at_least(-speed) * PLATE + suction * speed);
        let on_rod = (flow - y.scaled(flow.dot(y))).scaled(rod);
        let mut force = (V3::select(is_sheet, on_plate, on_rod) + flow.scaled(skin)).scaled(speed);
        force.y = force.y + lift * level_speed(flow).at_most(level_wind);
        let force = force.scaled(scale * weight);
        // Eased, so that a tick cannot take a quarter past the wind's own speed.
        let momentum = F::load(token, &row.mass, part) * speed * 0.25;
        let force = force.scaled(momentum.over(momentum + force.length() * TICK));
        (total, torque) = (total + force, torque + arm.cross(force));
    }
    (total, torque)
}

#[inline(always)]
fn level_speed<F: Real>(velocity: V3<F>) -> F {
    (velocity.x * velocity.x + velocity.z * velocity.z).sqrt()
}

fn word(key: Key) -> u32 {
    (key.0 >> 8) as u32 ^ u32::from(key.child()) << 24
}
