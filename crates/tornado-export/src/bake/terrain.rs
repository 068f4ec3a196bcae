//! Uneven ground, as one mesh.

use glam::{DVec3, Vec3};
use tornado_sim::GroundView;

/// A finer grid is thinned to this many heights a side.
const MOST_A_SIDE: usize = 1025;
pub const COLOUR: [f32; 3] = [0.42, 0.48, 0.3];

pub struct Terrain {
    pub corners: Vec<Vec3>,
    /// Three to a triangle, counter-clockwise from above.
    pub indices: Vec<u32>,
    /// An index into the palette.
    pub colour: usize,
}

impl Terrain {
    /// Its corners are offsets from `origin`.
    pub fn new(ground: &GroundView, origin: DVec3, colour: usize) -> Self {
        let (whole, kept) = (ground.counts(), ground.counts().map(|count| count.min(MOST_A_SIDE)));
        let corner = |index: usize| {
            let steps = [index % kept[0], index / kept[0]];
            let [x, z] = [0, 1].map(|axis| {
                let node = steps[axis] * (whole[axis] - 1) / (kept[axis] - 1);
                ground.corner()[axis] + node as f64 * ground.spacing()[axis]
            });
            (DVec3::new(x, ground.height([x, z]), z) - origin).as_vec3()
        };
        let [across, down] = kept.map(|count| count as u32);
        let cells = (0..across * (down - 1)).filter(|near| (near + 1) % across != 0);
        // The diagonal is the one along which the simulation folds a cell.
        let facets = |near: u32| [near, near + across + 1, near + 1, near, near + across, near + across + 1];
        Self {
            corners: (0..kept[0] * kept[1]).map(corner).collect(),
            indices: cells.flat_map(facets).collect(),
            colour,
        }
    }
}

impl Terrain {
    /// By corner.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.corners.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.corners[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }
}
