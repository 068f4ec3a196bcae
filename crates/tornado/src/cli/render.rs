//! `tornado render`.

use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::film::{Format, Overlays, Readout};
use tornado_export::sound::Soundtrack;
use tornado_export::timing::Timing;
use tornado_export::words;
use tornado_render::{Colouring, Gpu, Look, Models, Quality, Renderer, Shot, Style};
use tornado_sim::TICK_SECONDS;

use super::frames::FrameArgs;
use super::reel::FilmOutputs;
use super::setup::{self, Length, Machine, Overrides};
use super::shoot::Shoot;
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// A .png for a still of the last moment, a .gif or .mp4 for a film, NAME-%04d.png for numbered frames, or a .wav for sound alone
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON object that describes what was written
    #[arg(long)]
    json: bool,
    /// Write this over the top of the picture
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// Show these under that, with commas between them
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    overlay: Vec<Readout>,
    /// Give an MP4 the sound that is heard at the camera
    #[arg(long)]
    sound: bool,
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
    /// Draw trails behind the bodies in a lerp vortex, in the colours of its pull and its push
    #[arg(long)]
    trails: bool,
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
    let mut reel = FilmOutputs::new(&args.output, args.picture.depth.as_deref(), opened.inputs())?;
    let (format, ticks) = (reel.format, args.length.ticks());
    let (size, fps) =
        (args.picture.size.unwrap_or(format.default_size()), args.frames.fps.unwrap_or(format.default_fps()));
    let timing =
        if reel.is_still() { Timing::still(ticks) } else { args.frames.timing(ticks, fps)?.at_least_one_frame() };
    let seconds = timing.frames as f64 / fps;
    args.check(format, seconds)?;
    let overlays = Overlays::new(args.caption.as_deref().unwrap_or_default(), &args.overlay)?;
    setup::warn(&Vec::from_iter(reel.start(size, fps)?.into_iter().chain(overlays.warning())));
    let shot = Shot { size, look: args.picture.look(), ..Shot::default() };
    let mut renderer = (format != Format::Wav).then(|| Renderer::new(&Gpu::headless()?, &shot)).transpose()?;
    if reel.is_still() && args.picture.motion_blur.is_none() {
        let advice =
            "has no effect on a still, which shows the moment at --seconds. For a film, write a .gif or an .mp4";
        setup::warn(&args.frames.given().map(|option| format!("{option} {advice}")).collect::<Vec<_>>());
    }

    let world = opened.build(args.machine.options())?;
    reel.spare(&world, timing.frames)?;
    setup::warn(&world.survey().warnings);
    let sound_speed = (args.sound || format == Format::Wav).then_some(args.frames.speed);
    let mut shoot = Shoot::new(world, shot, &timing, overlays, sound_speed);
    if let Some(renderer) = &mut renderer {
        let shutter = args.picture.motion_blur.map(|share| share * args.frames.speed / fps / TICK_SECONDS);
        shoot.take_pictures(renderer, shutter, &mut reel)?;
    }
    let (sound, warnings) = shoot.finish();
    let bytes = reel.finish(sound.as_ref())?;
    setup::warn(&warnings);
    if format == Format::Wav { report_sound(args, seconds, bytes) } else { report(args, size, timing.frames, bytes) }
}

impl Args {
    /// Refuses what a format cannot hold. It lasts so many seconds.
    fn check(&self, format: Format, seconds: f64) -> Result<(), Failure> {
        Err(Failure::input(match format {
            Format::Gif | Format::Mp4 | Format::Wav if self.picture.alpha => {
                "--alpha needs PNGs. For a film, write numbered frames, as in -o shot-%04d.png"
            }
            Format::Png | Format::Gif if self.sound => "--sound needs an .mp4. For the sound alone, write a .wav",
            _ if (self.sound || format == Format::Wav) && seconds > Soundtrack::LONGEST_SECONDS => {
                "sound may last up to an hour. Make it in parts, with --from and --seconds"
            }
            _ => return Ok(()),
        }))
    }
}

fn report_sound(args: &Args, seconds: f64, bytes: u64) -> Result<(), Failure> {
    let file = args.output.to_string_lossy();
    if args.json {
        return console::print_json(&json!({ "file": file, "seconds": seconds, "bytes": bytes }));
    }
    console::print(format_args!("Wrote {file}: {} of sound, {}", words::seconds(seconds), words::bytes(bytes as usize)))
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
            trails: self.trails,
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
