//! A model that the scene lists itself.

use super::poly_mesh::PolyMesh;
use crate::{Error, Result, scene::Geometry};

pub(crate) fn read(geometry: &Geometry) -> Result<PolyMesh> {
    let mut model = PolyMesh { stays_put: true, ..PolyMesh::default() };
    geometry.vertices.iter().try_for_each(|&at| model.add_vertex(at.into()))?;
    let colour = geometry.colour.map(|part| part as f32);
    for (key, paths, face, least) in [("faces", &geometry.faces, Some(colour), 3), ("lines", &geometry.lines, None, 2)]
    {
        for (index, corners) in paths.iter().enumerate() {
            check(corners, least, geometry.vertices.len())
                .map_err(|error| error.at(format_args!("`{key}.{index}`")))?;
            model.add_path(corners.iter().copied(), face)?;
        }
    }
    Ok(model)
}

fn check(corners: &[u32], least: usize, vertices: usize) -> Result<()> {
    match corners.iter().find(|&&corner| corner as usize >= vertices) {
        Some(corner) => {
            Err(Error::input(format!("there is no vertex {corner}; there are {vertices}, numbered from 0")))
        }
        None if corners.len() < least => Err(Error::input(format!("it needs at least {least} vertices"))),
        None => Ok(()),
    }
}
