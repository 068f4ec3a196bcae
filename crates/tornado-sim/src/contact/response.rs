//! What the ground and the walls do to a point that meets them.
//!
//! Each solver has a formula for any face, which its plain and fast forms share, and a quicker one for level ground.
//! The two round differently, and version 1's bits depend on both.

use super::{Land, Plane};
use crate::lanes::{Real, V3, Vector};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// The ground and two walls, as in the corner of a room.
pub(crate) const MOST_FACES: usize = 3;
/// In metres. Rounding leaves a point that has been put on a face this far inside it.
pub(super) const ON_FACE: f64 = 1e-6;
/// In metres: how far bars may move a point in a tick, beyond where it was heading.
const MARGIN: f64 = 0.25;

/// Under the `verlet` solver, on level ground: the position and the previous position of `moving` points that go
/// `from` `to`.
#[inline(always)]
pub(crate) fn resolve_level_move<F: Real>(moving: F::Mask, from: V3<F>, to: V3<F>, friction: f32) -> (V3<F>, V3<F>) {
    let zero = from.x.constant(0.0);
    let under = F::select(moving, to.y, zero).less(zero);
    if F::bits(under, 0) == 0 {
        return (to, from);
    }
    let slid = from + (to - from).scaled(zero.constant(friction));
    (V3 { y: F::select(under, zero, to.y), ..to }, V3::select(under, V3 { y: -from.y, ..slid }, from))
}

/// Under the `verlet` solver: the position and the previous position of a point that moves `from` `to`, measured from
/// `origin`. On level ground this is the sample's bounce.
#[inline]
pub(crate) fn resolve_move(land: &Land, origin: DVec2, from: Vec3, to: Vec3, friction: f32) -> (Vec3, Vec3) {
    let (origin, friction) = (DVec3::new(origin.x, 0.0, origin.y), f64::from(friction));
    let (mut start, mut now) = (origin + from.as_dvec3(), origin + to.as_dvec3());
    let Some(mut face) = first_face(land, start, now) else { return (to, from) };
    let mut before = start;
    for count in 1.. {
        let (push, height) = (way_out(face.normal, friction), face.gap(before));
        now -= push * face.gap(now);
        before = (before - push * height).lerp(now, friction) - push * height;
        start -= push * face.gap(start).min(0.0);
        let Some(next) = first_face(land, start, now) else { break };
        if count == MOST_FACES {
            // It is wedged between sides that only push it into each other, so it stops, and rises to where they meet.
            now += way_to_crease(face, next, now).clamp_length_max(MARGIN);
            before = now;
            break;
        }
        face = next;
    }
    // Adding zero turns −0 into 0.
    ((now - origin).as_vec3() + Vec3::ZERO, (before - origin).as_vec3())
}

/// From a place that is `on` one face and `inside` another, to the line where the two meet.
fn way_to_crease(on: Plane, inside: Plane, place: DVec3) -> DVec3 {
    let along = inside.normal.reject_from_normalized(on.normal);
    along * (-inside.gap(place) / along.length_squared().max(1e-9))
}

#[inline]
fn first_face(land: &Land, from: DVec3, to: DVec3) -> Option<Plane> {
    if from.y.min(to.y) > land.top {
        return None;
    }
    let (is_crossed, mut first) = (|face: &Plane| face.gap(to) < -ON_FACE, None);
    land.blocks.meet(from, to, 0.0, |meeting| {
        if is_crossed(&meeting.plane) && first.is_none_or(|first| meeting.is_before(&first)) {
            first = Some(meeting);
        }
    });
    first.map(|meeting| meeting.plane).or_else(|| land.ground_met(from, to).filter(is_crossed))
}

/// The way that a face pushes, for each metre of depth. It leans uphill as far as friction allows, so that on a gentle
/// slope it is straight up and nothing creeps.
fn way_out(normal: DVec3, friction: f64) -> DVec3 {
    let (sine, cosine) = (normal.xz().length(), normal.y);
    if sine == 0.0 || cosine <= 0.0 {
        return normal;
    }
    let uphill = (DVec3::Y - normal * cosine) / sine;
    // The last term fades it out, or wind would slide debris up a cliff.
    normal + uphill * (sine / cosine).min(friction).min(cosine / sine)
}

/// Under the `physical` solver: a face that a point may touch in this tick. `T` is a number, or a row of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct PointContact<T> {
    /// Zero if there is no face.
    pub normal: [T; 3],
    /// The shift along the normal at which the point is on it.
    pub floor: T,
}

/// The faces near a point that is heading `from` `to`. One that is inside rises by at most `surfacing`.
pub(crate) fn contacts(land: &Land, from: DVec3, to: DVec3, surfacing: f32) -> [PointContact<f32>; MOST_FACES] {
    let mut walls = [None; MOST_FACES - 1];
    land.blocks.meet(from, to, MARGIN, |mut meeting| {
        for slot in &mut walls {
            match slot {
                Some(kept) if meeting.is_before(kept) => std::mem::swap(kept, &mut meeting),
                Some(_) => {}
                None => return *slot = Some(meeting),
            }
        }
    });
    let under = land.ground_under(from);
    let ahead = land.ground_met(from, to).filter(|ahead| ahead.normal != under.normal);
    let ahead = ahead.or_else(|| across_crease(land, under, from, to));
    let mut faces = [under].into_iter().chain(walls.into_iter().flatten().map(|wall| wall.plane)).chain(ahead);
    let contact = |face: Plane| PointContact {
        normal: face.normal.as_vec3().into(),
        floor: (-face.gap(from) as f32).min(surfacing),
    };
    std::array::from_fn(|_| faces.next().map(contact).unwrap_or_default())
}

/// The far side of a crease that a point is sliding into, down the face `under` it.
fn across_crease(land: &Land, under: Plane, from: DVec3, to: DVec3) -> Option<Plane> {
    let beyond = to + under.normal * (MARGIN - under.gap(to).min(0.0));
    let (side, on_ground) = (land.ground_under(beyond), beyond.with_y(land.height(beyond.xz())));
    let faces_it = side.normal.xz().dot(under.normal.xz()) < 0.0 && under.gap(on_ground) > 0.0;
    (faces_it && side.gap(from) > -MARGIN).then_some(side)
}

/// Under the `physical` solver, on level ground: the velocity of points that it would take `depth` under the ground.
#[inline(always)]
pub(crate) fn resolve_level_contact<F: Real>(depth: F, velocity: V3<F>, friction: f32) -> V3<F> {
    let zero = depth.constant(0.0);
    let under = zero.less(depth);
    if F::bits(under, 0) == 0 {
        return velocity;
    }
    let speed = (velocity.x * velocity.x + velocity.z * velocity.z).sqrt();
    let sliding = (zero.constant(1.0) - (depth * friction).over(speed)).at_least(zero);
    V3::select(under, V3 { y: velocity.y + depth, ..velocity.scaled(sliding) }, velocity)
}

/// Takes a substep's shift out of a face, and its velocity with it. Says whether it was inside in any lane.
#[inline(always)]
pub(crate) fn resolve_contact<F: Real>(
    normal: V3<F>,
    floor: F,
    shift: &mut V3<F>,
    velocity: &mut V3<F>,
    friction: f32,
) -> bool {
    let depth = floor - normal.dot(*shift);
    let is_inside = floor.constant(0.0).less(depth);
    if F::bits(is_inside, 0) == 0 {
        return false;
    }
    // Coulomb's friction: a face takes sliding speed in proportion to how hard it pushes.
    let sliding = *velocity - normal.scaled(normal.dot(*velocity));
    let grip = (depth * friction).over(sliding.length()).at_most(floor.constant(1.0));
    let change = normal.scaled(depth) - sliding.scaled(grip);
    (*shift, *velocity) =
        (V3::select(is_inside, *shift + change, *shift), V3::select(is_inside, *velocity + change, *velocity));
    true
}
