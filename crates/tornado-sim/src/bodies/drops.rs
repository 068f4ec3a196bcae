//! Bodies coming and going: the scene's drops and clearings, and a game's own calls.
//!
//! The scene's drops wait outside Rapier until the next tick, so the order of the changes to the scene between two
//! ticks cannot affect the result. A game's call admits them first.

use super::{BodyState, RigidBodies, engine::Engine, state::BodyProperties};
use crate::{
    Error, Result,
    scene::{Bodies, Focus, MOST_BODIES, Scene, Target},
    support::{bounds::Bounds, memory, random::Purpose},
};
use glam::{DVec3, Vec3};

const CROWDED: &str = "too many bodies would start inside one another, or close around one another";

/// After so many crowded drops in one tick, the rest are not tried, as each takes time to count.
const MOST_CROWDED: usize = 16;

/// The scene's events of the coming tick that have been carried out for good.
#[derive(Clone, Default)]
pub(super) struct Done {
    pub clearings: u32,
    /// By group.
    pub drops: Vec<u32>,
}

impl RigidBodies {
    /// Notes a change in these parts of the settings, for [`RigidBodies::refit`]. A clearing is done at once.
    pub fn follow(&mut self, scene: &Scene, targets: &[Target], tick: u64) {
        let is_ours = |target: &&Target| target.grids != Focus::None || target.clear_times != Focus::None;
        for &target in targets.iter().filter(is_ours) {
            self.schedule.follow(scene, target);
            let first =
                if target.grids == Focus::None { scene.bodies.len() } else { target.grids.within(usize::MAX).start };
            self.stale_from = Some(self.stale_from.map_or(first, |earlier| earlier.min(first)));
        }
        if targets.iter().any(|target| target.clear_times != Focus::None) {
            self.refit(scene, tick);
        }
    }

    /// Does what the scene asks for at the start of `tick`: first a clearing, then drops. Doing so again is harmless.
    pub fn refit(&mut self, scene: &Scene, tick: u64) {
        let Some(mut first) = self.stale_from.take() else { return };
        let due = self.schedule.clearings(tick);
        if due > self.done.clearings {
            let Self { entered, land, notices, schedule, .. } = std::mem::take(self);
            let done = Done { clearings: due, drops: Vec::new() };
            (*self, first) = (Self { entered, land, notices, schedule, done, ..Self::default() }, 0);
        }
        if self.engine.is_none() {
            let origin = origin_for(&scene.bodies);
            if std::mem::replace(&mut self.origin, origin) != origin {
                first = 0;
            }
        }
        let is_kept = |state: &BodyState| state.properties.group.is_some_and(|group| (group as usize) < first);
        self.arrivals.truncate(self.arrivals.partition_point(is_kept));
        self.crowded.retain(|&group| group < first);
        self.newcomers.forget_from(self.next_id());
        for (group, drops) in Vec::from_iter(self.schedule.drops(tick, first)) {
            self.drop_group(scene, group, drops, tick);
        }
        self.are_drops_final = false;
    }

    /// The scene's grids that are dropped at `tick`.
    pub fn groups_due(&self, tick: u64) -> Vec<usize> {
        self.schedule.drops(tick, 0).map(|(group, _)| group).collect()
    }

    /// Makes those of a grid's `drops` that are not final yet, until one does not fit.
    fn drop_group(&mut self, scene: &Scene, group: usize, drops: u32, tick: u64) {
        let bodies = &scene.bodies[group];
        for _ in self.done.drops.get(group).copied().unwrap_or(0)..drops {
            let cause = if let Some(cause) = self.lack_of_room(bodies.count()) {
                cause
            } else if self.crowded.len() >= MOST_CROWDED {
                format!("{MOST_CROWDED} grids before it were too crowded")
            } else if let Some(grid) = self.count_in(bodies, Some(group), self.origin, scene.seed) {
                self.arrivals.extend(grid);
                continue;
            } else {
                self.crowded.push(group);
                CROWDED.into()
            };
            return self.notices.add(tick, format!("`bodies.{group}` was not dropped: {cause}"));
        }
    }

    /// One drop of a grid, which is now among the newcomers. `None` if it is too crowded.
    fn count_in(&mut self, bodies: &Bodies, group: Option<usize>, origin: DVec3, seed: u64) -> Option<Vec<BodyState>> {
        let (properties, first) = (BodyProperties::of(bodies, group), self.next_id());
        let centre = properties.extras.hull.as_ref().map_or(DVec3::ZERO, |hull| Vec3::from(hull.centre()).into());
        let velocity = bodies.velocity.map(|speed| speed as f32);
        let grid = Vec::from_iter(bodies.places().zip(first..).map(|(place, id)| {
            let mut random = Purpose::Scatter.random(seed, 0).stream(id);
            let [x, z] = [(); 2].map(|()| random.between(-bodies.scatter, bodies.scatter));
            let position = self.land.place(place + DVec3::new(x, 0.0, z)) + centre - origin;
            BodyState { velocity, ..BodyState::at_rest(id, properties.clone(), position.as_vec3().into()) }
        }));
        self.newcomers.admit(&grid, self.engine.as_deref()).then_some(grid)
    }

    /// Why `count` more bodies do not fit, if they do not.
    fn lack_of_room(&self, count: u64) -> Option<String> {
        let present = self.len() as u64;
        (present + count > MOST_BODIES)
            .then(|| format!("there are {present} bodies, and {count} more would pass the limit of {MOST_BODIES}"))
    }

    /// Like [`RigidBodies::count_in`] for a call, which is told why not.
    fn make_room(&mut self, bodies: &Bodies, origin: DVec3, seed: u64) -> Result<Vec<BodyState>> {
        if let Some(cause) = self.lack_of_room(bodies.count()) {
            return Err(Error::input(format!("{cause}; clear the floor first")));
        }
        let (crowded, pairs) =
            (format!("{CROWDED}; space them out, or let the last drop fall first"), self.newcomers.pairs());
        let grid = self.count_in(bodies, None, origin, seed).ok_or_else(|| Error::input(crowded))?;
        let room = ensure_memory(Self::bytes_for(grid.len(), self.newcomers.pairs() - pairs));
        room.inspect_err(|_| self.newcomers.forget_from(self.next_id())).map(|()| grid)
    }

    /// Refuses one more drop of a scene's grid, if it would not fit now.
    pub fn try_drop(&mut self, bodies: &Bodies, seed: u64) -> Result<()> {
        self.make_room(bodies, self.origin, seed).map(|_| self.newcomers.forget_from(self.next_id()))
    }

    /// Refuses a scene whose first drops are too crowded, or whose bodies the memory cannot hold.
    pub fn check_opening(&self, scene: &Scene) -> Result<()> {
        if let Some(group) = self.crowded.first() {
            let hint = "raise `spacing`, lower `scatter`, or drop them at different places or times";
            return Err(Error::input(format!("`bodies.{group}`: {CROWDED}; {hint}")));
        }
        let dropped: u64 = scene.bodies.iter().map(|bodies| bodies.count() * bodies.times.len() as u64).sum();
        // Each one that lies on the ground makes a pair with it.
        let later = (dropped.min(MOST_BODIES) as usize).saturating_sub(self.len());
        ensure_memory(self.memory_bytes() + Self::bytes_for(later, later))
    }

    /// Takes out the engine, with every arrival in it. The caller puts it back.
    pub(super) fn engine_with_arrivals(&mut self, scene: &Scene) -> Box<Engine> {
        let mut engine = self.engine.take().unwrap_or_else(|| Box::new(Engine::new(scene, &self.land, self.origin)));
        self.handles.extend(self.arrivals.iter().map(|state| engine.insert(state)));
        self.entered += self.arrivals.len() as u64;
        self.awake += self.arrivals.len();
        self.states.extend(std::mem::take(&mut self.arrivals));
        engine
    }

    /// Makes the drops of the coming `tick` final, and lends the engine to `change`.
    pub(super) fn handle(&mut self, scene: &Scene, tick: u64, change: impl FnOnce(&mut Self, &mut Engine)) {
        if !std::mem::replace(&mut self.are_drops_final, true) {
            self.done.drops.clear();
            for (group, drops) in self.schedule.drops(tick, 0) {
                self.done.drops.resize(group, 0);
                self.done.drops.push(drops);
            }
        }
        let mut engine = self.engine_with_arrivals(scene);
        change(self, &mut engine);
        self.engine = Some(engine);
    }

    /// Drops a grid that is not the scene's. On an error nothing has changed.
    pub fn add(&mut self, scene: &Scene, tick: u64, bodies: &Bodies) -> Result<()> {
        let is_first = self.len() == 0;
        let origin = if is_first { origin_for(scene.bodies.iter().chain([bodies])) } else { self.origin };
        let grid = self.make_room(bodies, origin, scene.seed)?;
        if is_first {
            (self.engine, self.origin) = (None, origin);
        }
        self.arrivals.extend(grid);
        self.handle(scene, tick, |_, _| ());
        Ok(())
    }

    pub fn next_id(&self) -> u64 {
        self.entered + self.arrivals.len() as u64
    }

    /// Removes the body at `index` in the order of ids.
    pub fn remove(&mut self, scene: &Scene, tick: u64, index: usize) {
        self.handle(scene, tick, |bodies, engine| {
            bodies.newcomers.forget(bodies.states[index].id);
            engine.remove(bodies.handles.remove(index));
            bodies.awake -= usize::from(bodies.states.remove(index).awake);
        });
    }

    /// Wakes each body for whose place `velocity_at` has a velocity, and adds that to its own.
    pub fn strike(&mut self, scene: &Scene, tick: u64, velocity_at: impl Fn(DVec3) -> Option<Vec3>) {
        if self.len() == 0 {
            return;
        }
        self.handle(scene, tick, |bodies, engine| {
            for (state, &handle) in bodies.states.iter_mut().zip(&bodies.handles) {
                if let Some(change) = velocity_at(bodies.origin + Vec3::from(state.now.position).as_dvec3()) {
                    state.velocity = engine.add_velocity(handle, change).into();
                    bodies.awake += usize::from(!std::mem::replace(&mut state.awake, true));
                }
            }
        });
    }
}

fn ensure_memory(bytes: usize) -> Result<()> {
    memory::ensure_room(bytes as u64, "the bodies and their contacts", "use fewer, or space them further apart")
}

/// The middle of the drops, rounded so that scenes near zero keep their own numbers.
fn origin_for<'a>(grids: impl IntoIterator<Item = &'a Bodies>) -> DVec3 {
    const STEP: f64 = 128.0;
    let middle = Bounds::around(grids.into_iter().map(|bodies| bodies.at.into())).centre();
    ((middle / STEP).round() * STEP).with_y(0.0)
}
