//! The items that are no components: bars, bodies, cubes, the fragments of islands, and faces.

use super::{FeedItems, UnitMesh};
use crate::{Chunk, Face, Piece, Shown, Surface, Transform, World, model::board_axes, scene::Shape};
use glam::{DVec3, Quat, Vec3};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Solids {
    epoch: u64,
    shown: Shown,
    transforms: Vec<Transform>,
    /// The id of each, with the mesh and the colour that it came with.
    items: FxHashMap<Piece, (u32, u32, [f32; 3])>,
    /// By chunk.
    faces: Vec<Faces>,
}

#[derive(Default)]
struct Faces {
    /// Each with its scale.
    items: Vec<(u32, Vec3)>,
    /// The chunk's revision, if all of them slept when they were last given.
    asleep_at: Option<u64>,
}

impl Solids {
    pub fn update(&mut self, world: &World, sheet: &mut FeedItems) {
        let mut transforms = std::mem::take(&mut self.transforms);
        world.changed_transforms_but_components(sheet.fraction, &mut self.shown, &mut transforms);
        if sheet.has_moved {
            transforms.iter().filter(|it| it.scale == [0.0; 3]).for_each(|gone| self.put(world, gone, sheet));
            self.shown = Shown::default();
            world.changed_transforms_but_components(sheet.fraction, &mut self.shown, &mut transforms);
        }
        transforms.iter().for_each(|transform| self.put(world, transform, sheet));
        self.transforms = transforms;

        if std::mem::replace(&mut self.epoch, world.epoch) != world.epoch {
            sheet.removed.extend(self.faces.drain(..).flat_map(|faces| faces.items).map(|(id, _)| id));
        }
        self.faces.resize_with(world.solver.chunks(), Faces::default);
        world.chunks().zip(&mut self.faces).for_each(|(chunk, faces)| faces.update(chunk, sheet));
    }

    fn put(
        &mut self,
        world: &World,
        &Transform { piece, shape, position, rotation, scale, colour }: &Transform,
        sheet: &mut FeedItems,
    ) {
        if scale == [0.0; 3] {
            return sheet.removed.extend(self.items.remove(&piece).map(|(id, ..)| id));
        }
        let hull = if let (Piece::Body(id), Shape::Hull) = (piece, shape) { world.body_hull(id) } else { None };
        let mesh = hull.map_or(FeedItems::shape(shape), |hull| sheet.mesh(UnitMesh::of_hull(hull)));
        let item =
            self.items.entry(piece).or_insert_with(|| (sheet.add(mesh, piece, Surface::Paint, colour), mesh, colour));
        // After a rollback an id can be another thing's.
        if (item.1, item.2) != (mesh, colour) {
            sheet.removed.push(item.0);
            *item = (sheet.add(mesh, piece, Surface::Paint, colour), mesh, colour);
        }
        sheet.put(item.0, (position.into(), Quat::from_array(rotation)), scale.into());
    }
}

impl Faces {
    fn update(&mut self, chunk: Chunk, sheet: &mut FeedItems) {
        let has_none = self.items.is_empty() && self.asleep_at.is_some();
        if has_none || self.asleep_at.replace(chunk.revision()) == Some(chunk.revision()) && !sheet.has_moved {
            return;
        }
        for (index, face) in chunk.faces().enumerate() {
            if index == self.items.len() {
                self.items.push(add(&face, sheet));
            }
            let ((id, scale), axes) = (self.items[index], board_axes(face.corners_at(sheet.fraction).map(DVec3::from)));
            sheet.put(id, (axes.translation, Quat::from_mat3(&axes.matrix3.as_mat3()).normalize()), scale);
            self.asleep_at.take_if(|_| face.bar.awake);
        }
    }
}

/// A face keeps the shape that it started with.
fn add(face: &Face, sheet: &mut FeedItems) -> (u32, Vec3) {
    let corners = face.start.map(DVec3::from);
    let flat = corners.map(|corner| board_axes(corners).inverse().transform_point3(corner).as_vec3().with_z(0.0));
    let scale = flat.iter().fold(Vec3::new(1e-6, 1e-6, 1.0), |most, corner| most.max(corner.abs()));
    let mesh = sheet.mesh(UnitMesh::of_triangles(flat.map(|corner| (corner / scale).into()).into()));
    (sheet.add(mesh, Piece::Bar(face.bar.id), Surface::Paint, face.colour), scale)
}
