//! Where the tornadoes have been.

use std::collections::VecDeque;
use std::ops::Range;

use glam::DVec3;
use tornado_sim::World;

use crate::storm::Storm;

/// The oldest footprints are forgotten past this many: some 50 km of a default tornado's track.
const MOST_FOOTPRINTS: usize = 40_000;
/// The gap between footprints, as a share of the tornado's girth.
const STRIDE: f64 = 0.04;

/// The footprints that tornadoes leave, from which the scar on the ground is drawn.
#[derive(Default)]
pub struct Track {
    /// Each with its tick, in the order of time.
    footprints: VecDeque<(u64, Storm)>,
    /// How many have been forgotten.
    forgotten: usize,
    /// Each tornado's newest footprint.
    newest: Vec<Option<Storm>>,
}

impl Track {
    /// Notes where the tornadoes are, unless the world has been this far before. Call it every few ticks.
    pub fn record(&mut self, world: &World) {
        if self.footprints.back().is_some_and(|&(tick, _)| tick >= world.ticks()) {
            return;
        }
        self.newest.resize(world.scene().tornadoes.len(), None);
        for storm in Storm::all(world).filter(|storm| storm.power > 0.0) {
            let newest = &mut self.newest[storm.index];
            if newest.is_none_or(|last| differs(&last, &storm)) {
                *newest = Some(storm);
                self.footprints.push_back((world.ticks(), storm));
            }
        }
        let excess = self.footprints.len().saturating_sub(MOST_FOOTPRINTS);
        self.footprints.drain(..excess);
        self.forgotten += excess;
    }

    /// Makes way for another course of events.
    pub fn forget_after(&mut self, tick: u64) {
        let kept = self.count_at(tick) - self.forgotten;
        if kept < self.footprints.len() {
            self.footprints.truncate(kept);
            self.newest.clear();
        }
    }

    /// How many footprints had been made by a tick.
    pub(crate) fn count_at(&self, tick: u64) -> usize {
        self.forgotten + self.footprints.partition_point(|&(made, _)| made <= tick)
    }

    /// The footprints with these numbers, as far as they are remembered.
    pub(crate) fn get(&self, numbers: Range<usize>) -> impl Iterator<Item = &Storm> {
        let [first, end] = [numbers.start, numbers.end].map(|number| number.saturating_sub(self.forgotten));
        self.footprints.range(first..end).map(|(_, storm)| storm)
    }
}

fn differs(last: &Storm, now: &Storm) -> bool {
    let change = DVec3::distance(last.position, now.position) + (now.girth() - last.girth()).abs();
    change > STRIDE * now.girth() || now.power > last.power + 0.05
}
