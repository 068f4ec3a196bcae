//! What draws an imported model: its skin, which is sent once, and where its pieces are.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Mat4, Vec3};
use tornado_sim::{Skin, SkinPose};

use crate::view::palette::Rgb;

#[derive(Clone)]
pub(crate) struct SkinUpdate {
    pub id: u64,
    /// Unless its chunk has had it already.
    pub skin: Option<Arc<Skin>>,
    pub pieces: Vec<PiecePose>,
}

/// Eight texels, as `skins.wgsl` reads them. Positions are offsets from the frame's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PiecePose {
    /// The rows of its matrix.
    previous: [[f32; 4]; 3],
    now: [[f32; 4]; 3],
    hole: [f32; 4],
    /// sRGB, and then 1 if that takes the place of its own look.
    paint: [f32; 4],
}

impl PiecePose {
    /// It is drawn `lift` metres higher than it is.
    pub fn new(pose: &SkinPose, origin: DVec3, lift: f32, colour: Option<Rgb>) -> Self {
        if !pose.shown {
            return Self::zeroed();
        }
        let rows = |columns: &[[f64; 3]; 4]| {
            let mut own = (DAffine3::from_translation(-origin) * DAffine3::from_cols_array_2d(columns)).as_affine3a();
            own.translation.y += lift;
            [0, 1, 2].map(|row| Mat4::from(own).row(row).into())
        };
        let ([x, y], paint) =
            (pose.hole.unwrap_or([1e6; 2]), colour.map(|it| (Vec3::from(it.map(f32::from)) / 255.0).extend(1.0)));
        Self {
            previous: rows(&pose.previous),
            now: rows(&pose.axes),
            hole: [x, y, 0.0, 0.0],
            paint: paint.unwrap_or_default().into(),
        }
    }
}
