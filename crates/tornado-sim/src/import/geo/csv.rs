//! Tables with a place in each row: lists of points, and of storms with their two ends.

use super::{GeoShape, Tags, damaged, feature::number, sink::Sink, source::Source};
use crate::{Error, Result, support::text};
use csv::StringRecord;
use glam::DVec2;

/// The Storm Prediction Center's columns, which its older files do not name. The last came later.
const SPC: &str =
    "om,yr,mo,dy,date,time,tz,st,stf,stn,mag,inj,fat,loss,closs,slat,slon,elat,elon,len,wid,ns,sn,sg,f1,f2,f3,f4,fc";
/// The names of x and of y, the best first.
const START: [&[&str]; 2] = [
    &["slon", "begin_lon", "startlon", "start_lon", "lon", "longitude", "long", "lng", "x", "easting"],
    &["slat", "begin_lat", "startlat", "start_lat", "lat", "latitude", "y", "northing"],
];
const END: [&[&str]; 2] = [&["elon", "end_lon", "endlon"], &["elat", "end_lat", "endlat"]];
/// A title or a note may take so many rows.
const MOST_ABOVE_HEADER: usize = 20;

pub(super) fn read(source: &Source, sink: &mut Sink) -> Result<()> {
    let text = text::decode(&source.whole()?);
    let found =
        [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| Some((separator, find_header(&text, separator)?)));
    let Some((separator, (header, first))) = found else {
        return Err(Error::input("this is no map, and no table with the columns `lat` and `lon`"));
    };
    for row in rows(&text, separator).skip(first) {
        let row = row.map_err(damaged)?;
        let tags = Tags::from_iter(header.iter().map(String::as_str).zip(&row));
        if tags.is_empty() || row[0].starts_with('#') || names(&row) == header {
            continue;
        }
        let part = place(&tags, START).map(|start| match place(&tags, END) {
            Some(end) => (GeoShape::Line, vec![vec![start, end]]),
            None => (GeoShape::Point, vec![vec![start]]),
        });
        sink.add(tags, Vec::from_iter(part))?;
    }
    Ok(())
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    reader.from_reader(text.as_bytes()).into_records()
}

/// In small letters, and without units or marks.
fn names(row: &StringRecord) -> Vec<String> {
    let bare =
        |cell: &str| cell.split(['(', '[']).next().unwrap_or(cell).trim_matches([' ', '"', '#']).replace(' ', "_");
    row.iter().map(|cell| bare(cell).to_lowercase()).collect()
}

/// The columns' names, and the number of the first row of data.
fn find_header(text: &str, separator: u8) -> Option<(Vec<String>, usize)> {
    let known = |header: &str, index| Some((header.split(',').map(String::from).collect(), index));
    rows(text, separator).take(MOST_ABOVE_HEADER).map_while(|row| row.ok()).enumerate().find_map(|(index, row)| {
        let (names, are_numbers) = (names(&row), row.iter().take(4).all(|cell| number(cell).is_some()));
        match row.len() {
            _ if START.iter().all(|axis| names.iter().any(|name| axis.contains(&name.as_str()))) => {
                Some((names, index + 1))
            }
            28 | 29 if are_numbers => known(SPC, index),
            2 if are_numbers && index == 0 => known("lat,lon", index),
            _ => None,
        }
    })
}

/// Zeros stand for unknown.
fn place(tags: &Tags, [x, y]: [&[&str]; 2]) -> Option<DVec2> {
    let at = DVec2::new(number(tags.any(x)?)?, number(tags.any(y)?)?);
    (at != DVec2::ZERO || tags.get("x").is_some()).then_some(at)
}
