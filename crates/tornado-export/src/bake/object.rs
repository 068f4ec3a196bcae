//! The rigid things that a bake is made of.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};

use super::solid::Solid;

pub struct Object {
    pub group: Group,
    /// Its number within its group: for a bar or a body, its id.
    pub id: u64,
    pub geometry: Geometry,
    /// An index into the palette.
    pub colour: usize,
    /// A place among the recording's owners.
    pub owner: u32,
    /// A place among the recording's shards, which then show it in place of its colour.
    pub shard: Option<u32>,
    /// When it is first seen.
    pub rest: Pose,
    /// In the first frame.
    pub first: Pose,
    /// The first and the last frame in which its pose changes, if it ever does.
    pub moves: Option<[u32; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Group {
    Bars,
    Faces,
    Components,
    Skins,
    Bodies,
    Debris,
    Walls,
    Funnel,
    Cameras,
}

#[derive(Clone, Copy)]
pub enum Geometry {
    Solid(Solid),
    /// Its corners, in its own axes.
    Triangle([Vec3; 3]),
    /// It has only its shard.
    Shard,
    /// It looks along its own −z.
    Camera,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Zero hides it.
    pub scale: [f32; 3],
}

impl Group {
    pub const ALL: [Self; 9] = [
        Self::Bars,
        Self::Faces,
        Self::Components,
        Self::Skins,
        Self::Bodies,
        Self::Debris,
        Self::Walls,
        Self::Funnel,
        Self::Cameras,
    ];

    /// What the group is called, and what one of its objects is.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Bars => ("Bars", "bar"),
            Self::Faces => ("Faces", "face"),
            Self::Components => ("Components", "component"),
            Self::Skins => ("Pieces", "piece"),
            Self::Bodies => ("Bodies", "body"),
            Self::Debris => ("Debris", "fragment"),
            Self::Walls => ("Walls", "wall"),
            Self::Funnel => ("Funnel", "cube"),
            Self::Cameras => ("Cameras", "camera"),
        }
    }
}

impl Pose {
    pub const ORIGIN: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    pub fn new(at: Vec3, rotation: Quat, scale: Vec3) -> Self {
        Self { position: at.into(), rotation: rotation.normalize().into(), scale: scale.into() }
    }

    /// A unit cube stretched along its y from `a` to `b`. It swings the short way from `before`, so it never twists.
    pub fn of_bar([a, b]: [Vec3; 2], thickness: f32, before: Quat) -> Self {
        let was = (before * Vec3::Y).normalize();
        let rotation = shortest_arc(was, (b - a).normalize_or(was)) * before;
        Self::new(a.midpoint(b), rotation, Vec3::new(thickness, a.distance(b), thickness))
    }

    /// A triangle's pose, and its corners in its own axes: its first side runs along x, and it lies in z = 0.
    pub fn of_triangle([a, b, c]: [Vec3; 3]) -> (Self, [Vec3; 3]) {
        let along = (b - a).normalize_or(Vec3::X);
        let across = (c - a).reject_from_normalized(along);
        let across =
            if across.length() > 1e-4 * a.distance(c) { across.normalize() } else { along.any_orthonormal_vector() };
        let (axes, origin) = (Mat3::from_cols(along, across, along.cross(across)), a.midpoint(b));
        let own = [a, b, c].map(|corner| (axes.transpose() * (corner - origin)).with_z(0.0));
        (Self::new(origin, Quat::from_mat3(&axes), Vec3::ONE), own)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub fn is_shown(&self) -> bool {
        self.scale != [0.0; 3]
    }

    pub fn hidden(self) -> Self {
        Self { scale: [0.0; 3], ..self }
    }

    /// The same pose, with the quaternion's sign that is nearer to `before`'s.
    pub fn following(self, before: &Self) -> Self {
        if self.rotation().dot(before.rotation()) < 0.0 {
            Self { rotation: (-self.rotation()).into(), ..self }
        } else {
            self
        }
    }

    pub fn is_near(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(bytemuck::cast_ref::<_, [f32; 10]>);
        own.iter().zip(other).all(|(a, b)| (a - b).abs() < 1e-4)
    }

    pub fn apply(&self, own: Vec3) -> Vec3 {
        Vec3::from(self.position) + self.rotation() * (Vec3::from(self.scale) * own)
    }

    /// The reverse of [`Pose::apply`], but for the scale.
    pub fn offset_of(&self, at: Vec3) -> Vec3 {
        self.rotation().inverse() * (at - Vec3::from(self.position))
    }

    /// With its scale as a share of another's.
    pub fn relative_to(self, rest: &Self) -> Self {
        Self {
            scale: [0, 1, 2].map(|axis| {
                if rest.scale[axis] > 1e-6 { self.scale[axis] / rest.scale[axis] } else { self.is_shown().into() }
            }),
            ..self
        }
    }
}

/// Unlike `Quat::from_rotation_arc`, this does not round small turns down to none.
fn shortest_arc(from: Vec3, to: Vec3) -> Quat {
    match (from + to).length() {
        ..1e-3 => Quat::from_rotation_arc(from, to),
        _ => Quat::from_vec4(from.cross(to).extend(from.dot(from + to))),
    }
}
