//! The ranges of distance that a picture is drawn in, each with its own projection and its own part of the depth buffer.
//!
//! Depth is reversed, which with floats keeps it precise out to the horizon, so one slice is enough. But OpenGL takes
//! depth through the range −1 to 1, which rounds it to 24 bits: to 5 cm at 300 m. There the distance gets a second slice,
//! with a near plane that is far away.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

use crate::draw::gpu::Gpu;
use crate::view::shot::Shot;

pub(crate) const MAX_SLICES: usize = 2;
/// The near plane, in metres.
pub(super) const NEAR: f32 = 0.05;
/// The second slice starts at this share of the visibility.
const SPLIT: f32 = 0.01;
/// The first reaches a little into it, so that rounding leaves no crack.
const OVERLAP: f32 = 1.01;

pub(crate) struct Slice {
    near: f32,
    far: Option<f32>,
    /// The least and the greatest value that it writes to the depth buffer.
    pub depths: [f32; 2],
}

impl Slice {
    /// Nearest first. The last has no end.
    pub fn all(gpu: &Gpu, shot: &Shot) -> Vec<Self> {
        if !gpu.is_opengl() {
            return vec![Self { near: NEAR, far: None, depths: [0.0, 1.0] }];
        }
        let split = SPLIT * shot.visibility() as f32;
        vec![
            Self { near: NEAR, far: Some(OVERLAP * split), depths: [0.5, 1.0] },
            Self { near: split, far: None, depths: [0.0, 0.5] },
        ]
    }

    /// From offsets to the eye into clip space.
    pub fn view_projection(&self, shot: &Shot) -> Mat4 {
        let (camera, aspect) = (&shot.camera, shot.size[0] as f32 / shot.size[1] as f32);
        let projection = match self.far {
            Some(far) => directx::perspective(camera.field_of_view as f32, aspect, far, self.near),
            None => directx::perspective_infinite_reverse(camera.field_of_view as f32, aspect, self.near),
        };
        projection * view::look_to_mat4(Vec3::ZERO, camera.forward().as_vec3(), camera.up().as_vec3())
    }

    /// How far from the eye its farthest corner is.
    pub fn reach(&self, shot: &Shot) -> f64 {
        self.far.map_or(f64::INFINITY, |far| f64::from(far) * shot.spread().extend(1.0).length())
    }
}
