//! From a buffer of depths to distances.

use glam::DVec2;

use crate::draw::slices::NEAR;
use crate::view::shot::Shot;

/// What the sky gets, as in Blender.
const FAR: f64 = 1e10;

/// `buffer` has no flat `ground`, which is at this height if there is one.
pub(super) fn distances(buffer: &[u8], shot: &Shot, ground: Option<f64>) -> Vec<f32> {
    let (camera, [width, height]) = (&shot.camera, shot.size);
    let distance = |(bytes, index): (&[u8; 4], u32)| {
        let share = (DVec2::new((index % width).into(), (index / width).into()) + 0.5)
            / DVec2::new(width.into(), height.into());
        let ray = camera.forward() + camera.up() * ((1.0 - 2.0 * share.y) * shot.spread().y);
        let to_ground = ground.filter(|_| ray.y < 0.0).map_or(FAR, |level| (level - camera.eye().y) / ray.y);
        f64::from(NEAR / f32::from_le_bytes(*bytes)).min(to_ground).min(FAR) as f32
    };
    buffer.as_chunks().0.iter().zip(0..).map(distance).collect()
}
