//! The `[[tornado]]` tables.

use super::{Lerp, Path, PathKind, Straight, Vortex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A wind that travels along a path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-default-choice" = "swirl"))]
#[non_exhaustive]
pub struct Tornado {
    /// The wind's model, and that model's settings.
    #[serde(flatten)]
    pub wind: Wind,
    /// Where it goes.
    #[serde(default)]
    pub path: Path,
    /// The swarm of cubes that shows it.
    #[serde(default)]
    pub funnel: Funnel,
}

impl Tornado {
    /// A vortex that follows a recorded track. Its `core_radius` and its path's `speed` are zero, which on a track stands for
    /// the record's.
    #[doc(hidden)]
    pub fn recorded(file: impl Into<std::path::PathBuf>, id: Option<&str>) -> Self {
        let (file, id) = (Some(file.into()), id.map(String::from));
        let path = Path { kind: PathKind::Track, file, id, speed: 0.0, ..Path::default() };
        Self { wind: Wind::Vortex(Vortex { core_radius: 0.0, ..Vortex::default() }), path, funnel: Funnel::default() }
    }

    pub(crate) fn has_funnel(&self) -> bool {
        !matches!(self.wind, Wind::Straight(_))
    }

    pub(crate) fn cubes(&self) -> usize {
        if self.has_funnel() { self.funnel.cubes as usize } else { 0 }
    }
}

/// A model of the wind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "model", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Wind {
    /// An acceleration around, toward and up a swaying axis.
    Swirl(Swirl),
    /// A force toward a centre that spirals around the path, which reverses close to that centre.
    Lerp(Lerp),
    /// Air that flows in along the ground, turns and rises, in metres a second. It acts by drag and suction.
    Vortex(Vortex),
    /// A level wind that blows everywhere, as in a wind tunnel or a derecho. It has no path and no funnel.
    #[schemars(extend("x-since" = 2))]
    Straight(Straight),
}

impl Wind {
    /// The key at fault and the cause, if the settings contradict each other.
    pub(in crate::scene) fn fault(&self) -> Option<(&'static str, String)> {
        match self {
            Self::Swirl(_) | Self::Straight(_) => None,
            Self::Lerp(lerp) => lerp.fault(),
            Self::Vortex(vortex) => vortex.fault(),
        }
    }
}

impl Default for Wind {
    fn default() -> Self {
        Self::Swirl(Swirl::default())
    }
}

/// An acceleration around, toward and up a swaying axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Swirl {
    /// Twice the mean sideways push at the axis. It falls to zero at `reach`.
    #[schemars(range(min = 0, max = 10_000), extend("x-unit" = "m/s²", "x-usual" = [0, 200]))]
    pub strength: f64,
    /// How far from the axis the wind is felt.
    #[schemars(range(min = 0.001, max = 1e7), extend("x-unit" = "m", "x-usual" = [1, 100]))]
    pub reach: f64,
    /// The height at which the inflow has died away.
    #[schemars(range(min = 0.001, max = 1e7), extend("x-unit" = "m", "x-usual" = [5, 150]))]
    pub height: f64,
    /// The upward push, relative to the sideways one.
    #[schemars(range(min = -100, max = 100), extend("x-usual" = [0, 5]))]
    pub lift: f64,
    /// The pull toward the axis at the ground, relative to the sideways push.
    #[schemars(range(min = -100, max = 100), extend("x-usual" = [0, 20]))]
    pub inflow: f64,
    /// How much the push varies from point to point and tick to tick. Zero gives a steady wind.
    #[schemars(range(min = 0, max = 100), extend("x-usual" = [0, 2]))]
    pub noise: f64,
    /// How long the wind takes to reach full strength. Zero means at once.
    #[schemars(range(min = 0, max = 1e7), extend("x-unit" = "s", "x-usual" = [0, 30]))]
    pub fade_in: f64,
    /// How far the axis snakes from side to side.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m", "x-usual" = [0, 10]))]
    pub sway: f64,
}

impl Default for Swirl {
    fn default() -> Self {
        Self { strength: 55.0, reach: 30.0, height: 50.0, lift: 1.4, inflow: 9.0, noise: 0.8, fade_in: 10.0, sway: 3.0 }
    }
}

/// A swarm of cubes that shows a tornado. They are for the eye alone, and touch nothing. A `vortex` carries them
/// on its own wind, and reads only `cubes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Funnel {
    /// How many cubes there are.
    #[schemars(range(max = 1_000_000), extend("x-usual" = [0, 5000]))]
    pub cubes: u32,
    /// Their speed around the axis.
    #[schemars(range(min = -1000, max = 1000), extend("x-unit" = "m/s", "x-usual" = [0, 80]))]
    pub spin: f64,
    /// Their upward speed.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m/s", "x-usual" = [0, 30]))]
    pub rise: f64,
    /// The height at which a cube starts again from the ground.
    #[schemars(range(min = 0.1, max = 100_000), extend("x-unit" = "m", "x-usual" = [5, 150]))]
    pub height: f64,
    /// How far out the widest cubes fly at the top.
    #[schemars(range(min = 0, max = 100_000), extend("x-unit" = "m", "x-usual" = [0, 100]))]
    pub radius: f64,
}

impl Default for Funnel {
    fn default() -> Self {
        Self { cubes: 1000, spin: 37.0, rise: 6.0, height: 50.0, radius: 30.0 }
    }
}
