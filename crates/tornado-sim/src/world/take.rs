//! Changing a running world, and getting back the scene that does the same.

use super::World;
use crate::{
    Error, Result,
    scene::{Assignment, Camera, Command, Edit, Scene, Steering, TimedKey, Tornado, parse_value},
    support::floats::StandardFloats,
};
use serde::Serialize;

impl World {
    /// Changes a setting from the next tick on, as [`Scene::set`] does. The seed, the structures, the walls, the
    /// floor and the kind of solver are fixed, and a change to a grid of bodies applies to its later drops.
    ///
    /// A change to gravity or to the solver wakes everything. The scene's later keys for this setting are dropped.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.glide(key, value, 0.0)
    }

    /// Like [`World::set`], but a number or a list of numbers gets to its new value steadily, over `seconds`.
    pub fn glide(&mut self, key: &str, value: &str, seconds: f64) -> Result<()> {
        if !(0.0..=1e9).contains(&seconds) {
            return Err(Error::input(format!("`{key}` cannot glide for {seconds} s; give a time from 0 to 1e9 s")));
        }
        let _floats = StandardFloats::enter();
        let to = parse_value(value).map_err(|error| error.at(format_args!("`{key}`")))?;
        let over = (seconds > 0.0).then_some(seconds);
        self.command(Command::Edit(Edit::Set(Assignment { setting: key.into(), to, over, from: None, ease: None })))
    }

    /// Adds a tornado after the others, and returns its place in [`Scene::tornadoes`].
    ///
    /// Its path and its fading in are timed from the start of the scene, not from now.
    pub fn add_tornado(&mut self, tornado: &Tornado) -> Result<usize> {
        let index = self.scene.tornadoes.len();
        self.put(format!("tornado.{index}"), tornado).map(|()| index)
    }

    /// Sends a tornado from where it is straight to the place `[x, z]` at `speed` m/s, to wait there. This takes the
    /// place of its path, and may be called in every frame.
    ///
    /// ```
    /// use tornado_sim::{Scene, World};
    ///
    /// let mut world = World::new(&Scene::open("town")?)?;
    /// world.steer_tornado(0, [-10.0, 20.0], 30.0)?;
    /// world.run(100);
    /// assert_eq!(world.funnels().next().unwrap().position[2], 20.0);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn steer_tornado(&mut self, index: usize, target: [f64; 2], speed: f64) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (tornadoes, start) = (&self.scene.tornadoes, self.seconds());
        tornadoes.get(index).ok_or_else(|| {
            Error::input(format!("there is no `tornado.{index}`; the scene has {}, numbered from 0", tornadoes.len()))
        })?;
        let points = [self.weather.place(&self.scene, index, self.ticks), target];
        self.command(Command::Edit(Edit::Steer(Steering { tornado: index, points, speed, start })))
    }

    fn put(&mut self, key: String, value: &impl Serialize) -> Result<()> {
        let to = toml::Value::try_from(value).map_err(|error| Error::input(format!("`{key}`: {error}")))?;
        self.command(Command::Edit(Edit::Set(Assignment { setting: key, to, over: None, from: None, ease: None })))
    }

    /// Takes a tornado away. Those after it move up by one.
    pub fn remove_tornado(&mut self, index: usize) -> Result<()> {
        self.command(Command::Edit(Edit::RemoveTornado(index)))
    }

    /// The scene that plays this run again, to the bit: the first settings, with every change since as a timed key.
    ///
    /// Fails after 100,000 changes. Version 1 has no keys that cut, strike, or add or remove a structure or a single
    /// body, so its worlds fail after such a call too.
    pub fn take(&self) -> Result<Scene> {
        self.script.take(&self.scene)
    }

    /// The keys of its take, done and to come, in the order of time.
    #[doc(hidden)]
    pub fn timed_keys(&self) -> impl Iterator<Item = TimedKey> {
        self.script.timed_keys()
    }

    /// Gives up [`World::take`], so that later changes are not kept. That spares a game which steers in every frame
    /// the record's memory, and its place in each snapshot. In version 1 it is in each checkpoint too.
    pub fn stop_recording(&mut self) {
        self.script.stop_recording();
    }

    /// Like [`World::restore`], but the changes made since the checkpoint stay in the take, and happen again on time.
    ///
    /// A checkpoint from another take is simply restored.
    ///
    /// ```
    /// # let mut world = tornado_sim::World::new(&tornado_sim::Scene::open("town")?)?;
    /// let start = world.checkpoint();
    /// world.run(10);
    /// world.set("gravity", "5")?;
    /// world.rewind(&start)?;
    /// assert_eq!(world.scene().gravity, 25.0);
    /// world.run(10);
    /// assert_eq!(world.scene().gravity, 5.0);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn rewind(&mut self, checkpoint: &[u8]) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.swap_in(checkpoint, true)?;
        self.play_keys();
        Ok(())
    }

    /// The scene's camera, `fraction` of the way from the previous tick to this one.
    pub fn camera_at(&self, fraction: f32) -> Camera {
        self.script.camera_at(&self.scene, self.ticks as f64 - 1.0 + f64::from(fraction))
    }
}
