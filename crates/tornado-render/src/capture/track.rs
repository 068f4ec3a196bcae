//! Where the tornadoes have been.

use std::collections::VecDeque;
use std::ops::Range;

use glam::DVec3;
use tornado_sim::World;

use crate::frame::scar::{Region, ScarUpdate, Stamp};
use crate::frame::tornado::TornadoShape;
use crate::view::camera::Camera;

/// The oldest footprints are forgotten past this many: some 50 km of a default tornado's track.
const MAX_FOOTPRINTS: usize = 40_000;
/// The gap between footprints, as a share of the tornado's drawn radius.
const SPACING: f64 = 0.04;

/// The footprints that tornadoes leave, from which the scar on the ground is drawn.
#[derive(Default)]
pub(crate) struct Track {
    /// Each with its tick, in the order of time.
    footprints: VecDeque<(u64, TornadoShape)>,
    /// How many have been forgotten.
    forgotten: usize,
    /// Each tornado's newest footprint.
    newest: Vec<Option<TornadoShape>>,
    /// The region of the renderer's map and how many footprints are on it, unless it must be drawn afresh.
    sent: Option<(Region, usize)>,
}

impl Track {
    /// Notes where the tornadoes are, unless the world has been this far before. Call it every few ticks.
    pub fn record(&mut self, world: &World) {
        if self.footprints.back().is_some_and(|&(tick, _)| tick >= world.ticks()) {
            return;
        }
        self.newest.resize(world.scene().tornadoes.len(), None);
        for tornado in TornadoShape::all(world).filter(|tornado| tornado.power > 0.0) {
            let newest = &mut self.newest[tornado.index];
            if newest.is_none_or(|last| differs(&last, &tornado)) {
                *newest = Some(tornado);
                self.footprints.push_back((world.ticks(), tornado));
            }
        }
        let excess = self.footprints.len().saturating_sub(MAX_FOOTPRINTS);
        self.footprints.drain(..excess);
        self.forgotten += excess;
    }

    pub fn unsent(&self) -> Self {
        Self { footprints: self.footprints.clone(), newest: self.newest.clone(), sent: None, ..*self }
    }

    /// Forgets the footprints of later ticks.
    pub fn forget_after(&mut self, tick: u64) {
        let kept = self.count_at(tick) - self.forgotten;
        if kept < self.footprints.len() {
            self.footprints.truncate(kept);
            self.newest.clear();
            self.sent.take_if(|(_, sent)| *sent > self.forgotten + kept);
        }
    }

    /// What brings the renderer's map to a tick.
    pub fn read(&mut self, tick: u64, camera: &Camera, update: &mut ScarUpdate) {
        let (region, count) = (Region::around(camera), self.count_at(tick));
        let kept = self.sent.replace((region, count)).filter(|&(mapped, sent)| mapped == region && sent <= count);
        let first = kept.map_or(0, |(_, sent)| sent);
        (update.region, update.clears) = (region, kept.is_none());
        update.stamps.clear();
        update.stamps.extend(self.get(first..count).map(|tornado| Stamp::new(tornado, region)));
    }

    /// How many footprints had been made by a tick.
    fn count_at(&self, tick: u64) -> usize {
        self.forgotten + self.footprints.partition_point(|&(made, _)| made <= tick)
    }

    /// The footprints with these numbers, as far as they are remembered.
    fn get(&self, numbers: Range<usize>) -> impl Iterator<Item = &TornadoShape> {
        let [first, end] = [numbers.start, numbers.end].map(|number| number.saturating_sub(self.forgotten));
        self.footprints.range(first..end).map(|(_, tornado)| tornado)
    }
}

fn differs(last: &TornadoShape, now: &TornadoShape) -> bool {
    let change = DVec3::distance(last.position, now.position) + (now.drawn_radius() - last.drawn_radius()).abs();
    change > SPACING * now.drawn_radius() || now.power > last.power + 0.05
}
