//! A recorded run. Poses go to a file as they change, so a frame takes only a few bytes of memory.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use tornado_sim::{Skin, SkinMaterial, SkinTriangle};

use super::object::{Object, Pose};
use super::palette::Palette;
use super::solid::Mesh;
use super::terrain::Terrain;

pub struct Recording {
    pub objects: Vec<Object>,
    pub terrain: Option<Terrain>,
    pub palette: Palette,
    /// Those of hulls, and of components that are no boxes.
    pub meshes: Vec<Mesh>,
    /// Parts of models' skins, each in its object's axes. Their materials are places in the next list.
    pub shards: Vec<Vec<SkinTriangle>>,
    pub materials: Vec<Arc<SkinMaterial>>,
    /// The names of the buildings, the models and the groups that objects are parts of.
    pub owners: Vec<String>,
    /// Poses are single-precision offsets from this place.
    pub origin: DVec3,
    /// That of the maps that it shows.
    pub credit: Option<String>,
    pub fps: f64,
    pub frames: u64,
    /// By frame, if there is a camera: the angle from the top of its picture to the bottom, in radians.
    pub fields_of_view: Vec<f64>,
    /// By frame: where it starts in the spool. The last is that of the frame being recorded.
    starts: Vec<u64>,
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

/// One frame of a replay. It numbers the objects by their places in the list that is replayed.
pub struct Frame<'a> {
    pub number: u64,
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
        let (objects, terrain, palette, meshes, fields_of_view) = Default::default();
        let (shards, materials, owners) = Default::default();
        Self {
            objects,
            terrain,
            palette,
            meshes,
            shards,
            materials,
            owners,
            credit: None,
            origin,
            fps,
            frames: 0,
            fields_of_view,
            starts: vec![0],
            spool,
        }
    }

    /// Has an object shown by some of a skin's triangles, unless it is already.
    pub fn dress(&mut self, object: u32, skin: &Skin, triangles: impl Iterator<Item = SkinTriangle>) {
        if self.objects[object as usize].shard.is_some() {
            return;
        }
        let mut place = |own: &Arc<SkinMaterial>| {
            self.materials.iter().rposition(|known| Arc::ptr_eq(known, own) || known == own).unwrap_or_else(|| {
                self.materials.push(own.clone());
                self.materials.len() - 1
            })
        };
        let own =
            triangles.map(|it| SkinTriangle { material: place(&skin.materials()[it.material as usize]) as u32, ..it });
        self.shards.push(own.collect());
        self.objects[object as usize].shard = Some(self.shards.len() as u32 - 1);
    }

    /// The indices of the objects that move.
    pub fn moving(&self) -> impl Iterator<Item = usize> {
        (0..self.objects.len()).filter(|&object| self.objects[object].moves.is_some())
    }

    pub fn zooms(&self) -> bool {
        self.fields_of_view.windows(2).any(|pair| pair[0] != pair[1])
    }

    pub fn change(&mut self, object: usize, pose: Pose) -> io::Result<()> {
        let frame = self.frames as u32;
        self.objects[object].moves.get_or_insert([frame; 2])[1] = frame;
        self.spool.write_all(bytemuck::bytes_of(&Change { object: object as u32, pose }))
    }

    pub fn end_frame(&mut self) -> io::Result<()> {
        self.frames += 1;
        self.spool.write_all(bytemuck::bytes_of(&Change { object: END_OF_FRAME, ..Change::zeroed() }))?;
        // Asking for the position flushes what is buffered.
        self.starts.push(self.spool.stream_position()?);
        Ok(())
    }

    /// From the frame before the first of these objects moves, to the last in which one does.
    pub fn span(&self, objects: &[usize]) -> Range<u64> {
        let spans = objects.iter().filter_map(|&object| self.objects[object].moves);
        let whole = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        whole.map_or(0..0, |[first, last]| u64::from(first.saturating_sub(1))..u64::from(last) + 1)
    }

    /// Plays the [span](Self::span) of some `objects`, given in rising order. Returns their last poses.
    pub fn replay(&self, objects: &[usize], mut watch: impl FnMut(&Frame) -> io::Result<()>) -> io::Result<Vec<Pose>> {
        let (span, mut spool) = (self.span(objects), BufReader::with_capacity(1 << 16, self.spool.get_ref()));
        spool.seek(SeekFrom::Start(self.starts[span.start as usize]))?;
        let own = |change: Change| {
            Some(Change { object: objects.binary_search(&(change.object as usize)).ok()? as u32, ..change })
        };
        let mut read = |number: u64| -> io::Result<Vec<Change>> {
            Ok(if number < span.end { read_frame(&mut spool)?.into_iter().filter_map(own).collect() } else { vec![] })
        };
        let mut poses: Vec<_> = objects.iter().map(|&object| self.objects[object].first).collect();
        let mut now = read(span.start)?;
        for number in span.clone() {
            let next = read(number + 1)?;
            now.iter().for_each(|change| poses[change.object as usize] = change.pose);
            watch(&Frame { number, poses: &poses, changes: [&now, &next] })?;
            now = next;
        }
        Ok(poses)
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
