//! Arrows that bend along the wind around each tornado.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use tornado_sim::World;

use crate::frame::boxes::BoxInstance;
use crate::frame::tornado::TornadoShape;
use crate::view::palette;
use crate::view::shot::Shot;

/// Where arrows start: each ring's radius as a share of the drawn radius, and its number of arrows.
const RINGS: [(f64, usize); 3] = [(0.3, 5), (0.6, 9), (0.92, 14)];
/// The rings' heights, as shares of the tornado's.
const LEVELS: [f64; 4] = [0.04, 0.3, 0.6, 0.95];
const STROKES: usize = 8;
/// A stroke's length, as a share of the drawn radius.
const STROKE: f64 = 0.04;
/// The most that it takes of the picture's shorter side, and its thickness as a share of its length.
const LONGEST: f64 = 0.011;
const THICKNESS: f32 = 0.3;

pub(crate) fn arrows(world: &World, tornado: &TornadoShape, shot: &Shot, origin: DVec3) -> Vec<BoxInstance> {
    let mut tips = seeds(tornado);
    let mut winds = vec![[0.0; 3]; tips.len()];
    let (mut strokes, side) = (Vec::new(), 2.0 * shot.spread().min_element());
    let length_at = |place: DVec3| {
        let depth = (place - shot.camera.eye()).dot(shot.camera.forward());
        (STROKE * tornado.drawn_radius()).min(LONGEST * side * depth).max(0.0)
    };
    for step in 0..STROKES {
        if world.wind_velocity_at(&tips, &mut winds).is_err() {
            break;
        }
        for (tip, wind) in tips.iter_mut().zip(winds.iter().copied().map(Vec3::from)) {
            let Some(heading) = wind.as_dvec3().try_normalize() else { continue };
            let (from, length) = (DVec3::from(*tip), length_at((*tip).into()));
            let to = from + heading * length;
            strokes.push(([from, to], wind.length()));
            if step == STROKES - 1 {
                let wing = heading.cross(DVec3::Y).normalize_or(DVec3::X) * 0.6;
                strokes.extend([wing, -wing].map(|wing| ([to, to + (wing - heading) * 1.5 * length], wind.length())));
            }
            *tip = to.into();
        }
    }
    let draw = |(ends, speed): ([DVec3; 2], f32)| {
        BoxInstance::stroke(
            ends.map(|end| end - origin),
            THICKNESS * length_at(ends[0]) as f32,
            palette::on_scale(speed / palette::TOP_WIND_SPEED),
        )
    };
    strokes.into_iter().map(draw).collect()
}

fn seeds(tornado: &TornadoShape) -> Vec<[f64; 3]> {
    let mut seeds = Vec::new();
    for level in LEVELS {
        for (radius, count) in RINGS {
            seeds.extend((0..count).map(|index| {
                let (sin, cos) = (TAU * (index as f64 / count as f64 + level)).sin_cos();
                (tornado.position
                    + DVec3::new(cos, 0.0, sin) * radius * tornado.drawn_radius()
                    + DVec3::Y * level * tornado.height)
                    .to_array()
            }));
        }
    }
    seeds
}

/// The wind's velocity at each place. If one is out of the world, all are calm.
pub fn winds_at(world: &World, places: impl IntoIterator<Item = DVec3>) -> Vec<Vec3> {
    let places = Vec::from_iter(places.into_iter().map(<[f64; 3]>::from));
    let mut winds = vec![Vec3::ZERO; places.len()];
    _ = world.wind_velocity_at(&places, bytemuck::cast_slice_mut(&mut winds));
    winds
}
