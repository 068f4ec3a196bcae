//! Tornado's C API. `include/tornado.h` is generated from this crate, and opens with the rules that all calls follow.
//!
//! Every exported function is safe Rust: raw pointers stay inside the types of [`memory`], which only C can make.
// Exporting a name counts as unsafe code.
#![allow(unsafe_code)]
// The library's enums may grow. A variant that C has no name for yet fails these lints, and never panics.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod changing;
mod contact_records;
mod contacts;
mod driving;
mod feed;
mod handles;
mod memory;
mod prepared;
mod reading;
mod records;
mod scene;
mod snapshots;
mod status;
mod world;
