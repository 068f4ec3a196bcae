//! Adding structures to a running world, and taking them away.

use super::{World, new_solver};
use crate::{
    Error, Result,
    build::{Yard, build},
    model::{Holdings, Island, Model, NextIds},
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
            let (states, first) = (self.first_states(&more.islands, workers), self.model.islands.len());
            more.warnings.iter().for_each(|warning| self.notices.add(self.ticks, warning.clone()));
            self.model.extend(more);
            let islands = &self.model.islands;
            self.solver.add(islands, first, &|index| states(&islands[index], index - first), workers);
            self.scene.structures.push(structure.clone());
            self.release_unanchored(first..self.model.islands.len());
            Ok(())
        })
    }

    pub(super) fn yard(&self, workers: Workers) -> Yard<'_> {
        Yard { land: &self.land, resolver: &self.resolver, workers, trial: super::trial::stands }
    }

    /// Gives the state in which each of these newcomers arrives, by its place among them.
    fn first_states(&self, islands: &[Island], workers: Workers) -> impl Fn(&Island, usize) -> State + Sync + use<> {
        let mut settled = Vec::new();
        if islands.iter().any(Island::is_physical) {
            let mut apart = new_solver(islands, self.is_reference, &|_| (), workers);
            solver::settle(
                &mut *apart,
                Tick::calm(&self.scene, islands, &self.land, self.shared_substeps(), self.level, workers),
            );
            settled = (0..islands.len()).map(|index| apart.state(islands, index)).collect();
        }
        move |island, place| settled.get(place).cloned().unwrap_or_else(|| State::on_arrival(island))
    }

    /// Takes a structure away, with all its debris. Other bars keep their ids.
    pub fn remove_structure(&mut self, id: u32) -> Result<()> {
        self.command(Command::Act(Action::RemoveStructure { id }))
    }

    pub(super) fn remove_structure_now(&mut self, id: u32) -> Result<()> {
        let holdings = find_structure(&self.model, id)?;
        let (place, gone) = (holdings.place, holdings.islands.clone());
        let islands = &self.model.islands;
        let splits = |index: usize| self.solver.state(islands, index).points.len() - islands[index].points();
        self.split_points -= gone.clone().map(splits).sum::<usize>() as u64;

        self.executor.run(|workers| self.solver.remove(islands, gone.clone(), workers));
        self.debris.remove(holdings.bars.clone(), &self.land, self.method());
        self.model.remove_structure(holdings);
        let islands = &mut self.model.islands;
        self.fitting_substeps = self.executor.run(|workers| solver::fit_substeps(islands, &self.scene, workers));
        self.follow_lost_islands();
        self.scene.structures.remove(place);
        Ok(())
    }

    pub(super) fn follow_lost_islands(&mut self) {
        self.epoch = super::new_epoch();
        self.verdicts = Default::default();
        self.gauges.keep_only(&self.model);
    }

    /// Builds the structures that there are at the point that `script` has reached. `None` if it cannot tell.
    pub(super) fn rebuild_model(&self, script: &Script) -> Result<Option<Model>> {
        let Some(opening) = script.opening() else { return Ok(None) };
        opening.validate()?;
        self.executor.run(|workers| {
            let mut model = build(opening, NextIds::default(), self.yard(workers), &|_| ())?;
            for (action, settings) in script.structure_changes_in_context() {
                action.check(&settings)?;
                match action {
                    Action::AddStructure(structure) => {
                        let scene = settings.with_only(structure);
                        model.extend(build(&scene, model.next_ids, self.yard(workers), &|_| ())?);
                    }
                    &Action::RemoveStructure { id } => model.remove_structure(find_structure(&model, id)?),
                    _ => {}
                }
            }
            Ok(Some(model))
        })
    }
}

fn find_structure(model: &Model, id: u32) -> Result<Holdings> {
    model.find_structure(id).ok_or_else(|| Error::input(format!("there is no structure with the id {id}")))
}
