//! A picture, read back from the device.

use crate::draw::gpu::Gpu;
use crate::error::Error;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    /// Four bytes a pixel, row by row from the top: sRGB, which has been multiplied by its opacity, and then that.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// Waits for a texture to be drawn, and fetches it.
    pub(crate) fn read(gpu: &Gpu, target: &wgpu::TextureView) -> Result<Self, Error> {
        let texture = target.texture();
        let row_bytes = 4 * texture.width();
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        gpu.finish()?;
        let rows = buffer.get_mapped_range(..).map_err(|error| gpu.failed(error))?;
        let rgba = rows.chunks(stride as usize).map(|row| &row[..row_bytes as usize]).collect::<Vec<_>>().concat();
        Ok(Self { size: [texture.width(), texture.height()], rgba })
    }
}
