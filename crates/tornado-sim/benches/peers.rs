//! Standing towers on one thread: our bars against the edges of Rapier's soft bodies.
//!
//! Run it with `cargo bench --bench peers`. Both sides get the same towers, one pass over the bars in a tick, no wind
//! and no sleep. Rapier gets every saving that it offers, and the best of several ways to group the towers.

use rapier3d::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};
use tornado_sim::{Bar, Options, Scene, Simd, TICK_SECONDS, World};

const BARS: u64 = 100_000;
const TOWERS_A_BODY: [usize; 4] = [1, 8, 32, 128];
const WARM_UP_TICKS: u64 = 100;
const TIMED_TICKS: u64 = 20;
const ROUNDS: usize = 5;
/// A tower stands if no point has moved by more than this share of its height.
const MOST_SAG: f64 = 0.05;

/// A tower's points, and its bars as pairs of them.
#[derive(Default)]
struct Tower {
    points: Vec<Vector>,
    edges: Vec<[u32; 2]>,
}

impl Tower {
    fn add(&mut self, bar: Bar) {
        let edge = bar.start.map(|end| {
            let at = Vector::from(end.map(|axis| axis as f32));
            self.points.iter().position(|&known| known == at).unwrap_or_else(|| {
                self.points.push(at);
                self.points.len() - 1
            }) as u32
        });
        self.edges.push(edge);
    }

    fn height(&self) -> f64 {
        self.points.iter().map(|point| point.y).fold(0.0, f32::max).into()
    }
}

struct Outcome {
    tick_seconds: f64,
    /// The furthest that a point has moved, as a share of its tower's height.
    sag: f64,
}

fn main() -> tornado_sim::Result<()> {
    let text = format!("version = 1\nsleep = false\n[[structure]]\nkind = 'city'\nbars = {BARS}");
    let scene = Scene::from_toml(&text)?;
    let mut towers: BTreeMap<u32, Tower> = BTreeMap::new();
    World::new(&scene)?.bars().for_each(|bar| towers.entry(bar.island).or_default().add(bar));
    let towers: Vec<Tower> = towers.into_values().collect();
    let bars: usize = towers.iter().map(|tower| tower.edges.len()).sum();
    println!("{} towers of {bars} bars, on one thread\n", towers.len());
    println!("{:<28}{:>10}{:>8}{:>16}", "", "ns a bar", "sag", "against Rapier");

    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("one thread");
    let theirs = TOWERS_A_BODY.map(|group| {
        (format!("Rapier, {group} towers a body"), pool.install(|| run_rapier(&towers, group, scene.gravity as f32)))
    });
    let best = theirs.iter().map(|(_, outcome)| outcome.tick_seconds).fold(f64::MAX, f64::min);
    let mut rows = Vec::from(theirs);
    for simd in Simd::available() {
        rows.push((format!("Tornado, SIMD {simd}"), run_tornado(&scene, &towers, simd)?));
    }
    for (name, Outcome { tick_seconds, sag }) in &rows {
        let (cost, percent, ratio) = (tick_seconds * 1e9 / bars as f64, sag * 100.0, best / tick_seconds);
        println!("{name:<28}{cost:>10.2}{percent:>7.2}%{ratio:>15.1}×");
    }
    assert!(rows.iter().all(|(_, outcome)| outcome.sag < MOST_SAG), "some towers did not stand");
    Ok(())
}

/// The time of a tick in the best round.
fn time(mut run: impl FnMut(u64)) -> f64 {
    run(WARM_UP_TICKS);
    let round = |_| {
        let start = Instant::now();
        run(TIMED_TICKS);
        start.elapsed().as_secs_f64() / TIMED_TICKS as f64
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

fn run_tornado(scene: &Scene, towers: &[Tower], simd: Simd) -> tornado_sim::Result<Outcome> {
    let mut options = Options::default();
    (options.threads, options.simd) = (Some(1), simd);
    let mut world = World::with_options(scene, &options)?;
    let tick_seconds = time(|ticks| world.run(ticks));
    let islands = Vec::from_iter(BTreeSet::from_iter(world.bars().map(|bar| bar.island)));
    let sags = world.bars().flat_map(|bar| {
        let tower = &towers[islands.partition_point(|&island| island < bar.island)];
        let moved = [0, 1].map(|end| glam::DVec3::from(bar.ends[end]).distance(bar.start[end].into()));
        moved.map(|moved| moved / tower.height())
    });
    Ok(Outcome { tick_seconds, sag: worst(sags) })
}

fn run_rapier(towers: &[Tower], group: usize, gravity: f32) -> Outcome {
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vector::new(0.0, -gravity, 0.0);
    let settings = &mut physics.integration_parameters;
    (settings.dt, settings.num_solver_iterations, settings.max_ccd_substeps) = (TICK_SECONDS as f32, 1, 0);
    (settings.soft_bodies.max_extra_substeps, settings.soft_bodies.resweep_strain) = (0, f32::MAX);
    let handles: Vec<_> = towers.chunks(group).map(|towers| physics.insert_soft_body(soft_body(towers))).collect();
    let tick_seconds = time(|ticks| (0..ticks).for_each(|_| physics.step()));
    let places = handles.iter().flat_map(|&handle| physics.soft_bodies[handle].particle_positions());
    let starts = towers.iter().flat_map(|tower| tower.points.iter().map(|&start| (start, tower.height())));
    let sags = places.zip(starts).map(|(at, (start, height))| f64::from(at.distance(start)) / height);
    Outcome { tick_seconds, sag: worst(sags) }
}

fn soft_body(towers: &[Tower]) -> SoftBodyBuilder {
    let (mut points, mut edges) = (Vec::new(), Vec::new());
    for tower in towers {
        edges.extend(tower.edges.iter().map(|edge| edge.map(|end| end + points.len() as u32)));
        points.extend(&tower.points);
    }
    let anchors: Vec<u32> = (0..).zip(&points).filter(|(_, at): &(_, &Vector)| at.y == 0.0).map(|(id, _)| id).collect();
    SoftBodyBuilder::new(points)
        .edges(edges)
        .pinned_particles(anchors)
        .no_surface_collider()
        .additional_solver_iterations(0)
        .additional_pgs_iterations(0)
        .linear_damping(0.6)
        .can_sleep(false)
}

/// A NaN counts as the worst.
fn worst(sags: impl Iterator<Item = f64>) -> f64 {
    sags.map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}
