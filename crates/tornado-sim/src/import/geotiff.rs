//! Heights from a GeoTIFF, on the scene's own grid. Only the strips or tiles under that are read.

use super::geo::crs::System;
use crate::{
    Error, Files, Result,
    scene::{Ground, LatLon},
    support::memory,
};
use glam::{DAffine2, DVec2, UVec2};
use std::{
    collections::VecDeque,
    io::{BufReader, Read, Seek},
    path::Path,
};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult},
    tags::Tag,
};

/// The grid has no more heights along a side, and they are no closer than so many metres.
const MOST_HEIGHTS: f64 = 1025.0;
const FINEST: f64 = 2.0;
/// In metres. Anything else marks missing data.
const EARTHLY: std::ops::Range<f32> = -500.0..9000.0;
/// Among a GeoTIFF's keys.
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC: u16 = 2048;
const PROJECTED: u16 = 3072;
const VERTICAL_UNITS: u16 = 4099;

/// How many heights there are along x and z, and those, row by row. The middle one is zero.
pub(crate) fn read(
    path: &Path,
    (ground, origin): (&Ground, Option<LatLon>),
    files: &Files,
    warnings: &mut Vec<String>,
) -> Result<([u32; 2], Vec<f32>)> {
    let file = BufReader::new(files.open(path)?);
    let lack = || Error::input("a GeoTIFF needs a place; add a map, or `origin = { lat = 36.17, lon = -85.58 }`");
    let read = origin.ok_or_else(lack).and_then(|origin| Raster::open(file)?.resample(ground, origin));
    let (counts, mut heights) = read.map_err(|error| error.in_file(path))?;
    let missing = heights.iter().filter(|height| height.is_nan()).count();
    if missing == heights.len() {
        return Err(Error::input("it has no heights where the scene lies; download the tile that does").in_file(path));
    } else if missing > 0 {
        let share = (100 * missing).div_ceil(heights.len());
        warnings
            .push(format!("{}: it has no heights for {share}% of the ground, which gets the nearest", path.display()));
    }
    fill_gaps(&mut heights, counts.x as usize);
    let level = heights[(counts.y / 2 * counts.x + counts.x / 2) as usize];
    // To a centimetre, which hides how platforms' sines differ.
    heights.iter_mut().for_each(|height| *height = ((*height - level).clamp(-5000.0, 5000.0) * 100.0).round() / 100.0);
    Ok((counts.into(), heights))
}

struct Raster<R: Read + Seek> {
    decoder: Decoder<R>,
    size: UVec2,
    system: System,
    /// From the system's coordinates to pixels, whose middles are at whole numbers.
    to_pixels: DAffine2,
    /// In metres.
    unit: f32,
    no_data: Option<f32>,
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("this TIFF cannot be read ({cause}); download it again"))
}

impl<R: Read + Seek> Raster<R> {
    fn open(file: R) -> Result<Self> {
        let mut decoder = Decoder::new(file).map_err(unreadable)?;
        if !matches!(decoder.colortype(), Ok(ColorType::Gray(8 | 16 | 32 | 64))) {
            return Err(Error::input("this is a picture, not heights; download the elevation model, or DEM"));
        }
        let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        let key = |wanted| {
            keys.as_chunks()
                .0
                .iter()
                .skip(1)
                .find(|[key, at, ..]: &&[u16; 4]| (*key, *at) == (wanted, 0))
                .map(|it| it[3])
        };
        let hint = "save it in WGS 84, as with `gdalwarp -t_srs EPSG:4326`";
        let unplaced = || Error::input(format!("it does not give its place with an EPSG code; {hint}"));
        let system = key(PROJECTED).or(key(GEOGRAPHIC)).and_then(|code| System::of_code(code.into()).ok());
        let to_corner =
            placement(&mut decoder).map(|it| it.inverse()).filter(DAffine2::is_finite).ok_or_else(unplaced)?;
        Ok(Self {
            size: decoder.dimensions().map_err(unreadable)?.into(),
            system: system.ok_or_else(unplaced)?,
            to_pixels: DAffine2::from_translation(DVec2::splat(if key(RASTER_TYPE) == Some(2) { 0.0 } else { -0.5 }))
                * to_corner,
            unit: if matches!(key(VERTICAL_UNITS), Some(9002 | 9003)) { 0.3048 } else { 1.0 },
            no_data: decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok()),
            decoder,
        })
    }

    /// Missing heights are NaN.
    fn resample(mut self, ground: &Ground, origin: LatLon) -> Result<(UVec2, Vec<f32>)> {
        let (centre, size) = (DVec2::from(ground.centre), DVec2::from(ground.size));
        let pixel = |at: DVec2| {
            let own = self.system.of_degrees(origin.unproject(at.into()).to_xy());
            own.map_or(DVec2::NAN, |own| self.to_pixels.transform_point2(own))
        };
        let pitch = (100.0 / pixel(centre).distance(pixel(centre + DVec2::Y * 100.0))).round().max(FINEST);
        let counts = ((size / pitch).ceil() + 1.0).clamp(DVec2::splat(2.0), DVec2::splat(MOST_HEIGHTS)).as_uvec2();
        let shares = itertools::iproduct!(0..counts.y, 0..counts.x)
            .map(|(z, x)| UVec2::new(x, z).as_dvec2() / (counts - 1).as_dvec2());
        let pixels = Vec::from_iter(shares.map(|share| pixel(centre + (share - 0.5) * size)));
        Ok((counts, self.sample(&pixels)?))
    }

    /// Each is a blend of the four pixels around it, as far as those have heights. One chunk is held at a time.
    fn sample(&mut self, places: &[DVec2]) -> Result<Vec<f32>> {
        let chunk = UVec2::from(self.decoder.chunk_dimensions()).max(UVec2::ONE);
        memory::ensure_room(
            16 * chunk.min(self.size).as_u64vec2().element_product().min(1 << 40),
            "its strips",
            "save it in tiles",
        )?;
        let (mut taps, across) = (Vec::new(), self.size.x.div_ceil(chunk.x));
        for (index, at) in (0_u32..).zip(places) {
            for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| at.floor() + step) {
                if corner.cmpge(DVec2::ZERO).all() && corner.cmplt(self.size.as_dvec2()).all() {
                    let (own, weight) = (corner.as_uvec2() / chunk, (1.0 - (corner - *at).abs()).element_product());
                    taps.push((
                        own.y.saturating_mul(across).saturating_add(own.x),
                        corner.as_uvec2() % chunk,
                        index,
                        weight,
                    ));
                }
            }
        }
        taps.sort_by_key(|tap| tap.0);
        let mut sums = vec![[0.0; 2]; places.len()];
        for own in taps.chunk_by(|a, b| a.0 == b.0) {
            let heights = as_floats(self.decoder.read_chunk(own[0].0).map_err(unreadable)?);
            let width = self.decoder.chunk_data_dimensions(own[0].0).0 as usize;
            for &(_, at, index, weight) in own {
                let height = heights.get(at.y as usize * width + at.x as usize).filter(|&&it| Some(it) != self.no_data);
                if let Some(height) = height.map(|it| it * self.unit).filter(|it| EARTHLY.contains(it)) {
                    let [sum, total] = &mut sums[index as usize];
                    (*sum, *total) = (*sum + weight * f64::from(height), *total + weight);
                }
            }
        }
        Ok(sums.into_iter().map(|[sum, total]| (sum / total) as f32).collect())
    }
}

/// From pixels to the system's coordinates.
fn placement(decoder: &mut Decoder<impl Read + Seek>) -> Option<DAffine2> {
    let tags = [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag];
    let [matrix, scale, tie] = tags.map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    match (&matrix[..], &scale[..], &tie[..]) {
        (&[a, c, _, x, b, d, _, y, ..], ..) => Some(DAffine2::from_cols_array(&[a, b, c, d, x, y])),
        (_, &[wide, high, ..], &[column, row, _, x, y, ..]) => {
            Some(DAffine2::from_cols_array(&[wide, 0.0, 0.0, -high, x - column * wide, y + row * high]))
        }
        _ => None,
    }
}

fn as_floats(samples: DecodingResult) -> Vec<f32> {
    macro_rules! convert {
        ($($kind:ident),*) => {
            match samples {
                $(DecodingResult::$kind(all) => all.into_iter().map(|sample| sample as f32).collect(),)*
                DecodingResult::F32(all) => all,
                DecodingResult::F16(all) => all.into_iter().map(f32::from).collect(),
            }
        };
    }
    convert!(U8, U16, U32, U64, I8, I16, I32, I64, F64)
}

/// Spreads the heights that are there over those that are NaN.
fn fill_gaps(heights: &mut [f32], width: usize) {
    let mut known = VecDeque::from_iter((0..heights.len()).filter(|&index| !heights[index].is_nan()));
    while let Some(index) = known.pop_front() {
        let beside = [(index % width > 0).then(|| index - 1), (index % width + 1 < width).then_some(index + 1)];
        for other in beside.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten() {
            if heights.get(other).is_some_and(|height| height.is_nan()) {
                heights[other] = heights[index];
                known.push_back(other);
            }
        }
    }
}
