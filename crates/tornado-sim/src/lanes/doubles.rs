//! A row in double precision. Each operation is one short loop, which the compiler puts in lanes within a
//! [`Kernel`](super::Kernel). It gives up on a whole formula in one loop.

use super::{Line, ROW};
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Doubles(pub [f64; ROW]);

impl Doubles {
    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([value; ROW])
    }

    #[inline(always)]
    pub fn widen(line: &[f32; ROW]) -> Self {
        let mut wide = [0.0; ROW];
        for lane in 0..ROW {
            wide[lane] = line[lane].into();
        }
        Self(wide)
    }

    /// It has no negative zero.
    #[inline(always)]
    pub fn narrow(self) -> Line {
        let mut line = Line::default();
        for lane in 0..ROW {
            line.0[lane] = self.0[lane] as f32 + 0.0;
        }
        line
    }

    #[inline(always)]
    pub fn with(mut self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..ROW {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.with(self, |own, _| own.sqrt())
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with(self, |own, _| own.abs())
    }

    #[inline(always)]
    pub fn at_most(self, ceiling: Self) -> Self {
        self.with(ceiling, |own, ceiling| if own < ceiling { own } else { ceiling })
    }

    #[inline(always)]
    pub fn at_least(self, floor: Self) -> Self {
        self.with(floor, |own, floor| if own > floor { own } else { floor })
    }

    /// A bit for each lane.
    #[inline(always)]
    pub fn less(self, other: Self) -> u16 {
        let mut bits = 0;
        for lane in 0..ROW {
            bits |= u16::from(self.0[lane] < other.0[lane]) << lane;
        }
        bits
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $sign:tt),*) => {$(
        impl $name for Doubles {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, |a, b| a $sign b)
            }
        }

        impl $name<f64> for Doubles {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self $sign Self::splat(other)
            }
        }
    )*};
}

operators!(Add add +, Sub sub -, Mul mul *, Div div /);
