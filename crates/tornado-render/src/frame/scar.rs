//! Changes to the map of scoured ground around the camera's target.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3Swizzles};

use crate::frame::tornado::TornadoShape;
use crate::random::random;
use crate::view::camera::Camera;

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
        let (radius, depth) = tornado.footprint();
        let variation = random(tornado.position.to_array().map(|part| (part as f32).to_bits()));
        Self {
            centre: ((tornado.position.xz() - region.centre) / region.radius).as_vec2(),
            radius: (radius / region.radius) as f32 * (0.8 + 0.3 * variation),
            depth,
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
