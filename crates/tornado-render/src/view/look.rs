//! The choices that change a picture but not the world.

use tornado_sim::Role;

use crate::view::palette::Colouring;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub style: Style,
    pub quality: Quality,
    pub colouring: Colouring,
    /// Whether arrows show the wind.
    pub wind: bool,
    /// Whether rings show where a lerp vortex's force begins and reverses.
    pub zones: bool,
    /// Whether the bodies in a lerp vortex leave trails.
    pub trails: bool,
    pub models: Models,
    /// Whether the sky and the ground are left clear, but for the dust and the shadows on them.
    pub alpha: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Style {
    /// Storm clouds, fields, a condensation funnel, dust and a scar
    #[default]
    Storm,
    /// Lit boxes on a flat plane
    Plain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Quality {
    /// No shadows or edge smoothing, and coarse clouds
    Low,
    /// Shadows, but no edge smoothing
    Medium,
    /// Soft shadows, smooth edges and fine clouds
    #[default]
    High,
}

/// What is shown of structures that have faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Models {
    /// Their faces
    #[default]
    Faces,
    /// Their own edges, as bars
    Frame,
    /// Their edges, and the braces that were added to hold them up
    Braces,
}

impl Models {
    pub fn next(self) -> Self {
        [Self::Frame, Self::Braces, Self::Faces][self as usize]
    }

    pub fn shows(self, role: Role) -> bool {
        match role {
            Role::Edge => self != Self::Faces,
            Role::Brace => self == Self::Braces,
            Role::Fitting => false,
            _ => true,
        }
    }
}

impl Quality {
    pub(crate) fn samples(self) -> u32 {
        if self == Self::High { 4 } else { 1 }
    }

    /// The side of the shadow map, if there is one.
    pub(crate) fn shadow_texels(self) -> Option<u32> {
        match self {
            Self::Low => None,
            Self::Medium => Some(1024),
            Self::High => Some(2048),
        }
    }

    /// The most rows of pixels that clouds and dust are worked out for. They are soft, so they enlarge well.
    pub(crate) fn air_rows(self) -> u32 {
        match self {
            Self::Low => 160,
            Self::Medium => 300,
            Self::High => 720,
        }
    }

    /// A patch of uneven ground is split up to this many times its size from the eye.
    pub(crate) fn terrain_detail(self) -> f64 {
        match self {
            Self::Low => 1.5,
            Self::Medium => 2.5,
            Self::High => 4.0,
        }
    }

    /// Bars are thinned out from the distance at which a usual one is this many pixels thick.
    pub(crate) fn thinnest_bar(self) -> f64 {
        match self {
            Self::Low => 1.3,
            Self::Medium => 1.0,
            Self::High => 0.6,
        }
    }
}
