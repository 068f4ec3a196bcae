//! The entries of the log that are still to come.

use super::{Command, Entry, command::tornado_of};
use std::{
    collections::{BTreeSet, VecDeque},
    ops::Bound,
};

/// In the order of time.
#[derive(Clone, Default)]
pub(super) struct Pending {
    entries: VecDeque<Entry>,
    /// The subjects of their edits, and of some that have been played. Made when a call first needs it.
    subjects: Option<BTreeSet<String>>,
}

impl Pending {
    pub fn new(entries: impl Into<VecDeque<Entry>>) -> Self {
        Self { entries: entries.into(), subjects: None }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.iter()
    }

    pub fn pop(&mut self) -> Option<Entry> {
        self.entries.pop_front()
    }

    /// Drops the edits of `subject`, of what holds it and of what it holds, and those of the tornadoes from `renumbered` on.
    pub fn drop_edits_of(&mut self, subject: &str, renumbered: Option<usize>) {
        let subjects = self.subjects.get_or_insert_with(|| self.entries.iter().filter_map(subject_of).collect());
        let under = |table: &str| {
            let prefix = format!("{table}.");
            let from = subjects.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
            from.take_while(move |other| other.starts_with(&prefix))
        };
        let holders = subject.match_indices('.').map(|(end, _)| &subject[..end]).chain([subject]);
        let moved = renumbered
            .into_iter()
            .flat_map(|first| under("tornado").filter(move |other| tornado_of(other).is_some_and(|own| own >= first)));
        let outdated: BTreeSet<String> =
            holders.filter_map(|holder| subjects.get(holder)).chain(under(subject)).chain(moved).cloned().collect();
        if !outdated.is_empty() {
            outdated.iter().for_each(|subject| _ = subjects.remove(subject));
            self.entries.retain(|entry| subject_of(entry).is_none_or(|subject| !outdated.contains(&subject)));
        }
    }
}

fn subject_of(entry: &Entry) -> Option<String> {
    match &entry.command {
        Command::Edit(edit) => Some(edit.subject()),
        Command::Act(_) => None,
    }
}
