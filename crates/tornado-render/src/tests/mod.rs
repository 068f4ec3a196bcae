//! Pictures drawn on a real device; with no graphics card, that is Mesa's software driver.
#![allow(clippy::disallowed_types)]

mod frames;
#[cfg(target_os = "linux")]
mod opengl;
mod pictures;

use std::sync::LazyLock;

use tornado_sim::{Scene, World};

use crate::*;

const SIZE: [u32; 2] = [160, 90];
const PLAIN: Look = Look {
    alpha: false,
    style: Style::Plain,
    quality: Quality::Low,
    colouring: Colouring::Natural,
    wind: false,
    zones: false,
    trails: false,
    models: Models::Faces,
};
const STORM: Look = Look { style: Style::Storm, ..PLAIN };

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap_or_else(|failure| panic!("{failure}")));

fn world(name: &str, changes: &[(&str, &str)]) -> World {
    let mut scene = Scene::open(name).unwrap();
    scene.set_all(changes).unwrap();
    World::new(&scene).unwrap()
}

/// A capture and its renderer.
struct Pipeline {
    shot: Shot,
    capture: Capture,
    frame: Frame,
    renderer: Renderer,
}

impl Pipeline {
    fn new(look: Look) -> Self {
        Self::on(&GPU, Shot { size: SIZE, look, ..Shot::default() })
    }

    fn on(gpu: &Gpu, shot: Shot) -> Self {
        Self {
            shot,
            capture: Capture::default(),
            frame: Frame::default(),
            renderer: Renderer::new(gpu, &shot).unwrap(),
        }
    }

    fn picture(&mut self, world: &World, camera: Camera, fraction: f32) -> Picture {
        self.capture.read(world, &Shot { camera, ..self.shot }, None, &mut self.frame);
        self.renderer.picture(&self.frame, fraction).unwrap()
    }
}

/// Through the world's own camera.
fn picture(world: &World, look: Look) -> Picture {
    Pipeline::new(look).picture(world, Camera::of(world, 1.0), 1.0)
}

fn first_frame(world: &World, look: Look) -> Frame {
    let mut frame = Frame::default();
    Capture::default().read(world, &Shot { camera: Camera::of(world, 1.0), size: SIZE, look }, None, &mut frame);
    frame
}

/// The share of pixels that differ clearly.
fn difference(a: &Picture, b: &Picture) -> f64 {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12);
    a.rgba.chunks(4).zip(b.rgba.chunks(4)).filter(differs).count() as f64 / (a.rgba.len() / 4) as f64
}
