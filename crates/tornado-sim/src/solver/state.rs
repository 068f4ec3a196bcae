//! An island's state, free of any solver's layout.

use super::{BarState, sleep::RESTLESS};
use crate::model::{Island, RigidTransform};
use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Point {
    pub now: Vec3,
    /// Where it was a tick ago, as far as its velocity goes.
    pub before: Vec3,
    /// See [`super::sleep`].
    pub drift: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct BarLink {
    /// Places in [`State::points`].
    pub ends: [u32; 2],
    pub awake: bool,
    /// It has left its island as debris, and its points are stale. It never wakes again.
    pub is_loose: bool,
}

/// What the `physical` solver knows of a point besides.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PointMotion {
    pub velocity: Vec3,
    /// What rounding left out of its position.
    pub remainder: Vec3,
}

/// And of a bar.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Tension {
    pub stretch: f32,
    /// The mean over the last tick, in newtons.
    pub force: f32,
}

#[derive(Default)]
pub(crate) struct State {
    /// The island's starting points, then those made by splits, in any order.
    pub points: Vec<Point>,
    pub bars: Vec<BarLink>,
    /// By point, under the `physical` solver. Otherwise empty.
    pub motions: Vec<PointMotion>,
    /// By bar, likewise.
    pub tensions: Vec<Tension>,
}

/// A derived `clone_from` would allocate.
impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, Self { points, bars, motions, tensions }: &Self) {
        self.points.clone_from(points);
        self.bars.clone_from(bars);
        self.motions.clone_from(motions);
        self.tensions.clone_from(tensions);
    }
}

impl State {
    pub fn at_start(island: &Island) -> Self {
        let physical = usize::from(island.is_physical());
        Self {
            motions: vec![PointMotion::default(); physical * island.points()],
            tensions: vec![Tension::default(); physical * island.bars()],
            points: island.start.iter().map(|&at| Point { now: at, before: at, drift: Vec3::ZERO }).collect(),
            bars: island
                .topology
                .ends
                .iter()
                .map(|&ends| BarLink { ends, awake: !island.starts_asleep, is_loose: false })
                .collect(),
        }
    }

    /// For an island that is added while the world runs, and so has missed part of the sleep cycle.
    pub fn on_arrival(island: &Island) -> Self {
        let mut state = Self::at_start(island);
        if !island.starts_asleep {
            (0..)
                .zip(&mut state.points)
                .filter(|&(index, _)| !island.is_anchor(index))
                .for_each(|(_, point)| point.drift = RESTLESS);
        }
        state
    }

    /// The same state, in a copy of its island that has just arrived.
    pub fn placed(&self, original: &Island, placing: RigidTransform) -> Self {
        let (mut state, moved) = (self.clone(), placing.offsets(original));
        state.points.iter_mut().for_each(|point| (point.now, point.before) = (moved(point.now), moved(point.before)));
        for PointMotion { velocity, remainder } in &mut state.motions {
            (*velocity, *remainder) = (placing.direction(*velocity), Vec3::ZERO);
        }
        state
    }

    /// Gives a bar's end a point of its own, and returns where.
    pub fn split(&mut self, island: &Island, bar: usize, end: usize) -> Vec3 {
        let old = std::mem::replace(&mut self.bars[bar].ends[end], self.points.len() as u32) as usize;
        if !island.is_anchor(old as u32) {
            self.points[old].drift = RESTLESS;
        }
        self.points.push(Point { drift: RESTLESS, ..self.points[old] });
        self.motions.extend(self.motions.get(old).copied());
        self.points[old].now
    }

    /// No bar that stays may share a point with it.
    pub fn set_loose(&mut self, bar: usize) {
        (self.bars[bar].awake, self.bars[bar].is_loose, self.tensions[bar]) = (false, true, Tension::default());
    }

    /// From a bar's end a to its end b.
    #[inline]
    pub fn span(&self, link: &BarLink) -> Vec3 {
        self.points[link.ends[1] as usize].now - self.points[link.ends[0] as usize].now
    }

    pub fn bar(&self, island: &Island, bar: usize) -> BarState {
        let BarLink { ends, awake, is_loose } = self.bars[bar];
        let split = ends.map(|end| end as usize >= island.points());
        let force = self.tensions.get(bar).map(|tension| tension.force);
        BarState { ends: ends.map(|end| self.points[end as usize]), split, awake, is_loose, force }
    }

    pub fn memory_bytes(&self) -> usize {
        let Self { points, bars, motions, tensions } = self;
        size_of_val(&**points) + size_of_val(&**bars) + size_of_val(&**motions) + size_of_val(&**tensions)
    }

    /// The same for equal states, in whatever order their splits were stored. `bytes` is scratch.
    pub fn hash(&self, island: &Island, seed: u64, bytes: &mut Vec<u8>) -> u64 {
        bytes.clear();
        bytes.extend_from_slice(bytemuck::bytes_of(&(island.origin + 0.0)));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.points[..island.points()]));
        bytes.extend_from_slice(bytemuck::cast_slice(self.motions.get(..island.points()).unwrap_or_default()));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.tensions));
        for link in &self.bars {
            let split = link.ends.map(|end| end as usize >= island.points());
            bytes.push(
                u8::from(link.awake) | u8::from(split[0]) << 1 | u8::from(split[1]) << 2 | u8::from(link.is_loose) << 3,
            );
            for end in (0..2).filter(|&end| split[end]) {
                bytes.extend_from_slice(bytemuck::bytes_of(&self.points[link.ends[end] as usize]));
                bytes.extend(self.motions.get(link.ends[end] as usize).into_iter().flat_map(bytemuck::bytes_of));
            }
        }
        xxh3_64_with_seed(bytes, seed)
    }
}
