//! Taking in what assemblies lose.

use super::{
    Debris, StepContext,
    collider::{Collider, ColliderKey, Motion, Owner, PieceKind, PieceProperties, TICK},
    frames::Structures,
    journal::JournalEntry,
    shelter::lee_of,
    tiles::DirtyFlag,
};
use crate::{
    load_path::{AnalysisResult, Condition, FailedComponent, LoadAnalysis, LoadEnvironment, Sway},
    model::{Assembly, Component, ComponentKind, Connection, FailureMode, Part, Reason},
};
use glam::{DVec3, Vec2, Vec3Swizzles};

/// So many components may break off a whole roof, or a whole building, before it falls into its sections.
const ROOF_TIES: u8 = 3;
const BUILDING_TIES: u8 = 14;
/// The most suction that the roof of a whole building keeps once it has left its foundation.
const ADRIFT_SUCTION: f32 = 0.4;
/// In m². A smaller sheet is knocked out whole, as is one that already has a hole.
const LEAST_PIERCED: f32 = 1.0;

pub(crate) fn block_of(assembly: &Assembly, index: usize) -> PieceProperties {
    let Component { half, mass, toughness, hold, sail, make, .. } = assembly.layout().components[index];
    let kind = match make {
        ComponentKind::Timber | ComponentKind::Log => PieceKind::Timber,
        ComponentKind::Sheet => PieceKind::Sheet,
        ComponentKind::Block | ComponentKind::Foliage => PieceKind::Lump,
    };
    let (key, island, mass) = (ColliderKey::piece(assembly.id() + index as u32, 0), assembly.id(), mass.max(1e-3));
    PieceProperties { key, island, kind, half, mass, toughness, hold, sail, can_tear: true, ..PieceProperties::PLAIN }
}

/// As it stands, and still.
pub(crate) fn motion_of(assembly: &Assembly, index: usize, sway: &Sway) -> Motion {
    let (centre, rotation) = sway.pose(&assembly.layout().components[index]);
    Motion { centre: assembly.origin() + centre.as_dvec3(), rotation, ..Motion::default() }
}

impl<'a> Structures<'a> {
    /// Frames are numbered by island first, and then by assembly.
    pub fn assembly(&self, place: u32) -> Option<&'a Assembly> {
        self.assemblies.get((place as usize).checked_sub(self.islands.len())?)
    }
}

impl StepContext<'_> {
    pub(super) fn assembly(&self, place: u32) -> &Assembly {
        self.structures.assembly(place).expect("this is an assembly's place")
    }
}

impl Debris {
    /// Lets the wind take what it can from the assemblies whose turn it is.
    pub(super) fn load_assemblies(&mut self, context: &mut StepContext) {
        self.examine_due(context).into_iter().for_each(|(place, verdict)| self.carry_out(place, &verdict, context));
        self.take_in(context);
    }

    /// Lets fall whatever has lost its support in assemblies that have changed, and in those that are wired to them.
    pub(super) fn let_down(&mut self, places: &[u32], context: &mut StepContext) {
        let (structures, calm) =
            (context.structures, LoadEnvironment { winds: &[], gravity: 0.0, ..context.surroundings() });
        let is_wired = |before: &u32| structures.assembly(*before).is_some_and(|it| it.design.has_wires());
        let mut places = Vec::from_iter(
            places.iter().flat_map(|&place| place.checked_sub(1).filter(is_wired).into_iter().chain([place])),
        );
        places.dedup();
        let findings = structures.workers.map_with(&places, LoadAnalysis::default, |analysis, &place| {
            let failed = self.examine(place, structures, calm, analysis).unwrap_or_default().failed;
            (failed, structures.assembly(place).map(|it| (it, lee_of(it, self.conditions.of(it)))))
        });
        for (place, (failed, lee)) in places.into_iter().zip(findings) {
            // What loses anything here is shaken again, and gets its last lee then.
            failed.chunk_by(|a, b| a.with == b.with).for_each(|together| self.let_go(place, together, context));
            if let Some((assembly, lee)) = lee
                && let Some(condition) = self.conditions.0.get_mut(&assembly.id())
                && std::mem::replace(&mut condition.lee, lee) != lee
            {
                self.tiles.dirty_near(assembly.bounds, DirtyFlag::Shelter);
            }
        }
    }

    fn carry_out(&mut self, place: u32, verdict: &AnalysisResult, context: &mut StepContext) {
        verdict
            .failed
            .chunk_by(|a, b| a.with.is_some() && a.with == b.with)
            .for_each(|it| self.let_go(place, it, context));
        let is_leaning = verdict.yielding != Vec2::ZERO;
        let condition = self.change(place, is_leaning, context);
        (condition.lean, condition.yielding) = (condition.lean + verdict.yielding, verdict.yielding);
    }

    /// For a change to an assembly's condition, which may be one to what holds it up or can be hit.
    fn change(&mut self, place: u32, is_structural: bool, context: &mut StepContext) -> &mut Condition {
        if is_structural || self.conditions.of(context.assembly(place)).is_whole() {
            self.frames.mark_changed(place);
            context.events.shaken.push(place);
        }
        self.forecast.spoil(place);
        let assembly = context.assembly(place);
        self.clock += 1;
        self.note_trail(assembly.id(), assembly.bounds);
        self.journal.add(JournalEntry::Changed(assembly.id()));
        self.conditions.edit(assembly)
    }

    /// Those that leave for the same cause stay joined as far as they were.
    fn let_go(&mut self, place: u32, failed: &[FailedComponent], context: &mut StepContext) {
        let Some(assembly) = context.structures.assembly(place) else { return };
        let (layout, &Condition { lean, yielding, .. }) = (assembly.layout(), self.conditions.of(assembly));
        let section = failed[0].with.map(|section| &layout.sections[section as usize]);
        let (sway, connection) =
            (Sway::new(assembly, lean, context.winds, context.land, context.tick), section.map(|it| it.connection));
        let (spin, mut parts) = (Sway::tilt(yielding) / TICK, Vec::new());
        for &FailedComponent { component: index, suction, reason, .. } in failed {
            let (component, mut block) = (&layout.components[index as usize], block_of(assembly, index as usize));
            let motion = motion_of(assembly, index as usize, &sway);
            let is_covering = component.carrier().is_some() && !component.is_solid && !component.is_member;
            let condition = self.change(place, !is_covering, context);
            condition.lose(index as usize);
            condition.is_adrift |=
                matches!(connection, Some(Connection::Anchorage { .. } | Connection::Parked | Connection::Soil { .. }));
            if connection != Some(Connection::Parked) {
                self.record_break(context, block.key, motion.centre, reason);
            }
            if component.failure_mode == FailureMode::Flies {
                (block.ties, block.suction) = match connection {
                    Some(Connection::Anchorage { .. }) if component.part == Part::RoofSheet => {
                        (BUILDING_TIES, suction.min(ADRIFT_SUCTION))
                    }
                    Some(Connection::Anchorage { .. }) => (BUILDING_TIES, 0.0),
                    Some(Connection::Roof) => (ROOF_TIES, suction),
                    _ => (0, if block.kind == PieceKind::Sheet { suction } else { 0.0 }),
                };
                block.is_indoors = block.ties > 0 && matches!(component.part, Part::Partition | Part::Floor);
                let joints = if section.is_some() { component.joints } else { [u32::MAX; 2] };
                let velocity = spin.cross((motion.centre - assembly.origin()).as_vec3());
                parts.push((self.wreckage.add(block, joints), Motion { velocity, spin, ..motion }));
            }
        }
        self.wreckage.gather(&parts, None);
        self.make_room();
    }

    /// Takes a component out of its assembly, and returns the piece that it becomes, unless it crumbles or has gone.
    pub(super) fn knock_out_component(
        &mut self,
        place: u32,
        id: u32,
        reason: Reason,
        context: &mut StepContext,
    ) -> Option<u32> {
        let assembly = context.structures.assembly(place)?;
        let (all, component) = (&assembly.layout().components, id - assembly.id());
        let (own, condition) = (&all[component as usize], self.conditions.of(assembly));
        if own.failure_mode != FailureMode::Stays
            && !self.held.contains(&assembly.id())
            && condition.holds(own, component as usize)
        {
            let is_parked = assembly.layout().sections[own.section as usize].connection == Connection::Parked;
            let leaves = |&index: &u32| {
                if is_parked { all[index as usize].failure_mode == FailureMode::Flies } else { index == component }
            };
            let leaver =
                |component| FailedComponent { component, with: is_parked.then_some(own.section), suction: 0.0, reason };
            self.let_go(place, &Vec::from_iter((0..all.len() as u32).filter(leaves).map(leaver)), context);
        }
        self.wreckage.find(ColliderKey::piece(id, 0))
    }

    pub(super) fn has_hole(&self, sheet: &Collider, context: &StepContext) -> bool {
        let (Owner::Frame(place, _), Some(id)) = (sheet.owner, sheet.key().bar()) else { return false };
        context
            .structures
            .assembly(place)
            .is_some_and(|it| self.conditions.of(it).hole_in((id - it.id()) as usize).is_some())
    }

    /// Makes a hole in a sheet of an assembly, if it is one that can have a hole. Returns whether it did.
    pub(super) fn pierce(&mut self, sheet: &Collider, at: DVec3, reason: Reason, context: &mut StepContext) -> bool {
        let Owner::Frame(place, _) = sheet.owner else { return false };
        let Some((assembly, id)) = context.structures.assembly(place).zip(sheet.key().bar()) else { return false };
        let index = (id - assembly.id()) as usize;
        let Component { failure_mode, area, half, .. } = assembly.layout().components[index];
        let can_have_hole = failure_mode == FailureMode::Flies
            && area >= LEAST_PIERCED
            && self.conditions.of(assembly).hole_in(index).is_none();
        if can_have_hole {
            let own = (sheet.motion.rotation.inverse() * (at - sheet.motion.centre).as_vec3()).clamp(-half, half);
            self.change(place, false, context).pierce(index, own.xy());
            self.record_break(context, sheet.key(), at, reason);
        }
        can_have_hole
    }
}
