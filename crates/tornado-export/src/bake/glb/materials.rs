//! The materials that a document's meshes use, with their images.

use std::collections::{BTreeMap, HashMap};
use std::io;

use serde_json::{Value, json};
use tornado_sim::{AlphaMode, SkinMaterial, Texture, TextureSlot, WrapMode};

use super::document::List;
use crate::bake::recording::Recording;
use crate::bake::surface::Paint;

/// Each with its index in the document.
#[derive(Default)]
pub struct Materials(BTreeMap<Paint, usize>);

#[derive(Default)]
pub struct Lists {
    pub materials: List,
    pub textures: List,
    pub samplers: List,
    pub images: List,
    /// By an image's id.
    known: HashMap<u64, usize>,
}

impl Materials {
    pub fn index_of(&mut self, paint: Paint) -> usize {
        let next = self.0.len();
        *self.0.entry(paint).or_insert(next)
    }

    /// `store` puts a file in the buffer, and returns its view.
    pub fn into_lists(self, recording: &Recording, mut store: impl FnMut(&[u8]) -> usize) -> io::Result<Lists> {
        let (mut paints, mut lists) = (Vec::from_iter(self.0), Lists::default());
        paints.sort_by_key(|&(_, index)| index);
        for (paint, _) in paints {
            let material = match paint {
                Paint::Own(index) => lists.own(&recording.materials[index], &mut store)?,
                Paint::Colour(index) => {
                    let [red, green, blue] = recording.palette.colours[index];
                    let surface = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0, "roughnessFactor": 0.7 });
                    json!({ "name": format!("colour_{index}"), "pbrMetallicRoughness": surface, "doubleSided": true })
                }
            };
            lists.materials.add(material);
        }
        Ok(lists)
    }
}

impl Lists {
    fn own(&mut self, own: &SkinMaterial, store: &mut impl FnMut(&[u8]) -> usize) -> io::Result<Value> {
        let surface =
            json!({ "baseColorFactor": own.colour, "metallicFactor": own.metalness, "roughnessFactor": own.roughness });
        let mut material = json!({ "name": own.name, "pbrMetallicRoughness": surface, "emissiveFactor": own.emission, "doubleSided": true });
        match own.alpha {
            AlphaMode::Mask(cutoff) => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
            _ => {}
        }
        for texture in &own.textures {
            let slot = match texture.channel {
                TextureSlot::Colour => &mut material["pbrMetallicRoughness"]["baseColorTexture"],
                TextureSlot::MetalRoughness => &mut material["pbrMetallicRoughness"]["metallicRoughnessTexture"],
                TextureSlot::Emission => &mut material["emissiveTexture"],
                TextureSlot::Normal => &mut material["normalTexture"],
                TextureSlot::Occlusion => &mut material["occlusionTexture"],
                _ => continue,
            };
            *slot = json!({ "index": self.texture(texture, store)? });
        }
        Ok(material)
    }

    fn texture(
        &mut self,
        Texture { image, wraps, .. }: &Texture,
        store: &mut impl FnMut(&[u8]) -> usize,
    ) -> io::Result<usize> {
        if !self.known.contains_key(&image.id()) {
            let (kind, file) = image.to_png_or_jpeg().map_err(io::Error::other)?;
            self.known.insert(image.id(), self.images.add(json!({ "mimeType": kind, "bufferView": store(&file) })));
        }
        let [across, down] = wraps.map(|wrap| match wrap {
            WrapMode::Clamp => 33071,
            WrapMode::Mirror => 33648,
            _ => 10497,
        });
        let sampler =
            self.samplers.add(json!({ "wrapS": across, "wrapT": down, "magFilter": 9729, "minFilter": 9987 }));
        Ok(self.textures.add(json!({ "source": self.known[&image.id()], "sampler": sampler })))
    }
}
