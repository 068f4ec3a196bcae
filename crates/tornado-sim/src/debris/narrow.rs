//! Where two colliders touch, or will within this tick.

use super::collider::{Collider, SKIN};
use crate::contact::Land;
use glam::{Mat3, Vec3};
use rapier3d::{
    math::Pose,
    parry::{
        query::{self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions},
        shape::{Cuboid, Shape},
    },
};

const UNDERSIDE: [[f32; 2]; 8] =
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0], [0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]];

/// Up to four points with one normal.
#[derive(Clone, Copy, Default)]
pub(super) struct Manifold {
    /// From the first collider into the second.
    pub normal: Vec3,
    count: usize,
    points: [Point; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    /// From each collider's centre.
    pub arms: [Vec3; 2],
    /// At the start of the tick. Negative inside.
    pub gap: f32,
}

impl Manifold {
    /// The deepest is first.
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    /// Keeps the deepest of `points`, and those that span the most with it.
    fn of(normal: Vec3, points: &[Point]) -> Option<Self> {
        let best = |score: &dyn Fn(&Point) -> f32| points.iter().copied().max_by(|a, b| score(a).total_cmp(&score(b)));
        let first = best(&|point| -point.gap)?;
        let second = best(&|point| point.arms[0].distance_squared(first.arms[0]))?;
        let aside = |point: &Point| (second.arms[0] - first.arms[0]).cross(point.arms[0] - first.arms[0]).dot(normal);
        let mut manifold = Self { normal, ..Self::default() };
        for point in [first, second, best(&aside)?, best(&|point| -aside(point))?] {
            if manifold.points().iter().all(|kept| kept.arms[0].distance_squared(point.arms[0]) > 1e-5) {
                manifold.points[manifold.count] = point;
                manifold.count += 1;
            }
        }
        Some(manifold)
    }
}

#[derive(Default)]
pub(super) struct Narrow {
    manifold: ContactManifold<(), ()>,
    points: Vec<Point>,
}

impl Narrow {
    /// `shapes` are those of the colliders that are not boxes.
    ///
    /// The points are found where the two first meet. A plane from where they start would catch things that only pass.
    pub fn between(&mut self, pair: [&Collider; 2], shapes: [Option<&dyn Shape>; 2]) -> Option<Manifold> {
        let ([a, b], swing) = (pair, pair[0].swing() + pair[1].swing());
        let inward = a.motion.rotation.inverse();
        let (offset, travel) =
            (inward * (b.motion.centre - a.motion.centre).as_vec3(), inward * (b.travel() - a.travel()));
        let (rotation, halves) = (inward * b.motion.rotation, pair.map(|it| it.block.half));
        let sweep = Sweep { axes: Mat3::from_quat(rotation), halves, offset };
        sweep.first_touch(travel, SKIN + swing)?;

        let boxes = halves.map(Cuboid::new);
        let [first, second] = [0, 1].map(|side| shapes[side].unwrap_or(&boxes[side]));
        let meeting = match shapes {
            _ if travel.length_squared() < SKIN * SKIN => None,
            [None, None] => sweep.first_touch(travel, 0.0),
            _ => cast(first, second, Pose::from_parts(offset, rotation), travel),
        };
        let (share, range) = meeting.map_or((0.0, SKIN + swing), |share| (share, SKIN + swing + travel.length()));
        let pose = Pose::from_parts(offset + travel * share, rotation);
        self.manifold.clear();
        // Parry starts its search from the last normal, which would tie a pair's bits to the pair before it.
        (self.manifold.local_n1, self.manifold.local_n2) = Default::default();
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(&pose, first, second, None, None, range, &mut self.manifold)
            .ok()?;

        let closed = -travel.dot(self.manifold.local_n1) * share;
        let near = self.manifold.points.iter().filter(|point| point.dist <= range);
        self.points.clear();
        self.points.extend(near.map(|point| Point {
            arms: [a.motion.rotation * point.local_p1, b.motion.rotation * point.local_p2],
            gap: point.dist + closed,
        }));
        Manifold::of((a.motion.rotation * self.manifold.local_n1).try_normalize()?, &self.points)
    }

    /// The corners of a box's underside against the ground. On uneven ground the middles of its sides count too.
    pub fn on_ground(&mut self, piece: &Collider, land: &Land) -> Option<Manifold> {
        if piece.reach().low.y > land.top {
            return None;
        }
        let (centre, travel) = (piece.motion.centre, piece.travel());
        let (down, across, along) = underside(piece, land.ground_under(centre).normal.as_vec3());
        let mut normal = Vec3::ZERO;
        self.points.clear();
        for [x, y] in &UNDERSIDE[..if land.relief.is_some() { 8 } else { 4 }] {
            let arm = down + across * x + along * y;
            let at = centre + arm.as_dvec3();
            let plane = land.ground_met(centre, at + travel.as_dvec3()).unwrap_or_else(|| land.ground_under(at));
            let (gap, up) = (plane.gap(at) as f32, plane.normal.as_vec3());
            if gap < SKIN + piece.swing() - travel.dot(up).min(0.0) {
                self.points.push(Point { arms: [arm, Vec3::ZERO], gap });
                normal -= up;
            }
        }
        Manifold::of(normal.try_normalize()?, &self.points)
    }
}

/// From a box's centre to the middle of the broadest side that faces down, and from there to the middles of two edges.
fn underside(piece: &Collider, up: Vec3) -> (Vec3, Vec3, Vec3) {
    let (axes, half) = (Mat3::from_quat(piece.motion.rotation), piece.block.half);
    let heights = axes.transpose() * up;
    let axis = (heights.abs() / half).max_position();
    let [own, across, along] = [0, 1, 2].map(|step| axes.col((axis + step) % 3) * half[(axis + step) % 3]);
    (own * -heights[axis].signum(), across, along)
}

fn cast(first: &dyn Shape, second: &dyn Shape, pose: Pose, travel: Vec3) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = query::cast_shapes(&Pose::IDENTITY, Vec3::ZERO, first, &pose, travel, second, options);
    Some(hit.ok()??.time_of_impact)
}

/// Two boxes, in the first one's axes.
struct Sweep {
    axes: Mat3,
    halves: [Vec3; 2],
    offset: Vec3,
}

impl Sweep {
    /// The share of the second's `travel` after which they are within `margin`, by the separating axis theorem.
    fn first_touch(&self, travel: Vec3, margin: f32) -> Option<f32> {
        let (theirs, inward) = ([self.axes.x_axis, self.axes.y_axis, self.axes.z_axis], self.axes.transpose());
        let (mut entry, mut exit) = (0.0f32, 1.0f32);
        let mut narrow = |axis: Vec3| {
            let reach = axis.abs().dot(self.halves[0]) + (inward * axis).abs().dot(self.halves[1]) + margin;
            let (apart, speed) = (axis.dot(self.offset), axis.dot(travel));
            if speed.abs() < 1e-9 {
                return apart.abs() <= reach;
            }
            let [one, other] = [-reach, reach].map(|edge| (edge - apart) / speed);
            (entry, exit) = (entry.max(one.min(other)), exit.min(one.max(other)));
            entry <= exit
        };
        let across = Vec3::AXES.into_iter().flat_map(|own| theirs.map(|their| own.cross(their)));
        let mut across = across.filter(|axis| axis.length_squared() > 1e-6).map(Vec3::normalize);
        (Vec3::AXES.into_iter().chain(theirs).all(&mut narrow) && across.all(narrow)).then_some(entry)
    }
}
