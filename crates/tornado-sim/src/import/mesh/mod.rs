//! Models in OBJ, glTF and GLB files, or listed in the scene.

pub(crate) mod gltf;
pub(crate) mod listed;
pub(crate) mod obj;
pub(crate) mod place;
mod poly_mesh;
mod texture;
pub(crate) mod weld;

pub(crate) use poly_mesh::PolyMesh;

use crate::{Error, Result};
use std::path::Path;

type Reader = fn(&Path) -> Result<PolyMesh>;
const READERS: [(&str, Reader); 3] = [("obj", obj::read), ("gltf", gltf::read), ("glb", gltf::read)];

/// Reads a model by its file's extension.
pub(crate) fn read(file: &Path) -> Result<PolyMesh> {
    let extension = file.extension().unwrap_or_default();
    match READERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)) {
        Some((_, read)) => read(file),
        None => Err(Error::input("a mesh is an .obj, .gltf or .glb file. Export it as one of those").in_file(file)),
    }
}
