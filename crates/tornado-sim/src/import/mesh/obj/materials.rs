//! The look that an OBJ's materials give each face.

use std::{path::Path, rc::Rc};

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{
    library::{self, Material, TextureMap},
    syntax::{split_keyword, words},
};
use crate::{
    Result,
    import::mesh::{
        folder::Folder,
        poly_mesh::{self, Colour, GREY, PolyMesh},
        texture::{self, Decoder, Sampler, Texture},
    },
    model::{self, AlphaMode, SkinMaterial, TextureSlot, WrapMode},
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
    /// By name: its place among the model's, and its texture.
    used: FxHashMap<String, (u32, Option<Rc<Texture>>)>,
    chosen: (Material, Option<Rc<Texture>>),
}

impl<'a> Materials<'a> {
    /// Reads the libraries that an OBJ's `text` names, wherever it does so, or else the one that is named like its `file`.
    pub fn load(text: &str, file: &Path, folder: &'a Folder<'a>, model: &mut PolyMesh) -> Self {
        let (by_name, decoder, textures, used, chosen) = Default::default();
        let mut materials = Self { folder, by_name, lacks_library: false, decoder, textures, used, chosen };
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
        if !self.used.contains_key(name) {
            let is_clear = material.is_transparent && (material.map.is_none() || material.opacity.is_some());
            material
                .doubt
                .clone()
                .into_iter()
                .chain(is_clear.then(|| texture::TRANSPARENCY_WARNING.into()))
                .for_each(|doubt| model.warn(doubt));
            let texture = material.map.as_ref().map(|map| self.cut_out_texture(map, material.mask.as_ref()));
            let texture = texture.and_then(|it| it.inspect_err(|error| model.warn(texture::warning(error))).ok());
            let known = if self.by_name.contains_key(name) { name } else { "" };
            self.used.insert(name.into(), (model.add_material(material.look(known, texture.as_deref())), texture));
        }
        let (place, texture) = self.used[name].clone();
        (model.material, self.chosen) = (place, (material, texture));
    }

    fn cut_out_texture(&mut self, map: &TextureMap, mask: Option<&TextureMap>) -> Result<Rc<Texture>> {
        let (texture, own) = (self.texture(map)?, map.find(self.folder)?);
        let Some(name) = mask.and_then(|mask| mask.find(self.folder).ok()).filter(|name| *name != own) else {
            return Ok(texture);
        };
        let mask = self.folder.read(&name, texture::MAX_FILE_BYTES)?;
        self.decoder.masked(&texture.image, &mask).map(Rc::new).map_err(|error| error.at(name))
    }

    fn texture(&mut self, map: &TextureMap) -> Result<Rc<Texture>> {
        let load = |name: &String| {
            let file = self.folder.read(name, texture::MAX_FILE_BYTES)?;
            self.decoder.decode(&file).map(Rc::new).map_err(|error| error.at(name))
        };
        self.textures.entry(map.find(self.folder)?).or_insert_with_key(load).clone()
    }

    /// Where a place of the file's is on the chosen texture.
    pub fn shifted(&self, place: DVec2) -> DVec2 {
        self.chosen.0.map.as_ref().map_or(place, |map| map.transform.transform_point2(place))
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
        let places = places.iter().map(|&place| map.transform.transform_point2(place));
        Some(poly_mesh::from_linear(
            texture.mean(places, Sampler { wraps: map.wraps(), heeds_alpha: material.is_transparent }).into(),
        ))
    }
}

impl TextureMap {
    fn wraps(&self) -> [WrapMode; 2] {
        [if self.is_clamped { WrapMode::Clamp } else { WrapMode::Repeat }; 2]
    }
}

impl Material {
    fn look(&self, name: &str, texture: Option<&Texture>) -> SkinMaterial {
        let texture = texture.zip(self.map.as_ref());
        let mut look = SkinMaterial::plain(if texture.is_some() {
            [1.0; 3]
        } else {
            poly_mesh::linear(self.colour.unwrap_or(GREY))
        });
        look.textures.extend(texture.map(|(it, map)| model::Texture {
            channel: TextureSlot::Colour,
            image: it.image.clone(),
            wraps: map.wraps(),
        }));
        (look.name, look.colour[3]) = (name.into(), self.opacity.map_or(1.0, poly_mesh::unit));
        look.alpha = match self.opacity {
            Some(_) => AlphaMode::Blend,
            None if self.is_transparent => AlphaMode::Mask(0.5),
            None => AlphaMode::Opaque,
        };
        look
    }
}
