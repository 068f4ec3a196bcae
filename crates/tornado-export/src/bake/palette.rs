//! The colours of a bake, each of which becomes a material.

use std::collections::HashMap;

/// Readers slow down with many materials, so colours after this many are rounded coarsely.
const MOST_EXACT: usize = 200;

#[derive(Default)]
pub struct Palette {
    indices: HashMap<[u8; 3], usize>,
    /// As linear light, which is what both formats hold.
    pub colours: Vec<[f32; 3]>,
}

impl Palette {
    pub fn index_of(&mut self, srgb: [f32; 3]) -> usize {
        let rounded = |step: f32| srgb.map(|part| ((part * 255.0 / step).round() * step) as u8);
        let is_exact = self.colours.len() < MOST_EXACT || self.indices.contains_key(&rounded(1.0));
        let key = rounded(if is_exact { 1.0 } else { 17.0 });
        *self.indices.entry(key).or_insert_with(|| {
            self.colours.push(key.map(ecolor::linear_f32_from_gamma_u8));
            self.colours.len() - 1
        })
    }
}
