//! The settings of the `straight` wind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A level wind that blows everywhere, as in a wind tunnel or a derecho. It has no path and no funnel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Straight {
    /// Its 3-second gust, 10 m above the ground.
    #[schemars(range(min = 0, max = 300), extend("x-unit" = "m/s", "x-usual" = [0, 120]))]
    pub speed: f64,
    /// Where it blows to, in compass degrees: 0 is north (−z), and 90 east (+x).
    #[schemars(extend("x-unit" = "°", "x-usual" = [0, 360]))]
    pub toward: f64,
    /// The depth of the layer that the ground slows. Zero gives the same speed at every height.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m", "x-usual" = [0, 100]))]
    pub ground_layer: f64,
    /// The share by which it drops between gusts. Zero gives a steady wind.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub lulls: f64,
    /// How long it takes to reach full speed. Zero means at once.
    #[schemars(range(min = 0, max = 1e7), extend("x-unit" = "s", "x-usual" = [0, 30]))]
    pub fade_in: f64,
}

impl Default for Straight {
    fn default() -> Self {
        Self { speed: 40.0, toward: 90.0, ground_layer: 10.0, lulls: 0.0, fade_in: 2.0 }
    }
}
