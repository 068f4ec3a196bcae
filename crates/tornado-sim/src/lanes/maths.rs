//! The sine and the noise, built from exactly rounded steps so that no platform's library enters a tick.

use super::{Real, Words};

/// A sine wave, as a polynomial that is true to a hundred-thousandth of its amplitude.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sine([f32; 5]);

impl Sine {
    pub fn new(amplitude: f64) -> Self {
        Self([32.7814, -74.478, 81.36681, -41.33121, 6.283_056].map(|term: f64| (term * amplitude) as f32))
    }

    /// The angle is in whole turns.
    #[inline(always)]
    pub fn at<F: Real>(&self, turns: F) -> F {
        // Adding and taking away 1.5 · 2²³ rounds to a whole number.
        const ROUNDER: f32 = 12_582_912.0;
        let x = turns - (turns + ROUNDER - ROUNDER);
        let (square, [a, b, c, d, e]) = (x * x, self.0);
        ((((square * a + b) * square + c) * square + d) * square + e) * x
    }
}

/// Turns an identity into a key for [`noise`]. This half of the hash is the same in every tick, so it can be kept.
pub(crate) fn scramble(identity: u32) -> u32 {
    let x = (identity ^ identity >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// Noise runs from zero up to this.
pub(crate) const NOISE_SPAN: f64 = (1 << 24) as f64;

/// A uniform whole number for each key. `salt` is a hash of the seed, the tornado and the tick.
#[inline(always)]
pub(crate) fn noise<F: Real>(keys: F::Words, salt: u32) -> F {
    F::from_words(keys.xor(salt).times(0x9e37_79b1).shift_down(8))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn the_sine_is_as_close_as_it_says() {
        for step in -20_000..20_000 {
            let turns = step as f32 / 4096.0;
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin();
            assert!((f64::from(Sine::new(1.0).at(turns)) - exact).abs() < 1e-5, "at {turns} turns");
        }
    }

    #[test]
    fn noise_is_uniform_and_unrelated_between_points_and_between_ticks() {
        let value = |point: u32, tick: u32| {
            let salt = Random::new(7).stream(tick.into()).bits() as u32;
            f64::from(noise::<f32>(scramble(point), salt)) / NOISE_SPAN * 2.0 - 1.0
        };
        let means: [(&dyn Fn(u32) -> f64, f64); 6] = [
            (&|n| value(n, 5), 0.0),
            (&|n| value(5, n), 0.0),
            (&|n| value(n, 5).powi(2), 1.0 / 3.0),
            (&|n| value(n, 5) * value(n + 1, 5), 0.0),
            (&|n| value(n, 5) * value(n, 6), 0.0),
            (&|n| value(8, n) * value(9, n), 0.0),
        ];
        for (index, (term, wanted)) in means.into_iter().enumerate() {
            let mean = (0..100_000).map(term).sum::<f64>() / 100_000.0;
            assert!((mean - wanted).abs() < 0.01, "mean {index} is {mean}");
        }
    }
}
