//! Read-only views of the components of houses, trees and the like.

use super::{BuildingId, FragmentId, Reader};
use crate::{
    model::{Assembly, BuildingKind, Part, Surface},
    scene::Shape,
    support::polygon::{self, Polygon},
    wind::WindField,
    world::{Body, World},
};
use glam::{DVec2, DVec3, Quat, Vec3};

/// A prop's id is this plus that of its building.
const FIRST_PROP: u64 = 1 << 62;

/// How a [`Component`] fills its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ComponentShape {
    /// The outline, with the thickness of its extent along z. Its front faces +z.
    Prism,
    /// The outline, turned about y.
    Log,
    /// A clump of leaves, which fits in that.
    Clump,
}

/// One rigid part of a house, a tree, a car or the like, as it is now: in its place or loose. Lengths are in metres.
///
/// Each has a [`Bar`](crate::Bar) too, and [faces](crate::Face) unless it is a timber or a log. Those give a plainer
/// picture of the same thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Component<'a> {
    /// Its id. The halves of one that has snapped or torn have ids of their own.
    pub id: FragmentId,
    /// What it belongs to. Paving belongs to nothing.
    pub building: Option<BuildingId>,
    /// Which part of that it is.
    pub part: Part,
    /// Its shape.
    pub shape: ComponentShape,
    /// Its centre.
    pub position: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// A quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// How it was turned a tick ago.
    pub previous_rotation: [f32; 4],
    /// The sides of its box. Its outline may reach past that.
    pub extents: [f32; 3],
    /// What it looks like.
    pub surface: Surface,
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// Where its centre is in its surface's pattern, so that rows of bricks run on from one to the next.
    pub texture_offset: [f32; 2],
    /// Where something has gone through it, along its own x and y.
    pub hole: Option<[f32; 2]>,
    /// Whether it has left its place.
    pub loose: bool,
    /// Whether nothing of it can be seen yet, as with the studs of a house that is whole.
    pub hidden: bool,
    /// Whether its chunk's [skin](crate::Chunk::skin) shows it, in place of its own plain shape.
    pub skinned: bool,
    pub(super) whole: &'a [Polygon],
    /// For a half: how far along the whole's y axis its centre is.
    pub(super) shift: f32,
}

impl Component<'_> {
    /// Its outline in its own x and y, as convex quadrilaterals that go counter-clockwise. Two corners may be the same.
    pub fn outline(&self) -> impl Iterator<Item = [[f32; 2]; 4]> {
        let (shift, half) = (f64::from(self.shift), Vec3::from(self.extents).truncate().as_dvec2() / 2.0);
        let cut = move |part: &Polygon| {
            polygon::clip(part, |at| at.y * shift).iter().map(|&at| at - DVec2::Y * shift).collect()
        };
        let own = self.whole.iter().map(cut).chain(self.whole.is_empty().then(|| polygon::rectangle(-half, half)));
        own.flat_map(|part: Polygon| {
            let quad = move |(second, part): (usize, Polygon)| {
                [0, second, second + 1, (second + 2).min(part.len() - 1)].map(|it| part[it].as_vec2().into())
            };
            (1..part.len().max(1) - 1).step_by(2).zip(std::iter::repeat(part)).map(quad)
        })
    }

    /// Its centre and rotation `fraction` of the way from the previous tick to this one.
    pub fn pose_at(&self, fraction: f32) -> ([f64; 3], [f32; 4]) {
        let position = DVec3::from(self.previous).lerp(self.position.into(), fraction.into());
        let rotation = Quat::from_array(self.previous_rotation).lerp(Quat::from_array(self.rotation), fraction);
        (position.into(), rotation.into())
    }
}

impl World {
    /// Every component of the scene's houses, trees and the like, apart from those that have crumbled. A version-1 scene
    /// has none. [`Chunk::components`](crate::Chunk::components) gives them building by building.
    pub fn components(&self) -> impl Iterator<Item = Component<'_>> {
        self.readers().flat_map(Reader::views)
    }

    /// One for each assembly.
    pub(super) fn readers(&self) -> impl Iterator<Item = Reader<'_>> {
        let winds = self.latest_winds();
        self.model.assemblies.iter().map(move |assembly| Reader::in_winds(self, assembly, &winds))
    }

    /// The component whose [`Bar`](crate::Bar) has this id, as it was built. This tells what a [`Break`](crate::Break) was of.
    #[doc(hidden)]
    pub fn component_as_built(&self, bar: u32) -> Option<Component<'_>> {
        self.model
            .find_component(bar)
            .map(|(place, index)| Reader::still(self, &self.model.assemblies[place]).first_view(index))
    }

    /// Those of this tick, and of the one before.
    pub(in crate::world) fn latest_winds(&self) -> [Vec<WindField>; 2] {
        [0, 1].map(|ago| self.weather.fields(&self.scene, self.ticks.saturating_sub(ago)).collect())
    }

    /// The places of the assemblies that sway.
    pub(in crate::world) fn swaying(&self) -> Vec<usize> {
        let mut near = self.assemblies_in(&Vec::from_iter(self.weather.fields(&self.scene, self.ticks)));
        near.retain(|&place| self.model.assemblies[place].flex.height > 0.0);
        near
    }

    pub(super) fn is_swaying(&self, assembly: &Assembly) -> bool {
        assembly.flex.height > 0.0
            && self.weather.fields(&self.scene, self.ticks).any(|wind| wind.reaches(assembly.bounds))
    }

    /// The parked cars and the models that are props, each as the box of its body. They are debris once they move, so they are not among
    /// [`World::bodies`], and the calls that move those do not know their ids.
    #[doc(hidden)]
    pub fn props(&self) -> impl Iterator<Item = Body> {
        let cars = self.model.assemblies.iter().filter(|assembly| assembly.kind().is_some_and(BuildingKind::is_prop));
        cars.filter_map(|assembly| {
            let reader = Reader::still(self, assembly);
            let (found, own) = (reader.find(0)[0]?, reader.views().next()?);
            let motion = found.piece.map(|piece| self.debris.wreckage.collider(piece).motion).unwrap_or_default();
            let Component { position, previous, rotation, previous_rotation, extents, colour, .. } = own;
            Some(Body {
                id: FIRST_PROP + u64::from(assembly.id()),
                group: None,
                shape: Shape::Cube,
                position,
                previous,
                rotation,
                previous_rotation,
                velocity: motion.velocity.into(),
                spin: motion.spin.into(),
                size: extents[1],
                extents,
                mass: reader.components().iter().map(|part| part.mass).sum(),
                colour,
                awake: found.piece.is_some_and(|piece| self.debris.wreckage.cluster_of(piece).is_awake),
                kinematic: false,
                tag: 0,
            })
        })
    }
}
