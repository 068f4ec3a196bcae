//! What a scene's structures build: islands of points and bars with their faces, assemblies of components, and the
//! buildings that they make up.

mod assembly;
mod cause;
mod cladding;
mod copy;
mod design;
mod feature;
pub(crate) mod fitting;
mod frame;
mod island;
mod kind;
mod loading;
mod lot;
mod mechanics;
mod names;
mod patches;
mod roster;
mod separate;
mod skin;
mod skin_material;
mod surface;

pub(crate) use assembly::{
    Assembly, Component, ComponentKind, Connection, Depth, Exposure, FailureMode, Flex, Layout, Look, Measures,
    NO_JOINT, Section,
};
pub use cause::Cause;
pub(crate) use cause::Reason;
pub(crate) use cladding::{Cladding, Triangle, board_axes};
pub use cladding::{Part, Role};
pub(crate) use copy::RigidTransform;
pub(crate) use design::{Building, Cover, Design, DesignKind, Monolith, Strip, Style, TimberProperties};
pub use feature::{FeatureKind, MapFeature};
pub(crate) use frame::{Buildings, Footing, Frame, FrameFace, Joint, Member, Spec};
pub(crate) use island::{Ids, Island, Topologies, Topology};
pub use kind::BuildingKind;
pub(crate) use loading::{Exposed, Loading};
pub(crate) use lot::{BuildingSite, Lot};
pub(crate) use mechanics::{Dynamics, Lump, Mechanics, Panel, Pin, Place, Rod, UNBREAKABLE};
pub(crate) use names::Names;
pub(crate) use patches::{Patch, PatchFace, Patches, drawn};
pub(crate) use roster::{NextIds, Parts, StructureRanges, StructureRecord, Totals};
pub(crate) use separate::separate;
pub(crate) use skin::SkinBinding;
pub use skin::{Skin, SkinTriangle, SkinVertex};
pub use skin_material::{AlphaMode, Image, SkinMaterial, Texture, TextureSlot, WrapMode};
pub use surface::Surface;

use std::sync::OnceLock;

/// A bar's id and one of its ends must fit the 31 bits of a noise key.
pub(crate) const MOST_BARS: u64 = 1 << 30;

/// Everything that a world's structures build, as it stands at the start.
pub(crate) struct Model {
    pub islands: Vec<Island>,
    /// In the order of their ids.
    pub assemblies: Vec<Assembly>,
    /// Those of the islands, in the order of their bars.
    pub lots: Vec<Lot>,
    /// By structure.
    pub structures: Vec<StructureRecord>,
    pub totals: Totals,
    pub next_ids: NextIds,
    pub warnings: Vec<String>,
    pub topologies: Topologies,
    /// What snapshots know it by, once that has been worked out.
    pub fingerprint: OnceLock<u64>,
}

/// Bars that follow one another both by id and within their island.
pub(crate) struct Run {
    pub island: u32,
    pub bars: std::ops::Range<u32>,
}

impl Model {
    /// A model with nothing in it yet.
    pub fn starting_at(next_ids: NextIds) -> Self {
        let (islands, assemblies, lots, structures, warnings, topologies, fingerprint) = Default::default();
        Self {
            islands,
            assemblies,
            lots,
            structures,
            totals: Totals::NONE,
            next_ids,
            warnings,
            topologies,
            fingerprint,
        }
    }

    /// Every bar, in the order of its id.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (index, island) in self.islands.iter().enumerate() {
            for bar in 0..island.bars() {
                match runs.last_mut() {
                    Some(run) if bar > 0 && island.bar_ids.get(bar - 1) + 1 == island.bar_ids.get(bar) => {
                        run.bars.end += 1;
                    }
                    _ => runs.push(Run { island: index as u32, bars: bar as u32..bar as u32 + 1 }),
                }
            }
        }
        runs.sort_by_key(|run| self.islands[run.island as usize].bar_ids.get(run.bars.start as usize));
        runs
    }

    pub fn memory_bytes(&self) -> usize {
        self.assemblies.iter().map(Assembly::memory_bytes).sum::<usize>()
            + self.topologies.memory_bytes()
            + self.islands.iter().map(Island::memory_bytes).sum::<usize>()
    }
}
