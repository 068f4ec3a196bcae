//! The plain solver: one point at a time, then one bar at a time, in id order. It defines the right answer.

use super::{
    BarState, Break, ChunkBars, Chunks, Reason, Rules, State, StateOf, Step, Store, TICK_SQUARED, Tick, Zone,
    physical::Work,
    sleep::{self, SleepCheck, Tally},
    verlet_force,
};
use crate::{
    contact::response,
    lanes::{Real, scramble},
    model::Island,
    support::{bounds::Bounds, executor::Workers},
    wind::{WindField, with_point_drag},
};
use glam::{DVec2, Vec3};
use std::ops::Range;

pub(crate) struct Reference {
    islands: Vec<Plain>,
    numbers: Vec<u32>,
    zones: Vec<Zone>,
    check: SleepCheck,
    work: Work,
    revision: u64,
}

/// One island's state, and what follows from it for each point.
struct Plain {
    state: State,
    infos: Vec<PointInfo>,
}

#[derive(Clone, Copy, Default)]
struct PointInfo {
    degree: u32,
    /// Awake and not anchored.
    moves: bool,
    /// Its identity, for the noise.
    key: u32,
}

impl Reference {
    pub fn new(islands: &[Island]) -> Self {
        let (zones, check, work) = (Vec::new(), SleepCheck::default(), Work::default());
        let mut solver = Self { islands: Vec::new(), numbers: Vec::new(), zones, check, work, revision: 0 };
        solver.add(islands, 0, &|index| State::at_start(&islands[index]), Workers::Serial);
        solver
    }
}

/// The acceleration of the `verlet` point at `offset` from `origin`, which moved by `step` in the last tick.
fn wind_on_point(winds: &[WindField], origin: DVec2, offset: Vec3, step: Vec3, identity: u32) -> Vec3 {
    let push = |wind: &WindField| wind.push(wind.centre_from(origin), offset.into(), scramble(identity), 1.0);
    let pushed = winds.iter().filter_map(push).fold(Vec3::ZERO, |sum, push| sum + Vec3::from(push));
    let flows = winds.iter().filter_map(|wind| wind.velocity(wind.centre_from(origin), offset));
    let velocity = flows.fold(None, |sum: Option<Vec3>, flow| Some(sum.unwrap_or_default() + flow));
    velocity.map_or(pushed, |velocity| with_point_drag(pushed.into(), velocity.into(), step.into()).into())
}

impl Plain {
    fn point_pass(&mut self, island: &Island, tick: &Tick) {
        let Rules { gravity, keep, friction, .. } = tick.rules;
        let tally = Tally::at(tick.number).filter(|_| tick.rules.sleep);
        for (point, info) in self.state.points.iter_mut().zip(&self.infos).filter(|(_, info)| info.moves) {
            if let Some(tally) = tally {
                tally.apply(point);
            }
            let in_wind = tick.land.in_wind(island.origin, point.now);
            let wind = wind_on_point(tick.winds, island.origin, in_wind, point.now - point.before, info.key);
            let velocity = (point.now - point.before + (wind - Vec3::new(0.0, gravity, 0.0)) * TICK_SQUARED) * keep;
            let (mut q, mut p) = (point.now, point.now + velocity);
            if tick.land.is_uneven() {
                (p, q) = response::resolve_move(tick.land, island.origin, q, p, friction);
            } else if p.y < 0.0 {
                p.y = 0.0;
                q = Vec3::new(q.x + (p.x - q.x) * friction, -q.y, q.z + (p.z - q.z) * friction);
            }
            (point.before, point.now) = (q, p);
        }
    }

    fn bar_pass(&mut self, island: &Island, tick: &Tick, breaks: &mut Vec<Break>) {
        for bar in 0..island.bars() {
            if !self.state.bars[bar].awake {
                continue;
            }
            let [a, b] = self.state.bars[bar].ends.map(|end| end as usize);
            let (points, infos) = (&mut self.state.points, [self.infos[a], self.infos[b]]);
            let d = points[b].now - points[a].now;
            let length = d.length();
            let extra = length - island.rest[bar];
            let scale = extra.over(length);
            match infos.map(|info| info.moves) {
                [true, true] => {
                    points[a].now += d * (scale * 0.5);
                    points[b].now -= d * (scale * 0.5);
                }
                [true, false] => points[a].now += d * scale,
                [false, true] => points[b].now -= d * scale,
                [false, false] => {}
            }
            if extra.abs() > tick.rules.break_stretch
                && let Some(end) = tick.rules.end_to_split(infos.map(|info| !info.moves), infos.map(|info| info.degree))
            {
                let reason = Reason::axial(verlet_force(extra));
                breaks.push(Break::new(tick.number, island, [bar, end], self.split(island, bar, end), reason));
            }
        }
    }

    /// Gives the bar a point of its own, and returns where.
    fn split(&mut self, island: &Island, bar: usize, end: usize) -> Vec3 {
        self.infos[self.state.bars[bar].ends[end] as usize].degree -= 1;
        self.infos.push(PointInfo { degree: 1, moves: true, key: island.split_key(bar, end) });
        self.state.split(island, bar, end)
    }

    fn index_points(&mut self, island: &Island) {
        self.infos = vec![PointInfo::default(); self.state.points.len()];
        for (bar, link) in self.state.bars.iter().enumerate() {
            for (end, point) in link.ends.into_iter().enumerate() {
                let (info, original) = (&mut self.infos[point as usize], (point as usize) < island.points());
                info.degree += 1;
                info.moves = link.awake && !island.is_anchor(point);
                info.key = if original { island.point_ids.get(point as usize) } else { island.split_key(bar, end) };
            }
        }
    }
}

impl Step for Reference {
    fn step(&mut self, tick: &Tick, breaks: &mut Vec<Break>) {
        let zones_moved = tick.rules.sleep && self.zones != tick.zones;
        tick.zones.clone_into(&mut self.zones);
        for (index, (plain, island)) in self.islands.iter_mut().zip(tick.islands).enumerate() {
            if zones_moved && self.check.wake(island, &mut plain.state, tick.zones) {
                plain.index_points(island);
            }
            if let Some(mechanics) = island.dynamics.mechanics() {
                let tick = &tick.of_island(island);
                self.work.prepare(island, mechanics, &plain.state, tick.substepping);
                self.work.apply_loads(island, mechanics, &mut plain.state, tick);
                self.work.take_substeps(&mut plain.state, tick);
                self.work.finish(island, mechanics, &mut plain.state, tick, breaks);
            } else {
                plain.point_pass(island, tick);
                plain.bar_pass(island, tick, breaks);
            }
            if tick.is_due_for_review(index) && self.check.review(island, &mut plain.state, tick.zones, tick.land) {
                plain.index_points(island);
            }
        }
        self.revision += 1;
    }

    fn wake_all(&mut self, islands: &[Island], _: Workers) {
        for (plain, island) in self.islands.iter_mut().zip(islands) {
            sleep::wake_whole(island, &mut plain.state);
            plain.index_points(island);
        }
        self.revision += 1;
    }

    fn awake_bars(&self) -> u64 {
        self.islands.iter().flat_map(|plain| &plain.state.bars).filter(|link| link.awake).count() as u64
    }
}

impl Store for Reference {
    fn add(&mut self, islands: &[Island], first: usize, state_of: StateOf, _: Workers) {
        self.islands.extend(islands.iter().enumerate().skip(first).map(|(index, island)| {
            let mut plain = Plain { state: state_of(index), infos: Vec::new() };
            plain.index_points(island);
            plain
        }));
        self.numbers = (0..islands.len() as u32).collect();
        self.zones.clear();
        self.revision += 1;
    }

    fn remove(&mut self, _: &[Island], gone: Range<usize>, _: Workers) {
        self.islands.drain(gone);
        self.revision += 1;
    }

    fn replace(&mut self, islands: &[Island], state_of: StateOf, workers: Workers) {
        self.islands.clear();
        self.add(islands, 0, state_of, workers);
    }

    fn rewind(&mut self, islands: &[Island], _: &(dyn Fn(usize) -> bool + Sync), state_of: StateOf, workers: Workers) {
        self.replace(islands, state_of, workers);
    }

    fn edit(&mut self, islands: &[Island], island: usize, change: &mut dyn FnMut(&mut State) -> bool) {
        if change(&mut self.islands[island].state) {
            self.islands[island].index_points(&islands[island]);
            self.revision += 1;
        }
    }

    fn read(&self, _: &[Island], island: usize, into: &mut State) {
        into.clone_from(&self.islands[island].state);
    }

    fn bar(&self, islands: &[Island], island: usize, bar: usize) -> BarState {
        self.islands[island].state.bar(&islands[island], bar)
    }

    fn revision(&self, _: usize) -> u64 {
        self.revision
    }

    fn is_untouched(&self, _: usize) -> bool {
        false
    }

    fn memory_bytes(&self) -> usize {
        let bytes = |Plain { state, infos }: &Plain| size_of::<Plain>() + state.memory_bytes() + size_of_val(&**infos);
        self.islands.iter().map(bytes).sum()
    }
}

impl Chunks for Reference {
    fn chunks(&self) -> usize {
        self.islands.len()
    }

    fn chunk(&self, index: usize) -> ChunkBars<'_> {
        ChunkBars { islands: &self.numbers[index..=index], bars: 0..usize::MAX, revision: self.revision }
    }

    fn chunk_bounds(&self, _: usize) -> Option<Bounds> {
        None
    }
}
