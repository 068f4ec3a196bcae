//! The one way in which a world is changed: a command, from a call or from the log.

use super::World;
use crate::{
    Result,
    scene::{Action, Command, Edit, Entry, Target},
    solver::Rules,
    support::floats::StandardFloats,
};

impl World {
    /// Carries out a call, and logs it. On an error the world is unchanged.
    pub(super) fn command(&mut self, command: Command) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (entry, tornadoes) = (Entry::new(self.ticks, command), self.scene.tornadoes.len());
        self.perform(&entry)?;
        self.refit_bodies();
        self.script.record(entry, tornadoes, &self.scene);
        Ok(())
    }

    /// Brings the world up to the present tick in its log.
    pub(super) fn play_keys(&mut self) {
        let rules = Rules::of(&self.scene);
        let gliding = self.script.glide(&mut self.scene, self.ticks);
        if !gliding.is_empty() {
            self.follow_settings(rules, &gliding);
        }
        while let Some(entry) = self.script.due(self.ticks) {
            let outcome = self.perform(&entry);
            self.script.pass(outcome.is_ok());
            // An edit fails only if a later call has overruled it.
            if let (Err(error), Command::Act(_)) = (outcome, entry.command) {
                self.notices.add(self.ticks, format!("a key was passed over: {error}"));
            }
        }
        self.refit_bodies();
    }

    /// Makes the drops that are due as the settings now have them. Once is enough for a run of edits.
    fn refit_bodies(&mut self) {
        self.bodies.refit(&self.scene, self.ticks);
        self.notices.take_from(&mut self.bodies.notices);
    }

    fn perform(&mut self, entry: &Entry) -> Result<()> {
        match &entry.command {
            Command::Edit(edit) => self.edit(edit, entry.tick()),
            Command::Act(action) => self.act(action),
        }
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        // A copy is checked as it is prepared.
        if !matches!(action, Action::AddCopy(_)) {
            action.check(&self.scene)?;
        }
        self.refit_bodies();
        match action {
            &Action::Cut { bar } => self.cut_now(bar),
            Action::Strike(strike) => {
                self.strike_now(strike);
                Ok(())
            }
            Action::Punch(punch) => {
                self.punch_now(punch);
                Ok(())
            }
            Action::AddStructure(structure) => self.add_structure_now(structure),
            Action::AddCopy(structure) => self.add_copy_now(structure),
            &Action::RemoveStructure { id } => self.remove_structure_now(id),
            Action::AddBodies(bodies) => self.add_bodies_now(bodies),
            Action::ChangeBody(change) => self.change_body_now(change),
            &Action::RemoveBody { id } => self.remove_body_now(id),
            Action::Hold { name, is_held } => self.hold_now(name, *is_held),
        }
    }

    fn edit(&mut self, edit: &Edit, tick: u64) -> Result<()> {
        let rules = Rules::of(&self.scene);
        self.script.apply(edit, tick, &mut self.scene)?;
        if let &Edit::RemoveTornado(index) = edit {
            self.weather.remove(index);
        }
        self.follow_settings(rules, &[edit.target()]);
        Ok(())
    }

    /// Fits the state to the parts of the settings that have just changed.
    fn follow_settings(&mut self, before: Rules, targets: &[Target]) {
        if Rules::of(&self.scene) != before {
            self.executor.run(|workers| self.solver.wake_all(&self.model.islands, workers));
            self.debris.wake_all();
        }
        self.weather.follow(&self.scene, targets, self.ticks);
        self.bodies.follow(&self.scene, targets, self.ticks);
    }
}
