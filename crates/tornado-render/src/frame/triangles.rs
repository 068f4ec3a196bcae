//! The triangle that draws a model's face or a panel.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec3};
use tornado_sim::Face;

use crate::frame::boxes;
use crate::frame::ground::Ground;
use crate::frame::paint::Paint;

/// A triangle at two ticks. Positions are offsets from the frame's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TriangleInstance {
    previous: [Vec3; 3],
    corners: [Vec3; 3],
    paint: Paint,
}

impl TriangleInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3, 6 => Unorm8x4
    ];

    pub fn new(face: &Face, origin: DVec3, ground: &Ground, paint: Paint) -> Self {
        // Each lies at a height of its own, so that shards flicker neither with the ground nor with one another.
        let lowest = 0.01 + 0.03 * boxes::rank(face.bar.id);
        let offset = |[x, y, z]: [f64; 3]| {
            (DVec3::new(x, y.max(ground.height(DVec2::new(x, z)) + f64::from(lowest)), z) - origin).as_vec3()
        };
        Self { previous: face.corners_at(0.0).map(offset), corners: face.corners_at(1.0).map(offset), paint }
    }
}
