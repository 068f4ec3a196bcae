//! `tornado run`.

mod outputs;

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;
use tornado_export::buildings::{self, Buildings};
use tornado_export::damage::{Damage, Log};
use tornado_export::files::fill;
use tornado_export::series::Trace;
use tornado_export::swath::{self, Swath};
use tornado_export::{interrupt, map, tables, trail, words};
use tornado_sim::{Break, TICK_SECONDS, World};

use self::outputs::{Outputs, Paths};
use super::setup::{self, Length, Machine, Overrides};
use crate::console;

const MOST_WATCHED: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
    /// Follow the force on a bar by its name or number, on a part such as `roof` or `leg`, or on a building; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    watch: Vec<String>,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    files: Paths,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    ticks: u64,
    seconds: f64,
    seed: u64,
    bars: u64,
    points: u64,
    awake_bars: u64,
    breaks: u64,
    bodies: u64,
    awake_bodies: u64,
    hash: String,
    threads: usize,
    simd: String,
    memory_bytes: usize,
    build_seconds: f64,
    step_seconds: f64,
    warnings: Vec<String>,
    credit: Option<String>,
    #[serde(flatten)]
    buildings: buildings::Report,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let mut outputs = args.files.create(&opened.inputs())?;

    let started = Instant::now();
    let mut world = opened.build(args.machine.options())?;
    let build_seconds = started.elapsed().as_secs_f64();
    outputs.check_against(&world)?;
    let mut traces = watch(&args.watch, &world)?;
    if outputs.snapshot.is_some() {
        interrupt::allow_time_to_save();
    }
    let mut survey = world.survey();
    let mut warnings = survey.warnings.clone();
    setup::warn(&warnings);

    let mut log = Log::new(&world, args.length.ticks());
    let is_town = world.map_features().next().is_some();
    let mut swath = (outputs.swath.is_some() || outputs.map.is_some() && is_town).then(Swath::default);
    // The run that saved a snapshot has listed the cuts of its last moment.
    let listed = if opened.scene().is_none() { world.pending_breaks().to_vec() } else { Vec::new() };
    let step_seconds = simulate(&mut world, &mut log, &mut swath, &mut traces, &listed, &mut outputs)?;
    let swath = &swath.map(|swath| swath.bands()).unwrap_or_default();

    if log.follow_structures(&world) {
        survey = world.survey();
    }
    let mut news = setup::later_warnings(&warnings, &survey, &world);
    news.extend(
        (outputs.swath.is_some() && swath.is_empty())
            .then(|| "the swath is empty: no `vortex` gave a gust of EF0".into()),
    );
    setup::warn(&news);
    warnings.extend(news);

    let buildings = &Buildings { listed: world.damage(), count: survey.buildings };
    // These read every bar that has moved, and the JSON has no use for them.
    let are_shown = !args.json || outputs.map.is_some();
    let figures = &if are_shown { Damage::assess(&world, &log).figures(&world, &log, &survey) } else { Vec::new() };
    let name = &opened.name;
    outputs.finish(
        &map::FinishedRun { name, world: &world, survey: &survey, log: &log, buildings, figures, swath },
        &traces,
    )?;
    if let Some(snapshot) = args.files.save.as_ref().filter(|_| world.ticks() < log.timeline.ticks.end) {
        let (time, file) = (words::seconds(world.seconds()), snapshot.display());
        return Err(Failure::interrupted(format!("interrupted after {time}. To go on from there, run {file}")));
    }

    let report = Report::new(&world, buildings, build_seconds, step_seconds, warnings);
    if args.json {
        return console::print_json(&report);
    }
    let watched =
        Vec::from_iter(traces.iter().map(|trace| ("Watched", format!("“{}” {}", trace.name, trace.outcome()))));
    let lines = [figures.clone(), buildings.figures(), watched, report.figures(&log), args.files.figures()].concat();
    console::print_figures(&format!("{name} after {}", words::seconds(report.seconds)), &lines)
}

fn watch(names: &[String], world: &World) -> Result<Vec<Trace>, Failure> {
    if names.len() > MOST_WATCHED {
        return Err(Failure::input(format!(
            "--watch takes up to {MOST_WATCHED} names. For every bar's force, use --bars"
        )));
    }
    let meter = |name: &str| world.meter(name).map_err(|error| Failure::input(format!("--watch: {error}")));
    names.iter().map(|name| Ok(Trace::new(name.clone(), meter(name)?))).collect()
}

/// Runs the log's ticks, and gives the wall time that they took.
fn simulate(
    world: &mut World,
    log: &mut Log,
    swath: &mut Option<Swath>,
    traces: &mut [Trace],
    listed: &[Break],
    Outputs { breaks: breaks_file, impacts: impacts_file, series, map, .. }: &mut Outputs,
) -> Result<f64, Failure> {
    let ticks = log.timeline.ticks.clone();
    let longest_slice = if map.is_some() || swath.is_some() { trail::TICKS.min(swath::TICKS) } else { 50 };
    let longest_slice = if traces.is_empty() { longest_slice } else { 1 };
    let progress = console::progress("Simulating", ticks.end - ticks.start);
    let (mut step_seconds, is_new) = (0.0, |event: &Break| event.tick > ticks.start || !listed.contains(event));
    fill(breaks_file, |out| tables::write_breaks_header(out))?;
    fill(impacts_file, |out| tables::write_impacts_header(out))?;
    fill(series, |out| tables::write_series_header(out, traces))?;
    let mut read_meters = |world: &World| {
        let forces = Vec::from_iter(traces.iter_mut().map(|trace| trace.record(world).force));
        fill(series, |out| tables::write_series_row(out, world.seconds(), &forces))
    };
    read_meters(world)?;
    if impacts_file.is_some() && !world.scene().has_contacts() {
        setup::warn(&["`--impacts` will be empty: contacts need `version = 2` and the `physical` solver".into()]);
    }
    while world.ticks() < ticks.end && !interrupt::stop_is_wanted() {
        let slice = slice_ticks(world).min(longest_slice).min(ticks.end - world.ticks());
        let started = Instant::now();
        world.run(slice);
        step_seconds += started.elapsed().as_secs_f64();

        log.record(world);
        swath.iter_mut().for_each(|swath| swath.record(world));
        fill(breaks_file, |out| tables::write_breaks(out, world, world.breaks().iter().copied().filter(is_new)))?;
        read_meters(world)?;
        fill(impacts_file, |out| tables::write_impacts(out, world))?;
        if !progress.is_hidden() {
            let breaks = words::counted(world.counts().breaks, "break");
            progress.set_message(format!("{:.0} s, {breaks}", world.seconds()));
            progress.inc(slice);
        }
    }
    let mut last_cuts = Vec::from_iter(world.pending_breaks().iter().copied().filter(is_new));
    last_cuts.sort_by_key(|split| split.bar);
    fill(breaks_file, |out| tables::write_breaks(out, world, last_cuts))?;
    Ok(step_seconds)
}

/// Long slices step fastest, but progress should show a few times a second even in a huge scene.
fn slice_ticks(world: &World) -> u64 {
    const BAR_TICKS: u64 = 500_000_000;
    /// A rigid body costs about as much as this many bars.
    const BODY: u64 = 2000;
    let counts = world.counts();
    let ticks = (BAR_TICKS / (counts.awake_bars + BODY * counts.awake_bodies).max(1)).max(1);
    // Debris can multiply within a slice.
    if world.scene().has_contacts() { ticks.min(10) } else { ticks }
}

impl Report {
    fn new(world: &World, buildings: &Buildings, build_seconds: f64, step_seconds: f64, warnings: Vec<String>) -> Self {
        let counts = world.counts();
        Self {
            ticks: world.ticks(),
            seconds: world.seconds(),
            seed: world.scene().seed,
            bars: counts.bars,
            points: counts.points,
            awake_bars: counts.awake_bars,
            breaks: counts.breaks,
            bodies: counts.bodies,
            awake_bodies: counts.awake_bodies,
            hash: words::hash(world.hash()),
            threads: world.threads(),
            simd: world.simd().to_string(),
            memory_bytes: world.memory_bytes(),
            build_seconds,
            step_seconds,
            warnings,
            credit: world.credit(),
            buildings: buildings.report(),
        }
    }

    /// The lines of the summary that are about the run itself.
    fn figures(&self, log: &Log) -> Vec<(&'static str, String)> {
        let timeline = &log.timeline;
        let ticks = timeline.ticks.end - timeline.ticks.start;
        let mut figures = Vec::new();
        if timeline.peak_rate() > 0.0 {
            let peak = words::rough(timeline.peak_rate());
            figures.push(("Breaks over time", format!("{}  up to {peak} a second", timeline.sparkline())));
        }
        figures.push((
            "Built",
            format!("in {}; {}", words::duration(self.build_seconds), words::bytes(self.memory_bytes)),
        ));
        if ticks > 0 {
            let speed = words::rough(ticks as f64 * TICK_SECONDS / self.step_seconds.max(1e-9));
            let (time, threads) = (words::duration(self.step_seconds), words::counted(self.threads as u64, "thread"));
            figures.push(("Simulated", format!("in {time}, {speed} times real time; {threads}, SIMD {}", self.simd)));
        }
        figures.extend(self.credit.clone().map(|credit| ("Map", credit)));
        figures.push(("Hash", format!("{} (seed {})", self.hash, self.seed)));
        figures
    }
}
