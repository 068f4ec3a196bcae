//! Axis-aligned boxes.

use glam::{DVec2, DVec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, at| bounds.union(Self { low: at, high: at }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn widened(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn is_empty(self) -> bool {
        self.low.x > self.high.x
    }

    pub fn centre(self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.low + self.high) / 2.0 }
    }

    pub fn size(self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.high - self.low }
    }

    /// The distance between two boxes, which is zero if they meet.
    pub fn gap(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec3::ZERO).length()
    }

    /// The box's nearest place to `place`, seen from above. It is infinitely far for an empty box.
    pub fn nearest(self, place: DVec2) -> DVec2 {
        place.max(self.low.xz()).min(self.high.xz())
    }
}
