//! A rigid vertex-animation texture: a column for each piece, and two rows for each frame. `docs/bakes.md` gives the layout.

use std::io::{self, Write};

use glam::Vec3;

use super::recording::Recording;
use super::rig::Rig;
use crate::failure::Failure;
use crate::film;

/// The most texels a side that every graphics card takes.
const MOST_TEXELS: u64 = 16_384;

pub fn check_fits(pieces: usize, frames: u64) -> Result<(), Failure> {
    if 2 * frames + 1 > MOST_TEXELS || pieces as u64 >= MOST_TEXELS {
        let (frames, pieces) = (MOST_TEXELS / 2 - 1, MOST_TEXELS - 1);
        return Err(Failure::input(format!(
            "a texture holds {frames} frames of {pieces} pieces. Bake fewer --seconds or --pieces"
        )));
    }
    Ok(())
}

pub fn write(recording: &Recording, rig: &Rig, out: &mut impl Write) -> io::Result<()> {
    let joints = Vec::from_iter(rig.joints());
    let texel = |column: usize, row: usize| -> [f32; 4] {
        // The first column is for what never moves.
        let Some(joint) = column.checked_sub(1).map(|index| joints[index]) else { return [0.0, 0.0, 0.0, 1.0] };
        let pose = row.checked_sub(1).map_or(&joint.bind, |row| &joint.poses[row / 2]);
        match row {
            1.. if row.is_multiple_of(2) => (pose.rotation() * joint.bind.rotation().inverse()).into(),
            _ => Vec3::from(pose.position).extend(pose.is_shown().into()).into(),
        }
    };
    film::write_exr([joints.len() + 1, 2 * recording.frames as usize + 1], ["R", "G", "B", "A"], texel, out)
}
