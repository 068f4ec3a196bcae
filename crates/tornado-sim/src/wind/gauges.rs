//! An anemometer over each building, which keeps the highest 3-second mean of the wind's speed there.
//!
//! A lot gets its gauges when a wind first comes near, so the rest of a large scene costs no time and no memory.

use super::{WindField, air::sum_at, vortex::RATED_HEIGHT};
use crate::model::{Assembly, Lot, Model};
use glam::{DVec2, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// Readings are a fifth of a second apart, and this many of them make three seconds.
const TICKS_A_READING: u64 = 10;
const READINGS: usize = 15;

/// By the first id of each lot or assembly.
#[derive(Clone, Default)]
pub(crate) struct Gauges(pub BTreeMap<u32, Station>);

#[derive(Clone)]
pub(crate) struct Station {
    /// The number of the first reading that has not been taken.
    pub next: u64,
    /// One for each of the lot's buildings.
    pub gauges: Vec<Gauge>,
}

#[derive(Clone)]
pub(crate) struct Gauge {
    pub place: [f64; 2],
    /// A ring, by the reading's number.
    pub recent: [f32; READINGS],
    pub peak: f32,
}

impl Gauges {
    pub fn are_due(winds: &[WindField], tick: u64) -> bool {
        tick.is_multiple_of(TICKS_A_READING) && winds.iter().any(WindField::drags)
    }

    /// `near` has the places of at least the assemblies that a wind reaches.
    pub fn read(&mut self, model: &Model, near: &[usize], winds: &[WindField], tick: u64) {
        let is_near = |lot: &&Lot| {
            winds
                .iter()
                .any(|tornado_wind| tornado_wind.drags() && lot.is_within(tornado_wind.range, tornado_wind.centre))
        };
        for lot in model.lots.iter().filter(is_near) {
            let station = self.0.entry(lot.bars.start).or_insert_with(|| Station::new(lot, model));
            station.read(winds, tick / TICKS_A_READING);
        }
        let is_reached =
            |it: &&Assembly| winds.iter().any(|wind| wind.drags() && wind.reaches(it.bounds)) && it.kind().is_some();
        for assembly in near.iter().map(|&place| &model.assemblies[place]).filter(is_reached) {
            let station =
                self.0.entry(assembly.id()).or_insert_with(|| Station::at([assembly.place().xz()].into_iter()));
            station.read(winds, tick / TICKS_A_READING);
        }
    }

    /// In m/s, for the building at `index` in the lot or the assembly with this first id. `None` if no wind has reached it.
    pub fn peak(&self, first: u32, index: usize) -> Option<f32> {
        Some(self.0.get(&first)?.gauges.get(index)?.peak).filter(|&peak| peak > 0.0)
    }

    pub fn has_read(&self, lot: &Lot) -> bool {
        self.0.contains_key(&lot.bars.start)
    }

    /// Drops the gauges of what has gone.
    pub fn keep_only(&mut self, model: &Model) {
        let is_lot = |first: u32| model.lots.binary_search_by_key(&first, |lot| lot.bars.start).is_ok();
        self.0.retain(|&first, _| is_lot(first) || model.find_component(first).is_some());
    }

    pub fn is_sound(&self) -> bool {
        let is_finite = |gauge: &Gauge| gauge.recent.iter().chain([&gauge.peak]).all(|speed| speed.is_finite());
        self.0.values().flat_map(|station| &station.gauges).all(is_finite)
    }
}

impl Station {
    fn new(lot: &Lot, model: &Model) -> Self {
        Self::at(lot.sites(&model.islands).map(|site| site.bounds(&model.islands).centre().xz()))
    }

    fn at(places: impl Iterator<Item = DVec2>) -> Self {
        Self { next: 0, gauges: places.map(|at| Gauge { place: at.into(), recent: [0.0; _], peak: 0.0 }).collect() }
    }

    fn read(&mut self, winds: &[WindField], number: u64) {
        let slot = |number: u64| (number % READINGS as u64) as usize;
        for gauge in &mut self.gauges {
            // The air was calm for as long as the station was out of reach.
            (self.next..number).take(READINGS).for_each(|missed| gauge.recent[slot(missed)] = 0.0);
            let DVec2 { x, y: z } = gauge.place.into();
            gauge.recent[slot(number)] = Vec3::from(sum_at(winds, [x, RATED_HEIGHT, z].into()).velocity).xz().length();
            gauge.peak = gauge.peak.max(gauge.recent.iter().sum::<f32>() / READINGS as f32);
        }
        self.next = number + 1;
    }
}
