//! The air at given places: for the `physical` solver, sixteen points at a time, and for whoever asks about one.

use super::{
    Origin, WindField,
    drag::equivalent_wind,
    sum::{WindSum, sum},
};
use crate::lanes::{Kernel, Level, Line, ROW, Real, V3, scramble};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// In kg/m³.
pub(crate) const AIR_DENSITY: f32 = 1.2;

/// The air at a point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Air {
    pub velocity: Vec3,
    /// From the winds that push directly, and have no velocity.
    pub force: Vec3,
    /// How far the pressure is below normal, in pascals.
    pub pressure_drop: f32,
}

impl Air {
    /// For 1 kg. A push counts as the wind that would push a `verlet` point as hard.
    pub fn felt_velocity(&self) -> Vec3 {
        self.velocity + equivalent_wind(self.force)
    }
}

/// A point that asks for its air.
#[derive(Clone, Copy)]
pub(crate) struct AirQuery {
    pub offset: Vec3,
    pub identity: u32,
    pub mass: f32,
}

/// Fills in the air from all `winds` at each of `points`, which are measured from `origin`.
pub(crate) fn on_points<'a>(
    level: Level,
    winds: &[WindField],
    origin: DVec2,
    mut points: impl Iterator<Item = (AirQuery, &'a mut Air)>,
) {
    let mut row = AirSampleRow::default();
    loop {
        let mut answers: [Option<&mut Air>; ROW] = Default::default();
        for (lane, (probe, air)) in points.by_ref().take(ROW).enumerate() {
            row.put(lane, probe);
            answers[lane] = Some(air);
        }
        if answers[0].is_none() {
            return;
        }
        level.run(Sampling { row: &mut row, winds, origin });
        answers.into_iter().flatten().enumerate().for_each(|(lane, air)| *air = row.air(lane));
    }
}

/// The wind at a place in the world. A wind that is no velocity counts as the one that would push a `verlet` point
/// as hard.
pub(crate) fn velocity_at(winds: &[WindField], place: DVec3) -> Vec3 {
    let air = sum_at(winds, place);
    Vec3::from(air.velocity) + equivalent_wind(air.force.into())
}

/// Likewise, but only from the winds that are velocities.
pub(crate) fn flow_at(winds: &[WindField], place: DVec3) -> Vec3 {
    sum_at(winds, place).velocity.into()
}

/// What the wind does to a `verlet` point at rest at a place in the world.
pub(crate) fn acceleration_at(winds: &[WindField], place: DVec3) -> Vec3 {
    sum_at(winds, place).acceleration(Vec3::ZERO.into()).into()
}

/// On 1 kg at a place in the world.
pub(super) fn sum_at(winds: &[WindField], place: DVec3) -> WindSum<f32> {
    sum(winds, &Origin(place.xz()), Vec3::new(0.0, place.y as f32, 0.0).into(), scramble(0), 1.0)
}

#[derive(Default)]
struct AirSampleRow {
    offset: [Line; 3],
    keys: [u32; ROW],
    mass: Line,
    velocity: [Line; 3],
    force: [Line; 3],
    pressure_drop: Line,
}

impl AirSampleRow {
    fn put(&mut self, lane: usize, probe: AirQuery) {
        V3::from(probe.offset).store(&mut self.offset, lane);
        (self.keys[lane], self.mass.0[lane]) = (scramble(probe.identity), probe.mass);
    }

    fn air(&self, lane: usize) -> Air {
        let [velocity, force] = [&self.velocity, &self.force].map(|lines| V3::load((), lines, lane).into());
        Air { velocity, force, pressure_drop: self.pressure_drop.0[lane] }
    }
}

struct Sampling<'a> {
    row: &'a mut AirSampleRow,
    winds: &'a [WindField],
    origin: DVec2,
}

impl Kernel for Sampling<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, winds, origin } = self;
        for part in 0..F::PARTS {
            let (position, keys) = (V3::load(token, &row.offset, part), F::load_words(token, &row.keys, part));
            let air = sum(winds, &Origin(origin), position, keys, F::load(token, &row.mass, part));
            air.velocity.store(&mut row.velocity, part);
            air.force.store(&mut row.force, part);
            air.pressure_drop.store(&mut row.pressure_drop, part);
        }
    }
}
