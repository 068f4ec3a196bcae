//! What a map says of the things that are built from it.

use crate::scene::LatLon;
use serde::{Deserialize, Serialize};
use std::{fmt, sync::Arc};

/// A building, a street or the like, as a [map](crate::scene::Map) gave it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapFeature {
    /// What it was taken for.
    pub kind: FeatureKind,
    /// The source's own, or else its number in its file, from 0.
    pub id: String,
    /// Its name on the map.
    pub name: Option<String>,
    /// A building's outline and then its courtyards, or one point, just as they were given. Empty for streets and the ground.
    pub outline: Vec<Vec<LatLon>>,
    /// Where it was built, as `[x, z]` in metres: rings, or a line if it has a `width`.
    pub plan: Vec<Vec<[f64; 2]>>,
    /// Of a street or a stream, in metres.
    pub width: Option<f64>,
    /// Whose map it is.
    pub credit: Option<Arc<str>>,
}

/// What something on a map was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FeatureKind {
    /// A house, or flats of up to three storeys.
    House,
    /// A garage that stands by itself.
    Garage,
    /// A shed.
    Shed,
    /// A mobile home.
    MobileHome,
    /// A barn.
    Barn,
    /// A shop, a warehouse or the like, with a flat roof.
    Shop,
    /// A building that is not modelled, such as a tower block. It stands as a fixed obstacle.
    Block,
    /// A tree.
    Tree,
    /// A power pole.
    Pole,
    /// A fence.
    Fence,
    /// A street or a road.
    Street,
    /// A footway, a drive, a track or a railway.
    Path,
    /// A lake, a river or a stream.
    Water,
    /// Ground with trees on it.
    Wood,
    /// A car park.
    Parking,
}

impl fmt::Display for FeatureKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
