//! What a caller can do to an island between two ticks.

use super::{Break, Cause, Reason, State, sleep};
use crate::{model::Island, support::time::TICK_SECONDS};
use glam::{DVec3, Vec3};

/// Frees a bar at each end that shares its joint or is anchored, before the tick numbered `tick`.
pub(crate) fn cut(island: &Island, state: &mut State, bar: usize, tick: u64, mut reason: Reason) -> Vec<Break> {
    if matches!(reason.cause, Cause::Cut | Cause::Unsupported) {
        reason.force = state.tensions.get(bar).map_or(0.0, |tension| tension.force.abs());
    }
    let is_held = |state: &State, end: usize| {
        let point = state.bars[bar].ends[end];
        island.is_anchor(point) || state.bars.iter().filter(|link| link.ends.contains(&point)).count() > 1
    };
    let held: Vec<usize> = (0..2).filter(|&end| is_held(state, end)).collect();
    let split = |end| Break::new(tick, island, [bar, end], state.split(island, bar, end), reason);
    let breaks: Vec<Break> = held.into_iter().map(split).collect();
    if !breaks.is_empty() {
        sleep::wake_whole(island, state);
    }
    breaks
}

/// Adds to each free point the velocity that `velocity_at` gives for its place, if it gives one. Returns whether
/// it hit any.
pub(crate) fn strike(island: &Island, state: &mut State, velocity_at: impl Fn(DVec3) -> Option<Vec3>) -> bool {
    let (mut was_hit, is_abandoned) = (false, abandoned_points(state));
    let can_move = |index: u32| !island.is_anchor(index) && is_abandoned.get(index as usize) != Some(&true);
    for (index, point) in (0..).zip(&mut state.points).filter(|&(index, _)| can_move(index)) {
        let Some(velocity) = velocity_at(island.to_world(point.now)) else { continue };
        match state.motions.get_mut(index as usize) {
            Some(motion) => motion.velocity += velocity,
            None => point.before -= velocity * TICK_SECONDS as f32,
        }
        was_hit = true;
    }
    if was_hit {
        sleep::wake_whole(island, state);
    }
    was_hit
}

/// By point, whether all its bars have become debris. Empty if no bar has.
fn abandoned_points(state: &State) -> Vec<bool> {
    if !state.bars.iter().any(|link| link.is_loose) {
        return Vec::new();
    }
    let mut is_abandoned = vec![true; state.points.len()];
    let held = state.bars.iter().filter(|link| !link.is_loose).flat_map(|link| link.ends);
    held.for_each(|point| is_abandoned[point as usize] = false);
    is_abandoned
}

/// Adds a velocity to a bar or, for a fastener, to its panel.
pub(crate) fn kick(island: &Island, state: &mut State, bar: usize, velocity: Vec3) {
    let (ends, patches) = (state.bars[bar].ends, island.patches());
    let panel = patches.panel_of[bar].zip(island.dynamics.mechanics());
    // A blow on one patch moves the whole panel, by that patch's share.
    let (points, share) = panel.map_or((&ends[..], 1), |(panel, mechanics)| {
        (&mechanics.panels[panel as usize].corners, patches.of(panel as usize).len())
    });
    for &point in points.iter().filter(|&&point| !island.is_anchor(point)) {
        state.motions[point as usize].velocity += velocity / share as f32;
    }
    sleep::wake_whole(island, state);
}
