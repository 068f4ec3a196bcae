//! The meshes of the shapes that pieces share. Each fills a unit cube, and a piece's scale gives it its size.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::{
    Component,
    scene::{Hull, Shape},
};

/// The triangles of a solid that about fills the unit cube around the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitMesh {
    /// Its vertices.
    pub corners: Vec<[f32; 3]>,
    /// Three to a triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
}

impl UnitMesh {
    pub(super) fn of_triangles(corners: Vec<[f32; 3]>) -> Self {
        Self { indices: (0..corners.len() as u32).collect(), corners }
    }

    /// That of a rigid body whose shape is this hull.
    #[doc(hidden)]
    pub fn of_hull(hull: &Hull) -> Self {
        Self::of_triangles(hull.triangles().flatten().collect())
    }

    /// A component's outline, with its thickness. `None` if it is the whole cube.
    #[doc(hidden)]
    pub fn of_prism(component: &Component) -> Option<Self> {
        let [wide, high, _] = component.extents;
        let quads = Vec::from_iter(component.outline().map(|quad| quad.map(|[x, y]| [x / wide, y / high])));
        if matches!(&quads[..], [quad] if quad.as_flattened().iter().all(|part| (part.abs() - 0.5).abs() < 1e-3)) {
            return None;
        }
        let faces = quads.into_iter().flat_map(|quad| {
            let [front, back] = [0.5, -0.5].map(|z| quad.map(|[x, y]| [x, y, z]));
            let sides = [[0, 1], [1, 2], [2, 3], [3, 0]].map(|[a, b]| [front[a], back[a], back[b], front[b]]);
            [front, [3, 2, 1, 0].map(|corner| back[corner])].into_iter().chain(sides)
        });
        let triangles =
            faces.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).filter(|[a, b, c]| a != b && b != c && c != a);
        Some(Self::of_triangles(triangles.flatten().collect()))
    }

    /// A capsule is round at its ends when it is scaled to be twice as tall as wide. A hull, which has its own, gives a cube.
    #[doc(hidden)]
    pub fn of_shape(shape: Shape) -> Self {
        const SIDES: u32 = 20;
        let dome = |from: f32, height: f32, middle: f32| {
            (0..=5)
                .map(move |step| from + FRAC_PI_2 * step as f32 / 5.0)
                .map(move |a| (0.5 * a.cos(), middle + height * a.sin()))
        };
        let rounded = |height: f32| {
            let mut profile: Vec<_> =
                dome(-FRAC_PI_2, height, height - 0.5).chain(dome(0.0, height, 0.5 - height)).collect();
            profile.dedup();
            lathe(&profile[1..profile.len() - 1], SIDES)
        };
        match shape {
            Shape::Cube | Shape::Hull => lathe(&[(0.5f32.sqrt(), -0.5), (0.5f32.sqrt(), 0.5)], 4),
            Shape::Cylinder => lathe(&[(0.5, -0.5), (0.5, 0.5)], SIDES),
            Shape::Sphere => rounded(0.5),
            Shape::Capsule => rounded(0.25),
        }
    }
}

/// Spins a profile of radii and heights about y, and closes its ends.
fn lathe(profile: &[(f32, f32)], sides: u32) -> UnitMesh {
    // Adding this rounds to a whole number. `round` is compiled to run on an unused fourth lane too, which Valgrind reports.
    const ROUNDER: f32 = (3 << 22) as f32;
    let tidy = |value: f32| (value * 1e5 + ROUNDER - ROUNDER) / 1e5;
    let ring = |&(radius, y): &(f32, f32)| {
        let angles = (0..sides).map(move |side| (side as f32 * TAU + PI) / sides as f32);
        angles.map(move |angle| [radius * angle.sin(), y, radius * angle.cos()].map(tidy))
    };
    let top = (profile.len() as u32 - 1) * sides;
    let walls = (0..top).flat_map(|a| {
        let b = a - a % sides + (a + 1) % sides;
        [a, b, b + sides, a, b + sides, a + sides]
    });
    let ends = (2..sides).flat_map(|side| [0, side, side - 1, top, top + side - 1, top + side]);
    UnitMesh { corners: profile.iter().flat_map(ring).collect(), indices: walls.chain(ends).collect() }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn solids_face_outward_and_have_their_volumes() {
        let wanted = [
            (Shape::Cube, 1.0),
            (Shape::Sphere, PI / 6.0),
            (Shape::Cylinder, PI / 4.0),
            (Shape::Capsule, 5.0 * PI / 24.0),
        ];
        for (solid, wanted) in wanted {
            let UnitMesh { corners, indices } = UnitMesh::of_shape(solid);
            let corner = |index: u32| Vec3::from(corners[index as usize]);
            let volume: f32 = indices.chunks(3).map(|t| corner(t[0]).dot(corner(t[1]).cross(corner(t[2]))) / 6.0).sum();
            assert!((0.95..1.001).contains(&(volume / wanted)), "{volume}, not {wanted}");
        }
    }
}
