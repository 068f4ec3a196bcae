//! Whether a structure has kept its shape and its place, judged against its own size.

use super::State;
use crate::{
    contact::Land,
    model::{Island, Role},
    support::bounds::Bounds,
};
use glam::Vec3;
use std::ops::Range;

/// A bar is displaced once an end has sunk by this share of the size. The tip of a mast that only bends sinks so far
/// at about the time that it strays by [`STRAYED`].
const SUNK: f32 = 0.2;
const STRAYED: f32 = 0.5;
/// Or once it has turned by 60° and sunk by this share, as when one storey of many folds.
const TOPPLED: f32 = 0.05;
/// A structure is out of shape once one bar in this many is displaced. Fewer are loose ends that flap.
const ONE_IN: u32 = 50;

/// What has become of a run of an island's bars. Fasteners and hidden braces do not count.
pub(crate) struct Deformation {
    /// In metres: its height above the ground or, if that is less, its longest side. Zero if it has no bars.
    pub size: f32,
    pub bars: u32,
    pub displaced: u32,
}

impl Deformation {
    pub fn of(island: &Island, bars: Range<usize>, state: &State, land: &Land) -> Self {
        let members = bars.filter(|&bar| !matches!(island.role(bar), Role::Brace | Role::Fitting));
        let start = |bar: usize| island.topology.ends[bar].map(|end| island.start[end as usize]);
        let size = size(island, members.clone().map(start), land);
        let now = |bar: usize| state.bars[bar].ends.map(|end| state.points[end as usize].now);
        let displaced = members.clone().filter(|&bar| is_displaced(start(bar), now(bar), size)).count() as u32;
        Self { size, bars: members.count() as u32, displaced }
    }

    pub fn is_lost(&self) -> bool {
        self.displaced > 0 && self.displaced >= self.bars.div_ceil(ONE_IN)
    }
}

fn size(island: &Island, bars: impl Iterator<Item = [Vec3; 2]> + Clone, land: &Land) -> f32 {
    let points = bars.clone().flatten();
    let Some(top) = points.clone().max_by(|a, b| a.y.total_cmp(&b.y)) else { return 0.0 };
    let longest_side = Bounds::around(points.map(|at| at.as_dvec3())).size().max_element();
    let (length, count) = bars.fold((0.0, 0.0), |(sum, count), [a, b]| (sum + f64::from(a.distance(b)), count + 1.0));
    // What lies flat on the ground has no height to go by.
    land.altitude(island.to_world(top)).min(longest_side).max(length / count / 4.0) as f32
}

fn is_displaced(start: [Vec3; 2], now: [Vec3; 2], size: f32) -> bool {
    let sunk = (start[0].y - now[0].y).max(start[1].y - now[1].y);
    let strayed = start[0].distance(now[0]).max(start[1].distance(now[1]));
    let (before, after) = (start[1] - start[0], now[1] - now[0]);
    let has_turned = before.dot(after) < 0.5 * before.length() * after.length();
    sunk > SUNK * size || strayed > STRAYED * size || has_turned && sunk > TOPPLED * size
}
