//! Readers of users' files: tables, meshes, heightmaps, maps and storms.

pub(crate) mod damage_points;
pub(crate) mod geo;
pub(crate) mod geotiff;
pub(crate) mod heightmap;
pub(crate) mod mesh;
pub(crate) mod picture;
pub(crate) mod table;
pub(crate) mod track;
