//! A few seconds of calm air on a scratch solver, to see whether an island stands.

use crate::{
    Simd,
    contact::Land,
    lanes::{Level, ROW},
    model::{BuildingSite, Island, Lot},
    scene::Scene,
    solver::{self, Deformation, Fast, State, Step, Store, Tick},
    support::executor::Workers,
};

/// Packing an island and reading it back costs about this many `verlet` ticks.
const PACKING: u64 = 25;
/// Letting a `physical` island take up its weight costs about this many ticks.
const SETTLING: u64 = 31;

/// Its shape is looked at once in so many ticks, the first time after it has sagged under its weight.
const LOOK: u64 = 100;

/// How an island fails.
#[derive(Clone, Copy)]
pub(super) enum Failure {
    Breaks,
    Falls,
}

pub(super) struct Trial<'a> {
    pub scene: &'a Scene,
    pub land: &'a Land,
    /// Only the bars of these buildings must keep their shape: wires may swing.
    pub lots: &'a [Lot],
    /// See [`solver::shared_substeps`].
    pub substeps: u32,
}

/// A whole trial, whatever it costs. It chooses between designs, so it is part of a scene's result and must not change.
pub(super) fn stands(scene: &Scene, land: &Land, islands: &[Island], lots: &[Lot]) -> bool {
    let substeps = solver::shared_substeps(scene, solver::substeps_for_all(islands));
    let trial = Trial { scene, land, lots, substeps };
    islands.iter().all(|island| trial.run(island, if island.is_physical() { 200 } else { 3000 }).is_none())
}

impl Trial<'_> {
    /// How many ticks `nanoseconds` buy, if that is enough to tell anything, and what they cost.
    pub fn afford(&self, island: &Island, nanoseconds: u64) -> Option<(u64, u64)> {
        // A `verlet` structure can sway for a long time before it falls.
        let (overhead, fewest, most) = if island.is_physical() { (SETTLING, 10, 200) } else { (PACKING, 150, 1500) };
        // No island takes less than a nanosecond for a bar in a tick, and this spares a look at a huge one.
        if island.bars() as u64 * (overhead + fewest) > nanoseconds {
            return None;
        }
        let tick = self.tick_nanoseconds(island);
        let ticks = (nanoseconds / tick).saturating_sub(overhead).min(most);
        (ticks >= fewest).then_some((ticks, (overhead + ticks) * tick))
    }

    /// Roughly, on one core. It is reckoned and not timed, so that every machine gives the same warnings.
    fn tick_nanoseconds(&self, island: &Island) -> u64 {
        let mut depths = vec![0; island.points()];
        for ends in &island.topology.ends {
            let free = ends.iter().filter(|&&end| !island.is_anchor(end)).map(|&end| end as usize);
            let depth = free.clone().map(|end| depths[end]).max().unwrap_or(0) + 1;
            free.for_each(|end| depths[end] = depth);
        }
        // Bars that follow one another through their points cannot share a batch.
        let batches = depths.into_iter().max().unwrap_or(0).max(island.bars().div_ceil(ROW)) as u64;
        let pass = 40 * batches + island.points() as u64 * if self.land.is_uneven() { 8 } else { 2 };
        let passes = u64::from(self.substeps.max(island.least_substeps));
        500 + pass * passes + island.bars() as u64 * if island.is_physical() { 60 } else { 2 }
    }

    /// It ends early if the island falls asleep.
    pub fn run(&self, island: &Island, ticks: u64) -> Option<Failure> {
        let (islands, workers) = (std::slice::from_ref(island), Workers::Serial);
        let (level, _) = Level::choose(Simd::Auto).expect("every CPU has some level");
        let calm = || Tick::calm(self.scene, islands, self.land, self.substeps, level, workers);
        let (mut solver, mut breaks, mut state) = (Fast::new(islands, &|_| (), workers), Vec::new(), State::default());
        solver::settle(&mut solver, calm());
        solver.wake_all(islands, workers);
        for number in 0..ticks {
            solver.step(&Tick { number, ..calm() }, &mut breaks);
            if !breaks.is_empty() {
                return Some(Failure::Breaks);
            }
            let is_over = number + 1 == ticks || solver.awake_bars() == 0;
            if is_over || (number + 1) % LOOK == 0 {
                solver.read(islands, 0, &mut state);
                let has_fallen = self.has_fallen(island, &state);
                if has_fallen || is_over {
                    return has_fallen.then_some(Failure::Falls);
                }
            }
        }
        None
    }

    fn has_fallen(&self, island: &Island, state: &State) -> bool {
        let (first, last) = (island.id(), island.bar_ids.get(island.bars() - 1));
        let later = &self.lots[self.lots.partition_point(|lot| lot.bars.end <= first)..];
        later.iter().take_while(|lot| lot.bars.start <= last).any(|lot| {
            let bars = BuildingSite { bars: lot.bars.clone(), islands: 0..1 }.bars_in(island);
            Deformation::of(island, bars, state, self.land).is_lost()
        })
    }
}
