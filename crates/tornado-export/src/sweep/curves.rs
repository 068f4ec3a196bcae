//! The share of buildings that reach each state of damage, against the gust or against the key's value.

use std::collections::BTreeMap;

use serde::Serialize;
use tornado_sim::{BuildingKind, DamageState};

use super::lognormal::Lognormal;
use super::{Grid, Outcome};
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
pub struct Curves<'a> {
    grid: &'a Grid,
    pub axis: Axis,
    /// Each value's place on the axis, unless that is the gust.
    places: Vec<f64>,
    /// By kind, [case](Grid::case_of) and state, and then by band or by value.
    counts: BTreeMap<(BuildingKind, usize, DamageState), BTreeMap<usize, Count>>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    buildings: f64,
    reached: f64,
    sum_of_places: f64,
}

/// The curves of one kind of building, in one case.
#[derive(Serialize)]
pub struct Family {
    pub kind: BuildingKind,
    /// The values of the keys that the curves do not run along.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub with: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    case: usize,
    pub curves: Vec<Curve>,
}

#[derive(Serialize)]
pub struct Curve {
    pub state: DamageState,
    /// Where the line crosses one half, if it does.
    pub median: Option<f64>,
    pub fit: Option<Lognormal>,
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

impl<'a> Curves<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let (axis, places) =
            match grid.along().filter(|it| !it.is_wind_speed()).map(|it| (it.numbers(), it.values.len())) {
                None => (Axis::PeakGust, Vec::new()),
                Some((Some(numbers), _)) => (Axis::Value, numbers),
                Some((None, count)) => (Axis::Index, (0..count).map(|index| index as f64).collect()),
            };
        Self { grid, axis, places, counts: BTreeMap::new() }
    }

    pub fn add(&mut self, outcome: &Outcome) {
        let (case, value) = self.grid.case_of(outcome.combination);
        let mut count = |kind, state, (band, place): (usize, f64), [buildings, reached]: [f64; 2]| {
            let count = self.counts.entry((kind, case, state)).or_default().entry(band).or_default();
            *count = count.plus(Count { buildings, reached, sum_of_places: buildings * place });
        };
        let by_value = self.places.get(value).map(|&place| (value, place));
        for &state in &DamageState::ALL[1..] {
            for building in outcome.buildings.iter().filter(|it| it.can_reach(state)) {
                let by_gust = building.peak_gust.map(f64::from).map(|gust| ((gust / GUST_BAND) as usize, gust));
                let reached = f64::from(building.state >= state);
                by_value.or(by_gust).into_iter().for_each(|place| count(building.kind, state, place, [1.0, reached]));
            }
            if let Some((place, unlisted @ 1..)) = by_value.zip(Some(outcome.unlisted_for(state))) {
                count(BuildingKind::CityTower, state, place, [unlisted as f64, 0.0]);
            }
        }
    }

    /// With the curves of these states, or of all if there are none.
    pub fn families(&self, states: &[DamageState]) -> Vec<Family> {
        let mut families: Vec<Family> = Vec::new();
        for (&(kind, case, state), counts) in
            self.counts.iter().filter(|(it, _)| states.is_empty() || states.contains(&it.2))
        {
            let curve = Curve::new(state, counts.values().copied().collect(), self.axis);
            match families.last_mut() {
                Some(family) if (family.kind, family.case) == (kind, case) => family.curves.push(curve),
                _ => {
                    let with = self.grid.others(case).map(|(key, value)| (key.into(), value.into())).collect();
                    families.push(Family { kind, with, case, curves: vec![curve] })
                }
            }
        }
        families
    }
}

impl Family {
    /// `toenails`, or `length 12, toenails`: a number needs its key's last word.
    pub fn case_in_words(&self) -> String {
        let word = |(key, value): (&String, &serde_json::Value)| match value.as_str().unwrap_or_default() {
            value if value.starts_with(char::is_alphabetic) && !["true", "false"].contains(&value) => value.to_owned(),
            value => format!("{} {value}", key.rsplit('.').next().unwrap_or(key)),
        };
        Vec::from_iter(self.with.iter().map(word)).join(", ")
    }
}

impl Curve {
    fn new(state: DamageState, mut counts: Vec<Count>, axis: Axis) -> Self {
        counts.sort_by(|a, b| a.point().at.total_cmp(&b.point().at));
        let points: Vec<_> = counts.iter().map(Count::point).collect();
        let line = if axis == Axis::PeakGust { rising(&counts) } else { points.clone() };
        let (median, fit) = if axis == Axis::Index { (None, None) } else { (crossing(&line), Lognormal::fit(&points)) };
        Self { state, median, fit, points, line }
    }

    pub fn median_in_words(&self, axis: Axis) -> String {
        let is_gust = axis == Axis::PeakGust;
        let in_words = if is_gust { words::gust } else { words::rough };
        match (self.fit, self.median) {
            (Some(Lognormal { median, median_interval, .. }), _) => {
                let [low, high] =
                    median_interval.map(|end| if is_gust { format!("{end:.0}") } else { words::rough(end) });
                format!("{}, within {low} to {high}", in_words(median))
            }
            (None, Some(median)) => in_words(median),
            _ if self.line.iter().all(|point| point.share < 0.5) => "not found: always under half".to_owned(),
            _ => "not found: always half or more".to_owned(),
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
