//! The mesh that draws a rigid body, a fragment, a wall, a floor or a pad.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec3};
use tornado_sim::{
    Body, Fragment,
    scene::{Hull, Shape},
};

use crate::frame::paint::{Finish, Paint};
use crate::view::palette::{self, Colouring};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mesh {
    Cube,
    Sphere,
    Cylinder,
    Capsule,
}

impl Mesh {
    pub const ALL: [Self; 4] = [Self::Cube, Self::Sphere, Self::Cylinder, Self::Capsule];
}

/// Bodies that have the same hull.
#[derive(Clone)]
pub(crate) struct HullInstances {
    pub hull: Arc<Hull>,
    pub instances: Vec<SolidInstance>,
}

/// A mesh at two ticks. Positions are offsets from the frame's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SolidInstance {
    previous: Vec3,
    position: Vec3,
    previous_rotation: [f32; 4],
    rotation: [f32; 4],
    scale: Vec3,
    paint: Paint,
}

impl SolidInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x3, 5 => Unorm8x4
    ];

    pub fn body(body: &Body, origin: DVec3, colouring: Colouring) -> Self {
        let colour = colouring.of_body(body);
        Self {
            previous: (DVec3::from(body.previous) - origin).as_vec3(),
            position: (DVec3::from(body.position) - origin).as_vec3(),
            previous_rotation: body.previous_rotation,
            rotation: body.rotation,
            // A cylinder's mesh and a capsule's have their own proportions.
            scale: if matches!(body.shape, Shape::Cube | Shape::Hull) {
                body.extents.into()
            } else {
                Vec3::splat(body.size)
            },
            paint: colour.map_or(Paint::new(palette::bytes(body.colour), Finish::Natural), |colour| {
                Paint::new(colour, Finish::Coded)
            }),
        }
    }

    pub fn fragment(fragment: &Fragment, origin: DVec3) -> Self {
        Self {
            previous: (DVec3::from(fragment.previous) - origin).as_vec3(),
            position: (DVec3::from(fragment.position) - origin).as_vec3(),
            previous_rotation: fragment.previous_rotation,
            rotation: fragment.rotation,
            scale: fragment.extents.into(),
            paint: Paint::new(palette::bytes(fragment.colour), Finish::Natural),
        }
    }

    /// A box that never moves, by the middle of its base.
    pub fn block(base: DVec3, size: DVec3, yaw_degrees: f64, paint: Paint) -> Self {
        let position = (base + DVec3::Y * size.y / 2.0).as_vec3();
        let rotation = Quat::from_rotation_y(yaw_degrees.to_radians() as f32).to_array();
        Self { previous: position, position, previous_rotation: rotation, rotation, scale: size.as_vec3(), paint }
    }
}
