//! The options that commands share, and the way from them to a world.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use tornado_export::Failure;
use tornado_export::files::{self, Output};
use tornado_sim::scene::{Mesh, ModelRole};
use tornado_sim::{Files, Options, Scene, Simd, Survey, TICK_SECONDS, World};

use super::geography::Geography;
use crate::console;

pub const SCENE_HELP: &str = "A built-in scene's name (see `tornado scenes`), a .toml scene, a .snapshot, an .obj, .gltf or .glb model, a map, or a table of points";

const DEFAULT_SECONDS: f64 = 30.0;
const MAX_SECONDS: f64 = 1e9;
const MAX_TICKS: u64 = (MAX_SECONDS / TICK_SECONDS) as u64;
const MAX_THREADS: u64 = 1024;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Changing the scene")]
pub struct Overrides {
    /// A table of bars, if SCENE is the table of their points
    #[arg(value_name = "BARS", help_heading = None)]
    table: Option<PathBuf>,
    /// The seed of everything random, in place of the scene's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a key of the scene to a TOML value, as in tornado.0.reach=40; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// Open a model under a vortex, as: auto, house, tree, fence, prop, fixed, pieces or edges
    #[arg(long, value_name = "ROLE")]
    role: Option<ModelRole>,
    /// Film through the camera of a .gltf or .glb file, as its animation moves it
    #[arg(long, value_name = "FILE")]
    camera_from: Option<PathBuf>,
    #[command(flatten)]
    geography: Geography,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The machine (the result is the same on any)")]
pub struct Machine {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS))]
    pub threads: Option<usize>,
    /// The vector instructions to use: auto, off, sse2, avx2, avx512 or neon [default: auto]
    #[arg(long, value_name = "LEVEL")]
    pub simd: Option<Simd>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "How long")]
pub struct Length {
    /// How many seconds to simulate; 0 gives the starting state [default: 30]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// How many ticks of 0.02 s to simulate
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_TICKS))]
    ticks: Option<u64>,
}

/// A scene or a snapshot with its overrides, and where it came from.
pub struct Opened {
    pub name: String,
    /// Nothing for a built-in scene.
    pub file: Option<PathBuf>,
    camera: Option<PathBuf>,
    start: Start,
}

enum Start {
    Scene(Box<Scene>),
    /// The overrides are changes to the running world.
    Snapshot(PathBuf, Box<Overrides>),
}

pub fn open(source: &Path, overrides: &Overrides) -> Result<Opened, Failure> {
    let start = if overrides.role.is_some() && !Mesh::is_model(source) {
        return Err(Failure::input(
            "--role goes with an .obj, .gltf or .glb model. In a scene, give the structure a `role`",
        ));
    } else if let Some(bars) = &overrides.table {
        Start::Scene(Box::new(overrides.applied_to(around_tables(source, bars)?)?))
    } else if !is_snapshot(source) {
        let around = |role| Scene::around_model(source, role, &Files::default());
        Start::Scene(Box::new(overrides.applied_to(overrides.role.map_or_else(|| Scene::open(source), around)?)?))
    } else if overrides.camera_from.is_some() {
        return Err(Failure::input(
            "a snapshot keeps its keys. Leave out --camera-from, or start again from the scene",
        ));
    } else if overrides.geography != Geography::default() {
        return Err(Failure::input("a snapshot keeps its map and its track. Start again from the scene"));
    } else if overrides.seed.is_some() {
        return Err(Failure::input("a snapshot keeps its seed. Leave out --seed, or start again from the scene"));
    } else {
        Start::Snapshot(source.to_owned(), overrides.clone().into())
    };
    let name = source.file_name().unwrap_or(source.as_os_str()).to_string_lossy().into_owned();
    Ok(Opened {
        name,
        file: (!is_built_in(source)).then(|| source.to_owned()),
        camera: overrides.camera_from.clone(),
        start,
    })
}

fn around_tables(points: &Path, bars: &Path) -> Result<Scene, Failure> {
    let is_scene = |path: &Path| {
        is_built_in(path)
            || is_snapshot(path)
            || Mesh::is_model(path)
            || path.extension().is_some_and(|it| it == "toml")
    };
    if is_scene(points) {
        let bars = bars.display();
        return Err(Failure::input(format!(
            "unexpected argument `{bars}`: only a table of points is followed by a second file"
        )));
    }
    Ok(Scene::around_tables(points, bars, &Files::default())?)
}

fn is_built_in(source: &Path) -> bool {
    Scene::built_ins().iter().any(|built_in| source.as_os_str() == built_in.name)
}

pub fn is_snapshot(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snapshot"))
}

impl Overrides {
    fn applied_to(&self, mut scene: Scene) -> Result<Scene, Failure> {
        self.geography.apply(&mut scene)?;
        let pairs: Vec<_> = self.set.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        if !pairs.is_empty() {
            scene.set_all(&pairs)?;
        }
        scene.seed = self.seed.unwrap_or(scene.seed);
        if let Some(file) = &self.camera_from {
            warn(&scene.use_camera_of(file, &Files::default())?);
        }
        Ok(scene)
    }

    /// Those for a file that is opened in the window.
    pub fn for_dropped(source: &Path) -> Self {
        Self { role: Mesh::is_model(source).then_some(ModelRole::Auto), ..Self::default() }
    }
}

impl Opened {
    /// Nothing for a snapshot.
    pub fn scene(&self) -> Option<&Scene> {
        if let Start::Scene(scene) = &self.start { Some(scene) } else { None }
    }

    /// Every file that the world is read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match &self.start {
            Start::Scene(scene) => self.file.iter().chain(&self.camera).cloned().chain(scene.files()).collect(),
            Start::Snapshot(path, _) => vec![path.clone()],
        }
    }

    pub fn world(&self, options: &Options) -> Result<World, Failure> {
        match &self.start {
            Start::Scene(scene) => Ok(World::with_options(scene, options)?),
            Start::Snapshot(path, overrides) => {
                let mut world = World::open_snapshot(path, options)?;
                overrides.set.iter().try_for_each(|(key, value)| world.set(key, value))?;
                Ok(world)
            }
        }
    }

    /// Builds the world, with progress on a terminal.
    pub fn build(&self, mut options: Options) -> Result<World, Failure> {
        const STEPS: u64 = 1000;
        let bar = console::progress("Building", STEPS);
        let shown = bar.clone();
        options.progress = Some(Arc::new(move |share| shown.set_position((share * STEPS as f64) as u64)));
        let world = self.world(&options);
        bar.finish_and_clear();
        world
    }
}

impl Machine {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads;
        options.simd = self.simd.unwrap_or(Simd::Auto);
        options
    }
}

impl Length {
    pub fn is_given(&self) -> bool {
        self.ticks.is_some() || self.seconds.is_some()
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.unwrap_or_else(|| (self.seconds.unwrap_or(DEFAULT_SECONDS) / TICK_SECONDS).round() as u64)
    }
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| console::remark(format_args!("warning: {warning}")));
}

/// What a run has added to the warnings that were `given` at its start: those of new structures, and its notices.
pub fn later_warnings(given: &[String], survey: &Survey, world: &World) -> Vec<String> {
    let given: HashSet<_> = given.iter().collect();
    let new = survey.warnings.iter().filter(|warning| !given.contains(warning)).cloned();
    new.chain(world.notices().iter().map(ToString::to_string)).collect()
}

/// The files that were asked for, each with the extensions that it may have, the usual one first.
pub fn create<const COUNT: usize>(
    wanted: [(&Option<PathBuf>, &[&str]); COUNT],
    inputs: &[PathBuf],
) -> Result<[Option<Output>; COUNT], Failure> {
    let mut outputs = [const { None }; COUNT];
    for (output, (path, formats)) in outputs.iter_mut().zip(wanted) {
        let Some(path) = path else { continue };
        if !formats.iter().any(|format| expect_extension(path, format).is_ok()) {
            expect_extension(path, formats[0])?;
        }
        *output = Some(Output::create(path)?);
    }
    files::check_distinct(outputs.iter().flatten(), inputs).map(|()| outputs)
}

/// Refuses a file name that promises another format than the one that will be in it.
pub fn expect_extension(path: &Path, wanted: &str) -> Result<(), Failure> {
    match path.extension() {
        Some(own) if !own.eq_ignore_ascii_case(wanted) => {
            let format = wanted.to_uppercase();
            Err(Failure::input(format!(
                "{}: this file is written as {format}. End its name in .{wanted}",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}

fn parse_setting(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()));
    pair.filter(|(key, value)| !key.is_empty() && !value.is_empty())
        .ok_or_else(|| "write a key, `=` and a value, as in tornado.0.reach=40".to_owned())
}

pub fn parse_seconds(text: &str) -> Result<f64, String> {
    number_in(0.0..=MAX_SECONDS)(text)
}

/// A parser for an option's number.
pub fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}, such as 2.5", range.start(), range.end()))
    }
}
