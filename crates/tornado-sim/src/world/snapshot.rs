//! Saving a world, and taking it up again.

use super::{Options, World, archive::StructureArchive, weather::Weather};
use crate::{
    Break, Error, Result,
    bodies::{RigidBodies, SavedBodies, SavedExtras},
    contact::{Land, Relief},
    debris::{Debris, SavedDebris},
    error::ensure_sound,
    model::{Lot, Model},
    scene::{Encoding, Scene, Script, Structure},
    snapshot::{
        BARS, BODIES, BODY_EXTRAS, CUBES, DEBRIS, DESIGNS, FEATURES, GROUND, GUSTS, HELD, LEADS, LOTS, NAMES,
        PENDING_BREAKS, PLAN, RAPIER, SCENE, SCRIPT, SKINS, Sections, TIME, Writer, bars,
        designs::SavedDesigns,
        features::SavedFeatures,
        model::{SavedModel, fingerprint},
        records::{SavedGauges, SavedRelief, restore_all, save_all},
        skins::SavedSkins,
    },
    solver::fit_substeps,
    support::{executor::Workers, floats::StandardFloats, time::Backlog},
    wind::{Gauges, SavedSwarm, SteeredVelocity, Swarm},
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
    fn read(sections: &Sections, checked: Option<&Scene>) -> Result<Self> {
        let time: Time = sections.record(TIME)?;
        ensure_sound(time.ticks < 1 << 53 && time.breaks < 1 << 53, "its clock is impossible")?;
        let (script, settings) = match sections.find(SCRIPT) {
            Some(bytes) => Script::restore(bytes, Encoding::Cbor, time.ticks, checked)?,
            None => Script::restore(sections.get(SCENE)?, Encoding::Toml, time.ticks, None)?,
        };
        Ok(Self { time, script, settings })
    }
}

/// How the model that a state belongs to differs from the one that the solver and the debris know.
enum ModelChange {
    Same,
    /// The world's model has been changed to it.
    Recalled {
        has_other_islands: bool,
    },
    Other(Box<Model>),
}

fn read_model(sections: &Sections, workers: Workers) -> Result<Model> {
    let designs: SavedDesigns = sections.record_if_any(DESIGNS)?.unwrap_or_default();
    let skins: SavedSkins = sections.record_if_any(SKINS)?.unwrap_or_default();
    let features: SavedFeatures = sections.record_if_any(FEATURES)?.unwrap_or_default();
    features.restore(skins.restore(designs.restore(sections.record::<SavedModel>(PLAN)?.restore()?, workers)?)?)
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
        if let Some(skins) = SavedSkins::new(&self.model) {
            writer.record(SKINS, &skins);
        }
        if let Some(features) = SavedFeatures::new(&self.model) {
            writer.record(FEATURES, &features);
        }
        writer.record(LOTS, &save_all(&self.model.lots));
        if self.model.lots.iter().any(|lot| !lot.names.is_empty()) {
            writer.record(NAMES, &Vec::from_iter(self.model.lots.iter().map(|lot| &lot.names)));
        }
        writer.record(GROUND, &self.land.relief.as_ref().map(SavedRelief::new));
        writer.finish()
    }

    /// What has changed, without the ground, the walls and the plans of the buildings, and only for [`World::restore`]. Its
    /// size and its time follow the damage.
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
        let mut moment = Moment::read(&sections, None)?;
        let relief = sections.record::<Option<SavedRelief>>(GROUND)?.map(SavedRelief::restore).transpose()?;
        ensure_sound(relief.is_some() == moment.settings.ground.is_some(), "its ground is not its scene's")?;
        moment.script.replace_heights(&mut moment.settings, || relief.as_ref().map(Relief::rows).unwrap_or_default());
        let land = Land::with_relief(&moment.settings, relief);
        let mut world = Self::build(&moment.settings, land, options, |yard| read_model(&sections, yard.workers))?;
        let Moment { time, script, settings } = moment;
        world.take_up(&sections, time, settings, ModelChange::Same)?;
        world.script = script;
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
    /// A checkpoint stays good while structures are added and removed, as the world keeps those that have gone. Another
    /// world can restore it if that has the same structures, and from version 2 on gets its take only if it has played that.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        self.swap_in(bytes, false)
    }

    /// With `keeps_future`, what the log has after that moment is played again.
    pub(super) fn swap_in(&mut self, bytes: &[u8], keeps_future: bool) -> Result<()> {
        let _floats = StandardFloats::enter();
        let sections = Sections::read(bytes)?;
        let Moment { time, mut script, mut settings } = Moment::read(&sections, Some(&self.scene))?;
        if time.land != self.land.fingerprint {
            return Err(Error::input("this snapshot is of other ground or walls; open it as a world of its own"));
        }
        if sections.find(PLAN).is_none() {
            self.take_up_checkpoint(&sections, time, settings, &script)?;
            script.put_back_bulk(&self.scene);
        } else {
            if let Some(ground) = &self.scene.ground {
                script.replace_heights(&mut settings, || ground.heights.clone());
            }
            let is_same = time.fingerprint == fingerprint(&self.model);
            let plan = (!is_same).then(|| self.executor.run(|workers| read_model(&sections, workers))).transpose()?;
            self.take_up(
                &sections,
                time,
                settings,
                plan.map_or(ModelChange::Same, |plan| ModelChange::Other(plan.into())),
            )?;
        }
        self.script.hand_over(script, keeps_future);
        Ok(())
    }

    fn take_up_checkpoint(
        &mut self,
        sections: &Sections,
        time: Time,
        mut settings: Scene,
        script: &Script,
    ) -> Result<()> {
        (settings.walls, settings.ground) = (self.scene.walls.clone(), self.scene.ground.clone());
        let present = fingerprint(&self.model);
        let buildings = if time.fingerprint == present {
            ModelChange::Same
        } else if let Some(has_other_islands) = self.recall(time.fingerprint) {
            ModelChange::Recalled { has_other_islands }
        } else {
            let (model, structures) = self.rebuild_for(script, time.fingerprint)?;
            return self.take_up(sections, time, Scene { structures, ..settings }, ModelChange::Other(model.into()));
        };
        let checked = self.check(sections, &time, &settings, &self.model);
        let checked = checked.inspect_err(|_| _ = self.recall(present))?;
        settings.structures = std::mem::take(&mut self.scene.structures);
        self.commit(checked, time, settings, buildings);
        self.archive.tidy();
        Ok(())
    }

    fn rebuild_for(&self, script: &Script, wanted: u64) -> Result<(Model, Vec<Structure>)> {
        let other = "this checkpoint is of other buildings; only a whole snapshot can bring those back";
        self.rebuild_model(script)?.filter(|(model, _)| fingerprint(model) == wanted).ok_or_else(|| Error::input(other))
    }

    fn write_state(&self, is_whole: bool) -> Writer {
        let (mut writer, fingerprint) = (Writer::new(), fingerprint(&self.model));
        writer.record(
            TIME,
            &Time { ticks: self.ticks, breaks: self.break_count, fingerprint, land: self.land.fingerprint },
        );
        // Release 1 can still open a snapshot of its own version.
        let (tag, encoding) =
            if is_whole && self.scene.version == 1 { (SCENE, Encoding::Toml) } else { (SCRIPT, Encoding::Cbor) };
        writer.section(tag, |bytes| bytes.extend(self.script.save(&self.scene, is_whole, encoding)));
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
        if !self.debris.held.is_empty() {
            writer.record(HELD, &self.debris.held);
        }
        if !self.pending_breaks.is_empty() {
            writer.record(PENDING_BREAKS, &save_all(&self.pending_breaks));
        }
        if let Some(engine) = self.bodies.save_engine() {
            writer.record(RAPIER, &engine);
        }
        writer
    }

    /// On an error nothing has changed.
    fn take_up(&mut self, sections: &Sections, time: Time, settings: Scene, buildings: ModelChange) -> Result<()> {
        let model = if let ModelChange::Other(model) = &buildings { model } else { &self.model };
        ensure_sound(time.land == self.land.fingerprint, "its state is of other ground than its scene")?;
        ensure_sound(fingerprint(model) == time.fingerprint, "its state is of other buildings than its plan")?;
        ensure_sound(
            model.structures.len() == settings.structures.len(),
            "its scene has other structures than its plan",
        )?;
        let checked = self.check(sections, &time, &settings, model)?;
        self.commit(checked, time, settings, buildings);
        Ok(())
    }

    fn check<'a>(&self, sections: &Sections<'a>, time: &Time, settings: &Scene, model: &Model) -> Result<Checked<'a>> {
        let islands = &model.islands;
        let suits_solver = islands.iter().all(|island| island.dynamics.kind() == settings.solver.kind);
        ensure_sound(suits_solver, "its scene has another solver than its plan")?;
        let states = bars::read(sections.get(BARS)?, islands)?;
        let swarms = SavedSwarm::restore_all(sections.record(CUBES)?, &settings.tornadoes)?;
        let leads: Vec<SteeredVelocity> = sections.record_if_any(LEADS)?.unwrap_or_default();
        ensure_sound(leads.iter().all(SteeredVelocity::is_sound), "its tornadoes' travel is impossible")?;
        let mut lots: Option<Vec<Lot>> = sections.record_if_any(LOTS)?.map(restore_all);
        let names: Vec<_> = sections.record_if_any(NAMES)?.unwrap_or_default();
        lots.iter_mut().flatten().zip(names).for_each(|(lot, names)| lot.names = names);
        let gauges = sections.record_if_any::<SavedGauges>(GUSTS)?.unwrap_or_default().restore();
        ensure_sound(lots.as_deref().is_none_or(Lot::are_sound) && gauges.is_sound(), "its gauges are impossible")?;
        let debris = sections.record_if_any::<SavedDebris>(DEBRIS)?.map(|saved| saved.restore(model)).transpose()?;
        let mut debris = debris.unwrap_or_default();
        debris.held = sections.record_if_any(HELD)?.unwrap_or_default();
        let mut bodies: SavedBodies = sections.record(BODIES)?;
        bodies.add_extras(sections.record_if_any::<SavedExtras>(BODY_EXTRAS)?.unwrap_or_default());
        let bodies = bodies.restore(sections.find(RAPIER), settings, &self.land, time.ticks)?;
        let breaks: Vec<Break> = restore_all(sections.record_if_any(PENDING_BREAKS)?.unwrap_or_default());
        let is_finite = |it: &Break| it.force.is_finite() && it.position.iter().all(|at| at.is_finite());
        ensure_sound(breaks.iter().all(|it| it.tick <= time.ticks && is_finite(it)), "its latest cuts are impossible")?;

        Ok(Checked { states, swarms, leads, lots, gauges, debris, bodies, breaks })
    }

    fn commit(&mut self, checked: Checked, time: Time, settings: Scene, buildings: ModelChange) {
        let Checked { states, swarms, leads, lots, gauges, debris, mut bodies, breaks } = checked;
        // The version decides which islands can share a tile.
        let is_repacked = !matches!(buildings, ModelChange::Same | ModelChange::Recalled { has_other_islands: false })
            || settings.version != self.scene.version;
        let has_changed = is_repacked
            || !matches!(buildings, ModelChange::Same)
            || settings.has_contacts() != self.scene.has_contacts();
        if let ModelChange::Other(model) = buildings {
            (self.archive, self.model) = (StructureArchive::new(model.structures.len()), *model);
        }
        let islands = &mut self.model.islands;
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
        self.pending_breaks = breaks;
        self.recent_impacts.clear();
        self.recent_impulses.clear();
        self.debris.replace_state(debris, &self.land, self.scene.has_contacts());
        if has_changed {
            self.follow_lost_islands();
        }
        self.gauges = gauges;
        if let Some(lots) = lots {
            self.model.lots = lots;
        }
    }
}

/// A state that has been read, and found to fit its model.
struct Checked<'a> {
    states: Vec<bars::Stored<'a>>,
    swarms: Vec<Swarm>,
    leads: Vec<SteeredVelocity>,
    lots: Option<Vec<Lot>>,
    gauges: Gauges,
    debris: Debris,
    bodies: RigidBodies,
    /// Those that have not been reported yet.
    breaks: Vec<Break>,
}
