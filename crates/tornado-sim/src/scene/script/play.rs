//! Playing the log. Edits are carried out here, and actions by the world.

use super::{
    Action, Assignment, Command, Edit, Entry, Script, Steering, Target, Tween,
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
        self.pending.iter().next().filter(|entry| entry.tick() <= tick).cloned()
    }

    /// Moves past the entry that was due. One that could not be done leaves the log.
    pub fn pass(&mut self, was_done: bool) {
        if let Some((entry, history)) = self.pending.pop().filter(|_| was_done).zip(self.history.as_mut()) {
            history.push(entry);
        }
    }

    /// Carries out an edit whose time is `tick`. On an error nothing has changed.
    pub fn apply(&mut self, edit: &Edit, tick: u64, settings: &mut Scene) -> Result<()> {
        match edit {
            Edit::Set(assignment) => self.set(assignment, tick, settings),
            Edit::Steer(steering) => self.steer(steering, tick, settings),
            &Edit::RemoveTornado(index) => self.remove_tornado(index, settings),
        }
    }

    /// Moves whatever is gliding to where it is at `tick`, and returns what that is.
    pub fn glide(&mut self, settings: &mut Scene, tick: u64) -> Vec<Target> {
        let targets = self.glides.iter().map(|glide| glide.target).collect();
        self.glide_only(settings, tick, |_| true);
        targets
    }

    fn glide_only(&mut self, settings: &mut Scene, tick: u64, is_wanted: impl Fn(Target) -> bool) {
        self.glides.retain(|glide| !is_wanted(glide.target) || glide.apply(settings, tick as f64) < 1.0);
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
        let glide = Tween::begin(assignment, tick, settings)?;
        live::put(settings, &assignment.setting, glide.as_ref().map_or(&assignment.to, |glide| &glide.from))?;
        self.glides.retain(|glide| !overlap(&glide.setting, &assignment.setting));
        self.glides.extend(glide);
        Ok(())
    }

    fn steer(&mut self, steering: &Steering, tick: u64, settings: &mut Scene) -> Result<()> {
        let Some(tornado) = settings.tornadoes.get_mut(steering.tornado).filter(|_| steering.is_surely_allowed())
        else {
            return self.set(&steering.assignment(), tick, settings);
        };
        tornado.path = steering.path();
        self.glides.retain(|glide| !overlap(&glide.setting, &steering.setting()));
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
        for Tween { setting, target, .. } in &mut self.glides {
            if let Some(own) = tornado_of(setting).filter(|&own| own > index) {
                *setting = setting.replacen(&own.to_string(), &(own - 1).to_string(), 1);
                *target = Target::of(setting);
            }
        }
        Ok(())
    }

    /// The opening, and each addition or removal of a structure up to where `other` is, with the gravity, sleep and solver
    /// under which it was made. `None` if the history cannot tell, or no structure has come or gone.
    pub fn structure_changes_until<'a>(&'a self, other: &Self) -> Option<(&'a Scene, Vec<(&'a Action, Scene)>)> {
        let (opening, entries) = (&self.history.as_ref()?.opening, self.entries_until(other)?);
        let changes = |entry: &&Entry| matches!(&entry.command, Command::Act(action) if action.changes_structures());
        entries.iter().chain(&self.played()).find(|entry| changes(entry))?;
        let mut settings = opening.for_building();
        let (mut script, mut changes, mut last_tick) = (Self::default(), Vec::new(), None);
        for entry in entries {
            if last_tick.replace(entry.tick()) != Some(entry.tick()) {
                script.glide(&mut settings, entry.tick());
            }
            match &entry.command {
                Command::Edit(edit) if edit.target() == Target::NO_LIST => {
                    _ = script.apply(edit, entry.tick(), &mut settings)
                }
                Command::Act(action) if action.changes_structures() => changes.push((action, settings.clone())),
                _ => {}
            }
        }
        Some((opening, changes))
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
        // Other glides can wait until a key reads them.
        let target = key.set.as_deref().map_or(Target::NO_LIST, Target::of);
        script.glide_only(&mut settings, nearest_tick(key.at), |gliding| gliding.bears_on(target));
        let played = Entry::from_key(key.clone()).and_then(|entry| script.rehearse(&entry, &mut settings));
        played.err().map(|error| (index, error))
    })
}
