//! Outer walls, with their windows and doors.

use super::{
    Framer, Side, THICKNESS, Wall, divide, flat, sections_of,
    spec::{DOOR, Sheeting, StyleSpec, WINDOW},
};
use crate::{
    assemble::builder::{Colour, PlaneAxes},
    model::{Building, Component, Connection, Exposure, FailureMode, NO_JOINT, Part, Style, Surface},
    support::polygon::{self, Polygon},
};
use glam::{DVec2, DVec3, Vec3};
use std::ops::Range;

/// In metres: the side of a stud, and the heights of a window's sill and of a lintel.
pub(super) const STUD: f64 = 0.07;
const SILL: f64 = 0.9;
const LINTEL: f64 = 2.05;
/// A big door is so many bays wide, in a wall of at least so many.
const GARAGE_BAYS: [usize; 2] = [2, 5];
const SLATS: u32 = 3;
const TRIM: Colour = [0.93, 0.93, 0.9];
const GLASS: Colour = [0.17, 0.25, 0.33];
const DOOR_COLOUR: Colour = [0.36, 0.2, 0.12];

#[derive(Clone, Copy, PartialEq)]
enum Infill {
    Solid,
    Window,
    Shopfront,
    Door,
    /// The first bay of a big door, and a later one.
    Garage,
    Open,
}

/// The longest wall that faces +z.
fn front_of(sides: &[Side]) -> usize {
    let score = |index: usize| sides[index].length * sides[index].outward().y;
    (0..sides.len()).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
}

/// The bays of the front wall that are one big door.
fn garage_bays(building: &Building, bays: usize) -> Range<usize> {
    let middle = sections_of(bays).nth(sections_of(bays).count() / 2).map_or(0, |section| section.start);
    let first = if building.style == Style::Barn { middle } else { 0 };
    let least = GARAGE_BAYS[usize::from(building.style != Style::Garage)];
    first..first + if building.has_garage && bays >= least { GARAGE_BAYS[0] } else { 0 }
}

/// The foot of each side of a building's garage door, from left to right, or else of its front door.
pub(crate) fn garage_door(building: &Building) -> [DVec2; 2] {
    let plan = Vec::from_iter(building.plan.iter().copied().map(DVec2::from));
    let (sides, spec) = (Side::all(&plan), StyleSpec::of(building, -polygon::area(&plan)));
    let front = sides[front_of(&sides)];
    let cuts = divide([0.0, front.length], spec.bay);
    let bays = Some(garage_bays(building, cuts.len() - 1)).filter(|bays| !bays.is_empty());
    let bays = bays.unwrap_or((cuts.len() - 1) / 2..(cuts.len() - 1) / 2 + 1);
    [bays.start, bays.end].map(|cut| front.at(DVec2::X * cuts[cut]))
}

impl Framer<'_> {
    /// Heights in it are measured from the ground floor.
    pub(super) fn wall_plane(&self, side: usize) -> PlaneAxes {
        PlaneAxes::new(flat(self.sides[side].start, 0.0), flat(self.sides[side].along, 0.0), DVec3::Y)
    }

    pub(super) fn raise_walls(&mut self, storey: u8, below: &[Wall]) -> Vec<Wall> {
        let (mut walls, mut bays_so_far) = (Vec::new(), 0);
        for side in 0..self.sides.len() {
            let cuts = divide([0.0, self.sides[side].length], self.spec.bay);
            let infills = self.infills(storey, side, &cuts, bays_so_far);
            for bays in sections_of(infills.len()) {
                let wall = self.raise_wall(storey, side, &cuts[bays.start..=bays.end], &infills[bays]);
                // Each storey is divided alike.
                let under = below.get(walls.len()).map(|under: &Wall| under.section);
                self.builder.edit(wall.section).supports.extend(under);
                walls.push(wall);
            }
            bays_so_far += infills.len();
        }
        walls
    }

    fn infills(&self, storey: u8, side: usize, cuts: &[f64], bays_so_far: usize) -> Vec<Infill> {
        let (bays, is_front) = (cuts.len() - 1, side == front_of(&self.sides));
        let (is_entrance, garage) = (is_front && storey == 0, garage_bays(self.building, bays));
        let infill = |bay: usize| {
            let (is_corner, every) = (bays > 2 && (bay == 0 || bay + 1 == bays), self.spec.window_bays);
            let has_window = if is_front && every <= 3 {
                bay.abs_diff(bays / 2).is_multiple_of(2)
            } else {
                (bays_so_far + bay) % every == 1
            };
            match () {
                _ if cuts[1] - cuts[0] < 0.8 => Infill::Solid,
                _ if is_entrance && garage.contains(&bay) => {
                    [Infill::Garage, Infill::Open][usize::from(bay > garage.start)]
                }
                _ if is_entrance && bay == bays / 2 => Infill::Door,
                _ if is_entrance && self.spec.is_shop && !is_corner => Infill::Shopfront,
                _ if has_window && !is_corner => Infill::Window,
                _ => Infill::Solid,
            }
        };
        (0..bays).map(infill).collect()
    }

    fn raise_wall(&mut self, storey: u8, side: usize, cuts: &[f64], infills: &[Infill]) -> Wall {
        let (plane, span) = (self.wall_plane(side), [cuts[0], cuts[infills.len()]]);
        let (foot, head, ends) =
            (self.level(storey), self.level(storey + 1), span.map(|it| self.sides[side].at(DVec2::X * it)));
        let section = self.wall_section(self.whole, &plane, span, self.spec.wall_strength * self.spec.storey);
        let joints = Vec::from_iter(cuts.iter().map(|_| self.builder.joint()));
        let inside = |along: f64, y: f64| {
            let inset = STUD.min((span[1] - span[0]) / 3.0);
            plane.at(DVec2::new(along.clamp(span[0] + inset, span[1] - inset), y), -THICKNESS - STUD / 2.0)
        };
        for (index, &along) in cuts.iter().enumerate().filter(|&(index, _)| infills.get(index) != Some(&Infill::Open)) {
            let ends = [inside(along, foot), inside(along, head - STUD)];
            self.builder.add(section, self.builder.timber(ends, STUD, Part::Frame, [joints[index], NO_JOINT]));
        }
        let plate = span.map(|along| inside(along, head - STUD / 2.0));
        self.builder.add(section, self.builder.timber(plate, STUD, Part::Frame, [joints[0], joints[infills.len()]]));
        for (bay, &infill) in infills.iter().enumerate() {
            let right = cuts[(bay + if infill == Infill::Garage { GARAGE_BAYS[0] } else { 1 }).min(infills.len())];
            let opening =
                Opening { plane, section, across: [cuts[bay], right], joints: [joints[bay], joints[bay + 1]] };
            self.fill_bay(&opening, cuts[bay + 1], [foot, head], infill);
        }
        Wall { section, side: Some(side), ends }
    }

    /// `strength` is in newtons for each metre of its span.
    pub(super) fn wall_section(
        &mut self,
        parent: u32,
        plane: &PlaneAxes,
        [start, end]: [f64; 2],
        strength: f64,
    ) -> u32 {
        let force = (strength * (end - start) * self.builder.scatter(0.15)) as f32;
        let connection = Connection::Wall { normal: plane.normal().as_vec3(), force };
        self.builder.section(parent, connection, plane.at(DVec2::X * start.midpoint(end), 0.0))
    }

    fn fill_bay(&mut self, opening: &Opening, right: f64, [foot, head]: [f64; 2], infill: Infill) {
        let lintel = foot + if self.spec.storey > 3.0 { self.spec.storey - 0.7 } else { LINTEL };
        let [low, high] = match infill {
            Infill::Solid => [head; 2],
            Infill::Window => [lintel - (LINTEL - SILL), lintel],
            Infill::Shopfront => [foot + 0.4, lintel],
            Infill::Door => [foot, foot + LINTEL],
            Infill::Garage | Infill::Open => [foot, lintel],
        };
        for [from, to] in [[foot, low], [high, head]] {
            let parts = [polygon::rectangle(DVec2::new(opening.across[0], from), DVec2::new(right, to))];
            self.add_wall_sheet(opening.section, &opening.plane, &parts, Part::Wall, opening.joints);
        }
        match infill {
            Infill::Window | Infill::Shopfront => self.fit(opening, [low, high], (WINDOW, GLASS), Part::Window),
            Infill::Door => self.fit(opening, [low, high], (DOOR, DOOR_COLOUR), Part::Other),
            Infill::Garage => self.hang_big_door(opening, [low, high]),
            Infill::Solid | Infill::Open => {}
        }
    }

    pub(super) fn add_wall_sheet(
        &mut self,
        section: u32,
        plane: &PlaneAxes,
        parts: &[Polygon],
        part: Part,
        joints: [u32; 2],
    ) {
        let (siding, colour) = (self.spec.siding, self.building.colour);
        let Some(sheet) = self.sheet(plane, parts, self.spec.wall, siding.is_none().then_some(colour)) else { return };
        let sheet = self.builder.add(section, Component { part, joints, exposure: Exposure::Wall, ..sheet });
        siding.into_iter().for_each(|siding| self.cover(sheet, plane, parts, (siding, colour), [Vec3::ZERO; 2]));
    }

    fn fit(&mut self, opening: &Opening, [low, high]: [f64; 2], (sheeting, colour): (Sheeting, Colour), part: Part) {
        let parts = [polygon::rectangle(DVec2::new(opening.across[0], low), DVec2::new(opening.across[1], high))];
        let Some(sheet) = self.sheet(&opening.plane, &parts, sheeting, Some(colour)) else { return };
        let failure_mode = if part == Part::Window { FailureMode::Crumbles } else { sheet.failure_mode };
        let (is_member, exposure) = (part == Part::Door, Exposure::Wall);
        self.builder.add(
            opening.section,
            Component { part, failure_mode, is_member, exposure, joints: opening.joints, ..sheet },
        );
    }

    /// Its slats are not joined, so it folds as it goes.
    fn hang_big_door(&mut self, opening: &Opening, [low, high]: [f64; 2]) {
        let strength = self.spec.door_strength * (high - low);
        let section = self.wall_section(opening.section, &opening.plane, opening.across, strength);
        let slat = Sheeting { surface: Surface::Siding, mass: 10.0, strength: 9000.0, toughness: 150.0 };
        let door = Opening { section, joints: [NO_JOINT; 2], ..*opening };
        for heights in divide([low, high], (high - low) / f64::from(SLATS)).windows(2) {
            self.fit(&door, [heights[0], heights[1]], (slat, TRIM), Part::Door);
        }
    }
}

/// The width of a wall that a window or a door takes.
struct Opening {
    plane: PlaneAxes,
    section: u32,
    across: [f64; 2],
    joints: [u32; 2],
}
