//! The faces of each chunk as they were last read, so that reading those that have not changed is a copy.

use super::{Chunk, Face};
use crate::{wind::WindField, world::World};
use std::sync::{Arc, Mutex, PoisonError};

/// About 100 MB. The rest of a larger town is worked out each time.
const MOST_FACES: usize = 200_000;

#[derive(Default)]
pub(in crate::world) struct KeptFaces(Mutex<FaceCache>);

#[derive(Default)]
struct FaceCache {
    epoch: u64,
    count: usize,
    /// By chunk, each with its revision.
    chunks: Vec<Option<(u64, Arc<Vec<Face>>)>>,
}

impl KeptFaces {
    pub(super) fn all<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Face> + 'a {
        let winds = Vec::from_iter(world.weather.fields(&world.scene, world.ticks));
        let chunks = world.chunks().enumerate().map(move |(index, chunk)| self.of(world, index, chunk, &winds));
        chunks.flat_map(|faces| (0..faces.len()).map(move |face| faces[face]))
    }

    fn of(&self, world: &World, index: usize, chunk: Chunk, winds: &[WindField]) -> Arc<Vec<Face>> {
        // A component's load changes with the wind, which its chunk's revision does not follow.
        if chunk.assembly().is_some_and(|assembly| winds.iter().any(|wind| wind.reaches(assembly.bounds))) {
            return Arc::new(chunk.faces().collect());
        }
        let (kept, revision) = (&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), chunk.revision());
        if kept.epoch != world.epoch {
            *kept = FaceCache { epoch: world.epoch, ..FaceCache::default() };
        }
        kept.chunks.resize(world.chunks().len(), None);
        let slot = &mut kept.chunks[index];
        kept.count -= slot.take_if(|(own, _)| *own != revision).map_or(0, |(_, faces)| faces.len());
        let faces = slot.as_ref().map_or_else(|| Arc::new(chunk.faces().collect()), |(_, faces)| Arc::clone(faces));
        if slot.is_none() && kept.count + faces.len() <= MOST_FACES {
            (kept.count, *slot) = (kept.count + faces.len(), Some((revision, faces.clone())));
        }
        faces
    }
}
