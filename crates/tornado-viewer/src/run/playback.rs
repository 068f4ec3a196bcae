//! Pausing, seeking and the speed of time.

use crate::run::simulation::{Command, Simulation};

/// Simulated seconds for each real one.
pub const SPEEDS: [f64; 8] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const REAL_TIME: usize = 5;
/// A longer gap between frames is a stall, and is not made up for.
const LONGEST_FRAME: f64 = 0.25;

/// Turns real time into simulated time.
pub struct Playback {
    pub paused: bool,
    /// The tick that the world is on its way to.
    pub goal: Option<u64>,
    speed: usize,
    /// Simulated seconds that have fallen due since the simulation last ran.
    due: f64,
    /// Real and simulated seconds at the start of the present measurement.
    mark: Option<(f64, f64)>,
    /// The speed that was reached, if that is clearly less than was asked for.
    pub shortfall: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, goal: None, speed: REAL_TIME, due: 0.0, mark: None, shortfall: None }
    }
}

impl Playback {
    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    /// Its place in [`SPEEDS`].
    pub fn speed_index(&self) -> usize {
        self.speed
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
        self.forget_measurement();
    }

    pub fn pass(&mut self, elapsed: f64) {
        self.due =
            if self.paused { 0.0 } else { (self.due + elapsed * self.speed()).min(LONGEST_FRAME * self.speed()) };
    }

    /// Pauses, and has the world go to a tick.
    pub fn seek(&mut self, tick: u64) {
        (self.paused, self.goal) = (true, Some(tick));
    }

    /// Seeks so many ticks on from `now`, or from where the world is already bound for.
    pub fn skip(&mut self, now: u64, ticks: i64) {
        self.seek(self.goal.unwrap_or(now).saturating_add_signed(ticks));
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    /// What moves time on during the next frame.
    pub fn command(&mut self, simulation: &Simulation, frame_seconds: f64) -> Option<Command> {
        let goal = self.goal.map(|goal| goal.max(simulation.earliest_tick()));
        self.goal = goal.filter(|&goal| goal != simulation.world.ticks());
        let seconds = std::mem::take(&mut self.due);
        self.goal.map(Command::Seek).or((seconds > 0.0).then_some(Command::Play { seconds, frame_seconds }))
    }

    /// Gets ready for another world.
    pub fn reset(&mut self) {
        self.goal = None;
        self.forget_measurement();
    }

    /// Compares the two clocks every couple of seconds.
    pub fn measure_speed(&mut self, real: f64, simulated: f64) {
        match self.mark {
            _ if self.paused => self.forget_measurement(),
            Some((since, _)) if real - since < 2.0 => {}
            mark => {
                let speed = mark.map(|(since, from)| (simulated - from) / (real - since));
                self.shortfall = speed.filter(|&speed| speed < 0.85 * self.speed() - 0.01);
                self.mark = Some((real, simulated));
            }
        }
    }

    fn forget_measurement(&mut self) {
        (self.mark, self.shortfall) = (None, None);
    }
}
