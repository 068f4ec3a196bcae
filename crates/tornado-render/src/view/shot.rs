//! One picture's camera, size and look, and what follows from them: what is seen, and in how much detail.

use glam::camera::rh::{proj::directx, view};
use glam::{DMat4, DVec2, DVec3, Mat4, Vec3};

use crate::view::camera::Camera;
use crate::view::look::{Look, Style};
use crate::view::ray::Ray;

/// Toward the sun: low, and over the left shoulder of the default camera.
pub(crate) const SUN: Vec3 = Vec3::new(-0.62, 0.48, 0.62);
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

    /// Half the width of what the shadow map covers, in steps so that shadows hold still during a zoom.
    pub(crate) fn shadow_radius(&self) -> f64 {
        1.25f64.powf((1.2 * self.camera.distance).clamp(30.0, 400.0).log(1.25).ceil())
    }

    /// From offsets to the eye into the shadow map, which moves by whole texels so that shadows do not crawl.
    pub(crate) fn sun_projection(&self) -> Mat4 {
        let radius = self.shadow_radius();
        let texel = 2.0 * radius / f64::from(self.shadow_texels().unwrap_or(1));
        let to_sun = view::look_to_mat4(Vec3::ZERO, -SUN.normalize(), Vec3::Y).as_dmat4();
        let centre = (to_sun.transform_point3(self.camera.foot()) / texel).round() * texel;
        let from_eye = DMat4::from_translation(-centre) * to_sun * DMat4::from_translation(self.camera.eye());
        let r = radius as f32;
        directx::orthographic(-r, r, -r, r, 3.0 * r, -3.0 * r) * from_eye.as_mat4()
    }

    pub(crate) fn culler(&self) -> Culler {
        let (camera, spread) = (&self.camera, self.spread());
        let (across, down) = (camera.forward() * spread.x, camera.forward() * spread.y);
        Culler {
            eye: camera.eye(),
            sides: [across + camera.right(), across - camera.right(), down + camera.up(), down - camera.up()],
            visibility: self.visibility(),
            shadows: self.shadow_texels().map(|_| (camera.foot(), 1.5 * self.shadow_radius())),
        }
    }
}

/// Tells which bounding boxes a shot sees, or sees the shadows of.
pub(crate) struct Culler {
    eye: DVec3,
    /// The inward normals of the view's four sides.
    sides: [DVec3; 4],
    visibility: f64,
    /// The centre and radius of the region that has shadows.
    shadows: Option<(DVec3, f64)>,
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
        self.sees(bounds) || self.is_shaded_by(bounds)
    }

    /// Whether a box may throw a shadow into the picture.
    pub fn is_shaded_by(&self, [low, high]: [DVec3; 2]) -> bool {
        let Some((centre, radius)) = self.shadows else { return false };
        let shadow_tip = -SUN.as_dvec3() * (high.y - low.y.min(centre.y)) / f64::from(SUN.y);
        let swept @ [low, high] = [low.min(low + shadow_tip), high.max(high + shadow_tip)];
        centre.distance(centre.max(low).min(high)) < radius && self.sees(swept)
    }
}
