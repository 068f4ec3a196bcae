//! Keeping a building whole, for as long as a director wants.

use super::World;
use crate::{
    Error, Result,
    model::Assembly,
    scene::{Action, Command},
    support::text::{quoted, suggest},
};

impl World {
    /// Keeps every wind and blow from harming a house, a tree or the like, until [`World::release`]. `name` is the
    /// [`id`](crate::scene::Structure::id) of a structure, or the name of one of a model's [objects](World::model_objects).
    pub fn hold(&mut self, name: &str) -> Result<()> {
        self.command(Command::Act(Action::Hold { name: name.into(), is_held: true }))
    }

    /// Undoes [`World::hold`].
    pub fn release(&mut self, name: &str) -> Result<()> {
        self.command(Command::Act(Action::Hold { name: name.into(), is_held: false }))
    }

    pub(super) fn hold_now(&mut self, name: &str, is_held: bool) -> Result<()> {
        let ids = Vec::from_iter(self.named_assemblies().filter(|&(own, _)| own == name).map(|(_, it)| it.id()));
        if ids.is_empty() {
            let known = Vec::from_iter(itertools::Itertools::unique(self.named_assemblies().map(|(own, _)| own)));
            let hint = if known.is_empty() { "give its structure an `id`".into() } else { suggest(name, &known) };
            return Err(Error::input(format!("no house, tree or the like is called {}; {hint}", quoted(name))));
        }
        for id in ids {
            _ = if is_held { self.debris.held.insert(id) } else { self.debris.held.remove(&id) };
        }
        Ok(())
    }

    /// One may come under two names.
    fn named_assemblies(&self) -> impl Iterator<Item = (&str, &Assembly)> {
        let structures = self.model.structures.iter().zip(&self.scene.structures);
        let ids = structures.flat_map(|(record, it)| std::iter::repeat_n(it.id.as_deref(), record.assemblies as usize));
        ids.zip(&self.model.assemblies).flat_map(|(id, assembly)| {
            id.into_iter()
                .chain(assembly.design.skin.as_ref().map(|skin| skin.name()))
                .map(move |name| (name, assembly))
        })
    }
}
