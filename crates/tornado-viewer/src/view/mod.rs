//! The 3D view: its camera, and what the pointer does in it.

pub mod director;
pub mod pads;
pub mod pick;
pub mod probe;
pub mod projection;
pub mod rig;
pub mod stage;
pub mod viewport;
