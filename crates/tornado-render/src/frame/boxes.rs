//! The box that draws a bar, a funnel's cube or a stroke of a line.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec3};
use tornado_sim::{Bar, Cube, TICK_SECONDS};

use crate::frame::paint::{Finish, Paint};
use crate::random::random;
use crate::view::palette::{self, Rgb};

/// The three faces of a box that look toward the viewer. Each bit of an index moves one axis from the nearest corner to
/// the far side. A triangle starts at its face's farthest corner, which gives it its normal.
pub(crate) const INDICES: [u16; 18] = [3, 0, 1, 3, 2, 0, 5, 0, 4, 5, 1, 0, 6, 0, 2, 6, 4, 0];

/// A box with a square section, at two ticks. Positions are offsets from the frame's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BoxInstance {
    previous: [Vec3; 2],
    ends: [Vec3; 2],
    thickness: f32,
    /// The box is drawn where the share of bars that are shown is above this. Below 0 it is never thinned out.
    rank: f32,
    paint: Paint,
    /// A direction across the box, which fixes its roll.
    across: [i8; 4],
}

impl BoxInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x2, 5 => Unorm8x4, 6 => Snorm8x4
    ];

    pub fn bar(bar: &Bar, origin: DVec3, paint: Paint) -> Self {
        let at = |fraction| bar.ends_at(fraction).map(|end| (DVec3::from(end) - origin).as_vec3());
        Self {
            previous: at(0.0),
            ends: at(1.0),
            thickness: bar.thickness,
            rank: rank(bar.id),
            paint,
            across: pack(level_across((DVec3::from(bar.start[1]) - DVec3::from(bar.start[0])).as_vec3())),
        }
    }

    /// A cube of the funnel, which tumbles about an axis of its own.
    pub fn cube(cube: &Cube, index: u32, origin: DVec3, seconds: f64) -> Self {
        let axis = (Vec3::from([0, 1, 2].map(|part| random([index, part, 0]))) - 0.5).normalize_or(Vec3::Y);
        let ends = |centre: [f64; 3], seconds: f64| {
            let turn = Quat::from_axis_angle(axis, (5.0 * seconds % std::f64::consts::TAU) as f32);
            let half = turn * axis.any_orthonormal_vector() * cube.edge / 2.0;
            [-half, half].map(|offset| (DVec3::from(centre) - origin).as_vec3() + offset)
        };
        let went_back_to_the_ground = cube.position[1] < cube.previous[1] - 1.0;
        Self {
            previous: ends(if went_back_to_the_ground { cube.position } else { cube.previous }, seconds - TICK_SECONDS),
            ends: ends(cube.position, seconds),
            thickness: cube.edge,
            rank: -1.0,
            paint: Paint::new(palette::bytes([cube.grey; 3]), Finish::Natural),
            across: pack(axis),
        }
    }

    /// The same box, having come this far in the last tick.
    pub fn moving_by(self, motion: Vec3) -> Self {
        Self { previous: self.ends.map(|end| end - motion), ..self }
    }

    /// A segment of a line that explains something. Its ends are offsets from the frame's origin.
    pub fn stroke(ends: [DVec3; 2], thickness: f32, colour: Rgb) -> Self {
        let ends = ends.map(|end| end.as_vec3());
        let across = pack(level_across(ends[1] - ends[0]));
        Self { previous: ends, ends, thickness, rank: -1.0, paint: Paint::new(colour, Finish::Coded), across }
    }
}

/// Where a bar comes in the order of thinning out, in 0..1. Any run of ids is spread evenly.
pub(crate) fn rank(id: u32) -> f32 {
    const GOLDEN: u32 = 0x9E37_79B9;
    (id.wrapping_mul(GOLDEN) >> 8) as f32 / (1 << 24) as f32
}

fn level_across(along: Vec3) -> Vec3 {
    along.cross(Vec3::Y).normalize_or(Vec3::X)
}

fn pack(direction: Vec3) -> [i8; 4] {
    direction.extend(0.0).to_array().map(|part| (part * 127.0) as i8)
}
