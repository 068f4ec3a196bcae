//! The colours of a glTF primitive's faces.

use glam::{DAffine2, DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::{
    data::Data,
    document::{Document, Primitive, TextureUse, entry},
};
use crate::{
    Error, Result,
    import::mesh::{
        poly_mesh::{self, Colour, GREY, PolyMesh},
        texture::{self, Decoder, Texture},
    },
};

pub(super) struct Painter<'a> {
    document: &'a Document,
    data: &'a Data<'a>,
    decoder: Decoder,
    /// By image.
    textures: FxHashMap<usize, Result<Texture>>,
}

impl<'a> Painter<'a> {
    pub fn new(document: &'a Document, data: &'a Data<'a>) -> Self {
        Self { document, data, decoder: Decoder::default(), textures: FxHashMap::default() }
    }

    /// Each triangle's colour: its material's base colour, times the means of its texture and of its vertices' colours.
    pub fn colours(
        &mut self,
        primitive: &Primitive,
        triangles: &[[u32; 3]],
        model: &mut PolyMesh,
    ) -> Result<Vec<Colour>> {
        let material =
            primitive.material.map(|index| entry(&self.document.materials, "material", index)).transpose()?;
        let surface = material.map(|material| &material.pbr_metallic_roughness);
        let factor = surface.and_then(|surface| surface.base_color_factor);
        let base = factor.map_or(DVec3::ONE, |rgba| DVec3::from_slice(&rgba));
        let tints = self.data.optional::<3>(primitive.attributes.color_0)?;
        let mapped = surface.and_then(|surface| surface.base_color_texture.as_ref()).and_then(|used| {
            self.mapped(primitive, used).inspect_err(|error| model.warn(texture::warning(error))).ok()
        });
        if tints.is_empty() && mapped.is_none() {
            return Ok(vec![factor.map_or(GREY, |_| poly_mesh::from_linear(base.into())); triangles.len()]);
        }
        let colour = |triangle: &[u32; 3]| {
            let corners = triangle.iter().map(|&corner| corner as usize);
            let tint = corners.clone().map(|corner| tints.get(corner).map_or(DVec3::ONE, |&tint| tint.into()));
            let picture = mapped.as_ref().map_or(DVec3::ONE, |(texture, places)| {
                texture.mean(corners.map(|corner| places.get(corner).copied().unwrap_or_default()))
            });
            poly_mesh::from_linear((base * picture * tint.sum::<DVec3>() / 3.0).into())
        };
        Ok(triangles.iter().map(colour).collect())
    }

    /// A texture, and each vertex's place on it.
    fn mapped(&mut self, primitive: &Primitive, used: &TextureUse) -> Result<(&Texture, Vec<DVec2>)> {
        let shift = &used.extensions.transform;
        let sets = [primitive.attributes.texcoord_0, primitive.attributes.texcoord_1];
        let set = sets.get(shift.tex_coord.unwrap_or(used.tex_coord)).copied().flatten();
        let places = self.data.read::<2>(set.ok_or_else(|| Error::input("its mesh has no UV map"))?)?;
        let scale = shift.scale.map_or(DVec2::ONE, DVec2::from);
        let transform = DAffine2::from_scale_angle_translation(scale, -shift.rotation, shift.offset.into());

        let source = entry(&self.document.textures, "texture", used.index)?.source;
        let index = source.ok_or_else(|| Error::input("it is neither a PNG nor a JPEG"))?;
        let image = entry(&self.document.images, "image", index)?;
        let texture = self.textures.entry(index).or_insert_with(|| self.decoder.decode(&self.data.image(image)?));
        let places = places.into_iter().map(|place| transform.transform_point2(place.into())).collect();
        Ok((texture.as_ref().map_err(Error::clone)?, places))
    }
}
