//! Read-only views of the faces of models and panels.

use super::{Bar, ground::GroundHeights};
use crate::{
    model::{Role, Triangle, board_axes},
    world::World,
};
use glam::{DAffine3, DVec3};

/// A triangle whose side has grown past this many times its length, and this many metres more, has come away.
const MOST_STRETCH: [f64; 2] = [1.2, 1.0];

/// A panel that has moved this many metres has come away.
const STRAYED: f64 = 1.0;

/// A triangle of a model's surface or of a panel, as it is now. Places are in metres.
///
/// It follows its bars until one of them splits from it. From then on it is a rigid shard that one bar carries.
/// Both of its sides can come into view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// Its corners, counter-clockwise from outside. One may be under the ground: draw [`Face::corners_at`] instead.
    pub corners: [[f64; 3]; 3],
    /// Its corners a tick ago.
    pub previous: [[f64; 3]; 3],
    /// Its corners at the start.
    pub start: [[f64; 3]; 3],
    /// Its material's base colour: sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// Whether it has come away, as a shard or with its panel.
    pub loose: bool,
    /// The bar that carries it.
    pub bar: Bar,
    pub(super) floors: [GroundHeights; 3],
}

impl Face {
    /// Its corners `fraction` of the way from the previous tick to this one, kept above the ground.
    pub fn corners_at(&self, fraction: f32) -> [[f64; 3]; 3] {
        [0, 1, 2].map(|corner| self.floors[corner].between(self.previous[corner], self.corners[corner], fraction))
    }
}

impl World {
    /// Every face of the scene's models and panels, always in the same order. Those that have not changed since the last call
    /// are only copied.
    pub fn faces(&self) -> impl Iterator<Item = Face> {
        self.kept_faces.all(self)
    }

    pub(in crate::world) fn view_face(&self, island: usize, triangle: &Triangle) -> Face {
        let bars = triangle.holds.map(|(bar, _)| self.view_bar(island, bar as usize));
        let held = |ends: fn(&Bar) -> [[f64; 3]; 2]| Held {
            carrier: ends(&bars[0]).map(DVec3::from),
            corners: [0, 1, 2].map(|corner| ends(&bars[corner])[usize::from(triangle.holds[corner].1)].into()),
        };
        let (start, previous, now) = (held(|bar| bar.start), held(|bar| bar.previous), held(|bar| bar.ends));
        let has_split = bars.iter().zip(triangle.holds).any(|(bar, (_, end))| bar.split[usize::from(end)]);
        let is_shard =
            has_split || (0..3).any(|side| now.side(side) > MOST_STRETCH[0] * start.side(side) + MOST_STRETCH[1]);
        let has_flown = bars[0].role == Role::Fitting && now.corners[0].distance(start.corners[0]) > STRAYED;
        let drawn = |corners: [DVec3; 3]| match &triangle.picture {
            Some(picture) => {
                let axes = board_axes(corners);
                picture.map(|corner| axes.transform_point3(corner.into()).into())
            }
            None => corners.map(Into::into),
        };
        let corners = |held: &Held| drawn(if is_shard { held.shard(&start) } else { held.corners });
        let (corners, previous) = (corners(&now), corners(&previous));
        Face {
            corners,
            previous,
            floors: [0, 1, 2].map(|corner| self.floor_under(previous[corner], corners[corner])),
            start: drawn(start.corners),
            colour: triangle.colour,
            loose: is_shard || has_flown,
            bar: bars[0],
        }
    }
}

/// Where a triangle's bars are at one time.
struct Held {
    carrier: [DVec3; 2],
    corners: [DVec3; 3],
}

impl Held {
    fn side(&self, side: usize) -> f64 {
        self.corners[side].distance(self.corners[(side + 1) % 3])
    }

    /// The triangle of `start`, fixed to its carrier. It rolls to face a bar that once held it, so it tumbles while
    /// that flies and lies flat when both have landed, and needs no state of its own.
    fn shard(&self, start: &Self) -> [DVec3; 3] {
        let off_axis = |corner: usize| (start.corners[corner] - start.carrier[0]).cross(start.span()).length_squared();
        let guide = if off_axis(1) > off_axis(2) { 1 } else { 2 };
        let motion = self.axes(guide) * start.axes(guide).inverse();
        start.corners.map(|corner| motion.transform_point3(corner))
    }

    fn span(&self) -> DVec3 {
        self.carrier[1] - self.carrier[0]
    }

    fn axes(&self, guide: usize) -> DAffine3 {
        let along = self.span().normalize_or(DVec3::X);
        let normal = along.cross(self.corners[guide] - self.carrier[0]).normalize_or(along.any_orthonormal_vector());
        DAffine3::from_cols(along, normal.cross(along), normal, self.carrier[0].midpoint(self.carrier[1]))
    }
}
