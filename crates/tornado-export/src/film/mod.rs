//! Turns pictures into files: a PNG still or a numbered sequence of them, a GIF or MP4 film, or a film's sound alone.

mod blur;
mod gif;
mod label;
mod legend;
mod mp4;
mod overlays;
mod sequence;

use std::io::{self, Write};
use std::path::Path;

use tornado_render::Picture;

pub use self::blur::Exposure;
pub use self::label::stamp_credit;
pub use self::legend::stamp_legend;
pub use self::overlays::{Overlays, Readout};
pub use self::sequence::Sequence;
use crate::failure::Failure;
use crate::files::Output;
use crate::sound::Soundtrack;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
    Mp4,
    Wav,
}

/// Takes a file's pictures in order.
pub trait Encoder {
    /// What to tell the user before the work starts.
    fn warning(&self) -> Option<String> {
        None
    }

    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure>;

    fn finish(self: Box<Self>, _sound: Option<&Soundtrack>, _output: &mut Output) -> Result<(), Failure> {
        Ok(())
    }
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            Some("mp4") => Ok(Self::Mp4),
            Some("wav") => Ok(Self::Wav),
            _ => Err(Failure::input(format!(
                "{}: end the name in .png for a still, in .gif or .mp4 for a film, or in .wav for its sound",
                path.display()
            ))),
        }
    }

    pub fn default_size(self) -> [u32; 2] {
        if self == Self::Gif { [640, 360] } else { [1280, 720] }
    }

    pub fn default_fps(self) -> f64 {
        if self == Self::Gif { 20.0 } else { 30.0 }
    }

    /// Refuses at once what the format cannot hold, or what this machine has no way to write.
    pub fn encoder(self, size: [u32; 2], fps: f64) -> Result<Box<dyn Encoder>, Failure> {
        Ok(match self {
            Self::Png => Box::new(Still),
            Self::Gif => Box::new(gif::Gif::new(size, fps)?),
            Self::Mp4 => Box::new(mp4::Mp4::new(size, fps)?),
            Self::Wav => Box::new(Wav),
        })
    }
}

struct Still;

impl Encoder for Still {
    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure> {
        output.fill(|out| write_png(picture, out))
    }
}

struct Wav;

impl Encoder for Wav {
    fn add(&mut self, _: &Picture, _: &mut Output) -> Result<(), Failure> {
        Ok(())
    }

    fn finish(self: Box<Self>, sound: Option<&Soundtrack>, output: &mut Output) -> Result<(), Failure> {
        output.fill(|out| sound.map_or(Ok(()), |sound| sound.write_wav(out)))
    }
}

/// Writes a still, whole or not at all.
pub fn save_png(picture: &Picture, path: &Path) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    Still.add(picture, &mut output)?;
    output.commit()
}

pub fn write_png(picture: &Picture, output: impl Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(output, picture.size[0], picture.size[1]);
    let pixels = picture.rgba.as_chunks::<4>().0;
    let has_alpha = pixels.iter().any(|pixel| pixel[3] < u8::MAX);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    let unmultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
        let own = [red, green, blue].map(|part| (u32::from(part) * 255 / u32::from(alpha.max(1))).min(255) as u8);
        own.into_iter().chain(has_alpha.then_some(alpha))
    };
    let rgb = Vec::from_iter(pixels.iter().flat_map(unmultiplied));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}

/// Writes an OpenEXR file of 32-bit floats. `pixel` takes a column, and a row from the top.
pub fn write_exr<const N: usize>(
    [width, height]: [usize; 2],
    names: [&str; N],
    pixel: impl Fn(usize, usize) -> [f32; N],
    out: &mut impl Write,
) -> io::Result<()> {
    use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, WritableImage};
    let samples =
        |part: usize| FlatSamples::F32((0..width * height).map(|at| pixel(at % width, at / width)[part]).collect());
    let channels = AnyChannels::sort((0..N).map(|part| AnyChannel::new(names[part], samples(part))).collect());
    let mut file = io::Cursor::new(Vec::new());
    let image = Image::from_encoded_channels((width, height), Encoding::SMALL_LOSSLESS, channels);
    image.write().to_buffered(&mut file).map_err(io::Error::other)?;
    out.write_all(file.get_ref())
}
