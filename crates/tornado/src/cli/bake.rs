//! `tornado bake`.

use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::bake::{Extras, Format, Recorder, Recording};
use tornado_export::files::{self, Output};
use tornado_export::timing::Timing;
use tornado_export::words;
use tornado_sim::World;

use super::frames::FrameArgs;
use super::setup::{self, Length, Machine, Overrides};
use crate::console;

/// What a new file in Blender or Houdini has.
const DEFAULT_FPS: f64 = 24.0;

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
}

impl From<ExtraArgs> for Extras {
    fn from(ExtraArgs { funnel, camera, frame, braces }: ExtraArgs) -> Self {
        Self { funnel, camera, frame, braces }
    }
}

pub fn bake(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let mut output = Output::create(&args.output)?;
    files::check_distinct([&output], &opened.inputs())?;
    let format = Format::of(&args.output)?;
    let fps = args.frames.fps.unwrap_or(DEFAULT_FPS);
    let timing = args.frames.timing(args.length.ticks(), fps)?.with_last_moment();
    let mut world = opened.build(args.machine.options())?;
    files::check_spares([&output], &world)?;
    let extras = Extras::from(args.extras);
    let mut warnings = world.survey().warnings;
    setup::warn(&warnings);
    format.check_fits(&world, extras, timing.frames)?;

    let mut recorder = Recorder::new(&world, extras, fps, output.spool()?);
    record(&mut world, &timing, format, &mut recorder, &mut output)?;
    let recording = recorder.recording();
    let mut news = setup::later_warnings(&warnings, &world.survey(), &world);
    news.extend(recorder.omissions().chain(format.warning(recording)));
    setup::warn(&news);
    warnings.extend(news);
    output.fill(|out| format.write(recording, &mut console::byte_counter("Writing").wrap_write(out)))?;
    output.commit()?;
    report(args, recording, &warnings)
}

fn record(
    world: &mut World,
    timing: &Timing,
    format: Format,
    recorder: &mut Recorder,
    output: &mut Output,
) -> Result<(), Failure> {
    let start = world.ticks();
    for frame in console::progress("Simulating", timing.frames).wrap_iter(0..timing.frames) {
        let moment = timing.moment(frame);
        world.run(start + moment.ticks - world.ticks());
        output.fill(|_| recorder.record(world, moment.fraction))?;
        format.check_growth(recorder.recording())?;
    }
    Ok(())
}

fn report(args: &Args, recording: &Recording, warnings: &[String]) -> Result<(), Failure> {
    let (file, bytes) = (args.output.to_string_lossy(), args.output.metadata().map_or(0, |file| file.len()));
    let (pieces, moving, frames, fps) =
        (recording.objects.len(), recording.moving().count(), recording.frames, recording.fps);
    if args.json {
        return console::print_json(
            &json!({ "file": file, "pieces": pieces, "moving": moving, "frames": frames, "bytes": bytes, "warnings": warnings }),
        );
    }
    let (pieces, moving) = (words::counted(pieces as u64, "piece"), words::count(moving as u64));
    let (frames, bytes) = (words::counted(frames, "frame"), words::bytes(bytes as usize));
    console::print(format_args!("Wrote {file}: {pieces} ({moving} moving), {frames} at {fps} a second, {bytes}"))
}
