//! Saving what was done in the window as a scene file.

use std::io::Write;
use std::path::Path;

use tornado_export::Failure;
use tornado_export::files::{self, Output};
use tornado_sim::World;
use tornado_sim::scene::Camera;

/// Writes the scene that plays this run again, seen through `camera` unless keys move its own.
pub fn save(world: &World, camera: Camera, path: &Path) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    files::check_spares([&output], world)?;
    let mut scene = world.take()?;
    if !scene.timed_keys().any(|key| key.subject.starts_with("camera")) {
        let shake = scene.camera.shake;
        scene.camera = camera;
        scene.camera.shake = shake;
    }
    let text = scene.to_toml_in(path.parent().unwrap_or(Path::new("")))?;
    let (ticks, seconds) = (world.ticks(), world.seconds());
    output.fill(|output| write!(output, "# A take, saved at tick {ticks} ({seconds:.2} s).\n{text}"))?;
    output.commit()
}
