//! What went amiss in a sweep's runs.

use super::{Grid, Outcome};
use crate::words;

/// A fault in the scene comes up in every run, so only so many runs are named.
const MOST_NAMED: u64 = 5;

#[derive(Default)]
pub struct Mishaps {
    named: Vec<String>,
    runs: u64,
}

impl Mishaps {
    /// Keeps a run's first notice.
    pub fn add(&mut self, outcome: &Outcome, grid: &Grid) {
        let Some(notice) = outcome.notices.first() else { return };
        self.runs += 1;
        if self.runs <= MOST_NAMED {
            let settings = grid.settings(outcome.combination).map(|(key, value)| format!("{key} = {value}, "));
            self.named.push(format!("with {}seed {}: {notice}", String::from_iter(settings), outcome.seed));
        }
    }

    pub fn warnings(mut self) -> Vec<String> {
        if self.runs > MOST_NAMED {
            self.named.push(format!("{} had warnings too", words::counted(self.runs - MOST_NAMED, "more run")));
        }
        self.named
    }
}
