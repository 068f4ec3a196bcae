//! What a run did to the scene, for the summary and the map. The cost follows the damage, not the size of the scene.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;
use tornado_sim::{Bar, Break, Chunk, Survey, TICK_SECONDS, World};

use crate::trail::Trails;
use crate::words;

const TIMELINE_BINS: u64 = 50;
/// A moving body that is this far clear of the ground is in the air, in metres.
const ALOFT: f64 = 1.0;

/// Notes kept while a run goes on.
pub struct Log {
    /// Each chunk's revision before the first tick, if the run began there.
    revisions: Vec<u64>,
    /// Each chunk's bounds when the run began.
    pub places: Vec<[[f64; 3]; 2]>,
    /// The ids of the structures that the run began with, until one comes or goes.
    structures: Option<Vec<u32>>,
    pub timeline: Timeline,
    pub trails: Trails,
}

/// The number of breaks in each of some equal spans of a run.
pub struct Timeline {
    pub ticks: Range<u64>,
    pub bins: Vec<u64>,
    first_break: Option<u64>,
}

/// The state that a run left the bars in.
#[derive(Default)]
pub struct Damage {
    torn_bars: u64,
    damaged_islands: BTreeSet<u32>,
    /// How far the furthest bar is from where it started, along the ground, in metres.
    furthest: f64,
}

impl Log {
    /// Starts the notes for a run of `ticks` more.
    pub fn new(world: &World, ticks: u64) -> Self {
        let revisions =
            if world.ticks() == 0 { world.chunks().map(|chunk| chunk.revision()).collect() } else { vec![] };
        let bins = vec![0; ticks.min(TIMELINE_BINS) as usize];
        let timeline = Timeline { ticks: world.ticks()..world.ticks() + ticks, bins, first_break: None };
        let mut trails = Trails::default();
        trails.record(world);
        let places = world.chunks().map(|chunk| chunk.bounds()).collect();
        Self { revisions, places, structures: Some(world.structures().collect()), timeline, trails }
    }

    /// Call this after every `World::run`.
    pub fn record(&mut self, world: &World) {
        self.timeline.record(world.breaks());
        self.trails.record(world);
        self.structures.take_if(|first| !world.structures().eq(first.iter().copied()));
    }

    /// Call this at the end. If structures came or went, the chunks are others: it finds their places, and says so.
    pub fn follow_structures(&mut self, world: &World) -> bool {
        let place = |chunk: Chunk| {
            let widen = |[low, high]: [DVec3; 2], at: [f64; 3]| [low.min(at.into()), high.max(at.into())];
            chunk.bars().flat_map(|bar| bar.start).fold([DVec3::MAX, DVec3::MIN], widen).map(Into::into)
        };
        if self.structures.is_none() {
            self.places = world.chunks().map(place).collect();
        }
        self.structures.is_none()
    }

    /// Whether a chunk's bars may be other than they were at the start of the scene.
    pub fn has_changed(&self, index: usize, chunk: Chunk) -> bool {
        self.revisions.get(index) != Some(&chunk.revision())
    }
}

impl Timeline {
    fn record(&mut self, breaks: &[Break]) {
        self.first_break = self.first_break.or(breaks.first().map(|first| first.tick));
        let (bins, ticks) = (self.bins.len() as u64, self.ticks.end - self.ticks.start);
        for split in breaks {
            self.bins[((split.tick - self.ticks.start) * bins / ticks) as usize] += 1;
        }
    }

    /// The breaks a second in each span.
    pub fn rates(&self) -> impl Iterator<Item = f64> {
        let (bins, ticks) = (self.bins.len() as u64, self.ticks.end - self.ticks.start);
        let first_tick = move |bin: u64| (bin * ticks).div_ceil(bins);
        let seconds = move |bin: u64| (first_tick(bin + 1) - first_tick(bin)) as f64 * TICK_SECONDS;
        self.bins.iter().zip(0..).map(move |(&breaks, bin)| breaks as f64 / seconds(bin))
    }

    pub fn peak_rate(&self) -> f64 {
        self.rates().fold(0.0, f64::max)
    }

    pub fn sparkline(&self) -> String {
        const BLOCKS: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let peak = self.peak_rate().max(f64::MIN_POSITIVE);
        self.rates().map(|rate| BLOCKS[(rate / peak * 8.0).ceil() as usize]).collect()
    }
}

impl Damage {
    pub fn assess(world: &World, log: &Log) -> Self {
        let changed: Vec<_> =
            world.chunks().enumerate().filter(|&(index, chunk)| log.has_changed(index, chunk)).collect();
        let of_chunk = |(_, chunk): (usize, Chunk)| chunk.bars().fold(Self::default(), Self::with_bar);
        changed.into_par_iter().map(of_chunk).reduce(Self::default, Self::merged)
    }

    /// The figures of the summary, each with its label.
    pub fn figures(&self, world: &World, log: &Log, survey: &Survey) -> Vec<(&'static str, String)> {
        let counts = world.counts();
        let mut figures = Vec::new();
        let has_bodies = counts.bodies > 0 || !world.scene().bodies.is_empty();
        if counts.bars + counts.breaks > 0 || !has_bodies {
            figures.push(("Breaks", words::count(counts.breaks)));
        }
        if let Some(tick) = log.timeline.first_break {
            // A resumed run knows only how many breaks came before it.
            let label = if log.timeline.bins.iter().sum::<u64>() < counts.breaks && log.timeline.ticks.start > 0 {
                "First new break"
            } else {
                "First break"
            };
            figures.push((label, format!("at {}", words::seconds(tick as f64 * TICK_SECONDS))));
        }
        if counts.bars > 0 {
            figures.extend([
                ("Bars torn off", words::share(self.torn_bars, counts.bars)),
                (
                    if survey.assemblies > 0 { "Structures damaged" } else { "Islands damaged" },
                    words::share(self.damaged_islands.len() as u64, survey.islands + survey.assemblies),
                ),
                awake(world),
                ("Furthest carried", words::metres((self.furthest * 1e3).round() / 1e3)),
            ]);
        }
        if has_bodies {
            let altitude = |[x, y, z]: [f64; 3]| y - world.ground_height([x, z]);
            let aloft = world
                .bodies()
                .filter(|body| body.awake && altitude(body.position) > ALOFT + f64::from(body.size))
                .count();
            figures.extend([
                ("Bodies", words::count(counts.bodies)),
                ("Bodies still awake", words::share(counts.awake_bodies, counts.bodies)),
                ("Bodies in the air", words::share(aloft as u64, counts.bodies)),
            ]);
        }
        figures
    }

    fn with_bar(mut self, bar: Bar) -> Self {
        if is_torn(&bar) {
            self.torn_bars += 1;
            self.damaged_islands.insert(bar.island);
        }
        self.furthest = self.furthest.max(carried(&bar));
        self
    }

    fn merged(mut self, other: Self) -> Self {
        self.torn_bars += other.torn_bars;
        self.damaged_islands.extend(other.damaged_islands);
        self.furthest = self.furthest.max(other.furthest);
        self
    }
}

/// Whether a bar has split from a joint.
pub fn is_torn(bar: &Bar) -> bool {
    bar.split.contains(&true)
}

/// How far a bar's middle is from where it started, along the ground.
pub fn carried(bar: &Bar) -> f64 {
    let middle = |[a, b]: [[f64; 3]; 2]| DVec3::from(a).midpoint(b.into()).with_y(0.0);
    middle(bar.ends).distance(middle(bar.start))
}

/// Debris has more pieces than it had bars, so with it there is no share to give.
fn awake(world: &World) -> (&'static str, String) {
    let counts = world.counts();
    match world.fragments().len() {
        0 => ("Bars still awake", words::share(counts.awake_bars, counts.bars)),
        _ => ("Bars and debris still awake", words::count(counts.awake_bars)),
    }
}
