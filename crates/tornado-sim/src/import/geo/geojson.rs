//! GeoJSON, as one collection or as a feature on each line. It is read a feature at a time.

use super::{
    GeoShape, Tags, damaged,
    feature::Part,
    sink::{OPEN_STREET_MAP, Sink},
    source::Source,
};
use crate::{Error, Result};
use geojson::{Geometry, GeometryValue, Position};
use glam::DVec2;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use std::{fmt, io::BufRead};

const LONGEST_CREDIT: usize = 200;

pub(super) fn read(source: &Source, sink: &mut Sink) -> Result<()> {
    let mut reader = Reader { sink, failure: None, has_late_system: false };
    reader.read_all(source)?;
    if reader.has_late_system {
        reader.sink.start_again();
        reader.read_all(source)?;
    }
    Ok(())
}

struct Reader<'a, 'q> {
    sink: &'a mut Sink<'q>,
    /// Serde would keep only its text.
    failure: Option<Error>,
    /// Whether the system was named after the features.
    has_late_system: bool,
}

impl Reader<'_, '_> {
    fn read_all(&mut self, source: &Source) -> Result<()> {
        let mut text = source.text()?;
        while skip_gap(&mut text).map_err(damaged)? {
            let read = self.deserialize(&mut serde_json::Deserializer::from_reader(&mut text));
            read.map_err(|error| self.failure.take().unwrap_or_else(|| damaged(error)))?;
        }
        Ok(())
    }

    fn keep<E: de::Error>(&mut self, outcome: Result<()>) -> std::result::Result<(), E> {
        self.failure = outcome.err();
        if self.failure.is_some() { Err(E::custom("")) } else { Ok(()) }
    }

    /// A member of the outermost object.
    fn note(&mut self, key: &str, value: &Value) -> Result<()> {
        match (key, value) {
            ("crs", _) => {
                let own = &value["properties"];
                let name = own["name"].as_str().map(String::from).or(own["code"].as_u64().map(|it| it.to_string()));
                name.map_or(Ok(()), |name| self.sink.declare(&name))?;
            }
            ("copyright" | "attribution", Value::String(text)) => {
                let own = String::from_iter(text.chars().take(LONGEST_CREDIT));
                let is_osm = text.contains("openstreetmap.org");
                self.sink.layer.credit(Some(if is_osm { OPEN_STREET_MAP } else { &own }));
            }
            _ => {}
        }
        Ok(())
    }

    /// A feature, or a bare geometry.
    fn add(&mut self, mut feature: Value) -> Result<()> {
        let mut tags = Tags::default();
        add_tags(&mut tags, "id", &feature["id"]);
        feature["properties"].as_object().into_iter().flatten().for_each(|(key, it)| add_tags(&mut tags, key, it));
        let geometry = feature.get_mut("geometry").map(Value::take).unwrap_or(feature);
        match serde_json::from_value::<Option<Geometry>>(geometry) {
            Ok(geometry) => self.sink.add(tags, geometry.into_iter().flat_map(parts).collect())?,
            Err(_) => self.sink.skip("with a broken shape"),
        }
        Ok(())
    }
}

/// Goes on to the next value, if there is one.
fn skip_gap(text: &mut impl BufRead) -> std::io::Result<bool> {
    while let Some(&byte) = text.fill_buf()?.first() {
        if byte > b' ' && byte != b',' {
            return Ok(true);
        }
        text.consume(1);
    }
    Ok(false)
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> std::result::Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("GeoJSON's features")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut features: A) -> std::result::Result<(), A::Error> {
        while let Some(feature) = features.next_element()? {
            let outcome = self.add(feature);
            self.keep(outcome)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        let (mut rest, mut is_collection) = (Map::new(), false);
        while let Some(key) = members.next_key::<String>()? {
            let outcome = match key.as_str() {
                "features" => {
                    is_collection = true;
                    members.next_value_seed(&mut *self).map(Ok)?
                }
                "elements" | "arcs" | "geometryType" => {
                    members.next_value::<IgnoredAny>().map(|_| Err(other_json()))?
                }
                _ => {
                    let value = members.next_value()?;
                    self.has_late_system |= is_collection && key == "crs";
                    self.note(&key, &value).map(|()| _ = rest.insert(key, value))
                }
            };
            self.keep(outcome)?;
        }
        let outcome = match is_collection {
            true => Ok(()),
            false if rest.contains_key("type") => self.add(rest.into()),
            false => Err(other_json()),
        };
        self.keep(outcome)
    }
}

fn other_json() -> Error {
    Error::input("this JSON is not GeoJSON. Export it as GeoJSON, or from Overpass as XML")
}

fn add_tags(tags: &mut Tags, key: &str, value: &Value) {
    match (key, value) {
        (_, Value::Null) => {}
        (_, Value::String(text)) => tags.add(key, text),
        ("tags", Value::Object(inner)) => inner.iter().for_each(|(key, value)| add_tags(tags, key, value)),
        ("names", _) => add_tags(tags, "name", &value["primary"]),
        (_, Value::Array(_) | Value::Object(_)) => tags.add(key, "yes"),
        _ => tags.add(key, &value.to_string()),
    }
}

fn parts(geometry: Geometry) -> Vec<Part> {
    let place = |at: &Position| at.as_slice().first_chunk().map_or(DVec2::NAN, |&it| it.into());
    let ring = |line: &Vec<Position>| line.iter().map(place).collect();
    let point = |at: &Position| (GeoShape::Point, vec![vec![place(at)]]);
    let line = |line: &Vec<Position>| (GeoShape::Line, vec![ring(line)]);
    let polygon = |rings: &Vec<Vec<Position>>| (GeoShape::Polygon, rings.iter().map(ring).collect());
    match geometry.value {
        GeometryValue::Point { coordinates } => vec![point(&coordinates)],
        GeometryValue::LineString { coordinates } => vec![line(&coordinates)],
        GeometryValue::Polygon { coordinates } => vec![polygon(&coordinates)],
        GeometryValue::MultiPoint { coordinates } => coordinates.iter().map(point).collect(),
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().map(line).collect(),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => geometries.into_iter().flat_map(parts).collect(),
    }
}
