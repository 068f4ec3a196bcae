//! The look of a glTF primitive: its material, its corners, and one colour for each of its faces.

use std::{rc::Rc, sync::Arc};

use glam::{DAffine2, DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::{
    data::Data,
    document::{Document, Material, Primitive, TextureUse, entry},
};
use crate::{
    Error, Result,
    import::mesh::{
        poly_mesh::{self, Colour, CornerLook, PolyMesh, unit},
        texture::{self, Decoder, Sampler, Texture},
    },
    model::{self, AlphaMode, Image, SkinMaterial, TextureSlot, WrapMode},
};

pub(super) struct Painter<'a> {
    document: &'a Document,
    data: &'a Data<'a>,
    decoder: Decoder,
    /// By image.
    textures: FxHashMap<usize, Result<Rc<Texture>>>,
    files: FxHashMap<usize, Result<Arc<Image>>>,
    /// By the file's material, and whether its mesh has a UV map: its place among the model's.
    materials: FxHashMap<(Option<usize>, bool), u32>,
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
        let (decoder, textures, files, materials) = Default::default();
        Self { document, data, decoder, textures, files, materials }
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

    /// Makes its material the model's present one, and gives the look of each vertex, if they have any.
    pub fn looks(&mut self, primitive: &Primitive, model: &mut PolyMesh) -> Result<Vec<CornerLook>> {
        let material =
            primitive.material.map(|index| entry(&self.document.materials, "material", index)).transpose()?;
        let usual = TextureUse::default();
        let leading = material.and_then(|it| uses(it).next()).map_or(&usual, |(_, used)| used);
        let places = self.places(primitive, leading).unwrap_or_default();
        let key = (primitive.material, !places.is_empty());
        if !self.materials.contains_key(&key) {
            let look =
                material.map_or(SkinMaterial::plain([1.0; 3]), |it| self.material(it, key.1.then_some(leading), model));
            self.materials.insert(key, model.add_material(look));
        }
        model.material = self.materials[&key];
        // Flat faces stand in for normals that cannot be read.
        let normals = self.data.optional::<3>(primitive.attributes.get("NORMAL").copied()).unwrap_or_default();
        let tints = self.data.shares::<3>(primitive.attributes.get("COLOR_0").copied())?;
        let look = |vertex: usize| CornerLook {
            normal: normals.get(vertex).map_or(DVec3::ZERO, |&it| it.into()).as_vec3(),
            uv: places.get(vertex).map_or([0.0; 2], |it| it.as_vec2().into()),
            colour: tints.get(vertex).map_or([1.0; 3], |it| it.map(unit)),
        };
        Ok((0..places.len().max(normals.len()).max(tints.len())).map(look).collect())
    }

    /// It has one set of places, which are those of the `leading` texture.
    fn material(&mut self, material: &Material, leading: Option<&TextureUse>, model: &mut PolyMesh) -> SkinMaterial {
        let factor = material.surface().base_color_factor.as_deref().unwrap_or_default();
        let [roughness, metalness] = material.finish();
        let mut look = SkinMaterial {
            name: material.name.text().into(),
            colour: std::array::from_fn(|part| factor.get(part).copied().map_or(1.0, unit)),
            emission: material.emissive_factor.map(unit),
            roughness,
            metalness,
            alpha: material.alpha(),
            textures: Vec::new(),
        };
        for (channel, used) in uses(material) {
            let is_alike = |it: &TextureUse| {
                (it.tex_coord, &it.extensions.transform) == (used.tex_coord, &used.extensions.transform)
            };
            match self.texture(channel, used).ok().filter(|_| leading.is_some_and(is_alike)) {
                Some(texture) => look.textures.push(texture),
                None if channel == TextureSlot::Emission => look.emission = [0.0; 3],
                None => {}
            }
        }
        if material.is_glass() || look.alpha == AlphaMode::Blend && look.colour[3] < 1.0 {
            model.warn(texture::TRANSPARENCY_WARNING.into());
        }
        look
    }

    fn texture(&mut self, channel: TextureSlot, used: &TextureUse) -> Result<model::Texture> {
        let (index, wraps) = self.source(used)?;
        let image = if channel == TextureSlot::Colour {
            self.picture(index)?.image.clone()
        } else {
            let image = entry(&self.document.images, "image", index)?;
            self.files.entry(index).or_insert_with(|| self.decoder.keep(&self.data.image(image)?)).clone()?
        };
        Ok(model::Texture { channel, image, wraps })
    }

    fn map(&mut self, primitive: &Primitive, used: &TextureUse, heeds_alpha: bool) -> Result<Mapping> {
        let (places, (index, wraps)) = (self.places(primitive, used)?, self.source(used)?);
        Ok(Mapping { texture: self.picture(index)?, sampler: Sampler { wraps, heeds_alpha }, places })
    }

    fn places(&self, primitive: &Primitive, used: &TextureUse) -> Result<Vec<DVec2>> {
        let shift = &used.extensions.transform;
        let set = primitive.attributes.get(&format!("TEXCOORD_{}", shift.tex_coord.unwrap_or(used.tex_coord)));
        let places = self.data.read::<2>(*set.ok_or_else(|| Error::input("its mesh has no UV map"))?)?;
        let scale = shift.scale.map_or(DVec2::ONE, DVec2::from);
        let transform = DAffine2::from_scale_angle_translation(scale, -shift.rotation, shift.offset.into());
        Ok(places.into_iter().map(|place| transform.transform_point2(place.into())).collect())
    }

    /// Its image, and what lies beyond that.
    fn source(&self, used: &TextureUse) -> Result<(usize, [WrapMode; 2])> {
        let texture = entry(&self.document.textures, "texture", used.index)?;
        let sampler = texture.sampler.map(|index| entry(&self.document.samplers, "sampler", index)).transpose()?;
        let wraps = sampler.map_or([None; 2], |sampler| [sampler.wrap_s, sampler.wrap_t]).map(wrap);
        Ok((texture.image().ok_or_else(|| Error::input("it is not a PNG, a JPEG or a WebP"))?, wraps))
    }

    fn picture(&mut self, index: usize) -> Result<Rc<Texture>> {
        let image = entry(&self.document.images, "image", index)?;
        let load = || self.decoder.decode(&self.data.image(image)?).map(Rc::new);
        self.textures.entry(index).or_insert_with(load).clone().map_err(|error| error.at(format_args!("image {index}")))
    }
}

fn wrap(code: Option<u32>) -> WrapMode {
    match code {
        Some(33071) => WrapMode::Clamp,
        Some(33648) => WrapMode::Mirror,
        _ => WrapMode::Repeat,
    }
}

fn uses(material: &Material) -> impl Iterator<Item = (TextureSlot, &TextureUse)> {
    let all = [
        (TextureSlot::Colour, &material.surface().base_color_texture),
        (TextureSlot::Emission, &material.emissive_texture),
        (TextureSlot::Normal, &material.normal_texture),
        (TextureSlot::MetalRoughness, &material.surface().metallic_roughness_texture),
        (TextureSlot::Occlusion, &material.occlusion_texture),
    ];
    all.into_iter().filter_map(|(channel, used)| Some((channel, used.as_ref()?)))
}
