//! What is heard where a camera stands. It is all synthesised from noise and sine waves, with no recordings.

mod noises;
mod roar;
#[cfg(test)]
mod tests;
mod track;

use std::collections::VecDeque;

use biquad::{Coefficients, ToHertz, Type};
use fastrand::Rng;
use glam::DVec3;
use tornado_render::Camera;
use tornado_sim::World;

use self::noises::Noise;
use self::roar::Roar;
pub use self::track::Soundtrack;

/// Samples a second.
pub const RATE: u32 = 48_000;
/// No more noises than this start in a second. The fainter ones would not be heard.
const NOISES_A_SECOND: f64 = 400.0;

/// Left and right, from −1 to 1.
pub type Sample = [f32; 2];

pub struct Sound {
    /// The scene's time up to which samples have been made, and the fraction of a sample that was left over.
    seconds: f64,
    owed: f64,
    roar: Roar,
    /// Those that are still on their way.
    noises: Vec<Noise>,
    /// The rest of those that have begun.
    ringing: VecDeque<[f64; 2]>,
    random: Rng,
}

impl Sound {
    /// It starts at this time of the scene. What happens sooner is heard if it arrives after that.
    pub fn new(seconds: f64) -> Self {
        let (noises, ringing, roar) = Default::default();
        Self { seconds, owed: 0.0, roar, noises, ringing, random: Rng::with_seed(1) }
    }

    /// Call it after each run of a few ticks. It returns their sound, when played at `speed` times real time, which changes
    /// no pitch.
    pub fn listen(&mut self, world: &World, camera: &Camera, speed: f64) -> Vec<Sample> {
        let ear = Ear { place: camera.eye(), right: camera.right() };
        self.noises.extend(Noise::all(world, ear, &mut self.random).filter(|noise| noise.arrival >= self.seconds));
        let (start, end) = (self.seconds, world.seconds().max(self.seconds));
        let length = (end - start) / speed * f64::from(RATE) + self.owed;
        (self.seconds, self.owed) = (end, length.fract());

        let mut due = Vec::from_iter(self.noises.extract_if(.., |noise| noise.arrival < end));
        due.sort_by(|a, b| b.level.total_cmp(&a.level));
        for noise in due.iter().take((NOISES_A_SECOND * length / f64::from(RATE)).ceil() as usize) {
            let delay = (noise.arrival - start) / speed * f64::from(RATE);
            noise.add_to(&mut self.ringing, delay as usize, &mut self.random);
        }
        self.roar.follow(world, ear);
        let mix = |_| {
            let (roar, noises) = (self.roar.next(&mut self.random), self.ringing.pop_front().unwrap_or_default());
            // This rounds off the peaks that would clip.
            [0, 1].map(|side| 0.9 * (roar[side] + noises[side]).tanh() as f32)
        };
        (0..length as usize).map(mix).collect()
    }
}

#[derive(Clone, Copy)]
struct Ear {
    place: DVec3,
    right: DVec3,
}

impl Ear {
    /// The gains of the left and the right for a source. Their mean square is 1.
    fn pan(self, source: DVec3) -> [f64; 2] {
        let aside = 0.7 * (source - self.place).normalize_or_zero().dot(self.right);
        [1.0 - aside, 1.0 + aside].map(f64::sqrt)
    }
}

fn filter(kind: Type<f64>, hertz: f64, quality: f64) -> Coefficients<f64> {
    Coefficients::from_params(kind, f64::from(RATE).hz(), hertz.clamp(20.0, 20_000.0).hz(), quality)
        .expect("it can be heard")
}

/// Its mean square is 1.
fn white(random: &mut Rng) -> f64 {
    (random.f64() - 0.5) * 12_f64.sqrt()
}
