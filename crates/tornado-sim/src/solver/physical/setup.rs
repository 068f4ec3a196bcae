//! From an island's state to the particles and constraints of one tick.

use super::{DistanceConstraint, Node, Particle, Substepping};
use crate::{
    contact::response::{self, MOST_FACES, PointContact},
    model::{Island, Mechanics},
    solver::{State, Tick, sleep::Tally},
};
use glam::Vec3;

/// A point under the ground comes back up no faster than this, in m/s.
const SURFACING_SPEED: f32 = 0.5;
/// In m/s². No real load comes near it, and it keeps an absurd one from overflowing.
const MOST_ACCELERATION: f32 = 1e6;

/// Finds each point's mass and degree. Half of a bar's mass goes with each end, wherever that is.
pub(super) fn lump_masses(island: &Island, mechanics: &Mechanics, state: &State, nodes: &mut Vec<Node>) {
    nodes.clear();
    nodes.extend(mechanics.lumps.iter().enumerate().map(|(point, lump)| Node {
        mass: lump.mass,
        identity: island.point_ids.get(point),
        ..Node::default()
    }));
    nodes.resize(state.points.len(), Node::default());
    for (bar, (link, rod)) in state.bars.iter().zip(&mechanics.rods).enumerate() {
        for (end, point) in link.ends.into_iter().enumerate() {
            let node = &mut nodes[point as usize];
            node.mass += rod.mass * 0.5;
            node.degree += 1;
            (node.awake, node.moves) = (link.awake, link.awake && !island.is_anchor(point));
            if point as usize >= island.points() {
                node.identity = island.split_key(bar, end);
            }
        }
    }
}

/// Starts each point's sum of forces.
pub(super) fn apply_steady_loads(mechanics: &Mechanics, nodes: &mut [Node]) {
    let loads = mechanics.lumps.iter().map(|lump| lump.load).chain(std::iter::repeat(Vec3::ZERO));
    nodes.iter_mut().zip(loads).for_each(|(node, load)| (node.force, node.leads_panel_in_place) = (load, false));
}

pub(super) fn tally_drift(state: &mut State, nodes: &[Node], tick: &Tick) {
    if let Some(tally) = Tally::at(tick.number).filter(|_| tick.rules.sleep) {
        state.points.iter_mut().zip(nodes).filter(|(_, node)| node.moves).for_each(|(point, _)| tally.apply(point));
    }
}

pub(super) fn start_particles(island: &Island, state: &State, tick: &Tick, nodes: &mut [Node]) {
    let h = tick.substepping.substep_seconds();
    // What nothing holds up has nothing to settle on, and must start where the scene puts it.
    let held = tick.substepping.settling.is_none() || island.topology.anchored.contains(&true);
    let (gravity, squared) = (Vec3::new(0.0, -tick.rules.gravity, 0.0), if held { h * h } else { 0.0 });
    for ((node, point), motion) in nodes.iter_mut().zip(&state.points).zip(&state.motions) {
        if node.moves {
            let acceleration =
                (node.force / node.mass).clamp(-Vec3::splat(MOST_ACCELERATION), Vec3::splat(MOST_ACCELERATION));
            node.shift = motion.remainder;
            node.particle = Particle {
                predicted: motion.remainder.into(),
                velocity: (motion.velocity * h).into(),
                acceleration: ((gravity + acceleration) * squared).into(),
                floor: (0.0 - point.now.y).min(SURFACING_SPEED * h),
            };
        }
    }
}

/// On uneven ground, gives each particle the faces near its way in place of the level floor.
pub(super) fn find_contacts(
    island: &Island,
    state: &State,
    tick: &Tick,
    nodes: &mut [Node],
    contacts: &mut Vec<[PointContact<f32>; MOST_FACES]>,
) {
    contacts.clear();
    if !tick.land.is_uneven() {
        return;
    }
    let (substeps, surfacing) =
        (tick.substepping.substeps as f32, SURFACING_SPEED * tick.substepping.substep_seconds());
    contacts.extend(nodes.iter_mut().zip(&state.points).map(|(Node { particle, moves, .. }, point)| {
        if !*moves {
            return Default::default();
        }
        particle.floor = f32::MIN;
        let way = (Vec3::from(particle.velocity) + Vec3::from(particle.acceleration) * (substeps / 2.0)) * substeps;
        response::contacts(tick.land, island.to_world(point.now), island.to_world(point.now + way), surfacing)
    }));
}

pub(super) fn prepare_constraints(
    island: &Island,
    mechanics: &Mechanics,
    state: &State,
    substepping: Substepping,
    nodes: &[Node],
    constraints: &mut Vec<DistanceConstraint<f32>>,
) {
    let h = substepping.substep_seconds();
    let (recall, squared) = (substepping.recall(), h * h);
    constraints.clear();
    constraints.extend(state.bars.iter().enumerate().map(|(bar, link)| {
        if !link.awake {
            return DistanceConstraint::default();
        }
        let [a, b] = link.ends.map(|end| end as usize);
        let inverse_mass = [a, b].map(|end| if nodes[end].moves { squared / nodes[end].mass } else { 0.0 });
        // One sweep of bars that ring faster than the substeps gains energy, so such a bar is softened until it does not.
        let ringing = (inverse_mass[0] * nodes[a].degree as f32).max(inverse_mass[1] * nodes[b].degree as f32);
        let compliance = mechanics.rods[bar].stiffness.recip().max(ringing);
        DistanceConstraint {
            span: state.span(link).into(),
            rest: island.rest[bar],
            gain: (compliance * (1.0 - recall) + inverse_mass[0] + inverse_mass[1]).recip(),
            inverse_mass,
            last_stretch: state.tensions[bar].stretch,
            force_sum: 0.0,
        }
    }));
}
