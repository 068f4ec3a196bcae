//! Chooses the bars that a frame carries: only the chunks in sight, only those that changed, and fewer of a chunk's
//! bars the farther away it is.

use std::collections::HashMap;

use glam::DVec3;
use rayon::prelude::*;
use tornado_sim::{Bar, Chunk, Component, Part, SkinPose, World};
use web_time::Instant;

use super::colours::{Colours, Degrees};
use crate::frame::boxes::{self, BoxInstance};
use crate::frame::ground::Ground;
use crate::frame::paint::Paint;
use crate::frame::skins::{PiecePose, SkinUpdate};
use crate::frame::triangles::TriangleInstance;
use crate::frame::{ChunkInstances, ChunkUpdate};
use crate::view::look::Models;
use crate::view::palette::{self, Colouring, Materials};
use crate::view::shot::{Culler, Shot};

/// How many chunks are converted between two looks at the clock.
const CHUNKS_AT_ONCE: usize = 32;
/// Added around a chunk's bounds, in metres, for thickness and for the last tick's motion.
const MARGIN: f64 = 3.0;
/// A world with no more bars than this is cheap enough to draw whole from any distance.
const FEW_BARS: u64 = 80_000;
/// A chunk is evicted after this many frames out of sight.
const EVICT_AFTER: u32 = 120;

/// Everything that a chunk's instances depend on.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    revision: u64,
    origin: DVec3,
    colouring: Colouring,
    /// When loads are shown, the stretch that they are a share of. It can change while a chunk sleeps.
    break_stretch: Option<f64>,
    /// Likewise the tick, for components, whose loads change while they stand still, and when damage was assessed.
    tick: Option<u64>,
    models: Models,
    /// The share of the bars that is kept.
    share: f32,
}

#[derive(Default)]
struct Record {
    /// The revision that `bounds` belongs to.
    measured: Option<u64>,
    bounds: [DVec3; 2],
    has_components: bool,
    /// What the renderer holds.
    sent: Option<Version>,
    skin: Option<u64>,
    unseen_for: u32,
}

#[derive(Default)]
pub(crate) struct Chunks {
    /// One for each of the world's chunks.
    records: Vec<Record>,
    /// The chunks that the shot needs, with their distances, nearest first.
    needed: Vec<(usize, f64)>,
    /// Those of them that the renderer lacks, with the version that it should have.
    stale: Vec<(usize, Version)>,
    /// Buffers from earlier frames, which a frame between two ticks has no use for.
    spare: Vec<ChunkInstances>,
    degrees: Degrees,
}

impl Chunks {
    pub fn read(
        &mut self,
        world: &World,
        shot: &Shot,
        culler: &Culler,
        origin: DVec3,
        deadline: Option<Instant>,
        update: &mut ChunkUpdate,
    ) {
        self.measure(world);
        self.degrees.follow(world, shot.look.colouring);
        self.cull(culler, &mut update.evicted);
        (update.count, update.keeps_every_bar) = (self.records.len(), world.counts().bars <= FEW_BARS);
        self.find_stale(world, shot, origin, shot.detail_distance(update.keeps_every_bar));
        self.convert_stale(world, deadline, &mut update.changed);
        update.is_cut_short = update.changed.len() < self.stale.len();
        update.visible.clear();
        update.visible.extend(self.needed.iter().filter_map(|&(index, _)| {
            let record = &self.records[index];
            (record.sent?.origin == origin).then_some((index, record.bounds))
        }));
    }

    fn measure(&mut self, world: &World) {
        self.records.resize_with(world.chunks().len(), Record::default);
        for (record, chunk) in self.records.iter_mut().zip(world.chunks()) {
            if record.measured.replace(chunk.revision()) != Some(chunk.revision()) {
                let [low, high] = chunk.bounds().map(DVec3::from);
                (record.bounds, record.has_components) = ([low - MARGIN, high + MARGIN], chunk.has_components());
            }
        }
    }

    fn cull(&mut self, culler: &Culler, evicted: &mut Vec<usize>) {
        self.needed.clear();
        evicted.clear();
        for (index, record) in self.records.iter_mut().enumerate() {
            if culler.needs(record.bounds) {
                record.unseen_for = 0;
                self.needed.push((index, culler.distance_to(record.bounds)));
            } else if record.unseen_for < EVICT_AFTER {
                record.unseen_for += 1;
            } else if record.sent.take().is_some() {
                record.skin = None;
                evicted.push(index);
            }
        }
        self.needed.sort_by(|a, b| a.1.total_cmp(&b.1));
    }

    fn find_stale(&mut self, world: &World, shot: &Shot, origin: DVec3, detail_distance: f64) {
        let (colouring, models) = (shot.look.colouring, shot.look.models);
        let break_stretch = colouring.shows_loads().then_some(world.scene().solver.break_stretch);
        self.stale.clear();
        self.stale.extend(self.needed.iter().filter_map(|&(index, distance)| {
            let (record, share) = (&self.records[index], share_at(distance / detail_distance));
            let (tick, share) =
                if record.has_components { (break_stretch.map(|_| world.ticks()), 1.0) } else { (None, share) };
            let tick = tick.or(self.degrees.period);
            let wanted = Version { revision: record.measured?, origin, colouring, break_stretch, tick, models, share };
            (record.sent != Some(wanted)).then_some((index, wanted))
        }));
        // What has never been shown goes first, so that busy chunks nearby cannot starve it.
        self.stale.sort_by_key(|&(index, _)| self.records[index].sent.is_some());
    }

    fn convert_stale(&mut self, world: &World, deadline: Option<Instant>, changed: &mut Vec<ChunkInstances>) {
        let (ground, materials) = (Ground::of(world), Materials::of(world.scene()));
        // It keeps no more threads busy than the world was given.
        let is_limited = world.threads() < rayon::current_num_threads();
        let shortest_job = if is_limited { CHUNKS_AT_ONCE.div_ceil(world.threads()) } else { 1 };
        self.spare.extend(changed.drain(..).rev());
        for stale in self.stale.chunks(CHUNKS_AT_ONCE) {
            let done = changed.len();
            changed.resize_with(done + stale.len(), || self.spare.pop().unwrap_or_default());
            stale.par_iter().zip(&mut changed[done..]).with_min_len(shortest_job).for_each(
                |(&(index, version), instances)| {
                    instances.index = index;
                    let chunk = world.chunk(index).expect("it was just measured");
                    let colours = Colours::new(chunk, version.colouring, &materials, &self.degrees);
                    convert_skin(chunk, &colours, version, self.records[index].skin, instances);
                    convert(chunk, &ground, &colours, version, instances);
                },
            );
            for (&(index, version), instances) in stale.iter().zip(&changed[done..]) {
                (self.records[index].sent, self.records[index].skin) =
                    (Some(version), instances.skin.as_ref().map(|it| it.id));
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        // They dwindle, so that the memory held follows the amount of change.
        self.spare.drain(..self.spare.len().div_ceil(16));
    }
}

/// The share of bars to keep at a multiple of the detail distance: the inverse square, so that bars per pixel stay
/// level, rounded up to a power of two. The shader fades bars out by the exact figure.
fn share_at(remoteness: f64) -> f32 {
    0.5f32.powi((2.0 * remoteness.max(1.0).log2()) as i32)
}

fn is_framing(part: Part) -> bool {
    matches!(
        part,
        Part::Frame | Part::Truss | Part::Trunk | Part::Limb | Part::Crossarm | Part::Wire | Part::Foundation
    )
}

/// `held` is the skin that the renderer has for this chunk.
fn convert_skin(chunk: Chunk<'_>, colours: &Colours, version: Version, held: Option<u64>, out: &mut ChunkInstances) {
    out.skin = chunk.skin_id().filter(|_| version.models == Models::Faces).map(|id| {
        let bars = chunk.bars().take_while(|_| version.colouring != Colouring::Natural);
        let colours: HashMap<_, _> = bars.map(|bar| (bar.id, colours.of(&bar))).collect();
        // Shards have no thickness, so each lies at a height of its own, where it flickers with nothing.
        let lift = |pose: &SkinPose| {
            if chunk.has_components() { 0.0 } else { 0.01 + 0.03 * f32::from(pose.loose) * boxes::rank(pose.bar) }
        };
        let piece =
            |pose: SkinPose| PiecePose::new(&pose, version.origin, lift(&pose), colours.get(&pose.bar).copied());
        SkinUpdate {
            id,
            skin: (held != Some(id)).then(|| chunk.skin()).flatten(),
            pieces: chunk.skin_poses().map(piece).collect(),
        }
    });
}

fn convert(chunk: Chunk<'_>, ground: &Ground, colours: &Colours, version: Version, out: &mut ChunkInstances) {
    let Version { origin, colouring, models, share, .. } = version;
    out.boxes.clear();
    out.triangles.clear();
    out.components.clear();
    if let Some(components) = chunk.components() {
        let colours = (colouring != Colouring::Natural)
            .then(|| Vec::from_iter(chunk.bars().map(|bar| (bar.id, colours.of(&bar)))));
        let is_shown = |it: &Component| if models == Models::Faces { !it.hidden } else { is_framing(it.part) };
        let colour = |it: &Component| colours.as_ref().map(|all| all[(it.id.bar() - all[0].0) as usize].1);
        return components.filter(is_shown).for_each(|it| match it.skinned && out.skin.is_some() {
            true => out.components.add_shade(&it, origin, ground),
            false => out.components.add(&it, origin, ground, colour(&it)),
        });
    }
    let paint = |bar: &Bar| Paint::new(colours.of(bar), colouring.into());
    let kept = chunk.bars().filter(|bar| boxes::rank(bar.id) < share && models.shows(bar.role));
    out.boxes.extend(kept.map(|bar| BoxInstance::bar(&bar, origin, paint(&bar))));
    out.triangles.extend(chunk.faces().take_while(|_| models == Models::Faces && out.skin.is_none()).map(|face| {
        let paint = match colouring {
            Colouring::Natural => Paint::new(palette::bytes(face.colour), colouring.into()),
            _ => paint(&face.bar),
        };
        TriangleInstance::new(&face, origin, ground, paint)
    }));
}
