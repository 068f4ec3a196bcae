//! One picture's camera, size and look, and what follows from them: what is seen, and in how much detail.

use glam::camera::rh::{proj::directx, view};
use glam::{DMat4, DVec2, DVec3, Mat4, Vec3};

use crate::view::camera::Camera;
use crate::view::look::{Look, Style};
use crate::view::ray::Ray;

/// In metres: half the width of the fine shadow map that lies just ahead of an eye near the ground.
const NEAR_SHADOWS: f64 = 32.0;
/// The thickness of a usual bar, in metres.
const USUAL_THICKNESS: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    /// Width and height in pixels, neither of them 0.
    pub size: [u32; 2],
    pub look: Look,
}

impl Default for Shot {
    fn default() -> Self {
        Self { camera: Camera::default(), size: [1, 1], look: Look::default() }
    }
}

impl Shot {
    pub fn spread(&self) -> DVec2 {
        self.camera.spread(f64::from(self.size[0]) / f64::from(self.size[1]))
    }

    /// Where a place shows, from (−1, −1) at the bottom left to (1, 1) at the top right; nowhere if it is behind.
    pub fn project(&self, place: DVec3) -> Option<DVec2> {
        let (camera, offset) = (&self.camera, place - self.camera.eye());
        let ahead = offset.dot(camera.forward());
        (ahead > 0.05)
            .then(|| DVec2::new(offset.dot(camera.right()), offset.dot(camera.up())) / (self.spread() * ahead))
    }

    /// The line of sight through a point of the picture.
    pub fn ray(&self, point: DVec2) -> Ray {
        let (camera, slope) = (&self.camera, point * self.spread());
        let direction = (camera.forward() + camera.right() * slope.x + camera.up() * slope.y).normalize();
        Ray { start: camera.eye(), direction, length: self.visibility() }
    }

    /// The distance at which haze hides everything. It grows as the camera rises or backs away.
    pub(crate) fn visibility(&self) -> f64 {
        900.0 + 5.0 * self.camera.distance.max(self.camera.eye().y - self.camera.ground)
    }

    /// The distance from which bars are too thin to be worth drawing every one.
    pub(crate) fn detail_distance(&self, keeps_every_bar: bool) -> f64 {
        if keeps_every_bar {
            return self.visibility();
        }
        let focal_pixels = f64::from(self.size[1].clamp(600, 1440)) / 2.0 / self.spread().y;
        USUAL_THICKNESS * focal_pixels / self.look.quality.thinnest_bar()
    }

    pub(crate) fn shadow_texels(&self) -> Option<u32> {
        self.look.quality.shadow_texels().filter(|_| self.look.style == Style::Storm)
    }

    /// The wide one grows in steps, so that shadows hold still during a zoom. The near one is there only if it is finer.
    pub(crate) fn cascades(&self, sun: Vec3) -> (Cascade, Option<Cascade>) {
        let (camera, texels) = (&self.camera, self.shadow_texels().unwrap_or(1));
        let radius = 1.25f64.powf((1.2 * camera.distance).clamp(90.0, 400.0).log(1.25).ceil());
        let ahead = camera.eye() + camera.forward() * (0.7 * NEAR_SHADOWS).max(camera.distance.min(1.2 * NEAR_SHADOWS));
        let near = Cascade { centre: ahead, radius: NEAR_SHADOWS, texels, sun };
        (
            Cascade { centre: camera.foot(), radius, texels, sun },
            (ahead.y - camera.ground < NEAR_SHADOWS).then_some(near),
        )
    }

    pub(crate) fn culler(&self, sun: Vec3) -> Culler {
        let (camera, spread) = (&self.camera, self.spread());
        let (across, down) = (camera.forward() * spread.x, camera.forward() * spread.y);
        Culler {
            eye: camera.eye(),
            sides: [across + camera.right(), across - camera.right(), down + camera.up(), down - camera.up()],
            visibility: self.visibility(),
            shadows: self.shadow_texels().map(|_| self.cascades(sun).0),
        }
    }
}

/// One shadow map.
#[derive(Clone, Copy)]
pub(crate) struct Cascade {
    centre: DVec3,
    /// Half the width of what it covers.
    radius: f64,
    texels: u32,
    sun: Vec3,
}

impl Cascade {
    /// In metres.
    pub fn texel(&self) -> f64 {
        2.0 * self.radius / f64::from(self.texels)
    }

    /// From offsets to the eye into the map, which moves by whole texels so that shadows do not crawl.
    pub fn projection(&self, eye: DVec3) -> Mat4 {
        let to_sun = view::look_to_mat4(Vec3::ZERO, -self.sun, Vec3::Y).as_dmat4();
        let centre = (to_sun.transform_point3(self.centre) / self.texel()).round() * self.texel();
        let from_eye = DMat4::from_translation(-centre) * to_sun * DMat4::from_translation(eye);
        let (r, depth) = (self.radius as f32, 3.0 * self.radius.max(90.0) as f32);
        directx::orthographic(-r, r, -r, r, depth, -depth) * from_eye.as_mat4()
    }

    /// The box around a box and its shadow, if that may fall in this map.
    fn sweep(&self, [low, high]: [DVec3; 2]) -> Option<[DVec3; 2]> {
        let shadow_tip = -self.sun.as_dvec3() * (high.y - low.y.min(self.centre.y)) / f64::from(self.sun.y);
        let swept @ [low, high] = [low.min(low + shadow_tip), high.max(high + shadow_tip)];
        // A low sun stretches the map along the ground.
        let reach = self.radius * (1.0 / f64::from(self.sun.y)).clamp(1.5, 3.0);
        (self.centre.distance(self.centre.max(low).min(high)) < reach).then_some(swept)
    }
}

/// Tells which bounding boxes a shot sees, or sees the shadows of.
pub(crate) struct Culler {
    eye: DVec3,
    /// The inward normals of the view's four sides.
    sides: [DVec3; 4],
    visibility: f64,
    /// The wide one.
    shadows: Option<Cascade>,
}

impl Culler {
    pub fn distance_to(&self, [low, high]: [DVec3; 2]) -> f64 {
        self.eye.distance(self.eye.max(low).min(high))
    }

    pub fn sees(&self, bounds @ [low, high]: [DVec3; 2]) -> bool {
        let innermost = |side: DVec3| DVec3::select(side.cmpgt(DVec3::ZERO), high, low);
        self.distance_to(bounds) < self.visibility
            && self.sides.iter().all(|&side| side.dot(innermost(side) - self.eye) >= 0.0)
    }

    pub fn needs(&self, bounds: [DVec3; 2]) -> bool {
        self.sees(bounds) || self.shadows.is_some_and(|cascade| self.is_shaded_by(&cascade, bounds))
    }

    /// Whether a box may throw a shadow into the picture.
    pub fn is_shaded_by(&self, cascade: &Cascade, bounds: [DVec3; 2]) -> bool {
        cascade.sweep(bounds).is_some_and(|swept| self.sees(swept))
    }
}
