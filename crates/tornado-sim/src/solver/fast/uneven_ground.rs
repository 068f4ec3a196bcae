//! Uneven ground and walls in the `verlet` solver's point pass. Only the lanes that meet those take turns.

use super::points::RowUse;
use crate::{
    contact::{response, slopes},
    lanes::{Doubles, Line, ROW, Real, V3, lanes_of},
    solver::Tick,
    wind::Centres,
};
use glam::{DVec2, Vec3};

/// Under one part of a row.
pub(super) struct UnevenGround<'a> {
    pub tick: &'a Tick<'a>,
    pub origins: &'a [[DVec2; ROW]],
    pub row: &'a RowUse,
    pub part: usize,
}

impl UnevenGround<'_> {
    /// As [`Land::in_wind`](crate::contact::Land::in_wind), for points that a wind may reach.
    #[inline(always)]
    pub fn in_wind<F: Real>(&self, centres: &impl Centres<F>, now: V3<F>) -> V3<F> {
        let (token, mut is_reached) = (now.x.token(), false);
        for (index, wind) in self.tick.winds.iter().enumerate() {
            is_reached |= wind.may_reach(centres.of(token, index, wind), now);
        }
        let Some(relief) = self.tick.land.relief.as_ref().filter(|_| is_reached) else { return now };
        let mut places = <[Line; 3]>::default();
        now.store(&mut places, self.part);
        for (lane, height) in relief.under_row(&self.places(&places)).heights.into_iter().enumerate() {
            places[1].0[lane] -= height as f32;
        }
        V3::load(token, &places, self.part)
    }

    /// As [`response::resolve_move`].
    #[inline(always)]
    pub fn resolve_move<F: Real>(&self, moving: F::Mask, now: V3<F>, next: V3<F>) -> (V3<F>, V3<F>) {
        let above_all = now.x.constant(self.tick.land.top as f32 + 0.01);
        let low = F::bits(now.y.at_most(next.y).less(above_all), self.part) & F::bits(moving, self.part);
        if low == 0 {
            return (next, now);
        }
        let (mut from, mut to) = <([Line; 3], [Line; 3])>::default();
        now.store(&mut from, self.part);
        next.store(&mut to, self.part);
        let ([x, z], Tick { land, rules, .. }) = (self.places(&Default::default()), self.tick);
        let pending = match F::LANES {
            1 => low,
            _ => slopes::resolve_row(land, [Doubles(x), Doubles(z)], low, [&mut from, &mut to], rules.friction),
        };
        self.resolve_lanes(pending, &mut from, &mut to);
        (V3::load(now.x.token(), &to, self.part), V3::load(now.x.token(), &from, self.part))
    }

    /// Along x and z, in the world.
    #[inline(always)]
    fn places(&self, [x, _, z]: &[Line; 3]) -> [[f64; ROW]; 2] {
        let mut places = [[0.0; ROW]; 2];
        for (lane, origin) in self.origins[self.row.group as usize].iter().enumerate() {
            (places[0][lane], places[1][lane]) = (origin.x + f64::from(x.0[lane]), origin.y + f64::from(z.0[lane]));
        }
        places
    }

    fn resolve_lanes(&self, lanes: u16, from: &mut [Line; 3], to: &mut [Line; 3]) {
        let (land, friction, origins) =
            (self.tick.land, self.tick.rules.friction, &self.origins[self.row.group as usize]);
        for lane in lanes_of(lanes) {
            let (now, before) =
                response::resolve_move(land, origins[lane], in_lane(from, lane), in_lane(to, lane), friction);
            V3::from(now).store(to, lane);
            V3::from(before).store(from, lane);
        }
    }
}

#[inline(always)]
fn in_lane(lines: &[Line; 3], lane: usize) -> Vec3 {
    V3::load((), lines, lane).into()
}
