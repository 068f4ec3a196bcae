//! Drawing the viewer on a canvas, by WebGPU or WebGL 2.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui_wgpu::{RenderState, ScreenDescriptor, WgpuConfiguration};
use wasm_bindgen::JsError;
use wgpu::web_sys::OffscreenCanvas;

use crate::view::viewport::device_setup;

pub struct Canvas {
    pub state: RenderState,
    surface: wgpu::Surface<'static>,
    /// In pixels.
    size: [u32; 2],
    is_drawing: Arc<AtomicBool>,
}

impl Canvas {
    pub async fn new(canvas: OffscreenCanvas, uses_webgpu: bool) -> Result<Self, JsError> {
        let backends = if uses_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL };
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas))?;
        let configuration = WgpuConfiguration { wgpu_setup: device_setup(), ..Default::default() };
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let state = RenderState::create(&configuration, &instance, Some(&surface), options).await?;
        Ok(Self { state, surface, size: [0; 2], is_drawing: Arc::default() })
    }

    /// Whether the device has yet to finish the last frame. More would only pile up.
    pub fn is_drawing(&self) -> bool {
        _ = self.state.device.poll(wgpu::PollType::Poll);
        self.is_drawing.load(Ordering::Relaxed)
    }

    pub fn paint(&mut self, context: &egui::Context, mut output: egui::FullOutput, size: [u32; 2]) {
        let RenderState { adapter, device, queue, renderer, target_format, .. } = &self.state;
        if std::mem::replace(&mut self.size, size) != size
            && let Some(usual) = self.surface.get_default_config(adapter, size[0], size[1])
        {
            self.surface.configure(device, &wgpu::SurfaceConfiguration { format: *target_format, ..usual });
        }
        let (mut renderer, mut encoder) = (renderer.write(), device.create_command_encoder(&Default::default()));
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| renderer.update_texture(device, queue, id, change));
        }
        let screen = ScreenDescriptor { size_in_pixels: size, pixels_per_point: output.pixels_per_point };
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        if let wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) =
            self.surface.get_current_texture()
        {
            renderer.render(
                &mut begin(&mut encoder, &frame.texture.create_view(&Default::default())),
                &shapes,
                &screen,
            );
            queue.submit(uploads.into_iter().chain([encoder.finish()]));
            queue.present(frame);
        }
        output.textures_delta.free.drain().for_each(|id| renderer.free_texture(&id));
        let is_drawing = self.is_drawing.clone();
        is_drawing.store(true, Ordering::Relaxed);
        queue.on_submitted_work_done(move || is_drawing.store(false, Ordering::Relaxed));
    }
}

fn begin(encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let colour = wgpu::RenderPassColorAttachment { view, resolve_target: None, ops, depth_slice: None };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() })
        .forget_lifetime()
}
