//! Adding structures to a running world, and taking them away.

use super::{World, new_solver};
use crate::{
    Error, Result,
    build::build,
    model::Island,
    scene::{Scene, Structure},
    solver::{self, Rules, State, Substepping},
};

impl World {
    /// The ids of the structures, in the order of [`Scene::structures`] in [`World::scene`].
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
        let next_ids = self.model.next_ids;
        let alone = self.scene.with_only(structure)?;
        let more = self.pool.install(|| build(&alone, next_ids, &self.land, &|_| ()))?;
        let fitting = self.pool.install(|| Substepping::substeps_for(&more.islands));
        self.fitting_substeps = self.fitting_substeps.max(fitting);

        let (states, first) = (self.first_states(&more.islands), self.model.islands.len());
        self.model.extend(more);
        let islands = &self.model.islands;
        self.pool.install(|| self.solver.add(islands, first, &|index| states(&islands[index], index - first)));
        self.scene.structures.push(structure.clone());
        self.script.interrupt(&self.scene);
        Ok(next_ids.structure)
    }

    /// Gives the state in which each of these newcomers arrives, by its place among them.
    fn first_states(&self, islands: &[Island]) -> impl Fn(&Island, usize) -> State + Sync + use<> {
        let mut settled = Vec::new();
        if islands.iter().any(|island| island.is_physical()) {
            let mut apart = self.pool.install(|| new_solver(islands, self.is_reference, self.level, &|_| ()));
            let (rules, substeps) = (Rules::of(&self.scene), self.substeps());
            self.pool.install(|| solver::settle(&mut *apart, islands, &self.land, rules, substeps));
            settled = (0..islands.len()).map(|index| apart.state(islands, index)).collect();
        }
        move |island, place| settled.get(place).cloned().unwrap_or_else(|| State::on_arrival(island))
    }

    /// Takes a structure away, with all its debris. Other bars keep their ids.
    pub fn remove_structure(&mut self, id: u32) -> Result<()> {
        let found = self.model.find_structure(id);
        let (place, gone) = found.ok_or_else(|| Error::input(format!("there is no structure with the id {id}")))?;
        let islands = &self.model.islands;
        let splits = |index: usize| self.solver.state(islands, index).points.len() - islands[index].points();
        self.split_points -= gone.clone().map(splits).sum::<usize>() as u64;

        self.pool.install(|| self.solver.remove(islands, gone.clone()));
        self.model.remove_structure(place, gone);
        self.follow_lost_islands();
        self.scene.structures.remove(place);
        self.script.interrupt(&self.scene);
        Ok(())
    }

    pub(super) fn follow_lost_islands(&mut self) {
        self.fitting_substeps = self.pool.install(|| Substepping::substeps_for(&self.model.islands));
        self.epoch = super::new_epoch();
        self.gauges.keep_only(&self.model.lots);
    }
}

impl Scene {
    /// These settings with no structure but this one, checked.
    fn with_only(&self, structure: &Structure) -> Result<Self> {
        let alone = Self { structures: vec![structure.clone()], ground: None, ..self.clone() };
        alone.validate().map(|()| alone)
    }
}
