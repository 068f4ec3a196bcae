//! Moving and breaking bars. There are two solvers, which give the same bits: a plain one and a fast one.

mod breaks;
mod deformation;
mod fast;
mod handling;
mod holes;
mod physical;
mod reference;
mod settle;
mod sleep;
mod spans;
mod state;
mod traits;

pub(crate) use breaks::verlet_force;
pub use breaks::{Break, End};
pub(crate) use deformation::Deformation;
pub(crate) use fast::Fast;
pub(crate) use handling::{cut, kick, strike};
pub(crate) use holes::Holes;
pub(crate) use physical::{Substepping, fit_substeps, panel_pressures, shared_substeps, substeps_for_all};
pub(crate) use reference::Reference;
pub(crate) use settle::settle;
pub(crate) use sleep::Zone;
pub(crate) use spans::{SpanRow, Spans};
pub(crate) use state::{BarLink, Point, PointMotion, State, Tension};
pub(crate) use traits::{BarState, ChunkBars, Chunks, Solver, StateOf, Step, Store};

use crate::{
    contact::Land,
    lanes::Level,
    model::{Cause, Island, Reason},
    scene::{IslandKeys, Scene},
    support::{executor::Workers, time::TICK_SECONDS},
    wind::WindField,
};

/// A scene's settings, in the form that a tick uses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rules {
    pub gravity: f32,
    /// The share of velocity that survives a tick.
    pub keep: f32,
    pub friction: f32,
    pub break_stretch: f32,
    pub uproot: bool,
    pub sleep: bool,
    /// As in the scene, where zero leaves the choice to us.
    pub substeps: u32,
    pub island_keys: IslandKeys,
    /// Whether a damaged frame's joints rub, and tear when they turn far.
    pub has_contacts: bool,
}

/// What turns an acceleration into a tick's step.
const TICK_SQUARED: f32 = (TICK_SECONDS * TICK_SECONDS) as f32;

impl Rules {
    pub fn of(scene: &Scene) -> Self {
        Self {
            gravity: scene.gravity as f32,
            keep: (1.0 - scene.solver.damping) as f32,
            friction: scene.solver.friction as f32,
            break_stretch: scene.solver.break_stretch as f32,
            uproot: scene.solver.uproot,
            sleep: scene.sleep,
            substeps: scene.solver.substeps,
            island_keys: scene.conventions().island_keys,
            has_contacts: scene.has_contacts(),
        }
    }

    /// Which end of an overloaded bar gives way, given each end's anchoring and the number of bars on it.
    fn end_to_split(&self, anchored: [bool; 2], degrees: [u32; 2]) -> Option<usize> {
        let shared = [1, 0].into_iter().find(|&end| !anchored[end] && degrees[end] > 1);
        shared.or_else(|| [1, 0].into_iter().find(|&end| self.uproot && anchored[end]))
    }
}

/// All that a solver needs for one tick.
pub(crate) struct Tick<'a> {
    pub number: u64,
    pub rules: Rules,
    /// For the `physical` solver. An island may take more substeps: see [`Tick::of_island`].
    pub substepping: Substepping,
    pub islands: &'a [Island],
    pub land: &'a Land,
    pub winds: &'a [WindField],
    pub zones: &'a [Zone],
    pub holes: &'a Holes,
    pub level: Level,
    pub workers: Workers,
}

impl<'a> Tick<'a> {
    /// The first tick, with no wind.
    pub fn calm(
        scene: &Scene,
        islands: &'a [Island],
        land: &'a Land,
        substeps: u32,
        level: Level,
        workers: Workers,
    ) -> Self {
        let substepping = Substepping { substeps, settling: None };
        Self {
            number: 0,
            rules: Rules::of(scene),
            substepping,
            islands,
            land,
            winds: &[],
            zones: &[],
            holes: Holes::NONE,
            level,
            workers,
        }
    }

    /// The tick as this island takes it.
    fn of_island(&self, island: &Island) -> Self {
        let substeps = self.substepping.substeps.max(island.least_substeps);
        Self { substepping: Substepping { substeps, ..self.substepping }, ..*self }
    }

    fn is_review_time(&self) -> bool {
        self.rules.sleep && sleep::is_review_time(self.number)
    }

    /// Whether it is the turn of the island at this place in the list.
    fn is_due_for_review(&self, place: usize) -> bool {
        self.is_review_time()
            && sleep::is_due_for_review(self.islands[place].key(place, self.rules.island_keys), self.number)
    }
}
