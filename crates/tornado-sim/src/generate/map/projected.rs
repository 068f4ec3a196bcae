//! A map's features on the scene's ground.

use super::{
    class::{Class, class_of, is_wanted},
    invented,
};
use crate::{
    Error, Files, Result,
    import::geo::{self, CUT_IT_DOWN, Feature, GeoShape, Layer, LeftOut, Query},
    model::{FeatureKind, MapFeature},
    scene::{LatLon, Map},
    support::{polygon, random::Random},
};
use glam::DVec2;
use itertools::Itertools;
use std::sync::Arc;

const MOST_BUILDINGS: usize = 100_000;
/// In metres: how far a building may be from the rest, a map from the origin, and other things from the buildings.
const STRAY: f64 = 50_000.0;
const FURTHEST: f64 = 1_000_000.0;
const MARGIN: f64 = 200.0;
/// Likewise a tree, a pole or a tower that is mapped as a point.
const SURROUNDINGS: f64 = 3_000.0;

pub(super) struct ProjectedMap {
    pub origin: LatLon,
    pub things: Vec<MapShape>,
    /// Streets, water and woods end at these corners.
    pub limits: [DVec2; 2],
    pub left_out: LeftOut,
    pub warnings: Vec<String>,
}

pub(super) struct MapShape {
    pub class: Class,
    pub feature: Feature,
    /// In metres. A polygon's do not repeat their first points.
    pub rings: Vec<Vec<DVec2>>,
    credit: Option<Arc<str>>,
}

impl MapShape {
    pub fn middle(&self) -> DVec2 {
        middle_of(polygon::extremes(self.rings.iter().flatten()))
    }

    pub fn label(&self, kind: FeatureKind, plan: &[Vec<DVec2>]) -> MapFeature {
        let has_outline = self.class == Class::Building || self.feature.shape == GeoShape::Point;
        let given = self.feature.rings.iter().filter(|_| has_outline);
        MapFeature {
            kind,
            id: self.feature.id(),
            name: self.feature.tags.get("name").map(String::from),
            outline: given.map(|ring| ring.iter().map(|&at| LatLon::of(at)).collect()).collect(),
            plan: plan.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect(),
            width: None,
            credit: self.credit.clone(),
        }
    }
}

/// What a map leaves open is guessed by the place, so that a town is the same under every seed.
pub(super) fn guesses_at(at: DVec2) -> Random {
    at.round().to_array().into_iter().fold(Random::new(0), |random, axis| random.stream(axis as i64 as u64))
}

fn middle_of([low, high]: [DVec2; 2]) -> DVec2 {
    low.midpoint(high)
}

impl ProjectedMap {
    pub fn read(map: &Map, origin: Option<LatLon>, files: &Files) -> Result<Self> {
        let local = map.is_local().then(|| origin.unwrap_or_default());
        let area = map.area.map(|[south, west, north, east]| [DVec2::new(west, south), DVec2::new(east, north)]);
        let query = Query { wanted: is_wanted, area, crs: map.crs.as_deref(), local, near: origin };
        let mut layer =
            map.invented.map_or_else(Layer::default, |blocks| invented::town(blocks, local.unwrap_or_default()));
        for file in &map.file {
            layer.merge(geo::read(file, files, &query)?);
        }
        let Layer { mut features, credits, mut left_out, warnings } = layer;
        let is_outside = |it: &mut Feature| {
            is_building(it) && area.is_some_and(|area| !polygon::is_within(area, middle_of(it.extremes())))
        };
        features.extract_if(.., is_outside).for_each(|_| left_out.add("outside the area"));
        let in_map = |error: Error| error.at(name_of(map));
        let middle = gather(&mut features, &mut left_out).map_err(in_map)?;
        let origin = origin.or(local).unwrap_or(middle);
        ensure_near(middle, origin).map_err(in_map)?;

        let credit = map.credit.clone().unwrap_or_else(|| credits.join("; "));
        let credit = (!credit.is_empty()).then(|| Arc::from(credit));
        let mut things = Vec::from_iter(features.into_iter().filter_map(|it| project(it, origin, credit.clone())));
        let limits = limits(&things, area, origin);
        let is_far = |it: &mut MapShape| it.feature.shape == GeoShape::Point && !is_around(limits, it.middle());
        things.extract_if(.., is_far).for_each(|_| left_out.add("over 3 km from the buildings"));
        Ok(Self { limits, origin, things, left_out, warnings })
    }
}

pub(super) fn name_of(map: &Map) -> String {
    match &map.file[..] {
        [] => "the invented town".into(),
        [only] => only.display().to_string(),
        [first, ..] => format!("{} and the files with it", first.display()),
    }
}

pub(super) fn is_around([low, high]: [DVec2; 2], at: DVec2) -> bool {
    polygon::is_within([low - SURROUNDINGS, high + SURROUNDINGS], at)
}

fn is_building(feature: &Feature) -> bool {
    class_of(feature.shape, &feature.tags) == Some(Class::Building)
}

/// Drops the buildings that are far from the rest, and gives the middle of those that stay.
fn gather(features: &mut Vec<Feature>, left_out: &mut LeftOut) -> Result<LatLon> {
    let count = features.iter().filter(|it| is_building(it)).count();
    if count > MOST_BUILDINGS {
        return Err(Error::input(format!(
            "it has {count} buildings, and the limit is {MOST_BUILDINGS}. {CUT_IT_DOWN}"
        )));
    }
    let counts = |it: &Feature| count == 0 || is_building(it);
    let places = Vec::from_iter(features.iter().filter(|it| counts(it)).map(|it| it.rings[0][0]));
    let Some(&median) = places.iter().sorted_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y))).nth(places.len() / 2)
    else {
        let words = left_out.aside();
        return Err(Error::input(format!(
            "it has no buildings, streets or the like{words}. A storm's track goes with --track"
        )));
    };
    let near = |at: DVec2| DVec2::from(LatLon::of(median).project(LatLon::of(at)));
    let is_stray = |it: &mut Feature| counts(it) && near(it.rings[0][0]).length() > STRAY;
    features.extract_if(.., is_stray).for_each(|_| left_out.add("over 50 km from the rest"));
    let places = Vec::from_iter(features.iter().filter(|it| counts(it)).map(|it| near(it.rings[0][0])));
    let middle = LatLon::of(median).unproject(middle_of(polygon::extremes(&places)).into());
    Ok(LatLon::of((middle.to_xy() * 1e5).round() / 1e5))
}

fn ensure_near(middle: LatLon, origin: LatLon) -> Result<()> {
    let (distance, LatLon { lat, lon }) = (DVec2::from(origin.project(middle)).length(), middle);
    if distance <= FURTHEST && lat.abs() <= 85.0 {
        return Ok(());
    }
    Err(Error::input(format!(
        "it lies at lat = {lat}, lon = {lon}, over 1,000 km from the scene's `origin`; move that"
    )))
}

fn project(feature: Feature, origin: LatLon, credit: Option<Arc<str>>) -> Option<MapShape> {
    let place = |at: &DVec2| (DVec2::from(origin.project(LatLon::of(*at))) * 100.0).round() / 100.0;
    let ring = |given: &Vec<DVec2>| {
        let mut ring = Vec::from_iter(given.iter().map(place).dedup());
        let is_closed = feature.shape == GeoShape::Polygon && ring.len() > 1 && ring.first() == ring.last();
        ring.truncate(ring.len() - usize::from(is_closed));
        ring
    };
    let rings = feature.rings.iter().map(ring).collect();
    Some(MapShape { class: class_of(feature.shape, &feature.tags)?, rings, feature, credit })
}

/// An export has the whole of each road and lake that it touches.
fn limits(things: &[MapShape], area: Option<[DVec2; 2]>, origin: LatLon) -> [DVec2; 2] {
    let has_buildings = things.iter().any(|it| it.class == Class::Building);
    let counted = things.iter().filter(|it| it.class == Class::Building || !has_buildings);
    let places =
        Vec::from_iter(counted.flat_map(|it| if has_buildings { vec![it.middle()] } else { it.rings.concat() }));
    let [low, high] = polygon::extremes(&places);
    let [least, most] = match area.filter(|_| !has_buildings) {
        Some(corners) => polygon::extremes(&corners.map(|at| origin.project(LatLon::of(at)).into())),
        None => [places[0] - 2.0 * STRAY, places[0] + 2.0 * STRAY],
    };
    [low.max(least) - MARGIN, high.min(most) + MARGIN]
}
