//! The section that holds the islands' states.
//!
//! Each island has a byte that says whether it differs from its start. If so, a byte of flags for each bar follows,
//! then its starting points, then the points made by splits in the order of their bars and ends. Under the
//! `physical` solver, the same points' motions come next, and then the bars' tensions.

use crate::{
    Error, Result,
    error::ensure_sound,
    model::Island,
    solver::{Point, PointMotion, State, Store, Tension},
    support::executor::Workers,
};
use bytemuck::Pod;
use std::ops::Range;

const AWAKE: u8 = 1;
const SPLIT: [u8; 2] = [2, 4];
const LOOSE: u8 = 8;
/// Beyond any place, speed or force of a real run. The squares of larger numbers could overflow, and make a NaN.
const LARGEST: f32 = 1e15;

pub(crate) fn write(store: &(impl Store + Sync + ?Sized), islands: &[Island], bytes: &mut Vec<u8>, workers: Workers) {
    let write_run = |run: Range<usize>| {
        let (mut state, mut bytes) = (State::default(), Vec::new());
        for index in run {
            if store.is_untouched(index) {
                bytes.push(false.into());
            } else {
                store.read(islands, index, &mut state);
                write_island(&islands[index], &state, &mut bytes);
            }
        }
        bytes
    };
    workers.map_runs(islands.len(), write_run).into_iter().for_each(|run| bytes.extend_from_slice(&run));
}

fn write_island(island: &Island, state: &State, bytes: &mut Vec<u8>) {
    let is_split = |point: u32| point as usize >= island.points();
    let has_changed = !is_at_start(island, state);
    bytes.push(has_changed.into());
    if !has_changed {
        return;
    }
    let flag = |bit: u8, on: bool| if on { bit } else { 0 };
    bytes.extend(state.bars.iter().map(|link| {
        flag(AWAKE, link.awake)
            | flag(LOOSE, link.is_loose)
            | flag(SPLIT[0], is_split(link.ends[0]))
            | flag(SPLIT[1], is_split(link.ends[1]))
    }));
    let splits = state.bars.iter().flat_map(|link| link.ends).filter(|&point| is_split(point));
    let order = (0..island.points() as u32).chain(splits).map(|point| point as usize);
    order.clone().for_each(|point| put(&state.points[point], bytes));
    order.filter_map(|point| state.motions.get(point)).for_each(|motion| put(motion, bytes));
    state.tensions.iter().for_each(|tension| put(tension, bytes));
}

/// `T` is made of `f32`s alone.
fn put<T: Pod>(record: &T, bytes: &mut Vec<u8>) {
    let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(record));
    numbers.iter().for_each(|number| bytes.extend_from_slice(&number.to_le_bytes()));
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)
}

fn records<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let mut records = vec![T::zeroed(); bytes.len() / size_of::<T>()];
    bytemuck::cast_slice_mut(&mut records).iter_mut().zip(numbers(bytes)).for_each(|(slot, number)| *slot = number);
    records
}

fn is_at_start(island: &Island, state: &State) -> bool {
    let is_still = |(point, &at): (&Point, _)| {
        bytemuck::bytes_of(point) == bytemuck::bytes_of(&Point { now: at, before: at, ..Point::default() })
    };
    !island.is_physical()
        && state.points.iter().zip(&island.start).all(is_still)
        && state
            .bars
            .iter()
            .zip(&island.topology.ends)
            .all(|(link, &ends)| link.ends == ends && link.awake != island.starts_asleep)
}

/// One island's part of the section, checked. Empty if the island is as it started.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stored<'a> {
    flags: &'a [u8],
    points: &'a [u8],
    motions: &'a [u8],
    tensions: &'a [u8],
}

pub(crate) fn read<'a>(mut bytes: &'a [u8], islands: &[Island]) -> Result<Vec<Stored<'a>>> {
    let next = |(index, island)| {
        let stored = Stored::take(&mut bytes, island).filter(Stored::is_sound);
        stored.ok_or_else(|| Error::damaged(format_args!("the state of island {index} is impossible")))
    };
    let all = islands.iter().enumerate().map(next).collect::<Result<_>>()?;
    ensure_sound(bytes.is_empty(), "it has more states than islands")?;
    Ok(all)
}

impl<'a> Stored<'a> {
    fn take(bytes: &mut &'a [u8], island: &Island) -> Option<Self> {
        if *bytes.split_off_first()? == 0 {
            return Some(Self::default());
        }
        let flags = bytes.split_off(..island.bars())?;
        let count = island.points() + Self { flags, ..Self::default() }.split_points() as usize;
        let physical = usize::from(island.is_physical());
        let mut take = |count: usize, size: usize| bytes.split_off(..count.checked_mul(size)?);
        Some(Self {
            flags,
            points: take(count, size_of::<Point>())?,
            motions: take(physical * count, size_of::<PointMotion>())?,
            tensions: take(physical * island.bars(), size_of::<Tension>())?,
        })
    }

    pub fn is_at_start(&self) -> bool {
        self.flags.is_empty()
    }

    pub fn split_points(&self) -> u64 {
        self.flags.iter().map(|flags| u64::from((flags & (SPLIT[0] | SPLIT[1])).count_ones())).sum()
    }

    fn is_sound(&self) -> bool {
        let rest = |flags: &u8| flags & !(SPLIT[0] | SPLIT[1]);
        self.flags.iter().all(|flags| rest(flags) <= AWAKE || rest(flags) == LOOSE && !self.motions.is_empty())
            && [self.points, self.motions, self.tensions]
                .into_iter()
                .flat_map(numbers)
                .all(|number| number.abs() <= LARGEST)
    }

    pub fn state(&self, island: &Island) -> State {
        let mut state = State::at_start(island);
        if self.is_at_start() {
            return state;
        }
        (state.points, state.motions, state.tensions) =
            (records(self.points), records(self.motions), records(self.tensions));
        let mut next_split = island.points() as u32;
        for (link, flags) in state.bars.iter_mut().zip(self.flags) {
            (link.awake, link.is_loose) = (flags & AWAKE != 0, flags & LOOSE != 0);
            for end in (0..2).filter(|&end| flags & SPLIT[end] != 0) {
                link.ends[end] = next_split;
                next_split += 1;
            }
        }
        state
    }
}
