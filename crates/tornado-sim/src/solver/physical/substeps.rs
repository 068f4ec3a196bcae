//! How many substeps an island takes.
//!
//! A bar that rings faster than the substeps is softened, and then takes less than its share of a load. So the number
//! follows from the *ringing*: the highest natural frequency, in radians a tick.

use super::{TICK, setup};
use crate::{
    model::Island,
    scene::{Scene, SolverKind},
    solver::State,
    support::executor::Workers,
};

/// With fewer, bars are damped too little, and a structure that hits the ground gains energy.
const FEWEST: u32 = 5;
/// An island's own need is rounded up to one of these, so that like islands can share a tile.
const LADDER: [u32; 8] = [20, 30, 40, 60, 80, 120, 160, 250];

/// Sets each island's `least_substeps`, and returns the most that any of them needs.
pub(crate) fn fit_substeps(islands: &mut [Island], scene: &Scene, workers: Workers) -> u32 {
    let (by_island, [fewest, .., most]) = (scene.conventions().has_substeps_by_island, LADDER);
    let need = |island: &Island| match by_island {
        true => {
            let ringing = TICK * frequency(island);
            LADDER.into_iter().find(|&substeps| substeps as f32 >= ringing).unwrap_or(most)
        }
        false => substeps_for_all(std::slice::from_ref(island)),
    };
    if !islands.iter().any(Island::is_physical) {
        return fewest;
    }
    let needs = workers.map_runs(islands.len(), |run| Vec::from_iter(islands[run].iter().map(need))).concat();
    for (island, &need) in islands.iter_mut().zip(&needs) {
        island.least_substeps = if by_island { need } else { 0 };
    }
    needs.into_iter().fold(fewest, u32::max)
}

/// Version 1's choice for islands that all take the same number.
pub(crate) fn substeps_for_all(islands: &[Island]) -> u32 {
    let [fewest, .., most] = LADDER;
    let fastest = islands.iter().filter(|island| !island.starts_asleep).map(frequency).fold(0.0, f32::max);
    ((3.0 * TICK * fastest).ceil() as u32).clamp(fewest, most)
}

/// The number that every island takes unless it needs more. `fitting` is what [`fit_substeps`] returned.
pub(crate) fn shared_substeps(scene: &Scene, fitting: u32) -> u32 {
    match (scene.solver.kind, scene.solver.substeps) {
        (SolverKind::Verlet, _) => 1,
        (SolverKind::Physical, 0) if !scene.conventions().has_substeps_by_island => fitting,
        (SolverKind::Physical, given) => given.max(FEWEST),
    }
}

/// In radians a second.
fn frequency(island: &Island) -> f32 {
    let Some(mechanics) = island.dynamics.mechanics() else { return 0.0 };
    let mut nodes = Vec::new();
    setup::lump_masses(island, mechanics, &State::at_start(island), &mut nodes);
    let ends = island.topology.ends.iter().zip(&mechanics.rods).flat_map(|(ends, rod)| ends.map(|end| (end, rod)));
    let free = ends.filter(|&(end, _)| !island.is_anchor(end));
    free.map(|(end, rod)| rod.stiffness / nodes[end as usize].mass_share()).fold(0.0, f32::max).sqrt()
}
