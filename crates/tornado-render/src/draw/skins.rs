//! Models' skins on the graphics device. Their vertices stay there, and a texture holds where each piece is.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use tornado_sim::{Skin, SkinMaterial, SkinTriangle, Texture, TextureSlot};

use crate::draw::gpu::Gpu;
use crate::draw::pipelines::Layouts;
use crate::draw::textures::{BoundTexture, Textures};
use crate::frame::skins::{PiecePose, SkinUpdate};

/// A row of the texture of poses, as `skins.wgsl` has it.
const PIECES_A_ROW: usize = 256;
const TRIANGLES_A_BUFFER: usize = 200_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    /// sRGB, and then the opacity under which it is cut away.
    paint: [f32; 4],
    piece: u32,
}

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint32];
}

/// Triangles of one material.
struct Batch {
    texture: Arc<BoundTexture>,
    vertices: wgpu::Buffer,
    count: u32,
}

/// One chunk's.
pub(crate) struct PosedSkin {
    batches: Arc<[Batch]>,
    poses: wgpu::Texture,
    group: wgpu::BindGroup,
}

/// Copies of a model share their skin, by its id.
#[derive(Default)]
pub(crate) struct Skins {
    held: HashMap<u64, Weak<[Batch]>>,
    textures: Textures,
}

impl Skins {
    /// `old` is what the chunk had before.
    pub fn load(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        update: &SkinUpdate,
        old: Option<PosedSkin>,
    ) -> Option<PosedSkin> {
        let batches = self.held.get(&update.id).and_then(Weak::upgrade).or_else(|| {
            let batches = self.batches(gpu, layouts, update.skin.as_ref()?);
            self.held.retain(|_, held| held.strong_count() > 0);
            self.held.insert(update.id, Arc::downgrade(&batches));
            Some(batches)
        })?;
        let (width, texels) = (update.pieces.len().clamp(1, PIECES_A_ROW), size_of::<PiecePose>() / 16);
        let rows = update.pieces.len().div_ceil(width).clamp(1, gpu.largest_side() as usize);
        let size = [(width * texels) as u32, rows as u32];
        let (poses, group) = old
            .filter(|old| [old.poses.width(), old.poses.height()] == size)
            .map(|old| (old.poses, old.group))
            .unwrap_or_else(|| {
                let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
                let poses =
                    gpu.device.create_texture(&Gpu::flat_texture(size, wgpu::TextureFormat::Rgba32Float, usage));
                let group = layouts.bind(
                    gpu,
                    2,
                    &[wgpu::BindingResource::TextureView(&poses.create_view(&Default::default()))],
                );
                (poses, group)
            });
        let mut pieces = update.pieces.clone();
        pieces.resize(width * rows, PiecePose::zeroed());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(16 * size[0]), rows_per_image: None };
        gpu.queue.write_texture(poses.as_image_copy(), bytemuck::cast_slice(&pieces), layout, poses.size());
        Some(PosedSkin { batches, poses, group })
    }

    fn batches(&mut self, gpu: &Gpu, layouts: &Layouts, skin: &Skin) -> Arc<[Batch]> {
        let (mut triangles, mut batches) = (Vec::from_iter(skin.triangles()), Vec::new());
        triangles.sort_by_key(|triangle| triangle.material);
        for own in triangles.chunk_by(|a, b| a.material == b.material).flat_map(|own| own.chunks(TRIANGLES_A_BUFFER)) {
            let material = &*skin.materials()[own[0].material as usize];
            let (texture, colour) = look_of(material);
            let vertices =
                Vec::from_iter(own.iter().flat_map(|it| vertices(it, colour, material.cutoff().unwrap_or(0.0))));
            batches.push(Batch {
                texture: self.textures.get(gpu, layouts, texture, material.cutoff().is_some()),
                vertices: gpu.filled(&vertices, wgpu::BufferUsages::VERTEX),
                count: vertices.len() as u32,
            });
        }
        batches.into()
    }
}

/// The one texture that is drawn, and the linear light that it is multiplied by. What glows is only that much paler.
fn look_of(material: &SkinMaterial) -> (Option<&Texture>, Vec3) {
    let (colour, glow) = (Vec3::from_slice(&material.colour), Vec3::from(material.emission));
    match (material.texture(TextureSlot::Colour), material.texture(TextureSlot::Emission)) {
        (own @ Some(_), _) => (own, colour),
        (None, Some(own)) if glow.element_sum() > colour.element_sum() => (Some(own), colour + glow),
        (None, own) => (None, colour + own.map_or(glow, |_| Vec3::ZERO)),
    }
}

fn vertices(triangle: &SkinTriangle, colour: Vec3, cutoff: f32) -> [Vertex; 3] {
    triangle.corners.map(|corner| {
        let paint = (colour * Vec3::from(corner.colour)).min(Vec3::ONE).powf(1.0 / 2.2).extend(cutoff).into();
        Vertex { position: corner.position, normal: corner.normal, uv: corner.uv, paint, piece: triangle.piece }
    })
}

impl PosedSkin {
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(2, &self.group, &[]);
        for batch in self.batches.iter() {
            pass.set_bind_group(3, &batch.texture.group, &[]);
            pass.set_vertex_buffer(0, batch.vertices.slice(..));
            pass.draw(0..batch.count, 0..1);
        }
    }
}
