//! Read-only views of the ground and the walls.

use crate::{contact::Relief, scene::Wall, world::World};
use glam::DVec3;

/// Uneven ground, as needed to draw it. Lengths are in metres. It is cheap to clone, and may outlive its world.
///
/// Each cell is two flat triangles, which meet along the diagonal from its corner of the least x and z. Outside the
/// grid, the height is that of the nearest place on its edge.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundView(Relief);

impl GroundView {
    /// The place of the first height, as `[x, z]`.
    pub fn corner(&self) -> [f64; 2] {
        self.0.corner().into()
    }

    /// From one height to the next, along x and z.
    pub fn spacing(&self) -> [f64; 2] {
        self.0.spacing().into()
    }

    /// How many heights there are along x and z: at least two each.
    pub fn counts(&self) -> [usize; 2] {
        self.0.counts()
    }

    /// The heights. Number `i` along x and `j` along z is at `j * counts[0] + i`.
    pub fn heights(&self) -> &[f32] {
        self.0.heights()
    }

    /// As [`World::ground_height`].
    pub fn height(&self, place: [f64; 2]) -> f64 {
        self.0.height(place.into())
    }
}

/// The ground's height under a point, a tick ago and now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GroundHeights([f32; 2]);

impl GroundHeights {
    /// The place `fraction` of the way, kept above the ground.
    pub fn between(self, previous: [f64; 3], now: [f64; 3], fraction: f32) -> [f64; 3] {
        let (at, Self([before, under])) = (DVec3::from(previous).lerp(now.into(), fraction.into()), self);
        [at.x, at.y.max((before + (under - before) * fraction).into()), at.z]
    }

    /// A bounce mirrors a point's previous place in the ground, which this undoes.
    pub fn unmirrored(self, [x, y, z]: [f64; 3], now: [f64; 3]) -> [f64; 3] {
        [x, if [x, y, z] == now { y } else { y.max(2.0 * f64::from(self.0[0]) - y) }, z]
    }
}

impl World {
    /// The ground's heights, or `None` if it is the plane y = 0. They never change.
    pub fn ground(&self) -> Option<GroundView> {
        self.land.relief.clone().map(GroundView)
    }

    #[inline]
    pub(super) fn floor_under(&self, previous: [f64; 3], now: [f64; 3]) -> GroundHeights {
        let under = |relief: &Relief| [previous, now].map(|[x, _, z]| relief.height([x, z].into()) as f32);
        GroundHeights(self.land.relief.as_ref().map_or([0.0; 2], under))
    }

    /// The ground's height at the place `[x, z]`, in metres. Walls do not count.
    pub fn ground_height(&self, place: [f64; 2]) -> f64 {
        self.land.height(place.into())
    }

    /// The scene's walls where they stand: lifted by uneven ground, and built down to it on a slope.
    pub fn walls(&self) -> &[Wall] {
        &self.land.walls
    }
}
