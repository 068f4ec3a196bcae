//! Three-dimensional vectors in lanes, in the two layouts that tiles use.

use super::{Line, Real};
use glam::Vec3;
use std::ops::{Add, Sub};

/// What the bar formulas need of a vector, whichever way its lanes are laid out.
pub(crate) trait Vector<F: Real>: Copy + Add<Output = Self> + Sub<Output = Self> {
    fn from_axes(axes: V3<F>) -> Self;
    /// Summed as (x + y) + z.
    fn dot(self, other: Self) -> F;
    fn scaled(self, factor: F) -> Self;

    #[inline(always)]
    fn length(self) -> F {
        self.dot(self).sqrt()
    }
}

/// One register for each axis.
#[derive(Clone, Copy)]
pub(crate) struct V3<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<F: Real> V3<F> {
    #[inline(always)]
    pub fn splat(token: F::Token, value: Vec3) -> Self {
        Self { x: F::splat(token, value.x), y: F::splat(token, value.y), z: F::splat(token, value.z) }
    }

    #[inline(always)]
    pub fn load(token: F::Token, [x, y, z]: &[Line; 3], part: usize) -> Self {
        Self { x: F::load(token, x, part), y: F::load(token, y, part), z: F::load(token, z, part) }
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Line; 3], part: usize) {
        self.x.store(x, part);
        self.y.store(y, part);
        self.z.store(z, part);
    }

    #[inline(always)]
    pub fn cross(self, Self { x, y, z }: Self) -> Self {
        Self { x: self.y * z - self.z * y, y: self.z * x - self.x * z, z: self.x * y - self.y * x }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn at_least(self, floor: Self) -> Self {
        Self { x: self.x.at_least(floor.x), y: self.y.at_least(floor.y), z: self.z.at_least(floor.z) }
    }

    /// Axis by axis.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    #[inline(always)]
    pub fn no_longer_than(self, most: f32) -> Self {
        let (square, most) = (self.dot(self), self.x.constant(most));
        let is_long = (most * most).less(square);
        if F::bits(is_long, 0) == 0 { self } else { Self::select(is_long, self.scaled(most / square.sqrt()), self) }
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self { x: F::select(mask, yes.x, no.x), y: F::select(mask, yes.y, no.y), z: F::select(mask, yes.z, no.z) }
    }
}

impl<F: Real> Add for V3<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<F: Real> Sub for V3<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<F: Real> Vector<F> for V3<F> {
    #[inline(always)]
    fn from_axes(axes: Self) -> Self {
        axes
    }

    #[inline(always)]
    fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn scaled(self, factor: F) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl From<Vec3> for V3<f32> {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<V3<f32>> for Vec3 {
    fn from(V3 { x, y, z }: V3<f32>) -> Self {
        Self { x, y, z }
    }
}

/// Points as they come from a gather, each with its x, y and z side by side. Only dot products and factors
/// cross between the two layouts, which takes a third of the shuffles that converting the points would.
#[derive(Clone, Copy)]
pub(crate) struct Quads<F>(pub [F; 4]);

impl<F: Real> Quads<F> {
    #[inline(always)]
    pub fn axes(self) -> V3<F> {
        let [x, y, z, _] = F::transpose(self.0);
        V3 { x, y, z }
    }

    #[inline(always)]
    fn times(self, [e, f, g, h]: [F; 4]) -> Self {
        let [a, b, c, d] = self.0;
        Self([a * e, b * f, c * g, d * h])
    }
}

impl<F: Real> Add for Quads<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a + e, b + f, c + g, d + h])
    }
}

impl<F: Real> Sub for Quads<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a - e, b - f, c - g, d - h])
    }
}

impl<F: Real> Vector<F> for Quads<F> {
    #[inline(always)]
    fn from_axes(V3 { x, y, z }: V3<F>) -> Self {
        Self(F::transpose([x, y, z, x.constant(0.0)]))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> F {
        let products = self.times(other.0).axes();
        products.x + products.y + products.z
    }

    #[inline(always)]
    fn scaled(self, factor: F) -> Self {
        self.times(factor.spread())
    }
}
