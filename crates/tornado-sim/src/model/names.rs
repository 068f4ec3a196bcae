//! The names of bars, packed into one string, as a table may have millions.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// By bar. It may stop short. A file format, whose fields and their order must never change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Names {
    text: String,
    /// Where each one stops in that.
    ends: Vec<u32>,
}

impl Names {
    /// Bars are named in order. Those that are passed over have no name.
    pub fn put(&mut self, bar: usize, name: &str) {
        self.ends.resize(bar, self.text.len() as u32);
        self.text += name;
        self.ends.push(self.text.len() as u32);
    }

    pub fn get(&self, bar: usize) -> Option<&str> {
        let start = bar.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start as usize..*self.ends.get(bar)? as usize).filter(|name| !name.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Those of these bars, numbered from zero.
    pub fn of(&self, bars: Range<u32>) -> Self {
        let (mut own, named) = (Self::default(), bars.start as usize..self.ends.len().min(bars.end as usize));
        named.enumerate().for_each(|(place, bar)| own.put(place, self.get(bar).unwrap_or_default()));
        own
    }
}
