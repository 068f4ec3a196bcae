//! Letting structures take up their own weight before the first tick.

use super::{Rules, Solver, Substepping, Tick, sleep};
use crate::{contact::Land, lanes::Level, model::Island};

/// The share of velocity that survives each tick of settling, but for the last.
const KEEP: f32 = 0.5;
const TICKS: usize = 30;

/// `solver` must hold `islands` as they start. Runs on the current thread pool. The `verlet` solver does not settle.
pub(crate) fn settle(solver: &mut dyn Solver, islands: &[Island], land: &Land, rules: Rules, substeps: u32) {
    if islands.iter().all(|island| !island.is_physical()) {
        return;
    }
    solver.wake_all(islands);
    for keep in std::iter::repeat_n(KEEP, TICKS).chain([0.0]) {
        let substepping = Substepping { substeps, settling: Some(keep) };
        let tick = Tick {
            number: 0,
            rules,
            substepping,
            islands,
            land,
            winds: &[],
            zones: &[],
            level: Level::Off,
            parallel: true,
        };
        solver.step(&tick, &mut Vec::new());
    }
    for (index, island) in islands.iter().enumerate().filter(|(_, island)| island.starts_asleep) {
        solver.edit(islands, index, &mut |state| sleep::lull_whole(island, state));
    }
}
