//! The `[sky]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The light and the weather in pictures. It has no effect on the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Sky {
    /// Where the sun stands, in compass degrees: 0 is north (−z), and 90 east (+x).
    #[schemars(extend("x-unit" = "°", "x-usual" = [0, 360]))]
    pub sun_bearing: f64,
    /// How high the sun stands.
    #[schemars(range(min = 3, max = 85), extend("x-unit" = "°", "x-usual" = [3, 85]))]
    pub sun_elevation: f64,
    /// How much of the sky the storm covers. Toward 1 it hides the sun.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub cloud: f64,
    /// How hard it rains.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub rain: f64,
    /// How often lightning strikes, on average.
    #[schemars(range(min = 0, max = 60), extend("x-unit" = "1/min", "x-usual" = [0, 60]))]
    pub lightning: f64,
}

impl Default for Sky {
    fn default() -> Self {
        Self { sun_bearing: 225.0, sun_elevation: 28.7, cloud: 0.7, rain: 0.0, lightning: 0.0 }
    }
}
