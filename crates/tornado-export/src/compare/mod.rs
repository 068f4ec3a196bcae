//! A run's houses against those of a survey, beside a plain lookup from gust to degree.

mod plot;

use std::ops::Range;

use glam::DVec2;
use serde::Serialize;
use tornado_sim::{BuildingDamage, BuildingKind, DamagePoint, FeatureKind, World};

pub use self::plot::draw;
use crate::rating;

/// The damage indicator of a house.
pub const HOUSE: u8 = 2;
/// The gust at which the scale expects each of a house's degrees, from the first, in mph.
const EXPECTED: [f64; 10] = [65.0, 79.0, 96.0, 97.0, 121.0, 122.0, 132.0, 152.0, 170.0, 200.0];
pub(crate) const DEGREES: usize = EXPECTED.len() + 1;
/// In metres: a point further than this from a house is not of that house.
const NEAREST: f64 = 40.0;

/// A surveyed house, and ours in its place.
#[derive(Serialize)]
pub struct Pair {
    id: String,
    lat: f64,
    lon: f64,
    /// To the right of the track, in metres.
    across: f64,
    peak_gust: f64,
    surveyed: u8,
    simulated: u8,
    lookup: u8,
}

/// How one way of telling degrees does against the survey.
#[derive(Serialize)]
pub struct Score {
    /// These three are shares of the houses.
    pub exact: f64,
    pub within_one: f64,
    pub untouched: f64,
    /// These two are in degrees.
    pub mean_error: f64,
    pub bias: f64,
    /// Counts, by the survey's degree and then by this one.
    table: [[u32; DEGREES]; DEGREES],
}

#[derive(Serialize)]
pub struct Comparison {
    /// The surveyed houses that have none of ours near them.
    pub unmatched: usize,
    pub simulated: Score,
    pub lookup: Score,
    pub houses: Vec<Pair>,
}

/// The line that the first tornado takes over some seconds, in steps of one.
pub fn track(world: &World, seconds: Range<u32>) -> Vec<DVec2> {
    let places = world
        .scene()
        .tornadoes
        .first()
        .into_iter()
        .flat_map(|it| seconds.clone().map(|at| it.path.position(at.into())));
    let mut line = Vec::from_iter(places.map(DVec2::from));
    line.dedup();
    line
}

/// The number of a line's nearest leg, and how far to the right of that a place is.
pub fn beside(line: &[DVec2], at: DVec2) -> (usize, f64) {
    let gap = |leg: &[DVec2]| {
        let (way, offset) = (leg[1] - leg[0], at - leg[0]);
        offset.distance(way * (offset.dot(way) / way.length_squared()).clamp(0.0, 1.0)).copysign(way.perp_dot(offset))
    };
    line.windows(2).map(gap).enumerate().min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or_default()
}

impl Comparison {
    /// Each of `points` comes with its place. `None` if no house is near any.
    pub fn new(points: &[(DamagePoint, DVec2)], damage: &[BuildingDamage], track: &[DVec2]) -> Option<Self> {
        let is_house = |it: &&BuildingDamage| {
            it.kind == BuildingKind::House && it.feature.as_ref().is_none_or(|it| it.kind == FeatureKind::House)
        };
        let pair = |((point, at), house): (&(DamagePoint, DVec2), &BuildingDamage)| {
            let peak_gust = f64::from(house.peak_gust.unwrap_or(0.0));
            Pair {
                id: point.id.clone(),
                lat: point.place.lat,
                lon: point.place.lon,
                across: beside(track, *at).1.round(),
                peak_gust: (peak_gust * 10.0).round() / 10.0,
                surveyed: point.degree.min(EXPECTED.len() as u8),
                simulated: house.degree.unwrap_or(0),
                lookup: EXPECTED.iter().filter(|&&least| rating::whole_mph(peak_gust) >= least).count() as u8,
            }
        };
        let houses =
            Vec::from_iter(matches(points, &Vec::from_iter(damage.iter().filter(is_house))).into_iter().map(pair));
        let [simulated, lookup] =
            [|it: &Pair| it.simulated, |it: &Pair| it.lookup].map(|degree| Score::new(&houses, degree));
        (!houses.is_empty()).then(|| Self { unmatched: points.len() - houses.len(), simulated, lookup, houses })
    }
}

/// One to one: by their ids, and then the nearest first.
fn matches<'p, 'h>(
    points: &'p [(DamagePoint, DVec2)],
    houses: &[&'h BuildingDamage],
) -> Vec<(&'p (DamagePoint, DVec2), &'h BuildingDamage)> {
    let mut by_x = houses.to_vec();
    by_x.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    let mut candidates = Vec::new();
    for (index, (point, at)) in points.iter().enumerate() {
        let [first, end] = [-NEAREST, NEAREST].map(|aside| by_x.partition_point(|it| it.position[0] < at.x + aside));
        let gaps =
            (first..end).map(|house| (at.distance(by_x[house].position.into()), house)).filter(|it| it.0 <= NEAREST);
        candidates.extend(
            gaps.map(|(gap, house)| {
                (if by_x[house].id.as_ref() == Some(&point.id) { -1.0 } else { gap }, index, house)
            }),
        );
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut found, mut is_taken) = (vec![None; points.len()], vec![false; houses.len()]);
    for (_, point, house) in candidates {
        if found[point].is_none() && !std::mem::replace(&mut is_taken[house], true) {
            found[point] = Some(by_x[house]);
        }
    }
    points.iter().zip(found).filter_map(|(point, house)| Some((point, house?))).collect()
}

impl Score {
    fn new(houses: &[Pair], degree: fn(&Pair) -> u8) -> Self {
        let mut table = [[0; DEGREES]; DEGREES];
        houses.iter().for_each(|it| table[usize::from(it.surveyed)][usize::from(degree(it))] += 1);
        let mean = |figure: fn(f64, u8) -> f64| {
            houses.iter().map(|it| figure(f64::from(degree(it)) - f64::from(it.surveyed), degree(it))).sum::<f64>()
                / houses.len() as f64
        };
        Self {
            exact: mean(|error, _| f64::from(error == 0.0)),
            within_one: mean(|error, _| f64::from(error.abs() <= 1.0)),
            untouched: mean(|_, degree| f64::from(degree == 0)),
            mean_error: mean(|error, _| error.abs()),
            bias: mean(|error, _| error),
            table,
        }
    }

    /// Its table, with a line for each degree that the survey has.
    pub fn lines(&self) -> Vec<String> {
        let cells = |cells: &mut dyn Iterator<Item = String>| String::from_iter(cells.map(|cell| format!("{cell:>4}")));
        let rows =
            self.table.iter().enumerate().filter(|(_, row)| row.iter().any(|&count| count > 0)).map(|(degree, row)| {
                format!(
                    "{degree:>8}{}",
                    cells(&mut row.iter().map(|&count| if count == 0 { "·".into() } else { count.to_string() }))
                )
            });
        [format!("surveyed{}", cells(&mut (0..DEGREES).map(|degree| degree.to_string())))]
            .into_iter()
            .chain(rows)
            .collect()
    }
}
