//! The `physical` solver's contacts with uneven ground and walls, in lanes.

use super::points::{Points, Positions};
use crate::{
    contact::response::{self, MOST_FACES, PointContact},
    lanes::{Kernel, Line, Real, V3},
    solver::physical::Particle,
};
use glam::Vec3;

/// The faces near one row of points, under the `physical` solver.
#[derive(Clone, Copy, Default)]
pub(super) struct Contacts([PointContact<Line>; MOST_FACES]);

impl Contacts {
    pub fn put(&mut self, lane: usize, contacts: &[PointContact<f32>; MOST_FACES]) {
        for (row, contact) in self.0.iter_mut().zip(contacts) {
            V3::from(Vec3::from(contact.normal)).store(&mut row.normal, lane);
            row.floor.0[lane] = contact.floor;
        }
    }
}

/// Follows the particles in each substep. A point that stays put has no faces.
pub(super) struct ContactPass<'a, P> {
    pub points: &'a mut Points<P>,
    pub particles: &'a mut [Particle<Line>],
    pub contacts: &'a [Contacts],
    pub friction: f32,
}

impl<P: Positions> Kernel for ContactPass<'_, P> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let rows = self.points.now.iter_mut().zip(&self.points.rows).zip(self.particles).zip(self.contacts);
        for (((shifts, _), particle), Contacts(contacts)) in rows.filter(|(((_, row), _), _)| row.moving != 0) {
            for part in 0..F::PARTS {
                let (mut shift, mut velocity, mut any) =
                    (shifts.load::<F>(token, part), V3::load(token, &particle.velocity, part), false);
                for PointContact { normal, floor } in contacts {
                    let (normal, floor) = (V3::load(token, normal, part), F::load(token, floor, part));
                    any |= response::resolve_contact(normal, floor, &mut shift, &mut velocity, self.friction);
                }
                if any {
                    shifts.store(shift, part);
                    shift.store(&mut particle.predicted, part);
                    velocity.store(&mut particle.velocity, part);
                }
            }
        }
    }
}
