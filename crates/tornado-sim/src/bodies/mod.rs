//! Rigid bodies, on Rapier.
//!
//! Each body is kept as a plain [`BodyState`], which views, the wind and the hash read.

mod bounce;
mod drops;
mod engine;
mod handling;
mod overlap_budget;
mod proxies;
mod rolling;
mod saved;
mod scenery;
mod schedule;
mod shortcuts;
mod sleep;
mod state;
mod terrain;

pub(crate) use saved::{SavedBodies, SavedExtras};
pub(crate) use state::BodyState;

use crate::{
    contact::Land,
    lanes::scramble,
    scene::{Scene, Target},
    support::{executor::Executor, notices::Notices},
    wind::{self, BodyInAir, Origin, WindField},
};
use drops::Done;
use engine::{BODY_BYTES, Engine, Handle, PAIR_BYTES};
use glam::{DVec3, Vec3, Vec3Swizzles};
use overlap_budget::OverlapBudget;
use scenery::FLOOR_DEPTH;
use schedule::Schedule;
use std::sync::Arc;
use web_time::Instant;
use xxhash_rust::xxh3::Xxh3;

/// All of a world's bodies.
#[derive(Default)]
pub(crate) struct RigidBodies {
    /// Where Rapier's single-precision places are measured from.
    origin: DVec3,
    land: Arc<Land>,
    /// Made when the first body needs it.
    engine: Option<Box<Engine>>,
    /// The bodies in the engine, by id, and their handles in the same order.
    states: Vec<BodyState>,
    handles: Vec<Handle>,
    awake: usize,
    /// Dropped since the last tick.
    arrivals: Vec<BodyState>,
    /// The bodies that Rapier has not stepped yet.
    newcomers: OverlapBudget,
    /// The scene's grids that are due now, and were too crowded to drop.
    crowded: Vec<usize>,
    /// How many have entered the engine, which is the next one's id.
    entered: u64,
    done: Done,
    /// Whether `done` has every drop that is due.
    are_drops_final: bool,
    schedule: Schedule,
    /// The first grid whose arrivals may no longer be as the scene has them.
    stale_from: Option<usize>,
    /// Room to mark the bodies that a step moved, by the index of their handle.
    moved: Vec<bool>,
    /// The ids of those that a building or debris pushes on in this tick, in order.
    held: Vec<u64>,
    /// Room to look for crowds.
    cells: Vec<u32>,
    /// For the world to collect.
    pub notices: Notices,
}

impl RigidBodies {
    pub fn new(scene: &Scene, land: Arc<Land>) -> Self {
        let mut bodies = Self { land, ..Self::default() };
        bodies.follow(scene, &[Target::EVERYTHING], 0);
        bodies
    }

    /// Does the tick numbered `tick`, and returns the seconds spent in Rapier's step.
    pub fn step(&mut self, scene: &Scene, tick: u64, winds: &[WindField], executor: &Executor) -> f64 {
        let rapier_seconds = if self.len() > 0 { self.move_bodies(scene, tick, winds, executor) } else { 0.0 };
        (self.done, self.are_drops_final, self.newcomers) = Default::default();
        self.crowded.clear();
        self.held.clear();
        if self.schedule.has_events(tick + 1) {
            self.stale_from = Some(0);
            self.refit(scene, tick + 1);
        }
        rapier_seconds
    }

    fn move_bodies(&mut self, scene: &Scene, tick: u64, winds: &[WindField], executor: &Executor) -> f64 {
        let mut engine = self.engine_with_arrivals(scene);
        engine.follow(scene);
        self.apply_wind(&mut engine, winds);
        let mut rapier_seconds = 0.0;
        if self.awake > 0 || engine.is_stirred() {
            let start = Instant::now();
            executor.exclusive(|| engine.step());
            rapier_seconds = start.elapsed().as_secs_f64();
            engine.end_pushes();
            self.read_poses(&mut engine);
            self.remove_lost(&mut engine, scene.floor.is_some(), tick);
            self.thin_out(&mut engine, tick);
        }
        self.engine = Some(engine);
        rapier_seconds
    }

    fn apply_wind(&self, engine: &mut Engine, winds: &[WindField]) {
        if winds.is_empty() {
            return;
        }
        let origin = self.origin.xz();
        for (state, &handle) in self.states.iter().zip(&self.handles) {
            let position = self.land.in_wind(origin, state.now.position.into());
            let air =
                wind::sum(winds, &Origin(origin), position.into(), scramble(state.id as u32), state.properties.mass);
            let force = Vec3::from(air.force);
            // A push wakes a body, so one that no wind touches must get none.
            if force != Vec3::ZERO || winds.iter().any(|wind| wind.triggers(wind.centre_from(origin), position)) {
                engine.push(handle, force);
            }
            if air.in_flow == Some(1.0) {
                engine.push(handle, BodyInAir { position, ..state.in_air() }.drag(air.velocity.into()));
            }
        }
    }

    fn read_poses(&mut self, engine: &mut Engine) {
        let slot = |handle: Handle| handle.into_raw_parts().0 as usize;
        self.moved.fill(false);
        for handle in engine.moved() {
            self.moved.resize(self.moved.len().max(slot(handle) + 1), false);
            self.moved[slot(handle)] = true;
        }
        self.awake = 0;
        for (state, &handle) in self.states.iter_mut().zip(&self.handles) {
            if state.awake || self.moved.get(slot(handle)) == Some(&true) {
                engine.read(handle, state);
                if !state.properties.extras.is_kinematic {
                    engine.keep_out_of_scenery(handle, state);
                    if self.held.binary_search(&state.id).is_err() {
                        engine.keep_awake_in_mid_air(handle);
                    }
                }
                self.awake += usize::from(state.awake);
            }
        }
    }

    /// Removes the bodies that Rapier disabled and, if the floor `has_edges`, those that fell off it.
    fn remove_lost(&mut self, engine: &mut Engine, has_edges: bool, tick: u64) {
        let (land, origin) = (self.land.clone(), self.origin.xz());
        let has_fallen =
            |state: &BodyState| has_edges && land.in_wind(origin, state.now.position.into()).y < -FLOOR_DEPTH;
        let (disabled, mut failed) = (engine.disabled(), Vec::new());
        if !self.states.iter().any(has_fallen) && disabled.is_empty() {
            return;
        }
        self.remove_where(engine, |state, handle| {
            let is_disabled = disabled.contains(&handle);
            failed.extend(is_disabled.then_some(state.id));
            is_disabled || has_fallen(state)
        });
        if let [first, others @ ..] = &failed[..] {
            let which = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let cause = "numbers that were no longer finite; use less extreme masses, sizes or forces";
            self.notices.add(tick, format!("Rapier disabled and removed body {first}{which} for {cause}"));
        }
    }

    /// Asks about each body once, in the order of ids.
    fn remove_where(&mut self, engine: &mut Engine, mut must_go: impl FnMut(&BodyState, Handle) -> bool) {
        let mut handles = std::mem::take(&mut self.handles).into_iter();
        self.handles.reserve(handles.len());
        self.states.retain(|state| {
            let Some(handle) = handles.next() else { return false };
            let goes = must_go(state, handle);
            if goes {
                engine.remove(handle);
                self.awake -= usize::from(state.awake);
            } else {
                self.handles.push(handle);
            }
            !goes
        });
    }

    pub fn len(&self) -> usize {
        self.states.len() + self.arrivals.len()
    }

    pub fn awake(&self) -> usize {
        self.awake + self.arrivals.len()
    }

    /// The body at `index` in the order of ids.
    pub fn state(&self, index: usize) -> &BodyState {
        self.states.get(index).unwrap_or_else(|| &self.arrivals[index - self.states.len()])
    }

    /// Where a body is in the order of ids.
    pub fn index_of(&self, id: u64) -> Option<usize> {
        let find = |states: &[BodyState]| states.binary_search_by_key(&id, |state| state.id).ok();
        find(&self.states).or_else(|| Some(self.states.len() + find(&self.arrivals)?))
    }

    pub fn to_world(&self, position: [f32; 3]) -> [f64; 3] {
        (self.origin + DVec3::from(position.map(f64::from))).into()
    }

    pub fn hash(&self, hasher: &mut Xxh3) {
        for state in self.states.iter().chain(&self.arrivals) {
            hasher.update(bytemuck::bytes_of(&[state.id, state.properties.shape as u64, state.awake.into()]));
            hasher.update(bytemuck::bytes_of(&self.to_world(state.now.position)));
            hasher.update(bytemuck::bytes_of(&state.now.rotation));
            hasher.update(bytemuck::bytes_of(&[state.velocity, state.spin]));
        }
    }

    /// With what the next step will take for the bodies that have just been dropped.
    pub fn memory_bytes(&self) -> usize {
        let pairs = self.newcomers.pairs() + self.engine.as_ref().map_or(0, |engine| engine.pairs());
        Self::bytes_for(self.len(), pairs)
    }

    fn bytes_for(bodies: usize, pairs: usize) -> usize {
        bodies * (size_of::<(BodyState, Handle)>() + BODY_BYTES) + pairs * PAIR_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_rapier_disables_is_removed_and_reported() {
        let scene = Scene::from_toml("version = 1\n[[bodies]]\ngrid = [3, 1, 1]").unwrap();
        let (mut bodies, executor) = (RigidBodies::new(&scene, Arc::default()), Executor::with_threads(1).unwrap());
        bodies.step(&scene, 0, &[], &executor);
        bodies.engine.as_mut().unwrap().push(bodies.handles[1], Vec3::NAN);
        (1..5).for_each(|tick| _ = bodies.step(&scene, tick, &[], &executor));
        assert_eq!(bodies.states.iter().map(|state| state.id).collect::<Vec<_>>(), [0, 2]);
        assert!(bodies.states.iter().all(|state| state.velocity[1] < -0.9));
        let [notice] = bodies.notices.as_slice() else { panic!("{:?}", bodies.notices.as_slice()) };
        assert!(notice.tick == 1 && notice.text.contains("body 1 "), "{notice}");
    }
}
