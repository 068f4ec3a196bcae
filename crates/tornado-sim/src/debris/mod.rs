//! Debris: what has come loose from frames, and the contacts of everything with everything.
//!
//! A piece that no anchor holds leaves its island, for one rigid solver that belongs to the world. Islands thus stay
//! independent of one another. To that solver a frame is a fixed obstacle that blows can break, and Rapier's bodies are
//! proxies. Both get their impulses once a tick.

mod aabb_tree;
mod advance;
mod air;
mod assemblies;
mod blows;
mod cells;
mod cluster;
mod collider;
mod contacts;
mod examination;
mod faces;
mod flock;
mod frame_loads;
mod frames;
mod handling;
mod island_reader;
mod journal;
mod loads;
mod moving;
mod narrow_phase;
mod nearby;
mod obstacle_search;
mod obstacles;
mod plane_contact;
mod proxy;
mod release;
mod rest;
mod review;
mod row;
mod saved;
mod search;
mod shelter;
mod sleepers;
mod solve;
mod survey;
mod sweep;
mod terrain;
mod tiles;
mod trails;
mod windborne;
mod windborne_passes;
mod windborne_step;
mod wreckage;

pub(crate) use aabb_tree::Method;
pub(crate) use assemblies::{block_of, motion_of};
pub(crate) use blows::{Blow, LEAST_IMPACT};
pub(crate) use collider::{Collider, ColliderKey, Motion, Owner, PieceKind};
pub(crate) use frames::{Structures, reach_of};
pub(crate) use island_reader::{patch_key, squarely};
pub(crate) use journal::{JournalCursor, JournalEntry};
pub(crate) use proxy::{BodyProxy, ProxyResponse};
pub(crate) use saved::SavedDebris;
pub(crate) use trails::DebrisExtent;
pub(crate) use wreckage::{Pose, Wreckage, between};

use crate::{
    contact::Land,
    lanes::prefetch,
    load_path::Conditions,
    solver::{Break, Holes, Solver},
    support::bounds::Bounds,
    wind::WindField,
};
use air::{AeroContext, AeroLoad};
use contacts::{CachedContact, Contact};
use examination::{Agenda, Forecast};
use frames::{FrameSource, Frames, StaticColliders};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use search::SearchScratch;
use shelter::Shelter;
use sleepers::Sleepers;
use std::{collections::BTreeMap, ops::Range};
use survey::MovingObstacles;
use tiles::{DirtyFlag, Tiles};
use windborne_step::Report;

/// A wind of the first speed, in m/s, takes clusters into the flock. A lone piece that stays with the solver flies from then
/// until it is slower than the second.
const STORM: f32 = 15.0;
const LANDED: f32 = 3.0;
const PREFETCHED: usize = 16;

#[derive(Default)]
pub(crate) struct Debris {
    pub wreckage: Wreckage,
    pub holes: Holes,
    pub conditions: Conditions,
    /// The ids of the assemblies that nothing may harm.
    pub held: std::collections::BTreeSet<u32>,
    /// By the id of the bar or fastener that was struck: how many blows it has had from other things.
    pub hits: BTreeMap<u32, u32>,
    /// By the id of the body.
    proxy_contacts: BTreeMap<u64, Vec<CachedContact>>,

    // The rest is no part of the state.
    /// For the world to collect.
    pub blows: Vec<Blow>,
    pub journal: journal::Journal,
    /// By the id of each island that has pieces, and of each assembly that has changed.
    trails: FxHashMap<u32, DebrisExtent>,
    clock: u64,
    /// The flock is between these.
    heights: [f64; 2],
    /// By piece: as it sleeps, or as it was at the start of the tick.
    colliders: Vec<Collider>,
    /// By piece, in this tick.
    loads: Vec<AeroLoad>,
    sleepers: Sleepers,
    tiles: Tiles,
    visitors: MovingObstacles,
    walls: StaticColliders,
    frames: Frames,
    forecast: Forecast,
    /// Room for a tick's work.
    searching: SearchScratch,
    contacts: Vec<Contact>,
}

/// The rest of the world, for the length of one call.
pub(crate) struct StepContext<'a> {
    pub structures: Structures<'a>,
    pub tick: u64,
    pub land: &'a Land,
    pub winds: &'a [WindField],
    /// Those that the next tick is likely to have, if threads may work ahead.
    pub next_winds: &'a [WindField],
    pub solver: &'a mut dyn Solver,
    /// In the order of their ids.
    pub proxies: &'a mut [BodyProxy],
    pub events: StepEvents,
}

#[derive(Default)]
pub(crate) struct StepEvents {
    /// The breaks that gave a frame a new point, and those that did not.
    pub splits: Vec<Break>,
    pub tears: Vec<Break>,
    /// The places of the islands and the assemblies from which something may have come free.
    pub shaken: Vec<u32>,
}

impl<'a> StepContext<'a> {
    fn gravity(&self) -> Vec3 {
        Vec3::NEG_Y * self.structures.scene.gravity as f32
    }

    fn air(&self) -> AeroContext<'a> {
        let is_vacuum = self.winds.is_empty() && self.structures.scene.gravity == 0.0;
        AeroContext { winds: self.winds, land: self.land, level: self.structures.method.level, is_vacuum }
    }

    fn find_proxy(&self, id: u64) -> Option<usize> {
        self.proxies.binary_search_by_key(&id, |proxy| proxy.id).ok()
    }
}

impl Debris {
    pub fn new(land: &Land, has_contacts: bool, method: Method) -> Self {
        let walls = land.walls.iter().enumerate().map(|(index, wall)| Collider::wall(index, wall));
        Self {
            walls: StaticColliders::new(walls.collect(), method),
            sleepers: Sleepers::new(has_contacts),
            ..Self::default()
        }
    }

    /// Works out all that is no part of the state.
    fn index(&mut self, land: &Land, has_contacts: bool) {
        (self.sleepers, self.tiles, self.visitors, self.heights) =
            (Sleepers::new(has_contacts), Tiles::default(), MovingObstacles::default(), [f64::MAX, f64::MIN]);
        self.forecast = Forecast::default();
        self.colliders.clear();
        self.loads.clear();
        self.clock += 1;
        self.trails.values_mut().for_each(|trail| (trail.revision, trail.fliers) = (self.clock, 0));
        Vec::from_iter(self.conditions.0.keys().copied())
            .into_iter()
            .for_each(|id| _ = self.note_trail(id, Bounds::EMPTY));
        self.colliders.resize(self.wreckage.pieces.len(), Collider::ground());
        self.loads.resize(self.colliders.len(), AeroLoad::default());
        for number in 0..self.wreckage.clusters.len() as u32 {
            self.leave_trail(number);
            match &self.wreckage.clusters[number as usize] {
                cluster if cluster.is_in_flock() => self.join_flock(number),
                cluster if cluster.is_awake => self.wreckage.slot(number),
                _ => self.put_to_sleep(number, land),
            }
        }
        self.journal.start_again();
    }

    /// Hands items to `work` in turn. Their clusters lie all over memory, so several are fetched at once.
    fn for_each_cluster<T>(&mut self, items: &[T], number: impl Fn(&T) -> u32, mut work: impl FnMut(&mut Self, &T)) {
        for some in items.chunks(PREFETCHED) {
            let clusters = some.iter().map(|item| &self.wreckage.clusters[number(item) as usize]);
            clusters.clone().for_each(|cluster| prefetch(cluster));
            for cluster in clusters {
                prefetch(self.wreckage.pieces.as_ptr().wrapping_add(cluster.pieces[0] as usize));
                prefetch(self.colliders.as_ptr().wrapping_add(cluster.pieces[0] as usize));
                if cluster.is_in_flock() {
                    let (row, lane) = self.wreckage.flock.lane(cluster.slot);
                    prefetch(row.cell(lane, &self.tiles));
                    prefetch(&self.tiles.all[row.tiles[lane] as usize].bed);
                }
            }
            some.iter().for_each(|item| work(self, item));
        }
    }

    /// Gives new pieces their places in the lists that go by piece.
    fn make_room(&mut self) {
        let new = self.colliders.len() as u32..self.wreckage.pieces.len() as u32;
        self.colliders.extend(new.map(|piece| self.wreckage.collider(piece)));
        self.loads.resize(self.colliders.len(), AeroLoad::default());
    }

    /// Takes the state of `other`. Revisions go on rising.
    pub fn replace_state(&mut self, other: Self, land: &Land, has_contacts: bool) {
        let Self { wreckage, holes, conditions, held, hits, proxy_contacts, .. } = other;
        (self.wreckage, self.holes, self.conditions) = (wreckage, holes, conditions);
        (self.held, self.hits, self.proxy_contacts) = (held, hits, proxy_contacts);
        self.frames.forget_damage();
        self.index(land, has_contacts);
    }

    pub fn awake_pieces(&self) -> u64 {
        (self.wreckage.pieces.len() - self.sleepers.count()) as u64
    }

    /// Moves the pieces through one tick.
    pub fn step(&mut self, context: &mut StepContext) {
        self.frames.refresh(context.structures, context.solver);
        if !context.structures.assemblies.is_empty() {
            self.load_assemblies(context);
            self.frames.refresh(context.structures, context.solver);
        }
        self.age_tiles(context);
        self.survey_tiles(context);
        self.review_sleepers(context);
        self.wreckage.tidy();
        self.launch(context);
        if self.awake_pieces() == 0 && !context.proxies.iter().any(|proxy| proxy.is_awake) {
            return;
        }
        let (mut searching, mut contacts) = (std::mem::take(&mut self.searching), std::mem::take(&mut self.contacts));
        self.find_loads(context);
        self.tear_and_throw(context);
        self.survey_tiles(context);
        self.announce_visitors(context);
        let mut agenda = Agenda::default();
        let report = self.fly(context, |debris| {
            debris.find_contacts(context, &mut searching, &mut contacts);
            agenda = debris.next_agenda(context);
        });
        self.while_forecasting(agenda, context, |debris, context| {
            debris.follow_contacts(context, &mut searching, &mut contacts);
            debris.finish_step(&mut contacts, report, context);
        });
        (self.searching, self.contacts) = (searching, contacts);
    }

    /// All that follows from the contacts and the flight. Most of it can use only one thread.
    fn finish_step(&mut self, contacts: &mut [Contact], report: Report, context: &mut StepContext) {
        for &piece in self.wreckage.solved.iter().flat_map(|&it| &self.wreckage.clusters[it as usize].pieces) {
            self.wreckage.pieces[piece as usize].is_fresh = false;
        }
        let snapped = self.weigh_blows(contacts, context);
        self.advance(contacts, context);
        self.leave_trails();
        self.settle(contacts, context);
        self.load_frames(contacts, context);
        self.snap(snapped);
        self.make_room();
        self.land(report, context);
        self.take_up_newest(context.land);
    }

    fn snap(&mut self, mut pieces: Vec<u32>) {
        pieces.sort_unstable();
        pieces.dedup();
        pieces.retain(|&piece| !self.sleepers.contains(piece));
        pieces.into_iter().for_each(|piece| self.wreckage.snap(piece));
    }

    /// Sees to the clusters that have just been put together.
    fn take_up_newest(&mut self, land: &Land) {
        self.clock += 1;
        while let Some(index) = self.wreckage.newest.pop() {
            self.wreckage.clusters[index as usize].surface(land);
            self.leave_trail(index);
            let first = self.wreckage.clusters[index as usize].pieces[0];
            self.journal.add(JournalEntry::Rebuilt(index));
            self.journal.add(JournalEntry::Changed(self.wreckage.pieces[first as usize].block.island));
        }
        self.make_room();
    }

    /// Takes in whatever has come free from the frames in `context.events.shaken`.
    pub fn take_in(&mut self, context: &mut StepContext) {
        while !context.events.shaken.is_empty() {
            let (mut places, Structures { scene, islands, .. }) =
                (std::mem::take(&mut context.events.shaken), context.structures);
            places.sort_unstable();
            places.dedup();
            let (of_islands, of_assemblies) =
                places.split_at(places.partition_point(|&it| (it as usize) < islands.len()));
            for (&place, island) in of_islands.iter().map(|place| (place, &islands[*place as usize])) {
                let mut release =
                    |state: &mut _| self.release(scene, island, state, context.tick, &mut context.events.splits);
                context.solver.edit(islands, place as usize, &mut release);
            }
            self.let_down(of_assemblies, context);
        }
        self.take_up_newest(context.land);
    }

    /// For when islands or assemblies have come or gone.
    pub fn follow_structures(&mut self) {
        (self.frames, self.forecast) = Default::default();
        (0..self.tiles.all.len() as u32).for_each(|place| self.tiles.dirty(place, DirtyFlag::Footprint));
    }

    /// Likewise, and sooner, if only the assemblies from `first` on are new.
    pub fn follow_new_assemblies(&mut self, structures: Structures, first: usize) {
        self.forecast = Forecast::default();
        self.frames.follow_new_assemblies(structures);
        for assembly in &structures.assemblies[first..] {
            self.tiles.dirty_near(reach_of(assembly), DirtyFlag::Footprint);
        }
    }

    /// Forgets the pieces of these bars, and wakes what lay on them.
    pub fn remove(&mut self, bars: Range<u32>, land: &Land) {
        let is_gone = |key: ColliderKey| key.bar().is_some_and(|bar| bars.contains(&bar));
        for piece in 0..self.wreckage.pieces.len() {
            if self.wreckage.pieces[piece].touches.iter().any(|touch| is_gone(touch.other)) {
                self.wake(self.wreckage.pieces[piece].cluster);
            }
        }
        // A proxy looks for what it leans on, and wakes when that is not there.
        let orphaned = self.proxy_contacts.values_mut().flatten().filter(|touch| is_gone(touch.other));
        orphaned.for_each(|touch| touch.leans_on = Some(DVec3::ZERO));
        self.wreckage = self.wreckage.keeping(|piece| !is_gone(piece.block.key));
        self.holes.0.retain(|island, _| !bars.contains(island));
        self.conditions.0.retain(|assembly, _| !bars.contains(assembly));
        self.held.retain(|assembly| !bars.contains(assembly));
        self.hits.retain(|bar, _| !bars.contains(bar));
        self.frames = Frames::default();
        self.index(land, self.sleepers.can_heap);
    }

    fn site<'a>(&'a self, context: &'a StepContext) -> FrameSource<'a> {
        FrameSource {
            structures: context.structures,
            solver: context.solver,
            holes: &self.holes,
            conditions: &self.conditions,
        }
    }

    /// One side of a contact, as it was at the start of the tick.
    fn collider(&self, owner: Owner, key: ColliderKey, context: &StepContext) -> Collider {
        match owner {
            Owner::Piece(piece) => self.colliders[piece as usize],
            Owner::BodyProxy(proxy) => context.proxies[proxy as usize].collider(proxy),
            Owner::Frame(place, number) => *self.frames.collider(place, number),
            Owner::Land => key.wall_index().map_or_else(Collider::ground, |wall| self.walls.colliders[wall]),
        }
    }

    /// That of the whole cluster or proxy. What cannot be moved has an infinite one.
    fn mass_of(&self, owner: Owner, context: &StepContext) -> f32 {
        match owner {
            Owner::Piece(piece) => self.wreckage.cluster_of(piece).mass,
            Owner::BodyProxy(proxy) => context.proxies[proxy as usize].inverse_mass.recip(),
            Owner::Frame(..) | Owner::Land => f32::INFINITY,
        }
    }

    fn is_awake(&self, owner: Owner, context: &StepContext) -> bool {
        match owner {
            Owner::Piece(piece) => !self.sleepers.contains(piece),
            Owner::BodyProxy(proxy) => context.proxies[proxy as usize].is_awake,
            Owner::Frame(..) | Owner::Land => false,
        }
    }

    pub fn hash(&self, hasher: &mut xxhash_rust::xxh3::Xxh3) {
        self.conditions.hash(hasher);
        for cluster in &self.wreckage.clusters {
            let (Motion { centre, rotation, velocity, spin }, first) =
                (self.wreckage.motion_of(cluster), cluster.pieces[0] as usize);
            let key = self.wreckage.pieces[first].block.key.0;
            hasher.update(bytemuck::bytes_of(&[key, cluster.pieces.len() as u64, cluster.is_awake.into()]));
            hasher.update(bytemuck::bytes_of(&centre));
            hasher.update(bytemuck::bytes_of(&rotation));
            hasher.update(bytemuck::bytes_of(&[velocity, spin]));
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let Wreckage { pieces, clusters, flock, .. } = &self.wreckage;
        let touches: usize = pieces.iter().map(|piece| size_of_val(&*piece.touches)).sum();
        size_of_val(&**pieces)
            + size_of_val(&**clusters)
            + size_of_val(&*self.colliders)
            + size_of_val(&*flock.rows)
            + touches
    }
}

/// The items at these rising places.
fn picked<'a, T>(items: &'a mut [T], places: &'a [u32]) -> impl Iterator<Item = &'a mut T> {
    let (mut items, mut next) = (items.iter_mut(), 0);
    places.iter().filter_map(move |&place| items.nth((place - std::mem::replace(&mut next, place + 1)) as usize))
}
