//! An island's bars and panels, read as blocks.

use super::collider::{ColliderKey, Motion, PieceKind, PieceProperties};
use crate::{
    model::{Island, Mechanics, Panel, Patch, Role, UNBREAKABLE},
    scene::Scene,
    solver::State,
};
use glam::{Quat, Vec3};

/// A 4 kg timber at 11 m/s, end on, just goes through a sided wall of this mass in kg/m² and this strength in Pa.
const WALL_TOUGHNESS: f32 = 242.0;
const WALL_MASS: f32 = 25.0;
const WALL_STRENGTH: f32 = 2800.0;
/// In metres. A thinner bar counts as this thick.
const THINNEST: f32 = 0.01;

pub(super) struct IslandReader<'a> {
    pub scene: &'a Scene,
    pub island: &'a Island,
    pub mechanics: &'a Mechanics,
    pub state: &'a State,
}

impl<'a> IslandReader<'a> {
    /// `None` under the `verlet` solver.
    pub fn new(scene: &'a Scene, island: &'a Island, state: &'a State) -> Option<Self> {
        island.dynamics.mechanics().map(|mechanics| Self { scene, island, mechanics, state })
    }

    /// Whether a bar is a thing that can be hit, and no mere fitting or hidden brace.
    pub fn is_timber(&self, bar: usize) -> bool {
        matches!(self.island.role(bar), Role::Bare | Role::Edge)
    }

    pub fn timber(&self, bar: usize) -> (PieceProperties, Motion) {
        let (Self { island, state, .. }, rod) = (self, &self.mechanics.rods[bar]);
        let ends = state.bars[bar].ends.map(|end| end as usize);
        let ([a, b], [from, to]) = (ends.map(|end| state.points[end].now), ends.map(|end| state.motions[end].velocity));
        let (length, along) = (island.rest[bar].max(THINNEST), (b - a).normalize_or(Vec3::Y));
        let side = island.thickness.get(bar).copied().unwrap_or(0.0).max(THINNEST);
        let block = PieceProperties {
            key: ColliderKey::piece(island.bar_ids.get(bar), 0),
            island: island.id(),
            kind: PieceKind::Timber,
            half: Vec3::new(side, length, side) / 2.0,
            mass: rod.mass.max(1e-3),
            toughness: self.toughness(bar, f64::from(side * side * length)),
            hold: rod.tension,
            ..PieceProperties::PLAIN
        };
        let (velocity, spin) = (from.midpoint(to), along.cross(to - from) / length);
        (block, Motion { centre: island.to_world(a.midpoint(b)), rotation: squarely(along), velocity, spin })
    }

    /// `volume` is that of its box, which is the most that it can have.
    fn toughness(&self, bar: usize, volume: f64) -> f32 {
        let material = self.island.materials.get(bar).copied().flatten().and_then(|id| self.scene.material(id));
        material.map_or(UNBREAKABLE, |material| {
            let volume = (f64::from(self.mechanics.rods[bar].mass) / material.density).min(2.0 * volume);
            (material.toughness() * volume).min(UNBREAKABLE.into()) as f32
        })
    }

    /// Each patch of a panel that has not been knocked out of it.
    pub fn patches(&self, index: usize, holes: u16) -> impl Iterator<Item = (PieceProperties, Motion)> {
        let (Self { island, state, .. }, panel) = (self, &self.mechanics.panels[index]);
        let (axes, whole) = (panel.axes(|point| state.points[point].now), self.motion_of(panel));
        let fastening: f32 = panel.fasteners.iter().map(|&bar| self.mechanics.rods[bar as usize].tension).sum();
        let (patches, strength) = (island.patches().of(index), fastening / panel.area.max(1e-6));
        patches.iter().filter(move |patch| holes >> patch.number & 1 == 0).map(move |patch| {
            let ((centre, rotation), area) = (patch.pose(&axes), 4.0 * patch.half.x * patch.half.y);
            let weight = patch.mass * patches.len() as f32 / panel.area.max(1e-6) / WALL_MASS;
            let block = PieceProperties {
                key: patch_key(island, panel, patch),
                island: island.id(),
                kind: PieceKind::Sheet,
                half: patch.half,
                mass: patch.mass,
                toughness: WALL_TOUGHNESS * weight * (strength / WALL_STRENGTH).sqrt(),
                hold: strength * area,
                ..PieceProperties::PLAIN
            };
            let (velocity, centre) = (whole.velocity_at((centre - whole.centre).as_vec3()), centre.as_vec3());
            (block, Motion { centre: island.to_world(centre), rotation, velocity, spin: whole.spin })
        })
    }

    /// Within the island. The spin is the least that its corners allow, so it has no more energy than they do.
    fn motion_of(&self, panel: &Panel) -> Motion {
        let corners = || {
            panel
                .corners
                .iter()
                .map(|&it| (self.state.points[it as usize].now, self.state.motions[it as usize].velocity))
        };
        let count = panel.corners.len() as f32;
        let centre = corners().map(|(at, _)| at).sum::<Vec3>() / count;
        let velocity = corners().map(|(_, own)| own).sum::<Vec3>() / count;
        let momentum: Vec3 = corners().map(|(at, own)| (at - centre).cross(own - velocity)).sum();
        let inertia: f32 = corners().map(|(at, _)| at.distance_squared(centre)).sum();
        Motion { centre: centre.into(), rotation: Quat::IDENTITY, velocity, spin: momentum / inertia.max(1e-9) }
    }

    pub fn is_panel_there(&self, panel: &Panel) -> bool {
        // A panel's own bars come just before its fasteners, and never split.
        panel.fasteners.first().is_some_and(|&first| !self.state.bars[first.saturating_sub(1) as usize].is_loose)
    }
}

pub(crate) fn patch_key(island: &Island, panel: &Panel, patch: &Patch) -> ColliderKey {
    ColliderKey::piece(island.bar_ids.get(panel.fasteners.first().map_or(0, |&bar| bar as usize)), patch.number)
}

/// Turns y onto `along`, and keeps x level, so that a level bar lies flat.
pub(crate) fn squarely(along: Vec3) -> Quat {
    let level = along.cross(Vec3::Y);
    let level = if level.length_squared() > 1e-4 { level } else { along.cross(Vec3::Z) }.normalize();
    Quat::from_mat3(&glam::Mat3::from_cols(level, along, level.cross(along))).normalize()
}
