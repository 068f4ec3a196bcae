//! Reading a world into the caller's memory.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::memory::{List, Slice, given};
use crate::records::{Bar, Body, Break, Counts, Face, Funnel, Piece, Place, Transform, Vector};
use crate::status::{Failure, Outcome, Status, call};
use crate::world::{Held, WORLDS, World};

pub fn within_tick(fraction: f32) -> Outcome<f32> {
    let fault = || Failure(Status::BadInput, format!("`fraction` must be from 0 to 1, not {fraction}"));
    (0.0..=1.0).contains(&fraction).then_some(fraction).ok_or_else(fault)
}

fn fill_transforms(list: &mut List<Transform>, transforms: &[tornado_sim::Transform]) -> Outcome {
    let count = transforms.iter().filter(|transform| Piece::of(transform.piece).is_some()).count();
    list.fill_with(count, transforms.iter().filter_map(Transform::new))
}

fn most_pieces(world: &tornado_sim::World) -> usize {
    let (counts, cubes) = (world.counts(), world.scene().tornadoes.iter().map(|it| it.funnel.cubes as usize));
    (counts.bars + counts.bodies) as usize + world.fragments().len() + cubes.sum::<usize>()
}

/// Counts what is in the world.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_counts(world: World, counts: Option<&mut MaybeUninit<Counts>>) -> Status {
    world.with(|world| {
        given(counts, "counts")?.write(Counts::from(&*world));
        Ok(())
    })
}

/// A fingerprint of the whole state, as `tornado run` prints it in hex. This reads every point.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_hash(world: World, hash: Option<&mut MaybeUninit<u64>>) -> Status {
    world.with(|world| {
        given(hash, "hash")?.write(world.hash());
        Ok(())
    })
}

/// What is allowed but probably not meant, and what went amiss, a line each. The count includes the final zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_warnings(world: World, text: Option<&mut List<c_char>>) -> Status {
    world.with(|world| {
        let warnings = world.survey().warnings.into_iter().chain(world.notices().iter().map(ToString::to_string));
        given(text, "text")?.fill_text(&warnings.map(|warning| warning + "\n").collect::<String>())
    })
}

/// Every bare bar, body, funnel cube and drawn fragment, `fraction` of the way from the previous tick to this one.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_transforms(
    world: World,
    fraction: f32,
    transforms: Option<&mut List<Transform>>,
) -> Status {
    call(|| {
        WORLDS.with(world.id, |Held { world, scratch, .. }| {
            world.transforms(within_tick(fraction)?, scratch);
            fill_transforms(given(transforms, "transforms")?, scratch)
        })
    })
}

/// The transforms that have changed since this call last succeeded: all of them, the first time.
/// A piece that has gone comes once more, with a scale of zero. Sleeping bars cost nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_changed_transforms(
    world: World,
    fraction: f32,
    transforms: Option<&mut List<Transform>>,
) -> Status {
    call(|| {
        WORLDS.with(world.id, |Held { world, shown, owed, scratch, most_shown }| {
            let (list, fraction, most) = (given(transforms, "transforms")?, within_tick(fraction)?, most_pieces(world));
            *most_shown = most.max(*most_shown);
            // A short list must be left alone, so only one with room for all that may come and go is written at once.
            if owed.is_empty() && list.capacity() > most + *most_shown {
                return list.fill_in_place(|room| {
                    let mut count = 0;
                    world.each_changed_transform(fraction, shown, |transform| {
                        if let Some(transform) = Transform::new(&transform) {
                            room[count].write(transform);
                            count += 1;
                        }
                    });
                    count
                });
            }
            world.changed_transforms(fraction, shown, scratch);
            if !owed.is_empty() {
                let mut newest = BTreeMap::new();
                newest.extend(owed.drain(..).chain(scratch.drain(..)).map(|transform| (transform.piece, transform)));
                scratch.extend(newest.into_values());
            }
            fill_transforms(list, scratch).inspect_err(|_| std::mem::swap(owed, scratch))
        })
    })
}

/// Every face, `fraction` of the way from the previous tick to this one, in an order that lasts as long as the structures.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_faces(world: World, fraction: f32, faces: Option<&mut List<Face>>) -> Status {
    world.with(|world| {
        let fraction = within_tick(fraction)?;
        given(faces, "faces")?.fill(Vec::from_iter(world.faces().map(|face| Face::at(&face, fraction))))
    })
}

/// Every bar, in the order of its id.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_bars(world: World, bars: Option<&mut List<Bar>>) -> Status {
    world.with(|world| given(bars, "bars")?.fill_with(world.counts().bars as usize, world.bars().map(Bar::from)))
}

/// Every rigid body, in the order of its id.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_bodies(world: World, bodies: Option<&mut List<Body>>) -> Status {
    world.with(|world| given(bodies, "bodies")?.fill(world.bodies().map(Body::from)))
}

/// The tornadoes, in order.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_funnels(world: World, funnels: Option<&mut List<Funnel>>) -> Status {
    world.with(|world| given(funnels, "funnels")?.fill(Vec::from_iter(world.funnels().map(Funnel::from))))
}

/// The breaks of the last tornado_world_run() or tornado_world_advance(), by tick and then by bar.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_breaks(world: World, breaks: Option<&mut List<Break>>) -> Status {
    world.with(|world| given(breaks, "breaks")?.fill(world.breaks().iter().map(Break::from)))
}

/// The wind at each place as an acceleration, in m/s², with its noise at the mean.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_wind_at(
    world: World,
    places: Slice<Place>,
    winds: Option<&mut List<Vector>>,
) -> Status {
    world.with(|world| sample(&places, winds, |places, winds| world.wind_at(places, winds)))
}

/// The air's velocity at each place, in m/s.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_wind_velocity_at(
    world: World,
    places: Slice<Place>,
    winds: Option<&mut List<Vector>>,
) -> Status {
    world.with(|world| sample(&places, winds, |places, winds| world.wind_velocity_at(places, winds)))
}

/// The ground's height at (x, z). Walls do not count.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_ground_height(
    world: World,
    x: f64,
    z: f64,
    height: Option<&mut MaybeUninit<f64>>,
) -> Status {
    world.with(|world| {
        if !(x.is_finite() && z.is_finite()) {
            return Err(Failure(Status::BadInput, format!("({x}, {z}) is nowhere in the world")));
        }
        given(height, "height")?.write(world.ground_height([x, z]));
        Ok(())
    })
}

fn sample(
    places: &Slice<Place>,
    winds: Option<&mut List<Vector>>,
    field: impl FnOnce(&[[f64; 3]], &mut [[f32; 3]]) -> tornado_sim::Result<()>,
) -> Outcome {
    let places = Vec::from_iter(places.read()?.iter().map(|&Place { x, y, z }| [x, y, z]));
    let mut values = vec![[0.0; 3]; places.len()];
    field(&places, &mut values)?;
    given(winds, "winds")?.fill(values.into_iter().map(Vector::from))
}
