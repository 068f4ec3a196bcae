//! What a windborne cluster needs to know of the square metre that it is over.

use super::{
    aabb_tree::Aabb,
    shelter::{Lee, RUBBLE, through},
    tiles::{APRON, CELLS},
};
use crate::lanes::{Real, Words};
use glam::{Vec2, Vec3Swizzles};

/// In metres: the unit that rubble is added up in, the coarser one that a cell has it in, and the most of it that counts.
pub(super) const GRAIN: f32 = 1e-5;
const LAYER: f32 = 0.008;
pub(super) const DEEPEST_RUBBLE: f32 = 255.0 * LAYER;
/// The unit of a lee's height.
const COURSE: f32 = 0.125;

/// The first bit and the length of each number in a cell.
type Field = [u32; 2];
const DEPTH: Field = [0, 8];
/// How many cells away the nearest is that something stands in, along x or z.
const ROOM: Field = [8, 4];
/// The share of the wind that walls keep out, how high they reach, and whether a ruin's rubble gives shelter.
const SHUT: Field = [12, 8];
const HEIGHT: Field = [20, 8];
const RUIN: Field = [28, 1];

/// All in one word, so that a tick takes one read from the cache.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell(pub u32);

impl Cell {
    fn set(&mut self, [first, length]: Field, value: u32) {
        let mask = (1 << length) - 1;
        self.0 = self.0 & !(mask << first) | value.min(mask) << first;
    }

    pub fn set_rubble(&mut self, grains: u32) {
        self.set(DEPTH, grains / (LAYER / GRAIN) as u32);
    }

    /// For all of a tile's. The lees are measured from its corner.
    pub fn set_shelter(cells: &mut [Self], lees: &[Lee]) {
        cells.iter_mut().for_each(|cell| cell.0 &= (1 << SHUT[0]) - 1);
        for lee in lees {
            let mut walls = Self::default();
            walls.set(SHUT, ((1.0 - lee.through) * 255.0) as u32);
            walls.set(HEIGHT, (lee.height / COURSE) as u32);
            for (z, row) in cells.chunks_mut(CELLS).enumerate() {
                for (x, cell) in row.iter_mut().enumerate() {
                    let [is_within, is_by_ruin] = lee.covers(Vec2::new(x as f32, z as f32) + 0.5);
                    // Where lees overlap, the highest counts.
                    let own = cell.0 & ((1 << RUIN[0]) - (1 << SHUT[0]));
                    cell.0 =
                        cell.0 ^ own | own.max(if is_within { walls.0 } else { 0 }) | u32::from(is_by_ruin) << RUIN[0];
                }
            }
        }
    }

    /// For all of a tile's.
    pub fn set_room(cells: &mut [Self], footprint: &Footprint) {
        let (mut rows, mut room) = (footprint.rows, [[0u8; CELLS]; CELLS]);
        for _ in 0..APRON as usize {
            for (room, row) in room.iter_mut().zip(&rows[APRON as usize..]) {
                (APRON as u32..).zip(room).for_each(|(bit, room)| *room += (!row >> bit & 1) as u8);
            }
            let wider = rows.map(|row| row | row << 1 | row >> 1);
            rows = std::array::from_fn(|z| wider[z.saturating_sub(1)] | wider[z] | wider[(z + 1).min(31)]);
        }
        cells.iter_mut().zip(room.as_flattened()).for_each(|(cell, &room)| cell.set(ROOM, room.into()));
    }
}

/// Cells in lanes.
#[derive(Clone, Copy)]
pub(super) struct Cells<F: Real>(pub F::Words);

impl<F: Real> Cells<F> {
    #[inline(always)]
    fn get(self, [first, length]: Field) -> F {
        F::from_words(self.0.times(1 << (32 - first - length)).shift_down(32 - length))
    }

    /// In metres.
    #[inline(always)]
    pub fn rubble(self) -> F {
        self.get(DEPTH) * LAYER
    }

    /// Nothing stands so many metres from any place in it, along x or z.
    #[inline(always)]
    pub fn room(self) -> F {
        self.get(ROOM) - 1.0
    }

    /// 1 among a ruin's rubble, and 0 elsewhere.
    #[inline(always)]
    pub fn ruin(self) -> F {
        self.get(RUIN)
    }

    /// The share of the wind's speed that walls keep from this far above the ground.
    #[inline(always)]
    fn shut(self, altitude: F) -> F {
        F::select(altitude.less(self.get(HEIGHT) * COURSE), self.get(SHUT) * (1.0 / 255.0), altitude.constant(0.0))
    }

    /// The share of the wind's speed that reaches this far above the ground.
    #[inline(always)]
    pub fn openness(self, altitude: F) -> F {
        let (one, ruin) = (altitude.constant(1.0), self.ruin() * (through(RUBBLE[0]) - 1.0) + 1.0);
        (one - self.shut(altitude)).at_most(F::select(altitude.less(one * RUBBLE[1]), ruin, one))
    }
}

/// At least the cells of a tile and its apron that something stands in. It only saves searching.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Footprint {
    /// Whether some of it is a bulky cluster that sleeps.
    pub has_sleepers: bool,
    /// A bit for each cell along x.
    rows: [u32; 32],
}

impl Footprint {
    /// The places are measured from the tile's corner.
    #[inline]
    fn cells(low: Vec2, high: Vec2) -> (std::ops::Range<usize>, u32) {
        let [low, high] = [low, high].map(|at| (at + APRON).as_uvec2().min(glam::UVec2::splat(31)));
        (low.y as usize..high.y as usize + 1, u32::MAX << low.x & u32::MAX >> (31 - high.x))
    }

    /// `corner` is the tile's.
    pub fn add(&mut self, Aabb { low, high }: Aabb, corner: Vec2) {
        // For the rounding of boxes in single precision.
        let margin = 1e-6 * corner.abs().max_element();
        let (rows, mask) = Self::cells(low.xz() - corner - margin, high.xz() - corner + margin);
        self.rows[rows].iter_mut().for_each(|row| *row |= mask);
    }

    #[inline]
    pub fn has_any(&self, low: Vec2, high: Vec2) -> bool {
        let (rows, mask) = Self::cells(low, high);
        self.rows.get(rows).into_iter().flatten().fold(0, |all, row| all | row) & mask != 0
    }
}
