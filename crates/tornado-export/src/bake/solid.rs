//! The shapes that pieces share. Each fills a unit cube, and a piece's scale gives it its size.

pub use tornado_sim::UnitMesh as Mesh;
use tornado_sim::scene::Shape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Solid {
    Cube,
    Sphere,
    Cylinder,
    Capsule,
    /// A place among the recording's own meshes.
    Own(u32),
}

impl Solid {
    pub fn mesh(self, own: &[Mesh]) -> Mesh {
        Mesh::of_shape(match self {
            Self::Cube => Shape::Cube,
            Self::Cylinder => Shape::Cylinder,
            Self::Sphere => Shape::Sphere,
            Self::Capsule => Shape::Capsule,
            Self::Own(index) => return own[index as usize].clone(),
        })
    }
}
