//! `tornado bake`.

use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::bake::{self, Bake, Extras, Report, Settings};
use tornado_export::words;

use super::frames::FrameArgs;
use super::setup::{self, Length, Machine, Overrides};
use crate::console;

#[derive(clap::Args)]
#[command(mut_arg("fps", |arg| arg.help("Frames a second [default: 24]")))]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// The .glb or .usda file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON object that describes what was written
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    frames: FrameArgs,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

/// What to bake besides bare bars, faces, bodies and walls.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "What else to bake")]
struct ExtraArgs {
    /// The funnel's cubes
    #[arg(long)]
    funnel: bool,
    /// The camera that `render` would use
    #[arg(long)]
    camera: bool,
    /// The bars along the edges of a model's faces
    #[arg(long)]
    frame: bool,
    /// The hidden bars that hold a model up
    #[arg(long)]
    braces: bool,
    /// The funnel's shape, the breaks, the blows and the scar, in NAME-storm.json and NAME-scar.png
    #[arg(long)]
    storm: bool,
}

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "How it is laid out")]
struct LayoutArgs {
    /// One mesh for each building, with a joint for each piece; the default if a model has a role
    #[arg(long)]
    skinned: bool,
    /// The most pieces that move by themselves in such a bake [default: 1500]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=bake::MOST_PIECES as u64))]
    pieces: Option<usize>,
    /// Move the pieces of a .glb by a vertex-animation texture, NAME-vat.exr, in place of joints
    #[arg(long)]
    vat: bool,
}

pub fn bake(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let bake = Bake::new(&args.output, args.settings(), opened.inputs())?;
    let fps = args.frames.fps.unwrap_or(bake::USUAL_FPS);
    let timing = args.frames.timing(args.length.ticks(), fps)?.with_last_moment();
    let mut world = opened.build(args.machine.options())?;
    let mut warnings = world.survey().warnings;
    setup::warn(&warnings);

    let progress = console::progress("Simulating", timing.frames);
    let mut made = bake.run(&mut world, &timing, fps, || progress.inc(1))?;
    drop(progress);
    let mut news = setup::later_warnings(&warnings, &world.survey(), &world);
    news.append(&mut made.warnings);
    setup::warn(&news);
    warnings.extend(news);
    report(args, &made, fps, &warnings)
}

impl Args {
    fn settings(&self) -> Settings {
        let (ExtraArgs { funnel, camera, frame, braces, storm }, LayoutArgs { skinned, pieces, vat }) =
            (self.extras, self.layout);
        Settings {
            extras: Extras { funnel, camera, frame, braces },
            is_skinned: skinned,
            pieces,
            has_vat: vat,
            has_storm: storm,
        }
    }
}

fn report(args: &Args, made: &Report, fps: f64, warnings: &[String]) -> Result<(), Failure> {
    let (file, bytes) = (args.output.to_string_lossy(), args.output.metadata().map_or(0, |file| file.len()));
    let (&Report { pieces, moving, frames, .. }, others) =
        (made, Vec::from_iter(made.companions.iter().map(|it| it.to_string_lossy())));
    if args.json {
        return console::print_json(&json!({
            "file": file, "pieces": pieces, "moving": moving, "frames": frames, "bytes": bytes, "warnings": warnings, "other_files": others,
        }));
    }
    let (pieces, moving) = (words::counted(pieces as u64, "piece"), words::count(moving as u64));
    let (frames, bytes) = (words::counted(frames, "frame"), words::bytes(bytes as usize));
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(", and {} beside it", words::counted(others.len() as u64, "file"))
    };
    console::print(format_args!(
        "Wrote {file}: {pieces} ({moving} moving), {frames} at {fps} a second, {bytes}{others}"
    ))
}
