//! The input is a GeoTIFF.
#![no_main]

use tornado_fuzz::{check, options};
use tornado_sim::{Scene, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scene = Scene::from_toml("version = 2\norigin = { lat = 38.5, lon = -98 }\nground.image = 'a.tif'").unwrap();
    check(World::with_options(&scene, &options(&[("a.tif", bytes)])), "a.tif");
});
