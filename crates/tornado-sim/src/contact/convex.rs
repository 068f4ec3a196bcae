//! Contacts between convex shapes, by Parry, but with a sounder choice of a hull's face.
//!
//! Parry takes the first four corners of the face that looks most the right way. A barrel would stand on one edge of its
//! base, and a rock on a face that lacks its lowest corner.

use glam::Vec3;
use rapier3d::{
    math::Pose,
    parry::{
        query::{
            ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, Unsupported,
            details::{NormalConstraints, contact_manifold_pfm_pfm},
        },
        shape::{ConvexPolyhedron, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, SupportMap},
    },
};

/// In metres. A face keeps its usual corners unless another is this much deeper, so that its contacts last.
const DEEPER: f32 = 0.001;

pub(crate) fn has_flat_sides(shape: &dyn Shape) -> bool {
    shape.as_cuboid().is_some() || shape.as_convex_polyhedron().is_some()
}

/// A shape's faces and edges, without its rounding.
pub(crate) struct Features<'a> {
    all: &'a dyn PolygonalFeatureMap,
    hull: Option<&'a ConvexPolyhedron>,
    pub rounding: f32,
}

impl<'a> Features<'a> {
    pub fn of(shape: &'a dyn Shape) -> Option<Self> {
        let (all, rounding) = shape.as_polygonal_feature_map()?;
        Some(Self { all, hull: shape.as_convex_polyhedron(), rounding })
    }
}

impl SupportMap for Features<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.all.local_support_point(direction)
    }
}

impl PolygonalFeatureMap for Features<'_> {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        match self.hull.and_then(|hull| Some((hull, face_toward(hull, direction)?))) {
            Some((hull, face)) => outline(hull, face, direction, feature),
            None => self.all.local_support_feature(direction, feature),
        }
    }
}

fn best(count: usize, score: impl Fn(usize) -> f32) -> usize {
    (0..count).map(|index| (score(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
}

/// One of those around the farthest corner.
fn face_toward(hull: &ConvexPolyhedron, direction: Vec3) -> Option<usize> {
    let corner = &hull.vertices()[best(hull.points().len(), |index| hull.points()[index].dot(direction))];
    let faces =
        &hull.faces_adj_to_vertex()[corner.first_adj_face_or_edge as usize..][..corner.num_adj_faces_or_edge as usize];
    let facing = |index: usize| hull.faces().get(faces[index] as usize).map_or(-1.0, |face| face.normal.dot(direction));
    faces.get(best(faces.len(), facing)).map(|&face| face as usize)
}

/// Up to four corners that span a face.
fn outline(hull: &ConvexPolyhedron, index: usize, direction: Vec3, feature: &mut PolygonalFeature) {
    let face = &hull.faces()[index];
    let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
    let at = |corner: usize| hull.points()[hull.vertices_adj_to_face()[first + corner] as usize];
    let spanning = |start: usize| {
        let opposite = best(count, |corner| at(corner).distance_squared(at(start)));
        let aside = face.normal.cross(at(opposite) - at(start));
        [start, opposite, best(count, |corner| aside.dot(at(corner))), best(count, |corner| -aside.dot(at(corner)))]
    };
    let (mut corners, deepest) = ([0, 1, 2, 3], best(count, |corner| at(corner).dot(direction)));
    if count > 4 {
        corners = spanning(0);
        if corners.iter().all(|&corner| (at(deepest) - at(corner)).dot(direction) > DEEPER) {
            corners = spanning(deepest);
        }
    }
    (feature.fid, feature.num_vertices) = (PackedFeatureId::face(index as u32), 0);
    for corner in (0..count).filter(|corner| corners.contains(corner)) {
        feature.vertices[feature.num_vertices] = at(corner);
        feature.vids[feature.num_vertices] = PackedFeatureId::vertex(hull.vertices_adj_to_face()[first + corner]);
        feature.eids[feature.num_vertices] = PackedFeatureId::edge(hull.edges_adj_to_face()[first + corner]);
        feature.num_vertices += 1;
    }
}

/// Brings `manifold` up to date. `pose` is the second shape's in the first's frame, and `limits` bound their normals.
pub(crate) fn touch<M: Default + Clone + Send + Sync, C: Default + Copy + Send + Sync>(
    pose: &Pose,
    shapes: [&dyn Shape; 2],
    [one, other]: [Option<&dyn NormalConstraints>; 2],
    prediction: f32,
    manifold: &mut ContactManifold<M, C>,
) -> Result<(), Unsupported> {
    match shapes.map(Features::of) {
        [Some(a), Some(b)] if a.hull.or(b.hull).is_some() => {
            contact_manifold_pfm_pfm(pose, &a, a.rounding, one, &b, b.rounding, other, prediction, manifold);
            Ok(())
        }
        _ => DefaultQueryDispatcher
            .contact_manifold_convex_convex(pose, shapes[0], shapes[1], one, other, prediction, manifold),
    }
}
