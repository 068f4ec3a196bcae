//! Adding a running world's calls to the log, and turning the log back into a scene.

use super::{
    Command, Entry, Script,
    command::{overlap, tornado_of},
};
use crate::{
    Error, Result,
    scene::{Scene, tables::MOST_KEYS},
};

impl Script {
    /// Keeps an entry that has just been carried out, before which there were so many `tornadoes`. It takes the place
    /// of the later edits that would undo it or lose their tornado.
    pub fn record(&mut self, entry: Entry, tornadoes: usize, settings: &Scene) {
        let mut later = self.log.split_off(self.played);
        match &entry.command {
            Command::Edit(edit) => {
                let subject = edit.subject();
                let renumbered = tornado_of(&subject).filter(|_| settings.tornadoes.len() != tornadoes);
                let is_outdated = |other: &str| {
                    overlap(other, &subject)
                        || renumbered.zip(tornado_of(other)).is_some_and(|(first, own)| own >= first)
                };
                later.retain(|later| !matches!(&later.command, Command::Edit(edit) if is_outdated(&edit.subject())));
            }
            Command::Act(_) if !settings.conventions().has_action_keys => self.opening = None,
            Command::Act(_) => {}
        }
        self.log.push(entry);
        if self.opening.is_none() || self.log.len() + later.len() > MOST_KEYS {
            (self.opening, self.log) = (None, Vec::new());
        }
        self.played = self.log.len();
        self.log.append(&mut later);
    }

    /// Gives up the take, and forgets what has been played.
    pub fn stop_recording(&mut self) {
        self.opening = None;
        self.log.drain(..std::mem::take(&mut self.played));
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
        let (played, later) = self.log.split_at(self.played);
        let possible = later.iter().filter(|entry| script.rehearse(entry, &mut settings).is_ok());
        Ok(Scene { keys: played.iter().chain(possible).map(Entry::to_key).collect(), ..opening.clone() })
    }

    /// Takes the entries still to come from `other`, if that began with the ones that have been played here.
    pub fn continue_as(&mut self, other: Self) {
        if self.opening.is_some() && other.opening.is_some() && other.log.starts_with(&self.log[..self.played]) {
            self.log = other.log;
        }
    }
}
