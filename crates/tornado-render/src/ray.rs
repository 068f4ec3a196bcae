//! A line of sight, and how far along it things lie.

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

    /// Zero from inside the box.
    pub fn range_to_box(&self, bounds: [DVec3; 2]) -> Option<f64> {
        let [low, high] = bounds.map(|corner| (corner - self.start) / self.direction);
        let entry = low.min(high).max_element().max(0.0);
        self.within(entry).filter(|_| entry <= low.max(high).min_element())
    }

    /// Where it passes nearest to a rod, if that is within the rod's radius there.
    pub fn range_to_rod(&self, [a, b]: [DVec3; 2], radius_at: impl Fn(f64) -> f64) -> Option<f64> {
        let [from, span] = [a - self.start, b - a].map(|offset| offset.reject_from_normalized(self.direction));
        let share = (-from.dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let range = self.within((a.lerp(b, share) - self.start).dot(self.direction))?;
        ((from + span * share).length() <= radius_at(range)).then_some(range)
    }

    pub fn range_to_triangle(&self, corners: [DVec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner - self.start);
        // The ray passes inside if it is on the same side of all three edges.
        let sides = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(self.direction)));
        let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
        self.within(a.dot(b.cross(c)) / sides.element_sum()).filter(|_| is_inside)
    }

    pub(crate) fn within(&self, range: f64) -> Option<f64> {
        (0.0..self.length).contains(&range).then_some(range)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_ray_meets_what_is_ahead_of_it_and_nothing_else() {
        let ray = Ray { start: dvec3(0.0, 1.0, 0.0), direction: DVec3::X, length: 100.0 };
        for (shift, range) in [(DVec3::ZERO, Some(5.0)), (DVec3::Z * 3.0, None), (DVec3::X * -20.0, None)] {
            let [a, b, c] = [dvec3(5.0, 0.0, -1.0), dvec3(5.0, 2.0, 1.0), dvec3(5.0, 4.0, -1.0)].map(|at| at + shift);
            assert_eq!(ray.range_to_box([a, b + 1.0]), range);
            assert_eq!(ray.range_to_rod([a, b], |_| 0.1), range);
            assert_eq!(ray.range_to_triangle([a - DVec3::Y, b, c]), range);
        }
    }
}
