//! Bodies on uneven ground.
//!
//! Rapier is given a plane, which stands in for the ground, and its questions about that plane are answered here. So
//! the ground has no end, and its heights stay out of Rapier's saved state.

use crate::{
    contact::{Facet, Land, Relief, convex},
    support::bounds::Bounds,
};
use glam::{DVec3, Vec3, Vec3Swizzles};
use rapier3d::{
    geometry::{Ball, ContactManifold, HeightField, Shape, Triangle},
    math::Pose,
    parry::{
        query::{
            ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher, details::NormalConstraints,
        },
        shape::TrianglePseudoNormals,
        utils::Array2,
    },
};
use std::sync::Arc;

/// A body that is wider than this many cells meets a coarser grid.
const MOST_CELLS: u32 = 8;

/// The ground in Rapier's frame.
#[derive(Clone)]
pub(super) struct Terrain {
    pub land: Arc<Land>,
    pub origin: DVec3,
    /// Past these there is no ground.
    pub edges: Option<Bounds>,
}

impl Terrain {
    fn to_world(&self, at: Vec3) -> DVec3 {
        self.origin + at.as_dvec3()
    }

    fn lies_under(&self, at: Vec3) -> bool {
        let place = self.to_world(at).xz();
        self.edges.is_none_or(|edges| edges.nearest(place) == place)
    }

    /// For a centre that has gone into the ground: a place that is `clearance` outside, and the ground's normal. One
    /// that has come from under the floor's edge falls on.
    pub fn way_out(&self, from: Vec3, to: Vec3, clearance: f32) -> Option<(Vec3, Vec3)> {
        let (start, end, clearance) = (self.to_world(from), self.to_world(to), f64::from(clearance));
        let face = self.land.ground_met(start, end)?;
        let outside = face.foot(end) + face.normal * clearance;
        let outside = outside.with_y(outside.y.max(self.land.height(outside.xz()) + clearance));
        let is_stopped = self.edges.is_none() || self.lies_under(to) && self.land.altitude(start) >= 0.0;
        is_stopped.then(|| ((outside - self.origin).as_vec3(), face.normal.as_vec3()))
    }

    /// The normal and the offset of the plane that a centre is heading for.
    pub fn face_ahead(&self, from: Vec3, to: Vec3) -> Option<(Vec3, f32)> {
        let (start, end) = (self.to_world(from), self.to_world(to));
        let face = self.land.ground_met(start, end).unwrap_or_else(|| self.land.ground_under(end));
        self.lies_under(to).then(|| (face.normal.as_vec3(), -face.gap(self.origin) as f32))
    }

    /// Keeps one manifold for each facet near `body`, whose `pose` is in Rapier's frame.
    pub fn touch(&self, body: &dyn Shape, pose: &Pose, reach: Reach, manifolds: &mut Vec<ContactManifold>) {
        let Some(relief) = self.land.relief.as_ref().filter(|_| self.lies_under(pose.translation)) else {
            return manifolds.clear();
        };
        let (centre, radius) = (self.to_world(pose.translation), f64::from(reach.radius + reach.prediction));
        let mut kept = 0;
        for facet in relief.facets_under(Bounds { low: centre - radius, high: centre + radius }, MOST_CELLS) {
            let triangle = self.triangle(relief, facet);
            if !may_touch(&triangle, pose.translation, radius as f32) {
                continue;
            }
            let (id, limits) = (id_of(facet), self.normals(relief, facet));
            let (manifold, limits) = (bring_to(manifolds, kept, id), Some(&limits as &dyn NormalConstraints));
            _ = if reach.body_first {
                convex::touch(&pose.inverse(), [body, &triangle], [None, limits], reach.prediction, manifold)
            } else {
                convex::touch(pose, [&triangle, body], [limits, None], reach.prediction, manifold)
            };
            kept += 1;
        }
        manifolds.truncate(kept);
    }

    fn triangle(&self, relief: &Relief, facet: Facet) -> Triangle {
        relief.corners(facet).map(|corner| (corner - self.origin).as_vec3()).into()
    }

    /// The normals that a facet may push along, so that a sliding body does not trip on its edges.
    fn normals(&self, relief: &Relief, facet: Facet) -> TrianglePseudoNormals {
        let normal = |facet| normal_of(&self.triangle(relief, facet));
        let face = normal(facet);
        let edges = facet.neighbours().map(|neighbour| (face + normal(neighbour)).normalize_or(face));
        TrianglePseudoNormals { face, edges, two_sided: false }
    }
}

/// What is asked about a body and the ground.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// Of a sphere around the body.
    pub radius: f32,
    /// Contacts are wanted up to this gap.
    pub prediction: f32,
    pub body_first: bool,
}

/// Rapier lets a pair's manifolds come and go only if it has a workspace. Only Parry can make one that snapshots can
/// hold, so it is asked about a grid that nothing touches.
pub(super) fn mark_as_composite(workspace: &mut Option<ContactManifoldsWorkspace>) {
    if workspace.is_none() {
        let (grid, above) =
            (HeightField::new(Array2::new(2, 2, vec![0.0; 4]), Vec3::ONE), Pose::from_translation(Vec3::Y));
        let mut none: Vec<ContactManifold> = Vec::new();
        _ = DefaultQueryDispatcher.contact_manifolds(&above, &grid, &Ball::new(0.1), 0.0, &mut none, workspace);
    }
}

fn normal_of(triangle: &Triangle) -> Vec3 {
    triangle.scaled_normal().normalize_or(Vec3::Y)
}

/// False only if a sphere is clear of the triangle's plane, or of its diagonal as seen from above.
fn may_touch(triangle: &Triangle, centre: Vec3, radius: f32) -> bool {
    let is_within =
        |[from, to]: [Vec3; 2]| (to - from).xz().normalize_or_zero().perp_dot((centre - from).xz()) <= radius;
    let Triangle { a, b, c } = *triangle;
    normal_of(triangle).dot(centre - a) <= radius && [[a, b], [b, c], [c, a]].into_iter().all(is_within)
}

/// Differs between any two facets that are under one body.
fn id_of(Facet { cell, is_first, .. }: Facet) -> u32 {
    (cell.x as u32 & 0x7fff) << 16 | (cell.y as u32 & 0x7fff) << 1 | u32::from(is_first)
}

/// Moves the manifold of this id to `place`, or makes one there. An old one holds the impulses that start the solver off.
fn bring_to(manifolds: &mut Vec<ContactManifold>, place: usize, id: u32) -> &mut ContactManifold {
    let found = (place..manifolds.len()).find(|&index| manifolds[index].subshape1 == id).unwrap_or_else(|| {
        manifolds.push(ContactManifold::with_data(id, id, Default::default()));
        manifolds.len() - 1
    });
    manifolds.swap(place, found);
    &mut manifolds[place]
}
