//! Unit quaternions in lanes.

use super::{Line, Real, V3, Vector};
use glam::Quat;

#[derive(Clone, Copy)]
pub(crate) struct Rotation<F> {
    axis: V3<F>,
    w: F,
}

impl Rotation<f32> {
    #[inline(always)]
    pub fn put(rotation: Quat, lines: &mut [Line; 4], lane: usize) {
        lines.iter_mut().zip(rotation.to_array()).for_each(|(line, number)| line.0[lane] = number);
    }
}

impl<F: Real> Rotation<F> {
    #[inline(always)]
    pub fn load(token: F::Token, [axis @ .., w]: &[Line; 4], part: usize) -> Self {
        Self { axis: V3::load(token, axis, part), w: F::load(token, w, part) }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: -self.w, ..self }
    }

    /// The rotation that does `first`, and then this.
    #[inline(always)]
    pub fn after(self, first: Self) -> Self {
        let axis = first.axis.scaled(self.w) + self.axis.scaled(first.w) + self.axis.cross(first.axis);
        Self { axis, w: self.w * first.w - self.axis.dot(first.axis) }
    }

    #[inline(always)]
    pub fn turn(self, vector: V3<F>) -> V3<F> {
        let across = self.axis.cross(vector + vector);
        vector + across.scaled(self.w) + self.axis.cross(across)
    }

    /// Where it turns x, y and z to.
    #[inline(always)]
    pub fn axes(self) -> [V3<F>; 3] {
        let (V3 { x, y, z }, twice) = (self.axis, self.axis + self.axis);
        let (by_x, by_y, by_w, zz) = (twice.scaled(x), twice.scaled(y), twice.scaled(self.w), twice.z * z);
        [
            V3 { x: -(by_y.y + zz) + 1.0, y: by_x.y + by_w.z, z: by_x.z - by_w.y },
            V3 { x: by_x.y - by_w.z, y: -(by_x.x + zz) + 1.0, z: by_y.z + by_w.x },
            V3 { x: by_x.z + by_w.y, y: by_y.z - by_w.x, z: -(by_x.x + by_y.y) + 1.0 },
        ]
    }
}
