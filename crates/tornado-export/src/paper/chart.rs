//! What charts are drawn with.

use std::convert::Infallible;

use plotters::chart::MeshStyle;
use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::*;

use super::Backend;
use super::style::{BODY, MUTED, NOTE, RULE};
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

/// Axes and level lines, in the style that all charts share.
pub fn mesh<'a, 'b, 'c>(
    chart: &'c mut Chart<'a, 'b>,
) -> MeshStyle<'a, 'c, RangedCoordf64, RangedCoordf64, Backend<'b>> {
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(paint(RULE)).axis_style(paint(MUTED));
    mesh.label_style(font(NOTE)).axis_desc_style(font(BODY));
    mesh
}

/// One entry of a legend that stands beside its chart, since the library's own would cover the curves.
pub fn draw_key(area: &Area, y: i32, line: ShapeStyle, [name, note]: [&str; 2]) -> Drawn {
    area.draw(&PathElement::new([(30, y), (66, y)], line))?;
    let room = f64::from(area.dim_in_pixel().0) - 90.0;
    area.draw_text(&BODY.shortened(name, room), &font(BODY), (80, y - 9))?;
    area.draw_text(&NOTE.shortened(note, room), &font(NOTE), (80, y + 15))
}
