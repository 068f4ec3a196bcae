//! What the bodies have to tell: notices, and where the time went.

use crate::support::time::seconds_at;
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

/// The wall time that rigid bodies have taken since the world was made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// In Rapier's step: finding contacts, solving them and moving the bodies.
    pub rapier_seconds: f64,
    /// In all else: the wind on the bodies, adding and removing them, and reading their poses.
    pub bodies_seconds: f64,
}

#[derive(Default)]
pub(crate) struct Report {
    pub notices: Vec<Notice>,
    pub profile: Profile,
}

impl Report {
    pub fn note(&mut self, tick: u64, text: String) {
        let notice = Notice { tick, text };
        if self.notices.contains(&notice) {
            return;
        }
        if self.notices.len() == MOST_NOTICES {
            self.notices.remove(0);
        }
        self.notices.push(notice);
    }
}
