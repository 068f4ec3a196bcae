#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tornado_fuzz::check_model(&[("model.gltf", bytes)]));
