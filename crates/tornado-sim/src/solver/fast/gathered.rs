//! Islands of any shapes: sixteen unrelated bars to a batch, whose ends are gathered.

use super::{
    formulas::{Elastic, Lanes, Law, Rigid},
    gather::{Places, SharedPoints},
    layout::{BarLayout, Split},
    phases,
    points::{Points, Positions},
    schedule::Scheduler,
};
use crate::{
    lanes::{Kernel, Level, Line, Quad, ROW, Real, Vector, lanes_of, prefetch, quad_of},
    model::Island,
    solver::{Rules, Spans, Tick, physical::DistanceConstraint},
    support::executor::Workers,
};
use glam::Vec3;
use itertools::Itertools;

/// An island with more bars than this is cut into tasks.
const LARGEST_TASK: usize = 30_000;
/// How many batches ahead a pass fetches.
const LOOK_AHEAD: usize = 6;

pub(super) struct Gathered {
    points: Points<[Line; 4]>,
    next_slot: usize,
    /// By member: its first slot, and its first bar in `seats`.
    firsts: Vec<[u32; 2]>,
    /// By phase.
    tasks: Vec<Task>,
    /// By bar: its task, and its batch times sixteen plus its lane.
    seats: Vec<[u32; 2]>,
}

/// Batches that one thread runs in order.
struct Task {
    phase: usize,
    batches: Vec<GatheredBatch>,
    lanes: Vec<Lanes>,
    /// By batch, once the `physical` solver asks.
    constraints: Vec<DistanceConstraint<Line>>,
    /// If its island is cut into tasks: the rows of points that it started with.
    rows: Vec<u32>,
    /// By seat: the bar in it.
    bars: Vec<u32>,
    /// In these, `bar` counts through the whole tile, and `member` is not yet known.
    splits: Vec<Split>,
}

#[derive(Clone, Copy)]
struct GatheredBatch {
    rest: Line,
    ends: [Places; 2],
}

/// A bar on its way into a task. Its points are slots.
#[derive(Clone, Copy)]
struct Entry {
    bar: u32,
    ends: [u32; 2],
    anchored: [bool; 2],
    rest: f32,
}

impl Gathered {
    pub fn new(members: &[&Island], workers: Workers) -> Self {
        let (mut firsts, mut next) = (Vec::new(), [0, 0]);
        for island in members {
            firsts.push(next);
            next = [next[0] + island.points() as u32, next[1] + island.bars() as u32];
        }
        let [slots, bars] = next.map(|count| count as usize);
        let is_cut = bars > LARGEST_TASK && members.len() == 1;
        let phases = if is_cut { phases::divide(&members[0].topology) } else { vec![vec![(0..bars as u32).collect()]] };
        let entry = |bar: u32| {
            let (member, index) = locate(&firsts, bar);
            let (island, ends) = (members[member], members[member].topology.ends[index]);
            let anchored = ends.map(|end| island.is_anchor(end));
            Entry { bar, ends: ends.map(|end| firsts[member][0] + end), anchored, rest: island.rest[index] }
        };
        let lists = (0..).zip(&phases).flat_map(|(phase, tasks)| tasks.iter().map(move |bars| (phase, bars)));
        // Each task has a spare slot of its own for its empty lanes.
        let tasks = workers.map(&Vec::from_iter(lists.zip(slots..)), |&((phase, bars), spare_slot)| {
            let task = Task::new(phase, &bars.iter().map(|&bar| entry(bar)).collect::<Vec<_>>(), slots, spare_slot);
            if is_cut { task } else { Task { rows: Vec::new(), ..task } }
        });
        let (mut points, next_slot) = (Points::default(), slots + tasks.len());
        let group = points.add_group([members[0].origin; ROW]);
        points.add_rows(next_slot.div_ceil(ROW), group);
        Self { points, next_slot, firsts, seats: seats(&tasks, bars), tasks }
    }

    fn each_task(&mut self, tick: &Tick, work: impl Fn(&mut Task, SharedPoints) + Sync) {
        // `detach` hands out only fresh slots below `next_slot`, so what `Task::new` and `phases` checked still holds.
        assert!(self.next_slot <= self.points.now.len() * ROW, "a batch names a slot that does not exist");
        let points = &SharedPoints::new(self.points.quads_and_degrees());
        for phase in self.tasks.chunk_by_mut(|a, b| a.phase == b.phase) {
            tick.workers.for_each(phase, |task| {
                // They have left the cache, or are in another core's, and each miss would hold up a whole batch.
                task.rows.iter().for_each(|&row| points.prefetch_row(row as usize));
                work(task, *points);
            });
        }
    }

    /// All of its bars, if they are one chunk. Returns whether they are.
    pub fn gather_spans(&self, level: Level, spans: &mut Spans) -> bool {
        let ([task], true) = (&self.tasks[..], self.seats.len() <= super::CHUNK_BARS) else { return false };
        spans.places.clear();
        spans.places.resize(self.seats.len().div_ceil(ROW), Default::default());
        for (batch, bars) in task.batches.iter().zip(task.bars.chunks_exact(ROW)) {
            for (lane, &bar) in (0..ROW).zip(bars) {
                if let Some([a, b]) = spans.places.get_mut(bar as usize / ROW) {
                    (a[bar as usize % ROW], b[bar as usize % ROW]) = (batch.ends[0][lane], batch.ends[1][lane]);
                }
            }
        }
        spans.is_any_awake = task.lanes.iter().any(|lanes| lanes.awake != 0);
        level.run(SpanPass { points: &self.points, spans });
        true
    }

    fn seat(&self, member: usize, bar: usize) -> (usize, usize, usize) {
        let [task, seat] = self.seats[self.firsts[member][1] as usize + bar].map(|index| index as usize);
        (task, seat / ROW, seat % ROW)
    }
}

/// A bar's member, and its number there.
fn locate(firsts: &[[u32; 2]], bar: u32) -> (usize, usize) {
    let member = firsts.partition_point(|&[_, first]| first <= bar) - 1;
    (member, (bar - firsts[member][1]) as usize)
}

fn seats(tasks: &[Task], bars: usize) -> Vec<[u32; 2]> {
    let mut seats = vec![[0; 2]; bars];
    for (index, task) in (0..).zip(tasks) {
        (0..)
            .zip(&task.bars)
            .filter(|&(_, &bar)| bar != u32::MAX)
            .for_each(|(seat, &bar)| seats[bar as usize] = [index, seat]);
    }
    seats
}

impl Task {
    fn new(phase: usize, entries: &[Entry], tile_slots: usize, spare_slot: usize) -> Self {
        let joins_two = |&Entry { ends: [a, b], .. }: &Entry| a != b && (a.max(b) as usize) < tile_slots;
        assert!(entries.iter().all(joins_two), "a bar must join two points of its tile");
        let mut slots: Vec<u32> = entries.iter().flat_map(|entry| entry.ends).collect();
        slots.sort_unstable();
        slots.dedup();
        let mut scheduler = Scheduler::new(slots.len(), ROW);
        let free = |entry: &Entry, end: usize| {
            (!entry.anchored[end]).then(|| slots.partition_point(|&slot| slot < entry.ends[end]) as u32)
        };
        let seats: Vec<[u32; 2]> =
            entries.iter().map(|entry| scheduler.add([free(entry, 0), free(entry, 1)])).collect();
        let (numbers, count) = scheduler.finish();
        let empty = GatheredBatch { rest: Line::default(), ends: [[quad_of(spare_slot) as u32; ROW]; 2] };
        let (mut batches, mut bars) = (vec![empty; count], vec![u32::MAX; count * ROW]);
        for (entry, [batch, lane]) in entries.iter().zip(seats) {
            let (batch, lane) = (numbers[batch as usize] as usize, lane as usize);
            bars[batch * ROW + lane] = entry.bar;
            batches[batch].rest.0[lane] = entry.rest;
            (0..2).for_each(|end| batches[batch].ends[end][lane] = quad_of(entry.ends[end] as usize) as u32);
        }
        let rows = slots.iter().map(|slot| slot / ROW as u32).dedup().collect();
        let lanes = vec![Lanes::default(); count];
        Self { phase, batches, lanes, rows, bars, constraints: Vec::new(), splits: Vec::new() }
    }
}

impl BarLayout for Gathered {
    type Positions = [Line; 4];

    fn points(&self) -> &Points<[Line; 4]> {
        &self.points
    }

    fn points_mut(&mut self) -> &mut Points<[Line; 4]> {
        &mut self.points
    }

    fn slot_of_point(&self, member: usize, point: usize) -> usize {
        self.firsts[member][0] as usize + point
    }

    #[inline]
    fn find_bar(&self, member: usize, bar: usize) -> ([usize; 2], bool) {
        let (task, batch, lane) = self.seat(member, bar);
        let (ends, lanes) = (&self.tasks[task].batches[batch].ends, self.tasks[task].lanes[batch]);
        ([0, 1].map(|end| quad_of(ends[end][lane] as usize)), lanes.awake >> lane & 1 != 0)
    }

    fn lanes_mut(&mut self, member: usize, bar: usize) -> (&mut Lanes, usize) {
        let (task, batch, lane) = self.seat(member, bar);
        (&mut self.tasks[task].lanes[batch], lane)
    }

    fn detach(&mut self, member: usize, bar: usize, end: usize) -> usize {
        let ((task, batch, lane), slot) = (self.seat(member, bar), self.next_slot);
        self.next_slot += 1;
        if slot.is_multiple_of(ROW) {
            self.points.add_rows(1, 0);
        }
        self.tasks[task].batches[batch].ends[end][lane] = quad_of(slot) as u32;
        slot
    }

    fn bar_pass(&mut self, tick: &Tick, splits: &mut Vec<Split>) {
        self.each_task(tick, |task, points| tick.level.run(BarPass { task, points, rules: tick.rules }));
        splits.extend(self.tasks.iter_mut().flat_map(|task| task.splits.drain(..)).map(|split| {
            let (member, bar) = locate(&self.firsts, split.bar as u32);
            Split { member, bar, ..split }
        }));
    }

    fn make_constraints(&mut self) {
        self.tasks
            .iter_mut()
            .for_each(|task| task.constraints.resize_with(task.batches.len(), DistanceConstraint::default));
    }

    #[inline]
    fn constraint_mut(&mut self, member: usize, bar: usize) -> (&mut DistanceConstraint<Line>, usize) {
        let (task, batch, lane) = self.seat(member, bar);
        (&mut self.tasks[task].constraints[batch], lane)
    }

    fn constraint_pass(&mut self, tick: &Tick) {
        self.each_task(tick, |task, points| {
            tick.level.run(ConstraintPass { task, points, recall: tick.substepping.recall() })
        });
    }

    fn memory_bytes(&self) -> usize {
        let task = |task: &Task| {
            size_of_val(&*task.constraints)
                + size_of_val(&*task.batches)
                + size_of_val(&*task.lanes)
                + size_of_val(&*task.rows)
                + size_of_val(&*task.bars)
        };
        size_of_val(&*self.seats) + self.tasks.iter().map(task).sum::<usize>()
    }
}

struct BarPass<'a> {
    task: &'a mut Task,
    points: SharedPoints<'a>,
    rules: Rules,
}

#[allow(unsafe_code)]
impl Kernel for BarPass<'_> {
    #[inline(always)]
    fn run<F: Real>(mut self, token: F::Token) {
        let (points, break_stretch, stretches) = (self.points, self.rules.break_stretch, &mut Line::default());
        for index in 0..self.task.batches.len() {
            let (batch, lanes) = (&self.task.batches[index], self.task.lanes[index]);
            prefetch(std::ptr::from_ref(batch).wrapping_add(LOOK_AHEAD));
            // SAFETY: `each_task` lent this tile's points to this task's phase.
            let overloaded = unsafe {
                batch.relax::<F>(token, points, lanes, &mut Rigid { rest: &batch.rest, break_stretch, stretches })
            };
            if overloaded != 0 {
                self.note_splits(index, overloaded, stretches);
            }
        }
    }
}

struct SpanPass<'a> {
    points: &'a Points<[Line; 4]>,
    spans: &'a mut Spans,
}

impl Kernel for SpanPass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Spans { rows, places, earlier, .. } = self.spans;
        earlier.resize(self.points.trails.len(), Default::default());
        for (quads, trail) in earlier.iter_mut().zip(&self.points.trails) {
            for part in 0..F::PARTS {
                quads.store(trail.before.load::<F>(token, part), part);
            }
        }
        let times: [&[Quad]; 2] = [bytemuck::cast_slice(&self.points.now), bytemuck::cast_slice(earlier)];
        for (row, places) in rows.iter_mut().zip(&*places) {
            for (end, places) in row.ends.iter_mut().zip(places) {
                for (lines, quads) in end.iter_mut().zip(times) {
                    for part in 0..F::PARTS {
                        F::gather(token, |lane| quads[places[part * F::LANES + lane] as usize])
                            .axes()
                            .store(lines, part);
                    }
                }
            }
        }
    }
}

struct ConstraintPass<'a> {
    task: &'a mut Task,
    points: SharedPoints<'a>,
    recall: f32,
}

#[allow(unsafe_code)]
impl Kernel for ConstraintPass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Task { batches, lanes, constraints, .. } = self.task;
        for ((batch, &lanes), constraints) in batches.iter().zip(&*lanes).zip(constraints) {
            // SAFETY: `each_task` lent this tile's points to this task's phase.
            unsafe { batch.relax::<F>(token, self.points, lanes, &mut Elastic { constraints, recall: self.recall }) };
        }
    }
}

#[allow(unsafe_code)]
impl GatheredBatch {
    /// # Safety
    ///
    /// `points` must be those of this batch's tile, and other threads may be running only other tasks of its phase.
    #[inline(always)]
    unsafe fn relax<F: Real>(&self, token: F::Token, points: SharedPoints, lanes: Lanes, law: &mut impl Law) -> u16 {
        let ([a, b], mut overloaded) = (&self.ends, 0);
        if lanes.awake == 0 {
            return 0;
        }
        for part in 0..F::PARTS {
            // SAFETY: a batch names only slots that exist, and no two tasks of a phase share one.
            unsafe {
                let ends = [points.gather::<F>(token, a, part), points.gather(token, b, part)];
                let pull = law.pull(token, &lanes, part, ends[1] - ends[0]);
                points.scatter(ends[0] + pull.span.scaled(pull.shares[0]), a, part);
                points.scatter(ends[1] + pull.span.scaled(pull.shares[1]), b, part);
                overloaded |= pull.overloaded;
            }
        }
        overloaded
    }
}

#[allow(unsafe_code)]
impl BarPass<'_> {
    #[cold]
    fn note_splits(&mut self, batch: usize, overloaded: u16, stretches: &Line) {
        let Task { batches, lanes, bars, splits, .. } = self.task;
        for lane in lanes_of(overloaded) {
            let places = batches[batch].ends.each_ref().map(|places| places[lane]);
            // SAFETY: these are the points that this task has just moved, and a bar's two ends differ.
            let degrees = places.map(|place| unsafe { self.points.degree(quad_of(place as usize)) });
            if let Some(end) = self.rules.end_to_split(lanes[batch].anchored(lane), [*degrees[0], *degrees[1]]) {
                *degrees[end] -= 1;
                // SAFETY: as above.
                let position = Vec3::from_slice(&unsafe { self.points.quad(places[end]) });
                splits.push(Split {
                    member: 0,
                    bar: bars[batch * ROW + lane] as usize,
                    end,
                    position,
                    stretch: stretches.0[lane],
                });
            }
        }
    }
}
