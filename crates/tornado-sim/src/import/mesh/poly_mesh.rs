//! A model as its file has it: vertices, and the lines and polygons between them.

use std::ops::Range;

use glam::DVec3;

use crate::{Error, Result};

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// Counted after instances are copied out. A triangle has three corners, and a line two.
pub(crate) const MAX_CORNERS: usize = 30_000_000;
/// Beyond this, squares of distances would lose their meaning.
const MAX_COORDINATE: f64 = 1e15;

/// sRGB, from 0 to 1.
pub(crate) type Colour = [f32; 3];
pub(crate) const GREY: Colour = [0.75; 3];

#[derive(Default)]
pub(crate) struct PolyMesh {
    pub vertices: Vec<DVec3>,
    /// The vertices of all the paths, one path after another.
    pub corners: Vec<u32>,
    pub paths: Vec<Path>,
    pub warnings: Vec<String>,
    /// Whether its vertices already are where it should stand, in metres.
    pub stays_put: bool,
}

/// A line through vertices, or the outline of a face.
pub(crate) struct Path {
    pub corners: Range<u32>,
    /// The colour of the face that it bounds, if it does.
    pub face: Option<Colour>,
}

impl PolyMesh {
    pub fn add_vertex(&mut self, at: DVec3) -> Result<()> {
        if !at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
            let cause = format!("a vertex lies at ({:e}, {:e}, {:e})", at.x, at.y, at.z);
            return Err(Error::input(format!("{cause}. Give it finite coordinates within {MAX_COORDINATE:e}")));
        }
        check_count(self.vertices.len() + 1)?;
        self.vertices.push(at);
        Ok(())
    }

    pub fn add_path(&mut self, corners: impl IntoIterator<Item = u32>, face: Option<Colour>) -> Result<()> {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        check_count(self.corners.len())?;
        self.paths.push(Path { corners: start..self.corners.len() as u32, face });
        Ok(())
    }

    pub fn corners_of(&self, path: &Path) -> &[u32] {
        &self.corners[path.corners.start as usize..path.corners.end as usize]
    }

    /// Each stretch of a path, and for a face the one back to its start.
    pub fn edges_of(&self, path: &Path) -> impl Iterator<Item = [u32; 2]> {
        let corners = self.corners_of(path);
        let next = corners.iter().skip(1).chain(corners.first().filter(|_| path.face.is_some()));
        corners.iter().zip(next).map(|(&a, &b)| [a, b])
    }

    pub fn warn(&mut self, warning: String) {
        const MOST: usize = 20;
        match self.warnings.len() {
            _ if self.warnings.contains(&warning) => {}
            ..MOST => self.warnings.push(warning),
            MOST => self.warnings.push("there are more warnings, which show once these are mended".into()),
            _ => {}
        }
    }
}

pub(crate) fn check_count(count: usize) -> Result<()> {
    if count > MAX_CORNERS {
        let triangles = MAX_CORNERS / 3_000_000;
        return Err(Error::input(format!("the model has more than {triangles} million triangles' worth. Decimate it")));
    }
    Ok(())
}

/// Both formats hold colours as linear light.
pub(crate) fn from_linear(linear: [f64; 3]) -> Colour {
    linear.map(|light| if light > 0.0 { light.min(1.0) } else { 0.0 }).map(|light| {
        (if light < 0.003_130_8 { 12.92 * light } else { 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055 }) as f32
    })
}

pub(crate) fn to_linear(part: f64) -> f64 {
    if part < 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) }
}
