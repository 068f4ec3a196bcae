//! Finding a tick's contacts.

use super::{
    Debris, StepContext,
    aabb_tree::{Aabb, AabbTree, Method},
    blows::SLOWEST,
    cluster::Cluster,
    collider::{Collider, Owner, TICK},
    contacts::Contact,
    narrow_phase::{Manifold, NarrowPhase},
    sleepers::RestState,
    sweep::{Sweep, SweepHit},
};
use crate::support::bounds::Bounds;
use glam::{Vec2, Vec3Swizzles};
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

/// A cluster stands on the pieces that are furthest in each of these directions, of those that are lowest. A metre further
/// counts as so many lower.
const COMPASS: [[f32; 2]; 8] =
    [[1.0, 0.0], [0.7, 0.7], [0.0, 1.0], [-0.7, 0.7], [-1.0, 0.0], [-0.7, -0.7], [0.0, -1.0], [0.7, -0.7]];
const OUTREACH: f32 = 0.01;

/// A *seeker*: a piece or a proxy that looks for its contacts.
#[derive(Clone, Copy)]
struct ActiveCollider {
    owner: Owner,
    /// Its cluster. All proxies have the same, as Rapier finds the contacts among them.
    whole: u32,
    /// Of two seekers the lower finds their contact: the smaller, as it has the fewer. `None` for one that flies.
    rank: Option<u32>,
    /// False for a piece of a bulky cluster that no other seeker is near.
    is_in_company: bool,
}

/// What may be near a cluster. A bulky one looks once for all of its pieces.
#[derive(Clone, Copy)]
struct Nearby {
    frames: bool,
    sleepers: bool,
    /// Whether it rides over what is strewn.
    is_bulky: bool,
}

/// What one thread finds.
#[derive(Default)]
struct FoundContacts {
    seekers: Range<usize>,
    pairs: Vec<Contact>,
    on_ground: Vec<Contact>,
}

/// Room for the work.
#[derive(Default)]
pub(super) struct SearchScratch {
    seekers: Vec<ActiveCollider>,
    /// Of the seekers that do not fly, and of the proxies that sleep.
    tree: AabbTree,
    idle_proxies: AabbTree,
    hauls: Vec<FoundContacts>,
}

impl Debris {
    /// Finds the contacts of all that is solved, and of the proxies that are awake.
    pub(super) fn find_contacts(&self, context: &StepContext, room: &mut SearchScratch, contacts: &mut Vec<Contact>) {
        let pieces = self.wreckage.solved().flat_map(|cluster| &cluster.pieces).copied();
        let awake = (0..context.proxies.len() as u32).filter(|&proxy| context.proxies[proxy as usize].is_awake);
        room.seekers.clear();
        room.seekers.extend(pieces.map(Owner::Piece).chain(awake.map(Owner::BodyProxy)).map(|it| self.seeker(it)));
        contacts.clear();
        self.search(context, room, contacts);
    }

    /// Wakes what is hit, and adds its contacts, so that it takes its share of the momentum in the same tick.
    pub(super) fn follow_contacts(
        &mut self,
        context: &mut StepContext,
        room: &mut SearchScratch,
        contacts: &mut Vec<Contact>,
    ) {
        let woken = self.wake_what_is_hit(contacts, context);
        room.seekers.clear();
        room.seekers.extend(woken.into_iter().map(|owner| self.seeker(owner)));
        self.search(context, room, contacts);
    }

    fn bulky(&self, seeker: &ActiveCollider) -> Option<&Cluster> {
        self.wreckage.clusters.get(seeker.whole as usize).filter(|cluster| cluster.is_bulky)
    }

    /// Most of a bulky cluster's search would find only its own pieces.
    fn find_company(&self, seekers: &mut [ActiveCollider], proxies: &[Collider], method: Method) {
        let mut wholes = Vec::from_iter(seekers.chunk_by_mut(is_same_cluster));
        let bulky = (0..).zip(&wholes).filter_map(|(index, own)| Some((self.bulky(&own[0])?.bounds().into(), index)));
        let (tree, mut found) = (AabbTree::new(bulky, method), Vec::new());
        let mut is_met = Vec::from_iter(wholes.iter().map(|own| self.bulky(&own[0]).is_none()));
        for (index, own) in (0..).zip(&wholes).take_while(|_| !tree.is_empty()) {
            let cluster = self.wreckage.clusters.get(own[0].whole as usize);
            tree.find(
                cluster.map_or_else(|| collider(self, proxies, own[0].owner).bounds(), Cluster::bounds).into(),
                method,
                &mut found,
            );
            found.drain(..).filter(|&other| other != index).for_each(|other| is_met[other as usize] = true);
        }
        let lonely = wholes.iter_mut().zip(is_met).filter(|(_, is_met)| !is_met);
        lonely.flat_map(|(own, _)| own.iter_mut()).for_each(|seeker| seeker.is_in_company = false);
    }

    fn seeker(&self, owner: Owner) -> ActiveCollider {
        let Owner::Piece(piece) = owner else {
            return ActiveCollider { owner, whole: u32::MAX, rank: Some(0), is_in_company: true };
        };
        let (own, is_flying) = (&self.wreckage.pieces[piece as usize], self.wreckage.cluster_of(piece).is_flying);
        ActiveCollider {
            owner,
            whole: own.cluster,
            rank: (!is_flying).then(|| own.block.half.length_squared().to_bits()),
            is_in_company: true,
        }
    }

    /// Among the seekers, and with all that sleeps or stands.
    fn search(&self, context: &StepContext, room: &mut SearchScratch, contacts: &mut Vec<Contact>) {
        let (SearchScratch { seekers, tree, idle_proxies, hauls }, structures) = (room, context.structures);
        if seekers.is_empty() {
            return;
        }
        let proxies = &Vec::from_iter((0..).zip(&*context.proxies).map(|(index, proxy)| proxy.collider(index)));
        self.find_company(seekers, proxies, structures.method);
        let ranked = (0..).zip(&*seekers).filter(|(_, seeker)| seeker.rank.is_some() && seeker.is_in_company);
        tree.rebuild(
            ranked.map(|(index, seeker)| (collider(self, proxies, seeker.owner).reach(), index)),
            structures.method,
        );
        let idle = (0..).zip(proxies).filter(|&(index, _)| !context.proxies[index as usize].is_awake);
        idle_proxies.rebuild(idle.map(|(index, proxy)| (proxy.reach(), index)), structures.method);

        let runs = structures.workers.runs(seekers.len());
        hauls.resize_with(hauls.len().max(runs.len()), FoundContacts::default);
        let hauls = &mut hauls[..runs.len()];
        let starts_whole = |&at: &usize| at == 0 || !is_same_cluster(&seekers[at - 1], &seekers[at]);
        let start = |at: usize| (at..seekers.len()).find(starts_whole).unwrap_or(seekers.len());
        hauls.iter_mut().zip(runs).for_each(|(haul, run)| haul.seekers = start(run.start)..start(run.end));
        let search = Search {
            debris: self,
            context,
            proxies,
            seekers,
            tree,
            idle_proxies,
            has_contacts: structures.scene.has_contacts(),
        };
        structures.workers.for_each(hauls, |haul| search.run(haul));
        hauls.iter_mut().for_each(|haul| contacts.append(&mut haul.pairs));
        hauls.iter_mut().for_each(|haul| contacts.append(&mut haul.on_ground));
    }
}

fn is_same_cluster(a: &ActiveCollider, b: &ActiveCollider) -> bool {
    a.whole == b.whole && a.whole != u32::MAX
}

fn collider<'a>(debris: &'a Debris, proxies: &'a [Collider], owner: Owner) -> &'a Collider {
    match owner {
        Owner::Piece(piece) => &debris.colliders[piece as usize],
        Owner::BodyProxy(proxy) => &proxies[proxy as usize],
        Owner::Frame(..) | Owner::Land => unreachable!("only pieces and proxies seek"),
    }
}

struct Search<'a, 's> {
    debris: &'a Debris,
    context: &'a StepContext<'s>,
    proxies: &'a [Collider],
    seekers: &'a [ActiveCollider],
    tree: &'a AabbTree,
    idle_proxies: &'a AabbTree,
    /// Without them, pieces meet only the ground and the walls.
    has_contacts: bool,
}

impl<'a> Search<'a, '_> {
    fn run(&self, haul: &mut FoundContacts) {
        let (mut narrow, mut sweep, ground) = (NarrowPhase::default(), Sweep::default(), Collider::ground());
        let (mut candidates, mut meetings, mut found) = (Vec::new(), Vec::new(), Vec::new());
        let mut index = haul.seekers.start;
        for whole in self.seekers[haul.seekers.clone()].chunk_by(is_same_cluster) {
            let (nearby, first) = (self.look_around(&whole[0], &mut found), haul.on_ground.len());
            for seeker in whole {
                let own = collider(self.debris, self.proxies, seeker.owner);
                let bounds = own.bounds();
                if matches!(own.owner, Owner::Piece(_)) && bounds.low.y <= self.context.land.top {
                    haul.on_ground
                        .extend(narrow.on_ground(own, self.context.land).map(|it| self.contact([own, &ground], it)));
                }
                self.find_fixed(own, bounds.into(), nearby, &mut found, &mut candidates);
                if self.has_contacts {
                    self.find_loose(index, bounds, nearby, &mut found, &mut candidates);
                }
                index += 1;
            }
            self.thin_out(&mut haul.on_ground, first);
            if candidates.len() >= BATCH || index == haul.seekers.end {
                let level = self.context.structures.method.level;
                sweep.each_meeting(&mut candidates, level, |pair, meeting| meetings.push((pair, meeting)));
                for own in meetings.chunk_by_mut(|a, b| a.0[0].owner == b.0[0].owner) {
                    self.touch(own, &mut narrow, &mut haul.pairs);
                }
                meetings.clear();
            }
        }
    }

    fn look_around(&self, seeker: &ActiveCollider, found: &mut Vec<u32>) -> Nearby {
        let (debris, method) = (self.debris, self.context.structures.method);
        let Some(bounds) = debris.bulky(seeker).filter(|_| self.has_contacts).map(Cluster::bounds) else {
            return Nearby { frames: self.has_contacts, sleepers: true, is_bulky: false };
        };
        let mut nearby = Nearby { frames: false, sleepers: false, is_bulky: true };
        debris.frames.find(bounds.into(), debris.site(self.context), found, |_| nearby.frames = true);
        debris.sleepers.find(bounds, &debris.tiles, method, found, |it| {
            nearby.sleepers |= !matches!(it.repose, RestState::Strewn(_))
        });
        nearby
    }

    /// Of one cluster's contacts with the ground, from `first` on, keeps those that it stands on and those that are blows.
    /// The rest would add nothing, and the solver must take them one after another.
    fn thin_out(&self, contacts: &mut Vec<Contact>, first: usize) {
        if contacts.len() - first <= COMPASS.len() {
            return;
        }
        let origin = collider(self.debris, self.proxies, contacts[first].owners[0]).motion.centre;
        let mut best = [(f32::MIN, 0); COMPASS.len()];
        for (index, contact) in contacts.iter().enumerate().skip(first) {
            let motion = &collider(self.debris, self.proxies, contact.owners[0]).motion;
            for point in contact.manifold.points() {
                let depth = motion.velocity_at(point.arm).dot(contact.manifold.normal) * TICK - point.gap;
                let place = ((motion.centre - origin).as_vec3() + point.arm).xz() * OUTREACH;
                for (best, score) in best.iter_mut().zip(COMPASS.map(|way| depth + place.dot(Vec2::from(way)))) {
                    *best = if score > best.0 { (score, index) } else { *best };
                }
            }
        }
        let mut indices = first..;
        let is_kept =
            |index, contact: &Contact| contact.closing.1 >= SLOWEST || best.iter().any(|it| Some(it.1) == index);
        contacts.extract_if(first.., |contact| !is_kept(indices.next(), contact)).for_each(drop);
    }

    /// Frames, walls and sleeping proxies.
    fn find_fixed(
        &self,
        own: &'a Collider,
        bounds: Aabb,
        nearby: Nearby,
        found: &mut Vec<u32>,
        pairs: &mut Vec<[&'a Collider; 2]>,
    ) {
        let (Debris { frames, walls, .. }, method) = (self.debris, self.context.structures.method);
        if nearby.frames {
            frames.find(bounds, self.debris.site(self.context), found, |other| pairs.push([own, other]));
        }
        if matches!(own.owner, Owner::Piece(_)) {
            for (tree, colliders) in [(&walls.tree, &walls.colliders[..]), (self.idle_proxies, self.proxies)] {
                tree.find(bounds, method, found);
                pairs.extend(found.drain(..).map(|other| [own, &colliders[other as usize]]));
            }
        }
    }

    fn find_loose(
        &self,
        index: usize,
        bounds: Bounds,
        nearby: Nearby,
        found: &mut Vec<u32>,
        pairs: &mut Vec<[&'a Collider; 2]>,
    ) {
        let (seeker, method, first) = (self.seekers[index], self.context.structures.method, pairs.len());
        let own = collider(self.debris, self.proxies, seeker.owner);
        if seeker.is_in_company {
            self.tree.find(bounds.into(), method, found);
        }
        for (place, other) in found.drain(..).map(|other| (other as usize, &self.seekers[other as usize])) {
            if (seeker.rank, index) < (other.rank, place) && seeker.whole != other.whole {
                pairs.push([own, collider(self.debris, self.proxies, other.owner)]);
            }
        }
        if nearby.sleepers {
            self.debris.sleepers.find(bounds, &self.debris.tiles, method, found, |it| {
                let is_met = !(nearby.is_bulky && matches!(it.repose, RestState::Strewn(_)));
                pairs.extend(is_met.then_some([own, &self.debris.colliders[it.piece as usize]]));
            });
        }
        if pairs.len() - first > MOST_CANDIDATES && matches!(own.owner, Owner::Piece(_)) {
            pairs[first..].select_nth_unstable_by_key(MOST_CANDIDATES, precedence);
            pairs.truncate(first + MOST_CANDIDATES);
        }
    }

    /// Makes contacts of one seeker's meetings.
    fn touch(
        &self,
        meetings: &mut [([&Collider; 2], SweepHit)],
        narrow: &mut NarrowPhase,
        contacts: &mut Vec<Contact>,
    ) {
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
        let Owner::BodyProxy(index) = collider.owner else { return None };
        Some(&*self.context.proxies[index as usize].shape.0).filter(|shape| shape.as_cuboid().is_none())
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
