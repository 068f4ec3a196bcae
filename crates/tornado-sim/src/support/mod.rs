//! Small tools that know nothing of tornadoes.

pub(crate) mod bounds;
pub(crate) mod executor;
pub(crate) mod files;
pub(crate) mod floats;
pub(crate) mod memory;
pub(crate) mod notices;
pub(crate) mod polygon;
pub(crate) mod random;
pub(crate) mod sets;
pub(crate) mod swept_ray;
pub(crate) mod text;
pub(crate) mod time;
