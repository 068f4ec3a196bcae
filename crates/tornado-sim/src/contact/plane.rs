//! The flat face of something solid.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// Outward, and of unit length.
    pub normal: DVec3,
    offset: f64,
}

impl Plane {
    pub const LEVEL: Self = Self { normal: DVec3::Y, offset: 0.0 };

    pub fn through(at: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(at) }
    }

    /// Negative inside.
    #[inline]
    pub fn gap(self, at: DVec3) -> f64 {
        self.normal.dot(at) - self.offset
    }

    /// The plane's nearest place to `at`.
    pub fn foot(self, at: DVec3) -> DVec3 {
        at - self.normal * self.gap(at)
    }
}
