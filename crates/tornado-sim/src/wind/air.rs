//! The wind as the `physical` solver feels it, sixteen points at a time.

use super::{Field, WindField, drag::equivalent_wind};
use crate::lanes::{Kernel, Level, Line, ROW, Real, V3, Vector, scramble};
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

/// A point that asks for its air.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub offset: Vec3,
    pub identity: u32,
    pub mass: f32,
}

/// Fills in the air from all `winds` at each of `points`, which are measured from `origin`.
pub(crate) fn on_points<'a>(
    level: Level,
    winds: &[WindField],
    origin: DVec2,
    mut points: impl Iterator<Item = (Probe, &'a mut Air)>,
) {
    let mut row = Row::default();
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
    let air = air_at::<f32>(winds, place.xz(), Vec3::new(0.0, place.y as f32, 0.0).into(), 0, 1.0);
    Vec3::from(air.velocity) + equivalent_wind(air.force.into())
}

#[derive(Default)]
struct Row {
    offset: [Line; 3],
    keys: [u32; ROW],
    mass: Line,
    velocity: [Line; 3],
    force: [Line; 3],
    pressure_drop: Line,
}

impl Row {
    fn put(&mut self, lane: usize, probe: Probe) {
        V3::from(probe.offset).store(&mut self.offset, lane);
        (self.keys[lane], self.mass.0[lane]) = (scramble(probe.identity), probe.mass);
    }

    fn air(&self, lane: usize) -> Air {
        let [velocity, force] = [&self.velocity, &self.force].map(|lines| V3::load((), lines, lane).into());
        Air { velocity, force, pressure_drop: self.pressure_drop.0[lane] }
    }
}

/// [`Air`] in lanes.
struct Airs<F> {
    velocity: V3<F>,
    force: V3<F>,
    pressure_drop: F,
}

#[inline(always)]
fn air_at<F: Real>(winds: &[WindField], origin: DVec2, position: V3<F>, keys: F::Words, mass: F) -> Airs<F> {
    let zero = V3::splat(mass.token(), Vec3::ZERO);
    let mut air = Airs { velocity: zero, force: zero, pressure_drop: mass.constant(0.0) };
    for tornado_wind in winds {
        let [x, z] = tornado_wind.centre_from(origin);
        let centre = [mass.constant(x), mass.constant(z)];
        if !tornado_wind.may_reach(centre, position) {
            continue;
        }
        match &tornado_wind.field {
            Field::Swirl(field) => {
                air.force = air.force + field.acceleration(centre, position, keys, tornado_wind.salt).scaled(mass);
            }
            Field::Lerp(field) => air.force = air.force + field.force(centre, position),
            Field::Vortex(field) => {
                let flow = field.flow(centre, position);
                air.velocity = air.velocity + flow.velocity;
                air.pressure_drop = air.pressure_drop + flow.pressure_drop;
            }
        }
    }
    air
}

struct Sampling<'a> {
    row: &'a mut Row,
    winds: &'a [WindField],
    origin: DVec2,
}

impl Kernel for Sampling<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, winds, origin } = self;
        for part in 0..F::PARTS {
            let (position, keys) = (V3::load(token, &row.offset, part), F::load_words(token, &row.keys, part));
            let air = air_at(winds, origin, position, keys, F::load(token, &row.mass, part));
            air.velocity.store(&mut row.velocity, part);
            air.force.store(&mut row.force, part);
            air.pressure_drop.store(&mut row.pressure_drop, part);
        }
    }
}
