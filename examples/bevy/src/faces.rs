//! Keeps a mesh of walls and roofs for each chunk of a simulation, and remakes it when the chunk changes.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use tornado_sim::Chunk;

use crate::pieces::place;

#[derive(SystemParam)]
pub struct Canvas<'w, 's> {
    /// By chunk: the revision that is shown, and its mesh.
    shown: Local<'s, Vec<(u64, Handle<Mesh>)>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    commands: Commands<'w, 's>,
}

impl Canvas<'_, '_> {
    pub fn show(&mut self, world: &tornado_sim::World, fraction: f32) -> Result {
        for (index, chunk) in world.chunks().enumerate() {
            if index == self.shown.len() {
                let mesh = self.meshes.add(mesh_of(chunk, fraction));
                let paint = self.materials.add(StandardMaterial { double_sided: true, cull_mode: None, ..default() });
                self.commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(paint), NoFrustumCulling));
                self.shown.push((chunk.revision(), mesh));
            } else if std::mem::replace(&mut self.shown[index].0, chunk.revision()) != chunk.revision() {
                self.meshes.insert(&self.shown[index].1, mesh_of(chunk, fraction))?;
            }
        }
        Ok(())
    }
}

fn mesh_of(chunk: Chunk, fraction: f32) -> Mesh {
    let (mut corners, mut colours) = (Vec::new(), Vec::new());
    for face in chunk.faces() {
        corners.extend(face.corners_at(fraction).map(place));
        colours.extend([Color::srgb_from_array(face.colour).to_linear().to_f32_array(); 3]);
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_computed_flat_normals()
}
