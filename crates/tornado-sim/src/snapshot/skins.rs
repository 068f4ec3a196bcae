//! A model's skins as snapshots hold them, with each skin and each image once. These types are a file format: their fields
//! and order must never change.

use crate::{
    Error, Result,
    model::{AlphaMode, Image, Model, Skin, SkinBinding, SkinMaterial, SkinTriangle, Texture, TextureSlot, WrapMode},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

const CHANNELS: [TextureSlot; 5] = [
    TextureSlot::Colour,
    TextureSlot::Emission,
    TextureSlot::Normal,
    TextureSlot::MetalRoughness,
    TextureSlot::Occlusion,
];
const WRAPS: [WrapMode; 3] = [WrapMode::Repeat, WrapMode::Clamp, WrapMode::Mirror];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedSkins<'a> {
    /// By their hashes.
    #[serde(borrow)]
    images: BTreeMap<u64, &'a [u8]>,
    skins: Vec<SavedSkin<'a>>,
    /// The place of each assembly that has a skin, and that of the skin.
    assemblies: Vec<[u32; 2]>,
    /// Likewise for islands, with the source of each of their triangles.
    islands: Vec<([u32; 2], Vec<u32>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedSkin<'a> {
    name: &'a str,
    materials: Vec<SavedMaterial<'a>>,
    /// Each is 33 floats and two whole numbers, of 4 bytes each.
    triangles: &'a [u8],
    bearers: Vec<(u32, bool)>,
}

#[derive(Serialize, Deserialize)]
struct SavedMaterial<'a> {
    name: &'a str,
    colour: [f32; 4],
    emission: [f32; 3],
    roughness: f32,
    metalness: f32,
    cutoff: Option<f32>,
    blends: bool,
    /// Each with its image, and then its channel and its two wraps, by their places in the lists above.
    textures: Vec<(u64, [u8; 3])>,
}

fn code<T: PartialEq>(all: &[T], own: T) -> u8 {
    all.iter().position(|it| *it == own).unwrap_or(0) as u8
}

impl<'a> SavedSkins<'a> {
    /// `None` if it has none.
    pub fn new(model: &'a Model) -> Option<Self> {
        let (mut saved, mut places) = (Self::default(), FxHashMap::default());
        for (index, assembly) in (0..).zip(&model.assemblies) {
            let place = assembly.design.skin.as_ref().map(|skin| saved.add(skin, &mut places));
            saved.assemblies.extend(place.map(|place| [index, place]));
        }
        for (index, cladding) in
            (0..).zip(&model.islands).filter_map(|(index, it)| Some((index, it.cladding.as_ref()?)))
        {
            let place = cladding.skin.as_ref().map(|skin| saved.add(skin, &mut places));
            saved
                .islands
                .extend(place.map(|place| ([index, place], cladding.triangles.iter().map(|it| it.source).collect())));
        }
        Some(saved).filter(|saved| !saved.skins.is_empty())
    }

    fn add(&mut self, skin: &'a Skin, places: &mut FxHashMap<u64, u32>) -> u32 {
        *places.entry(skin.digest).or_insert_with(|| {
            let textures = skin.materials().iter().flat_map(|material| &material.textures);
            self.images.extend(textures.map(|texture| (texture.image.id(), texture.image.file())));
            self.skins.push(SavedSkin {
                name: skin.name(),
                materials: skin.materials().iter().map(|material| SavedMaterial::new(material)).collect(),
                triangles: bytemuck::cast_slice(skin.triangles()),
                bearers: skin.bearers.iter().map(|it| (it.component, it.is_upper)).collect(),
            });
            self.skins.len() as u32 - 1
        })
    }

    pub fn restore(self, mut model: Model) -> Result<Model> {
        self.put_on(&mut model).map(|()| model).ok_or_else(|| Error::damaged("its models' surfaces are impossible"))
    }

    fn put_on(self, model: &mut Model) -> Option<()> {
        let images = self.images.into_iter().map(|(id, file)| (id, Image::new(file))).collect();
        let skins: Vec<_> = self.skins.iter().map(|skin| skin.restore(&images).map(Arc::new)).collect::<Option<_>>()?;
        for [index, place] in self.assemblies {
            let (assembly, skin) = (model.assemblies.get_mut(index as usize)?, skins.get(place as usize)?);
            let fits = skin.bearers.iter().all(|it| (it.component as usize) < assembly.ids.len())
                && skin.triangles().last().is_none_or(|last| (last.piece as usize) < skin.bearers.len());
            assembly.design.skin = Some(fits.then(|| skin.clone())?);
        }
        for ([index, place], sources) in self.islands {
            let (cladding, skin) =
                (model.islands.get_mut(index as usize)?.cladding.as_mut()?, skins.get(place as usize)?);
            let fits = sources.len() == cladding.triangles.len()
                && sources.iter().all(|&it| (it as usize) < skin.triangles().len());
            cladding.skin = Some(fits.then(|| skin.clone())?);
            cladding.triangles.iter_mut().zip(sources).for_each(|(triangle, source)| triangle.source = source);
        }
        Some(())
    }
}

impl SavedSkin<'_> {
    fn restore(&self, images: &BTreeMap<u64, Arc<Image>>) -> Option<Skin> {
        let materials: Vec<_> =
            self.materials.iter().map(|it| it.restore(images).map(Arc::new)).collect::<Option<_>>()?;
        let triangles = self.triangles.chunks(size_of::<SkinTriangle>()).map(|bytes| {
            let triangle: SkinTriangle = bytemuck::try_pod_read_unaligned(bytes).ok()?;
            let is_modest = bytemuck::cast_slice::<_, f32>(&triangle.corners).iter().all(|number| number.abs() < 1e12);
            (is_modest && (triangle.material as usize) < materials.len()).then_some(triangle)
        });
        let bearers = self.bearers.iter().map(|&(component, is_upper)| SkinBinding { component, is_upper });
        Some(Skin::new(self.name.into(), &materials, triangles.collect::<Option<_>>()?, bearers.collect()))
    }
}

impl<'a> SavedMaterial<'a> {
    fn new(material: &'a SkinMaterial) -> Self {
        let SkinMaterial { colour, emission, roughness, metalness, alpha, .. } = *material;
        let texture = |it: &Texture| {
            (it.image.id(), [code(&CHANNELS, it.channel), code(&WRAPS, it.wraps[0]), code(&WRAPS, it.wraps[1])])
        };
        let (cutoff, textures) = (
            if let AlphaMode::Mask(cutoff) = alpha { Some(cutoff) } else { None },
            material.textures.iter().map(texture).collect(),
        );
        Self {
            name: &material.name,
            colour,
            emission,
            roughness,
            metalness,
            cutoff,
            blends: alpha == AlphaMode::Blend,
            textures,
        }
    }

    fn restore(&self, images: &BTreeMap<u64, Arc<Image>>) -> Option<SkinMaterial> {
        let Self { name, colour, emission, roughness, metalness, cutoff, blends, .. } = *self;
        let texture = |(id, codes): &(u64, [u8; 3])| {
            let [channel, across, down] = codes.map(usize::from);
            Some(Texture {
                channel: *CHANNELS.get(channel)?,
                image: images.get(id)?.clone(),
                wraps: [*WRAPS.get(across)?, *WRAPS.get(down)?],
            })
        };
        let alpha = cutoff.map_or(if blends { AlphaMode::Blend } else { AlphaMode::Opaque }, AlphaMode::Mask);
        let is_sound = colour
            .into_iter()
            .chain(emission)
            .chain([roughness, metalness])
            .chain(cutoff)
            .all(|it| (0.0..=1.0).contains(&it));
        let textures = self.textures.iter().map(texture).collect::<Option<_>>().filter(|_| is_sound)?;
        Some(SkinMaterial { name: name.into(), colour, emission, roughness, metalness, alpha, textures })
    }
}
