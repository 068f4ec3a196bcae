//! A map's credit, drawn into a picture.

use tornado_render::Picture;

use crate::canvas::{Canvas, TextStyle, rgb};

/// Writes it in the bottom right corner, small enough to fit.
pub fn stamp_credit(credit: &str, picture: &mut Picture) {
    let [width, height] = picture.size.map(|side| side as usize);
    let mut style = TextStyle::new((height as f32 / 55.0).max(10.0), rgb(0xffffff));
    style.size *= (0.95 * width as f64 / style.width(credit)).clamp(0.1, 1.0) as f32;
    let line = f64::from(style.size);
    let (wide, high) =
        (((style.width(credit) + line) as usize).clamp(1, width), ((1.7 * line) as usize).clamp(1, height));
    let mut canvas = Canvas::new(wide as u16, high as u16, rgb(0));
    canvas.text(credit, (line / 2.0, high as f64 / 2.0), style);
    let rows = picture.rgba.as_chunks_mut::<4>().0.chunks_mut(width).skip(height - high);
    for (pixel, [ink, ..]) in rows.flat_map(|row| &mut row[width - wide..]).zip(canvas.into_pixels()) {
        let [red, green, blue, _] = pixel.map(|own| (own / 2).max(ink));
        *pixel = [red, green, blue, u8::MAX];
    }
}
