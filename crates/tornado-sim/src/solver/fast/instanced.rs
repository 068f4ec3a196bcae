//! Islands of one shape, one to a lane: a batch is the same bar of sixteen islands, and nothing is gathered.
//!
//! An end that splits off keeps its lane, in a row of loose points that it shares with other ends of its group.

use super::{
    formulas::{Elastic, Lanes, Law, Rigid},
    layout::{BarLayout, Split},
    points::{Points, Positions},
    schedule::Scheduler,
};
use crate::{
    lanes::{Kernel, Line, ROW, Real, V3, Vector, forget_loads, lanes_of, prefetch},
    model::Island,
    solver::{Rules, Tick, physical::DistanceConstraint},
};
use glam::DVec2;

pub(super) struct Instanced {
    points: Points<[Line; 3]>,
    /// The rows after these hold loose points.
    joint_rows: usize,
    groups: Vec<Group>,
    /// By member: its group and its lane.
    members: Vec<[u16; 2]>,
    batches: Vec<InstancedBatch>,
    rest: Vec<Line>,
    /// By batch, once the `physical` solver asks.
    constraints: Vec<DistanceConstraint<Line>>,
    /// Those of the last batch that was overloaded.
    stretches: Line,
}

struct Group {
    first_row: usize,
    first_member: usize,
    /// By bar: its batch.
    batches: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
struct InstancedBatch {
    ends: [End; 2],
    lanes: Lanes,
    group: u16,
    bar: u16,
}

/// One end of sixteen bars.
#[derive(Clone, Copy, Default)]
struct End {
    joint_row: u16,
    loose_row: u16,
    /// The lanes that are in `loose_row`.
    loose: u16,
}

impl End {
    fn row(self, lane: usize) -> usize {
        if self.loose >> lane & 1 == 0 { self.joint_row } else { self.loose_row }.into()
    }
}

impl Instanced {
    pub fn new(groups: &[Vec<&Island>]) -> Self {
        let joint_rows = groups.iter().map(|group| group[0].points()).sum();
        let (points, members, batches, rest) = (Points::default(), Vec::new(), Vec::new(), Vec::new());
        let mut instanced = Self {
            points,
            joint_rows,
            groups: Vec::new(),
            members,
            batches,
            rest,
            constraints: Vec::new(),
            stretches: Line::default(),
        };
        instanced.points.reserve(joint_rows);
        let mut scheduler = Scheduler::new(joint_rows, 1);
        groups.iter().for_each(|group| instanced.add_group(group, &mut scheduler));
        let (numbers, count) = scheduler.finish();
        (instanced.batches, instanced.rest) = (vec![InstancedBatch::default(); count], vec![Line::default(); count]);
        for ((index, group), islands) in (0..).zip(&mut instanced.groups).zip(groups) {
            for (bar, batch) in group.batches.iter_mut().enumerate() {
                *batch = numbers[*batch as usize] as u16;
                let rows = islands[0].topology.ends[bar].map(|end| (group.first_row + end as usize) as u16);
                let ends = rows.map(|row| End { joint_row: row, loose_row: row, loose: 0 });
                instanced.batches[*batch as usize] =
                    InstancedBatch { ends, lanes: Lanes::default(), group: index, bar: bar as u16 };
                instanced.rest[*batch as usize]
                    .0
                    .iter_mut()
                    .zip(islands)
                    .for_each(|(rest, each)| *rest = each.rest[bar]);
            }
        }
        instanced
    }

    fn add_group(&mut self, islands: &[&Island], scheduler: &mut Scheduler) {
        let origins = std::array::from_fn(|lane| islands.get(lane).map_or(DVec2::ZERO, |island| island.origin));
        let (model, group) = (islands[0], self.points.add_group(origins));
        let first_row = self.points.add_rows(model.points(), group);
        let free = |end: u32| (!model.is_anchor(end)).then_some(first_row as u32 + end);
        let batches = model.topology.ends.iter().map(|ends| scheduler.add(ends.map(free))[0] as u16).collect();
        self.groups.push(Group { first_row, first_member: self.members.len(), batches });
        self.members.extend((0..islands.len() as u16).map(|lane| [group, lane]));
    }

    pub fn group_sizes(&self) -> impl Iterator<Item = usize> {
        self.members.chunk_by(|first, second| first[0] == second[0]).map(<[_]>::len)
    }

    fn seat(&self, member: usize, bar: usize) -> (usize, usize) {
        let [group, lane] = self.members[member].map(usize::from);
        (self.groups[group].batches[bar].into(), lane)
    }

    /// A row of loose points with these lanes empty.
    fn row_with_room(&mut self, lanes: u16, group: u16) -> usize {
        let fits =
            self.points.rows[self.joint_rows..].iter().position(|row| row.filled & lanes == 0 && row.group == group);
        fits.map_or_else(|| self.points.add_rows(1, group), |index| self.joint_rows + index)
    }

    #[cold]
    fn note_splits(&mut self, batch: usize, overloaded: u16, rules: &Rules, splits: &mut Vec<Split>) {
        let InstancedBatch { ends, lanes, group, bar } = self.batches[batch];
        for lane in lanes_of(overloaded) {
            let slots = ends.map(|end| end.row(lane) * ROW + lane);
            if let Some(end) = rules.end_to_split(lanes.anchored(lane), slots.map(|slot| self.points.degrees[slot])) {
                self.points.degrees[slots[end]] -= 1;
                let member = self.groups[group as usize].first_member + lane;
                splits.push(Split {
                    member,
                    bar: bar.into(),
                    end,
                    position: self.points.get(slots[end]).now,
                    stretch: self.stretches.0[lane],
                });
            }
        }
    }
}

impl BarLayout for Instanced {
    type Positions = [Line; 3];

    fn points(&self) -> &Points<[Line; 3]> {
        &self.points
    }

    fn points_mut(&mut self) -> &mut Points<[Line; 3]> {
        &mut self.points
    }

    fn slot_of_point(&self, member: usize, point: usize) -> usize {
        let [group, lane] = self.members[member].map(usize::from);
        (self.groups[group].first_row + point) * ROW + lane
    }

    #[inline]
    fn find_bar(&self, member: usize, bar: usize) -> ([usize; 2], bool) {
        let (batch, lane) = self.seat(member, bar);
        let InstancedBatch { ends, lanes, .. } = self.batches[batch];
        (ends.map(|end| end.row(lane) * ROW + lane), lanes.awake >> lane & 1 != 0)
    }

    fn lanes_mut(&mut self, member: usize, bar: usize) -> (&mut Lanes, usize) {
        let (batch, lane) = self.seat(member, bar);
        (&mut self.batches[batch].lanes, lane)
    }

    fn detach(&mut self, member: usize, bar: usize, end: usize) -> usize {
        let (batch, lane) = self.seat(member, bar);
        let (old, group) = (self.batches[batch].ends[end], self.batches[batch].group);
        let (mut row, loose) = (usize::from(old.loose_row), old.loose | 1 << lane);
        if old.loose == 0 || self.points.rows[row].filled >> lane & 1 != 0 {
            row = self.row_with_room(loose, group);
            self.points.relocate(old.loose, old.loose_row.into(), row);
        }
        self.batches[batch].ends[end] = End { loose_row: row as u16, loose, ..old };
        row * ROW + lane
    }

    fn bar_pass(&mut self, tick: &Tick, splits: &mut Vec<Split>) {
        tick.level.run(BarPass { instanced: self, rules: tick.rules, splits });
    }

    fn make_constraints(&mut self) {
        self.constraints.resize_with(self.batches.len(), DistanceConstraint::default);
    }

    #[inline]
    fn constraint_mut(&mut self, member: usize, bar: usize) -> (&mut DistanceConstraint<Line>, usize) {
        let (batch, lane) = self.seat(member, bar);
        (&mut self.constraints[batch], lane)
    }

    fn constraint_pass(&mut self, tick: &Tick) {
        tick.level.run(ConstraintPass { instanced: self, recall: tick.substepping.recall() });
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.constraints)
            + self.batches.len() * (size_of::<InstancedBatch>() + size_of::<Line>() + size_of::<u16>())
    }
}

struct BarPass<'a> {
    instanced: &'a mut Instanced,
    rules: Rules,
    splits: &'a mut Vec<Split>,
}

/// How many batches ahead the rest lengths are fetched.
const LOOK_AHEAD: usize = 24;

impl Kernel for BarPass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { instanced, rules, splits } = self;
        let mut next = 0;
        while let Some((batch, overloaded)) = instanced.relax_from::<F>(token, next, rules.break_stretch) {
            instanced.note_splits(batch, overloaded, &rules, splits);
            next = batch + 1;
        }
    }
}

impl Instanced {
    /// Stops after the first batch with overloaded lanes, and returns it and them.
    #[inline(always)]
    fn relax_from<F: Real>(&mut self, token: F::Token, first: usize, break_stretch: f32) -> Option<(usize, u16)> {
        let (rows, rests) = (&mut self.points.now[..], &self.rest[first..]);
        for (index, (batch, rest)) in self.batches[first..].iter().zip(rests).enumerate() {
            prefetch(rests.as_ptr().wrapping_add(index + LOOK_AHEAD));
            let overloaded =
                batch.relax::<F>(token, rows, &mut Rigid { rest, break_stretch, stretches: &mut self.stretches });
            if overloaded != 0 {
                return Some((first + index, overloaded));
            }
        }
        None
    }
}

struct ConstraintPass<'a> {
    instanced: &'a mut Instanced,
    recall: f32,
}

impl Kernel for ConstraintPass<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let (Instanced { points, batches, constraints, .. }, recall) = (self.instanced, self.recall);
        let rows = &mut points.now[..];
        for (batch, constraints) in batches.iter().zip(constraints) {
            batch.relax::<F>(token, rows, &mut Elastic { constraints, recall });
        }
    }
}

impl InstancedBatch {
    #[inline(always)]
    fn relax<F: Real>(&self, token: F::Token, rows: &mut [[Line; 3]], law: &mut impl Law) -> u16 {
        let [a, b] = self.ends;
        match (self.lanes.awake, a.loose | b.loose) {
            (0, _) => 0,
            // Spelt out so that the usual case is compiled without any test for loose lanes.
            (_, 0) => self.relax_ends::<F>(token, rows, [End { loose: 0, ..a }, End { loose: 0, ..b }], law),
            _ => self.relax_ends::<F>(token, rows, [a, b], law),
        }
    }

    #[inline(always)]
    fn relax_ends<F: Real>(
        &self,
        token: F::Token,
        rows: &mut [[Line; 3]],
        [a, b]: [End; 2],
        law: &mut impl Law,
    ) -> u16 {
        let mut overloaded = 0;
        for part in 0..F::PARTS {
            let pull = law.pull(token, &self.lanes, part, b.load::<F>(token, rows, part) - a.load(token, rows, part));
            forget_loads();
            a.shift(pull.span, pull.shares[0], rows, part);
            b.shift(pull.span, pull.shares[1], rows, part);
            overloaded |= pull.overloaded;
        }
        overloaded
    }
}

impl End {
    #[inline(always)]
    fn load<F: Real>(&self, token: F::Token, rows: &[[Line; 3]], part: usize) -> V3<F> {
        let joint = rows[usize::from(self.joint_row)].load(token, part);
        if self.loose == 0 {
            return joint;
        }
        V3::select(F::mask(token, self.loose, part), rows[usize::from(self.loose_row)].load(token, part), joint)
    }

    /// The other lanes of both rows have zero added. That beats a masked store, which is very slow on AMD's CPUs.
    #[inline(always)]
    fn shift<F: Real>(&self, span: V3<F>, mut share: F, rows: &mut [[Line; 3]], part: usize) {
        let token = share.token();
        if self.loose != 0 {
            let (mask, zero, row) =
                (F::mask(token, self.loose, part), share.constant(0.0), usize::from(self.loose_row));
            rows[row].store(rows[row].load(token, part) + span.scaled(F::select(mask, share, zero)), part);
            share = F::select(mask, zero, share);
        }
        let row = usize::from(self.joint_row);
        rows[row].store(rows[row].load(token, part) + span.scaled(share), part);
    }
}
