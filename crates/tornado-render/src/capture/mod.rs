//! Reads a world into frames. No other module of this crate sees a world.
#![allow(clippy::disallowed_types)]

mod camera;
mod chunks;
mod colours;
mod guides;
mod scraps;
mod solids;
mod track;
mod trails;
mod wind;

use glam::{DVec2, DVec3};
use tornado_sim::World;
use tornado_sim::scene::Wind;
use web_time::Instant;

use self::chunks::Chunks;
pub use self::guides::outline;
use self::scraps::Scraps;
use self::track::Track;
use self::trails::Trails;
pub use self::wind::winds_at;
use crate::frame::boxes::BoxInstance;
use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;
use crate::frame::weather::Weather;
use crate::frame::{Backdrop, Frame};
use crate::view::legend::Legend;
use crate::view::look::Style;
use crate::view::palette::{Colouring, Materials};
use crate::view::shot::Shot;

/// The origin moves in steps of this many metres. The ground's pattern repeats over it, so a step cannot be seen.
const ORIGIN_STEP: f64 = 4096.0;

/// Makes the frames of one world for one renderer. It remembers what it has sent, but keeps no copy of it.
#[derive(Default)]
pub struct Capture {
    frames: u64,
    origin: DVec3,
    /// [`Backdrop::town`], and how many structures the scene had then.
    town: (Option<[DVec2; 2]>, usize),
    chunks: Chunks,
    track: Track,
    scraps: Scraps,
    trails: Trails,
}

impl Capture {
    /// Notes where the tornadoes are, for the scar, and what has broken, for the scraps. Call it after each run of up to
    /// five ticks, whether or not they are drawn, and after every tick for unbroken trails.
    pub fn record_track(&mut self, world: &World) {
        self.track.record(world);
        self.trails.record(world);
        self.scraps.record(world);
    }

    /// Like [`Capture::record_track`], for the scar alone, which costs next to nothing.
    pub fn record_scar(&mut self, world: &World) {
        self.track.record(world);
    }

    /// One for a new renderer, which has only this one's scar.
    pub fn afresh(&self) -> Self {
        Self { track: self.track.unsent(), ..Self::default() }
    }

    /// Call this when the world has been changed at a tick that it went back to.
    pub fn forget_track_after(&mut self, tick: u64) {
        self.track.forget_after(tick);
    }

    /// Overwrites `frame` with the next one. Past the deadline, the remaining bars wait for the one after.
    pub fn read(&mut self, world: &World, shot: &Shot, deadline: Option<Instant>, frame: &mut Frame) {
        let target = shot.camera.target.with_y(0.0);
        if (target - self.origin).abs().max_element() > ORIGIN_STEP {
            self.origin = (target / ORIGIN_STEP).round() * ORIGIN_STEP;
        }
        self.scraps.record(world);
        frame.backdrop.weather = Weather { sky: world.scene().sky.unwrap_or_default(), arc: self.scraps.arc };
        let (origin, materials, culler) =
            (self.origin, Materials::of(world.scene()), shot.culler(frame.backdrop.weather.sun()));
        (frame.number, frame.shot, frame.legend) = (self.frames, *shot, Legend::of(&shot.look, &materials));
        self.frames += 1;
        read_backdrop(world, origin, &mut frame.backdrop);
        if self.town.1 != world.scene().structures.len() {
            self.town = (town_of(world), world.scene().structures.len());
        }
        frame.backdrop.town = self.town.0;
        read_cubes(world, frame);
        read_lines(world, frame);
        frame.lines.extend(self.trails.strokes(world.ticks(), origin).take_while(|_| shot.look.trails));
        if (shot.look.style, shot.look.colouring) == (Style::Storm, Colouring::Natural) {
            self.scraps.read(shot, &culler, origin, &mut frame.scraps);
        }
        solids::read(world, origin, shot.look.colouring, |bounds| culler.needs(bounds), frame);
        self.track.read(world.ticks(), &shot.camera, &mut frame.scar);
        self.chunks.read(world, shot, &culler, origin, deadline, &mut frame.chunks);
    }
}

fn read_backdrop(world: &World, origin: DVec3, backdrop: &mut Backdrop) {
    (backdrop.origin, backdrop.seconds, backdrop.ground) = (origin, world.seconds(), Ground::of(world));
    let has_slab = world.scene().floor.is_some() && backdrop.ground.heightfield.is_none();
    backdrop.floor_height = if has_slab { solids::FLOOR_HEIGHT } else { 0.0 };
    backdrop.tornadoes.clear();
    backdrop.tornadoes.extend(TornadoShape::all(world));
}

fn town_of(world: &World) -> Option<[DVec2; 2]> {
    let outlines = world.map_features().filter(|it| !it.outline.is_empty()).flat_map(|it| it.plan.first()?.first());
    outlines.map(|&at| [DVec2::from(at); 2]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
}

fn read_cubes(world: &World, frame: &mut Frame) {
    let (origin, seconds, mut cubes) = (frame.backdrop.origin, frame.backdrop.seconds, world.cubes().zip(0..));
    frame.cubes.clear();
    frame.scraps.clear();
    for tornado in world.funnels().map(|funnel| &world.scene().tornadoes[funnel.tornado]) {
        let own = cubes.by_ref().take(tornado.funnel.cubes as usize);
        match tornado.wind {
            Wind::Vortex(_) => {
                frame.scraps.extend(own.map(|(cube, index)| scraps::litter(&cube, index, origin, seconds)))
            }
            _ => frame.cubes.extend(own.map(|(cube, index)| BoxInstance::cube(&cube, index, origin, seconds))),
        }
    }
}

fn read_lines(world: &World, frame: &mut Frame) {
    let Backdrop { origin, ref tornadoes, .. } = frame.backdrop;
    let look = frame.shot.look;
    frame.lines.clear();
    if look.wind {
        frame.lines.extend(tornadoes.iter().flat_map(|tornado| wind::arrows(world, tornado, &frame.shot, origin)));
    }
    frame.lines.extend(guides::strokes(world, origin, look.zones));
}

impl Ground {
    pub fn of(world: &World) -> Self {
        Self { heightfield: world.ground() }
    }
}

impl TornadoShape {
    pub fn all(world: &World) -> impl Iterator<Item = Self> {
        world.funnels().map(|funnel| {
            let (density, grown_core) = match &world.scene().tornadoes[funnel.tornado].wind {
                // What it does happens at its very centre, which must be seen.
                Wind::Lerp(_) => (0.15, None),
                // It is broad enough to hide several houses.
                Wind::Vortex(vortex) => (0.4, Some(vortex.core_radius)),
                _ => (1.0, None),
            };
            Self::new(funnel, density, grown_core)
        })
    }
}
