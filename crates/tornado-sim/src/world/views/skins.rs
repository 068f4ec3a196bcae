//! Read-only views of imported models: their objects, their textured surfaces, and where the pieces of those are.

use super::{BuildingId, Chunk, Face, assembly_reader::Reader};
use crate::{
    import::mesh::linear,
    model::{
        Assembly, BuildingKind, DesignKind, Island, Skin, SkinBinding, SkinMaterial, SkinTriangle, SkinVertex,
        Triangle, board_axes, drawn,
    },
    support::random::Random,
    world::World,
};
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Where one piece of a [`Skin`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinPose {
    /// Where its x, y and z axes point, and then where its origin is. A face of a frame may be stretched.
    pub axes: [[f64; 3]; 4],
    /// The same, a tick ago.
    pub previous: [[f64; 3]; 4],
    /// False once it has crumbled.
    pub shown: bool,
    /// Whether it has left its place.
    pub loose: bool,
    /// Where something has gone through it, along its own x and y.
    pub hole: Option<[f32; 2]>,
    /// The id of the [`Bar`](crate::Bar) that carries it.
    pub bar: u32,
}

/// One thing of a model that has a [role](crate::scene::Mesh::role).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelObject<'a> {
    /// By which [`roles`](crate::scene::Mesh::roles) and [`World::hold`] know it.
    pub name: &'a str,
    /// By which all else does.
    pub building: BuildingId,
    /// Its role.
    pub kind: BuildingKind,
    /// Where it was built, in metres.
    pub foot: [f64; 3],
    /// Along its own axes, of which y is up.
    pub size: [f64; 3],
    /// In kilograms, with the frame that it has been given. What is fixed has none.
    pub mass: f64,
}

impl<'a> Chunk<'a> {
    /// The same for as long as [`Chunk::skin`] is, so that a renderer need fetch that only once. This is cheap.
    pub fn skin_id(self) -> Option<u64> {
        if let Some(assembly) = self.assembly() {
            return assembly.design.skin.as_ref().map(|skin| skin.digest);
        }
        let islands = || self.spans().map(|(place, bars)| (&self.world.model.islands[place], bars));
        islands().find_map(|(island, _)| skin_of(island))?;
        let words = islands().flat_map(|(it, bars)| {
            [skin_of(it).map_or(0, |skin| skin.digest), it.id().into(), bars.start as u64, bars.end as u64]
        });
        Some(words.fold(Random::new(self.world.scene.has_contacts().into()), Random::stream).bits())
    }

    /// The surface of the imported models that it has, if any. This shows all of its [faces](Chunk::faces), with a piece for
    /// each, or else those of its components that are [`skinned`](crate::Component::skinned).
    pub fn skin(self) -> Option<Arc<Skin>> {
        if let Some(assembly) = self.assembly() {
            return assembly.design.skin.clone();
        }
        let islands = &self.world.model.islands;
        let name = self.spans().find_map(|(place, _)| skin_of(&islands[place]))?.name().into();
        let (mut materials, mut firsts) = (vec![Arc::new(SkinMaterial::plain([1.0; 3]))], FxHashMap::default());
        let triangles = self.triangles().zip(0..).map(|((place, triangle, _), piece)| {
            let Some(skin) = skin_of(&islands[place]) else { return plain_triangle(&islands[place], triangle, piece) };
            let first = *firsts.entry(skin.digest).or_insert_with(|| {
                materials.extend_from_slice(skin.materials());
                (materials.len() - skin.materials().len()) as u32
            });
            let source = skin.triangles()[triangle.source as usize];
            let corners = triangle.picture.as_deref().map_or(source.corners, |part| part_of(source.corners, *part));
            SkinTriangle { corners, material: first + source.material, piece }
        });
        let triangles = triangles.collect();
        Some(Arc::new(Skin::new(name, &materials, triangles, Vec::new())))
    }

    /// One for each piece of its skin.
    pub fn skin_poses(self) -> impl Iterator<Item = SkinPose> + use<'a> {
        let skinned = self.assembly().and_then(|assembly| assembly.design.skin.as_ref()).zip(self.reader());
        let of_components =
            skinned.into_iter().flat_map(|(skin, reader)| skin.bearers.iter().map(move |&it| reader.skin_pose(it)));
        let has_faces = self.assembly().is_none() && self.skin_id().is_some();
        of_components.chain(has_faces.then(|| self.faces().map(|face| SkinPose::of_face(&face))).into_iter().flatten())
    }
}

fn skin_of(island: &Island) -> Option<&Arc<Skin>> {
    island.cladding.as_ref()?.skin.as_ref()
}

fn in_own_axes(corners: [SkinVertex; 3]) -> [SkinVertex; 3] {
    let onto_own = board_axes(corners.map(|it| it.at().into())).inverse().as_affine3a();
    corners.map(|corner| corner.moved(&onto_own))
}

fn plain_triangle(island: &Island, triangle: &Triangle, piece: u32) -> SkinTriangle {
    let corner =
        |at: DVec3| SkinVertex { position: at.as_vec3().into(), colour: linear(triangle.colour), ..SkinVertex::PLAIN };
    let corners =
        in_own_axes(drawn(island, triangle).map(corner)).map(|it| SkinVertex { normal: Vec3::Z.into(), ..it });
    SkinTriangle { corners, material: 0, piece }
}

/// Both are in the axes of the `whole`, whose first corner is at their origin and whose second is on their x.
fn part_of(whole: [SkinVertex; 3], part: [Vec3; 3]) -> [SkinVertex; 3] {
    let [_, second, third] = whole.map(|corner| corner.at().xy());
    in_own_axes(part.map(|at| {
        let last = at.y / third.y.max(1e-9);
        let middle = (at.x - last * third.x) / second.x.max(1e-9);
        SkinVertex::blend(whole, [1.0 - middle - last, middle, last])
    }))
}

impl SkinPose {
    fn of_face(face: &Face) -> Self {
        let start = face.start.map(DVec3::from);
        let [_, second, third] = start.map(|at| board_axes(start).inverse().transform_point3(at));
        let shown = second.x.min(third.y) > 1e-7;
        let axes = |corners: [[f64; 3]; 3]| {
            let [a, b, c] = corners.map(DVec3::from);
            let x = (b - a) / second.x;
            let y = (c - a - x * third.x) / third.y;
            if shown { DAffine3::from_cols(x, y, x.cross(y).normalize_or_zero(), a) } else { DAffine3::IDENTITY }
                .to_cols_array_2d()
        };
        Self {
            axes: axes(face.corners_at(1.0)),
            previous: axes(face.corners_at(0.0)),
            shown,
            loose: face.loose,
            hole: None,
            bar: face.bar.id,
        }
    }
}

impl Reader<'_> {
    fn skin_pose(&self, SkinBinding { component, is_upper }: SkinBinding) -> SkinPose {
        let (index, bar, still) =
            (component as usize, self.assembly.id() + component, DAffine3::IDENTITY.to_cols_array_2d());
        let [first, second] = self.find(index);
        let Some(found) = second.filter(|_| is_upper).or(first) else {
            return SkinPose { axes: still, previous: still, shown: false, loose: true, hole: None, bar };
        };
        let [axes, previous] = found.poses.map(|(centre, rotation)| {
            let origin = centre - (rotation * Vec3::Y * found.shift).as_dvec3();
            DAffine3::from_rotation_translation(rotation.as_dquat(), origin).to_cols_array_2d()
        });
        let hole = self.view(index, found, crate::model::Depth::Outside).hole.map(|[x, y]| [x, y + found.shift]);
        SkinPose { axes, previous, shown: true, loose: found.piece.is_some(), hole, bar }
    }
}

impl World {
    /// The things of the scene's models that have roles, in the order of their bars.
    pub fn model_objects(&self) -> impl Iterator<Item = ModelObject<'_>> {
        self.model.assemblies.iter().filter_map(object_of)
    }
}

fn object_of(assembly: &Assembly) -> Option<ModelObject<'_>> {
    let DesignKind::Model(fitting) = &assembly.design.pattern else { return None };
    Some(ModelObject {
        name: assembly.design.skin.as_ref()?.name(),
        building: BuildingId(assembly.id()),
        kind: fitting.kind(),
        foot: assembly.design.origin,
        size: fitting.size,
        mass: assembly.layout().components.iter().map(|component| f64::from(component.mass)).sum(),
    })
}
