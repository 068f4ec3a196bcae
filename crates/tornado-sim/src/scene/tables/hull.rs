//! The convex hull that a body's `points` span.

use glam::Vec3;
use rapier3d::parry::{
    mass_properties::MassProperties,
    shape::{ConvexPolyhedron, SharedShape},
    transformation::try_convex_hull,
};
use std::fmt;

/// In metres.
const THINNEST: f32 = 0.005;
pub(super) const FARTHEST_POINT: f32 = 25.0;
pub(super) const MOST_POINTS: usize = 256;

/// The shape of a body with [`Shape::Hull`](super::Shape::Hull).
pub struct Hull {
    /// As they were given.
    points: Vec<[f32; 3]>,
    centre: Vec3,
    extents: Vec3,
    /// Around its centre of mass.
    polyhedron: ConvexPolyhedron,
    solid: SharedShape,
    triangles: Vec<[u32; 3]>,
}

impl Hull {
    /// `None` unless the points are within the limits, and span a solid.
    pub(crate) fn around(points: Vec<[f32; 3]>) -> Option<Self> {
        let is_near = |number: &f32| number.abs() <= FARTHEST_POINT;
        let given = Vec::from_iter(points.iter().copied().map(Vec3::from));
        if given.len() > MOST_POINTS || !points.as_flattened().iter().all(is_near) || is_flat(&given) {
            return None;
        }
        let (mut corners, triangles) = try_convex_hull(&given).ok()?;
        let centre = MassProperties::from_convex_polyhedron(1.0, &corners, &triangles).local_com;
        corners.iter_mut().for_each(|corner| *corner -= centre);
        let extents = 2.0 * corners.iter().fold(Vec3::ZERO, |most, corner| most.max(corner.abs()));
        let polyhedron = ConvexPolyhedron::from_convex_mesh(corners, &triangles)?;
        let solid = SharedShape::new(polyhedron.clone());
        (centre.is_finite() && polyhedron.faces().len() >= 4).then_some(Self {
            points,
            centre,
            extents,
            polyhedron,
            solid,
            triangles,
        })
    }

    /// Its surface, counter-clockwise from outside. Like the other shapes it fits the unit cube around the origin, and
    /// the body's extents give it its size.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> {
        let corner = |index: u32| (self.polyhedron.points()[index as usize] / self.extents).into();
        self.triangles.iter().map(move |triangle| triangle.map(corner))
    }

    /// Its centre of mass among the points that it was given, in metres. The body's position is that of this place.
    pub fn centre(&self) -> [f32; 3] {
        self.centre.into()
    }

    pub(crate) fn points(&self) -> &[[f32; 3]] {
        &self.points
    }

    pub(crate) fn extents(&self) -> [f32; 3] {
        self.extents.into()
    }

    /// At a `share` of its size.
    pub(crate) fn solid(&self, share: f32) -> SharedShape {
        let scaled = (share != 1.0).then(|| self.polyhedron.clone().scaled(Vec3::splat(share))).flatten();
        scaled.map_or_else(|| self.solid.clone(), SharedShape::new)
    }
}

/// Whether all lie close to the plane through three that are far apart.
fn is_flat(points: &[Vec3]) -> bool {
    let Some(&first) = points.first() else { return true };
    let farthest = |distance: &dyn Fn(Vec3) -> f32| {
        points.iter().copied().max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(first)
    };
    let a = farthest(&|point| point.distance(first));
    let b = farthest(&|point| point.distance(a));
    let c = farthest(&|point| (point - a).cross(b - a).length());
    let normal = (b - a).cross(c - a).normalize_or_zero();
    points.iter().all(|&point| (point - a).dot(normal).abs() < THINNEST)
}

impl PartialEq for Hull {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points
    }
}

impl fmt::Debug for Hull {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Hull").field(&self.points).finish()
    }
}
