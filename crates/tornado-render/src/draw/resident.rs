//! What the frames so far have left on the graphics device.

use glam::DVec3;

use crate::draw::buffer::Instances;
use crate::draw::gpu::Gpu;
use crate::draw::meshes::HullBuffers;
use crate::draw::pipelines::Layouts;
use crate::draw::skins::{PosedSkin, Skins};
use crate::draw::targets::SCAR;
use crate::draw::terrain::Terrain;
use crate::frame::scar::Region;
use crate::frame::{Backdrop, ChunkUpdate, Frame};

const SCAR_TEXELS: u32 = 1024;

#[derive(Default)]
pub(crate) struct ChunkBuffers {
    pub boxes: Instances,
    pub triangles: Instances,
    pub components: [Instances; 6],
    pub shades: Instances,
    pub skin: Option<PosedSkin>,
}

pub(crate) struct Resident {
    next_frame: u64,
    pub backdrop: Backdrop,
    /// By the chunk's index.
    chunks: Vec<ChunkBuffers>,
    skins: Skins,
    visible_chunks: Vec<(usize, [DVec3; 2])>,
    pub keeps_every_bar: bool,
    pub cubes: Instances,
    pub scraps: Instances,
    pub lines: Instances,
    pub solids: [Instances; 4],
    pub hulls: Vec<HullBuffers>,
    pub terrain: Option<Terrain>,
    pub scar_map: wgpu::TextureView,
    pub scar_region: Region,
}

impl Resident {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            next_frame: 0,
            backdrop: Backdrop::default(),
            chunks: Vec::new(),
            skins: Skins::default(),
            visible_chunks: Vec::new(),
            keeps_every_bar: true,
            cubes: Instances::default(),
            scraps: Instances::default(),
            lines: Instances::default(),
            solids: Default::default(),
            hulls: Vec::new(),
            terrain: None,
            scar_map: gpu.target([SCAR_TEXELS; 2], SCAR, 1),
            scar_region: Region::default(),
        }
    }

    /// Uploads all of a frame but its scar, which has to be drawn.
    pub fn load(&mut self, gpu: &Gpu, layouts: &Layouts, frame: &Frame) {
        if frame.number == 0 {
            (self.next_frame, self.terrain) = (0, Terrain::new(gpu, &frame.backdrop.ground));
            self.chunks.clear();
        }
        assert_eq!(frame.number, self.next_frame, "a capture's frames must all be loaded, in order");
        self.next_frame += 1;
        (self.backdrop, self.scar_region) = (frame.backdrop.clone(), frame.scar.region);
        self.terrain
            .iter_mut()
            .for_each(|terrain| terrain.update(gpu, &frame.shot, frame.backdrop.origin, frame.backdrop.weather.sun()));
        self.cubes.write(gpu, &frame.cubes);
        self.scraps.write(gpu, &frame.scraps);
        self.lines.write(gpu, &frame.lines);
        self.solids.iter_mut().zip(&frame.solids).for_each(|(instances, solids)| instances.write(gpu, solids));
        let mut old = std::mem::take(&mut self.hulls).into_iter();
        self.hulls.extend(frame.hulls.iter().map(|hull| HullBuffers::new(gpu, hull, old.next())));
        self.load_chunks(gpu, layouts, &frame.chunks);
    }

    fn load_chunks(&mut self, gpu: &Gpu, layouts: &Layouts, update: &ChunkUpdate) {
        self.chunks.resize_with(update.count, ChunkBuffers::default);
        update.evicted.iter().for_each(|&index| self.chunks[index] = ChunkBuffers::default());
        for chunk in &update.changed {
            let ChunkBuffers { boxes, triangles, components, shades, skin } = &mut self.chunks[chunk.index];
            *skin = chunk.skin.as_ref().and_then(|new| self.skins.load(gpu, layouts, new, skin.take()));
            boxes.write(gpu, &chunk.boxes);
            triangles.write(gpu, &chunk.triangles);
            components.iter_mut().zip(&chunk.components.batches).for_each(|(buffer, batch)| buffer.write(gpu, batch));
            shades.write(gpu, &chunk.components.shades);
        }
        self.visible_chunks.clone_from(&update.visible);
        self.keeps_every_bar = update.keeps_every_bar;
    }

    /// The visible chunks whose bounds pass a test, nearest first.
    pub fn chunks(&self, test: impl Fn([DVec3; 2]) -> bool) -> impl Iterator<Item = &ChunkBuffers> {
        self.visible_chunks.iter().filter(move |&&(_, bounds)| test(bounds)).map(|&(index, _)| &self.chunks[index])
    }
}
