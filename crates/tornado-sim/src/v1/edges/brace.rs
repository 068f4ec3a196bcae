//! Hidden bars that tie a model's parts together and hold its shape in calm air, yet give way in a storm.
//!
//! Short braces, to each point's nearest neighbours, join parts that overlap. Long ones, to points picked at random
//! a little way off, stiffen the shell. Footings carry the weight down to the anchors. Too many make a lump that
//! never breaks, so a model starts with few, and gets more wherever it sags in a trial.

use glam::{DVec3, IVec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::{
    bars::{self, Ends},
    trial,
};
use crate::{
    model::Joint,
    support::{bounds::Bounds, executor::Workers, random::Random, sets::Sets},
};

/// Larger models are too slow to try, and so many random braces average out well enough without.
const MAX_TRIED_POINTS: usize = 15_000;
const MAX_TRIALS: usize = 12;
/// How far long braces go, as a share of the model's height.
const SPAN: f64 = 0.25;

/// How many braces each free point starts with.
struct Start {
    short: usize,
    long: f64,
    footings: f64,
}

const TRIED: Start = Start { short: 2, long: 0.0, footings: 0.03 };
const UNTRIED: Start = Start { short: 3, long: 1.0, footings: 0.5 };

struct Bracer<'a> {
    joints: &'a [Joint],
    anchors: Vec<u32>,
    everything: Grid,
    /// The anchors, seen from above.
    feet: Grid,
    random: Random,
    /// The model's own bars and the braces.
    bars: Vec<Ends>,
}

/// The model's own `edges` and the braces that they need under this gravity, in the order of solving.
pub(super) fn braced(joints: &[Joint], edges: &[Ends], gravity: f64, workers: Workers) -> Vec<Ends> {
    let free: Vec<u32> = (0..joints.len() as u32).filter(|&point| !joints[point as usize].anchored).collect();
    let mut bracer = Bracer::new(joints, edges);
    let is_tried = joints.len() <= MAX_TRIED_POINTS && !bracer.anchors.is_empty();
    let start = if is_tried { TRIED } else { UNTRIED };

    bracer.add_short(&free, start.short, workers);
    for &point in &free {
        bracer.add_long(point, start.long);
        bracer.add_footing(point, start.footings);
    }
    for peg in (0..joints.len() as u32).filter(|&point| joints[point as usize].peg) {
        // No peg is left idle.
        bracer.bars.push([peg, free.get(bracer.random.below(free.len().max(1))).copied().unwrap_or(0)]);
    }
    bracer.tie_down(&free);
    bars::put_in_order(&mut bracer.bars, workers);

    for round in (0..MAX_TRIALS).take_while(|_| is_tried) {
        let sagging = trial::sagging(joints, &bracer.bars, gravity);
        if sagging.is_empty() {
            break;
        }
        // At least a few points get a footing, and more in every round.
        let footings = (0.1 * (round * round) as f64).max(3.0 / sagging.len() as f64);
        for point in sagging {
            bracer.add_long(point, 0.1);
            bracer.add_footing(point, footings);
        }
        bars::put_in_order(&mut bracer.bars, workers);
    }
    bracer.bars
}

impl<'a> Bracer<'a> {
    fn new(joints: &'a [Joint], edges: &[Ends]) -> Self {
        let size = Bounds::around(joints.iter().map(|joint| joint.at)).size();
        let span = SPAN * size.y.max(size.max_element() / 100.0);
        let anchors: Vec<u32> = (0..joints.len() as u32).filter(|&point| joints[point as usize].anchored).collect();
        Self {
            joints,
            everything: Grid::new(span, joints.iter().map(|joint| joint.at).zip(0..)),
            feet: Grid::new(span, anchors.iter().map(|&anchor| (joints[anchor as usize].at.with_y(0.0), anchor))),
            anchors,
            // A model is braced alike whatever the scene's seed.
            random: Random::new(0),
            bars: edges.to_vec(),
        }
    }

    fn add_short(&mut self, points: &[u32], count: usize, workers: Workers) {
        let joints = self.joints;
        let tree = RTree::bulk_load(
            joints.iter().zip(0..).map(|(joint, i)| GeomWithData::new(joint.at.to_array(), i)).collect(),
        );
        let nearest = |&point: &u32| {
            let others = tree.nearest_neighbor_iter(&joints[point as usize].at.to_array()).skip(1);
            others.take(count).map(move |other| [point, other.data])
        };
        let runs = workers.map_runs(points.len(), |run| Vec::from_iter(points[run].iter().flat_map(nearest)));
        self.bars.extend(runs.into_iter().flatten());
    }

    fn add_long(&mut self, point: u32, chance: f64) {
        if self.random.between(0.0, 1.0) < chance {
            let other = self.everything.pick(self.joints[point as usize].at, &mut self.random);
            self.bars.extend(other.map(|other| [point, other]));
        }
    }

    /// With the given chance, braces a point to an anchor that is below it and off to one side.
    fn add_footing(&mut self, point: u32, chance: f64) {
        if self.anchors.is_empty() || self.random.between(0.0, 1.0) >= chance {
            return;
        }
        let at = self.joints[point as usize].at;
        let [x, z] = [at.x, at.z].map(|centre| centre + at.y * self.random.between(-1.0, 1.0));
        let foot = self.feet.pick(DVec3::new(x, 0.0, z), &mut self.random);
        self.bars.push([point, foot.unwrap_or_else(|| self.anchors[self.random.below(self.anchors.len())])]);
    }

    /// Gives footings to the parts that still hang from nothing.
    fn tie_down(&mut self, free: &[u32]) {
        let Some(&ground) = self.anchors.first() else { return };
        let mut parts = Sets::default();
        parts.reset(self.joints.len());
        for [a, b] in self.bars.iter().copied().chain(self.anchors.iter().map(|&anchor| [anchor, ground])) {
            parts.join(a, b);
        }
        for &point in free {
            if parts.root(point) != parts.root(ground) {
                self.add_footing(point, 1.0);
                parts.join(point, ground);
            }
        }
    }
}

/// Points in cubic cells.
struct Grid {
    edge: f64,
    /// For each cell, the cells around it that have points, itself among them.
    around: FxHashMap<IVec3, Vec<IVec3>>,
    cells: FxHashMap<IVec3, Vec<u32>>,
}

impl Grid {
    fn new(edge: f64, points: impl Iterator<Item = (DVec3, u32)>) -> Self {
        let mut grid = Self { edge, around: FxHashMap::default(), cells: FxHashMap::default() };
        for (at, point) in points {
            let cell = grid.cell(at);
            let members = grid.cells.entry(cell).or_default();
            if members.is_empty() {
                for step in (0..27).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9) - 1) {
                    grid.around.entry(cell + step).or_default().push(cell);
                }
            }
            members.push(point);
        }
        grid
    }

    fn cell(&self, at: DVec3) -> IVec3 {
        (at / self.edge).floor().as_ivec3()
    }

    /// A random point from around a place. A cell of fine detail counts no more than any other.
    fn pick(&self, at: DVec3, random: &mut Random) -> Option<u32> {
        let around = self.around.get(&self.cell(at))?;
        let members = &self.cells[&around[random.below(around.len())]];
        Some(members[random.below(members.len())])
    }
}
