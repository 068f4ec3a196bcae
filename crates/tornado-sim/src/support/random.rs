//! Seeded random numbers. The sequence is part of every scene's result, so it must never change.

/// SplitMix64, which can start a separate stream anywhere at no cost.
#[derive(Clone, Copy)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The seed from which [`Random::new`] carries on from here.
    pub fn state(self) -> u64 {
        self.0
    }

    /// An independent stream for the thing numbered `index`.
    pub fn stream(self, index: u64) -> Self {
        Self(Self(self.0 ^ Self(index).bits()).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }
}

/// Who draws from the scene's seed. Each has a stream of its own, so that adding one changes no other.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Structure = 1,
    Noise = 2,
    Funnel = 3,
    Look = 4,
    Scatter = 5,
    Gusts = 16,
}

impl Purpose {
    pub fn random(self, seed: u64, index: usize) -> Random {
        Random::new(seed).stream(self as u64).stream(index as u64)
    }
}

/// A factor with a mean of 1 and about this standard deviation. It is log-normal, with its tails cut off at three
/// standard deviations, so that no bar among millions is absurdly weak.
pub(crate) fn scatter(deviation: f64, random: &mut Random) -> f64 {
    let normal: f64 = (0..3).map(|_| random.between(-1.0, 1.0)).sum();
    let variance = libm::log(1.0 + deviation * deviation);
    libm::exp(variance.sqrt() * normal - variance / 2.0)
}
