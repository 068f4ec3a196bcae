//! Limits on bodies that lie inside or close around one another.
//!
//! Rapier tracks every pair of bodies that are close, and n bodies in one place make n²/2 pairs. They are counted
//! here before Rapier meets them, and counting stops at the limit.

use super::{
    BodyState, RigidBodies,
    engine::{Engine, placement, solid},
};
use crate::scene::{MOST_PAIRS, PAIRING_GAP};
use glam::Vec3;
use rapier3d::{
    geometry::{Aabb, Shape, SharedShape},
    math::Pose,
    parry::{bounding_volume::BoundingVolume, partitioning::Bvh, query::intersection_test},
};

/// A body may overlap so many earlier ones without counting. A tight grid has 13.
const USUAL_OVERLAPS: u32 = 16;
/// Likewise for those that are only close, of which a small body has many.
const USUAL_PAIRS: u32 = 256;

/// What the drops of one tick may add.
const DROP_LIMIT: PairCount = PairCount { pairs: MOST_PAIRS, excess_pairs: 250_000, excess_overlaps: 50_000 };
/// What a running world may come to. It is higher, so that a drop that was allowed has room to settle.
const RUN_LIMIT: PairCount = DROP_LIMIT.plus(DROP_LIMIT);

/// A body is shrunk to this share of its size to tell overlapping from touching.
const CORE: f32 = 0.9;

/// A crowd that grows slowly is looked for once in so many ticks.
const TICKS_A_CENSUS: u64 = 8;

/// Pairs of bodies, each counted with the later of the two.
#[derive(Clone, Copy, Default)]
struct PairCount {
    pairs: u32,
    excess_pairs: u32,
    excess_overlaps: u32,
}

impl PairCount {
    const fn plus(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            excess_pairs: self.excess_pairs + other.excess_pairs,
            excess_overlaps: self.excess_overlaps + other.excess_overlaps,
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            pairs: self.pairs - other.pairs,
            excess_pairs: self.excess_pairs - other.excess_pairs,
            excess_overlaps: self.excess_overlaps - other.excess_overlaps,
        }
    }

    fn is_within(self, limit: Self) -> bool {
        self.pairs <= limit.pairs
            && self.excess_pairs <= limit.excess_pairs
            && self.excess_overlaps <= limit.excess_overlaps
    }
}

/// Bodies that have been counted, in the order of their ids.
#[derive(Default)]
pub(super) struct OverlapBudget {
    members: Vec<Member>,
    /// The members' boxes, by their places in the list.
    tree: Bvh,
    total: PairCount,
}

struct Member {
    id: u64,
    shape: SharedShape,
    pose: Pose,
    /// `None` once it has left.
    tally: Option<PairCount>,
}

impl OverlapBudget {
    /// Counts in all of `bodies`, or none if they would pass the limit. `engine` has those that have been stepped.
    pub fn admit(&mut self, bodies: &[BodyState], engine: Option<&Engine>) -> bool {
        let fits = bodies.iter().all(|state| self.admit_one(state, engine, DROP_LIMIT));
        if !fits {
            self.forget_from(bodies[0].id);
        }
        fits
    }

    fn admit_one(&mut self, state: &BodyState, engine: Option<&Engine>, limit: PairCount) -> bool {
        let (shape, pose) = (solid(&state.properties, 1.0), placement(state));
        let aabb = shape.compute_aabb(&pose);
        let Some(tally) = self.count(state, aabb, engine, limit.minus(self.total)) else { return false };
        self.total = self.total.plus(tally);
        self.tree.insert(aabb, self.members.len() as u32);
        self.members.push(Member { id: state.id, shape, pose, tally: Some(tally) });
        true
    }

    /// The pairs that a body in the box `aabb` would make, unless there is no `room` for them.
    fn count(&self, state: &BodyState, aabb: Aabb, engine: Option<&Engine>, room: PairCount) -> Option<PairCount> {
        let reach = aabb.loosened(PAIRING_GAP as f32);
        let members = self.tree.intersect_aabb(&reach).map(|index| &self.members[index as usize]);
        let members = members.map(|member| (&*member.shape as &dyn Shape, &member.pose));
        let most = room.pairs.min(USUAL_PAIRS + room.excess_pairs) as usize;
        let stepped = engine.into_iter().flat_map(|engine| engine.bodies_in(reach));
        let close: Vec<(&dyn Shape, &Pose)> = members.chain(stepped).take(most + 1).collect();
        let (pairs, mut overlaps) = (close.len() as u32, 0);
        if pairs > USUAL_OVERLAPS && close.len() <= most {
            let (core, pose) = (solid(&state.properties, CORE), placement(state));
            let core_box = core.compute_aabb(&pose);
            let overlaps_core = |&&(shape, other): &&(&dyn Shape, &Pose)| {
                shape.compute_aabb(other).intersects(&core_box)
                    && intersection_test(&pose, &*core, other, shape).is_ok_and(|answer| answer.intersecting)
            };
            let enough = (USUAL_OVERLAPS + room.excess_overlaps + 1) as usize;
            overlaps = close.iter().filter(overlaps_core).take(enough).count() as u32;
        }
        let (excess_pairs, excess_overlaps) =
            (pairs.saturating_sub(USUAL_PAIRS), overlaps.saturating_sub(USUAL_OVERLAPS));
        Some(PairCount { pairs, excess_pairs, excess_overlaps }).filter(|tally| tally.is_within(room))
    }

    /// Counts out the body with this id.
    pub fn forget(&mut self, id: u64) {
        if let Ok(index) = self.members.binary_search_by_key(&id, |member| member.id)
            && let Some(tally) = self.members[index].tally.take()
        {
            self.total = self.total.minus(tally);
            self.tree.remove(index as u32);
        }
    }

    /// Counts out the bodies from this id on.
    pub fn forget_from(&mut self, first: u64) {
        if self.members.first().is_some_and(|member| member.id >= first) {
            *self = Self::default();
        }
        while let Some(id) = self.members.last().map(|member| member.id).filter(|&id| id >= first) {
            self.forget(id);
            self.members.pop();
        }
    }

    pub fn pairs(&self) -> usize {
        self.total.pairs as usize
    }
}

impl RigidBodies {
    /// Removes the latest bodies of a crowd that has formed in the run, such as one that a wind has squeezed together.
    pub(super) fn thin_out(&mut self, engine: &mut Engine, tick: u64) {
        let usual = USUAL_OVERLAPS as usize * self.states.len() + RUN_LIMIT.excess_overlaps as usize;
        let has_grown = tick.is_multiple_of(TICKS_A_CENSUS) && engine.pairs() > usual;
        if !has_grown && !have_converged(&self.states, &mut self.cells) {
            return;
        }
        let mut crowd = OverlapBudget::default();
        if self.states.iter().all(|state| crowd.admit_one(state, None, RUN_LIMIT)) {
            return;
        }
        let (mut crowd, before) = (OverlapBudget::default(), self.states.len());
        self.remove_where(engine, |state, _| !crowd.admit_one(state, None, DROP_LIMIT));
        let removed = before - self.states.len();
        let cause = "they were crowded into one another; use fewer or larger bodies, or a weaker pull";
        self.notices.add(tick, format!("{removed} bodies were removed, as {cause}"));
    }
}

/// Whether many bodies share a few cells of their own size. Fast bodies can meet within one tick, and Rapier's count
/// of pairs would tell of that only after it had paid for them. `cells` is room for a hashed grid.
fn have_converged(states: &[BodyState], cells: &mut Vec<u32>) -> bool {
    const USUAL_IN_A_CELL: u32 = 4;
    const MOST_EXCESS: u32 = 2000;
    if states.len() <= USUAL_PAIRS as usize {
        return false;
    }
    let bits = states.len().ilog2() + 2;
    cells.clear();
    cells.resize(1 << bits, 0);
    let mut excess = 0;
    states.iter().any(|state| {
        // The power of two at or below its reach, so that bodies of like size share a grid.
        let edge = f32::from_bits((state.properties.size + PAIRING_GAP as f32).to_bits() & 0x7f80_0000);
        let cell = (Vec3::from(state.now.position) / edge).floor().as_ivec3().to_array();
        let mix = |key: u64, part: i32| (key.rotate_left(29) ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let count = &mut cells[(cell.into_iter().fold(edge.to_bits().into(), mix) >> (64 - bits)) as usize];
        excess += count.saturating_sub(USUAL_IN_A_CELL);
        *count += 1;
        excess > MOST_EXCESS
    })
}
