//! Decoding pictures, for textures and heightmaps.

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::{borrow::Cow, io::Cursor};

use crate::{Error, Result, model::Image, support::memory};

pub(super) const MAX_TEXTURE_SIDE: u32 = 8192;

/// `admit` sees the width and the height before any pixel is decoded.
pub(super) fn decode(file: &[u8], admit: impl FnOnce([u32; 2]) -> Result<()>) -> Result<DynamicImage> {
    let decoder = open(file)?;
    admit(decoder.dimensions().into())?;
    memory::ensure_room(decoder.total_bytes(), "its pixels", "use a smaller image")?;
    DynamicImage::from_decoder(decoder).map_err(|error| unreadable(file, &error))
}

pub(super) fn size(file: &[u8]) -> Result<[u32; 2]> {
    Ok(open(file)?.dimensions().into())
}

pub(crate) fn to_png(pixels: &DynamicImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    pixels.write_to(&mut file, ImageFormat::Png).expect("a PNG holds whole-number pixels");
    file.into_inner()
}

fn open(file: &[u8]) -> Result<impl ImageDecoder> {
    // TGA is the one format with no signature.
    let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
    ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(|error| unreadable(file, &error))
}

fn unreadable(file: &[u8], error: &image::ImageError) -> Error {
    let cause = image::guess_format(file).map_or(String::new(), |_| format!(" ({})", error.to_string().trim()));
    Error::input(format!("this is not a whole PNG, JPEG, WebP, BMP or TGA{cause}; save it again as a PNG"))
}

impl Image {
    /// Its width and height, and its pixels as RGBA in rows from the top. It is shrunk to no more than `most` a side.
    pub fn pixels(&self, most: u32) -> Result<([u32; 2], Vec<u8>)> {
        let whole = self.decode()?;
        let [width, height] = [whole.width(), whole.height()].map(|side| side.clamp(1, most.max(1)));
        let is_whole = (width, height) == (whole.width(), whole.height());
        let kept = if is_whole { whole } else { whole.thumbnail_exact(width, height) };
        Ok(([width, height], kept.into_rgba8().into_raw()))
    }

    /// Its file if that is a PNG or a JPEG, and otherwise a PNG of it; each with its media type.
    pub fn to_png_or_jpeg(&self) -> Result<(&'static str, Cow<'_, [u8]>)> {
        Ok(match image::guess_format(self.file()) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => (format.to_mime_type(), self.file().into()),
            _ => (ImageFormat::Png.to_mime_type(), to_png(&self.decode()?.into_rgba8().into()).into()),
        })
    }

    fn decode(&self) -> Result<DynamicImage> {
        let fits = |size: [u32; 2]| size.iter().all(|side| (1..=MAX_TEXTURE_SIDE).contains(side));
        decode(self.file(), |size| crate::error::ensure_sound(fits(size), "a texture's size is impossible"))
    }
}
