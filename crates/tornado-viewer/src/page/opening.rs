//! Building a world from the files that are given to the page.

use std::path::{Path, PathBuf};

use tornado_export::Failure;
use tornado_sim::scene::{Form, Map, Mesh, ModelRole, Tornado};
use tornado_sim::{Files, Options, Scene, Track, World};

use crate::run::file_kinds::{ends_in, two_tables};

/// A recorded storm is sent through `present`. Remarks are added to `notes`.
pub fn build(
    main: &Path,
    names: &[PathBuf],
    present: &Scene,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<World, Failure> {
    let files = &options.files;
    let tracks = || Track::read_all(main, files).ok().map(|(tracks, _)| tracks).filter(|tracks| !tracks.is_empty());
    let scene = match () {
        _ if ends_in(main, &["snapshot"]) => return Ok(World::open_snapshot(main, options)?),
        _ if ends_in(main, &["toml"]) => Scene::open_with(main, files)?,
        _ if Mesh::is_model(main) => Scene::around_model(main, ModelRole::Auto, files)?,
        _ if let Some([points, bars]) = two_tables(names) => Scene::around_tables(points, bars, files)?,
        _ if let Some(tracks) = tracks() => under_track(present, main, &tracks, notes)?,
        _ => map(main, names, files)?,
    };
    Ok(World::with_options(&scene, options)?)
}

/// With any further maps among `names`, such as its roads.
fn map(main: &Path, names: &[PathBuf], files: &Files) -> Result<Scene, Failure> {
    let mut scene = Scene::open_with(main, files)?;
    if let Some(Form::Map(map)) = scene.structures.first_mut().map(|it| &mut it.form) {
        map.file.extend(names.iter().filter(|name| *name != main && ends_in(name, Map::EXTENSIONS)).cloned());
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
