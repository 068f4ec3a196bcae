//! The space that a ray or a shape passes through.

use super::bounds::Bounds;
use crate::{Error, Result, error::ensure_place};
use glam::{DVec3, Vec3};

/// In metres.
const LONGEST: f64 = 1e5;

/// The space that a query looks at: all within `margin` of a straight way.
#[derive(Clone, Copy)]
pub(crate) struct SweptRay {
    pub from: DVec3,
    pub direction: DVec3,
    pub range: f64,
    pub margin: f64,
}

impl SweptRay {
    pub fn new(from: [f64; 3], direction: [f64; 3], range: f64, margin: f64) -> Result<Self> {
        ensure_place(&from, "the query's place")?;
        let direction = DVec3::from(direction)
            .try_normalize()
            .ok_or_else(|| Error::input(format!("{direction:?} is not a direction")))?;
        if range.is_nan() || range < 0.0 {
            return Err(Error::input(format!("a query's range cannot be {range}")));
        }
        Ok(Self { from: from.into(), direction, range: range.min(LONGEST), margin: margin + 1e-3 })
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.from + self.direction * distance
    }

    /// How far along it a box is first within the margin, if it ever is.
    pub fn entry(&self, Bounds { low, high }: Bounds) -> Option<f64> {
        let (mut entry, mut exit) = (0.0, self.range);
        for axis in 0..3 {
            let sides = [low[axis] - self.margin, high[axis] + self.margin];
            let [near, far] = sides.map(|side| (side - self.from[axis]) / self.direction[axis]);
            (entry, exit) = (near.min(far).max(entry), near.max(far).min(exit));
        }
        (entry <= exit && low.x <= high.x).then_some(entry)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.from, self.at(self.range)]).widened(self.margin)
    }

    /// A quick test, true of at least the balls that are on it. Each is given by its centre, from `origin`, and its radius.
    #[inline]
    pub fn sieve(&self, origin: DVec3) -> impl Fn(Vec3, f32) -> bool + Copy + use<> {
        let (from, direction, range) = ((self.from - origin).as_vec3(), self.direction.as_vec3(), self.range as f32);
        let margin = self.margin as f32 + 1e-6 * (from.abs().element_sum() + range);
        move |centre, radius| {
            let along = (centre - from).dot(direction);
            let along = if along > 0.0 { along } else { 0.0 };
            let along = if along < range { along } else { range };
            (centre - from - direction * along).length_squared() <= (radius + margin) * (radius + margin)
        }
    }
}
