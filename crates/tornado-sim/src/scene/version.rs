//! The versions of the scene format, and all that differs between them.
//!
//! A scene keeps its bits in every release, so new behaviour comes only with a new version. A key that a version adds
//! is an `Option`, and has `x-since` in its schema, which refuses it in an older scene. Its default is given here.

use super::{Scene, SolverKind};

/// The newest version.
pub(super) const LATEST: u32 = 2;

/// How a scene's version wants things done.
#[derive(Clone, Copy)]
pub(crate) struct Conventions {
    pub island_keys: IslandKeys,
    /// Whether keys can cut, strike, add and remove, so that a take can replay a game's calls.
    pub has_action_keys: bool,
    /// Whether each island takes at least the substeps that it needs. Otherwise all take the same number.
    pub has_substeps_by_island: bool,
    /// Whether bodies spin freely, never sleep in mid-air and bounce truly, in place of Rapier's defaults.
    pub tunes_rapier: bool,
    /// Whether every power line is fitted to its ground. Otherwise only one that would fall is.
    pub fits_power_lines: bool,
    /// Whether a place along waypoints is found by a binary search, which rounds differently from a walk.
    pub searches_paths: bool,
    /// Whether houses, barns and suburbs are assemblies. Otherwise they are frames of bars.
    pub assembles_buildings: bool,
    /// Whether a vortex travels, for the air, when its path's centre is moved.
    pub travels_when_led: bool,
    /// Whether a checkpoint only names the take so far. Otherwise it holds it, for any world to take up.
    pub names_its_past: bool,
}

/// What tells islands apart in the hash, and gives each its turn to fall asleep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IslandKeys {
    /// Their places in the list, which shift when a structure is removed.
    ByPlace,
    ById,
}

impl Scene {
    /// An empty scene of the newest version, which a later release may raise. [`Scene::default`] stays at version 1.
    ///
    /// A scene's result depends on its version. To keep yours in every release, set [`Scene::version`] yourself.
    pub fn latest() -> Self {
        Self { version: LATEST, ..Self::default() }
    }

    /// Whether bars, panels and bodies hit one another: see [`Solver::contacts`](super::Solver::contacts).
    pub fn has_contacts(&self) -> bool {
        self.solver.kind == SolverKind::Physical && self.solver.contacts.unwrap_or(self.version >= 2)
    }

    /// How many of them its version knows.
    pub(crate) fn built_in_materials(&self) -> usize {
        if self.version == 1 { 4 } else { 8 }
    }

    pub(crate) fn conventions(&self) -> Conventions {
        match self.version {
            ..=1 => Conventions {
                island_keys: IslandKeys::ByPlace,
                has_action_keys: false,
                tunes_rapier: false,
                searches_paths: false,
                has_substeps_by_island: false,
                fits_power_lines: false,
                assembles_buildings: false,
                travels_when_led: false,
                names_its_past: false,
            },
            2.. => Conventions {
                island_keys: IslandKeys::ById,
                has_action_keys: true,
                tunes_rapier: true,
                searches_paths: true,
                has_substeps_by_island: true,
                fits_power_lines: true,
                assembles_buildings: true,
                travels_when_led: true,
                names_its_past: true,
            },
        }
    }
}
