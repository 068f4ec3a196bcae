//! The camera that a world's scene asks for.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use tornado_sim::{TICK_SECONDS, World};

use super::winds_at;
use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;
use crate::view::camera::{Camera, fit};

/// In radians: how far a hand-held camera strays in a wind of so many m/s, and at the most.
const SHAKE: [f64; 2] = [0.006, 0.02];
const SHAKING_WIND: f64 = 30.0;
/// The rates of its shaking, in hertz, each with its share. No two are in tune, so it never repeats.
const TREMORS: [(f64, f64); 4] = [(0.9, 1.0), (2.3, 0.6), (5.3, 0.35), (9.7, 0.2)];

impl Camera {
    /// The camera of a world's scene, at a fraction of the way from the tick before to the last one.
    pub fn of(world: &World, fraction: f32) -> Self {
        let steady = Self::steady(world, fraction);
        steady.jolted(steady.shake(world, fraction))
    }

    /// How the wind turns a camera here, if the scene lets it.
    pub fn shake(&self, world: &World, fraction: f32) -> DVec2 {
        let Some(shake) = world.camera_at(fraction).shake else { return DVec2::ZERO };
        let speed = winds_at(world, [self.eye()])[0].length();
        let seconds = world.seconds() + (f64::from(fraction) - 1.0) * TICK_SECONDS;
        let tremor = |(rate, share): (f64, f64)| {
            DVec2::new((TAU * rate * seconds).sin(), (TAU * 1.19 * rate * seconds + rate).sin()) * share
        };
        TREMORS.map(tremor).iter().sum::<DVec2>()
            * shake
            * (SHAKE[0] * (f64::from(speed) / SHAKING_WIND).powf(1.5)).min(SHAKE[1])
    }

    /// Like [`Camera::of`], with no shaking.
    pub fn steady(world: &World, fraction: f32) -> Self {
        let wanted = world.camera_at(fraction);
        let tornado = TornadoShape::all(world).take(wanted.follow + 1).last().map(|tornado| tornado.at(fraction));
        let (centre, fitting, tilt) =
            tornado.map_or_else(|| overview(world), |tornado| (tornado.position, fit(&tornado), 0.0));
        let distance = wanted.distance.unwrap_or(fitting);
        let subject = tornado.map_or(centre, |tornado| Self::aim_at(&tornado, distance));
        let ground = Ground::of(world);
        let is_chosen = wanted.target.is_some() || wanted.pitch != 0.0;
        let above = |[x, y, z]: [f64; 3]| ground.at(DVec2::new(x, z)) + DVec3::Y * y;
        let circling = Self {
            target: wanted.target.map_or(subject, above),
            distance,
            yaw: wanted.yaw.to_radians(),
            pitch: if is_chosen { wanted.pitch.to_radians().clamp(-Self::STEEPEST, Self::STEEPEST) } else { tilt },
            field_of_view: wanted.field_of_view.to_radians(),
            ..Self::default()
        };
        let camera = match (wanted.position.map(above), tornado.filter(|_| wanted.target.is_none())) {
            (Some(eye), Some(tornado)) => circling.facing(eye, &tornado),
            (Some(eye), None) => circling.between(eye, circling.target),
            (None, _) => circling,
        };
        camera.over(&ground)
    }
}

/// The target, distance and pitch that show a world with no tornado.
fn overview(world: &World) -> (DVec3, f64, f64) {
    let bounds = world.chunks().map(|chunk| chunk.bounds().map(DVec3::from));
    let [low, high] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([-30.0, 30.0].map(DVec3::splat));
    (low.midpoint(high), (1.1 * low.distance(high)).clamp(5.0, 400.0), 0.25)
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;
    use crate::view::shot::Shot;

    #[test]
    fn a_standing_camera_turns_to_keep_the_tornado_in_view_and_shakes_in_its_wind() {
        let path = "path = { kind = 'waypoints', points = [[-600, 0], [900, 0]], speed = 30 }";
        let text = format!(
            "version = 2\ncamera = {{ position = [0, 1.7, 40], shake = 1 }}\n[[tornado]]\nmodel = 'vortex'\n{path}"
        );
        let (mut world, mut shakes) = (World::new(&Scene::from_toml(&text).unwrap()).unwrap(), Vec::new());
        for _ in 0..40 {
            let shot = Shot { camera: Camera::of(&world, 1.0), size: [9, 16], ..Shot::default() };
            let foot = shot.project(world.funnels().next().unwrap().position.into()).unwrap();
            assert!(shot.camera.eye().distance(DVec3::new(0.0, 1.7, 40.0)) < 1e-6);
            assert!(foot.x.abs() < 0.2 && (-0.9..0.0).contains(&foot.y), "{foot}");
            shakes.push(shot.camera.shake(&world, 1.0).length());
            world.run(50);
        }
        assert!(shakes[..10].iter().all(|&it| it == 0.0) && shakes[19..22].iter().any(|&it| it > 0.005), "{shakes:?}");
    }
}
