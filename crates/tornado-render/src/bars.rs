//! Keeps on the device the bars that a shot needs: only the chunks in sight, only those that changed, and fewer of a
//! chunk's bars the farther away it is.

use std::time::Instant;

use glam::DVec3;
use rayon::prelude::*;
use tornado_sim::{Bar, Chunk, Face, World};

use crate::boxes::{self, BoxInstance};
use crate::buffer::Instances;
use crate::faces::FaceInstance;
use crate::gpu::Gpu;
use crate::land::Land;
use crate::look::Models;
use crate::paint::Paint;
use crate::palette::{self, Colouring, Materials};
use crate::shot::Shot;

/// Chunks converted at a time; bounds the memory in flight, and the time between looks at the clock.
const BATCH: usize = 32;
/// Added around a chunk's bounds, in metres, for thickness and for the last tick's motion.
const MARGIN: f64 = 3.0;
/// A world with no more bars than this is cheap enough to draw whole from any distance.
const FEW_BARS: u64 = 80_000;
/// A chunk out of sight for this many updates gives its memory back.
const PATIENCE: u32 = 120;

/// Everything that a chunk's instances depend on.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    revision: u64,
    origin: DVec3,
    colouring: Colouring,
    models: Models,
    /// The share of the bars that is kept.
    share: f32,
}

/// One chunk on the device.
#[derive(Default)]
pub(crate) struct Shapes {
    pub boxes: Instances,
    pub faces: Instances,
}

#[derive(Default)]
struct Slot {
    /// The revision that `bounds` belongs to.
    measured: Option<u64>,
    bounds: [DVec3; 2],
    held: Option<Version>,
    shapes: Shapes,
    unseen_for: u32,
}

#[derive(Default)]
pub(crate) struct Bars {
    slots: Vec<Slot>,
    /// The chunks that the last update needed, nearest first, so that they hide the rest early.
    needed: Vec<usize>,
    is_few: bool,
}

/// What an update did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Upload {
    /// Bars and faces.
    pub shapes: usize,
    /// Whether the deadline left some chunks for the next update.
    pub unfinished: bool,
}

impl Bars {
    pub fn update(
        &mut self,
        gpu: &Gpu,
        world: &World,
        shot: &Shot,
        origin: DVec3,
        deadline: Option<Instant>,
    ) -> Upload {
        self.measure(world);
        self.is_few = world.counts().bars <= FEW_BARS;
        let mut stale = Vec::new();
        for (index, distance) in self.choose(shot) {
            let Some(chunk) = world.chunk(index) else { continue };
            let share = share_at(distance / self.detail_distance(shot));
            let wanted = Version {
                revision: chunk.revision(),
                origin,
                colouring: shot.look.colouring,
                models: shot.look.models,
                share,
            };
            if self.slots[index].held != Some(wanted) {
                stale.push((index, wanted, chunk));
            }
        }
        // What has never been shown goes first, so that busy chunks nearby cannot starve it.
        stale.sort_by_key(|&(index, ..)| self.slots[index].held.is_some());
        let mut upload = Upload::default();
        for batch in stale.chunks(BATCH) {
            if upload.shapes > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Upload { unfinished: true, ..upload };
            }
            upload.shapes += self.upload(gpu, batch, world);
        }
        upload
    }

    /// The distance up to which every bar is drawn.
    pub fn detail_distance(&self, shot: &Shot) -> f64 {
        if self.is_few { shot.visibility() } else { shot.detail_distance() }
    }

    fn measure(&mut self, world: &World) {
        self.slots.resize_with(world.chunks().len(), Slot::default);
        for (slot, chunk) in self.slots.iter_mut().zip(world.chunks()) {
            if slot.measured.replace(chunk.revision()) != Some(chunk.revision()) {
                let [low, high] = chunk.bounds().map(DVec3::from);
                slot.bounds = [low - MARGIN, high + MARGIN];
            }
        }
    }

    /// The chunks that the shot needs, with their distances. Those long out of sight are dropped.
    fn choose(&mut self, shot: &Shot) -> Vec<(usize, f64)> {
        let sight = shot.sight();
        let mut chosen = Vec::new();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if sight.needs(slot.bounds) {
                slot.unseen_for = 0;
                chosen.push((index, sight.distance_to(slot.bounds)));
            } else if slot.unseen_for < PATIENCE {
                slot.unseen_for += 1;
            } else if slot.held.take().is_some() {
                slot.shapes = Shapes::default();
            }
        }
        chosen.sort_by(|a, b| a.1.total_cmp(&b.1));
        self.needed = chosen.iter().map(|&(index, _)| index).collect();
        chosen
    }

    fn upload(&mut self, gpu: &Gpu, batch: &[(usize, Version, Chunk<'_>)], world: &World) -> usize {
        let (land, materials) = (Land::of(world), Materials::of(world.scene()));
        let converted: Vec<_> =
            batch.par_iter().map(|(_, version, chunk)| convert(*chunk, &land, &materials, version)).collect();
        for (&(index, version, _), (boxes, faces)) in batch.iter().zip(&converted) {
            self.slots[index].shapes.boxes.write(gpu, boxes);
            self.slots[index].shapes.faces.write(gpu, faces);
            self.slots[index].held = Some(version);
        }
        converted.iter().map(|(boxes, faces)| boxes.len() + faces.len()).sum()
    }

    /// The instances of the chunks whose bounds pass a test.
    pub fn select(&self, origin: DVec3, test: impl Fn([DVec3; 2]) -> bool) -> impl Iterator<Item = &Shapes> {
        let slots = self.needed.iter().map(|&index| &self.slots[index]);
        slots
            .filter(move |slot| slot.held.is_some_and(|held| held.origin == origin) && test(slot.bounds))
            .map(|slot| &slot.shapes)
    }
}

/// The share of bars to keep at a multiple of the detail distance: the inverse square, so that bars per pixel stay
/// level, rounded up to a power of two. The shader fades bars out by the exact figure.
fn share_at(remoteness: f64) -> f32 {
    0.5f32.powi((2.0 * remoteness.max(1.0).log2()) as i32)
}

fn convert(
    chunk: Chunk<'_>,
    land: &Land,
    materials: &Materials,
    &Version { origin, colouring, models, share, .. }: &Version,
) -> (Vec<BoxInstance>, Vec<FaceInstance>) {
    let paint = |bar: &Bar| Paint::new(colouring.of(bar, materials), colouring.into());
    let face_paint = |face: &Face| match colouring {
        Colouring::Natural => Paint::new(palette::bytes(face.colour), colouring.into()),
        _ => paint(&face.bar),
    };
    let mut boxes = Vec::with_capacity((chunk.len() as f32 * share) as usize);
    let kept = chunk.bars().filter(|bar| boxes::rank(bar.id) < share && models.shows(bar.role));
    boxes.extend(kept.map(|bar| BoxInstance::bar(&bar, origin, paint(&bar))));
    let faces = chunk.faces().take_while(|_| models == Models::Faces);
    (boxes, faces.map(|face| FaceInstance::new(&face, origin, land, face_paint(&face))).collect())
}
