//! When clusters fall asleep and wake. A sleeper is a fixed obstacle until a wind, a blow or the loss of its support.

use super::{
    Debris, Stage,
    collider::{Collider, Key, Owner},
    contacts::Contact,
    wreckage::{Cluster, Touch},
};
use crate::support::bounds::Bounds;
use glam::Vec3Swizzles;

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
const SHIFTED: f64 = 0.03;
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
        cluster.pieces.iter().for_each(|&piece| self.sleepers.set(piece, Bounds::EMPTY));
        true
    }

    pub fn wake_all(&mut self) {
        (0..self.wreckage.clusters.len() as u32).for_each(|cluster| _ = self.wake(cluster));
        self.count_awake();
    }

    fn lull(&mut self, index: usize) {
        let cluster = &mut self.wreckage.clusters[index];
        (cluster.is_awake, cluster.before) = (false, (cluster.motion.centre, cluster.motion.rotation));
        (cluster.motion.velocity, cluster.motion.spin) = Default::default();
        for &piece in &self.wreckage.clusters[index].pieces {
            self.sleepers.set(piece, self.wreckage.collider(piece).reach());
        }
    }

    /// Wakes the sleepers whose turn it is, if the wind can move them or what they lean on has moved.
    pub(super) fn review_sleepers(&mut self, stage: &mut Stage) {
        let turn = (stage.tick % REVIEW_TICKS) as usize;
        for index in (turn..self.wreckage.clusters.len()).step_by(REVIEW_TICKS as usize) {
            let cluster = &self.wreckage.clusters[index];
            if cluster.is_awake {
                continue;
            }
            let touches = cluster.pieces.iter().flat_map(|&piece| &self.wreckage.pieces[piece as usize].touches);
            let leanings: Vec<Touch> = touches.filter(|touch| touch.leans_on.is_some()).copied().collect();
            if self.is_blown(cluster, stage) || leanings.iter().any(|touch| self.has_shifted(touch, stage)) {
                self.wake(index as u32);
            }
        }
        for index in (0..stage.guests.len()).filter(|_| turn == 0) {
            let guest = &stage.guests[index];
            let touches = self.guest_touches.get(&guest.id).filter(|_| !guest.is_awake).cloned().unwrap_or_default();
            if touches.iter().any(|touch| self.has_shifted(touch, stage)) {
                stage.guests[index].wake();
            }
        }
    }

    fn is_blown(&self, cluster: &Cluster, stage: &Stage) -> bool {
        let is_near = |wind: &crate::wind::WindField| {
            wind.range > 0.0
                && wind.centre.distance(cluster.motion.centre.xz()) < wind.range + f64::from(cluster.radius)
        };
        stage.winds.iter().any(is_near)
            && stage.air().on(cluster, &self.wreckage).load.force.length()
                > WAKING_WIND * cluster.mass * stage.gravity().length()
    }

    fn has_shifted(&mut self, touch: &Touch, stage: &Stage) -> bool {
        let Some(place) = touch.leans_on else { return false };
        let now = match (touch.other.bar(), touch.other.body_id()) {
            (Some(_), _) => {
                let places = self.frames.near([Bounds::around([place])].into_iter(), stage.town);
                self.frames.read(&places, stage.town, &*stage.solver, &self.holes);
                places.iter().find_map(|&island| self.frames.find(island, touch.other)).map(|it| it.motion.centre)
            }
            (_, id) => id.and_then(|id| stage.find_guest(id)).map(|guest| stage.guests[guest].motion.centre),
        };
        now.is_none_or(|now| now.distance(place) > SHIFTED)
    }

    /// Lets everything that is awake remember the tick's contacts, and nothing else.
    pub(super) fn remember(&mut self, contacts: &[Contact], stage: &Stage) {
        for cluster in self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake) {
            cluster.pieces.iter().for_each(|&piece| self.wreckage.pieces[piece as usize].touches.clear());
        }
        self.guest_touches.retain(|&id, _| stage.find_guest(id).is_some_and(|guest| !stage.guests[guest].is_awake));
        for (contact, side) in contacts.iter().flat_map(|contact| [(contact, 0), (contact, 1)]) {
            match contact.pair[side].owner {
                Owner::Piece(piece) if self.wreckage.cluster_of(piece).is_awake => {
                    self.wreckage.pieces[piece as usize].touches.push(contact.touch(side));
                }
                Owner::Guest(guest) if stage.guests[guest as usize].is_awake => {
                    self.guest_touches.entry(stage.guests[guest as usize].id).or_default().push(contact.touch(side));
                }
                _ => {}
            }
        }
    }

    pub(super) fn touches_of(&self, collider: &Collider) -> &[Touch] {
        match collider.owner {
            Owner::Piece(piece) => &self.wreckage.pieces[piece as usize].touches,
            _ => collider.key().body_id().and_then(|id| self.guest_touches.get(&id)).map_or(&[], Vec::as_slice),
        }
    }

    /// After the tick: what has moved wakes what it touched, and what has long been still sleeps.
    pub(super) fn settle(&mut self, stage: &mut Stage) {
        let strictness = (stage.gravity().length() / WEAK_GRAVITY).clamp(0.001, 1.0);
        let awake = Vec::from_iter((0..self.wreckage.clusters.len()).filter(|&it| self.wreckage.clusters[it].is_awake));
        for &index in &awake {
            let is_touching = stage.town.scene.gravity > 0.0 && self.touched_by(index).next().is_some();
            if !self.wreckage.clusters[index].stays_still(strictness, is_touching) {
                Vec::from_iter(self.touched_by(index)).into_iter().for_each(|key| self.wake_thing(key, stage));
            }
        }
        let is_calm = |cluster: &Cluster| !cluster.is_awake || cluster.calm_ticks >= CALM_TICKS;
        let may_sleep = |&index: &usize| {
            let mut neighbours = self.touched_by(index).filter_map(|key| self.wreckage.find(key));
            is_calm(&self.wreckage.clusters[index]) && neighbours.all(|piece| is_calm(self.wreckage.cluster_of(piece)))
        };
        let tired: Vec<usize> = awake.into_iter().filter(|_| stage.town.scene.sleep).filter(may_sleep).collect();
        tired.into_iter().for_each(|index| self.lull(index));
    }

    fn touched_by(&self, cluster: usize) -> impl Iterator<Item = Key> {
        let pieces = self.wreckage.clusters[cluster].pieces.iter().map(|&piece| &self.wreckage.pieces[piece as usize]);
        pieces.flat_map(|piece| &piece.touches).filter(|touch| !touch.is_ghost).map(|touch| touch.other)
    }

    fn wake_thing(&mut self, key: Key, stage: &mut Stage) {
        if let Some(piece) = self.wreckage.find(key) {
            self.wake(self.wreckage.pieces[piece as usize].cluster);
        } else if let Some(guest) = key.body_id().and_then(|id| stage.find_guest(id)) {
            stage.guests[guest].wake();
        }
    }
}

impl Cluster {
    /// Counts another calm tick, or else starts again from where it now is.
    fn stays_still(&mut self, strictness: f32, is_touching: bool) -> bool {
        let (motion, (centre, rotation)) = (&mut self.motion, self.resting_place);
        if is_touching && motion.velocity.length() + motion.spin.length() * self.radius < CREEP {
            motion.velocity *= 1.0 - ROUGHNESS;
            motion.spin *= 1.0 - ROUGHNESS;
        }
        self.lying_ticks =
            if motion.velocity.length() > THROWN { 0 } else { self.lying_ticks.saturating_add(is_touching.into()) };
        let tolerance = strictness * (STILL + if is_touching { LENIENCE * f32::from(self.lying_ticks) } else { 0.0 });
        let turned = 2.0 * (motion.rotation * rotation.inverse()).xyz().length();
        let is_calm = motion.centre.distance(centre) as f32 + turned * self.radius < tolerance;
        if is_calm {
            self.calm_ticks = self.calm_ticks.saturating_add(1);
        } else {
            (self.calm_ticks, self.resting_place) = (0, (motion.centre, motion.rotation));
        }
        is_calm
    }
}
