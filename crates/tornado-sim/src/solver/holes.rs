//! The patches that blows have knocked out of panels which are still fastened.

use crate::model::Island;
use std::collections::BTreeMap;

/// By the id of the island, and then by panel: a bit for each of its patches.
#[derive(Clone, Default)]
pub(crate) struct Holes(pub BTreeMap<u32, Vec<u16>>);

impl Holes {
    pub const NONE: &Self = &Self(BTreeMap::new());

    /// It may stop short.
    pub fn of(&self, island: &Island) -> &[u16] {
        self.0.get(&island.id()).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, island: &Island, panel: usize, patch: u8) {
        let panels = self.0.entry(island.id()).or_default();
        panels.resize(panels.len().max(panel + 1), 0);
        panels[panel] |= 1 << patch;
    }
}
