//! `tornado compare`.

use std::path::PathBuf;

use glam::DVec2;
use serde_json::json;
use tornado_export::compare::{self, Comparison, Score};
use tornado_export::files::{self, Output};
use tornado_export::{Failure, tables, words};
use tornado_sim::{DamagePoint, Files, TICK_SECONDS, World};

use super::setup::{self, Length, Machine, Overrides};
use crate::console;

/// In seconds. A track is followed no further.
const LONGEST: u32 = 4 * 3600;
const SECONDS_HELP: &str =
    "How many seconds to simulate [default: until the tornado has passed the last surveyed house]";
const EXAMPLES: &str = "\
Examples:
  tornado compare points.geojson points.geojson --track paths.geojson:Cookeville --plot across.png
  tornado compare town.snapshot points.geojson --seconds 0 --east-of -85.58";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("seconds", |seconds| seconds.help(SECONDS_HELP)))]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// The Damage Assessment Toolkit's points, as GeoJSON, a shapefile, KML or CSV
    survey: PathBuf,
    /// Count only the houses west of this longitude
    #[arg(long, value_name = "LON", value_parser = setup::number_in(-180.0..=180.0))]
    west_of: Option<f64>,
    /// Count only those east of this one
    #[arg(long, value_name = "LON", value_parser = setup::number_in(-180.0..=180.0))]
    east_of: Option<f64>,
    /// A CSV with a row for each surveyed house
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A PNG of the degrees of damage across the track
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

pub fn compare(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let inputs = [opened.inputs(), vec![args.survey.clone()]].concat();
    let [mut table, mut plot]: [Option<Output>; 2] =
        setup::create([(&args.output, &["csv"]), (&args.plot, &["png"])], &inputs)?;
    let (points, mut warnings) = DamagePoint::read_all(&args.survey, &Files::default())?;
    let mut world = opened.build(args.machine.options())?;
    warnings.extend(world.survey().warnings);
    // The survey may be the map too.
    warnings.dedup();
    setup::warn(&warnings);

    let (points, track) = (args.houses(points, &world)?, compare::track(&world, 0..LONGEST));
    let nowhere = || {
        Failure::input(format!("{}: none of its houses is within 40 m of one of the scene's", args.survey.display()))
    };
    Comparison::new(&points, &world.damage(), &track).ok_or_else(nowhere)?;
    let end =
        if args.length.is_given() { world.ticks() + args.length.ticks() } else { passing(&world, &points, &track) };
    let progress = console::progress("Simulating", end.saturating_sub(world.ticks()));
    while world.ticks() < end {
        world.run(10.min(end - world.ticks()));
        progress.inc(10);
    }
    drop(progress);

    let comparison = Comparison::new(&points, &world.damage(), &track).ok_or_else(nowhere)?;
    let about = format!(
        "{} after {}",
        words::counted(comparison.houses.len() as u64, "surveyed house"),
        words::seconds(world.seconds())
    );
    let subtitle = [Some(about.clone()), world.credit()].into_iter().flatten().collect::<Vec<_>>().join(". ");
    files::fill(&mut table, |out| tables::write_objects(out, comparison.houses.iter().map(|house| json!(house))))?;
    files::fill(&mut plot, |out| compare::draw([&opened.name, &subtitle], &comparison, out))?;
    files::commit_all([table, plot].into_iter().flatten())?;
    if args.json {
        let mut report = json!(comparison);
        (report["seconds"], report["warnings"]) = (world.seconds().into(), warnings.into());
        return console::print_json(&report);
    }
    console::print_figures(&format!("{}: {about}", opened.name), &args.figures(&comparison))
}

/// The tick at which the first tornado's wind has left the last of these.
fn passing(world: &World, points: &[(DamagePoint, DVec2)], track: &[DVec2]) -> u64 {
    let last = points.iter().map(|&(_, at)| compare::beside(track, at).0).max().unwrap_or(0);
    let reach = world.funnels().next().map_or(0.0, |funnel| funnel.reach);
    let beyond = track.iter().skip(last).take_while(|at| at.distance(track[last]) < reach).count();
    let waiting = world.scene().tornadoes.first().map_or(0.0, |it| it.path.start.clamp(0.0, LONGEST.into()));
    ((waiting + (last + beyond + 3) as f64) / TICK_SECONDS) as u64
}

impl Args {
    /// Those that count, with their places.
    fn houses(&self, points: Vec<DamagePoint>, world: &World) -> Result<Vec<(DamagePoint, DVec2)>, Failure> {
        let origin = world
            .scene()
            .origin
            .ok_or_else(|| Failure::input("the scene is nowhere on the Earth. Give it a map, or an `origin`"))?;
        let counted = self.east_of.unwrap_or(f64::MIN)..self.west_of.unwrap_or(f64::MAX);
        let houses = points.into_iter().filter(|it| it.indicator == compare::HOUSE && counted.contains(&it.place.lon));
        Ok(houses.map(|it| (it.clone(), origin.project(it.place).into())).collect())
    }

    fn figures(&self, comparison: &Comparison) -> Vec<(&'static str, String)> {
        let mut figures = Vec::new();
        for (label, score) in [("Simulated", &comparison.simulated), ("Lookup from the gust", &comparison.lookup)] {
            figures.push((label, in_words(score)));
            figures.extend(score.lines().into_iter().chain([String::new()]).map(|line| ("", line)));
        }
        if comparison.unmatched > 0 {
            figures.push((
                "Left out",
                format!("{} with none of ours near", words::counted(comparison.unmatched as u64, "house")),
            ));
        }
        figures
            .extend([&self.output, &self.plot].into_iter().flatten().map(|path| ("Wrote", path.display().to_string())));
        figures
    }
}

fn in_words(score: &Score) -> String {
    let [exact, near, untouched] = [score.exact, score.within_one, score.untouched].map(|share| 100.0 * share);
    let Score { mean_error, bias, .. } = score;
    format!(
        "off by {mean_error:.2} degrees, bias {bias:+.2}; {exact:.0}% exact, {near:.0}% within one, {untouched:.0}% untouched"
    )
}
