//! Refusing outputs that would write over an input, or over each other.

use std::path::{Path, PathBuf};

use tornado_sim::World;

use super::Output;
use crate::failure::Failure;

/// Refuses outputs that would overwrite each other, or a file that the command reads.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Output>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| identity(input)).collect();
    let mut taken: Vec<&Output> = Vec::new();
    for output in outputs {
        let refuse = |cause| Err(Failure::input(format!("{}: {cause}. Choose another name", output.path.display())));
        if identity(&output.place).is_some_and(|own| inputs.contains(&own)) {
            return refuse("the scene is read from this file, and writing it would lose it");
        }
        if taken.iter().any(|other| clash(output, other)) {
            return refuse("this file is given for two outputs");
        }
        taken.push(output);
    }
    Ok(())
}

/// [`check_distinct`] for the files that only a built world knows of, such as its models' textures.
pub fn check_spares<'a>(outputs: impl IntoIterator<Item = &'a Output>, world: &World) -> Result<(), Failure> {
    // Listing a world's files can mean reading a model, and only a file that is there can be lost.
    let existing: Vec<_> = outputs.into_iter().filter(|output| output.place.is_file()).collect();
    if existing.is_empty() { Ok(()) } else { check_distinct(existing, &world.files()) }
}

/// Streams can take turns, but a file that is replaced loses what else was written to it.
fn clash(a: &Output, b: &Output) -> bool {
    let is_same = a.place == b.place || identity(&a.place).is_some_and(|own| Some(own) == identity(&b.place));
    is_same && (a.is_file() || b.is_file())
}

/// The same for every name of an ordinary file, and `None` for anything else.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
