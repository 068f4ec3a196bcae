//! The log of a world's commands: the scene's keys, and the calls made while it runs.
//!
//! A world's state is a function of its opening scene, this log and the tick alone.

mod command;
mod glide;
mod history;
mod listing;
mod live;
mod pending;
mod play;
mod record;
mod saved;
mod steering;
mod target;

pub(crate) use command::{Action, Assignment, Command, Edit, Entry};
pub use listing::TimedKey;
pub(super) use play::first_fault;
pub(crate) use saved::Encoding;
pub(crate) use steering::Steering;
pub(crate) use target::{Focus, Target};

use super::Scene;
use crate::Result;
use glide::Tween;
use history::{History, Mark};
use pending::Pending;

#[derive(Default)]
pub(crate) struct Script {
    /// `None` once the log no longer tells the whole run.
    history: Option<History>,
    /// For one that a checkpoint has just given: the seal of its history, and its place there.
    past: Option<(u64, Mark)>,
    pending: Pending,
    glides: Vec<Tween>,
}

impl Script {
    /// The script, and the settings before any key.
    pub fn new(scene: &Scene) -> Result<(Self, Scene)> {
        let mut settings = scene.clone();
        let mut log: Vec<_> =
            std::mem::take(&mut settings.keys).into_iter().map(Entry::from_key).collect::<Result<_>>()?;
        log.sort_by_key(Entry::tick);
        Ok((
            Self { history: Some(History::new(settings.clone(), [])), pending: Pending::new(log), ..Self::default() },
            settings,
        ))
    }

    /// The files of the structures that the log adds.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let adds = |entry: &&Entry| matches!(entry.command, Command::Act(Action::AddStructure(_) | Action::AddCopy(_)));
        Scene {
            keys: self.played().into_iter().chain(self.pending.iter()).filter(adds).map(Entry::to_key).collect(),
            ..Scene::default()
        }
        .files()
    }

    /// In the order of time. Without a history, these are not kept.
    fn played(&self) -> Vec<&Entry> {
        self.history.as_ref().map_or_else(Vec::new, |history| history.entries(history.head))
    }

    fn played_count(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.head.count as usize)
    }
}
