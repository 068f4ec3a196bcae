//! What a map's feature is, by its shape and its tags.

use crate::import::{
    damage_points::indicator,
    geo::{GeoShape, Tags},
};

/// The keys by which OpenStreetMap says that something is other than a building.
const OTHER_KEYS: [&str; 16] = [
    "@id",
    "amenity",
    "landuse",
    "natural",
    "leisure",
    "highway",
    "boundary",
    "place",
    "building:part",
    "power",
    "man_made",
    "barrier",
    "waterway",
    "railway",
    "aeroway",
    "fclass",
];
/// Where Geofabrik's shapefiles and Overture have what OpenStreetMap has under several keys.
pub(super) const CLASSES: [&str; 3] = ["fclass", "class", "subtype"];
const STREETS: &str = "motorway trunk primary secondary tertiary motorway_link trunk_link primary_link secondary_link \
                       tertiary_link residential unclassified living_street road busway";
const PATHS: &str = "service footway path cycleway pedestrian track bridleway steps driveway parking_aisle alley";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Building,
    Street,
    Path,
    Railway,
    Water,
    Wood,
    Parking,
    Tree,
    Fence,
    Pole,
    Tower,
    /// On poles, and on poles or towers.
    MinorLine,
    MajorLine,
}

pub(super) fn is_wanted(shape: GeoShape, tags: &Tags) -> bool {
    class_of(shape, tags).is_some()
}

/// What has no tag that tells is a building, or as a line a street.
pub(super) fn class_of(shape: GeoShape, tags: &Tags) -> Option<Class> {
    let is = |key, values| tags.is(&[key], values) || tags.is(&CLASSES, values);
    let is_building =
        tags.get("building").is_some() && !tags.is(&["building"], "no") || tags.is(&["fclass"], "building");
    let is_untagged = OTHER_KEYS.iter().chain(&["building"]).all(|key| tags.get(key).is_none());
    let is_hidden =
        tags.is(&["tunnel", "is_underground"], "yes t true culvert") || tags.is(&["location"], "underground");
    Some(match shape {
        _ if is_hidden => return None,
        GeoShape::Point | GeoShape::Polygon if is_building => Class::Building,
        GeoShape::Polygon if is("natural", "water") || is("landuse", "reservoir") || is("waterway", "riverbank") => {
            Class::Water
        }
        GeoShape::Polygon if tags.is(&CLASSES, "lake pond river") || is("leisure", "swimming_pool") => Class::Water,
        GeoShape::Polygon if is("natural", "wood") || is("landuse", "forest orchard") => Class::Wood,
        GeoShape::Polygon if tags.is(&["amenity", "fclass"], "parking") => Class::Parking,
        GeoShape::Line if is_building => return None,
        GeoShape::Line if is("highway", PATHS) => Class::Path,
        GeoShape::Line if is("highway", STREETS) => Class::Street,
        GeoShape::Line if is("railway", "rail light_rail") => Class::Railway,
        GeoShape::Line if is("waterway", "river stream canal") => Class::Water,
        GeoShape::Line if is("natural", "tree_row") => Class::Tree,
        GeoShape::Line if is("barrier", "fence") => Class::Fence,
        GeoShape::Line if is("power", "minor_line") => Class::MinorLine,
        GeoShape::Line if is("power", "line") => Class::MajorLine,
        GeoShape::Line if is_untagged && tags.any(&["efscale", "om", "tor_f_scale"]).is_none() => Class::Street,
        GeoShape::Point if is("natural", "tree") || matches!(indicator(tags), Some(27 | 28)) => Class::Tree,
        GeoShape::Point
            if is("power", "pole") || is("man_made", "utility_pole") || matches!(indicator(tags), Some(24..=26)) =>
        {
            Class::Pole
        }
        GeoShape::Point if tags.is(&["power"], "tower") => Class::Tower,
        GeoShape::Point | GeoShape::Polygon if is_untagged => Class::Building,
        _ => return None,
    })
}
