//! A solver's three jobs: stepping islands, storing their states, and grouping their bars for whoever draws them.

use super::{Break, Point, Spans, State, Tick};
use crate::{
    lanes::Level,
    model::Island,
    support::{bounds::Bounds, executor::Workers},
};
use std::ops::Range;

pub(crate) trait Solver: Step + Store + Chunks + Send + Sync {}

impl<T: Step + Store + Chunks + Send + Sync> Solver for T {}

pub(crate) trait Step {
    /// Adds the tick's breaks to `breaks`, in no particular order.
    fn step(&mut self, tick: &Tick, breaks: &mut Vec<Break>);
    fn wake_all(&mut self, islands: &[Island], workers: Workers);
    fn awake_bars(&self) -> u64;
}

/// Gives the state of the island at a place in the list.
pub(crate) type StateOf<'a> = &'a (dyn Fn(usize) -> State + Sync);

/// Here an island is named by its place in `islands`.
pub(crate) trait Store {
    /// Takes in the islands from `first` on.
    fn add(&mut self, islands: &[Island], first: usize, state_of: StateOf, workers: Workers);
    /// Forgets the islands in `gone`, and numbers the rest as they will be once those have left the list.
    fn remove(&mut self, islands: &[Island], gone: Range<usize>, workers: Workers);
    /// Forgets every island, and takes in these.
    fn replace(&mut self, islands: &[Island], state_of: StateOf, workers: Workers);
    /// Like [`Store::replace`], for the islands that it has. It keeps the chunks, and may pass over untouched ones.
    fn rewind(
        &mut self,
        islands: &[Island],
        is_at_start: &(dyn Fn(usize) -> bool + Sync),
        state_of: StateOf,
        workers: Workers,
    );
    /// Lets `change` move, wake or split anything in one island. It returns whether it did.
    fn edit(&mut self, islands: &[Island], island: usize, change: &mut dyn FnMut(&mut State) -> bool);
    fn read(&self, islands: &[Island], island: usize, into: &mut State);
    fn bar(&self, islands: &[Island], island: usize, bar: usize) -> BarState;
    /// Adds these bars to `spans`.
    fn read_spans(&self, islands: &[Island], island: usize, bars: Range<usize>, spans: &mut Spans) {
        bars.for_each(|bar| spans.push_state(&self.bar(islands, island, bar)));
    }
    /// Changes whenever the island does.
    fn revision(&self, island: usize) -> u64;

    /// True only if an island is surely as [`State::at_start`] has it.
    fn is_untouched(&self, island: usize) -> bool;
    fn memory_bytes(&self) -> usize;

    fn state(&self, islands: &[Island], island: usize) -> State {
        let mut state = State::default();
        self.read(islands, island, &mut state);
        state
    }
}

pub(crate) trait Chunks {
    fn chunks(&self) -> usize;
    fn chunk(&self, index: usize) -> ChunkBars<'_>;
    /// A box around a chunk, if one can be had more cheaply than from its bars.
    fn chunk_bounds(&self, index: usize) -> Option<Bounds>;
    /// Fills `spans` with a whole chunk, if there is a quicker way than [`Store::read_spans`]. Returns whether it did.
    fn gather_spans(&self, _index: usize, _level: Level, _spans: &mut Spans) -> bool {
        false
    }
}

/// A bar as it is now.
pub(crate) struct BarState {
    pub ends: [Point; 2],
    pub split: [bool; 2],
    pub awake: bool,
    pub is_loose: bool,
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
