//! The colour that an OBJ's materials give each face.

use std::{path::Path, rc::Rc};

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{
    library::{self, Map, Material},
    syntax::{split_keyword, words},
};
use crate::{
    Result,
    import::mesh::{
        folder::Folder,
        poly_mesh::{self, Colour, GREY, PolyMesh},
        texture::{self, Decoder, Sampler, Texture, Wrap},
    },
    support::text::{decode, quoted},
};

const MAX_LIBRARY_BYTES: u64 = 16 << 20;
const MAX_LIBRARIES: usize = 100;
/// What exporters call the lack of a material.
const BLANKS: [&str; 6] = ["", "(null)", "none", "default", "off", "initialshadinggroup"];

pub(super) struct Materials<'a> {
    folder: &'a Folder<'a>,
    by_name: FxHashMap<String, Material>,
    /// Whether a warning already says why materials are missing.
    lacks_library: bool,
    decoder: Decoder,
    /// By file.
    textures: FxHashMap<String, Result<Rc<Texture>>>,
    chosen: (Material, Option<Rc<Texture>>),
}

impl<'a> Materials<'a> {
    /// Reads the libraries that an OBJ's `text` names, wherever it does so, or else the one that is named like its `file`.
    pub fn load(text: &str, file: &Path, folder: &'a Folder<'a>, model: &mut PolyMesh) -> Self {
        let (by_name, decoder, textures, chosen) = Default::default();
        let mut materials = Self { folder, by_name, lacks_library: false, decoder, textures, chosen };
        let statements = text.lines().map(str::trim).filter(|line| line.starts_with(['m', 'M'])).map(split_keyword);
        let mut seen = Vec::new();
        for (_, names) in statements.filter(|(keyword, _)| keyword == "mtllib") {
            if seen.len() < MAX_LIBRARIES && !seen.contains(&names) {
                seen.push(names);
                materials.add_libraries(names, model);
            }
        }
        if let Some(own) = file.with_extension("mtl").file_name().filter(|_| seen.is_empty()) {
            _ = materials.add_library(&own.to_string_lossy());
        }
        materials
    }

    /// The format parts several names by spaces, but tools write one name with spaces in it.
    fn add_libraries(&mut self, names: &str, model: &mut PolyMesh) {
        let Err(error) = self.add_library(names) else { return };
        let each: Vec<_> = words(names).take(MAX_LIBRARIES).map(|name| self.add_library(name)).collect();
        let errors = if each.iter().any(Result::is_ok) { each } else { vec![Err(error)] };
        for error in errors.into_iter().filter_map(Result::err) {
            model.warn(format!("a material file is missing, so its faces are grey: {error}"));
            self.lacks_library = true;
        }
    }

    fn add_library(&mut self, name: &str) -> Result<()> {
        let name = name.trim_matches('"');
        let name = self.folder.find(&[name, name.rsplit(['/', '\\']).next().unwrap_or(name)])?;
        let text = decode(&self.folder.read(&name, MAX_LIBRARY_BYTES)?);
        self.by_name.extend(library::parse(&text, &name, self.folder));
        Ok(())
    }

    /// Makes a material that of the faces that follow.
    pub fn choose(&mut self, name: &str, model: &mut PolyMesh) {
        let material = self.by_name.get(name).cloned().unwrap_or_else(|| {
            if !self.lacks_library && !BLANKS.contains(&&*name.to_lowercase()) {
                model.warn(format!("no material file has {}, so its faces are grey", quoted(name)));
            }
            Material::default()
        });
        let transparency = material.is_transparent.then(|| texture::TRANSPARENCY_WARNING.into());
        material.doubt.clone().into_iter().chain(transparency).for_each(|doubt| model.warn(doubt));
        let texture = material.map.as_ref().map(|map| self.texture(map));
        self.chosen =
            (material, texture.and_then(|it| it.inspect_err(|error| model.warn(texture::warning(error))).ok()));
    }

    fn texture(&mut self, map: &Map) -> Result<Rc<Texture>> {
        let load = |name: &String| {
            let file = self.folder.read(name, texture::MAX_FILE_BYTES)?;
            self.decoder.decode(&file).map(Rc::new).map_err(|error| error.at(name))
        };
        self.textures.entry(map.find(self.folder)?).or_insert_with_key(load).clone()
    }

    pub fn colour(&self) -> Colour {
        self.chosen.0.colour.unwrap_or(GREY)
    }

    /// The colour of a face whose corners lie at `places` on a texture. A texture takes the place of `Kd`, as in Blender.
    pub fn texture_colour(&self, places: impl FnOnce() -> Option<Vec<DVec2>>, model: &mut PolyMesh) -> Option<Colour> {
        let (material, texture) = &self.chosen;
        let (map, texture) = material.map.as_ref().zip(texture.as_ref())?;
        let Some(places) = places() else {
            model.warn(format!("faces that have no UV map are plain, without {}", quoted(&map.names[0])));
            return None;
        };
        let wraps = [if map.is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2];
        let places = places.iter().map(|&place| map.transform.transform_point2(place));
        Some(poly_mesh::from_linear(
            texture.mean(places, Sampler { wraps, heeds_alpha: material.is_transparent }).into(),
        ))
    }
}
