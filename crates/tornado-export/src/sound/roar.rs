//! The steady sounds: a tornado's rumble and roar, and the wind at the ear. Each is noise through a filter.

use std::f64::consts::PI;

use biquad::{Biquad, DirectForm1, Type};
use fastrand::Rng;
use glam::DVec3;
use tornado_render::winds_at;
use tornado_sim::{FunnelView, World};

use super::{Ear, RATE, filter, white};

/// A tornado that turns at so many m/s has this level, as a share of full scale, within so many core radii.
const LOUD_SPEED: f64 = 60.0;
const LOUD_LEVEL: f64 = 0.2;
const LOUD_RADII: f64 = 2.5;
/// Likewise the wind at the ear.
const GALE: [f64; 2] = [40.0, 0.12];
/// No layer is louder.
const LOUDEST: f64 = 0.3;
/// A layer is tuned once in so many samples, by this share of the way to its goal.
const BLOCK: u32 = 96;
const EASE: f64 = 0.03;

#[derive(Clone, Copy, Default)]
struct Tuning {
    /// The root mean square of each side.
    levels: [f64; 2],
    hertz: f64,
}

struct Layer {
    quality: f64,
    goal: Tuning,
    now: Option<Tuning>,
    /// It swells and fades by itself, by about this share.
    swell: f64,
    gains: [f64; 2],
    filters: [DirectForm1<f64>; 2],
}

pub(super) struct Roar {
    /// The rumble, the roar, the rush at the ear, and its howl.
    layers: [Layer; 4],
    samples: u32,
}

impl Default for Roar {
    fn default() -> Self {
        let filters = [DirectForm1::new(filter(Type::LowPass, 100.0, 1.0)); 2];
        let layer =
            |quality| Layer { quality, goal: Tuning::default(), now: None, swell: 0.0, gains: [0.0; 2], filters };
        Self { layers: [1.2, 0.6, 0.7, 14.0].map(layer), samples: 0 }
    }
}

impl Roar {
    pub fn follow(&mut self, world: &World, ear: Ear) {
        let (mut power, mut nearness) = ([0.0; 2], 0.0_f64);
        for funnel in world.funnels() {
            let ((level, near), pan) = (loudness(&funnel, ear), ear.pan(funnel.position.into()));
            (power, nearness) = ([0, 1].map(|side| power[side] + (level * pan[side]).powi(2)), nearness.max(near));
        }
        let speed = winds_at(world, [ear.place])[0].length();
        let (speed, storm) = (f64::from(speed), power.map(f64::sqrt));
        let rush = GALE[1] * (speed / GALE[0]).powf(1.5);
        // The air takes the high notes out of what is far off.
        let goals = [
            (storm.map(|it| 0.75 * it), 70.0),
            (storm.map(|it| 0.65 * it), 150.0 + 650.0 * nearness),
            ([rush; 2], 150.0 + 25.0 * speed),
            ([0.25 * rush; 2], 200.0 + 14.0 * speed),
        ];
        for (layer, (levels, hertz)) in self.layers.iter_mut().zip(goals) {
            layer.goal = Tuning { levels: levels.map(|level| level.min(LOUDEST)), hertz: hertz.min(8000.0) };
        }
    }

    pub fn next(&mut self, random: &mut Rng) -> [f64; 2] {
        if self.samples == 0 {
            self.layers.iter_mut().for_each(|layer| layer.tune(random));
        }
        self.samples = (self.samples + 1) % BLOCK;
        [0, 1].map(|side| self.layers.iter_mut().map(|it| it.filters[side].run(white(random)) * it.gains[side]).sum())
    }
}

/// Its level, and the share of its greatest level that this is. Far off, both fall as one over the distance.
fn loudness(funnel: &FunnelView, ear: Ear) -> (f64, f64) {
    let (speed, radius) = funnel
        .core
        .map_or((0.8 * LOUD_SPEED * f64::from(funnel.power), 0.5 * funnel.reach), |it| (it.peak_speed, it.radius));
    let size = (LOUD_RADII * radius).max(1.0);
    let nearness = size / size.hypot(ear.place.distance(DVec3::from(funnel.position)));
    (LOUD_LEVEL * (speed / LOUD_SPEED).powi(2) * nearness, nearness)
}

impl Layer {
    fn tune(&mut self, random: &mut Rng) {
        let (goal, now) = (self.goal, self.now.get_or_insert(self.goal));
        now.hertz += EASE * (goal.hertz - now.hertz);
        now.levels = [0, 1].map(|side| now.levels[side] + EASE * (goal.levels[side] - now.levels[side]));
        self.swell = 0.994 * self.swell + 0.02 * white(random);
        let hertz = now.hertz * (0.5 * self.swell).exp();
        // The share of white noise's power that the filter passes.
        let passed = PI * self.quality * hertz / f64::from(RATE);
        self.gains = now.levels.map(|level| level * self.swell.exp() / passed.sqrt());
        let coefficients = filter(Type::LowPass, hertz, self.quality);
        self.filters.iter_mut().for_each(|filter| filter.update_coefficients(coefficients));
    }
}
