//! One box against one plane, for any lanes: the whole of a windborne cluster's contact.

use super::collider::TICK;
use crate::lanes::{Real, V3, Vector};

/// A box of 1 kg, in its own axes.
pub(super) struct Solid<F> {
    pub half: V3<F>,
    /// The inverse of its inertia.
    pub give: V3<F>,
    pub velocity: V3<F>,
    pub spin: V3<F>,
}

impl<F: Real> Solid<F> {
    /// Takes an impulse along `way`, at `arm` from its centre.
    #[inline(always)]
    pub fn take(&mut self, way: V3<F>, arm: V3<F>, impulse: F) {
        self.velocity = self.velocity + way.scaled(impulse);
        self.spin = self.spin + arm.cross(way).times(self.give).scaled(impulse);
    }
}

/// One of the four corners of the long side that faces the plane.
#[derive(Clone, Copy)]
struct Corner<F> {
    arm: V3<F>,
    lever: V3<F>,
    /// The spin that a unit of push gives.
    turn: V3<F>,
    mass: F,
    /// The speed at which it would just reach the plane in this tick.
    allowance: F,
    push: F,
}

/// The hardest blow that a corner deals in this tick. All is zero if none reaches the plane.
#[derive(Clone, Copy)]
pub(super) struct CornerImpact<F> {
    pub arm: V3<F>,
    pub speed: F,
    /// The share of the box's mass that is behind it.
    pub mass: F,
}

pub(super) struct PlaneContact<F> {
    normal: V3<F>,
    corners: [Corner<F>; 4],
    /// Of the nearest corner. Negative inside.
    pub gap: F,
}

impl<F: Real> PlaneContact<F> {
    /// `normal` is out of the plane, and `distance` is that of the box's centre.
    #[inline(always)]
    pub fn new(solid: &Solid<F>, normal: V3<F>, distance: F) -> Self {
        let (zero, one, half) = (distance.constant(0.0), distance.constant(1.0), solid.half);
        let gap = distance - half.dot(normal.abs());
        // What is inside is eased out by other means, and meanwhile rests as if the plane were at its nearest corner.
        let middle = distance - gap.at_most(zero);
        let is_on_edge = (normal.z.abs() * half.x).less(normal.x.abs() * half.z);
        let down = V3 {
            x: F::select(normal.x.less(zero), half.x, -half.x),
            y: zero,
            z: F::select(normal.z.less(zero), half.z, -half.z),
        };
        let mut corners = [Corner { arm: half, lever: half, turn: half, mass: one, allowance: zero, push: zero }; 4];
        for (corner, [right, ahead]) in corners.iter_mut().zip([[1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0]]) {
            let (x, z) = (F::select(is_on_edge, down.x, half.x * right), F::select(is_on_edge, half.z * right, down.z));
            corner.arm = V3 { x, y: half.y * ahead, z };
            corner.lever = corner.arm.cross(normal);
            corner.turn = corner.lever.times(solid.give);
            corner.mass = one / (corner.lever.dot(corner.turn) + 1.0);
            corner.allowance = (middle + corner.arm.dot(normal)) * TICK.recip();
        }
        Self { normal, corners, gap }
    }

    #[inline(always)]
    pub fn knock(&self, solid: &Solid<F>) -> CornerImpact<F> {
        let (zero, sinking) = (self.gap.constant(0.0), -solid.velocity.dot(self.normal));
        let (mut knock, mut most) =
            (CornerImpact { arm: V3 { x: zero, y: zero, z: zero }, speed: zero, mass: zero }, zero);
        for corner in &self.corners {
            let speed = sinking - solid.spin.dot(corner.lever);
            let excess = speed - corner.allowance;
            let is_harder = most.less(excess);
            most = F::select(is_harder, excess, most);
            knock = CornerImpact {
                arm: V3::select(is_harder, corner.arm, knock.arm),
                speed: F::select(is_harder, speed, knock.speed),
                mass: F::select(is_harder, corner.mass, knock.mass),
            };
        }
        knock
    }

    /// Takes away the speed that would carry the box inside.
    #[inline(always)]
    pub fn solve(&mut self, solid: &mut Solid<F>, friction: F) {
        self.push(solid);
        self.rub(solid, friction);
        self.push(solid);
    }

    #[inline(always)]
    fn push(&mut self, solid: &mut Solid<F>) {
        let (zero, start) = (self.gap.constant(0.0), solid.velocity.dot(self.normal));
        let mut rising = start;
        for corner in &mut self.corners {
            let spare = rising + solid.spin.dot(corner.lever) + corner.allowance;
            let push = (corner.push - spare * corner.mass).at_least(zero);
            let more = push - corner.push;
            (corner.push, rising, solid.spin) = (push, rising + more, solid.spin + corner.turn.scaled(more));
        }
        solid.velocity = solid.velocity + self.normal.scaled(rising - start);
    }

    /// Friction acts at the middle of the pushes. The nearer that is to the box's own, the more it also resists turning.
    #[inline(always)]
    fn rub(&self, solid: &mut Solid<F>, friction: F) {
        let ([a, b, c, d], normal, one) = (&self.corners, self.normal, friction.constant(1.0));
        let total = a.push + b.push + c.push + d.push;
        let arm = (a.arm.scaled(a.push) + b.arm.scaled(b.push) + c.arm.scaled(c.push) + d.arm.scaled(d.push))
            .scaled(one.over(total));
        let (velocity, most) = (solid.velocity + solid.spin.cross(arm), total * friction);
        let sliding = velocity - normal.scaled(velocity.dot(normal));
        let speed = sliding.length();
        let way = sliding.scaled(one.over(speed));
        let lever = arm.cross(way);
        solid.take(way, arm, -(speed / (lever.dot(lever.times(solid.give)) + 1.0)).at_most(most));

        let grip = most * (solid.half.y - arm.y.abs()).abs() * solid.give.z * 0.25;
        solid.spin = solid.spin - normal.scaled(solid.spin.dot(normal).at_most(grip).at_least(-grip));
    }
}
