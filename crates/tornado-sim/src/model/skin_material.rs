//! What a model's surface looks like, as its file has it.

use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// One of a model's materials, in glTF's terms. It has no bearing on strength or mass.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinMaterial {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// Linear light, and then opacity.
    pub colour: [f32; 4],
    /// The light that it gives off.
    pub emission: [f32; 3],
    /// From 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub metalness: f32,
    /// What its opacity means.
    pub alpha: AlphaMode,
    /// At most one for each channel. Each multiplies the factor above.
    pub textures: Vec<Texture>,
}

/// What a [`SkinMaterial`]'s opacity means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// Where it is under this, the surface is cut away.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// What a [`Texture`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureSlot {
    /// sRGB, and opacity.
    Colour,
    /// sRGB.
    Emission,
    /// A normal in tangent space.
    Normal,
    /// Roughness in green, and metalness in blue.
    MetalRoughness,
    /// Ambient occlusion in red.
    Occlusion,
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WrapMode {
    /// The image again.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// An image, as a material uses it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// What it gives.
    pub channel: TextureSlot,
    /// The image.
    pub image: Arc<Image>,
    /// Along u and v.
    pub wraps: [WrapMode; 2],
}

/// A picture's file. It is kept as it came, and decoded only when asked.
pub struct Image {
    file: Box<[u8]>,
    digest: u64,
}

impl Image {
    pub(crate) fn new(file: impl Into<Box<[u8]>>) -> Arc<Self> {
        let file = file.into();
        Arc::new(Self { digest: xxh3_64(&file), file })
    }

    /// A hash of its file.
    pub fn id(&self) -> u64 {
        self.digest
    }

    pub(crate) fn file(&self) -> &[u8] {
        &self.file
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Image").field("id", &self.digest).finish_non_exhaustive()
    }
}

impl SkinMaterial {
    /// Unnamed and matt, in this linear light.
    pub(crate) fn plain([red, green, blue]: [f32; 3]) -> Self {
        let (name, emission, textures) = Default::default();
        Self {
            name,
            colour: [red, green, blue, 1.0],
            emission,
            roughness: 0.7,
            metalness: 0.0,
            alpha: AlphaMode::Opaque,
            textures,
        }
    }

    /// The texture of one channel.
    pub fn texture(&self, channel: TextureSlot) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.channel == channel)
    }

    /// For a renderer that does not blend: the opacity of its colour's texture under which to cut it away.
    #[doc(hidden)]
    pub fn cutoff(&self) -> Option<f32> {
        self.texture(TextureSlot::Colour).and(match self.alpha {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend => Some(0.5),
        })
    }

    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        hasher.update(self.name.as_bytes());
        hasher.update(bytemuck::bytes_of(&self.colour));
        hasher.update(bytemuck::bytes_of(&self.emission));
        hasher.update(bytemuck::bytes_of(&[self.roughness, self.metalness, self.cutoff().unwrap_or(-1.0)]));
        for Texture { channel, image, wraps } in &self.textures {
            hasher.update(bytemuck::bytes_of(&[*channel as u64, image.digest, wraps[0] as u64, wraps[1] as u64]));
        }
    }
}
