//! The colours of a glTF primitive's faces.

use std::rc::Rc;

use glam::{DAffine2, DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::{
    data::Data,
    document::{Document, Material, Primitive, TextureUse, entry},
};
use crate::{
    Error, Result,
    import::mesh::{
        poly_mesh::{self, Colour, PolyMesh},
        texture::{self, Decoder, Sampler, Texture, Wrap},
    },
};

pub(super) struct Painter<'a> {
    document: &'a Document,
    data: &'a Data<'a>,
    decoder: Decoder,
    /// By image.
    textures: FxHashMap<usize, Result<Rc<Texture>>>,
}

/// A texture, and each vertex's place on it.
struct Mapping {
    texture: Rc<Texture>,
    sampler: Sampler,
    places: Vec<DVec2>,
}

impl Mapping {
    fn mean(&self, triangle: &[u32; 3]) -> DVec3 {
        let place = |&corner: &u32| self.places.get(corner as usize).copied().unwrap_or_default();
        self.texture.mean(triangle.iter().map(place), self.sampler)
    }
}

impl<'a> Painter<'a> {
    pub fn new(document: &'a Document, data: &'a Data<'a>) -> Self {
        Self { document, data, decoder: Decoder::default(), textures: FxHashMap::default() }
    }

    /// Each triangle's colour: its material's base colour, times the means of its texture and of its vertices' colours,
    /// plus the light that it gives off.
    pub fn colours(
        &mut self,
        primitive: &Primitive,
        triangles: &[[u32; 3]],
        model: &mut PolyMesh,
    ) -> Result<Vec<Colour>> {
        let usual = Material::default();
        let material = primitive.material.map(|index| entry(&self.document.materials, "material", index));
        let material = material.transpose()?.unwrap_or(&usual);
        if material.is_transparent() {
            model.warn(texture::TRANSPARENCY_WARNING.into());
        }
        let factor = material.surface().base_color_factor.as_ref().and_then(|rgba| rgba.first_chunk().copied());
        let (base, glow) = (factor.map_or(DVec3::ONE, DVec3::from), DVec3::from(material.emissive_factor));
        let tints = self.data.shares::<3>(primitive.attributes.get("COLOR_0").copied())?;
        let mut map = |used: Option<&TextureUse>| {
            let mapping = self.map(primitive, used?, material.uses_alpha());
            Some(mapping.inspect_err(|error| model.warn(texture::warning(error))).ok())
        };
        let base_map = map(material.surface().base_color_texture.as_ref()).flatten();
        let glow_map = map(material.emissive_texture.as_ref().filter(|_| glow != DVec3::ZERO));
        let colour = |triangle: &[u32; 3]| {
            let tint = triangle.iter().map(|&corner| tints.get(corner as usize).map_or(DVec3::ONE, |&it| it.into()));
            let picture = base_map.as_ref().map_or(DVec3::ONE, |map| map.mean(triangle));
            let lit =
                glow_map.as_ref().map_or(DVec3::ONE, |map| map.as_ref().map_or(DVec3::ZERO, |it| it.mean(triangle)));
            poly_mesh::from_linear((base * picture * tint.sum::<DVec3>() / 3.0 + glow * lit).into())
        };
        Ok(triangles.iter().map(colour).collect())
    }

    fn map(&mut self, primitive: &Primitive, used: &TextureUse, heeds_alpha: bool) -> Result<Mapping> {
        let shift = &used.extensions.transform;
        let set = primitive.attributes.get(&format!("TEXCOORD_{}", shift.tex_coord.unwrap_or(used.tex_coord)));
        let places = self.data.read::<2>(*set.ok_or_else(|| Error::input("its mesh has no UV map"))?)?;
        let scale = shift.scale.map_or(DVec2::ONE, DVec2::from);
        let transform = DAffine2::from_scale_angle_translation(scale, -shift.rotation, shift.offset.into());
        let places = places.into_iter().map(|place| transform.transform_point2(place.into())).collect();

        let texture = entry(&self.document.textures, "texture", used.index)?;
        let sampler = texture.sampler.map(|index| entry(&self.document.samplers, "sampler", index)).transpose()?;
        let wraps = sampler.map_or([None; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]).map(wrap);
        let index = texture.image().ok_or_else(|| Error::input("it is not a PNG, a JPEG or a WebP"))?;
        Ok(Mapping { texture: self.picture(index)?, sampler: Sampler { wraps, heeds_alpha }, places })
    }

    fn picture(&mut self, index: usize) -> Result<Rc<Texture>> {
        let image = entry(&self.document.images, "image", index)?;
        let load = || self.decoder.decode(&self.data.image(image)?).map(Rc::new);
        self.textures.entry(index).or_insert_with(load).clone().map_err(|error| error.at(format_args!("image {index}")))
    }
}

fn wrap(code: Option<u32>) -> Wrap {
    match code {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
