//! The input is given its right length and checksum first, so that damage reaches the readers of the sections.
#![no_main]

use tornado_fuzz::{check, options};
use tornado_sim::World;

const HEADER: usize = 20;
const CHECKSUM: usize = 8;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    if bytes.len() >= HEADER + CHECKSUM {
        seal(&mut bytes);
    }
    check(World::open_snapshot("run.snapshot", &options(&[("run.snapshot", &bytes)])), "run.snapshot");
});

fn seal(bytes: &mut [u8]) {
    // Only the checksum guards Rapier's own state, which is not ours to read. Under another name it is skipped.
    while let Some(at) = bytes.windows(4).position(|tag| tag == b"rapi") {
        bytes[at] = b'x';
    }
    let length = bytes.len();
    bytes[HEADER - 8..HEADER].copy_from_slice(&(length as u64).to_le_bytes());
    let (contents, checksum) = bytes.split_at_mut(length - CHECKSUM);
    checksum.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(contents).to_le_bytes());
}
