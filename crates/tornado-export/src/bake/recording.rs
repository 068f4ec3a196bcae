//! A recorded run. Poses go to a file as they change, so memory does not grow with the length of the run.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::object::{Object, Pose};
use super::palette::Palette;
use super::terrain::Terrain;

pub struct Recording {
    pub objects: Vec<Object>,
    pub terrain: Option<Terrain>,
    pub palette: Palette,
    /// Poses are single-precision offsets from this place.
    pub origin: DVec3,
    pub fps: f64,
    pub frames: u64,
    /// For each frame, its changes and then `END_OF_FRAME`.
    spool: BufWriter<File>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Change {
    object: u32,
    pose: Pose,
}

const END_OF_FRAME: u32 = u32::MAX;

/// One frame of a replay.
pub struct Frame<'a> {
    pub number: u64,
    /// By object.
    pub poses: &'a [Pose],
    changes: [&'a [Change]; 2],
}

impl Frame<'_> {
    /// The objects that need a key here: those that have just moved, or are about to. One may come twice.
    pub fn keyed(&self) -> impl Iterator<Item = usize> {
        self.changes.into_iter().flatten().map(|change| change.object as usize)
    }
}

impl Recording {
    pub fn new(spool: File, origin: DVec3, fps: f64) -> Self {
        let spool = BufWriter::with_capacity(1 << 16, spool);
        Self { objects: Vec::new(), terrain: None, palette: Palette::default(), origin, fps, frames: 0, spool }
    }

    pub fn change(&mut self, object: usize, pose: Pose) -> io::Result<()> {
        self.objects[object].moves = true;
        self.spool.write_all(bytemuck::bytes_of(&Change { object: object as u32, pose }))
    }

    pub fn end_frame(&mut self) -> io::Result<()> {
        self.frames += 1;
        self.spool.write_all(bytemuck::bytes_of(&Change { object: END_OF_FRAME, ..Change::zeroed() }))?;
        self.spool.flush()
    }

    pub fn replay(&self, mut watch: impl FnMut(&Frame) -> io::Result<()>) -> io::Result<()> {
        let mut spool = BufReader::with_capacity(1 << 16, self.spool.get_ref());
        spool.rewind()?;
        let mut poses: Vec<_> = self.objects.iter().map(|object| object.first).collect();
        let mut now = read_frame(&mut spool)?;
        for number in 0..self.frames {
            let next = if number + 1 < self.frames { read_frame(&mut spool)? } else { Vec::new() };
            now.iter().for_each(|change| poses[change.object as usize] = change.pose);
            watch(&Frame { number, poses: &poses, changes: [&now, &next] })?;
            now = next;
        }
        Ok(())
    }
}

fn read_frame(spool: &mut impl Read) -> io::Result<Vec<Change>> {
    let mut changes = Vec::new();
    loop {
        let mut change = Change::zeroed();
        spool.read_exact(bytemuck::bytes_of_mut(&mut change))?;
        if change.object == END_OF_FRAME {
            return Ok(changes);
        }
        changes.push(change);
    }
}
