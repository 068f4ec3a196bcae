//! What a game pays in each frame, stage by stage, on one thread.

use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;
use tornado_sim::{Feed, Scene, Simd, TICK_SECONDS, World};

use super::{Plan, Table, least_times, options, quantile};

pub const CASE: (&str, &str) = ("game", "A game's frame: 100 houses on hills, a steered EF3 and a driven car");

const LEVEL: &str = "version = 2
solver.kind = 'physical'
ground = { size = [600, 600], heights = [[0, 6, 0, 9], [8, 0, 10, 2], [0, 9, 1, 7], [5, 0, 8, 0]] }
tornado = [{ model = 'vortex', ef = 3, core_radius = 15, funnel.cubes = 0, path = { kind = 'still', centre = [-190, 0] } }]
structure = [{ kind = 'suburb', houses = 100, barns = 0, power_line = false }]
bodies = [{ sides = [4.4, 1.2, 1.8], kinematic = true, at = [-150, 1, 0] }]";
const FRAMES: u32 = 1000;
const RAYS: u32 = 20;
/// Of the tornado and the car, in m/s.
const SPEED: f64 = 12.0;

type Stage = fn(&mut Game) -> tornado_sim::Result<()>;
const STAGES: [(&str, Stage); 5] = [
    ("steering and driving", Game::steer),
    ("tick", Game::tick),
    ("20 rays", Game::aim),
    ("events", Game::listen),
    ("changed poses", Game::draw),
];

#[derive(Serialize)]
pub struct Row {
    stage: &'static str,
    median_seconds: f64,
    /// What 99 frames of 100 stay under.
    slow_seconds: f64,
}

struct Game {
    world: World,
    car: [f64; 3],
    feed: Feed,
}

impl Game {
    fn steer(&mut self) -> tornado_sim::Result<()> {
        let seconds = self.world.seconds();
        let [x, z] = [SPEED * seconds - 150.0, 10.0 * (seconds / 3.0).sin()];
        self.car = [x, self.world.ground_height([x, z]) + 0.8, z];
        self.world.steer_tornado(0, [x - 20.0, z], SPEED)?;
        self.world.move_body(0, self.car, [0.0, 0.0, 0.0, 1.0], TICK_SECONDS)
    }

    fn tick(&mut self) -> tornado_sim::Result<()> {
        self.world.step();
        Ok(())
    }

    fn aim(&mut self) -> tornado_sim::Result<()> {
        let [x, y, z] = self.car;
        (0..RAYS).try_for_each(|ray| {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(ray) / f64::from(RAYS)).sin_cos();
            self.world.cast_ray([x, y + 1.0, z], [cos, -0.02, sin], 100.0, |_| true).map(|hit| _ = black_box(hit))
        })
    }

    fn listen(&mut self) -> tornado_sim::Result<()> {
        self.world.breaks().iter().for_each(|event| _ = black_box(self.world.collider_of(event)));
        black_box(self.world.impacts());
        Ok(())
    }

    fn draw(&mut self) -> tornado_sim::Result<()> {
        self.feed.update(&self.world, 0.5, [0.0; 3])?;
        black_box(self.feed.poses());
        Ok(())
    }
}

pub fn measure(plan: &Plan) -> Result<Vec<Row>, Failure> {
    let merge = |a: Vec<_>, b| a.into_iter().zip(b).map(|(a, b)| least_times(a, b)).collect();
    let row = |(stage, mut times): (_, Vec<f64>)| Row {
        stage,
        median_seconds: quantile(&mut times, 0.5),
        slow_seconds: quantile(&mut times, 0.99),
    };
    let times = plan.repeated(CASE.0, &[()], |()| play(), merge)?.remove(0);
    Ok(STAGES.iter().map(|&(name, _)| name).chain(["whole frame"]).zip(times).map(row).collect())
}

/// The time of each frame, by stage and then as a whole.
fn play() -> Result<Vec<Vec<f64>>, Failure> {
    let world = World::with_options(&Scene::from_toml(LEVEL)?, &options(Simd::Auto, 1))?;
    let mut game = Game { world, car: [0.0; 3], feed: Feed::default() };
    game.draw()?;
    let mut times = vec![Vec::new(); STAGES.len() + 1];
    for _ in 0..FRAMES {
        let frame = Instant::now();
        for ((_, stage), times) in STAGES.iter().zip(&mut times) {
            let started = Instant::now();
            stage(&mut game)?;
            times.push(started.elapsed().as_secs_f64());
        }
        times[STAGES.len()].push(frame.elapsed().as_secs_f64());
    }
    Ok(times)
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells = |row: &Row| {
        let [median, slow] = [row.median_seconds, row.slow_seconds].map(|seconds| format!("{:.2}", seconds * 1e3));
        vec![row.stage.to_owned(), median, slow]
    };
    Table {
        headings: &["A game's frame", "Median ms", "Slow ms"],
        word_columns: 1,
        rows: rows.iter().map(cells).collect(),
        key: "Slow: what 99 frames of 100 stay under. All is on one thread.",
    }
}
