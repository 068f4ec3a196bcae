//! The world: it owns the state, and steps it.

mod archive;
mod bodies;
mod commands;
mod debris;
mod driving;
mod feed;
mod geography;
mod handling;
mod holding;
mod meters;
mod options;
mod prepared;
mod profile;
mod queries;
mod snapshot;
mod stability;
mod staging;
mod structures;
mod take;
mod tick;
mod tracks;
mod trial;
mod views;
mod weather;

pub use bodies::{Body, Pad};
pub use feed::{Feed, FeedItem, FeedPose, UnitMesh};
pub use meters::{Meter, MeterReading};
pub use options::Options;
pub use prepared::Prepared;
pub use profile::Profile;
pub use queries::{Hit, QueryShape};
pub use views::{
    Bar, BuildingDamage, BuildingId, Chunk, ColliderId, ColliderInfo, Component, ComponentShape, Counts, DamageState,
    Face, Fragment, FragmentId, GroundView, Impact, Load, ModelObject, Piece, Shown, SkinPose, Survey, Transform,
};
pub use weather::{Core, Cube, FunnelView, VortexView};

use crate::{
    Notice, Result, Simd,
    bodies::RigidBodies,
    build::{BuildContext, build},
    contact::Land,
    debris::{BodyProxy, Debris, Method},
    lanes::Level,
    model::{Island, Model, NextIds},
    scene::{Scene, Script, SolverKind},
    solver::{self, Break, Fast, Reference, Solver, Tick},
    support::{
        executor::{Executor, Workers},
        files::Resolver,
        floats::StandardFloats,
        notices::Notices,
        time::{Backlog, seconds_at},
    },
    wind::Gauges,
};
use geography::Located;
use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};
use weather::Weather;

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
    archive: archive::StructureArchive,
    /// Those that have been placed, the latest first.
    prepared: Vec<Prepared>,
    kept_faces: views::KeptFaces,
    solver: Box<dyn Solver>,
    /// As many substeps as the stiffest bar needs.
    fitting_substeps: u32,
    bodies: RigidBodies,
    debris: Debris,
    /// The bodies, as the debris met them in the last tick.
    proxies: Vec<BodyProxy>,
    weather: Weather,
    gauges: Gauges,
    ticks: u64,
    backlog: Backlog,
    recent_breaks: Vec<Break>,
    recent_impacts: Vec<Impact>,
    /// By the id of a kinematic body.
    recent_impulses: rustc_hash::FxHashMap<u64, glam::Vec3>,
    /// From cuts since the last tick.
    pending_breaks: Vec<Break>,
    break_count: u64,
    /// How many of the points that breaks made are still there.
    split_points: u64,
    /// Differs between worlds, and changes when bars may have gone. It is no part of the state.
    epoch: u64,
    is_reference: bool,
    notices: Notices,
    verdicts: stability::StabilityWarnings,
    profile: Profile,
    resolver: Resolver,
    executor: Arc<Executor>,
    level: Level,
    simd: Simd,
}

fn new_solver(islands: &[Island], plain: bool, progress: &(dyn Fn(f64) + Sync), workers: Workers) -> Box<dyn Solver> {
    if plain { Box::new(Reference::new(islands)) } else { Box::new(Fast::new(islands, progress, workers)) }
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
        let _floats = StandardFloats::enter();
        scene.validate()?;
        Weather::ensure_room(scene)?;
        // A key's file is read much later, when a fault can only be a notice.
        let files = scene.files();
        files.iter().try_for_each(|file| options.files.size(file).map(drop))?;
        let Located { ref scene, ref towns, warnings } = Located::new(scene, &options.files)?;
        let mut world = Self::build(scene, Land::new(scene, &options.files)?, options, |yard| {
            build(scene, NextIds::default(), BuildContext { towns, ..yard }, &|share| options.report(0.6 * share))
        })?;
        files.iter().for_each(|file| world.resolver.note(file));
        world.model.warnings.extend(warnings);
        world.settle();
        world.release_unanchored(0..world.model.islands.len());
        world.play_keys();
        world.bodies.check_opening(&world.scene)?;
        Ok(world)
    }

    /// A world whose islands are as they were built.
    fn build(
        scene: &Scene,
        land: Land,
        options: &Options,
        make_model: impl FnOnce(BuildContext) -> Result<Model> + Send,
    ) -> Result<Self> {
        let (executor, (level, simd)) = (options.executor()?, Level::choose(options.simd)?);
        let (land, resolver) = (Arc::new(land), Resolver::new(options.files.clone()));
        scene.files().iter().for_each(|file| resolver.note(file));
        let mut model = executor.run(|workers| {
            make_model(BuildContext { land: &land, resolver: &resolver, towns: &[], workers, trial: trial::stands })
        })?;
        let fitting_substeps = executor.run(|workers| solver::fit_substeps(&mut model.islands, scene, workers));
        let progress = |share| options.report(0.6 + 0.4 * share);
        let solver = executor.run(|workers| new_solver(&model.islands, options.reference, &progress, workers));
        options.report(1.0);
        let (script, settings) = Script::new(scene)?;
        Ok(Self {
            scene: settings,
            script,
            fitting_substeps,
            archive: archive::StructureArchive::new(model.structures.len()),
            prepared: Vec::new(),
            kept_faces: Default::default(),
            model,
            solver,
            bodies: RigidBodies::new(scene, land.clone()),
            debris: Debris::new(&land, scene.has_contacts(), Method { level, is_plain: options.reference }),
            proxies: Vec::new(),
            land,
            weather: Weather::new(scene),
            gauges: Gauges::default(),
            ticks: 0,
            backlog: Backlog::default(),
            recent_breaks: Vec::new(),
            recent_impacts: Vec::new(),
            recent_impulses: Default::default(),
            pending_breaks: Vec::new(),
            break_count: 0,
            split_points: 0,
            epoch: new_epoch(),
            is_reference: options.reference,
            notices: Notices::default(),
            verdicts: Default::default(),
            profile: Profile::default(),
            resolver,
            executor: Arc::new(executor),
            level,
            simd,
        })
    }

    fn settle(&mut self) {
        let substeps = self.shared_substeps();
        self.executor.run(|workers| {
            let calm = Tick::calm(&self.scene, &self.model.islands, &self.land, substeps, self.level, workers);
            solver::settle(&mut *self.solver, calm);
        });
    }

    /// How many small steps the solver takes in a tick: 1 under the `verlet` solver. From scene version 2 on each
    /// island has its own number, and this is the largest.
    pub fn substeps(&self) -> u32 {
        let is_raised =
            self.scene.solver.kind == SolverKind::Physical && self.scene.conventions().has_substeps_by_island;
        self.shared_substeps().max(if is_raised { self.fitting_substeps } else { 0 })
    }

    fn shared_substeps(&self) -> u32 {
        solver::shared_substeps(&self.scene, self.fitting_substeps)
    }

    /// The scene, with the settings now in force, its tracks as waypoints, and without its keys. See also [`World::take`].
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The files that its scene names, and those that its models refer to, such as textures. Do not write over these.
    pub fn files(&self) -> Vec<PathBuf> {
        self.scene.files().iter().chain(&self.script.files()).for_each(|file| self.resolver.note(file));
        self.resolver.referred().iter().for_each(|file| crate::import::mesh::note_references(file, &self.resolver));
        self.resolver.referred().into_iter().collect()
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

    /// The breaks of the cuts made since the last tick. [`World::breaks`] will list them with those of the next.
    #[doc(hidden)]
    pub fn pending_breaks(&self) -> &[Break] {
        &self.pending_breaks
    }

    /// The blows of the last call to `step`, `run` or `advance` that had at least [`Impact::LEAST_ENERGY`], by tick.
    /// There are none without [contacts](Scene::has_contacts).
    pub fn impacts(&self) -> &[Impact] {
        &self.recent_impacts
    }

    /// What went amiss and was put right, such as a body that Rapier disabled. The latest 64 are kept, oldest first.
    pub fn notices(&self) -> &[Notice] {
        self.notices.as_slice()
    }

    /// Where the time of its ticks has gone.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.executor.threads()
    }

    /// The SIMD level in use. Never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.simd
    }
}
