//! The log of a world's commands: the scene's keys, and the calls made while it runs.
//!
//! A world's state is a function of its opening scene, this log and the tick alone.

mod command;
mod glide;
mod live;
mod pending;
mod play;
mod record;
mod saved;
mod target;

pub(crate) use command::{Action, Assignment, Command, Edit, Entry};
pub(super) use play::first_fault;
pub(crate) use target::{Focus, Target};

use super::Scene;
use crate::Result;
use glide::Glide;
use pending::Pending;

#[derive(Clone, Default)]
pub(crate) struct Script {
    /// The settings at the start, with no keys. `None` once the log no longer tells the whole run.
    opening: Option<Scene>,
    /// In the order of time. Without an opening, these are not kept.
    played: Vec<Entry>,
    pending: Pending,
    glides: Vec<Glide>,
}

impl Script {
    /// The script, and the settings before any key.
    pub fn new(scene: &Scene) -> Result<(Self, Scene)> {
        let mut settings = scene.clone();
        let mut log: Vec<_> =
            std::mem::take(&mut settings.keys).into_iter().map(Entry::from_key).collect::<Result<_>>()?;
        log.sort_by_key(Entry::tick);
        Ok((Self { opening: Some(settings.clone()), pending: Pending::new(log), ..Self::default() }, settings))
    }

    /// The files of the structures that the log adds.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let adds = |entry: &&Entry| matches!(entry.command, Command::Act(Action::AddStructure(_)));
        Scene {
            keys: self.played.iter().chain(self.pending.iter()).filter(adds).map(Entry::to_key).collect(),
            ..Scene::default()
        }
        .files()
    }

    pub fn opening(&self) -> Option<&Scene> {
        self.opening.as_ref()
    }

    /// Whether the log tells of structures that have been added or removed since the opening.
    pub fn has_changed_structures(&self) -> bool {
        let changes = |entry: &Entry| matches!(&entry.command, Command::Act(action) if action.changes_structures());
        self.opening.is_some() && self.played.iter().any(changes)
    }
}
