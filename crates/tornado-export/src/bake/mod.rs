//! Bakes a run into an animation for other tools.
//!
//! A [`Recorder`] turns whatever is in the world into rigid objects, and spools their poses to disk frame by frame. The
//! finished [`Recording`] is then replayed by the writer of a format, as often as that needs.

mod curve;
mod glb;
mod object;
mod palette;
mod recorder;
mod recording;
mod solid;
mod terrain;
mod usda;

use std::io::{self, Write};
use std::path::Path;

use tornado_sim::World;

pub use self::recorder::{Extras, Recorder};
pub use self::recording::Recording;
use crate::failure::Failure;

#[derive(Clone, Copy)]
pub enum Format {
    Glb,
    Usda,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Ok(Self::Glb),
            Some("usda") => Ok(Self::Usda),
            _ => Err(Failure::input(format!("{}: end the name in .glb or .usda", path.display()))),
        }
    }

    /// Refuses, before any of it is simulated, a bake that the format or its readers could not hold.
    pub fn check_fits(self, world: &World, extras: Extras, frames: u64) -> Result<(), Failure> {
        let (objects, awake) = recorder::forecast(world, extras);
        match self {
            Self::Glb => glb::check_fits(objects, awake, frames),
            Self::Usda => usda::check_fits(objects),
        }
    }

    pub fn write(self, recording: &Recording, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Glb => glb::write(recording, out),
            Self::Usda => usda::write(recording, out),
        }
    }
}
