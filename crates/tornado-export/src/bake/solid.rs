//! The meshes of the shapes that pieces share. Each fills a unit cube, and a piece's scale gives it its size.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use tornado_sim::{Component, scene::Hull};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Solid {
    Cube,
    Sphere,
    Cylinder,
    /// Round at the ends when it is scaled to be twice as tall as wide.
    Capsule,
    /// A place among the recording's own meshes.
    Own(u32),
}

#[derive(Clone, PartialEq)]
pub struct Mesh {
    pub corners: Vec<[f32; 3]>,
    /// Three to a triangle, counter-clockwise from outside.
    pub indices: Vec<u16>,
}

impl Mesh {
    fn of_triangles(corners: Vec<[f32; 3]>) -> Self {
        Self { indices: (0..corners.len() as u16).collect(), corners }
    }

    pub fn of_hull(hull: &Hull) -> Self {
        Self::of_triangles(hull.triangles().flatten().collect())
    }

    /// `None` if it is the whole cube.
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
}

impl Solid {
    pub fn mesh(self, own: &[Mesh]) -> Mesh {
        const SIDES: u16 = 20;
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
        match self {
            Self::Cube => lathe(&[(0.5f32.sqrt(), -0.5), (0.5f32.sqrt(), 0.5)], 4),
            Self::Cylinder => lathe(&[(0.5, -0.5), (0.5, 0.5)], SIDES),
            Self::Sphere => rounded(0.5),
            Self::Capsule => rounded(0.25),
            Self::Own(index) => own[index as usize].clone(),
        }
    }
}

/// Spins a profile of radii and heights about y, and closes its ends.
fn lathe(profile: &[(f32, f32)], sides: u16) -> Mesh {
    let tidy = |value: f32| (value * 1e5).round() / 1e5;
    let ring = |&(radius, y): &(f32, f32)| {
        let angles = (0..sides).map(move |side| (f32::from(side) * TAU + PI) / f32::from(sides));
        angles.map(move |angle| [radius * angle.sin(), y, radius * angle.cos()].map(tidy))
    };
    let top = (profile.len() as u16 - 1) * sides;
    let walls = (0..top).flat_map(|a| {
        let b = a - a % sides + (a + 1) % sides;
        [a, b, b + sides, a, b + sides, a + sides]
    });
    let ends = (2..sides).flat_map(|side| [0, side, side - 1, top, top + side - 1, top + side]);
    Mesh { corners: profile.iter().flat_map(ring).collect(), indices: walls.chain(ends).collect() }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn solids_face_outward_and_have_their_volumes() {
        let wanted = [
            (Solid::Cube, 1.0),
            (Solid::Sphere, PI / 6.0),
            (Solid::Cylinder, PI / 4.0),
            (Solid::Capsule, 5.0 * PI / 24.0),
        ];
        for (solid, wanted) in wanted {
            let Mesh { corners, indices } = solid.mesh(&[]);
            let corner = |index: u16| Vec3::from(corners[usize::from(index)]);
            let volume: f32 = indices.chunks(3).map(|t| corner(t[0]).dot(corner(t[1]).cross(corner(t[2]))) / 6.0).sum();
            assert!((0.95..1.001).contains(&(volume / wanted)), "{volume}, not {wanted}");
        }
    }
}
