//! The wind's force on one component.

use super::Condition;
use crate::{
    model::{Connection, Exposed, Exposure, Layout, Loading},
    wind::{AIR_DENSITY, Air},
};
use glam::{FloatExt, Vec3};
use std::hint::select_unpredictable;

/// Pressure coefficients, positive toward the surface. Between them a wall's changes with its angle to the wind.
const WINDWARD: f32 = 0.8;
const SIDE: f32 = -0.7;
const LEEWARD: f32 = -0.5;
const ROOF: f32 = -0.7;
/// Along the edge that the wind comes over: on a whole sheet, and at the peaks that find a patch of its covering.
const ROOF_EDGE: f32 = -1.3;
const PEAK: f32 = -2.0;
/// Inside, once a windward wall is open by this share of the whole outside.
const BREACHED: f32 = 0.55;
const BREACH: f32 = 0.01;
/// The share of the core's low pressure that a whole building keeps out. The rest leaks in.
const AIRTIGHT: f32 = 0.1;
/// Through a wall that is free on both sides, and on a bare floor.
const PLATE: f32 = 1.2;
const FLOOR: f32 = 0.6;
/// In m²: what a timber leaves as it goes through a sheet.
const HOLE: f32 = 0.15;
/// In pascals. At three times this, a crown has half of its drag coefficient.
const FOLDING: f32 = 350.0;

/// The air at a station.
pub(super) struct Gust {
    pub heading: Vec3,
    /// ½ρv², and how far the pressure is below normal.
    pub pressure: f32,
    drop: f32,
}

impl Gust {
    pub fn of(air: &Air) -> Self {
        let velocity = air.felt_velocity();
        let pressure = 0.5 * AIR_DENSITY * velocity.length_squared();
        Self { heading: velocity.normalize_or_zero(), pressure, drop: air.pressure_drop.max(0.0) }
    }

    /// No force on a component is more than this times its area and its [`most_coefficient`].
    pub fn most_pressure(&self) -> f32 {
        self.pressure + AIRTIGHT * self.drop
    }
}

/// How much of a building still keeps the wind out.
#[derive(Default)]
pub(super) struct Enclosure {
    /// The share of its outside that has gone.
    open: f32,
    /// The pressure coefficient inside.
    inside: f32,
    /// How far it has become airy, and how far its walls stand in the wind as plain plates, from 0 to 1.
    vented: f32,
    roofless: f32,
}

impl Enclosure {
    pub fn survey(loading: &Loading, condition: &Condition, wind: Vec3) -> Self {
        let ([mut all, mut lost, mut roof, mut lost_roof, mut windward], wind) = ([0.0; 5], wind.normalize_or_zero());
        for component in loading.exposed.iter().take_while(|_| !condition.is_whole()) {
            let index = component.index as usize;
            let is_roof = matches!(component.exposure, Exposure::Roof { .. });
            if is_roof || component.exposure == Exposure::Wall {
                // What has gone is too random to branch on.
                let pierced = select_unpredictable(condition.is_pierced(index), HOLE, 0.0);
                let hole = select_unpredictable(condition.has_lost(index), component.area, pierced);
                (all, lost) = (all + component.area, lost + hole);
                if is_roof {
                    (roof, lost_roof) = (roof + component.area, lost_roof + hole);
                } else {
                    windward += select_unpredictable(component.normal.dot(wind) < -0.5, hole, 0.0);
                }
            }
        }
        if lost == 0.0 {
            return Self::default();
        }
        // Every other hole lets out some of what the windward ones let in.
        let vented = (lost / (BREACH * all)).min(1.0);
        let roofless = (2.0 * lost_roof / roof.max(1e-3)).min(1.0);
        Self { open: lost / all, inside: BREACHED * vented * windward / lost, vented, roofless }
    }

    #[inline]
    pub fn force_on(&self, component: &Exposed, gust: &Gust) -> Vec3 {
        let (area, pressure) = (component.area, gust.pressure);
        let drag = |share: f32| gust.heading * (share * pressure * area);
        match component.exposure {
            Exposure::None => Vec3::ZERO,
            Exposure::Drag => drag(1.0),
            Exposure::Crown => drag((1.0 + pressure / FOLDING).sqrt().recip()),
            Exposure::Furniture => drag(self.open * self.open),
            exposure => component.normal * (area * self.outward_pressure(exposure, component.normal, gust)),
        }
    }

    #[inline]
    fn outward_pressure(&self, exposure: Exposure, normal: Vec3, gust: &Gust) -> f32 {
        let facing = -normal.dot(gust.heading);
        let on_wall = || SIDE + facing.abs() * (if facing > 0.0 { WINDWARD } else { LEEWARD } - SIDE);
        let on_roof = |rim: Vec3, edge: f32| ROOF + (edge - ROOF) * (-rim.dot(gust.heading)).max(0.0) + facing.max(0.0);
        let (plate, sealed) = (-PLATE * facing, AIRTIGHT * gust.drop * (1.0 - self.vented));
        match exposure {
            Exposure::Wall => (self.inside - on_wall()).lerp(plate, self.roofless) * gust.pressure + sealed,
            Exposure::Roof { rim } => (self.inside - on_roof(rim, ROOF_EDGE)) * gust.pressure + sealed,
            Exposure::Covering { .. } if normal.y < 0.1 => (-on_wall()).max(0.0) * gust.pressure,
            Exposure::Covering { rim } => (-on_roof(rim, PEAK)).max(0.0) * gust.pressure,
            Exposure::Partition => plate * self.open * gust.pressure,
            Exposure::Floor => FLOOR * self.open * self.open * gust.pressure,
            _ => plate * gust.pressure,
        }
    }
}

/// In a whole assembly.
fn most_coefficient(exposure: Exposure) -> f32 {
    match exposure {
        Exposure::None | Exposure::Partition | Exposure::Floor | Exposure::Furniture => 0.0,
        Exposure::Roof { .. } => -ROOF_EDGE,
        Exposure::Covering { .. } => -PEAK,
        Exposure::Plate => PLATE,
        Exposure::Wall | Exposure::Drag | Exposure::Crown => 1.0,
    }
}

/// A pressure under which nothing of a whole assembly can fail: each force is at its most, and all act the same way.
pub(crate) fn safe_pressure(layout: &Layout) -> f32 {
    let (mut safe, mut loads) = (f32::INFINITY, vec![[0.0f32; 2]; layout.sections.len()]);
    for component in layout.components.iter().filter(|it| most_coefficient(it.exposure) > 0.0) {
        let (force, mut section) = (component.area * most_coefficient(component.exposure), component.section as usize);
        safe = safe.min(component.hold / force);
        while section > 0 && !matches!(component.exposure, Exposure::Covering { .. }) {
            let base =
                if let Connection::Stem { base, .. } = layout.sections[section].connection { base } else { Vec3::ZERO };
            loads[section] = [loads[section][0] + force, loads[section][1] + force * component.centre.distance(base)];
            section = layout.sections[section].parent as usize;
        }
    }
    let bounds = layout.sections.iter().zip(loads).map(|(section, [force, moment])| match section.connection {
        Connection::Fixed | Connection::Roof => f32::INFINITY,
        Connection::Anchorage { pull, shear } => pull.min(shear) / force,
        // A whole roof holds a little less than its sections do apart.
        Connection::Seat { pull } => 0.5 * pull / force,
        Connection::Wall { force: strength, .. } | Connection::Wire { force: strength } => strength / force,
        Connection::Stem { moment: strength, .. } | Connection::Soil { moment: strength, .. } => strength / moment,
        // Its weight holds it, and gravity may change.
        Connection::Parked => 0.0,
    });
    0.99 * bounds.fold(safe, f32::min)
}
