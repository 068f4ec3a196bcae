//! Which islands and assemblies belong to which structure, so that one can be taken away again.

use super::{Assembly, Island, Model};
use crate::support::bounds::Bounds;
use std::ops::Range;

/// What one structure built. Its islands and its assemblies follow those of the structure before it.
#[derive(Clone, Copy)]
pub(crate) struct StructureRecord {
    pub id: u32,
    pub islands: u32,
    pub assemblies: u32,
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

    pub fn of_assembly(assembly: &Assembly) -> Self {
        Self { bars: assembly.ids.len() as u64, bounds: assembly.bounds, ..Self::NONE }
    }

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

/// Where one structure is in a model's lists.
pub(crate) struct Holdings {
    pub place: usize,
    pub islands: Range<usize>,
    pub assemblies: Range<usize>,
    /// Ids, which may run on past its own, but not into another's.
    pub bars: Range<u32>,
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
        self.assemblies.append(&mut more.assemblies);
        self.lots.append(&mut more.lots);
        self.structures.append(&mut more.structures);
        self.fingerprint.take();
        (self.totals, self.next_ids) = (self.totals.plus(more.totals), more.next_ids);
    }

    pub fn find_structure(&self, id: u32) -> Option<Holdings> {
        let place = self.structures.binary_search_by_key(&id, |structure| structure.id).ok()?;
        let run = |count: fn(&StructureRecord) -> u32| {
            let first: usize = self.structures[..place].iter().map(|structure| count(structure) as usize).sum();
            first..first + count(&self.structures[place]) as usize
        };
        let (islands, assemblies) = (run(|it| it.islands), run(|it| it.assemblies));
        let bars = self.first_id_from(islands.start, assemblies.start)..self.first_id_from(islands.end, assemblies.end);
        Some(Holdings { place, islands, assemblies, bars })
    }

    /// The lowest id of the islands and the assemblies from these places on.
    pub fn first_id_from(&self, island: usize, assembly: usize) -> u32 {
        let firsts = [self.islands.get(island).map(Island::id), self.assemblies.get(assembly).map(Assembly::id)];
        firsts.into_iter().flatten().min().unwrap_or(u32::MAX)
    }

    pub fn remove_structure(&mut self, Holdings { place, islands, assemblies, bars }: Holdings) {
        self.structures.remove(place);
        self.lots.retain(|lot| !bars.contains(&lot.bars.start));
        self.islands.drain(islands);
        self.assemblies.drain(assemblies);
        self.topologies.forget_unused();
        self.fingerprint.take();
        self.totals = Totals::of(&self.structures);
    }

    /// The place of the assembly that has the component with this id, and the component's number there.
    pub fn find_component(&self, id: u32) -> Option<(usize, usize)> {
        let place = self.assemblies.partition_point(|assembly| assembly.ids.end <= id);
        Some((place, id.checked_sub(self.assemblies.get(place)?.id())? as usize))
    }

    /// The island that has the bar with this id, and the bar's number there.
    pub fn find_bar(&self, id: u32) -> Option<(usize, usize)> {
        if self.find_component(id).is_some() {
            return None;
        }
        // Islands are in the order of their first bars, but the ids of neighbours may interleave.
        let candidates = self.islands.partition_point(|island| island.id() <= id);
        let find = |index: usize| Some((index, self.islands[index].bar_ids.find(id, self.islands[index].bars())?));
        (0..candidates).rev().find_map(find)
    }
}
