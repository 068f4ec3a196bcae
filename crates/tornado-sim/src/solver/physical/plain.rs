//! The substeps, one point and then one bar at a time. This defines the right answer.

use super::{DistanceConstraint, Node, Work};
use crate::{
    contact::response::{self, PointContact},
    lanes::Real,
    solver::{State, Tick},
};
use glam::{Vec3, Vec3Swizzles};

impl Work {
    pub fn take_substeps(&mut self, state: &mut State, tick: &Tick) {
        let recall = tick.substepping.recall();
        for _ in 0..tick.substepping.substeps {
            for node in self.nodes.iter_mut().filter(|node| node.moves) {
                integrate(node, tick.rules.friction);
            }
            for (node, contacts) in self.nodes.iter_mut().zip(&self.contacts).filter(|(node, _)| node.moves) {
                contacts.iter().for_each(|&contact| solve_contact(node, contact, tick.rules.friction));
            }
            for (constraint, link) in self.constraints.iter_mut().zip(&state.bars).filter(|(_, link)| link.awake) {
                solve_distance(constraint, recall, link.ends.map(|end| end as usize), &mut self.nodes);
            }
        }
        for ((tension, constraint), link) in state.tensions.iter_mut().zip(&self.constraints).zip(&state.bars) {
            if link.awake {
                *tension = tick.substepping.tension(constraint.last_stretch, constraint.force_sum);
            }
        }
    }
}

fn integrate(Node { shift, particle, .. }: &mut Node, friction: f32) {
    let mut velocity =
        Vec3::from(particle.velocity) + (*shift - Vec3::from(particle.predicted)) + Vec3::from(particle.acceleration);
    let depth = particle.floor - (shift.y + velocity.y);
    if depth > 0.0 {
        // Coulomb's friction: the ground takes sliding speed in proportion to how hard it pushes.
        let sliding = (1.0 - (depth * friction).over(velocity.xz().length())).at_least(0.0);
        velocity = Vec3::new(velocity.x * sliding, velocity.y + depth, velocity.z * sliding);
    }
    *shift += velocity;
    (particle.velocity, particle.predicted) = (velocity.into(), (*shift).into());
}

fn solve_contact(
    Node { shift, particle, .. }: &mut Node,
    PointContact { normal, floor }: PointContact<f32>,
    friction: f32,
) {
    let (mut moved, mut velocity) = ((*shift).into(), Vec3::from(particle.velocity).into());
    response::resolve_contact(Vec3::from(normal).into(), floor, &mut moved, &mut velocity, friction);
    *shift = moved.into();
    (particle.velocity, particle.predicted) = (Vec3::from(velocity).into(), (*shift).into());
}

fn solve_distance(constraint: &mut DistanceConstraint<f32>, recall: f32, [a, b]: [usize; 2], nodes: &mut [Node]) {
    let span = Vec3::from(constraint.span) + (nodes[b].shift - nodes[a].shift);
    let length = span.length();
    let stretch = length - constraint.rest;
    let force = constraint.gain * (stretch - recall * constraint.last_stretch);
    let (per_metre, [w_a, w_b]) = (force.over(length), constraint.inverse_mass);
    nodes[a].shift += span * (per_metre * w_a);
    nodes[b].shift -= span * (per_metre * w_b);
    constraint.last_stretch = stretch - force * (w_a + w_b);
    constraint.force_sum += force;
}
