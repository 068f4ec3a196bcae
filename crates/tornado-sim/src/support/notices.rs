//! What went amiss in a run that carried on.

use super::time::seconds_at;
use std::fmt;

const MOST_NOTICES: usize = 64;

/// Something that went amiss in a run, which carried on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// The tick in which it happened, counted from 0.
    pub tick: u64,
    /// What happened, written for the user.
    pub text: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at {:.2} s, {}", seconds_at(self.tick), self.text)
    }
}

/// The latest notices, oldest first, each once.
#[derive(Default)]
pub(crate) struct Notices(Vec<Notice>);

impl Notices {
    pub fn add(&mut self, tick: u64, text: String) {
        let notice = Notice { tick, text };
        if self.0.contains(&notice) {
            return;
        }
        if self.0.len() == MOST_NOTICES {
            self.0.remove(0);
        }
        self.0.push(notice);
    }

    /// Leaves `other` empty.
    pub fn take_from(&mut self, other: &mut Self) {
        other.0.drain(..).for_each(|Notice { tick, text }| self.add(tick, text));
    }

    pub fn as_slice(&self) -> &[Notice] {
        &self.0
    }
}
