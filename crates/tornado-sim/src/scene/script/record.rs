//! Adding a running world's calls to the log, and turning the log back into a scene.

use super::{Command, Entry, History, Mark, Pending, Script, command::tornado_of};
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
            Command::Act(_) if !settings.conventions().has_action_keys => self.history = None,
            Command::Act(_) => {}
        }
        if let Some(history) = &mut self.history {
            history.push(entry);
        }
        if self.played_count() + self.pending.iter().len() > MOST_KEYS {
            self.stop_recording();
        }
    }

    /// Gives up the take, and forgets what has been played.
    pub fn stop_recording(&mut self) {
        self.history = None;
    }

    /// The scene that plays this run from its start.
    pub fn take(&self, settings: &Scene) -> Result<Scene> {
        let Some(History { opening, .. }) = &self.history else {
            let calls = ", or something was added, removed, cut or struck by a call, which only `version = 2` records";
            let calls = if settings.conventions().has_action_keys { "" } else { calls };
            return Err(Error::other(format!(
                "no scene can play this run: it has had over {MOST_KEYS} changes, or recording was stopped, or it was restored from another run's checkpoint{calls}; save a snapshot instead"
            )));
        };
        let (mut script, mut settings) = (Self { glides: self.glides.clone(), ..Self::default() }, settings.clone());
        let possible = self.pending.iter().filter(|entry| script.rehearse(entry, &mut settings).is_ok());
        Ok(Scene { keys: self.played().into_iter().chain(possible).map(Entry::to_key).collect(), ..opening.clone() })
    }

    /// Gives way to a script that has been restored, and hands it the history that it names. With `keeps_future`, that also
    /// takes over the entries that came after it here, if it is of this run.
    pub fn hand_over(&mut self, mut next: Self, keeps_future: bool) {
        let mark = next.past.map(|(_, mark)| mark).or(next.history.as_ref().map(|history| history.head));
        if let Some(future) = mark.filter(|_| keeps_future).and_then(|mark| self.entries_after(mark)) {
            next.pending = Pending::new(future);
        }
        if let Some((seal, mark)) = next.past.take() {
            let ahead = self.pending_until(mark).unwrap_or(0);
            next.history = self.history.take().filter(|history| history.seal == seal);
            next.history
                .iter_mut()
                .for_each(|it| self.pending.iter().take(ahead).for_each(|entry| it.push(entry.clone())));
            next.history.take_if(|history| !history.knows(mark));
            next.history.iter_mut().for_each(|history| history.head = mark);
        }
        *self = next;
    }

    /// How many of the entries to come would lead to `mark`.
    fn pending_until(&self, mark: Mark) -> Option<usize> {
        let head = self.history.as_ref()?.head;
        let count = mark.count.checked_sub(head.count)? as usize;
        (self.pending.iter().take(count).fold(head, Mark::after) == mark).then_some(count)
    }

    /// `None` unless the log, with what is to come, passes through `mark`.
    fn entries_after(&self, mark: Mark) -> Option<Vec<Entry>> {
        if let Some(count) = self.pending_until(mark) {
            return Some(self.pending.iter().skip(count).cloned().collect());
        }
        let history = self.history.as_ref()?;
        let undone = Vec::from_iter(history.back_from(history.head).take_while(|(own, _)| own.count > mark.count));
        let &(first, entry) = undone.last()?;
        (mark.after(entry) == first)
            .then(|| undone.iter().rev().map(|it| it.1).chain(self.pending.iter()).cloned().collect())
    }

    /// Those that `other` has played, if it names them in this history.
    pub(super) fn entries_until(&self, other: &Self) -> Option<Vec<&Entry>> {
        let (history, (_, mark)) =
            self.history.as_ref().zip(other.past).filter(|(own, (seal, _))| own.seal == *seal)?;
        match history.knows(mark) {
            true => Some(history.entries(mark)),
            false => {
                Some(self.played().into_iter().chain(self.pending.iter().take(self.pending_until(mark)?)).collect())
            }
        }
    }
}
