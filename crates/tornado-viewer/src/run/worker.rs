//! Builds and steps the simulation on other threads. The simulation is handed back and forth, so nothing is shared.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use tornado_export::Failure;
use tornado_sim::{Options, World};

use crate::run::simulation::{Command, Simulation};
use crate::ui::message::Message;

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

/// Owns a simulation, which is either idle here or away with a list of commands.
pub struct Worker {
    idle: Option<Box<Simulation>>,
    jobs: Sender<(Box<Simulation>, Vec<Command>)>,
    finished: Receiver<(Box<Simulation>, Option<Message>)>,
}

impl Worker {
    pub fn new(simulation: Simulation) -> Self {
        let (jobs, inbox) = channel::<(Box<Simulation>, Vec<Command>)>();
        let (outbox, finished) = channel();
        std::thread::spawn(move || {
            for (mut simulation, commands) in inbox {
                let outcomes = commands.into_iter().map(|command| simulation.execute(command));
                let message = outcomes.fold(None, |earlier, outcome| outcome.err().map(Message::error).or(earlier));
                // Fails only once the window has no more use for this simulation.
                _ = outbox.send((simulation, message));
            }
        });
        Self { idle: Some(Box::new(simulation)), jobs, finished }
    }

    /// Gets the simulation back if it finishes within `timeout`, and returns what its commands had to say.
    pub fn collect(&mut self, timeout: Duration) -> Option<Message> {
        if self.idle.is_some() {
            return None;
        }
        let outcome = self.finished.recv_timeout(timeout);
        assert!(!matches!(outcome, Err(RecvTimeoutError::Disconnected)), "the simulation's thread has stopped");
        let (simulation, message) = outcome.ok()?;
        self.idle = Some(simulation);
        message
    }

    /// The simulation, once it is back, unless that takes over a second.
    pub fn wait(&mut self) -> Option<&Simulation> {
        self.collect(Duration::from_secs(1));
        self.idle()
    }

    pub fn idle(&self) -> Option<&Simulation> {
        self.idle.as_deref()
    }

    pub fn idle_mut(&mut self) -> Option<&mut Simulation> {
        self.idle.as_deref_mut()
    }

    /// Sends the simulation off with the commands, which stay queued if it is still away.
    pub fn dispatch(&mut self, commands: &mut Vec<Command>) {
        if let Some(simulation) = self.idle.take_if(|_| !commands.is_empty()) {
            self.jobs.send((simulation, std::mem::take(commands))).expect("the worker lives as long as its channel");
        }
    }
}
