//! Finding a tick's contacts.

use super::{
    Debris, Guest, Stage,
    collider::{Collider, Owner, SKIN, TICK},
    narrow::{Manifold, Narrow},
    tree::Tree,
    wreckage::Touch,
};
use glam::Vec3;
use rapier3d::parry::shape::Shape;
use std::ops::Range;

/// A piece looks for no more contacts with other loose things than this, however many share its place.
const MOST_CONTACTS: usize = 24;
/// Two lone pieces that are both in a faster wind than this, in m/s, pass through each other.
const STORM: f32 = 25.0;
/// A blow of this speed, in m/s, wakes what it hits. A slower thing finds a sleeper fixed.
const WAKING_SPEED: f32 = 0.3;
/// Things that first meet this many metres inside each other ease apart. A spring would throw them.
pub(super) const DEEP: f32 = 0.01;
/// A cluster that has just come loose still rests on what pushes it at least this steeply upward.
const UPWARD: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The first is awake, and is a piece or a guest.
    pub pair: [Collider; 2],
    pub manifold: Manifold,
    pub is_ghost: bool,
    pub is_easing: bool,
    /// Whether they pressed on each other in the last tick.
    pub is_lasting: bool,
    /// On the first, at each point, in a substep.
    pub impulses: [Vec3; 4],
    /// On the first, in the whole tick.
    pub total: Vec3,
}

impl Contact {
    /// The point that closes first, and how fast, if one does in this tick.
    pub fn closing(&self) -> Option<(usize, f32)> {
        let speed = |index: usize| {
            let [a, b] =
                [0, 1].map(|side| self.pair[side].motion.velocity_at(self.manifold.points()[index].arms[side]));
            (a - b).dot(self.manifold.normal)
        };
        let time = |&(index, speed): &(usize, f32)| self.manifold.points()[index].gap.max(0.0) / speed;
        let closing =
            (0..self.manifold.points().len()).map(|index| (index, speed(index))).filter(|&(_, speed)| speed > 0.0);
        closing.filter(|point| time(point) <= TICK).min_by(|a, b| time(a).total_cmp(&time(b)))
    }

    /// As one of the two remembers it.
    pub fn touch(&self, side: usize) -> Touch {
        let (other, sign) = (&self.pair[1 - side], if side == 0 { 1.0 } else { -1.0 });
        let is_silent = matches!(other.owner, Owner::Frame(_) | Owner::Guest(_)) && !self.is_ghost;
        let mut points = [[Vec3::ZERO; 2]; 4];
        for ((kept, point), impulse) in points.iter_mut().zip(self.manifold.points()).zip(self.impulses) {
            *kept = [point.arms[side], impulse * sign];
        }
        Touch {
            other: other.key(),
            is_ghost: self.is_ghost,
            is_easing: self.is_easing,
            leans_on: is_silent.then_some(other.motion.centre),
            points,
        }
    }
}

/// Colliders that look for their contacts together.
struct Movers {
    colliders: Vec<Collider>,
    tree: Tree,
}

impl Movers {
    fn new(colliders: Vec<Collider>, is_plain: bool) -> Self {
        Self { tree: Tree::new(colliders.iter().map(Collider::reach).collect(), is_plain), colliders }
    }
}

impl Debris {
    /// Also wakes what is hit, so that it takes its share of the momentum in the same tick.
    pub(super) fn find_contacts(&mut self, stage: &mut Stage) -> Vec<Contact> {
        let clusters = self.wreckage.clusters.iter().filter(|cluster| cluster.is_awake);
        let pieces = clusters.flat_map(|cluster| &cluster.pieces).map(|&piece| self.wreckage.collider(piece));
        let movers = pieces.chain(guest_colliders(stage.guests, true)).collect();
        let mut contacts = self.contacts_of(movers, stage);

        let is_hit = |it: &&Contact| !it.is_ghost && it.closing().is_some_and(|(_, speed)| speed > WAKING_SPEED);
        let mut woken = Vec::new();
        for owner in contacts.iter().filter(is_hit).map(|contact| contact.pair[1].owner) {
            match owner {
                Owner::Piece(piece) if self.wake(self.wreckage.pieces[piece as usize].cluster) => {
                    woken.extend(self.wreckage.cluster_of(piece).pieces.iter().map(|&it| self.wreckage.collider(it)));
                }
                Owner::Guest(index) if stage.guests[index as usize].wake() => {
                    woken.push(stage.guests[index as usize].collider(index));
                }
                _ => {}
            }
        }
        contacts.append(&mut self.contacts_of(woken, stage));
        contacts
    }

    /// Among these, and with all that sleeps or stands.
    fn contacts_of(&mut self, movers: Vec<Collider>, stage: &Stage) -> Vec<Contact> {
        if movers.is_empty() {
            return Vec::new();
        }
        let Stage { town, .. } = *stage;
        let places = self.frames.near(movers.iter().map(Collider::reach), town);
        self.frames.read(&places, town, &*stage.solver, &self.holes);
        self.sleepers.tidy();
        let movers = Movers::new(movers, town.is_plain);
        let idle_guests = Movers::new(guest_colliders(stage.guests, false).collect(), town.is_plain);
        let search = Search { debris: self, stage, movers: &movers, idle_guests: &idle_guests };
        town.workers.map_runs(movers.colliders.len(), |run| search.run(run)).concat()
    }
}

fn guest_colliders(guests: &[Guest], awake: bool) -> impl Iterator<Item = Collider> {
    (0..).zip(guests).filter(move |(_, guest)| guest.is_awake == awake).map(|(index, guest)| guest.collider(index))
}

struct Search<'a, 's> {
    debris: &'a Debris,
    stage: &'a Stage<'s>,
    movers: &'a Movers,
    idle_guests: &'a Movers,
}

impl Search<'_, '_> {
    fn run(&self, run: Range<usize>) -> Vec<Contact> {
        let (mut narrow, mut near, mut contacts) = (Narrow::default(), Vec::new(), Vec::new());
        for own in &self.movers.colliders[run] {
            if matches!(own.owner, Owner::Piece(_)) {
                let ground = narrow.on_ground(own, self.stage.land);
                contacts.extend(ground.map(|manifold| self.contact([*own, Collider::ground()], manifold)));
            }
            let mut meet = |other: &Collider| {
                let manifold = narrow.between([own, other], [own, other].map(|it| self.shape(it)))?;
                Some(self.contact([*own, *other], manifold))
            };
            self.find_fixed(own, &mut near);
            contacts.extend(near.iter().filter_map(&mut meet));
            self.find_loose(own, &mut near);
            let most = if matches!(own.owner, Owner::Piece(_)) { MOST_CONTACTS } else { usize::MAX };
            contacts.extend(near.iter().filter_map(&mut meet).take(most));
        }
        contacts
    }

    /// Frames, walls and guests, in the order of their keys.
    fn find_fixed(&self, own: &Collider, near: &mut Vec<Collider>) {
        near.clear();
        self.debris.frames.each_within(own.reach(), |other| near.push(*other));
        if matches!(own.owner, Owner::Piece(_)) {
            let (walls, guests) = (&self.stage.land.walls, self.idle_guests);
            self.debris.walls.each_within(own.reach(), |wall| near.push(Collider::wall(wall, &walls[wall])));
            guests.tree.each_within(own.reach(), |guest| near.push(guests.colliders[guest]));
        }
        near.sort_unstable_by_key(Collider::key);
    }

    /// Pieces. Of two that are awake the smaller finds the contact, as it has the fewer.
    fn find_loose(&self, own: &Collider, near: &mut Vec<Collider>) {
        let rank =
            |it: &Collider| (matches!(it.owner, Owner::Piece(_)), it.block.half.length_squared().to_bits(), it.key());
        near.clear();
        self.movers.tree.each_within(own.reach(), |other| {
            let other = &self.movers.colliders[other];
            if rank(own) < rank(other) && self.may_meet(own, other) {
                near.push(*other);
            }
        });
        self.debris.sleepers.each_within(own.reach(), |piece| near.push(self.debris.wreckage.collider(piece as u32)));
        // By their distance in the list, so that in a crowd each finds others than its neighbour does.
        near.sort_unstable_by_key(|other| other.key().0.wrapping_sub(own.key().0));
    }

    fn may_meet(&self, own: &Collider, other: &Collider) -> bool {
        let Debris { wreckage, wind_speeds, .. } = self.debris;
        match (own.owner, other.owner) {
            (Owner::Piece(a), Owner::Piece(b)) => {
                let clusters = [a, b].map(|piece| wreckage.pieces[piece as usize].cluster as usize);
                let is_flurry = |cluster: usize| {
                    wreckage.clusters[cluster].pieces.len() == 1
                        && wind_speeds.get(cluster).is_some_and(|&it| it > STORM)
                };
                clusters[0] != clusters[1] && !clusters.into_iter().all(is_flurry)
            }
            (own, other) => !matches!((own, other), (Owner::Guest(_), Owner::Guest(_))),
        }
    }

    fn shape(&self, collider: &Collider) -> Option<&dyn Shape> {
        let Owner::Guest(index) = collider.owner else { return None };
        Some(&*self.stage.guests[index as usize].shape.0).filter(|shape| shape.as_cuboid().is_none())
    }

    /// Takes up what the first remembers of the second.
    fn contact(&self, pair: [Collider; 2], manifold: Manifold) -> Contact {
        let remembered = self.debris.touches_of(&pair[0]).iter().find(|touch| touch.other == pair[1].key());
        let is_inside = manifold.points()[0].gap < SKIN / 4.0;
        let is_ghost =
            is_inside && (remembered.is_some_and(|it| it.is_ghost) || self.have_just_parted(&pair, &manifold));
        let mut impulses = [Vec3::ZERO; 4];
        for &[arm, impulse] in remembered.iter().flat_map(|touch| &touch.points).filter(|_| !is_ghost) {
            let distance = |index: &usize| manifold.points()[*index].arms[0].distance(arm);
            let nearest = (0..manifold.points().len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest.filter(|index| distance(index) < 0.1).into_iter().for_each(|index| impulses[index] += impulse);
        }
        let is_lasting = remembered.is_some_and(|touch| touch.points.iter().any(|&[_, impulse]| impulse != Vec3::ZERO));
        let is_easing = !is_ghost && manifold.points()[0].gap < -DEEP && remembered.is_none_or(|touch| touch.is_easing);
        Contact { pair, manifold, is_ghost, is_easing, is_lasting, impulses, total: Vec3::ZERO }
    }

    /// The parts of a building overlap at their joints, and would be wedged if they had to ease apart there.
    fn have_just_parted(&self, pair: &[Collider; 2], manifold: &Manifold) -> bool {
        let wreckage = &self.debris.wreckage;
        let is_fresh =
            |it: &Collider| matches!(it.owner, Owner::Piece(piece) if wreckage.pieces[piece as usize].is_fresh);
        let is_seated = match pair.map(|it| it.owner) {
            [Owner::Piece(piece), Owner::Frame(_)] => {
                wreckage.cluster_of(piece).pieces.len() > 4 && -manifold.normal.y > UPWARD
            }
            _ => false,
        };
        pair[0].block.island == pair[1].block.island && pair.iter().any(is_fresh) && !is_seated
    }
}
