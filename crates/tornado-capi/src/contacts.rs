//! Debris, blows, queries and damage.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tornado_sim as sim;

use crate::contact_records::{BreakDetail, ColliderInfo, Damage, Fragment, Hit, Impact, QueryShape};
use crate::memory::{List, Slice, given};
use crate::records::{Place, Shape, Vector};
use crate::status::{Failure, Outcome, Status};
use crate::world::World;

pub(crate) fn point(Place { x, y, z }: Place) -> [f64; 3] {
    [x, y, z]
}

fn way(&Vector { x, y, z }: &Vector) -> [f64; 3] {
    [x, y, z].map(f64::from)
}

fn solid(shape: Option<&QueryShape>) -> Outcome<sim::QueryShape> {
    let QueryShape { shape, size, rotation } = given(shape, "shape")?;
    let sides @ [across, height, _] = way(size);
    match *shape {
        code if code == Shape::Cube as u32 => Ok(sim::QueryShape::Box { sides, rotation: *rotation }),
        code if code == Shape::Sphere as u32 => Ok(sim::QueryShape::Sphere { radius: across / 2.0 }),
        code if code == Shape::Capsule as u32 => Ok(sim::QueryShape::Capsule { radius: across / 2.0, height }),
        code => {
            Err(Failure(Status::BadInput, format!("a query shape is a cube, a sphere or a capsule, not shape {code}")))
        }
    }
}

fn passing_over(bodies: &[u64]) -> impl Fn(&sim::ColliderInfo) -> bool {
    |collider| !matches!(collider.id, sim::ColliderId::Body(id) if bodies.contains(&id))
}

/// The blows of 50 J or more in the last tornado_world_run() or tornado_world_advance(), by tick.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_impacts(world: World, impacts: Option<&mut List<Impact>>) -> Status {
    world.with(|world| given(impacts, "impacts")?.fill(world.impacts().iter().map(|it| Impact::new(it, world.scene()))))
}

/// What gave way in each of tornado_world_breaks(), and why, in the same order.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_break_details(world: World, details: Option<&mut List<BreakDetail>>) -> Status {
    world.with(|world| given(details, "details")?.fill(world.breaks().iter().map(|it| BreakDetail::new(it, world))))
}

/// A bar's id in your table, or else its part, such as "leg" or "roof-sheet". The count includes the final zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_bar_name(world: World, bar: u32, name: Option<&mut List<c_char>>) -> Status {
    world.with(|world| {
        let missing = || Failure(Status::BadInput, format!("there is no bar with the id {bar}"));
        given(name, "name")?.fill_text(world.bar_name(bar).ok_or_else(missing)?)
    })
}

/// Every loose fragment. To draw them, the transforms and the faces are enough.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_fragments(world: World, fragments: Option<&mut List<Fragment>>) -> Status {
    world.with(|world| {
        given(fragments, "fragments")?.fill(world.fragments().map(|it| Fragment::new(&it, world.scene())))
    })
}

/// Each building's damage, in the order of their bars. A city's untouched towers are left out.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_damage(world: World, buildings: Option<&mut List<Damage>>) -> Status {
    world.with(|world| given(buildings, "buildings")?.fill(world.damage().iter().map(Damage::from)))
}

/// The name of a collider's material. The count includes the final zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_material_name(world: World, material: i32, name: Option<&mut List<c_char>>) -> Status {
    world.with(|world| {
        let found = usize::try_from(material).ok().and_then(|index| world.scene().all_materials().nth(index));
        let (_, found) = found.ok_or_else(|| Failure(Status::BadInput, format!("there is no material {material}")))?;
        given(name, "name")?.fill_text(&found.name)
    })
}

/// The first thing that a ray meets within `range` metres, passing over the bodies whose ids are `skipped`.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_cast_ray(
    world: World,
    from: Place,
    direction: Vector,
    range: f64,
    skipped: Slice<u64>,
    hit: Option<&mut MaybeUninit<Hit>>,
) -> Status {
    world.with(|world| {
        let found = world.cast_ray(point(from), way(&direction), range, passing_over(skipped.read()?))?;
        given(hit, "hit")?.write(Hit::new(found, world.scene()));
        Ok(())
    })
}

/// Like tornado_world_cast_ray(), for a shape whose centre moves along the ray.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_cast_shape(
    world: World,
    shape: Option<&QueryShape>,
    from: Place,
    direction: Vector,
    range: f64,
    skipped: Slice<u64>,
    hit: Option<&mut MaybeUninit<Hit>>,
) -> Status {
    world.with(|world| {
        let found =
            world.cast_shape(solid(shape)?, point(from), way(&direction), range, passing_over(skipped.read()?))?;
        given(hit, "hit")?.write(Hit::new(found, world.scene()));
        Ok(())
    })
}

/// Everything that a shape at this place touches.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_overlaps(
    world: World,
    shape: Option<&QueryShape>,
    at: Place,
    colliders: Option<&mut List<ColliderInfo>>,
) -> Status {
    world.with(|world| {
        let found = world.overlaps(solid(shape)?, point(at))?;
        given(colliders, "colliders")?.fill(found.iter().map(|collider| ColliderInfo::new(collider, world.scene())))
    })
}

/// A blow of so many joules. It breaks what is within `radius`, nearest first, and throws that with what is left.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_punch(world: World, at: Place, direction: Vector, energy: f64, radius: f64) -> Status {
    world.with(|world| Ok(world.punch(point(at), way(&direction), energy, radius)?))
}
