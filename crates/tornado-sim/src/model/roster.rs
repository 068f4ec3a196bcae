//! Which islands belong to which structure, so that one can be taken away again.

use super::{Island, Model};
use crate::support::bounds::Bounds;
use std::ops::Range;

/// What one structure built. Its islands follow those of the structure before it.
#[derive(Clone, Copy)]
pub(crate) struct StructureRecord {
    pub id: u32,
    pub islands: u32,
    pub totals: Totals,
}

#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub bars: u64,
    /// Those that no bar uses are counted too.
    pub points: u64,
    pub anchors: u64,
    pub bounds: Bounds,
}

impl Totals {
    pub const NONE: Self = Self { bars: 0, points: 0, anchors: 0, bounds: Bounds::EMPTY };

    pub fn of(structures: &[StructureRecord]) -> Self {
        structures.iter().fold(Self::NONE, |sum, structure| sum.plus(structure.totals))
    }

    pub fn plus(self, more: Self) -> Self {
        Self {
            bars: self.bars + more.bars,
            points: self.points + more.points,
            anchors: self.anchors + more.anchors,
            bounds: self.bounds.union(more.bounds),
        }
    }
}

/// The next id of each kind. None is ever used twice.
#[derive(Clone, Copy, Default)]
pub(crate) struct NextIds {
    pub structure: u32,
    pub bar: u32,
    pub point: u32,
}

impl Model {
    /// Takes in what was built with this model's `next_ids`.
    pub fn extend(&mut self, mut more: Self) {
        more.islands.iter_mut().for_each(|island| island.topology = self.topologies.share(island.topology.clone()));
        self.islands.append(&mut more.islands);
        self.lots.append(&mut more.lots);
        self.structures.append(&mut more.structures);
        self.fingerprint.take();
        (self.totals, self.next_ids) = (self.totals.plus(more.totals), more.next_ids);
    }

    /// A structure's place among the structures, and its islands.
    pub fn find_structure(&self, id: u32) -> Option<(usize, Range<usize>)> {
        let place = self.structures.binary_search_by_key(&id, |structure| structure.id).ok()?;
        let first: usize = self.structures[..place].iter().map(|structure| structure.islands as usize).sum();
        Some((place, first..first + self.structures[place].islands as usize))
    }

    /// Takes what [`Model::find_structure`] found.
    pub fn remove_structure(&mut self, place: usize, islands: Range<usize>) {
        self.structures.remove(place);
        let first_bar = |index| self.islands.get(index).map_or(u32::MAX, |island: &Island| island.id());
        let bars = first_bar(islands.start)..first_bar(islands.end);
        self.lots.retain(|lot| !bars.contains(&lot.bars.start));
        self.islands.drain(islands);
        self.topologies.forget_unused();
        self.fingerprint.take();
        self.totals = Totals::of(&self.structures);
    }

    /// The island that has the bar with this id, and the bar's number there.
    pub fn find_bar(&self, id: u32) -> Option<(usize, usize)> {
        // Islands are in the order of their first bars, but the ids of neighbours may interleave.
        let candidates = self.islands.partition_point(|island| island.id() <= id);
        let find = |index: usize| Some((index, self.islands[index].bar_ids.find(id, self.islands[index].bars())?));
        (0..candidates).rev().find_map(find)
    }
}
