//! What has happened to the debris, for whoever draws it and looks only now and then. This is no part of the state.

/// Past so many notes it starts again.
const MOST_NOTES: usize = 1 << 17;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum JournalEntry {
    /// This cluster has fallen asleep.
    Rested(u32),
    /// This cluster is new, or has other pieces than it had.
    Rebuilt(u32),
    /// The island or the assembly with this id has lost something, or has other pieces than it had.
    Changed(u32),
}

#[derive(Default)]
pub(crate) struct Journal {
    volume: u64,
    notes: Vec<JournalEntry>,
}

/// How far a reader has got.
#[derive(Clone, Copy, Default, Debug)]
pub(crate) struct JournalCursor {
    volume: u64,
    read: usize,
}

impl Journal {
    pub(super) fn add(&mut self, note: JournalEntry) {
        if self.notes.len() == MOST_NOTES {
            self.start_again();
        }
        self.notes.push(note);
    }

    pub(super) fn start_again(&mut self) {
        self.volume += 1;
        self.notes.clear();
    }

    /// The notes since a bookmark, which this moves. `None` if anything may have happened, and the pieces have new numbers.
    pub fn read(&self, bookmark: &mut JournalCursor) -> Option<&[JournalEntry]> {
        let last = std::mem::replace(bookmark, JournalCursor { volume: self.volume, read: self.notes.len() });
        self.notes.get(last.read..).filter(|_| last.volume == self.volume)
    }
}
