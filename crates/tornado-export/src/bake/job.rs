//! One bake, from its checks to its files.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tornado_sim::World;

use super::recorder::{self, Recorder};
use super::recording::Recording;
use super::rig::Rig;
use super::storm::Storm;
use super::{Format, Settings, glb, usda, vat};
use crate::failure::Failure;
use crate::files::{self, Output};
use crate::timing::Timing;
use crate::words;

/// Blender imports a GLB with so many joints in some seconds, and takes minutes over one with this many nodes.
const USUAL_PIECES: usize = 1500;
const SLOW_NODES: usize = 3000;
/// The world is run so many ticks at a time.
const SLICE: u64 = 5;

pub struct Bake {
    path: PathBuf,
    output: Output,
    format: Format,
    settings: Settings,
    /// The files that it must not write over.
    inputs: Vec<PathBuf>,
    /// The other files that it writes.
    companions: Vec<(PathBuf, Output)>,
}

pub struct Report {
    pub pieces: usize,
    pub moving: usize,
    pub frames: u64,
    pub companions: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Bake {
    /// Refuses a file that it could not write, or that is one of the `inputs`.
    pub fn new(path: &Path, settings: Settings, inputs: Vec<PathBuf>) -> Result<Self, Failure> {
        let output = Output::create(path)?;
        files::check_distinct([&output], &inputs)?;
        let format = Format::of(path)?;
        if settings.has_vat && format != Format::Glb {
            return Err(Failure::input("--vat goes with a .glb; a .usda needs no texture to move its pieces"));
        }
        Ok(Self { path: path.into(), output, format, settings, inputs, companions: Vec::new() })
    }

    /// Runs the world through the frames, and tells `progress` of each.
    pub fn run(mut self, world: &mut World, timing: &Timing, fps: f64, progress: impl Fn()) -> Result<Report, Failure> {
        files::check_spares([&self.output], world)?;
        let budget = self.budget(world);
        let (objects, awake) = recorder::forecast(world, self.settings.extras);
        self.check_fits(objects, budget.map_or(awake, |budget| awake.min(budget as u64)), timing.frames, budget)?;
        let mut recorder = Recorder::new(world, self.settings.extras, budget.is_some(), fps, self.output.spool()?);
        let (start, mut storm) = (world.ticks(), self.settings.has_storm.then(Storm::default));
        for moment in (0..timing.frames).map(|frame| timing.moment(frame)) {
            while world.ticks() < start + moment.ticks {
                world.run((start + moment.ticks - world.ticks()).min(SLICE));
                storm.iter_mut().for_each(|it| it.note_track(world));
                storm.iter_mut().for_each(|it| it.note_events(world, |ticks| timing.frame_at(ticks - start as f64)));
            }
            storm.iter_mut().for_each(|it| it.note_frame(world, moment.fraction));
            self.output.fill(|_| recorder.record(world, moment.fraction))?;
            self.check_fits(recorder.recording().objects.len() as u64, 0, 0, budget)?;
            progress();
        }
        let mut report = self.write(recorder.recording(), budget, storm.as_ref(), world)?;
        report.warnings.splice(..0, recorder.omissions());
        Ok(report)
    }

    /// `None` for the layout that keeps every object apart.
    fn budget(&self, world: &World) -> Option<usize> {
        let Settings { is_skinned, pieces, has_vat, .. } = self.settings;
        let adds_models = world.take().is_ok_and(|take| take.has_model_roles());
        let is_rigged = is_skinned || has_vat || adds_models || world.model_objects().next().is_some();
        pieces.or(is_rigged.then_some(USUAL_PIECES))
    }

    /// Refuses a bake that the format or its readers could not hold.
    fn check_fits(&self, objects: u64, awake: u64, frames: u64, budget: Option<usize>) -> Result<(), Failure> {
        budget.filter(|_| self.settings.has_vat).map_or(Ok(()), |pieces| vat::check_fits(pieces, frames))?;
        match (self.format, budget) {
            (Format::Glb, None) => glb::check_fits(objects, awake, frames),
            (Format::Usda, None) => usda::check_fits(objects),
            (_, Some(pieces)) => usda::check_fits(objects).and(glb::check_fits(0, objects.min(pieces as u64), frames)),
        }
    }

    fn write(
        mut self,
        recording: &Recording,
        budget: Option<usize>,
        storm: Option<&Storm>,
        world: &World,
    ) -> Result<Report, Failure> {
        let rig = budget
            .map(|budget| Rig::new(recording, budget))
            .transpose()
            .map_err(|error| self.output.failure(&error))?;
        if let Some(storm) = storm {
            let scar = self.beside("scar.png", world, |out| storm.write_scar(out))?;
            self.beside("storm.json", world, |out| storm.write(recording.fps, &scar, out))?;
        }
        if self.format == Format::Glb {
            let rigged = rig.as_ref().filter(|_| self.settings.has_vat);
            let texture =
                rigged.map(|rig| self.beside("vat.exr", world, |out| vat::write(recording, rig, out))).transpose()?;
            self.output.fill(|out| glb::write(recording, rig.as_ref(), texture.as_deref(), out))?;
        } else {
            let images = self.write_images(recording, world)?;
            self.output.fill(|out| usda::write(recording, rig.as_ref(), &images, out))?;
        }
        let mut warnings = self.warnings(recording, rig.as_ref());
        warnings.extend(
            storm
                .filter(|it| it.is_cut_short)
                .map(|_| "the storm's later breaks and blows are left out; bake fewer --seconds".into()),
        );
        let (companions, outputs): (_, Vec<_>) = self.companions.into_iter().unzip();
        files::commit_all(outputs.into_iter().chain([self.output]))?;
        let moving = rig.as_ref().map_or_else(|| recording.moving().count(), |rig| rig.joints().count());
        Ok(Report { pieces: recording.objects.len(), moving, frames: recording.frames, companions, warnings })
    }

    /// Returns the name of each one's file, by its id.
    fn write_images(&mut self, recording: &Recording, world: &World) -> Result<BTreeMap<u64, String>, Failure> {
        let mut names = BTreeMap::new();
        for image in recording.materials.iter().flat_map(|material| &material.textures).map(|texture| &texture.image) {
            if !names.contains_key(&image.id()) {
                let (kind, file) = image.to_png_or_jpeg()?;
                let ending = format!("texture-{}.{}", names.len() + 1, if kind == "image/png" { "png" } else { "jpg" });
                names.insert(image.id(), self.beside(&ending, world, |out| out.write_all(&file))?);
            }
        }
        Ok(names)
    }

    /// Writes a file that is named after the bake, in letters that any reader takes, and returns its name.
    fn beside(
        &mut self,
        ending: &str,
        world: &World,
        write: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<String, Failure> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!(
            "{}-{ending}",
            stem.replace(|letter: char| !letter.is_alphanumeric() && !"-_. ".contains(letter), "_")
        );
        let path = self.path.with_file_name(&name);
        let mut output = Output::create(&path)?;
        files::check_distinct([&output], &self.inputs)?;
        files::check_spares([&output], world)?;
        output.fill(write)?;
        self.companions.push((path, output));
        Ok(name)
    }

    fn warnings(&self, recording: &Recording, rig: Option<&Rig>) -> Vec<String> {
        let (is_glb, nodes) =
            (self.format == Format::Glb, rig.map_or(recording.objects.len(), |rig| rig.joints().count()));
        let zoom = (is_glb && recording.zooms()).then(|| {
            "the camera's `field_of_view` changes, which a GLB holds as KHR_animation_pointer. A reader without that \
             extension keeps the first value; a .usda needs none"
                .to_owned()
        });
        let slow = (is_glb && !self.settings.has_vat && nodes > SLOW_NODES).then(|| {
            let remedy = if rig.is_some() { "Give fewer --pieces" } else { "Add --skinned" };
            format!(
                "Blender may take minutes to import a GLB of {} nodes. {remedy}, or write a .usda",
                words::count(nodes as u64)
            )
        });
        let omitted = rig.filter(|rig| rig.omitted > 0).map(|rig| {
            let [omitted, all] = [rig.omitted, rig.wanted].map(|it| words::count(it as u64));
            format!(
                "the {omitted} smallest pieces vanish when they come loose. To keep them, give --pieces {}",
                all.replace(',', "")
            )
        });
        [zoom, slow, omitted].into_iter().flatten().collect()
    }
}
