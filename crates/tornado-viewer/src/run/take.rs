//! Saving what was done in the window as a scene file.

use std::io::Write;
use std::path::Path;

use tornado_export::Failure;
use tornado_export::files::{self, Output};
use tornado_sim::scene::Camera;
use tornado_sim::{Scene, World};

/// The scene that plays this run again, seen through `camera` unless keys move its own.
pub fn scene(world: &World, camera: Camera) -> Result<Scene, Failure> {
    let mut scene = world.take()?;
    if !scene.timed_keys().any(|key| key.subject.starts_with("camera")) {
        let shake = std::mem::replace(&mut scene.camera, camera).shake;
        scene.camera.shake = shake;
    }
    Ok(scene)
}

pub fn heading(world: &World) -> String {
    format!("# A take, saved at tick {} ({:.2} s).\n", world.ticks(), world.seconds())
}

pub fn save(world: &World, camera: Camera, path: &Path) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    files::check_spares([&output], world)?;
    let text = scene(world, camera)?.to_toml_in(path.parent().unwrap_or(Path::new("")))?;
    output.fill(|output| write!(output, "{}{text}", heading(world)))?;
    output.commit()
}
