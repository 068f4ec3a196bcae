//! Finding a tick's contacts.

use super::{
    Debris, Stage,
    collider::{Collider, Owner},
    contacts::Contact,
    narrow::{Manifold, Narrow},
    sweep::{Meeting, Sweep},
    tree::{Aabb, Tree},
};
use rapier3d::parry::shape::Shape;
use std::ops::Range;

/// However many loose things share a piece's place, it looks at no more than the first number of them, and keeps
/// contacts with no more than the second.
const MOST_CANDIDATES: usize = 192;
const MOST_CONTACTS: usize = 24;
/// Candidates are gathered until there are so many.
const BATCH: usize = 256;
/// A cluster that has just come loose still rests on what pushes it at least this steeply upward.
const UPWARD: f32 = 0.7;

/// A piece or a guest that looks for its contacts.
#[derive(Clone, Copy)]
struct Seeker {
    owner: Owner,
    /// Its cluster. All guests have the same, as Rapier finds the contacts among them.
    whole: u32,
    /// Of two seekers the lower finds their contact: the smaller, as it has the fewer. `None` for one that flies.
    rank: Option<u32>,
}

/// What one thread finds.
#[derive(Default)]
struct Haul {
    seekers: Range<usize>,
    pairs: Vec<Contact>,
    on_ground: Vec<Contact>,
}

/// Room for the work.
#[derive(Default)]
pub(super) struct Searching {
    seekers: Vec<Seeker>,
    /// Of the seekers that do not fly, and of the guests that sleep.
    tree: Tree,
    idle_guests: Tree,
    hauls: Vec<Haul>,
}

impl Debris {
    /// Also wakes what is hit, so that it takes its share of the momentum in the same tick.
    pub(super) fn find_contacts(&mut self, stage: &mut Stage, room: &mut Searching, contacts: &mut Vec<Contact>) {
        let guests = Vec::from_iter((0..).zip(&*stage.guests).map(|(index, guest)| guest.collider(index)));
        let pieces = (0..self.wreckage.pieces.len() as u32).filter(|&piece| !self.sleepers.contains(piece));
        let awake = (0..guests.len() as u32).filter(|&guest| stage.guests[guest as usize].is_awake);
        room.seekers.clear();
        room.seekers.extend(pieces.map(Owner::Piece).chain(awake.map(Owner::Guest)).map(|it| self.seeker(it)));
        self.sleepers.tidy(stage.town.method);
        contacts.clear();
        self.search(stage, &guests, room, contacts);

        let woken = self.wake_what_is_hit(contacts, stage);
        room.seekers.clear();
        room.seekers.extend(woken.into_iter().map(|owner| self.seeker(owner)));
        self.search(stage, &guests, room, contacts);
    }

    fn seeker(&self, owner: Owner) -> Seeker {
        let Owner::Piece(piece) = owner else { return Seeker { owner, whole: u32::MAX, rank: Some(0) } };
        let (own, is_flying) = (&self.wreckage.pieces[piece as usize], self.wreckage.cluster_of(piece).is_flying);
        Seeker { owner, whole: own.cluster, rank: (!is_flying).then(|| own.block.half.length_squared().to_bits()) }
    }

    /// Among the seekers, and with all that sleeps or stands.
    fn search(&self, stage: &Stage, guests: &[Collider], room: &mut Searching, contacts: &mut Vec<Contact>) {
        let (Searching { seekers, tree, idle_guests, hauls }, town) = (room, stage.town);
        if seekers.is_empty() {
            return;
        }
        let ranked = (0..).zip(&*seekers).filter(|(_, seeker)| seeker.rank.is_some());
        tree.rebuild(ranked.map(|(index, seeker)| (collider(self, guests, seeker.owner).reach(), index)), town.method);
        let idle = (0..).zip(guests).filter(|&(index, _)| !stage.guests[index as usize].is_awake);
        idle_guests.rebuild(idle.map(|(index, guest)| (guest.reach(), index)), town.method);

        let runs = town.workers.runs(seekers.len());
        hauls.resize_with(hauls.len().max(runs.len()), Haul::default);
        let hauls = &mut hauls[..runs.len()];
        hauls.iter_mut().zip(runs).for_each(|(haul, run)| haul.seekers = run);
        let search =
            Search { debris: self, stage, guests, seekers, tree, idle_guests, has_contacts: town.scene.has_contacts() };
        town.workers.for_each(hauls, |haul| search.run(haul));
        hauls.iter_mut().for_each(|haul| contacts.append(&mut haul.pairs));
        hauls.iter_mut().for_each(|haul| contacts.append(&mut haul.on_ground));
    }
}

fn collider<'a>(debris: &'a Debris, guests: &'a [Collider], owner: Owner) -> &'a Collider {
    match owner {
        Owner::Piece(piece) => &debris.colliders[piece as usize],
        Owner::Guest(guest) => &guests[guest as usize],
        Owner::Frame(..) | Owner::Land => unreachable!("only pieces and guests seek"),
    }
}

struct Search<'a, 's> {
    debris: &'a Debris,
    stage: &'a Stage<'s>,
    guests: &'a [Collider],
    seekers: &'a [Seeker],
    tree: &'a Tree,
    idle_guests: &'a Tree,
    /// Without them, pieces meet only the ground and the walls.
    has_contacts: bool,
}

impl<'a> Search<'a, '_> {
    fn run(&self, haul: &mut Haul) {
        let (mut narrow, mut sweep, ground) = (Narrow::default(), Sweep::default(), Collider::ground());
        let (mut candidates, mut meetings, mut found) = (Vec::new(), Vec::new(), Vec::new());
        for index in haul.seekers.clone() {
            let own = collider(self.debris, self.guests, self.seekers[index].owner);
            let bounds = own.bounds();
            if matches!(own.owner, Owner::Piece(_)) && bounds.low.y <= self.stage.land.top {
                haul.on_ground
                    .extend(narrow.on_ground(own, self.stage.land).map(|it| self.contact([own, &ground], it)));
            }
            self.find_fixed(own, bounds.into(), &mut found, &mut candidates);
            if self.has_contacts {
                self.find_loose(index, bounds.into(), &mut found, &mut candidates);
            }
            if candidates.len() >= BATCH || index + 1 == haul.seekers.end {
                let level = self.stage.town.method.level;
                sweep.each_meeting(&mut candidates, level, |pair, meeting| meetings.push((pair, meeting)));
                for own in meetings.chunk_by_mut(|a, b| a.0[0].owner == b.0[0].owner) {
                    self.touch(own, &mut narrow, &mut haul.pairs);
                }
                meetings.clear();
            }
        }
    }

    /// Frames, walls and sleeping guests.
    fn find_fixed(&self, own: &'a Collider, bounds: Aabb, found: &mut Vec<u32>, pairs: &mut Vec<[&'a Collider; 2]>) {
        let (Debris { frames, walls, .. }, method) = (self.debris, self.stage.town.method);
        if self.has_contacts {
            frames.find(bounds, self.debris.site(self.stage), found, |other| pairs.push([own, other]));
        }
        if matches!(own.owner, Owner::Piece(_)) {
            for (tree, colliders) in [(&walls.tree, &walls.colliders[..]), (self.idle_guests, self.guests)] {
                tree.find(bounds, method, found);
                pairs.extend(found.drain(..).map(|other| [own, &colliders[other as usize]]));
            }
        }
    }

    fn find_loose(&self, index: usize, bounds: Aabb, found: &mut Vec<u32>, pairs: &mut Vec<[&'a Collider; 2]>) {
        let (seeker, method, first) = (self.seekers[index], self.stage.town.method, pairs.len());
        let own = collider(self.debris, self.guests, seeker.owner);
        self.tree.find(bounds, method, found);
        for (place, other) in found.drain(..).map(|other| (other as usize, &self.seekers[other as usize])) {
            if (seeker.rank, index) < (other.rank, place) && seeker.whole != other.whole {
                pairs.push([own, collider(self.debris, self.guests, other.owner)]);
            }
        }
        self.debris.sleepers.find(bounds, method, found, |it| pairs.push([own, &self.debris.colliders[it as usize]]));
        if pairs.len() - first > MOST_CANDIDATES && matches!(own.owner, Owner::Piece(_)) {
            pairs[first..].select_nth_unstable_by_key(MOST_CANDIDATES, precedence);
            pairs.truncate(first + MOST_CANDIDATES);
        }
    }

    /// Makes contacts of one seeker's meetings.
    fn touch(&self, meetings: &mut [([&Collider; 2], Meeting)], narrow: &mut Narrow, contacts: &mut Vec<Contact>) {
        meetings.sort_unstable_by_key(|(pair, _)| precedence(pair));
        let mut loose = 0;
        for &(pair, meeting) in &*meetings {
            let manifold = match pair.map(|it| self.shape(it)) {
                [None, None] => narrow.between_boxes(pair, meeting),
                shapes => narrow.between_shapes(pair, shapes),
            };
            contacts.extend(manifold.map(|manifold| self.contact(pair, manifold)));
            loose += usize::from(manifold.is_some() && pair.iter().all(|it| matches!(it.owner, Owner::Piece(_))));
            if loose == MOST_CONTACTS {
                break;
            }
        }
    }

    fn shape(&self, collider: &Collider) -> Option<&dyn Shape> {
        let Owner::Guest(index) = collider.owner else { return None };
        Some(&*self.stage.guests[index as usize].shape.0).filter(|shape| shape.as_cuboid().is_none())
    }

    fn contact(&self, pair: [&Collider; 2], manifold: Manifold) -> Contact {
        let touches = self.debris.touches_of(pair[0].owner, pair[0].key());
        Contact::new(pair, manifold, touches, || self.have_just_parted(pair, &manifold))
    }

    /// The parts of a building overlap at their joints, and would be wedged if they had to ease apart there.
    fn have_just_parted(&self, pair: [&Collider; 2], manifold: &Manifold) -> bool {
        let wreckage = &self.debris.wreckage;
        let is_fresh =
            |it: &Collider| matches!(it.owner, Owner::Piece(piece) if wreckage.pieces[piece as usize].is_fresh);
        let is_seated = || match pair.map(|it| it.owner) {
            [Owner::Piece(piece), Owner::Frame(..)] => {
                wreckage.cluster_of(piece).pieces.len() > 4 && -manifold.normal.y > UPWARD
            }
            _ => false,
        };
        pair[0].block.island == pair[1].block.island && pair.into_iter().any(is_fresh) && !is_seated()
    }
}

/// Pieces come last, and by how far their keys follow the first's, so that in a crowd each finds others than its
/// neighbour does.
fn precedence([own, other]: &[&Collider; 2]) -> (bool, u64) {
    (matches!(other.owner, Owner::Piece(_)), other.key().0.wrapping_sub(own.key().0))
}
