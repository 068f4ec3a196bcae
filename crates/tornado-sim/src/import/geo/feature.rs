//! What all geographic files come down to: shapes with tags.

use crate::support::polygon;
use glam::DVec2;
use std::{collections::BTreeMap, sync::Arc};

/// The tags that may name a feature, the best first.
const IDS: [&str; 9] = ["@id", "id", "osm_id", "osm_way_id", "globalid", "building_id", "objectid", "fid", "uuid"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum GeoShape {
    Point,
    Line,
    Polygon,
}

/// One part of a file's record.
#[derive(Clone)]
pub(crate) struct Feature {
    /// Its record's, from 0.
    pub number: u64,
    pub tags: Arc<Tags>,
    pub shape: GeoShape,
    /// As longitude and latitude. None is empty, and a polygon's holes follow its outline.
    pub rings: Vec<Vec<DVec2>>,
}

pub(super) type Part = (GeoShape, Vec<Vec<DVec2>>);

impl Feature {
    /// The source's own, or else its number there.
    pub fn id(&self) -> String {
        self.tags.any(&IDS).map_or_else(|| self.number.to_string(), String::from)
    }

    pub fn extremes(&self) -> [DVec2; 2] {
        polygon::extremes(self.rings.iter().flatten())
    }

    pub(super) fn swap_axes(&mut self) {
        self.rings.iter_mut().flatten().for_each(|at| *at = DVec2::new(at.y, at.x));
    }
}

/// Keys are in small letters, and no value is empty.
#[derive(Clone, Default, Hash)]
pub(crate) struct Tags(Vec<(Box<str>, Box<str>)>);

impl Tags {
    pub fn add(&mut self, key: &str, value: &str) {
        if !value.trim().is_empty() {
            self.0.push((key.trim().to_lowercase().into(), value.trim().into()));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| **own == *key).map(|(_, value)| &**value)
    }

    /// The value of the first of these keys that it has.
    pub fn any(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Whether any of the keys has any of the values, which are parted by spaces.
    pub fn is(&self, keys: &[&str], values: &str) -> bool {
        let is_listed = |own: &str| values.split(' ').any(|value| value.eq_ignore_ascii_case(own));
        keys.iter().filter_map(|key| self.get(key)).any(is_listed)
    }

    /// The first that is above zero. Files write 0, −1 or −99 for unknown.
    pub fn amount(&self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| number(self.get(key)?).filter(|&amount| amount > 0.0))
    }

    /// In metres, from such as `12`, `12 m`, `40 ft` or `12'6"`.
    pub fn length(&self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| metres(self.get(key)?).filter(|&metres| metres > 0.0))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Tags {
    fn from_iter<T: IntoIterator<Item = (&'a str, &'a str)>>(pairs: T) -> Self {
        let mut tags = Self::default();
        pairs.into_iter().for_each(|(key, value)| tags.add(key, value));
        tags
    }
}

/// With a point or a comma for its decimal mark.
pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

fn metres(text: &str) -> Option<f64> {
    const FOOT: f64 = 0.3048;
    let (digits, unit) = text.split_at(text.find(|it: char| !"0123456789.,-".contains(it)).unwrap_or(text.len()));
    match unit.trim().to_lowercase().as_str() {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => number(digits),
        "ft" | "feet" | "foot" => Some(number(digits)? * FOOT),
        rest => {
            let inches = number(rest.strip_prefix(['\'', '’'])?.trim_end_matches(['"', '”'])).unwrap_or(0.0);
            Some((number(digits)? + inches / 12.0) * FOOT)
        }
    }
}

/// Gives each hole to the first outline that holds it.
pub(super) fn polygons(outlines: Vec<Vec<DVec2>>, holes: Vec<Vec<DVec2>>) -> Vec<Part> {
    let mut all = Vec::from_iter(outlines.into_iter().map(|outline| (GeoShape::Polygon, vec![outline])));
    for hole in holes {
        let holds = |outline: &[DVec2]| hole.iter().take(3).any(|&at| polygon::contains(outline, at));
        if let Some((_, rings)) = all.iter_mut().find(|(_, rings)| holds(&rings[0])) {
            rings.push(hole);
        }
    }
    all
}

/// How many features were left out for each cause. A cause follows its count, as in "3 repeated".
#[derive(Default)]
pub(crate) struct LeftOut(BTreeMap<&'static str, u64>);

impl LeftOut {
    pub fn add(&mut self, cause: &'static str) {
        *self.0.entry(cause).or_default() += 1;
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(cause, count)| *self.0.entry(cause).or_default() += count);
    }

    pub fn in_words(&self) -> Option<String> {
        let counts = Vec::from_iter(self.0.iter().map(|(cause, count)| format!("{count} {cause}")));
        (!counts.is_empty()).then(|| format!("left out: {}", counts.join(", ")))
    }

    /// For the end of a sentence.
    pub fn aside(&self) -> String {
        self.in_words().map(|words| format!(" ({words})")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_are_read_in_the_units_that_mappers_use() {
        for (text, wanted) in [("7.5", 7.5), ("7,5 m", 7.5), ("40 ft", 12.192), ("40'", 12.192), ("12'6\"", 3.81)] {
            assert!((metres(text).unwrap() - wanted).abs() < 1e-9, "{text}");
        }
        assert_eq!(["tall", "3 storeys", ""].map(metres), [None; 3]);
    }
}
