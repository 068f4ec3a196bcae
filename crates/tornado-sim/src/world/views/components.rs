//! Read-only views of the components of houses, trees and the like.

use super::{BuildingId, FragmentId};
use crate::{
    debris::{Key, motion_of},
    load_path::{Condition, Sway},
    model::{self, Assembly, BuildingKind, Depth, Make, Part, Surface},
    scene::Shape,
    support::polygon::{self, Polygon},
    wind::WindField,
    world::{Body, World},
};
use glam::{DVec2, DVec3, Quat, Vec2, Vec3};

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
    pub pattern: [f32; 2],
    /// Where something has gone through it, along its own x and y.
    pub hole: Option<[f32; 2]>,
    /// Whether it has left its place.
    pub loose: bool,
    /// Whether nothing of it can be seen yet, as with the studs of a house that is whole.
    pub hidden: bool,
    /// Whether its chunk's [skin](crate::Chunk::skin) shows it, in place of its own plain shape.
    pub skinned: bool,
    whole: &'a [Polygon],
    /// For a half: how far along the whole's y axis its centre is.
    shift: f32,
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

/// A centre and a rotation: now, and a tick ago.
pub(super) type Poses = [(DVec3, Quat); 2];

/// Where a component, or a half of it, is.
#[derive(Clone, Copy)]
pub(in crate::world) struct Whereabouts {
    pub poses: Poses,
    /// The piece that it is or rides on, if it is loose.
    pub piece: Option<u32>,
    /// As in [`Component`].
    pub shift: f32,
}

/// One assembly, ready to be read.
#[derive(Clone, Copy)]
pub(in crate::world) struct Reader<'a> {
    pub world: &'a World,
    pub assembly: &'a Assembly,
    pub condition: &'a Condition,
    /// Now, and a tick ago.
    sways: [Sway; 2],
}

impl<'a> Reader<'a> {
    /// It takes no account of the wind.
    pub fn still(world: &'a World, assembly: &'a Assembly) -> Self {
        let condition = world.debris.conditions.of(assembly);
        Self {
            world,
            assembly,
            condition,
            sways: [condition.lean, condition.lean - condition.yielding].map(Sway::leaning),
        }
    }

    pub fn new(world: &'a World, assembly: &'a Assembly) -> Self {
        if assembly.flex.height > 0.0 {
            Self::in_winds(world, assembly, &world.latest_winds())
        } else {
            Self::still(world, assembly)
        }
    }

    /// Quicker than [`Reader::new`] for many assemblies, which can share [`World::latest_winds`].
    pub fn in_winds(world: &'a World, assembly: &'a Assembly, winds: &[Vec<WindField>; 2]) -> Self {
        let mut reader = Self::still(world, assembly);
        let is_swaying = winds[0].iter().any(|wind| wind.reaches(assembly.bounds));
        for ((sway, winds), ago) in reader.sways.iter_mut().zip(winds).zip(0..).filter(|_| is_swaying) {
            *sway = Sway::new(assembly, sway.lean, winds, &world.land, world.ticks.saturating_sub(ago));
        }
        reader
    }

    pub fn sway_at(&self, fraction: f32) -> Sway {
        self.sways[1].lerp(self.sways[0], fraction)
    }

    pub fn components(&self) -> &'a [model::Component] {
        &self.assembly.layout().components
    }

    fn piece(&self, index: usize, child: u8) -> Option<Whereabouts> {
        let piece = self.world.debris.wreckage.find(Key::piece(self.assembly.id() + index as u32, child))?;
        let shift = if child == 0 { 0.0 } else { (f32::from(child) - 2.5) * self.components()[index].half.y };
        Some(Whereabouts { poses: self.world.debris.wreckage.poses(piece), piece: Some(piece), shift })
    }

    /// Where a component is whole, or where its halves are. Nowhere, if it has crumbled.
    pub fn find(&self, index: usize) -> [Option<Whereabouts>; 2] {
        let component = &self.components()[index];
        if self.condition.holds(component, index) {
            let poses =
                self.sways.map(|sway| motion_of(self.assembly, index, &sway)).map(|it| (it.centre, it.rotation));
            return [Some(Whereabouts { poses, piece: None, shift: 0.0 }), None];
        }
        match component.carrier() {
            None => {
                self.piece(index, 0).map_or_else(|| [2, 3].map(|half| self.piece(index, half)), |it| [Some(it), None])
            }
            Some(_) if self.condition.has_lost(index) => [None; 2],
            Some(carrier) => [self.ride(component, carrier), None],
        }
    }

    fn ride(&self, rider: &model::Component, carrier: usize) -> Option<Whereabouts> {
        let under = &self.components()[carrier];
        let (offset, turn) =
            (under.rotation.inverse() * (rider.centre - under.centre), under.rotation.inverse() * rider.rotation);
        let found = self.piece(carrier, 0).or_else(|| self.piece(carrier, if offset.y > 0.0 { 3 } else { 2 }))?;
        let pose = |(centre, rotation): (DVec3, Quat)| {
            (centre + (rotation * (offset - Vec3::Y * found.shift)).as_dvec3(), rotation * turn)
        };
        Some(Whereabouts { poses: found.poses.map(pose), shift: 0.0, ..found })
    }

    /// How deep into it one can see.
    pub fn exposure(&self) -> Depth {
        let lost = self.components().iter().enumerate().filter(|&(index, _)| self.condition.has_lost(index));
        let depth =
            |(_, it): (usize, &model::Component)| if it.carrier().is_some() { Depth::Covered } else { Depth::Inside };
        let least = if self.condition.has_holes() { Depth::Inside } else { Depth::Outside };
        if self.condition.is_whole() { least } else { lost.map(depth).fold(least, Depth::max) }
    }

    pub fn view(
        &self,
        index: usize,
        Whereabouts { poses: [now, before], piece, shift }: Whereabouts,
        seen: Depth,
    ) -> Component<'a> {
        let own = &self.components()[index];
        let child = if shift == 0.0 { 0 } else { 2 + u8::from(shift > 0.0) };
        let (pattern, sheet) = (own.look.pattern + Vec2::Y * shift, own.carrier().unwrap_or(index));
        Component {
            id: FragmentId(Key::piece(self.assembly.id() + index as u32, child).0),
            building: self.assembly.kind().map(|_| BuildingId(self.assembly.id())),
            part: own.part,
            shape: match own.make {
                Make::Log => ComponentShape::Log,
                Make::Foliage => ComponentShape::Clump,
                Make::Timber | Make::Sheet | Make::Block => ComponentShape::Prism,
            },
            position: now.0.into(),
            previous: before.0.into(),
            rotation: now.1.into(),
            previous_rotation: before.1.into(),
            extents: (own.half * Vec3::new(2.0, if child == 0 { 2.0 } else { 1.0 }, 2.0)).into(),
            surface: own.look.surface,
            colour: own.look.colour,
            pattern: pattern.into(),
            hole: self
                .condition
                .hole_in(sheet)
                .map(|hole| (hole + self.components()[sheet].look.pattern - pattern).into()),
            loose: piece.is_some(),
            hidden: own.look.depth > seen && piece.is_none(),
            skinned: own.look.is_skinned && self.assembly.design.skin.is_some(),
            whole: &own.outline,
            shift,
        }
    }

    pub fn views(self) -> impl Iterator<Item = Component<'a>> {
        let seen = self.exposure();
        (0..self.components().len())
            .flat_map(move |index| self.find(index).into_iter().flatten().map(move |it| self.view(index, it, seen)))
    }

    /// As it was built.
    pub fn first_view(&self, index: usize) -> Component<'a> {
        let motion = motion_of(self.assembly, index, &Sway::default());
        self.view(
            index,
            Whereabouts { poses: [(motion.centre, motion.rotation); 2], piece: None, shift: 0.0 },
            Depth::Buried,
        )
    }
}

impl World {
    /// Every component of the scene's houses, trees and the like, apart from those that have crumbled. A version-1 scene
    /// has none. [`Chunk::components`](crate::Chunk::components) gives them building by building.
    pub fn components(&self) -> impl Iterator<Item = Component<'_>> {
        self.model.assemblies.iter().flat_map(|assembly| Reader::new(self, assembly).views())
    }

    /// The component whose [`Bar`](crate::Bar) has this id, as it was built. This tells what a [`Break`](crate::Break) was of.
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
