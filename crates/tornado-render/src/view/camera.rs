//! The camera.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tornado_sim::scene;

use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;

/// A camera that circles the point it looks at. Lengths are in metres and angles in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    pub distance: f64,
    /// Around the vertical; at 0 the camera looks along −z.
    pub yaw: f64,
    /// How far the camera looks down.
    pub pitch: f64,
    /// From the top of the picture to the bottom.
    pub field_of_view: f64,
    /// The height of the ground under the target; see [`Camera::over`].
    pub ground: f64,
    /// The height that the eye stays above.
    pub lowest_eye: f64,
}

impl Camera {
    /// Just short of straight down, where "up" would have no direction in the picture.
    pub const STEEPEST: f64 = 1.57;
    /// The eye stays this far above flat ground, and as far from a slope.
    const CLEARANCE: f64 = 0.5;

    /// The same camera, kept out of this ground.
    pub fn over(self, ground: &Ground) -> Self {
        let eye = self.eye().xz();
        let lowest_eye = ground.height(eye) + Self::CLEARANCE * (1.0 + ground.slope(eye, DVec2::ONE).length());
        Self { ground: ground.height(self.target.xz()), lowest_eye, ..self }
    }

    /// The ground under the target.
    pub fn foot(&self) -> DVec3 {
        self.target.with_y(self.ground)
    }

    /// The scene's camera for this one: fixed, or following a tornado.
    pub fn to_scene(self, follow: Option<usize>) -> scene::Camera {
        let tidy = |value: f64| (value * 100.0).round() / 100.0;
        let mut camera = scene::Camera::default();
        camera.target = follow.is_none().then(|| (self.target - DVec3::Y * self.ground).to_array().map(tidy));
        (camera.follow, camera.distance) = (follow.unwrap_or(0), Some(tidy(self.distance)));
        [camera.yaw, camera.pitch, camera.field_of_view] =
            [self.yaw, self.pitch, self.field_of_view].map(|angle| tidy(angle.to_degrees()));
        camera
    }

    /// What to look at when following a tornado: its middle, or from close up its foot, where things break.
    pub fn aim_at(tornado: &TornadoShape, distance: f64) -> DVec3 {
        tornado.position + DVec3::Y * 0.54 * tornado.height * (distance / fit(tornado)).min(1.0)
    }

    /// The same lens at another place, turned to a target.
    pub fn between(self, eye: DVec3, target: DVec3) -> Self {
        let (back, distance) = ((eye - target).normalize_or(DVec3::Z), eye.distance(target).max(0.1));
        let pitch = back.y.asin().clamp(-Self::STEEPEST, Self::STEEPEST);
        Self { distance, yaw: f64::atan2(back.x, back.z), pitch, ..self }.standing_at(eye)
    }

    /// Likewise, turned to a tornado. It tilts up the funnel only as far as keeps the foot of that in the picture.
    pub fn facing(self, eye: DVec3, tornado: &TornadoShape) -> Self {
        let away = (tornado.position - eye).xz().length().max(1.0);
        let height = (0.54 * tornado.drawn_height()).min(away * (0.27 * self.field_of_view).tan());
        self.between(
            eye,
            (tornado.position + DVec3::Y * height).with_y((tornado.position.y + height).max(eye.y - away)),
        )
    }

    /// Turned where it stands by so many radians, to the left and down.
    pub fn jolted(self, by: DVec2) -> Self {
        if by == DVec2::ZERO {
            return self;
        }
        Self { yaw: self.yaw + by.x, pitch: (self.pitch + by.y).min(Self::STEEPEST), ..self }.standing_at(self.eye())
    }

    fn standing_at(self, eye: DVec3) -> Self {
        Self { target: eye + self.forward() * self.distance, ..self }
    }

    /// Where the camera is; never under the ground.
    pub fn eye(&self) -> DVec3 {
        let eye = self.target - self.forward() * self.distance;
        eye.with_y(eye.y.max(self.lowest_eye))
    }

    pub fn forward(&self) -> DVec3 {
        -DVec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    pub fn right(&self) -> DVec3 {
        DVec3::new(self.yaw.cos(), 0.0, -self.yaw.sin())
    }

    pub fn up(&self) -> DVec3 {
        self.right().cross(self.forward())
    }

    /// Half the width and height of the view, one metre ahead.
    pub fn spread(&self, aspect: f64) -> DVec2 {
        DVec2::new(aspect, 1.0) * (self.field_of_view / 2.0).tan()
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: DVec3::Y * 10.0,
            distance: 60.0,
            yaw: 0.45,
            pitch: 0.1,
            field_of_view: 1.0,
            ground: 0.0,
            lowest_eye: Self::CLEARANCE,
        }
    }
}

/// The distance that shows a tornado from the ground to the cloud.
pub(crate) fn fit(tornado: &TornadoShape) -> f64 {
    1.9 * tornado.height.max(tornado.drawn_radius()).min(10_000.0)
}
