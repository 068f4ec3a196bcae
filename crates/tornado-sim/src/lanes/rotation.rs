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

    #[inline(always)]
    pub fn get(lines: &[Line; 4], lane: usize) -> Quat {
        Quat::from_array(lines.each_ref().map(|line| line.0[lane]))
    }
}

impl<F: Real> Rotation<F> {
    #[inline(always)]
    pub fn load(token: F::Token, [axis @ .., w]: &[Line; 4], part: usize) -> Self {
        Self { axis: V3::load(token, axis, part), w: F::load(token, w, part) }
    }

    #[inline(always)]
    pub fn store(self, [axis @ .., w]: &mut [Line; 4], part: usize) {
        self.axis.store(axis, part);
        self.w.store(w, part);
    }

    /// `turn` is along an axis of the world, and as long as the angle. The series is for the tangent of half of that.
    #[inline(always)]
    pub fn turned(self, turn: V3<F>) -> Self {
        let (square, one) = (turn.dot(turn), self.w.constant(1.0));
        let axis = turn.scaled((square * (1.0 / 240.0) + 1.0 / 24.0) * square + 0.5);
        let Self { axis, w } = Self { axis, w: one }.after(self);
        Self::normalized(axis, w)
    }

    #[inline(always)]
    pub fn normalized(axis: V3<F>, w: F) -> Self {
        let factor = w.constant(1.0) / (axis.dot(axis) + w * w).sqrt();
        Self { axis: axis.scaled(factor), w: w * factor }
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

impl From<Quat> for Rotation<f32> {
    fn from(rotation: Quat) -> Self {
        Self { axis: rotation.xyz().into(), w: rotation.w }
    }
}

impl From<Rotation<f32>> for Quat {
    fn from(Rotation { axis, w }: Rotation<f32>) -> Self {
        Self::from_xyzw(axis.x, axis.y, axis.z, w)
    }
}

/// A thing's own x, y and z, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Axes<F>(pub [V3<F>; 3]);

impl<F: Real> Axes<F> {
    #[inline(always)]
    pub fn inward(&self, vector: V3<F>) -> V3<F> {
        V3 { x: self.0[0].dot(vector), y: self.0[1].dot(vector), z: self.0[2].dot(vector) }
    }

    #[inline(always)]
    pub fn outward(&self, V3 { x, y, z }: V3<F>) -> V3<F> {
        self.0[0].scaled(x) + self.0[1].scaled(y) + self.0[2].scaled(z)
    }

    /// Half of each side of the box, along the world's axes, around a box along these.
    #[inline(always)]
    pub fn around(&self, half: V3<F>) -> V3<F> {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()]).outward(half)
    }
}
