//! Sequential impulses with soft contacts, in a few substeps: the method of Box2D's third version.
//!
//! Contacts start before things touch, and only take away the speed that would carry them inside. So nothing bounces,
//! and no energy is gained.

use super::collider::TICK;
use glam::{Mat3, Vec3};
use std::f32::consts::TAU;

const SUBSTEPS: usize = 4;
const SUBSTEP: f32 = TICK / SUBSTEPS as f32;
/// A contact is a spring of this frequency, in Hz, and this damping ratio.
const STIFFNESS: f32 = 40.0;
const DAMPING: f32 = 5.0;
/// Things are left this many metres inside each other.
const SLOP: f32 = 0.002;
/// It pushes no faster than this, in m/s.
const FASTEST_PUSH: f32 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
    /// Linear and angular.
    pub acceleration: [Vec3; 2],
    /// How far it has gone, and turned, in this tick.
    pub shift: Vec3,
    pub turn: Vec3,
}

impl Mover {
    pub const FIXED: Self = Self {
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
        inverse_mass: 0.0,
        inverse_inertia: Mat3::ZERO,
        acceleration: [Vec3::ZERO; 2],
        shift: Vec3::ZERO,
        turn: Vec3::ZERO,
    };

    /// How far it would go in a tick if it touched nothing.
    pub fn free_shift(velocity: Vec3, acceleration: Vec3) -> Vec3 {
        (velocity + acceleration * (SUBSTEP * (SUBSTEPS + 1) as f32 / 2.0)) * TICK
    }
}

/// One direction in which a point of contact pushes.
#[derive(Clone, Copy)]
struct Row {
    direction: Vec3,
    /// For each mover: its arm across the direction, and the spin that a unit impulse gives it.
    levers: [Vec3; 2],
    spins: [Vec3; 2],
    mass: f32,
    impulse: f32,
}

impl Row {
    fn new(direction: Vec3, arms: [Vec3; 2], pair: [&Mover; 2], remembered: Vec3) -> Self {
        let levers = arms.map(|arm| arm.cross(direction));
        let spins = [0, 1].map(|side| pair[side].inverse_inertia * levers[side]);
        let give = pair[0].inverse_mass + pair[1].inverse_mass + levers[0].dot(spins[0]) + levers[1].dot(spins[1]);
        Self {
            direction,
            levers,
            spins,
            mass: if give > 0.0 { give.recip() } else { 0.0 },
            impulse: -remembered.dot(direction),
        }
    }

    /// How fast the two part along it.
    #[inline]
    fn speed(&self, a: &Mover, b: &Mover) -> f32 {
        self.direction.dot(b.velocity - a.velocity) + self.levers[1].dot(b.spin) - self.levers[0].dot(a.spin)
    }

    #[inline]
    fn apply(&self, impulse: f32, a: &mut Mover, b: &mut Mover) {
        a.velocity -= self.direction * (impulse * a.inverse_mass);
        a.spin -= self.spins[0] * impulse;
        b.velocity += self.direction * (impulse * b.inverse_mass);
        b.spin += self.spins[1] * impulse;
    }

    #[inline]
    fn raise_to(&mut self, impulse: f32, a: &mut Mover, b: &mut Mover) {
        self.apply(impulse - self.impulse, a, b);
        self.impulse = impulse;
    }
}

/// One point of contact.
pub(super) struct Constraint {
    movers: [usize; 2],
    /// The normal, and two directions of friction.
    rows: [Row; 3],
    gap: f32,
    friction: f32,
    /// On the first mover, over the substeps so far, and that summed again over them.
    pub total: Vec3,
    pub moment: Vec3,
}

impl Constraint {
    /// `normal` points from the first mover into the second, and `remembered` is the last impulse on the first.
    pub fn new(
        movers: [usize; 2],
        all: &[Mover],
        normal: Vec3,
        arms: [Vec3; 2],
        gap: f32,
        friction: f32,
        remembered: Vec3,
    ) -> Self {
        let (pair, (across, other)) = (movers.map(|mover| &all[mover]), normal.any_orthonormal_pair());
        // Only a steady load is worth starting from. Repeating last tick's blow would throw things apart.
        let parting = (pair[1].velocity + pair[1].spin.cross(arms[1]) - pair[0].velocity - pair[0].spin.cross(arms[0]))
            .dot(normal);
        let is_steady = remembered.dot(normal) < 0.0 && parting.abs() < 0.5 && gap < 0.01;
        let rows =
            [normal, across, other].map(|it| Row::new(it, arms, pair, if is_steady { remembered } else { Vec3::ZERO }));
        Self { movers, rows, gap: gap + SLOP, friction, total: Vec3::ZERO, moment: Vec3::ZERO }
    }

    /// On the first mover, in the last substep.
    pub fn impulse(&self) -> Vec3 {
        -self.rows.iter().map(|row| row.direction * row.impulse).sum::<Vec3>()
    }

    /// Without `may_ease` it takes back the speed that easing apart gave.
    #[inline]
    fn solve(&mut self, a: &mut Mover, b: &mut Mover, may_ease: bool) {
        const OMEGA: f32 = TAU * STIFFNESS;
        const GRIP: f32 = SUBSTEP * OMEGA * (2.0 * DAMPING + SUBSTEP * OMEGA);
        let [normal, across, other] = &mut self.rows;
        let gap = self.gap + normal.direction.dot(b.shift - a.shift) + normal.levers[1].dot(b.turn)
            - normal.levers[0].dot(a.turn);
        let (bias, softness) = match gap > 0.0 {
            true => (gap / SUBSTEP, 0.0),
            false if may_ease => {
                ((gap * (OMEGA / (2.0 * DAMPING + SUBSTEP * OMEGA))).max(-FASTEST_PUSH), 1.0 / (1.0 + GRIP))
            }
            false => (0.0, 0.0),
        };
        let wanted = ((normal.impulse - normal.mass * (normal.speed(a, b) + bias)) * (1.0 - softness)).max(0.0);
        if wanted == 0.0 && normal.impulse == 0.0 {
            return;
        }
        normal.raise_to(wanted, a, b);
        // The two directions are solved as one, with the lesser mass, so that friction always opposes the sliding.
        let sliding = glam::Vec2::new(across.speed(a, b), other.speed(a, b));
        let wanted = glam::Vec2::new(across.impulse, other.impulse) - sliding * across.mass.min(other.mass);
        let wanted = wanted.clamp_length_max(self.friction * normal.impulse);
        across.raise_to(wanted.x, a, b);
        other.raise_to(wanted.y, a, b);
    }
}

/// Movers that touch no others but one another. The first is fixed.
pub(super) struct Group {
    pub movers: Vec<Mover>,
    pub constraints: Vec<Constraint>,
}

impl Group {
    pub fn new() -> Self {
        Self { movers: vec![Mover::FIXED], constraints: Vec::new() }
    }

    pub fn solve(&mut self) {
        for _ in 0..SUBSTEPS {
            for Mover { velocity, spin, acceleration, .. } in &mut self.movers {
                (*velocity, *spin) = (*velocity + acceleration[0] * SUBSTEP, *spin + acceleration[1] * SUBSTEP);
            }
            self.each(|constraint, a, b| {
                if constraint.rows[0].impulse > 0.0 {
                    constraint.rows.iter().for_each(|row| row.apply(row.impulse, a, b));
                }
            });
            self.each(|constraint, a, b| constraint.solve(a, b, true));
            self.each(|constraint, a, b| {
                constraint.solve(a, b, true);
                constraint.moment += (constraint.total + constraint.impulse()) / SUBSTEPS as f32;
            });
            for Mover { velocity, spin, shift, turn, .. } in &mut self.movers {
                (*shift, *turn) = (*shift + *velocity * SUBSTEP, *turn + *spin * SUBSTEP);
            }
            self.each(|constraint, a, b| {
                constraint.solve(a, b, false);
                constraint.total += constraint.impulse();
            });
        }
    }

    #[inline]
    fn each(&mut self, visit: impl Fn(&mut Constraint, &mut Mover, &mut Mover)) {
        for constraint in &mut self.constraints {
            if let Ok([a, b]) = self.movers.get_disjoint_mut(constraint.movers) {
                visit(constraint, a, b);
            }
        }
    }
}
