//! Saving a world, and taking it up again.

use super::{Options, World, weather::Weather};
use crate::{
    Error, Result,
    bodies::{SavedBodies, SavedExtras},
    contact::{Land, Relief},
    debris::SavedDebris,
    error::ensure_sound,
    model::{Lot, Model},
    scene::{Scene, Script},
    snapshot::{
        BARS, BODIES, BODY_EXTRAS, CUBES, DEBRIS, DESIGNS, GROUND, GUSTS, LEADS, LOTS, PLAN, RAPIER, SCENE, Sections,
        TIME, Writer, bars,
        designs::SavedDesigns,
        model::{SavedModel, fingerprint},
        records::{SavedGauges, SavedRelief, restore_all, save_all},
    },
    solver::fit_substeps,
    support::{executor::Workers, floats::StandardFloats, time::Backlog},
    wind::{Lead, SavedSwarm, Swarm},
};
use serde::{Deserialize, Serialize};
use std::path::Path;

const MOST_BYTES: u64 = 64 << 30;

/// A file format: its fields and their order must never change.
#[derive(Serialize, Deserialize)]
struct Time {
    ticks: u64,
    breaks: u64,
    /// Of the model that the state belongs to.
    fingerprint: u64,
    /// And of the ground and the walls.
    land: u64,
}

/// The sections that say when a snapshot was taken, and under which settings.
struct Moment {
    time: Time,
    script: Script,
    settings: Scene,
}

impl Moment {
    fn read(sections: &Sections) -> Result<Self> {
        let time: Time = sections.record(TIME)?;
        ensure_sound(time.ticks < 1 << 53 && time.breaks < 1 << 53, "its clock is impossible")?;
        let (script, settings) = Script::restore(sections.get(SCENE)?, time.ticks)?;
        Ok(Self { time, script, settings })
    }
}

fn read_model(sections: &Sections, workers: Workers) -> Result<Model> {
    let designs: SavedDesigns = sections.record_if_any(DESIGNS)?.unwrap_or_default();
    designs.restore(sections.record::<SavedModel>(PLAN)?.restore()?, workers)
}

impl World {
    /// The whole world, as the bytes of a `.snapshot` file. It needs no other file, and resumes to the very bits of
    /// the unbroken run on any threads and SIMD.
    ///
    /// ```
    /// use tornado_sim::{Options, Scene, World};
    ///
    /// let mut world = World::new(&Scene::open("town")?)?;
    /// world.run(300);
    /// let mut resumed = World::from_snapshot(&world.snapshot(), &Options::default())?;
    /// world.run(100);
    /// resumed.run(100);
    /// assert_eq!(resumed.hash(), world.hash());
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        let mut writer = self.write_state(true);
        writer.record(PLAN, &SavedModel::new(&self.model));
        if let Some(designs) = SavedDesigns::new(&self.model) {
            writer.record(DESIGNS, &designs);
        }
        writer.record(LOTS, &save_all(&self.model.lots));
        writer.record(GROUND, &self.land.relief.as_ref().map(SavedRelief::new));
        writer.finish()
    }

    /// A snapshot without the ground, the walls and the plans of the buildings: smaller and quicker, but only for [`World::restore`].
    pub fn checkpoint(&self) -> Vec<u8> {
        self.write_state(false).finish()
    }

    /// Takes up a world where [`World::snapshot`] left it.
    ///
    /// If another version of Rapier wrote its bodies, [`World::notices`] says that their last bits may differ.
    pub fn from_snapshot(bytes: &[u8], options: &Options) -> Result<Self> {
        let _floats = StandardFloats::enter();
        let sections = Sections::read(bytes)?;
        if sections.find(PLAN).is_none() {
            return Err(Error::input("this is a checkpoint, which has no buildings; save a whole snapshot instead"));
        }
        let mut moment = Moment::read(&sections)?;
        let relief = sections.record::<Option<SavedRelief>>(GROUND)?.map(SavedRelief::restore).transpose()?;
        ensure_sound(relief.is_some() == moment.settings.ground.is_some(), "its ground is not its scene's")?;
        moment.script.replace_heights(&mut moment.settings, || relief.as_ref().map(Relief::rows).unwrap_or_default());
        let land = Land::with_relief(&moment.settings, relief);
        let mut world = Self::build(&moment.settings, land, options, |yard| read_model(&sections, yard.workers))?;
        world.take_up(&sections, moment)?;
        Ok(world)
    }

    /// Like [`World::from_snapshot`], from a file.
    pub fn open_snapshot(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        Self::from_snapshot(&options.files.read(path, MOST_BYTES)?, options).map_err(|error| error.in_file(path))
    }

    /// Goes back or forward to a snapshot or a checkpoint of the same ground and walls. The settings and
    /// [`World::take`] go with it, and a chunk's revision changes unless its bars have not. On an error the world is
    /// unchanged.
    ///
    /// A checkpoint must be of the structures that are there now, unless the take tells how those came and went. They
    /// are then all built again, from their files, which takes as long as making the world did.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.swap_in(bytes).map(drop)
    }

    /// Restores, and returns the script that was there.
    pub(super) fn swap_in(&mut self, bytes: &[u8]) -> Result<Script> {
        let _floats = StandardFloats::enter();
        let sections = Sections::read(bytes)?;
        let mut moment = Moment::read(&sections)?;
        if sections.find(PLAN).is_none() {
            let is_of_now = moment.time.fingerprint == fingerprint(&self.model);
            let owner = self.script.opening().filter(|_| !is_of_now).unwrap_or(&self.scene);
            moment.script.put_back_bulk(&mut moment.settings, &self.scene, &owner.structures);
        } else if let Some(ground) = &self.scene.ground {
            moment.script.replace_heights(&mut moment.settings, || ground.heights.clone());
        }
        self.take_up(&sections, moment)
    }

    fn write_state(&self, is_whole: bool) -> Writer {
        let (mut writer, fingerprint) = (Writer::new(), fingerprint(&self.model));
        writer.record(
            TIME,
            &Time { ticks: self.ticks, breaks: self.break_count, fingerprint, land: self.land.fingerprint },
        );
        writer.section(SCENE, |bytes| bytes.extend(self.script.save(&self.scene, is_whole).bytes()));
        writer.section(BARS, |bytes| {
            self.executor.run(|workers| bars::write(&*self.solver, &self.model.islands, bytes, workers))
        });
        writer.record(CUBES, &self.weather.swarms.iter().map(Swarm::save).collect::<Vec<_>>());
        writer.record(GUSTS, &SavedGauges::new(&self.gauges));
        writer.record(BODIES, &self.bodies.save());
        if let Some(extras) = self.bodies.save_extras() {
            writer.record(BODY_EXTRAS, &extras);
        }
        if self.scene.conventions().travels_when_led {
            writer.record(LEADS, &self.weather.leads);
        }
        if self.has_debris() {
            writer.record(DEBRIS, &SavedDebris::new(&self.debris));
        }
        if let Some(engine) = self.bodies.save_engine() {
            writer.record(RAPIER, &engine);
        }
        writer
    }

    /// Checks everything before it changes anything, and returns the script that was there.
    fn take_up(&mut self, sections: &Sections, Moment { time, script, settings }: Moment) -> Result<Script> {
        if time.land != self.land.fingerprint {
            return Err(Error::input("this snapshot is of other ground or walls; open it as a world of its own"));
        }
        let mut other_plan = self.other_plan(sections, time.fingerprint, &script)?;
        let model @ Model { islands, structures, .. } = other_plan.as_ref().unwrap_or(&self.model);
        ensure_sound(structures.len() == settings.structures.len(), "its scene has other structures than its plan")?;
        let suits_solver = islands.iter().all(|island| island.dynamics.kind() == settings.solver.kind);
        ensure_sound(suits_solver, "its scene has another solver than its plan")?;
        let states = bars::read(sections.get(BARS)?, islands)?;
        let swarms = SavedSwarm::restore_all(sections.record(CUBES)?, &settings.tornadoes)?;
        let leads: Vec<Lead> = sections.record_if_any(LEADS)?.unwrap_or_default();
        ensure_sound(leads.iter().all(Lead::is_sound), "its tornadoes' travel is impossible")?;
        let lots: Option<Vec<Lot>> = sections.record_if_any(LOTS)?.map(restore_all);
        let gauges = sections.record_if_any::<SavedGauges>(GUSTS)?.unwrap_or_default().restore();
        ensure_sound(lots.as_deref().is_none_or(Lot::are_sound) && gauges.is_sound(), "its gauges are impossible")?;
        let debris = sections.record_if_any::<SavedDebris>(DEBRIS)?.map(|saved| saved.restore(model)).transpose()?;
        let mut bodies: SavedBodies = sections.record(BODIES)?;
        bodies.add_extras(sections.record_if_any::<SavedExtras>(BODY_EXTRAS)?.unwrap_or_default());
        let mut bodies = bodies.restore(sections.find(RAPIER), &settings, &self.land, time.ticks)?;

        // The version decides which islands can share a tile.
        let is_repacked = other_plan.is_some() || settings.version != self.scene.version;
        let islands = &mut other_plan.as_mut().unwrap_or(&mut self.model).islands;
        if is_repacked {
            self.fitting_substeps = self.executor.run(|workers| fit_substeps(islands, &settings, workers));
        }
        let state_of = |index: usize| states[index].state(&islands[index]);
        self.executor.run(|workers| match is_repacked {
            true => self.solver.replace(islands, &state_of, workers),
            false => self.solver.rewind(islands, &|index| states[index].is_at_start(), &state_of, workers),
        });
        (self.notices, self.scene, self.bodies) = (std::mem::take(&mut bodies.notices), settings, bodies);
        (self.ticks, self.break_count) = (time.ticks, time.breaks);
        (self.weather, self.backlog) = (Weather::resume(&self.scene, swarms, leads, self.ticks), Backlog::default());
        self.split_points = states.iter().map(|state| state.split_points()).sum();
        self.recent_breaks.clear();
        self.pending_breaks.clear();
        self.recent_impacts.clear();
        self.recent_impulses.clear();
        self.debris.become_like(debris.unwrap_or_default(), &self.land, self.method());
        if let Some(plan) = other_plan {
            self.model = plan;
        }
        if is_repacked {
            self.follow_lost_islands();
        }
        self.gauges = gauges;
        if let Some(lots) = lots {
            self.model.lots = lots;
        }
        Ok(std::mem::replace(&mut self.script, script))
    }

    /// The snapshot's model, unless it is this world's.
    fn other_plan(&self, sections: &Sections, wanted: u64, script: &Script) -> Result<Option<Model>> {
        if wanted == fingerprint(&self.model) {
            return Ok(None);
        }
        if sections.find(PLAN).is_none() {
            let may_differ_by_log = script.has_changed_structures() || self.script.has_changed_structures();
            let rebuilt = if may_differ_by_log { self.rebuild_model(script)? } else { None };
            let other = "this checkpoint is of other buildings; only a whole snapshot can bring those back";
            return rebuilt.filter(|model| fingerprint(model) == wanted).map(Some).ok_or_else(|| Error::input(other));
        }
        let plan = self.executor.run(|workers| read_model(sections, workers))?;
        ensure_sound(fingerprint(&plan) == wanted, "its state is of other buildings than its plan")?;
        Ok(Some(plan))
    }
}
