//! Rows of points on uneven ground and walls. Looking those up cannot be done in lanes, so the lanes take turns.

use super::{
    formulas,
    points::{Points, Positions, ROWS_A_TASK, RowUse, Trail},
};
use crate::{
    contact::response::{self, Contact, MOST_FACES},
    lanes::{Kernel, Level, Line, ROW, Real, V3, lanes_of},
    solver::{Tick, physical::Particle, sleep::Tally},
    wind::{Airflow, WindField},
};
use glam::{DVec2, Vec3};
use rayon::prelude::*;

/// The `verlet` solver's point pass. That for level ground is kept apart, so that this cannot slow it down.
pub(super) fn point_pass<P: Positions>(points: &mut Points<P>, tick: &Tick, level: Level) {
    let Points { now, trails, drift, rows, origins, centres, .. } = points;
    let run = |(now, trails, drift, rows): (&mut [P], &mut [Trail], &mut [_], &[_])| {
        level.run(PointPass { now, trails, drift, rows, origins, centres, tick });
    };
    if tick.parallel && rows.len() > ROWS_A_TASK {
        let (now, trails) = (now.par_chunks_mut(ROWS_A_TASK), trails.par_chunks_mut(ROWS_A_TASK));
        (now, trails, drift.par_chunks_mut(ROWS_A_TASK), rows.par_chunks(ROWS_A_TASK)).into_par_iter().for_each(run);
    } else {
        run((now, trails, drift, rows));
    }
}

struct PointPass<'a, P> {
    now: &'a mut [P],
    trails: &'a mut [Trail],
    drift: &'a mut [[Line; 3]],
    rows: &'a [RowUse],
    origins: &'a [[DVec2; ROW]],
    centres: &'a [[Line; 2]],
    tick: &'a Tick<'a>,
}

impl<P: Positions> Kernel for PointPass<'_, P> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let (tick, tally) = (self.tick, Tally::at(self.tick.number).filter(|_| self.tick.rules.sleep));
        let rows = self.now.iter_mut().zip(self.trails).zip(self.drift).zip(self.rows);
        for (((positions, trail), drift), row) in rows.filter(|(_, row)| row.moving != 0) {
            let (origins, centres) =
                (&self.origins[row.group as usize], &self.centres[row.group as usize * tick.winds.len()..]);
            for part in 0..F::PARTS {
                let moving = F::mask(token, row.moving, part);
                let (now, before) = (positions.load::<F>(token, part), trail.before.load(token, part));
                if let Some(tally) = tally {
                    drift.store(formulas::tally(tally, moving, drift.load(token, part), now), part);
                }
                let points = Part { tick, origins, lanes: F::bits(moving, part), part };
                let wind = points.wind(centres, now, before, F::load_words(token, &trail.keys, part));
                let (next, last) = points.land(now, formulas::carry_on(&tick.rules, moving, [now, before], wind));
                positions.store(next, part);
                trail.before.store(last, part);
            }
        }
    }
}

/// The moving points in one part of a row.
struct Part<'a> {
    tick: &'a Tick<'a>,
    origins: &'a [DVec2; ROW],
    lanes: u16,
    part: usize,
}

impl Part<'_> {
    #[inline(always)]
    fn wind<F: Real>(&self, centres: &[[Line; 2]], now: V3<F>, before: V3<F>, keys: F::Words) -> V3<F> {
        let (token, mut in_wind) = (now.x.token(), None);
        let (mut wind, mut airflow) = (V3::splat(token, Vec3::ZERO), Airflow::calm(token));
        for (tornado_wind, [x, z]) in self.tick.winds.iter().zip(centres) {
            let centre = [F::load(token, x, self.part), F::load(token, z, self.part)];
            if tornado_wind.may_reach(centre, now) {
                let place = if let Some(known) = in_wind { known } else { *in_wind.insert(self.in_wind(now)) };
                wind = tornado_wind.add_to(wind, centre, place, keys);
                airflow.add(tornado_wind, centre, place);
            }
        }
        if self.tick.winds.iter().any(WindField::drags) { airflow.add_to(wind, now - before) } else { wind }
    }

    /// As [`Land::in_wind`](crate::land::Land::in_wind).
    #[inline(always)]
    fn in_wind<F: Real>(&self, now: V3<F>) -> V3<F> {
        if self.tick.land.relief.is_none() {
            return now;
        }
        let mut places = <[Line; 3]>::default();
        now.store(&mut places, self.part);
        self.lower(&mut places);
        V3::load(now.x.token(), &places, self.part)
    }

    /// As [`response::resolve_move`].
    #[inline(always)]
    fn land<F: Real>(&self, now: V3<F>, next: V3<F>) -> (V3<F>, V3<F>) {
        let above_all = now.x.constant(self.tick.land.top as f32 + 0.01);
        let low = F::bits(now.y.at_most(next.y).less(above_all), self.part) & self.lanes;
        if low == 0 {
            return (next, now);
        }
        let (mut from, mut to) = <([Line; 3], [Line; 3])>::default();
        now.store(&mut from, self.part);
        next.store(&mut to, self.part);
        self.land_lanes(low, &mut from, &mut to);
        (V3::load(now.x.token(), &to, self.part), V3::load(now.x.token(), &from, self.part))
    }

    fn lower(&self, places: &mut [Line; 3]) {
        for lane in lanes_of(self.lanes) {
            places[1].0[lane] = self.tick.land.in_wind(self.origins[lane], in_lane(places, lane)).y;
        }
    }

    fn land_lanes(&self, lanes: u16, from: &mut [Line; 3], to: &mut [Line; 3]) {
        let (land, friction) = (self.tick.land, self.tick.rules.friction);
        for lane in lanes_of(lanes) {
            let (now, before) =
                response::resolve_move(land, self.origins[lane], in_lane(from, lane), in_lane(to, lane), friction);
            V3::from(now).store(to, lane);
            V3::from(before).store(from, lane);
        }
    }
}

fn in_lane(lines: &[Line; 3], lane: usize) -> Vec3 {
    V3::load((), lines, lane).into()
}

/// The faces near one row of points, under the `physical` solver.
#[derive(Clone, Copy, Default)]
pub(super) struct Contacts([Contact<Line>; MOST_FACES]);

impl Contacts {
    pub fn put(&mut self, lane: usize, contacts: &[Contact<f32>; MOST_FACES]) {
        for (row, contact) in self.0.iter_mut().zip(contacts) {
            V3::from(Vec3::from(contact.normal)).store(&mut row.normal, lane);
            row.floor.0[lane] = contact.floor;
        }
    }
}

/// Follows the particles in each substep. A point that stays put has no faces.
pub(super) struct ContactPass<'a, P> {
    pub points: &'a mut Points<P>,
    pub particles: &'a mut [Particle<Line>],
    pub contacts: &'a [Contacts],
    pub friction: f32,
}

impl<P: Positions> Kernel for ContactPass<'_, P> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let rows = self.points.now.iter_mut().zip(&self.points.rows).zip(self.particles).zip(self.contacts);
        for (((shifts, _), particle), Contacts(contacts)) in rows.filter(|(((_, row), _), _)| row.moving != 0) {
            for part in 0..F::PARTS {
                let (mut shift, mut velocity, mut any) =
                    (shifts.load::<F>(token, part), V3::load(token, &particle.velocity, part), false);
                for Contact { normal, floor } in contacts {
                    let (normal, floor) = (V3::load(token, normal, part), F::load(token, floor, part));
                    any |= response::resolve_contact(normal, floor, &mut shift, &mut velocity, self.friction);
                }
                if any {
                    shifts.store(shift, part);
                    shift.store(&mut particle.predicted, part);
                    velocity.store(&mut particle.velocity, part);
                }
            }
        }
    }
}
