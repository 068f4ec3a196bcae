//! Moving and breaking bars. There are two solvers, which give the same bits: a plain one and a fast one.

mod fast;
mod handling;
mod physical;
mod reference;
mod settle;
mod sleep;
mod state;

pub(crate) use fast::Fast;
pub(crate) use handling::{cut, strike};
pub(crate) use physical::Substepping;
pub(crate) use reference::Reference;
pub(crate) use settle::settle;
pub(crate) use sleep::Zone;
pub(crate) use state::{Link, Motion, Point, State, Tension};

use crate::{
    contact::Land,
    lanes::Level,
    model::Island,
    scene::Scene,
    support::{bounds::Bounds, time::TICK_SECONDS},
    wind::WindField,
};
use glam::Vec3;
use std::{fmt, ops::Range};

/// One of a bar's two ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The end that a table calls `a`: index 0 of [`Bar::ends`](crate::Bar::ends).
    A,
    /// The end that a table calls `b`: index 1.
    B,
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::A { "a" } else { "b" })
    }
}

/// A bar's end splitting off its joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// The tick in which it happened, counted from 0.
    pub tick: u64,
    /// The bar's id.
    pub bar: u32,
    /// The end that came away.
    pub end: End,
    /// Where, in metres.
    pub position: [f64; 3],
}

impl Break {
    fn new(tick: u64, island: &Island, bar: usize, end: usize, at: Vec3) -> Self {
        let position = island.to_world(at).into();
        Self { tick, bar: island.bar_ids.get(bar), end: [End::A, End::B][end], position }
    }
}

/// A scene's settings, in the form that a tick uses.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rules {
    pub gravity: f32,
    /// The share of velocity that survives a tick.
    pub keep: f32,
    pub friction: f32,
    pub break_stretch: f32,
    pub uproot: bool,
    pub sleep: bool,
    /// As in the scene, where zero leaves the choice to us.
    pub substeps: u32,
}

/// What turns an acceleration into a tick's step.
const TICK_SQUARED: f32 = (TICK_SECONDS * TICK_SECONDS) as f32;

impl Rules {
    pub fn of(scene: &Scene) -> Self {
        Self {
            gravity: scene.gravity as f32,
            keep: (1.0 - scene.solver.damping) as f32,
            friction: scene.solver.friction as f32,
            break_stretch: scene.solver.break_stretch as f32,
            uproot: scene.solver.uproot,
            sleep: scene.sleep,
            substeps: scene.solver.substeps,
        }
    }

    /// Which end of an overloaded bar gives way, given each end's anchoring and the number of bars on it.
    fn end_to_split(&self, anchored: [bool; 2], degrees: [u32; 2]) -> Option<usize> {
        let shared = [1, 0].into_iter().find(|&end| !anchored[end] && degrees[end] > 1);
        shared.or_else(|| [1, 0].into_iter().find(|&end| self.uproot && anchored[end]))
    }
}

/// All that a solver needs for one tick.
pub(crate) struct Tick<'a> {
    pub number: u64,
    pub rules: Rules,
    /// For the `physical` solver.
    pub substepping: Substepping,
    pub islands: &'a [Island],
    pub land: &'a Land,
    pub winds: &'a [WindField],
    pub zones: &'a [Zone],
    /// The lanes for work that both solvers share.
    pub level: Level,
    /// Whether the caller is on the world's thread pool.
    pub parallel: bool,
}

impl Tick<'_> {
    fn is_review_time(&self) -> bool {
        self.rules.sleep && sleep::is_review_time(self.number)
    }
}

/// A bar as it is now.
pub(crate) struct BarState {
    pub ends: [Point; 2],
    pub split: [bool; 2],
    pub awake: bool,
    /// Under the `physical` solver.
    pub force: Option<f32>,
}

/// A few thousand bars that lie near one another: those in `bars` of each of `islands`.
pub(crate) struct ChunkBars<'a> {
    pub islands: &'a [u32],
    /// May run past an island's last bar.
    pub bars: Range<usize>,
    /// Changes whenever the bars do, and never comes back.
    pub revision: u64,
}

pub(crate) trait Solver: Send + Sync {
    /// Adds the tick's breaks to `breaks`, in no particular order.
    fn step(&mut self, tick: &Tick, breaks: &mut Vec<Break>);
    fn wake_all(&mut self, islands: &[Island]);
    /// Replaces every island's state. Runs on the current thread pool, and keeps the chunks.
    fn restore(&mut self, islands: &[Island], state_of: &(dyn Fn(usize) -> State + Sync));
    /// Like [`Solver::restore`], for the islands that it has. It may pass over those that are untouched.
    fn rewind(
        &mut self,
        islands: &[Island],
        _is_at_start: &(dyn Fn(usize) -> bool + Sync),
        state_of: &(dyn Fn(usize) -> State + Sync),
    ) {
        self.restore(islands, state_of);
    }
    /// True only if an island is surely as [`State::at_start`] has it.
    fn is_untouched(&self, _island: usize) -> bool {
        false
    }
    /// Takes in the islands from `first` on. Runs on the current thread pool.
    fn add(&mut self, islands: &[Island], first: usize, state_of: &(dyn Fn(usize) -> State + Sync));
    /// Forgets the islands in `gone`, and numbers the rest as they will be once those have left the list.
    fn remove(&mut self, islands: &[Island], gone: Range<usize>);
    /// Lets `change` move, wake or split anything in one island.
    fn edit(&mut self, islands: &[Island], island: usize, change: &mut dyn FnMut(&mut State));
    fn awake_bars(&self) -> u64;
    fn read(&self, islands: &[Island], island: usize, into: &mut State);
    fn state(&self, islands: &[Island], island: usize) -> State {
        let mut state = State::default();
        self.read(islands, island, &mut state);
        state
    }
    fn bar(&self, islands: &[Island], island: usize, bar: usize) -> BarState;
    fn chunks(&self) -> usize;
    fn chunk(&self, index: usize) -> ChunkBars<'_>;
    /// A box around a chunk, if one can be had more cheaply than from its bars.
    fn chunk_bounds(&self, _index: usize) -> Option<Bounds> {
        None
    }
    fn memory_bytes(&self) -> usize;
}
