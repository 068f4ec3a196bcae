//! Reading an MTL file.

use glam::{DAffine2, DVec2};

use super::syntax::{number, split_keyword, statements, words};
use crate::{
    import::mesh::{
        folder::Folder,
        poly_mesh::{self, Colour},
    },
    support::text::quoted,
};

/// The options that may stand before a texture's name, and the most values that each takes.
const OPTIONS: [(&str, usize); 14] = [
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-clamp", 1),
    ("-colorspace", 1),
    ("-imfchan", 1),
    ("-mm", 2),
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
    ("-texres", 1),
    ("-type", 1),
];

#[derive(Clone, Default)]
pub(super) struct Material {
    pub colour: Option<Colour>,
    pub map: Option<TextureMap>,
    /// What cuts it out.
    pub mask: Option<TextureMap>,
    /// If that is under 1.
    pub opacity: Option<f64>,
    pub is_transparent: bool,
    /// What to say if a face uses it.
    pub doubt: Option<String>,
}

/// A texture, as a material uses it.
#[derive(Clone)]
pub(super) struct TextureMap {
    /// The names that its file may have, from the model's folder. The likeliest is first.
    pub names: Vec<String>,
    /// Of places from the top left.
    pub transform: DAffine2,
    pub is_clamped: bool,
}

/// The materials in `text`, by name. `library` is its own name, from the model's folder.
pub(super) fn parse(text: &str, library: &str, folder: &Folder) -> Vec<(String, Material)> {
    let mut materials: Vec<(String, Material)> = Vec::new();
    for (_, statement) in statements(text) {
        let (keyword, rest) = split_keyword(&statement);
        match (&*keyword, materials.last_mut()) {
            ("newmtl", _) => materials.push((rest.into(), Material::default())),
            (_, Some((name, material))) => material.read(name, &keyword, rest),
            (_, None) => {}
        }
        if keyword.starts_with("map_") || ["bump", "disp", "decal", "refl", "norm"].contains(&&*keyword) {
            let map = TextureMap::parse(rest, library);
            // Every picture is one of the model's files, though not all are read.
            _ = map.find(folder);
            match (&*keyword, materials.last_mut(), Some(map).filter(|_| !rest.is_empty())) {
                ("map_kd", Some((_, material)), map) => material.map = map,
                ("map_d", Some((_, material)), map) => material.mask = map,
                _ => {}
            }
        }
    }
    materials
}

impl Material {
    fn read(&mut self, name: &str, keyword: &str, rest: &str) {
        let numbers: Vec<f64> = words(rest).map_while(|word| number(Some(word)).ok()).collect();
        match (keyword, &numbers[..]) {
            ("kd", &[grey]) => self.colour = Some(colour([grey; 3])),
            ("kd", &[red, green, blue, ..]) => self.colour = Some(colour([red, green, blue])),
            ("kd", _) => self.doubt = Some(format!("the colour of {} is not RGB, and is left out", quoted(name))),
            ("d", &[opacity]) if opacity < 1.0 => (self.is_transparent, self.opacity) = (true, Some(opacity)),
            ("map_d", _) => self.is_transparent = true,
            _ => {}
        }
    }
}

/// Some tools write bytes, which are sRGB, where the format has linear light.
fn colour(parts: [f64; 3]) -> Colour {
    if parts.iter().any(|&part| part > 2.0) {
        parts.map(|part| (part / 255.0).clamp(0.0, 1.0) as f32)
    } else {
        poly_mesh::from_linear(parts)
    }
}

impl TextureMap {
    fn parse(mut rest: &str, library: &str) -> Self {
        let (mut offset, mut scale, mut is_clamped) = (DVec2::ZERO, DVec2::ONE, false);
        while let Some((option, values)) = take_option(&mut rest) {
            let pair = |usual| DVec2::from([0, 1].map(|axis| number(values.get(axis).copied()).unwrap_or(usual)));
            match option {
                "-o" => offset = pair(0.0),
                "-s" => scale = pair(1.0),
                "-clamp" => is_clamped = values == ["on"],
                _ => {}
            }
        }
        // The options count v from the bottom.
        let shift = DVec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = DAffine2::from_scale_angle_translation(scale, 0.0, shift);
        Self { names: likely_names(rest, library), transform, is_clamped }
    }

    pub fn find(&self, folder: &Folder) -> crate::Result<String> {
        folder.find(&Vec::from_iter(self.names.iter().map(String::as_str)))
    }
}

fn take_option<'a>(rest: &mut &'a str) -> Option<(&'static str, Vec<&'a str>)> {
    let next_word = |text: &'a str| text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    let (first, after) = next_word(rest)?;
    let &(option, most) = OPTIONS.iter().find(|(option, _)| first.eq_ignore_ascii_case(option))?;
    let mut values = Vec::new();
    *rest = after;
    while let Some((word, after)) = next_word(rest).filter(|_| values.len() < most) {
        if !values.is_empty() && number(Some(word)).is_err() {
            break;
        }
        values.push(word);
        *rest = after;
    }
    Some((option, values))
}

/// A name counts from its library's folder. Exporters also write it from the model's, or as it was on their machine.
fn likely_names(written: &str, library: &str) -> Vec<String> {
    let name = written.split(" #").next().filter(|_| written.contains(" # ")).unwrap_or(written);
    let name = name.trim().trim_matches('"').replace('\\', "/");
    let beside = library.rfind('/').filter(|_| !name.starts_with('/')).map_or("", |slash| &library[..=slash]);
    let [last_word, bare] = [' ', '/'].map(|mark| name.rsplit(mark).next().unwrap_or_default());
    let places = [(beside, &*name), ("", &name), (beside, bare), ("", bare), ("textures/", bare), ("", last_word)];
    places.map(|(folder, name)| format!("{folder}{name}")).into()
}
