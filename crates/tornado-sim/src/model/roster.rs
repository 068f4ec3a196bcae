//! Which islands and assemblies belong to which structure, so that one can be taken away again.

use super::{Assembly, Island, Lot, Model};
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
pub(crate) struct StructureRanges {
    pub place: usize,
    pub islands: Range<usize>,
    pub assemblies: Range<usize>,
    /// Ids, which may run on past its own, but not into another's.
    pub bars: Range<u32>,
}

/// All that one structure has built, out of its model.
pub(crate) struct Parts {
    record: StructureRecord,
    islands: Vec<Island>,
    assemblies: Vec<Assembly>,
    lots: Vec<Lot>,
    /// About how much memory it holds.
    pub bytes: usize,
}

impl Parts {
    pub fn has_islands(&self) -> bool {
        !self.islands.is_empty()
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
        self.assemblies.append(&mut more.assemblies);
        self.lots.append(&mut more.lots);
        self.structures.append(&mut more.structures);
        self.fingerprint.take();
        (self.totals, self.next_ids) = (self.totals.plus(more.totals), more.next_ids);
    }

    pub fn find_structure(&self, id: u32) -> Option<StructureRanges> {
        self.structures.binary_search_by_key(&id, |structure| structure.id).ok().map(|place| self.holdings(place))
    }

    /// How many islands and assemblies the structures before this place have. The latest change most, so it counts back.
    fn counts_before(&self, place: usize) -> [usize; 2] {
        let less = |[islands, assemblies]: [usize; 2], it: &StructureRecord| {
            [islands - it.islands as usize, assemblies - it.assemblies as usize]
        };
        self.structures[place..].iter().fold([self.islands.len(), self.assemblies.len()], less)
    }

    pub fn holdings(&self, place: usize) -> StructureRanges {
        let [first, end] = [place, place + 1].map(|place| self.counts_before(place));
        let bars = self.first_id_from(first[0], first[1])..self.first_id_from(end[0], end[1]);
        StructureRanges { place, islands: first[0]..end[0], assemblies: first[1]..end[1], bars }
    }

    /// The lowest id of the islands and the assemblies from these places on.
    pub fn first_id_from(&self, island: usize, assembly: usize) -> u32 {
        let firsts = [self.islands.get(island).map(Island::id), self.assemblies.get(assembly).map(Assembly::id)];
        firsts.into_iter().flatten().min().unwrap_or(u32::MAX)
    }

    pub fn remove_structure(&mut self, StructureRanges { place, islands, assemblies, bars }: StructureRanges) -> Parts {
        self.topologies.forget_unused();
        let (islands, assemblies) =
            (Vec::from_iter(self.islands.drain(islands)), Vec::from_iter(self.assemblies.drain(assemblies)));
        let bytes = islands.iter().map(Island::memory_bytes).chain(assemblies.iter().map(Assembly::memory_bytes)).sum();
        let (record, lots) =
            (self.structures.remove(place), self.lots.extract_if(.., |lot| bars.contains(&lot.bars.start)).collect());
        self.fingerprint.take();
        self.totals = Totals::of(&self.structures);
        Parts { record, islands, assemblies, lots, bytes }
    }

    /// The reverse of [`Model::remove_structure`].
    pub fn put_back(&mut self, place: usize, Parts { record, islands, assemblies, lots, .. }: Parts) {
        let [island, assembly] = self.counts_before(place);
        let lot = self.lots.partition_point(|own| lots.first().is_some_and(|first| own.bars.start < first.bars.start));
        self.islands.splice(island..island, islands);
        self.assemblies.splice(assembly..assembly, assemblies);
        self.lots.splice(lot..lot, lots);
        self.structures.insert(place, record);
        self.fingerprint.take();
        self.totals = self.totals.plus(record.totals);
    }

    /// The place of the assembly that has the component with this id, and the component's number there.
    pub fn find_component(&self, id: u32) -> Option<(usize, usize)> {
        Assembly::find_component(&self.assemblies, id)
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
