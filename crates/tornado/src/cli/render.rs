//! `tornado render`.

use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::files::{self, Output};
use tornado_export::film::{self, Format};
use tornado_export::timing::Timing;
use tornado_export::words;
use tornado_render::{Camera, Capture, Colouring, Frame, Gpu, Look, Models, Picture, Quality, Renderer, Shot, Style};
use tornado_sim::World;

use super::frames::FrameArgs;
use super::setup::{self, Length, Machine, Overrides};
use crate::console;

/// The tornadoes' track is recorded every so many ticks.
const TRACK_TICKS: u64 = 5;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// A .png for a still of the last moment, or a .gif or .mp4 for a film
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
    picture: PictureArgs,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The picture")]
struct PictureArgs {
    /// Width and height in pixels [default: 1280x720; 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The look of the sky, the ground and the funnel
    #[arg(long, value_enum, default_value_t)]
    style: Style,
    /// Lower is faster, above all with no graphics card
    #[arg(long, value_enum, default_value_t)]
    quality: Quality,
    /// What the bars' colours show
    #[arg(long, alias = "color", value_enum, default_value_t)]
    colour: Colouring,
    /// Show the wind as arrows
    #[arg(long)]
    wind: bool,
    /// Show where a lerp vortex's pull begins, and where it throws out
    #[arg(long)]
    zones: bool,
    /// What to show of imported models
    #[arg(long, value_enum, default_value_t)]
    models: Models,
}

pub fn render(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let mut output = Output::create(&args.output)?;
    files::check_distinct([&output], &opened.inputs())?;
    let format = Format::of(&args.output)?;
    let size = args.picture.size.unwrap_or(format.default_size());
    let fps = args.frames.fps.unwrap_or(format.default_fps());
    let ticks = args.length.ticks();
    let timing =
        if format == Format::Png { Timing::still(ticks) } else { args.frames.timing(ticks, fps)?.at_least_one_frame() };
    let mut encoder = format.encoder(size, fps)?;
    setup::warn(encoder.warning().as_slice());
    let shot = Shot { size, look: args.picture.look(), ..Shot::default() };
    let mut renderer = Renderer::new(&Gpu::headless()?, &shot)?;

    if format == Format::Png {
        let advice =
            "has no effect on a still, which shows the moment at --seconds. For a film, write a .gif or an .mp4";
        setup::warn(&args.frames.given().map(|option| format!("{option} {advice}")).collect::<Vec<_>>());
    }

    let mut world = opened.build(args.machine.options())?;
    files::check_spares([&output], &world)?;
    setup::warn(&world.survey().warnings);
    let shown = shoot(&mut world, &mut renderer, shot, &timing, |picture| encoder.add(picture, &mut output))?;
    encoder.finish(&mut output)?;
    output.commit()?;
    setup::warn(
        &world.notices().iter().map(ToString::to_string).chain(shown.idle_options(&shot.look)).collect::<Vec<_>>(),
    );
    report(args, size, timing.frames)
}

/// Runs the world, and hands over a picture of each moment.
fn shoot(
    world: &mut World,
    renderer: &mut Renderer,
    shot: Shot,
    timing: &Timing,
    mut add: impl FnMut(&Picture) -> Result<(), Failure>,
) -> Result<Shown, Failure> {
    let (start, mut capture, mut frame) = (world.ticks(), Capture::default(), Frame::default());
    capture.record_track(world);
    let lead_in = console::progress("Simulating", timing.moment(0).ticks);
    advance(world, start + timing.moment(0).ticks, &mut capture, |ticks| lead_in.inc(ticks));
    drop(lead_in);
    let mut shown = Shown::default();
    for number in console::progress("Rendering", timing.frames).wrap_iter(0..timing.frames) {
        let moment = timing.moment(number);
        advance(world, start + moment.ticks, &mut capture, drop);
        capture.read(world, &Shot { camera: Camera::of(world, moment.fraction), ..shot }, None, &mut frame);
        let mut picture = renderer.picture(&frame, moment.fraction)?;
        shown.lacks_legend |= frame.legend().is_some_and(|legend| !film::stamp_legend(legend, &mut picture));
        shown.note(world, &shot.look);
        add(&picture)?;
    }
    Ok(shown)
}

/// What the options had to act on, in any of the pictures.
#[derive(Default)]
struct Shown {
    tornado: bool,
    lerp: bool,
    faces: bool,
    bars_or_bodies: bool,
    lacks_legend: bool,
}

impl Shown {
    fn note(&mut self, world: &World, look: &Look) {
        self.tornado |= world.funnels().next().is_some();
        self.lerp |= world.lerp_centres().next().is_some();
        self.faces = self.faces || look.models != Models::Faces && world.faces().next().is_some();
        self.bars_or_bodies |= world.chunks().len() + world.bodies().len() > 0;
    }

    fn idle_options(&self, look: &Look) -> impl Iterator<Item = String> {
        let faults = [
            (look.wind && !self.tornado, "--wind shows nothing: there is no tornado"),
            (look.zones && !self.lerp, "--zones shows nothing: no tornado has the model `lerp`"),
            (look.models != Models::Faces && !self.faces, "--models has no effect: no structure has faces"),
            (
                look.colouring != Colouring::Natural && !self.bars_or_bodies,
                "--colour has no effect: there are no bars or bodies",
            ),
            (self.lacks_legend, "the legend is left out, as it would cover too much. Give a larger --size"),
        ];
        faults.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text.into())
    }
}

fn advance(world: &mut World, ticks: u64, capture: &mut Capture, progress: impl Fn(u64)) {
    while world.ticks() < ticks {
        let slice = TRACK_TICKS.min(ticks - world.ticks());
        world.run(slice);
        capture.record_track(world);
        progress(slice);
    }
}

fn report(args: &Args, [width, height]: [u32; 2], frames: u64) -> Result<(), Failure> {
    let (file, bytes) = (args.output.to_string_lossy(), args.output.metadata().map_or(0, |file| file.len()));
    if args.json {
        return console::print_json(
            &json!({ "file": file, "size": [width, height], "frames": frames, "bytes": bytes }),
        );
    }
    let (frames, bytes) = (words::counted(frames, "frame"), words::bytes(bytes as usize));
    console::print(format_args!("Wrote {file}: {frames} of {width} × {height}, {bytes}"))
}

impl PictureArgs {
    fn look(&self) -> Look {
        Look {
            style: self.style,
            quality: self.quality,
            colouring: self.colour,
            wind: self.wind,
            zones: self.zones,
            models: self.models,
        }
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    const MAX_SIDE: u32 = 16_384;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 1 to {MAX_SIDE}, such as 1280x720"))
}
