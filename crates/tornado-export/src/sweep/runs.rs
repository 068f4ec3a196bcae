//! A sweep's runs, side by side on all threads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use tornado_sim::{BuildingDamage, BuildingKind, DamageState, Notice, Options, Scene, World};

use super::Grid;
use crate::failure::Failure;
use crate::words;

const MOST_RUNS: u64 = 1_000_000;
/// A world this large keeps every thread busy by itself, and several might not fit in memory.
const LARGE_BYTES: usize = 200_000_000;
const TICKS_A_SLICE: u64 = 50;

/// Every combination with every seed, numbered in that order.
pub struct Plan<'a> {
    scene: &'a Scene,
    grid: &'a Grid,
    pub seeds: u64,
    pub ticks: u64,
}

pub struct Outcome {
    /// Its number in the grid.
    pub combination: usize,
    pub seed: u64,
    pub breaks: u64,
    pub buildings: Vec<BuildingDamage>,
    /// How many more there are, all intact.
    pub unlisted: u64,
    pub notices: Vec<Notice>,
}

impl Outcome {
    pub fn keep_only(&mut self, kind: BuildingKind) {
        self.buildings.retain(|building| building.kind == kind);
        self.unlisted *= u64::from(kind == BuildingKind::CityTower);
    }

    /// How many of the unlisted could reach a state. They are a city's towers.
    pub(super) fn unlisted_for(&self, state: DamageState) -> u64 {
        self.unlisted * u64::from(matches!(state, DamageState::Intact | DamageState::Damaged | DamageState::Collapsed))
    }
}

/// What building some of the runs has shown.
pub struct Trial {
    pub warnings: Vec<String>,
    /// How many runs should go at once.
    pub at_once: usize,
    pub credit: Option<String>,
}

impl<'a> Plan<'a> {
    /// The seeds count up from the scene's.
    pub fn new(scene: &'a Scene, grid: &'a Grid, seeds: u64, ticks: u64) -> Result<Self, Failure> {
        let plan = Self { scene, grid, seeds, ticks };
        if plan.runs() > MOST_RUNS {
            let [runs, most] = [plan.runs(), MOST_RUNS].map(words::count);
            return Err(Failure::input(format!("that is {runs} runs, and the limit is {most}. Ask for fewer")));
        }
        if scene.seed.saturating_add(seeds - 1) > i64::MAX as u64 {
            return Err(Failure::input(format!("the seeds would pass {}. Start from a lower --seed", i64::MAX)));
        }
        Ok(plan)
    }

    pub fn runs(&self) -> u64 {
        self.grid.combinations().saturating_mul(self.seeds)
    }

    fn scene_of(&self, run: u64) -> Result<Scene, Failure> {
        let mut scene = self.scene.clone();
        if !self.grid.variations.is_empty() {
            scene.set_all(&Vec::from_iter(self.grid.settings((run / self.seeds) as usize)))?;
        }
        scene.seed = self.scene.seed + run % self.seeds;
        Ok(scene)
    }

    /// Finds faults before the work starts. Every value is set. The first, the last and each that names other files
    /// are built, and must pass the `check`.
    pub fn trial_build(
        &self,
        options: &Options,
        check: impl Fn(&World) -> Result<(), Failure>,
    ) -> Result<Trial, Failure> {
        let (mut named, mut trials) = (BTreeSet::new(), Vec::new());
        for run in (0..self.runs()).step_by(self.seeds as usize) {
            if named.insert(self.scene_of(run)?.files()) || run + self.seeds == self.runs() {
                trials.push(run);
            }
        }
        let (mut warnings, mut given, mut at_once) = (Vec::new(), BTreeSet::new(), self.runs() as usize);
        let mut credit = None;
        for run in trials {
            let world = World::with_options(&self.scene_of(run)?, options)?;
            check(&world)?;
            credit = credit.or(world.credit());
            at_once = at_once.min(if world.memory_bytes() > LARGE_BYTES { 1 } else { world.threads() });
            warnings.extend(world.survey().warnings.into_iter().filter(|warning| given.insert(warning.clone())));
        }
        Ok(Trial { warnings, at_once, credit })
    }

    /// Gives `consume` each outcome in the order of the runs, and stops at the first failure. `progress` is told of
    /// ticks as they are done.
    pub fn run(
        &self,
        options: &Options,
        at_once: usize,
        progress: &(dyn Fn(u64) + Sync),
        mut consume: impl FnMut(Outcome) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut options = options.clone();
        let threads = options.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        options.threads = Some((threads / at_once).max(1));
        let (next, stopped, (sender, receiver)) =
            (AtomicU64::new(0), AtomicBool::new(false), mpsc::sync_channel(at_once));
        let work = |sender: mpsc::SyncSender<_>| {
            let runs = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&run| run < self.runs());
            // Sending fails once the receiver has given up.
            _ = runs
                .map(|run| (run, self.run_one(run, &options, progress, &stopped)))
                .try_for_each(|done| sender.send(done));
        };
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, at_once) {
                scope.spawn(|| work(sender));
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            let ended = receiver.into_iter().try_for_each(|(run, outcome)| {
                early.insert(run, outcome?);
                while let Some(outcome) = early.remove(&due) {
                    consume(outcome)?;
                    due += 1;
                }
                Ok(())
            });
            stopped.store(true, Relaxed);
            ended
        })
    }

    fn run_one(
        &self,
        run: u64,
        options: &Options,
        progress: &(dyn Fn(u64) + Sync),
        stopped: &AtomicBool,
    ) -> Result<Outcome, Failure> {
        let scene = self.scene_of(run)?;
        let mut world = World::with_options(&scene, options)?;
        while world.ticks() < self.ticks && !stopped.load(Relaxed) {
            let slice = TICKS_A_SLICE.min(self.ticks - world.ticks());
            world.run(slice);
            progress(slice);
        }
        let (combination, breaks) = ((run / self.seeds) as usize, world.counts().breaks);
        let buildings = world.damage();
        Ok(Outcome {
            combination,
            seed: scene.seed,
            breaks,
            unlisted: world.building_count() - buildings.len() as u64,
            buildings,
            notices: world.notices().to_vec(),
        })
    }
}
