//! `tornado sweep`.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use tornado_export::Failure;
use tornado_sim::{BuildingKind, DamageState};

use tornado_export::sweep::{
    Axis, Chances, Curves, Family, Grid, Mishaps, Plan, Plot, Point, Summary, Trial, Variation,
};
use tornado_export::{files, geojson, swath, tables, words};

use super::setup::{self, Length, Machine, Overrides};

use crate::console;
use crate::table::Table;

const EXAMPLES: &str = "\
Examples:
  tornado sweep house --vary tornado.0.peak_speed=20..90:5 --seconds 10 -o house.csv --plot house.png
  tornado sweep suburb --vary tornado.0.ef=0..5 --seeds 3 --plot suburb.png
  tornado sweep cottage --vary tornado.0.peak_speed=30..80:5 --vary structure.0.roof_joints=toenails,heavy-clips --summary class.csv
  tornado sweep town --vary tornado.0.strength=20,55,90
  tornado sweep my-town.osm --seeds 20 --seconds 60 --chances chances.geojson";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in scene's name (see `tornado scenes`), a .toml scene, an .obj, .gltf or .glb model, or a map
    scene: PathBuf,
    /// A key and its values: FROM..TO:STEP with both ends included (the step is 1 by default), or A,B,C; repeatable
    #[arg(long, value_name = "KEY=VALUES", required_unless_present = "chances")]
    vary: Vec<Variation>,
    /// How many seeds to run each value with, counting up from the scene's
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,
    /// A CSV with a row for each building in each run
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A PNG of the share of buildings that reach each state of damage
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// A CSV with a row for each combination of values, and the share of buildings that reached each state
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Count only this kind of building in the curves and the summary, such as `house`
    #[arg(long, value_name = "KIND", value_parser = parse_word::<BuildingKind>)]
    kind: Option<BuildingKind>,
    /// Draw curves only for these states, such as `roof-gone`, with commas between them
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_word::<DamageState>)]
    state: Vec<DamageState>,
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
    /// These two are of the key that the curves run along.
    key: &'a str,
    values: &'a [String],
    keys: Vec<&'a str>,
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
    let grid = &Grid::new(args.vary.clone())?;
    let plan = Plan::new(scene, grid, args.seeds, args.length.ticks())?;
    args.plot.as_ref().map_or(Ok(()), |_| Plot::check(grid))?;
    let outputs = setup::create(args.files(), &opened.inputs())?;
    let (started, options) = (Instant::now(), args.machine.options());
    let Trial { mut warnings, at_once, credit } = plan.trial_build(&options, |world| {
        args.wants_geojson().then(|| geojson::origin_of(world)).transpose()?;
        files::check_spares(outputs.iter().flatten(), world)
    })?;
    let [mut table, mut plot, mut summary_file, mut chances_file] = outputs;
    let (mut curves, mut summary, mut chances) = (Curves::new(grid), Summary::default(), Chances::default());
    if matches!(curves.axis, Axis::PeakGust) && plan.ticks < swath::GUST_TICKS {
        warnings
            .push("a gust is a mean over 3 s, so in shorter runs the gusts come out too low. Raise --seconds".into());
    }
    setup::warn(&warnings);

    let mut mishaps = Mishaps::default();
    let progress = console::progress("Sweeping", plan.runs().saturating_mul(plan.ticks));
    files::fill(&mut table, |out| tables::write_sweep_header(out, grid))?;
    plan.run(&options, at_once, &|ticks| progress.inc(ticks), |mut outcome| {
        progress.set_message(Vec::from_iter(grid.settings(outcome.combination).map(|(_, value)| value)).join(", "));
        args.chances.as_ref().map_or(Ok(()), |_| chances.add(&outcome))?;
        files::fill(&mut table, |out| tables::write_sweep_run(out, grid, &outcome))?;
        args.kind.into_iter().for_each(|kind| outcome.keep_only(kind));
        mishaps.add(&outcome, grid);
        curves.add(&outcome);
        summary.add(&outcome);
        Ok(())
    })?;
    drop(progress);
    let later = mishaps.warnings();
    setup::warn(&later);
    warnings.extend(later);

    let (key, values) = grid.along().map_or(("", &[][..]), |it| (&*it.key, &it.values));
    let (seeds, ticks, wall_seconds) = (plan.seeds, plan.ticks, started.elapsed().as_secs_f64());
    let (keys, buildings) = (grid.keys().collect(), curves.families(&args.state));
    let report = Report { key, values, keys, seeds, ticks, axis: curves.axis, buildings, wall_seconds, warnings };
    let about = report.about(grid);
    let (subtitle, credit) =
        (credit.iter().fold(about.clone(), |text, credit| format!("{text}. {credit}")), credit.as_deref());
    files::fill(&mut chances_file, |out| {
        if args.wants_geojson() { chances.write_geojson(out, credit) } else { chances.write_csv(out) }
    })?;
    files::fill(&mut plot, |out| Plot::new(grid, report.axis, &report.buildings).draw([&opened.name, &subtitle], out))?;
    files::fill(&mut summary_file, |out| {
        tables::write_rows(out, &summary.rows(grid, |share| words::trimmed(share, 3)))
    })?;
    files::commit_all([table, plot, summary_file, chances_file].into_iter().flatten())?;
    if args.json {
        return console::print_json(&report);
    }
    let wrote = args
        .files()
        .into_iter()
        .filter_map(|(path, _)| Some(("Wrote".to_owned(), path.as_ref()?.display().to_string())));
    let figures: Vec<_> = report.figures().into_iter().chain(wrote).collect();
    let figures: Vec<_> = figures.iter().map(|(label, figure)| (label.as_str(), figure.clone())).collect();
    console::print_figures(&format!("{}: {about}", opened.name), &figures)?;
    if grid.variations.len() > 1 { print_summary(&summary, grid) } else { Ok(()) }
}

/// Without the columns that are empty.
fn print_summary(summary: &Summary, grid: &Grid) -> Result<(), Failure> {
    let all = summary.rows(grid, |share| format!("{:.0}%", 100.0 * share));
    let is_filled = Vec::from_iter((0..all[0].len()).map(|column| all[1..].iter().any(|row| !row[column].is_empty())));
    let filled =
        |row: &Vec<String>| Vec::from_iter(row.iter().zip(&is_filled).filter(|it| *it.1).map(|it| it.0.clone()));
    let header = filled(&all[0]);
    let headings = &Vec::from_iter(header.iter().map(|key| key.rsplit('.').next().unwrap_or(key)));
    let (rows, key) = (
        all[1..].iter().map(filled).collect(),
        "Each is the share of buildings that reached that state or a worse one.",
    );
    console::print(format_args!("\n{}", Table { headings, word_columns: grid.variations.len(), rows, key }))
}

fn parse_word<T: DeserializeOwned>(word: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(word.trim().into_deserializer())
}

impl Args {
    /// Each with the extensions that it may have.
    fn files(&self) -> [(&Option<PathBuf>, &[&str]); 4] {
        [
            (&self.output, &["csv"]),
            (&self.plot, &["png"]),
            (&self.summary, &["csv"]),
            (&self.chances, &["csv", "geojson"]),
        ]
    }

    fn wants_geojson(&self) -> bool {
        self.chances.as_deref().is_some_and(geojson::is_wanted)
    }
}

impl Report<'_> {
    fn about(&self, grid: &Grid) -> String {
        let values = |it: &Variation| format!("{} of {}", words::counted(it.values.len() as u64, "value"), it.key);
        let (values, seeds) =
            (Vec::from_iter(grid.variations.iter().map(values)).join(" by "), words::counted(self.seeds, "seed"));
        let each = words::seconds(self.ticks as f64 * tornado_sim::TICK_SECONDS);
        if self.key.is_empty() {
            return format!("{seeds}, {each} a run");
        }
        format!("{values}, {seeds} for each, {each} a run")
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
            let case = if family.with.is_empty() { String::new() } else { format!(", {}", family.case_in_words()) };
            figures.push((
                format!("{}{case}: {}", words::phrase(family.kind), words::phrase(curve.state).to_lowercase()),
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
