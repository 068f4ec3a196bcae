//! What the files that are given to the page are, and the scene that they make.

use std::path::{Path, PathBuf};

use tornado_export::Failure;
use tornado_sim::scene::{Form, Map, Mesh, ModelRole, Tornado};
use tornado_sim::{Files, Options, Scene, Track, World};

fn ends_in(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The one that the others belong to, as textures do to a model, or tables to a scene.
pub fn chief(names: &[PathBuf]) -> Option<&PathBuf> {
    let kinds: [&[&str]; 4] =
        [&["toml", "snapshot"], &["obj", "gltf", "glb"], Map::EXTENSIONS, &["csv", "zip", "gz", "kml", "kmz"]];
    kinds.iter().find_map(|kind| names.iter().find(|name| ends_in(name, kind))).or(names.first())
}

/// A recorded storm is sent through `present`. Remarks are added to `notes`.
pub fn build(
    chief: &Path,
    names: &[PathBuf],
    present: &Scene,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<World, Failure> {
    let files = &options.files;
    let tracks = || Track::read_all(chief, files).ok().map(|(tracks, _)| tracks).filter(|tracks| !tracks.is_empty());
    let scene = match names {
        _ if ends_in(chief, &["snapshot"]) => return Ok(World::open_snapshot(chief, options)?),
        _ if ends_in(chief, &["toml"]) => Scene::open_with(chief, files)?,
        _ if Mesh::is_model(chief) => Scene::around_model(chief, ModelRole::Auto, files)?,
        [points, bars] if names.iter().all(|name| ends_in(name, &["csv", "tsv", "txt"])) => {
            Scene::around_tables(points, bars, files)?
        }
        _ if let Some(tracks) = tracks() => under_track(present, chief, &tracks, notes)?,
        _ => map(chief, names, files)?,
    };
    Ok(World::with_options(&scene, options)?)
}

/// With any further maps among `names`, such as its roads.
fn map(chief: &Path, names: &[PathBuf], files: &Files) -> Result<Scene, Failure> {
    let mut scene = Scene::open_with(chief, files)?;
    if let Some(Form::Map(map)) = scene.structures.first_mut().map(|it| &mut it.form) {
        map.file.extend(names.iter().filter(|name| *name != chief && ends_in(name, Map::EXTENSIONS)).cloned());
    }
    Ok(scene)
}

/// The strongest of a file's tornadoes, moved onto the town. Version 1 has no tracks, so the suburb stands in for it.
fn under_track(present: &Scene, file: &Path, tracks: &[Track], notes: &mut Vec<String>) -> Result<Scene, Failure> {
    let has_town = present.version > 1 && !present.structures.is_empty();
    let mut scene = if has_town { present.clone() } else { Scene::open("suburb")? };
    let strongest = tracks.iter().max_by_key(|track| (track.rating, track.length() as u64)).expect("there is a track");
    let mut tornado = Tornado::recorded(file, Some(&strongest.id));
    (tornado.path.here, scene.camera) = (Some(true), Default::default());
    scene.tornadoes = vec![tornado];
    let choice =
        if tracks.len() > 1 { format!(", the strongest of the file's {},", tracks.len()) } else { String::new() };
    notes.push(format!("Tornado {}{choice} has been moved onto this town.", strongest.id));
    Ok(scene)
}
