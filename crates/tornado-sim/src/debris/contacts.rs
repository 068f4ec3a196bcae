//! A contact between two colliders, and what it takes up from the last tick and leaves for the next.

use super::{
    collider::{Collider, ColliderKey, Owner, SKIN, TICK},
    narrow_phase::Manifold,
};
use glam::{DVec3, Vec3};

/// Things that first meet this many metres inside each other ease apart. A spring would throw them.
pub(super) const DEEP: f32 = 0.01;
/// Only a steady load is worth starting from. Repeating a blow would throw things apart. In m/s, and in metres.
const STEADY_SPEED: f32 = 0.5;
const SAME_POINT: f32 = 0.1;

/// What a contact gives in a substep.
#[derive(Clone, Copy, Default)]
pub(crate) struct Impulses {
    /// At each point.
    pub pushes: [f32; 4],
    /// On the second collider, and about the normal.
    pub friction: Vec3,
    pub twist: f32,
}

impl Impulses {
    pub fn presses(&self) -> bool {
        self.pushes != [0.0; 4]
    }
}

/// What a piece or a proxy remembers of a contact, from one tick to the next and while it sleeps.
#[derive(Clone, Copy)]
pub(crate) struct CachedContact {
    pub other: ColliderKey,
    /// Whether the two pass through each other, until they have come apart.
    pub is_ghost: bool,
    /// Whether they started inside each other, and are still on their way out.
    pub is_easing: bool,
    /// Where the other was, if it is a frame, a proxy or strewn: those move without telling.
    pub leans_on: Option<DVec3>,
    /// From its own centre.
    pub arms: [Vec3; 4],
    /// As if it were the first of the two.
    pub impulses: Impulses,
}

impl CachedContact {
    pub(super) fn leaning(other: ColliderKey, leans_on: Option<DVec3>) -> Self {
        Self {
            other,
            is_ghost: false,
            is_easing: false,
            leans_on,
            arms: Default::default(),
            impulses: Impulses::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The first is awake, and is a piece or a proxy.
    pub owners: [Owner; 2],
    pub keys: [ColliderKey; 2],
    pub manifold: Manifold,
    /// Friction acts at one place, which is this far from the first's centre, and resists turning as if at this radius.
    pub grip: (Vec3, f32),
    /// The point that closes first in this tick, and how fast. The speed is zero if none does.
    pub closing: (u8, f32),
    pub is_ghost: bool,
    pub is_easing: bool,
    /// Whether they pressed on each other in the last tick.
    pub is_lasting: bool,
    pub impulses: Impulses,
    /// On the first, in the whole tick, and the mean of that sum through the tick.
    pub total: Vec3,
    pub mean: Vec3,
}

impl Contact {
    /// Between two things that stand still, and have no past.
    pub fn bare(owners: [Owner; 2], keys: [ColliderKey; 2], manifold: Manifold) -> Self {
        Self {
            owners,
            keys,
            manifold,
            grip: (Vec3::ZERO, 0.0),
            closing: (0, 0.0),
            is_ghost: false,
            is_easing: false,
            is_lasting: false,
            impulses: Impulses::default(),
            total: Vec3::ZERO,
            mean: Vec3::ZERO,
        }
    }

    /// `touches` are the first's. `have_parted` is asked only of two that overlap.
    pub fn new(
        pair: [&Collider; 2],
        manifold: Manifold,
        touches: &[CachedContact],
        have_parted: impl Fn() -> bool,
    ) -> Self {
        let (speeds, gap) = (closing_speeds(pair, &manifold), manifold.gap());
        let remembered = touches.iter().find(|touch| touch.other == pair[1].key());
        let is_ghost = gap < SKIN / 4.0 && (remembered.is_some_and(|it| it.is_ghost) || have_parted());
        let pressed = remembered.filter(|touch| touch.impulses.presses());
        Self {
            grip: grip(&manifold, speeds),
            closing: first_to_close(&manifold, speeds),
            is_ghost,
            is_easing: !is_ghost && gap < -DEEP && remembered.is_none_or(|touch| touch.is_easing),
            is_lasting: pressed.is_some(),
            impulses: pressed.filter(|_| !is_ghost).map(|it| taken_up(it, &manifold, speeds)).unwrap_or_default(),
            ..Self::bare(pair.map(|it| it.owner), pair.map(Collider::key), manifold)
        }
    }

    /// As one of the two remembers it.
    pub fn touch(&self, side: usize, leans_on: Option<DVec3>) -> CachedContact {
        let Self { is_ghost, is_easing, impulses, .. } = *self;
        let friction = if side == 0 { impulses.friction } else { -impulses.friction };
        let arms = [0, 1, 2, 3].map(|point| self.manifold.arms(point)[side]);
        CachedContact {
            other: self.keys[1 - side],
            is_ghost,
            is_easing,
            leans_on,
            arms,
            impulses: Impulses { friction, ..impulses },
        }
    }
}

/// By point.
fn closing_speeds([a, b]: [&Collider; 2], manifold: &Manifold) -> [f32; 4] {
    let at_centre = (a.motion.velocity - b.motion.velocity_at(-manifold.offset)).dot(manifold.normal);
    let slope = manifold.normal.cross(a.motion.spin - b.motion.spin);
    [0, 1, 2, 3].map(|point| at_centre + slope.dot(manifold.arms(point)[0]))
}

fn first_to_close(manifold: &Manifold, speeds: [f32; 4]) -> (u8, f32) {
    let (mut first, mut soonest) = ((0, 0.0), TICK);
    for ((index, point), speed) in (0..).zip(manifold.points()).zip(speeds) {
        if point.gap.max(0.0) < soonest * speed {
            (first, soonest) = ((index, speed), point.gap.max(0.0) / speed);
        }
    }
    first
}

/// The middle of the points that will be in touch, and their mean distance from it.
fn grip(manifold: &Manifold, speeds: [f32; 4]) -> (Vec3, f32) {
    let mut gaps = [f32::MAX; 4];
    for ((gap, point), speed) in gaps.iter_mut().zip(manifold.points()).zip(speeds) {
        *gap = (point.gap - speed * TICK).max(0.0);
    }
    let least = gaps.into_iter().fold(f32::MAX, f32::min);
    let weights = gaps.map(|gap| (SKIN - (gap - least)).max(0.0));
    let (points, share) = (manifold.points().iter().zip(weights), weights.iter().sum::<f32>().recip());
    let middle = points.clone().map(|(point, weight)| point.arm * weight).sum::<Vec3>() * share;
    (middle, points.map(|(point, weight)| point.arm.distance(middle) * weight).sum::<f32>() * share)
}

/// Hands the last tick's impulses to the nearest points that are steady.
fn taken_up(touch: &CachedContact, manifold: &Manifold, speeds: [f32; 4]) -> Impulses {
    let (points, mut pushes) = (manifold.points(), [0.0; 4]);
    for (arm, push) in touch.arms.into_iter().zip(touch.impulses.pushes).filter(|&(_, push)| push > 0.0) {
        let (mut nearest, mut least) = (None, SAME_POINT * SAME_POINT);
        for (index, point) in points.iter().enumerate() {
            if point.arm.distance_squared(arm) < least {
                (nearest, least) = (Some(index), point.arm.distance_squared(arm));
            }
        }
        if let Some(index) = nearest.filter(|&index| speeds[index].abs() < STEADY_SPEED && points[index].gap < DEEP) {
            pushes[index] += push;
        }
    }
    let kept = pushes.iter().sum::<f32>() / touch.impulses.pushes.iter().sum::<f32>();
    Impulses { pushes, friction: touch.impulses.friction * kept, twist: touch.impulses.twist * kept }
}
