//! Loose pieces, and the clusters that they form while they are still joined.

use super::{
    cluster::Cluster,
    collider::{Collider, ColliderKey, Motion, Owner, PieceKind, PieceProperties},
    contacts::CachedContact,
    flock::Flock,
};
use crate::support::sets::Sets;
use glam::{DVec3, Quat, Vec3};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// A shorter timber does not snap, and a shorter sheet does not tear.
const SHORTEST_SNAPPED: f32 = 1.0;
const SHORTEST_TORN: f32 = 1.6;
/// The joint that all tied pieces have.
const TIE: u32 = u32::MAX - 1;

/// A centre and a rotation.
pub(crate) type Pose = (DVec3, Quat);

/// `fraction` of the way from a tick ago to now. What lies still has the same bits at any fraction.
#[inline]
pub(crate) fn between([now, before]: [Pose; 2], fraction: f32) -> Pose {
    if now == before { now } else { (before.0.lerp(now.0, fraction.into()), before.1.lerp(now.1, fraction)) }
}

/// A timber or a patch of a panel that has come loose.
#[derive(Clone)]
pub(crate) struct Piece {
    pub block: PieceProperties,
    pub cluster: u32,
    /// In its cluster's axes.
    pub centre: Vec3,
    pub rotation: Quat,
    /// The pieces of a cluster that have a joint in common are joined.
    pub joints: [u32; 2],
    /// Whether it has left a frame or a cluster since contacts were last found.
    pub is_fresh: bool,
    pub touches: Vec<CachedContact>,
}

/// Nothing leaves these lists while its structure is there, so places in them are stable.
#[derive(Default)]
pub(crate) struct Wreckage {
    pub pieces: Vec<Piece>,
    pub clusters: Vec<Cluster>,
    /// The clusters that have been put together since this was last emptied.
    pub newest: Vec<u32>,
    /// The awake clusters that are not in the flock, by their slots. Until it is tidied, it may have others too.
    pub(super) solved: Vec<u32>,
    pub(super) flock: Flock,
    places: FxHashMap<ColliderKey, u32>,
}

impl Wreckage {
    pub fn new(pieces: Vec<Piece>, clusters: Vec<Cluster>) -> Self {
        let places = pieces.iter().map(|piece| piece.block.key).zip(0..).collect();
        Self { places, pieces, clusters, ..Self::default() }
    }

    pub fn find(&self, key: ColliderKey) -> Option<u32> {
        self.places.get(&key).copied()
    }

    /// The piece that shows a bar: the bar whole, or else the first of what it has fallen into.
    pub fn find_bar(&self, bar: u32) -> Option<u32> {
        (0..3).find_map(|child| self.find(ColliderKey::piece(bar, child)))
    }

    pub fn cluster_of(&self, piece: u32) -> &Cluster {
        &self.clusters[self.pieces[piece as usize].cluster as usize]
    }

    pub(super) fn motion_of(&self, cluster: &Cluster) -> Motion {
        if cluster.is_in_flock() { self.flock.motion(cluster.slot) } else { cluster.motion }
    }

    /// With all that the flock has of it.
    pub(super) fn latest<'a>(&self, cluster: &'a Cluster) -> Cow<'a, Cluster> {
        let mut cluster = Cow::Borrowed(cluster);
        if cluster.is_in_flock() {
            self.flock.read(cluster.to_mut());
        }
        cluster
    }

    pub fn collider(&self, piece: u32) -> Collider {
        let Piece { block, centre, rotation, .. } = self.pieces[piece as usize];
        Collider::new(Owner::Piece(piece), block, self.motion_of(self.cluster_of(piece)).carrying(centre, rotation))
    }

    /// A cluster's centre and rotation now, and a tick ago.
    pub fn poses_of(&self, cluster: &Cluster) -> [Pose; 2] {
        match cluster.is_in_flock() {
            true => self.flock.poses(cluster.slot),
            false => [(cluster.motion.centre, cluster.motion.rotation), cluster.before],
        }
    }

    /// Likewise a piece's.
    pub fn poses(&self, piece: u32) -> [Pose; 2] {
        let (own, cluster) = (&self.pieces[piece as usize], self.cluster_of(piece));
        let carried = |(centre, rotation): Pose| (centre + (rotation * own.centre).as_dvec3(), rotation * own.rotation);
        if cluster.pieces.len() == 1 { self.poses_of(cluster) } else { self.poses_of(cluster).map(carried) }
    }

    /// Gives a cluster a slot among those that are solved.
    pub(super) fn slot(&mut self, cluster: u32) {
        self.clusters[cluster as usize].slot = self.solved.len() as u32;
        self.solved.push(cluster);
    }

    /// Puts those in an order that does not depend on how they came.
    pub(super) fn tidy(&mut self) {
        self.solved.retain(|&cluster| self.clusters[cluster as usize].is_solved());
        self.solved.sort_unstable();
        self.solved.dedup();
        (0..).zip(&self.solved).for_each(|(slot, &cluster)| self.clusters[cluster as usize].slot = slot);
    }

    pub(super) fn solved(&self) -> impl Iterator<Item = &Cluster> + Clone {
        self.solved.iter().map(|&cluster| &self.clusters[cluster as usize])
    }

    /// Adds a piece, which [`Wreckage::gather`] must then put in a cluster.
    pub fn add(&mut self, block: PieceProperties, joints: [u32; 2]) -> u32 {
        let (centre, rotation, place) = (Vec3::ZERO, Quat::IDENTITY, self.pieces.len() as u32);
        self.pieces.push(Piece { block, cluster: 0, centre, rotation, joints, is_fresh: true, touches: vec![] });
        self.places.insert(block.key, place);
        place
    }

    /// Makes a cluster of each set of these pieces that is joined. The first takes the place of the cluster `reused`,
    /// which must be among those that are solved.
    pub fn gather(&mut self, parts: &[(u32, Motion)], mut reused: Option<u32>) {
        if parts.len() < 2 {
            return parts.chunks(1).for_each(|lone| self.assemble(lone, reused));
        }
        let (mut sets, mut first_at) = (Sets::default(), FxHashMap::default());
        sets.reset(parts.len());
        for (index, &(piece, _)) in (0..).zip(parts) {
            let Piece { joints: [first, second], block, .. } = self.pieces[piece as usize];
            for joint in [first, second, if block.ties > 0 { TIE } else { u32::MAX }]
                .into_iter()
                .filter(|&joint| joint != u32::MAX)
            {
                sets.join(index, *first_at.entry(joint).or_insert(index));
            }
        }
        let mut sorted: Vec<_> = (0..).zip(parts).map(|(index, &part)| (sets.root(index), part)).collect();
        sorted.sort_by_key(|&(root, _)| root);
        for joined in sorted.chunk_by(|a, b| a.0 == b.0) {
            self.assemble(&Vec::from_iter(joined.iter().map(|&(_, part)| part)), reused.take());
        }
    }

    fn assemble(&mut self, parts: &[(u32, Motion)], reused: Option<u32>) {
        let number = reused.unwrap_or(self.clusters.len() as u32);
        let cluster = Cluster::new(parts, &mut self.pieces, number);
        self.newest.push(number);
        match self.clusters.get_mut(number as usize) {
            Some(old) => *old = Cluster { slot: old.slot, ..cluster },
            None => {
                self.clusters.push(cluster);
                self.slot(number);
            }
        }
    }

    /// Undoes the joints of these pieces, whose clusters must be solved, and lets those fall apart as they will.
    pub fn detach(&mut self, pieces: &[u32]) {
        let mut clusters = Vec::new();
        for &piece in pieces {
            let piece = &mut self.pieces[piece as usize];
            let (cluster, was_tied) = (piece.cluster, std::mem::take(&mut piece.block.ties) > 0);
            piece.joints = [u32::MAX; 2];
            for &other in self.clusters[cluster as usize].pieces.iter().take_while(|_| was_tied) {
                self.pieces[other as usize].block.ties = self.pieces[other as usize].block.ties.saturating_sub(1);
            }
            clusters.push(cluster);
        }
        clusters.sort_unstable();
        clusters.dedup();
        for cluster in clusters {
            let parts =
                self.clusters[cluster as usize].pieces.iter().map(|&piece| (piece, self.collider(piece).motion));
            let parts: Vec<_> = parts.collect();
            parts.iter().for_each(|&(piece, _)| self.pieces[piece as usize].is_fresh = true);
            self.gather(&parts, Some(cluster));
        }
    }

    pub fn can_snap(block: &PieceProperties) -> bool {
        let is_whole = block.key.child() == 0;
        match block.kind {
            PieceKind::Timber => is_whole && 2.0 * block.half.y >= SHORTEST_SNAPPED,
            PieceKind::Sheet => block.can_tear && is_whole && 2.0 * block.half.y >= SHORTEST_TORN,
            PieceKind::Lump | PieceKind::Solid => false,
        }
    }

    /// Breaks a lone timber or sheet in two. The first half takes its place.
    pub fn snap(&mut self, piece: u32) {
        let (Collider { block, motion, .. }, cluster) = (self.collider(piece), self.pieces[piece as usize].cluster);
        let half = |number: u8| PieceProperties {
            key: ColliderKey::piece(block.key.bar().unwrap_or(0), 2 + number),
            half: block.half * Vec3::new(1.0, 0.5, 1.0),
            mass: block.mass / 2.0,
            sail: block.sail * f32::from(number),
            ..block
        };
        self.places.remove(&block.key);
        self.add(half(0), [u32::MAX; 2]);
        self.pieces.swap_remove(piece as usize);
        self.places.insert(half(0).key, piece);
        for (piece, side, reused) in [(piece, -0.5, Some(cluster)), (self.add(half(1), [u32::MAX; 2]), 0.5, None)] {
            self.assemble(&[(piece, motion.carrying(Vec3::Y * (block.half.y * side), Quat::IDENTITY))], reused);
        }
    }

    /// Without the pieces that are not `kept`, which must be whole clusters.
    pub fn keeping(&self, kept: impl Fn(&Piece) -> bool) -> Self {
        let (mut pieces, mut clusters) = (Vec::new(), Vec::new());
        for cluster in self.clusters.iter().filter(|cluster| kept(&self.pieces[cluster.pieces[0] as usize])) {
            let (first, place) = (pieces.len() as u32, clusters.len() as u32);
            pieces
                .extend(cluster.pieces.iter().map(|&it| Piece { cluster: place, ..self.pieces[it as usize].clone() }));
            clusters
                .push(Cluster { pieces: (first..pieces.len() as u32).collect(), ..self.latest(cluster).into_owned() });
        }
        Self::new(pieces, clusters)
    }
}
