//! A colour as the shaders get it.

use bytemuck::{Pod, Zeroable};

use crate::view::palette::{Colouring, Rgb};

/// How a surface is lit.
#[derive(Clone, Copy)]
pub(crate) enum Finish {
    /// A material, which the storm look weathers.
    Natural = 0,
    /// A floor, with joints between its slabs.
    Paved = 1,
    /// A colour with a meaning, which must stay close to its legend.
    Coded = 255,
}

impl From<Colouring> for Finish {
    fn from(colouring: Colouring) -> Self {
        if colouring == Colouring::Natural { Self::Natural } else { Self::Coded }
    }
}

/// sRGB, then the finish.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint([u8; 4]);

impl Paint {
    pub fn new([red, green, blue]: Rgb, finish: Finish) -> Self {
        Self([red, green, blue, finish as u8])
    }
}
