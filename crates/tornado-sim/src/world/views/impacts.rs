//! Blows, and what dealt and took them.

use super::FragmentId;
use crate::{
    Break,
    debris::{Blow, ColliderKey, LEAST_IMPACT, Owner, patch_key},
    model::{Assembly, BuildingKind, Component, ComponentKind, Lot, Part, Surface},
    scene::MaterialId,
    world::World,
};

/// Names a building for as long as its world lasts. It is the id of its first bar, as in
/// [`BuildingDamage::bars`](crate::BuildingDamage::bars).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuildingId(pub u32);

/// Names anything that can be hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ColliderId {
    /// The ground.
    Ground,
    /// The wall at this place in [`Scene::walls`](crate::Scene::walls).
    Wall(usize),
    /// The rigid body with this id.
    Body(u64),
    /// A timber, a patch of a panel or a component, in its place or loose.
    Fragment(FragmentId),
}

/// Something that can be hit, and what it is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderInfo {
    /// Which one it is.
    pub id: ColliderId,
    /// The building that a fragment was built into. A power line's wires have none.
    pub building: Option<BuildingId>,
    /// Which part of that a fragment is.
    pub part: Option<Part>,
    /// What a fragment is mostly made of. A model's panel has that of its bars, and leaves have none.
    pub material: Option<MaterialId>,
    /// Whether it is a fragment that had left its frame.
    pub loose: bool,
}

/// One thing hitting another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The tick in which it happened, counted from 0.
    pub tick: u64,
    /// Where, in metres.
    pub position: [f64; 3],
    /// From the striker into what it struck.
    pub normal: [f32; 3],
    /// How fast the two closed along that, in m/s.
    pub speed: f32,
    /// The energy that stopping them there would take, in joules.
    pub energy: f32,
    /// The faster of the two.
    pub striker: ColliderInfo,
    /// The slower.
    pub struck: ColliderInfo,
    /// Whether either broke.
    pub broke: bool,
}

impl Impact {
    /// Blows of less energy than this, in joules, are not reported.
    pub const LEAST_ENERGY: f32 = LEAST_IMPACT;
}

impl World {
    pub(in crate::world) fn view_impact(&self, blow: &Blow) -> Impact {
        let Blow { tick, speed, energy, broke, .. } = *blow;
        let [striker, struck] = blow.pair.map(|it| self.collider_info(it.key, matches!(it.owner, Owner::Piece(_))));
        Impact {
            tick,
            position: blow.position.into(),
            normal: blow.normal.into(),
            speed,
            energy,
            striker,
            struck,
            broke,
        }
    }

    /// What gave way in a break. For a fastener, that is the first patch of its panel.
    pub fn collider_of(&self, event: &Break) -> ColliderInfo {
        let found = self.model.find_bar(event.bar).map(|(place, bar)| (&self.model.islands[place], bar));
        let of_panel = found.and_then(|(island, bar)| {
            let (mechanics, patches) = (island.dynamics.mechanics()?, island.patches());
            let panel = patches.panel_of[bar]? as usize;
            Some(patch_key(island, &mechanics.panels[panel], &patches.of(panel)[0]))
        });
        let key = of_panel.unwrap_or(ColliderKey::piece(event.bar, 0));
        self.collider_info(key, self.debris.wreckage.find(key).or(self.debris.wreckage.find_bar(event.bar)).is_some())
    }

    pub(in crate::world) fn collider_info(&self, key: ColliderKey, loose: bool) -> ColliderInfo {
        if let Some((place, index)) = key.bar().and_then(|id| self.model.find_component(id)) {
            let (assembly, id) = (&self.model.assemblies[place], ColliderId::Fragment(FragmentId(key.0)));
            let (own, building) =
                (&assembly.layout().components[index], assembly.kind().map(|_| BuildingId(assembly.id())));
            let material = self.material_of(assembly, own);
            return ColliderInfo { id, building, part: Some(own.part), material, loose };
        }
        let others = key
            .body_id()
            .map(ColliderId::Body)
            .or(key.wall_index().map(ColliderId::Wall))
            .unwrap_or(ColliderId::Ground);
        let Some((id, (place, bar))) = key.bar().and_then(|id| Some((id, self.model.find_bar(id)?))) else {
            return ColliderInfo { id: others, building: None, part: None, material: None, loose: false };
        };
        let island = &self.model.islands[place];
        // A patch is named by a fastener, and its panel's own bars, which come just before, tell its part.
        let is_patch =
            island.is_physical() && island.patches().panel_of[bar].is_some() && island.part(bar) == Part::Other;
        ColliderInfo {
            id: ColliderId::Fragment(FragmentId(key.0)),
            building: self.building_of(id, place),
            part: Some(island.part(if is_patch { bar.saturating_sub(1) } else { bar })),
            material: island
                .materials
                .get(bar)
                .copied()
                .flatten()
                .or_else(|| island.materials.iter().find_map(|&it| it)),
            loose,
        }
    }

    /// Only a timber has its strength from this. A sheet fails at its fastenings.
    fn material_of(&self, assembly: &Assembly, component: &Component) -> Option<MaterialId> {
        self.scene.common_material(match (component.look.surface, component.make) {
            _ if assembly.kind().is_some_and(BuildingKind::is_prop) || component.part == Part::Wire => "steel",
            (Surface::Paint, ComponentKind::Timber) | (Surface::Metal | Surface::Cab, _) => "steel",
            (_, ComponentKind::Timber) => return Some(assembly.design.stock.material),
            (Surface::Leaves | Surface::Water, _) => return None,
            (Surface::Board | Surface::Sheathing, _) => "plywood",
            (Surface::Insulation, _) => "plasterboard",
            (Surface::Paint, _) if component.part == Part::Partition => "plasterboard",
            (Surface::Window, _) => "glass",
            (Surface::Shingles | Surface::Asphalt, _) => "asphalt",
            (Surface::Brick | Surface::Concrete | Surface::Gravel | Surface::Facade, _) => "masonry",
            (Surface::Paint | Surface::Wood | Surface::Siding | Surface::Planks | Surface::Door | Surface::Bark, _) => {
                "timber"
            }
        })
    }

    /// `place` is that of the bar's island.
    fn building_of(&self, bar: u32, place: usize) -> Option<BuildingId> {
        let lot = Lot::find(&self.model.lots, bar)?;
        Some(BuildingId(if lot.kind == BuildingKind::CityTower {
            self.model.islands[place].id()
        } else {
            lot.bars.start
        }))
    }
}
