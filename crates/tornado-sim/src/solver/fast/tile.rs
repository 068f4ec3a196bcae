//! A tile: some islands that one thread steps together, and their sleep.

use super::{
    gathered::Gathered,
    instanced::Instanced,
    layout::{self, BarLayout, Split},
    packing::TilePlan,
    physical::Physical,
    point_pass::point_pass,
};
use crate::{
    model::{Island, Reason},
    solver::{
        BarState, Break, Spans, State, Tick,
        sleep::{self, SleepCheck},
        verlet_force,
    },
    support::{bounds::Bounds, executor::Workers},
};
use std::{cell::RefCell, ops::Range};

enum Bars {
    Instanced(Instanced),
    Gathered(Gathered),
}

macro_rules! with_layout {
    ($bars:expr, $layout:ident => $work:expr) => {
        match $bars {
            Bars::Instanced($layout) => $work,
            Bars::Gathered($layout) => $work,
        }
    };
}

pub(super) struct Tile {
    pub id: usize,
    bars: Bars,
    /// Under the `physical` solver this holds the state, and the layout only runs the substeps.
    physical: Option<Box<Physical>>,
    /// By member.
    islands: Vec<u32>,
    rests: Vec<Rest>,
    awake_bars: u64,
    revision: u64,
    /// The revision at which every member was as it starts.
    start: Option<u64>,
    splits: Vec<Split>,
    breaks: Vec<Break>,
    some_fell_asleep: bool,
}

/// How much of a member sleeps.
#[derive(Clone, Copy)]
struct Rest {
    awake_bars: u64,
    sleepers: Bounds,
}

thread_local! {
    /// Kept so that reviews do not allocate.
    static SCRATCH: RefCell<(State, SleepCheck)> = RefCell::default();
}

impl Tile {
    pub fn new(
        plan: &TilePlan,
        all: &[Island],
        state_of: impl Fn(usize) -> State,
        revision: u64,
        workers: Workers,
    ) -> Self {
        let look_up = |indices: &Vec<u32>| indices.iter().map(|&index| &all[index as usize]).collect::<Vec<_>>();
        let (bars, islands) = match plan {
            TilePlan::Instanced(groups) => {
                (Bars::Instanced(Instanced::new(&Vec::from_iter(groups.iter().map(look_up)))), groups.concat())
            }
            TilePlan::Gathered(members) => (Bars::Gathered(Gathered::new(&look_up(members), workers)), members.clone()),
        };
        let rests = vec![Rest { awake_bars: 0, sleepers: Bounds::EMPTY }; islands.len()];
        let (splits, breaks) = (Vec::new(), Vec::new());
        let physical = all[islands[0] as usize].is_physical().then(|| Box::new(Physical::new(islands.len())));
        let mut tile = Self {
            id: 0,
            bars,
            physical,
            islands,
            rests,
            awake_bars: 0,
            revision,
            start: None,
            splits,
            breaks,
            some_fell_asleep: false,
        };
        for member in 0..tile.islands.len() {
            let island = &all[tile.islands[member] as usize];
            let state = state_of(tile.islands[member] as usize);
            with_layout!(&mut tile.bars, layout => layout::move_in(layout, island, member, &state));
            tile.write(island, member, &state);
        }
        tile
    }

    /// Call this only while every member is as it starts. The `physical` solver never leaves them so.
    pub fn note_start(&mut self) {
        self.start = self.physical.is_none().then_some(self.revision);
    }

    pub fn is_untouched(&self) -> bool {
        self.start == Some(self.revision)
    }

    /// Gives the same members other states.
    pub fn rewind(
        &mut self,
        all: &[Island],
        is_at_start: impl Fn(usize) -> bool,
        state_of: impl Fn(usize) -> State,
        workers: Workers,
    ) {
        let to_start = self.islands.iter().all(|&island| is_at_start(island as usize));
        if to_start && self.is_untouched() {
            return;
        }
        let mut members = self.islands.iter().copied();
        let plan = match &self.bars {
            Bars::Instanced(instanced) => {
                TilePlan::Instanced(instanced.group_sizes().map(|size| members.by_ref().take(size).collect()).collect())
            }
            Bars::Gathered(_) => TilePlan::Gathered(members.collect()),
        };
        *self = Self { id: self.id, ..Self::new(&plan, all, state_of, self.revision, workers) };
        if to_start {
            self.note_start();
        }
    }

    pub fn step(&mut self, tick: &Tick) {
        match &mut self.physical {
            Some(physical) => {
                // All its members need the same substeps.
                let tick = &tick.of_island(&tick.islands[self.islands[0] as usize]);
                let members =
                    self.islands.iter().zip(&self.rests).enumerate().filter(|(_, (_, rest))| rest.awake_bars > 0);
                let awake = members.map(|(member, (&island, _))| (member, &tick.islands[island as usize]));
                with_layout!(&mut self.bars, layout => physical.step(layout, awake, tick, &mut self.breaks));
            }
            None => self.step_verlet(tick),
        }
        self.revision += 1;
        if tick.is_review_time() {
            self.review(tick);
        }
    }

    fn step_verlet(&mut self, tick: &Tick) {
        with_layout!(&mut self.bars, layout => {
            point_pass(layout.points_mut(), tick);
            layout.bar_pass(tick, &mut self.splits);
            for split in self.splits.drain(..) {
                let island = &tick.islands[self.islands[split.member] as usize];
                layout::finish_split(layout, island, split);
                let reason = Reason::axial(verlet_force(split.stretch));
                self.breaks.push(Break::new(tick.number, island, [split.bar, split.end], split.position, reason));
            }
        });
    }

    fn review(&mut self, tick: &Tick) {
        for member in 0..self.islands.len() {
            if self.rests[member].awake_bars > 0 && tick.is_due_for_review(self.islands[member] as usize) {
                let review = |island: &_, state: &mut _, check: &mut SleepCheck| {
                    check.review(island, state, tick.zones, tick.land)
                };
                self.some_fell_asleep |= self.edit(tick.islands, member, review);
            }
        }
    }

    pub fn wake_in_zones(&mut self, tick: &Tick) {
        for member in 0..self.islands.len() {
            if tick.zones.iter().any(|zone| zone.overlaps(self.rests[member].sleepers)) {
                self.edit(tick.islands, member, |island, state, check| check.wake(island, state, tick.zones));
            }
        }
    }

    pub fn wake_all(&mut self, all: &[Island]) {
        for member in 0..self.islands.len() {
            self.edit(all, member, |island, state, _| {
                sleep::wake_whole(island, state);
                true
            });
        }
    }

    /// Lets `change` work on a member's plain state, and keeps the outcome if it returns true.
    pub fn edit(
        &mut self,
        all: &[Island],
        member: usize,
        change: impl FnOnce(&Island, &mut State, &mut SleepCheck) -> bool,
    ) -> bool {
        let island = &all[self.islands[member] as usize];
        SCRATCH.with_borrow_mut(|(state, check)| {
            self.read(island, member, state);
            let changed = change(island, state, check);
            if changed {
                self.write(island, member, state);
            }
            changed
        })
    }

    /// Hands over the tick's breaks. Returns whether anything fell asleep in it.
    pub fn report(&mut self, breaks: &mut Vec<Break>) -> bool {
        breaks.append(&mut self.breaks);
        std::mem::take(&mut self.some_fell_asleep)
    }

    pub fn read(&self, island: &Island, member: usize, state: &mut State) {
        match &self.physical {
            Some(physical) => state.clone_from(physical.state(member)),
            None => with_layout!(&self.bars, layout => layout::read(layout, island, member, state)),
        }
    }

    fn write(&mut self, island: &Island, member: usize, state: &State) {
        with_layout!(&mut self.bars, layout => layout::write(layout, island, member, state));
        if let Some(physical) = &mut self.physical {
            with_layout!(&mut self.bars, layout => physical.write(layout, member, state));
        }
        let asleep = state.bars.iter().filter(|link| !link.awake);
        let sleepers = Bounds::around(
            asleep
                .clone()
                .filter(|link| !link.is_loose)
                .flat_map(|link| link.ends)
                .map(|end| island.to_world(state.points[end as usize].now)),
        );
        let rest = Rest { awake_bars: (state.bars.len() - asleep.count()) as u64, sleepers };
        self.awake_bars = self.awake_bars - self.rests[member].awake_bars + rest.awake_bars;
        self.rests[member] = rest;
        self.revision += 1;
    }

    pub fn bar(&self, island: &Island, member: usize, bar: usize) -> BarState {
        match &self.physical {
            Some(physical) => physical.state(member).bar(island, bar),
            None => with_layout!(&self.bars, layout => layout::bar(layout, island, member, bar)),
        }
    }

    pub fn read_spans(&self, island: &Island, member: usize, bars: Range<usize>, spans: &mut Spans) {
        match &self.physical {
            Some(physical) => bars.for_each(|bar| spans.push_state(&physical.state(member).bar(island, bar))),
            None => with_layout!(&self.bars, layout => for bar in bars {
                let ([a, b], is_awake) = layout.find_bar(member, bar);
                spans.push([layout.points().places(a), layout.points().places(b)], is_awake);
            }),
        }
    }

    pub fn gather_spans(&self, level: crate::lanes::Level, spans: &mut Spans) -> bool {
        self.physical.is_none() && matches!(&self.bars, Bars::Gathered(layout) if layout.gather_spans(level, spans))
    }

    /// Closes the gap that the islands in `gone` leave.
    pub fn renumber(&mut self, gone: &Range<usize>, revision: u64) {
        let later = self.islands.iter_mut().filter(|island| **island as usize >= gone.end);
        later.for_each(|island| *island -= gone.len() as u32);
        self.revision = self.revision.max(revision);
    }

    pub fn islands(&self) -> &[u32] {
        &self.islands
    }

    pub fn awake_bars(&self) -> u64 {
        self.awake_bars
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn sleepers(&self) -> Bounds {
        self.rests.iter().fold(Bounds::EMPTY, |bounds, rest| bounds.union(rest.sleepers))
    }

    /// A box around all its points, if the layout holds them. This looks at each.
    pub fn moving_bounds(&self) -> Option<Bounds> {
        self.physical.is_none().then(|| with_layout!(&self.bars, layout => layout.points().bounds()))
    }

    pub fn memory_bytes(&self) -> usize {
        let layout = with_layout!(&self.bars, layout => layout.memory_bytes() + layout.points().memory_bytes());
        size_of::<Self>()
            + size_of_val(&*self.islands)
            + size_of_val(&*self.rests)
            + layout
            + self.physical.as_ref().map_or(0, |physical| physical.memory_bytes())
    }
}
