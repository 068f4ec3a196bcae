//! Moving rigid bodies from a game.

use super::World;
use crate::{
    Error, Result,
    scene::{Action, BodyChange, Command},
    support::{floats::StandardFloats, time::TICK_SECONDS},
};
use glam::{DQuat, DVec3, Quat, Vec3};

impl World {
    /// Puts a body somewhere at once. It meets nothing on the way. `rotation` is a quaternion, as `[x, y, z, w]`.
    pub fn set_body_pose(&mut self, id: u64, position: [f64; 3], rotation: [f32; 4]) -> Result<()> {
        self.change_body(BodyChange {
            id,
            at: Some(position),
            rotation: Some(rotation.map(f64::from)),
            ..Default::default()
        })
    }

    /// Sets a body's velocity in m/s, and its angular velocity about the world's axes in radians a second.
    pub fn set_body_velocity(&mut self, id: u64, velocity: [f32; 3], spin: [f32; 3]) -> Result<()> {
        let [velocity, spin] = [velocity, spin].map(|vector| Some(vector.map(f64::from)));
        self.change_body(BodyChange { id, velocity, spin, ..Default::default() })
    }

    /// Gives a body an impulse in N·s, at a place in the world or else at its centre.
    pub fn apply_impulse(&mut self, id: u64, impulse: [f32; 3], at: Option<[f64; 3]>) -> Result<()> {
        self.change_body(BodyChange { id, impulse: Some(impulse.map(f64::from)), impulse_at: at, ..Default::default() })
    }

    /// Gives a body the velocity that takes it to a pose in so many `seconds`, or in one tick if that is longer.
    ///
    /// Call this in each frame to make a [kinematic](crate::scene::Bodies::kinematic) body follow your own object.
    ///
    /// ```
    /// use tornado_sim::{Scene, World};
    ///
    /// let mut world = World::new(&Scene::from_toml(
    ///     "version = 2
    ///     solver.kind = 'physical'
    ///     structure = [{ kind = 'house' }]
    ///     bodies = [{ sides = [1.8, 1.4, 4.5], kinematic = true, at = [0, 0.8, -10] }]",
    /// )?)?;
    /// world.move_body(0, [0.0, 0.8, -2.0], [0.0, 0.0, 0.0, 1.0], 1.0)?;
    /// world.run(50);
    /// assert!(world.counts().breaks > 0 && world.impulse_on(0)[2] < -100.0);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn move_body(&mut self, id: u64, position: [f64; 3], rotation: [f32; 4], seconds: f64) -> Result<()> {
        let _floats = StandardFloats::enter();
        let rotation = rotation.map(f64::from);
        BodyChange { at: Some(position), rotation: Some(rotation), ..Default::default() }.check()?;
        if !(0.0..=1e9).contains(&seconds) {
            return Err(Error::input(format!("a body cannot take {seconds} s to move; give a time from 0 to 1e9 s")));
        }
        let (now, rate) = (self.bodies.state(self.find_body(id)?).now, seconds.max(TICK_SECONDS).recip());
        let turn = DQuat::from_array(rotation).normalize() * Quat::from_array(now.rotation).as_dquat().inverse();
        let velocity = (DVec3::from(position) - DVec3::from(self.bodies.to_world(now.position))) * rate;
        let spin = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() * rate;
        self.set_body_velocity(id, velocity.clamp_length_max(1e6).as_vec3().into(), spin.as_vec3().into())
    }

    /// The impulse in N·s that a kinematic body took in the last call to `step`, `run` or `advance`, from all that it
    /// pushed, broke or was hit by. It is zero for any other body, whose velocity shows what it took.
    pub fn impulse_on(&self, id: u64) -> [f32; 3] {
        self.recent_impulses.get(&id).copied().unwrap_or_default().into()
    }

    pub(super) fn add_up_impulses(&mut self) {
        for (id, impulse) in self.bodies.impulses_on_kinematic() {
            let proxy = self.proxies.binary_search_by_key(&id, |proxy| proxy.id).ok();
            *self.recent_impulses.entry(id).or_default() +=
                impulse + proxy.map_or(Vec3::ZERO, |it| self.proxies[it].answer.impulse);
        }
    }

    fn change_body(&mut self, change: BodyChange) -> Result<()> {
        self.command(Command::Act(Action::ChangeBody(Box::new(change))))
    }

    pub(super) fn change_body_now(&mut self, change: &BodyChange) -> Result<()> {
        let index = self.find_body(change.id)?;
        self.bodies.change(&self.scene, self.ticks, index, change);
        Ok(())
    }

    pub(super) fn find_body(&self, id: u64) -> Result<usize> {
        let missing = || Error::input(format!("there is no body {id}; it may have been removed already"));
        self.bodies.index_of(id).ok_or_else(missing)
    }
}
