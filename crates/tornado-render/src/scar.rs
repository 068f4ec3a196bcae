//! A map of the scoured ground around the camera's target, to which only new footprints are added.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::buffer::Instances;
use crate::camera::Camera;
use crate::gpu::Gpu;
use crate::noise::random;
use crate::track::Track;

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
const TEXELS: u32 = 1024;
/// The radius of a footprint, as a share of the tornado's girth.
const WIDTH: f64 = 0.42;

/// One footprint, in the map's clip space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stamp {
    centre: Vec2,
    radius: f32,
    depth: f32,
}

impl Stamp {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];
}

/// The square of ground that the map covers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Region {
    pub centre: DVec2,
    pub radius: f64,
}

impl Region {
    fn around(camera: &Camera) -> Self {
        let radius = (2.5 * camera.distance).max(256.0).log2().ceil().exp2();
        let step = radius / 4.0;
        Self { centre: (camera.target.xz() / step).round() * step, radius }
    }

    fn locate(&self, place: DVec3) -> Vec2 {
        ((place.xz() - self.centre) / self.radius).as_vec2()
    }
}

pub(crate) struct Scar {
    pub map: wgpu::TextureView,
    pub region: Region,
    /// How many of the track's footprints have been taken.
    taken: usize,
    /// Footprints that are not on the map yet.
    waiting: Vec<Stamp>,
    needs_clearing: bool,
}

impl Scar {
    pub fn new(gpu: &Gpu) -> Self {
        let map = gpu.canvas([TEXELS; 2], FORMAT, 1);
        Self { map, region: Region::default(), taken: 0, waiting: Vec::new(), needs_clearing: true }
    }

    pub fn update(&mut self, track: &Track, tick: u64, camera: &Camera) {
        let (region, count) = (Region::around(camera), track.count_at(tick));
        if region != self.region || count < self.taken {
            (self.region, self.taken, self.needs_clearing) = (region, 0, true);
            self.waiting.clear();
        }
        self.waiting.extend(track.get(self.taken..count).map(|storm| {
            let luck = random(storm.position.to_array().map(|part| (part as f32).to_bits()));
            let radius = (WIDTH * storm.girth() / region.radius) as f32 * (0.8 + 0.3 * luck);
            Stamp { centre: region.locate(storm.position), radius, depth: storm.power }
        }));
        self.taken = count;
    }

    /// What must be drawn to bring the map up to date, and whether to wipe it first.
    pub fn take_work(&mut self, gpu: &Gpu) -> Option<(Instances, bool)> {
        (self.needs_clearing || !self.waiting.is_empty()).then(|| {
            let mut stamps = Instances::default();
            stamps.write(gpu, &std::mem::take(&mut self.waiting));
            (stamps, std::mem::take(&mut self.needs_clearing))
        })
    }
}
