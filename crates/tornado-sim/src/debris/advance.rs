//! Handing a tick's contacts to the solver, and its answers to the proxies.
//!
//! A *whole* is an awake cluster or proxy. Clusters are numbered first, by their slots, and then proxies.

use super::{
    Debris, StepContext,
    cluster::Cluster,
    collider::{ColliderKey, Owner, TICK},
    contacts::{Contact, DEEP},
    moving::EASING_SPEED,
    narrow_phase::{Manifold, Point},
    solve::{self, ContactConstraint, SUBSTEP, SolverBody, SolverMass, quads, vectors},
};
use crate::support::sets::Sets;
use glam::Vec3;
use std::collections::BTreeMap;

/// Between pieces, and on frames and walls. The ground has the scene's own.
pub(super) const FRICTION: f32 = 0.6;
/// How many times the ground's friction a whole building or roof has, as its edge digs in.
const DIGGING: f32 = 3.0;
/// Wholes that touch no others are solved together until they have so many contacts, which the cache then holds.
/// No result depends on it.
const GROUP: usize = 512;

#[derive(Default)]
struct Group<'a> {
    /// Their movers follow the fixed one.
    wholes: Vec<u32>,
    links: Vec<ContactConstraint<'a>>,
    /// How many links it is to have.
    size: usize,
    movers: Vec<SolverBody>,
}

/// The wholes that had contacts, after the tick.
pub(super) struct Solved {
    /// By whole: its group, and its place there. The place is zero if it has none.
    slots: Vec<[u32; 2]>,
    movers: Vec<Vec<SolverBody>>,
}

impl Solved {
    pub fn mover(&self, whole: usize) -> Option<&SolverBody> {
        let [group, place] = self.slots[whole].map(|number| number as usize);
        (place > 0).then(|| &self.movers[group][place])
    }
}

impl Debris {
    pub(super) fn advance(&mut self, contacts: &mut [Contact], context: &mut StepContext) {
        let mut supports = supports(contacts, context);
        let mut solved = self.solve(contacts.iter_mut().filter(|it| !it.is_ghost).chain(&mut supports), context);
        self.answer_proxies(contacts, &solved, context);
        self.ease_apart(contacts, &mut solved, context);
        self.move_clusters(&solved, context);
    }

    fn whole_of(&self, owner: Owner, context: &StepContext) -> Option<u32> {
        match owner {
            _ if !self.is_awake(owner, context) => None,
            Owner::Piece(piece) => Some(self.wreckage.cluster_of(piece).slot),
            Owner::BodyProxy(proxy) => Some(self.wreckage.solved.len() as u32 + proxy),
            Owner::Frame(..) | Owner::Land => None,
        }
    }

    fn solve<'a>(&self, contacts: impl Iterator<Item = &'a mut Contact>, context: &StepContext) -> Solved {
        let with_wholes = |contact: &'a mut Contact| {
            let [first, second] = contact.owners.map(|owner| self.whole_of(owner, context));
            Some((first?, second, contact))
        };
        let wholes = self.wreckage.solved.len() + context.proxies.len();
        let contacts = Vec::from_iter(contacts.filter_map(with_wholes));
        let (mut groups, slots) = group(contacts, wholes);
        context.structures.workers.for_each(&mut groups, |group| self.solve_group(group, context));
        Solved { slots, movers: groups.into_iter().map(|group| group.movers).collect() }
    }

    fn solve_group(&self, Group { wholes, links, movers, .. }: &mut Group, context: &StepContext) {
        let start = |&whole: &u32| match (whole as usize).checked_sub(self.wreckage.solved.len()) {
            None => self.start_of(&self.wreckage.clusters[self.wreckage.solved[whole as usize] as usize], context),
            Some(proxy) => {
                let &super::BodyProxy { motion, inverse_mass, inverse_inertia, .. } = &context.proxies[proxy];
                let gain =
                    quads([if inverse_mass > 0.0 { context.gravity() * SUBSTEP } else { Vec3::ZERO }, Vec3::ZERO]);
                let mover = SolverBody { velocity: quads([motion.velocity, motion.spin]), ..SolverBody::default() };
                (mover, SolverMass { inverse_mass, inverse_inertia, gain })
            }
        };
        let mobilities: Vec<SolverMass>;
        (*movers, mobilities) =
            [(SolverBody::default(), SolverMass::FIXED)].into_iter().chain(wholes.iter().map(start)).unzip();
        for ContactConstraint { movers, offsets, friction, most_push, contact } in links.iter_mut() {
            *most_push = self.bearable(contact, SUBSTEP);
            offsets[0] = self.arm_of(contact.owners[0]);
            if movers[1] > 0 {
                offsets[1] = self.arm_of(contact.owners[1]) - contact.manifold.offset;
            }
            *friction = match contact.owners {
                [Owner::BodyProxy(_), Owner::Land] => 0.0,
                [Owner::BodyProxy(proxy), _] | [_, Owner::BodyProxy(proxy)] => context.proxies[proxy as usize].friction,
                [Owner::Piece(piece), _] if contact.keys[1] == ColliderKey::GROUND => {
                    let is_tied = self.wreckage.pieces[piece as usize].block.ties > 0;
                    context.structures.scene.solver.friction as f32 * if is_tied { DIGGING } else { 1.0 }
                }
                _ => FRICTION,
            };
        }
        solve::solve(movers, &mobilities, links, context.structures.method.level);
    }

    /// From the centre of a collider's whole to its own.
    fn arm_of(&self, owner: Owner) -> Vec3 {
        match owner {
            Owner::Piece(piece) if self.wreckage.cluster_of(piece).pieces.len() > 1 => {
                self.wreckage.cluster_of(piece).motion.rotation * self.wreckage.pieces[piece as usize].centre
            }
            _ => Vec3::ZERO,
        }
    }

    pub(super) fn start_of(&self, cluster: &Cluster, context: &StepContext) -> (SolverBody, SolverMass) {
        let (mut force, mut torque, motion) = (Vec3::ZERO, Vec3::ZERO, &cluster.motion);
        for &piece in &cluster.pieces {
            let load = &self.loads[piece as usize];
            (force, torque) = (force + load.force, torque + load.torque);
            if cluster.pieces.len() > 1 {
                torque += (motion.rotation * self.wreckage.pieces[piece as usize].centre).cross(load.force);
            }
        }
        let (inverse_mass, inverse_inertia) = (cluster.mass.recip(), cluster.inverse_inertia_now());
        let gain = quads([context.gravity() + force * inverse_mass, inverse_inertia * torque].map(|it| it * SUBSTEP));
        let mover = SolverBody { velocity: quads([motion.velocity, motion.spin]), ..SolverBody::default() };
        (mover, SolverMass { inverse_mass, inverse_inertia, gain })
    }

    fn answer_proxies(&self, contacts: &[Contact], solved: &Solved, context: &mut StepContext) {
        for contact in contacts {
            for (owner, sign) in contact.owners.into_iter().zip([1.0, -1.0]) {
                if let Owner::BodyProxy(proxy) = owner
                    && context.proxies[proxy as usize].is_awake
                {
                    context.proxies[proxy as usize].take(contact.total * sign, contact.mean * sign);
                }
            }
        }
        for (whole, proxy) in (self.wreckage.solved.len()..).zip(&mut *context.proxies) {
            if let Some(mover) = solved.mover(whole) {
                proxy.take_spin(vectors(mover.velocity)[1], vectors(mover.shift)[1] / TICK);
            }
        }
    }

    /// Moves what has started inside something a little way out, and gives it no speed.
    fn ease_apart(&self, contacts: &[Contact], solved: &mut Solved, context: &mut StepContext) {
        let mut ways = BTreeMap::<u32, Vec3>::new();
        for Contact { owners, manifold, .. } in contacts.iter().filter(|it| it.is_easing && !it.is_ghost) {
            let wholes = owners.map(|owner| self.whole_of(owner, context));
            let gives = [0, 1].map(|side| wholes[side].map_or(0.0, |_| self.mass_of(owners[side], context).recip()));
            let way = manifold.normal * (manifold.gap() + DEEP / 2.0) / (gives[0] + gives[1]).max(1e-20);
            for (whole, share) in wholes.into_iter().zip([gives[0], -gives[1]]) {
                whole.into_iter().for_each(|whole| *ways.entry(whole).or_default() += way * share);
            }
        }
        for (whole, way) in
            ways.into_iter().map(|(whole, way)| (whole as usize, way.clamp_length_max(EASING_SPEED * TICK)))
        {
            if let Some(proxy) = whole.checked_sub(self.wreckage.solved.len()) {
                context.proxies[proxy].answer.early[0] += way / TICK;
            } else {
                let [group, place] = solved.slots[whole];
                let shift = &mut solved.movers[group as usize][place as usize].shift;
                *shift = quads([vectors(*shift)[0] + way, vectors(*shift)[1]]);
            }
        }
    }
}

/// Deals contacts, each with its wholes, into groups that share no whole. Also returns each whole's slot.
fn group(contacts: Vec<(u32, Option<u32>, &mut Contact)>, wholes: usize) -> (Vec<Group<'_>>, Vec<[u32; 2]>) {
    let (mut sets, mut sizes) = (Sets::default(), vec![0; wholes]);
    sets.reset(wholes);
    contacts.iter().for_each(|&(first, second, _)| _ = second.map(|second| sets.join(first, second)));
    contacts.iter().for_each(|&(first, ..)| sizes[sets.root(first) as usize] += 1);
    let (mut groups, mut slots) = (vec![Group::default()], vec![[0; 2]; wholes]);
    for (root, size) in sizes.into_iter().enumerate().filter(|&(_, size)| size > 0) {
        if groups[groups.len() - 1].size >= GROUP {
            groups.push(Group::default());
        }
        slots[root][0] = groups.len() as u32 - 1;
        groups[slots[root][0] as usize].size += size;
    }
    groups.iter_mut().for_each(|group| group.links.reserve_exact(group.size));
    for (first, second, contact) in contacts {
        let index = slots[sets.root(first) as usize][0];
        let group = &mut groups[index as usize];
        let mut slot = |whole: u32| {
            if slots[whole as usize][1] == 0 {
                group.wholes.push(whole);
                slots[whole as usize] = [index, group.wholes.len() as u32];
            }
            slots[whole as usize][1]
        };
        let movers = [slot(first), second.map_or(0, slot)];
        group.links.push(ContactConstraint {
            movers,
            offsets: [Vec3::ZERO; 2],
            friction: 0.0,
            most_push: f32::MAX,
            contact,
        });
    }
    (groups, slots)
}

/// A proxy that lies on something of Rapier's must not seem to fall away under what is put on it.
fn supports(contacts: &[Contact], context: &StepContext) -> Vec<Contact> {
    let proxy_of = |owner| if let Owner::BodyProxy(proxy) = owner { Some(proxy) } else { None };
    let mut touched = Vec::from_iter(contacts.iter().flat_map(|contact| contact.owners).filter_map(proxy_of));
    touched.sort_unstable();
    touched.dedup();
    let support = |index: u32| {
        let proxy = Some(&context.proxies[index as usize]).filter(|proxy| proxy.is_supported)?;
        let gap = (-proxy.motion.velocity.y * TICK).max(0.0) - super::row::SLOP;
        let manifold = Manifold::of(Vec3::NEG_Y, Vec3::ZERO, &[Point { arm: Vec3::ZERO, gap }])?;
        Some(Contact::bare(
            [Owner::BodyProxy(index), Owner::Land],
            [ColliderKey::body(proxy.id), ColliderKey::GROUND],
            manifold,
        ))
    };
    touched.into_iter().filter_map(support).collect()
}
