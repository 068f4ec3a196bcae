//! The load on one thing against time.

mod plot;

use std::collections::BTreeMap;

pub use plot::draw;
use tornado_sim::{Break, Meter, MeterReading, TICK_SECONDS, World};

use crate::words;

/// A trace holds no more readings than this. It then keeps one for every two ticks, and so on.
const MOST_READINGS: usize = 20_000;

/// What a meter has shown.
#[derive(Clone)]
pub struct Trace {
    pub name: String,
    pub meter: Meter,
    /// By stretch of `stride` ticks: the tick with the greatest load, and its reading.
    readings: BTreeMap<u64, (u64, MeterReading)>,
    stride: u64,
    /// The first break of what it reads, with the name of that bar.
    pub failure: Option<(Break, String)>,
}

impl Trace {
    pub fn new(name: String, meter: Meter) -> Self {
        Self { name, meter, readings: BTreeMap::new(), stride: 1, failure: None }
    }

    /// Call it after every tick. Ticks may come again, or out of order.
    pub fn record(&mut self, world: &World) -> MeterReading {
        let reading = world.read_meter(&self.meter);
        self.keep((world.ticks(), reading));
        if self.readings.len() > MOST_READINGS {
            self.stride *= 2;
            std::mem::take(&mut self.readings).into_values().for_each(|it| self.keep(it));
        }
        let is_sooner = |it: &&Break| self.failure.as_ref().is_none_or(|(first, _)| it.tick < first.tick);
        let own = world.breaks().iter().filter(is_sooner).filter(|it| self.meter.covers(world, it.bar));
        // What only fell with it comes second.
        if let Some(first) = own.min_by_key(|it| it.cause == tornado_sim::Cause::Unsupported) {
            self.failure = Some((*first, world.bar_name(first.bar).unwrap_or_default().into()));
        }
        reading
    }

    fn keep(&mut self, new: (u64, MeterReading)) {
        let kept = self.readings.entry(new.0 / self.stride).or_insert(new);
        if new.1.load > kept.1.load {
            *kept = new;
        }
    }

    /// For when the world has been changed at this tick.
    pub fn forget_after(&mut self, tick: u64) {
        self.readings.retain(|_, (own, _)| *own <= tick);
        self.failure.take_if(|(first, _)| first.tick >= tick);
    }

    /// Each with its time in seconds.
    pub fn readings(&self) -> impl Iterator<Item = (f64, &MeterReading)> + Clone {
        self.readings.values().map(|(tick, reading)| (*tick as f64 * TICK_SECONDS, reading))
    }

    pub fn failure_seconds(&self) -> Option<f64> {
        self.failure.as_ref().map(|(first, _)| (first.tick + 1) as f64 * TICK_SECONDS)
    }

    /// What became of it, in a line.
    pub fn outcome(&self) -> String {
        let Some(((first, name), seconds)) = self.failure.as_ref().zip(self.failure_seconds()) else {
            let peak = self.readings().map(|(_, it)| it.load).fold(0.0, f32::max);
            return format!("held, at up to {:.0}% of what breaks it", 100.0 * peak);
        };
        let part = if name.eq_ignore_ascii_case(&self.name) { String::new() } else { format!("{name}, ") };
        format!("failed at {}: {part}{}, {}", words::seconds(seconds), first.cause, words::newtons(first.force.into()))
    }
}
