//! The settings of the `lerp` vortex.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A force toward a centre that spirals around the path, which reverses close to that centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Lerp {
    /// The force from which the pull and the push are both scaled.
    #[schemars(range(min = 0, max = 10_000), extend("x-unit" = "N", "x-usual" = [0, 50]))]
    pub centripetal_force: f64,
    /// How many times stronger the push out of the core is than the full pull.
    #[schemars(range(min = 0, max = 100), extend("x-usual" = [0, 10]))]
    pub push: f64,
    /// Scales the pull and the push. A negative value swaps their directions.
    #[schemars(range(min = -1000, max = 1000), extend("x-usual" = [-20, 20]))]
    pub force_multiplier: f64,
    /// Where the share of the pull is above this, the force reverses.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub reverse_threshold: f64,
    /// The distance from the centre at which the share of the pull is `t_near`.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 30]))]
    pub near: f64,
    /// The distance from the centre at which the share of the pull is `t_far`.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 30]))]
    pub far: f64,
    /// The share of the pull at `near`. The share runs in a straight line, and is held between 0 and 1.
    #[schemars(range(min = -1000, max = 1000), extend("x-usual" = [0, 1]))]
    pub t_near: f64,
    /// The share of the pull at `far`.
    #[schemars(range(min = -1000, max = 1000), extend("x-usual" = [0, 1]))]
    pub t_far: f64,
    /// The radius of the trigger volume: nothing further from the centre feels the vortex.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 30]))]
    pub radius: f64,
    /// How far the centre circles from the path.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 10]))]
    pub orbit: f64,
    /// How fast the centre circles, counter-clockwise as seen from above.
    #[schemars(range(min = -9000, max = 9000), extend("x-unit" = "°/s", "x-usual" = [-720, 720]))]
    pub turn_rate: f64,
    /// The centre's height at the start of each turn.
    #[schemars(range(min = -1e6, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 20]))]
    pub low: f64,
    /// The centre's height halfway through each turn.
    #[schemars(range(min = -1e6, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 20]))]
    pub high: f64,
    /// A string of centres in place of the one. Everything feels only the nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Spiral", extend("x-since" = 2))]
    pub spiral: Option<Spiral>,
}

/// A string of centres, which climb a spiral from where the single centre would be, and come back down its axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Spiral {
    /// How many centres there are. One is the single centre of the Unity project.
    #[schemars(range(min = 1, max = Spiral::MOST_CENTRES), extend("x-usual" = [1, 16]))]
    pub centres: u8,
    /// How high they climb.
    #[schemars(range(min = 1, max = 1e6), extend("x-unit" = "m", "x-usual" = [10, 60]))]
    pub top: f64,
    /// How far from the path they circle at the top.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 15]))]
    pub flare: f64,
    /// How many turns the spiral makes.
    #[schemars(range(min = 0, max = 100), extend("x-usual" = [0, 4]))]
    pub coils: f64,
    /// About how fast the centres climb.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m/s", "x-usual" = [0, 5]))]
    pub climb: f64,
}

impl Spiral {
    pub(crate) const MOST_CENTRES: usize = 16;
}

impl Default for Spiral {
    fn default() -> Self {
        Self { centres: 16, top: 28.0, flare: 6.0, coils: 1.5, climb: 2.0 }
    }
}

impl Default for Lerp {
    fn default() -> Self {
        Self {
            centripetal_force: 10.0,
            push: 3.0,
            force_multiplier: 10.0,
            reverse_threshold: 0.8,
            near: 0.0,
            far: 10.0,
            t_near: 1.0,
            t_far: 0.0,
            radius: 10.0,
            orbit: 1.3,
            turn_rate: 120.0,
            low: 4.0,
            high: 5.0,
            spiral: None,
        }
    }
}

impl Lerp {
    /// The key at fault and the cause, if the settings contradict each other.
    pub(in crate::scene) fn fault(&self) -> Option<(&'static str, String)> {
        let cause = || format!("must differ from `near`, which is also {} m; make it larger", self.near);
        ((self.far - self.near).abs() < 1e-6).then(|| ("far", cause()))
    }
}
