//! Repeating noise textures, from which the shaders make clouds, dust and grass.

use std::sync::LazyLock;

use glam::{UVec3, Vec3};
use rayon::prelude::*;
use wgpu::util::DeviceExt;

use crate::draw::gpu::Gpu;
use crate::random::hash;

const SHEET_SIDE: u32 = 512;
const BLOCK_SIDE: u32 = 64;

/// Four channels, with every mip level: broad, broad again, medium and fine.
static SHEET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let texel = |index: u32| {
        let place = UVec3::new(index % SHEET_SIDE, index / SHEET_SIDE, 0).as_vec3() / SHEET_SIDE as f32;
        [(4, 6, 0.55), (5, 5, 0.5), (16, 4, 0.7), (64, 3, 0.9)]
            .map(|(cells, octaves, gain)| byte(0.5 + 1.15 * fractal(place, cells, octaves, gain, |value| value)))
    };
    with_mip_levels((0..SHEET_SIDE * SHEET_SIDE).into_par_iter().map(texel).collect())
});

/// One channel of rounded billows with sharp creases.
static BLOCK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let texel = |index: u32| {
        let place = UVec3::new(index, index / BLOCK_SIDE, index / BLOCK_SIDE.pow(2)) % BLOCK_SIDE;
        byte(0.5 + 2.4 * fractal(place.as_vec3() / BLOCK_SIDE as f32, 3, 4, 0.55, |value| value.abs() - 0.2))
    };
    (0..BLOCK_SIDE.pow(3)).into_par_iter().map(texel).collect()
});

pub(crate) fn sheet(gpu: &Gpu) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: SHEET_SIDE, height: SHEET_SIDE, depth_or_array_layers: 1 };
    upload(gpu, size, SHEET_SIDE.ilog2() + 1, wgpu::TextureFormat::Rgba8Unorm, &SHEET)
}

pub(crate) fn block(gpu: &Gpu) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: BLOCK_SIDE, height: BLOCK_SIDE, depth_or_array_layers: BLOCK_SIDE };
    upload(gpu, size, 1, wgpu::TextureFormat::R8Unorm, &BLOCK)
}

fn upload(gpu: &Gpu, size: wgpu::Extent3d, levels: u32, format: wgpu::TextureFormat, data: &[u8]) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("noise"),
        size,
        mip_level_count: levels,
        sample_count: 1,
        dimension: if size.depth_or_array_layers > 1 { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), data)
        .create_view(&Default::default())
}

fn with_mip_levels(mut level: Vec<[u8; 4]>) -> Vec<u8> {
    let mut bytes = level.concat();
    while level.len() > 1 {
        let side = level.len().isqrt();
        let corners = (0..side).step_by(2).flat_map(|row| (0..side).step_by(2).map(move |column| row * side + column));
        let mean = |corner: usize, channel: usize| {
            let sum: u32 = [0, 1, side, side + 1].iter().map(|step| u32::from(level[corner + step][channel])).sum();
            ((sum + 2) / 4) as u8
        };
        level = corners.map(|corner| [0, 1, 2, 3].map(|channel| mean(corner, channel))).collect();
        bytes.extend(level.as_flattened());
    }
    bytes
}

/// Octaves of shaped noise, the first with `cells` cells across the unit cube.
fn fractal(place: Vec3, cells: u32, octaves: u32, gain: f32, shape: impl Fn(f32) -> f32) -> f32 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for octave in 0..octaves {
        let weight = gain.powi(octave as i32);
        sum += weight * shape(gradient_noise(place + 0.137 * (octave + 1) as f32, cells << octave));
        weights += weight;
    }
    sum / weights
}

/// Perlin's noise, in about −1..1, repeating over the unit cube.
fn gradient_noise(place: Vec3, cells: u32) -> f32 {
    let scaled = place * cells as f32;
    let cell = scaled.as_uvec3();
    let within = scaled - cell.as_vec3();
    let ease = within * within * (3.0 - 2.0 * within);
    let corner = |bits: u32| {
        let step = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let dice = hash(((cell + step) % cells + cells).into()).to_le_bytes();
        let gradient = Vec3::new(dice[0].into(), dice[1].into(), dice[2].into()) / 100.0 - 1.275;
        let weight = Vec3::select(step.cmpeq(UVec3::ONE), ease, 1.0 - ease).element_product();
        weight * gradient.dot(within - step.as_vec3())
    };
    (0..8).map(corner).sum()
}

fn byte(share: f32) -> u8 {
    (share * 255.0) as u8
}
