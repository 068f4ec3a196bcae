//! An OBJ's material files: diffuse colours and textures.

use std::path::Path;
use std::rc::Rc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::syntax::{number, split_keyword, statements, words};
use crate::{
    Result,
    import::mesh::{
        poly_mesh::{self, Colour, GREY, PolyMesh},
        texture::{self, Decoder, Texture},
    },
    support::text::{quoted, read_bytes, read_text},
};

const MAX_LIBRARY_BYTES: u64 = 16 << 20;
const MAX_LIBRARIES: usize = 100;

#[derive(Default)]
pub(super) struct Materials<'a> {
    /// Where files are looked for, if anywhere.
    folder: Option<&'a Path>,
    libraries: Vec<String>,
    by_name: FxHashMap<String, Material>,
    decoder: Decoder,
    /// By what `map_Kd` says.
    textures: FxHashMap<String, Option<Rc<Texture>>>,
    chosen: (Option<Colour>, Option<Rc<Texture>>),
}

#[derive(Clone, Default)]
struct Material {
    colour: Option<Colour>,
    map: Option<String>,
}

impl<'a> Materials<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// The format parts several names by spaces, but tools write one name with spaces in it.
    pub fn add_libraries(&mut self, names: &str, model: &mut PolyMesh) {
        let Some(folder) = self.folder.filter(|_| self.libraries.len() < MAX_LIBRARIES) else { return };
        if self.libraries.iter().any(|earlier| earlier == names) {
            return;
        }
        self.libraries.push(names.to_owned());
        let load = |name: &str| read_text(&folder.join(portable(name)), MAX_LIBRARY_BYTES).ok();
        let texts =
            load(names).map_or_else(|| words(names).take(MAX_LIBRARIES).filter_map(load).collect(), |text| vec![text]);
        if texts.is_empty() {
            model.warn(format!("the material file {} is missing, so its faces are grey", quoted(names)));
        }
        texts.iter().for_each(|text| self.add(text));
    }

    /// Makes a material that of the faces that follow.
    pub fn choose(&mut self, name: &str, model: &mut PolyMesh) {
        let Material { colour, map } = self.by_name.get(name).cloned().unwrap_or_default();
        let texture = map.zip(self.folder).and_then(|(map, folder)| {
            let load = |map: &String| {
                let texture = picture(folder, map).and_then(|file| self.decoder.decode(&file));
                texture.inspect_err(|error| model.warn(texture::warning(error))).ok().map(Rc::new)
            };
            self.textures.entry(map).or_insert_with_key(load).clone()
        });
        self.chosen = (colour, texture);
    }

    /// The colour of a face whose corners lie at `places` on a texture. A texture takes the place of `Kd`, as in Blender.
    pub fn colour(&self, places: impl FnOnce() -> Option<Vec<DVec2>>) -> Colour {
        let (colour, texture) = &self.chosen;
        let mean = texture.as_ref().and_then(|texture| Some(texture.mean(places()?.into_iter())));
        mean.map(|light| poly_mesh::from_linear(light.into())).or(*colour).unwrap_or(GREY)
    }

    fn add(&mut self, text: &str) {
        let mut material = &mut Material::default();
        for (_, statement) in statements(text) {
            let (keyword, rest) = split_keyword(&statement);
            match &*keyword {
                "newmtl" => material = self.by_name.entry(rest.to_owned()).or_default(),
                "map_kd" => material.map = Some(rest.to_owned()),
                "kd" => {
                    let parts: Vec<f64> = words(rest).map_while(|word| number(Some(word)).ok()).collect();
                    material.colour = parts.try_into().ok().map(poly_mesh::from_linear);
                }
                _ => {}
            }
        }
    }
}

/// The file that a `map_Kd` names. Options may come before the name, and its folder may be on another machine.
fn picture(folder: &Path, map: &str) -> Result<Vec<u8>> {
    let name = portable(map);
    let read = |name: &str| read_bytes(&folder.join(name), texture::MAX_FILE_BYTES);
    let endings = [' ', '/'].map(|mark| name.rsplit(mark).next().unwrap_or_default());
    read(&name).or_else(|error| endings.into_iter().find_map(|ending| read(ending).ok()).ok_or(error))
}

fn portable(name: &str) -> String {
    name.trim_matches('"').replace('\\', "/")
}
