//! `tornado sweep`.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;

use tornado_export::sweep::{self, Axis, Chances, Curves, Family, Plan, Point, Trial, Variation};
use tornado_export::{files, geojson, tables, words};

use super::setup::{self, Length, Machine, Overrides};

use crate::console;

const EXAMPLES: &str = "\
Examples:
  tornado sweep house --vary tornado.0.peak_speed=20..90:5 --seconds 10 -o house.csv --plot house.png
  tornado sweep suburb --vary tornado.0.ef=0..5 --seeds 3 --plot suburb.png
  tornado sweep town --vary tornado.0.strength=20,55,90
  tornado sweep my-town.osm --seeds 20 --seconds 60 --chances chances.geojson";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in scene's name (see `tornado scenes`), a .toml scene, an .obj, .gltf or .glb model, or a map
    scene: PathBuf,
    /// A key and its values: FROM..TO:STEP with both ends included (the step is 1 by default), or A,B,C
    #[arg(long, value_name = "KEY=VALUES", required_unless_present = "chances")]
    vary: Option<Variation>,
    /// How many seeds to run each value with, counting up from the scene's
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,
    /// A CSV with a row for each building in each run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A PNG of the share of buildings that reach each state of damage
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// In place of --vary: each building's chance of each degree of damage, as a CSV or a .geojson
    #[arg(long, value_name = "FILE", conflicts_with = "vary")]
    chances: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    key: &'a str,
    values: &'a [String],
    seeds: u64,
    ticks: u64,
    axis: Axis,
    buildings: Vec<Family>,
    wall_seconds: f64,
    warnings: Vec<String>,
}

pub fn sweep(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let scene = opened.scene().ok_or_else(|| Failure::input("a snapshot keeps its seed. Sweep its scene instead"))?;
    let vary = &args.vary.clone().unwrap_or_else(Variation::none);
    let plan = Plan::new(scene, vary, args.seeds, args.length.ticks())?;
    let outputs = setup::create(
        [(&args.output, &["csv"]), (&args.plot, &["png"]), (&args.chances, &["csv", "geojson"])],
        &opened.inputs(),
    )?;
    let (started, options) = (Instant::now(), args.machine.options());
    let Trial { warnings, at_once, credit } = plan.trial_build(&options, |world| {
        args.wants_geojson().then(|| geojson::origin_of(world)).transpose()?;
        files::check_spares(outputs.iter().flatten(), world)
    })?;
    let [mut table, mut plot, mut chances_file] = outputs;
    setup::warn(&warnings);

    let (mut curves, mut chances) = (Curves::new(vary), Chances::default());
    let progress = console::progress("Sweeping", plan.runs().saturating_mul(plan.ticks));
    files::fill(&mut table, |out| tables::write_sweep_header(out))?;
    plan.run(&options, at_once, &|ticks| progress.inc(ticks), |outcome| {
        match args.vary {
            Some(_) => progress.set_message(format!("{} = {}", vary.key, vary.values[outcome.value])),
            None => chances.add(&outcome)?,
        }
        curves.add(&outcome);
        files::fill(&mut table, |out| tables::write_sweep_run(out, vary, &outcome))
    })?;
    drop(progress);

    let (Variation { key, values }, buildings) = (vary, curves.families());
    let (seeds, ticks, wall_seconds) = (plan.seeds, plan.ticks, started.elapsed().as_secs_f64());
    let report = Report { key, values, seeds, ticks, axis: curves.axis, buildings, wall_seconds, warnings };
    let about = report.about();
    let (subtitle, credit) =
        (credit.iter().fold(about.clone(), |text, credit| format!("{text}. {credit}")), credit.as_deref());
    files::fill(&mut chances_file, |out| {
        if args.wants_geojson() { chances.write_geojson(out, credit) } else { chances.write_csv(out) }
    })?;
    files::fill(&mut plot, |out| sweep::draw([&opened.name, &subtitle], vary, report.axis, &report.buildings, out))?;
    files::commit_all([table, plot, chances_file].into_iter().flatten())?;
    if args.json {
        return console::print_json(&report);
    }
    let wrote = args.paths().into_iter().flatten().map(|path| ("Wrote".to_owned(), path.display().to_string()));
    let figures: Vec<_> = report.figures().into_iter().chain(wrote).collect();
    let figures: Vec<_> = figures.iter().map(|(label, figure)| (label.as_str(), figure.clone())).collect();
    console::print_figures(&format!("{}: {about}", opened.name), &figures)
}

impl Args {
    fn paths(&self) -> [Option<&PathBuf>; 3] {
        [&self.output, &self.plot, &self.chances].map(Option::as_ref)
    }

    fn wants_geojson(&self) -> bool {
        self.chances.as_deref().is_some_and(geojson::is_wanted)
    }
}

impl Report<'_> {
    fn about(&self) -> String {
        let (values, seeds) = (words::counted(self.values.len() as u64, "value"), words::counted(self.seeds, "seed"));
        let each = words::seconds(self.ticks as f64 * tornado_sim::TICK_SECONDS);
        if self.key.is_empty() {
            return format!("{seeds}, {each} a run");
        }
        format!("{values} of {}, {seeds} for each, {each} a run", self.key)
    }

    fn figures(&self) -> Vec<(String, String)> {
        let mut figures = Vec::new();
        for (family, curve) in self.buildings.iter().flat_map(|it| it.curves.iter().map(move |curve| (it, curve))) {
            let share = |point: &Point| format!("{:.0}% with {}", 100.0 * point.share, self.values[point.at as usize]);
            let figure = match self.axis {
                Axis::PeakGust => format!("median gust {}", curve.median_in_words(self.axis)),
                Axis::Value => format!("median {}", curve.median_in_words(self.axis)),
                Axis::Index => curve.points.iter().map(share).collect::<Vec<_>>().join(", "),
            };
            figures.push((
                format!("{}: {}", words::phrase(family.kind), words::phrase(curve.state).to_lowercase()),
                figure,
            ));
        }
        if figures.is_empty() {
            figures.push(("Curves".to_owned(), "none, as no building was in the wind".to_owned()));
        }
        figures.push(("Simulated".to_owned(), format!("in {}", words::duration(self.wall_seconds))));
        figures
    }
}
