//! Hearing the simulation as it plays.

use tornado_export::sound::Sound;
use tornado_render::Camera;
use tornado_sim::World;

use crate::run::speaker::Queue;

pub struct Listener {
    queue: Queue,
    camera: Camera,
    /// Of the playback.
    speed: f64,
    /// With the tick that it has heard.
    sound: Option<(Sound, u64)>,
}

impl Listener {
    /// The same one, if there is one, at a new place.
    pub fn moved(earlier: Option<Self>, queue: Queue, camera: Camera, speed: f64) -> Self {
        Self { queue, camera, speed, sound: earlier.and_then(|it| it.sound) }
    }

    /// Call it after each tick that is played. After a jump in time it starts afresh.
    pub fn hear(&mut self, world: &World) {
        let going_on = self.sound.take().filter(|(_, tick)| tick + 1 == world.ticks());
        let mut sound = going_on.map_or_else(|| Sound::new(world.seconds()), |(sound, _)| sound);
        self.queue.push(&sound.listen(world, &self.camera, self.speed));
        self.sound = Some((sound, world.ticks()));
    }
}
