//! Building a structure once, on any thread, and placing copies of it.

use std::mem::MaybeUninit;

use tornado_sim::Options;
use tornado_sim::scene::{Form, Structure};

use crate::handles::Registry;
use crate::memory::{Slice, Text, given};
use crate::records::{Place, Vector};
use crate::scene::{SCENES, Scene};
use crate::status::{Failure, Outcome, Status, call};
use crate::world::World;

static PREPARED: Registry<tornado_sim::Prepared> = Registry::new("prepared structure");

/// A structure that has been built, and is ready to be placed.
#[repr(C)]
pub struct Prepared {
    pub id: u64,
}

/// `finish` may change the structure that `table` gives.
fn prepare(
    scene: Scene,
    table: &str,
    finish: impl FnOnce(&mut Structure) -> Outcome,
    handle: Option<&mut MaybeUninit<Prepared>>,
) -> Outcome {
    let (handle, mut alone) = (given(handle, "prepared")?, tornado_sim::Scene::latest());
    SCENES.with(scene.id, |scene| {
        (alone.version, alone.seed, alone.gravity, alone.sleep) =
            (scene.version, scene.seed, scene.gravity, scene.sleep);
        (alone.solver, alone.materials) = (scene.solver.clone(), scene.materials.clone());
        Ok(())
    })?;
    alone.set("structure.0", table)?;
    finish(&mut alone.structures[0])?;
    let mut options = Options::default();
    options.threads = Some(1);
    handle.write(Prepared { id: PREPARED.add(tornado_sim::Prepared::new(&alone, &alone.structures[0], &options)?) });
    Ok(())
}

/// Does the slow work of adding a structure, such as "{ kind = 'mesh', file = 'barn.glb' }", to a world of this scene.
/// It runs on the caller's thread, and holds up no world.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_prepare(scene: Scene, table: Text, prepared: Option<&mut MaybeUninit<Prepared>>) -> Status {
    call(|| prepare(scene, table.read("table")?, |_| Ok(()), prepared))
}

/// Likewise for a mesh in memory. `triangles` has three places in `vertices` for each, counter-clockwise from outside.
/// `keys` has any other keys of a `geometry` structure, such as "colour = [1, 0, 0], material = 'steel'", or is "".
#[unsafe(no_mangle)]
pub extern "C" fn tornado_prepare_mesh(
    scene: Scene,
    vertices: Slice<Vector>,
    triangles: Slice<u32>,
    keys: Text,
    prepared: Option<&mut MaybeUninit<Prepared>>,
) -> Status {
    let fill = |structure: &mut Structure| {
        let (Form::Geometry(geometry), (faces, [])) = (&mut structure.form, triangles.read()?.as_chunks::<3>()) else {
            return Err(Failure(Status::BadInput, "`triangles` must have three numbers for each triangle".into()));
        };
        geometry.vertices = vertices.read()?.iter().map(|&Vector { x, y, z }| [x, y, z].map(f64::from)).collect();
        geometry.faces = faces.iter().map(Vec::from).collect();
        Ok(())
    };
    call(|| prepare(scene, &format!("{{ kind = 'geometry', vertices = [], {} }}", keys.read("keys")?), fill, prepared))
}

/// Frees a prepared structure. Its copies do not need it.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_prepared_free(prepared: Prepared) -> Status {
    call(|| PREPARED.remove(prepared.id))
}

/// Adds a copy at a place, turned by `yaw` degrees counter-clockwise from above, and gives its id as a structure.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_place(
    world: World,
    prepared: Prepared,
    at: Place,
    yaw: f64,
    id: Option<&mut MaybeUninit<u32>>,
) -> Status {
    world.with(|world| {
        let prepared = PREPARED.with(prepared.id, |prepared| Ok(prepared.clone()))?;
        given(id, "id")?.write(world.place(&prepared, [at.x, at.y, at.z], yaw)?);
        Ok(())
    })
}
