//! Readers of users' files: tables, meshes and heightmaps.

pub(crate) mod heightmap;
pub(crate) mod mesh;
pub(crate) mod picture;
pub(crate) mod table;
