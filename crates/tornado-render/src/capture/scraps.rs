//! Leaves, splinters, shingles and insulation. They are thrown off by real breaks and carried by the real wind, but are
//! for the eye alone: they touch only the ground, and no world knows of them.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use tornado_sim::{Break, Cube, Part, Surface, TICK_SECONDS, World};

use super::winds_at;
use crate::frame::components::ComponentInstance;
use crate::random::random;
use crate::view::palette::{self, Rgb};
use crate::view::shot::{Culler, Shot};

/// So many are in the air at once, and so many lie on the ground before the oldest are forgotten.
const MOST_ALOFT: usize = 12_000;
const MOST_LYING: usize = 60_000;
/// They move in steps of up to so many ticks, and those on the ground look at the wind once in so many.
const STEP_TICKS: u64 = 2;
const REVIEW_TICKS: usize = 25;
/// A wind at a metre's height of this many times its speed of fall picks one up.
const LIFTING: f32 = 9.0;
/// In seconds: how long an arc lasts, in which no other starts.
const ARCING: f64 = 1.0;
const SPLINTER: Rgb = [214, 184, 134];
/// Of what a vortex has picked up from the ground.
const LITTER: [Rgb; 5] = [[74, 60, 44], [96, 78, 52], [58, 74, 36], [46, 44, 42], [150, 126, 88]];

/// What one break throws off.
struct Kind {
    count: f32,
    /// In metres, and in m/s.
    size: Vec2,
    fall: f32,
    is_raw: bool,
}

impl Kind {
    fn of(surface: Surface) -> Self {
        let (count, size, fall, is_raw) = match surface {
            Surface::Shingles | Surface::Gravel => (7.0, [0.3, 0.55], 7.0, false),
            Surface::Siding | Surface::Metal => (4.0, [0.17, 1.2], 5.5, false),
            Surface::Brick => (14.0, [0.1, 0.22], 25.0, false),
            Surface::Window => (12.0, [0.12, 0.22], 12.0, false),
            Surface::Insulation => (40.0, [0.25, 0.35], 2.5, false),
            Surface::Leaves => (45.0, [0.16, 0.26], 2.5, false),
            Surface::Bark => (8.0, [0.08, 0.35], 8.0, false),
            Surface::Paint => (2.0, [0.25, 0.4], 7.0, false),
            _ => (2.5, [0.05, 0.55], 9.0, true),
        };
        Self { count, size: size.into(), fall, is_raw }
    }
}

#[derive(Clone, Copy)]
struct Scrap {
    position: DVec3,
    velocity: Vec3,
    half: Vec2,
    fall: f32,
    colour: Rgb,
    seed: u32,
    /// The tick in which it was thrown off, or last landed.
    since: u64,
}

#[derive(Default)]
pub(crate) struct Scraps {
    ticks: u64,
    aloft: Vec<Scrap>,
    /// In the order in which they landed.
    lying: VecDeque<Scrap>,
    /// How many have been made, and how many of those that lie have looked at the wind.
    made: u32,
    reviewed: usize,
    /// As in [`Weather`](crate::frame::weather::Weather).
    pub arc: Option<(DVec3, f64)>,
}

impl Scraps {
    /// Follows the world's last run. What was thrown off after a tick that it has gone back to is forgotten.
    pub fn record(&mut self, world: &World) {
        let (earlier, now) = (std::mem::replace(&mut self.ticks, world.ticks()), world.ticks());
        if now < earlier {
            self.aloft.clear();
            self.lying.retain(|scrap| scrap.since <= now);
        } else if now > earlier {
            let elapsed = (now - earlier).min(10 * STEP_TICKS);
            (0..elapsed).step_by(STEP_TICKS as usize).for_each(|done| self.fly(world, STEP_TICKS.min(elapsed - done)));
            self.pick_up(world, elapsed as usize);
            world.breaks().iter().for_each(|event| self.throw_off(world, event));
        }
    }

    fn throw_off(&mut self, world: &World, event: &Break) {
        let Some(component) = world.component_as_built(event.bar) else { return };
        let (kind, seconds) = (Kind::of(component.surface), event.tick as f64 * TICK_SECONDS);
        if component.part == Part::Wire {
            self.arc = self
                .arc
                .filter(|&(_, start)| (start..start + ARCING).contains(&seconds))
                .or(Some((event.position.into(), seconds)));
            return;
        }
        // Fewer are made as the air fills, so that late breaks still get some.
        let count =
            kind.count * (2.0 - 2.0 * self.aloft.len() as f32 / MOST_ALOFT as f32).min(1.0) + random([self.made, 0, 0]);
        for _ in 0..count as u32 {
            self.made = self.made.wrapping_add(1);
            let chance = |salt: u32| Vec3::from([0, 1, 2].map(|axis| random([self.made, axis, salt]))) - 0.5;
            let (offset, [size, shade, fall]) =
                (chance(1) * Vec3::from(component.extents), (chance(2) * 0.7 + 1.0).to_array());
            let colour = if kind.is_raw { SPLINTER } else { palette::bytes(component.colour) };
            self.aloft.push(Scrap {
                position: DVec3::from(event.position) + (Quat::from_array(component.rotation) * offset).as_dvec3(),
                velocity: chance(3) * 8.0 + Vec3::Y * 3.0,
                half: kind.size * size / 2.0,
                fall: kind.fall * fall,
                colour: colour.map(|part| (f32::from(part) * shade.sqrt()) as u8),
                seed: self.made,
                since: event.tick,
            });
        }
    }

    fn fly(&mut self, world: &World, ticks: u64) {
        let (seconds, gravity) = ((ticks as f64 * TICK_SECONDS) as f32, world.scene().gravity as f32);
        let mut winds = winds_at(world, self.aloft.iter().map(|scrap| scrap.position)).into_iter();
        self.aloft.retain_mut(|scrap| {
            // Its flutter is a wind of its own, which changes a few times a second.
            let flutter = Vec3::from([0, 1, 2].map(|axis| random([scrap.seed, (self.ticks / 12) as u32, axis]))) - 0.5;
            let wind = winds.next().unwrap_or_default();
            let headwind = wind + flutter * (0.3 * wind.length() + 2.0) - scrap.velocity;
            let drag = headwind.length() * 9.81 / (scrap.fall * scrap.fall) * seconds;
            scrap.velocity += headwind * (drag / (1.0 + drag)) - Vec3::Y * gravity * seconds;
            scrap.position += (scrap.velocity * seconds).as_dvec3();
            let ground = world.ground_height(scrap.position.xz().into());
            if scrap.position.y <= ground {
                let height = 0.03 + 0.03 * f64::from(random([scrap.seed, 0, 4]));
                self.lying.push_back(Scrap {
                    position: scrap.position.with_y(ground + height),
                    since: self.ticks,
                    ..*scrap
                });
            }
            scrap.position.y > ground
        });
        self.lying.drain(..self.lying.len().saturating_sub(MOST_LYING));
    }

    fn pick_up(&mut self, world: &World, ticks: usize) {
        let first = if self.reviewed < self.lying.len() { self.reviewed } else { 0 };
        let due = first..self.lying.len().min(first + (self.lying.len() * ticks).div_ceil(REVIEW_TICKS));
        let winds = winds_at(world, self.lying.range(due.clone()).map(|scrap| scrap.position + DVec3::Y));
        self.reviewed = due.end;
        for (index, wind) in due.zip(winds).rev() {
            // The grass holds on to some, which mark the storm's path.
            let is_lifted =
                wind.length() > LIFTING * self.lying[index].fall && !self.lying[index].seed.is_multiple_of(3);
            if is_lifted && self.aloft.len() < MOST_ALOFT / 2 {
                let scrap = self.lying.swap_remove_back(index).expect("it is in range");
                self.aloft.push(Scrap { velocity: 0.3 * wind + Vec3::Y * 0.2 * wind.length(), ..scrap });
            }
        }
    }

    /// Adds those that a shot can make out.
    pub fn read(&self, shot: &Shot, culler: &Culler, origin: DVec3, instances: &mut Vec<ComponentInstance>) {
        let (eye, seconds) = (shot.camera.eye(), self.ticks as f64 * TICK_SECONDS);
        let reach = f64::from(shot.size[1]) / shot.spread().y / shot.look.quality.thinnest_bar();
        let is_seen = |it: &&Scrap| {
            it.position.distance(eye) < reach * f64::from(it.half.element_product().sqrt())
                && culler.sees([it.position; 2])
        };
        instances.extend(self.aloft.iter().filter(is_seen).map(
            |&Scrap { position, velocity, half, colour, seed, .. }| {
                let at = (position - origin).as_vec3();
                ComponentInstance::scrap(
                    [at - velocity * TICK_SECONDS as f32, at],
                    tumble(seed, seconds),
                    half,
                    colour,
                    seed,
                )
            },
        ));
        instances.extend(self.lying.iter().filter(is_seen).map(|&Scrap { position, half, colour, seed, .. }| {
            let [turn, tilt] = [5, 6].map(|salt| random([seed, 0, salt]));
            let rotation = Quat::from_rotation_y(TAU * turn) * Quat::from_rotation_x(0.25 * tilt - FRAC_PI_2);
            ComponentInstance::scrap([(position - origin).as_vec3(); 2], [rotation; 2], half, colour, seed)
        }));
    }
}

/// How a scrap was turned a tick ago, and how it is now.
fn tumble(seed: u32, seconds: f64) -> [Quat; 2] {
    let axis = (Vec3::from([0, 1, 2].map(|part| random([seed, part, 8]))) - 0.5).normalize_or(Vec3::Y);
    let angle = |seconds: f64| ((9.0 * seconds + f64::from(seed % 1024)) % std::f64::consts::TAU) as f32;
    [seconds - TICK_SECONDS, seconds].map(|seconds| Quat::from_axis_angle(axis, angle(seconds)))
}

/// One of a vortex's cubes, as the litter that it stands for.
pub(crate) fn litter(cube: &Cube, index: u32, origin: DVec3, seconds: f64) -> ComponentInstance {
    let (places, slenderness) = ([cube.previous, cube.position], 1.0 + 1.5 * random([index, 0, 9]));
    let (half, colour) =
        (Vec2::new(slenderness.recip(), slenderness) * cube.edge * 0.55, LITTER[index as usize % LITTER.len()]);
    ComponentInstance::scrap(
        places.map(|at| (DVec3::from(at) - origin).as_vec3()),
        tumble(index, seconds),
        half,
        colour,
        index,
    )
}
