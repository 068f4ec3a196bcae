//! Where a reader puts its records: they are turned into degrees and sifted one by one, so memory follows what is kept.

use super::{Feature, GeoShape, Layer, Query, Tags, crs::System, feature::Part};
use crate::{Error, Result, scene::LatLon};
use glam::DVec2;
use rustc_hash::FxHashSet;
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

pub(super) const OPEN_STREET_MAP: &str = "© OpenStreetMap contributors (ODbL)";
pub(crate) const CUT_IT_DOWN: &str = "Keep a part of it with `area = [south, west, north, east]`, or --area";
const MOST_FEATURES: usize = 500_000;
const MOST_POINTS: usize = 20_000_000;
/// In degrees. No town lies further south, and no building is wider.
const SOUTHMOST: f64 = -60.0;
const WIDEST: f64 = 0.5;

pub(super) struct Sink<'a> {
    pub query: &'a Query<'a>,
    pub layer: Layer,
    /// `None` while nobody has said.
    system: Option<System>,
    /// Those that are in the area only with their axes swapped.
    swapped: Vec<Feature>,
    /// A coordinate that cannot be in degrees, from before any system was known.
    pub stray: Option<DVec2>,
    seen: FxHashSet<u64>,
    records: u64,
    points: usize,
}

impl<'a> Sink<'a> {
    pub fn new(query: &'a Query) -> Result<Self> {
        let system =
            query.local.map(|origin| Ok(System::Local(origin))).or(query.crs.map(System::parse)).transpose()?;
        let (layer, swapped, seen) = Default::default();
        Ok(Self { query, layer, system, swapped, stray: None, seen, records: 0, points: 0 })
    }

    /// Takes the system that a file states, unless the user has given one.
    pub fn declare(&mut self, name: &str) -> Result<()> {
        if self.system.is_none() {
            self.system = Some(System::parse(name)?);
        }
        Ok(())
    }

    /// For a format that is in degrees, whatever the other files of a list are in.
    pub fn insist_on_degrees(&mut self) {
        self.system = Some(System::Degrees);
    }

    /// Forgets all but the system.
    pub fn start_again(&mut self) {
        (self.layer, self.swapped, self.seen, self.stray, self.records, self.points) = Default::default();
    }

    pub fn skip(&mut self, cause: &'static str) {
        self.records += 1;
        self.layer.left_out.add(cause);
    }

    pub fn add(&mut self, tags: Tags, parts: Vec<Part>) -> Result<()> {
        if parts.is_empty() {
            self.skip("with no place");
            return Ok(());
        }
        self.layer.credit(source_of(&tags));
        let (number, tags) = (self.records, Arc::new(tags));
        self.records += 1;
        for (shape, rings) in parts {
            if let Err(cause) = self.sift(Feature { number, tags: tags.clone(), shape, rings }) {
                self.layer.left_out.add(cause);
            }
        }
        if self.layer.features.len() + self.swapped.len() > MOST_FEATURES || self.points > MOST_POINTS {
            let limits = format!("it has over {MOST_FEATURES} features or {MOST_POINTS} points");
            return Err(Error::input(format!("{limits}. {CUT_IT_DOWN}")));
        }
        Ok(())
    }

    fn sift(&mut self, mut feature: Feature) -> std::result::Result<(), &'static str> {
        if !(self.query.wanted)(feature.shape, &feature.tags) {
            return Err("of other kinds");
        } else if feature.rings.is_empty() || feature.rings.iter().any(Vec::is_empty) {
            return Err("with no place");
        }
        for at in feature.rings.iter_mut().flatten() {
            *at = self
                .system
                .as_ref()
                .unwrap_or(&System::Degrees)
                .to_degrees(*at)
                .ok_or("with impossible coordinates")?;
            if at.abs().min_element() > 90.0 || at.abs().max_element() > 360.0 {
                self.stray.get_or_insert(*at);
                return Err("with impossible coordinates");
            }
        }
        let [low, high] = feature.extremes();
        let swap = |at: DVec2| DVec2::new(at.y, at.x);
        let list = match self.query.area {
            Some(area) if meets(area, [low, high]) => &mut self.layer.features,
            Some(area) if meets(area, [low, high].map(swap)) => &mut self.swapped,
            Some(_) => return Err("outside the area"),
            None => &mut self.layer.features,
        };
        if !self.seen.insert(digest(&feature)) {
            return Err("repeated");
        }
        self.points += feature.rings.iter().map(Vec::len).sum::<usize>();
        list.push(feature);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Layer> {
        let are_swapped = match self.query.area {
            Some(_) => self.layer.features.is_empty() && !self.swapped.is_empty(),
            None => seem_swapped(&self.layer.features, self.query.near),
        };
        if self.layer.features.is_empty() {
            self.layer.features = std::mem::take(&mut self.swapped);
        }
        self.ensure_degrees()?;
        let Layer { features, left_out, warnings, .. } = &mut self.layer;
        if are_swapped {
            features.iter_mut().for_each(Feature::swap_axes);
            warnings.push("its latitudes and longitudes are swapped, and have been put right".into());
        }
        let is_off_the_globe = |it: &mut Feature| it.rings.iter().flatten().any(|at| at.y.abs() > 85.0);
        features.extract_if(.., is_off_the_globe).for_each(|_| left_out.add("with impossible coordinates"));
        Ok(self.layer)
    }

    fn ensure_degrees(&self) -> Result<()> {
        let is_huge = |it: &&Feature| {
            let [low, high] = it.extremes();
            it.shape == GeoShape::Polygon && (high - low).min_element() > WIDEST
        };
        let features = &self.layer.features;
        let mut huge = features.iter().filter(is_huge);
        let example = match 2 * huge.clone().count() > features.len() {
            true => huge.next().map(|it| it.extremes()[1]),
            false => self.stray.filter(|_| 2 * features.len() < self.records as usize),
        };
        let Some(DVec2 { x, y }) = example else { return Ok(()) };
        Err(Error::input(format!(
            "its coordinates, such as {x}, {y}, are not degrees, and it names no other coordinate system. Keep a shapefile's \
             .prj beside it, or give the system as `crs = \"EPSG:32615\"` or --crs; `local` takes them as metres from the origin"
        )))
    }
}

pub(super) fn meets([low, high]: [DVec2; 2], [other_low, other_high]: [DVec2; 2]) -> bool {
    low.cmple(other_high).all() && other_low.cmple(high).all()
}

fn digest(feature: &Feature) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    (feature.shape, &feature.tags).hash(&mut hasher);
    feature.rings.iter().for_each(|ring| hasher.update(bytemuck::cast_slice(ring)));
    hasher.finish()
}

/// The credit that a record's tags show to be due.
fn source_of(tags: &Tags) -> Option<&'static str> {
    if tags.get("sources").is_some() && tags.get("version").is_some() {
        Some("© OpenStreetMap contributors, Overture Maps Foundation (ODbL)")
    } else if tags.any(&["@id", "osm_id", "osm_way_id"]).is_some() {
        Some(OPEN_STREET_MAP)
    } else {
        let is_global = tags.get("confidence").is_some() && tags.get("height").is_some();
        (is_global || tags.get("capture_dates_range").is_some()).then_some("Buildings © Microsoft (ODbL)")
    }
}

/// By where they would lie, or else by whether their corners would be square.
fn seem_swapped(features: &[Feature], near: Option<LatLon>) -> bool {
    let Some(DVec2 { x, y }) = features.get(features.len() / 2).map(|it| it.rings[0][0]) else { return false };
    let is_possible = |lat: f64| (SOUTHMOST..=85.0).contains(&lat);
    if is_possible(y) != is_possible(x) {
        return is_possible(x);
    }
    let gaps = near.map(|near| [DVec2::new(x, y), DVec2::new(y, x)].map(|at| at.distance(near.to_xy())));
    if let Some([given, swapped]) = gaps.filter(|[given, swapped]| given.min(*swapped) < 1.0) {
        return swapped < given;
    }
    let scales = [DVec2::new(libm::cos(y.to_radians()), 1.0), DVec2::new(1.0, libm::cos(x.to_radians()))];
    let [given, swapped] = scales.map(|scale| square_corners(features, scale));
    swapped >= 12 && swapped > 2 * given
}

/// How many corners are within 2° of square, where a degree is so long each way.
fn square_corners(features: &[Feature], scale: DVec2) -> usize {
    let outlines = features.iter().filter(|it| it.shape == GeoShape::Polygon).take(2000);
    let is_square = |three: &&[DVec2]| {
        let [before, after] = [three[0], three[2]].map(|at| ((at - three[1]) * scale).normalize());
        before.dot(after).abs() < 0.035
    };
    outlines.flat_map(|it| it.rings[0].windows(3)).filter(is_square).count()
}
