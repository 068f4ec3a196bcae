//! KML's placemarks. The `kml` crate never returns from a file that is cut off, so this reads the XML itself.

use super::{
    GeoShape, Tags,
    feature::{Part, number},
    sink::Sink,
    source::Source,
    xml::{self, Step},
};
use crate::Result;
use glam::DVec2;

#[derive(Default)]
struct Placemark {
    tags: Tags,
    parts: Vec<Part>,
    /// The name of the datum that is being read.
    key: String,
}

pub(super) fn read(source: &Source, sink: &mut Sink) -> Result<()> {
    sink.insist_on_degrees();
    let mut open: Option<Placemark> = None;
    xml::walk(source.text()?, |step| {
        match (step, &mut open) {
            (Step::Open(tag), _) if tag.name() == b"Placemark" => open = Some(Placemark::default()),
            (Step::Close(b"Placemark", _), _) => return open.take().map_or(Ok(()), |it| sink.add(it.tags, it.parts)),
            (step, Some(placemark)) => placemark.follow(step),
            _ => {}
        }
        Ok(())
    })
}

impl Placemark {
    fn follow(&mut self, step: Step) {
        match step {
            Step::Open(tag) => match tag.name() {
                b"Point" => self.parts.push((GeoShape::Point, Vec::new())),
                b"LineString" => self.parts.push((GeoShape::Line, Vec::new())),
                b"Polygon" => self.parts.push((GeoShape::Polygon, Vec::new())),
                b"Data" | b"SimpleData" => self.key = tag.get("name").unwrap_or_default(),
                _ => {}
            },
            Step::Close(b"name", text) => self.tags.add("name", text),
            Step::Close(b"value" | b"SimpleData", text) => self.tags.add(&self.key, text),
            Step::Close(b"description", text) => self.describe(text),
            Step::Close(b"coordinates", text) => {
                self.parts.last_mut().into_iter().for_each(|(_, rings)| rings.push(coordinates(text)))
            }
            Step::Close(..) => {}
        }
    }

    /// ArcGIS writes a record's fields as an HTML table, and others as lines of `key: value`.
    fn describe(&mut self, html: &str) {
        for row in html.split("<tr").flat_map(|row| row.split("<br")) {
            let texts = row.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text).trim());
            match Vec::from_iter(texts.filter(|text| !text.is_empty()))[..] {
                [key, value] => self.tags.add(key.trim_end_matches(':'), value),
                [text] => text.lines().filter_map(|it| it.split_once(':')).for_each(|(key, it)| self.tags.add(key, it)),
                _ => {}
            }
        }
    }
}

/// What is no number stays as one that is refused later.
fn coordinates(text: &str) -> Vec<DVec2> {
    let place = |tuple: &str| {
        let mut numbers = tuple.split(',').map(number);
        DVec2::from([(); 2].map(|()| numbers.next().flatten().unwrap_or(f64::NAN)))
    };
    text.replace(", ", ",").split_whitespace().map(place).collect()
}
