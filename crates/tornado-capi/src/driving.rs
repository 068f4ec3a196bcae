//! Moving rigid bodies from a game.

use std::mem::MaybeUninit;

use crate::contacts::point;
use crate::memory::{List, given};
use crate::records::{Place, Vector};
use crate::status::{Failure, Status};
use crate::world::World;

/// Where a body is, and how it is turned.
#[repr(C)]
pub struct Pose {
    pub position: Place,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

fn parts(Vector { x, y, z }: Vector) -> [f32; 3] {
    [x, y, z]
}

/// Puts a body somewhere at once. It meets nothing on the way.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_set_body_pose(world: World, id: u64, pose: Pose) -> Status {
    world.with(|world| Ok(world.set_body_pose(id, point(pose.position), pose.rotation)?))
}

/// Sets a body's velocity in m/s, and its spin in radians a second.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_set_body_velocity(world: World, id: u64, velocity: Vector, spin: Vector) -> Status {
    world.with(|world| Ok(world.set_body_velocity(id, parts(velocity), parts(spin))?))
}

/// Gives a body an impulse in N·s, at a place in the world.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_apply_impulse(world: World, id: u64, impulse: Vector, at: Place) -> Status {
    world.with(|world| Ok(world.apply_impulse(id, parts(impulse), Some(point(at)))?))
}

/// Gives a body the velocity that takes it to a pose in so many seconds. Call it in each frame to make a body with
/// `kinematic = true` follow your own object.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_move_body(world: World, id: u64, pose: Pose, seconds: f64) -> Status {
    world.with(|world| Ok(world.move_body(id, point(pose.position), pose.rotation, seconds)?))
}

/// The impulse in N·s that a kinematic body took in the last tornado_world_run() or tornado_world_advance().
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_impulse_on(world: World, id: u64, impulse: Option<&mut MaybeUninit<Vector>>) -> Status {
    world.with(|world| {
        given(impulse, "impulse")?.write(world.impulse_on(id).into());
        Ok(())
    })
}

/// The `tag` that a body was added with, or zero.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_body_tag(world: World, id: u64, tag: Option<&mut MaybeUninit<u64>>) -> Status {
    world.with(|world| {
        let body = world.body(id).ok_or_else(|| Failure(Status::BadInput, format!("there is no body {id}")))?;
        given(tag, "tag")?.write(body.tag);
        Ok(())
    })
}

/// The mesh of a body that is a hull: three corners to a triangle, counter-clockwise from outside, in the unit cube that
/// its transform scales. `centre` gets its centre of mass among the `points` that it was given, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_body_hull(
    world: World,
    id: u64,
    corners: Option<&mut List<Vector>>,
    centre: Option<&mut MaybeUninit<Vector>>,
) -> Status {
    world.with(|world| {
        let hull = world.body_hull(id).ok_or_else(|| Failure(Status::BadInput, format!("no hull has the id {id}")))?;
        centre.map(|centre| centre.write(hull.centre().into()));
        given(corners, "corners")?.fill_with(3 * hull.triangles().len(), hull.triangles().flatten().map(Vector::from))
    })
}
