//! Repeatable variety for what is only drawn.

/// A number in 0..1 that depends only on the key.
pub(crate) fn random(key: [u32; 3]) -> f32 {
    (hash(key) >> 8) as f32 / (1 << 24) as f32
}

pub(crate) fn hash(key: [u32; 3]) -> u32 {
    key.iter().fold(0x68E3_1DA4, |state: u32, part| {
        let mixed = (state ^ part).wrapping_mul(0x2C1B_3C6D);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x297A_2D39);
        mixed ^ mixed >> 15
    })
}
