//! Islands: the sets of connected bars that a scene starts with.
//!
//! Bars of different islands never meet, so each island, with all its later debris, is a problem of its own.
//! Within one, points and bars are numbered from zero, in the order of their ids.

use super::{Cladding, Dynamics, Mechanics, Part, Patches, Role};
use crate::{
    scene::{IslandKeys, MaterialId, SolverKind},
    support::random::Random,
};
use glam::{DVec2, DVec3, Vec3};
use rustc_hash::FxHashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What never changes about an island.
pub(crate) struct Island {
    /// Its points are single-precision offsets from this place on the ground.
    pub origin: DVec2,
    pub topology: Arc<Topology>,
    pub start: Box<[Vec3]>,
    pub rest: Box<[f32]>,
    pub point_ids: Ids,
    pub bar_ids: Ids,
    /// Zero, or an empty list, where the source gave none.
    pub thickness: Box<[f32]>,
    /// By bar, or empty where no bar has one.
    pub materials: Box<[Option<MaterialId>]>,
    pub cladding: Option<Box<Cladding>>,
    pub dynamics: Dynamics,
    pub starts_asleep: bool,
    /// The fewest substeps that it takes, or zero for no limit of its own. The world works this out, and never saves it.
    pub least_substeps: u32,
    pub patches: OnceLock<Box<Patches>>,
}

/// What is joined to what. Islands of the same topology share one, whatever their sizes.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub ends: Box<[[u32; 2]]>,
    pub anchored: Box<[bool]>,
}

/// Rising ids.
#[derive(Clone)]
pub(crate) struct Ids {
    pub first: u32,
    /// Empty where the ids follow one another.
    pub offsets: Box<[u32]>,
}

impl Ids {
    pub fn new(ids: &[u32]) -> Self {
        let (first, unbroken) = (ids[0], (ids[ids.len() - 1] - ids[0]) as usize == ids.len() - 1);
        Self { first, offsets: if unbroken { Box::default() } else { ids.iter().map(|id| id - first).collect() } }
    }

    pub fn get(&self, index: usize) -> u32 {
        self.first + self.offsets.get(index).map_or(index as u32, |&offset| offset)
    }

    /// Whether these can be the ids of `count` things, all below `limit`.
    pub fn fit(&self, count: usize, limit: u64) -> bool {
        let last = self.offsets.last().map_or(count as u64 - 1, |&offset| offset.into());
        [0, count].contains(&self.offsets.len())
            && self.offsets.is_sorted_by(|a, b| a < b)
            && u64::from(self.first) + last < limit
    }

    /// The place of `id` among these `count` ids.
    pub fn find(&self, id: u32, count: usize) -> Option<usize> {
        let offset = id.checked_sub(self.first)?;
        if self.offsets.is_empty() {
            return Some(offset as usize).filter(|&index| index < count);
        }
        self.offsets.binary_search(&offset).ok()
    }

    /// How many of the `count` ids are below `id`.
    pub fn count_below(&self, id: u32, count: usize) -> usize {
        let offset = id.saturating_sub(self.first);
        if self.offsets.is_empty() {
            count.min(offset as usize)
        } else {
            self.offsets.partition_point(|&own| own < offset)
        }
    }

    pub fn shift(&mut self, by: u32) {
        self.first += by;
    }
}

impl Island {
    /// The id of its first bar, which no other island of its world ever has.
    pub fn id(&self) -> u32 {
        self.bar_ids.get(0)
    }

    /// The number that seeds its hash and gives it its turn to fall asleep. `place` is its place in the model's list.
    pub fn key(&self, place: usize, keys: IslandKeys) -> u64 {
        match keys {
            IslandKeys::ByPlace => place as u64,
            // Ids of like islands are evenly spaced, and would all get the same few turns.
            IslandKeys::ById => Random::new(self.id().into()).bits(),
        }
    }

    pub fn is_physical(&self) -> bool {
        self.dynamics.kind() == SolverKind::Physical
    }

    pub fn bars(&self) -> usize {
        self.rest.len()
    }

    /// How many points it starts with. Points made by splits are numbered after these.
    pub fn points(&self) -> usize {
        self.start.len()
    }

    pub fn is_anchor(&self, point: u32) -> bool {
        self.topology.anchored.get(point as usize).is_some_and(|&anchored| anchored)
    }

    pub fn to_world(&self, offset: Vec3) -> DVec3 {
        DVec3::new(self.origin.x, 0.0, self.origin.y) + offset.as_dvec3()
    }

    pub fn role(&self, bar: usize) -> Role {
        self.cladding.as_ref().map_or(Role::Bare, |cladding| cladding.roles[bar])
    }

    pub fn part(&self, bar: usize) -> Part {
        self.cladding.as_ref().map_or(Part::Frame, |cladding| cladding.parts[bar])
    }

    pub fn patches(&self) -> &Patches {
        self.patches.get_or_init(|| Box::new(Patches::new(self)))
    }

    /// The ids of the bars that are there to be seen.
    pub fn drawn_bars(&self) -> impl Iterator<Item = u32> {
        (0..self.bars()).filter(|&bar| self.role(bar) == Role::Bare).map(|bar| self.bar_ids.get(bar))
    }

    /// For the noise, the identity of the point that a split at this bar's end makes. A starting point's is its id.
    pub fn split_key(&self, bar: usize, end: usize) -> u32 {
        1 << 31 | self.bar_ids.get(bar) << 1 | end as u32
    }

    /// The shared topology is left out.
    pub fn memory_bytes(&self) -> usize {
        let words = self.rest.len() + self.thickness.len() + self.point_ids.offsets.len() + self.bar_ids.offsets.len();
        let cladding = self.cladding.as_ref().map_or(0, |cladding| cladding.memory_bytes());
        let mechanics = self.dynamics.mechanics().map_or(0, Mechanics::memory_bytes);
        size_of::<Self>() + size_of_val(&*self.start) + size_of_val(&*self.materials) + 4 * words + cladding + mechanics
    }
}

/// The distinct topologies seen so far.
#[derive(Default)]
pub(crate) struct Topologies(Mutex<FxHashSet<Arc<Topology>>>);

impl Topologies {
    pub fn share(&self, topology: impl Into<Arc<Topology>>) -> Arc<Topology> {
        let (topology, mut known) = (topology.into(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        known.get(&topology).cloned().unwrap_or_else(|| {
            known.insert(topology.clone());
            topology
        })
    }

    pub fn forget_unused(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|topology| Arc::strong_count(topology) > 1);
    }

    pub fn memory_bytes(&self) -> usize {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.iter().map(|topology| size_of_val(&*topology.ends) + topology.anchored.len()).sum()
    }
}
