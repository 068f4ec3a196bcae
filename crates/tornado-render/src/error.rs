//! Why a picture cannot be drawn.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Error {
    /// The machine has no usable graphics adapter.
    NoAdapter,
    /// The device ran out of memory, was lost, or refused a command.
    Driver { device: String, cause: String },
    /// The device cannot draw a picture of this size. The only error that the user's input causes.
    Size { size: [u32; 2], device: String, largest_side: u32 },
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoAdapter => {
                let advice = if cfg!(target_os = "linux") {
                    "Install your graphics card's Vulkan driver, or Mesa's, which also works with no card:\n  \
                     Debian, Ubuntu:  sudo apt install libvulkan1 mesa-vulkan-drivers\n  \
                     Fedora:          sudo dnf install vulkan-loader mesa-vulkan-drivers"
                } else {
                    "Install or update your graphics card's driver."
                };
                write!(out, "no graphics adapter was found.\n{advice}\n`tornado run` needs no graphics.")
            }
            Self::Driver { device, cause } => {
                write!(out, "the graphics driver ({device}) failed: {cause}\nTry a smaller picture, or a newer driver.")
            }
            Self::Size { size: [width, height], device, largest_side } => {
                write!(out, "cannot draw {width}x{height} pixels: {device} draws 1 to {largest_side} a side")
            }
        }
    }
}

impl std::error::Error for Error {}
