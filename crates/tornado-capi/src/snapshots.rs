//! Saving a world and going back to it.

use std::mem::MaybeUninit;

use crate::memory::{List, Slice, given};
use crate::scene::{Scene, new_scene};
use crate::status::Status;
use crate::world::{Pool, WORLDS, World, new_world};

/// Saves the whole world, in the format of a `.snapshot` file. Keep the list for next time: a short one wastes the work.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_snapshot(world: World, bytes: Option<&mut List<u8>>) -> Status {
    world.with(|world| given(bytes, "bytes")?.fill(world.snapshot()))
}

/// Saves only what changes. This is smaller and quicker, for rollback, and only good for tornado_world_restore().
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_checkpoint(world: World, bytes: Option<&mut List<u8>>) -> Status {
    world.with(|world| given(bytes, "bytes")?.fill(world.checkpoint()))
}

/// Goes back or forward to a snapshot of the same ground and walls, or to a checkpoint of structures that this world has or had.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_restore(world: World, bytes: Slice<u8>) -> Status {
    world.with(|world| Ok(world.restore(bytes.read()?)?))
}

/// Makes a world from a snapshot. `pool` is as for tornado_world_new().
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_from_snapshot(
    bytes: Slice<u8>,
    pool: Pool,
    world: Option<&mut MaybeUninit<World>>,
) -> Status {
    new_world(world, pool, |options| Ok(tornado_sim::World::from_snapshot(bytes.read()?, options)?))
}

/// Makes the scene that plays this run again, with its steering. In a scene of version 1 it fails after a
/// cut, a strike, or a change of structures.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_take(world: World, scene: Option<&mut MaybeUninit<Scene>>) -> Status {
    new_scene(scene, || WORLDS.with(world.id, |held| Ok(held.world.take()?)))
}
