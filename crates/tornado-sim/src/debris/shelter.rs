//! The slack air among the walls of a broken building. Without it, a door that is blown in would race on through every room.

use super::{Frames, Structures};
use crate::{
    load_path::{Condition, Conditions},
    model::{Assembly, BuildingKind},
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use smallvec::SmallVec;

/// The share of the wind's speed that is left inside while all the walls stand.
const DRAUGHT: f32 = 0.15;
/// A house's rubble shelters itself: as well as this share of the walls would, up to this height, and so far around, in metres.
pub(super) const RUBBLE: [f32; 2] = [0.45, 1.5];
const MARGIN: f32 = 3.0;

/// The share of its walls that stand, and about how high they reach, in metres.
pub(super) fn lee_of(assembly: &Assembly, condition: &Condition) -> [f32; 2] {
    let [mut all, mut standing, mut heights] = [0.0; 3];
    for wall in assembly.loading().exposed.iter().filter(|it| it.is_wall) {
        let area = if condition.has_lost(wall.index as usize) { 0.0 } else { wall.area };
        (all, standing, heights) = (all + wall.area, standing + area, heights + area * wall.centre.y);
    }
    if all > 0.0 { [standing / all, (1.7 * heights / standing.max(1e-3)).max(RUBBLE[1])] } else { [0.0; 2] }
}

/// The share of the wind's speed that gets past this share of a building's walls.
#[inline(always)]
pub(super) fn through(share: f32) -> f32 {
    1.0 - (1.0 - DRAUGHT) * share.sqrt()
}

/// The shelter that one building gives. Places are measured from some origin near it.
pub(super) struct Lee {
    middle: Vec2,
    half: Vec2,
    /// Of its walls.
    pub through: f32,
    pub height: f32,
    has_rubble: bool,
}

impl Lee {
    /// Whether a place is among its walls, and whether it is among its rubble.
    #[inline]
    pub fn covers(&self, at: Vec2) -> [bool; 2] {
        let outside = ((at - self.middle).abs() - self.half).max(Vec2::ZERO).length_squared();
        [outside == 0.0, self.has_rubble & (outside <= MARGIN * MARGIN)]
    }
}

pub(super) struct Shelter<'a> {
    structures: Structures<'a>,
    frames: &'a Frames,
    conditions: &'a Conditions,
    found: Vec<u32>,
}

impl<'a> Shelter<'a> {
    pub fn new(structures: Structures<'a>, frames: &'a Frames, conditions: &'a Conditions) -> Self {
        Self { structures, frames, conditions, found: Vec::new() }
    }

    pub fn lees(&mut self, bounds: Bounds, origin: DVec2) -> SmallVec<[Lee; 2]> {
        if !self.conditions.0.is_empty() {
            self.frames.places_at(bounds.widened(MARGIN.into()), self.structures, &mut self.found);
        }
        let near = self.found.drain(..).filter_map(|place| self.structures.assembly(place));
        let lees = near.map(|it| (it, self.conditions.of(it).lee)).filter(|(_, [_, height])| *height > 0.0);
        let lee = |(assembly, [share, height]): (&Assembly, [f32; 2])| Lee {
            middle: (assembly.bounds.centre().xz() - origin).as_vec2(),
            half: assembly.bounds.size().xz().as_vec2() / 2.0,
            through: through(share),
            height,
            has_rubble: assembly.kind() == Some(BuildingKind::House),
        };
        lees.map(lee).collect()
    }

    /// The share of the wind's speed that reaches a place, which is so far above the ground.
    pub fn openness(&mut self, at: DVec3, altitude: f32) -> f32 {
        let of = |lee: &Lee| {
            let [is_within, is_by_ruin] = lee.covers(Vec2::ZERO);
            let walls = if is_within && altitude < lee.height { lee.through } else { 1.0 };
            if is_by_ruin && altitude < RUBBLE[1] { walls.min(through(RUBBLE[0])) } else { walls }
        };
        self.lees(Bounds { low: at, high: at }, at.xz()).iter().map(of).fold(1.0, f32::min)
    }
}
