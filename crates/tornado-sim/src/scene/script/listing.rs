//! Timed keys as a timeline shows them.

use super::{Action, Command, Edit, Entry, Script};
use crate::{scene::Scene, support::time::seconds_at};

/// When a timed key acts, and on what.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct TimedKey {
    /// When it starts, in seconds.
    pub at: f64,
    /// How long it takes.
    pub over: f64,
    /// The setting that it changes, such as `camera.yaw`, or else what it does, such as `hold shed`.
    pub subject: String,
}

impl TimedKey {
    fn of(entry: &Entry) -> Self {
        let subject = match &entry.command {
            Command::Edit(edit @ Edit::RemoveTornado(_)) => format!("remove {}", edit.subject()),
            Command::Edit(edit) => edit.subject(),
            Command::Act(Action::Hold { name, is_held }) => {
                format!("{} {name}", if *is_held { "hold" } else { "release" })
            }
            Command::Act(Action::Cut { .. }) => "cut".into(),
            Command::Act(Action::Strike(_)) => "strike".into(),
            Command::Act(Action::Punch(_)) => "punch".into(),
            Command::Act(Action::AddStructure(_) | Action::AddCopy(_)) => "add_structure".into(),
            Command::Act(Action::RemoveStructure { .. }) => "remove_structure".into(),
            Command::Act(Action::AddBodies(_)) => "add_bodies".into(),
            Command::Act(Action::ChangeBody(_)) => "change_body".into(),
            Command::Act(Action::RemoveBody { .. }) => "remove_body".into(),
        };
        let over = if let Command::Edit(Edit::Set(it)) = &entry.command { it.over } else { None };
        Self { at: seconds_at(entry.tick()), over: over.unwrap_or(0.0), subject }
    }
}

impl Script {
    pub fn timed_keys(&self) -> impl Iterator<Item = TimedKey> {
        self.played().into_iter().chain(self.pending.iter()).map(TimedKey::of)
    }
}

impl Scene {
    /// Its timed keys, in the order written. [`Scene::set`] changes them, as `key.0` and so on.
    #[doc(hidden)]
    pub fn timed_keys(&self) -> impl Iterator<Item = TimedKey> {
        self.keys.iter().filter_map(|key| Entry::from_key(key.clone()).ok()).map(|entry| TimedKey::of(&entry))
    }
}
