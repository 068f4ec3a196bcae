//! The shapes of rigid bodies and of components, each one unit tall and centred on zero, in one pair of buffers.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use tornado_sim::scene::Hull;

use crate::draw::buffer::Instances;
use crate::draw::gpu::Gpu;
use crate::frame::components::Form;
use crate::frame::solids::{HullInstances, Mesh};

/// Bodies are small and many, so they get few sides.
const SIDES: u16 = 10;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] = wgpu::vertex_attr_array![6 => Float32x3, 7 => Float32x3];
}

impl Mesh {
    fn add_to(self, builder: &mut Builder) {
        // Points of an outline from the bottom to the top, each with its normal.
        let arc = |quarters: Range<i32>, radius: f32, centre: f32| {
            (2 * quarters.start..=2 * quarters.end).map(move |step| {
                let normal = Vec2::from_angle(step as f32 * FRAC_PI_2 / 2.0);
                (normal * radius + Vec2::Y * centre, normal)
            })
        };
        match self {
            Self::Cube => builder.cube(),
            Self::Sphere => builder.lathe(arc(-1..1, 0.5, 0.0)),
            Self::Capsule => builder.lathe(arc(-1..0, 0.25, -0.25).chain(arc(0..1, 0.25, 0.25))),
            Self::Cylinder => builder.cylinder(0.25),
        }
    }
}

impl Form {
    const ALL: [Self; 4] = [Self::Flat, Self::Prism, Self::Log, Self::Clump];

    fn add_to(self, builder: &mut Builder) {
        match self {
            Self::Flat => [Vec3::Z, Vec3::NEG_Z].into_iter().for_each(|normal| builder.side(normal)),
            Self::Prism => builder.cube(),
            Self::Log => builder.cylinder(0.5),
            // It is fuller than a sphere, so that a taper makes a cone of it.
            Self::Clump => {
                let outline = [[0.0, -0.5], [0.36, -0.44], [0.52, -0.2], [0.52, 0.1], [0.36, 0.4], [0.0, 0.5]];
                builder.lathe(outline.map(Vec2::from).into_iter().map(|point| (point, point.normalize())));
            }
        }
    }
}

pub(crate) struct Meshes {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each mesh's indices, in the order of `Mesh::ALL`.
    pub ranges: [Range<u32>; 4],
    /// Likewise by [`Form`].
    pub forms: [Range<u32>; 4],
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let mut builder = Builder::default();
        let ranges = Mesh::ALL.map(|mesh| builder.range(|builder| mesh.add_to(builder)));
        let forms = Form::ALL.map(|form| builder.range(|builder| form.add_to(builder)));
        Self {
            vertices: gpu.filled(&builder.vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled(&builder.indices, wgpu::BufferUsages::INDEX),
            ranges,
            forms,
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
    }
}

/// A hull's mesh, and the bodies that have it.
pub(crate) struct HullBuffers {
    hull: Arc<Hull>,
    vertices: wgpu::Buffer,
    instances: Instances,
}

impl HullBuffers {
    /// Takes over `old` if that is of the same hull.
    pub fn new(gpu: &Gpu, HullInstances { hull, instances }: &HullInstances, old: Option<Self>) -> Self {
        let mut buffers = old.filter(|old| old.hull == *hull).unwrap_or_else(|| {
            let vertices = hull.triangles().flat_map(|corners| {
                let [a, b, c] = corners.map(Vec3::from);
                [a, b, c].map(|position| Vertex { position, normal: (b - a).cross(c - a).normalize_or(Vec3::Y) })
            });
            let vertices = gpu.filled(&Vec::from_iter(vertices), wgpu::BufferUsages::VERTEX);
            Self { hull: Arc::clone(hull), vertices, instances: Instances::default() }
        });
        buffers.instances.write(gpu, instances);
        buffers
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        self.instances.draw_unindexed(pass, 0..3 * self.hull.triangles().len() as u32);
    }
}

#[derive(Default)]
struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u16>,
}

impl Builder {
    /// Corners go counter-clockwise, seen from outside.
    fn quad(&mut self, [a, b, c, d]: [u16; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    /// Returns the indices of what `add` adds.
    fn range(&mut self, add: impl FnOnce(&mut Self)) -> Range<u32> {
        let start = self.indices.len() as u32;
        add(self);
        start..self.indices.len() as u32
    }

    fn cube(&mut self) {
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).for_each(|normal| self.side(normal));
    }

    fn side(&mut self, normal: Vec3) {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        let (up, first) = (normal.cross(across), self.vertices.len() as u16);
        let corners = [-across - up, across - up, across + up, up - across];
        self.vertices.extend(corners.map(|corner| Vertex { position: (normal + corner) / 2.0, normal }));
        self.quad([0, 1, 2, 3].map(|corner| first + corner));
    }

    fn cylinder(&mut self, radius: f32) {
        let corners = [[0.0, -0.5], [radius, -0.5], [radius, 0.5], [0.0, 0.5]].map(Vec2::from);
        for (edge, normal) in corners.windows(2).zip([Vec2::NEG_Y, Vec2::X, Vec2::Y]) {
            self.lathe(edge.iter().map(|&corner| (corner, normal)));
        }
    }

    /// Turns an outline about the vertical.
    fn lathe(&mut self, outline: impl Iterator<Item = (Vec2, Vec2)>) {
        for (index, (point, normal)) in outline.enumerate() {
            let ring = self.vertices.len() as u16;
            for side in 0..SIDES {
                let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
                let turn = |flat: Vec2| Vec3::new(flat.x * cos, flat.y, -flat.x * sin);
                self.vertices.push(Vertex { position: turn(point), normal: turn(normal) });
                if index > 0 {
                    let (here, next) = (ring + side, ring + (side + 1) % SIDES);
                    self.quad([here - SIDES, next - SIDES, next, here]);
                }
            }
        }
    }
}
