//! The share of buildings that reach each state of damage, against the gust or against the key's value.

use std::collections::BTreeMap;

use serde::Serialize;
use tornado_sim::{BuildingKind, DamageState};

use super::{Outcome, Variation};
use crate::words;

/// Buildings whose gusts lie in one band of this many m/s make one point.
const GUST_BAND: f64 = 2.0;

/// What the curves run along.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// Each building's own, in m/s.
    PeakGust,
    Value,
    /// The values are not numbers, so they are counted off from 0.
    Index,
}

/// Gathers outcomes.
pub struct Curves {
    pub axis: Axis,
    /// Each value's place on the axis, unless that is the gust.
    places: Vec<f64>,
    /// By band or by value.
    counts: BTreeMap<(BuildingKind, DamageState), BTreeMap<usize, Count>>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    buildings: f64,
    reached: f64,
    sum_of_places: f64,
}

/// The curves of one kind of building.
#[derive(Serialize)]
pub struct Family {
    pub kind: BuildingKind,
    pub curves: Vec<Curve>,
}

#[derive(Serialize)]
pub struct Curve {
    pub state: DamageState,
    /// Where the line crosses one half, if it does.
    pub median: Option<f64>,
    pub points: Vec<Point>,
    /// Against the gust, the closest line to the points that never falls. Otherwise the points themselves.
    #[serde(skip)]
    pub line: Vec<Point>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    /// Its place on the axis.
    pub at: f64,
    /// Of the `buildings` there, those that reached the curve's state or a worse one.
    pub share: f64,
    pub buildings: u64,
}

impl Curves {
    pub fn new(variation: &Variation) -> Self {
        let (axis, places) = match variation.numbers() {
            _ if variation.is_wind_speed() => (Axis::PeakGust, Vec::new()),
            Some(numbers) => (Axis::Value, numbers),
            None => (Axis::Index, (0..variation.values.len()).map(|index| index as f64).collect()),
        };
        Self { axis, places, counts: BTreeMap::new() }
    }

    pub fn add(&mut self, outcome: &Outcome) {
        for building in &outcome.buildings {
            let (band, place) = match (self.axis, building.peak_gust.map(f64::from)) {
                (Axis::PeakGust, Some(gust)) => ((gust / GUST_BAND) as usize, gust),
                (Axis::PeakGust, None) => continue,
                _ => (outcome.value, self.places[outcome.value]),
            };
            for &state in DamageState::ALL[1..].iter().filter(|&&state| building.can_reach(state)) {
                let count = self.counts.entry((building.kind, state)).or_default().entry(band).or_default();
                *count = count.plus(Count {
                    buildings: 1.0,
                    reached: f64::from(building.state >= state),
                    sum_of_places: place,
                });
            }
        }
        // A city lists only the towers that something happened to.
        if outcome.unlisted > 0 && self.axis != Axis::PeakGust {
            let buildings = outcome.unlisted as f64;
            for state in [DamageState::Damaged, DamageState::Collapsed] {
                let count =
                    self.counts.entry((BuildingKind::CityTower, state)).or_default().entry(outcome.value).or_default();
                *count = count.plus(Count {
                    buildings,
                    reached: 0.0,
                    sum_of_places: buildings * self.places[outcome.value],
                });
            }
        }
    }

    pub fn families(&self) -> Vec<Family> {
        let mut families: Vec<Family> = Vec::new();
        for (&(kind, state), counts) in &self.counts {
            let mut counts: Vec<Count> = counts.values().copied().collect();
            counts.sort_by(|a, b| a.point().at.total_cmp(&b.point().at));
            let points: Vec<_> = counts.iter().map(Count::point).collect();
            let line = if self.axis == Axis::PeakGust { rising(&counts) } else { points.clone() };
            let curve = Curve { state, median: crossing(&line).filter(|_| self.axis != Axis::Index), points, line };
            match families.last_mut() {
                Some(family) if family.kind == kind => family.curves.push(curve),
                _ => families.push(Family { kind, curves: vec![curve] }),
            }
        }
        families
    }
}

impl Curve {
    pub fn median_in_words(&self, axis: Axis) -> String {
        match self.median {
            Some(gust) if axis == Axis::PeakGust => words::gust(gust),
            Some(value) => words::rough(value),
            None if self.line.iter().all(|point| point.share < 0.5) => "not found: always under half".to_owned(),
            None => "not found: always half or more".to_owned(),
        }
    }
}

impl Count {
    fn plus(self, more: Self) -> Self {
        Self {
            buildings: self.buildings + more.buildings,
            reached: self.reached + more.reached,
            sum_of_places: self.sum_of_places + more.sum_of_places,
        }
    }

    fn point(&self) -> Point {
        let Self { buildings, reached, sum_of_places } = *self;
        Point { at: sum_of_places / buildings, share: reached / buildings, buildings: buildings as u64 }
    }
}

/// Isotonic regression: neighbours are pooled for as long as the share falls from one to the next.
fn rising(counts: &[Count]) -> Vec<Point> {
    let mut pools: Vec<Count> = Vec::new();
    for &count in counts {
        let mut pool = count;
        while let Some(last) = pools.pop_if(|last| last.point().share > pool.point().share) {
            pool = pool.plus(last);
        }
        pools.push(pool);
    }
    pools.iter().map(Count::point).collect()
}

fn crossing(line: &[Point]) -> Option<f64> {
    let [from, to] = line.array_windows().find(|[from, to]| (from.share < 0.5) != (to.share < 0.5))?;
    Some(from.at + (to.at - from.at) * (0.5 - from.share) / (to.share - from.share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_point_does_not_move_the_median() {
        let count = |(place, reached, buildings): (f64, f64, f64)| Count {
            buildings,
            reached,
            sum_of_places: place * buildings,
        };
        let counts = [(10.0, 1.0, 1.0), (20.0, 0.0, 9.0), (30.0, 3.0, 10.0), (40.0, 7.0, 10.0), (50.0, 9.0, 9.0)];
        let line = rising(&counts.map(count));
        assert_eq!((line[0].at, line[0].share, line[0].buildings), (19.0, 0.1, 10));
        assert!((crossing(&line).unwrap() - 35.0).abs() < 1e-9);
        assert_eq!(crossing(&line[..2]), None);
        assert_eq!(crossing(&[(0.0, 2.0, 2.0), (8.0, 0.0, 2.0)].map(|it| count(it).point())), Some(4.0));
    }
}
