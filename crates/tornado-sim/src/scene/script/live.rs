//! Changing one setting of a running world.

use crate::{
    Error, Result,
    scene::{Scene, schema::check},
};
use toml::Value;

/// The parts of a scene that a world is built from.
const FIXED: [&str; 8] = ["version", "seed", "material", "structure", "wall", "ground", "floor", "key"];

/// The value that a setting has, and the one that it would have if it were set to `value`.
pub(super) fn try_out(settings: &mut Scene, name: &str, value: Value) -> Result<[Option<Value>; 2]> {
    without_structures(settings, |settings| {
        let mut after = settings.clone();
        put(&mut after, name, value)?;
        Ok([settings.get(name)?, after.get(name)?])
    })
}

pub(super) fn put(settings: &mut Scene, name: &str, value: Value) -> Result<()> {
    let fixed =
        |name| Error::input(format!("`{name}` cannot change while a world runs; change the scene and start again"));
    if name.split('.').next().is_some_and(|part| FIXED.contains(&part.trim())) {
        return Err(fixed(name));
    }
    let solver = settings.solver.clone();
    without_structures(settings, |settings| {
        *settings = check::into_scene(settings.edited([(name, Ok(value))])?)?;
        Ok(())
    })?;
    if settings.solver.kind != solver.kind {
        settings.solver = solver;
        return Err(fixed("solver.kind"));
    }
    Ok(())
}

/// Spares an edit the cost of converting the structures, the walls and the ground, which may be large.
fn without_structures<T>(scene: &mut Scene, edit: impl FnOnce(&mut Scene) -> Result<T>) -> Result<T> {
    let bulk = (std::mem::take(&mut scene.structures), std::mem::take(&mut scene.walls), scene.ground.take());
    let outcome = edit(scene);
    (scene.structures, scene.walls, scene.ground) = bulk;
    outcome
}
