//! Rigid bodies of one or more pieces.

use super::{
    collider::{Collider, ColliderKey, Motion, Owner, PieceKind, PieceProperties, SKIN, TICK},
    wreckage::Piece,
};
use crate::support::bounds::Bounds;
use glam::{DVec3, Mat3, Quat, Vec3};
use smallvec::SmallVec;

/// A stick's inertia about its length counts as at least this share of that across it, which keeps contacts steady.
const LEAST_INERTIA: f32 = 0.04;
/// Taken as one box, a cluster has at least this share of the inertia of a solid one. A trunk with one thin limb has far less, and
/// a push on a corner would then only spin it, and never hold it up.
const LEAST_BOX_INERTIA: f32 = 0.25;
/// In metres. One box cannot stand for a cluster of a greater radius. Nor can it, at rest, for joined pieces further off its plane.
pub(super) const WIDEST: f32 = 7.0;
pub(super) const THICKEST: f32 = 0.35;

/// Its axes are its principal ones. Joined pieces are longest along y and thinnest along z, as lone ones are.
#[derive(Clone)]
pub(crate) struct Cluster {
    /// Of its centre of mass. While it is in the flock, that has the latest of this and of all that follows up to `is_awake`.
    pub(super) motion: Motion,
    pub(super) before: (DVec3, Quat),
    /// Where it was `calm_ticks` ago, and has stayed close to.
    pub(super) resting_place: (DVec3, Quat),
    pub(super) calm_ticks: u8,
    /// How long it has been slow, and in touch with something.
    pub(super) lying_ticks: u8,
    /// Set while it is in the flock, and while it sleeps where that left it.
    pub(super) windborne: Option<Windborne>,
    pub is_awake: bool,
    /// Whether it is a lone piece that a storm has thrown, and that is still fast. Two such pass through each other.
    pub(super) is_flying: bool,
    /// Whether it is a building, a roof, a tree, a car or the like, which never joins the flock.
    pub(super) is_bulky: bool,
    /// While it is awake: its place in the flock, or else among those that are solved. This is no part of the state.
    pub(super) slot: u32,
    pub(super) mass: f32,
    pub(super) inverse_inertia: Vec3,
    /// Of a box around it, about its centre.
    pub(super) half: Vec3,
    pub(super) radius: f32,
    pub pieces: SmallVec<[u32; 4]>,
}

#[derive(Clone, Copy)]
pub(super) struct Windborne {
    /// The id of the building that it is on its way out of or through, if any. It passes the parts of that which it overlaps.
    pub passes: u32,
    /// As in [`PieceProperties`], along its own z axis.
    pub suction: f32,
    /// While it sleeps: the wind that it came to rest in, which may be what holds it against a wall.
    pub wind: Vec3,
}

impl Windborne {
    pub const PASSES_NOTHING: u32 = u32::MAX - 1;
}

impl Cluster {
    /// It has its parts' momentum, and so no more than their energy. They are given their places in it, and its number.
    pub(super) fn new(parts: &[(u32, Motion)], pieces: &mut [Piece], number: u32) -> Self {
        let mass: f32 = parts.iter().map(|&(piece, _)| pieces[piece as usize].block.mass).sum();
        let (motion, inertia) = match *parts {
            [(piece, motion)] => (motion, unit_inertia(pieces[piece as usize].block.half)),
            _ => combine(parts, pieces, mass),
        };
        let motion @ Motion { centre, rotation, .. } = Motion { rotation: motion.rotation.normalize(), ..motion };
        let (inward, mut half, mut radius, [mut is_bulky, mut has_leaves]) =
            (rotation.inverse(), Vec3::ZERO, 0.0f32, [false; 2]);
        for &(index, own) in parts {
            let piece = &mut pieces[index as usize];
            (piece.cluster, piece.centre) = (number, inward * (own.centre - centre).as_vec3());
            piece.rotation = if parts.len() == 1 { Quat::IDENTITY } else { (inward * own.rotation).normalize() };
            half = half.max(piece.centre.abs() + Mat3::from_quat(piece.rotation).abs() * piece.block.half);
            radius = radius.max(piece.centre.length() + piece.block.half.length());
            is_bulky |= parts.len() > 1 && (piece.block.ties > 0 || piece.block.kind == PieceKind::Lump);
            has_leaves |= piece.block.sail > 0.0;
        }
        Self {
            motion,
            before: (
                centre - (motion.velocity * TICK).as_dvec3(),
                Quat::from_scaled_axis(motion.spin * -TICK) * rotation,
            ),
            resting_place: (centre, rotation),
            calm_ticks: 0,
            lying_ticks: 0,
            windborne: None,
            is_awake: true,
            is_flying: false,
            is_bulky: is_bulky || radius > WIDEST || has_leaves && parts.len() > 1 && half.z > THICKEST,
            slot: u32::MAX,
            mass,
            inverse_inertia: (inertia * mass).recip(),
            half,
            radius,
            pieces: parts.iter().map(|&(piece, _)| piece).collect(),
        }
    }

    pub(super) fn is_in_flock(&self) -> bool {
        self.is_awake && self.windborne.is_some()
    }

    pub(super) fn is_thick(&self) -> bool {
        self.pieces.len() > 1 && self.half.z > THICKEST
    }

    pub(super) fn is_solved(&self) -> bool {
        self.is_awake && self.windborne.is_none()
    }

    /// Around all that its pieces may touch in this tick.
    pub(super) fn bounds(&self) -> Bounds {
        let margin = 2.0 * (SKIN + self.motion.spin.length() * self.radius * TICK);
        Collider::new(Owner::Land, PieceProperties::solid(ColliderKey::GROUND, self.half), self.motion)
            .bounds()
            .widened(margin.into())
    }

    /// For each kilogram.
    pub(super) fn inverse_inertia_as_box(&self) -> Vec3 {
        (self.inverse_inertia * self.mass).min((unit_inertia(self.half) * LEAST_BOX_INERTIA).recip())
    }

    pub(super) fn inverse_inertia_now(&self) -> Mat3 {
        turned(Mat3::from_diagonal(self.inverse_inertia), self.motion.rotation)
    }
}

/// The motion of joined parts as one, and its inertia for each kilogram.
fn combine(parts: &[(u32, Motion)], pieces: &[Piece], mass: f32) -> (Motion, Vec3) {
    let (share, first) = (|piece: u32| pieces[piece as usize].block.mass / mass, parts[0].1.centre);
    let centre =
        first + parts.iter().map(|&(piece, own)| (own.centre - first) * f64::from(share(piece))).sum::<DVec3>();
    let velocity = parts.iter().map(|&(piece, own)| own.velocity * share(piece)).sum::<Vec3>();
    let (mut inertia, mut momentum) = (Mat3::ZERO, Vec3::ZERO);
    for &(piece, own) in parts {
        let arm = (own.centre - centre).as_vec3();
        let about_itself = turned(Mat3::from_diagonal(unit_inertia(pieces[piece as usize].block.half)), own.rotation);
        let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        inertia += (about_itself + Mat3::from_diagonal(Vec3::splat(arm.length_squared())) - outer) * share(piece);
        momentum += (about_itself * own.spin + arm.cross(own.velocity - velocity)) * share(piece);
    }
    let (rotation, inertia) = principal_axes(inertia);
    let inertia = inertia + 1e-4 * inertia.element_sum();
    (Motion { centre, rotation, velocity, spin: rotation * (rotation.inverse() * momentum / inertia) }, inertia)
}

/// By Jacobi's method, which needs only square roots, and so has the same bits everywhere. The least moment is about y, and
/// the greatest about z.
fn principal_axes(mut tensor: Mat3) -> (Quat, Vec3) {
    let mut axes = Mat3::IDENTITY;
    for [p, q] in [[0, 1], [0, 2], [1, 2]].into_iter().cycle().take(12) {
        let (off, gap) = (tensor.col(p)[q], tensor.col(q)[q] - tensor.col(p)[p]);
        if off.abs() > 1e-6 * (tensor.col(p)[p] + tensor.col(q)[q]) {
            let ratio = gap / (2.0 * off);
            let tangent = ratio.signum() / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
            let (cosine, mut turn) = ((tangent * tangent + 1.0).sqrt().recip(), Mat3::IDENTITY);
            (turn.col_mut(p)[p], turn.col_mut(p)[q]) = (cosine, -tangent * cosine);
            (turn.col_mut(q)[p], turn.col_mut(q)[q]) = (tangent * cosine, cosine);
            (tensor, axes) = (turn.transpose() * tensor * turn, axes * turn);
        }
    }
    let mut moments = [0, 1, 2].map(|axis| (tensor.col(axis)[axis], axes.col(axis)));
    moments.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(least, y), (middle, x), (most, _)] = moments;
    (Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize(), Vec3::new(middle, least, most))
}

/// A tensor in axes that have this rotation, in the axes around them.
fn turned(tensor: Mat3, rotation: Quat) -> Mat3 {
    let axes = Mat3::from_quat(rotation);
    axes * tensor * axes.transpose()
}

/// For each kilogram, about its centre.
fn unit_inertia(half: Vec3) -> Vec3 {
    let squares = half * half;
    let own = (squares.element_sum() - squares) / 3.0;
    own.max(Vec3::splat(LEAST_INERTIA * own.max_element()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn principal_axes_give_back_the_tensor_even_when_moments_are_equal() {
        let mut random = Random::new(1);
        for case in 0..300 {
            let [a, b, c, x, y, z] = [(); 6].map(|()| random.between(0.1, 3.0) as f32);
            let moments = Vec3::new(a, if case % 3 == 0 { a } else { b }, c);
            let tensor = turned(Mat3::from_diagonal(moments), Quat::from_scaled_axis(Vec3::new(x, y, z)));
            let (rotation, found) = principal_axes(tensor);
            assert!(turned(Mat3::from_diagonal(found), rotation).abs_diff_eq(tensor, 1e-4), "{moments}: {found}");
            assert!(found.y <= found.x && found.x <= found.z);
        }
    }
}
