//! Writes a run to files: bakes, films, maps, plots, tables and summaries of damage.
//!
//! This crate is internal to the `tornado` program: any release may change any of it. Build on `tornado-sim`.

pub mod bake;
pub mod buildings;
mod canvas;
pub mod compare;
pub mod damage;
mod failure;
pub mod files;
pub mod film;
pub mod geojson;
pub mod interrupt;
pub mod map;
mod paper;
mod rating;
pub mod series;
pub mod sound;
pub mod swath;
pub mod sweep;
pub mod tables;
pub mod timing;
pub mod trail;
pub mod words;

pub use failure::Failure;
