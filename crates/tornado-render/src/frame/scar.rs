//! Changes to the map of scoured ground around the camera's target.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3Swizzles};

use crate::frame::tornado::TornadoShape;
use crate::random::random;
use crate::view::camera::Camera;

/// The radius of a footprint, as a share of the tornado's drawn radius.
const WIDTH: f64 = 0.42;
/// In m/s. A slower vortex leaves a fainter mark, and more of the grass.
const SCOURING: f64 = 65.0;

#[derive(Clone, Default)]
pub(crate) struct ScarUpdate {
    pub region: Region,
    /// Whether the map is cleared before the stamps are added.
    pub clears: bool,
    pub stamps: Vec<Stamp>,
}

/// One footprint, in the map's clip space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stamp {
    centre: Vec2,
    radius: f32,
    depth: f32,
}

impl Stamp {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];

    pub fn new(tornado: &TornadoShape, region: Region) -> Self {
        let variation = random(tornado.position.to_array().map(|part| (part as f32).to_bits()));
        Self {
            centre: ((tornado.position.xz() - region.centre) / region.radius).as_vec2(),
            radius: (WIDTH * tornado.drawn_radius() / region.radius) as f32 * (0.8 + 0.3 * variation),
            depth: tornado.power * tornado.core.map_or(1.0, |core| (core.peak_speed / SCOURING).min(1.0) as f32),
        }
    }
}

/// The square of ground that the map covers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Region {
    pub centre: DVec2,
    pub radius: f64,
}

impl Region {
    pub fn around(camera: &Camera) -> Self {
        let radius = (2.5 * camera.distance).max(256.0).log2().ceil().exp2();
        let step = radius / 4.0;
        Self { centre: (camera.target.xz() / step).round() * step, radius }
    }
}
