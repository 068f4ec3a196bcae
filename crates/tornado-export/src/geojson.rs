//! Results that go back on a map, as GeoJSON in WGS 84.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use tornado_sim::scene::LatLon;
use tornado_sim::{BuildingDamage, World};

use crate::buildings::{Buildings, Row};
use crate::swath::Band;
use crate::{Failure, rating};

pub fn is_wanted(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["geojson", "json"].iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Refuses a world that is nowhere.
pub fn origin_of(world: &World) -> Result<LatLon, Failure> {
    world.scene().origin.ok_or_else(|| {
        Failure::input(
            "a .geojson or .json file needs a place on the Earth. Give the scene a map, or `origin = { lat = 36.17, lon = -85.58 }`; \
             or write a table to a .csv file",
        )
    })
}

/// Each feature is its properties and its geometry, and takes a line.
pub fn write<P: Serialize>(
    mut out: impl Write,
    credit: Option<&str>,
    features: impl Iterator<Item = (P, Value)>,
) -> io::Result<()> {
    let credit = credit.map(|credit| format!(r#""attribution":{},"#, json!(credit))).unwrap_or_default();
    write!(out, r#"{{"type":"FeatureCollection",{credit}"features":["#)?;
    for (index, (properties, geometry)) in features.enumerate() {
        let feature = json!({ "type": "Feature", "properties": properties, "geometry": geometry });
        write!(out, "{}\n{feature}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]}}")
}

pub fn write_buildings(out: impl Write, buildings: &Buildings, credit: Option<&str>) -> io::Result<()> {
    write(out, credit, buildings.listed.iter().map(|building| (Row::new(building), geometry_of(building))))
}

/// Its outline as the map gave it, or else its middle.
pub fn geometry_of(building: &BuildingDamage) -> Value {
    let outline = building.feature.as_ref().map_or(&[][..], |feature| &feature.outline);
    let point = |at: LatLon| json!({ "type": "Point", "coordinates": [at.lon, at.lat] });
    match outline.first().map(Vec::as_slice) {
        Some(&[only]) => point(only),
        Some(_) => json!({ "type": "Polygon", "coordinates": polygon(outline.iter().cloned()) }),
        None => building.place.map(tidy).map_or(Value::Null, point),
    }
}

pub fn write_swath(out: impl Write, bands: &[Band], origin: LatLon) -> io::Result<()> {
    let feature = |&Band { rating, ref polygons }: &Band| {
        let degrees = |ring: &Vec<[f64; 2]>| ring.iter().map(|&at| tidy(origin.unproject(at))).collect();
        let polygons = Vec::from_iter(polygons.iter().map(|rings| polygon(rings.iter().map(degrees))));
        let [least, most] =
            [rating, rating + 1].map(|it| rating::thresholds().get(it).map(|it| (it * 10.0).round() / 10.0));
        let properties =
            json!({ "rating": format!("EF{rating}"), "ef": rating, "least_gust": least, "most_gust": most });
        (properties, json!({ "type": "MultiPolygon", "coordinates": polygons }))
    };
    write(out, None, bands.iter().map(feature))
}

/// To a centimetre.
pub fn tidy(place: LatLon) -> LatLon {
    let [lat, lon] = [place.lat, place.lon].map(|degrees| (degrees * 1e7).round() / 1e7);
    LatLon { lat, lon }
}

/// As the standard has it: closed, with the outline counter-clockwise and the holes clockwise.
fn polygon(rings: impl Iterator<Item = Vec<LatLon>>) -> Vec<Vec<[f64; 2]>> {
    let wound = |(index, mut ring): (usize, Vec<LatLon>)| {
        ring.extend(ring.first().copied().filter(|first| Some(first) != ring.last()));
        let turning: f64 =
            ring.windows(2).map(|it| (it[0].lon - it[1].lon) * (it[0].lat + it[1].lat - 2.0 * ring[0].lat)).sum();
        if (turning > 0.0) != (index == 0) {
            ring.reverse();
        }
        ring.iter().map(|at| [at.lon, at.lat]).collect()
    };
    rings.enumerate().map(wound).collect()
}
