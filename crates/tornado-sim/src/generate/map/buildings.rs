//! From a plot and its kind to what the framer builds there, and which way that faces.

use super::{
    Item, PlannedObject,
    kinds::{self, STOREY},
    occupancy::Occupancy,
    outline::{self, OrientedRect},
    plots::{Neighbours, Plot},
    projected::guesses_at,
};
use crate::{
    generate::buildings::{BRICKS, SHINGLES, SIDINGS, pick},
    import::geo::Tags,
    model::{Building, FeatureKind, Monolith, Style},
    scene::{Barn, House, MobileHome, Roof, WallCladding, plan_of},
    support::random::Random,
};
use glam::DVec2;

/// In metres. A house further from a street does not face it.
pub(super) const FRONTAGE: f64 = 45.0;
const RENDERS: [[f64; 3]; 4] = [[0.8, 0.76, 0.68], [0.72, 0.71, 0.69], [0.62, 0.38, 0.3], [0.85, 0.83, 0.79]];

pub(super) fn item(plot: &Plot, neighbours: &Neighbours, room: &Occupancy) -> Item {
    let kind = kinds::kind_of(plot, neighbours);
    let axes = OrientedRect::along(&plot.region[0], -front(plot, kind, neighbours, room).perp());
    let own = Vec::from_iter(plot.region.iter().map(|ring| Vec::from_iter(ring.iter().map(|&at| axes.own(at)))));
    let (tags, guess) = (&*plot.thing.feature.tags, &mut guesses_at(axes.centre));
    let work = match kind {
        FeatureKind::Block => PlannedObject::Block(block(&own, tags, guess), axes),
        _ => PlannedObject::Building(
            building(kind, footprint(&own[0], axes, plot.area), neighbours, (plot, axes), guess),
            axes,
        ),
    };
    Item { work, feature: Some(plot.thing.label(kind, &plot.region)) }
}

/// Toward a street, or else away from its nearest neighbour. A terrace's and a long building's front is never an end.
fn front(plot: &Plot, kind: FeatureKind, neighbours: &Neighbours, room: &Occupancy) -> DVec2 {
    let OrientedRect { centre, along, size } = plot.oblong;
    let kerb = room.nearest_kerb(centre, FRONTAGE + size.x / 2.0).map(|kerb| kerb - centre);
    let wanted = kerb.or(neighbours.nearest.map(|way| -way)).unwrap_or(DVec2::Y);
    let axis = match neighbours.party_wall {
        _ if kind == FeatureKind::MobileHome => along.perp(),
        Some(wall) if kind == FeatureKind::House => wall,
        _ if kerb.is_some() && wanted.dot(along).abs() > wanted.perp_dot(along).abs() => along,
        _ => along.perp(),
    };
    axis * wanted.dot(axis).signum()
}

/// What the framer would refuse becomes a rectangle of the same area.
fn footprint(ring: &[DVec2], axes: OrientedRect, area: f64) -> Vec<[f64; 2]> {
    let listed = |ring: &[DVec2]| Vec::from_iter(ring.iter().map(|at| ((*at * 100.0).round() / 100.0).to_array()));
    let plain = || listed(&OrientedRect { centre: DVec2::ZERO, along: DVec2::X, ..axes }.of_area(area).ring());
    Some(listed(ring)).filter(|it| plan_of(it).is_ok()).unwrap_or_else(plain)
}

fn colour(tags: &Tags, keys: &[&str]) -> Option<[f64; 3]> {
    let [red, green, blue, _] = csscolorparser::parse(tags.any(keys)?).ok()?.to_rgba8();
    // Mappers name pure colours, which no wall has.
    Some([red, green, blue].map(|part| 0.15 + 0.75 * f64::from(part) / 255.0))
}

fn wall_colour(tags: &Tags) -> Option<[f64; 3]> {
    colour(tags, &["building:colour", "building:color", "facade_color"])
}

fn block(rings: &[Vec<DVec2>], tags: &Tags, guess: &mut Random) -> Monolith {
    let height = kinds::height(tags).or(kinds::levels(tags).map(|levels| levels * STOREY + 0.6));
    let usual = if kinds::material(tags, "brick") { BRICKS[0] } else { pick(&RENDERS, guess) };
    Monolith {
        rings: rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect(),
        roof: outline::triangles(&rings.to_vec()).into_iter().map(|it| it.map(Into::into)).collect(),
        height: height.unwrap_or(2.0 * STOREY + 0.6).clamp(2.0, 900.0),
        drop: 0.0,
        colour: wall_colour(tags).unwrap_or(usual),
        has_windows: !tags.is(&kinds::KEYS, "silo storage_tank water_tower bunker warehouse industrial stadium"),
    }
}

fn building(
    kind: FeatureKind,
    footprint: Vec<[f64; 2]>,
    neighbours: &Neighbours,
    (plot, axes): (&Plot, OrientedRect),
    guess: &mut Random,
) -> Building {
    let tags = &*plot.thing.feature.tags;
    let is_terraced = kind == FeatureKind::House && neighbours.party_wall.is_some();
    let is_brick = match kinds::material(tags, "brick wood timber_framing plastic vinyl metal plaster") {
        true => kinds::material(tags, "brick"),
        false => {
            guess.below(4)
                < [(FeatureKind::House, 1), (FeatureKind::Shop, 2)].iter().find(|it| it.0 == kind).map_or(0, |it| it.1)
        }
    };
    let roof = kinds::roof(tags).unwrap_or(match kind {
        FeatureKind::Shop => Roof::Flat,
        _ if plot.area > 600.0 || plot.oblong.size.y > 20.0 => Roof::Flat,
        FeatureKind::House if !is_terraced && guess.below(3) == 0 => Roof::Hip,
        _ => Roof::Gable,
    });
    let house = House {
        footprint: Some(footprint),
        storeys: Some(storeys(kind, tags, roof, is_terraced, guess)),
        roof: Some(roof),
        walls: Some(if is_brick { WallCladding::Brick } else { WallCladding::Siding }),
        garage: Some(
            kind == FeatureKind::Garage || kind == FeatureKind::House && axes.size.x > 11.0 && guess.below(2) == 0,
        ),
        // A broad roof at the usual pitch would tower over its walls.
        pitch: guess
            .between(22.0, 34.0)
            .min(290.0 / if is_terraced { axes.size.y } else { plot.oblong.size.y })
            .max(15.0),
        colour: wall_colour(tags).unwrap_or(pick(if is_brick { &BRICKS } else { &SIDINGS }, guess)),
        roof_colour: colour(tags, &["roof:colour", "roof:color", "roof_color"]).unwrap_or(pick(&SHINGLES, guess)),
        ..House::default()
    };
    let framed = Building { has_ridge_along_x: is_terraced, ..Building::house(&house) };
    match kind {
        FeatureKind::Garage if framed.storeys == 1 => Building { style: Style::Garage, ..framed },
        FeatureKind::Barn => Building {
            plan: framed.plan,
            pitch: framed.pitch,
            has_ridge_along_x: false,
            ..Building::barn(&Barn::default())
        },
        FeatureKind::MobileHome => {
            let [length, width] = axes.size.max(DVec2::new(4.0, 2.4)).into();
            Building::mobile_home(&MobileHome { length, width, tied_down: None, colour: house.colour })
        }
        _ => framed,
    }
}

/// A height is to the top of the roof.
fn storeys(kind: FeatureKind, tags: &Tags, roof: Roof, is_terraced: bool, guess: &mut Random) -> u8 {
    let attic = if roof == Roof::Flat { 0.6 } else { 2.0 };
    let by_height = kinds::height(tags).map(|height| ((height - attic) / 2.9).round());
    let is_two =
        kind == FeatureKind::House && (is_terraced || tags.is(&kinds::KEYS, "apartments") || guess.below(5) == 0);
    kinds::levels(tags).or(by_height).unwrap_or(if is_two { 2.0 } else { 1.0 }).clamp(1.0, 3.0) as u8
}
