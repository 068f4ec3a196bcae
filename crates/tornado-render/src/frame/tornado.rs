//! A tornado as it is drawn.

use glam::DVec3;
use tornado_sim::{Core, FunnelView};

/// A vortex's dust and cloud are drawn as for a swirl that reaches this many core radii.
const DRAWN_RADIUS: f64 = 2.4;
/// The drop in pressure, in pascals, at which the storm's air turns to cloud: that of a climb of some 400 m.
const CONDENSATION: f64 = 4700.0;

/// The shape of one tornado. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TornadoShape {
    /// Its place among the scene's tornadoes.
    pub index: usize,
    /// Where it touches the ground.
    pub position: DVec3,
    /// Where it was a tick ago.
    previous: DVec3,
    pub reach: f64,
    pub height: f64,
    pub(crate) sway: f64,
    pub(crate) clockwise: bool,
    /// How far it has formed, in 0..=1.
    pub(crate) power: f32,
    /// How thick its dust and condensation are, where 1 is usual.
    pub(crate) density: f32,
    /// Only a vortex has these: its core now, and the radius of that when it is fully grown.
    pub(crate) core: Option<Core>,
    grown_core: Option<f64>,
}

impl TornadoShape {
    pub(crate) fn new(funnel: FunnelView, density: f32, grown_core: Option<f64>) -> Self {
        Self {
            index: funnel.tornado,
            position: funnel.position.into(),
            previous: funnel.previous.into(),
            reach: funnel.reach.max(0.1),
            height: funnel.height.max(0.1),
            sway: funnel.sway,
            clockwise: funnel.clockwise,
            power: funnel.power,
            density,
            core: funnel.core,
            grown_core,
        }
    }

    /// The radius that its dust and its scar are in proportion to.
    pub(crate) fn drawn_radius(&self) -> f64 {
        self.core.map_or(self.reach, |core| DRAWN_RADIUS * core.radius)
    }

    /// The most that this comes to, which its cloud is in proportion to.
    pub(crate) fn grown_radius(&self) -> f64 {
        self.grown_core.map_or(self.reach, |radius| DRAWN_RADIUS * radius)
    }

    /// The drop in pressure on its axis, as a multiple of what makes cloud at the ground.
    pub(crate) fn suction(&self) -> f64 {
        self.core.map_or(0.0, |core| core.pressure_drop / CONDENSATION)
    }

    /// The tornado at a fraction of the way from the tick before to the last one.
    pub fn at(&self, fraction: f32) -> Self {
        Self { position: self.previous.lerp(self.position, fraction.into()), ..*self }
    }
}
