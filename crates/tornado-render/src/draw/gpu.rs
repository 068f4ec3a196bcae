//! The graphics device.

use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;

use crate::error::Error;
use crate::view::look::Quality;

/// A graphics device, and the first fault that it reported.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Replaces a device's error handling, which by default panics.
    pub fn adopt(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, cause| _ = on_loss.set(format!("the device was lost: {cause}")));
        Self { device, queue, info: adapter.get_info(), fault }
    }

    /// Opens the best device there is, with no window.
    pub fn headless() -> Result<Self, Error> {
        Self::among(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub(crate) fn among(drivers: wgpu::InstanceDescriptor) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(drivers);
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(|_| Error::NoAdapter)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Self::requirements(&adapter)))
            .map_err(|error| Error::Driver { device: adapter.get_info().name, cause: error.to_string() })?;
        Ok(Self::adopt(&adapter, device, queue))
    }

    /// What to ask of an adapter: no optional features, and its own limits of size.
    pub fn requirements(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { label: Some("tornado"), required_limits: adapter.limits(), ..Default::default() }
    }

    pub(crate) fn failed(&self, cause: impl ToString) -> Error {
        Error::Driver { device: self.name().to_owned(), cause: cause.to_string() }
    }

    /// Fails once the device has run out of memory, been lost, or refused a command.
    pub fn check(&self) -> Result<(), Error> {
        self.fault.get().map_or(Ok(()), |cause| Err(self.failed(cause)))
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Whether the CPU does the drawing.
    pub(crate) fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// OpenGL differs from the other backends in two conventions that wgpu cannot hide: the provoking vertex, and the
    /// range of depth in clip space.
    pub(crate) fn is_opengl(&self) -> bool {
        self.info.backend == wgpu::Backend::Gl
    }

    /// The best quality that it can be expected to draw in real time.
    pub fn real_time_quality(&self) -> Quality {
        if self.is_software() { Quality::Low } else { Quality::High }
    }

    /// The most pixels that a picture may have across or down.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Waits until everything submitted has been drawn.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        let outcome = self.device.poll(wgpu::PollType::wait_indefinitely());
        outcome.map_err(|error| self.failed(error))?;
        self.check()
    }

    /// A buffer whose contents never change.
    pub(crate) fn filled<T: bytemuck::Pod>(&self, contents: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A flat texture that is drawn into, and then read by shaders unless it is multisampled.
    pub(crate) fn target(&self, size: [u32; 2], format: wgpu::TextureFormat, samples: u32) -> wgpu::TextureView {
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1);
        usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1 && !format.is_depth_stencil_format());
        let descriptor = wgpu::TextureDescriptor { sample_count: samples, ..Self::flat_texture(size, format, usage) };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(crate) fn flat_texture(
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }
    }
}
