//! Builds and steps the simulation on other threads. The simulation is handed back and forth, so nothing is shared.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use tornado_export::Failure;
use tornado_sim::{Options, World};

use crate::notice::Notice;
use crate::simulation::{Command, Simulation};

/// A world that is being built.
pub struct Build {
    /// The bits of the share that is done.
    progress: Arc<AtomicU64>,
    thread: JoinHandle<Result<Simulation, Failure>>,
}

impl Build {
    pub fn start(mut options: Options, build: impl FnOnce(Options) -> Result<World, Failure> + Send + 'static) -> Self {
        let progress = Arc::new(AtomicU64::new(0));
        let shared = progress.clone();
        options.progress = Some(Arc::new(move |share| shared.store(share.to_bits(), Ordering::Relaxed)));
        Self { progress, thread: std::thread::spawn(move || build(options).map(Simulation::new)) }
    }

    pub fn progress(&self) -> f32 {
        f64::from_bits(self.progress.load(Ordering::Relaxed)) as f32
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(self) -> Result<Simulation, Failure> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// Owns a simulation, which is either at hand or away with a batch of commands.
pub struct Worker {
    at_hand: Option<Box<Simulation>>,
    jobs: Sender<(Box<Simulation>, Vec<Command>)>,
    finished: Receiver<(Box<Simulation>, Option<Notice>)>,
}

impl Worker {
    pub fn new(simulation: Simulation) -> Self {
        let (jobs, inbox) = channel::<(Box<Simulation>, Vec<Command>)>();
        let (outbox, finished) = channel();
        std::thread::spawn(move || {
            for (mut simulation, commands) in inbox {
                let outcomes = commands.into_iter().map(|command| simulation.carry_out(command));
                let notice = outcomes.fold(None, |earlier, outcome| outcome.err().map(Notice::complaint).or(earlier));
                // Fails only once the window has no more use for this simulation.
                _ = outbox.send((simulation, notice));
            }
        });
        Self { at_hand: Some(Box::new(simulation)), jobs, finished }
    }

    /// Takes the simulation back if it finishes within `patience`, and returns what its commands had to say.
    pub fn collect(&mut self, patience: Duration) -> Option<Notice> {
        if self.at_hand.is_some() {
            return None;
        }
        let outcome = self.finished.recv_timeout(patience);
        assert!(!matches!(outcome, Err(RecvTimeoutError::Disconnected)), "the simulation's thread has stopped");
        let (simulation, notice) = outcome.ok()?;
        self.at_hand = Some(simulation);
        notice
    }

    pub fn at_hand(&self) -> Option<&Simulation> {
        self.at_hand.as_deref()
    }

    /// Sends the simulation off with the commands, which stay queued if it is still away.
    pub fn dispatch(&mut self, commands: &mut Vec<Command>) {
        if let Some(simulation) = self.at_hand.take_if(|_| !commands.is_empty()) {
            self.jobs.send((simulation, std::mem::take(commands))).expect("the worker lives as long as its channel");
        }
    }
}
