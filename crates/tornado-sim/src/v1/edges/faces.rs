//! A model's faces as triangles, each corner held by a bar of the face's own outline.

use glam::DVec3;

use super::bars::{self, Ends};
use crate::{import::mesh::PolyMesh, model::SkinTriangle};

/// Cutting up a polygon takes time that can grow as the square of its corners, so larger ones become fans.
const MAX_CUT: usize = 2000;

/// `all` is the structure's bars, in order.
pub(super) fn faces(model: &PolyMesh, all: &[Ends]) -> Vec<SkinTriangle> {
    let mut faces = Vec::new();
    for path in &model.paths {
        let (corners, Some(colour)) = (model.corners_of(path), path.face) else { continue };
        let holder = |corner: usize| {
            let edge = [corners[corner], corners[(corner + 1) % corners.len()]];
            bars::find(all, edge).expect("every edge of an outline is a bar") as u32
        };
        let face = |triangle: [usize; 3]| SkinTriangle {
            joints: triangle.map(|i| corners[i]),
            members: triangle.map(holder),
            colour,
            picture: None,
        };
        match corners.len() {
            ..3 => {}
            3 => faces.push(face([0, 1, 2])),
            _ => {
                let outline: Vec<_> = corners.iter().map(|&corner| model.vertices[corner as usize]).collect();
                faces.extend(cut(&outline).unwrap_or_else(|| fan(outline.len())).into_iter().map(face));
            }
        }
    }
    faces
}

/// Triangles that cover a polygon, even a concave one, and turn the way that it does.
fn cut(outline: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    if outline.len() > MAX_CUT {
        return None;
    }
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let normal = fan(outline.len()).into_iter().map(area).sum::<DVec3>().try_normalize()?;
    let (across, along) = normal.any_orthonormal_pair();
    let flat: Vec<_> = outline.iter().flat_map(|at| [at.dot(across), at.dot(along)]).collect();
    let corners = earcutr::earcut(&flat, &[], 2).ok().filter(|corners| !corners.is_empty())?;
    let facing = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [c, b, a] } else { [a, b, c] };
    Some(corners.as_chunks().0.iter().map(facing).collect())
}

fn fan(corners: usize) -> Vec<[usize; 3]> {
    (2..corners).map(|last| [0, last - 1, last]).collect()
}
