//! Letting structures take up their own weight before the first tick.

use super::{Solver, Substepping, Tick, sleep};

/// The share of velocity that survives each tick of settling, but for the last.
const KEEP: f32 = 0.5;
const TICKS: usize = 30;

/// `solver` must hold the islands of the `calm` tick as they start. The `verlet` solver does not settle.
pub(crate) fn settle(solver: &mut dyn Solver, calm: Tick) {
    let islands = calm.islands;
    if !islands.iter().any(|island| island.is_physical()) {
        return;
    }
    solver.wake_all(islands, calm.workers);
    for keep in std::iter::repeat_n(KEEP, TICKS).chain([0.0]) {
        let substepping = Substepping { settling: Some(keep), ..calm.substepping };
        solver.step(&Tick { substepping, ..calm }, &mut Vec::new());
    }
    for (index, island) in islands.iter().enumerate().filter(|(_, island)| island.starts_asleep) {
        solver.edit(islands, index, &mut |state| {
            sleep::lull_whole(island, state);
            true
        });
    }
}
