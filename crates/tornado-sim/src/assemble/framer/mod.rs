//! The framer: from any plan to the walls, floors and roof of a timber building.

mod envelope;
mod floors;
mod partitions;
mod roof;
mod skeleton;
mod spec;
mod walls;

pub(super) use envelope::frame_envelope;
pub(crate) use floors::is_raised;
pub(crate) use walls::garage_door;

use super::builder::{Builder, Colour, GROUND, PlaneAxes};
use crate::{
    model::{Building, Component, Connection, Depth, Exposure, FailureMode, Part},
    scene::Roof,
    support::{
        polygon::{self, Polygon},
        random::scatter,
    },
};
use glam::{DVec2, DVec3, Vec3};
use skeleton::Side;
use spec::{Sheeting, StyleSpec};
use std::ops::Range;

/// In metres: a sheet's thickness, and how far its covering stands off it.
const THICKNESS: f64 = 0.04;
const RELIEF: f64 = 0.005;
/// A section has up to so many bays.
const BAYS: usize = 3;
/// In m². A smaller sheet crumbles.
const SCRAP: f32 = 0.15;
/// So many of the shortest sides are tried as gables.
const MOST_GABLES: usize = 12;
/// The shares that a wall gains from each that it meets, and from each part of the roof or the floor on top of it.
const BESIDE: f32 = 0.15;
const ABOVE: f32 = 0.4;
const RAW_BOARD: Colour = [0.76, 0.62, 0.42];

struct Framer<'a> {
    builder: &'a mut Builder,
    building: &'a Building,
    spec: StyleSpec,
    plan: Vec<DVec2>,
    sides: Vec<Side>,
    /// The plan with its overhang.
    eaves: Vec<DVec2>,
    gables: Vec<bool>,
    /// The plan as the roof's faces share it out, by side.
    shares: Vec<Vec<Polygon>>,
    /// The section that is the whole building.
    whole: u32,
}

/// A section of wall.
struct Wall {
    section: u32,
    /// The side that an outer one lies along.
    side: Option<usize>,
    ends: [DVec2; 2],
}

/// A section of roof or of floor.
struct Diaphragm {
    section: u32,
    middle: DVec2,
}

pub(super) fn frame(builder: &mut Builder, building: &Building) {
    let mut framer = Framer::new(builder, building);
    framer.found();
    let (mut below, mut floor) = (Vec::new(), Vec::new());
    for storey in 0..building.storeys {
        let mut walls = framer.raise_walls(storey, &below);
        walls.extend(framer.add_partitions(storey, &floor));
        floor = if storey + 1 < building.storeys {
            framer.lay_floor(storey + 1, &walls)
        } else {
            framer.raise_roof(&walls)
        };
        framer.brace(&walls, &floor);
        below = walls;
    }
}

fn flat(place: DVec2, y: f64) -> DVec3 {
    DVec3::new(place.x, y, place.y)
}

/// Cuts a stretch into equal parts of about `size`, and gives the places between them and at both ends.
fn divide([low, high]: [f64; 2], size: f64) -> Vec<f64> {
    let count = ((high - low) / size).round().max(1.0);
    (0..=count as u32).map(|index| low + (high - low) * f64::from(index) / count).collect()
}

/// Deals so many bays evenly into sections.
fn sections_of(bays: usize) -> impl Iterator<Item = Range<usize>> {
    let count = bays.div_ceil(BAYS);
    (0..count).map(move |index| index * bays / count..(index + 1) * bays / count)
}

fn nearest(lids: &[Diaphragm], to: DVec2, count: usize) -> impl Iterator<Item = u32> + use<> {
    let mut all = Vec::from_iter(lids.iter().map(|lid| (lid.middle.distance_squared(to), lid.section)));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().take(count).map(|(_, section)| section)
}

impl<'a> Framer<'a> {
    fn new(builder: &'a mut Builder, building: &'a Building) -> Self {
        let plan = Vec::from_iter(building.plan.iter().copied().map(DVec2::from));
        let (mut spec, sides) = (StyleSpec::of(building, -polygon::area(&plan)), Side::all(&plan));
        vary(&mut spec, builder);
        let wider = [spec.overhang, 0.08].into_iter().find_map(|by| Some((by, skeleton::widened(&plan, by)?)));
        let (overhang, eaves) = wider.unwrap_or_else(|| (0.0, plan.clone()));
        let gables = skeleton::choose_gables([&plan, &eaves], wanted_gables(building, &sides));
        place_stations(builder, &plan, spec.storey * f64::from(building.storeys) + 1.0);

        let is_anchored = building.is_anchored.unwrap_or(builder.chance(spec.anchored));
        let outline = sides.iter().map(|side| side.length).sum::<f64>() * f64::from(building.storeys);
        // A broad building has footings inside it too.
        let length = outline.max(-polygon::area(&plan) / 2.5) * builder.scatter(0.2);
        let [pull, shear] = spec.anchors[usize::from(!is_anchored)].map(|hold| (hold * length) as f32);
        let whole = builder.section(GROUND, Connection::Anchorage { pull, shear }, DVec3::ZERO);
        let shares = skeleton::faces(&plan, &gables);
        Self { builder, building, spec: StyleSpec { overhang, ..spec }, plan, sides, eaves, gables, shares, whole }
    }

    fn level(&self, storey: u8) -> f64 {
        f64::from(storey) * self.spec.storey
    }

    /// A member of its section, unless it is a scrap. One that has no covering has this colour.
    fn sheet(
        &mut self,
        plane: &PlaneAxes,
        parts: &[Polygon],
        sheeting: Sheeting,
        colour: Option<Colour>,
    ) -> Option<Component> {
        let (Sheeting { surface, mass, strength, toughness }, sheet) =
            (sheeting, Component::sheet(plane, parts, THICKNESS)?);
        let (area, depth) = (f64::from(sheet.area), colour.map_or(Depth::Covered, |_| Depth::Outside));
        let [mass, hold, toughness] =
            [mass * area, strength * area * self.builder.scatter(0.2), toughness].map(|it| it as f32);
        let sheet = Component {
            mass,
            hold,
            toughness,
            is_member: true,
            ..sheet.painted(surface, colour.unwrap_or(RAW_BOARD), depth)
        };
        Some(if sheet.area < SCRAP { sheet.intangible(FailureMode::Crumbles) } else { sheet })
    }

    /// Covers a sheet with a patch, or with one on each half of a long one. `rims` are for the lower and the upper half.
    fn cover(
        &mut self,
        carrier: u32,
        plane: &PlaneAxes,
        parts: &[Polygon],
        (covering, colour): (Sheeting, Colour),
        rims: [Vec3; 2],
    ) {
        let Component { section, half, look, .. } = self.builder.layout.components[carrier as usize];
        let cut = if half.y < 0.8 { -1e9 } else { f64::from(look.pattern.y) };
        for ([low, high], rim) in [[-1e9, cut], [cut, 1e9]].into_iter().zip(rims) {
            let own = polygon::crop(parts, DVec2::new(-1e9, low), DVec2::new(1e9, high));
            let Some(mut patch) = Component::sheet(&plane.moved(RELIEF), &own, 0.001) else { continue };
            // Neighbours were nailed and have weathered alike, so they peel together.
            let cell = (patch.centre / 3.0).floor().as_ivec3().to_array().map(|it| it as u64);
            let shared =
                scatter(0.3, &mut cell.into_iter().fold(self.builder.layout_random(), |it, index| it.stream(index)));
            patch.hold = (covering.strength * shared * self.builder.scatter(0.3)) as f32 * patch.area;
            patch.half += Vec3::new(1.0, 1.0, 0.0) * RELIEF as f32;
            let patch = patch.painted(covering.surface, colour, Depth::Outside).intangible(FailureMode::Rides(carrier));
            self.builder
                .add(section, Component { part: Part::Covering, exposure: Exposure::Covering { rim }, ..patch });
        }
    }

    /// The outer walls that lie along or near a stretch of a side, or else the nearest.
    fn walls_under(&self, walls: &[Wall], side: usize, [low, high]: [f64; 2]) -> smallvec::SmallVec<[u32; 4]> {
        let gap = |wall: &Wall| {
            let [start, end] = wall.ends.map(|end| self.sides[side].own(end).x);
            (start - high).max(low - end)
        };
        let own = walls.iter().filter(|wall| wall.side == Some(side));
        let least = own.clone().map(gap).fold(f64::MAX, f64::min).max(1.0);
        own.filter(|wall| gap(wall) <= least).map(|wall| wall.section).collect()
    }

    /// A wall is held up by those that it meets, and far more by the roof or the floor on top of it.
    fn brace(&mut self, walls: &[Wall], lids: &[Diaphragm]) {
        for wall in walls {
            let meets = |other: &&Wall| {
                let is_near = wall.ends.iter().any(|&end| polygon::distance_to_edge(other.ends, end) < 0.3);
                other.section != wall.section && other.side.is_some() == wall.side.is_some() && is_near
            };
            let beside = walls.iter().filter(meets).take(3).map(|other| (other.section, BESIDE));
            let above = nearest(lids, wall.ends[0].midpoint(wall.ends[1]), 2).map(|lid| (lid, ABOVE));
            self.builder.edit(wall.section).braces = beside.chain(above).collect();
        }
    }
}

/// No two are built alike.
fn vary(spec: &mut StyleSpec, builder: &mut Builder) {
    let [coverings, deck, seats, walls] = [0.22, 0.14, 0.26, 0.22].map(|deviation| builder.scatter(deviation));
    [&mut spec.siding, &mut spec.roofing].into_iter().flatten().for_each(|covering| covering.strength *= coverings);
    spec.deck.strength *= deck;
    spec.seats = spec.seats.map(|hold| hold * seats);
    spec.wall_strength *= walls;
}

fn wanted_gables(building: &Building, sides: &[Side]) -> impl Iterator<Item = usize> {
    let may_be = |&index: &usize| !building.has_ridge_along_x || sides[index].along.x.abs() < 0.5;
    let mut wanted = Vec::from_iter((0..sides.len()).filter(may_be).filter(|_| building.roof == Roof::Gable));
    // Rounded, so that equal sides keep their order.
    wanted.sort_by_key(|&index| (sides[index].length * 100.0).round() as u32);
    wanted.into_iter().take(MOST_GABLES)
}

/// On a grid at the roof's height, against which pressure coefficients are given.
fn place_stations(builder: &mut Builder, plan: &[DVec2], height: f64) {
    let [low, high] = polygon::extremes(plan);
    let [xs, zs] = [0, 1].map(|axis| divide([low[axis], high[axis]], ((high - low)[axis] / 6.0).max(6.0)));
    for (x, z) in xs.windows(2).flat_map(|x| zs.windows(2).map(move |z| (x, z))) {
        builder.layout.stations.push(DVec3::new(x[0].midpoint(x[1]), height, z[0].midpoint(z[1])).as_vec3());
    }
}
