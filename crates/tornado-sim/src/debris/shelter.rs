//! The slack air among the walls of a broken building. Without it, a door that is blown in would race on through every room.

use super::{Frames, Town};
use crate::{
    load_path::{Condition, Conditions},
    model::{Assembly, BuildingKind, Part},
    support::bounds::Bounds,
};
use glam::{DVec3, Vec3Swizzles};

/// The share of the wind's speed that is left inside while all the walls stand.
const DRAUGHT: f32 = 0.15;
/// A house's rubble shelters itself: as well as this share of the walls would, up to this height, and so far around, in metres.
const RUBBLE: [f32; 2] = [0.45, 1.5];
const MARGIN: f64 = 3.0;

/// The share of its walls that stand, and about how high they reach, in metres.
pub(super) fn lee_of(assembly: &Assembly, condition: &Condition) -> [f32; 2] {
    let [mut all, mut standing, mut heights] = [0.0; 3];
    let components = assembly.layout().components.iter().enumerate();
    for (index, wall) in components.filter(|(_, it)| matches!(it.part, Part::Wall | Part::Partition)) {
        let area = if condition.has_lost(index) { 0.0 } else { wall.area };
        (all, standing, heights) = (all + wall.area, standing + area, heights + area * wall.centre.y);
    }
    if all > 0.0 { [standing / all, (1.7 * heights / standing.max(1e-3)).max(RUBBLE[1])] } else { [0.0; 2] }
}

pub(super) struct Shelter<'a> {
    town: Town<'a>,
    frames: &'a Frames,
    conditions: &'a Conditions,
    found: Vec<u32>,
}

impl<'a> Shelter<'a> {
    pub fn new(town: Town<'a>, frames: &'a Frames, conditions: &'a Conditions) -> Self {
        Self { town, frames, conditions, found: Vec::new() }
    }

    /// The share of the wind's speed that reaches a place.
    pub fn openness(&mut self, at: DVec3) -> f32 {
        if self.conditions.0.is_empty() {
            return 1.0;
        }
        self.frames.places_at(Bounds { low: at - MARGIN, high: at + MARGIN }, self.town, &mut self.found);
        let near = self.found.drain(..).filter_map(|place| self.town.assembly(place));
        let around = near.filter(|it| it.bounds.nearest(at.xz()).distance_squared(at.xz()) <= MARGIN * MARGIN);
        let standing = |assembly: &Assembly| {
            let [share, height] = self.conditions.of(assembly).lee;
            let (is_within, above) = (assembly.bounds.nearest(at.xz()) == at.xz(), (at.y - assembly.origin().y) as f32);
            let has_rubble = height > 0.0 && assembly.kind() == Some(BuildingKind::House);
            let rubble = if has_rubble && above < RUBBLE[1] { RUBBLE[0] } else { 0.0 };
            if is_within && above < height { share.max(rubble) } else { rubble }
        };
        1.0 - (1.0 - DRAUGHT) * around.map(standing).fold(0.0, f32::max).sqrt()
    }
}
