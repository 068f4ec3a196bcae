//! Uneven ground on the device: square patches of cells, which are coarser the farther away they are.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use tornado_sim::GroundView;

use crate::draw::gpu::Gpu;
use crate::draw::meshes::Vertex;
use crate::frame::ground::Ground;
use crate::view::shot::Shot;

/// The cells along a patch's side.
const CELLS: i32 = 16;
/// The vertices along it, with one more at each end for a skirt that hides the cracks between patches.
const SIDE: u16 = CELLS as u16 + 3;
const INDICES: u32 = 6 * (SIDE as u32 - 1).pow(2);

/// Along x and z: its cells are 2^`level` of the ground's, and `index` counts such patches from the ground's corner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Patch {
    level: [i32; 2],
    index: [i64; 2],
}

impl Patch {
    fn size(self, heightfield: &GroundView) -> DVec2 {
        DVec2::from(heightfield.spacing()) * DVec2::from(self.level.map(|level| 2f64.powi(level))) * f64::from(CELLS)
    }

    fn corner(self, heightfield: &GroundView) -> DVec2 {
        DVec2::from(heightfield.corner()) + self.size(heightfield) * DVec2::from(self.index.map(|index| index as f64))
    }

    fn halves(mut self, axis: usize) -> [Self; 2] {
        self.level[axis] -= 1;
        [0, 1].map(|half| {
            let mut patch = self;
            patch.index[axis] = 2 * self.index[axis] + half;
            patch
        })
    }
}

pub(crate) struct Terrain {
    ground: Ground,
    heightfield: GroundView,
    /// The lowest height and the highest.
    heights: [f64; 2],
    indices: wgpu::Buffer,
    /// What the vertices are offsets from.
    origin: DVec3,
    /// The patches that the last shot needed.
    patches: BTreeMap<Patch, wgpu::Buffer>,
}

impl Terrain {
    /// Nothing for flat ground.
    pub fn new(gpu: &Gpu, ground: &Ground) -> Option<Self> {
        let heightfield = ground.heightfield.clone()?;
        let heights =
            [f32::min, f32::max].map(|pick| heightfield.heights().iter().copied().reduce(pick).unwrap_or(0.0).into());
        let corners = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1);
        // Split along the same diagonal as the ground's own cells.
        let indices: Vec<_> =
            corners.flat_map(|at| [0, SIDE, SIDE + 1, 0, SIDE + 1, 1].map(|step| at + step)).collect();
        let indices = gpu.filled(&indices, wgpu::BufferUsages::INDEX);
        Some(Self {
            ground: ground.clone(),
            heightfield,
            heights,
            indices,
            origin: DVec3::ZERO,
            patches: BTreeMap::new(),
        })
    }

    pub fn update(&mut self, gpu: &Gpu, shot: &Shot, origin: DVec3, sun: glam::Vec3) {
        let mut old = std::mem::take(&mut self.patches);
        if std::mem::replace(&mut self.origin, origin) != origin {
            old.clear();
        }
        for patch in self.choose(shot, sun) {
            let made = || gpu.filled(&self.vertices(patch), wgpu::BufferUsages::VERTEX);
            let vertices = old.remove(&patch).unwrap_or_else(made);
            self.patches.insert(patch, vertices);
        }
    }

    /// Starts from nine patches that cover all that can be seen, and halves those that are near for their size.
    fn choose(&self, shot: &Shot, sun: glam::Vec3) -> Vec<Patch> {
        let (culler, heightfield) = (shot.culler(sun), &self.heightfield);
        let level = heightfield
            .spacing()
            .map(|cell| (shot.visibility() / cell / f64::from(CELLS)).log2().ceil().max(0.0) as i32);
        let home = Patch { level, index: [0; 2] };
        let middle =
            ((shot.camera.eye().xz() - home.corner(heightfield)) / home.size(heightfield)).floor().as_i64vec2();
        let around = |place: i64| Patch { level, index: [middle.x + place % 3 - 1, middle.y + place / 3 - 1] };
        let (mut open, mut chosen): (Vec<_>, _) = ((0..9).map(around).collect(), Vec::new());
        while let Some(patch) = open.pop() {
            let bounds = self.bounds(patch);
            let largest = culler.distance_to(bounds) / shot.look.quality.terrain_detail();
            match (0..2).find(|&axis| patch.level[axis] > 0 && patch.size(heightfield)[axis] > largest) {
                _ if !culler.needs(bounds) => {}
                Some(axis) => open.extend(patch.halves(axis)),
                None => chosen.push(patch),
            }
        }
        chosen
    }

    fn bounds(&self, patch: Patch) -> [DVec3; 2] {
        let (low, size) = (patch.corner(&self.heightfield), patch.size(&self.heightfield));
        [DVec3::new(low.x, self.heights[0], low.y), DVec3::new(low.x + size.x, self.heights[1], low.y + size.y)]
    }

    fn vertices(&self, patch: Patch) -> Vec<Vertex> {
        let (corner, cell) = (patch.corner(&self.heightfield), patch.size(&self.heightfield) / f64::from(CELLS));
        let hem = (self.heights[1] - self.heights[0]).min(4.0 * cell.max_element()) + 0.1;
        let vertex = |node: IVec2| {
            let inner = node.clamp(IVec2::ZERO, IVec2::splat(CELLS));
            let place = corner + cell * inner.as_dvec2();
            let (slope, drop) = (self.ground.slope(place, cell), if inner == node { 0.0 } else { hem });
            Vertex {
                position: (self.ground.at(place) - DVec3::Y * drop - self.origin).as_vec3(),
                normal: DVec3::new(-slope.x, 1.0, -slope.y).normalize().as_vec3(),
            }
        };
        (-1..=CELLS + 1).flat_map(|z| (-1..=CELLS + 1).map(move |x| IVec2::new(x, z))).map(vertex).collect()
    }

    /// Draws the patches whose bounds pass a test.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, test: impl Fn([DVec3; 2]) -> bool) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (_, vertices) in self.patches.iter().filter(|(patch, _)| test(self.bounds(**patch))) {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw_indexed(0..INDICES, 0, 0..1);
        }
    }
}
