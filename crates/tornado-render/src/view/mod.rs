//! What to show and how: the camera, the look, and what colours mean.

pub mod camera;
pub mod legend;
pub mod look;
pub mod palette;
pub mod ray;
pub mod shot;
