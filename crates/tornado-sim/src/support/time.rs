//! Ticks, and turning a frame's elapsed time into them.

/// The length of a tick: there are 50 to a second.
pub const TICK_SECONDS: f64 = 0.02;

/// The most ticks that one frame may run. Time owed beyond them is dropped, so a slow scene slows down.
const MOST_TICKS_A_FRAME: u32 = 8;

/// Worked out afresh from the count, so that the clock never drifts.
pub(crate) fn seconds_at(tick: u64) -> f64 {
    tick as f64 * TICK_SECONDS
}

/// The tick that starts nearest to a time.
pub(crate) fn nearest_tick(seconds: f64) -> u64 {
    (seconds / TICK_SECONDS).round() as u64
}

/// What one frame's time came to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// How many ticks were run.
    pub ticks: u32,
    /// How far to draw between the last two ticks, from 0 to 1.
    pub fraction: f32,
}

/// Time that has passed and is not yet simulated, in ticks.
#[derive(Clone, Default)]
pub(crate) struct Backlog(f64);

impl Backlog {
    pub fn take(&mut self, elapsed_seconds: f64) -> Advance {
        // Sixty sixtieths must make 50 ticks, although their sum falls just short.
        const ROUNDING: f64 = 1e-6;
        let cap = f64::from(MOST_TICKS_A_FRAME);
        if elapsed_seconds > 0.0 {
            self.0 += (elapsed_seconds / TICK_SECONDS).min(cap);
        }
        let ticks = (self.0 + ROUNDING).floor().min(cap);
        self.0 -= ticks;
        Advance { ticks: ticks as u32, fraction: self.0.clamp(0.0, 1.0) as f32 }
    }
}
