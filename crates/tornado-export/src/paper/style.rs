//! The map's layout, and the colours of the map and the plots. The scale of damage darkens steadily, so it needs no colour vision.

use tornado_sim::DamageState;
use vello_cpu::kurbo::Rect;

use crate::canvas::{Colour, TextStyle, rgb};

pub const PAGE: [u16; 2] = [1600, 1200];
pub const PLOT: Rect = Rect::new(84.0, 28.0, 1196.0, 1140.0);
pub const PANEL: Rect = Rect::new(1232.0, 28.0, 1572.0, 1140.0);

pub const PAPER: Colour = rgb(0xffffff);
pub const GROUND: Colour = rgb(0xf6f4ee);
pub const RULE: Colour = rgb(0xd5d2c8);
pub const TEXT: Colour = rgb(0x1d232b);
pub const MUTED: Colour = rgb(0x5d6672);
pub const TRACK: Colour = rgb(0x0b5cad);
pub const SWATH: Colour = rgb(0xdde9f4);
pub const STANDING: Colour = rgb(0x20303c);
pub const DEBRIS: Colour = rgb(0x7a7268);
pub const BUILT_UP: Colour = rgb(0xa9b0b5);
/// From the least share of bars torn off to the greatest, in equal steps.
pub const DAMAGE: [Colour; 5] = [rgb(0xfee9a6), rgb(0xfec863), rgb(0xfb9a45), rgb(0xec6238), rgb(0xc32f35)];

/// Okabe and Ito's colours, for curves that have no order.
pub const DISTINCT: [Colour; 7] =
    [rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), TEXT];

pub fn state_colour(state: DamageState) -> Colour {
    rgb(match state {
        DamageState::Intact => 0xc9e2c3,
        DamageState::Damaged => 0xf7cf4d,
        DamageState::RoofSheetsLost => 0xfb9a45,
        DamageState::RoofGone => 0xe8562f,
        DamageState::OuterWallsDown => 0xb5224c,
        DamageState::AllWallsDown => 0x6d1a78,
        _ => 0x3a3a9c,
    })
}

pub const TITLE: TextStyle = TextStyle::new(38.0, TEXT);
pub const HEADING: TextStyle = TextStyle::new(20.0, TEXT);
pub const BODY: TextStyle = TextStyle::new(18.0, TEXT);
pub const NOTE: TextStyle = TextStyle::new(16.0, MUTED);
