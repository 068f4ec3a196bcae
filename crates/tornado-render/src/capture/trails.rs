//! Trails behind the bodies in a lerp vortex, in the colours of its pull and its push.

use std::collections::VecDeque;

use glam::DVec3;
use tornado_sim::World;
use tornado_sim::scene::Wind;

use crate::frame::boxes::BoxInstance;
use crate::view::palette::{Rgb, TRAILS};

/// A trail is so many ticks long, and about so many bodies have one.
const TICKS: u64 = 16;
const MOST_BODIES: usize = 300;
/// In metres, at the body's end.
const THICKNESS: f32 = 0.13;

/// A body's way through one tick.
struct Leg {
    tick: u64,
    ends: [DVec3; 2],
    colour: Rgb,
}

#[derive(Default)]
pub(super) struct Trails(VecDeque<Leg>);

impl Trails {
    /// Call it after every tick.
    pub fn record(&mut self, world: &World) {
        let (tick, centres) = (world.ticks(), Vec::from_iter(world.lerp_centres()));
        self.0.retain(|leg| leg.tick < tick && leg.tick + TICKS > tick);
        let stride = world.bodies().len().div_ceil(MOST_BODIES).next_power_of_two() as u64;
        for body in world.bodies().take_while(|_| !centres.is_empty()).filter(|it| it.awake && it.id % stride == 0) {
            let ends = [body.previous, body.position].map(DVec3::from);
            let distances = centres.iter().map(|it| (ends[0].distance(it.previous.into()), it.tornado));
            let Some((distance, tornado)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let Wind::Lerp(lerp) = &world.scene().tornadoes[tornado].wind else { continue };
            let force = lerp.force_at(distance);
            self.0.extend((force != 0.0).then_some(Leg { tick, ends, colour: TRAILS[usize::from(force < 0.0)].0 }));
        }
    }

    /// They thin out with age.
    pub fn strokes(&self, now: u64, origin: DVec3) -> impl Iterator<Item = BoxInstance> {
        self.0.iter().filter(move |leg| leg.tick < now && leg.tick + TICKS > now).map(move |leg| {
            let youth = 1.0 - (now - leg.tick) as f32 / TICKS as f32;
            BoxInstance::stroke(leg.ends.map(|end| end - origin), THICKNESS * youth, leg.colour)
        })
    }
}
