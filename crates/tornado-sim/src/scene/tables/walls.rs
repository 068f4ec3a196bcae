//! The `[[wall]]` tables, and the floor.

use crate::support::bounds::Bounds;
use glam::{DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A fixed box that stops bodies and the ends of bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Wall {
    /// The middle of its base.
    #[schemars(extend("x-unit" = "m"))]
    pub at: [f64; 3],
    /// Its sides along x, y and z, before it is turned.
    #[schemars(inner(range(min = 0.01, max = 10_000)), extend("x-unit" = "m"))]
    pub size: [f64; 3],
    /// How far it is turned, counter-clockwise as seen from above.
    #[schemars(extend("x-unit" = "°"))]
    pub yaw: f64,
}

impl Default for Wall {
    fn default() -> Self {
        Self { at: [0.0; 3], size: [20.0, 3.0, 1.0], yaw: 0.0 }
    }
}

impl Wall {
    pub(crate) fn centre(&self) -> DVec3 {
        DVec3::from(self.at) + DVec3::Y * self.size[1] / 2.0
    }

    pub(crate) fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw.to_radians())
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let half = glam::DMat3::from_quat(self.rotation()).abs() * DVec3::from(self.size) / 2.0;
        Bounds { low: self.centre() - half, high: self.centre() + half }
    }
}

/// The ground's edges. A body that falls past them is removed. Bars keep an endless ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Floor {
    /// Its middle.
    #[schemars(extend("x-unit" = "m"))]
    pub centre: [f64; 2],
    /// Its sides along x and z.
    #[schemars(inner(range(min = 0.1, max = 10_000)), extend("x-unit" = "m"))]
    pub size: [f64; 2],
}

impl Default for Floor {
    fn default() -> Self {
        Self { centre: [0.0; 2], size: [100.0; 2] }
    }
}

impl Floor {
    pub(crate) fn bounds(&self) -> Bounds {
        let [centre, size] = [self.centre, self.size].map(|[x, z]| DVec3::new(x, 0.0, z));
        Bounds { low: centre - size / 2.0, high: centre + size / 2.0 }
    }
}
