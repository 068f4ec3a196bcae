//! `tornado tracks`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::json;
use tornado_export::{Failure, words};
use tornado_sim::scene::LatLon;
use tornado_sim::{Files, Track};

use super::{geography, setup};
use crate::console;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  tornado tracks 2020_torn.csv --date 2020-03 --rating 3..5
  tornado tracks 2011_torn.csv --near 37.08,-94.51 --within 20
  tornado view my-town.osm --track 2011_torn.csv:296616 --here";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The SPC's or Storm Events' CSV, or lines in KML, KMZ, GeoJSON or a shapefile
    file: PathBuf,
    /// Only those of a year, a month or a day, or of a range of them, as in 2020-03 or 1999..2011-05-22
    #[arg(long, value_name = "WHEN", value_parser = parse_dates)]
    date: Option<RangeInclusive<String>>,
    /// Only those of a rating or a range of them, as in 4 or 3..5
    #[arg(long, value_name = "EF", value_parser = parse_ratings)]
    rating: Option<RangeInclusive<u8>>,
    /// Only those with this name, state, county or town, as far as the file gives them
    #[arg(long, value_name = "WORDS")]
    place: Option<String>,
    /// Only those that passed near a place, in degrees
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = parse_place)]
    near: Option<LatLon>,
    /// How near, in kilometres
    #[arg(long, value_name = "KM", default_value_t = 25.0, requires = "near", value_parser = setup::number_in(0.0..=5000.0))]
    within: f64,
    /// Print one JSON object in place of the list
    #[arg(long)]
    json: bool,
}

pub fn tracks(args: &Args) -> Result<(), Failure> {
    let (all, warnings) = Track::read_all(&args.file, &Files::default())?;
    let chosen = Vec::from_iter(all.iter().filter(|track| args.admits(track)));
    if args.json {
        let tracks = chosen.iter().map(|it| {
            let Track { id, name, date, rating, width, seconds, points, .. } = it;
            json!({ "id": id, "name": name, "date": date, "rating": rating, "length": it.length().round(),
                "width": width.map(f64::round), "seconds": seconds, "points": points })
        });
        return console::print_json(&json!({ "tracks": Vec::from_iter(tracks), "warnings": warnings }));
    }
    setup::warn(&warnings);
    let table = Table {
        headings: &["Id", "Date", "Name or place", "Start", "Rating", "km long", "m wide", "Minutes"],
        word_columns: 5,
        rows: chosen.iter().map(|track| cells(track)).collect(),
        key: "Send one with --track FILE:ID.",
    };
    let count = format!("{} of {}.", words::count(chosen.len() as u64), words::counted(all.len() as u64, "track"));
    console::print(if chosen.is_empty() { count } else { format!("{table} {count}") })
}

fn cells(track: &Track) -> Vec<String> {
    let (LatLon { lat, lon }, plain) = (track.points[0], |text: &str| text.replace(char::is_control, " "));
    vec![
        plain(&track.id),
        track.date.clone().unwrap_or_default(),
        plain(&track.name).chars().take(40).collect(),
        format!("{lat:.3},{lon:.3}"),
        track.rating.map(|rating| format!("EF{rating}")).unwrap_or_default(),
        format!("{:.1}", track.length() / 1000.0),
        track.width.map(|width| format!("{width:.0}")).unwrap_or_default(),
        track.seconds.map(|seconds| words::trimmed(seconds / 60.0, 1)).unwrap_or_default(),
    ]
}

impl Args {
    fn admits(&self, track: &Track) -> bool {
        let words = |text: &str| {
            Vec::from_iter(
                text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase),
            )
        };
        self.date.as_ref().is_none_or(|dates| track.date.as_ref().is_some_and(|date| dates.contains(date)))
            && self.rating.as_ref().is_none_or(|ratings| track.rating.is_some_and(|rating| ratings.contains(&rating)))
            && self.place.as_ref().is_none_or(|place| words(place).iter().all(|word| words(&track.name).contains(word)))
            && self.near.is_none_or(|place| track.distance_to(place) <= 1000.0 * self.within)
    }
}

/// The ends of `A..B`, of which either may be left out, or `A` twice.
fn ends(text: &str) -> [&str; 2] {
    text.split_once("..").unwrap_or((text, text)).into()
}

fn parse_dates(text: &str) -> Result<RangeInclusive<String>, String> {
    let date = |text: &str, mut parts: [u32; 3]| {
        let given = Vec::from_iter(text.split(['-', '/']).filter(|it| !it.is_empty()).map(|it| it.trim().parse().ok()));
        (given.len() <= 3).then_some(())?;
        parts.iter_mut().zip(given).try_for_each(|(part, own)| own.map(|own| *part = own))?;
        let [year, month, day] = parts;
        ((1000..=9999).contains(&year) && month <= 12 && day <= 31).then(|| format!("{year}-{month:02}-{day:02}"))
    };
    let [from, to] = ends(text);
    let range = date(from, [1000, 1, 1]).zip(date(to, [9999, 12, 31])).map(|(from, to)| from..=to);
    range
        .filter(|it| !it.is_empty())
        .ok_or_else(|| "give a year, a month or a day with the year first, as in 2020-03-03, or FROM..TO".into())
}

fn parse_ratings(text: &str) -> Result<RangeInclusive<u8>, String> {
    let rating = |text: &str, open: u8| {
        if text.is_empty() { Some(open) } else { text.trim_start_matches(['E', 'F', 'e', 'f']).parse().ok() }
    };
    let [from, to] = ends(text);
    let range = rating(from, 0).zip(rating(to, 5)).map(|(from, to)| from..=to);
    range.filter(|it| !it.is_empty() && *it.end() <= 5).ok_or_else(|| "give a rating from 0 to 5, or FROM..TO".into())
}

fn parse_place(text: &str) -> Result<LatLon, String> {
    let [lat, lon] = geography::numbers(text)?;
    let place = (lat.abs() <= 85.0 && lon.abs() <= 180.0).then_some(LatLon { lat, lon });
    place.ok_or_else(|| "give the latitude first and then the longitude, as in 37.08,-94.51".into())
}
