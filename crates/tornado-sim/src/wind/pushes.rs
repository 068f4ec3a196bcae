//! What the winds that push do to a block of rows of 1 kg points, with the bits of [`sum`](super::sum).
//!
//! A `swirl` is one chain of dependent steps, too long for the CPU to look past. So it is cut in two, and each half is done for
//! all the rows, whose waits then overlap.

use super::{Field, WindField, lerp, swirl};
use crate::lanes::{Line, Real, V3, lanes_of};
use glam::Vec3;

/// The most rows in a block.
pub(crate) const BLOCK: usize = 16;

pub(crate) trait Block {
    /// A bit for each row that the wind may move.
    fn rows(&self) -> u16;
    fn position<F: Real>(&self, token: F::Token, row: usize, part: usize) -> V3<F>;
    /// Of the wind at `index`, from the same origins as the positions.
    fn centre<F: Real>(&self, token: F::Token, index: usize, row: usize, part: usize) -> [F; 2];
    /// The points' identities after [`scramble`](crate::lanes::scramble).
    fn keys<F: Real>(&self, token: F::Token, row: usize, part: usize) -> F::Words;
}

#[derive(Default)]
pub(crate) struct Pushes {
    /// A bit for each row that has a force.
    pushed: u16,
    forces: [[Line; 3]; BLOCK],
    /// Between a `swirl`'s halves: the offset to its axis along x and z, and the point's own y.
    offsets: [[Line; 3]; BLOCK],
}

impl Pushes {
    #[inline(always)]
    pub fn find<F: Real>(&mut self, token: F::Token, winds: &[WindField], block: &impl Block) {
        self.pushed = 0;
        for (index, wind) in winds.iter().enumerate() {
            self.pushed |= match &wind.field {
                Field::Swirl(field) => {
                    let reached = self.find_offsets::<F>(token, (index, wind), &field.axis, block);
                    self.add_swirl::<F>(token, field, wind.salt, reached, block);
                    reached
                }
                Field::Lerp(field) => self.add_lerp::<F>(token, (index, wind), field, block),
                Field::Vortex(_) | Field::Straight(_) => 0,
            };
        }
    }

    #[inline(always)]
    pub fn force<F: Real>(&self, token: F::Token, row: usize, part: usize) -> V3<F> {
        if self.pushed >> row & 1 == 0 {
            V3::splat(token, Vec3::ZERO)
        } else {
            V3::load(token, &self.forces[row], part)
        }
    }

    #[inline(always)]
    fn add<F: Real>(&mut self, force: V3<F>, row: usize, part: usize) {
        (self.force(force.x.token(), row, part) + force).store(&mut self.forces[row], part);
    }

    /// Returns the rows that it may reach.
    #[inline(always)]
    fn find_offsets<F: Real>(
        &mut self,
        token: F::Token,
        (index, wind): (usize, &WindField),
        axis: &swirl::Axis,
        block: &impl Block,
    ) -> u16 {
        let mut reached = 0;
        for row in lanes_of(block.rows()) {
            if may_reach::<F>(token, (index, wind), block, row) {
                reached |= 1 << row;
                for part in 0..F::PARTS {
                    let position = block.position::<F>(token, row, part);
                    let [x, z] = axis.offset(block.centre(token, index, row, part), position);
                    V3 { x, z, ..position }.store(&mut self.offsets[row], part);
                }
            }
        }
        reached
    }

    #[inline(always)]
    fn add_swirl<F: Real>(&mut self, token: F::Token, field: &swirl::Field, salt: u32, rows: u16, block: &impl Block) {
        for row in lanes_of(rows) {
            for part in 0..F::PARTS {
                let V3 { x, y, z } = V3::<F>::load(token, &self.offsets[row], part);
                let keys = block.keys::<F>(token, row, part);
                self.add(field.acceleration(swirl::Bearing::along([x, z]), y, keys, salt), row, part);
            }
        }
    }

    /// Returns the rows that it may reach.
    #[inline(always)]
    fn add_lerp<F: Real>(
        &mut self,
        token: F::Token,
        (index, wind): (usize, &WindField),
        field: &lerp::Field,
        block: &impl Block,
    ) -> u16 {
        let mut reached = 0;
        for row in lanes_of(block.rows()) {
            if may_reach::<F>(token, (index, wind), block, row) {
                reached |= 1 << row;
                for part in 0..F::PARTS {
                    let centre = block.centre::<F>(token, index, row, part);
                    self.add(field.force(centre, block.position(token, row, part)), row, part);
                }
            }
        }
        reached
    }
}

#[inline(always)]
fn may_reach<F: Real>(token: F::Token, (index, wind): (usize, &WindField), block: &impl Block, row: usize) -> bool {
    let mut is_reached = false;
    for part in 0..F::PARTS {
        is_reached |= wind.may_reach(block.centre::<F>(token, index, row, part), block.position(token, row, part));
    }
    is_reached
}
