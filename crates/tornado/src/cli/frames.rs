//! The options that choose the frames of a film or a bake.

use tornado_export::Failure;
use tornado_export::timing::Timing;
use tornado_export::words;
use tornado_sim::TICK_SECONDS;

use super::setup;

const MAX_FRAMES: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Frames")]
pub struct FrameArgs {
    /// Start this many seconds in; it still ends at --seconds
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = setup::parse_seconds)]
    from: f64,
    /// Frames a second [default: 30; 20 for a GIF]
    #[arg(long, value_name = "N", value_parser = setup::number_in(0.1..=240.0))]
    pub fps: Option<f64>,
    /// Seconds of the scene in a second of playback; 0.25 is slow motion
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = setup::number_in(0.01..=1000.0))]
    pub speed: f64,
}

impl FrameArgs {
    /// The names of the options that are not at their defaults.
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        let options = [("--from", self.from != 0.0), ("--fps", self.fps.is_some()), ("--speed", self.speed != 1.0)];
        options.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
    }

    pub fn timing(&self, ticks: u64, fps: f64) -> Result<Timing, Failure> {
        let end = ticks as f64 * TICK_SECONDS;
        if self.from > 0.0 && self.from >= end {
            let (from, end) = (self.from, words::seconds(end));
            return Err(Failure::input(format!(
                "--from {from}: the last frame is at {end}. Give a later end with --seconds"
            )));
        }
        let timing = Timing::film(self.from / TICK_SECONDS, ticks, fps, self.speed);
        if timing.frames > MAX_FRAMES {
            let (frames, most) = (words::count(timing.frames), words::count(MAX_FRAMES));
            return Err(Failure::input(format!(
                "that makes {frames} frames; the most is {most}. Lower --seconds or --fps"
            )));
        }
        Ok(timing)
    }
}
