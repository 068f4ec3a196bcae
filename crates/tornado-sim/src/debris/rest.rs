//! When clusters fall asleep and wake. A sleeper is a fixed obstacle until a wind, a blow or the loss of its support.

use super::{
    Debris, Stage,
    air::Load,
    collider::{Key, Owner},
    contacts::{Contact, DEEP, Touch},
    wreckage::Cluster,
};
use crate::{support::bounds::Bounds, wind::WindField};
use glam::{Vec3, Vec3Swizzles};

/// A cluster sleeps when no part of it, or of what it touches, has strayed this many metres for so many ticks.
const STILL: f32 = 0.01;
const CALM_TICKS: u8 = 25;
/// What is wedged in a heap can shiver for ever. So for each tick that a cluster has lain in touch with something,
/// since it was last faster than this in m/s, it may stray this many metres more.
const THROWN: f32 = 1.0;
const LENIENCE: f32 = 0.001;
/// In m/s². In a weaker gravity things must be stiller, or they would sleep as they fall.
const WEAK_GRAVITY: f32 = 1.0;
/// Each sleeper looks at the wind and at what it leans on once in so many ticks.
const REVIEW_TICKS: u64 = 5;
/// A wind of this share of its weight wakes a cluster, and so does a support that has moved this many metres.
const WAKING_WIND: f32 = 0.4;
const SHIFTED: f64 = 0.04;
/// So does a blow that would send it off at this many m/s, for the square root of each m/s² of gravity. Friction would
/// stop it within a centimetre.
const WAKING_SPEED: f32 = 0.1;
/// Wreckage is not smooth. What touches something, and is slower than this in m/s, loses this share in a tick.
const CREEP: f32 = 0.5;
const ROUGHNESS: f32 = 0.04;

impl Debris {
    /// Returns whether it slept.
    pub(super) fn wake(&mut self, cluster: u32) -> bool {
        let cluster = &mut self.wreckage.clusters[cluster as usize];
        if cluster.is_awake {
            return false;
        }
        (cluster.is_awake, cluster.calm_ticks) = (true, 0);
        for &piece in &cluster.pieces {
            self.sleepers.remove(piece);
            self.loads[piece as usize] = Load::default();
        }
        true
    }

    pub fn wake_all(&mut self) {
        (0..self.wreckage.clusters.len() as u32).for_each(|cluster| _ = self.wake(cluster));
    }

    /// Returns whether it slept.
    fn wake_owner(&mut self, owner: Owner, stage: &mut Stage) -> bool {
        match owner {
            Owner::Piece(piece) => self.wake(self.wreckage.pieces[piece as usize].cluster),
            Owner::Guest(guest) => stage.guests[guest as usize].wake(),
            Owner::Frame(..) | Owner::Land => false,
        }
    }

    fn is_asleep(&self, owner: Owner, stage: &Stage) -> bool {
        matches!(owner, Owner::Piece(_) | Owner::Guest(_)) && !self.is_awake(owner, stage)
    }

    fn lull(&mut self, index: usize) {
        let cluster = &mut self.wreckage.clusters[index];
        (cluster.is_awake, cluster.before) = (false, (cluster.motion.centre, cluster.motion.rotation));
        (cluster.motion.velocity, cluster.motion.spin) = Default::default();
        for &piece in &self.wreckage.clusters[index].pieces {
            self.colliders[piece as usize] = self.wreckage.collider(piece);
            self.sleepers.insert(piece, self.colliders[piece as usize].reach());
        }
    }

    /// Wakes the sleepers that these contacts could move or break, and returns their pieces. The rest stay fixed.
    pub(super) fn wake_what_is_hit(&mut self, contacts: &[Contact], stage: &mut Stage) -> Vec<Owner> {
        let (least, mut woken) = ((WAKING_SPEED * stage.gravity().length().sqrt()).max(1e-5), Vec::new());
        for contact in contacts.iter().filter(|it| !it.is_ghost && it.closing.1 > 0.0) {
            let ([first, second], speed) = (contact.owners, contact.closing.1);
            if !self.is_asleep(second, stage) {
                continue;
            }
            let (mass, toughness) =
                (self.mass_of(first, stage), self.collider(second, contact.keys[1], stage).block.toughness);
            let is_hard =
                0.5 * mass * speed * speed > toughness || speed > least * (1.0 + self.mass_of(second, stage) / mass);
            if is_hard && self.wake_owner(second, stage) {
                match second {
                    Owner::Piece(it) => {
                        woken.extend(self.wreckage.cluster_of(it).pieces.iter().copied().map(Owner::Piece))
                    }
                    guest => woken.push(guest),
                }
            }
        }
        woken
    }

    /// Wakes the sleepers whose turn it is, if the wind can move them or what they lean on has moved.
    pub(super) fn review_sleepers(&mut self, stage: &mut Stage) {
        let turn = (stage.tick % REVIEW_TICKS) as usize;
        let due = (0..).zip(&self.wreckage.clusters).skip(turn).step_by(REVIEW_TICKS as usize);
        let due = Vec::from_iter(due.filter(|(_, cluster)| !cluster.is_awake));
        let has_lost_support = |cluster: &Cluster| {
            let mut touches = cluster.pieces.iter().flat_map(|&piece| &self.wreckage.pieces[piece as usize].touches);
            touches.any(|touch| self.has_shifted(touch, stage))
        };
        let mut woken = self.blown_among(&due, stage);
        woken.extend(due.iter().filter(|(_, cluster)| has_lost_support(cluster)).map(|&(index, _)| index));
        woken.into_iter().for_each(|cluster| _ = self.wake(cluster));

        for (&id, touches) in self.guest_touches.iter().take_while(|_| turn == 0) {
            let guest = stage.find_guest(id).filter(|&guest| !stage.guests[guest].is_awake);
            if let Some(guest) = guest.filter(|_| touches.iter().any(|touch| self.has_shifted(touch, stage))) {
                stage.guests[guest].wake();
            }
        }
    }

    fn blown_among(&self, sleepers: &[(u32, &Cluster)], stage: &Stage) -> Vec<u32> {
        let is_in_wind = |cluster: &Cluster| {
            let (place, radius) = (cluster.motion.centre.xz(), f64::from(cluster.radius));
            stage
                .winds
                .iter()
                .any(|wind: &WindField| wind.range > 0.0 && wind.centre.distance(place) < wind.range + radius)
        };
        let near = Vec::from_iter(sleepers.iter().filter(|(_, cluster)| is_in_wind(cluster)));
        let pieces =
            near.iter().flat_map(|(_, cluster)| cluster.pieces.iter().map(|&it| (it, cluster.pieces.len() > 1)));
        let mut loads = vec![Load::default(); pieces.clone().count()];
        stage.air().blow(
            &mut super::Shelter::new(stage.town, &self.frames, &self.conditions),
            pieces.zip(&mut loads).map(|((it, is_joined), load)| (&self.colliders[it as usize], is_joined, load)),
        );
        let (mut forces, gravity) = (loads.iter().map(|load| load.force), stage.gravity().length());
        let mut is_blown = |cluster: &Cluster| {
            forces.by_ref().take(cluster.pieces.len()).sum::<Vec3>().length() > WAKING_WIND * cluster.mass * gravity
        };
        near.iter().filter(|(_, cluster)| is_blown(cluster)).map(|(index, _)| *index).collect()
    }

    fn has_shifted(&self, touch: &Touch, stage: &Stage) -> bool {
        let Some(place) = touch.leans_on else { return false };
        let mut now =
            touch.other.body_id().and_then(|id| stage.find_guest(id)).map(|it| stage.guests[it].motion.centre);
        if touch.other.bar().is_some() {
            let around = Bounds { low: place - SHIFTED, high: place + SHIFTED };
            self.frames.find(around.into(), self.site(stage), &mut Vec::new(), |other| {
                now = now.or((other.key() == touch.other).then_some(other.motion.centre));
            });
        }
        now.is_none_or(|now| now.distance(place) > SHIFTED)
    }

    pub(super) fn touches_of(&self, owner: Owner, key: Key) -> &[Touch] {
        match owner {
            Owner::Piece(piece) => &self.wreckage.pieces[piece as usize].touches,
            _ => key.body_id().and_then(|id| self.guest_touches.get(&id)).map_or(&[], Vec::as_slice),
        }
    }

    /// After the tick: what has moved wakes what lay on it, and what has long been still sleeps.
    pub(super) fn settle(&mut self, contacts: &[Contact], stage: &mut Stage) {
        // By piece, for the cache's sake.
        let mut calm = vec![CALM_TICKS; self.wreckage.pieces.len()];
        for cluster in self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake) {
            for &piece in &cluster.pieces {
                calm[piece as usize] = cluster.calm_ticks;
                self.wreckage.pieces[piece as usize].touches.clear();
            }
        }
        self.remember(contacts, &calm, stage);

        let (mut is_jostled, mut let_down) = (vec![false; calm.len()], Vec::new());
        let calm_of = |owner| if let Owner::Piece(piece) = owner { calm[piece as usize] } else { CALM_TICKS };
        for contact @ Contact { owners: [first, second], keys, .. } in contacts.iter().filter(|it| !it.is_ghost) {
            if self.is_asleep(*second, stage) {
                let leaned = |touch: &Touch| touch.other == keys[0] && touch.impulses.presses();
                let is_leaving = calm_of(*first) == 0 || contact.manifold.gap() > DEEP;
                let_down
                    .extend((is_leaving && self.touches_of(*second, keys[1]).iter().any(leaned)).then_some(*second));
            } else if let ([Owner::Piece(a), Owner::Piece(b)], true) = (contact.owners, contact.impulses.presses()) {
                is_jostled[a as usize] |= calm[b as usize] < CALM_TICKS;
                is_jostled[b as usize] |= calm[a as usize] < CALM_TICKS;
            }
        }
        for index in (0..self.wreckage.clusters.len()).take_while(|_| stage.town.scene.sleep) {
            let Cluster { is_awake, calm_ticks, ref pieces, .. } = self.wreckage.clusters[index];
            if is_awake && calm_ticks >= CALM_TICKS && !pieces.iter().any(|&piece| is_jostled[piece as usize]) {
                self.lull(index);
            }
        }
        let_down.into_iter().for_each(|owner| _ = self.wake_owner(owner, stage));
    }

    /// The first of a pair always remembers their contact. The second does if it will need to.
    fn remember(&mut self, contacts: &[Contact], calm: &[u8], stage: &Stage) {
        self.guest_touches.retain(|&id, _| stage.find_guest(id).is_some_and(|guest| !stage.guests[guest].is_awake));
        for contact in contacts {
            let needs_to = match contact.owners[1] {
                Owner::Piece(piece) => calm[piece as usize] >= CALM_TICKS || contact.is_ghost || contact.is_easing,
                _ => true,
            };
            for side in 0..1 + usize::from(needs_to && self.is_awake(contact.owners[1], stage)) {
                let other = contact.owners[1 - side];
                let is_silent = matches!(other, Owner::Frame(..) | Owner::Guest(_)) && !contact.is_ghost;
                let leans_on = is_silent.then(|| self.collider(other, contact.keys[1 - side], stage).motion.centre);
                let touches = match contact.owners[side] {
                    Owner::Piece(piece) => &mut self.wreckage.pieces[piece as usize].touches,
                    _ => self.guest_touches.entry(contact.keys[side].body_id().unwrap_or(0)).or_default(),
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
        if is_touching && speed + motion.spin.length() * self.radius < CREEP {
            motion.velocity *= 1.0 - ROUGHNESS;
            motion.spin *= 1.0 - ROUGHNESS;
        }
        self.lying_ticks = if speed > THROWN { 0 } else { self.lying_ticks.saturating_add(is_touching.into()) };
        let lenience = if is_touching { LENIENCE * f32::from(self.lying_ticks) } else { 0.0 };
        let turned = 2.0 * (motion.rotation * rotation.inverse()).xyz().length();
        let strayed = (motion.centre - centre).as_vec3().length() + turned * self.radius;
        if strayed < (gravity / WEAK_GRAVITY).clamp(0.001, 1.0) * (STILL + lenience) {
            self.calm_ticks = self.calm_ticks.saturating_add(1);
        } else {
            (self.calm_ticks, self.resting_place) = (0, (motion.centre, motion.rotation));
        }
    }
}
