//! Bakes a run into an animation for other tools.
//!
//! A recorder turns whatever is in the world into rigid objects, and spools their poses to disk frame by frame. The
//! finished recording is then replayed by the writer of a format, as often as that needs.

mod cast;
mod cohorts;
mod curve;
mod glb;
mod job;
mod object;
mod palette;
mod recorder;
mod recording;
mod rig;
mod solid;
mod storm;
mod surface;
mod terrain;
mod usda;
mod vat;

use std::path::Path;

pub use self::job::{Bake, Report};
pub use self::recorder::Extras;
use crate::failure::Failure;

/// What a new file in Blender or Houdini has.
pub const USUAL_FPS: f64 = 24.0;
/// A joint's number must fit 16 bits.
pub const MOST_PIECES: usize = 60_000;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Glb,
    Usda,
}

/// What to bake, and how.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub extras: Extras,
    /// Whether there is a mesh for each building, even if no model has a role.
    pub is_skinned: bool,
    /// The most pieces of those that move by themselves.
    pub pieces: Option<usize>,
    /// Whether a texture moves them, in place of joints.
    pub has_vat: bool,
    /// Whether the storm goes in files beside the bake.
    pub has_storm: bool,
}

impl Format {
    fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Ok(Self::Glb),
            Some("usda") => Ok(Self::Usda),
            _ => Err(Failure::input(format!("{}: end the name in .glb or .usda", path.display()))),
        }
    }
}
