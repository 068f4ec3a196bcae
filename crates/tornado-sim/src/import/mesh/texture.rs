//! A material's picture: its file, and a small copy from which each face takes one colour.

use glam::{DVec2, DVec3, DVec4};
use image::{DynamicImage, GenericImageView};

use super::poly_mesh::to_linear;
use crate::{
    Error, Result,
    import::picture,
    model::{Image, WrapMode},
};
use std::sync::Arc;

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
use picture::MAX_TEXTURE_SIDE as MAX_SIDE;
/// A model's pictures may have this many pixels in all, which take some seconds to decode.
const MAX_PIXELS: u32 = 1 << 30;
/// A picture is thinned out to this many pixels a side.
const KEPT_SIDE: u32 = 512;

/// The files of a model's pictures are kept, up to this many bytes in all.
const MAX_KEPT_BYTES: usize = 1 << 30;

pub(super) const TRANSPARENCY_WARNING: &str = "transparent materials are drawn solid, though a bake keeps them";

pub(super) struct Texture {
    pub image: Arc<Image>,
    size: [u32; 2],
    /// sRGB and alpha, in rows from the top.
    pixels: Vec<[u8; 4]>,
}

/// How a material reads its picture.
#[derive(Clone, Copy, Default)]
pub(super) struct Sampler {
    pub wraps: [WrapMode; 2],
    /// Whether pixels count only as far as they are opaque. Clear ones are often black.
    pub heeds_alpha: bool,
}

/// Decodes one model's pictures, within its allowance.
#[derive(Default)]
pub(super) struct Decoder {
    pixels: u32,
    bytes: usize,
}

impl Decoder {
    pub fn decode(&mut self, file: &[u8]) -> Result<Texture> {
        let pixels = picture::decode(file, |size| self.admit(size))?;
        Ok(Texture::thinned(self.hold(file)?, &pixels))
    }

    /// For a picture whose pixels are not needed yet.
    pub fn keep(&mut self, file: &[u8]) -> Result<Arc<Image>> {
        self.admit(picture::size(file)?)?;
        self.hold(file)
    }

    /// A picture that has its opacity from another: from that one's own, or else from its brightness.
    pub fn masked(&mut self, colour: &Image, mask: &[u8]) -> Result<Texture> {
        let mask = picture::decode(mask, |size| self.admit(size))?;
        let mut pixels = picture::decode(colour.file(), |_| Ok(()))?.into_rgba8();
        let channel = usize::from(mask.has_alpha());
        let mask = mask.resize_exact(pixels.width(), pixels.height(), image::imageops::Triangle).into_luma_alpha8();
        pixels.pixels_mut().zip(mask.pixels()).for_each(|(pixel, mask)| pixel[3] = mask[channel]);
        let pixels = pixels.into();
        Ok(Texture::thinned(self.hold(&picture::to_png(&pixels))?, &pixels))
    }

    fn hold(&mut self, file: &[u8]) -> Result<Arc<Image>> {
        self.bytes += file.len();
        if self.bytes > MAX_KEPT_BYTES {
            return Err(Error::input(format!("the model's pictures take over {} MiB", MAX_KEPT_BYTES >> 20)));
        }
        Ok(Image::new(file))
    }

    fn admit(&mut self, size: [u32; 2]) -> Result<()> {
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::input(format!("it is not from 1 to {MAX_SIDE} pixels a side")));
        }
        self.pixels = self.pixels.saturating_add((size[0] * size[1]).max(KEPT_SIDE * KEPT_SIDE));
        if self.pixels > MAX_PIXELS { Err(Error::input("the model has too many pictures")) } else { Ok(()) }
    }
}

/// What to tell the user of a picture that cannot be used.
pub(super) fn warning(error: &Error) -> String {
    format!("a texture is left out, so its faces are plain: {error}")
}

impl Texture {
    fn thinned(file: Arc<Image>, image: &DynamicImage) -> Self {
        let whole = [image.width(), image.height()];
        let size = whole.map(|side| side.min(KEPT_SIDE));
        let pixel = |index: u32| {
            let kept = [index % size[0], index / size[0]];
            let [x, y] = [0, 1].map(|axis| (2 * kept[axis] + 1) * whole[axis] / (2 * size[axis]));
            image.get_pixel(x, y).0
        };
        Self { image: file, size, pixels: (0..size[0] * size[1]).map(pixel).collect() }
    }

    /// The mean colour, as linear light, of a face with these corners. The picture's top left is (0, 0).
    pub fn mean(&self, corners: impl ExactSizeIterator<Item = DVec2> + Clone, sampler: Sampler) -> DVec3 {
        let middle = corners.clone().sum::<DVec2>() / corners.len() as f64;
        let places = corners.map(|corner| corner.midpoint(middle)).chain([middle]);
        let sum: DVec4 = places.map(|place| self.weighed_light(place, sampler)).sum();
        sum.truncate() / sum.w
    }

    /// The light times its weight, and that weight, which is never zero.
    fn weighed_light(&self, place: DVec2, sampler: Sampler) -> DVec4 {
        let [x, y] = [0, 1].map(|axis| {
            ((sampler.wraps[axis].apply(place[axis]) * f64::from(self.size[axis])) as u32).min(self.size[axis] - 1)
        });
        let [red, green, blue, alpha] = self.pixels[(y * self.size[0] + x) as usize].map(|it| f64::from(it) / 255.0);
        DVec3::from([red, green, blue].map(to_linear)).extend(1.0)
            * if sampler.heeds_alpha { alpha.max(1e-6) } else { 1.0 }
    }
}

impl WrapMode {
    fn apply(self, place: f64) -> f64 {
        match self {
            Self::Repeat => place.rem_euclid(1.0),
            Self::Clamp => place.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}
