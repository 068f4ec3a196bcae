//! Wavefront OBJ: polygons, polylines and Rhino's straight curves.

mod library;
mod materials;
mod syntax;

use std::path::Path;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use self::{
    materials::Materials,
    syntax::{number, split_keyword, statements, words},
};
use super::{
    folder::Folder,
    poly_mesh::{self, Colour, CornerLook, PolyMesh},
};
use crate::{Error, Result, model::SkinMaterial, support::text::quoted};

/// Statements that bear on neither shape nor colour, or that belong to a curve or a surface.
const HARMLESS: [&str; 24] = [
    "",
    "vp",
    "s",
    "mg",
    "mtllib",
    "cstype",
    "bmat",
    "step",
    "curv2",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
    "con",
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
];

struct Parser<'a> {
    model: PolyMesh,
    materials: Materials<'a>,
    /// Places on textures, from the top left.
    places: Vec<DVec2>,
    normals: Vec<DVec3>,
    /// The name of the last `o`, and the object of each list of names. A file may come back to a group.
    owner: Option<String>,
    objects: FxHashMap<Vec<String>, u32>,
    /// The vertices' colours. It stops at the last that has one.
    tints: Vec<Option<DVec3>>,
    /// By path: whether it has its colour from a texture.
    textured: Vec<bool>,
    is_curve_straight: bool,
    /// The highest vertex number used and its line, checked at the end because it may refer ahead.
    highest: (u32, usize),
}

pub(super) fn parse(text: &str, file: &Path, folder: &Folder) -> Result<PolyMesh> {
    let mut model = PolyMesh::default();
    let materials = Materials::load(text, file, folder, &mut model);
    // Lines take no colour from a material, so a wireframe loses nothing with its material file.
    if !text.lines().any(|line| line.trim_start().starts_with(['f', 'F'])) {
        model.warnings.clear();
    }
    if text.contains("\n#MRGB ") {
        model.warn("ZBrush's polypaint is left out. Export it as a texture".into());
    }
    let (places, normals, owner, objects, tints, textured, highest) = Default::default();
    let mut parser =
        Parser { model, materials, places, normals, owner, objects, tints, textured, is_curve_straight: true, highest };
    parser.enter(None);
    parser.materials.choose("", &mut parser.model);
    for (line, statement) in statements(text) {
        parser.statement(line, &statement).map_err(|error| error.at(format_args!("line {line}")))?;
    }
    let ((highest, line), count) = (parser.highest, parser.model.vertices.len());
    if highest as usize > count {
        return Err(Error::input(format!(
            "line {line}: there is no vertex {highest}: the file has {count}. If it was cut off, export it again"
        )));
    }
    parser.tint_faces();
    Ok(parser.model)
}

impl Parser<'_> {
    fn statement(&mut self, line: usize, statement: &str) -> Result<()> {
        let (keyword, rest) = split_keyword(statement);
        let mut words = words(rest);
        match &*keyword {
            "v" => {
                let mut coordinate = || number(words.next());
                self.model.add_vertex(DVec3::new(coordinate()?, coordinate()?, coordinate()?))?;
                if let (Some(red), Some(green), Some(blue)) = (words.next(), words.next(), words.next()) {
                    self.tints.resize(self.model.vertices.len() - 1, None);
                    self.tints.push(Some([red, green, blue].map(|word| number(Some(word)).unwrap_or(0.0)).into()));
                }
            }
            "vt" => {
                let mut coordinate = || number(words.next()).unwrap_or(0.0);
                self.places.push(DVec2::new(coordinate(), 1.0 - coordinate()));
            }
            "vn" => self.normals.push([(); 3].map(|()| number(words.next()).unwrap_or(0.0)).into()),
            "o" => {
                self.owner = Some(rest.into());
                self.enter(None);
            }
            "g" => self.enter(Some(rest)),
            "f" | "fo" => {
                let textured = self.texture_colour(rest);
                self.textured.resize(self.model.paths.len(), false);
                self.textured.push(textured.is_some());
                self.path(line, words, Some(textured.unwrap_or_else(|| self.materials.colour())))?;
                self.dress_face(rest);
            }
            "l" => self.path(line, words, None)?,
            "p" => self.model.warn("points that are on no line or face are left out".into()),
            "deg" => self.is_curve_straight = words.next() == Some("1"),
            // A curve's first two numbers are its range of parameters.
            "curv" if self.is_curve_straight => self.path(line, words.skip(2), None)?,
            "curv" => self.model.warn("curves of degree 2 or more are left out. Export them as polylines".into()),
            "surf" => self.model.warn("NURBS surfaces are left out. Export them as polygon meshes".into()),
            "usemtl" => self.materials.choose(rest, &mut self.model),
            known if HARMLESS.contains(&known) => {}
            unknown => self.model.warn(format!("lines that start with {} are left out", quoted(unknown))),
        }
        Ok(())
    }

    fn path<'w>(&mut self, line: usize, words: impl Iterator<Item = &'w str>, face: Option<Colour>) -> Result<()> {
        let corners = words.map(|word| self.vertex(word)).collect::<Result<Vec<_>>>()?;
        let (what, least) = if face.is_some() { ("face", 3) } else { ("line", 2) };
        let Some(&highest) = corners.iter().max().filter(|_| corners.len() >= least) else {
            return Err(Error::input(format!(
                "a {what} needs {least} vertices. If the file was cut off, export it again"
            )));
        };
        if highest >= self.highest.0 {
            self.highest = (highest + 1, line);
        }
        self.model.add_path(corners, face)
    }

    /// A group within an object is a part of it, so it counts only in a file that has no `o`.
    fn enter(&mut self, group: Option<&str>) {
        let names = Vec::from_iter(self.owner.as_deref().or(group).map(str::to_owned));
        self.model.object = *self.objects.entry(names).or_insert_with_key(|names| {
            self.model.objects.push(names.clone());
            self.model.objects.len() as u32 - 1
        });
    }

    fn dress_face(&mut self, corners: &str) {
        let (places, normals, materials) = (&self.places, &self.normals, &self.materials);
        let look = |word: &str| {
            let entry = |part: usize, count: usize| index(word.split('/').nth(part)?, count);
            let place = entry(1, places.len()).and_then(|it| places.get(it)).map(|&it| materials.shifted(it));
            let normal = entry(2, normals.len()).and_then(|it| normals.get(it)).map(|it| it.as_vec3());
            CornerLook {
                normal: normal.unwrap_or_default(),
                uv: place.unwrap_or_default().as_vec2().into(),
                ..CornerLook::PLAIN
            }
        };
        if corners.contains('/') {
            self.model.dress(self.model.paths.len() - 1, words(corners).map(look));
        }
    }

    fn texture_colour(&mut self, corners: &str) -> Option<Colour> {
        let place = |word: &str| self.places.get(index(word.split('/').nth(1)?, self.places.len())?).copied();
        self.materials.texture_colour(|| words(corners).map(place).collect(), &mut self.model)
    }

    /// Vertex colours are sRGB, out of 1 or of 255. They take the place of `Kd`, unless they are an exporter's blank.
    fn tint_faces(&mut self) {
        let given = || self.tints.iter().flatten();
        let white = if given().any(|tint| tint.max_element() > 2.0) { 255.0 } else { 1.0 };
        if given().all(|&tint| tint == DVec3::splat(white)) || given().all(|&tint| tint == DVec3::ZERO) {
            return;
        }
        let (model, blank) = (&mut self.model, SkinMaterial::plain([1.0; 3]));
        let blank = model.add_material(blank);
        for place in (0..self.textured.len()).filter(|&place| !self.textured[place]) {
            let path = &model.paths[place];
            let tints: Option<Vec<DVec3>> =
                model.corners_of(path).iter().map(|&it| *self.tints.get(it as usize)?).collect();
            let Some(tints) = tints.filter(|_| path.face.is_some()) else { continue };
            let colour =
                |sum: DVec3, count: usize| -> Colour { (sum / (white * count as f64)).saturate().as_vec3().into() };
            let tinted =
                |(corner, &tint)| CornerLook { colour: poly_mesh::linear(colour(tint, 1)), ..model.look_of(corner) };
            let looks = Vec::from_iter(path.corners.clone().zip(&tints).map(tinted));
            model.dress(place, looks);
            (model.paths[place].face, model.paths[place].material) =
                (Some(colour(tints.iter().sum(), tints.len())), blank);
        }
    }

    /// The index that `v`, `v/vt`, `v//vn` or `v/vt/vn` names.
    fn vertex(&self, word: &str) -> Result<u32> {
        let count = self.model.vertices.len();
        let index = word.split('/').next().and_then(|number| index(number, count));
        index.map(|index| index as u32).ok_or_else(|| {
            let word = quoted(word);
            Error::input(format!(
                "{word} names no vertex. They count from 1, or back from -1, and there are {count} so far"
            ))
        })
    }
}

/// Entries of a list are numbered from 1, or back from -1 at the last of the `count` so far.
fn index(number: &str, count: usize) -> Option<usize> {
    match number.parse::<i32>().ok()? {
        ahead @ 1.. => Some(ahead as usize - 1),
        0 => None,
        back => count.checked_sub(back.unsigned_abs() as usize),
    }
}
