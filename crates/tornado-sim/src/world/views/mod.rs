//! Read-only views of a world.

mod assembly_reader;
mod assess;
mod bars;
mod component_bars;
mod components;
mod damage;
mod degrees;
mod faces;
mod fragments;
mod ground;
mod impacts;
mod kept_faces;
mod loads;
mod maps;
mod names;
mod rods;
mod shown;
mod skins;
mod survey;
mod transforms;

pub use bars::{Bar, Chunk};
pub use components::{Component, ComponentShape};
pub use damage::{BuildingDamage, DamageState};
pub use faces::Face;
pub use fragments::{Fragment, FragmentId};
pub use ground::GroundView;
pub use impacts::{BuildingId, ColliderId, ColliderInfo, Impact};
pub use loads::Load;
pub use shown::Shown;
pub use skins::{ModelObject, SkinPose};
pub use survey::{Counts, Survey};
pub use transforms::{Piece, Transform};

pub(super) use {assembly_reader::Reader, kept_faces::KeptFaces, transforms::within_tick};
