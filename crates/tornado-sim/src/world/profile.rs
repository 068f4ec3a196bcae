//! Where a world's time goes.

use web_time::Instant;

/// The wall time that each stage of the tick has taken since the world was made, in the order of the stages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// In finding each tornado's wind field, and in reading the gust over each building.
    pub wind_seconds: f64,
    /// In loose pieces and their contacts, and the contacts of rigid bodies with buildings.
    pub debris_seconds: f64,
    /// In the solver: the wind on points and panels, contacts with the ground, bars, breaks and sleep.
    pub bars_seconds: f64,
    /// In Rapier's step: finding the contacts of rigid bodies, solving them and moving the bodies.
    pub rapier_seconds: f64,
    /// In all else for rigid bodies: the wind on them, adding and removing them, and reading their poses.
    pub bodies_seconds: f64,
    /// In moving the funnels' cubes.
    pub cubes_seconds: f64,
    /// In playing the scene's keys.
    pub keys_seconds: f64,
}

pub(super) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The seconds since the last lap, or since the start.
    pub fn lap(&mut self) -> f64 {
        let last = std::mem::replace(&mut self.0, Instant::now());
        (self.0 - last).as_secs_f64()
    }
}
