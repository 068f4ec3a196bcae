//! Changing a running world. A thing to add is described as in a scene file, by an inline table of TOML.

use std::mem::MaybeUninit;

use tornado_sim::Scene;

use crate::memory::{Text, given};
use crate::records::Ids;
use crate::status::{Outcome, Status};
use crate::world::World;

/// A scene in which `list` has just this entry.
fn scene_with(list: &str, table: &Text) -> Outcome<Scene> {
    let mut scene = Scene::latest();
    scene.set(&format!("{list}.0"), table.read("table")?)?;
    Ok(scene)
}

/// Changes a setting, such as "tornado.0.strength", to a value in TOML: at once if `seconds` is 0, or else steadily.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_set(world: World, key: Text, value: Text, seconds: f64) -> Status {
    world.with(|world| Ok(world.glide(key.read("key")?, value.read("value")?, seconds)?))
}

/// Builds a structure, such as "{ kind = 'mesh', file = 'barn.glb', at = [40, 0, 0] }", and gives its id.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_add_structure(world: World, table: Text, id: Option<&mut MaybeUninit<u32>>) -> Status {
    world.with(|world| {
        given(id, "id")?.write(world.add_structure(&scene_with("structure", &table)?.structures[0])?);
        Ok(())
    })
}

/// Takes a structure away, with its debris. A scene's own structures have the ids 0, 1 and so on.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_remove_structure(world: World, id: u32) -> Status {
    world.with(|world| Ok(world.remove_structure(id)?))
}

/// Drops rigid bodies, such as "{ shape = 'sphere', at = [0, 5, 0], grid = [2, 1, 2] }", and gives their ids.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_add_bodies(world: World, table: Text, ids: Option<&mut MaybeUninit<Ids>>) -> Status {
    world.with(|world| {
        given(ids, "ids")?.write(world.add_bodies(&scene_with("bodies", &table)?.bodies[0])?.into());
        Ok(())
    })
}

/// Drops the scene's grid of bodies that has this index.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_drop_bodies(world: World, index: u32) -> Status {
    world.with(|world| Ok(world.drop_bodies(index as usize).map(drop)?))
}

/// Takes a rigid body away.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_remove_body(world: World, id: u64) -> Status {
    world.with(|world| Ok(world.remove_body(id)?))
}

/// Takes every rigid body away.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_clear_bodies(world: World) -> Status {
    world.with(|world| Ok(world.clear_bodies()?))
}

/// Adds a tornado, such as "{ reach = 20, path = { kind = 'still' } }", and gives its index.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_add_tornado(world: World, table: Text, index: Option<&mut MaybeUninit<u32>>) -> Status {
    world.with(|world| {
        given(index, "index")?.write(world.add_tornado(&scene_with("tornado", &table)?.tornadoes[0])? as u32);
        Ok(())
    })
}

/// Sends a tornado straight to (x, z) at `speed` m/s, in place of its path. This may be called in every frame.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_steer_tornado(world: World, index: u32, x: f64, z: f64, speed: f64) -> Status {
    world.with(|world| Ok(world.steer_tornado(index as usize, [x, z], speed)?))
}

/// Takes a tornado away. Those after it move up by one.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_remove_tornado(world: World, index: u32) -> Status {
    world.with(|world| Ok(world.remove_tornado(index as usize)?))
}

/// Cuts a bar out of its structure, so that it falls free.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_cut(world: World, bar: u32) -> Status {
    world.with(|world| Ok(world.cut(bar).map(drop)?))
}

/// A blast: what is at (x, y, z) gains `speed` m/s outward, and what is further off less, to nothing at `radius`.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_strike(world: World, x: f64, y: f64, z: f64, radius: f64, speed: f64) -> Status {
    world.with(|world| Ok(world.strike([x, y, z], radius, speed)?))
}
