//! Adding a running world's calls to the log, and turning the log back into a scene.

use super::{Command, Entry, Pending, Script, command::tornado_of};
use crate::{
    Error, Result,
    scene::{Scene, tables::MOST_KEYS},
};

impl Script {
    /// Keeps an entry that has just been carried out, before which there were so many `tornadoes`. It takes the place
    /// of the later edits that would undo it or lose their tornado.
    pub fn record(&mut self, entry: Entry, tornadoes: usize, settings: &Scene) {
        match &entry.command {
            Command::Edit(edit) => {
                let subject = edit.subject();
                let renumbered = tornado_of(&subject).filter(|_| settings.tornadoes.len() != tornadoes);
                self.pending.drop_edits_of(&subject, renumbered);
            }
            Command::Act(_) if !settings.conventions().has_action_keys => self.opening = None,
            Command::Act(_) => {}
        }
        self.played.push(entry);
        if self.opening.is_none() || self.played.len() + self.pending.iter().len() > MOST_KEYS {
            self.stop_recording();
        }
    }

    /// Gives up the take, and forgets what has been played.
    pub fn stop_recording(&mut self) {
        (self.opening, self.played) = (None, Vec::new());
    }

    /// The scene that plays this run from its start.
    pub fn take(&self, settings: &Scene) -> Result<Scene> {
        let Some(opening) = &self.opening else {
            let calls = ", or something was added, removed, cut or struck by a call, which only `version = 2` records";
            let calls = if settings.conventions().has_action_keys { "" } else { calls };
            return Err(Error::other(format!(
                "no scene can play this run: it has had over {MOST_KEYS} changes, or recording was stopped{calls}; save a snapshot instead"
            )));
        };
        let (mut script, mut settings) = (Self { glides: self.glides.clone(), ..Self::default() }, settings.clone());
        let possible = self.pending.iter().filter(|entry| script.rehearse(entry, &mut settings).is_ok());
        Ok(Scene { keys: self.played.iter().chain(possible).map(Entry::to_key).collect(), ..opening.clone() })
    }

    /// Takes the entries still to come from `other`, if that began with the ones that have been played here.
    pub fn continue_as(&mut self, other: Self) {
        let mut theirs = other.played.iter().chain(other.pending.iter());
        if self.opening.is_some() && other.opening.is_some() && self.played.iter().all(|own| theirs.next() == Some(own))
        {
            self.pending = Pending::new(Vec::from_iter(theirs.cloned()));
        }
    }
}
