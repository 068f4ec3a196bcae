//! The structures that have gone, for as long as a checkpoint may ask for them.

use super::World;
use crate::{
    model::{NextIds, Parts, StructureRanges},
    scene::Structure,
};
use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
};

/// Past these, the oldest are forgotten. A checkpoint of those has its structures built again, if the take tells how.
const MOST_ROSTERS: usize = 256;
const MOST_BYTES: usize = 256 << 20;

/// A structure's id comes again after a rollback, so here each has a serial number, which never does.
pub(super) struct StructureArchive {
    /// Of those that are there, in their order, which is a rising one.
    serials: Vec<u32>,
    next_serial: u32,
    /// Oldest first.
    rosters: VecDeque<Roster>,
    stored: BTreeMap<u32, (Parts, Structure)>,
}

/// The structures of a model that has been saved.
#[derive(Clone)]
struct Roster {
    fingerprint: u64,
    next_ids: NextIds,
    serials: Vec<Range<u32>>,
}

impl Roster {
    fn has(&self, serial: u32) -> bool {
        self.serials.get(self.serials.partition_point(|run| run.end <= serial)).is_some_and(|run| run.start <= serial)
    }
}

impl StructureArchive {
    /// For a model of so many structures.
    pub fn new(count: usize) -> Self {
        let next_serial = count as u32;
        Self { serials: (0..next_serial).collect(), next_serial, rosters: VecDeque::new(), stored: BTreeMap::new() }
    }

    pub fn note_new_structure(&mut self) {
        self.serials.push(self.next_serial);
        self.next_serial += 1;
    }

    pub fn tidy(&mut self) {
        self.rosters.drain(..self.rosters.len().saturating_sub(MOST_ROSTERS));
        loop {
            self.stored.retain(|&serial, _| self.rosters.iter().rev().any(|roster| roster.has(serial)));
            if self.stored.values().map(|(parts, _)| parts.bytes).sum::<usize>() <= MOST_BYTES {
                return;
            }
            self.rosters.pop_front();
        }
    }
}

impl World {
    /// Call this before structures come or go. Only a model that has been saved has a fingerprint.
    pub(super) fn note_roster(&mut self) {
        let (Some(&fingerprint), archive) = (self.model.fingerprint.get(), &mut self.archive) else { return };
        let serials =
            archive.serials.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len() as u32).collect();
        archive.rosters.retain(|roster| roster.fingerprint != fingerprint);
        archive.rosters.push_back(Roster { fingerprint, next_ids: self.model.next_ids, serials });
    }

    /// Takes a structure out of the model and the scene.
    pub(super) fn store_away(&mut self, holdings: StructureRanges) {
        let (serial, structure) =
            (self.archive.serials.remove(holdings.place), self.scene.structures.remove(holdings.place));
        self.archive.stored.insert(serial, (self.model.remove_structure(holdings), structure));
    }

    /// Gives the model and the scene the structures that they had under this fingerprint, and tells nothing else. Returns
    /// whether islands have come or gone, or `None` if it has done nothing.
    pub(super) fn recall(&mut self, fingerprint: u64) -> Option<bool> {
        let wanted = self.archive.rosters.iter().find(|roster| roster.fingerprint == fingerprint)?.clone();
        self.note_roster();
        let mut has_other_islands = false;
        for place in (0..self.archive.serials.len()).rev() {
            if !wanted.has(self.archive.serials[place]) {
                let holdings = self.model.holdings(place);
                has_other_islands |= !holdings.islands.is_empty();
                self.store_away(holdings);
            }
        }
        for (serial, (parts, structure)) in self.archive.stored.extract_if(.., |&serial, _| wanted.has(serial)) {
            let place = self.archive.serials.partition_point(|&own| own < serial);
            has_other_islands |= parts.has_islands();
            self.model.put_back(place, parts);
            self.archive.serials.insert(place, serial);
            self.scene.structures.insert(place, structure);
        }
        (self.model.next_ids, self.model.fingerprint) = (wanted.next_ids, fingerprint.into());
        Some(has_other_islands)
    }
}
