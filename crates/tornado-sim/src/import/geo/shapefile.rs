//! A shapefile, with the `.dbf` of its tags and the `.prj` of its coordinate system.

use super::{
    GeoShape, Tags, damaged,
    feature::{Part, polygons},
    sink::Sink,
    source::Source,
};
use crate::{Error, Result};
use glam::DVec2;
use shapefile::{
    PolygonRing, ShapeReader,
    dbase::{self, FieldValue},
    record::traits::HasXY,
};
use std::io::{BufReader, Read, Seek, SeekFrom};

const HEADER: u64 = 100;

pub(super) fn read(source: &Source, sink: &mut Sink) -> Result<()> {
    let files = source.files;
    if let Some(system) = source.sibling("prj") {
        sink.declare(&files.read_text(&system, 1 << 20)?)?;
    }
    check_counts(BufReader::new(files.open(source.path)?), source.size)?;
    let mut table = open_table(source)?;
    if table.is_none() {
        sink.layer.warnings.push("its .dbf is missing, so its features have no tags".into());
    }
    let mut records = table.iter_mut().flat_map(|table| table.iter_records());
    for shape in ShapeReader::new(BufReader::new(files.open(source.path)?)).map_err(damaged)?.iter_shapes() {
        // A record with a field that cannot be read still has its shape.
        let tags = records.next().and_then(|record| record.ok()).map(tags_of).unwrap_or_default();
        sink.add(tags, parts(shape.map_err(damaged)?))?;
    }
    Ok(())
}

fn open_table<'a>(source: &Source<'a>) -> Result<Option<dbase::Reader<impl Read + Seek + use<'a>>>> {
    let Some(path) = source.sibling("dbf") else { return Ok(None) };
    let label = source.sibling("cpg").map(|it| source.files.read_text(&it, 1 << 20)).transpose()?.unwrap_or_default();
    let labels = [label.trim().to_owned(), format!("windows-{}", label.trim())];
    let encoding = labels.iter().find_map(|it| encoding_rs::Encoding::for_label(it.as_bytes()));
    let builder = dbase::ReaderBuilder::new()
        .with_encoding(dbase::encoding::EncodingRs::from(encoding.unwrap_or(encoding_rs::UTF_8)));
    builder.build(BufReader::new(source.files.open(&path)?)).map(Some).map_err(|error| damaged(error).in_file(&path))
}

/// The crate sets memory aside by each record's counts, and trusts the starts of its parts.
fn check_counts(mut file: impl Read + Seek, size: u64) -> Result<()> {
    let (mut at, mut record) = (HEADER, Vec::new());
    file.seek(SeekFrom::Start(HEADER)).map_err(damaged)?;
    while at < size {
        let mut head = [0; 8];
        file.read_exact(&mut head).map_err(damaged)?;
        let length = 2 * (u64::from_be_bytes(head) & u64::from(u32::MAX));
        at += 8 + length;
        record.clear();
        file.by_ref().take(length).read_to_end(&mut record).map_err(damaged)?;
        let words = record.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
        if at > size || !fits(&Vec::from_iter(words)) {
            return Err(damaged("a record is longer than its room"));
        }
    }
    if size < HEADER { Err(Error::input("it is cut off in its header; download it again")) } else { Ok(()) }
}

/// A record is its type, a box of eight words, and then its counts.
fn fits(words: &[u64]) -> bool {
    let room = words.len() as u64;
    match (words.first(), words.get(9..)) {
        (Some(0 | 1 | 11 | 21), _) => true,
        (Some(8 | 18 | 28), Some(&[points, ..])) => 4 * points < room,
        (_, Some(&[parts, points, ref starts @ ..])) if parts + 4 * points < room => {
            starts.iter().take(parts as usize).chain([&points]).is_sorted()
        }
        _ => false,
    }
}

fn tags_of(record: dbase::Record) -> Tags {
    let text = |value| match value {
        FieldValue::Character(text) => text,
        FieldValue::Memo(text) => Some(text),
        FieldValue::Numeric(number) => number.map(|it| it.to_string()),
        FieldValue::Float(number) => number.map(|it| it.to_string()),
        FieldValue::Integer(number) => Some(number.to_string()),
        FieldValue::Double(number) | FieldValue::Currency(number) => Some(number.to_string()),
        FieldValue::Logical(flag) => flag.map(|it| it.to_string()),
        FieldValue::Date(date) => date.map(|it| format!("{}-{}-{}", it.year(), it.month(), it.day())),
        FieldValue::DateTime(_) => None,
    };
    let mut fields = Vec::from_iter(record.into_iter().filter_map(|(key, value)| Some((key, text(value)?))));
    // They come in a hash map's order.
    fields.sort();
    fields.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn parts(shape: shapefile::Shape) -> Vec<Part> {
    use shapefile::Shape::*;
    match shape {
        Point(point) => points(&[point]),
        PointM(point) => points(&[point]),
        PointZ(point) => points(&[point]),
        Multipoint(all) => points(all.points()),
        MultipointM(all) => points(all.points()),
        MultipointZ(all) => points(all.points()),
        Polyline(all) => lines(all.parts()),
        PolylineM(all) => lines(all.parts()),
        PolylineZ(all) => lines(all.parts()),
        Polygon(all) => rings(all.rings()),
        PolygonM(all) => rings(all.rings()),
        PolygonZ(all) => rings(all.rings()),
        NullShape | Multipatch(_) => Vec::new(),
    }
}

fn places(points: &[impl HasXY]) -> Vec<DVec2> {
    points.iter().map(|point| DVec2::new(point.x(), point.y())).collect()
}

fn points(all: &[impl HasXY]) -> Vec<Part> {
    places(all).into_iter().map(|at| (GeoShape::Point, vec![vec![at]])).collect()
}

fn lines(all: &[Vec<impl HasXY>]) -> Vec<Part> {
    all.iter().map(|line| (GeoShape::Line, vec![places(line)])).collect()
}

fn rings(all: &[PolygonRing<impl HasXY>]) -> Vec<Part> {
    let of_kind = |is_outer: bool| {
        let own = all.iter().filter(|ring| matches!(ring, PolygonRing::Outer(_)) == is_outer);
        Vec::from_iter(own.map(|ring| places(ring.points())))
    };
    // Some writers wind outlines the wrong way, which makes them holes.
    match (of_kind(true), of_kind(false)) {
        (outlines, holes) if outlines.is_empty() => polygons(holes, Vec::new()),
        (outlines, holes) => polygons(outlines, holes),
    }
}
