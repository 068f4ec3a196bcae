//! Where some bars are, in lanes, for whoever draws them.

use super::BarState;
use crate::lanes::{Line, ROW, V3};
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct SpanRow {
    /// By end: now, and a tick ago.
    pub ends: [[[Line; 3]; 2]; 2],
    /// A bit for each lane. A loose bar's ends are stale.
    pub is_loose: u16,
}

#[derive(Clone, Default)]
pub(crate) struct Spans {
    /// Those past the last bar hold what was there before.
    pub rows: Vec<SpanRow>,
    count: usize,
    pub is_any_awake: bool,
    /// Room for a solver that gathers them: each point a tick ago, and the places of each row's ends.
    pub(super) earlier: Vec<[Line; 4]>,
    pub(super) places: Vec<[[u32; ROW]; 2]>,
}

impl Spans {
    /// Empties it, and makes room for so many.
    pub fn start(&mut self, count: usize) {
        self.rows.resize(self.rows.len().max(count.div_ceil(ROW)), SpanRow::default());
        self.rows[..count.div_ceil(ROW)].iter_mut().for_each(|row| row.is_loose = 0);
        (self.count, self.is_any_awake) = (0, false);
    }

    #[inline(always)]
    pub fn push(&mut self, [a, b]: [[Vec3; 2]; 2], is_awake: bool) {
        let ([first, second], lane) = (&mut self.rows[self.count / ROW].ends, self.count % ROW);
        for time in 0..2 {
            V3::from(a[time]).store(&mut first[time], lane);
            V3::from(b[time]).store(&mut second[time], lane);
        }
        (self.count, self.is_any_awake) = (self.count + 1, self.is_any_awake | is_awake);
    }

    pub fn push_state(&mut self, state: &BarState) {
        self.rows[self.count / ROW].is_loose |= u16::from(state.is_loose) << (self.count % ROW);
        self.push(state.ends.map(|end| [end.now, end.before]), state.awake);
    }
}
