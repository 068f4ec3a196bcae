//! The roof, with its ceiling and its gables.

use super::{Diaphragm, Framer, Side, THICKNESS, Wall, divide, flat, nearest, sections_of, skeleton, walls::STUD};
use crate::{
    assemble::builder::{Colour, PlaneAxes},
    model::{Component, ComponentKind, Connection, Depth, Exposure, FailureMode, NO_JOINT, Part, Style, Surface},
    scene::Roof,
    support::polygon::{self, Polygon},
};
use glam::{DQuat, DVec2, DVec3, Vec3};

/// In metres: the side of a rafter, about a sheet's length up the slope, and the most that a roof rises.
pub(super) const RAFTER: f64 = 0.08;
const SHEET_LENGTH: f64 = 2.4;
const HIGHEST: f64 = 5.5;
/// The width of the strip along a roof's edges that has the strongest suction, in metres.
const RIM: f64 = 0.9;
const FASCIA: Colour = [0.93, 0.93, 0.9];
const INSULATION: Colour = [0.93, 0.62, 0.62];

/// One face of the roof.
struct Slope {
    index: usize,
    /// Along the eave.
    side: Side,
    plane: PlaneAxes,
    /// In that plane.
    parts: Vec<Polygon>,
    bounds: [DVec2; 2],
    /// Of its pitch.
    cosine: f64,
    /// How far along it its wall starts.
    shift: f64,
}

impl Slope {
    fn rim(&self, low: DVec2, high: DVec2) -> Vec3 {
        rim(self.side.along, self.bounds, [low, high], 0.01)
    }
}

/// For a stretch of a slope that has these `bounds`, and whose eave runs `along`. Within `slack` of an edge, it is at that.
pub(super) fn rim(along: DVec2, bounds: [DVec2; 2], [low, high]: [DVec2; 2], slack: f64) -> Vec3 {
    let share = |axis: usize| {
        let reaches = [low[axis] - bounds[0][axis], bounds[1][axis] - high[axis]].map(|gap| f64::from(gap < slack));
        // The flow comes over a ridge less sharply than over an eave.
        (reaches[1] * [1.0, 0.5][axis] - reaches[0]) * (RIM / (high - low)[axis]).min(1.0)
    };
    flat(along * share(0) - along.perp() * share(1), 0.0).clamp_length_max(1.0).as_vec3()
}

impl Framer<'_> {
    pub(super) fn raise_roof(&mut self, walls: &[Wall]) -> Vec<Diaphragm> {
        let faces = skeleton::faces(&self.eaves, &self.gables);
        let deepest = faces.iter().flatten().flatten().fold(1.0, |most: f64, at| most.max(at.y));
        let pitch = if self.building.roof == Roof::Flat { 0.0 } else { self.building.pitch.to_radians() };
        let (rise, roof) =
            (libm::tan(pitch).min(HIGHEST / deepest), self.builder.section(self.whole, Connection::Roof, DVec3::ZERO));
        let mut lids = Vec::new();
        for (index, face) in faces.iter().enumerate().filter(|(_, face)| !face.is_empty()) {
            let slope = self.slope(index, face, rise);
            let cuts = divide(slope.bounds.map(|it| it.x), self.spec.bay);
            for bays in sections_of(cuts.len() - 1) {
                lids.extend(self.add_roof_section(roof, &slope, &cuts[bays.start..=bays.end], walls));
            }
        }
        for side in 0..self.sides.len() {
            self.close_eave(side, roof, rise, walls, &lids);
        }
        self.add_chimney(&lids);
        lids
    }

    /// The height of the deck's top, straight above a wall.
    fn eave_height(&self, rise: f64) -> f64 {
        self.level(self.building.storeys) + (RAFTER + THICKNESS) * (1.0 + rise * rise).sqrt()
    }

    fn slope(&self, index: usize, face: &[Polygon], rise: f64) -> Slope {
        let (side, cosine) = (Side::all(&self.eaves)[index], (1.0 + rise * rise).sqrt().recip());
        let origin = flat(side.start, self.eave_height(rise) - self.spec.overhang * rise);
        let plane = PlaneAxes::new(origin, flat(side.along, 0.0), flat(-side.outward(), rise));
        let parts =
            Vec::from_iter(face.iter().map(|part| part.iter().map(|at| at.with_y(at.y / cosine)).collect::<Polygon>()));
        let bounds = polygon::extremes(parts.iter().flatten());
        Slope { index, side, plane, parts, bounds, cosine, shift: side.own(self.plan[index]).x }
    }

    fn add_roof_section(&mut self, roof: u32, slope: &Slope, cuts: &[f64], walls: &[Wall]) -> Option<Diaphragm> {
        let span = [cuts[0], cuts[cuts.len() - 1]];
        let whole = Component::sheet(
            &slope.plane,
            &polygon::crop(&slope.parts, DVec2::new(span[0], 0.0), DVec2::new(span[1], 1e9)),
            0.0,
        )?;
        let eave = span.map(|along| along.clamp(0.0, slope.side.length));
        let seats =
            self.spec.seats[0] * (eave[1] - eave[0]) + self.spec.seats[1] * f64::from(whole.area) * slope.cosine;
        let pull = (seats * self.builder.scatter(0.15)) as f32;
        let section = self.builder.section(roof, Connection::Seat { pull }, whole.centre.into());
        self.builder.edit(section).supports =
            self.walls_under(walls, slope.index, span.map(|along| along - slope.shift));
        let mut joint = self.builder.joint();
        for (number, bay) in cuts.windows(2).enumerate() {
            let joints = [std::mem::replace(&mut joint, self.builder.joint()), joint];
            self.add_rafter(section, slope, bay[0].midpoint(bay[1]), joints[0], number % 2 == 0);
            self.add_deck(section, slope, [bay[0], bay[1]], joints);
        }
        self.add_fascia(section, slope, eave);
        self.add_ceiling(section, slope, span);
        Some(Diaphragm { section, middle: DVec2::new(whole.centre.x.into(), whole.centre.z.into()) })
    }

    fn add_rafter(&mut self, section: u32, slope: &Slope, along: f64, joint: u32, has_joist: bool) {
        let crossings = slope.parts.iter().flat_map(|part| polygon::crossings_at(part, along));
        let [low, high] = crossings.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        if high - low < 0.6 {
            return;
        }
        let ends = [low + 0.05, high - 0.05].map(|up| slope.plane.at(DVec2::new(along, up), -THICKNESS - RAFTER / 2.0));
        self.builder.add(section, self.builder.timber(ends, RAFTER, Part::Truss, [joint, NO_JOINT]));
        let depths = [(low * slope.cosine).max(self.spec.overhang + THICKNESS), high * slope.cosine - 0.02];
        if has_joist && self.building.roof != Roof::Flat && depths[1] - depths[0] > 1.0 {
            let height = self.level(self.building.storeys) + STUD / 2.0;
            let ends = depths.map(|depth| flat(slope.side.at(DVec2::new(along, depth)), height));
            self.builder.add(section, self.builder.timber(ends, STUD, Part::Truss, [joint, NO_JOINT]));
        }
    }

    fn add_deck(&mut self, section: u32, slope: &Slope, [left, right]: [f64; 2], joints: [u32; 2]) {
        let (roofing, colour) = (self.spec.roofing, self.building.roof_colour);
        for row in divide(slope.bounds.map(|it| it.y), SHEET_LENGTH.max(1.3 * self.spec.bay)).windows(2) {
            let (low, high) = (DVec2::new(left, row[0]), DVec2::new(right, row[1]));
            let (parts, middle) = (polygon::crop(&slope.parts, low, high), row[0].midpoint(row[1]));
            let Some(sheet) = self.sheet(&slope.plane, &parts, self.spec.deck, roofing.is_none().then_some(colour))
            else {
                continue;
            };
            let exposure = Exposure::Roof { rim: slope.rim(low, high) };
            let sheet = self.builder.add(section, Component { part: Part::RoofSheet, joints, exposure, ..sheet });
            let rims = [slope.rim(low, high.with_y(middle)), slope.rim(low.with_y(middle), high)];
            roofing.into_iter().for_each(|roofing| self.cover(sheet, &slope.plane, &parts, (roofing, colour), rims));
        }
    }

    fn add_fascia(&mut self, section: u32, slope: &Slope, [left, right]: [f64; 2]) {
        let (plane, depth) = (PlaneAxes { y: DVec3::Y, ..slope.plane }, if self.spec.is_shop { 0.6 } else { 0.17 });
        let parts = [polygon::rectangle(DVec2::new(left, -depth), DVec2::new(right, 0.01))];
        let Some(board) = Component::sheet(&plane.moved(0.02), &parts, 0.02) else { return };
        self.builder
            .add(section, board.painted(Surface::Paint, FASCIA, Depth::Outside).intangible(FailureMode::Crumbles));
    }

    fn add_ceiling(&mut self, section: u32, slope: &Slope, span: [f64; 2]) {
        let Some(mass) = self.spec.ceiling else { return };
        let [left, right] = span.map(|along| along - slope.shift);
        let parts = polygon::crop(&self.shares[slope.index], DVec2::new(left, THICKNESS), DVec2::new(right, 1e9));
        let plane = self.floor_plane(slope.index, self.level(self.building.storeys) + 0.02);
        let Some(sheet) = Component::sheet(&plane, &parts, 0.002) else { return };
        let sheet = sheet.painted(Surface::Insulation, INSULATION, Depth::Inside).intangible(FailureMode::Crumbles);
        self.builder.add(section, Component { mass: mass as f32 * sheet.area, ..sheet });
    }

    /// Fills what is between the top of a wall and the deck: a gable, or else a narrow frieze.
    fn close_eave(&mut self, side: usize, roof: u32, rise: f64, walls: &[Wall], lids: &[Diaphragm]) {
        let (plane, own, top) = (self.wall_plane(side), self.sides[side], self.level(self.building.storeys));
        let under_deck = self.eave_height(rise) - RAFTER / 4.0;
        if !self.gables[side] {
            for wall in walls.iter().filter(|wall| wall.side == Some(side)) {
                let [left, right] = wall.ends.map(|end| own.own(end).x);
                let frieze = Component::sheet(
                    &plane,
                    &[polygon::rectangle(DVec2::new(left, top), DVec2::new(right, under_deck))],
                    0.002,
                );
                let frieze = frieze
                    .map(|it| it.painted(Surface::Paint, FASCIA, Depth::Outside).intangible(FailureMode::Crumbles));
                frieze.into_iter().for_each(|frieze| _ = self.builder.add(wall.section, frieze));
            }
            return;
        }
        let whole = polygon::rectangle(DVec2::new(0.0, top), DVec2::new(own.length, top + 2.0 * HIGHEST));
        let under = |it: Polygon, other: usize| {
            polygon::clip(&it, |at| under_deck + rise * self.sides[other].own(own.at(DVec2::X * at.x)).y - at.y)
        };
        let gable = [skeleton::neighbours(side, self.sides.len()).into_iter().fold(whole, under)];
        let strength = self.spec.wall_strength * polygon::area(&gable[0]) / own.length;
        let (section, joint) =
            (self.wall_section(roof, &plane, [0.0, own.length], 0.7 * strength), self.builder.joint());
        self.builder.edit(section).supports = self.walls_under(walls, side, [0.0, own.length]);
        self.builder.edit(section).braces =
            nearest(lids, own.at(DVec2::X * own.length / 2.0), 2).map(|lid| (lid, 1.0)).collect();
        for bay in divide([0.0, own.length], SHEET_LENGTH).windows(2) {
            let parts = polygon::crop(&gable, DVec2::new(bay[0], 0.0), DVec2::new(bay[1], 1e9));
            self.add_wall_sheet(section, &plane, &parts, Part::Other, [joint, NO_JOINT]);
        }
    }

    /// On the highest sheet of the last section.
    fn add_chimney(&mut self, lids: &[Diaphragm]) {
        let is_home =
            self.building.style == Style::House && self.building.roof != Roof::Flat && self.spec.ceiling.is_some();
        let Some(section) = lids.last().map(|lid| lid.section).filter(|_| is_home && self.builder.chance(0.4)) else {
            return;
        };
        let deck =
            self.builder.layout.components.iter().filter(|it| it.section == section && it.part == Part::RoofSheet);
        let Some(foot) = deck.map(|sheet| sheet.centre).max_by(|a, b| a.y.total_cmp(&b.y)) else { return };
        let stack = Component::new(
            ComponentKind::Block,
            DVec3::from(foot) + DVec3::Y * 0.45,
            DQuat::IDENTITY,
            DVec3::new(0.6, 1.3, 0.6),
        );
        let stack = stack.painted(Surface::Brick, [0.56, 0.3, 0.23], Depth::Outside).with_drag(Exposure::Drag, 0.9);
        let hold = (1700.0 * self.builder.scatter(0.3)) as f32;
        self.builder.add(section, Component { mass: 350.0, hold, toughness: 2000.0, ..stack });
    }
}
