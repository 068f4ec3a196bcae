//! Generators, which turn a scene's structures into frames of points and bars, and into designs for assemblies.

pub(crate) mod buildings;
pub(crate) mod city;
pub(crate) mod context;
pub(crate) mod footing;
mod lattice;
pub(crate) mod map;
pub(crate) mod models;
pub(crate) mod neighbourhood;
pub(crate) mod power_line;
pub(crate) mod props;
mod site;
mod street;
mod table;
mod tower;
mod town;

pub(crate) use context::{Context, buckles};

use crate::{
    Files, Result,
    model::{Design, Frame},
    scene::{Scene, SolverKind, Structure},
};
use std::path::Path;

/// Makes one kind of structure, at the origin and on level ground. Each frame names its own buildings, the part that
/// each bar plays, and its footing.
pub(crate) trait Generator: Sync {
    /// This must be quick at any size, as it is what refuses an absurd one.
    fn estimate(&self, files: &Files) -> SizeEstimate;

    /// A large structure comes in many frames, which are made in parallel and never held all at once.
    fn frames(&self) -> usize {
        1
    }

    fn frame(&self, _index: usize, _context: &Context) -> Result<Frame> {
        Ok(Frame::default())
    }

    /// The assemblies that come with a frame. Unlike it, they are already where they stand.
    fn designs(&self, _index: usize, _context: &Context) -> Vec<Design> {
        Vec::new()
    }

    /// Likewise those that are read from a file, with the warnings about it. Copies are made from the first.
    fn imported_designs(&self, _context: &Context) -> Result<(Vec<Design>, Vec<String>)> {
        Ok(Default::default())
    }

    /// Another design for a frame that may not stand in this scene. It is used only if the first falls in calm air and
    /// this one does not, so that whatever stands keeps its bits.
    fn sturdier_frame(&self, _index: usize, _context: &Context) -> Option<Frame> {
        None
    }

    /// Whether it is known to stand in this scene, and so may start asleep.
    fn stands(&self, _scene: &Scene, _structure: &Structure) -> bool {
        false
    }
}

/// What a structure will take, judged before any of it is built.
#[derive(Clone, Copy)]
pub(crate) struct SizeEstimate {
    pub bars: u64,
    /// At the peak of building.
    pub bytes_a_bar: u64,
}

impl SizeEstimate {
    /// For a structure that is held whole while it is built.
    pub fn one_frame(bars: u64) -> Self {
        Self { bars, bytes_a_bar: 130 }
    }

    /// For so many components. Most are never laid out.
    pub fn of_components(bars: u64) -> Self {
        Self { bars, bytes_a_bar: 0 }
    }

    pub fn of_file(file: &Path, files: &Files) -> Self {
        /// A short row of a table, and about what a model's file spends on a bar.
        const BYTES_A_BAR: u64 = 16;
        Self::one_frame(files.size(file).unwrap_or(0) / BYTES_A_BAR)
    }
}

/// The strongest gravity for which the real buildings are designed, in m/s².
pub(crate) const EARTHLY: f64 = 10.0;

/// Whether a real building is under the loads that it is designed for.
pub(crate) fn is_as_designed(scene: &Scene, structure: &Structure) -> bool {
    is_as_tested(scene, structure) && scene.gravity <= EARTHLY
}

/// Whether a structure is on the ground and of the materials that its generator was tested with.
pub(crate) fn is_as_tested(scene: &Scene, structure: &Structure) -> bool {
    let usual_materials = structure.material.is_none() && scene.materials.is_empty();
    structure.at[1] == 0.0 && (usual_materials || scene.solver.kind == SolverKind::Verlet)
}
