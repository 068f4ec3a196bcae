//! Moving every awake cluster through a tick, and finding what its contacts do to the guests.

use super::{
    Debris, Stage,
    air::Load,
    collider::{Collider, Owner, TICK},
    contacts::{Contact, DEEP},
    solve::{Constraint, Group, Mover},
};
use crate::{
    contact::Land,
    support::{bounds::Bounds, executor::Workers, sets::Sets},
};
use glam::{DVec3, Quat, Vec3};
use rapier3d::parry::{
    query::{Ray, RayCast},
    shape::Cuboid,
};
use std::collections::BTreeMap;

/// Between pieces, and on frames and walls. The ground has the scene's own.
const FRICTION: f32 = 0.6;
/// In m/s, and in radians a second.
const FASTEST: f32 = 400.0;
const FASTEST_SPIN: f32 = 60.0;
/// Things ease apart at this speed, in m/s.
const EASING_SPEED: f32 = 0.75;
/// Movers are dealt into this many groups for the threads. No result depends on it.
const GROUPS: usize = 16;

/// Where each mover is among the groups. Clusters come first, and then guests.
struct Seating {
    groups: Vec<Group>,
    seats: Vec<Option<[usize; 2]>>,
    first_guest: usize,
}

impl Debris {
    /// `loads` are by cluster, and may stop short.
    pub(super) fn advance(&mut self, contacts: &mut [Contact], loads: &[Load], stage: &mut Stage) {
        let mut seating = self.seat(contacts, loads, stage);
        let firsts: Vec<_> = contacts.iter().map(|contact| self.constrain(contact, &mut seating, stage)).collect();
        seating.support_guests(stage);
        stage.town.workers.for_each(&mut seating.groups, Group::solve);

        for (contact, first) in contacts.iter_mut().zip(firsts) {
            let Some([group, first]) = first else { continue };
            for (index, constraint) in
                seating.groups[group].constraints[first..][..contact.manifold.points().len()].iter().enumerate()
            {
                contact.impulses[index] = constraint.impulse();
                contact.total += constraint.total;
                for (side, sign) in [(0, 1.0), (1, -1.0)] {
                    if let Owner::Guest(guest) = contact.pair[side].owner {
                        let arm = contact.manifold.points()[index].arms[side];
                        stage.guests[guest as usize].take(arm, constraint.total * sign, constraint.moment * sign);
                    }
                }
            }
        }
        self.ease_apart(contacts, &mut seating, stage);
        for cluster in 0..seating.first_guest {
            if let Some([group, seat]) = seating.seats[cluster] {
                self.move_cluster(cluster, &seating.groups[group].movers[seat], loads.get(cluster), stage);
            }
        }
    }

    /// Moves what has started inside something a little way out, and gives it no speed.
    fn ease_apart(&self, contacts: &[Contact], seating: &mut Seating, stage: &mut Stage) {
        let mut ways = BTreeMap::<usize, Vec3>::new();
        for Contact { pair, manifold, .. } in contacts.iter().filter(|it| it.is_easing) {
            let movers = pair.each_ref().map(|side| self.mover_of(side, stage));
            let gives =
                movers.map(|mover| mover.and_then(|it| seating.mover(it)).map_or(0.0, |mover| mover.inverse_mass));
            let way = manifold.normal * (manifold.points()[0].gap + DEEP / 2.0) / (gives[0] + gives[1]).max(1e-20);
            for (mover, share) in movers.into_iter().zip([gives[0], -gives[1]]) {
                mover.into_iter().for_each(|mover| *ways.entry(mover).or_default() += way * share);
            }
        }
        for (mover, way) in ways.into_iter().map(|(mover, way)| (mover, way.clamp_length_max(EASING_SPEED * TICK))) {
            match mover.checked_sub(seating.first_guest) {
                Some(guest) => stage.guests[guest].answer.early[0] += way / TICK,
                None => seating.mover(mover).into_iter().for_each(|mover| mover.shift += way),
            }
        }
    }

    /// The mover that a collider belongs to, if it is one.
    fn mover_of(&self, collider: &Collider, stage: &Stage) -> Option<usize> {
        match collider.owner {
            Owner::Piece(piece) => {
                self.wreckage.cluster_of(piece).is_awake.then(|| self.wreckage.pieces[piece as usize].cluster as usize)
            }
            Owner::Guest(index) => {
                stage.guests[index as usize].is_awake.then_some(self.wreckage.clusters.len() + index as usize)
            }
            Owner::Frame(_) | Owner::Land => None,
        }
    }

    fn seat(&self, contacts: &[Contact], loads: &[Load], stage: &Stage) -> Seating {
        let (first_guest, gravity) = (self.wreckage.clusters.len(), stage.gravity());
        let count = if stage.town.workers == Workers::Parallel { GROUPS } else { 1 };
        let (mut sets, seats) = (Sets::default(), vec![None; first_guest + stage.guests.len()]);
        let mut seating = Seating { groups: (0..count).map(|_| Group::new()).collect(), seats, first_guest };
        sets.reset(seating.seats.len());
        for contact in contacts.iter().filter(|contact| !contact.is_ghost && count > 1) {
            if let [Some(a), Some(b)] = contact.pair.each_ref().map(|side| self.mover_of(side, stage)) {
                sets.join(a as u32, b as u32);
            }
        }
        let clusters = self.wreckage.clusters.iter().enumerate().filter(|(_, cluster)| cluster.is_awake).map(
            |(index, cluster)| {
                let (load, inverse_inertia) =
                    (loads.get(index).copied().unwrap_or_default(), cluster.inverse_inertia_now());
                let acceleration = [gravity + load.force / cluster.mass, inverse_inertia * load.torque];
                (index, cluster.motion, cluster.mass.recip(), inverse_inertia, acceleration)
            },
        );
        let guests = stage.guests.iter().enumerate().filter(|(_, guest)| guest.is_awake).map(|(index, guest)| {
            let fall = if guest.inverse_mass > 0.0 { gravity } else { Vec3::ZERO };
            (first_guest + index, guest.motion, guest.inverse_mass, guest.inverse_inertia, [fall, Vec3::ZERO])
        });
        for (index, motion, inverse_mass, inverse_inertia, acceleration) in clusters.chain(guests) {
            let (group, velocity, spin) = (sets.root(index as u32) as usize % count, motion.velocity, motion.spin);
            let movers = &mut seating.groups[group].movers;
            seating.seats[index] = Some([group, movers.len()]);
            movers.push(Mover { velocity, spin, inverse_mass, inverse_inertia, acceleration, ..Mover::FIXED });
        }
        seating
    }

    /// Returns the group of the contact's constraints, and the place of the first.
    fn constrain(&self, contact: &Contact, seating: &mut Seating, stage: &Stage) -> Option<[usize; 2]> {
        let seats = contact.pair.each_ref().map(|side| seating.seats[self.mover_of(side, stage)?]);
        let [index, _] = seats[0].filter(|_| !contact.is_ghost)?;
        let offsets = contact.pair.each_ref().map(|side| match side.owner {
            Owner::Piece(piece) => (side.motion.centre - self.wreckage.cluster_of(piece).motion.centre).as_vec3(),
            _ => Vec3::ZERO,
        });
        let friction = contact.pair.iter().fold(FRICTION, |usual, side| match side.owner {
            Owner::Guest(guest) => stage.guests[guest as usize].friction,
            Owner::Land if side.key().wall_index().is_none() => stage.town.scene.solver.friction as f32,
            _ => usual,
        });
        let (Group { movers, constraints }, pair) =
            (&mut seating.groups[index], seats.map(|it| it.map_or(0, |[_, seat]| seat)));
        let first = constraints.len();
        constraints.extend(contact.manifold.points().iter().zip(contact.impulses).map(|(point, remembered)| {
            let arms = [0, 1].map(|side| point.arms[side] + offsets[side]);
            let gap = if contact.is_easing { point.gap.max(0.0) } else { point.gap };
            Constraint::new(pair, movers, contact.manifold.normal, arms, gap, friction, remembered)
        }));
        Some([index, first])
    }

    fn move_cluster(&mut self, index: usize, mover: &Mover, load: Option<&Load>, stage: &mut Stage) {
        let cluster = &self.wreckage.clusters[index];
        let fall = stage.gravity() + load.map_or(Vec3::ZERO, |load| load.force / cluster.mass);
        let is_deflected = mover.shift.distance(Mover::free_shift(cluster.motion.velocity, fall)) > 0.02;
        let (mut shift, mut velocity) = (mover.shift, mover.velocity.clamp_length_max(FASTEST));
        if let Some((share, normal)) = is_deflected.then(|| self.first_obstacle(index, shift, stage)).flatten() {
            (shift, velocity) = (shift * share, velocity - normal * velocity.dot(normal).min(0.0));
        }
        let cluster = &mut self.wreckage.clusters[index];
        let motion = &mut cluster.motion;
        cluster.before = (motion.centre, motion.rotation);
        motion.centre += shift.as_dvec3();
        motion.rotation =
            (Quat::from_scaled_axis(mover.turn.clamp_length_max(FASTEST_SPIN * TICK)) * motion.rotation).normalize();
        (motion.velocity, motion.spin) = (velocity, mover.spin.clamp_length_max(FASTEST_SPIN));
    }

    /// Brings back up each lone piece whose centre has swung or snapped its way under the ground.
    pub(super) fn surface(&mut self, land: &Land) {
        for cluster in self.wreckage.clusters.iter_mut().filter(|it| it.is_awake && it.pieces.len() == 1) {
            let motion = &mut cluster.motion;
            if land.altitude(motion.centre) < 0.0 {
                let up = land.ground_under(motion.centre).normal.as_vec3();
                motion.centre = land.above_ground(motion.centre.with_y(1e-3));
                motion.velocity -= up * motion.velocity.dot(up).min(0.0);
            }
        }
    }

    /// A piece that a contact has turned aside, or swung around, was not swept along its new way. This gives the share
    /// of the way at which its centre would enter a frame or a wall, and the normal there.
    fn first_obstacle(&mut self, cluster: usize, shift: Vec3, stage: &Stage) -> Option<(f32, Vec3)> {
        let &[piece] = &self.wreckage.clusters[cluster].pieces[..] else { return None };
        let from = self.wreckage.clusters[cluster].motion.centre;
        let way = Bounds::around([from, from + DVec3::from(shift)]);
        let places = self.frames.near([way].into_iter(), stage.town);
        self.frames.read(&places, stage.town, &*stage.solver, &self.holes);
        let (own, mut first) = (&self.wreckage.pieces[piece as usize], None);
        let mut cast = |other: &Collider| {
            let inward = other.motion.rotation.inverse();
            let ray = Ray::new(inward * (from - other.motion.centre).as_vec3(), inward * shift);
            let is_ghost = own.is_fresh || own.touches.iter().any(|touch| touch.is_ghost && touch.other == other.key());
            let hit = Cuboid::new(other.block.half).cast_local_ray_and_get_normal(&ray, 1.0, true);
            if let Some(hit) = hit.filter(|hit| hit.time_of_impact > 0.0 && !is_ghost)
                && first.is_none_or(|(share, key, _)| (hit.time_of_impact, other.key()) < (share, key))
            {
                first = Some((hit.time_of_impact, other.key(), other.motion.rotation * hit.normal));
            }
        };
        self.frames.each_within(way, &mut cast);
        self.walls.each_within(way, |wall| cast(&Collider::wall(wall, &stage.land.walls[wall])));
        let clearance = own.block.half.min_element();
        first.map(|(share, _, normal)| ((share - clearance / shift.dot(-normal)).clamp(0.0, 1.0), normal))
    }
}

impl Seating {
    fn mover(&mut self, index: usize) -> Option<&mut Mover> {
        self.seats[index].map(|[group, seat]| &mut self.groups[group].movers[seat])
    }

    /// A guest that lies on something of Rapier's must not seem to fall away under what is put on it.
    fn support_guests(&mut self, stage: &Stage) {
        for (guest, seat) in stage.guests.iter().zip(&self.seats[self.first_guest..]) {
            if let Some([group, seat]) = seat.filter(|_| guest.is_supported) {
                let Group { movers, constraints } = &mut self.groups[group];
                let fall = (-guest.motion.velocity.y * TICK).max(0.0);
                constraints.push(Constraint::new(
                    [seat, 0],
                    movers,
                    Vec3::NEG_Y,
                    [Vec3::ZERO; 2],
                    fall - 0.002,
                    0.0,
                    Vec3::ZERO,
                ));
            }
        }
    }
}
