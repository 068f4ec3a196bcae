//! Takes pictures of a world with no window.

use tornado_sim::World;

use crate::camera::Camera;
use crate::error::Error;
use crate::gpu::Gpu;
use crate::legend::Legend;
use crate::look::Look;
use crate::palette::Materials;
use crate::picture::Picture;
use crate::renderer::Renderer;
use crate::shot::Shot;
use crate::stage::Stage;
use crate::track::Track;

/// Films one world.
pub struct Studio {
    gpu: Gpu,
    shot: Shot,
    renderer: Renderer,
    stage: Stage,
    track: Track,
}

impl Studio {
    /// Refuses a size, in pixels, that the device cannot draw.
    pub fn new(gpu: &Gpu, size: [u32; 2], look: Look) -> Result<Self, Error> {
        let largest_side = gpu.largest_side();
        if size.iter().any(|side| !(1..=largest_side).contains(side)) {
            return Err(Error::Size { size, device: gpu.name().to_owned(), largest_side });
        }
        let shot = Shot { camera: Camera::default(), size, look };
        let renderer = Renderer::new(gpu, &shot);
        gpu.check()?;
        Ok(Self { gpu: gpu.clone(), shot, renderer, stage: Stage::new(gpu), track: Track::default() })
    }

    /// Notes where the tornadoes are, for the scar. Call it at least every five ticks, filming or not.
    pub fn watch(&mut self, world: &World) {
        self.track.record(world);
    }

    /// The world through its own camera, at a fraction of the way from the tick before to the last one.
    pub fn picture(&mut self, world: &World, fraction: f32) -> Result<Picture, Error> {
        self.picture_from(Camera::of(world, fraction), world, fraction)
    }

    pub fn picture_from(&mut self, camera: Camera, world: &World, fraction: f32) -> Result<Picture, Error> {
        self.shot.camera = camera;
        self.stage.update(world, &self.track, &self.shot, None);
        Picture::read(&self.gpu, self.renderer.draw(&mut self.stage, &self.shot, fraction))
    }

    /// The key to the colours in this world's pictures, if any has a meaning.
    pub fn legend(&self, world: &World) -> Option<Legend> {
        Legend::of(&self.shot.look, &Materials::of(world.scene()))
    }
}
