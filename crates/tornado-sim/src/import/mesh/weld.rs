//! Makes one point of vertices that a file repeats, as it does wherever normals or textures change.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::poly_mesh::{CornerLook, PolyMesh};
use crate::support::bounds::Bounds;

/// Vertices closer than this share of the model's diagonal are one.
const TOLERANCE: f64 = 1e-5;
/// The edge of a cell of the search grid, in tolerances. Most vertices then have only their own cell to search.
const CELL: f64 = 8.0;
const NONE: u32 = u32::MAX;

/// Leaves only distinct vertices that an edge of some length uses, and only paths that have such an edge.
pub(crate) fn weld(model: &mut PolyMesh) {
    let bounds = Bounds::around(model.corners.iter().map(|&corner| model.vertices[corner as usize]));
    let tolerance = (TOLERANCE * bounds.size().length()).max(1e-150);
    let mut grid = Grid { origin: bounds.low, tolerance, ..Grid::default() };
    renumber(model, |at| grid.find(at).unwrap_or_else(|| grid.insert(at)));
    model.vertices = grid.points;

    let paths = std::mem::take(&mut model.paths);
    let given = paths.len();
    let mut kept = PolyMesh::default();
    for mut path in paths {
        let start = kept.corners.len() as u32;
        let distinct = model.edges_of(&path).zip(path.corners.clone()).filter(|([a, b], _)| a != b);
        for ([vertex, _], corner) in distinct {
            kept.corners.push(vertex);
            kept.looks.extend((!model.looks.is_empty()).then(|| model.look_of(corner)));
        }
        if kept.corners.len() as u32 > start {
            kept.corners.extend(model.corners_of(&path).last().filter(|_| path.face.is_none()));
            kept.looks.resize(if model.looks.is_empty() { 0 } else { kept.corners.len() }, CornerLook::PLAIN);
            path.corners = start..kept.corners.len() as u32;
            kept.paths.push(path);
        }
    }
    (model.corners, model.looks, model.paths) = (kept.corners, kept.looks, kept.paths);
    let lost = given - model.paths.len();
    if lost > given / 10 {
        let cause = "are under 1/100,000 of its size, and are left out. Remove any far-off or huge part";
        model.warn(format!("{lost} of its {given} faces and lines {cause}"));
    }
    let mut used = Vec::new();
    renumber(model, |at| {
        used.push(at);
        used.len() as u32 - 1
    });
    model.vertices = used;
}

/// Asks `number` once for the new index of each vertex that a corner uses.
fn renumber(model: &mut PolyMesh, mut number: impl FnMut(DVec3) -> u32) {
    let mut numbers = vec![NONE; model.vertices.len()];
    for corner in &mut model.corners {
        let new = &mut numbers[*corner as usize];
        if *new == NONE {
            *new = number(model.vertices[*corner as usize]);
        }
        *corner = *new;
    }
}

#[derive(Default)]
struct Grid {
    origin: DVec3,
    tolerance: f64,
    points: Vec<DVec3>,
    /// Each cell's newest point, and for each point the one before it in its cell.
    newest: FxHashMap<IVec3, u32>,
    earlier: Vec<Option<u32>>,
}

impl Grid {
    fn cell(&self, at: DVec3) -> IVec3 {
        // The half keeps flat sides of the model away from the walls of cells.
        ((at - self.origin) / (CELL * self.tolerance) + 0.5).as_ivec3()
    }

    fn find(&self, at: DVec3) -> Option<u32> {
        let (low, high) = (self.cell(at - self.tolerance), self.cell(at + self.tolerance));
        let column = |x, y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z));
        (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| column(x, y)))
            .flat_map(|cell| {
                std::iter::successors(self.newest.get(&cell).copied(), |&point| self.earlier[point as usize])
            })
            .find(|&point| self.points[point as usize].distance(at) < self.tolerance)
    }

    fn insert(&mut self, at: DVec3) -> u32 {
        let point = self.points.len() as u32;
        self.earlier.push(self.newest.insert(self.cell(at), point));
        self.points.push(at);
        point
    }
}
