//! The lognormal curve that fits some counts best, and how sure that is.
//!
//! This is probit regression on the logarithm, with Firth's penalty, without which counts that go from none to all in one
//! step would have no best fit.

use std::f64::consts::{SQRT_2, TAU};

use glam::{DMat2, DVec2};
use serde::Serialize;

use super::Point;

/// Of a normal distribution, 95% lies within so many standard deviations.
const WIDTH: f64 = 1.96;
const MOST_STEPS: usize = 500;

#[derive(Clone, Copy, Serialize)]
pub struct Lognormal {
    pub median: f64,
    /// The 95% interval of that.
    pub median_interval: [f64; 2],
    /// The standard deviation of the logarithm. It is negative for a curve that falls.
    pub beta: f64,
    /// The probit at the logarithm `centre`, and its slope.
    #[serde(skip)]
    line: DVec2,
    #[serde(skip)]
    centre: f64,
    #[serde(skip)]
    covariance: DMat2,
}

fn normal_share(probit: f64) -> f64 {
    0.5 * libm::erfc(-probit / SQRT_2)
}

impl Lognormal {
    /// `None` if the points show no trend, or if its median is far outside them.
    pub fn fit(points: &[Point]) -> Option<Self> {
        let points = Vec::from_iter(points.iter().filter(|it| it.at > 0.0));
        let (first, last) = (points.first()?.at, points.last()?.at);
        if last <= first || points.iter().all(|it| it.share == points[0].share) {
            return None;
        }
        let (centre, mut line) = (first.ln().midpoint(last.ln()), DVec2::ZERO);
        let covariance = (0..MOST_STEPS).find_map(|_| {
            let (step, covariance) = scoring_step(&points, centre, line);
            line += 0.5 * step.clamp_length_max(4.0);
            (step.length() < 1e-7).then_some(covariance)
        })?;
        let offset = -line.x / line.y;
        let spread = WIDTH * deviation(covariance, offset) / line.y.abs();
        let [low, median, high] = [-spread, 0.0, spread].map(|by| (centre + offset + by).exp());
        let is_shown =
            line.y.abs() > WIDTH * covariance.y_axis.y.sqrt() && (first / 1.25..last * 1.25).contains(&median);
        is_shown.then_some(Self {
            median,
            median_interval: [low, high],
            beta: line.y.recip(),
            line,
            centre,
            covariance,
        })
    }

    /// The share at a place, between the edges of its 95% band.
    pub fn at(&self, place: f64) -> [f64; 3] {
        let offset = place.max(1e-300).ln() - self.centre;
        let spread = WIDTH * deviation(self.covariance, offset);
        [-spread, 0.0, spread].map(|by| normal_share(self.line.x + self.line.y * offset + by))
    }
}

/// That of the probit, so far from the centre.
fn deviation(covariance: DMat2, offset: f64) -> f64 {
    DVec2::new(1.0, offset).dot(covariance * DVec2::new(1.0, offset)).sqrt()
}

/// Fisher's step toward the best line, and the covariance of this one.
fn scoring_step(points: &[&Point], centre: f64, line: DVec2) -> (DVec2, DMat2) {
    let terms = Vec::from_iter(points.iter().map(|point| {
        let place = DVec2::new(1.0, point.at.ln() - centre);
        let probit = line.dot(place).clamp(-7.0, 7.0);
        let (share, density) = (normal_share(probit), (-0.5 * probit * probit).exp() / TAU.sqrt());
        let gain = point.buildings as f64 * density / (share * normal_share(-probit));
        (place, probit, gain * density, gain * (point.share - share))
    }));
    let information: DMat2 =
        terms.iter().map(|&(place, _, weight, _)| DMat2::from_cols(place, place * place.y) * weight).sum();
    let covariance = information.inverse();
    let penalised = |&(place, probit, weight, score): &(DVec2, f64, f64, f64)| {
        place * (score - 0.5 * probit * weight * place.dot(covariance * place))
    };
    (covariance * terms.iter().map(penalised).sum::<DVec2>(), covariance)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(seed: u64, median: f64, beta: f64) -> Vec<Point> {
        let mut random = fastrand::Rng::with_seed(seed);
        let point = |step: u8| {
            let at = 20.0 + 5.0 * f64::from(step);
            let failed = (0..20).filter(|_| random.f64() < normal_share((at / median).ln() / beta)).count();
            Point { at, share: failed as f64 / 20.0, buildings: 20 }
        };
        (0..15).map(point).collect()
    }

    #[test]
    fn the_interval_holds_the_true_median_nineteen_times_in_twenty() {
        for beta in [0.15, -0.3] {
            let fits = Vec::from_iter((0..400).map(|seed| Lognormal::fit(&drawn(seed, 50.0, beta)).unwrap()));
            let holding =
                fits.iter().filter(|fit| (fit.median_interval[0]..fit.median_interval[1]).contains(&50.0)).count();
            let mean = fits.iter().map(|fit| fit.beta).sum::<f64>() / 400.0;
            assert!((365..=395).contains(&holding) && (mean / beta - 1.0).abs() < 0.08, "{holding} {mean}");
        }
    }

    #[test]
    fn a_step_has_a_fit_and_a_level_line_has_none() {
        let step = Lognormal::fit(&drawn(1, 52.0, 1e-9)).unwrap();
        assert!((50.0..55.0).contains(&step.median) && step.at(40.0)[1] < 0.01 && step.at(65.0)[1] > 0.99);
        assert!([1.0, 1e3].iter().all(|&median| Lognormal::fit(&drawn(1, median, 0.1)).is_none()));
    }
}
