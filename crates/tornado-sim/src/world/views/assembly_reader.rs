//! Where the components of one assembly are, standing or loose.

use super::{BuildingId, FragmentId};
use super::{Component, ComponentShape};
use crate::{
    debris::{ColliderKey, motion_of},
    load_path::{Condition, Sway},
    model::{self, Assembly, ComponentKind, Depth},
    wind::WindField,
    world::World,
};
use glam::{DVec3, Quat, Vec2, Vec3};

/// A centre and a rotation: now, and a tick ago.
pub(super) type Poses = [(DVec3, Quat); 2];

/// Where a component, or a half of it, is.
#[derive(Clone, Copy)]
pub(in crate::world) struct ComponentLocation {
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
        let is_swaying = assembly.flex.height > 0.0 && winds[0].iter().any(|wind| wind.reaches(assembly.bounds));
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

    fn piece(&self, index: usize, child: u8) -> Option<ComponentLocation> {
        let piece = self.world.debris.wreckage.find(ColliderKey::piece(self.assembly.id() + index as u32, child))?;
        let shift = if child == 0 { 0.0 } else { (f32::from(child) - 2.5) * self.components()[index].half.y };
        Some(ComponentLocation { poses: self.world.debris.wreckage.poses(piece), piece: Some(piece), shift })
    }

    /// Where a component is whole, or where its halves are. Nowhere, if it has crumbled.
    pub fn find(&self, index: usize) -> [Option<ComponentLocation>; 2] {
        let component = &self.components()[index];
        if self.condition.holds(component, index) {
            let poses =
                self.sways.map(|sway| motion_of(self.assembly, index, &sway)).map(|it| (it.centre, it.rotation));
            return [Some(ComponentLocation { poses, piece: None, shift: 0.0 }), None];
        }
        match component.carrier() {
            None => {
                self.piece(index, 0).map_or_else(|| [2, 3].map(|half| self.piece(index, half)), |it| [Some(it), None])
            }
            Some(_) if self.condition.has_lost(index) => [None; 2],
            Some(carrier) => [self.ride(component, carrier), None],
        }
    }

    fn ride(&self, rider: &model::Component, carrier: usize) -> Option<ComponentLocation> {
        let under = &self.components()[carrier];
        let (offset, turn) =
            (under.rotation.inverse() * (rider.centre - under.centre), under.rotation.inverse() * rider.rotation);
        let found = self.piece(carrier, 0).or_else(|| self.piece(carrier, if offset.y > 0.0 { 3 } else { 2 }))?;
        let pose = |(centre, rotation): (DVec3, Quat)| {
            (centre + (rotation * (offset - Vec3::Y * found.shift)).as_dvec3(), rotation * turn)
        };
        Some(ComponentLocation { poses: found.poses.map(pose), shift: 0.0, ..found })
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
        ComponentLocation { poses: [now, before], piece, shift }: ComponentLocation,
        seen: Depth,
    ) -> Component<'a> {
        let own = &self.components()[index];
        let child = if shift == 0.0 { 0 } else { 2 + u8::from(shift > 0.0) };
        let (pattern, sheet) = (own.look.pattern + Vec2::Y * shift, own.carrier().unwrap_or(index));
        Component {
            id: FragmentId(ColliderKey::piece(self.assembly.id() + index as u32, child).0),
            building: self.assembly.kind().map(|_| BuildingId(self.assembly.id())),
            part: own.part,
            shape: match own.make {
                ComponentKind::Log => ComponentShape::Log,
                ComponentKind::Foliage => ComponentShape::Clump,
                ComponentKind::Timber | ComponentKind::Sheet | ComponentKind::Block => ComponentShape::Prism,
            },
            position: now.0.into(),
            previous: before.0.into(),
            rotation: now.1.into(),
            previous_rotation: before.1.into(),
            extents: (own.half * Vec3::new(2.0, if child == 0 { 2.0 } else { 1.0 }, 2.0)).into(),
            surface: own.look.surface,
            colour: own.look.colour,
            texture_offset: pattern.into(),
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
            ComponentLocation { poses: [(motion.centre, motion.rotation); 2], piece: None, shift: 0.0 },
            Depth::Buried,
        )
    }
}
