//! Turns pictures into files: a PNG still, or a GIF or MP4 film.

mod gif;
mod legend;
mod mp4;

use std::io::{self, Write};
use std::path::Path;

use tornado_render::Picture;

pub use self::legend::stamp_legend;
use crate::failure::Failure;
use crate::files::Output;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Gif,
    Mp4,
}

/// Takes a file's pictures in order.
pub trait Encoder {
    /// What to tell the user before the work starts.
    fn warning(&self) -> Option<String> {
        None
    }

    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure>;

    fn finish(self: Box<Self>, _output: &mut Output) -> Result<(), Failure> {
        Ok(())
    }
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            Some("mp4") => Ok(Self::Mp4),
            _ => Err(Failure::input(format!(
                "{}: end the name in .png for a still, or in .gif or .mp4 for a film",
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
        })
    }
}

struct Still;

impl Encoder for Still {
    fn add(&mut self, picture: &Picture, output: &mut Output) -> Result<(), Failure> {
        output.fill(|out| write_png(picture, out))
    }
}

/// Writes a still, whole or not at all.
pub fn save_png(picture: &Picture, path: &Path) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    Still.add(picture, &mut output)?;
    output.commit()
}

fn write_png(picture: &Picture, output: impl Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(output, picture.size[0], picture.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = picture.rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}
