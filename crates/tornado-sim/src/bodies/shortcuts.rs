//! Quick answers to Rapier's commonest questions about two shapes. What is not answered here goes to its own code.

use super::terrain::{self, Reach, Terrain};
use crate::contact::convex::{self, Features};
use glam::Vec3;
use rapier3d::{
    geometry::{Capsule, ContactData, ContactManifold, ContactManifoldData, HalfSpace, Shape, TypedShape},
    math::Pose,
    parry::query::{
        ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
        PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeCastStatus, ShapeDistance,
        ShapeIntersection, Unsupported,
        details::{
            NormalConstraints, closest_points_segment_segment_with_locations, contact_manifold_capsule_capsule,
            contact_manifold_halfspace_pfm,
        },
    },
    parry::shape::SegmentPointLocation,
};

/// A body that starts closer than this to a face already has a contact with it, which stops it.
const IN_CONTACT: f32 = 0.01;

type Answer<T> = Result<T, Unsupported>;

pub(super) fn dispatcher(terrain: Option<Terrain>) -> impl PersistentQueryDispatcher<ContactManifoldData, ContactData> {
    Shortcuts { terrain }.chain(DefaultQueryDispatcher)
}

struct Shortcuts {
    terrain: Option<Terrain>,
}

impl Shortcuts {
    /// The uneven ground, if `shape` stands in for it.
    fn terrain_for(&self, shape: &dyn Shape) -> Option<&Terrain> {
        self.terrain.as_ref().filter(|_| shape.as_halfspace().is_some())
    }
}

/// The plane of the points whose dot product with `normal` is `offset`.
#[derive(Clone, Copy, PartialEq)]
struct BoxSide {
    normal: Vec3,
    offset: f32,
}

/// The one face of `block` that a body of `radius` at `centre`, outside it, can touch. `None` near an edge.
///
/// A plane is several times quicker than the general search, which also loses its precision on a large box.
fn face_under(block: &dyn Shape, centre: Vec3, radius: f32) -> Option<BoxSide> {
    match block.as_typed_shape() {
        TypedShape::HalfSpace(ground) => Some(BoxSide { normal: ground.normal, offset: 0.0 }),
        TypedShape::Cuboid(cuboid) => {
            let clearance = centre.abs() - cuboid.half_extents;
            let axis = clearance.max_position();
            let within = clearance[(axis + 1) % 3].max(clearance[(axis + 2) % 3]) < -radius;
            within.then(|| BoxSide {
                normal: Vec3::AXES[axis] * centre[axis].signum(),
                offset: cuboid.half_extents[axis],
            })
        }
        _ => None,
    }
}

/// Like [`face_under`], for the whole of a straight path.
fn face_along(block: &dyn Shape, from: Vec3, to: Vec3, radius: f32) -> Option<BoxSide> {
    let face = face_under(block, from, radius)?;
    let above_at_end = to.reject_from_normalized(face.normal) + face.normal * face.offset;
    face_under(block, above_at_end, radius).filter(|&at_end| at_end == face)
}

/// How far a shape reaches from its centre.
fn radius_of(shape: &dyn Shape) -> f32 {
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.radius,
        TypedShape::Cuboid(cuboid) => cuboid.half_extents.length(),
        TypedShape::Cylinder(cylinder) => glam::vec2(cylinder.radius, cylinder.half_height).length(),
        TypedShape::Capsule(capsule) => capsule.segment.b.length() + capsule.radius,
        TypedShape::ConvexPolyhedron(hull) => hull.points().iter().fold(0.0, |most, at| most.max(at.length())),
        _ => f32::INFINITY,
    }
}

/// Fills `manifold` if `body`, placed at `pose` in the frame of `block`, lies over one of its faces.
fn touch_face(
    [block, body]: [&dyn Shape; 2],
    pose: &Pose,
    prediction: f32,
    body_first: bool,
    manifold: &mut ContactManifold,
) -> Answer<()> {
    let face = face_under(block, pose.translation, radius_of(body)).ok_or(Unsupported)?;
    let features = Features::of(body).ok_or(Unsupported)?;
    let (plane, shift) = (HalfSpace::new(face.normal), face.normal * face.offset);
    let pose = Pose::from_parts(pose.translation - shift, pose.rotation);
    contact_manifold_halfspace_pfm(&pose, &plane, &features, features.rounding, prediction, manifold, body_first);
    for point in &mut manifold.points {
        *(if body_first { &mut point.local_p2 } else { &mut point.local_p1 }) += shift;
    }
    Ok(())
}

/// The smallest capsule with the same axis that holds a capsule or a cylinder, and whether it is the shape itself.
fn sheath_of(shape: &dyn Shape) -> Option<(Capsule, bool)> {
    match shape.as_typed_shape() {
        TypedShape::Capsule(capsule) => Some((*capsule, true)),
        TypedShape::Cylinder(cylinder) => Some((Capsule::new_y(cylinder.half_height, cylinder.radius), false)),
        _ => None,
    }
}

/// Fills `manifold` for cylinders that are clear of each other, or cross side to side just as capsules would.
fn touch_sides(shapes: [&dyn Shape; 2], pose: &Pose, prediction: f32, manifold: &mut ContactManifold) -> Answer<()> {
    let [Some((first, first_exact)), Some((second, second_exact))] = shapes.map(sheath_of) else {
        return Err(Unsupported);
    };
    let (here, there) = closest_points_segment_segment_with_locations(pose, &first.segment, &second.segment);
    let gap = first.segment.point_at(&here).distance(*pose * second.segment.point_at(&there));
    let on_side = |place| matches!(place, SegmentPointLocation::OnEdge(_));
    // Cylinders that lie alongside each other need two points of contact, and capsules get only one.
    let crossed = (pose.rotation * Vec3::Y).y.abs() < 0.99;
    if gap > first.radius + second.radius + prediction {
        manifold.clear();
    } else if (first_exact || on_side(here)) && (second_exact || on_side(there)) && crossed {
        contact_manifold_capsule_capsule(pose, &first, &second, prediction, manifold);
    } else {
        return Err(Unsupported);
    }
    Ok(())
}

macro_rules! unsupported {
    ($(fn $name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Answer<$answer> {
            Err(Unsupported)
        })*
    };
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Shortcuts {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        let radii = [radius_of(first), radius_of(second)];
        if let Some(terrain) = self.terrain_for(first).or_else(|| self.terrain_for(second)) {
            let (body_first, radius) = (radii[0] < radii[1], radii[0].min(radii[1]));
            let (body, pose) = if body_first { (first, pose.inverse()) } else { (second, *pose) };
            terrain::mark_as_composite(workspace);
            terrain.touch(body, &pose, Reach { radius, prediction, body_first }, manifolds);
            return Ok(());
        }
        if pose.translation.length() > radii[0] + radii[1] + prediction {
            manifolds.iter_mut().for_each(ContactManifold::clear);
            return Ok(());
        }
        if manifolds.is_empty() {
            manifolds.push(ContactManifold::new());
        }
        let (shapes, manifold) = ([first, second], &mut manifolds[0]);
        let quick = touch_sides(shapes, pose, prediction, manifold).or_else(|_| {
            if radii[0] > radii[1] {
                touch_face(shapes, pose, prediction, false, manifold)
            } else {
                touch_face([second, first], &pose.inverse(), prediction, true, manifold)
            }
        });
        let has_hull = shapes.iter().any(|shape| shape.as_convex_polyhedron().is_some());
        if quick.is_err() && has_hull { convex::touch(pose, shapes, [None; 2], prediction, manifold) } else { quick }
    }

    unsupported! {
        fn contact_manifold_convex_convex(
            &Pose, &dyn Shape, &dyn Shape, Option<&dyn NormalConstraints>, Option<&dyn NormalConstraints>, f32,
            &mut ContactManifold
        ) -> ();
    }
}

impl QueryDispatcher for Shortcuts {
    /// When a fast body meets a face. Rapier's own code never finds it meeting the endless ground.
    fn cast_shapes_nonlinear(
        &self,
        motion: &NonlinearRigidMotion,
        body: &dyn Shape,
        fixed: &NonlinearRigidMotion,
        block: &dyn Shape,
        start: f32,
        end: f32,
        _: bool,
    ) -> Answer<Option<ShapeCastHit>> {
        let [from, to] = [start, end].map(|time| fixed.start.inv_mul(&motion.position_at_time(time)));
        let face = match self.terrain_for(block).map(|terrain| terrain.face_ahead(from.translation, to.translation)) {
            Some(Some((normal, offset))) => BoxSide { normal, offset },
            Some(None) => return Ok(None),
            None => face_along(block, from.translation, to.translation, radius_of(body)).ok_or(Unsupported)?,
        };
        let outline = body.as_support_map().ok_or(Unsupported)?;
        let [before, after] =
            [from, to].map(|pose| outline.support_point(&pose, -face.normal).dot(face.normal) - face.offset);
        Ok((before > IN_CONTACT && after < 0.0).then(|| ShapeCastHit {
            time_of_impact: start + (end - start) * before / (before - after),
            // Rapier reads only the time.
            witness1: Vec3::ZERO,
            witness2: Vec3::ZERO,
            normal1: from.rotation.inverse() * -face.normal,
            normal2: face.normal,
            subshape1: Default::default(),
            subshape2: Default::default(),
            status: ShapeCastStatus::Converged,
        }))
    }

    unsupported! {
        fn intersection_test(&Pose, &dyn Shape, &dyn Shape) -> ShapeIntersection;
        fn distance(&Pose, &dyn Shape, &dyn Shape) -> ShapeDistance;
        fn contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Option<Contact>;
        fn closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> ClosestPoints;
        fn cast_shapes(&Pose, Vec3, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Option<ShapeCastHit>;
    }
}
