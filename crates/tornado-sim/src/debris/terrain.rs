//! Uneven ground under sixteen windborne clusters.

use super::{collider::TICK, flock::WindborneRow, windborne_passes::RowEnvironment};
use crate::{
    contact::Relief,
    lanes::{Kernel, ROW, Real, V3, Vector},
};

/// Where they will be in so many seconds, along x and z.
#[inline(always)]
fn places(row: &WindborneRow, seconds: f32) -> [[f64; ROW]; 2] {
    let mut places = [[0.0; ROW]; 2];
    for (axis, places) in places.iter_mut().enumerate() {
        for (lane, place) in places.iter_mut().enumerate() {
            let own = row.place[2 * axis].0[lane] + row.velocity[2 * axis].0[lane] * seconds;
            *place = f64::from(row.origin[axis].0[lane]) + f64::from(own);
        }
    }
    places
}

/// Finds the plane under each.
pub(super) struct GroundPlanePass<'a> {
    pub row: &'a WindborneRow,
    pub around: &'a mut RowEnvironment,
    pub relief: &'a Relief,
    /// Gets a bit for each that is heading under the ground where that has another slope.
    pub is_crossing: &'a mut u16,
}

impl Kernel for GroundPlanePass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, around, relief, is_crossing } = self;
        let (under, ahead) = (relief.under_row(&places(row, 0.0)), relief.under_row(&places(row, TICK)));
        for lane in 0..ROW {
            let y = row.place[1].0[lane];
            around.altitude.0[lane] = (f64::from(y) - under.heights[lane]) as f32;
            let is_other = (under.slopes[0].0[lane] != ahead.slopes[0].0[lane])
                | (under.slopes[1].0[lane] != ahead.slopes[1].0[lane]);
            *is_crossing |=
                u16::from(is_other & (f64::from(y + row.velocity[1].0[lane] * TICK) < ahead.heights[lane])) << lane;
        }
        for part in 0..F::PARTS {
            let (x, z) = (F::load(token, &under.slopes[0], part), F::load(token, &under.slopes[1], part));
            let up = V3 { x: -x, y: x.constant(1.0), z: -z };
            let up = up.scaled(up.y / up.length());
            up.store(&mut around.up, part);
            (F::load(token, &around.altitude, part) * up.y).store(&mut around.clearance, part);
        }
    }
}

/// Brings back up those that have passed from one facet to under another.
pub(super) struct ResurfacePass<'a> {
    pub row: &'a mut WindborneRow,
    pub relief: &'a Relief,
}

impl Kernel for ResurfacePass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, _: F::Token) {
        let heights = self.relief.under_row(&places(self.row, 0.0)).heights;
        for (y, height) in self.row.place[1].0.iter_mut().zip(heights) {
            *y = if f64::from(*y) < height { (height + 1e-3) as f32 } else { *y };
        }
    }
}
