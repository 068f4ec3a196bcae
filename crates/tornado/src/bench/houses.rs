//! What houses cost while a storm wrecks them, with all their debris.

use std::f64::consts::TAU;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;
use tornado_sim::{DamageState, Scene, Simd, TICK_SECONDS, World};

use super::{Plan, Table, least_times, options, quantile};

pub const CASE: (&str, &str) = ("houses", "A wide EF4 that crosses 300 houses in 30 s, and wrecks most of them");

const STORM: &str = "version = 2
solver.kind = 'physical'
[[tornado]]
model = 'vortex'
ef = 4
core_radius = 120
funnel.cubes = 0
path = { kind = 'waypoints', points = [[-330, 0], [2000, 0]], speed = 22 }
";
const HOUSES: u32 = 300;
const TICKS: usize = 1500;
/// A tick is set against so many around it, once the storm has formed.
const WINDOW: usize = 21;
const FORMING_TICKS: usize = 100;

#[derive(Serialize)]
pub struct Row {
    footprints: &'static str,
    threads: usize,
    tick_seconds: f64,
    /// The most that a tick takes, as a multiple of the median of those around it.
    spike: f64,
    /// The share that have lost at least their roofs.
    wrecked: f64,
    pieces: usize,
}

/// Spread evenly from 0 to 1, differently for each `kind`.
fn share(house: u32, kind: u32) -> f64 {
    (f64::from(house + 1) * f64::from(kind + 2).cbrt()).fract()
}

fn rectangle(house: u32) -> String {
    format!("length = {}\nwidth = {}", 10.0 + 6.0 * share(house, 1), 7.0 + 3.0 * share(house, 2))
}

/// From five to eight corners, around about the same area.
fn polygon(house: u32) -> String {
    let count = 5 + house % 4;
    let corner = |index: u32| {
        let ((sin, cos), radius) =
            ((TAU * f64::from(index) / f64::from(count)).sin_cos(), 5.0 + 3.0 * share(8 * house + index, 3));
        [radius * cos, radius * sin]
    };
    format!("footprint = {:?}", Vec::from_iter((0..count).map(corner)))
}

fn estate(footprint: fn(u32) -> String) -> tornado_sim::Result<Scene> {
    let house = |index: u32| {
        let [x, z] = [24.0 * f64::from(index / 15) - 230.0, 26.0 * f64::from(index % 15) - 120.0];
        format!(
            "[[structure]]\nkind = 'house'\nat = [{x}, 0, {z}]\nyaw = {}\n{}\n",
            360.0 * share(index, 0),
            footprint(index)
        )
    };
    Scene::from_toml(&(STORM.to_owned() + &String::from_iter((0..HOUSES).map(house))))
}

pub fn measure(plan: &Plan) -> Result<Vec<Row>, Failure> {
    let scenes = [("rectangles", estate(rectangle)?), ("all different", estate(polygon)?)];
    let setups =
        Vec::from_iter(scenes.iter().flat_map(|scene| plan.threads.iter().map(move |&threads| (scene, threads))));
    let merge = |a: Run, b: Run| Run { times: least_times(a.times, b.times), ..a };
    let runs = plan.repeated(CASE.0, &setups, |&((_, scene), threads)| wreck(scene, threads), merge)?;
    Ok(setups.into_iter().zip(runs).map(|(((footprints, _), threads), run)| run.row(footprints, threads)).collect())
}

struct Run {
    /// By tick.
    times: Vec<f64>,
    wrecked: f64,
    pieces: usize,
}

impl Run {
    fn row(self, footprints: &'static str, threads: usize) -> Row {
        let Self { times, wrecked, pieces } = self;
        let spikes =
            times[FORMING_TICKS..].windows(WINDOW).map(|near| near[WINDOW / 2] / quantile(&mut near.to_vec(), 0.5));
        let (tick_seconds, spike) = (times.iter().sum::<f64>() / TICKS as f64, spikes.fold(0.0, f64::max));
        Row { footprints, threads, tick_seconds, spike, wrecked, pieces }
    }
}

fn wreck(scene: &Scene, threads: usize) -> Result<Run, Failure> {
    let mut world = World::with_options(scene, &options(Simd::Auto, threads))?;
    let mut time = |_| {
        let started = Instant::now();
        world.step();
        started.elapsed().as_secs_f64()
    };
    let times = Vec::from_iter((0..TICKS).map(&mut time));
    let is_wrecked =
        |state| matches!(state, DamageState::RoofGone | DamageState::OuterWallsDown | DamageState::AllWallsDown);
    Ok(Run {
        times,
        wrecked: world.damage().iter().filter(|house| is_wrecked(house.state)).count() as f64 / f64::from(HOUSES),
        pieces: world.fragments().len(),
    })
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells = |row: &Row| {
        vec![
            row.footprints.to_owned(),
            row.threads.to_string(),
            format!("{:.2}", row.tick_seconds * 1e3),
            format!("{:.0}", f64::from(HOUSES) * TICK_SECONDS / row.tick_seconds),
            format!("{:.1}×", row.spike),
            format!("{:.0}%", 100.0 * row.wrecked),
            row.pieces.to_string(),
        ]
    };
    Table {
        headings: &["Houses", "Threads", "ms a tick", "Real time", "Spike", "Wrecked", "Pieces"],
        word_columns: 1,
        rows: rows.iter().map(cells).collect(),
        key: "Real time: how many such houses it holds. Spike: the slowest tick, against the median of those around it.",
    }
}
