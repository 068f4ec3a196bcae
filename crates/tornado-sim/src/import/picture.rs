//! Decoding pictures, for textures and heightmaps.

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

use crate::{Error, Result, support::memory};

/// `admit` sees the width and the height before any pixel is decoded.
pub(super) fn decode(file: &[u8], admit: impl FnOnce([u32; 2]) -> Result<()>) -> Result<DynamicImage> {
    // TGA is the one format with no signature.
    let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
    let unreadable = |error: image::ImageError| {
        let cause = if format == ImageFormat::Tga { String::new() } else { format!(" ({})", error.to_string().trim()) };
        Error::input(format!("this is not a whole PNG, JPEG, WebP, BMP or TGA{cause}; save it again as a PNG"))
    };
    let decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(unreadable)?;
    admit(decoder.dimensions().into())?;
    memory::ensure_room(decoder.total_bytes(), "its pixels", "use a smaller image")?;
    DynamicImage::from_decoder(decoder).map_err(unreadable)
}
