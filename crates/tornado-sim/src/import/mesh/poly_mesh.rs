//! A model as its file has it: vertices, and the lines and polygons between them.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, Vec3};

use crate::{
    Error, Result,
    model::{SkinMaterial, SkinVertex},
};

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
/// Counted after instances are copied out. A triangle has three corners, and a line two.
pub(crate) const MAX_CORNERS: usize = 30_000_000;
/// Beyond this, squares of distances would lose their meaning.
const MAX_COORDINATE: f64 = 1e15;

/// Cutting up a polygon takes time that can grow as the square of its corners, so larger ones become fans.
const MAX_CUT: usize = 2000;

/// sRGB, from 0 to 1.
pub(crate) type Colour = [f32; 3];
pub(crate) const GREY: Colour = [0.75; 3];

#[derive(Default)]
pub(crate) struct PolyMesh {
    pub vertices: Vec<DVec3>,
    /// The vertices of all the paths, one path after another.
    pub corners: Vec<u32>,
    /// By corner. It may stop short.
    pub looks: Vec<CornerLook>,
    pub paths: Vec<Path>,
    pub materials: Vec<Arc<SkinMaterial>>,
    /// For each object: its name, and then those of what it is in.
    pub objects: Vec<Vec<String>>,
    /// The object and the material that the next path gets.
    pub object: u32,
    pub material: u32,
    pub warnings: Vec<String>,
    /// Whether its vertices already are where it should stand, in metres.
    pub stays_put: bool,
}

/// A line through vertices, or the outline of a face.
pub(crate) struct Path {
    pub corners: Range<u32>,
    /// The colour of the face that it bounds, if it does.
    pub face: Option<Colour>,
    pub object: u32,
    pub material: u32,
}

/// As in a [`SkinVertex`]. Without a normal, a face is flat.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CornerLook {
    pub normal: Vec3,
    pub uv: [f32; 2],
    pub colour: [f32; 3],
}

impl CornerLook {
    pub const PLAIN: Self = Self { normal: Vec3::ZERO, uv: [0.0; 2], colour: [1.0; 3] };

    /// With no number that a reader would refuse.
    fn mended(self) -> Self {
        let uv = self.uv.map(|part| if part.abs() < 1e6 { part } else { 0.0 });
        Self { normal: self.normal.normalize_or_zero(), uv, colour: self.colour.map(|part| unit(part.into())) }
    }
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
        self.paths.push(Path {
            corners: start..self.corners.len() as u32,
            face,
            object: self.object,
            material: self.material,
        });
        Ok(())
    }

    /// Gives the corners of a path their looks.
    pub fn dress(&mut self, path: usize, looks: impl IntoIterator<Item = CornerLook>) {
        let own = &self.paths[path].corners;
        self.looks.resize(self.looks.len().max(own.end as usize), CornerLook::PLAIN);
        self.looks[own.start as usize..own.end as usize]
            .iter_mut()
            .zip(looks)
            .for_each(|(old, new)| *old = new.mended());
    }

    pub fn add_material(&mut self, material: SkinMaterial) -> u32 {
        self.materials.push(Arc::new(material));
        self.materials.len() as u32 - 1
    }

    pub fn look_of(&self, corner: u32) -> CornerLook {
        self.looks.get(corner as usize).copied().unwrap_or(CornerLook::PLAIN)
    }

    /// Whether there is more to its look than a colour for each face.
    pub fn has_skin(&self) -> bool {
        !self.materials.is_empty() && (!self.looks.is_empty() || self.materials.iter().any(|it| !it.name.is_empty()))
    }

    /// Triangles that cover a face, even a concave one, by their corners' places in it.
    pub fn triangles_of(&self, path: &Path) -> smallvec::SmallVec<[[usize; 3]; 2]> {
        match self.corners_of(path) {
            corners if path.face.is_none() || corners.len() < 3 => Default::default(),
            [_, _, _] => smallvec::smallvec![[0, 1, 2]],
            corners => {
                let outline = Vec::from_iter(corners.iter().map(|&corner| self.vertices[corner as usize]));
                cut(&outline).unwrap_or_else(|| fan(outline.len())).into()
            }
        }
    }

    /// The corners of one of those triangles.
    pub fn skin_of(&self, path: &Path, triangle: [usize; 3]) -> [SkinVertex; 3] {
        let corners = triangle.map(|corner| path.corners.start + corner as u32);
        let place = |corner: u32| self.vertices[self.corners[corner as usize] as usize];
        let [a, b, c] = corners.map(place);
        let flat = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
        corners.map(|corner| {
            let CornerLook { normal, uv, colour } = self.look_of(corner);
            SkinVertex {
                position: place(corner).as_vec3().into(),
                normal: normal.normalize_or(flat).into(),
                uv,
                colour,
            }
        })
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

/// From 0 to 1, whatever a file has.
pub(crate) fn unit(value: f64) -> f32 {
    if value > 0.0 { value.min(1.0) as f32 } else { 0.0 }
}

pub(crate) fn linear(colour: Colour) -> [f32; 3] {
    colour.map(|part| to_linear(part.into()) as f32)
}

/// Triangles that cover a polygon, even a concave one, and turn the way that it does.
fn cut(outline: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    if outline.len() > MAX_CUT {
        return None;
    }
    let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let normal = fan(outline.len()).into_iter().map(area).sum::<DVec3>().try_normalize()?;
    let (across, along) = normal.any_orthonormal_pair();
    let flat: Vec<_> = outline.iter().flat_map(|at| [at.dot(across), at.dot(along)]).collect();
    let corners = earcutr::earcut(&flat, &[], 2).ok().filter(|corners| !corners.is_empty())?;
    let facing = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [c, b, a] } else { [a, b, c] };
    Some(corners.as_chunks().0.iter().map(facing).collect())
}

fn fan(corners: usize) -> Vec<[usize; 3]> {
    (2..corners).map(|last| [0, last - 1, last]).collect()
}
