//! What charts are drawn with.

use std::convert::Infallible;

use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::*;

use super::Backend;
use crate::canvas::{self, Colour};

pub type Area<'a> = DrawingArea<Backend<'a>, Shift>;
pub type Chart<'a, 'b> = ChartContext<'a, Backend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub type Drawn = Result<(), DrawingAreaErrorKind<Infallible>>;

pub fn paint(colour: Colour) -> RGBColor {
    let [red, green, blue, _] = colour.to_rgba8().to_u8_array();
    RGBColor(red, green, blue)
}

pub fn font(style: canvas::TextStyle) -> TextStyle<'static> {
    (FontFamily::SansSerif, f64::from(style.size)).into_font().color(&paint(style.colour))
}
