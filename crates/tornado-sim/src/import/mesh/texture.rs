//! A material's picture, from which each face takes one colour.

use std::io::Cursor;

use glam::{DVec2, DVec3};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use crate::{Error, Result};

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_SIDE: usize = 8192;
/// A model's pictures may have this many pixels in all, which take some seconds to decode.
const MAX_PIXELS: usize = 1 << 30;
/// A picture is thinned out to this many pixels a side.
const KEPT_SIDE: usize = 512;

pub(super) struct Texture {
    size: [usize; 2],
    /// sRGB, in rows from the top.
    pixels: Vec<[u8; 3]>,
}

/// Decodes one model's pictures, within its allowance.
#[derive(Default)]
pub(super) struct Decoder {
    pixels: usize,
}

impl Decoder {
    pub fn decode(&mut self, file: &[u8]) -> Result<Texture> {
        match file {
            [0x89, b'P', b'N', b'G', ..] => self.png(file),
            [0xff, 0xd8, ..] => self.jpeg(file),
            _ => Err(Error::input("it is neither a PNG nor a JPEG")),
        }
    }

    fn png(&mut self, file: &[u8]) -> Result<Texture> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let size = self.admit([reader.info().width, reader.info().height].map(|side| side as usize))?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        Texture::thinned(size, frame.color_type.samples(), &bytes)
    }

    fn jpeg(&mut self, file: &[u8]) -> Result<Texture> {
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
        decoder.decode_headers().map_err(damaged)?;
        let size = self.admit(decoder.dimensions().unwrap_or_default().into())?;
        let bytes = decoder.decode().map_err(damaged)?;
        Texture::thinned(size, bytes.len() / (size[0] * size[1]), &bytes)
    }

    fn admit(&mut self, size: [usize; 2]) -> Result<[usize; 2]> {
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::input(format!("it is not from 1 to {MAX_SIDE} pixels a side")));
        }
        self.pixels += (size[0] * size[1]).max(KEPT_SIDE * KEPT_SIDE);
        if self.pixels > MAX_PIXELS { Err(Error::input("the model has too many pictures")) } else { Ok(size) }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it is damaged ({})", cause.to_string().trim()))
}

/// What to tell the user of a picture that cannot be used.
pub(super) fn warning(error: &Error) -> String {
    format!("a texture is left out, so its faces are plain: {error}")
}

impl Texture {
    fn thinned(whole: [usize; 2], channels: usize, bytes: &[u8]) -> Result<Self> {
        let size = whole.map(|side| side.min(KEPT_SIDE));
        let pixel = |index: usize| {
            let kept = [index % size[0], index / size[0]];
            let [x, y] = [0, 1].map(|axis| (2 * kept[axis] + 1) * whole[axis] / (2 * size[axis]));
            match *bytes.get((y * whole[0] + x) * channels..)?.get(..channels)? {
                [red, green, blue, ..] => Some([red, green, blue]),
                [grey, ..] => Some([grey; 3]),
                [] => None,
            }
        };
        let pixels = (0..size[0] * size[1]).map(pixel).collect::<Option<_>>();
        Ok(Self { size, pixels: pixels.ok_or_else(|| damaged("it has too few pixels"))? })
    }

    /// The mean colour, as linear light, of a face with these corners. The picture's top left is (0, 0), and it repeats.
    pub fn mean(&self, corners: impl ExactSizeIterator<Item = DVec2> + Clone) -> DVec3 {
        let count = corners.len() as f64;
        let middle = corners.clone().sum::<DVec2>() / count;
        let around = corners.map(|corner| self.light_at(corner.midpoint(middle))).sum::<DVec3>();
        (around + self.light_at(middle)) / (count + 1.0)
    }

    fn light_at(&self, place: DVec2) -> DVec3 {
        let [x, y] = [0, 1]
            .map(|axis| ((place[axis].rem_euclid(1.0) * self.size[axis] as f64) as usize).min(self.size[axis] - 1));
        let light = |part: f64| if part < 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) };
        self.pixels[y * self.size[0] + x].map(|part| light(f64::from(part) / 255.0)).into()
    }
}
