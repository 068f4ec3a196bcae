//! Bakes a run into an animation for other tools.
//!
//! A [`Recorder`] turns whatever is in the world into rigid objects, and spools their poses to disk frame by frame. The
//! finished [`Recording`] is then replayed by the writer of a format, as often as that needs.

mod cast;
mod cohorts;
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

    /// Refuses a bake once keys have added more pieces to it than the format holds.
    pub fn check_growth(self, recording: &Recording) -> Result<(), Failure> {
        let objects = recording.objects.len() as u64;
        match self {
            Self::Glb => glb::check_fits(objects, 0, 0),
            Self::Usda => usda::check_fits(objects),
        }
    }

    /// What some readers of the format will drop.
    pub fn warning(self, recording: &Recording) -> Option<String> {
        let text = "the camera's `field_of_view` changes, which a GLB holds as KHR_animation_pointer. A reader without \
                    that extension keeps the first value; a .usda needs none";
        (matches!(self, Self::Glb) && recording.zooms()).then(|| text.to_owned())
    }

    pub fn write(self, recording: &Recording, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Glb => glb::write(recording, out),
            Self::Usda => usda::write(recording, out),
        }
    }
}
