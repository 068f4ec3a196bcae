//! The time of a frame, which should follow what is seen and not the size of the scene.

use std::time::Instant;

use clap::ValueEnum;
use glam::DVec3;
use serde::Serialize;
use tornado_export::Failure;
use tornado_export::words;
use tornado_render::{Camera, Capture, Frame, Gpu, Look, Quality, Renderer, Shot};
use tornado_sim::{Scene, World};

use super::{Plan, Table, quantile};
use crate::console;

pub const CASE: (&str, &str) = ("frames", "Drawing the town, and the same street in a small city and a huge one");

const SIZE: [u32; 2] = [1280, 720];
/// The first frames compile shaders and upload all that is in sight, and are not counted.
const WARM_UP: usize = 2;
const FRAMES: usize = 7;

struct Setup {
    name: &'static str,
    /// The city's bars, or nothing for the town.
    city: Option<&'static str>,
    quality: Quality,
}

#[derive(Serialize)]
pub struct Row {
    case: &'static str,
    device: String,
    quality: String,
    bars: u64,
    frame_seconds: f64,
}

pub fn measure(plan: &Plan) -> Result<Vec<Row>, Failure> {
    let gpu = match Gpu::headless() {
        Err(failure) if plan.cases.is_empty() => {
            console::remark(format_args!("Frames are not measured: {failure}"));
            return Ok(Vec::new());
        }
        gpu => gpu?,
    };
    let town = [Quality::Low, Quality::High].map(|quality| Setup { name: "town", city: None, quality });
    let streets = ["100_000", "10_000_000"].map(|bars| Setup {
        name: "street",
        city: Some(bars),
        quality: gpu.real_time_quality(),
    });
    let setups: Vec<_> = town.into_iter().chain(streets).collect();
    plan.best_of(CASE.0, &setups, |setup| time(setup, &gpu), |row| row.frame_seconds)
}

fn time(setup: &Setup, gpu: &Gpu) -> Result<Row, Failure> {
    let mut scene = Scene::open(if setup.city.is_some() { "city" } else { "town" })?;
    setup.city.map_or(Ok(()), |bars| scene.set("structure.0.bars", bars))?;
    let mut world = World::new(&scene)?;
    world.run(600);
    let shot = Shot { size: SIZE, look: Look { quality: setup.quality, ..Look::default() }, ..Shot::default() };
    let (mut renderer, mut capture, mut frame) = (Renderer::new(gpu, &shot)?, Capture::default(), Frame::default());
    let mut times = Vec::new();
    for number in 0..WARM_UP + FRAMES {
        world.step();
        capture.record_track(&world);
        let camera = if setup.city.is_some() { along_the_street(number) } else { Camera::of(&world, 1.0) };
        let started = Instant::now();
        capture.read(&world, &Shot { camera, ..shot }, None, &mut frame);
        renderer.picture(&frame, 1.0)?;
        times.push(started.elapsed().as_secs_f64());
    }
    Ok(Row {
        case: setup.name,
        device: gpu.name().to_owned(),
        quality: setup.quality.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default(),
        bars: world.counts().bars,
        frame_seconds: quantile(&mut times[WARM_UP..], 0.5),
    })
}

/// A few metres up, flying toward the middle of the city.
fn along_the_street(frame: usize) -> Camera {
    let target = DVec3::new(25.0, 5.0, 120.0 - 2.0 * frame as f64);
    Camera { target, distance: 20.0, yaw: 0.0, pitch: 0.0, ..Camera::default() }
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells = |row: &Row| {
        let milliseconds = format!("{:.1}", row.frame_seconds * 1e3);
        vec![row.case.to_owned(), row.device.clone(), row.quality.clone(), words::count(row.bars), milliseconds]
    };
    Table {
        headings: &["Case", "Device", "Quality", "Bars", "ms/frame"],
        word_columns: 3,
        rows: rows.iter().map(cells).collect(),
        key: "ms/frame: the median at 1280 × 720 while the storm blows, with the upload, and with reading the picture back.",
    }
}
