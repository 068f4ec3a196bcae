//! Debris: what has come loose from frames, and the contacts of everything with everything.
//!
//! A piece that no anchor holds leaves its island, for one rigid solver that belongs to the world. Islands thus stay
//! independent of one another. To that solver a frame is a fixed obstacle that blows can break, and Rapier's bodies are
//! guests. Both get their impulses once a tick.

mod advance;
mod air;
mod blows;
mod collider;
mod contacts;
mod frames;
mod guest;
mod handling;
mod narrow;
mod release;
mod rest;
mod saved;
mod solve;
mod tree;
mod wreckage;

pub(crate) use blows::{Blow, LEAST_IMPACT};
pub(crate) use collider::{Collider, Key, Motion, Owner, Stuff};
pub(crate) use frames::{Town, patch_key, squarely};
pub(crate) use guest::{Answer, Guest};
pub(crate) use saved::SavedDebris;
pub(crate) use wreckage::Wreckage;

use crate::{
    contact::Land,
    solver::{Break, Holes, Solver},
    support::bounds::Bounds,
    wind::WindField,
};
use air::{Air, Load};
use frames::Frames;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::{collections::BTreeMap, ops::Range};
use tree::Tree;
use wreckage::Touch;

#[derive(Default)]
pub(crate) struct Debris {
    pub wreckage: Wreckage,
    pub holes: Holes,
    /// By the id of the bar or fastener that was struck: how many blows it has had from other things.
    pub hits: BTreeMap<u32, u32>,
    /// By the id of the body.
    guest_touches: BTreeMap<u64, Vec<Touch>>,

    // The rest is no part of the state.
    /// For the world to collect.
    pub blows: Vec<Blow>,
    /// By the id of each island that has pieces.
    pub trails: FxHashMap<u32, Trail>,
    clock: u64,
    awake_pieces: u64,
    /// By piece.
    sleepers: Tree,
    walls: Tree,
    frames: Frames,
    /// By cluster, in this tick.
    wind_speeds: Vec<f32>,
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
    /// The places of the islands from which something may have come free.
    pub shaken: Vec<u32>,
}

impl Stage<'_> {
    fn gravity(&self) -> Vec3 {
        Vec3::NEG_Y * self.town.scene.gravity as f32
    }

    fn air(&self) -> Air<'_> {
        Air { winds: self.winds, land: self.land, is_vacuum: self.winds.is_empty() && self.town.scene.gravity == 0.0 }
    }

    fn find_guest(&self, id: u64) -> Option<usize> {
        self.guests.binary_search_by_key(&id, |guest| guest.id).ok()
    }
}

impl Debris {
    pub fn new(land: &Land, is_plain: bool) -> Self {
        let mut debris = Self::default();
        debris.index(land, is_plain);
        debris
    }

    /// Works out all that is no part of the state.
    fn index(&mut self, land: &Land, is_plain: bool) {
        let reach = |piece: u32| match self.wreckage.cluster_of(piece).is_awake {
            true => Bounds::EMPTY,
            false => self.wreckage.collider(piece).reach(),
        };
        self.sleepers = Tree::new((0..self.wreckage.pieces.len() as u32).map(reach).collect(), is_plain);
        let walls = land.walls.iter().enumerate().map(|(index, wall)| Collider::wall(index, wall).reach());
        (self.walls, self.frames) = (Tree::new(walls.collect(), is_plain), Frames::default());
        self.clock += 1;
        self.trails.values_mut().for_each(|trail| trail.revision = self.clock);
        self.leave_trails(true);
        self.count_awake();
    }

    /// Takes the state of `other`. Revisions go on rising.
    pub fn become_like(&mut self, other: Self, land: &Land, is_plain: bool) {
        *self = Self { trails: std::mem::take(&mut self.trails), clock: self.clock, ..other };
        self.index(land, is_plain);
    }

    pub fn awake_pieces(&self) -> u64 {
        self.awake_pieces
    }

    /// Moves the pieces through one tick.
    pub fn step(&mut self, stage: &mut Stage) {
        self.review_sleepers(stage);
        self.count_awake();
        if self.awake_pieces == 0 && !stage.guests.iter().any(|guest| guest.is_awake) {
            return;
        }
        let loads = self.blow(stage);
        let mut contacts = self.find_contacts(stage);
        for cluster in self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake) {
            cluster.pieces.iter().for_each(|&piece| self.wreckage.pieces[piece as usize].is_fresh = false);
        }
        let masses = Vec::from_iter(self.wreckage.clusters.iter().map(|cluster| cluster.mass));
        let mut harm = self.weigh_blows(&mut contacts, stage);
        // The load on a cluster that has since fallen apart would be too much for any part of it.
        let kept = loads.iter().zip(masses).zip(&self.wreckage.clusters);
        let loads =
            Vec::from_iter(kept.map(|((&load, mass), now)| if now.mass == mass { load } else { Load::default() }));
        self.advance(&mut contacts, &loads, stage);
        self.remember(&contacts, stage);
        self.load_frames(&contacts, stage);
        self.leave_trails(false);
        self.settle(stage);

        harm.snapped.sort_unstable();
        harm.snapped.dedup();
        for piece in harm.snapped {
            if self.wreckage.pieces[piece as usize].strands == 1 && self.wreckage.cluster_of(piece).is_awake {
                self.wreckage.snap(piece);
            }
        }
        self.after_parting(0..self.wreckage.pieces.len() as u32);
        self.surface(stage.land);
        self.count_awake();
    }

    /// Finds the air's load on each cluster, and tears off what that is too much for.
    fn blow(&mut self, stage: &mut Stage) -> Vec<Load> {
        let (air, wreckage) = (stage.air(), &self.wreckage);
        let on_run = |run: Range<usize>| {
            let on = |cluster: &wreckage::Cluster| {
                if cluster.is_awake { air.on(cluster, wreckage) } else { Default::default() }
            };
            wreckage.clusters[run].iter().map(on).collect::<Vec<_>>()
        };
        let blown = Vec::from_iter(stage.town.workers.map_runs(wreckage.clusters.len(), on_run).into_iter().flatten());
        self.wind_speeds = blown.iter().map(|blown| blown.wind_speed).collect();
        let torn: Vec<u32> = blown.iter().flat_map(|blown| &blown.torn).copied().collect();
        for piece in torn.iter().map(|&piece| self.wreckage.collider(piece)) {
            self.record_break(stage, piece.key(), piece.motion.centre);
        }
        self.wreckage.detach(&torn);
        blown.iter().map(|blown| if blown.torn.is_empty() { blown.load } else { Load::default() }).collect()
    }

    /// Lets those of `pieces` that are alone, and stand for several timbers, fall into those.
    fn after_parting(&mut self, pieces: impl Iterator<Item = u32>) {
        for piece in pieces {
            let is_bundle = self.wreckage.pieces[piece as usize].strands > 1;
            if is_bundle
                && self.wreckage.cluster_of(piece).pieces.len() == 1
                && self.wreckage.cluster_of(piece).is_awake
            {
                self.wreckage.unbundle(piece);
            }
        }
    }

    /// Takes in whatever has come free from the islands in `stage.news.shaken`.
    pub fn take_in(&mut self, stage: &mut Stage) {
        let (mut places, Town { scene, islands, .. }) = (std::mem::take(&mut stage.news.shaken), stage.town);
        places.sort_unstable();
        places.dedup();
        for &place in &places {
            let island = &islands[place as usize];
            let mut release = |state: &mut _| self.release(scene, island, state, stage.tick, &mut stage.news.splits);
            stage.solver.edit(islands, place as usize, &mut release);
        }
        if !places.is_empty() {
            self.leave_trails(false);
            self.count_awake();
        }
    }

    /// For when islands have been added.
    pub fn follow_new_islands(&mut self) {
        self.frames = Frames::default();
    }

    /// Forgets the pieces of these bars, and wakes what lay on them.
    pub fn remove(&mut self, bars: Range<u32>, land: &Land, is_plain: bool) {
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
        self.hits.retain(|bar, _| !bars.contains(bar));
        self.index(land, is_plain);
    }

    fn count_awake(&mut self) {
        let awake = self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake);
        self.awake_pieces = awake.map(|cluster| cluster.pieces.len() as u64).sum();
    }

    fn leave_trails(&mut self, of_sleepers_too: bool) {
        self.clock += 1;
        for cluster in self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake || of_sleepers_too) {
            let island = self.wreckage.pieces[cluster.pieces[0] as usize].block.island;
            let (centre, radius) = (cluster.motion.centre, f64::from(cluster.radius));
            let trail = self.trails.entry(island).or_insert(Trail { revision: 0, bounds: Bounds::EMPTY });
            *trail = Trail {
                revision: self.clock,
                bounds: trail.bounds.union(Bounds { low: centre - radius, high: centre + radius }),
            };
        }
    }

    pub fn hash(&self, hasher: &mut xxhash_rust::xxh3::Xxh3) {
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
        size_of_val(&**pieces) + size_of_val(&**clusters) + touches
    }
}
