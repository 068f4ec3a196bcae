//! A tornado tears a town apart: deterministic destruction on SIMD and all cores.
//!
//! Describe what happens in a [`Scene`], build a [`World`] from it, and step that.
//!
//! ```
//! use tornado_sim::{Scene, World};
//!
//! let mut scene = Scene::open("town")?;
//! scene.set("tornado.0.strength", "80")?;
//! let mut world = World::new(&scene)?;
//! for _frame in 0..600 {
//!     let fraction = world.advance(1.0 / 60.0).fraction;
//!     let first = world.bars().next().unwrap();
//!     let [_a, _b] = first.ends_at(fraction); // draw a box from a to b
//! }
//! assert_eq!(world.ticks(), 500);
//! assert!(world.counts().breaks > 0);
//! # Ok::<(), tornado_sim::Error>(())
//! ```
#![warn(missing_docs)]

mod assemble;
mod bodies;
mod build;
mod contact;
mod debris;
mod error;
mod fit;
mod generate;
mod import;
mod lanes;
mod load_path;
mod model;
pub mod scene;
mod snapshot;
mod solver;
mod support;
mod v1;
mod wind;
mod world;

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/snapshots.md")]
struct Manual;

pub use error::{Error, ErrorKind, Result};
pub use import::{damage_points::DamagePoint, track::Track};
pub use lanes::Simd;
pub use load_path::Uplift;
pub use model::{
    AlphaMode, BuildingKind, Cause, FeatureKind, Image, MapFeature, Part, Role, Skin, SkinMaterial, SkinTriangle,
    SkinVertex, Surface, Texture, TextureSlot, WrapMode,
};
/// For the `pool` of [`Options`].
pub use rayon::{ThreadPool, ThreadPoolBuilder};
pub use scene::Scene;
pub use solver::{Break, End};
pub use support::files::Files;
pub use support::notices::Notice;
pub use support::time::{Advance, TICK_SECONDS};
pub use world::{
    Bar, Body, BuildingDamage, BuildingId, Chunk, ColliderId, ColliderInfo, Component, ComponentShape, Core, Counts,
    Cube, DamageState, Face, Feed, FeedItem, FeedPose, Fragment, FragmentId, FunnelView, GroundView, Hit, Impact, Load,
    Meter, MeterReading, ModelObject, Options, Pad, Piece, Prepared, Profile, QueryShape, Shown, SkinPose, Survey,
    Transform, UnitMesh, VortexView, World,
};
