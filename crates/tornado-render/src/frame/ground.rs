//! The shape of the ground, for whatever stands on it, looks at it or flies over it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tornado_sim::GroundView;

use crate::view::ray::Ray;

/// Flat by default. It is cheap to copy, and outlives its world.
#[derive(Clone, Default)]
pub struct Ground {
    pub(crate) heightfield: Option<GroundView>,
}

impl Ground {
    pub fn height(&self, place: DVec2) -> f64 {
        self.heightfield.as_ref().map_or(0.0, |heightfield| heightfield.height(place.into()))
    }

    pub fn at(&self, place: DVec2) -> DVec3 {
        DVec3::new(place.x, self.height(place), place.y)
    }

    /// The mean rise for a metre along x and along z, over `span` to either side.
    pub(crate) fn slope(&self, place: DVec2, span: DVec2) -> DVec2 {
        let rise = |axis: DVec2| self.height(place + axis * span) - self.height(place - axis * span);
        DVec2::new(rise(DVec2::X), rise(DVec2::Y)) / (2.0 * span)
    }

    /// A line through some places, in segments short enough to follow the ground.
    pub fn drape(&self, corners: &[DVec2]) -> Vec<DVec3> {
        let segments = corners.windows(2).flat_map(|leg| {
            let count = (leg[0].distance(leg[1]) / 2.0).clamp(1.0, 64.0) as u32;
            (0..count).map(move |segment| leg[0].lerp(leg[1], f64::from(segment) / f64::from(count)))
        });
        segments.chain(corners.last().copied()).map(|place| self.at(place)).collect()
    }

    /// How far along a ray the ground is first met. Parry's height field would need a copy of the heights, and ends at
    /// its edges, where this ground goes on.
    pub fn cast_ray(&self, ray: &Ray) -> Option<f64> {
        if self.heightfield.is_none() {
            return ray.within(-ray.start.y / ray.direction.y);
        }
        let is_under = |range: f64| ray.at(range).y < self.height(ray.at(range).xz());
        // Steps grow with the distance, as pixels do.
        let next = |range: f64| 1.004 * range + 0.05;
        let steps = std::iter::successors(Some(0.0), |&range| ray.within(next(range)));
        let mut span = steps.map(|range| [range, next(range)]).find(|span| is_under(span[1]))?;
        for _ in 0..24 {
            let middle = span[0].midpoint(span[1]);
            span[usize::from(is_under(middle))] = middle;
        }
        Some(span[0])
    }
}
