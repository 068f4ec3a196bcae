//! Everything that is drawn as a solid, in the form that engines instance.

use super::{Fragment, FragmentId, Shown};
use crate::{
    scene::Shape,
    world::{Body, Cube, World},
};
use glam::{DVec3, Quat};

/// What a [`Transform`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Piece {
    /// The bar with this id.
    Bar(u32),
    /// The rigid body with this id.
    Body(u64),
    /// The cube at this place in [`World::cubes`].
    Cube(u32),
    /// A loose fragment that no bar shows.
    Fragment(FragmentId),
}

/// Where to draw a solid that fills the unit cube around the origin: scale it, turn it, then move it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// What it is of.
    pub piece: Piece,
    /// Which solid. Bars and a funnel's cubes are [`Shape::Cube`], and [`World::body_hull`] has the mesh of a hull.
    pub shape: Shape,
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// A quaternion, as `[x, y, z, w]`. A bar, a cylinder or a capsule lies along its own y axis.
    pub rotation: [f32; 4],
    /// Its size along its own axes, in metres. All zero for a piece that has gone.
    pub scale: [f32; 3],
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
}

impl World {
    /// Replaces the contents of `buffer` with every bar, body, cube and drawn fragment, `fraction` of the way from the previous tick to
    /// this one. Only [`Role::Bare`](crate::Role::Bare) bars are given; for models' faces, see [`World::faces`].
    pub fn transforms(&self, fraction: f32, buffer: &mut Vec<Transform>) {
        self.changed_transforms(fraction, &mut Shown::default(), buffer);
    }

    pub(super) fn body_transforms(&self, fraction: f32) -> impl Iterator<Item = Transform> {
        self.bodies().map(move |body| Transform::of_body(&body, fraction))
    }

    /// Those of islands, in the order of their pieces.
    pub(super) fn fragment_transforms(&self, fraction: f32) -> impl Iterator<Item = Transform> {
        let mut fragments = Vec::from_iter(self.drawn_fragments().map(move |it| Transform::of_fragment(&it, fraction)));
        fragments.sort_unstable_by_key(|transform| transform.piece);
        fragments.into_iter()
    }
}

/// A NaN counts as the present.
pub(in crate::world) fn within_tick(fraction: f32) -> f32 {
    if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) }
}

impl Transform {
    fn of_body(body: &Body, fraction: f32) -> Self {
        let is_still = (body.position, body.rotation) == (body.previous, body.previous_rotation);
        let (position, rotation) = body.pose_at(if is_still { 1.0 } else { fraction });
        let (shape, scale, colour) = (body.shape, body.extents, body.colour);
        Self { piece: Piece::Body(body.id), shape, position, rotation, scale, colour }
    }

    fn of_fragment(fragment: &Fragment, fraction: f32) -> Self {
        let ((position, rotation), piece) =
            (fragment.pose_at(if fragment.awake { fraction } else { 1.0 }), Piece::Fragment(fragment.id));
        Self { piece, shape: Shape::Cube, position, rotation, scale: fragment.extents, colour: fragment.colour }
    }

    #[inline]
    pub(super) fn of_cube(index: u32, cube: &Cube, fraction: f32) -> Self {
        let position = DVec3::from(cube.previous).lerp(cube.position.into(), fraction.into()).into();
        Self { position, scale: [cube.edge; 3], colour: [cube.grey; 3], ..Self::gone(Piece::Cube(index)) }
    }

    #[inline]
    pub(super) fn gone(piece: Piece) -> Self {
        let (position, rotation) = ([0.0; 3], Quat::IDENTITY.into());
        Self { piece, shape: Shape::Cube, position, rotation, scale: [0.0; 3], colour: [0.0; 3] }
    }

    /// A hash that is odd. The terms do not wait for one another.
    #[inline]
    pub(super) fn mark(&self) -> u64 {
        let pair = |a: f32, b: f32| u64::from(a.to_bits()) << 32 | u64::from(b.to_bits());
        let ([x, y, z], [a, b, c, d], [wide, long, deep], [red, green, blue]) =
            (self.position.map(f64::to_bits), self.rotation, self.scale, self.colour);
        let mix = |first: u64, second: u64, salt: u64| {
            let product = u128::from(first ^ salt) * u128::from(second ^ salt.rotate_left(29));
            product as u64 ^ (product >> 64) as u64
        };
        mix(x, y, 0x9e37_79b9_7f4a_7c15)
            ^ mix(z, pair(a, b), 0xbf58_476d_1ce4_e5b9)
            ^ mix(pair(c, d), pair(wide, long), 0x94d0_49bb_1331_11eb)
            ^ mix(pair(deep, red), pair(green, blue) ^ self.shape as u64, 0xd6e8_feb8_6659_fd93)
            | 1
    }
}
