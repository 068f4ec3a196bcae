//! Drawing from a game: each item's mesh once, and then only the poses that change.

mod assemblies;
mod mesh;
mod solids;

pub use mesh::UnitMesh;

use super::{Piece, World, views::within_tick};
use crate::{Error, Result, Surface, error::ensure_place, scene::Shape};
use assemblies::Assemblies;
use glam::{DVec3, Quat, Vec3};
use rustc_hash::FxHashMap;
use solids::Solids;

/// The first meshes of every feed.
const SHAPES: [Shape; 4] = [Shape::Cube, Shape::Sphere, Shape::Cylinder, Shape::Capsule];

/// Something rigid to draw. Its mesh and its look never change: what snaps or tears gives way to new items.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeedItem {
    /// Ids are small enough to index a list with. That of an item that has gone is given again, in a later update.
    pub id: u32,
    /// Its place in [`Feed::meshes`].
    pub mesh: u32,
    /// What it shows. A component is a [`Piece::Fragment`], and a face is the [`Piece::Bar`] that carries it.
    pub piece: Piece,
    /// What it looks like.
    pub surface: Surface,
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
}

/// Where to draw an item's mesh: scale it, turn it, then move it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeedPose {
    /// The item's.
    pub id: u32,
    /// In metres, from the origin that the update was given.
    pub position: [f32; 3],
    /// A quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// In metres. Only a bar's changes, as it stretches.
    pub scale: [f32; 3],
}

/// Keeps a game's picture of a world up to date. What does not move costs nothing.
///
/// ```
/// use tornado_sim::{Feed, Scene, World};
///
/// let (mut world, mut feed) = (World::new(&Scene::open("suburb")?)?, Feed::default());
/// let mut picture = std::collections::HashMap::new();
/// for _frame in 0..60 {
///     let fraction = world.advance(1.0 / 60.0).fraction;
///     feed.update(&world, fraction, [0.0; 3])?;
///     feed.removed().iter().for_each(|id| _ = picture.remove(id));
///     picture.extend(feed.added().iter().map(|item| (item.id, (item.mesh, None))));
///     feed.poses().iter().for_each(|pose| picture.get_mut(&pose.id).unwrap().1 = Some(*pose));
/// }
/// assert!(feed.poses().len() < picture.len() / 4);
/// # Ok::<(), tornado_sim::Error>(())
/// ```
#[derive(Default)]
pub struct Feed {
    sheet: FeedItems,
    assemblies: Assemblies,
    solids: Solids,
}

/// The items, and what has happened to them in the update in hand.
#[derive(Default)]
struct FeedItems {
    origin: DVec3,
    fraction: f32,
    /// Whether every pose is to be given.
    has_moved: bool,
    meshes: Vec<UnitMesh>,
    /// By a hash of their corners.
    known_meshes: FxHashMap<u64, u32>,
    ids: u32,
    free_ids: Vec<u32>,
    removed: Vec<u32>,
    added: Vec<FeedItem>,
    poses: Vec<FeedPose>,
}

impl FeedItems {
    fn shape(shape: Shape) -> u32 {
        SHAPES.iter().position(|&known| known == shape).unwrap_or(0) as u32
    }

    /// Those that differ by less than a thousandth are one.
    fn mesh(&mut self, mesh: UnitMesh) -> u32 {
        let rounded = Vec::from_iter(mesh.corners.as_flattened().iter().map(|part| (part * 1024.0).round() as i32));
        *self.known_meshes.entry(xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&rounded))).or_insert_with(|| {
            self.meshes.push(mesh);
            self.meshes.len() as u32 - 1
        })
    }

    fn add(&mut self, mesh: u32, piece: Piece, surface: Surface, colour: [f32; 3]) -> u32 {
        let id = self.free_ids.pop().unwrap_or(self.ids);
        self.ids = self.ids.max(id + 1);
        self.added.push(FeedItem { id, mesh, piece, surface, colour });
        id
    }

    #[inline]
    fn put(&mut self, id: u32, (centre, rotation): (DVec3, Quat), scale: Vec3) {
        self.poses.push(FeedPose {
            id,
            position: (centre - self.origin).as_vec3().into(),
            rotation: rotation.into(),
            scale: scale.into(),
        });
    }
}

impl Feed {
    /// Finds what has changed since the last update, as of `fraction` of the way from the previous tick to this one. Apply
    /// [`Feed::removed`], then [`Feed::added`], then [`Feed::poses`].
    ///
    /// Positions are measured from `origin`. When that changes every pose is given again, so change it seldom.
    pub fn update(&mut self, world: &World, fraction: f32, origin: [f64; 3]) -> Result<()> {
        ensure_place(&origin, "the origin")?;
        let sheet = &mut self.sheet;
        sheet.meshes.extend(SHAPES[sheet.meshes.len().min(SHAPES.len())..].iter().map(|&it| UnitMesh::of_shape(it)));
        sheet.free_ids.append(&mut sheet.removed);
        sheet.added.clear();
        sheet.poses.clear();
        (sheet.has_moved, sheet.origin, sheet.fraction) =
            (sheet.origin != origin.into(), origin.into(), within_tick(fraction));
        self.assemblies.update(world, sheet);
        self.solids.update(world, sheet);
        Ok(())
    }

    /// From the next update on, a house, a tree or the like is added only once it is within `range` metres of `place`, which
    /// is `[x, z]`. Those that have been added stay. Call this as the camera moves through a large town, but not in every frame.
    pub fn set_view_range(&mut self, place: [f64; 2], range: f64) -> Result<()> {
        ensure_place(&place, "the place to look from")?;
        if range.is_nan() || range < 0.0 {
            return Err(Error::input(format!("the range to look cannot be {range}")));
        }
        self.assemblies.set_view_range(place.into(), range);
        Ok(())
    }

    /// The ids of the items that went in the last update.
    pub fn removed(&self) -> &[u32] {
        &self.sheet.removed
    }

    /// The items that came. What cannot be seen, such as the studs of a house that is whole, comes once it can.
    pub fn added(&self) -> &[FeedItem] {
        &self.sheet.added
    }

    /// Those of the items that came or moved.
    pub fn poses(&self) -> &[FeedPose] {
        &self.sheet.poses
    }

    /// Every mesh so far. This list only grows, and many items share a mesh. A face's is one triangle, with two sides.
    pub fn meshes(&self) -> &[UnitMesh] {
        &self.sheet.meshes
    }
}
