//! The camera that a world's scene asks for.

use glam::{DVec2, DVec3};
use tornado_sim::World;

use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;
use crate::view::camera::{Camera, fit};

impl Camera {
    /// The camera of a world's scene, at a fraction of the way from the tick before to the last one.
    pub fn of(world: &World, fraction: f32) -> Self {
        let wanted = world.camera_at(fraction);
        let tornado = TornadoShape::all(world).take(wanted.follow + 1).last().map(|tornado| tornado.at(fraction));
        let (centre, fitting, tilt) =
            tornado.map_or_else(|| overview(world), |tornado| (tornado.position, fit(&tornado), 0.0));
        let distance = wanted.distance.unwrap_or(fitting);
        let subject = tornado.map_or(centre, |tornado| Self::aim_at(&tornado, distance));
        let ground = Ground::of(world);
        let is_chosen = wanted.target.is_some() || wanted.pitch != 0.0;
        Self {
            target: wanted.target.map_or(subject, |[x, y, z]| ground.at(DVec2::new(x, z)) + DVec3::Y * y),
            distance,
            yaw: wanted.yaw.to_radians(),
            pitch: if is_chosen { wanted.pitch.to_radians().clamp(-Self::STEEPEST, Self::STEEPEST) } else { tilt },
            field_of_view: wanted.field_of_view.to_radians(),
            ..Self::default()
        }
        .over(&ground)
    }
}

/// The target, distance and pitch that show a world with no tornado.
fn overview(world: &World) -> (DVec3, f64, f64) {
    let bounds = world.chunks().map(|chunk| chunk.bounds().map(DVec3::from));
    let [low, high] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([-30.0, 30.0].map(DVec3::splat));
    (low.midpoint(high), (1.1 * low.distance(high)).clamp(5.0, 400.0), 0.25)
}
