//! `tornado sweep`.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;

use tornado_export::files::{self, Output};
use tornado_export::sweep::{self, Axis, Curves, Family, Plan, Point, Variation};
use tornado_export::{tables, words};

use super::setup::{self, Length, Machine, Overrides};

use crate::console;

const EXAMPLES: &str = "\
Examples:
  tornado sweep house --vary tornado.0.peak_speed=20..90:5 --seconds 10 -o house.csv --plot house.png
  tornado sweep suburb --vary tornado.0.ef=0..5 --seeds 3 --plot suburb.png
  tornado sweep town --vary tornado.0.strength=20,55,90";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in scene's name (see `tornado scenes`), a .toml scene, or an .obj, .gltf or .glb model
    scene: PathBuf,
    /// A key and its values: FROM..TO:STEP with both ends included (the step is 1 by default), or A,B,C
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Variation,
    /// How many seeds to run each value with, counting up from the scene's
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,
    /// A CSV with a row for each building in each run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A PNG of the share of buildings that reach each state of damage
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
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
    let plan = Plan::new(scene, &args.vary, args.seeds, args.length.ticks())?;
    let [mut table, mut plot] = args.create_files(&opened.inputs())?;
    let (started, options) = (Instant::now(), args.machine.options());
    let (warnings, at_once) = plan.trial_build(&options, &Vec::from_iter(table.iter().chain(&plot)))?;
    setup::warn(&warnings);

    let mut curves = Curves::new(&args.vary);
    let progress = console::progress("Sweeping", plan.runs().saturating_mul(plan.ticks));
    files::fill(&mut table, |out| tables::write_sweep_header(out))?;
    plan.run(&options, at_once, &|ticks| progress.inc(ticks), |outcome| {
        progress.set_message(format!("{} = {}", args.vary.key, args.vary.values[outcome.value]));
        curves.add(&outcome);
        files::fill(&mut table, |out| tables::write_sweep_run(out, &args.vary, &outcome))
    })?;
    drop(progress);

    let (Variation { key, values }, buildings) = (&args.vary, curves.families());
    let (seeds, ticks, wall_seconds) = (plan.seeds, plan.ticks, started.elapsed().as_secs_f64());
    let report = Report { key, values, seeds, ticks, axis: curves.axis, buildings, wall_seconds, warnings };
    let about = report.about();
    files::fill(&mut plot, |out| sweep::draw([&opened.name, &about], &args.vary, report.axis, &report.buildings, out))?;
    files::commit_all([table, plot].into_iter().flatten())?;
    if args.json {
        return console::print_json(&report);
    }
    let wrote = args.paths().into_iter().flatten().map(|path| ("Wrote".to_owned(), path.display().to_string()));
    let figures: Vec<_> = report.figures().into_iter().chain(wrote).collect();
    let figures: Vec<_> = figures.iter().map(|(label, figure)| (label.as_str(), figure.clone())).collect();
    console::print_figures(&format!("{}: {about}", opened.name), &figures)
}

impl Args {
    fn paths(&self) -> [Option<&PathBuf>; 2] {
        [&self.output, &self.plot].map(Option::as_ref)
    }

    fn create_files(&self, inputs: &[PathBuf]) -> Result<[Option<Output>; 2], Failure> {
        let mut outputs = [None, None];
        for ((output, path), format) in outputs.iter_mut().zip(self.paths()).zip(["csv", "png"]) {
            path.iter().try_for_each(|path| setup::expect_extension(path, format))?;
            *output = path.map(Output::create).transpose()?;
        }
        files::check_distinct(outputs.iter().flatten(), inputs)?;
        Ok(outputs)
    }
}

impl Report<'_> {
    fn about(&self) -> String {
        let (values, seeds) = (words::counted(self.values.len() as u64, "value"), words::counted(self.seeds, "seed"));
        let each = words::seconds(self.ticks as f64 * tornado_sim::TICK_SECONDS);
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
