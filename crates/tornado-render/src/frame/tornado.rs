//! A tornado as it is drawn.

use glam::DVec3;
use tornado_sim::{Core, FunnelView};

/// A vortex's dust and cloud are drawn as for a swirl that reaches this many core radii.
const DRAWN_RADIUS: f64 = 2.4;
/// The drop in pressure, in pascals, at which the storm's air turns to cloud: that of a climb of some 400 m.
const CONDENSATION: f64 = 4700.0;

/// However short a tornado is, its funnel is drawn this many metres tall, so that it hangs from the clouds.
const LOWEST_TOP: f64 = 40.0;
/// The radius of a footprint, as a share of the drawn radius.
const FOOTPRINT: f64 = 0.42;
/// In m/s. A slower vortex leaves a fainter mark, and more of the grass.
const SCOURING: f64 = 65.0;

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

    pub(crate) fn drawn_height(&self) -> f64 {
        self.height.max(LOWEST_TOP)
    }

    /// What sets its bends apart from another's.
    pub(crate) fn seed(&self) -> f64 {
        self.index as f64 * 2.4
    }

    /// How far it has become a rope, from 0 to 1.
    pub(crate) fn rope(&self) -> f64 {
        self.core.and_then(|core| core.age).map_or(0.0, |age| ((age - 0.6) / 0.35).clamp(0.0, 1.0))
    }

    /// The radius of the mark that it leaves on the ground, and how deep that is, from 0 to 1.
    pub fn footprint(&self) -> (f64, f32) {
        (
            FOOTPRINT * self.drawn_radius(),
            self.power * self.core.map_or(1.0, |core| (core.peak_speed / SCOURING).min(1.0) as f32),
        )
    }

    /// A place on its axis and the radius of its cloud there, at a `level` from 0 at the ground to 1 at the cloud base.
    /// This follows `axis_at` and `column_radius` in `funnel.wgsl`.
    pub fn section(&self, level: f64, seconds: f64) -> (DVec3, f64) {
        let ramp = |start: f64, end: f64, at: f64| ((at - start) / (end - start)).clamp(0.0, 1.0);
        let ramp = |start, end, at| ramp(start, end, at).powi(2) * (3.0 - 2.0 * ramp(start, end, at));
        let (reach, suction, rope, phase) =
            (self.grown_radius(), self.suction(), self.rope(), seconds * 0.21 + self.seed());
        let height = level * 1.5 * self.drawn_height() * (1.0 - 0.42 * ramp(1.4, 3.2, suction));
        let sway = 0.45 * self.sway * (height / 5.0 + seconds / 4.0).sin() * (1.0 - level);
        let bend = DVec3::new((phase + level * 3.6).sin(), 0.0, (phase * 0.8 + level * 2.9).cos())
            * self.core.map_or(0.26, |_| 0.1);
        let coil = DVec3::new((phase + level * 8.0).sin(), 0.0, (phase + level * 6.5).cos()) * 0.35
            + DVec3::new(0.5, 0.0, -0.55) * level;
        let (flare, tip) = (level.powi(3), 0.7 - 1.9 * f64::from(self.power).sqrt());
        let radius = self.core.map_or(
            (0.12 + 0.22 * level + 0.3 * flare + 0.62 * flare.powi(3)) * ramp(tip, tip + 0.6, level),
            |core| {
                let cloud = core.radius / reach * (suction / (1.0 - level).max(0.03) - 1.0).max(0.0).sqrt();
                cloud.min(1.68) * (1.0 - rope)
                    + rope * (0.035 + 0.05 * level * level) * ramp(0.0, 0.3, suction + level - 0.15)
            },
        );
        (self.position + DVec3::new(sway, height, 0.0) + (bend + coil * rope * 1.2) * level * reach, radius * reach)
    }

    /// The tornado at a fraction of the way from the tick before to the last one.
    pub fn at(&self, fraction: f32) -> Self {
        Self { position: self.previous.lerp(self.position, fraction.into()), ..*self }
    }
}
