//! The world's rigid bodies: views of them, and the calls that drop and clear them.

use super::World;
use crate::{
    Error, Result,
    scene::{Action, Bodies, Command, Hull, Scene, Shape},
    support::{bounds::Bounds, floats::StandardFloats, time::nearest_tick},
};
use glam::{DVec3, Quat};
use std::{ops::Range, sync::Arc};

const PAD_WIDTH: f64 = 3.5;

/// Single precision places a body to a millimetre within half of this.
const WIDEST_SPREAD: f64 = 16_000.0;

/// A rigid body as it is now. Lengths are in metres, and quaternions are `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its id. Bodies are numbered as they are dropped, and one that has been stepped never gives its id to another.
    pub id: u64,
    /// The place of its grid in [`Scene::bodies`], or `None` if [`World::add_bodies`] made it.
    pub group: Option<usize>,
    /// Its shape. A cylinder or a capsule lies along its own y axis. For a hull, see [`World::body_hull`].
    pub shape: Shape,
    /// Its centre of mass.
    pub position: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// How it is turned.
    pub rotation: [f32; 4],
    /// How it was turned a tick ago.
    pub previous_rotation: [f32; 4],
    /// Its velocity, in m/s.
    pub velocity: [f32; 3],
    /// Its angular velocity about the world's axes, in radians a second.
    pub spin: [f32; 3],
    /// Its longest edge, its diameter or its whole height.
    pub size: f32,
    /// The sides of the box around its centre that fits it, along its own axes.
    pub extents: [f32; 3],
    /// Its mass, in kilograms.
    pub mass: f32,
    /// The colour to draw it in: sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// Whether it is being stepped.
    pub awake: bool,
    /// Whether it keeps its velocity whatever it meets.
    pub kinematic: bool,
    /// The [`Bodies::tag`] that it was given, or zero.
    pub tag: u64,
}

impl Body {
    /// Its centre and rotation `fraction` of the way from the previous tick to this one.
    pub fn pose_at(&self, fraction: f32) -> ([f64; 3], [f32; 4]) {
        let position = DVec3::from(self.previous).lerp(self.position.into(), fraction.into());
        let rotation = Quat::from_array(self.previous_rotation).lerp(Quat::from_array(self.rotation), fraction);
        (position.into(), rotation.into())
    }
}

/// A white square on the ground. A click on it should call [`World::drop_bodies`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pad {
    /// The place of its grid in [`Scene::bodies`].
    pub group: usize,
    /// Its middle, as `[x, z]`.
    pub centre: [f64; 2],
    /// Its side, in metres.
    pub width: f64,
    /// The shape of its bodies.
    pub shape: Shape,
    /// The colour of its bodies: sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// How many bodies it drops.
    pub count: u64,
}

impl Pad {
    /// Whether it covers the place `[x, z]`.
    pub fn contains(&self, place: [f64; 2]) -> bool {
        (0..2).all(|axis| (place[axis] - self.centre[axis]).abs() <= self.width / 2.0)
    }
}

impl World {
    /// Every rigid body, in the order of its id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Body> {
        (0..self.bodies.len()).map(|index| self.view_body(index))
    }

    /// The body with this id, unless it has been removed.
    pub fn body(&self, id: u64) -> Option<Body> {
        self.bodies.index_of(id).map(|index| self.view_body(index))
    }

    /// The shape of the body with this id, if that is a hull. Bodies that were dropped together share one.
    pub fn body_hull(&self, id: u64) -> Option<&Arc<Hull>> {
        self.bodies.state(self.bodies.index_of(id)?).properties.extras.hull.as_ref()
    }

    fn view_body(&self, index: usize) -> Body {
        let state = self.bodies.state(index);
        Body {
            id: state.id,
            group: state.properties.group.map(|group| group as usize),
            shape: state.properties.shape,
            position: self.bodies.to_world(state.now.position),
            previous: self.bodies.to_world(state.before.position),
            rotation: state.now.rotation,
            previous_rotation: state.before.rotation,
            velocity: state.velocity,
            spin: state.spin,
            size: state.properties.size,
            extents: state.properties.extents(),
            mass: state.properties.mass,
            colour: state.properties.colour,
            awake: state.awake,
            kinematic: state.properties.extras.is_kinematic,
            tag: state.properties.extras.tag,
        }
    }

    /// The white squares.
    pub fn pads(&self) -> impl Iterator<Item = Pad> {
        self.scene.bodies.iter().enumerate().filter_map(|(group, bodies)| {
            let (shape, colour, count) = (bodies.shape, bodies.paint(), bodies.count());
            Some(Pad { group, centre: bodies.pad?, width: PAD_WIDTH, shape, colour, count })
        })
    }

    /// Drops the grid at `group` in [`Scene::bodies`] now, and says how many bodies that made.
    ///
    /// The time is added to the grid's `times`, so [`World::take`] replays the drop. A drop that would pass the limit
    /// of 100,000 bodies, or crowd too many into one another, is refused, and changes nothing.
    pub fn drop_bodies(&mut self, group: usize) -> Result<u64> {
        let (groups, seconds) = (self.scene.bodies.len(), self.seconds());
        let bodies = self.scene.bodies.get(group).ok_or_else(|| {
            Error::input(format!("there is no `bodies.{group}`; the scene has {groups}, numbered from 0"))
        })?;
        let count = bodies.count();
        let _floats = StandardFloats::enter();
        self.bodies.try_drop(bodies, self.scene.seed)?;
        self.set(&format!("bodies.{group}.times.{}", bodies.times.len()), &format!("{seconds:.2}"))?;
        Ok(count)
    }

    /// Drops a grid of bodies now, and returns their ids, which are final. Its `times` and `pad` are not used.
    ///
    /// The grid does not join the scene, so this may be called in every frame.
    ///
    /// ```
    /// use tornado_sim::{Scene, World, scene::Bodies};
    ///
    /// let (mut world, mut ball) = (World::new(&Scene::default())?, Bodies::default());
    /// ball.velocity = [10.0, 5.0, 0.0];
    /// let id = world.add_bodies(&ball)?.start;
    /// world.run(50);
    /// assert!(world.body(id).unwrap().position[0] > 5.0);
    /// world.remove_body(id)?;
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn add_bodies(&mut self, bodies: &Bodies) -> Result<Range<u64>> {
        let once = Bodies { times: Vec::new(), pad: None, ..bodies.clone() };
        self.command(Command::Act(Action::AddBodies(Box::new(once))))?;
        Ok(self.bodies.next_id() - bodies.count()..self.bodies.next_id())
    }

    pub(super) fn add_bodies_now(&mut self, bodies: &Bodies) -> Result<()> {
        self.bodies.add(&self.scene, self.ticks, bodies)
    }

    /// Removes one body, and wakes what rested on it.
    pub fn remove_body(&mut self, id: u64) -> Result<()> {
        self.command(Command::Act(Action::RemoveBody { id }))
    }

    pub(super) fn remove_body_now(&mut self, id: u64) -> Result<()> {
        let index = self.find_body(id)?;
        self.bodies.remove(&self.scene, self.ticks, index);
        Ok(())
    }

    /// Removes every body. The time is added to [`Scene::clear_times`], so [`World::take`] replays this.
    pub fn clear_bodies(&mut self) -> Result<()> {
        if self.bodies.len() == 0 {
            return Ok(());
        }
        // A scene clears before it drops, so what was dropped since the last tick must never have been.
        for group in self.bodies.groups_due(self.ticks).into_iter().rev() {
            let times = &self.scene.bodies[group].times;
            let others: Vec<f64> = times.iter().copied().filter(|&time| nearest_tick(time) != self.ticks).collect();
            self.set(&format!("bodies.{group}.times"), &format!("{others:?}"))?;
        }
        self.set(&format!("clear_times.{}", self.scene.clear_times.len()), &format!("{:.2}", self.seconds()))
    }

    /// The box around the grids, the pads, the walls and the floor.
    pub(super) fn arena_bounds(&self) -> Bounds {
        let (Scene { bodies, floor, .. }, walls) = (&self.scene, self.walls());
        let pads = Bounds::around(self.pads().map(|pad| DVec3::new(pad.centre[0], 0.0, pad.centre[1])));
        let boxes = bodies.iter().map(|bodies| bodies.bounds()).chain(walls.iter().map(|wall| wall.bounds()));
        boxes.chain(floor.iter().map(|floor| floor.bounds())).fold(pads, Bounds::union)
    }

    pub(super) fn doubts_about_bodies(&self) -> impl Iterator<Item = String> {
        let grids = self.scene.bodies.iter().map(|bodies| bodies.bounds());
        let spread = grids.fold(Bounds::EMPTY, Bounds::union).size().max_element();
        let coarse = (spread > WIDEST_SPREAD)
            .then(|| format!("the bodies are spread over {:.0} km, so the outer ones move coarsely", spread / 1000.0));
        let each = self.scene.bodies.iter().enumerate().flat_map(|(group, bodies)| {
            let off_floor = self.scene.floor.as_ref().is_some_and(|floor| {
                let under = glam::DVec2::new(bodies.at[0], bodies.at[2]);
                floor.bounds().nearest(under) != under
            });
            let doubts = [
                (self.land.altitude(self.land.place(bodies.bounds().centre().with_y(bodies.bounds().low.y))) < -1e-3)
                    .then_some("starts partly under the ground; `at` is a centre"),
                (bodies.times.is_empty() && bodies.pad.is_none()).then_some("has no `times` and no `pad` to drop it"),
                off_floor.then_some("is centred past the floor's edge"),
            ];
            doubts.into_iter().flatten().map(move |doubt| format!("`bodies.{group}` {doubt}"))
        });
        coarse.into_iter().chain(each)
    }
}
