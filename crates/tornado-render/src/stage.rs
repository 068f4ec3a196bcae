//! What a camera sees of a world, ready to draw.

use std::time::Instant;

use glam::DVec3;
use tornado_sim::{TICK_SECONDS, World};

use crate::bars::{Bars, Upload};
use crate::boxes::BoxInstance;
use crate::buffer::Instances;
use crate::gpu::Gpu;
use crate::land::Land;
use crate::scar::Scar;
use crate::shot::Shot;
use crate::storm::Storm;
use crate::terrain::Terrain;
use crate::track::Track;
use crate::{guides, solids, wind};

/// The origin moves in steps of this many metres. The ground's pattern repeats over it, so a step cannot be seen.
const ORIGIN_STEP: f64 = 4096.0;

/// A copy of one world's last two ticks on the graphics device. Another world needs another stage.
pub struct Stage {
    gpu: Gpu,
    /// Positions on the device are single-precision offsets from here, which is never far from the camera's target.
    pub(crate) origin: DVec3,
    pub(crate) bars: Bars,
    pub(crate) cubes: Instances,
    /// Lines that explain, and throw no shadow.
    pub(crate) marks: Instances,
    /// For each of `Mesh::ALL`.
    pub(crate) solids: [Instances; 4],
    pub(crate) land: Land,
    pub(crate) terrain: Option<Terrain>,
    /// How far a floor with edges stands above flat land.
    pub(crate) plinth: f64,
    pub(crate) scar: Scar,
    storms: Vec<Storm>,
    seconds: f64,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            origin: DVec3::ZERO,
            bars: Bars::default(),
            cubes: Instances::default(),
            marks: Instances::default(),
            solids: Default::default(),
            land: Land::default(),
            terrain: None,
            plinth: 0.0,
            scar: Scar::new(gpu),
            storms: Vec::new(),
            seconds: 0.0,
        }
    }

    /// Copies what the shot needs and the stage lacks. Past the deadline, the remaining bars wait for the next call.
    pub fn update(&mut self, world: &World, track: &Track, shot: &Shot, deadline: Option<Instant>) -> Upload {
        let target = shot.camera.target.with_y(0.0);
        if (target - self.origin).abs().max_element() > ORIGIN_STEP {
            self.origin = (target / ORIGIN_STEP).round() * ORIGIN_STEP;
        }
        self.update_ground(world, shot);
        self.seconds = world.seconds();
        self.storms = Storm::all(world).collect();
        self.scar.update(track, world.ticks(), &shot.camera);
        let cubes =
            world.cubes().zip(0..).map(|(cube, index)| BoxInstance::cube(&cube, index, self.origin, self.seconds));
        self.cubes.write(&self.gpu, &cubes.collect::<Vec<_>>());
        let arrows =
            self.storms.iter().filter(|_| shot.look.wind).flat_map(|storm| wind::arrows(world, storm, self.origin));
        self.marks
            .write(&self.gpu, &arrows.chain(guides::strokes(world, self.origin, shot.look.zones)).collect::<Vec<_>>());
        self.update_solids(world, shot);
        self.bars.update(&self.gpu, world, shot, self.origin, deadline)
    }

    fn update_ground(&mut self, world: &World, shot: &Shot) {
        self.land = Land::of(world);
        self.terrain = self.terrain.take().or_else(|| Terrain::new(&self.gpu, &self.land));
        self.terrain.iter_mut().for_each(|terrain| terrain.update(&self.gpu, shot, self.origin));
        self.plinth = if world.scene().floor.is_some() && self.terrain.is_none() { solids::FLOOR_HEIGHT } else { 0.0 };
    }

    fn update_solids(&mut self, world: &World, shot: &Shot) {
        let sight = shot.sight();
        let gathered = solids::gather(world, self.origin, shot.look.colouring, |bounds| sight.needs(bounds));
        self.solids.iter_mut().zip(gathered).for_each(|(instances, solids)| instances.write(&self.gpu, &solids));
    }

    pub(crate) fn storms_at(&self, fraction: f32) -> impl Iterator<Item = Storm> {
        self.storms.iter().map(move |storm| storm.at(fraction))
    }

    pub(crate) fn seconds_at(&self, fraction: f32) -> f64 {
        self.seconds - f64::from(1.0 - fraction) * TICK_SECONDS
    }
}
