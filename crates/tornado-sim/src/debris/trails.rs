//! Where each building's pieces have been, and when they last moved. This is no part of the state.

use super::Debris;
use crate::support::bounds::Bounds;

/// What whoever draws an island needs to know of its pieces.
#[derive(Clone, Copy)]
pub(crate) struct DebrisExtent {
    /// Rises whenever one of them moves.
    pub revision: u64,
    /// Around everywhere that they have been.
    pub bounds: Bounds,
    /// How many of their clusters are in the flock.
    pub(super) fliers: u32,
}

impl Debris {
    pub(super) fn leave_trails(&mut self) {
        self.clock += 1;
        (0..self.wreckage.solved.len()).for_each(|slot| _ = self.leave_trail(self.wreckage.solved[slot]));
    }

    pub(super) fn leave_trail(&mut self, cluster: u32) -> &mut DebrisExtent {
        let cluster = &self.wreckage.clusters[cluster as usize];
        let (island, centre) = (self.wreckage.pieces[cluster.pieces[0] as usize].block.island, cluster.motion.centre);
        self.note_trail(island, Bounds { low: centre, high: centre }.widened(cluster.radius.into()))
    }

    pub(super) fn note_trail(&mut self, island: u32, bounds: Bounds) -> &mut DebrisExtent {
        let trail = self.trails.entry(island).or_insert(DebrisExtent { revision: 0, bounds, fliers: 0 });
        (trail.revision, trail.bounds) = (self.clock, trail.bounds.union(bounds));
        trail
    }

    /// That of the island or the assembly with this id, if it has changed.
    pub fn trail(&self, id: u32) -> Option<DebrisExtent> {
        let mut trail = *self.trails.get(&id)?;
        if trail.fliers > 0 {
            let (Bounds { low, high }, [lowest, highest]) = (&mut trail.bounds, self.heights);
            (trail.revision, low.y, high.y) = (self.clock, low.y.min(lowest), high.y.max(highest));
        }
        Some(trail)
    }

    /// The ids of those that have one.
    pub fn trailed(&self) -> impl Iterator<Item = u32> {
        self.trails.keys().copied()
    }

    pub fn has_trails(&self) -> bool {
        !self.trails.is_empty()
    }
}
