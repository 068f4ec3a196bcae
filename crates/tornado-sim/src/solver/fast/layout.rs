//! What the two ways of laying out bars have in common, and how an island's state moves in and out of them.

use super::{
    formulas::Lanes,
    points::{Points, Positions},
};
use crate::{
    lanes::{Line, scramble, set_lane},
    model::Island,
    solver::{BarLink, BarState, Point, State, Tick, physical::DistanceConstraint, sleep::RESTLESS},
};
use glam::Vec3;

/// Where a tile keeps its bars. A *member* is one of its islands.
pub(super) trait BarLayout {
    type Positions: Positions;

    fn points(&self) -> &Points<Self::Positions>;
    fn points_mut(&mut self) -> &mut Points<Self::Positions>;
    /// The slot of one of a member's starting points.
    fn slot_of_point(&self, member: usize, point: usize) -> usize;
    /// The slots of a bar's ends, and whether it is awake.
    fn find_bar(&self, member: usize, bar: usize) -> ([usize; 2], bool);
    /// The flags of a bar's batch, and its lane there.
    fn lanes_mut(&mut self, member: usize, bar: usize) -> (&mut Lanes, usize);
    /// Points a bar's end at an empty slot, and returns that.
    fn detach(&mut self, member: usize, bar: usize, end: usize) -> usize;
    /// Lowers degrees as it goes, and leaves the rest of each split to the caller.
    fn bar_pass(&mut self, tick: &Tick, splits: &mut Vec<Split>);
    /// Makes room for the `physical` solver's constraints, if there is none yet.
    fn make_constraints(&mut self);
    /// The constraints of a bar's batch, and its lane there.
    fn constraint_mut(&mut self, member: usize, bar: usize) -> (&mut DistanceConstraint<Line>, usize);
    /// One substep of the `physical` solver's bars, with shifts in place of the positions.
    fn constraint_pass(&mut self, tick: &Tick);
    /// Without the points.
    fn memory_bytes(&self) -> usize;
}

/// A split that is decided. It can wait for the end of the pass, as no later bar touches the new point.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub member: usize,
    pub bar: usize,
    pub end: usize,
    pub position: Vec3,
    pub stretch: f32,
}

/// Claims the slots of a member's starting points, as they are before any split.
pub(super) fn move_in(layout: &mut impl BarLayout, island: &Island, member: usize, state: &State) {
    for point in 0..island.points() {
        let slot = layout.slot_of_point(member, point);
        layout.points_mut().claim(slot, scramble(island.point_ids.get(point)), 0);
        layout.points_mut().set(slot, state.points[point], false);
    }
    for &point in island.topology.ends.as_flattened() {
        let slot = layout.slot_of_point(member, point as usize);
        layout.points_mut().degrees[slot] += 1;
    }
}

/// Gives a slot to each point that has split off in `state`, and not yet in the layout.
pub(super) fn follow_splits(layout: &mut impl BarLayout, island: &Island, member: usize, state: &State) {
    for (bar, link) in state.bars.iter().enumerate() {
        for end in (0..2).filter(|&end| link.ends[end] as usize >= island.points()) {
            let joint = layout.slot_of_point(member, island.topology.ends[bar][end] as usize);
            if layout.find_bar(member, bar).0[end] == joint {
                layout.points_mut().degrees[joint] -= 1;
                give_own_point(
                    layout,
                    island,
                    Split { member, bar, end, position: Vec3::ZERO, stretch: 0.0 },
                    Point::default(),
                );
            }
        }
    }
}

pub(super) fn finish_split(layout: &mut impl BarLayout, island: &Island, split: Split) {
    let Split { member, bar, end, .. } = split;
    let joint = island.topology.ends[bar][end];
    let old_slot = layout.slot_of_point(member, joint as usize);
    let old = Point { drift: RESTLESS, ..layout.points().get(old_slot) };
    if !island.is_anchor(joint) {
        layout.points_mut().set(old_slot, old, true);
    }
    give_own_point(layout, island, split, old);
}

fn give_own_point(layout: &mut impl BarLayout, island: &Island, split: Split, old: Point) {
    let Split { member, bar, end, position, .. } = split;
    let slot = layout.detach(member, bar, end);
    layout.points_mut().claim(slot, scramble(island.split_key(bar, end)), 1);
    layout.points_mut().set(slot, Point { now: position, ..old }, true);
    let (lanes, lane) = layout.lanes_mut(member, bar);
    set_lane(&mut lanes.still[end], lane, false);
}

pub(super) fn bar(layout: &impl BarLayout, island: &Island, member: usize, bar: usize) -> BarState {
    let (slots, awake) = layout.find_bar(member, bar);
    let split = split_ends(layout, island, member, bar, slots);
    BarState { ends: slots.map(|slot| layout.points().get(slot)), split, awake, is_loose: false, force: None }
}

fn split_ends(layout: &impl BarLayout, island: &Island, member: usize, bar: usize, slots: [usize; 2]) -> [bool; 2] {
    [0, 1].map(|end| slots[end] != layout.slot_of_point(member, island.topology.ends[bar][end] as usize))
}

pub(super) fn read(
    layout: &impl BarLayout,
    island: &Island,
    member: usize,
    State { points, bars, motions, tensions }: &mut State,
) {
    motions.clear();
    tensions.clear();
    points.clear();
    points.extend((0..island.points()).map(|point| layout.points().get(layout.slot_of_point(member, point))));
    bars.clear();
    bars.extend(island.topology.ends.iter().enumerate().map(|(bar, &(mut ends))| {
        let (slots, awake) = layout.find_bar(member, bar);
        let split = split_ends(layout, island, member, bar, slots);
        for end in (0..2).filter(|&end| split[end]) {
            ends[end] = points.len() as u32;
            points.push(layout.points().get(slots[end]));
        }
        BarLink { ends, awake, is_loose: false }
    }));
}

/// `state` must have at least the splits that the layout has.
pub(super) fn write(layout: &mut impl BarLayout, island: &Island, member: usize, state: &State) {
    follow_splits(layout, island, member, state);
    for (bar, link) in state.bars.iter().enumerate() {
        let moving = link.ends.map(|end| link.awake && !island.is_anchor(end));
        for (end, slot) in layout.find_bar(member, bar).0.into_iter().enumerate() {
            layout.points_mut().set(slot, state.points[link.ends[end] as usize], moving[end]);
        }
        let (lanes, lane) = layout.lanes_mut(member, bar);
        set_lane(&mut lanes.awake, lane, link.awake);
        (0..2).for_each(|end| set_lane(&mut lanes.still[end], lane, !moving[end]));
    }
}
