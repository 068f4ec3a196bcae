//! Which moments of a scene become the frames of a film or a bake.

use tornado_sim::TICK_SECONDS;

/// Times are in ticks, and need not be whole.
pub struct Timing {
    first: f64,
    step: f64,
    pub frames: u64,
}

#[derive(Debug, PartialEq)]
pub struct Moment {
    /// How many ticks must have been done.
    pub ticks: u64,
    /// How far into the last of them the moment is.
    pub fraction: f32,
}

impl Timing {
    pub fn still(ticks: u64) -> Self {
        Self { first: ticks as f64, step: 0.0, frames: 1 }
    }

    /// Frames that play the ticks from `first` to `last` at `speed` times real time. There may be none.
    pub fn film(first: f64, last: u64, fps: f64, speed: f64) -> Self {
        let step = speed / fps / TICK_SECONDS;
        Self { first, step, frames: ((last as f64 - first) / step).round() as u64 }
    }

    /// Keys, unlike pictures, take no time, so an animation needs one at its very end too.
    pub fn with_last_moment(self) -> Self {
        Self { frames: self.frames + 1, ..self }
    }

    pub fn at_least_one_frame(self) -> Self {
        Self { frames: self.frames.max(1), ..self }
    }

    /// The frame, which need not be whole, that shows a time.
    pub fn frame_at(&self, ticks: f64) -> f64 {
        (ticks - self.first) / self.step
    }

    pub fn moment(&self, frame: u64) -> Moment {
        self.moment_after(frame, 0.0)
    }

    /// So many ticks after a frame.
    pub fn moment_after(&self, frame: u64, ticks: f64) -> Moment {
        /// Keeps a time that rounding put just past a tick from costing the next one.
        const SLACK: f64 = 1e-6;
        let time = self.first + frame as f64 * self.step + ticks;
        let ticks = (time - SLACK).ceil();
        Moment { ticks: ticks as u64, fraction: (1.0 - (ticks - time)).min(1.0) as f32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_fall_between_ticks_and_fill_the_time() {
        let timing = Timing::film(100.0, 200, 40.0, 0.5);
        assert_eq!(timing.frames, 160);
        assert_eq!(timing.moment(0), Moment { ticks: 100, fraction: 1.0 });
        assert_eq!(timing.moment(1), Moment { ticks: 101, fraction: 0.625 });
        assert_eq!(Timing::film(0.0, 50, 30.0, 1.0).moment(9), Moment { ticks: 15, fraction: 1.0 });
        assert_eq!(Timing::film(0.0, 0, 30.0, 1.0).at_least_one_frame().frames, 1);
    }
}
