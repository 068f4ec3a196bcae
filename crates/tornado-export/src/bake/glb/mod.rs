//! Binary glTF, with keys only where things move.

mod document;
mod materials;
mod motion;
mod nodes;
mod skinned;

use std::io::{self, Write};

use self::document::Document;
use super::recording::Recording;
use super::rig::Rig;
use crate::failure::Failure;
use crate::words;

/// Editors take hours to import more nodes than this.
const MAX_OBJECTS: u64 = 100_000;
/// The format stops at 4 GiB, and many readers at 2.
const MAX_BYTES: u64 = i32::MAX as u64;
/// A time and a position, and a time and a rotation.
const BYTES_A_KEY: u64 = 36;
const HINT: &str = "Bake fewer --seconds or at a lower --fps, or write a .usda";

pub fn check_fits(objects: u64, awake: u64, frames: u64) -> Result<(), Failure> {
    let bytes = awake.saturating_mul(frames).saturating_mul(BYTES_A_KEY);
    if objects > MAX_OBJECTS {
        let (objects, most) = (words::count(objects), words::count(MAX_OBJECTS));
        Err(Failure::input(format!("the bake has {objects} pieces, and readers of a GLB manage {most}. Write a .usda")))
    } else if bytes > MAX_BYTES {
        let bytes = words::bytes(bytes as usize);
        Err(Failure::input(format!("the GLB could grow to {bytes}, and its readers stop at 2 GiB. {HINT}")))
    } else {
        Ok(())
    }
}

/// With no `rig`, each object is a node. With a `texture` that moves its pieces, its meshes have no joints.
pub fn write(recording: &Recording, rig: Option<&Rig>, texture: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let mut document = Document::default();
    let roots = match rig {
        Some(rig) => skinned::add(&mut document, recording, rig, texture)?,
        None => vec![nodes::add(&mut document, recording)?],
    };
    let mut json = document.finish(recording, &roots)?.into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');

    let chunks = [(b"JSON", &json), (b"BIN\0", &document.buffer)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
    let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
    check_length(length)?;
    out.write_all(&[*b"glTF", 2u32.to_le_bytes(), (length as u32).to_le_bytes()].concat())?;
    for (kind, bytes) in chunks {
        out.write_all(&[(bytes.len() as u32).to_le_bytes(), *kind].concat())?;
        out.write_all(bytes)?;
    }
    Ok(())
}

/// What sleeps at the start may wake, so the first estimate can be too low.
fn check_length(bytes: usize) -> io::Result<()> {
    if bytes as u64 > MAX_BYTES { Err(io::Error::other(format!("it would pass 2 GiB. {HINT}"))) } else { Ok(()) }
}
