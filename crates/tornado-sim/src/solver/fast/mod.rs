//! The fast solver: islands packed into cache-sized tiles, each stepped sixteen bars at a time.
//!
//! Two bars that share no free point may run in either order, so any schedule that keeps the order of those that do
//! gives the bits of the plain solver. A split only gives a bar a point of its own, so a schedule stays valid for ever.

mod contacts;
mod formulas;
mod gather;
mod gathered;
mod instanced;
mod layout;
mod packing;
mod phases;
mod physical;
mod point_pass;
mod points;
mod schedule;
mod tile;
mod uneven_ground;

use super::{BarState, Break, ChunkBars, Chunks, Spans, State, StateOf, Step, Store, Tick, Zone};
use crate::{
    lanes::Level,
    model::Island,
    support::{bounds::Bounds, executor::Workers},
};
use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};
use tile::Tile;

/// An island too big for one chunk is shown in pieces of this many bars.
const CHUNK_BARS: usize = 16_384;

pub(crate) struct Fast {
    /// The first `awake` of these have awake bars, so that a tick never looks at the rest.
    tiles: Vec<Tile>,
    awake: usize,
    /// By tile id: its place in `tiles`.
    places: Vec<u32>,
    /// By tile id: a box around its sleeping bars.
    sleepers: Vec<Bounds>,
    /// By island: its tile's id, and its number there.
    homes: Vec<[u32; 2]>,
    /// A tile's id, and which piece of it.
    chunks: Vec<[u32; 2]>,
    zones: Vec<Zone>,
    /// Above the revision of every tile that has gone.
    first_revision: u64,
}

impl Fast {
    /// Tells `progress` the share that is done.
    pub fn new(islands: &[Island], progress: &(dyn Fn(f64) + Sync), workers: Workers) -> Self {
        let (places, sleepers, homes, chunks, zones) = Default::default();
        let mut solver =
            Self { tiles: Vec::new(), awake: 0, places, sleepers, homes, chunks, zones, first_revision: 0 };
        let (all, state_of) = (Vec::from_iter(0..islands.len() as u32), |index| State::at_start(&islands[index]));
        solver.take_in(solver.pack(islands, &all, &state_of, progress, workers), islands);
        solver.tiles.iter_mut().for_each(Tile::note_start);
        solver
    }

    fn pack(
        &self,
        islands: &[Island],
        chosen: &[u32],
        state_of: StateOf,
        progress: &(dyn Fn(f64) + Sync),
        workers: Workers,
    ) -> Vec<Tile> {
        let (plans, done) = (packing::plan(islands, chosen, workers), AtomicUsize::new(0));
        workers.map(&plans, |plan| {
            progress(done.fetch_add(1, Ordering::Relaxed) as f64 / plans.len() as f64);
            Tile::new(plan, islands, state_of, self.first_revision, workers)
        })
    }

    /// Puts `new` tiles after the present ones, and numbers and files them all afresh.
    fn take_in(&mut self, mut new: Vec<Tile>, islands: &[Island]) {
        self.tiles.sort_by_key(|tile| tile.id);
        self.tiles.append(&mut new);
        self.tiles.iter_mut().enumerate().for_each(|(id, tile)| tile.id = id);
        (self.awake, self.places) = (0, (0..self.tiles.len() as u32).collect());
        self.sleepers.resize(self.tiles.len(), Bounds::EMPTY);
        (self.homes, self.chunks) = (homes(&self.tiles, islands.len()), chunks(&self.tiles, islands));
        (0..self.tiles.len()).for_each(|id| self.file(id));
        self.zones.clear();
    }

    /// For when chunks are about to hold other bars.
    fn leave_revisions_behind(&mut self) {
        self.first_revision = self.tiles.iter().map(Tile::revision).fold(self.first_revision, u64::max) + 1;
    }

    fn tile(&self, id: u32) -> &Tile {
        &self.tiles[self.places[id as usize] as usize]
    }

    /// Notes a change in what sleeps in a tile, and moves the tile to the awake or the sleeping end of the list.
    fn file(&mut self, id: usize) {
        let place = self.places[id] as usize;
        self.sleepers[id] = self.tiles[place].sleepers();
        let target = match (place < self.awake, self.tiles[place].awake_bars() > 0) {
            (false, true) => {
                self.awake += 1;
                self.awake - 1
            }
            (true, false) => {
                self.awake -= 1;
                self.awake
            }
            _ => return,
        };
        self.tiles.swap(place, target);
        for place in [place, target] {
            self.places[self.tiles[place].id] = place as u32;
        }
    }

    fn wake_in_zones(&mut self, tick: &Tick) {
        for id in 0..self.tiles.len() {
            if tick.zones.iter().any(|zone| zone.overlaps(self.sleepers[id])) {
                self.tiles[self.places[id] as usize].wake_in_zones(tick);
                self.file(id);
            }
        }
    }

    /// Backward, because filing a tile swaps it with the last awake one.
    fn collect_news(&mut self, breaks: &mut Vec<Break>) {
        for place in (0..self.awake).rev() {
            if self.tiles[place].report(breaks) {
                self.file(self.tiles[place].id);
            }
        }
    }
}

fn homes(tiles: &[Tile], islands: usize) -> Vec<[u32; 2]> {
    let mut homes = vec![[0; 2]; islands];
    for tile in tiles {
        for (member, &island) in (0..).zip(tile.islands()) {
            homes[island as usize] = [tile.id as u32, member];
        }
    }
    homes
}

fn chunks(tiles: &[Tile], islands: &[Island]) -> Vec<[u32; 2]> {
    let longest = |tile: &Tile| tile.islands().iter().map(|&island| islands[island as usize].bars()).max();
    let pieces = |tile: &Tile| longest(tile).unwrap_or(0).div_ceil(CHUNK_BARS) as u32;
    tiles.iter().flat_map(|tile| (0..pieces(tile)).map(|piece| [tile.id as u32, piece])).collect()
}

impl Step for Fast {
    fn step(&mut self, tick: &Tick, breaks: &mut Vec<Break>) {
        if self.zones != tick.zones {
            tick.zones.clone_into(&mut self.zones);
            self.wake_in_zones(tick);
        }
        tick.workers.for_each(&mut self.tiles[..self.awake], |tile| tile.step(tick));
        self.collect_news(breaks);
    }

    fn wake_all(&mut self, islands: &[Island], workers: Workers) {
        workers.for_each(&mut self.tiles, |tile| tile.wake_all(islands));
        (0..self.tiles.len()).for_each(|id| self.file(id));
    }

    fn awake_bars(&self) -> u64 {
        self.tiles[..self.awake].iter().map(Tile::awake_bars).sum()
    }
}

impl Store for Fast {
    fn add(&mut self, islands: &[Island], first: usize, state_of: StateOf, workers: Workers) {
        let newcomers = Vec::from_iter(first as u32..islands.len() as u32);
        self.take_in(self.pack(islands, &newcomers, state_of, &|_| (), workers), islands);
    }

    fn remove(&mut self, islands: &[Island], gone: Range<usize>, workers: Workers) {
        self.leave_revisions_behind();
        let is_gone = |island: &u32| gone.contains(&(*island as usize));
        let is_hit = |tile: &Tile| tile.islands().iter().any(is_gone);
        let neighbours = self.tiles.iter().filter(|tile| is_hit(tile)).flat_map(Tile::islands);
        let neighbours: Vec<u32> = neighbours.copied().filter(|island| !is_gone(island)).collect();
        let repacked = self.pack(islands, &neighbours, &|index| self.state(islands, index), &|_| (), workers);
        self.tiles.retain(|tile| !is_hit(tile));
        self.take_in(repacked, islands);
        self.tiles.iter_mut().for_each(|tile| tile.renumber(&gone, self.first_revision));
        self.homes.drain(gone);
    }

    fn replace(&mut self, islands: &[Island], state_of: StateOf, workers: Workers) {
        self.leave_revisions_behind();
        self.tiles.clear();
        self.add(islands, 0, state_of, workers);
    }

    fn rewind(
        &mut self,
        islands: &[Island],
        is_at_start: &(dyn Fn(usize) -> bool + Sync),
        state_of: StateOf,
        workers: Workers,
    ) {
        workers.for_each(&mut self.tiles, |tile| tile.rewind(islands, is_at_start, state_of, workers));
        (0..self.tiles.len()).for_each(|id| self.file(id));
        self.zones.clear();
    }

    fn edit(&mut self, islands: &[Island], island: usize, change: &mut dyn FnMut(&mut State) -> bool) {
        let [id, member] = self.homes[island].map(|index| index as usize);
        if self.tiles[self.places[id] as usize].edit(islands, member, |_, state, _| change(state)) {
            self.file(id);
        }
    }

    fn read(&self, islands: &[Island], island: usize, into: &mut State) {
        let [tile, member] = self.homes[island];
        self.tile(tile).read(&islands[island], member as usize, into);
    }

    fn bar(&self, islands: &[Island], island: usize, bar: usize) -> BarState {
        let [tile, member] = self.homes[island];
        self.tile(tile).bar(&islands[island], member as usize, bar)
    }

    fn read_spans(&self, islands: &[Island], island: usize, bars: Range<usize>, spans: &mut Spans) {
        let [tile, member] = self.homes[island];
        self.tile(tile).read_spans(&islands[island], member as usize, bars, spans);
    }

    fn revision(&self, island: usize) -> u64 {
        self.tile(self.homes[island][0]).revision()
    }

    fn is_untouched(&self, island: usize) -> bool {
        self.tile(self.homes[island][0]).is_untouched()
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.homes) + self.tiles.iter().map(Tile::memory_bytes).sum::<usize>()
    }
}

impl Chunks for Fast {
    fn gather_spans(&self, index: usize, level: Level, spans: &mut Spans) -> bool {
        self.tile(self.chunks[index][0]).gather_spans(level, spans)
    }

    fn chunks(&self) -> usize {
        self.chunks.len()
    }

    fn chunk(&self, index: usize) -> ChunkBars<'_> {
        let [tile, piece] = self.chunks[index];
        let (tile, first) = (self.tile(tile), piece as usize * CHUNK_BARS);
        ChunkBars { islands: tile.islands(), bars: first..first + CHUNK_BARS, revision: tile.revision() }
    }

    fn chunk_bounds(&self, index: usize) -> Option<Bounds> {
        let [tile, piece] = self.chunks[index];
        let in_pieces = piece > 0 || self.chunks.get(index + 1).is_some_and(|&[next, _]| next == tile);
        match self.tile(tile).awake_bars() {
            0 => Some(self.sleepers[tile as usize]),
            _ if in_pieces => None,
            _ => self.tile(tile).moving_bounds(),
        }
    }
}
