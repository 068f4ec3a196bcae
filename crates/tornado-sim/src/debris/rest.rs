//! When clusters fall asleep and wake. A sleeper is a fixed obstacle until a wind, a blow or the loss of its support.

use super::{
    Debris, StepContext,
    air::AeroLoad,
    cluster::{Cluster, Windborne},
    collider::{ColliderKey, Owner},
    contacts::{CachedContact, Contact, DEEP},
    flock::shape_of,
    journal::JournalEntry,
    sleepers::{RestState, Threshold},
};
use crate::contact::Land;
use glam::Vec3Swizzles;

/// A cluster sleeps when no part of it, or of what it touches, has strayed this many metres for so many ticks.
const STILL: f32 = 0.01;
pub(super) const CALM_TICKS: u8 = 25;
/// What is wedged in a heap can shiver for ever. So for each tick that a cluster has lain in touch with something,
/// since it was last faster than this in m/s, it may stray this many metres more.
pub(super) const THROWN: f32 = 1.0;
const LENIENCE: f32 = 0.001;
/// In m/s². In a weaker gravity things must be stiller, or they would sleep as they fall.
pub(super) const WEAK_GRAVITY: f32 = 1.0;
/// A wind of this share of its weight wakes a cluster.
pub(super) const WAKING_WIND: f32 = 0.4;
/// So does a blow that would send it off at this many m/s, for the square root of each m/s² of gravity. Friction would
/// stop it within a centimetre.
const WAKING_SPEED: f32 = 0.1;
/// Wreckage is not smooth. What touches something, and is slower than this in m/s, loses this share in a tick.
pub(super) const CREEP: f32 = 0.5;
pub(super) const ROUGHNESS: f32 = 0.04;

impl Debris {
    /// Hands a cluster to the solver, and returns whether it slept.
    pub(super) fn wake(&mut self, number: u32) -> bool {
        let cluster = &self.wreckage.clusters[number as usize];
        let has_slept = !cluster.is_awake;
        match cluster.is_in_flock() {
            true => self.leave_flock(number),
            false if has_slept => self.get_up(number),
            false => return false,
        }
        let cluster = &mut self.wreckage.clusters[number as usize];
        let is_passing = cluster.windborne.take().is_some_and(|it| it.passes != Windborne::PASSES_NOTHING);
        for &piece in &cluster.pieces {
            self.wreckage.pieces[piece as usize].is_fresh |= is_passing;
            self.loads[piece as usize] = AeroLoad::default();
        }
        cluster.calm_ticks = 0;
        self.wreckage.slot(number);
        has_slept
    }

    /// Wakes a cluster, and hands it back to the flock if it came from there.
    pub(super) fn stir(&mut self, number: u32) {
        if let Cluster { is_awake: false, windborne: Some(_), .. } = self.wreckage.clusters[number as usize] {
            self.get_up(number);
            return self.join_flock(number);
        }
        self.wake(number);
    }

    fn get_up(&mut self, number: u32) {
        let cluster = &mut self.wreckage.clusters[number as usize];
        (cluster.is_awake, cluster.calm_ticks) = (true, 0);
        self.sleepers.watched_with(number).remove(&number);
        for &piece in &cluster.pieces {
            self.sleepers.remove(piece, &self.colliders[piece as usize], &mut self.tiles);
        }
    }

    pub fn wake_all(&mut self) {
        (0..self.wreckage.clusters.len() as u32).for_each(|cluster| _ = self.wake(cluster));
    }

    /// Returns whether it slept.
    fn wake_owner(&mut self, owner: Owner, context: &mut StepContext) -> bool {
        match owner {
            Owner::Piece(piece) => self.wake(self.wreckage.pieces[piece as usize].cluster),
            Owner::BodyProxy(proxy) => context.proxies[proxy as usize].wake(),
            Owner::Frame(..) | Owner::Land => false,
        }
    }

    fn is_asleep(&self, owner: Owner, context: &StepContext) -> bool {
        matches!(owner, Owner::Piece(_) | Owner::BodyProxy(_)) && !self.is_awake(owner, context)
    }

    pub(super) fn put_to_sleep(&mut self, number: u32, land: &Land) {
        self.journal.add(JournalEntry::Rested(number));
        let cluster = &mut self.wreckage.clusters[number as usize];
        (cluster.is_awake, cluster.before) = (false, (cluster.motion.centre, cluster.motion.rotation));
        (cluster.motion.velocity, cluster.motion.spin) = Default::default();
        let (cluster, pieces) = (&self.wreckage.clusters[number as usize], &self.wreckage.pieces);
        let leans = !pieces[cluster.pieces[0] as usize].touches.is_empty();
        let mut repose = match cluster.windborne {
            Some(Windborne { wind, .. }) => RestState::Strewn(Some(Threshold {
                sensitivity: shape_of(cluster, pieces).0.sensitivity(),
                wind,
                leans,
            })),
            None if cluster.is_bulky => RestState::Bulky,
            None => RestState::Settled,
        };
        if cluster.windborne.is_none() || leans {
            self.sleepers.watched_with(number).insert(number);
        }
        for &piece in &cluster.pieces {
            self.colliders[piece as usize] = self.wreckage.collider(piece);
            self.sleepers.insert(piece, &self.colliders[piece as usize], repose, &mut self.tiles, land);
            repose = if cluster.windborne.is_some() { RestState::Strewn(None) } else { repose };
        }
    }

    /// Wakes the sleepers that these contacts could move or break, and returns their pieces. The rest stay fixed.
    pub(super) fn wake_what_is_hit(&mut self, contacts: &[Contact], context: &mut StepContext) -> Vec<Owner> {
        let (least, mut woken) = ((WAKING_SPEED * context.gravity().length().sqrt()).max(1e-5), Vec::new());
        for contact in contacts.iter().filter(|it| !it.is_ghost && it.closing.1 > 0.0) {
            let ([first, second], speed) = (contact.owners, contact.closing.1);
            if !self.is_asleep(second, context) {
                continue;
            }
            let (mass, toughness) =
                (self.mass_of(first, context), self.collider(second, contact.keys[1], context).block.toughness);
            let is_hard =
                0.5 * mass * speed * speed > toughness || speed > least * (1.0 + self.mass_of(second, context) / mass);
            if is_hard && self.wake_owner(second, context) {
                match second {
                    Owner::Piece(it) => {
                        woken.extend(self.wreckage.cluster_of(it).pieces.iter().copied().map(Owner::Piece))
                    }
                    proxy => woken.push(proxy),
                }
            }
        }
        woken
    }

    pub(super) fn touches_of(&self, owner: Owner, key: ColliderKey) -> &[CachedContact] {
        match owner {
            Owner::Piece(piece) => &self.wreckage.pieces[piece as usize].touches,
            _ => key.body_id().and_then(|id| self.proxy_contacts.get(&id)).map_or(&[], Vec::as_slice),
        }
    }

    /// After the tick: what has moved wakes what lay on it, and what has long been still sleeps.
    pub(super) fn settle(&mut self, contacts: &[Contact], context: &mut StepContext) {
        for &piece in self.wreckage.solved.iter().flat_map(|&it| &self.wreckage.clusters[it as usize].pieces) {
            self.wreckage.pieces[piece as usize].touches.clear();
        }
        self.remember(contacts, context);

        let (mut is_jostled, mut let_down) = (vec![false; self.wreckage.solved.len()], Vec::new());
        for contact @ Contact { owners: [first, second], keys, .. } in contacts.iter().filter(|it| !it.is_ghost) {
            if self.is_asleep(*second, context) {
                let leaned = |touch: &CachedContact| touch.other == keys[0] && touch.impulses.presses();
                let is_leaving = self.calm_of(*first) == 0 || contact.manifold.gap() > DEEP;
                let_down
                    .extend((is_leaving && self.touches_of(*second, keys[1]).iter().any(leaned)).then_some(*second));
            } else if let ([Owner::Piece(a), Owner::Piece(b)], true) = (contact.owners, contact.impulses.presses()) {
                let [a, b] = [a, b].map(|piece| self.wreckage.cluster_of(piece));
                is_jostled[a.slot as usize] |= b.calm_ticks < CALM_TICKS;
                is_jostled[b.slot as usize] |= a.calm_ticks < CALM_TICKS;
            }
        }
        for (slot, is_jostled) in is_jostled.into_iter().enumerate().take_while(|_| context.structures.scene.sleep) {
            let number = self.wreckage.solved[slot];
            if self.wreckage.clusters[number as usize].calm_ticks >= CALM_TICKS && !is_jostled {
                self.put_to_sleep(number, context.land);
            }
        }
        let_down.into_iter().for_each(|owner| _ = self.wake_owner(owner, context));
    }

    fn calm_of(&self, owner: Owner) -> u8 {
        match owner {
            Owner::Piece(piece) if !self.sleepers.contains(piece) => self.wreckage.cluster_of(piece).calm_ticks,
            _ => CALM_TICKS,
        }
    }

    /// Whether it can move without waking what lies on it.
    fn is_silent(&self, owner: Owner) -> bool {
        match owner {
            Owner::Piece(piece) => self.sleepers.contains(piece) && self.wreckage.cluster_of(piece).windborne.is_some(),
            other => other != Owner::Land,
        }
    }

    /// The first of a pair always remembers their contact. The second does if it will need to.
    fn remember(&mut self, contacts: &[Contact], context: &StepContext) {
        self.proxy_contacts
            .retain(|&id, _| context.find_proxy(id).is_some_and(|proxy| !context.proxies[proxy].is_awake));
        for contact in contacts {
            let needs_to = self.calm_of(contact.owners[1]) >= CALM_TICKS || contact.is_ghost || contact.is_easing;
            for side in 0..1 + usize::from(needs_to && self.is_awake(contact.owners[1], context)) {
                let other = contact.owners[1 - side];
                let is_silent = self.is_silent(other) && !contact.is_ghost;
                let leans_on = is_silent.then(|| self.collider(other, contact.keys[1 - side], context).motion.centre);
                let touches = match contact.owners[side] {
                    Owner::Piece(piece) => &mut self.wreckage.pieces[piece as usize].touches,
                    _ => self.proxy_contacts.entry(contact.keys[side].body_id().unwrap_or(0)).or_default(),
                };
                touches.push(contact.touch(side, leans_on));
            }
        }
    }
}

impl Cluster {
    /// Counts another calm tick, or else starts again from where it now is.
    pub(super) fn count_calm(&mut self, gravity: f32, has_contacts: bool) {
        let (motion, (centre, rotation)) = (&mut self.motion, self.resting_place);
        let (speed, is_touching) = (motion.velocity.length(), has_contacts && gravity > 0.0);
        // A timber's spin about its length hardly moves its corners, and would otherwise roll it down any slope for ever.
        let rolling = motion.spin.dot(motion.rotation * glam::Vec3::Y) * self.half.y;
        let swinging = (motion.spin.length_squared() * self.half.length_squared() - rolling * rolling).max(0.0).sqrt();
        if is_touching && speed + swinging < CREEP {
            motion.velocity *= 1.0 - ROUGHNESS;
            motion.spin *= 1.0 - ROUGHNESS;
        }
        self.lying_ticks = if speed > THROWN { 0 } else { self.lying_ticks.saturating_add(is_touching.into()) };
        let lenience = if is_touching { LENIENCE * f32::from(self.lying_ticks) } else { 0.0 };
        // About each of its own axes, a turn moves a corner by that corner's distance from the axis.
        let (turn, squares) = (2.0 * (rotation.inverse() * motion.rotation).xyz(), self.half * self.half);
        let swung = (turn * turn).dot(squares.yzx() + squares.zxy()).sqrt();
        let strayed = (motion.centre - centre).as_vec3().length() + swung;
        if strayed < (gravity / WEAK_GRAVITY).clamp(0.001, 1.0) * (STILL + lenience) {
            self.calm_ticks = self.calm_ticks.saturating_add(1);
        } else {
            (self.calm_ticks, self.resting_place) = (0, (motion.centre, motion.rotation));
        }
    }
}
