//! Rigid bodies: the time of a tick, and how much of it is ours and how much Rapier's.

use serde::Serialize;
use tornado_export::Failure;
use tornado_export::words;
use tornado_sim::{Scene, Simd, TICK_SECONDS, World};

use super::{Plan, Table, options, time_ticks};

pub const CASE: (&str, &str) =
    ("bodies", "From 1,000 to 10,000 rigid bodies in the arena, and 1,000 or 4,000 inside its vortex");

struct Setup {
    name: &'static str,
    /// Changes to the arena.
    settings: &'static [(&'static str, &'static str)],
    /// The ticks before those that are timed, and those that are.
    ticks: [u64; 2],
}

const SETUPS: [Setup; 5] = [
    Setup { name: "one pad", settings: &[], ticks: [0, 300] },
    Setup {
        name: "four pads",
        settings: &[("bodies.1.times", "[0]"), ("bodies.2.times", "[0]"), ("bodies.3.times", "[0]")],
        ticks: [0, 300],
    },
    Setup {
        name: "downpour",
        settings: &[("bodies.0.grid", "[20, 25, 20]"), ("bodies.0.spacing", "2")],
        ticks: [0, 200],
    },
    Setup {
        name: "in the vortex",
        settings: &[
            ("tornado.0.path", "{ kind = 'still', centre = [15, 15] }"),
            ("tornado.0.spiral.centres", "1"),
            ("bodies.0.at", "[15, 0.2, 15]"),
            ("bodies.0.spacing", "1"),
        ],
        ticks: [250, 150],
    },
    Setup {
        name: "four in the vortex",
        settings: &[
            ("tornado.0.path", "{ kind = 'still', centre = [15, 15] }"),
            ("tornado.0.spiral.centres", "1"),
            ("bodies.0", "{ shape = 'cube', size = 0.3, at = [15, 0.2, 15], grid = [10, 10, 10], spacing = 1 }"),
            ("bodies.1", "{ shape = 'sphere', size = 0.4, at = [15, 10.2, 15], grid = [10, 10, 10], spacing = 1 }"),
            ("bodies.2", "{ shape = 'cylinder', size = 0.5, at = [15.5, 0.7, 15.5], grid = [10, 10, 10] }"),
            ("bodies.3", "{ shape = 'capsule', size = 0.6, at = [15.5, 11, 15.5], grid = [10, 10, 10], spacing = 1 }"),
        ],
        ticks: [150, 50],
    },
];

#[derive(Serialize)]
pub struct Row {
    case: &'static str,
    threads: usize,
    bodies: u64,
    tick_seconds: f64,
    rapier_seconds: f64,
    /// The wind on the bodies, and keeping track of them.
    own_seconds: f64,
}

pub fn measure(plan: &Plan) -> Result<Vec<Row>, Failure> {
    let runs: Vec<_> =
        SETUPS.iter().flat_map(|setup| plan.threads.iter().map(move |&threads| (setup, threads))).collect();
    plan.best_of(CASE.0, &runs, |&(setup, threads)| time(setup, threads), |row| row.tick_seconds)
}

fn time(setup: &Setup, threads: usize) -> Result<Row, Failure> {
    let mut scene = Scene::open("arena")?;
    scene.set_all(setup.settings)?;
    let mut world = World::with_options(&scene, &options(Simd::Auto, threads))?;
    let [untimed, timed] = setup.ticks;
    world.run(untimed);
    let before = world.profile();
    let seconds = time_ticks(&mut world, timed);
    let after = world.profile();
    Ok(Row {
        case: setup.name,
        threads,
        bodies: world.counts().bodies,
        tick_seconds: seconds / timed as f64,
        rapier_seconds: (after.rapier_seconds - before.rapier_seconds) / timed as f64,
        own_seconds: (after.bodies_seconds - before.bodies_seconds) / timed as f64,
    })
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells = |row: &Row| {
        vec![
            row.case.to_owned(),
            row.threads.to_string(),
            words::count(row.bodies),
            format!("{:.2}", row.tick_seconds * 1e3),
            format!("{:.1}%", 100.0 * row.own_seconds / row.rapier_seconds),
            format!("{:.1}", TICK_SECONDS / row.tick_seconds),
        ]
    };
    Table {
        headings: &["Case", "Threads", "Bodies", "ms/tick", "Ours", "× real time"],
        word_columns: 1,
        rows: rows.iter().map(cells).collect(),
        key: "Ours: the time of the wind on the bodies and of keeping track of them, against that of Rapier's step.",
    }
}
