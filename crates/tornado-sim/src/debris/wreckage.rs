//! Loose pieces, and the rigid clusters that they form while they are still joined.

use super::{
    collider::{Block, Collider, Key, Motion, Owner, Stuff, TICK},
    contacts::Touch,
};
use crate::support::sets::Sets;
use glam::{DVec3, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A stick's inertia about its length counts as at least this share of that across it, which keeps contacts steady.
const LEAST_INERTIA: f32 = 0.04;
/// A shorter timber does not snap, and a shorter sheet does not tear.
const SHORTEST_SNAPPED: f32 = 1.0;
const SHORTEST_TORN: f32 = 1.6;
/// The joint that all tied pieces have.
const TIE: u32 = u32::MAX - 1;

/// A timber or a patch of a panel that has come loose.
#[derive(Clone)]
pub(crate) struct Piece {
    pub block: Block,
    pub cluster: u32,
    /// In its cluster's axes.
    pub centre: Vec3,
    pub rotation: Quat,
    /// The pieces of a cluster that have a joint in common are joined.
    pub joints: [u32; 2],
    /// Whether it has left a frame or a cluster since contacts were last found.
    pub is_fresh: bool,
    pub touches: Vec<Touch>,
}

/// A rigid body of one or more pieces.
#[derive(Clone)]
pub(crate) struct Cluster {
    /// Of its centre of mass.
    pub motion: Motion,
    pub before: (DVec3, Quat),
    /// Where it was `calm_ticks` ago, and has stayed close to.
    pub resting_place: (DVec3, Quat),
    pub calm_ticks: u8,
    /// How long it has been slow, and in touch with something.
    pub lying_ticks: u8,
    pub is_awake: bool,
    /// Whether it is a lone piece that a storm has thrown, and that is still fast. Two such pass through each other.
    pub is_flying: bool,
    pub mass: f32,
    /// In its own axes.
    pub inverse_inertia: Mat3,
    pub radius: f32,
    pub pieces: SmallVec<[u32; 2]>,
}

impl Cluster {
    pub fn inverse_inertia_now(&self) -> Mat3 {
        turned(self.inverse_inertia, self.motion.rotation)
    }
}

/// A tensor in axes that have this rotation, in the axes around them.
fn turned(tensor: Mat3, rotation: Quat) -> Mat3 {
    let axes = Mat3::from_quat(rotation);
    axes * tensor * axes.transpose()
}

/// For each kilogram, about its centre.
pub(super) fn unit_inertia(half: Vec3) -> Vec3 {
    let squares = half * half;
    let own = (squares.element_sum() - squares) / 3.0;
    own.max(Vec3::splat(LEAST_INERTIA * own.max_element()))
}

/// Nothing leaves these lists while its structure is there, so places in them are stable.
#[derive(Clone, Default)]
pub(crate) struct Wreckage {
    pub pieces: Vec<Piece>,
    pub clusters: Vec<Cluster>,
    /// The clusters that have been put together since this was last emptied.
    pub newest: Vec<u32>,
    places: FxHashMap<Key, u32>,
}

impl Wreckage {
    pub fn new(pieces: Vec<Piece>, clusters: Vec<Cluster>) -> Self {
        let places = pieces.iter().map(|piece| piece.block.key).zip(0..).collect();
        Self { places, pieces, clusters, newest: Vec::new() }
    }

    pub fn find(&self, key: Key) -> Option<u32> {
        self.places.get(&key).copied()
    }

    /// The piece that shows a bar: the bar whole, or else the first of what it has fallen into.
    pub fn find_bar(&self, bar: u32) -> Option<u32> {
        (0..3).find_map(|child| self.find(Key::piece(bar, child)))
    }

    pub fn cluster_of(&self, piece: u32) -> &Cluster {
        &self.clusters[self.pieces[piece as usize].cluster as usize]
    }

    pub fn collider(&self, piece: u32) -> Collider {
        let Piece { block, centre, rotation, .. } = self.pieces[piece as usize];
        Collider::new(Owner::Piece(piece), block, self.cluster_of(piece).motion.carrying(centre, rotation))
    }

    /// A piece's centre and rotation a tick ago.
    pub fn pose_before(&self, piece: u32) -> (DVec3, Quat) {
        let (own, (centre, rotation)) = (&self.pieces[piece as usize], self.cluster_of(piece).before);
        (centre + (rotation * own.centre).as_dvec3(), rotation * own.rotation)
    }

    /// Adds a piece, which [`Wreckage::gather`] must then put in a cluster.
    pub fn add(&mut self, block: Block, joints: [u32; 2]) -> u32 {
        let (centre, rotation, place) = (Vec3::ZERO, Quat::IDENTITY, self.pieces.len() as u32);
        self.pieces.push(Piece { block, cluster: 0, centre, rotation, joints, is_fresh: true, touches: vec![] });
        self.places.insert(block.key, place);
        place
    }

    /// Makes a cluster of each set of these pieces that is joined. The first takes the place of the cluster `reused`.
    pub fn gather(&mut self, parts: &[(u32, Motion)], mut reused: Option<u32>) {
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
            let place = reused.take().unwrap_or(self.clusters.len() as u32);
            let cluster = self.assemble(&Vec::from_iter(joined.iter().map(|&(_, part)| part)), place);
            self.newest.push(place);
            match self.clusters.get_mut(place as usize) {
                Some(old) => *old = cluster,
                None => self.clusters.push(cluster),
            }
        }
    }

    /// It has its parts' momentum, and so no more than their energy.
    fn assemble(&mut self, parts: &[(u32, Motion)], place: u32) -> Cluster {
        let mass: f32 = parts.iter().map(|&(piece, _)| self.pieces[piece as usize].block.mass).sum();
        let share = |piece: u32| self.pieces[piece as usize].block.mass / mass;
        let first = parts[0].1;
        let offsets = parts.iter().map(|&(piece, own)| (own.centre - first.centre) * f64::from(share(piece)));
        let centre = first.centre + offsets.sum::<DVec3>();
        let velocity = parts.iter().map(|&(piece, own)| own.velocity * share(piece)).sum::<Vec3>();
        // Its axes are its first piece's, in which a lone piece's inertia is exact.
        let (inward, mut inertia, mut momentum, mut radius) =
            (first.rotation.inverse(), Mat3::ZERO, Vec3::ZERO, 0.0f32);
        for &(index, own) in parts {
            let piece = &mut self.pieces[index as usize];
            let (arm, share) = (inward * (own.centre - centre).as_vec3(), piece.block.mass / mass);
            (piece.cluster, piece.centre, piece.rotation) = (place, arm, (inward * own.rotation).normalize());
            let about_itself = turned(Mat3::from_diagonal(unit_inertia(piece.block.half)), piece.rotation);
            let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            inertia += (about_itself + Mat3::from_diagonal(Vec3::splat(arm.length_squared())) - outer) * share;
            momentum += (about_itself * (inward * own.spin) + arm.cross(inward * (own.velocity - velocity))) * share;
            radius = radius.max(arm.length() + piece.block.half.length());
        }
        let least = 1e-4 * (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z);
        let inverse = (inertia + Mat3::from_diagonal(Vec3::splat(least))).as_dmat3().inverse().as_mat3();
        let (rotation, spin) = (first.rotation.normalize(), first.rotation * (inverse * momentum));
        Cluster {
            motion: Motion { centre, rotation, velocity, spin },
            before: (centre - (velocity * TICK).as_dvec3(), Quat::from_scaled_axis(spin * -TICK) * rotation),
            resting_place: (centre, rotation),
            calm_ticks: 0,
            lying_ticks: 0,
            is_awake: true,
            is_flying: false,
            mass,
            inverse_inertia: inverse / mass,
            radius,
            pieces: parts.iter().map(|&(piece, _)| piece).collect(),
        }
    }

    /// Undoes the joints of these pieces, whose clusters must be awake, and lets those fall apart as they will.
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

    pub fn can_snap(block: &Block) -> bool {
        let is_whole = block.key.child() == 0;
        match block.stuff {
            Stuff::Timber => is_whole && 2.0 * block.half.y >= SHORTEST_SNAPPED,
            Stuff::Sheet => block.can_tear && is_whole && 2.0 * block.half.y >= SHORTEST_TORN,
            Stuff::Lump | Stuff::Solid => false,
        }
    }

    /// Breaks a lone timber or sheet in two.
    pub fn snap(&mut self, piece: u32) {
        let block = self.pieces[piece as usize].block;
        let half = |number: u8| {
            let key = Key::piece(block.key.bar().unwrap_or(0), 2 + number);
            let own = Block {
                key,
                half: block.half * Vec3::new(1.0, 0.5, 1.0),
                mass: block.mass / 2.0,
                sail: block.sail * f32::from(number),
                ..block
            };
            (own, Vec3::Y * block.half.y * (f32::from(number) - 0.5))
        };
        self.replace(piece, (0..2).map(half));
    }

    /// Puts `children`, each at its offset in the axes of a lone piece, in place of that.
    fn replace(&mut self, piece: u32, children: impl Iterator<Item = (Block, Vec3)>) {
        let (whole, cluster) = (self.collider(piece), self.pieces[piece as usize].cluster);
        self.places.remove(&whole.key());
        let mut parts = Vec::new();
        for (block, offset) in children {
            let mut place = self.add(block, [u32::MAX; 2]);
            if parts.is_empty() {
                self.pieces.swap_remove(piece as usize);
                place = piece;
                self.places.insert(block.key, piece);
            }
            parts.push((place, whole.motion.carrying(offset, Quat::IDENTITY)));
        }
        self.gather(&parts, Some(cluster));
    }

    /// Without the pieces that are not `kept`, which must be whole clusters.
    pub fn keeping(&self, kept: impl Fn(&Piece) -> bool) -> Self {
        let (mut pieces, mut clusters) = (Vec::new(), Vec::new());
        for cluster in self.clusters.iter().filter(|cluster| kept(&self.pieces[cluster.pieces[0] as usize])) {
            let (first, place) = (pieces.len() as u32, clusters.len() as u32);
            pieces
                .extend(cluster.pieces.iter().map(|&it| Piece { cluster: place, ..self.pieces[it as usize].clone() }));
            clusters.push(Cluster { pieces: (first..pieces.len() as u32).collect(), ..cluster.clone() });
        }
        Self::new(pieces, clusters)
    }
}
