//! Debris as snapshots hold it. These types are a file format: their fields and order must never change.

use super::{
    Debris,
    cluster::{Cluster, WIDEST, Windborne},
    collider::{ColliderKey, Motion, PieceKind, PieceProperties},
    contacts::{CachedContact, Impulses},
    windborne::FURTHEST,
    wreckage::{Piece, Wreckage},
};
use crate::{Result, error::ensure_sound, load_path::Conditions, model::Model, solver::Holes};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Beyond any place or speed of a real run.
const LARGEST: f64 = 1e15;
const STUFFS: [PieceKind; 3] = [PieceKind::Timber, PieceKind::Sheet, PieceKind::Lump];

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedDebris {
    pieces: Vec<SavedPiece>,
    clusters: Vec<SavedCluster>,
    holes: BTreeMap<u32, Vec<u16>>,
    conditions: Conditions,
    hits: BTreeMap<u32, u32>,
    proxy_contacts: BTreeMap<u64, Vec<SavedTouch>>,
}

#[derive(Serialize, Deserialize)]
struct SavedPiece {
    key: u64,
    island: u32,
    /// Its place in [`STUFFS`].
    kind: u8,
    half: [f32; 3],
    mass: f32,
    toughness: f32,
    hold: f32,
    sail: f32,
    suction: f32,
    ties: u8,
    is_indoors: bool,
    can_tear: bool,
    centre: [f32; 3],
    rotation: [f32; 4],
    joints: [u32; 2],
    is_fresh: bool,
    touches: Vec<SavedTouch>,
}

#[derive(Serialize, Deserialize)]
struct SavedTouch {
    other: u64,
    is_ghost: bool,
    is_easing: bool,
    leans_on: Option<[f64; 3]>,
    /// Each point that pushed: its place among the four, its arm and its push.
    points: Vec<(u8, [f32; 4])>,
    /// Then the twist.
    friction: [f32; 4],
}

#[derive(Serialize, Deserialize)]
struct SavedCluster {
    /// Now, a tick ago, and where it has rested.
    poses: [([f64; 3], [f32; 4]); 3],
    velocity: [f32; 3],
    spin: [f32; 3],
    calm_ticks: u8,
    lying_ticks: u8,
    is_awake: bool,
    is_flying: bool,
    is_bulky: bool,
    /// What it passes, its suction and its wind.
    windborne: Option<(u32, f32, [f32; 3])>,
    mass: f32,
    inverse_inertia: [f32; 3],
    half: [f32; 3],
    radius: f32,
    pieces: SmallVec<[u32; 4]>,
}

fn are_modest<T: Copy + Into<f64>>(numbers: &[T]) -> bool {
    numbers.iter().all(|&number| number.into().abs() < LARGEST)
}

fn is_rotation(parts: [f32; 4]) -> bool {
    (Quat::from_array(parts).length() - 1.0).abs() < 0.01
}

impl SavedTouch {
    fn new(touch: &CachedContact) -> Self {
        let CachedContact {
            other,
            is_ghost,
            is_easing,
            leans_on,
            arms,
            impulses: Impulses { pushes, friction, twist },
        } = *touch;
        let points = (0..).zip(arms.into_iter().zip(pushes)).filter(|&(_, (_, push))| push != 0.0);
        let points = points.map(|(place, (arm, push))| (place, arm.extend(push).into())).collect();
        let (leans_on, friction) = (leans_on.map(Into::into), friction.extend(twist).into());
        Self { other: other.0, is_ghost, is_easing, leans_on, points, friction }
    }

    fn restore(&self) -> Option<CachedContact> {
        let Self { other, is_ghost, is_easing, leans_on, friction: rubbing @ [friction @ .., twist], .. } = *self;
        let (mut arms, mut impulses) =
            ([Vec3::ZERO; 4], Impulses { pushes: [0.0; 4], friction: friction.into(), twist });
        for &(place, point @ [arm @ .., push]) in &self.points {
            *arms.get_mut(usize::from(place)).filter(|_| are_modest(&point) && push > 0.0)? = arm.into();
            impulses.pushes[usize::from(place)] = push;
        }
        let touch = CachedContact {
            other: ColliderKey(other),
            is_ghost,
            is_easing,
            leans_on: leans_on.map(Into::into),
            arms,
            impulses,
        };
        (are_modest(&rubbing) && are_modest(&leans_on.unwrap_or_default())).then_some(touch)
    }
}

impl SavedPiece {
    fn new(piece: &Piece) -> Self {
        let Piece { joints, is_fresh, .. } = *piece;
        let PieceProperties { island, mass, toughness, hold, sail, suction, ties, is_indoors, can_tear, .. } =
            piece.block;
        Self {
            key: piece.block.key.0,
            island,
            kind: STUFFS.iter().position(|&kind| kind == piece.block.kind).unwrap_or(0) as u8,
            half: piece.block.half.into(),
            mass,
            toughness,
            hold,
            sail,
            suction,
            ties,
            is_indoors,
            can_tear,
            centre: piece.centre.into(),
            rotation: piece.rotation.into(),
            joints,
            is_fresh,
            touches: piece.touches.iter().map(SavedTouch::new).collect(),
        }
    }

    /// Its cluster is left for the caller to fill in.
    fn restore(&self, model: &Model) -> Option<Piece> {
        let Self {
            key,
            island,
            mass,
            toughness,
            hold,
            sail,
            suction,
            ties,
            is_indoors,
            can_tear,
            joints,
            is_fresh,
            ..
        } = *self;
        let bar = ColliderKey(key).bar()?;
        let owner = model.find_component(bar).map(|(place, _)| model.assemblies[place].id());
        let is_sound = owner.or_else(|| model.find_bar(bar).map(|(place, _)| model.islands[place].id()))
            == Some(island)
            && are_modest(&[sail, suction])
            && are_modest([self.half, self.centre].as_flattened())
            && mass.is_finite()
            && self.half.iter().chain([&mass]).all(|&size| size > 1e-9)
            && toughness >= 0.0
            && hold >= 0.0
            && is_rotation(self.rotation)
            && ColliderKey(key).child() < 32;
        let kind = *STUFFS.get(usize::from(self.kind))?;
        let block = PieceProperties {
            key: ColliderKey(key),
            island,
            kind,
            half: self.half.into(),
            mass,
            toughness,
            hold,
            sail,
            suction,
            ties,
            is_indoors,
            can_tear,
        };
        let (centre, rotation) = (self.centre.into(), Quat::from_array(self.rotation));
        let touches = self.touches.iter().map(SavedTouch::restore).collect::<Option<_>>()?;
        is_sound.then_some(Piece { block, cluster: u32::MAX, centre, rotation, joints, is_fresh, touches })
    }
}

impl SavedCluster {
    fn new(cluster: &Cluster) -> Self {
        let Cluster { motion, before, resting_place, .. } = *cluster;
        Self {
            poses: [(motion.centre, motion.rotation), before, resting_place].map(|(at, turn)| (at.into(), turn.into())),
            velocity: motion.velocity.into(),
            spin: motion.spin.into(),
            calm_ticks: cluster.calm_ticks,
            lying_ticks: cluster.lying_ticks,
            is_awake: cluster.is_awake,
            is_flying: cluster.is_flying,
            is_bulky: cluster.is_bulky,
            windborne: cluster.windborne.map(|it| (it.passes, it.suction, it.wind.into())),
            mass: cluster.mass,
            inverse_inertia: cluster.inverse_inertia.into(),
            half: cluster.half.into(),
            radius: cluster.radius,
            pieces: cluster.pieces.clone(),
        }
    }

    fn restore(self) -> Option<Cluster> {
        let can_be_windborne = |(_, suction, wind): (u32, f32, [f32; 3])| {
            are_modest(&wind)
                && !self.is_bulky
                && self.radius <= WIDEST
                && suction.abs() < 1e3
                && self.poses[0].0.iter().all(|axis| axis.abs() < 2.0 * FURTHEST)
        };
        let is_sound = self.poses.iter().all(|&(at, turn)| are_modest(&at) && is_rotation(turn))
            && are_modest([self.velocity, self.spin, self.half, [self.radius; 3]].as_flattened())
            && self.inverse_inertia.iter().chain([&self.mass]).chain(&self.half).all(|&it| it.is_finite() && it > 0.0)
            && self.mass > 1e-9
            && self.windborne.is_none_or(can_be_windborne)
            && !self.pieces.is_empty();
        let [(centre, rotation), before, resting_place] =
            self.poses.map(|(at, turn)| (at.into(), Quat::from_array(turn)));
        is_sound.then_some(Cluster {
            motion: Motion { centre, rotation, velocity: self.velocity.into(), spin: self.spin.into() },
            before,
            resting_place,
            calm_ticks: self.calm_ticks,
            lying_ticks: self.lying_ticks,
            windborne: self.windborne.map(|(passes, suction, wind)| Windborne { passes, suction, wind: wind.into() }),
            is_awake: self.is_awake,
            is_flying: self.is_flying,
            is_bulky: self.is_bulky,
            slot: u32::MAX,
            mass: self.mass,
            inverse_inertia: self.inverse_inertia.into(),
            half: self.half.into(),
            radius: self.radius,
            pieces: self.pieces,
        })
    }
}

impl SavedDebris {
    pub fn new(debris: &Debris) -> Self {
        let save_all = |touches: &Vec<CachedContact>| touches.iter().map(SavedTouch::new).collect();
        Self {
            pieces: debris.wreckage.pieces.iter().map(SavedPiece::new).collect(),
            clusters: debris
                .wreckage
                .clusters
                .iter()
                .map(|it| SavedCluster::new(&debris.wreckage.latest(it)))
                .collect(),
            holes: debris.holes.0.clone(),
            conditions: debris.conditions.clone(),
            hits: debris.hits.clone(),
            proxy_contacts: debris.proxy_contacts.iter().map(|(&id, touches)| (id, save_all(touches))).collect(),
        }
    }

    /// Give the outcome to [`Debris::replace_state`].
    pub fn restore(self, model: &Model) -> Result<Debris> {
        let debris = self.try_restore(model);
        ensure_sound(debris.is_some(), "its debris is impossible").map(|()| debris.unwrap_or_default())
    }

    fn try_restore(self, model: &Model) -> Option<Debris> {
        let mut pieces: Vec<Piece> = self.pieces.iter().map(|piece| piece.restore(model)).collect::<Option<_>>()?;
        let clusters: Vec<Cluster> = self.clusters.into_iter().map(SavedCluster::restore).collect::<Option<_>>()?;
        for (index, cluster) in (0..).zip(&clusters) {
            for &piece in &cluster.pieces {
                pieces.get_mut(piece as usize).filter(|piece| piece.cluster == u32::MAX)?.cluster = index;
            }
        }
        let restore_all = |(&id, touches): (&u64, &Vec<SavedTouch>)| {
            Some((id, touches.iter().map(SavedTouch::restore).collect::<Option<_>>()?))
        };
        let proxy_contacts = self.proxy_contacts.iter().map(restore_all).collect::<Option<_>>()?;
        (pieces.iter().all(|piece| piece.cluster != u32::MAX) && self.conditions.fit(model)).then(|| Debris {
            wreckage: Wreckage::new(pieces, clusters),
            holes: Holes(self.holes),
            conditions: self.conditions,
            hits: self.hits,
            proxy_contacts,
            ..Debris::default()
        })
    }
}
