//! A line of sight.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub start: DVec3,
    /// Of length 1.
    pub direction: DVec3,
    /// Nothing is seen beyond this many metres.
    pub length: f64,
}

impl Ray {
    pub fn at(&self, range: f64) -> DVec3 {
        self.start + self.direction * range
    }

    pub(crate) fn within(&self, range: f64) -> Option<f64> {
        (0.0..self.length).contains(&range).then_some(range)
    }
}
