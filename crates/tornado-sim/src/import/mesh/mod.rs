//! Models in OBJ, glTF and GLB files, or listed in the scene.

mod folder;
mod gltf;
pub(crate) mod listed;
mod obj;
pub(crate) mod place;
mod poly_mesh;
#[cfg(test)]
mod tests;
mod texture;
pub(crate) mod weld;

pub(crate) use gltf::{Shot, read_camera};
pub(crate) use poly_mesh::{Colour, PolyMesh, linear};

use crate::{
    Error, Result,
    support::{files::Resolver, text},
};
use folder::Folder;
use std::path::Path;

/// Reads a model by its file's extension.
pub(crate) fn read(file: &Path, resolver: &Resolver) -> Result<PolyMesh> {
    resolver.note_model(file);
    let folder = Folder::of(file, resolver);
    let bytes = || resolver.files.read(file, poly_mesh::MAX_FILE_BYTES);
    let model = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => obj::parse(&text::decode(&bytes()?), file, &folder),
        Some("gltf" | "glb") => gltf::parse(&bytes()?, &folder),
        _ => Err(Error::input("a mesh is an .obj, .gltf or .glb file. Export it as one of those")),
    };
    let mut model = model.map_err(|error| error.in_file(file))?;
    folder.warn_of_outside_files(&mut model);
    Ok(model)
}

/// Lists the files of a model that has not been read, as one in a later key or behind a snapshot has not.
pub(crate) fn note_references(file: &Path, resolver: &Resolver) {
    if crate::scene::Mesh::is_model(file) && resolver.note_model(file) {
        // A fault is reported if the model is ever built.
        _ = read(file, resolver);
    }
}
