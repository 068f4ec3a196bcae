//! The input is a model, a `~`, and its material file.
#![no_main]

use tornado_fuzz::{check_model, halves};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [model, materials] = halves(bytes);
    check_model(&[("model.obj", model), ("model.mtl", materials)]);
});
