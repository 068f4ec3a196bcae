//! The `verlet` solver's point pass, in lanes: the wind, a step, and the ground.

use super::{
    formulas,
    points::{Points, Positions, RowUse, Trail},
    uneven_ground::UnevenGround,
};
use crate::{
    contact::response,
    lanes::{Kernel, Line, ROW, Real, V3, forget_loads, lanes_of, prefetch},
    solver::{Tick, sleep::Tally},
    support::executor::Workers,
    wind::{self, BLOCK, Block, Centres, Pushes, WindField},
};
use glam::DVec2;

/// A big tile's pass is shared among threads in runs of at most this many rows.
const ROWS_A_TASK: usize = 256;

pub(super) fn point_pass<P: Positions>(points: &mut Points<P>, tick: &Tick) {
    locate_winds(points, tick.winds);
    let Points { now, trails, drift, rows, origins, centres, .. } = points;
    if tick.land.is_uneven() {
        PointPass::<P, true> { now, trails, drift, rows, origins, centres, tick }.share_out(ROWS_A_TASK);
    } else {
        PointPass::<P, false> { now, trails, drift, rows, origins, centres, tick }.share_out(4 * ROWS_A_TASK);
    }
}

fn locate_winds<P>(points: &mut Points<P>, winds: &[WindField]) {
    points.centres.clear();
    for origins in &points.origins {
        points.centres.extend(winds.iter().map(|wind| {
            let centres = origins.map(|origin| wind.centre_from(origin));
            [Line(centres.map(|[x, _]| x)), Line(centres.map(|[_, z]| z))]
        }));
    }
}

/// It is compiled apart for `UNEVEN` ground, whose lookups would otherwise slow level ground down.
struct PointPass<'a, P, const UNEVEN: bool> {
    now: &'a mut [P],
    trails: &'a mut [Trail],
    drift: &'a mut [[Line; 3]],
    rows: &'a [RowUse],
    origins: &'a [[DVec2; ROW]],
    centres: &'a [[Line; 2]],
    tick: &'a Tick<'a>,
}

impl<P: Positions, const UNEVEN: bool> PointPass<'_, P, UNEVEN> {
    /// Halves the rows if there are more than `most`.
    fn share_out(self, most: usize) {
        let Self { now, trails, drift, rows, origins, centres, tick } = self;
        if tick.workers == Workers::Serial || rows.len() <= most {
            return tick.level.run(Self { now, trails, drift, rows, origins, centres, tick });
        }
        let half = rows.len() / 2;
        let (now, trails, drift) = (now.split_at_mut(half), trails.split_at_mut(half), drift.split_at_mut(half));
        let first = Self { now: now.0, trails: trails.0, drift: drift.0, rows: &rows[..half], origins, centres, tick };
        let second = Self { now: now.1, trails: trails.1, drift: drift.1, rows: &rows[half..], origins, centres, tick };
        tick.workers.join(|| first.share_out(ROWS_A_TASK), || second.share_out(ROWS_A_TASK));
    }
}

impl<P: Positions, const UNEVEN: bool> Kernel for PointPass<'_, P, UNEVEN> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { now, trails, drift, rows, origins, centres, tick } = self;
        let (mut pushes, mut lowered) = (Pushes::default(), [[Line::default(); 3]; BLOCK]);
        let has_flows = tick.winds.iter().any(WindField::drags);
        let states = now.chunks_mut(BLOCK).zip(trails.chunks_mut(BLOCK)).zip(drift.chunks_mut(BLOCK));
        for (((now, trails), drift), rows) in states.zip(rows.chunks(BLOCK)) {
            let block = PointPass::<P, UNEVEN> { now, trails, drift, rows, origins, centres, tick };
            let moving = rows.iter().rev().fold(0, |later, row| later << 1 | u16::from(row.moving != 0));
            if UNEVEN {
                block.lower::<F>(token, moving, &mut lowered);
                pushes.find::<F>(token, tick.winds, &InWind { pass: &block, moving, places: &lowered });
            } else {
                pushes.find::<F>(token, tick.winds, &InWind { pass: &block, moving, places: block.now });
            }
            if UNEVEN || has_flows {
                block.advance::<F, true>(token, moving, &pushes, &lowered);
            } else {
                block.advance::<F, false>(token, moving, &pushes, &lowered);
            }
        }
    }
}

/// These are for a pass over one block of rows.
impl<'a, P: Positions, const UNEVEN: bool> PointPass<'a, P, UNEVEN> {
    #[inline(always)]
    fn centres(&self, row: usize, part: usize) -> RowCentres<'a> {
        let winds = self.tick.winds.len();
        RowCentres { lines: &self.centres[usize::from(self.rows[row].group) * winds..][..winds], part }
    }

    #[inline(always)]
    fn ground(&self, row: usize, part: usize) -> UnevenGround<'a> {
        UnevenGround { tick: self.tick, origins: self.origins, row: &self.rows[row], part }
    }

    /// Measures heights from the ground, as the winds do.
    #[inline(always)]
    fn lower<F: Real>(&self, token: F::Token, rows: u16, lowered: &mut [[Line; 3]; BLOCK]) {
        for row in lanes_of(rows) {
            for part in 0..F::PARTS {
                let now = self.now[row].load::<F>(token, part);
                self.ground(row, part).in_wind(&self.centres(row, part), now).store(&mut lowered[row], part);
            }
        }
    }

    /// Without `FLOWS` it leaves out the winds that have a velocity, and all fits in registers.
    #[inline(always)]
    fn advance<F: Real, const FLOWS: bool>(
        self,
        token: F::Token,
        rows: u16,
        pushes: &Pushes,
        lowered: &[[Line; 3]; BLOCK],
    ) {
        let (rules, winds) = (self.tick.rules, self.tick.winds);
        let tally = Tally::at(self.tick.number).filter(|_| rules.sleep);
        for row in lanes_of(rows) {
            prefetch(self.now.as_ptr().wrapping_add(row + BLOCK));
            prefetch(self.trails.as_ptr().wrapping_add(row + BLOCK));
            for part in 0..F::PARTS {
                let mut wind = pushes.force::<F>(token, row, part);
                if FLOWS {
                    let place = if UNEVEN { lowered[row].load(token, part) } else { self.now[row].load(token, part) };
                    let sum = wind::with_flows(wind, winds, &self.centres(row, part), place);
                    forget_loads();
                    wind =
                        sum.acceleration(self.now[row].load(token, part) - self.trails[row].before.load(token, part));
                }
                let (now, before) = (self.now[row].load::<F>(token, part), self.trails[row].before.load(token, part));
                let moving = F::mask(token, self.rows[row].moving, part);
                if let Some(tally) = tally {
                    let drift = &mut self.drift[row];
                    drift.store(formulas::tally(tally, moving, drift.load(token, part), now), part);
                }
                let next = formulas::predict(&rules, moving, [now, before], wind);
                let (next, last) = if UNEVEN {
                    self.ground(row, part).resolve_move(moving, now, next)
                } else {
                    response::resolve_level_move(moving, now, next, rules.friction)
                };
                self.now[row].store(next, part);
                self.trails[row].before.store(last, part);
            }
        }
    }
}

/// A block of rows, at their places in the wind.
struct InWind<'a, Q, P, const UNEVEN: bool> {
    pass: &'a PointPass<'a, P, UNEVEN>,
    moving: u16,
    places: &'a [Q],
}

impl<Q: Positions, P: Positions, const UNEVEN: bool> Block for InWind<'_, Q, P, UNEVEN> {
    #[inline(always)]
    fn rows(&self) -> u16 {
        self.moving
    }
    #[inline(always)]
    fn position<F: Real>(&self, token: F::Token, row: usize, part: usize) -> V3<F> {
        self.places[row].load(token, part)
    }
    #[inline(always)]
    fn centre<F: Real>(&self, token: F::Token, index: usize, row: usize, part: usize) -> [F; 2] {
        self.pass.centres(row, part).of(token, index, &self.pass.tick.winds[index])
    }
    #[inline(always)]
    fn keys<F: Real>(&self, token: F::Token, row: usize, part: usize) -> F::Words {
        F::load_words(token, &self.pass.trails[row].keys, part)
    }
}

/// Each wind's centre, measured from each lane's own origin.
struct RowCentres<'a> {
    lines: &'a [[Line; 2]],
    part: usize,
}

impl<F: Real> Centres<F> for RowCentres<'_> {
    #[inline(always)]
    fn of(&self, token: F::Token, index: usize, _: &WindField) -> [F; 2] {
        let [x, z] = &self.lines[index];
        [F::load(token, x, self.part), F::load(token, z, self.part)]
    }
}
