//! The scene's drops and clearings, by tick.

use crate::{
    scene::{Focus, Scene, Target},
    support::time::nearest_tick,
};
use std::collections::BTreeMap;

/// Stands for `clear_times` where a grid's number would be.
const CLEARING: usize = usize::MAX;

#[derive(Default)]
pub(super) struct Schedule {
    /// How many times each thing happens, by tick and grid.
    events: BTreeMap<(u64, usize), u32>,
    /// The ticks of each grid's `times`, as they were last read.
    lists: BTreeMap<usize, Vec<u64>>,
    grids: usize,
}

impl Schedule {
    /// Reads again the times that lie in `target`.
    pub fn follow(&mut self, scene: &Scene, target: Target) {
        let count = scene.bodies.len();
        (count..self.grids).for_each(|gone| self.read(gone, &[], Focus::All));
        (self.grids..count).for_each(|new| self.read(new, &scene.bodies[new].times, Focus::All));
        for grid in target.grids.within(self.grids.min(count)) {
            self.read(grid, &scene.bodies[grid].times, target.times);
        }
        self.grids = count;
        self.read(CLEARING, &scene.clear_times, target.clear_times);
    }

    fn read(&mut self, owner: usize, times: &[f64], focus: Focus) {
        let list = self.lists.entry(owner).or_default();
        let (old, new) = (focus.within(list.len()), times[focus.within(times.len())].iter().copied().map(nearest_tick));
        new.clone().for_each(|tick| *self.events.entry((tick, owner)).or_default() += 1);
        for tick in list.splice(old, new) {
            if *self.events.entry((tick, owner)).and_modify(|count| *count -= 1).or_default() == 0 {
                self.events.remove(&(tick, owner));
            }
        }
    }

    pub fn has_events(&self, tick: u64) -> bool {
        self.events.range((tick, 0)..=(tick, CLEARING)).next().is_some()
    }

    pub fn clearings(&self, tick: u64) -> u32 {
        self.events.get(&(tick, CLEARING)).copied().unwrap_or(0)
    }

    /// Each grid from `first` on that is dropped at `tick`, and how many times.
    pub fn drops(&self, tick: u64, first: usize) -> impl Iterator<Item = (usize, u32)> {
        self.events.range((tick, first)..(tick, CLEARING)).map(|(&(_, grid), &count)| (grid, count))
    }
}
