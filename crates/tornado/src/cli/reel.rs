//! The files that `tornado render` writes: one, or one for each frame.

use std::path::{Path, PathBuf};

use tornado_export::Failure;
use tornado_export::files::{self, Output};
use tornado_export::film::{self, Encoder, Format, Sequence};
use tornado_export::sound::Soundtrack;
use tornado_render::Picture;
use tornado_sim::World;

use super::setup;

pub struct FilmOutputs {
    pub format: Format,
    pictures: Target,
    depths: Option<Target>,
    encoder: Option<Box<dyn Encoder>>,
    inputs: Vec<PathBuf>,
    /// Of the pictures that are in their places.
    bytes: u64,
}

enum Target {
    One(PathBuf, Output),
    /// Each is put in its place as soon as it is whole.
    Numbered(Sequence),
}

impl Target {
    fn new(path: &Path) -> Result<Self, Failure> {
        match Sequence::of(path) {
            Some(sequence) => Output::create(sequence.path(0)).map(|_| Self::Numbered(sequence)),
            None => Ok(Self::One(path.into(), Output::create(path)?)),
        }
    }

    fn is_numbered(&self) -> bool {
        matches!(self, Self::Numbered(_))
    }

    /// Returns the size of the file, if that is finished.
    fn write(&mut self, frame: u64, write: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Result<u64, Failure> {
        match self {
            Self::One(_, output) => write(output).map(|()| 0),
            Self::Numbered(sequence) => {
                let mut output = Output::create(sequence.path(frame))?;
                write(&mut output).and_then(|()| output.commit()).map(|()| size_of_file(&sequence.path(frame)))
            }
        }
    }
}

fn size_of_file(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

impl FilmOutputs {
    /// Refuses files that cannot be written, or that are among the `inputs`.
    pub fn new(path: &Path, depth: Option<&Path>, inputs: Vec<PathBuf>) -> Result<Self, Failure> {
        let (pictures, depths) = (Target::new(path)?, depth.map(Target::new).transpose()?);
        files::check_distinct([&pictures].into_iter().chain(&depths).filter_map(lone_output), &inputs)?;
        let format = Format::of(path)?;
        depth.map_or(Ok(()), |depth| setup::expect_extension(depth, "exr"))?;
        let reel = Self { format, pictures, depths, encoder: None, inputs, bytes: 0 };
        if reel.pictures.is_numbered() && format != Format::Png {
            return Err(Failure::input(format!("{}: numbered frames are PNGs. End the name in .png", path.display())));
        }
        if reel.depths.is_some() && format == Format::Wav {
            return Err(Failure::input("--depth goes with pictures, and a .wav has none"));
        }
        if reel.depths.as_ref().is_some_and(|depths| depths.is_numbered() == reel.is_still()) {
            return Err(Failure::input(
                "--depth needs a file for each picture: depth.exr for a still, or depth-%04d.exr for a film",
            ));
        }
        Ok(reel)
    }

    pub fn is_still(&self) -> bool {
        self.format == Format::Png && !self.pictures.is_numbered()
    }

    /// Returns what to tell the user before the work starts.
    pub fn start(&mut self, size: [u32; 2], fps: f64) -> Result<Option<String>, Failure> {
        Ok(self.encoder.insert(self.format.encoder(size, fps)?).warning())
    }

    /// Refuses to write over what the world is read from.
    pub fn spare(&self, world: &World, frames: u64) -> Result<(), Failure> {
        for target in [&self.pictures].into_iter().chain(&self.depths) {
            let Target::Numbered(sequence) = target else {
                files::check_spares(lone_output(target), world)?;
                continue;
            };
            let inputs = [self.inputs.clone(), world.files()].concat();
            let mut existing = (0..frames).map(|frame| sequence.path(frame)).filter(|path| path.exists());
            existing.try_for_each(|path| files::check_distinct([&Output::create(path)?], &inputs))?;
        }
        Ok(())
    }

    pub fn add(&mut self, frame: u64, picture: &Picture) -> Result<(), Failure> {
        let encoder = self.encoder.as_mut().expect("it has been started");
        self.bytes += self.pictures.write(frame, |output| encoder.add(picture, output))?;
        Ok(())
    }

    /// `draw` is called only if depths are wanted.
    pub fn add_depth(
        &mut self,
        frame: u64,
        size: [u32; 2],
        draw: impl FnOnce() -> Result<Vec<f32>, Failure>,
    ) -> Result<(), Failure> {
        let Some(target) = &mut self.depths else { return Ok(()) };
        let (depths, size) = (draw()?, size.map(|side| side as usize));
        let pixel = |column: usize, row: usize| [depths[row * size[0] + column]];
        target.write(frame, |output| output.fill(|out| film::write_exr(size, ["Z"], pixel, out))).map(drop)
    }

    /// Returns how many bytes the pictures take.
    pub fn finish(self, sound: Option<&Soundtrack>) -> Result<u64, Failure> {
        let Target::One(path, mut output) = self.pictures else { return Ok(self.bytes) };
        self.encoder.map_or(Ok(()), |encoder| encoder.finish(sound, &mut output))?;
        let depth = if let Some(Target::One(_, depth)) = self.depths { Some(depth) } else { None };
        files::commit_all([output].into_iter().chain(depth)).map(|()| size_of_file(&path))
    }
}

fn lone_output(target: &Target) -> Option<&Output> {
    if let Target::One(_, output) = target { Some(output) } else { None }
}
