//! The world: it owns the state, and steps it.

mod bodies;
mod handling;
mod options;
mod snapshot;
mod structures;
mod take;
mod views;
mod weather;

pub use bodies::{Body, Pad};
pub use options::Options;
pub use views::{Bar, BuildingDamage, Chunk, Counts, DamageState, Face, GroundView, Piece, Shown, Survey, Transform};
pub use weather::{Core, Cube, FunnelView, VortexView};

use crate::{
    Result, Simd,
    bodies::RigidBodies,
    build::build,
    contact::Land,
    lanes::Level,
    model::{Island, Model, NextIds},
    scene::{Scene, Script, SolverKind},
    solver::{self, Break, Fast, Reference, Rules, Solver, Substepping, Tick},
    support::time::{Advance, Backlog, seconds_at},
    wind::Gauges,
};
use rayon::ThreadPool;
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};
use weather::Weather;

/// With fewer awake bars than this, a tick is shorter than handing it to other threads.
const BARS_WORTH_THREADS: u64 = 30_000;

/// A running simulation.
///
/// Its state after a given tick depends on the scene alone: not on the threads, the SIMD level, the CPU or the frame
/// rate.
pub struct World {
    /// The settings in force; the keys are in the script.
    scene: Scene,
    script: Script,
    land: Arc<Land>,
    model: Model,
    solver: Box<dyn Solver>,
    /// As many substeps as the stiffest bar needs.
    fitting_substeps: u32,
    bodies: RigidBodies,
    weather: Weather,
    gauges: Gauges,
    ticks: u64,
    backlog: Backlog,
    recent_breaks: Vec<Break>,
    break_count: u64,
    /// How many of the points that breaks made are still there.
    split_points: u64,
    /// Differs between worlds, and changes when bars may have gone. It is no part of the state.
    epoch: u64,
    is_reference: bool,
    pool: Arc<ThreadPool>,
    level: Level,
    simd: Simd,
}

fn new_solver(islands: &[Island], plain: bool, level: Level, progress: &(dyn Fn(f64) + Sync)) -> Box<dyn Solver> {
    if plain { Box::new(Reference::new(islands)) } else { Box::new(Fast::new(islands, level, progress)) }
}

fn new_epoch() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl World {
    /// Builds a scene, to run on all cores with the best SIMD that the CPU has.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::with_options(scene, &Options::default())
    }

    /// Builds a scene. One that is wrong, or too big for the free memory, is refused before the work starts.
    pub fn with_options(scene: &Scene, options: &Options) -> Result<Self> {
        scene.validate()?;
        Self::build(scene, Land::new(scene)?, options, |land| {
            build(scene, NextIds::default(), land, &|share| options.report(0.6 * share))
        })
    }

    /// `draw_up` runs on the world's thread pool.
    fn build(
        scene: &Scene,
        land: Land,
        options: &Options,
        draw_up: impl FnOnce(&Land) -> Result<Model> + Send,
    ) -> Result<Self> {
        let (pool, (level, simd)) = (options.pool()?, Level::choose(options.simd)?);
        let (model, land) = (pool.install(|| draw_up(&land))?, Arc::new(land));
        let progress = |share| options.report(0.6 + 0.4 * share);
        let solver = pool.install(|| new_solver(&model.islands, options.reference, level, &progress));
        options.report(1.0);
        let (script, settings) = Script::new(scene);
        let mut world = Self {
            scene: settings,
            script,
            fitting_substeps: pool.install(|| Substepping::substeps_for(&model.islands)),
            model,
            solver,
            bodies: RigidBodies::new(scene, land.clone()),
            land,
            weather: Weather::new(scene),
            gauges: Gauges::default(),
            ticks: 0,
            backlog: Backlog::default(),
            recent_breaks: Vec::new(),
            break_count: 0,
            split_points: 0,
            epoch: new_epoch(),
            is_reference: options.reference,
            pool,
            level,
            simd,
        };
        world.settle();
        world.play_keys();
        Ok(world)
    }

    fn settle(&mut self) {
        let (rules, substeps) = (Rules::of(&self.scene), self.substeps());
        self.pool.install(|| solver::settle(&mut *self.solver, &self.model.islands, &self.land, rules, substeps));
    }

    /// How many small steps the solver takes in a tick: 1 under the `verlet` solver.
    pub fn substeps(&self) -> u32 {
        match (self.scene.solver.kind, self.scene.solver.substeps) {
            (SolverKind::Verlet, _) => 1,
            (SolverKind::Physical, 0) => self.fitting_substeps,
            (SolverKind::Physical, given) => given.max(Substepping::FEWEST_SUBSTEPS),
        }
    }

    /// Does one tick.
    pub fn step(&mut self) {
        self.run(1);
    }

    /// Does several ticks. This beats [`World::step`] in a loop, as the threads stay awake between them.
    pub fn run(&mut self, ticks: u64) {
        self.recent_breaks.clear();
        let (end, pool) = (self.ticks.saturating_add(ticks), self.pool.clone());
        while self.ticks < end {
            if self.needs_pool() {
                pool.install(|| {
                    while self.ticks < end && self.needs_pool() {
                        self.tick(self.is_worth_threads());
                    }
                });
            } else {
                self.tick(false);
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

    fn tick(&mut self, parallel: bool) {
        self.weather.blow(&self.scene, self.ticks);
        self.gauges.read(&self.model, &self.weather.winds, self.ticks);
        self.move_bars(parallel);
        self.bodies.step(&self.scene, self.ticks, &self.weather.winds, &self.pool);
        self.weather.move_cubes(&self.scene, self.ticks, self.level);
        self.ticks += 1;
        self.play_keys();
    }

    fn move_bars(&mut self, parallel: bool) {
        let (winds, zones) = (&self.weather.winds, &self.weather.zones);
        let (rules, islands) = (Rules::of(&self.scene), &self.model.islands);
        let (earlier, substepping) =
            (self.recent_breaks.len(), Substepping { substeps: self.substeps(), settling: None });
        let tick = Tick {
            number: self.ticks,
            rules,
            substepping,
            islands,
            land: &self.land,
            winds,
            zones,
            level: self.level,
            parallel,
        };
        self.solver.step(&tick, &mut self.recent_breaks);
        self.recent_breaks[earlier..].sort_unstable_by_key(|event| event.bar);
        self.count_breaks(self.recent_breaks.len() - earlier);
    }

    fn count_breaks(&mut self, count: usize) {
        self.break_count += count as u64;
        self.split_points += count as u64;
    }

    fn needs_pool(&self) -> bool {
        self.is_worth_threads() || self.bodies.awake() > 0
    }

    fn is_worth_threads(&self) -> bool {
        self.threads() > 1 && self.solver.awake_bars() * u64::from(self.substeps()) > BARS_WORTH_THREADS
    }

    /// The scene, with the settings now in force and without its keys. See also [`World::take`].
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many ticks have been done.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        seconds_at(self.ticks)
    }

    /// The breaks of the last call to `step`, `run` or `advance`, by tick and then by bar.
    pub fn breaks(&self) -> &[Break] {
        &self.recent_breaks
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The SIMD level in use. Never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.simd
    }
}
