//! Instances on the graphics device.

use bytemuck::Pod;

use crate::draw::gpu::Gpu;

/// The most bytes in one buffer; well inside every device's limit.
const PAGE_BYTES: usize = 16 << 20;

/// Any number of instances of one type, split over as many vertex buffers as they need.
#[derive(Default)]
pub(crate) struct Instances {
    /// Each buffer, with the number of instances in it.
    pages: Vec<(wgpu::Buffer, u32)>,
}

impl Instances {
    /// Replaces the contents, keeping the buffers that are of about the right size.
    pub fn write<T: Pod>(&mut self, gpu: &Gpu, instances: &[T]) {
        let mut old = std::mem::take(&mut self.pages).into_iter().map(|(buffer, _)| buffer);
        for page in instances.chunks(PAGE_BYTES / size_of::<T>()) {
            let bytes = size_of_val(page) as u64;
            let buffer =
                old.next().filter(|buffer| (bytes..=4 * bytes).contains(&buffer.size())).unwrap_or_else(|| {
                    gpu.device.create_buffer(&wgpu::BufferDescriptor {
                        label: None,
                        size: bytes,
                        usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                        mapped_at_creation: false,
                    })
                });
            gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(page));
            self.pages.push((buffer, page.len() as u32));
        }
    }

    /// Draws a range of the pass's index buffer once for each instance.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, indices: std::ops::Range<u32>) {
        for (buffer, count) in &self.pages {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw_indexed(indices.clone(), 0, 0..*count);
        }
    }

    pub fn draw_unindexed(&self, pass: &mut wgpu::RenderPass<'_>, vertices: std::ops::Range<u32>) {
        for (buffer, count) in &self.pages {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(vertices.clone(), 0..*count);
        }
    }
}
