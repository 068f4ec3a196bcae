//! A line of white text on a dark plate, drawn into a picture.

use tornado_render::Picture;
use vello_cpu::kurbo::Rect;

use crate::canvas::{Canvas, TextStyle, rgb};

/// A plate's height, in text sizes.
pub const LINE: f64 = 1.6;

pub fn style(size: f64) -> TextStyle {
    TextStyle::new(size as f32, rgb(0xffffff))
}

pub fn width(text: &str, size: f64) -> f64 {
    style(size).width(text) + size
}

/// `corner` is the plate's top left. What would fall outside the picture is cut off.
pub fn stamp(text: &str, size: f64, corner: [f64; 2], picture: &mut Picture) {
    let (plate, [left, top]) = (Rect::new(0.0, 0.0, width(text, size), LINE * size), corner.map(|it| it as usize));
    let wide = plate.x1.ceil().clamp(1.0, picture.size[0].into()) as u16;
    // Blue tells where the plate is, and red where the ink is.
    let mut canvas = Canvas::new(wide, plate.y1.ceil().max(1.0) as u16, rgb(0));
    canvas.fill(plate.to_rounded_rect(0.25 * size), rgb(0x0000ff));
    canvas.text(text, (size / 2.0, plate.center().y), style(size));
    let rows = picture.rgba.as_chunks_mut::<4>().0.chunks_mut(picture.size[0] as usize).skip(top);
    for (row, own) in rows.zip(canvas.into_pixels().chunks(wide.into())) {
        for (pixel, &[ink, _, cover]) in row.iter_mut().skip(left).zip(own) {
            let [red, green, blue, _] =
                pixel.map(|own| ((f32::from(own) * (1.0 - f32::from(cover) / 420.0)) as u8).max(ink));
            *pixel = [red, green, blue, pixel[3].max(cover)];
        }
    }
}

/// Writes a map's credit in the bottom right corner, small enough to fit.
pub fn stamp_credit(credit: &str, picture: &mut Picture) {
    let [wide, high] = picture.size.map(f64::from);
    let usual = (high / 55.0).max(10.0);
    let size = usual * (wide / width(credit, usual)).clamp(0.1, 1.0);
    stamp(credit, size, [wide - width(credit, size), high - LINE * size], picture);
}
