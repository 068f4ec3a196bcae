//! `tornado render`.

use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::film::{self, Exposure, Format};
use tornado_export::timing::Timing;
use tornado_export::words;
use tornado_render::{Camera, Capture, Colouring, Frame, Gpu, Look, Models, Quality, Renderer, Shot, Style};
use tornado_sim::{TICK_SECONDS, World};

use super::frames::FrameArgs;
use super::reel::Reel;
use super::setup::{self, Length, Machine, Overrides};
use crate::console;

/// The tornadoes' track is recorded every so many ticks.
const TRACK_TICKS: u64 = 5;
/// A blurred picture is the mean of so many.
const BLUR_SAMPLES: u32 = 8;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// A .png for a still of the last moment, a .gif or .mp4 for a film, or NAME-%04d.png for numbered frames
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
    /// Blur what moves, with the shutter open for this share of a frame
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = "0.5", value_parser = setup::number_in(0.01..=1.0))]
    motion_blur: Option<f64>,
    /// Leave the sky and the ground of a PNG clear, but for the dust and the shadows on them
    #[arg(long)]
    alpha: bool,
    /// Also write each pixel's distance in metres, to a .exr that is numbered if the pictures are
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
}

pub fn render(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let mut reel = Reel::new(&args.output, args.picture.depth.as_deref(), opened.inputs())?;
    let (format, ticks) = (reel.format, args.length.ticks());
    if args.picture.alpha && format != Format::Png {
        return Err(Failure::input("--alpha needs PNGs. For a film, write numbered frames, as in -o shot-%04d.png"));
    }
    let (size, fps) =
        (args.picture.size.unwrap_or(format.default_size()), args.frames.fps.unwrap_or(format.default_fps()));
    let timing =
        if reel.is_still() { Timing::still(ticks) } else { args.frames.timing(ticks, fps)?.at_least_one_frame() };
    setup::warn(reel.start(size, fps)?.as_slice());
    let shot = Shot { size, look: args.picture.look(), ..Shot::default() };
    let mut renderer = Renderer::new(&Gpu::headless()?, &shot)?;
    if reel.is_still() && args.picture.motion_blur.is_none() {
        let advice =
            "has no effect on a still, which shows the moment at --seconds. For a film, write a .gif or an .mp4";
        setup::warn(&args.frames.given().map(|option| format!("{option} {advice}")).collect::<Vec<_>>());
    }

    let mut world = opened.build(args.machine.options())?;
    reel.spare(&world, timing.frames)?;
    setup::warn(&world.survey().warnings);
    let shutter = args.picture.motion_blur.map(|share| share * args.frames.speed / fps / TICK_SECONDS);
    let shown = shoot(&mut world, &mut renderer, shot, (&timing, shutter), &mut reel)?;
    let bytes = reel.finish()?;
    setup::warn(
        &world.notices().iter().map(ToString::to_string).chain(shown.idle_options(&shot.look)).collect::<Vec<_>>(),
    );
    report(args, size, timing.frames, bytes)
}

/// Runs the world, and takes a picture of each moment. A shutter stays open for so many ticks after that.
fn shoot(
    world: &mut World,
    renderer: &mut Renderer,
    shot: Shot,
    (timing, shutter): (&Timing, Option<f64>),
    reel: &mut Reel,
) -> Result<Shown, Failure> {
    let (start, mut capture, mut frame) = (world.ticks(), Capture::default(), Frame::default());
    capture.record_track(world);
    let lead_in = console::progress("Simulating", timing.moment(0).ticks);
    advance(world, start + timing.moment(0).ticks, &mut capture, |ticks| lead_in.inc(ticks));
    drop(lead_in);
    let (mut shown, samples, credit) = (Shown::default(), shutter.map_or(1, |_| BLUR_SAMPLES), world.credit());
    for number in console::progress("Rendering", timing.frames).wrap_iter(0..timing.frames) {
        let mut exposure = Exposure::default();
        for sample in 0..samples {
            let moment = timing.moment_after(number, shutter.unwrap_or(0.0) * f64::from(sample) / f64::from(samples));
            advance(world, start + moment.ticks, &mut capture, drop);
            let shot = Shot { camera: Camera::of(world, moment.fraction), ..shot };
            capture.read(world, &shot, None, &mut frame);
            exposure.add(&renderer.picture(&frame, moment.fraction)?);
            if sample == samples / 2 {
                reel.add_depth(number, shot.size, || Ok(renderer.depth(&shot, moment.fraction)?))?;
            }
        }
        let mut picture = exposure.develop();
        shown.lacks_legend |= frame.legend().is_some_and(|legend| !film::stamp_legend(legend, &mut picture));
        credit.iter().for_each(|credit| film::stamp_credit(credit, &mut picture));
        shown.note(world, &shot.look);
        reel.add(number, &picture)?;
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

fn report(args: &Args, [width, height]: [u32; 2], frames: u64, bytes: u64) -> Result<(), Failure> {
    let file = args.output.to_string_lossy();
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
            alpha: self.alpha,
        }
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    const MAX_SIDE: u32 = 16_384;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("give a width and a height from 1 to {MAX_SIDE}, such as 1280x720"))
}
