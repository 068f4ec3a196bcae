//! Scenes: what worlds are built from.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tornado_sim::Scene as Description;

use crate::handles::Registry;
use crate::memory::{List, Text, given};
use crate::status::{Outcome, Status, call};

pub static SCENES: Registry<Description> = Registry::new("scene");

/// A description of a simulation.
#[repr(C)]
pub struct Scene {
    pub id: u64,
}

pub fn new_scene(handle: Option<&mut MaybeUninit<Scene>>, make: impl FnOnce() -> Outcome<Description>) -> Status {
    call(|| {
        let handle = given(handle, "scene")?;
        handle.write(Scene { id: SCENES.add(make()?) });
        Ok(())
    })
}

/// Opens a built-in scene by its name, a `.toml` scene, or a model's file.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_scene_open(name_or_path: Text, scene: Option<&mut MaybeUninit<Scene>>) -> Status {
    new_scene(scene, || Ok(Description::open(name_or_path.read("name_or_path")?)?))
}

/// Reads a scene from TOML. The files that it names are relative to the working folder.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_scene_from_toml(toml: Text, scene: Option<&mut MaybeUninit<Scene>>) -> Status {
    new_scene(scene, || Ok(Description::from_toml(toml.read("toml")?)?))
}

/// Sets a key, such as "tornado.0.reach", to a value in TOML. The index just past a list's end adds an entry.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_scene_set(scene: Scene, key: Text, value: Text) -> Status {
    call(|| SCENES.with(scene.id, |scene| Ok(scene.set(key.read("key")?, value.read("value")?)?)))
}

/// Writes the scene as TOML. The count includes the zero byte at the end.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_scene_to_toml(scene: Scene, toml: Option<&mut List<c_char>>) -> Status {
    call(|| SCENES.with(scene.id, |scene| given(toml, "toml")?.fill_text(&scene.to_toml()?)))
}

/// Frees a scene. Worlds that were built from it do not need it.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_scene_free(scene: Scene) -> Status {
    call(|| SCENES.remove(scene.id))
}
