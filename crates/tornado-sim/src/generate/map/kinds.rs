//! What kind of building stands on a plot: by its tags, or else by its size, its shape and its neighbours.

use super::plots::{Neighbours, Plot};
use crate::{
    import::{damage_points::indicator, geo::Tags},
    model::FeatureKind::{self, *},
    scene::Roof,
};
use glam::DVec2;

/// The keys that name a building's kind, the best first.
pub(super) const KEYS: [&str; 5] = ["building", "class", "type", "subtype", "use"];
const KINDS: [(FeatureKind, &str); 7] = [
    (
        House,
        "house detached semidetached_house terrace bungalow residential apartments cabin farm dormitory dwelling_house",
    ),
    (Garage, "garage garages"),
    (Shed, "shed hut allotment_house kiosk"),
    (MobileHome, "static_caravan mobile_home mobile-home trailer manufactured"),
    (Barn, "barn farm_auxiliary stable cowshed sty greenhouse agricultural hangar"),
    (Shop, "shop retail commercial supermarket warehouse industrial service office restaurant"),
    (
        Block,
        "church cathedral chapel mosque synagogue temple religious school university college education hospital medical \
         civic public government fire_station train_station transportation parking stadium grandstand tower silo \
         storage_tank water_tower bunker castle block",
    ),
];
/// In metres: a storey from floor to floor, and the highest roof that three storeys of timber have.
pub(super) const STOREY: f64 = 3.2;
const TALLEST: f64 = 13.0;
/// In m².
const LARGEST_FRAME: f64 = 2500.0;
const LARGEST_HOUSE: f64 = 450.0;
const LARGEST_GARAGE: f64 = 70.0;
const LARGEST_SHED: f64 = 25.0;

fn tagged(tags: &Tags) -> Option<FeatureKind> {
    let by_key = |key| KINDS.iter().find(|(_, words)| tags.is(&[key], words)).map(|&(kind, _)| kind);
    let surveyed = indicator(tags).map(|indicator| match indicator {
        1 => Barn,
        3 | 4 => MobileHome,
        2 | 5 | 6 => House,
        _ => Shop,
    });
    surveyed.or_else(|| KEYS.into_iter().find_map(by_key))
}

/// For one that is only a point, in metres.
pub(super) fn usual_size(tags: &Tags) -> DVec2 {
    DVec2::from(match tagged(tags) {
        Some(Garage) => [6.5, 6.0],
        Some(Shed) => [4.0, 3.0],
        Some(MobileHome) => [18.0, 4.3],
        Some(Barn) => [12.0, 8.0],
        Some(Shop | Block) => [22.0, 14.0],
        _ => [13.0, 8.5],
    })
}

pub(super) fn levels(tags: &Tags) -> Option<f64> {
    tags.amount(&["building:levels", "num_floors", "levels", "storeys", "stories", "floors"])
        .map(|it| it.ceil().min(200.0))
}

pub(super) fn height(tags: &Tags) -> Option<f64> {
    tags.length(&["height", "building:height", "height_m"]).or(tags.amount(&["height_ft"]).map(|feet| feet * 0.3048))
}

pub(super) fn material(tags: &Tags, values: &str) -> bool {
    tags.is(&["building:material", "building:facade:material", "facade_material", "material"], values)
}

pub(super) fn roof(tags: &Tags) -> Option<Roof> {
    Some(match tags.any(&["roof:shape", "roof_shape", "roof"])?.to_lowercase().as_str() {
        "flat" | "skillion" => Roof::Flat,
        "hip" | "hipped" | "pyramidal" | "mansard" | "dome" | "cone" | "half-hipped" | "half_hipped" => Roof::Hip,
        _ => Roof::Gable,
    })
}

pub(super) fn kind_of(plot: &Plot, neighbours: &Neighbours) -> FeatureKind {
    let (tags, DVec2 { x: length, y: width }) = (&plot.thing.feature.tags, plot.oblong.size);
    let is_tall = levels(tags).map_or_else(|| height(tags).is_some_and(|it| it > TALLEST), |levels| levels > 3.0);
    let is_heavy = material(tags, "concrete reinforced_concrete cement_block stone sandstone limestone glass steel");
    if is_tall || is_heavy || plot.area > LARGEST_FRAME || length > 200.0 || plot.region.len() > 1 {
        return Block;
    }
    let is_plain = plot.area > 0.88 * plot.oblong.area() && neighbours.party_wall.is_none();
    let is_low = levels(tags).unwrap_or(1.0) < 2.0 && height(tags).unwrap_or(0.0) < 5.0;
    match tagged(tags) {
        // A double-wide one is built as a house.
        Some(MobileHome) if width > 6.0 || length > 28.0 => House,
        Some(kind) => kind,
        None if plot.area < LARGEST_SHED => Shed,
        None if is_low && is_plain && (3.4..5.6).contains(&width) && (3.0 * width..28.0).contains(&length) => {
            MobileHome
        }
        None if is_low && plot.area < LARGEST_GARAGE && neighbours.has_larger && neighbours.party_wall.is_none() => {
            Garage
        }
        None if is_plain
            && plot.area > 220.0
            && (1..=4).contains(&neighbours.count)
            && !neighbours.has_larger
            && length < 45.0 =>
        {
            Barn
        }
        None if plot.area > LARGEST_HOUSE || tags.any(&["shop", "amenity", "office"]).is_some() => Shop,
        None => House,
    }
}
