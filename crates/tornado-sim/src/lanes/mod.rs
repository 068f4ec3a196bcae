//! Numbers in lanes. Formulas are written once over [`Real`], and run one, 8 or 16 at a time.
//!
//! Every operation offered here is exactly rounded on every CPU, so the lane width never changes a bit.
//! All code that is generic over `Real` must be `#[inline(always)]`, and must not pass lanes through closures:
//! otherwise it is compiled without the chosen instruction set, and runs many times slower.

mod doubles;
mod level;
mod maths;
mod pair;
mod rotation;
mod scalar;
mod vector;
mod wide;

pub(crate) use doubles::Doubles;
pub use level::Simd;
pub(crate) use level::{Kernel, Level};
pub(crate) use maths::{NOISE_SPAN, Sine, noise, scramble};
pub(crate) use rotation::{Axes, Rotation};
pub(crate) use vector::{Quads, V3, Vector};

use std::ops::{Add, Div, Mul, Neg, Sub};

/// How many values lie side by side in memory, whatever the CPU's lane width.
pub(crate) const ROW: usize = 16;

/// One number for each lane of a row: a cache line.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [f32; ROW]);

/// One point's x, y, z and a spare, side by side.
pub(crate) type Quad = [f32; 4];

/// The lanes whose bits are set, lowest first.
pub(crate) fn lanes_of(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A table's numbers at a row of places. Single reads beat the gather instructions of many CPUs.
#[inline(always)]
pub(crate) fn look_up(table: &[f32], places: &[u32; ROW]) -> [f32; ROW] {
    let mut found = [0.0; ROW];
    for lane in 0..ROW {
        found[lane] = table[places[lane] as usize];
    }
    found
}

/// Starts fetching a value into the cache. Any address is harmless.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(value: *const T) {
    // One that starts within a line may end in a further one.
    let last = size_of::<T>().checked_sub(1).filter(|_| align_of::<T>() < size_of::<Line>());
    for offset in (0..size_of::<T>()).step_by(size_of::<Line>()).chain(last) {
        let _address = value.cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 has the instruction, and it only hints. Elsewhere the CPU's own guesses must do.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// Likewise all the items of a slice.
#[inline]
pub(crate) fn prefetch_all<T>(items: &[T]) {
    let lines = 0..size_of_val(items).div_ceil(size_of::<Line>());
    lines.for_each(|line| prefetch(items.as_ptr().cast::<Line>().wrapping_add(line)));
}

/// Makes the compiler read memory again after this, and costs no instruction. Reading lanes again is cheaper than what it
/// does with too few registers, which is to save a copy of them on the stack.
#[inline(always)]
pub(crate) fn forget_loads() {
    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
}

/// Sets or clears one lane's bit.
pub(crate) fn set_lane(mask: &mut u16, lane: usize, on: bool) {
    *mask = *mask & !(1 << lane) | u16::from(on) << lane;
}

/// Single-precision numbers in [`Real::LANES`] lanes. A row is covered in [`Real::PARTS`] parts.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// Proof that the CPU has the instructions.
    type Token: Copy;
    type Mask: Copy;
    type Words: Words;
    const LANES: usize;
    const PARTS: usize = ROW / Self::LANES;

    fn splat(token: Self::Token, value: f32) -> Self;
    fn token(self) -> Self::Token;
    fn load(token: Self::Token, line: &Line, part: usize) -> Self;
    fn store(self, line: &mut Line, part: usize);
    fn load_words(token: Self::Token, words: &[u32; ROW], part: usize) -> Self::Words;
    /// Exact for words below 2²⁴.
    fn from_words(words: Self::Words) -> Self;

    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    /// Neither may be a NaN, and CPUs disagree on which zero the larger of 0 and −0 is.
    fn at_least(self, floor: Self) -> Self;
    fn at_most(self, ceiling: Self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One part of a row's bit mask, as lanes.
    fn mask(token: Self::Token, row: u16, part: usize) -> Self::Mask;
    /// The reverse of [`Real::mask`].
    fn bits(mask: Self::Mask, part: usize) -> u16;

    /// Reads one quad a lane. `source` is given a lane's number within this part.
    fn gather(token: Self::Token, source: impl Fn(usize) -> Quad) -> Quads<Self>;
    fn scatter(quads: Quads<Self>, sink: impl FnMut(usize, Quad));
    /// Reads one part of a row of quads that are laid out by [`quad_of`].
    fn load_quads(token: Self::Token, row: &[Line; 4], part: usize) -> Quads<Self>;
    fn store_quads(quads: Quads<Self>, row: &mut [Line; 4], part: usize);
    /// Turns quads into their x, y, z and spare lanes, and back.
    fn transpose(four: [Self; 4]) -> [Self; 4];
    /// Each lane's number in all four places of that lane's quad.
    fn spread(self) -> [Self; 4];

    /// A constant in the same kind of lanes.
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.token(), value)
    }

    /// Clamps to 0 to 1.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.at_least(self.constant(0.0)).at_most(self.constant(1.0))
    }

    /// `self / length`, kept finite where the length is zero. A vector of no length, times this, is zero.
    #[inline(always)]
    fn over(self, length: Self) -> Self {
        self / length.at_least(self.constant(1e-18))
    }
}

/// Unsigned 32-bit integers in lanes, with what a hash needs.
pub(crate) trait Words: Copy {
    fn xor(self, value: u32) -> Self;
    fn times(self, factor: u32) -> Self;
    fn shift_down(self, bits: u32) -> Self;
}

/// Where the quad of the point in `slot` lies. Each row is stored as a transposed 4 × 4, so that
/// [`Real::transpose`] puts slot n in lane n at every lane width.
pub(crate) const fn quad_of(slot: usize) -> usize {
    slot & !15 | (slot & 3) << 2 | slot >> 2 & 3
}
