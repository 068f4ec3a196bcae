//! Stepping a world.

use super::{World, profile::Stopwatch};
use crate::{
    generate,
    model::{Cause, Model},
    scene::{Scene, SolverKind},
    solver::{End, Tick},
    support::{executor::Workers, floats::StandardFloats, time::Advance},
    wind::Gauges,
};

/// With fewer awake bars than this, a tick is shorter than handing it to other threads.
const BARS_WORTH_THREADS: u64 = 30_000;

/// A loose piece takes about as long as so many.
const BARS_A_PIECE: u64 = 200;

/// So many are better kept in the cache of the caller's core, which will read them next.
const PIECES_WORTH_STAYING: u64 = 200;

/// Where a tick is best run.
#[derive(Clone, Copy, PartialEq)]
enum TickThreading {
    Here,
    /// On one thread of the pool that Rapier will use, which spares a handover in each tick.
    BesideRapier,
    OnAllThreads,
}

impl World {
    /// Does one tick.
    pub fn step(&mut self) {
        self.run(1);
    }

    /// Does several ticks. This beats [`World::step`] in a loop, as the threads stay awake between them.
    pub fn run(&mut self, ticks: u64) {
        let _floats = StandardFloats::enter();
        self.recent_breaks.clear();
        self.recent_impacts.clear();
        self.recent_impulses.clear();
        let (end, executor) = (self.ticks.saturating_add(ticks), self.executor.clone());
        while self.ticks < end {
            let threading = self.threading();
            let mut tick_there = |workers| {
                while self.ticks < end && self.threading() == threading {
                    self.tick(workers);
                }
            };
            match threading {
                TickThreading::Here => tick_there(Workers::Serial),
                TickThreading::BesideRapier => executor.exclusive(|| tick_there(Workers::Serial)),
                TickThreading::OnAllThreads => executor.run_spinning(tick_there),
            }
        }
    }

    /// Runs the ticks that fall due in a frame of `elapsed_seconds`, and says how far to draw between the last two.
    ///
    /// At most 8 ticks are run, and time beyond them is dropped: a scene that is too slow plays in slow motion.
    /// A negative time or a NaN counts as none.
    pub fn advance(&mut self, elapsed_seconds: f64) -> Advance {
        let advance = self.backlog.take(elapsed_seconds);
        self.run(advance.ticks.into());
        advance
    }

    fn tick(&mut self, workers: Workers) {
        let mut watch = Stopwatch::start();
        self.weather.find_winds(&self.scene, self.ticks);
        if Gauges::are_due(&self.weather.winds, self.ticks) {
            self.gauges.read(&self.model, &self.assemblies_in(&self.weather.winds), &self.weather.winds, self.ticks);
        }
        self.profile.wind_seconds += watch.lap();

        self.move_debris(workers);
        self.profile.debris_seconds += watch.lap();

        self.move_bars(workers);
        self.profile.bars_seconds += watch.lap();

        let in_rapier = self.bodies.step(&self.scene, self.ticks, &self.weather.winds, &self.executor);
        self.bodies.finish_answers(&self.proxies);
        self.add_up_impulses();
        self.profile.rapier_seconds += in_rapier;
        self.profile.bodies_seconds += watch.lap() - in_rapier;

        self.weather.move_cubes(&self.scene, self.ticks, self.level);
        self.profile.cubes_seconds += watch.lap();

        // A call between ticks must act alike in a world that has just been restored, which has no winds yet.
        self.weather.winds.clear();
        self.ticks += 1;
        self.play_keys();
        self.profile.keys_seconds += watch.lap();
    }

    fn move_bars(&mut self, workers: Workers) {
        let calm =
            Tick::calm(&self.scene, &self.model.islands, &self.land, self.shared_substeps(), self.level, workers);
        let tick = Tick {
            number: self.ticks,
            winds: &self.weather.winds,
            zones: &self.weather.zones,
            holes: &self.debris.holes,
            ..calm
        };
        let earlier = self.recent_breaks.len();
        self.solver.step(&tick, &mut self.recent_breaks);
        self.count_breaks(self.recent_breaks.len() - earlier);
        if self.scene.solver.kind == SolverKind::Physical {
            let pushed = self.recent_breaks[earlier..].iter_mut().filter(|it| it.cause == Cause::Compression);
            pushed
                .filter(|it| buckles(&self.model, &self.scene, it.bar) == Some(true))
                .for_each(|it| it.cause = Cause::Buckling);
        }
        self.release_loose(self.islands_of(&self.recent_breaks[earlier..]));
        self.recent_breaks.append(&mut self.pending_breaks);
        self.recent_breaks[earlier..].sort_unstable_by_key(|event| (event.bar, event.end == End::B));
    }

    pub(super) fn count_breaks(&mut self, count: usize) {
        self.break_count += count as u64;
        self.split_points += count as u64;
    }

    fn threading(&self) -> TickThreading {
        if self.threads() > 1
            && BARS_A_PIECE * self.debris.awake_pieces() + self.solver.awake_bars() * u64::from(self.substeps())
                > BARS_WORTH_THREADS
        {
            TickThreading::OnAllThreads
        } else if self.bodies.awake() > 0 && self.debris.awake_pieces() < PIECES_WORTH_STAYING {
            TickThreading::BesideRapier
        } else {
            TickThreading::Here
        }
    }
}

/// The solver knows a bar's strength, and not what sets that.
fn buckles(model: &Model, scene: &Scene, id: u32) -> Option<bool> {
    let (island, bar) = model.find_bar(id).map(|(place, bar)| (&model.islands[place], bar))?;
    let material = scene.material((*island.materials.get(bar)?)?)?;
    Some(generate::buckles(material, &island.dynamics.mechanics()?.rods[bar], island.rest[bar].into()))
}
