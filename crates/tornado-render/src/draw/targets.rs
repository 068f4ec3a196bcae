//! The textures that a frame is drawn into.

use wgpu::TextureFormat;

use crate::draw::gpu::Gpu;
use crate::view::shot::Shot;

/// Holds sRGB values as they are: the shaders encode them, which is what egui and image files want.
pub(crate) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(crate) const SCAR: TextureFormat = TextureFormat::R8Unorm;
/// The sky; the dust and funnels in front of everything; and how far away those are.
pub(crate) const AIR: [TextureFormat; 3] = [COLOUR, COLOUR, TextureFormat::Rgba16Float];

pub(crate) struct Targets {
    pub picture: wgpu::TextureView,
    /// Drawn into in place of the picture when edges are smoothed.
    pub multisampled: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    /// The wide cascade, and the near one beside it.
    pub shadow: wgpu::TextureView,
    pub air: [wgpu::TextureView; 3],
}

impl Targets {
    pub fn new(gpu: &Gpu, shot: &Shot) -> Self {
        let (quality, size) = (shot.look.quality, shot.size);
        let samples = quality.samples();
        let air_size = size.map(|side| (side * quality.air_rows().min(size[1])).div_ceil(size[1]));
        Self {
            picture: gpu.target(size, COLOUR, 1),
            multisampled: (samples > 1).then(|| gpu.target(size, COLOUR, samples)),
            depth: gpu.target(size, DEPTH, samples),
            shadow: gpu.target([2, 1].map(|maps| maps * shot.shadow_texels().unwrap_or(1)), DEPTH, 1),
            air: AIR.map(|format| gpu.target(air_size, format, 1)),
        }
    }
}
