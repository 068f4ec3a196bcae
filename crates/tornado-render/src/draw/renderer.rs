//! The passes of a picture.

use glam::DVec3;
use wgpu::{BindingResource, CommandEncoder, LoadOp, RenderPass, TextureView};

use crate::draw::buffer::Instances;
use crate::draw::depth;
use crate::draw::gpu::Gpu;
use crate::draw::meshes::Meshes;
use crate::draw::noise;
use crate::draw::picture::Picture;
use crate::draw::pipelines::{Layouts, ObjectPipelines, Pipelines};
use crate::draw::resident::Resident;
use crate::draw::slices::{MAX_SLICES, Slice};
use crate::draw::targets::{DEPTH, Targets};
use crate::draw::uniforms::Uniforms;
use crate::error::Error;
use crate::frame::Frame;
use crate::frame::boxes;
use crate::frame::components::{BATCHES, Form};
use crate::frame::scar::ScarUpdate;
use crate::view::look::Style;
use crate::view::shot::Shot;

/// Parts of the index buffer, which holds a box and then a lone triangle. A box's first face serves as a quad.
const QUAD: std::ops::Range<u32> = 0..6;
const BOX: std::ops::Range<u32> = 0..boxes::INDICES.len() as u32;
const TRIANGLE: std::ops::Range<u32> = BOX.end..BOX.end + 3;
/// 12 × 12 cells of two triangles, as `ground_vertex` lays them out.
const GROUND_VERTICES: u32 = 12 * 12 * 6;
const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

pub struct Renderer {
    gpu: Gpu,
    layouts: Layouts,
    /// These and the fixed inputs are kept for each slice, and then for the near shadow map.
    uniforms: [wgpu::Buffer; MAX_SLICES + 1],
    indices: wgpu::Buffer,
    meshes: Meshes,
    fixed_inputs: [wgpu::BindGroup; MAX_SLICES + 1],
    /// The shot that the pipelines and targets were made for.
    prepared: Shot,
    pipelines: Pipelines,
    targets: Targets,
    resident: Resident,
}

impl Renderer {
    /// A renderer that is ready for shots like this one, and adapts to others as they come. Refuses a size that the
    /// device cannot draw.
    pub fn new(gpu: &Gpu, shot: &Shot) -> Result<Self, Error> {
        let largest_side = gpu.largest_side();
        if shot.size.iter().any(|side| !(1..=largest_side).contains(side)) {
            return Err(Error::Size { size: shot.size, device: gpu.name().to_owned(), largest_side });
        }
        let layouts = Layouts::new(gpu);
        let uniforms = std::array::from_fn(|_| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("globals"),
                size: size_of::<Uniforms>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let renderer = Self {
            fixed_inputs: bind_fixed_inputs(gpu, &layouts, &uniforms),
            pipelines: Pipelines::new(gpu, &layouts, shot.look),
            targets: Targets::new(gpu, shot),
            meshes: Meshes::new(gpu),
            prepared: *shot,
            gpu: gpu.clone(),
            layouts,
            uniforms,
            indices: index_buffer(gpu),
            resident: Resident::new(gpu),
        };
        gpu.check().map(|()| renderer)
    }

    /// Copies a frame to the device. Panics unless it is a capture's first frame, or follows the last one loaded.
    pub fn load(&mut self, frame: &Frame) {
        self.resident.load(&self.gpu, &self.layouts, frame);
        if frame.scar.clears || !frame.scar.stamps.is_empty() {
            self.draw_scar(&frame.scar);
        }
    }

    /// Loads a frame, draws it as it was captured, and waits for the picture.
    pub fn picture(&mut self, frame: &Frame, fraction: f32) -> Result<Picture, Error> {
        self.load(frame);
        self.draw(&frame.shot, fraction);
        Picture::read(&self.gpu, &self.targets.picture)
    }

    /// Draws the last frame at a fraction of the way between its two ticks. The shot may have moved on from the frame's
    /// own, but shows only what that one needed.
    pub fn draw(&mut self, shot: &Shot, fraction: f32) -> &TextureView {
        self.prepare(shot);
        let slices = Slice::all(&self.gpu, shot);
        let uniforms = Vec::from_iter(slices.iter().map(|slice| Uniforms::new(&self.resident, shot, slice, fraction)));
        for (uniforms, buffer) in
            uniforms.iter().zip(&self.uniforms).chain([(&uniforms[0].near(), &self.uniforms[MAX_SLICES])])
        {
            self.gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(uniforms));
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if shot.look.style == Style::Storm {
            self.draw_air(&mut encoder);
        }
        if shot.shadow_texels().is_some() {
            self.draw_shadows(&mut encoder, shot);
        }
        self.draw_picture(&mut encoder, shot, &slices, uniforms[0].has_weather() && shot.look.style == Style::Storm);
        self.gpu.queue.submit([encoder.finish()]);
        &self.targets.picture
    }

    /// For each pixel of the last frame, how many metres ahead of the camera the nearest solid thing is.
    pub fn depth(&self, shot: &Shot, fraction: f32) -> Result<Vec<f32>, Error> {
        let [slice] = &Slice::all(&self.gpu, shot)[..] else {
            return Err(self.gpu.failed("OpenGL cannot give a picture's depth; use a Vulkan driver"));
        };
        let uniforms = Uniforms::new(&self.resident, shot, slice, fraction).through_camera();
        self.gpu.queue.write_buffer(&self.uniforms[0], 0, bytemuck::bytes_of(&uniforms));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = self
            .gpu
            .device
            .create_texture(&Gpu::flat_texture(shot.size, DEPTH, usage))
            .create_view(&Default::default());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_objects(&mut self.begin(&mut encoder, &[], Some(&target)), &self.pipelines.shadows, |_| true);
        self.gpu.queue.submit([encoder.finish()]);
        let ground =
            self.resident.terrain.is_none().then_some(shot.camera.ground - self.resident.backdrop.floor_height);
        Ok(depth::distances(&Picture::read(&self.gpu, &target)?.rgba, shot, ground))
    }

    fn prepare(&mut self, shot: &Shot) {
        let before = std::mem::replace(&mut self.prepared, *shot);
        let restyled = (before.look.style, before.look.quality, before.look.alpha)
            != (shot.look.style, shot.look.quality, shot.look.alpha);
        if restyled {
            self.pipelines = Pipelines::new(&self.gpu, &self.layouts, shot.look);
        }
        if restyled || before.size != shot.size {
            self.targets = Targets::new(&self.gpu, shot);
        }
    }

    fn draw_scar(&self, scar: &ScarUpdate) {
        let mut stamps = Instances::default();
        stamps.write(&self.gpu, &scar.stamps);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let map = attachment(&self.resident.scar_map, if scar.clears { CLEAR } else { LoadOp::Load });
        let mut pass = self.begin(&mut encoder, &[Some(map)], None);
        pass.set_pipeline(&self.pipelines.scar);
        stamps.draw(&mut pass, QUAD);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_air(&self, encoder: &mut CommandEncoder) {
        let mut pass =
            self.begin(encoder, &self.targets.air.each_ref().map(|view| Some(attachment(view, CLEAR))), None);
        pass.set_pipeline(&self.pipelines.air);
        pass.draw(0..3, 0..1);
    }

    fn draw_shadows(&self, encoder: &mut CommandEncoder, shot: &Shot) {
        let (sun, side) = (self.resident.backdrop.weather.sun(), shot.shadow_texels().unwrap_or(1) as f32);
        let (culler, (wide, near)) = (shot.culler(sun), shot.cascades(sun));
        let mut pass = self.begin(encoder, &[], Some(&self.targets.shadow));
        for (cascade, (left, inputs)) in [wide].into_iter().chain(near).zip([(0.0, 0), (side, MAX_SLICES)]) {
            pass.set_viewport(left, 0.0, side, side, 0.0, 1.0);
            pass.set_bind_group(0, &self.fixed_inputs[inputs], &[]);
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
            self.draw_objects(&mut pass, &self.pipelines.shadows, |bounds| culler.is_shaded_by(&cascade, bounds));
        }
    }

    /// Draws the cubes, the solids, and the chunks and patches whose bounds pass a test.
    fn draw_objects(&self, pass: &mut RenderPass<'_>, pipelines: &ObjectPipelines, test: impl Fn([DVec3; 2]) -> bool) {
        let chunks: Vec<_> = self.resident.chunks(&test).collect();
        pass.set_pipeline(&pipelines.triangles);
        chunks.iter().for_each(|chunk| chunk.triangles.draw(pass, TRIANGLE));
        pass.set_pipeline(&pipelines.boxes);
        chunks.iter().map(|chunk| &chunk.boxes).chain([&self.resident.cubes]).for_each(|boxes| boxes.draw(pass, BOX));
        pass.set_pipeline(&pipelines.solids);
        self.meshes.bind(pass);
        self.resident.solids.iter().zip(&self.meshes.ranges).for_each(|(solids, mesh)| solids.draw(pass, mesh.clone()));
        self.resident.hulls.iter().for_each(|hull| hull.draw(pass));
        self.meshes.bind(pass);
        for (batch, (form, is_torn)) in BATCHES.into_iter().enumerate() {
            pass.set_pipeline(&pipelines.components[usize::from(is_torn)]);
            chunks
                .iter()
                .for_each(|chunk| chunk.components[batch].draw(pass, self.meshes.forms[form as usize].clone()));
        }
        pass.set_pipeline(&pipelines.skins);
        chunks.iter().flat_map(|chunk| &chunk.skin).for_each(|skin| skin.draw(pass));
        pass.set_pipeline(&pipelines.terrain);
        self.resident.terrain.iter().for_each(|terrain| terrain.draw(pass, &test));
    }

    /// Near things go first, so that the costly ground and sky are shaded only where they show.
    fn draw_picture(&self, encoder: &mut CommandEncoder, shot: &Shot, slices: &[Slice], has_weather: bool) {
        let Targets { picture, multisampled, depth, shadow, air: [sky, veil, veil_depth] } = &self.targets;
        let drawn = [shadow, &self.resident.scar_map, sky, veil, veil_depth].map(BindingResource::TextureView);
        let colour = match multisampled {
            Some(samples) => {
                wgpu::RenderPassColorAttachment { resolve_target: Some(picture), ..attachment(samples, CLEAR) }
            }
            None => attachment(picture, CLEAR),
        };
        let mut pass = self.begin(encoder, &[Some(colour)], Some(depth));
        pass.set_bind_group(1, &self.layouts.bind(&self.gpu, 1, &drawn), &[]);
        for (slice, inputs) in slices.iter().zip(&self.fixed_inputs) {
            pass.set_bind_group(0, inputs, &[]);
            self.draw_slice(&mut pass, shot, slice);
        }
        for pipeline in [&self.pipelines.sky].into_iter().chain(has_weather.then_some(&self.pipelines.weather)) {
            pass.set_pipeline(pipeline);
            pass.draw(0..3, 0..1);
            pass.set_viewport(0.0, 0.0, shot.size[0] as f32, shot.size[1] as f32, 0.0, 1.0);
        }
    }

    fn draw_slice(&self, pass: &mut RenderPass<'_>, shot: &Shot, slice: &Slice) {
        let (culler, reach) = (shot.culler(self.resident.backdrop.weather.sun()), slice.reach(shot));
        let is_seen = |bounds| culler.sees(bounds) && culler.distance_to(bounds) < reach;
        pass.set_viewport(0.0, 0.0, shot.size[0] as f32, shot.size[1] as f32, slice.depths[0], slice.depths[1]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_pipeline(&self.pipelines.objects.boxes);
        self.resident.lines.draw(pass, BOX);
        self.draw_objects(pass, &self.pipelines.objects, is_seen);
        self.meshes.bind(pass);
        pass.set_pipeline(&self.pipelines.objects.components[0]);
        self.resident.scraps.draw(pass, self.meshes.forms[Form::Flat as usize].clone());
        if self.resident.terrain.is_none() {
            pass.set_pipeline(&self.pipelines.ground);
            pass.draw(0..GROUND_VERTICES, 0..1);
        }
        pass.set_pipeline(&self.pipelines.shades);
        self.resident.chunks(is_seen).for_each(|chunk| chunk.shades.draw_unindexed(pass, 0..6));
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<&TextureView>,
    ) -> RenderPass<'a> {
        let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.fixed_inputs[0], &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass
    }
}

fn attachment(view: &TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn index_buffer(gpu: &Gpu) -> wgpu::Buffer {
    let mut indices = [&boxes::INDICES[..], &[0, 1, 2]].concat();
    if gpu.is_opengl() {
        // It shades a flat triangle by its last vertex, and every other backend by its first.
        indices.chunks_mut(3).for_each(|triangle| triangle.rotate_left(1));
    }
    gpu.filled(&indices, wgpu::BufferUsages::INDEX)
}

fn bind_fixed_inputs(
    gpu: &Gpu,
    layouts: &Layouts,
    uniforms: &[wgpu::Buffer; MAX_SLICES + 1],
) -> [wgpu::BindGroup; MAX_SLICES + 1] {
    let sampler = |edges, mipmaps: Option<_>, compare| {
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: edges,
            address_mode_v: edges,
            address_mode_w: edges,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: mipmaps.unwrap_or_default(),
            // Software drivers sample much faster when told that there is only one level.
            lod_max_clamp: if mipmaps.is_some() { 32.0 } else { 0.0 },
            compare,
            ..Default::default()
        })
    };
    let (repeat, clamp) = (wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge);
    let between_levels =
        if gpu.is_software() { wgpu::MipmapFilterMode::Nearest } else { wgpu::MipmapFilterMode::Linear };
    let shared = [
        BindingResource::TextureView(&noise::sheet(gpu)),
        BindingResource::TextureView(&noise::block(gpu)),
        BindingResource::Sampler(&sampler(repeat, Some(between_levels), None)),
        BindingResource::Sampler(&sampler(repeat, None, None)),
        BindingResource::Sampler(&sampler(clamp, None, None)),
        BindingResource::Sampler(&sampler(clamp, None, Some(wgpu::CompareFunction::GreaterEqual))),
    ];
    uniforms.each_ref().map(|buffer| layouts.bind(gpu, 0, &[&[buffer.as_entire_binding()], &shared[..]].concat()))
}
