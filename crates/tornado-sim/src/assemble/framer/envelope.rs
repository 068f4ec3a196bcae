//! Framing the walls and the roofs that a model already has.

use super::{
    ABOVE, BAYS, BESIDE, Diaphragm, Framer, Side, THICKNESS,
    roof::{RAFTER, rim},
    sections_of, skeleton,
    walls::STUD,
};
use crate::{
    assemble::{
        GRAVITY,
        builder::{Builder, GROUND, PlaneAxes},
    },
    model::{
        Building, Component, Connection, Exposure, FailureMode, NO_JOINT, Part, Surface,
        fitting::{self, Block, Envelope, Room, SideTile},
    },
    support::{
        bounds::Bounds,
        polygon::{self, Polygon},
        sets::Sets,
    },
};
use glam::{DQuat, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};
use std::collections::BTreeMap;

/// In metres. Studs stand this far behind a wall's face, which clears its windows.
const REVEAL: f64 = 0.13;
/// Things this near to each other touch, and a wall that starts lower than this stands on the ground.
const TOUCHING: f64 = 0.3;
const PLINTH: f64 = 1.2;
/// In kg/m² of a lump's largest face, and in newtons and in joules for each kilogram of it.
const LUMP: [f64; 3] = [30.0, 30.0, 4.0];

/// A section of the envelope, or of a floor.
struct Placed {
    section: u32,
    is_wall: bool,
    bounds: Bounds,
    /// The middle of its lowest edge.
    foot: DVec3,
}

/// The builder's bearers become what never moves, then each side's tiles, and then the lumps.
pub(in crate::assemble) fn frame_envelope(builder: &mut Builder, building: &Building, envelope: &Envelope) {
    let (mut framer, mut placed) = (Framer::new(builder, building), Vec::new());
    framer.spec.bay = envelope.bay;
    let speck = Block { centre: [0.0; 3], rotation: DQuat::IDENTITY.into(), sides: [0.01; 3] };
    let plinth = Component::of_block(&speck, Surface::Concrete, building.colour).intangible(FailureMode::Stays);
    let plinth = framer.builder.add(GROUND, Component { part: Part::Foundation, ..plinth });
    framer.builder.bearers.push(plinth);
    for (side, parent) in envelope.sides.iter().zip(framer.parents(&envelope.sides)) {
        framer.raise_side(side, parent, &mut placed);
    }
    envelope.lumps.iter().for_each(|lump| framer.add_lump(lump, &placed));
    envelope.rooms.iter().for_each(|room| framer.fill_room(room, !envelope.has_interior, &mut placed));
    placed.iter().for_each(|own| framer.link(own, &placed));
}

fn plane_of(side: &fitting::Side) -> PlaneAxes {
    let [x, y] = side.axes();
    PlaneAxes { origin: side.origin.into(), x, y }
}

fn outline_of(tile: &SideTile) -> Polygon {
    tile.outline.iter().copied().map(DVec2::from).collect()
}

fn bounds_of<'a>(plane: &PlaneAxes, tiles: impl IntoIterator<Item = &'a SideTile>) -> Bounds {
    Bounds::around(tiles.into_iter().flat_map(|tile| &tile.outline).map(|&corner| plane.at(corner.into(), 0.0)))
}

/// With their distances from a place, the nearest first.
fn by_distance<'a>(all: impl Iterator<Item = &'a Placed>, from: DVec3) -> Vec<(f64, u32)> {
    let mut all = Vec::from_iter(all.map(|it| (it.bounds.gap(Bounds::around([from])), it.section)));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

impl Framer<'_> {
    /// For each side, what its sections hang on. Slopes that meet are one roof, which can lift off whole.
    fn parents(&mut self, sides: &[fitting::Side]) -> Vec<u32> {
        let slopes = (0..).zip(sides).filter(|(_, side)| side.is_roof());
        let slopes = Vec::from_iter(slopes.map(|(index, side)| (index, bounds_of(&plane_of(side), &side.tiles))));
        let (mut sets, mut roofs) = (Sets::default(), BTreeMap::new());
        sets.reset(sides.len());
        for (&(a, first), &(b, second)) in itertools::iproduct!(&slopes, &slopes) {
            _ = (first.gap(second) < TOUCHING).then(|| sets.join(a, b));
        }
        let mut roof = |index| {
            *roofs
                .entry(sets.root(index))
                .or_insert_with(|| self.builder.section(self.whole, Connection::Roof, DVec3::ZERO))
        };
        let parents = Vec::from_iter((0..).zip(sides).map(|(index, side)| side.is_roof().then(|| roof(index))));
        parents.into_iter().map(|roof| roof.unwrap_or(self.whole)).collect()
    }

    fn raise_side(&mut self, side: &fitting::Side, parent: u32, placed: &mut Vec<Placed>) {
        let (plane, first) = (plane_of(side), self.builder.bearers.len());
        let columns =
            Vec::from_iter(sections_of(side.tiles.iter().map(|tile| usize::from(tile.cell[0]) + 1).max().unwrap_or(0)));
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, &SideTile { cell: [column, row], .. }) in side.tiles.iter().enumerate() {
            let row = usize::from(row) / if side.is_roof() { BAYS } else { 1 };
            groups.entry((row, columns.partition_point(|own| own.end <= column.into()))).or_default().push(index);
        }
        self.builder.bearers.resize(first + side.tiles.len(), 0);
        let edges = polygon::extremes(&Vec::from_iter(side.tiles.iter().flat_map(outline_of)));
        for group in groups.into_values() {
            let tiles = Vec::from_iter(group.iter().map(|&index| &side.tiles[index]));
            placed.push(self.add_section(side, parent, &tiles));
            let (section, mut joints) = (placed[placed.len() - 1].section, BTreeMap::new());
            for (index, tile) in group.into_iter().zip(tiles) {
                let joints = [0, 1]
                    .map(|end| *joints.entry(u32::from(tile.cell[0]) + end).or_insert_with(|| self.builder.joint()));
                self.builder.bearers[first + index] =
                    self.add_tile(section, &plane, tile, side.is_roof().then_some(edges), joints);
                self.add_timbers(section, &plane, tile, side.is_roof(), joints);
            }
        }
    }

    fn add_section(&mut self, side: &fitting::Side, parent: u32, tiles: &[&SideTile]) -> Placed {
        let (plane, [low, high]) =
            (plane_of(side), polygon::extremes(&Vec::from_iter(tiles.iter().copied().flat_map(outline_of))));
        let area: f64 = tiles.iter().map(|tile| polygon::area(&outline_of(tile)) * tile.solidity).sum();
        let (span, foot) = (high.x - low.x, plane.at(low.with_x(low.x.midpoint(high.x)), 0.0));
        let section = if side.is_roof() {
            // The ceiling is not seen, but its weight holds the roof down.
            let by_area = self.spec.seats[1] + GRAVITY * self.spec.ceiling.unwrap_or(0.0);
            let pull = (self.spec.seats[0] * span + by_area * area * side.normal[1]) * self.builder.scatter(0.15);
            self.builder.section(parent, Connection::Seat { pull: pull as f32 }, foot)
        } else {
            self.wall_section(parent, &plane, [low.x, high.x], self.spec.wall_strength * area / span)
        };
        Placed { section, is_wall: !side.is_roof(), bounds: bounds_of(&plane, tiles.iter().copied()), foot }
    }

    /// A tile of a roof comes with the `edges` of its slope. Returns its sheet, which its shingles follow.
    fn add_tile(
        &mut self,
        section: u32,
        plane: &PlaneAxes,
        tile: &SideTile,
        edges: Option<[DVec2; 2]>,
        joints: [u32; 2],
    ) -> u32 {
        let (parts, &Building { colour, roof_colour, .. }) = ([outline_of(tile)], self.building);
        let [low, high] = polygon::extremes(&parts[0]);
        let rim_of = |low, high| rim(plane.x.xz(), edges.unwrap_or_default(), [low, high], TOUCHING);
        let (sheeting, part, exposure, colour) = match edges {
            Some(_) => (self.spec.deck, Part::RoofSheet, Exposure::Roof { rim: rim_of(low, high) }, None),
            None if tile.is_solid() => (self.spec.wall, Part::Wall, Exposure::Wall, Some(colour)),
            None => (self.spec.wall, Part::Other, Exposure::Plate, Some(colour)),
        };
        let Some(sheet) = self.sheet(plane, &parts, sheeting, colour) else { return 0 };
        let [mass, area, hold] = [sheet.mass, sheet.area, sheet.hold].map(|it| it * tile.solidity as f32);
        let sheet = self.builder.add(section, Component { part, joints, exposure, mass, area, hold, ..sheet });
        if let Some(roofing) = self.spec.roofing.filter(|_| edges.is_some()) {
            let middle = low.y.midpoint(high.y);
            self.cover(
                sheet,
                plane,
                &parts,
                (roofing, roof_colour),
                [rim_of(low, high.with_y(middle)), rim_of(low.with_y(middle), high)],
            );
        }
        self.builder.skin_from(sheet);
        sheet
    }

    /// A rafter, or else a stud and a plate, as far as they fit behind the tile.
    fn add_timbers(&mut self, section: u32, plane: &PlaneAxes, tile: &SideTile, is_roof: bool, joints: [u32; 2]) {
        let (outline, inset) = (outline_of(tile), 0.2);
        let [low, high] = polygon::extremes(&outline);
        let (side, part, depth) =
            if is_roof { (RAFTER, Part::Truss, THICKNESS + 0.03) } else { (STUD, Part::Frame, REVEAL) };
        let across = |outline: &[DVec2], at: f64| match polygon::crossings_at(outline, at)[..] {
            [from, to] if to - from > 4.0 * inset => Some([from + inset, to - inset].map(|end| DVec2::new(at, end))),
            _ => None,
        };
        let upright = across(&outline, if is_roof { low.x.midpoint(high.x) } else { low.x + inset });
        let level = across(&Polygon::from_iter(outline.iter().map(|it| it.yx())), high.y - inset).filter(|_| !is_roof);
        let all = [(upright, [joints[0], NO_JOINT]), (level.map(|ends| ends.map(|it| it.yx())), joints)];
        for (ends, joints) in
            all.into_iter().filter_map(|(ends, joints)| Some((ends.filter(|_| tile.is_solid())?, joints)))
        {
            let ends = ends.map(|end| plane.at(end, -depth - side / 2.0));
            self.builder.add(section, self.builder.timber(ends, side, part, joints));
        }
    }

    /// It goes when the nearest section does, or when the wind gets in.
    fn add_lump(&mut self, block: &Block, placed: &[Placed]) {
        let section = by_distance(placed.iter(), block.centre.into()).first().map_or(self.whole, |it| it.1);
        let area = block.sides[0] * block.sides[1];
        let [mass, hold, toughness] = [1.0, LUMP[1], LUMP[2]].map(|share| (share * LUMP[0] * area) as f32);
        let lump =
            Component::of_block(block, Surface::Paint, self.building.colour).with_drag(Exposure::Furniture, area);
        let lump = self.builder.add(section, Component { mass, hold, toughness, ..lump });
        self.builder.bearers.push(lump);
    }

    fn fill_room(
        &mut self,
        &Room { corners: [low, high], storeys }: &Room,
        has_partitions: bool,
        placed: &mut Vec<Placed>,
    ) {
        self.plan = [low, [low[0], high[1]], high, [high[0], low[1]]].map(DVec2::from).into();
        (self.sides, self.shares) = (Side::all(&self.plan), skeleton::faces(&self.plan, &[false; 4]));
        self.found();
        let slopes = placed.iter().filter(|it| !it.is_wall);
        let (roof, mut floor) = (
            Vec::from_iter(slopes.map(|it| Diaphragm { section: it.section, middle: it.bounds.centre().xz() })),
            Vec::new(),
        );
        for storey in 0..storeys {
            let walls = if has_partitions { self.add_partitions(storey, &floor) } else { Vec::new() };
            floor = if storey + 1 < storeys { self.lay_floor(storey + 1, &[]) } else { Vec::new() };
            self.brace(&walls, if floor.is_empty() { &roof } else { &floor });
            placed.extend(floor.iter().map(|&Diaphragm { section, middle }| {
                let foot = super::flat(middle, self.level(storey + 1));
                Placed { section, is_wall: false, bounds: Bounds::around([foot]), foot }
            }));
        }
    }

    /// Each stands only on what starts lower, so nothing can hold itself up.
    fn link(&mut self, own: &Placed, all: &[Placed]) {
        let lower = all.iter().filter(|it| it.foot.y < own.foot.y - TOUCHING && (own.is_wall || it.is_wall));
        let (lower, reach) = (by_distance(lower, own.foot), if own.is_wall { 0.05 } else { 1.0 });
        let supports = lower.iter().take(4).take_while(|it| it.0 <= lower[0].0 + reach && own.foot.y > PLINTH);
        self.builder.edit(own.section).supports = supports.map(|it| it.1).collect();
        if own.is_wall {
            let meets = |it: &&Placed| it.is_wall && it.section != own.section && it.bounds.gap(own.bounds) < TOUCHING;
            let above = by_distance(all.iter().filter(|it| !it.is_wall), own.foot.with_y(own.bounds.high.y));
            let beside = all.iter().filter(meets).take(3).map(|it| (it.section, BESIDE));
            self.builder.edit(own.section).braces =
                beside.chain(above.iter().take(2).map(|it| (it.1, ABOVE))).collect();
        }
    }
}
