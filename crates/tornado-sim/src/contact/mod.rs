//! Contacts with what never moves: the ground and the walls.

mod blocks;
pub(crate) mod convex;
mod plane;
mod relief;
pub(crate) mod response;
pub(crate) mod slopes;
mod wall_grid;

pub(crate) use plane::Plane;
pub(crate) use relief::{Facet, Relief};

use crate::{
    Files, Result,
    scene::{Scene, Wall},
};
use blocks::Blocks;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use xxhash_rust::xxh3::Xxh3;

/// A wall whose base is no further than this above the ground stands on it, in metres.
const STANDING: f64 = 0.05;

#[derive(Default)]
pub(crate) struct Land {
    /// `None` for the plane y = 0.
    pub relief: Option<Relief>,
    /// Where they stand in the world.
    pub walls: Vec<Wall>,
    pub blocks: Blocks,
    /// Nothing is higher.
    pub top: f64,
    /// Whether the scene's heights are measured from the ground.
    pub lifts: bool,
    /// Tells whether a state belongs here.
    pub fingerprint: u64,
    /// From reading the heightmap.
    pub warnings: Vec<String>,
}

impl Land {
    pub fn new(scene: &Scene, files: &Files) -> Result<Self> {
        let mut warnings = Vec::new();
        let relief =
            scene.ground.as_ref().map(|ground| Relief::new(ground, scene.origin, files, &mut warnings)).transpose()?;
        Ok(Self { warnings, ..Self::with_relief(scene, relief) })
    }

    pub fn with_relief(scene: &Scene, relief: Option<Relief>) -> Self {
        let lifts = scene.ground.as_ref().is_some_and(|ground| ground.lifts);
        let top = relief.as_ref().map_or(0.0, |relief| relief.bounds().high.y);
        let mut land = Self { relief, top, lifts, ..Self::default() };
        land.walls = scene.walls.iter().map(|wall| land.found(wall.clone())).collect();
        land.blocks = Blocks::new(land.walls.iter().map(|wall| (wall, land.bears(wall))));
        land.top = land.walls.iter().map(|wall| wall.bounds().high.y).fold(top, f64::max);
        land.fingerprint = land.hash();
        land
    }

    fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        if let Some(relief) = &self.relief {
            hasher.update(bytemuck::bytes_of(&[relief.corner(), relief.spacing()]));
            hasher.update(bytemuck::cast_slice(relief.heights()));
        }
        for wall in &self.walls {
            hasher.update(bytemuck::bytes_of(&[wall.at, wall.size, [wall.yaw; 3]]));
        }
        hasher.digest()
    }

    /// Lifts a wall to its place. One that stands on a slope is built down to the lowest ground, to leave no gap.
    fn found(&self, mut wall: Wall) -> Wall {
        wall.at = self.place(wall.at.into()).into();
        if let Some(relief) = self.relief.as_ref().filter(|_| self.bears(&wall)) {
            let footing = (wall.at[1] - relief.lowest_in(wall.bounds())).max(0.0);
            wall.at[1] -= footing;
            wall.size[1] += footing;
        }
        wall
    }

    fn bears(&self, wall: &Wall) -> bool {
        self.altitude(wall.at.into()) <= STANDING
    }

    /// False if there is nothing but the plane y = 0, for which the solvers have quicker ways.
    pub fn is_uneven(&self) -> bool {
        self.relief.is_some() || !self.walls.is_empty()
    }

    /// The ground's height. Walls do not count.
    #[inline]
    pub fn height(&self, place: DVec2) -> f64 {
        self.relief.as_ref().map_or(0.0, |relief| relief.height(place))
    }

    /// How far a place is above the ground.
    #[inline]
    pub fn altitude(&self, at: DVec3) -> f64 {
        at.y - self.height(at.xz())
    }

    /// The place that is `at.y` above the ground.
    #[inline]
    pub fn above_ground(&self, at: DVec3) -> DVec3 {
        self.relief.as_ref().map_or(at, |relief| at.with_y(at.y + relief.height(at.xz())))
    }

    /// Where a place that the scene gives is in the world.
    pub fn place(&self, at: DVec3) -> DVec3 {
        if self.lifts { self.above_ground(at) } else { at }
    }

    /// Where the wind is read for the point at `offset` from `origin`. It follows the ground, so y becomes an altitude.
    #[inline]
    pub fn in_wind(&self, origin: DVec2, offset: Vec3) -> Vec3 {
        let lower = |relief: &Relief| offset.with_y(offset.y - relief.height(origin + offset.xz().as_dvec2()) as f32);
        self.relief.as_ref().map_or(offset, lower)
    }

    /// The ground's plane under a place.
    pub fn ground_under(&self, at: DVec3) -> Plane {
        self.relief.as_ref().map_or(Plane::LEVEL, |relief| relief.plane(at.xz()))
    }

    /// The ground's plane where a path went in, if the path ends under the ground.
    pub fn ground_met(&self, from: DVec3, to: DVec3) -> Option<Plane> {
        if self.altitude(to) >= 0.0 {
            return None;
        }
        let (plane, mut outside, mut inside) = (self.ground_under(to), from, to);
        if plane.gap(from) >= 0.0 || self.altitude(from) < 0.0 {
            return Some(plane);
        }
        // It went in by another facet, such as the face of a cliff, and must not be lifted to the top.
        for _ in 0..12 {
            let middle = outside.midpoint(inside);
            *(if self.altitude(middle) < 0.0 { &mut inside } else { &mut outside }) = middle;
        }
        Some(self.ground_under(inside))
    }

    /// Whether the ground or a wall is within `reach` under a place.
    pub fn supports(&self, at: DVec3, reach: f64) -> bool {
        self.altitude(at) < reach || self.blocks.has_top_near(at, reach)
    }

    pub fn memory_bytes(&self) -> usize {
        self.relief.as_ref().map_or(0, |relief| size_of_val(relief.heights())) + self.blocks.memory_bytes()
    }
}
