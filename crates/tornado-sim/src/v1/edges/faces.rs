//! A model's faces as triangles, each corner held by a bar of the face's own outline.

use glam::{Affine3A, DVec3};

use super::bars::{self, Ends};
use crate::{
    import::mesh::PolyMesh,
    model::{FrameFace, Skin, SkinTriangle, board_axes},
};

/// `all` is the structure's bars, in order.
pub(super) fn faces(model: &PolyMesh, all: &[Ends]) -> Vec<FrameFace> {
    let mut faces = Vec::new();
    for path in &model.paths {
        let (corners, Some(colour)) = (model.corners_of(path), path.face) else { continue };
        let holder = |corner: usize| {
            let edge = [corners[corner], corners[(corner + 1) % corners.len()]];
            bars::find(all, edge).expect("every edge of an outline is a bar") as u32
        };
        for triangle in model.triangles_of(path) {
            let (joints, members) = (triangle.map(|i| corners[i]), triangle.map(holder));
            faces.push(FrameFace { joints, members, colour, picture: None, source: faces.len() as u32 });
        }
    }
    faces
}

/// With a piece for each of its [`faces`].
pub(super) fn skin(model: &PolyMesh, name: String) -> Skin {
    let all = model.paths.iter().flat_map(|path| model.triangles_of(path).into_iter().map(move |it| (path, it)));
    let triangles = all.zip(0..).map(|((path, triangle), piece)| {
        let corners = model.skin_of(path, triangle);
        let onto_own: Affine3A = board_axes(corners.map(|it| DVec3::from(it.at()))).inverse().as_affine3a();
        SkinTriangle { corners: corners.map(|it| it.moved(&onto_own)), material: path.material, piece }
    });
    Skin::new(name, &model.materials, triangles.collect(), Vec::new())
}
