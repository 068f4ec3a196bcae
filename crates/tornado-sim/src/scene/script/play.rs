//! Playing the log. Edits are carried out here, and actions by the world.

use super::{
    Action, Assignment, Command, Edit, Entry, Glide, Script,
    command::{overlap, tornado_of},
    live,
};
use crate::{
    Error, Result,
    scene::{Camera, Scene},
    support::time::nearest_tick,
};

impl Script {
    /// The next entry, if it is due by `tick`. Answer with [`Script::pass`].
    pub fn due(&self, tick: u64) -> Option<Entry> {
        self.log.get(self.played).filter(|entry| entry.tick() <= tick).cloned()
    }

    /// Moves past the entry that was due. One that could not be done leaves the log.
    pub fn pass(&mut self, was_done: bool) {
        if was_done {
            self.played += 1;
        } else {
            self.log.remove(self.played);
        }
    }

    /// Carries out an edit whose time is `tick`. On an error nothing has changed.
    pub fn apply(&mut self, edit: &Edit, tick: u64, settings: &mut Scene) -> Result<()> {
        match edit {
            Edit::Set(assignment) => self.set(assignment, tick, settings),
            &Edit::RemoveTornado(index) => self.remove_tornado(index, settings),
        }
    }

    /// Moves whatever is gliding to where it is at `tick`, and returns whether anything was.
    pub fn glide(&mut self, settings: &mut Scene, tick: u64) -> bool {
        let any = !self.glides.is_empty();
        self.glides.retain(|glide| glide.apply(settings, tick as f64) < 1.0);
        any
    }

    /// The camera at a moment between ticks.
    pub fn camera_at(&self, settings: &Scene, ticks: f64) -> Camera {
        let mut scratch = Scene { version: settings.version, camera: settings.camera.clone(), ..Scene::default() };
        for glide in self.glides.iter().filter(|glide| glide.setting.starts_with("camera")) {
            glide.apply(&mut scratch, ticks);
        }
        scratch.camera
    }

    fn set(&mut self, assignment: &Assignment, tick: u64, settings: &mut Scene) -> Result<()> {
        let glide = Glide::begin(assignment, tick, settings)?;
        live::put(settings, &assignment.setting, glide.as_ref().map_or(&assignment.to, |glide| &glide.from).clone())?;
        self.glides.retain(|glide| !overlap(&glide.setting, &assignment.setting));
        self.glides.extend(glide);
        Ok(())
    }

    fn remove_tornado(&mut self, index: usize, settings: &mut Scene) -> Result<()> {
        let (count, name) = (settings.tornadoes.len(), format!("tornado.{index}"));
        if index >= count {
            return Err(Error::input(format!(
                "cannot remove `{name}`: name one of the {count} tornadoes there are then, from `tornado.0`"
            )));
        }
        settings.tornadoes.remove(index);
        self.glides.retain(|glide| !overlap(&glide.setting, &name));
        for Glide { setting, .. } in &mut self.glides {
            if let Some(own) = tornado_of(setting).filter(|&own| own > index) {
                *setting = setting.replacen(&own.to_string(), &(own - 1).to_string(), 1);
            }
        }
        Ok(())
    }

    /// Each addition or removal of a structure so far, with the gravity, sleep and solver under which it was made.
    pub fn structure_changes_in_context(&self) -> Vec<(&Action, Scene)> {
        let Some(opening) = &self.opening else { return Vec::new() };
        let mut settings = Scene { structures: Vec::new(), walls: Vec::new(), ground: None, ..opening.clone() };
        let (mut script, mut changes, mut last_tick) = (Self::default(), Vec::new(), None);
        for entry in &self.log[..self.played] {
            if last_tick.replace(entry.tick()) != Some(entry.tick()) {
                script.glide(&mut settings, entry.tick());
            }
            match &entry.command {
                Command::Edit(edit) => _ = script.apply(edit, entry.tick(), &mut settings),
                Command::Act(action) if action.changes_structures() => changes.push((action, settings.clone())),
                Command::Act(_) => {}
            }
        }
        changes
    }

    /// Plays an entry with no world: an action is only checked.
    pub(super) fn rehearse(&mut self, entry: &Entry, settings: &mut Scene) -> Result<()> {
        match &entry.command {
            Command::Edit(edit) => self.apply(edit, entry.tick(), settings),
            Command::Act(action) => action.check(settings),
        }
    }
}

/// The first key that cannot be played, by its place in the scene's list.
pub(in crate::scene) fn first_fault(scene: &Scene) -> Option<(usize, Error)> {
    let mut keys: Vec<_> = scene.keys.iter().enumerate().collect();
    keys.sort_by_key(|(_, key)| nearest_tick(key.at));
    if keys.is_empty() {
        return None;
    }
    let (mut script, mut settings) = (Script::default(), Scene { keys: Vec::new(), ..scene.clone() });
    keys.into_iter().find_map(|(index, key)| {
        script.glide(&mut settings, nearest_tick(key.at));
        let played = Entry::from_key(key.clone()).and_then(|entry| script.rehearse(&entry, &mut settings));
        played.err().map(|error| (index, error))
    })
}
