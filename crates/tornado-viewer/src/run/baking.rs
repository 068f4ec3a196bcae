//! Baking a take on another thread, while the window goes on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;

use tornado_export::Failure;
use tornado_export::bake::{self, Bake, Extras, Report, Settings};
use tornado_export::timing::Timing;
use tornado_sim::{Options, World};

use crate::run::simulation::Simulation;
use crate::ui::message::Message;

pub struct Baking {
    path: PathBuf,
    frames: u64,
    done: Arc<AtomicU64>,
    thread: JoinHandle<Result<Report, Failure>>,
}

impl Baking {
    /// Bakes as much of the take as has been played, with its camera and its storm.
    pub fn start(simulation: &Simulation, path: PathBuf, options: Options) -> Result<Self, Failure> {
        let (scene, ticks) = (simulation.world.take()?, simulation.latest_tick());
        if ticks == 0 {
            return Err(Failure::input("there is nothing to bake yet. Play as far as the bake is to go"));
        }
        let settings =
            Settings { extras: Extras { camera: true, ..Extras::default() }, has_storm: true, ..Settings::default() };
        let bake = Bake::new(&path, settings, simulation.world.files())?;
        let (timing, done) =
            (Timing::film(0.0, ticks, bake::USUAL_FPS, 1.0).with_last_moment(), Arc::new(AtomicU64::new(0)));
        let (frames, shared) = (timing.frames, done.clone());
        let thread = std::thread::spawn(move || {
            let mut world = World::with_options(&scene, &options)?;
            bake.run(&mut world, &timing, bake::USUAL_FPS, || _ = shared.fetch_add(1, Ordering::Relaxed))
        });
        Ok(Self { path, frames, done, thread })
    }

    pub fn progress(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / self.frames as f32
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(self) -> Message {
        match self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(report) if report.warnings.is_empty() => Message::saved(&self.path),
            Ok(report) => {
                Message::warnings(&[vec![format!("Saved {}", self.path.display())], report.warnings].concat())
            }
            Err(failure) => Message::error(failure),
        }
    }
}
