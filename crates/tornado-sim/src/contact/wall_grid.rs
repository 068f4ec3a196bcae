//! The walls from above, in squares, which rules out most paths sooner than their tree does.

use crate::{
    lanes::{Doubles, ROW, look_up},
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3, Vec3Swizzles};

#[derive(Default)]
pub(super) struct WallGrid {
    corner: DVec2,
    /// In squares a metre.
    scale: f64,
    /// Row by row: the top of the highest block within a square of each.
    tops: Vec<f32>,
}

impl WallGrid {
    const SQUARES: usize = 128;
    /// In metres.
    const LEAST_SIDE: f64 = 2.0;

    pub fn new(blocks: &[Bounds]) -> Self {
        let whole = blocks.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let side = (whole.size().xz().max_element() / (Self::SQUARES - 6) as f64).max(Self::LEAST_SIDE);
        let squares = if blocks.is_empty() { 0 } else { Self::SQUARES * Self::SQUARES };
        let mut map = Self { corner: whole.low.xz() - 3.0 * side, scale: side.recip(), tops: vec![f32::MIN; squares] };
        for block in blocks {
            let ([low, high], top) = (
                [block.low.xz() - side, block.high.xz() + side].map(|at| map.square(at)),
                (block.high.y as f32).next_up(),
            );
            for row in map.tops.chunks_mut(Self::SQUARES).take(high[1] + 1).skip(low[1]) {
                row[low[0]..=high[0]].iter_mut().for_each(|own| *own = own.max(top));
            }
        }
        map
    }

    #[inline]
    fn square(&self, place: DVec2) -> [usize; 2] {
        ((place - self.corner) * self.scale).to_array().map(|steps| (steps as u32 as usize).min(Self::SQUARES - 1))
    }

    /// A bit for each of a row of places that may have a block within `reach`, along each axis.
    #[inline(always)]
    pub fn near_row(&self, [x, y, z]: &[Doubles; 3], reach: Doubles) -> u16 {
        if self.tops.is_empty() {
            return 0;
        }
        let (zero, last, mut squares) = (Doubles::splat(0.0), Doubles::splat(Self::SQUARES as f64 - 1.0), [0; ROW]);
        // Adding this leaves the nearest whole number in the low bits. The squares' margins allow for a tie.
        let rounder = (3u64 << 51) as f64;
        let column = ((*x - self.corner.x) * self.scale - 0.5).at_least(zero).at_most(last) + rounder;
        let row = ((*z - self.corner.y) * self.scale - 0.5).at_least(zero).at_most(last) + rounder;
        for (lane, square) in squares.iter_mut().enumerate() {
            *square = row.0[lane].to_bits() as u32 * Self::SQUARES as u32 + column.0[lane].to_bits() as u32;
        }
        !Doubles::widen(&look_up(&self.tops, &squares)).less(*y - reach) | !(reach * self.scale).less(zero + 0.99)
    }

    #[inline]
    pub fn may_meet(&self, low: DVec3, high: DVec3) -> bool {
        let ([x, z], size) = (self.square(low.xz()), (high - low) * self.scale);
        self.tops
            .get(z * Self::SQUARES + x)
            .is_some_and(|&top| low.y <= f64::from(top) || size.x > 0.99 || size.z > 0.99)
    }
}
