//! When an island's connected components fall asleep and wake. This is part of the result, so both solvers share it.
//!
//! Bars shake for ever even in calm air, so rest is judged by drift. In each cycle of 100 ticks a point's `drift`
//! adds up its positions for 40 ticks and takes away those of the next 40. In the last 20 the islands are reviewed
//! in turn, and a component sleeps if all of this holds:
//!
//! - no point's mean position has moved by more than [`STILL`];
//! - nothing in it has split or woken since the cycle began;
//! - it has an anchor, or touches the ground or the top of a wall;
//! - no point lies in a tornado's [`Zone`].
//!
//! It wakes when a zone covers one of its points.

use super::{Point, State};
use crate::{
    contact::Land,
    model::Island,
    support::{bounds::Bounds, sets::Sets},
    wind::WindField,
};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

const CYCLE: u64 = 100;
const WINDOW: u64 = 40;
/// In metres, between the means of two windows.
const STILL: f32 = 0.05;
/// A point this low counts as on the ground, off which it shakes.
const GROUNDED: f64 = 0.1f32 as f64;

/// The drift given to a point that has split or woken: too large for any window to cancel.
pub(super) const RESTLESS: Vec3 = Vec3::splat(1e12);

/// What a tick does to the drift of each awake, free point: `drift * keep + position * gain`.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub keep: f32,
    pub gain: f32,
}

impl Tally {
    pub fn apply(self, point: &mut Point) {
        point.drift = point.drift * self.keep + point.now * self.gain;
    }

    pub fn at(tick: u64) -> Option<Self> {
        match tick % CYCLE {
            0 => Some(Self { keep: 0.0, gain: 1.0 }),
            phase if phase < 2 * WINDOW => Some(Self { keep: 1.0, gain: if phase < WINDOW { 1.0 } else { -1.0 } }),
            _ => None,
        }
    }
}

pub(super) fn is_review_time(tick: u64) -> bool {
    tick % CYCLE >= 2 * WINDOW
}

pub(super) fn is_due_for_review(island_key: u64, tick: u64) -> bool {
    tick % CYCLE == 2 * WINDOW + island_key % (CYCLE - 2 * WINDOW)
}

/// A circle that holds a tornado's wind with room to spare. It moves and grows in steps, so that sleepers need
/// looking at only now and then.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Zone {
    centre: DVec2,
    radius: f64,
}

impl Zone {
    const STEP: f64 = 4.0;

    pub fn around(tornado_wind: &WindField) -> Option<Self> {
        (tornado_wind.range > 0.0).then(|| Self {
            centre: (tornado_wind.centre / Self::STEP).round() * Self::STEP,
            radius: ((tornado_wind.range / Self::STEP).ceil() + 1.0) * Self::STEP,
        })
    }

    pub fn covers(self, place: DVec2) -> bool {
        place.distance_squared(self.centre) <= self.radius * self.radius
    }

    pub fn overlaps(self, bounds: Bounds) -> bool {
        self.covers(bounds.nearest(self.centre))
    }
}

/// Finds an island's connected components, and decides which sleep. It keeps its memory from one island to the next.
#[derive(Default)]
pub(super) struct SleepCheck {
    components: Sets,
    /// What is known of each component, at its root.
    facts: Vec<u8>,
}

const IN_ZONE: u8 = 1;
const DRIFTING: u8 = 2;
const SUPPORTED: u8 = 4;

impl SleepCheck {
    /// Puts to sleep the components that may. Returns whether there were any.
    pub fn review(&mut self, island: &Island, state: &mut State, zones: &[Zone], land: &Land) -> bool {
        self.examine(island, state, zones, |at| land.supports(at, GROUNDED));
        self.switch(island, state, false, |facts| facts == SUPPORTED)
    }

    /// Wakes the components that a zone covers. Returns whether there were any.
    pub fn wake(&mut self, island: &Island, state: &mut State, zones: &[Zone]) -> bool {
        self.examine(island, state, zones, |_| false);
        self.switch(island, state, true, |facts| facts & IN_ZONE != 0)
    }

    fn examine(&mut self, island: &Island, state: &State, zones: &[Zone], is_grounded: impl Fn(DVec3) -> bool) {
        self.components.reset(state.points.len());
        for link in &state.bars {
            self.components.join(link.ends[0], link.ends[1]);
        }
        self.facts.clear();
        self.facts.resize(state.points.len(), 0);
        for (index, point) in (0..).zip(&state.points) {
            let place = island.to_world(point.now);
            let fact = |flag: u8, holds: bool| if holds { flag } else { 0 };
            self.facts[self.components.root(index) as usize] |=
                fact(IN_ZONE, zones.iter().any(|zone| zone.covers(place.xz())))
                    | fact(DRIFTING, point.drift.length() > STILL * WINDOW as f32)
                    | fact(SUPPORTED, island.is_anchor(index) || is_grounded(place));
        }
    }

    fn switch(&mut self, island: &Island, state: &mut State, awake: bool, wanted: impl Fn(u8) -> bool) -> bool {
        let mut changed = false;
        for bar in 0..state.bars.len() {
            let link = state.bars[bar];
            if link.awake != awake && !link.is_loose && wanted(self.facts[self.components.root(link.ends[0]) as usize])
            {
                set_awake(island, state, bar, awake);
                changed = true;
            }
        }
        changed
    }
}

/// Also makes what was awake already start its wait again, as its drift was measured under other settings.
pub(super) fn wake_whole(island: &Island, state: &mut State) {
    (0..state.bars.len()).for_each(|bar| set_awake(island, state, bar, true));
}

pub(super) fn lull_whole(island: &Island, state: &mut State) {
    (0..state.bars.len()).for_each(|bar| set_awake(island, state, bar, false));
}

fn set_awake(island: &Island, state: &mut State, bar: usize, awake: bool) {
    if state.bars[bar].is_loose {
        return;
    }
    state.bars[bar].awake = awake;
    for end in state.bars[bar].ends.into_iter().filter(|&end| !island.is_anchor(end)) {
        let point = &mut state.points[end as usize];
        if awake {
            point.drift = RESTLESS;
        } else {
            (point.before, point.drift) = (point.now, Vec3::ZERO);
            if let Some(motion) = state.motions.get_mut(end as usize) {
                motion.velocity = Vec3::ZERO;
            }
        }
    }
}
