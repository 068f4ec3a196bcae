//! The scene that is open: its simulation, the commands that wait for it, and whatever is about to replace it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tornado_export::Failure;
use tornado_export::series::Trace;
use tornado_sim::{Options, Scene, World, scene};

use crate::run::baking::Baking;
use crate::run::file_kinds;
use crate::run::revision::SceneEdit;
use crate::run::simulation::{Command, Simulation, Status};
use crate::run::take;
use crate::run::watch::Watch;
use crate::run::worker::{Build, Worker};
use crate::ui::message::Message;

/// How long a frame waits for the simulation before it shows the last picture again.
const LONGEST_WAIT: Duration = Duration::from_millis(4);

/// Builds the world that a built-in name or a file describes.
pub type Loader = Arc<dyn Fn(&Path, Options) -> Result<World, Failure> + Send + Sync>;

/// What the window opens with.
pub struct Launch {
    /// The built-in name or the file that the world came from.
    pub source: PathBuf,
    pub world: World,
    pub load: Loader,
    pub options: Options,
}

/// What replaced the world.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacement {
    SameScene,
    /// The same take with a change, which was made at this tick.
    Revised(u64),
    OtherScene,
}

pub struct Session {
    pub source: PathBuf,
    load: Loader,
    /// The two tables that were last opened together. The first is their `source`.
    tables: Option<[PathBuf; 2]>,
    pub options: Options,
    watch: Watch,
    /// The next world, and where it comes from unless it is this one started again.
    build: Option<(Build, Option<PathBuf>)>,
    /// The tick at which it was revised, if that is why.
    revised_at: Option<u64>,
    baking: Option<Baking>,
    worker: Worker,
    /// Whether the simulation has changed since it was last shown.
    outdated: bool,
    pub status: Status,
    /// Whether the status was renewed after the panels were laid out, so that they need another frame.
    status_is_new: bool,
    /// By key: the value that each slider had when it was first shown. Starting again keeps these.
    pub first_values: BTreeMap<String, f64>,
    pub commands: Vec<Command>,
    pub message: Message,
}

impl Session {
    pub fn new(Launch { source, world, load, options }: Launch) -> Self {
        let simulation = Simulation::new(world);
        Self {
            watch: watch(&source, &simulation.world),
            status: simulation.status(),
            message: Message::warnings(&simulation.warnings),
            worker: Worker::new(simulation),
            source,
            load,
            tables: None,
            options,
            build: None,
            revised_at: None,
            baking: None,
            outdated: true,
            status_is_new: true,
            first_values: BTreeMap::new(),
            commands: Vec::new(),
        }
    }

    pub fn name(&self) -> String {
        self.source.file_name().unwrap_or(self.source.as_os_str()).to_string_lossy().into()
    }

    /// The name without its extension, for naming other files.
    pub fn stem(&self) -> String {
        self.source.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// Starts on another scene. This one goes on until that is built, and also if it cannot be.
    pub fn open(&mut self, source: PathBuf) {
        let (load, path) = (self.load.clone(), source.clone());
        let tables = self.tables.clone().filter(|[first, _]| *first == source);
        self.open_with(source, move |options| match tables {
            Some([points, bars]) => {
                Ok(World::with_options(&Scene::around_tables(points, bars, &options.files)?, &options)?)
            }
            None => load(&path, options),
        });
    }

    /// Likewise for files that came together.
    pub fn open_all(&mut self, files: &[PathBuf]) {
        if let Some(main) = file_kinds::main_file(files) {
            self.tables = file_kinds::two_tables(files).cloned();
            self.open(self.tables.as_ref().map_or(main, |[first, _]| first).clone());
        }
    }

    /// Likewise, for a world that goes by this name.
    pub fn open_with(
        &mut self,
        source: PathBuf,
        build: impl FnOnce(Options) -> Result<World, Failure> + Send + 'static,
    ) {
        (self.build, self.revised_at) = (Some((Build::start(self.options.clone(), build), Some(source))), None);
    }

    pub fn restart(&mut self, scene: Scene) {
        let build = Build::start(self.options.clone(), move |options| Ok(World::with_options(&scene, &options)?));
        (self.build, self.revised_at) = (Some((build, None)), None);
    }

    /// Starts on the first of these, if the simulation is idle and no other world is on its way.
    pub fn revise(&mut self, revisions: &mut Vec<SceneEdit>) {
        let Some(simulation) = self.simulation().filter(|_| self.build.is_none() && !revisions.is_empty()) else {
            return;
        };
        match (revisions.remove(0).apply(&simulation.world), simulation.world.ticks()) {
            (Ok(scene), tick) => {
                self.restart(scene);
                self.revised_at = Some(tick);
            }
            (Err(error), _) => self.message = Message::error(error),
        }
    }

    /// Starts a bake if the simulation is idle and no other is under way, and returns whether it was.
    pub fn try_bake(&mut self, path: &Path) -> bool {
        let Some(simulation) = self.simulation().filter(|_| self.baking.is_none()) else { return false };
        let baking = Baking::start(simulation, path.into(), self.options.clone());
        self.baking = baking.map_err(|failure| self.message = Message::error(failure)).ok();
        true
    }

    /// Saves the take if the simulation is idle, and returns whether it was.
    pub fn try_save(&mut self, camera: scene::Camera, path: &Path) -> bool {
        let Some(simulation) = self.simulation() else { return false };
        self.message =
            take::save(&simulation.world, camera, path).map_or_else(Message::error, |()| Message::saved(path));
        // Saving over the open file must not start it again.
        self.watch.accept();
        true
    }

    /// What is being done, and the share of it that is.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let building = self.build.as_ref().map(|(build, _)| ("Building", build.progress()));
        building.or(self.baking.as_ref().map(|baking| ("Baking", baking.progress())))
    }

    pub fn watches_files(&self) -> bool {
        self.watch.is_active() && !crate::IS_PAGE
    }

    /// Takes the simulation back, if its work is done or very nearly.
    pub fn collect(&mut self) {
        if let Some(message) = self.worker.collect(LONGEST_WAIT) {
            self.message = message;
        }
    }

    /// Catches up with what other threads and programs have done since the last frame. `now` is in seconds.
    pub fn catch_up(&mut self, now: f64) -> Option<Replacement> {
        self.collect();
        if let Some(baking) = self.baking.take_if(|baking| baking.is_finished()) {
            self.message = baking.finish();
        }
        if self.build.is_none() && self.watch.has_changed(now) {
            self.open(self.source.clone());
        }
        let (build, source) = self.build.take_if(|(build, _)| build.is_finished())?;
        build
            .finish()
            .map(|simulation| self.replace(simulation, source))
            .map_err(|failure| self.message = Message::error(failure))
            .ok()
    }

    fn replace(&mut self, mut simulation: Simulation, source: Option<PathBuf>) -> Replacement {
        let mut replacement = self.revised_at.take().map_or(Replacement::SameScene, Replacement::Revised);
        if replacement != Replacement::SameScene
            && simulation.warnings != self.simulation().map_or(&[][..], |it| &it.warnings)
        {
            self.message = Message::warnings(&simulation.warnings);
        }
        if source.is_none()
            && !self.status.pins.is_empty()
            && let Some(earlier) = self.worker.wait()
        {
            simulation.traces = earlier.traces.iter().map(|it| Trace::new(it.name.clone(), it.meter.clone())).collect();
        }
        if let Some(source) = source {
            self.first_values.clear();
            self.watch = watch(&source, &simulation.world);
            self.message = Message::warnings(&simulation.warnings);
            if std::mem::replace(&mut self.source, source) != self.source {
                replacement = Replacement::OtherScene;
            } else if simulation.warnings.is_empty() {
                self.message = Message::info(format!("Reloaded {}", self.name()));
            }
        }
        self.commands.clear();
        self.status = simulation.status();
        (self.worker, self.outdated) = (Worker::new(simulation), true);
        replacement
    }

    /// The simulation, unless it is away at work.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.worker.idle()
    }

    pub fn simulation_mut(&mut self) -> Option<&mut Simulation> {
        self.worker.idle_mut()
    }

    /// If the simulation is idle, shows it, saying whether it has changed, and sends it off with the commands.
    pub fn exchange(&mut self, show: impl FnOnce(&mut Simulation, bool) -> Option<Command>) {
        let Some(simulation) = self.worker.idle_mut() else { return };
        self.status_is_new = self.outdated;
        if self.outdated {
            let before = std::mem::replace(&mut self.status, simulation.status());
            if let Some(text) = self.status.notice.as_ref().filter(|_| self.status.notice != before.notice) {
                self.message = Message::error(text);
            }
            self.status.anticipate(&self.commands);
            self.watch.include(&std::mem::take(&mut simulation.files_to_watch));
        }
        self.commands.extend(show(simulation, self.outdated));
        self.worker.dispatch(&mut self.commands);
        self.outdated = self.worker.idle().is_none();
    }

    /// Whether everything that was asked for has been done and shown.
    pub fn is_idle(&self) -> bool {
        self.build.is_none()
            && self.baking.is_none()
            && !self.outdated
            && !self.status_is_new
            && self.commands.is_empty()
    }
}

fn watch(source: &Path, world: &World) -> Watch {
    let is_built_in = Scene::built_ins().iter().any(|built_in| source.as_os_str() == built_in.name);
    Watch::new((!is_built_in).then(|| source.to_owned()).into_iter().chain(world.files()).collect())
}
