//! Debris, blows, queries and damage.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tornado_sim as sim;

use crate::contact_records::{Damage, Fragment, Hit, Impact, QueryShape, Subject};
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

fn passing_over(bodies: &[u64]) -> impl Fn(&sim::Subject) -> bool {
    |subject| !matches!(subject.thing, sim::Thing::Body(id) if bodies.contains(&id))
}

/// The blows of 50 J or more in the last tornado_world_run() or tornado_world_advance(), by tick.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_impacts(world: World, impacts: Option<&mut List<Impact>>) -> Status {
    world.with(|world| given(impacts, "impacts")?.fill(world.impacts().iter().map(|it| Impact::new(it, world.scene()))))
}

/// What gave way in each of tornado_world_breaks(), in the same order.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_break_subjects(world: World, subjects: Option<&mut List<Subject>>) -> Status {
    world.with(|world| {
        let subject = |event| Subject::new(&world.subject_of(event), world.scene());
        given(subjects, "subjects")?.fill(world.breaks().iter().map(subject))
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

/// The name of a subject's material. The count includes the final zero byte.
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
    subjects: Option<&mut List<Subject>>,
) -> Status {
    world.with(|world| {
        let found = world.overlaps(solid(shape)?, point(at))?;
        given(subjects, "subjects")?.fill(found.iter().map(|subject| Subject::new(subject, world.scene())))
    })
}

/// A blow of so many joules. It breaks what is within `radius`, nearest first, and throws that with what is left.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_punch(world: World, at: Place, direction: Vector, energy: f64, radius: f64) -> Status {
    world.with(|world| Ok(world.punch(point(at), way(&direction), energy, radius)?))
}
