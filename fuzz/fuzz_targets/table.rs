//! The input is a table of points, a `~`, and a table of bars.
#![no_main]

use tornado_fuzz::{check, halves, structure};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [points, bars] = halves(bytes);
    let files = [("points.csv", points), ("bars.csv", bars)];
    check(structure("kind = 'table'\npoints = 'points.csv'\nbars = 'bars.csv'", &files), ".csv");
});
