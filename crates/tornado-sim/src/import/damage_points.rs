//! What surveyors found, from the Damage Assessment Toolkit.

use super::geo::{self, Feature, GeoShape, Query, Tags};
use crate::{Error, Files, Result, scene::LatLon};
use itertools::Itertools;
use std::path::Path;

/// One thing that a survey lists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct DamagePoint {
    /// As a map of the same file names what it builds there.
    pub id: String,
    /// Where it is.
    pub place: LatLon,
    /// Its damage indicator on the Enhanced Fujita scale. A house is 2.
    pub indicator: u8,
    /// Its degree of damage.
    pub degree: u8,
}

impl DamagePoint {
    /// The points of a GeoJSON, shapefile, KML or CSV file that have `damage` and `dod`, each once, and warnings.
    pub fn read_all(file: impl AsRef<Path>, files: &Files) -> Result<(Vec<Self>, Vec<String>)> {
        let is_wanted = |shape, tags: &Tags| shape == GeoShape::Point && figures(tags).is_some();
        let (file, query) = (file.as_ref(), Query::of(is_wanted));
        let mut layer = geo::read(file, files, &query)?;
        let points = Vec::from_iter(layer.features.iter().filter_map(Self::new).unique_by(|it| it.id.clone()));
        if points.is_empty() {
            let cause = "it has no damage points. Each needs the Damage Assessment Toolkit's fields `damage` and `dod`";
            return Err(Error::input(cause).in_file(file));
        }
        layer.warnings.extend(layer.left_out.in_words().map(|words| format!("{}: {words}", file.display())));
        Ok((points, layer.warnings))
    }

    fn new(feature: &Feature) -> Option<Self> {
        let [indicator, degree] = figures(&feature.tags)?;
        Some(Self { id: feature.id(), place: LatLon::of(feature.rings[0][0]), indicator, degree })
    }
}

fn figures(tags: &Tags) -> Option<[u8; 2]> {
    Some([indicator(tags)?, tags.amount(&["dod"]).filter(|&degree| degree <= 12.0)? as u8])
}

/// `None` unless these are a survey's tags.
pub(crate) fn indicator(tags: &Tags) -> Option<u8> {
    tags.get("dod").and(tags.amount(&["damage"])).map(|indicator| indicator as u8)
}
