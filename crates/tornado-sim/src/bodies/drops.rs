//! Bodies coming and going: the scene's drops and clearings, and a game's own calls.
//!
//! The scene's drops wait outside Rapier until the next tick, so the order of the changes to the scene between two
//! ticks cannot affect the result. A game's call admits them first.

use super::{BodyState, RigidBodies, engine::Engine, state::BodyProperties};
use crate::{
    scene::{Bodies, MOST_BODIES, Scene},
    support::{bounds::Bounds, random::Purpose, time::nearest_tick},
};
use glam::{DVec3, Vec3};

/// The scene's events of the coming tick that have been carried out for good.
#[derive(Clone, Default)]
pub(super) struct Done {
    pub clearings: u32,
    /// By group.
    pub drops: Vec<u32>,
}

impl RigidBodies {
    /// Does what the scene asks for at the start of `tick`: first a clearing, then drops. Doing so again is harmless.
    pub fn refit(&mut self, scene: &Scene, tick: u64) {
        let clearings = || scene.clear_times.iter().copied().map(nearest_tick);
        let due = clearings().filter(|&due| due == tick).count() as u32;
        if due > self.done.clearings {
            let (land, notices) = (self.land.clone(), std::mem::take(&mut self.notices));
            let done = Done { clearings: due, drops: Vec::new() };
            *self = Self { entered: self.entered, land, notices, done, ..Self::default() };
        }
        if self.engine.is_none() {
            self.origin = origin_for(&scene.bodies);
        }
        self.arrivals.clear();
        for (group, bodies) in scene.bodies.iter().enumerate() {
            for _ in self.done.drops.get(group).copied().unwrap_or(0)..bodies.drops_at(tick) {
                match self.lack_of_room(bodies.count()) {
                    Some(cause) => self.notices.add(tick, format!("`bodies.{group}` was not dropped: {cause}")),
                    None => self.drop_grid(bodies, Some(group), scene.seed),
                }
            }
        }
        let events = scene.bodies.iter().flat_map(|bodies| bodies.ticks()).chain(clearings());
        self.next_event = events.filter(|&due| due > tick).min();
    }

    fn drop_grid(&mut self, bodies: &Bodies, group: Option<usize>, seed: u64) {
        let (properties, first) = (BodyProperties::of(bodies, group), self.next_id());
        let velocity = bodies.velocity.map(|speed| speed as f32);
        self.arrivals.extend(bodies.places().zip(first..).map(|(place, id)| {
            let mut random = Purpose::Scatter.random(seed, 0).stream(id);
            let [x, z] = [(); 2].map(|()| random.between(-bodies.scatter, bodies.scatter));
            let position = self.land.place(place + DVec3::new(x, 0.0, z)) - self.origin;
            BodyState { velocity, ..BodyState::at_rest(id, properties, position.as_vec3().into()) }
        }));
    }

    /// Why `count` more bodies do not fit, if they do not.
    pub fn lack_of_room(&self, count: u64) -> Option<String> {
        let present = self.len() as u64;
        (present + count > MOST_BODIES)
            .then(|| format!("there are {present} bodies, and {count} more would pass the limit of {MOST_BODIES}"))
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
    fn handle(&mut self, scene: &Scene, tick: u64, change: impl FnOnce(&mut Self, &mut Engine)) {
        self.done.drops = scene.bodies.iter().map(|bodies| bodies.drops_at(tick)).collect();
        let mut engine = self.engine_with_arrivals(scene);
        change(self, &mut engine);
        self.engine = Some(engine);
    }

    /// Drops a grid that is not the scene's, for which there must be room.
    pub fn add(&mut self, scene: &Scene, tick: u64, bodies: &Bodies) {
        if self.len() == 0 {
            (self.engine, self.origin) = (None, origin_for(scene.bodies.iter().chain([bodies])));
        }
        self.drop_grid(bodies, None, scene.seed);
        self.handle(scene, tick, |_, _| ());
    }

    pub fn next_id(&self) -> u64 {
        self.entered + self.arrivals.len() as u64
    }

    /// Removes the body at `index` in the order of ids.
    pub fn remove(&mut self, scene: &Scene, tick: u64, index: usize) {
        self.handle(scene, tick, |bodies, engine| {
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

/// The middle of the drops, rounded so that scenes near zero keep their own numbers.
fn origin_for<'a>(grids: impl IntoIterator<Item = &'a Bodies>) -> DVec3 {
    const STEP: f64 = 128.0;
    let middle = Bounds::around(grids.into_iter().map(|bodies| bodies.at.into())).centre();
    ((middle / STEP).round() * STEP).with_y(0.0)
}
