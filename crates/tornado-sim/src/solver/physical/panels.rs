//! What the air does to panels: pressure and suction while they are part of a building, and drag once they fly.

use super::{Node, drag::drag};
use crate::{
    model::{Island, Mechanics, Panel, Place},
    solver::State,
    wind::{AIR_DENSITY, Air},
};
use glam::Vec3;

/// Pressure coefficients, positive toward the surface. Between them a wall's changes with its angle to the wind.
const WINDWARD: f32 = 0.8;
const SIDE: f32 = -0.7;
const LEEWARD: f32 = -0.5;
const ROOF: f32 = -1.0;
/// Along the edge that the wind comes over.
const ROOF_EDGE: f32 = -2.0;
/// Inside, once a windward wall is open.
const BREACHED: f32 = 0.55;
/// The share of the core's low pressure that a whole building keeps out. The rest leaks in.
const AIRTIGHT: f32 = 0.1;
/// Drag coefficients of a flat plate: along its normal, and of its edges and faces along its plane.
const PLATE_DRAG: f32 = 1.2;
const SKIN_DRAG: f32 = 0.04;
/// How much more of a flying plate's drag its leading corner takes, which makes it tumble.
const LEADING: f32 = 0.5;
/// A panel that has moved this many metres is no longer shaped into a building, whatever it is fastened to.
const STRAYED: f32 = 1.0;

/// How much of a building still keeps the wind out.
pub(super) struct PanelEnclosure {
    /// The share of its outside that has gone.
    pub open: f32,
    /// The pressure coefficient inside.
    inside: f32,
    /// With half of its roof gone, its walls stand in the wind as plain plates.
    is_roofless: bool,
}

impl PanelEnclosure {
    /// Also marks each panel that is in place, on its first corner.
    pub fn survey(island: &Island, mechanics: &Mechanics, state: &State, holes: &[u16], nodes: &mut [Node]) -> Self {
        let mut wind = Vec3::ZERO;
        for panel in mechanics.panels.iter().filter(|panel| is_in_place(panel, island, state)) {
            nodes[panel.corners[0] as usize].leads_panel_in_place = true;
            wind += nodes[panel.corners[2] as usize].air.velocity;
        }
        let [mut all, mut lost, mut roof, mut lost_roof, mut windward] = [0.0; 5];
        for (index, panel) in mechanics.panels.iter().enumerate().filter(|(_, panel)| panel.place != Place::Partition) {
            let is_there = nodes[panel.corners[0] as usize].leads_panel_in_place;
            let hole = if is_there { holed_area(island, panel, index, holes) } else { panel.area };
            (all, lost) = (all + panel.area, lost + hole);
            if panel.place != Place::Wall {
                (roof, lost_roof) = (roof + panel.area, lost_roof + hole);
            } else if hole > 0.0 && normal(panel, |corner| island.start[corner]).dot(wind) < -0.5 * wind.length() {
                windward += hole;
            }
        }
        // Every other hole lets out some of what the windward ones let in.
        let (open, inside) = if lost > 0.0 { (lost / all, BREACHED * windward / lost) } else { (0.0, 0.0) };
        Self { open, inside, is_roofless: 2.0 * lost_roof >= roof }
    }

    pub fn load(&self, island: &Island, mechanics: &Mechanics, state: &State, holes: &[u16], nodes: &mut [Node]) {
        for (index, panel) in mechanics.panels.iter().enumerate() {
            let Node { awake, leads_panel_in_place, .. } = nodes[panel.corners[0] as usize];
            if !awake {
                continue;
            }
            let normal = normal(panel, |corner| state.points[corner].now);
            if leads_panel_in_place {
                let push = self.outward_pressure(panel.place, normal, strongest_air(panel, nodes));
                let force = normal
                    * (push * (panel.area - holed_area(island, panel, index, holes)) / panel.corners.len() as f32);
                panel.corners.iter().for_each(|&corner| nodes[corner as usize].force += force);
            } else {
                drag_plate(panel, normal, state, nodes);
            }
        }
    }

    pub fn pressure_on(&self, panel: &Panel, state: &State, nodes: &[Node]) -> Option<f32> {
        let normal = normal(panel, |corner| state.points[corner].now);
        (nodes[panel.corners[0] as usize].leads_panel_in_place)
            .then(|| self.outward_pressure(panel.place, normal, strongest_air(panel, nodes)))
    }

    /// In pascals.
    fn outward_pressure(&self, place: Place, normal: Vec3, air: Air) -> f32 {
        let (heading, speed) = air.velocity.normalize_and_length();
        let facing = -normal.dot(heading);
        let coefficient = match place {
            Place::Roof { rim } => self.inside - ROOF - (ROOF_EDGE - ROOF) * (-rim.dot(heading)).max(0.0),
            Place::Wall if self.is_roofless => -PLATE_DRAG * facing,
            Place::Wall => self.inside - SIDE - facing.abs() * (if facing > 0.0 { WINDWARD } else { LEEWARD } - SIDE),
            Place::Partition => -PLATE_DRAG * facing * self.open,
        };
        let is_sealed = self.open == 0.0 && !self.is_roofless && place != Place::Partition;
        0.5 * AIR_DENSITY * speed * speed * coefficient + if is_sealed { AIRTIGHT * air.pressure_drop } else { 0.0 }
    }
}

fn holed_area(island: &Island, panel: &Panel, index: usize, holes: &[u16]) -> f32 {
    let share = |holes: &u16| holes.count_ones() as f32 / island.patches().of(index).len() as f32;
    holes.get(index).map_or(0.0, |holes| panel.area * share(holes).min(1.0))
}

/// Pressure coefficients are given against the wind at a surface's top, not at its foot, where there is none.
fn strongest_air(panel: &Panel, nodes: &[Node]) -> Air {
    let airs = panel.corners.iter().map(|&corner| nodes[corner as usize].air);
    let stronger = |a: Air, b: Air| if b.velocity.length_squared() > a.velocity.length_squared() { b } else { a };
    airs.reduce(stronger).unwrap_or_default()
}

/// Each corner feels its own share, against its own motion, so that the air can only take energy out of a spin.
fn drag_plate(panel: &Panel, normal: Vec3, state: &State, nodes: &mut [Node]) {
    let count = panel.corners.len() as f32;
    let middle = panel.corners.iter().map(|&corner| state.points[corner as usize].now).sum::<Vec3>() / count;
    for corner in panel.corners.iter().map(|&corner| corner as usize) {
        let (node, share) = (&mut nodes[corner], panel.area / count);
        let wind = node.air.velocity - state.motions[corner].velocity;
        let across = normal * wind.dot(normal);
        let trailing = (state.points[corner].now - middle).normalize_or_zero().dot(wind.normalize_or_zero());
        node.force += drag(across, PLATE_DRAG * share * (1.0 - LEADING * trailing), node.mass)
            + drag(wind - across, SKIN_DRAG * share, node.mass);
    }
}

/// Whether it is still part of its building: near where it was built, and held by more than one fastener.
fn is_in_place(panel: &Panel, island: &Island, state: &State) -> bool {
    let holds = |&&bar: &&u32| {
        state.bars[bar as usize].ends == island.topology.ends[bar as usize] && !state.bars[bar as usize].is_loose
    };
    let is_near = |&corner: &u32| {
        state.points[corner as usize].now.distance_squared(island.start[corner as usize]) < STRAYED * STRAYED
    };
    panel.corners.iter().all(is_near) && panel.fasteners.iter().filter(holds).count() > 1
}

/// Outward.
fn normal(panel: &Panel, position: impl Fn(usize) -> Vec3) -> Vec3 {
    let corner = |index: usize| position(*panel.corners.get(index).unwrap_or(&panel.corners[0]) as usize);
    (corner(2) - corner(0)).cross(corner(3) - corner(1)).normalize_or_zero()
}
