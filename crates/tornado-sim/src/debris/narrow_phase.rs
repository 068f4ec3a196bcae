//! Where two colliders touch, or will within this tick.
//!
//! The points are found where the two first meet. A plane from where they start would catch things that only pass.

use super::{
    collider::{Collider, SKIN},
    sweep::SweepHit,
};
use crate::contact::{Land, convex};
use glam::{Mat3, Vec3};
use rapier3d::{
    math::Pose,
    parry::{
        query::{self, ContactManifold, ShapeCastOptions},
        shape::{Cuboid, Shape},
    },
};

/// Around a face from corner to corner, and then the middles of its sides.
const RIM: [[f32; 2]; 8] =
    [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]];
/// In metres. Faces count as this much larger, or rounding could lose an edge that meets an edge.
const OVERHANG: f32 = 0.001;

/// Up to four points with one normal.
#[derive(Clone, Copy)]
pub(super) struct Manifold {
    /// From the first collider into the second.
    pub normal: Vec3,
    /// From the first's centre to the second's, when they meet.
    pub offset: Vec3,
    count: u8,
    points: [Point; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    /// From the first collider's centre.
    pub arm: Vec3,
    /// At the start of the tick. Negative inside.
    pub gap: f32,
}

impl Manifold {
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count.into()]
    }

    pub fn gap(&self) -> f32 {
        self.points().iter().fold(f32::MAX, |least, point| least.min(point.gap))
    }

    /// From each collider's centre to a point.
    pub fn arms(&self, point: usize) -> [Vec3; 2] {
        [self.points[point].arm, self.points[point].arm - self.offset]
    }

    /// Of more than four points it keeps the deepest, and those that span the most with it.
    pub fn of(normal: Vec3, offset: Vec3, all: &[Point]) -> Option<Self> {
        let mut points = [Point::default(); 4];
        if all.len() <= 4 {
            points.iter_mut().zip(all).for_each(|(kept, &point)| *kept = point);
        } else {
            let first = best(all, |point| -point.gap)?;
            let second = best(all, |point| point.arm.distance_squared(first.arm))?;
            let aside = normal.cross(second.arm - first.arm);
            points = [first, second, best(all, |it| aside.dot(it.arm))?, best(all, |it| -aside.dot(it.arm))?];
        }
        (!all.is_empty()).then_some(Self { normal, offset, count: all.len().min(4) as u8, points })
    }
}

fn best(points: &[Point], score: impl Fn(&Point) -> f32) -> Option<Point> {
    points.iter().map(|point| (score(point), point)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, &point)| point)
}

/// Room for the work.
#[derive(Default)]
pub(super) struct NarrowPhase {
    points: Vec<Point>,
    outlines: [Vec<Vec3>; 2],
    manifold: ContactManifold<(), ()>,
}

/// How far apart a pair's points may be where they meet, and how far the second has gone from the first by then.
fn range_and_way([a, b]: [&Collider; 2], share: Option<f32>) -> (f32, Vec3) {
    let (margin, travel) = (SKIN + a.swing + b.swing, b.travel() - a.travel());
    share.map_or((margin, Vec3::ZERO), |share| (margin + travel.length(), travel * share))
}

impl NarrowPhase {
    /// The face that looks most squarely along the normal is the base. The other box's face is clipped to it.
    pub fn between_boxes(&mut self, pair: [&Collider; 2], SweepHit { normal, share }: SweepHit) -> Option<Manifold> {
        let (range, way) = range_and_way(pair, share);
        let offset = (pair[1].motion.centre - pair[0].motion.centre).as_vec3() + way;
        let axes = pair.map(|it| Mat3::from_quat(it.motion.rotation));
        let facing = [axes[0].mul_transpose_vec3(normal), axes[1].mul_transpose_vec3(-normal)];
        let base = usize::from(facing[1].abs().max_element() + 0.01 > facing[0].abs().max_element());
        let ([centre, other_centre], other) =
            if base == 0 { ([Vec3::ZERO, offset], 1) } else { ([offset, Vec3::ZERO], 0) };

        let [out, across, along] = sides(axes[base], pair[base].block.half, facing[base].abs().max_position());
        let toward = if base == 0 { normal } else { -normal };
        let (slope, middle) = (out.0.dot(toward), centre + out.0 * out.1.copysign(out.0.dot(toward)));
        // Along the base's two sides, as seen along the normal, and above it.
        let onto_base = |vector: Vec3| {
            let height = vector.dot(out.0) / slope;
            let flat = vector - toward * height;
            Vec3::new(flat.dot(across.0), flat.dot(along.0), height)
        };
        let axis = facing[other].abs().max_position();
        let [tip, first, second] = sides(axes[other], pair[other].block.half, axis).map(|(way, half)| way * half);
        let tip = other_centre + tip * facing[other][axis].signum() - middle;
        let [tip, first, second] = [tip, first, second].map(onto_base);
        self.outlines[0].clear();
        self.outlines[0].extend(RIM[..4].iter().map(|&[x, y]| tip + first * x + second * y));
        for (side, half) in [(Vec3::X, across.1), (Vec3::Y, along.1)] {
            [side, -side].into_iter().for_each(|side| self.clip(side, half + OVERHANG));
        }

        let (near, closed) = (self.outlines[0].iter().filter(|at| at.z <= range), -way.dot(normal));
        self.points.clear();
        self.points.extend(near.map(|at| Point { arm: middle + across.0 * at.x + along.0 * at.y, gap: at.z + closed }));
        Manifold::of(normal, offset, &self.points)
    }

    /// One step of Sutherland and Hodgman's clipping.
    fn clip(&mut self, side: Vec3, limit: f32) {
        let ([whole, clipped], beyond) = (&mut self.outlines, |at: Vec3| at.dot(side) - limit);
        if whole.iter().all(|&at| beyond(at) <= 0.0) {
            return;
        }
        clipped.clear();
        let mut from = whole[whole.len() - 1];
        for &to in whole.iter() {
            if (beyond(from) <= 0.0) != (beyond(to) <= 0.0) {
                clipped.push(from.lerp(to, beyond(from) / (beyond(from) - beyond(to))));
            }
            clipped.extend((beyond(to) <= 0.0).then_some(to));
            from = to;
        }
        std::mem::swap(whole, clipped);
    }

    /// `shapes` are those of the colliders that are not boxes.
    pub fn between_shapes(&mut self, pair: [&Collider; 2], shapes: [Option<&dyn Shape>; 2]) -> Option<Manifold> {
        let ([a, b], boxes) = (pair, pair.map(|it| Cuboid::new(it.block.half)));
        let [first, second] = [0, 1].map(|side| shapes[side].unwrap_or(&boxes[side]));
        let (inward, start) = (a.motion.rotation.inverse(), (b.motion.centre - a.motion.centre).as_vec3());
        let pose = |offset: Vec3| Pose::from_parts(inward * offset, inward * b.motion.rotation);
        let travel = inward * (b.travel() - a.travel());
        let share = (travel.length() >= SKIN).then(|| cast(first, second, pose(start), travel)).flatten();
        let (range, way) = range_and_way(pair, share);
        self.manifold.clear();
        // Parry starts its search from the last normal, which would tie a pair's bits to the pair before it.
        (self.manifold.local_n1, self.manifold.local_n2) = Default::default();
        convex::touch(&pose(start + way), [first, second], [None; 2], range, &mut self.manifold).ok()?;

        let normal = (a.motion.rotation * self.manifold.local_n1).try_normalize()?;
        let (near, closed) = (self.manifold.points.iter().filter(|point| point.dist <= range), -way.dot(normal));
        self.points.clear();
        self.points
            .extend(near.map(|point| Point { arm: a.motion.rotation * point.local_p1, gap: point.dist + closed }));
        Manifold::of(normal, start + way, &self.points)
    }

    /// The corners of a box's underside against the ground. On uneven ground the middles of its sides count too.
    pub fn on_ground(&mut self, piece: &Collider, land: &Land) -> Option<Manifold> {
        let (centre, travel) = (piece.motion.centre, piece.travel());
        let (down, across, along) = underside(piece, land.ground_under(centre).normal.as_vec3());
        let mut normal = Vec3::ZERO;
        self.points.clear();
        for [x, y] in &RIM[..if land.relief.is_some() { 8 } else { 4 }] {
            let arm = down + across * x + along * y;
            let at = centre + arm.as_dvec3();
            let (gap, up) = if land.relief.is_some() {
                let plane = land.ground_met(centre, at + travel.as_dvec3()).unwrap_or_else(|| land.ground_under(at));
                (plane.gap(at) as f32, plane.normal.as_vec3())
            } else {
                (at.y as f32, Vec3::Y)
            };
            if gap < SKIN + piece.swing - travel.dot(up).min(0.0) {
                self.points.push(Point { arm, gap });
                normal -= up;
            }
        }
        Manifold::of(normal.try_normalize()?, Vec3::ZERO, &self.points)
    }
}

/// A box's axes from `first` on, each with half of its side.
fn sides(axes: Mat3, half: Vec3, first: usize) -> [(Vec3, f32); 3] {
    let all = [(axes.x_axis, half.x), (axes.y_axis, half.y), (axes.z_axis, half.z)];
    [0, 1, 2].map(|step| all[(first + step) % 3])
}

/// From a box's centre to the middle of the broadest side that faces down, and from there to the middles of two edges.
fn underside(piece: &Collider, up: Vec3) -> (Vec3, Vec3, Vec3) {
    let (axes, half) = (Mat3::from_quat(piece.motion.rotation), piece.block.half);
    let axis = (axes.mul_transpose_vec3(up).abs() / half).max_position();
    let [own, across, along] = sides(axes, half, axis).map(|(way, half)| way * half);
    (own * -own.dot(up).signum(), across, along)
}

fn cast(first: &dyn Shape, second: &dyn Shape, pose: Pose, travel: Vec3) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let hit = query::cast_shapes(&Pose::IDENTITY, Vec3::ZERO, first, &pose, travel, second, options);
    Some(hit.ok()??.time_of_impact)
}
