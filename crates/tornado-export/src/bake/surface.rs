//! Objects' triangles, gathered into indexed meshes by what they are painted with.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashMap;
use tornado_sim::SkinVertex;

use super::object::{Geometry, Object, Pose};
use super::recording::Recording;

/// A place in the recording's palette, or among its models' materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    Colour(usize),
    Own(usize),
}

#[derive(Default)]
pub struct Primitive {
    pub vertices: Vec<SkinVertex>,
    /// By vertex: the piece that it goes with.
    pub pieces: Vec<u32>,
    pub indices: Vec<u32>,
    places: FxHashMap<([u32; 11], u32), u32>,
}

#[derive(Default)]
pub struct Surface(pub BTreeMap<Paint, Primitive>);

impl Primitive {
    pub fn is_tinted(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.colour != [1.0; 3])
    }

    fn add(&mut self, vertex: SkinVertex, piece: u32) {
        let place = *self.places.entry((bytemuck::cast(vertex), piece)).or_insert(self.vertices.len() as u32);
        if place as usize == self.vertices.len() {
            self.vertices.push(vertex);
            self.pieces.push(piece);
        }
        self.indices.push(place);
    }
}

impl Surface {
    /// Adds an object as it is in this pose.
    pub fn add(&mut self, object: &Object, pose: &Pose, piece: u32, recording: &Recording) {
        for (paint, corners) in triangles(object, pose, recording) {
            let primitive = self.0.entry(paint).or_default();
            corners.into_iter().for_each(|corner| primitive.add(corner, piece));
        }
    }

    /// In its own axes.
    pub fn of(object: &Object, recording: &Recording) -> Self {
        let mut surface = Self::default();
        surface.add(object, &Pose::ORIGIN, 0, recording);
        surface
    }
}

/// Those of a solid or of a plain face are flat.
pub fn triangles(object: &Object, pose: &Pose, recording: &Recording) -> Vec<(Paint, [SkinVertex; 3])> {
    let flat = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| pose.apply(corner));
        // Rounded, so that the triangles of one face share their corners.
        let normal = (((b - a).cross(c - a).normalize_or(Vec3::Y) * 4096.0).round() + 0.0).normalize().into();
        (
            Paint::Colour(object.colour),
            [a, b, c].map(|at| SkinVertex { position: at.into(), normal, uv: [0.0; 2], colour: [1.0; 3] }),
        )
    };
    let moved = |it: SkinVertex| {
        let normal = (pose.rotation() * Vec3::from(it.normal)).normalize_or(Vec3::Y).into();
        SkinVertex {
            position: pose.apply(it.position.into()).into(),
            normal,
            colour: it.colour.map(|part| part.clamp(0.0, 1.0)),
            ..it
        }
    };
    match (object.shard, object.geometry) {
        (Some(shard), _) => recording.shards[shard as usize]
            .iter()
            .map(|it| (Paint::Own(it.material as usize), it.corners.map(moved)))
            .collect(),
        (None, Geometry::Triangle(corners)) => vec![flat(corners)],
        (None, Geometry::Solid(solid)) => {
            let mesh = solid.mesh(&recording.meshes);
            mesh.indices
                .as_chunks()
                .0
                .iter()
                .map(|it: &[u32; 3]| flat(it.map(|index| mesh.corners[index as usize].into())))
                .collect()
        }
        (None, Geometry::Shard | Geometry::Camera) => Vec::new(),
    }
}
