//! The settings of the `vortex` wind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const USUAL_RATING: u8 = 3;
/// The reach and the height that a vortex has by default, in core radii.
const USUAL_SIZE: f64 = 5.0;
/// The least and the most of each, likewise.
const REACHES: [f64; 2] = [2.0, 100.0];
const HEIGHTS: [f64; 2] = [0.5, 1000.0];

/// Air that flows in along the ground, turns and rises, in metres a second. It acts by drag and suction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Vortex {
    /// The speed around the axis at `core_radius`. Inflow, travel and gusts come on top. Give this or `ef`.
    #[schemars(range(min = 0, max = 300), extend("x-unit" = "m/s", "x-usual" = [0, 120], "x-replaces" = "ef"))]
    pub peak_speed: Option<f64>,
    /// A rating on the Enhanced Fujita scale. The strongest wind 10 m above the ground, travel included, is then in
    /// the middle of that rating's range. With neither this nor `peak_speed`, it is a `track`'s own, or else 3.
    #[schemars(range(min = 0, max = 5), extend("x-usual" = [0, 5], "x-replaces" = "peak_speed"))]
    pub ef: Option<u8>,
    /// How far from the axis the air turns fastest. On a `track` it comes from the record by default.
    #[schemars(range(min = 0.1, max = 10_000), extend("x-unit" = "m", "x-usual" = [5, 150]))]
    pub core_radius: f64,
    /// How far from the axis the wind is felt. It tapers off over the outer half. By default, 5 core radii.
    #[schemars(range(min = 0.2, max = 1e6), extend("x-unit" = "m", "x-usual" = [20, 750]))]
    pub reach: Option<f64>,
    /// The funnel's top. Over the upper half the updraft turns outward and dies. By default, 5 core radii.
    #[schemars(range(min = 0.05, max = 100_000), extend("x-unit" = "m", "x-usual" = [20, 750]))]
    pub height: Option<f64>,
    /// How the speed around the axis changes with the distance from it.
    pub profile: VortexProfile,
    /// Whether it turns clockwise as seen from above, as most do south of the equator.
    pub clockwise: bool,
    /// The fastest flow toward the axis, as a share of the peak speed. The updraft follows from it.
    #[schemars(range(min = 0, max = 2), extend("x-usual" = [0, 1]))]
    pub inflow: f64,
    /// The depth of the layer that flows in, in core radii.
    #[schemars(range(min = 0.01, max = 2), extend("x-usual" = [0.1, 1]))]
    pub inflow_depth: f64,
    /// The depth of the layer that the ground slows, in core radii.
    #[schemars(range(min = 0.001, max = 1), extend("x-usual" = [0.02, 0.5]))]
    pub ground_layer: f64,
    /// The share of its path's velocity that the air takes on, which makes one flank the stronger.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub travel: f64,
    /// The standard deviation of the gusts in the core, as a share of the peak speed. Zero gives a steady wind.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 0.3]))]
    pub gusts: f64,
    /// How long the wind takes to reach full speed. Zero means at once.
    #[schemars(range(min = 0, max = 1e7), extend("x-unit" = "s", "x-usual" = [0, 30]))]
    pub fade_in: f64,
    /// How many small vortices circle inside its core. Their wind comes on top of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u8", range(max = Vortex::MOST_SUCTION_VORTICES), extend("x-usual" = [0, 6], "x-since" = 2))]
    pub suction_vortices: Option<u8>,
    /// When it touches down, and when it dies. It widens to its full size, and ends as a rope. By default it lasts for ever.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 2]", extend("x-unit" = "s", "x-since" = 2))]
    pub life: Option<[f64; 2]>,
}

/// The speed around a vortex's axis, with V the peak speed and x the distance in core radii.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum VortexProfile {
    /// V·2x/(1 + x²): the broadest peak.
    #[default]
    Smooth,
    /// V·x inside the core and V/x outside it: a sharp peak.
    Rankine,
    /// 1.39795·V·(1 − exp(−1.25643·x²))/x.
    BurgersRott,
}

impl Default for Vortex {
    fn default() -> Self {
        Self {
            peak_speed: None,
            ef: None,
            core_radius: 30.0,
            reach: None,
            height: None,
            profile: VortexProfile::Smooth,
            clockwise: false,
            inflow: 0.5,
            inflow_depth: 0.5,
            ground_layer: 0.2,
            travel: 1.0,
            gusts: 0.08,
            fade_in: 2.0,
            suction_vortices: None,
            life: None,
        }
    }
}

impl Vortex {
    /// The lowest 3-second gust of each rating on the Enhanced Fujita scale, from EF0 to EF5, in m/s. The last is
    /// 200 mph, which is still EF4: EF5 is what lies above it.
    pub const EF_GUSTS: [f64; 6] = [29.1, 38.4, 49.6, 60.8, 74.2, 89.4];

    pub(crate) const MOST_SUCTION_VORTICES: u8 = 6;

    pub(crate) fn reach(&self) -> f64 {
        self.reach.unwrap_or(USUAL_SIZE * self.core_radius)
    }

    pub(crate) fn height(&self) -> f64 {
        self.height.unwrap_or(USUAL_SIZE * self.core_radius)
    }

    /// Gives the keys that were left out the values that they stand for.
    pub(in crate::scene) fn fill_in(&mut self) {
        (self.reach, self.height) = (Some(self.reach()), Some(self.height()));
        self.ef = self.ef.or(self.peak_speed.is_none().then_some(USUAL_RATING));
    }

    /// The middle of its rating's range. EF5 has no top, and counts as being as wide as EF4.
    pub(crate) fn rated_gust(&self) -> f64 {
        let rating = usize::from(self.ef.unwrap_or(USUAL_RATING));
        let [low, high] = [0, 1].map(|side| Self::EF_GUSTS[rating.min(4) + side]);
        Self::EF_GUSTS[rating] + (high - low) / 2.0
    }

    /// The key at fault and the cause, if the settings contradict each other.
    pub(in crate::scene) fn fault(&self) -> Option<(&'static str, String)> {
        if self.peak_speed.is_some() && self.ef.is_some() {
            return Some(("ef", "`ef` and `peak_speed` both set the wind's speed; keep one of them".into()));
        }
        if self.life.is_some_and(|[touchdown, death]| death < touchdown + 1.0) {
            return Some((
                "life",
                "it must die at least a second after it touches down, as in `life = [0, 60]`".into(),
            ));
        }
        // Zero stands for the record's, and the check is made again once that is known.
        if self.core_radius == 0.0 {
            return None;
        }
        [("reach", self.reach(), REACHES), ("height", self.height(), HEIGHTS)].into_iter().find_map(
            |(key, metres, [least, most])| {
                let (low, high) = (least * self.core_radius, most * self.core_radius);
                let cause = format!(
                    "must be from {least} to {most} times `core_radius`, which is {low} to {high} m, not {metres}; \
                     change one of them, or leave `{key}` out"
                );
                (!(low..=high).contains(&metres)).then_some((key, cause))
            },
        )
    }
}
