//! Foundations and floors.

use super::{
    Diaphragm, Framer, THICKNESS, Wall, divide, flat, sections_of,
    spec::{FLOOR, Sheeting},
};
use crate::{
    assemble::builder::{Colour, GROUND, PlaneAxes},
    model::{Component, ComponentKind, Connection, Depth, Exposure, FailureMode, NO_JOINT, Part, Style, Surface},
    support::polygon::{self, Polygon},
};
use glam::{DQuat, DVec2, DVec3};

/// In metres: about the side of a sheet of floor, and how far a ground floor lies above its slab.
const SHEET: f64 = 2.6;
const FINISH: f64 = 0.01;
/// A slab that stands less than this many metres out of the ground cannot be hit.
const FLUSH: f64 = 0.1;
/// The depth of a mobile home's steel beams.
const BEAM: f64 = 0.2;
const CONCRETE: Colour = [0.7, 0.69, 0.66];
const BOARDS: Colour = [0.55, 0.4, 0.27];

/// Whether a floor that is so far above the lowest ground has a slab that can be hit.
pub(crate) fn is_raised(drop: f64) -> bool {
    drop > FLUSH
}

impl Framer<'_> {
    /// It faces up, and has a side's own axes.
    pub(super) fn floor_plane(&self, side: usize, y: f64) -> PlaneAxes {
        let side = self.sides[side];
        PlaneAxes::new(flat(side.start, y), flat(side.along, 0.0), flat(-side.outward(), 0.0))
    }

    /// A side's share of the plan in squares, by column.
    fn columns(&self, side: usize) -> Vec<([f64; 2], Vec<Vec<Polygon>>)> {
        let (share, size) = (&self.shares[side], SHEET.max(1.6 * self.spec.bay));
        if share.is_empty() {
            return Vec::new();
        }
        let [low, high] = polygon::extremes(share.iter().flatten());
        let rows = divide([low.y, high.y], size);
        let column = |cut: &[f64]| {
            let cell = |row: &[f64]| polygon::crop(share, DVec2::new(cut[0], row[0]), DVec2::new(cut[1], row[1]));
            ([cut[0], cut[1]], rows.windows(2).map(cell).collect())
        };
        divide([low.x, high.x], size).windows(2).map(column).collect()
    }

    /// Lays the ground floor, on a slab or on piers.
    pub(super) fn found(&mut self) {
        let (style, is_raised, has_floor) =
            (self.building.style, is_raised(self.building.drop), self.spec.ceiling.is_some());
        let chassis = if style == Style::MobileHome { self.add_chassis() } else { NO_JOINT };
        let floor = if style == Style::MobileHome { Sheeting { mass: 50.0, ..FLOOR } } else { FLOOR };
        for side in 0..self.sides.len() {
            let cells = Vec::from_iter(self.columns(side).into_iter().flat_map(|(_, cells)| cells));
            if style != Style::MobileHome {
                self.pour_slab(side, if is_raised { &cells } else { &[] });
            }
            for cell in cells.iter().filter(|_| has_floor) {
                let Some(sheet) = self.floor_sheet(&self.floor_plane(side, FINISH), cell, floor) else { continue };
                let is_solid = sheet.is_solid && style == Style::MobileHome;
                self.builder
                    .add(self.whole, Component { is_solid, is_member: false, joints: [chassis, NO_JOINT], ..sheet });
            }
        }
    }

    /// It can be hit only if it is cut into `cells`, which boxes fit.
    fn pour_slab(&mut self, side: usize, cells: &[Vec<Polygon>]) {
        let (plane, whole) = (self.floor_plane(side, 0.0), [self.shares[side].clone()]);
        for cell in if cells.is_empty() { &whole } else { cells } {
            let Some(block) = Component::sheet(&plane, cell, self.building.drop + FLUSH) else { continue };
            let block = block.painted(Surface::Concrete, CONCRETE, Depth::Outside);
            let is_solid = !cells.is_empty();
            self.builder.add(
                GROUND,
                Component {
                    make: ComponentKind::Block,
                    part: Part::Foundation,
                    failure_mode: FailureMode::Stays,
                    is_solid,
                    ..block
                },
            );
        }
    }

    fn floor_sheet(&mut self, plane: &PlaneAxes, cell: &[Polygon], floor: Sheeting) -> Option<Component> {
        let sheet = self.sheet(plane, cell, floor, None)?.painted(floor.surface, BOARDS, Depth::Inside);
        Some(Component { part: Part::Floor, exposure: Exposure::Floor, ..sheet })
    }

    /// Two beams along x, on piers. Returns their joint.
    fn add_chassis(&mut self) -> u32 {
        let ([low, high], joint, top) = (polygon::extremes(&self.plan), self.builder.joint(), FINISH - THICKNESS);
        for z in [0.15, 0.85].map(|share| low.y + share * (high.y - low.y)) {
            for length in divide([low.x + 0.3, high.x - 0.3], 6.0).windows(2) {
                let beam = Component::between(
                    ComponentKind::Timber,
                    [0, 1].map(|end| DVec3::new(length[end], top - BEAM / 2.0, z)),
                    BEAM,
                );
                let beam = beam.painted(Surface::Paint, [0.15, 0.14, 0.14], Depth::Outside);
                let (mass, joints) = (80.0 * beam.half.y, [joint, NO_JOINT]);
                self.builder
                    .add(self.whole, Component { part: Part::Floor, mass, toughness: 40_000.0, joints, ..beam });
            }
            for x in divide([low.x + 0.6, high.x - 0.6], 3.0) {
                let height = self.building.drop + top - BEAM + FLUSH;
                let centre = DVec3::new(x, top - BEAM - height / 2.0, z);
                let pier = Component::new(
                    ComponentKind::Block,
                    centre,
                    DQuat::IDENTITY,
                    DVec3::new(0.4, height.max(0.05), 0.4),
                );
                let pier = pier.painted(Surface::Concrete, CONCRETE, Depth::Outside);
                self.builder
                    .add(GROUND, Component { part: Part::Foundation, failure_mode: FailureMode::Stays, ..pier });
            }
        }
        joint
    }

    /// The floor of an upper storey, on the `walls` of the one below.
    pub(super) fn lay_floor(&mut self, storey: u8, walls: &[Wall]) -> Vec<Diaphragm> {
        let mut lids = Vec::new();
        for side in 0..self.sides.len() {
            let (columns, plane) = (self.columns(side), self.floor_plane(side, self.level(storey) + THICKNESS));
            for own in sections_of(columns.len()).map(|range| &columns[range]) {
                let inset = |cell: &Vec<Polygon>| polygon::crop(cell, DVec2::new(-1e9, THICKNESS), DVec2::splat(1e9));
                let cells = own.iter().flat_map(|(_, cells)| cells).map(inset);
                let sheets = Vec::from_iter(
                    cells.filter_map(|cell| self.floor_sheet(&plane, &cell, Sheeting { mass: 40.0, ..FLOOR })),
                );
                let Some(centre) = sheets.get(sheets.len() / 2).map(|sheet| DVec3::from(sheet.centre)) else {
                    continue;
                };
                let pull = 0.8 * sheets.iter().map(|sheet| sheet.hold).sum::<f32>();
                let (section, joint) =
                    (self.builder.section(self.whole, Connection::Seat { pull }, centre), self.builder.joint());
                self.builder.edit(section).supports =
                    self.walls_under(walls, side, [own[0].0[0], own[own.len() - 1].0[1]]);
                sheets
                    .into_iter()
                    .for_each(|sheet| _ = self.builder.add(section, Component { joints: [joint, NO_JOINT], ..sheet }));
                lids.push(Diaphragm { section, middle: DVec2::new(centre.x, centre.z) });
            }
        }
        lids
    }
}
