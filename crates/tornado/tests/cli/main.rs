//! The program, used as a person or a script would use it.

mod bake;
mod desk;
mod editing;
mod films;
mod lessons;
mod manual;
mod maps;
mod models;
#[cfg(unix)]
mod outputs;
mod render;
mod run;
mod snapshots;
mod sweep;
