//! Models' textures on the graphics device, within a budget of memory.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tornado_sim::{Texture, WrapMode};
use wgpu::util::DeviceExt;

use crate::draw::gpu::Gpu;
use crate::draw::pipelines::Layouts;

/// While those that are held take fewer bytes than the first number, a new one has at most the second as its side.
const BUDGET: [(usize, u32); 4] = [(256 << 20, 2048), (384 << 20, 1024), (448 << 20, 512), (512 << 20, 128)];
/// And after that.
const LEAST_SIDE: u32 = 16;

pub(crate) struct BoundTexture {
    pub group: wgpu::BindGroup,
    bytes: usize,
}

/// The image, its wraps, and whether it is cut out.
type Key = (u64, [WrapMode; 2], bool);

/// One goes when the last skin that uses it does.
#[derive(Default)]
pub(crate) struct Textures(HashMap<Option<Key>, Weak<BoundTexture>>);

impl Textures {
    /// No texture, or one that cannot be decoded, gives a white one.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        texture: Option<&Texture>,
        is_cut_out: bool,
    ) -> Arc<BoundTexture> {
        let key = texture.map(|it| (it.image.id(), it.wraps, is_cut_out));
        self.0.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            self.0.retain(|_, held| held.strong_count() > 0);
            let held: usize = self.0.values().filter_map(Weak::upgrade).map(|it| it.bytes).sum();
            let side =
                BUDGET.iter().find(|step| held < step.0).map_or(LEAST_SIDE, |step| step.1).min(gpu.largest_side());
            let (size, pixels) = texture.and_then(|it| it.image.pixels(side).ok()).unwrap_or(([1; 2], vec![255; 4]));
            let (levels, pixels) = mipmaps(size, pixels, is_cut_out);
            let (view, sampler) =
                (upload(gpu, size, levels, &pixels), sampler(gpu, texture.map(|it| it.wraps).unwrap_or_default()));
            let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            let bound = Arc::new(BoundTexture { group: layouts.bind(gpu, 3, &resources), bytes: pixels.len() });
            self.0.insert(key, Arc::downgrade(&bound));
            bound
        })
    }
}

/// How many levels there are, and all their pixels. Colours are multiplied by their opacity, or those of the clear
/// pixels would bleed into the rest.
fn mipmaps([mut width, mut height]: [u32; 2], mut pixels: Vec<u8>, is_cut_out: bool) -> (u32, Vec<u8>) {
    for pixel in pixels.as_chunks_mut::<4>().0 {
        let opacity = if is_cut_out { u32::from(pixel[3]) } else { 255 };
        *pixel = [pixel[0], pixel[1], pixel[2], 255].map(|part| (u32::from(part) * opacity / 255) as u8);
    }
    let (levels, mut start) = (width.max(height).ilog2() + 1, 0);
    for _ in 1..levels {
        let (end, [columns, rows]) = (pixels.len(), [width, height].map(|side| (side / 2).max(1)));
        for index in 0..4 * columns * rows {
            let (x, y) = (index / 4 % columns * 2, index / 4 / columns * 2);
            let place = |[right, down]: [u32; 2]| {
                4 * ((y + down).min(height - 1) * width + (x + right).min(width - 1)) + index % 4
            };
            let sum: u32 =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|it| u32::from(pixels[start + place(it) as usize])).iter().sum();
            pixels.push(((sum + 2) / 4) as u8);
        }
        (start, width, height) = (end, columns, rows);
    }
    (levels, pixels)
}

fn upload(gpu: &Gpu, [width, height]: [u32; 2], levels: u32, pixels: &[u8]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels,
        ..Gpu::flat_texture([width, height], wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), pixels)
        .create_view(&Default::default())
}

fn sampler(gpu: &Gpu, wraps: [WrapMode; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wraps.map(|wrap| match wrap {
        WrapMode::Clamp => wgpu::AddressMode::ClampToEdge,
        WrapMode::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if gpu.is_software() { 1 } else { 8 },
        ..Default::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_pixels_lend_no_colour_to_smaller_levels() {
        let pixels = [[0, 100, 0, 255], [255, 255, 255, 0]].concat();
        assert_eq!(mipmaps([2, 1], pixels.clone(), true), (2, [[0, 100, 0, 255], [0; 4], [0, 50, 0, 128]].concat()));
        assert_eq!(mipmaps([2, 1], pixels, false).1[8..], [128, 178, 128, 255]);
    }
}
