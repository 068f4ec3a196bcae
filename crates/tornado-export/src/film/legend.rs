//! The key to a picture's colours, drawn into the picture.

use glam::Vec2;
use tornado_render::{Legend, Mark, Picture};
use vello_cpu::kurbo::Rect;

use crate::canvas::{Canvas, Colour, TextStyle};

const PAPER: [u8; 3] = [21, 25, 31];

/// Lays a legend over a picture's bottom left corner, unless it would cover half of the picture's width or height.
/// Returns whether it did.
pub fn stamp_legend(legend: &Legend, picture: &mut Picture) -> bool {
    const PADDING: f32 = 9.0;
    let [width, height] = picture.size.map(|side| side as usize);
    let zoom = (height as f32 / 540.0).max(0.9);
    let (card, margin) = (((legend.size() + 2.0 * PADDING) * zoom).as_usizevec2(), (12.0 * zoom) as usize);
    if card.x > width / 2 || card.y > height / 2 {
        return false;
    }
    let paint = |[red, green, blue]: [u8; 3]| Colour::from_rgb8(red, green, blue);
    let place = |point: Vec2| <(f64, f64)>::from(((point + PADDING) * zoom).as_dvec2());
    let mut canvas = Canvas::new(card.x as u16, card.y as u16, paint(PAPER));
    for mark in &legend.marks {
        match *mark {
            Mark::Patch { corner, size, colour } => {
                canvas.fill(Rect::from_points(place(corner), place(corner + size)), paint(colour))
            }
            Mark::Text { at, align, ref text, colour } => {
                let style = TextStyle::new(Legend::TEXT_SIZE * zoom, paint(colour)).aligned(align.into());
                canvas.text(text, place(at), style)
            }
        }
    }
    let rows = picture.rgba.as_chunks_mut::<4>().0.chunks_mut(width).skip(height - margin - card.y);
    let covered = rows.flat_map(|row| &mut row[margin..][..card.x]);
    covered.zip(canvas.into_pixels()).for_each(|(pixel, colour)| pixel[..3].copy_from_slice(&colour));
    true
}

#[cfg(test)]
mod tests {
    use tornado_render::{Colouring, Look, Materials};
    use tornado_sim::Scene;

    use super::*;

    #[test]
    fn a_legend_is_drawn_where_it_fits() {
        let look = Look { colouring: Colouring::Load, ..Look::default() };
        let legend = Legend::of(&look, &Materials::of(&Scene::default())).unwrap();
        let shows_the_top_of_the_scale = |size: [u32; 2]| {
            let mut picture = Picture { size, rgba: vec![0; (4 * size[0] * size[1]) as usize] };
            stamp_legend(&legend, &mut picture);
            picture.rgba.chunks(4).any(|pixel| pixel[..3] == [253, 231, 37])
        };
        assert!(shows_the_top_of_the_scale([400, 200]) && !shows_the_top_of_the_scale([200, 200]));
    }
}
