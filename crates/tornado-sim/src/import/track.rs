//! Recorded tornadoes, as the US National Weather Service publishes them.

use super::geo::{self, Feature, GeoShape, Query, Tags};
use crate::{
    Error, Files, Result,
    scene::{LatLon, length_of},
    support::text::{self, quoted},
};
use itertools::Itertools;
use std::path::Path;

/// In metres.
const MILE: f64 = 1609.344;
const YARD: f64 = 0.9144;
/// A line that is shorter than this stands for a start alone.
const SHORTEST: f64 = 50.0;
/// In seconds.
const DAY: f64 = 86_400.0;

/// A recorded tornado.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// What picks it from its file: the file's own number, with its year before it where numbers come again.
    pub id: String,
    /// Its name, or else its state, county and town, as far as they are given.
    pub name: String,
    /// As in `2011-05-22`, in the file's own time zone.
    pub date: Option<String>,
    /// On the Enhanced Fujita scale, or the older Fujita scale.
    pub rating: Option<u8>,
    /// Of its damage at the widest, in metres.
    pub width: Option<f64>,
    /// How long it lasted.
    pub seconds: Option<f64>,
    /// Two or more, from its start.
    pub points: Vec<LatLon>,
    /// Whether the file gives only its start. It is then taken to go north-east, as most do.
    pub(crate) is_heading_guessed: bool,
    /// The file's own number.
    number: String,
}

impl Track {
    /// All the tornadoes in a file, and warnings. It reads the SPC's and Storm Events' CSV, KML, KMZ, GeoJSON and shapefiles.
    pub fn read_all(file: impl AsRef<Path>, files: &Files) -> Result<(Vec<Self>, Vec<String>)> {
        let (file, query) = (file.as_ref(), Query::of(is_a_tornado));
        let mut layer = geo::read(file, files, &query)?;
        // OpenStreetMap has no storms, but the outline of a lake may be a line with no tags.
        layer.features.retain(|it| !it.id().starts_with("way/"));
        let records = layer.features.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.tags, &b.tags));
        let mut tracks = Vec::from_iter(records.map(Self::new));
        if tracks.is_empty() {
            let hint = "A track is a line, or a row with the latitude and longitude of its start";
            return Err(
                Error::input(format!("it has no tornado's track{}. {hint}", layer.left_out.aside())).in_file(file)
            );
        }
        tell_apart(&mut tracks);
        layer.warnings.extend(layer.left_out.in_words().map(|words| format!("{}: {words}", file.display())));
        Ok((tracks, layer.warnings))
    }

    /// The one that has this id or this name. A file of one needs neither.
    pub(crate) fn read(file: &Path, id: Option<&str>, files: &Files) -> Result<Self> {
        let tracks = Self::read_all(file, files)?.0;
        let wanted = id.map(|id| id.trim().to_lowercase());
        let by = |key: fn(&Self) -> &str| {
            Vec::from_iter(tracks.iter().filter(|it| wanted.as_ref().is_none_or(|id| key(it).to_lowercase() == *id)))
        };
        let found = [by(|it| &it.id), by(|it| &it.number), by(|it| &it.name)].into_iter().find(|it| !it.is_empty());
        let cause = match (found.as_deref(), id) {
            (Some(&[only]), _) => return Ok(only.clone()),
            (Some(all), _) => {
                let ids = all.iter().take(5).map(|it| quoted(&it.id)).join(", ");
                let of_id = id.map(|id| format!(" called {}", quoted(id))).unwrap_or_default();
                format!("it has {} tracks{of_id}; give the `id` of one, such as {ids}", all.len())
            }
            (None, id) => format!("it has no track called {}{}", quoted(id.unwrap_or_default()), likely(&tracks, id)),
        };
        Err(Error::input(format!("{cause}. `tornado tracks` lists them")).in_file(file))
    }

    /// From a record's parts.
    fn new(parts: &[Feature]) -> Self {
        let tags = &*parts[0].tags;
        let mut points = Vec::from_iter(parts.iter().flat_map(|it| &it.rings[0]).map(|&at| LatLon::of(at)));
        // The SPC's own shapefiles and their copies draw a line to 0°, 0° where the end is unknown.
        points.retain(|&at| at != LatLon::default());
        let start = points.first().copied().unwrap_or_default();
        let is_heading_guessed = length(&points) < SHORTEST;
        if is_heading_guessed {
            let miles = tags.amount(&["len", "tor_length", "length"]).unwrap_or(0.0);
            let side = (miles * MILE).clamp(100.0, 4e5) / 2_f64.sqrt();
            points = vec![start, start.unproject([side, -side])];
        }
        let event = tags.get("event_id");
        let is_name = |text: &&str| text.parse::<f64>().is_err();
        let number = tags.get("om").or(event.filter(|it| !is_name(it))).or(tags.get("objectid"));
        let number = number.map_or_else(|| parts[0].id(), String::from);
        let places = [&["state_abbr", "st", "state"][..], &["cz_name_str", "cz_name"], &["begin_location"]];
        let place = || places.iter().filter_map(|keys| tags.any(keys)).join(", ");
        Self {
            id: number.clone(),
            name: event.filter(is_name).or(tags.get("name")).map_or_else(place, String::from),
            date: date(tags).map(|[year, month, day]| format!("{year:04}-{month:02}-{day:02}")),
            rating: rating(tags),
            width: tags.amount(&["width_m"]).or(tags.amount(&["wid", "tor_width", "width"]).map(|it| it * YARD)),
            seconds: duration(tags),
            points,
            is_heading_guessed,
            number,
        }
    }

    /// Along its points, in metres.
    pub fn length(&self) -> f64 {
        length(&self.points)
    }

    /// How near it comes to a place, in metres.
    pub fn distance_to(&self, place: LatLon) -> f64 {
        let ends = self.points.iter().map(|&at| glam::DVec2::from(place.project(at))).tuple_windows();
        ends.map(|(a, b)| crate::support::polygon::distance_to_edge([a, b], glam::DVec2::ZERO)).fold(f64::MAX, f64::min)
    }
}

/// The SPC lists a tornado again for each state that it crossed, and Storm Events has other weather too.
fn is_a_tornado(shape: GeoShape, tags: &Tags) -> bool {
    let is_track = shape == GeoShape::Line || shape == GeoShape::Point && tags.any(&["slat", "begin_lat"]).is_some();
    let is_whole = tags.get("sg").is_none_or(|segment| segment.parse() == Ok(1.0));
    let is_tornado = tags.get("event_type").is_none_or(|kind| kind.eq_ignore_ascii_case("tornado"));
    is_track && is_whole && is_tornado && tags.any(&["highway", "building", "waterway", "power"]).is_none()
}

fn length(points: &[LatLon]) -> f64 {
    length_of(&Vec::from_iter(points.iter().map(|&at| points[points.len() / 2].project(at))))
}

fn likely(tracks: &[Track], id: Option<&str>) -> String {
    let names = Vec::from_iter(tracks.iter().map(|it| it.name.to_lowercase()));
    let nearest = id.and_then(|id| text::nearest(id, names.iter().map(String::as_str)));
    let track = names.iter().position(|name| Some(name.as_str()) == nearest).map(|index| &tracks[index]);
    track.map(|it| format!("; did you mean {}?", quoted(&it.name))).unwrap_or_default()
}

/// The SPC counts from 1 again in each year, and a few numbers come twice within one.
fn tell_apart(tracks: &mut [Track]) {
    if !tracks.iter().map(|it| &it.id).all_unique() {
        for track in tracks.iter_mut() {
            track.date.iter().for_each(|date| track.id = format!("{}-{}", &date[..4], track.number));
        }
    }
    let mut counts = rustc_hash::FxHashMap::default();
    for track in tracks {
        let count = counts.entry(track.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            track.id += &format!(".{count}");
        }
    }
}

/// From such as `EF3`, `F3` or `3`.
fn rating(tags: &Tags) -> Option<u8> {
    let keys = ["tor_f_scale", "efscale", "efnum", "mag", "rating", "ef"];
    let digits =
        |key| tags.get(key)?.trim_start_matches(['E', 'F', 'e', 'f', ' ']).trim_end_matches('+').parse::<f64>().ok();
    keys.into_iter().filter_map(digits).find(|rating| (0.0..=5.0).contains(rating)).map(|rating| rating as u8)
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The Damage Assessment Toolkit counts milliseconds since 1970.
fn instant(text: &str) -> Option<time::UtcDateTime> {
    let milliseconds = text.parse::<i64>().ok().filter(|it| it.unsigned_abs() > 1 << 30)?;
    time::UtcDateTime::from_unix_timestamp(milliseconds / 1000).ok()
}

fn date(tags: &Tags) -> Option<[u32; 3]> {
    let whole = |key| tags.amount(&[key]).map(|it| it as u32);
    let of_spc = || Some([whole("yr")?, whole("mo")?, whole("dy")?]);
    let of_bulk = || whole("begin_yearmonth").zip(whole("begin_day")).map(|(it, day)| [it / 100, it % 100, day]);
    let written = || {
        let text = tags.any(&["starttime", "stormdate", "begin_date", "date"])?;
        match (instant(text), &numbers(text)[..]) {
            (Some(it), _) => Some([it.year().unsigned_abs(), u8::from(it.month()).into(), it.day().into()]),
            (_, &[year @ (1000..), month, day, ..] | &[month, day, year @ (1000..), ..]) => Some([year, month, day]),
            _ => None,
        }
    };
    of_spc().or_else(of_bulk).or_else(written).filter(|&[year, month, day]| year < 10_000 && month <= 12 && day <= 31)
}

/// In seconds, from such as `1259`, `12:59:00`, or a date with a time.
fn time_of_day(text: &str) -> Option<f64> {
    let [hours, minutes, seconds] = match (instant(text), text.find(':')) {
        (Some(it), _) => [it.hour(), it.minute(), it.second()].map(u32::from),
        (_, Some(colon)) => {
            let (hours, rest) = (*numbers(&text[..colon]).last()?, numbers(&text[colon..]));
            let hours = if text.ends_with("PM") {
                hours % 12 + 12
            } else if text.ends_with("AM") {
                hours % 12
            } else {
                hours
            };
            [hours, *rest.first()?, rest.get(1).copied().unwrap_or(0)]
        }
        _ => text.parse().ok().map(|it: u32| [it / 100, it % 100, 0])?,
    };
    Some(3600.0 * f64::from(hours) + 60.0 * f64::from(minutes) + f64::from(seconds))
}

fn duration(tags: &Tags) -> Option<f64> {
    let [start, end] = [["starttime", "begin_time", "time"], ["endtime", "end_time", "etime"]]
        .map(|keys| time_of_day(tags.any(&keys)?));
    Some((end? - start?).rem_euclid(DAY)).filter(|&seconds| seconds > 0.0 && seconds < DAY / 4.0)
}
