//! The input is a map or a list of storms, in any format. A shapefile has its table after a `~`.
#![no_main]

use tornado_fuzz::{check, options};
use tornado_sim::{DamagePoint, Scene, Track, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [file, table] = if bytes.starts_with(b"\0\0'\n") { tornado_fuzz::halves(bytes) } else { [bytes, b""] };
    let options = options(&[("a.shp", file), (if table.is_empty() { "none" } else { "a.dbf" }, table)]);
    let area = if bytes.len().is_multiple_of(4) { ", area = [38.4, -98, 38.6, -97.9]" } else { "" };
    let build = |text: &str| World::with_options(&Scene::from_toml(&format!("version = 2\n{text}")).unwrap(), &options);
    check(build(&format!("structure = [{{ kind = 'map', file = 'a.shp'{area} }}]")), "a.shp");
    _ = DamagePoint::read_all("a.shp", &options.files);
    if Track::read_all("a.shp", &options.files).is_ok() {
        check(
            build("tornado = [{ model = 'vortex', funnel.cubes = 0, path = { kind = 'track', file = 'a.shp' } }]"),
            "",
        );
    }
});
