//! What a capture hands to a renderer.

pub mod boxes;
pub mod components;
pub mod ground;
pub mod paint;
pub mod scar;
pub mod skins;
pub mod solids;
pub mod tornado;
pub mod triangles;
pub mod weather;

use glam::{DVec2, DVec3};

use self::boxes::BoxInstance;
use self::components::{ComponentInstance, Components};
use self::ground::Ground;
use self::scar::ScarUpdate;
use self::skins::SkinUpdate;
use self::solids::{HullInstances, SolidInstance};
use self::tornado::TornadoShape;
use self::triangles::TriangleInstance;
use self::weather::Weather;
use crate::view::legend::Legend;
use crate::view::shot::Shot;

/// What a shot sees of a world's last two ticks. It borrows nothing, and holds nothing of the graphics device.
///
/// Of the bars and the scar it has only what changed since the frame before, so a renderer must load every frame of a
/// capture, in order. Capturing into a used frame reuses its buffers.
#[derive(Clone, Default)]
pub struct Frame {
    /// Counts a capture's frames from 0. Frame 0 replaces all that a renderer holds.
    pub(crate) number: u64,
    pub(crate) shot: Shot,
    pub(crate) backdrop: Backdrop,
    pub(crate) chunks: ChunkUpdate,
    pub(crate) scar: ScarUpdate,
    pub(crate) cubes: Vec<BoxInstance>,
    pub(crate) scraps: Vec<ComponentInstance>,
    /// Arrows and guides, which cast no shadow.
    pub(crate) lines: Vec<BoxInstance>,
    /// For each of `Mesh::ALL`.
    pub(crate) solids: [Vec<SolidInstance>; 4],
    pub(crate) hulls: Vec<HullInstances>,
    pub(crate) legend: Option<Legend>,
}

impl Frame {
    /// False if a deadline left some changed bars for the next frame.
    pub fn is_complete(&self) -> bool {
        !self.chunks.is_cut_short
    }

    /// The key to its colours, if any has a meaning.
    pub fn legend(&self) -> Option<&Legend> {
        self.legend.as_ref()
    }
}

/// All of a frame that is not drawn as instances.
#[derive(Clone, Default)]
pub(crate) struct Backdrop {
    /// Instances hold single-precision offsets from here, which is never far from the camera's target.
    pub origin: DVec3,
    pub seconds: f64,
    pub ground: Ground,
    /// How far a floor with edges stands above flat ground.
    pub floor_height: f64,
    /// The corners of the ground that mapped buildings stand on.
    pub town: Option<[DVec2; 2]>,
    pub tornadoes: Vec<TornadoShape>,
    pub weather: Weather,
}

/// What changed among the world's chunks of bars. A chunk is known by its index in the world.
#[derive(Clone, Default)]
pub(crate) struct ChunkUpdate {
    /// How many chunks the world has.
    pub count: usize,
    pub changed: Vec<ChunkInstances>,
    /// Those that have been out of sight for so long that their memory can be freed.
    pub evicted: Vec<usize>,
    /// Those to draw, with their bounds. The nearest come first, so that they hide the rest early.
    pub visible: Vec<(usize, [DVec3; 2])>,
    /// Whether the world is so small that no bar is thinned out with distance.
    pub keeps_every_bar: bool,
    pub is_cut_short: bool,
}

#[derive(Clone, Default)]
pub(crate) struct ChunkInstances {
    pub index: usize,
    pub boxes: Vec<BoxInstance>,
    pub triangles: Vec<TriangleInstance>,
    pub components: Components,
    pub skin: Option<SkinUpdate>,
}
