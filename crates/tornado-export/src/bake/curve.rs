//! Thins a stream of samples down to the keys that straight lines need to stay close to them all.

pub struct KeyframeCurve<const N: usize> {
    pub frames: Vec<u32>,
    pub values: Vec<[f32; N]>,
    tolerance: f32,
    /// For each part, the least and greatest slope from the last key but one that passes near every sample since.
    slopes: [(f32, f32); N],
}

impl<const N: usize> KeyframeCurve<N> {
    const ANY_SLOPE: [(f32, f32); N] = [(f32::NEG_INFINITY, f32::INFINITY); N];

    pub fn new(first: [f32; N], tolerance: f32) -> Self {
        Self { frames: vec![0], values: vec![first], tolerance, slopes: Self::ANY_SLOPE }
    }

    /// The newest sample is always a key, until the next one shows that it can do without.
    pub fn add(&mut self, frame: u32, value: [f32; N]) {
        if self.frames.last() == Some(&frame) {
            return;
        }
        let can_replace = self.frames.len() > 1 && {
            let (slopes, _) = self.slopes_from(self.frames.len() - 2, frame, value);
            slopes.iter().zip(self.slopes).all(|(slope, (least, most))| (least..=most).contains(slope))
        };
        if can_replace {
            self.frames.pop();
            self.values.pop();
        } else {
            self.slopes = Self::ANY_SLOPE;
        }
        let (slopes, slack) = self.slopes_from(self.frames.len() - 1, frame, value);
        for ((least, most), slope) in self.slopes.iter_mut().zip(slopes) {
            (*least, *most) = (least.max(slope - slack), most.min(slope + slack));
        }
        self.frames.push(frame);
        self.values.push(value);
    }

    /// Whether it ever strays from its first value.
    pub fn matters(&self) -> bool {
        self.values.iter().any(|value| value.iter().zip(self.values[0]).any(|(a, b)| (a - b).abs() > self.tolerance))
    }

    /// The slopes from a key to a sample, and how much they may be off.
    fn slopes_from(&self, key: usize, frame: u32, value: [f32; N]) -> ([f32; N], f32) {
        let span = (frame - self.frames[key]) as f32;
        (std::array::from_fn(|part| (value[part] - self.values[key][part]) / span), self.tolerance / span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_keys_stay_within_the_tolerance_of_every_sample() {
        let sample = |frame: u32| (frame.clamp(100, 300) as f32 / 40.0).sin();
        let mut curve = KeyframeCurve::new([sample(0)], 0.01);
        (0..=400).for_each(|frame| curve.add(frame, [sample(frame)]));
        assert!(curve.frames.len() < 25 && curve.frames.last() == Some(&400), "{:?}", curve.frames);
        for (frames, values) in curve.frames.windows(2).zip(curve.values.windows(2)) {
            for frame in frames[0]..frames[1] {
                let share = (frame - frames[0]) as f32 / (frames[1] - frames[0]) as f32;
                assert!((values[0][0] + (values[1][0] - values[0][0]) * share - sample(frame)).abs() < 0.0101);
            }
        }
    }
}
