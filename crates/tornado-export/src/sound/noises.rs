//! The cracks and thuds of real breaks and blows.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use biquad::{Biquad, DirectForm1, Type};
use fastrand::Rng;
use glam::DVec3;
use tornado_sim::{Break, ColliderInfo, Impact, Part, TICK_SECONDS, World};

use super::{Ear, RATE, filter, white};

/// In m/s.
pub(super) const SPEED_OF_SOUND: f64 = 343.0;
/// Of the breaks of one tick, and of its blows, only so many of the loudest are heard.
const LOUDEST_A_TICK: usize = 5;
/// In metres. A noise is half as loud at this distance as close by, and the air has halved its highest pitch at the second.
const NEAR: [f64; 2] = [20.0, 120.0];
/// As a share of full scale.
const FAINTEST: f64 = 1e-3;

/// Some bursts of noise, and a note that rings on. Each has a pitch in hertz, a time to decay in seconds, and a level.
#[derive(Clone, Copy)]
struct Timbre {
    bursts: u8,
    noise: [f64; 3],
    note: [f64; 3],
}

const CRACK: Timbre = Timbre { bursts: 3, noise: [1700.0, 0.012, 1.6], note: [310.0, 0.03, 0.35] };
const RIP: Timbre = Timbre { bursts: 4, noise: [2800.0, 0.02, 0.35], note: [500.0, 0.01, 0.0] };
const SHATTER: Timbre = Timbre { bursts: 7, noise: [6000.0, 0.02, 0.7], note: [4300.0, 0.07, 0.12] };
const CLANG: Timbre = Timbre { bursts: 1, noise: [2500.0, 0.008, 1.2], note: [740.0, 0.12, 0.3] };
const THUD: Timbre = Timbre { bursts: 1, noise: [300.0, 0.03, 2.5], note: [80.0, 0.07, 0.7] };

pub(super) struct Noise {
    /// The scene's time at which it reaches the ear.
    pub arrival: f64,
    pub level: f64,
    distance: f64,
    pan: [f64; 2],
    timbre: Timbre,
}

impl Noise {
    /// Those of the world's last run.
    pub fn all(world: &World, ear: Ear, random: &mut Rng) -> impl Iterator<Item = Self> {
        let of_break = move |it: &Break| Self::new(it.tick, it.position, (f64::from(it.force) / 1e5).cbrt(), ear);
        let of_blow = move |it: &Impact| Self::new(it.tick, it.position, (f64::from(it.energy) / 2e4).cbrt(), ear);
        let breaks = world.breaks().chunk_by(|a, b| a.tick == b.tick).flat_map(move |tick| loudest(tick, of_break));
        let blows = world.impacts().chunk_by(|a, b| a.tick == b.tick).flat_map(move |tick| loudest(tick, of_blow));
        let breaks = breaks.map(|(noise, it)| Self { timbre: timbre_of(world, &world.collider_of(it)), ..noise });
        // Spread through their tick, they do not buzz at the rate of ticks.
        breaks
            .chain(blows.map(|(noise, _)| noise))
            .map(|it| Self { arrival: it.arrival + random.f64() * TICK_SECONDS, ..it })
    }

    fn new(tick: u64, place: [f64; 3], level: f64, ear: Ear) -> Self {
        let distance = ear.place.distance(DVec3::from(place));
        Self {
            arrival: tick as f64 * TICK_SECONDS + distance / SPEED_OF_SOUND,
            level: level.clamp(0.05, 1.0) * NEAR[0] / (NEAR[0] + distance),
            distance,
            pan: ear.pan(place.into()),
            timbre: THUD,
        }
    }

    /// It begins after `delay` samples. No two have the same pitch.
    pub fn add_to(&self, samples: &mut VecDeque<[f64; 2]>, delay: usize, random: &mut Rng) {
        let (Timbre { bursts, noise, note }, pitch, rate) = (self.timbre, 0.7 + 0.7 * random.f64(), f64::from(RATE));
        let mut band = DirectForm1::new(filter(Type::BandPass, noise[0] * pitch, 0.9));
        let mut air = DirectForm1::new(filter(Type::LowPass, 18_000.0 * NEAR[1] / (NEAR[1] + self.distance), 0.6));
        let length = (rate * (6.0 * note[1]).max((6.0 + 2.0 * f64::from(bursts)) * noise[1])) as usize;
        samples.resize(samples.len().max(delay + length), [0.0; 2]);
        let [noise_decay, note_decay] = [noise[1], note[1]].map(|seconds| (-1.0 / (seconds * rate)).exp());
        let (mut burst, mut ring, mut next, mut left) = (0.0, note[2], 0, bursts);
        for (index, sample) in samples.range_mut(delay..delay + length).enumerate() {
            if index == next && left > 0 {
                burst = noise[2] * f64::from(left) / f64::from(bursts);
                (next, left) = (index + 1 + (2.0 * random.f64() * noise[1] * rate) as usize, left - 1);
            }
            let tone = ring * (TAU * note[0] * pitch * index as f64 / rate).sin();
            let heard = self.level * air.run(band.run(burst * white(random)) + tone);
            (burst, ring) = (burst * noise_decay, ring * note_decay);
            *sample = [0, 1].map(|side| sample[side] + heard * self.pan[side]);
        }
    }
}

fn loudest<T>(events: &[T], noise: impl Fn(&T) -> Noise) -> Vec<(Noise, &T)> {
    let mut all = Vec::from_iter(events.iter().map(|it| (noise(it), it)).filter(|(it, _)| it.level > FAINTEST));
    all.sort_by(|a, b| b.0.level.total_cmp(&a.0.level));
    all.truncate(LOUDEST_A_TICK);
    all
}

fn timbre_of(world: &World, collider: &ColliderInfo) -> Timbre {
    match (collider.part, collider.material.and_then(|id| world.scene().material(id)).map(|it| &*it.name)) {
        (Some(Part::Covering | Part::Foliage), _) => RIP,
        (_, Some("glass")) => SHATTER,
        (_, Some("steel" | "aluminium")) => CLANG,
        (_, Some("masonry")) => THUD,
        _ => CRACK,
    }
}
