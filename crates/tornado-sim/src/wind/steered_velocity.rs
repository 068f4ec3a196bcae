//! How fast a tornado is being led by hand. That moves its path's centre in jumps, so the velocity is smoothed.

use crate::support::time::TICK_SECONDS;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// The share of a new velocity that is taken on in a tick: most of it within half a second.
const UPTAKE: f64 = 0.06;
/// In m/s. A slower lead has stopped.
const STILL: f64 = 1e-3;

/// A file format: its fields and their order must never change.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct SteeredVelocity {
    centre: Option<[f64; 2]>,
    /// In metres a tick.
    step: [f64; 2],
}

impl SteeredVelocity {
    /// Once a tick. A jump of more than `furthest` metres puts it down elsewhere, and is no travel.
    pub fn follow(&mut self, centre: [f64; 2], furthest: f64) {
        let jump = DVec2::from(centre) - DVec2::from(self.centre.replace(centre).unwrap_or(centre));
        let step = self.step().lerp(if jump.length() > furthest { DVec2::ZERO } else { jump }, UPTAKE);
        self.step = if step.length() < STILL * TICK_SECONDS { DVec2::ZERO } else { step }.into();
    }

    pub fn step(&self) -> DVec2 {
        self.step.into()
    }

    pub fn is_sound(&self) -> bool {
        self.centre.iter().chain([&self.step]).flatten().all(|number| number.abs() < 1e9)
    }
}
