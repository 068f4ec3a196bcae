//! Which face of a box a windborne cluster comes against.

use super::{
    collider::{Collider, Motion, Owner, PieceKind, SKIN, TICK},
    flock::{WindborneRow, vector},
};
use crate::lanes::ROW;
use glam::{Mat3, Vec3};
use smallvec::SmallVec;

/// A cluster hits a face that this share of its half width overlaps. Only its centre counts on one that faces up, or it
/// would seem to hang in the air.
const MIDDLE: f32 = 0.5;
/// In metres: a face that is only grazed counts as so much further, which puts it after all others.
const GRAZING: f32 = 100.0;
/// In metres: about the furthest that what it meets in a tick can turn its centre aside.
const SWERVE: f32 = 0.4;

pub(super) struct ObstacleFace<'a> {
    pub of: &'a Collider,
    /// Out of it.
    pub normal: Vec3,
    /// To the cluster's centre.
    pub distance: f32,
    /// Of two faces, the one with the lower is met first.
    pub remoteness: f32,
    /// Whether only the edge of the cluster meets it. It then takes its share of a blow, and does no more.
    pub is_grazed: bool,
}

/// A cluster as one box.
pub(super) struct WindborneBox<'a> {
    /// Its place in its batch of rows.
    pub slot: usize,
    motion: Motion,
    pub axes: Mat3,
    pub half: Vec3,
    /// Around all that it may touch, from its centre.
    reach: [Vec3; 2],
    pub passes: u32,
    pub is_passing: bool,
    pub is_near_proxy: bool,
    /// The standing sheets that its centre is close in front of.
    pub screens: SmallVec<[&'a Collider; 4]>,
}

impl<'a> WindborneBox<'a> {
    pub fn new(row: &WindborneRow, slot: usize, reach: [Vec3; 2]) -> Self {
        let lane = slot % ROW;
        let motion = row.motion(lane);
        Self {
            slot,
            motion,
            axes: Mat3::from_quat(motion.rotation),
            half: vector(&row.shapes.half, lane),
            reach,
            passes: row.passes[lane],
            is_passing: false,
            is_near_proxy: false,
            screens: SmallVec::new(),
        }
    }

    /// `may_pass` tells whether its centre may go through a sheet.
    #[inline]
    pub fn face_of(&mut self, other: &'a Collider, may_pass: impl Fn(&Collider) -> bool) -> Option<ObstacleFace<'a>> {
        let (axes, half) = (Mat3::from_quat(other.motion.rotation), other.block.half);
        let (offset, extent) = ((self.motion.centre - other.motion.centre).as_vec3(), axes.abs() * half);
        let (at, width) = (axes.mul_transpose_vec3(offset), (axes.transpose() * self.axes).abs() * self.half);
        let travel = axes.mul_transpose_vec3(self.motion.velocity * TICK - other.travel());
        let (outside, side) = (at.abs() - half, Vec3::ONE.copysign(at));
        let (gaps, closing) = (outside - width, -travel * side);
        // Most are ruled out here, with one branch.
        let is_in_reach = (offset + self.reach[0]).cmple(extent) & (offset + self.reach[1]).cmpge(-extent);
        if (is_in_reach & (gaps.cmplt(Vec3::splat(SKIN)) | gaps.cmplt(closing))).bitmask() != 7 {
            return None;
        }
        let is_before_sheet = other.block.kind == PieceKind::Sheet
            && matches!(other.owner, Owner::Frame(..))
            && outside.z > 0.0
            && outside.z < closing.z.max(0.0) + SWERVE
            && outside.truncate().cmplt(travel.truncate().abs() + SWERVE).all()
            && !may_pass(other);
        self.screens.extend(is_before_sheet.then_some(other));
        if other.block.island == self.passes && gaps.cmplt(Vec3::splat(SKIN / 4.0)).all() {
            self.is_passing = true;
            let is_heading_in = is_before_sheet && outside.z < closing.z && outside.truncate().max_element() < 0.0;
            if !is_heading_in {
                return None;
            }
        }
        let (mut best, nearest) = (None::<(f32, ObstacleFace)>, outside.max_position());
        for (axis, own) in Vec3::AXES.into_iter().enumerate() {
            let [gap, distance] = [gaps, outside].map(|it| it.dot(own));
            if distance > 0.0 || axis == nearest {
                let (normal, share) = (axes * (own * side), if gap < SKIN { 0.0 } else { gap / closing.dot(own) });
                let aside = ((at + travel * share).abs() - half) * (Vec3::ONE - own);
                let is_on = aside.cmple(width * if normal.y > 0.5 { 0.0 } else { MIDDLE }).bitmask() == 7;
                let rank = if is_on { gap } else { gap - GRAZING };
                if best.as_ref().is_none_or(|best| rank > best.0) {
                    let remoteness = gap + MIDDLE * aside.max_element() + if is_on { 0.0 } else { GRAZING };
                    best = Some((rank, ObstacleFace { of: other, normal, distance, remoteness, is_grazed: !is_on }));
                }
            }
        }
        best.map(|(_, face)| face)
    }
}
