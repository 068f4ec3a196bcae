//! A town from a map.

use super::RoofJoints;
use crate::Files;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The buildings, streets, water, woods and power lines of a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Map {
    /// One file or a list: OpenStreetMap XML or PBF, GeoJSON, a shapefile, KML or a CSV of points, zipped or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100), extend("x-or" = "string"))]
    pub file: Vec<PathBuf>,
    /// In place of `file`: an invented town by a river, with so many blocks along each side.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1, max = 40))]
    pub invented: Option<u32>,
    /// Whether to add likely trees, cars, drives, fences and poles.
    pub dress: bool,
    /// The part to build, as `[south, west, north, east]`. By default, all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 4]", inner(range(min = -180, max = 180)), extend("x-unit" = "°"))]
    pub area: Option<[f64; 4]>,
    /// The files' coordinate system, in place of what they say: a code such as `EPSG:32615`, a PROJ string, or `local` for
    /// metres east and north of the origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub crs: Option<String>,
    /// What holds every roof down. By default the seed chooses, as in a `suburb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "RoofJoints")]
    pub roof_joints: Option<RoofJoints>,
    /// The credit that pictures and files carry. By default, what the files show of their source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub credit: Option<String>,
}

impl Default for Map {
    fn default() -> Self {
        Self { file: Vec::new(), invented: None, dress: true, area: None, crs: None, roof_joints: None, credit: None }
    }
}

impl Map {
    /// The endings of the names that only maps have.
    #[doc(hidden)]
    pub const EXTENSIONS: &[&str] =
        &["osm", "pbf", "geojson", "geojsonl", "geojsons", "geojsonseq", "shp", "kml", "kmz"];

    /// All that is in one file.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: vec![file.into()], ..Self::default() }
    }

    /// By its name or, where other files have such names too, by how it starts.
    pub(in crate::scene) fn is_map(path: &Path, files: &Files) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let signs: &[&str] = match extension.as_str() {
            "json" | "ndjson" | "xml" | "" => &["\"feature", "<osm", "\"osm3s\""],
            "zip" => &[".shp", ".shx", ".dbf", ".prj", ".cpg", ".osm", "json", ".kml"],
            "csv" | "tsv" => &["lat"],
            other => {
                return Self::EXTENSIONS.contains(&other) || other == "gz" && files.start_of(path).is_ok_and(is_gzip);
            }
        };
        let start = crate::support::text::decode(&files.start_of(path).unwrap_or_default()).to_lowercase();
        signs.iter().any(|sign| start.contains(sign))
    }

    /// Whether its coordinates are measured from the scene's origin.
    pub(crate) fn is_local(&self) -> bool {
        self.invented.is_some() || self.crs.as_ref().is_some_and(|crs| crs.eq_ignore_ascii_case("local"))
    }

    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        if self.file.is_empty() == self.invented.is_none() {
            return Some(("file", "a map needs either a `file`, such as `file = \"town.osm\"`, or `invented`".into()));
        }
        let [south, west, north, east] = self.area?;
        let is_sound = -90.0 <= south && south < north && north <= 90.0 && west < east;
        let cause = "give south, west, north and east in that order, as in `area = [37.05, -94.54, 37.08, -94.48]`";
        (!is_sound).then(|| ("area", cause.into()))
    }
}

fn is_gzip(start: Vec<u8>) -> bool {
    start.starts_with(b"\x1f\x8b")
}
