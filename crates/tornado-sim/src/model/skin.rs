//! A model's own surface, cut into the pieces that carry it. It is for the eye alone, and no part of a world's state.

use super::SkinMaterial;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3;

/// A corner of a [`SkinTriangle`], in the axes of its piece. Snapshots hold these bytes, so its layout never changes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinVertex {
    /// In metres.
    pub position: [f32; 3],
    /// Of unit length. It may point inward, as files are often inside out.
    pub normal: [f32; 3],
    /// Its place on its material's textures, from the top left.
    pub uv: [f32; 2],
    /// A factor on its material's colour, as linear light.
    pub colour: [f32; 3],
}

/// Both of its sides can come into view. Snapshots hold these bytes, so its layout never changes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinTriangle {
    /// Its corners.
    pub corners: [SkinVertex; 3],
    /// A place in [`Skin::materials`].
    pub material: u32,
    /// A place in [`Chunk::skin_poses`](crate::Chunk::skin_poses).
    pub piece: u32,
}

/// The textured surface of an imported model. It never changes: only its pieces move.
pub struct Skin {
    name: String,
    materials: Vec<Arc<SkinMaterial>>,
    triangles: Vec<SkinTriangle>,
    /// By piece, for an assembly's.
    pub(crate) bearers: Vec<SkinBinding>,
    pub(crate) digest: u64,
}

/// The component that a piece goes with, and which half of it, should that break in two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SkinBinding {
    pub component: u32,
    pub is_upper: bool,
}

impl SkinVertex {
    pub(crate) const PLAIN: Self = Self { position: [0.0; 3], normal: [0.0; 3], uv: [0.0; 2], colour: [1.0; 3] };

    pub(crate) fn at(&self) -> Vec3 {
        self.position.into()
    }

    /// `motion` is rigid.
    pub(crate) fn moved(self, motion: &Affine3A) -> Self {
        let (position, normal) = (motion.transform_point3(self.at()), motion.transform_vector3(self.normal.into()));
        Self { position: position.into(), normal: normal.into(), ..self }
    }

    /// The weights add up to 1.
    pub(crate) fn blend<const N: usize>(corners: [Self; N], weights: [f32; N]) -> Self {
        let mean =
            |part: fn(&Self) -> Vec3| corners.iter().zip(weights).map(|(it, weight)| part(it) * weight).sum::<Vec3>();
        Self {
            position: mean(Self::at).into(),
            normal: mean(|it| it.normal.into()).normalize_or(corners[0].normal.into()).into(),
            uv: mean(|it| Vec2::from(it.uv).extend(0.0)).truncate().into(),
            colour: mean(|it| it.colour.into()).into(),
        }
    }
}

impl Skin {
    /// It keeps only those of the materials that are used.
    pub(crate) fn new(
        name: String,
        all: &[Arc<SkinMaterial>],
        mut triangles: Vec<SkinTriangle>,
        bearers: Vec<SkinBinding>,
    ) -> Self {
        let (mut materials, mut places, mut hasher) = (Vec::new(), FxHashMap::default(), Xxh3::new());
        for triangle in &mut triangles {
            triangle.material = *places.entry(triangle.material).or_insert_with(|| {
                materials.push(all[triangle.material as usize].clone());
                materials.len() as u32 - 1
            });
        }
        triangles.sort_by_key(|triangle| triangle.piece);
        hasher.update(name.as_bytes());
        hasher.update(bytemuck::cast_slice(&triangles));
        materials.iter().for_each(|material| material.hash(&mut hasher));
        bearers.iter().for_each(|it| hasher.update(bytemuck::bytes_of(&[it.component, it.is_upper.into()])));
        Self { name, materials, triangles, bearers, digest: hasher.digest() }
    }

    /// That of its object in its file, or else of the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Those that its triangles use.
    pub fn materials(&self) -> &[Arc<SkinMaterial>] {
        &self.materials
    }

    /// In the order of their pieces.
    pub fn triangles(&self) -> &[SkinTriangle] {
        &self.triangles
    }

    /// The triangles of one piece.
    pub fn piece(&self, piece: u32) -> &[SkinTriangle] {
        let first_from = |piece: u64| self.triangles.partition_point(|it| u64::from(it.piece) < piece);
        &self.triangles[first_from(piece.into())..first_from(u64::from(piece) + 1)]
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.triangles)
    }
}

impl PartialEq for Skin {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl std::fmt::Debug for Skin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Skin").field("name", &self.name).finish_non_exhaustive()
    }
}
