//! Wavefront OBJ: polygons, polylines and Rhino's straight curves.

mod materials;
mod syntax;

use std::path::Path;

use glam::{DVec2, DVec3};

use self::{
    materials::Materials,
    syntax::{number, split_keyword, statements, words},
};
use super::poly_mesh::{Colour, MAX_FILE_BYTES, PolyMesh};
use crate::{
    Error, Result,
    support::text::{quoted, read_text},
};

struct Parser<'a> {
    model: PolyMesh,
    materials: Materials<'a>,
    /// Places on textures, from the top left.
    places: Vec<DVec2>,
    is_curve_straight: bool,
    /// The highest vertex number used and its line, checked at the end because it may refer ahead.
    highest: (u32, usize),
}

pub(crate) fn read(path: &Path) -> Result<PolyMesh> {
    parse(&read_text(path, MAX_FILE_BYTES)?, path.parent()).map_err(|error| error.in_file(path))
}

pub(crate) fn parse(text: &str, folder: Option<&Path>) -> Result<PolyMesh> {
    let (model, materials) = (PolyMesh::default(), Materials::new(folder));
    let mut parser = Parser { model, materials, places: vec![], is_curve_straight: true, highest: (0, 0) };
    for (line, statement) in statements(text) {
        parser.statement(line, &statement).map_err(|error| error.at(format_args!("line {line}")))?;
    }
    let ((highest, line), count) = (parser.highest, parser.model.vertices.len());
    if highest as usize > count {
        return Err(Error::input(format!(
            "line {line}: there is no vertex {highest}: the file has {count}. If it was cut off, export it again"
        )));
    }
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
            }
            "vt" => {
                let mut coordinate = || number(words.next()).unwrap_or(0.0);
                self.places.push(DVec2::new(coordinate(), 1.0 - coordinate()));
            }
            "f" | "fo" => self.path(line, words, Some(self.colour(rest)))?,
            "l" => self.path(line, words, None)?,
            "deg" => self.is_curve_straight = words.next() == Some("1"),
            // A curve's first two numbers are its range of parameters.
            "curv" if self.is_curve_straight => self.path(line, words.skip(2), None)?,
            "curv" => self.model.warn("curves of degree 2 or more are left out. Export them as polylines".into()),
            "surf" => self.model.warn("NURBS surfaces are left out. Export them as polygon meshes".into()),
            "mtllib" => self.materials.add_libraries(rest, &mut self.model),
            "usemtl" => self.materials.choose(rest, &mut self.model),
            _ => {}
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

    fn colour(&self, corners: &str) -> Colour {
        let place = |word: &str| self.places.get(index(word.split('/').nth(1)?, self.places.len())?).copied();
        self.materials.colour(|| words(corners).map(place).collect())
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
