//! Moves the camera: by itself, and by the mouse and keys.

use egui::Vec2;
use glam::{DVec2, DVec3, Vec3Swizzles};
use tornado_render::{Camera, Ground, TornadoShape};
use tornado_sim::{FeatureKind, World, scene};

const RADIANS_PER_POINT: f64 = 0.005;
const DISTANCES: (f64, f64) = (2.0, 20_000.0);
/// In a street: the height of the eye and the distance that sets the pace, in metres.
const WALKING: [f64; 2] = [1.8, 20.0];
/// The camera closes most of the gap to its subject in this many seconds.
const EASE_SECONDS: f64 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Follow,
    Orbit,
    Fly,
    Overhead,
}

impl Mode {
    pub const NAMED: [(Self, &str); 4] =
        [(Self::Follow, "Follow"), (Self::Orbit, "Orbit"), (Self::Fly, "Fly"), (Self::Overhead, "Overhead")];
}

#[derive(Default)]
pub struct Rig {
    mode: Mode,
    /// Whether the camera has been slid away from the tornado since its mode was chosen.
    has_strayed: bool,
    /// The scene's own camera, for as long as this stands at its `position`.
    standing: Option<scene::Camera>,
    camera: Camera,
    /// By the wind.
    jolt: DVec2,
    pub ground: Ground,
}

impl Rig {
    /// Goes to the scene's camera.
    pub fn reset(&mut self, world: &World, fraction: f32) {
        let mode = if world.scene().camera.target.is_some() { Mode::Orbit } else { Mode::Follow };
        let standing = Some(world.scene().camera.clone()).filter(|camera| camera.position.is_some());
        *self = Self {
            mode,
            standing,
            camera: Camera::steady(world, fraction),
            ground: Ground::of(world),
            ..Self::default()
        };
    }

    /// The scene's camera for this one: fixed, or following a tornado.
    pub fn to_scene(&self, follow: Option<usize>) -> scene::Camera {
        self.standing.clone().unwrap_or_else(|| self.steady().to_scene(follow))
    }

    pub fn shake(&mut self, world: &World, fraction: f32) {
        self.jolt = self.steady().shake(world, fraction);
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn choose(&mut self, mode: Mode) {
        (self.mode, self.has_strayed, self.standing) = (mode, false, None);
    }

    /// Stands in the street that is nearest to what it looks at, and faces along it. With no street, it stands right there.
    pub fn enter_street(&mut self, world: &World) {
        let (here, ahead) = (self.camera.target.xz(), self.camera.forward().xz().normalize_or(DVec2::NEG_Y));
        let streets = world.map_features().filter(|it| it.kind == FeatureKind::Street).flat_map(|it| &it.plan);
        let legs = streets.flat_map(|line| line.windows(2)).map(|leg| {
            let [from, to] = [leg[0], leg[1]].map(DVec2::from);
            let way = (to - from).normalize_or(DVec2::X);
            (from + way * way.dot(here - from).clamp(0.0, from.distance(to)), way * way.dot(ahead).signum())
        });
        let (at, way) = legs.min_by(|a, b| a.0.distance(here).total_cmp(&b.0.distance(here))).unwrap_or((here, ahead));
        let [height, distance] = WALKING;
        self.camera = Camera { distance, yaw: f64::atan2(-way.x, -way.y), pitch: -0.08, ..self.camera };
        self.camera.target = self.ground.at(at) + DVec3::Y * height + self.camera.forward() * distance;
        self.choose(Mode::Fly);
    }

    pub fn is_following(&self) -> bool {
        matches!(self.mode, Mode::Follow | Mode::Overhead) && !self.has_strayed
    }

    pub fn camera(&self) -> Camera {
        self.steady().jolted(self.jolt)
    }

    fn steady(&self) -> Camera {
        let camera = match self.mode {
            Mode::Overhead => {
                let (target, distance) = (self.ground.at(self.camera.target.xz()), 1.6 * self.camera.distance);
                Camera { target, distance, yaw: 0.0, pitch: Camera::STEEPEST, ..self.camera }
            }
            _ => self.camera,
        };
        camera.over(&self.ground)
    }

    /// Eases toward the tornado if the camera follows it. Returns whether there is still a way to go.
    pub fn follow(&mut self, tornado: Option<TornadoShape>, elapsed: f64) -> bool {
        let Some(tornado) = tornado.filter(|_| self.is_following()) else { return false };
        if self.standing.is_some() {
            self.camera = self.camera.facing(self.steady().eye(), &tornado);
            return false;
        }
        let gap = Camera::aim_at(&tornado, self.camera.distance) - self.camera.target;
        self.camera.target += gap * (1.0 - (-elapsed / EASE_SECONDS).exp());
        gap.length() > 0.02
    }

    /// A drag that turns the camera, in a view that is `height` points tall.
    pub fn turn(&mut self, drag: Vec2, height: f32) {
        if self.mode == Mode::Overhead {
            return self.pan(drag, height);
        }
        if self.standing.is_some() {
            self.choose(Mode::Fly);
        }
        let (eye, camera) = (self.steady().eye(), &mut self.camera);
        camera.yaw -= f64::from(drag.x) * RADIANS_PER_POINT;
        camera.pitch = (camera.pitch + f64::from(drag.y) * RADIANS_PER_POINT).clamp(-1.2, Camera::STEEPEST);
        if self.mode == Mode::Fly {
            camera.target = eye + camera.forward() * camera.distance;
        }
    }

    /// A drag that slides the ground along with the pointer.
    pub fn pan(&mut self, drag: Vec2, height: f32) {
        let camera = self.camera();
        let metres_per_point = 2.0 * camera.spread(1.0).y * camera.distance / f64::from(height.max(1.0));
        let ahead = DVec3::Y.cross(camera.right());
        self.shift((ahead * f64::from(drag.y) - camera.right() * f64::from(drag.x)) * metres_per_point);
    }

    /// Moves to the right, up and ahead, by shares of the camera's distance.
    pub fn fly(&mut self, by: DVec3) {
        let camera = self.camera();
        let ahead = if self.mode == Mode::Fly { camera.forward() } else { DVec3::Y.cross(camera.right()) };
        self.shift((camera.right() * by.x + DVec3::Y * by.y + ahead * by.z) * camera.distance);
    }

    pub fn zoom(&mut self, factor: f64) {
        if self.mode == Mode::Fly {
            return self.fly(DVec3::Z * factor.ln());
        }
        self.standing.take_if(|_| factor != 1.0);
        self.camera.distance = (self.camera.distance / factor).clamp(DISTANCES.0, DISTANCES.1);
    }

    fn shift(&mut self, by: DVec3) {
        if by == DVec3::ZERO {
            return;
        }
        (self.has_strayed, self.standing) = (true, None);
        if self.mode == Mode::Follow {
            self.mode = Mode::Orbit;
        }
        let before = self.steady();
        self.camera.target += by;
        let after = self.steady();
        if self.mode == Mode::Fly {
            self.camera.target = after.eye() + after.forward() * after.distance;
        } else {
            self.camera.target.y = (self.camera.target.y + after.ground - before.ground).max(after.ground);
        }
    }
}
