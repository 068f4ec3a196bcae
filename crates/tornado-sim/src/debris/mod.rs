//! Debris: what has come loose from frames, and the contacts of everything with everything.
//!
//! A piece that no anchor holds leaves its island, for one rigid solver that belongs to the world. Islands thus stay
//! independent of one another. To that solver a frame is a fixed obstacle that blows can break, and Rapier's bodies are
//! guests. Both get their impulses once a tick.

mod advance;
mod air;
mod assemblies;
mod blows;
mod collider;
mod contacts;
mod frames;
mod guest;
mod handling;
mod moving;
mod narrow;
mod reading;
mod release;
mod rest;
mod row;
mod saved;
mod search;
mod shelter;
mod sleepers;
mod solve;
mod sweep;
mod tree;
mod wreckage;

pub(crate) use assemblies::{block_of, motion_of};
pub(crate) use blows::{Blow, LEAST_IMPACT};
pub(crate) use collider::{Block, Collider, Key, Motion, Owner, Stuff};
pub(crate) use frames::Town;
pub(crate) use guest::{Answer, Guest};
pub(crate) use reading::{patch_key, squarely};
pub(crate) use saved::SavedDebris;
pub(crate) use tree::Method;
pub(crate) use wreckage::Wreckage;

use crate::{
    contact::Land,
    load_path::Conditions,
    solver::{Break, Holes, Solver},
    support::bounds::Bounds,
    wind::WindField,
};
use air::{Air, Load};
use contacts::{Contact, Touch};
use frames::{Fixtures, Frames, Site};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use search::Searching;
use shelter::Shelter;
use sleepers::Sleepers;
use std::{collections::BTreeMap, ops::Range};

/// A lone piece flies from when it is in a wind of the first speed, in m/s, until it is slower than the second.
const STORM: f32 = 15.0;
const LANDED: f32 = 3.0;
/// Over about so many metres a piece loses the suction that it had as part of a building.
const PEELING: f32 = 3.0;

#[derive(Default)]
pub(crate) struct Debris {
    pub wreckage: Wreckage,
    pub holes: Holes,
    pub conditions: Conditions,
    /// By the id of the bar or fastener that was struck: how many blows it has had from other things.
    pub hits: BTreeMap<u32, u32>,
    /// By the id of the body.
    guest_touches: BTreeMap<u64, Vec<Touch>>,

    // The rest is no part of the state.
    /// For the world to collect.
    pub blows: Vec<Blow>,
    /// By the id of each island that has pieces, and of each assembly that has changed.
    pub trails: FxHashMap<u32, Trail>,
    clock: u64,
    /// By piece: as it sleeps, or as it was at the start of the tick.
    colliders: Vec<Collider>,
    /// By piece, in this tick.
    loads: Vec<Load>,
    sleepers: Sleepers,
    walls: Fixtures,
    frames: Frames,
    /// Room for a tick's work.
    searching: Searching,
    contacts: Vec<Contact>,
}

/// What whoever draws an island needs to know of its pieces.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    /// Rises whenever one of them moves.
    pub revision: u64,
    /// Around everywhere that they have been.
    pub bounds: Bounds,
}

/// The rest of the world, for the length of one call.
pub(crate) struct Stage<'a> {
    pub town: Town<'a>,
    pub tick: u64,
    pub land: &'a Land,
    pub winds: &'a [WindField],
    pub solver: &'a mut dyn Solver,
    /// In the order of their ids.
    pub guests: &'a mut [Guest],
    pub news: News,
}

#[derive(Default)]
pub(crate) struct News {
    /// The breaks that gave a frame a new point, and those that did not.
    pub splits: Vec<Break>,
    pub tears: Vec<Break>,
    /// The places of the islands and the assemblies from which something may have come free.
    pub shaken: Vec<u32>,
}

impl<'a> Stage<'a> {
    fn gravity(&self) -> Vec3 {
        Vec3::NEG_Y * self.town.scene.gravity as f32
    }

    fn air(&self) -> Air<'a> {
        let is_vacuum = self.winds.is_empty() && self.town.scene.gravity == 0.0;
        Air { winds: self.winds, land: self.land, level: self.town.method.level, is_vacuum }
    }

    fn find_guest(&self, id: u64) -> Option<usize> {
        self.guests.binary_search_by_key(&id, |guest| guest.id).ok()
    }
}

impl Debris {
    pub fn new(land: &Land, method: Method) -> Self {
        let mut debris = Self::default();
        debris.index(land, method);
        debris
    }

    /// Works out all that is no part of the state.
    fn index(&mut self, land: &Land, method: Method) {
        (self.colliders, self.loads, self.sleepers, self.frames) = Default::default();
        self.make_room();
        let asleep = self.wreckage.clusters.iter().filter(|cluster| !cluster.is_awake);
        for &piece in asleep.flat_map(|cluster| &cluster.pieces) {
            self.sleepers.insert(piece, self.colliders[piece as usize].reach());
        }
        let walls = land.walls.iter().enumerate().map(|(index, wall)| Collider::wall(index, wall));
        self.walls = Fixtures::new(walls.collect(), method);
        self.clock += 1;
        self.trails.values_mut().for_each(|trail| trail.revision = self.clock);
        Vec::from_iter(self.conditions.0.keys().copied()).into_iter().for_each(|id| self.note_trail(id, Bounds::EMPTY));
        self.leave_trails(true);
    }

    /// Gives new pieces their places in the lists that go by piece.
    fn make_room(&mut self) {
        let new = self.colliders.len() as u32..self.wreckage.pieces.len() as u32;
        self.colliders.extend(new.map(|piece| self.wreckage.collider(piece)));
        self.loads.resize(self.colliders.len(), Load::default());
    }

    /// Takes the state of `other`. Revisions go on rising.
    pub fn become_like(&mut self, other: Self, land: &Land, method: Method) {
        *self = Self { trails: std::mem::take(&mut self.trails), clock: self.clock, ..other };
        self.index(land, method);
    }

    pub fn awake_pieces(&self) -> u64 {
        (self.wreckage.pieces.len() - self.sleepers.count()) as u64
    }

    /// Moves the pieces through one tick.
    pub fn step(&mut self, stage: &mut Stage) {
        self.frames.refresh(stage.town, stage.solver);
        if !stage.town.assemblies.is_empty() {
            self.load_assemblies(stage);
            self.frames.refresh(stage.town, stage.solver);
        }
        self.review_sleepers(stage);
        if self.awake_pieces() == 0 && !stage.guests.iter().any(|guest| guest.is_awake) {
            return;
        }
        let (mut searching, mut contacts) = (std::mem::take(&mut self.searching), std::mem::take(&mut self.contacts));
        self.find_loads(stage);
        self.tear_and_throw(stage);
        self.find_contacts(stage, &mut searching, &mut contacts);
        let awake = (0..).zip(&mut self.wreckage.pieces).filter(|&(piece, _)| !self.sleepers.contains(piece));
        awake.for_each(|(_, piece)| piece.is_fresh = false);
        let snapped = self.weigh_blows(&mut contacts, stage);
        self.advance(&mut contacts, stage);
        self.leave_trails(false);
        self.settle(&contacts, stage);
        self.load_frames(&contacts, stage);
        self.snap(snapped);
        self.take_up_newest(stage.land);
        (self.searching, self.contacts) = (searching, contacts);
    }

    /// Finds where each awake piece is, and the air's load on it.
    fn find_loads(&mut self, stage: &Stage) {
        let (Self { wreckage, colliders, loads, sleepers, frames, conditions, .. }, air) = (self, stage.air());
        let town = stage.town;
        let length = stage.town.workers.run_length(colliders.len());
        let mut runs =
            Vec::from_iter((0..).step_by(length).zip(colliders.chunks_mut(length).zip(loads.chunks_mut(length))));
        stage.town.workers.for_each(&mut runs, |(first, (colliders, loads))| {
            let all = (*first..).zip(colliders.iter_mut().zip(loads.iter_mut()));
            let mut shelter = Shelter::new(town, frames, conditions);
            air.blow(
                &mut shelter,
                all.filter(|&(piece, _)| !sleepers.contains(piece)).map(|(piece, (collider, load))| {
                    *collider = wreckage.collider(piece);
                    (&*collider, wreckage.cluster_of(piece).pieces.len() > 1, load)
                }),
            );
        });
    }

    /// Tears off the joined pieces that their loads are too much for, and finds which lone ones fly.
    fn tear_and_throw(&mut self, stage: &mut Stage) {
        let mut torn = Vec::new();
        for cluster in self.wreckage.clusters.iter_mut().filter(|cluster| cluster.is_awake) {
            let kept = (1.0 - cluster.motion.velocity.length() * (collider::TICK / PEELING)).max(0.0);
            for &piece in cluster.pieces.iter().filter(|&&piece| self.colliders[piece as usize].block.suction > 0.0) {
                let suction = &mut self.wreckage.pieces[piece as usize].block.suction;
                *suction = if *suction > 0.05 { *suction * kept } else { 0.0 };
            }
            if let [piece] = cluster.pieces[..] {
                let is_thrown = cluster.is_flying || self.loads[piece as usize].wind_speed > STORM;
                cluster.is_flying = is_thrown && cluster.motion.velocity.length_squared() > LANDED * LANDED;
            } else {
                let is_torn = |piece: usize| {
                    let Block { hold, stuff, .. } = self.colliders[piece].block;
                    self.loads[piece].force.length() > hold && stuff != Stuff::Lump
                };
                torn.extend(cluster.pieces.iter().filter(|&&piece| is_torn(piece as usize)));
            }
        }
        for piece in torn.iter().map(|&piece| &self.colliders[piece as usize]) {
            self.record_break(stage, piece.key(), piece.motion.centre);
        }
        self.wreckage.detach(&torn);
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
            self.leave_trail(index as usize);
        }
        self.make_room();
    }

    /// Takes in whatever has come free from the frames in `stage.news.shaken`.
    pub fn take_in(&mut self, stage: &mut Stage) {
        while !stage.news.shaken.is_empty() {
            let (mut places, Town { scene, islands, .. }) = (std::mem::take(&mut stage.news.shaken), stage.town);
            places.sort_unstable();
            places.dedup();
            for place in places {
                let Some(island) = islands.get(place as usize) else {
                    self.let_down(place, stage);
                    continue;
                };
                let mut release =
                    |state: &mut _| self.release(scene, island, state, stage.tick, &mut stage.news.splits);
                stage.solver.edit(islands, place as usize, &mut release);
            }
        }
        self.take_up_newest(stage.land);
    }

    /// For when islands have been added.
    pub fn follow_new_islands(&mut self) {
        self.frames = Frames::default();
    }

    /// Forgets the pieces of these bars, and wakes what lay on them.
    pub fn remove(&mut self, bars: Range<u32>, land: &Land, method: Method) {
        let is_gone = |key: Key| key.bar().is_some_and(|bar| bars.contains(&bar));
        for piece in 0..self.wreckage.pieces.len() {
            if self.wreckage.pieces[piece].touches.iter().any(|touch| is_gone(touch.other)) {
                self.wake(self.wreckage.pieces[piece].cluster);
            }
        }
        // A guest looks for what it leans on, and wakes when that is not there.
        let orphaned = self.guest_touches.values_mut().flatten().filter(|touch| is_gone(touch.other));
        orphaned.for_each(|touch| touch.leans_on = Some(DVec3::ZERO));
        self.wreckage = self.wreckage.keeping(|piece| !is_gone(piece.block.key));
        self.holes.0.retain(|island, _| !bars.contains(island));
        self.conditions.0.retain(|assembly, _| !bars.contains(assembly));
        self.hits.retain(|bar, _| !bars.contains(bar));
        self.index(land, method);
    }

    fn leave_trails(&mut self, of_sleepers_too: bool) {
        self.clock += 1;
        for index in 0..self.wreckage.clusters.len() {
            if self.wreckage.clusters[index].is_awake || of_sleepers_too {
                self.leave_trail(index);
            }
        }
    }

    fn leave_trail(&mut self, cluster: usize) {
        let cluster = &self.wreckage.clusters[cluster];
        let island = self.wreckage.pieces[cluster.pieces[0] as usize].block.island;
        let (centre, radius) = (cluster.motion.centre, f64::from(cluster.radius));
        self.note_trail(island, Bounds { low: centre - radius, high: centre + radius });
    }

    fn note_trail(&mut self, island: u32, bounds: Bounds) {
        let trail = self.trails.entry(island).or_insert(Trail { revision: 0, bounds });
        *trail = Trail { revision: self.clock, bounds: trail.bounds.union(bounds) };
    }

    fn site<'a>(&'a self, stage: &'a Stage) -> Site<'a> {
        Site { town: stage.town, solver: stage.solver, holes: &self.holes, conditions: &self.conditions }
    }

    /// One side of a contact, as it was at the start of the tick.
    fn collider(&self, owner: Owner, key: Key, stage: &Stage) -> Collider {
        match owner {
            Owner::Piece(piece) => self.colliders[piece as usize],
            Owner::Guest(guest) => stage.guests[guest as usize].collider(guest),
            Owner::Frame(place, number) => *self.frames.collider(place, number),
            Owner::Land => key.wall_index().map_or_else(Collider::ground, |wall| self.walls.colliders[wall]),
        }
    }

    /// That of the whole cluster or guest. What cannot be moved has an infinite one.
    fn mass_of(&self, owner: Owner, stage: &Stage) -> f32 {
        match owner {
            Owner::Piece(piece) => self.wreckage.cluster_of(piece).mass,
            Owner::Guest(guest) => stage.guests[guest as usize].inverse_mass.recip(),
            Owner::Frame(..) | Owner::Land => f32::INFINITY,
        }
    }

    fn is_awake(&self, owner: Owner, stage: &Stage) -> bool {
        match owner {
            Owner::Piece(piece) => !self.sleepers.contains(piece),
            Owner::Guest(guest) => stage.guests[guest as usize].is_awake,
            Owner::Frame(..) | Owner::Land => false,
        }
    }

    pub fn hash(&self, hasher: &mut xxhash_rust::xxh3::Xxh3) {
        self.conditions.hash(hasher);
        for cluster in &self.wreckage.clusters {
            let (Motion { centre, rotation, velocity, spin }, first) = (cluster.motion, cluster.pieces[0] as usize);
            let key = self.wreckage.pieces[first].block.key.0;
            hasher.update(bytemuck::bytes_of(&[key, cluster.pieces.len() as u64, cluster.is_awake.into()]));
            hasher.update(bytemuck::bytes_of(&centre));
            hasher.update(bytemuck::bytes_of(&rotation));
            hasher.update(bytemuck::bytes_of(&[velocity, spin]));
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let Wreckage { pieces, clusters, .. } = &self.wreckage;
        let touches: usize = pieces.iter().map(|piece| size_of_val(&*piece.touches)).sum();
        size_of_val(&**pieces) + size_of_val(&**clusters) + size_of_val(&*self.colliders) + touches
    }
}
