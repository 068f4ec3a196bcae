//! Adding structures to a running world, and taking them away.

use super::{World, new_solver};
use crate::{
    Error, Result,
    build::{BuildContext, build},
    model::{Model, NextIds, StructureRanges},
    scene::{Action, Command, Script, Structure},
    solver::{self, State, Tick},
    support::executor::Workers,
};

impl World {
    /// The ids of the structures, in the order of [`Scene::structures`](crate::Scene::structures) in [`World::scene`].
    ///
    /// A scene's own are numbered from 0, and an id is never given to another.
    pub fn structures(&self) -> impl ExactSizeIterator<Item = u32> {
        self.model.structures.iter().map(|part| part.id)
    }

    /// Builds a structure now, and returns its id. Its bars get ids after all those used so far, up to a limit of 2³⁰
    /// in a world's life. On an error the world is unchanged.
    ///
    /// ```
    /// use tornado_sim::{Scene, World, scene::{Form, Lattice, Structure}};
    ///
    /// let mut world = World::new(&Scene::default())?;
    /// let mut block = Structure::new(Form::Lattice(Lattice::default()));
    /// block.at = [50.0, 0.0, 0.0];
    /// let id = world.add_structure(&block)?;
    /// world.run(10);
    /// world.remove_structure(id)?;
    /// assert_eq!(world.counts().bars, 0);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn add_structure(&mut self, structure: &Structure) -> Result<u32> {
        let id = self.model.next_ids.structure;
        self.command(Command::Act(Action::AddStructure(Box::new(structure.clone())))).map(|()| id)
    }

    pub(super) fn add_structure_now(&mut self, structure: &Structure) -> Result<()> {
        self.executor.clone().run(|workers| {
            let mut more = build(&self.scene.with_only(structure), self.model.next_ids, self.yard(workers), &|_| ())?;
            let fitting = solver::fit_substeps(&mut more.islands, &self.scene, workers);
            self.fitting_substeps = self.fitting_substeps.max(fitting);
            let calm = Tick::calm(&self.scene, &more.islands, &self.land, self.shared_substeps(), self.level, workers);
            let states = first_states(calm, self.is_reference);
            self.take_in(more, &states, structure, workers);
            Ok(())
        })
    }

    /// Adds what a structure has built, with its islands in these states.
    pub(super) fn take_in(&mut self, more: Model, states: &[State], structure: &Structure, workers: Workers) {
        let (first, first_assembly) = (self.model.islands.len(), self.model.assemblies.len());
        more.warnings.iter().for_each(|warning| self.notices.add(self.ticks, warning.clone()));
        self.note_roster();
        self.archive.note_new_structure();
        self.model.extend(more);
        self.scene.structures.push(structure.clone());
        if states.is_empty() {
            return self.follow_new_assemblies(first_assembly);
        }
        self.solver.add(&self.model.islands, first, &|index| states[index - first].clone(), workers);
        self.release_unanchored(first..self.model.islands.len());
    }

    pub(super) fn yard(&self, workers: Workers) -> BuildContext<'_> {
        BuildContext { land: &self.land, resolver: &self.resolver, towns: &[], workers, trial: super::trial::stands }
    }

    /// Takes a structure away, with all its debris. Other bars keep their ids.
    pub fn remove_structure(&mut self, id: u32) -> Result<()> {
        self.command(Command::Act(Action::RemoveStructure { id }))
    }

    pub(super) fn remove_structure_now(&mut self, id: u32) -> Result<()> {
        let holdings = find_structure(&self.model, id)?;
        let gone = holdings.islands.clone();
        let islands = &self.model.islands;
        let splits = |index: usize| self.solver.state(islands, index).points.len() - islands[index].points();
        self.split_points -= gone.clone().map(splits).sum::<usize>() as u64;

        self.executor.run(|workers| self.solver.remove(islands, gone.clone(), workers));
        self.debris.remove(holdings.bars.clone(), &self.land);
        self.note_roster();
        self.store_away(holdings);
        self.archive.tidy();
        let islands = &mut self.model.islands;
        self.fitting_substeps = self.executor.run(|workers| solver::fit_substeps(islands, &self.scene, workers));
        self.follow_lost_islands();
        Ok(())
    }

    pub(super) fn follow_lost_islands(&mut self) {
        self.epoch = super::new_epoch();
        self.debris.follow_structures();
        self.verdicts = Default::default();
        self.gauges.keep_only(&self.model);
    }

    /// Builds the structures that there are at the point that `script` has reached. `None` if the take cannot tell.
    pub(super) fn rebuild_model(&self, script: &Script) -> Result<Option<(Model, Vec<Structure>)>> {
        let Some((opening, changes)) = self.script.structure_changes_until(script) else { return Ok(None) };
        opening.validate()?;
        self.executor.run(|workers| {
            let yard = self.yard(workers);
            let (mut model, mut structures) =
                (build(opening, NextIds::default(), yard, &|_| ())?, opening.structures.clone());
            for (action, settings) in changes {
                action.check(&settings)?;
                let (more, structure) = match action {
                    Action::AddStructure(it) => (build(&settings.with_only(it), model.next_ids, yard, &|_| ())?, it),
                    Action::AddCopy(it) => (self.prepare(it, &settings)?.copy(it, model.next_ids, yard)?.0, it),
                    &Action::RemoveStructure { id } => {
                        let holdings = find_structure(&model, id)?;
                        structures.remove(holdings.place);
                        model.remove_structure(holdings);
                        continue;
                    }
                    _ => continue,
                };
                model.extend(more);
                structures.push(Structure::clone(structure));
            }
            Ok(Some((model, structures)))
        })
    }
}

/// The states in which the islands of a `calm` tick arrive in a running world.
pub(super) fn first_states(calm: Tick, is_plain: bool) -> Vec<State> {
    let islands = calm.islands;
    if !islands.iter().any(|island| island.is_physical()) {
        return islands.iter().map(State::on_arrival).collect();
    }
    let mut apart = new_solver(islands, is_plain, &|_| (), calm.workers);
    solver::settle(&mut *apart, calm);
    (0..islands.len()).map(|index| apart.state(islands, index)).collect()
}

fn find_structure(model: &Model, id: u32) -> Result<StructureRanges> {
    model.find_structure(id).ok_or_else(|| Error::input(format!("there is no structure with the id {id}")))
}
