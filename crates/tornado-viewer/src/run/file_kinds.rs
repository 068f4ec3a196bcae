//! What the files that are dropped or picked together are.

use std::path::{Path, PathBuf};

use tornado_sim::scene::Map;

pub const SCENES: &[&str] = &["toml", "snapshot"];
pub const MODELS: &[&str] = &["obj", "gltf", "glb"];

pub fn ends_in(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The one that the others belong to, as textures do to a model, or tables to a scene.
pub fn main_file(names: &[PathBuf]) -> Option<&PathBuf> {
    let kinds: [&[&str]; 4] = [SCENES, MODELS, Map::EXTENSIONS, &["csv", "zip", "gz", "kml", "kmz"]];
    kinds.iter().find_map(|kind| names.iter().find(|name| ends_in(name, kind))).or(names.first())
}

/// A structure's points and bars, in either order.
pub fn two_tables(names: &[PathBuf]) -> Option<&[PathBuf; 2]> {
    names.as_array().filter(|both| both.iter().all(|name| ends_in(name, &["csv", "tsv", "txt"])))
}
