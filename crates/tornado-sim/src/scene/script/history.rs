//! Every run of entries that a world has played, those that a rollback has undone too. A checkpoint can thus name its past
//! in a few bytes.

use super::Entry;
use crate::scene::{Scene, tables::MOST_KEYS};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Past so many entries, those that have been undone are forgotten.
const MOST_STEPS: usize = 3 * MOST_KEYS;

/// Names a run of entries from the start.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Mark {
    digest: u64,
    pub count: u32,
}

impl Mark {
    pub fn after(self, entry: &Entry) -> Self {
        Self { digest: entry.digest(self.digest), count: self.count + 1 }
    }
}

pub(super) struct History {
    /// The settings at the start, with no keys.
    pub opening: Scene,
    /// Tells this opening from others.
    pub seal: u64,
    /// The run that has been played.
    pub head: Mark,
    /// By the run that each entry ends, with the run before it.
    steps: FxHashMap<Mark, (Entry, Mark)>,
}

impl History {
    pub fn new(opening: Scene, played: impl IntoIterator<Item = Entry>) -> Self {
        let seal = super::saved::digest(&opening.without_bulk(), 0);
        let mut history = Self { opening, seal, head: Mark::default(), steps: FxHashMap::default() };
        played.into_iter().for_each(|entry| history.push(entry));
        history
    }

    pub fn push(&mut self, entry: Entry) {
        let before = self.head;
        self.head = before.after(&entry);
        self.steps.insert(self.head, (entry, before));
        if self.steps.len() > MOST_STEPS {
            let kept: rustc_hash::FxHashSet<Mark> = self.back_from(self.head).map(|(mark, _)| mark).collect();
            self.steps.retain(|mark, _| kept.contains(mark));
        }
    }

    pub fn knows(&self, mark: Mark) -> bool {
        mark == Mark::default() || self.steps.contains_key(&mark)
    }

    /// The entries of a run, the last first, each with the run that it ends.
    pub fn back_from(&self, mut mark: Mark) -> impl Iterator<Item = (Mark, &Entry)> {
        std::iter::from_fn(move || {
            let (entry, before) = self.steps.get(&mark)?;
            Some((std::mem::replace(&mut mark, *before), entry))
        })
    }

    /// In the order of time.
    pub fn entries(&self, mark: Mark) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.back_from(mark).map(|(_, entry)| entry));
        entries.reverse();
        entries
    }
}
