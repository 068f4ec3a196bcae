//! The `[camera]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the window opens and films are taken from. It has no effect on the simulation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Camera {
    /// The point to look at, as `[x, y, z]`, with y measured from the ground. Without it, the camera follows a tornado.
    #[schemars(extend("x-unit" = "m"))]
    pub target: Option<[f64; 3]>,
    /// The tornado to follow, from 0.
    #[schemars(range(max = 63))]
    pub follow: usize,
    /// How far the camera is from what it looks at. Without it, far enough to show the whole tornado.
    #[schemars(range(min = 0.1, max = 100_000), extend("x-unit" = "m"))]
    pub distance: Option<f64>,
    /// How far round the camera stands, counter-clockwise from above. At 0 it looks along −z.
    #[schemars(extend("x-unit" = "°"))]
    pub yaw: f64,
    /// How far the camera looks down.
    #[schemars(range(min = -90, max = 90), extend("x-unit" = "°"))]
    pub pitch: f64,
    /// The angle from the top of the picture to the bottom.
    #[schemars(range(min = 1, max = 150), extend("x-unit" = "°"))]
    pub field_of_view: f64,
    /// Where it stands, with y measured from the ground. It then turns to its `target` or its tornado, and `distance`, `yaw`
    /// and `pitch` are not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 3]", extend("x-unit" = "m", "x-since" = 2))]
    pub position: Option<[f64; 3]>,
    /// How much the wind where it stands shakes it. At 1 it is like one that is held by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = 10), extend("x-since" = 2))]
    pub shake: Option<f64>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: None,
            follow: 0,
            distance: None,
            yaw: 26.0,
            pitch: 0.0,
            field_of_view: 55.0,
            position: None,
            shake: None,
        }
    }
}
