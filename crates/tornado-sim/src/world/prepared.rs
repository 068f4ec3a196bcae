//! Building a structure once, away from any world, and placing copies of it.

use super::{Options, World, structures::first_states};
use crate::{
    Error, Result,
    build::{BuildContext, Template, build, build_copy},
    contact::Land,
    lanes::Level,
    model::{Model, NextIds, RigidTransform},
    scene::{Action, Command, Scene, Structure},
    solver::{self, State},
    support::{executor::Workers, files::Resolver, floats::StandardFloats},
};
use std::sync::Arc;

/// A world keeps so many of those that it has placed, so that playing its take again does not build them again.
const MOST_KEPT: usize = 32;

/// A structure that has been built, and is ready for [`World::place`]. It is cheap to clone, and any thread may make one.
#[derive(Clone)]
pub struct Prepared(Arc<Original>);

struct Original {
    /// Of this one structure, at the origin.
    scene: Scene,
    template: Template,
    /// By island.
    states: Vec<State>,
    fitting_substeps: u32,
}

fn at_origin(structure: &Structure) -> Structure {
    Structure { at: [0.0; 3], yaw: 0.0, id: None, ..structure.clone() }
}

impl Prepared {
    /// Does all the slow work of adding a structure to a world of this scene: reading its files, bracing it, and letting it
    /// settle. Its `at`, `yaw` and `id` are not used.
    pub fn new(scene: &Scene, structure: &Structure, options: &Options) -> Result<Self> {
        let (_floats, structure) = (StandardFloats::enter(), at_origin(structure));
        Action::AddCopy(structure.clone().into()).check(scene)?;
        let (resolver, (level, _)) = (Resolver::new(options.files.clone()), Level::choose(options.simd)?);
        options.executor()?.run(|workers| Self::build(scene.with_only(&structure), &resolver, level, workers))
    }

    fn build(scene: Scene, resolver: &Resolver, level: Level, workers: Workers) -> Result<Self> {
        let yard = BuildContext { land: &Land::default(), resolver, towns: &[], workers, trial: super::trial::stands };
        let mut model = build(&scene, NextIds::default(), yard, &|_| ())?;
        let fitting_substeps = solver::fit_substeps(&mut model.islands, &scene, workers);
        let substeps = solver::shared_substeps(&scene, fitting_substeps);
        let states =
            first_states(solver::Tick::calm(&scene, &model.islands, yard.land, substeps, level, workers), false);
        Ok(Self(Arc::new(Original { scene, template: Template::new(model), states, fitting_substeps })))
    }

    /// What is allowed but probably not meant, such as a model's missing texture.
    pub fn warnings(&self) -> &[String] {
        &self.0.template.model.warnings
    }

    /// Whether it is this structure, wherever that stands, under these settings.
    fn is_of(&self, structure: &Structure, settings: &Scene) -> bool {
        let Structure { form, material, .. } = &self.0.scene.structures[0];
        (form, material) == (&structure.form, &structure.material)
            && self.0.scene.for_building() == settings.for_building()
    }

    pub(super) fn copy(
        &self,
        structure: &Structure,
        first: NextIds,
        yard: BuildContext,
    ) -> Result<(Model, RigidTransform)> {
        build_copy(&self.0.scene.with_only(structure), &self.0.template, first, yard)
    }
}

impl World {
    /// Adds a copy of a structure at a place, turned by `yaw` degrees, and returns its id. This is like
    /// [`World::add_structure`], but has little left to do. All copies are alike, down to their weak spots.
    ///
    /// If the world's seed, gravity, sleep, solver or materials are not those that it was prepared with, it is built again,
    /// once. On uneven ground a model stands on the highest ground under it.
    ///
    /// ```
    /// use tornado_sim::{Options, Prepared, Scene, World, scene::{Form, House, Structure}};
    ///
    /// let scene = Scene::latest();
    /// let mut world = World::new(&scene)?;
    /// let house = Structure::new(Form::House(House::default()));
    /// let worker = std::thread::spawn(move || Prepared::new(&scene, &house, &Options::default()));
    /// let house = worker.join().unwrap()?;
    /// for lot in 0..10 {
    ///     world.place(&house, [30.0 * f64::from(lot), 0.0, 0.0], 90.0)?;
    /// }
    /// assert_eq!(world.building_count(), 10);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn place(&mut self, prepared: &Prepared, at: [f64; 3], yaw: f64) -> Result<u32> {
        let (id, structure) =
            (self.model.next_ids.structure, Structure { at, yaw, ..prepared.0.scene.structures[0].clone() });
        if prepared.is_of(&structure, &self.scene) {
            self.keep(prepared.clone());
        }
        self.command(Command::Act(Action::AddCopy(structure.into()))).map(|()| id)
    }

    fn keep(&mut self, prepared: Prepared) {
        self.prepared.retain(|other| !Arc::ptr_eq(&other.0, &prepared.0));
        self.prepared.truncate(MOST_KEPT - 1);
        self.prepared.insert(0, prepared);
    }

    /// One that the world has kept, or else a new one.
    pub(super) fn prepare(&self, structure: &Structure, settings: &Scene) -> Result<Prepared> {
        if !structure.at.iter().chain([&structure.yaw]).all(|number| number.abs() <= 1e7) {
            let (at, yaw) = (structure.at, structure.yaw);
            return Err(Error::input(format!(
                "a structure's place and yaw must be from -1e7 to 1e7, not {at:?} and {yaw}"
            )));
        }
        if let Some(kept) = self.prepared.iter().find(|prepared| prepared.is_of(structure, settings)) {
            return Ok(kept.clone());
        }
        Action::AddCopy(structure.clone().into()).check(settings)?;
        let scene = settings.with_only(&at_origin(structure));
        self.executor.run(|workers| Prepared::build(scene, &self.resolver, self.level, workers))
    }

    pub(super) fn add_copy_now(&mut self, structure: &Structure) -> Result<()> {
        let prepared = self.prepare(structure, &self.scene)?;
        let (more, placing) = prepared.copy(structure, self.model.next_ids, self.yard(Workers::Serial))?;
        let Original { template: Template { model, .. }, states, fitting_substeps, .. } = &*prepared.0;
        let states =
            Vec::from_iter(states.iter().zip(&model.islands).map(|(state, island)| state.placed(island, placing)));
        self.fitting_substeps = self.fitting_substeps.max(*fitting_substeps);
        self.take_in(more, &states, structure, Workers::Serial);
        self.keep(prepared);
        Ok(())
    }
}
