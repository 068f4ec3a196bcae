//! Rigid bodies, and the fixed things that they meet: walls, the floor and the pads on it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec3};
use tornado_sim::scene::Shape;
use tornado_sim::{Body, World};

use crate::meshes::Mesh;
use crate::paint::{Finish, Paint};
use crate::palette::{self, Colouring, Rgb};

/// A floor with edges is drawn as a slab that stands this many metres above the land.
pub(crate) const FLOOR_HEIGHT: f64 = 6.0;
const CONCRETE: Rgb = [62, 68, 78];
const WALL: Rgb = [122, 124, 128];
const PAD_HEIGHT: f64 = 0.02;

/// A mesh at two ticks. Positions are offsets from the stage's origin.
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

    fn body(body: &Body, origin: DVec3, colouring: Colouring) -> Self {
        let colour = colouring.of_body(body);
        Self {
            previous: (DVec3::from(body.previous) - origin).as_vec3(),
            position: (DVec3::from(body.position) - origin).as_vec3(),
            previous_rotation: body.previous_rotation,
            rotation: body.rotation,
            scale: Vec3::splat(body.size),
            paint: colour.map_or(Paint::new(palette::bytes(body.colour), Finish::Natural), |colour| {
                Paint::new(colour, Finish::Coded)
            }),
        }
    }

    /// A box that never moves, by the middle of its base.
    fn block(base: DVec3, size: DVec3, yaw_degrees: f64, paint: Paint) -> Self {
        let position = (base + DVec3::Y * size.y / 2.0).as_vec3();
        let rotation = Quat::from_rotation_y(yaw_degrees.to_radians() as f32).to_array();
        Self { previous: position, position, previous_rotation: rotation, rotation, scale: size.as_vec3(), paint }
    }
}

/// The instances of each of `Mesh::ALL`. Bodies are kept if their bounds pass `is_needed`.
pub(crate) fn gather(
    world: &World,
    origin: DVec3,
    colouring: Colouring,
    is_needed: impl Fn([DVec3; 2]) -> bool,
) -> [Vec<SolidInstance>; 4] {
    let mut solids = Mesh::ALL.map(|_| Vec::new());
    for body in world.bodies() {
        let (centre, margin) = (DVec3::from(body.position), f64::from(body.size) + 3.0);
        if is_needed([centre - margin, centre + margin]) {
            solids[mesh_of(body.shape) as usize].push(SolidInstance::body(&body, origin, colouring));
        }
    }
    solids[Mesh::Cube as usize].extend(fixtures(world, origin));
    solids
}

fn mesh_of(shape: Shape) -> Mesh {
    match shape {
        Shape::Sphere => Mesh::Sphere,
        Shape::Cylinder => Mesh::Cylinder,
        Shape::Capsule => Mesh::Capsule,
        _ => Mesh::Cube,
    }
}

fn fixtures(world: &World, origin: DVec3) -> impl Iterator<Item = SolidInstance> {
    let slab = move |[x, z]: [f64; 2], bottom: f64, size: DVec3, paint| {
        SolidInstance::block(DVec3::new(x, bottom, z) - origin, size, 0.0, paint)
    };
    let walls = world.walls().iter().map(move |wall| {
        SolidInstance::block(
            DVec3::from(wall.at) - origin,
            wall.size.into(),
            wall.yaw,
            Paint::new(WALL, Finish::Natural),
        )
    });
    let pads = world.pads().flat_map(move |pad| {
        // On a slope it is a level terrace.
        let corners = [[-0.6, -0.6], [-0.6, 0.6], [0.6, -0.6], [0.6, 0.6], [0.0; 2]];
        let heights =
            corners.map(|[x, z]| world.ground_height([pad.centre[0] + x * pad.width, pad.centre[1] + z * pad.width]));
        let [low, high] = [f64::min, f64::max].map(|pick| heights.into_iter().fold(heights[0], pick));
        let square = |width: f64, height: f64, colour| {
            slab(pad.centre, low, DVec3::new(width, high - low + height, width), Paint::new(colour, Finish::Coded))
        };
        [
            square(pad.width, PAD_HEIGHT, [255; 3]),
            square(1.15 * pad.width, PAD_HEIGHT / 2.0, palette::bytes(pad.colour)),
        ]
    });
    let floor = world.scene().floor.iter().filter(|_| world.ground().is_none()).map(move |floor| {
        let size = DVec3::new(floor.size[0], FLOOR_HEIGHT, floor.size[1]);
        slab(floor.centre, -FLOOR_HEIGHT, size, Paint::new(CONCRETE, Finish::Paved))
    });
    walls.chain(pads).chain(floor)
}
