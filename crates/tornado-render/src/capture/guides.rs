//! Lines that explain a lerp vortex: its path, its centre, and where its force begins and reverses.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use tornado_sim::World;
use tornado_sim::scene::{Path, PathKind, Wind};

use crate::frame::boxes::BoxInstance;
use crate::frame::ground::Ground;
use crate::view::palette::{DISTINCT, Rgb, ZONES};

const PATH: Rgb = DISTINCT[0];

/// The corners of a path on the ground: its waypoints, thinned to a few thousand, or the next round of its curve.
pub fn outline(path: &Path, seconds: f64) -> Vec<DVec2> {
    const SEGMENTS: u32 = 128;
    const MAX_CORNERS: usize = 4096;
    match path.kind {
        PathKind::Still => Vec::new(),
        PathKind::Waypoints => {
            let Some((last, others)) = path.points.split_last() else { return Vec::new() };
            let kept = others.iter().step_by(path.points.len().div_ceil(MAX_CORNERS)).chain([last]);
            let stops = kept.chain(path.points.first().filter(|_| path.looped));
            stops.map(|&point| DVec2::from(point) + DVec2::from(path.centre)).collect()
        }
        _ => {
            let time = |segment: u32| seconds.max(path.start) + path.period * f64::from(segment) / f64::from(SEGMENTS);
            (0..=SEGMENTS).map(|segment| path.position(time(segment)).into()).collect()
        }
    }
}

pub(crate) fn strokes(world: &World, origin: DVec3, with_zones: bool) -> Vec<BoxInstance> {
    let mut strokes = Vec::new();
    for tornado in world.scene().tornadoes.iter().filter(|it| matches!(it.wind, Wind::Lerp(_))) {
        let line = Ground::of(world).drape(&outline(&tornado.path, world.seconds()));
        strokes.extend(line.windows(2).map(|leg| BoxInstance::stroke([leg[0] - origin, leg[1] - origin], 0.16, PATH)));
    }
    let mut last = None;
    for vortex in world.lerp_centres() {
        // Marks at every centre of a spiral would hide it.
        if last.replace(vortex.tornado) == Some(vortex.tornado) {
            continue;
        }
        let centre = DVec3::from(vortex.centre) - origin;
        let cross = DVec3::AXES.map(|axis| BoxInstance::stroke([centre - 0.6 * axis, centre + 0.6 * axis], 0.2, PATH));
        let zones = [Some(vortex.radius), vortex.reverse_radius].into_iter().zip(ZONES).filter(|_| with_zones);
        let globes = zones.filter_map(|(radius, (colour, _))| Some(globe(centre, radius?, colour))).flatten();
        let motion = (DVec3::from(vortex.centre) - DVec3::from(vortex.previous)).as_vec3();
        strokes.extend(cross.into_iter().chain(globes).map(|stroke| stroke.moving_by(motion)));
    }
    strokes
}

/// Three great circles.
fn globe(centre: DVec3, radius: f64, colour: Rgb) -> impl Iterator<Item = BoxInstance> {
    const SEGMENTS: u32 = 48;
    (0..3 * SEGMENTS).map(move |index| {
        let [first, second] = [0, 1].map(|turn| DVec3::AXES[(index / SEGMENTS + turn) as usize % 3]);
        let ends = [index, index + 1].map(|segment| {
            let (sin, cos) = (TAU * f64::from(segment) / f64::from(SEGMENTS)).sin_cos();
            centre + (first * cos + second * sin) * radius
        });
        BoxInstance::stroke(ends, 0.06 + 0.006 * radius as f32, colour)
    })
}
