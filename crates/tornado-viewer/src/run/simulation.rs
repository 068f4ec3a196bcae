//! The world behind the window: what can be asked of it, and what it reports.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;
use tornado_export::series::Trace;
use tornado_render::Capture;
use tornado_sim::scene::Setting;
use tornado_sim::{BuildingId, Counts, Meter, Pad, Result, Scene, Simd, TICK_SECONDS, World};
use web_time::Instant;

use crate::run::history::{self, History};
use crate::run::listener::Listener;
use crate::run::revision::{self, Placement, Rebuilt};
use crate::run::route::{self, Model, Route, Waypoints};
use crate::ui::force::ForceCurve;
use crate::ui::pins::{self, Pin};
use crate::ui::timeline::{Mark, Timeline};

/// Ticks stop after as long as a frame takes, within these bounds in seconds, so that a slow scene runs in slow motion
/// and is still seen and steered.
const TICK_BUDGET: (f64, f64) = (0.04, 0.15);

/// What the window asks of the world.
pub enum Command {
    Change(Change),
    /// One tick.
    Step,
    /// The ticks that fall due in so many simulated seconds, while a frame of the given length is drawn.
    Play {
        seconds: f64,
        frame_seconds: f64,
    },
    /// Goes to a tick, or as far toward it as one frame allows.
    Seek(u64),
    /// Starts a plot of the load on a bar, or on the building that has this part.
    Pin(Pinned),
    Unpin(usize),
}

#[derive(Clone, Copy)]
pub enum Pinned {
    Bar(u32),
    Building(BuildingId),
}

/// What becomes part of the take.
pub enum Change {
    /// Gives a scene key a new value, written in TOML.
    Set {
        key: String,
        value: String,
    },
    /// Draws a tornado toward a place.
    Lead {
        tornado: usize,
        goal: DVec2,
    },
    Send {
        tornado: usize,
        along: Waypoints,
    },
    AddTornado(Model, DVec2),
    RemoveTornado(usize),
    /// Drops a group of the scene's bodies.
    Drop(usize),
    ClearBodies,
}

/// What the controls show of the world.
pub struct Status {
    pub ticks: u64,
    pub seconds: f64,
    pub counts: Counts,
    /// Wall time for a tick, smoothed; nothing before the first.
    pub tick_seconds: Option<f64>,
    pub threads: usize,
    pub simd: Simd,
    pub settings: Vec<Setting>,
    pub rebuilt: Vec<Rebuilt>,
    pub pins: Vec<Pin>,
    pub routes: Vec<Route>,
    pub pads: Vec<Pad>,
    pub force_curves: Vec<ForceCurve>,
    pub has_faces: bool,
    pub has_map: bool,
    pub credit: Option<Arc<str>>,
    /// Of the scene.
    pub version: u32,
    pub placements: Vec<Placement>,
    /// The last thing that the world had to say.
    pub notice: Option<String>,
    pub timeline: Timeline,
}

impl Status {
    /// Shows the values that queued commands will set, so that a slider does not spring back while they wait.
    pub fn anticipate(&mut self, commands: &[Command]) {
        for command in commands {
            if let Command::Change(Change::Set { key, value }) = command
                && let Some(setting) = self.settings.iter_mut().find(|setting| setting.key == *key)
            {
                setting.value = value.parse().unwrap_or(setting.value);
            }
        }
    }
}

pub struct Simulation {
    pub world: World,
    /// The latest value of each slider that was moved.
    tuned: BTreeMap<String, String>,
    /// The scene as it was opened.
    opening: Scene,
    /// What was doubtful about it.
    pub warnings: Vec<String>,
    pub capture: Capture,
    pub traces: Vec<Trace>,
    pub listener: Option<Listener>,
    /// How far the picture is between the last two ticks.
    pub fraction: f32,
    tick_seconds: Option<f64>,
    history: History,
    /// The take's keys.
    marks: Arc<[Mark]>,
    /// The ids of the structures that the next three were worked out for.
    structures: Vec<u32>,
    has_faces: bool,
    /// If it has a map, the credit for that.
    map: Option<Option<Arc<str>>>,
    /// The world's files, from when its structures change until they are taken.
    pub files_to_watch: Vec<PathBuf>,
}

fn credit_of_map(world: &World) -> Option<Option<Arc<str>>> {
    world.map_features().next().map(|_| world.credit().map(Arc::from))
}

impl Simulation {
    pub fn new(world: World) -> Self {
        let has_faces = world.faces().next().is_some();
        let opening = world.take().unwrap_or_else(|_| world.scene().clone());
        Self {
            history: History::new(&world, history::BUDGET),
            marks: Mark::all(&world),
            warnings: world.survey().warnings,
            structures: world.structures().collect(),
            has_faces,
            map: credit_of_map(&world),
            files_to_watch: Vec::new(),
            world,
            tuned: BTreeMap::new(),
            opening,
            capture: Capture::default(),
            traces: Vec::new(),
            listener: None,
            fraction: 1.0,
            tick_seconds: None,
        }
    }

    pub fn execute(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Change(change) => {
                self.change(change)?;
                self.marks = Mark::all(&self.world);
                self.history.forget_after(self.world.ticks());
                self.capture.forget_track_after(self.world.ticks());
                self.traces.iter_mut().for_each(|trace| trace.forget_after(self.world.ticks()));
            }
            Command::Step => self.step(),
            Command::Play { seconds, frame_seconds } => {
                self.play(seconds, frame_seconds.clamp(TICK_BUDGET.0, TICK_BUDGET.1))
            }
            Command::Seek(goal) => self.seek(goal)?,
            Command::Pin(target) => self.pin(target),
            Command::Unpin(index) => _ = (index < self.traces.len()).then(|| self.traces.remove(index)),
        }
        self.follow_structures();
        Ok(())
    }

    fn pin(&mut self, target: Pinned) {
        let world = &self.world;
        let named = match target {
            Pinned::Bar(id) => world.bar_name(id).map(|name| (name.into(), Meter::of_bar(id))),
            Pinned::Building(id) => {
                let building = world.damage().into_iter().find(|it| it.bars.start == id.0);
                building.map(|it| it.name.or(it.id).unwrap_or(it.kind.to_string())).zip(world.meter_of_building(id))
            }
        };
        if let Some((name, meter)) = named.filter(|(_, meter)| self.traces.iter().all(|it| it.meter != *meter)) {
            self.traces.drain(..self.traces.len().saturating_sub(pins::MOST - 1));
            self.traces.push_mut(Trace::new(name, meter)).record(world);
        }
    }

    /// Timed keys may add and remove structures.
    fn follow_structures(&mut self) {
        if !self.world.structures().eq(self.structures.iter().copied()) {
            (self.structures, self.map) = (self.world.structures().collect(), credit_of_map(&self.world));
            (self.has_faces, self.files_to_watch) = (self.world.faces().next().is_some(), self.world.files());
        }
    }

    fn change(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Set { key, value } => {
                route::set(&mut self.world, &key, &value)?;
                self.tuned.insert(key, value);
            }
            Change::Lead { tornado, goal } => route::lead(&mut self.world, tornado, goal)?,
            Change::Send { tornado, along } => route::send(&mut self.world, tornado, &along)?,
            Change::AddTornado(model, at) => route::add(&mut self.world, model, at)?,
            Change::RemoveTornado(index) => {
                self.world.remove_tornado(index)?;
                self.tuned.retain(|key, _| !key.starts_with("tornado."));
            }
            Change::Drop(group) => _ = self.world.drop_bodies(group)?,
            Change::ClearBodies => self.world.clear_bodies()?,
        }
        Ok(())
    }

    /// The first tick that the world can go to.
    pub fn earliest_tick(&self) -> u64 {
        if self.history.can_go_back() { self.history.start } else { self.world.ticks() }
    }

    /// The last tick that has been played.
    pub fn latest_tick(&self) -> u64 {
        self.history.end().max(self.world.ticks())
    }

    /// The scene as it was opened, with those of its settings that were moved since at their new values.
    pub fn tuned_scene(&self) -> Scene {
        let (mut tuned, settings) = (self.opening.clone(), self.opening.settings());
        let own = self.tuned.iter().filter(|(key, _)| settings.iter().any(|setting| setting.key == **key));
        // On a clash with one of the scene's keys, it stays as it was.
        _ = tuned.set_all(&own.map(|(key, value)| (key.as_str(), value.as_str())).collect::<Vec<_>>());
        tuned
    }

    fn play(&mut self, mut seconds: f64, budget: f64) {
        let started = Instant::now();
        while seconds > 0.0 && started.elapsed().as_secs_f64() < budget {
            // Half a tick at a time, so that rounding never makes two fall due at once.
            let slice = seconds.min(TICK_SECONDS / 2.0);
            let advance = self.observe(|world| world.advance(slice));
            self.fraction = advance.fraction;
            self.listener.iter_mut().filter(|_| advance.ticks > 0).for_each(|listener| listener.hear(&self.world));
            seconds -= slice;
        }
    }

    fn step(&mut self) {
        self.observe(World::step);
        self.fraction = 1.0;
    }

    fn seek(&mut self, goal: u64) -> Result<()> {
        self.history.approach(&mut self.world, goal)?;
        self.fraction = 1.0;
        let started = Instant::now();
        while self.world.ticks() < goal && started.elapsed().as_secs_f64() < TICK_BUDGET.1 {
            self.step();
        }
        Ok(())
    }

    /// Runs something that does one tick or none, and notes what it cost and did.
    fn observe<T>(&mut self, run: impl FnOnce(&mut World) -> T) -> T {
        let (started, ticks_before) = (Instant::now(), self.world.ticks());
        let outcome = run(&mut self.world);
        if self.world.ticks() > ticks_before {
            let cost = started.elapsed();
            let usual = self.tick_seconds.get_or_insert(cost.as_secs_f64());
            *usual += 0.05 * (cost.as_secs_f64() - *usual);
            self.capture.record_track(&self.world);
            self.traces.iter_mut().for_each(|trace| _ = trace.record(&self.world));
            self.history.note(&self.world, cost);
        }
        outcome
    }

    /// A scene always offers gravity, as it cannot know what bodies a world was given.
    fn settings(&self) -> Vec<Setting> {
        let scene = self.world.scene();
        let falls = !(scene.structures.is_empty() && scene.bodies.is_empty()) || self.world.bodies().len() > 0;
        scene.settings().into_iter().filter(|setting| falls || setting.key != "gravity").collect()
    }

    pub fn status(&self) -> Status {
        Status {
            ticks: self.world.ticks(),
            seconds: self.world.seconds(),
            counts: self.world.counts(),
            tick_seconds: self.tick_seconds,
            threads: self.world.threads(),
            simd: self.world.simd(),
            routes: Route::all(&self.world, self.fraction),
            pads: self.world.pads().collect(),
            force_curves: ForceCurve::all(&self.world),
            notice: self.world.notices().last().map(ToString::to_string),
            has_faces: self.has_faces,
            has_map: self.map.is_some(),
            credit: self.map.clone().flatten(),
            version: self.opening.version,
            placements: Placement::all(&self.opening),
            settings: self.settings(),
            rebuilt: revision::rebuilt(&self.opening),
            pins: self.traces.iter().map(Pin::new).collect(),
            timeline: Timeline::new(&self.history, self.world.ticks(), self.marks.clone()),
        }
    }
}
