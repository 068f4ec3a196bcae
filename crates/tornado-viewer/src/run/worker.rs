//! Builds and steps the simulation on other threads. The simulation is handed back and forth, so nothing is shared.
//!
//! The page has no threads. There all of the viewer runs in a worker of the browser's, and does this work at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use tornado_export::Failure;
use tornado_sim::{Options, World};

use crate::IS_PAGE;
use crate::run::simulation::{Command, Simulation};
use crate::ui::message::Message;

type Built = Result<Box<Simulation>, Failure>;

/// A world that is being built.
pub struct Build {
    /// The bits of the share that is done.
    progress: Arc<AtomicU64>,
    work: Work,
}

enum Work {
    Done(Built),
    Going(JoinHandle<Built>),
}

impl Build {
    pub fn start(mut options: Options, build: impl FnOnce(Options) -> Result<World, Failure> + Send + 'static) -> Self {
        let progress = Arc::new(AtomicU64::new(0));
        let shared = progress.clone();
        options.progress.get_or_insert(Arc::new(move |share| shared.store(share.to_bits(), Ordering::Relaxed)));
        let build = move || build(options).map(|world| Box::new(Simulation::new(world)));
        Self { progress, work: if IS_PAGE { Work::Done(build()) } else { Work::Going(std::thread::spawn(build)) } }
    }

    pub fn progress(&self) -> f32 {
        f64::from_bits(self.progress.load(Ordering::Relaxed)) as f32
    }

    pub fn is_finished(&self) -> bool {
        !matches!(&self.work, Work::Going(thread) if !thread.is_finished())
    }

    pub fn finish(self) -> Result<Simulation, Failure> {
        let built = match self.work {
            Work::Done(built) => built,
            Work::Going(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        };
        built.map(|simulation| *simulation)
    }
}

type Job = (Box<Simulation>, Vec<Command>);
type Outcome = (Box<Simulation>, Option<Message>);

fn carry_out((mut simulation, commands): Job) -> Outcome {
    let outcomes = commands.into_iter().map(|command| simulation.execute(command));
    let message = outcomes.fold(None, |earlier, outcome| outcome.err().map(Message::error).or(earlier));
    (simulation, message)
}

/// Owns a simulation, which is either idle here or away with a list of commands.
pub struct Worker {
    idle: Option<Box<Simulation>>,
    send: Box<dyn Fn(Job) + Send>,
    finished: Receiver<Outcome>,
}

impl Worker {
    pub fn new(simulation: Simulation) -> Self {
        let (outbox, finished): (Sender<Outcome>, _) = channel();
        // Sending fails only once the window has no more use for this simulation.
        let work = move |job| _ = outbox.send(carry_out(job));
        let send: Box<dyn Fn(Job) + Send> = if IS_PAGE {
            Box::new(work)
        } else {
            let (jobs, inbox) = channel();
            std::thread::spawn(move || inbox.into_iter().for_each(work));
            Box::new(move |job| jobs.send(job).expect("the worker lives as long as its channel"))
        };
        Self { idle: Some(Box::new(simulation)), send, finished }
    }

    /// Gets the simulation back if it finishes within `timeout`, and returns what its commands had to say.
    pub fn collect(&mut self, timeout: Duration) -> Option<Message> {
        if self.idle.is_some() {
            return None;
        }
        // Waiting takes the system's clock, which the page lacks.
        let outcome = if IS_PAGE { Ok(self.finished.try_recv().ok()?) } else { self.finished.recv_timeout(timeout) };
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
            (self.send)((simulation, std::mem::take(commands)));
        }
    }
}
