//! Lets `plotters` draw on a [`Canvas`]. Its own bitmap backend does not antialias thick lines.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};
use vello_cpu::kurbo::{BezPath, Circle, PathEl, Point, Rect, Shape, Vec2};

use crate::canvas::{Canvas, Colour, TextStyle};

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct Backend<'a>(pub &'a mut Canvas);

impl Backend<'_> {
    fn draw(&mut self, shape: impl Shape, style: &impl BackendStyle, fill: bool) -> Drawn {
        if fill {
            self.0.fill(shape, colour(style.color()));
        } else {
            self.0.stroke(shape, style.stroke_width().into(), colour(style.color()));
        }
        Ok(())
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.0.size().map(u32::from).into()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw(Rect::from_center_size(centre(at), (1.0, 1.0)), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.draw(line_through(path), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.draw(line_through(corners), style, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawn {
        self.draw(Rect::from_points(centre(from), centre(to)), style, fill)
    }

    fn draw_circle<S: BackendStyle>(&mut self, at: BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        self.draw(Circle::new(centre(at), radius.into()), style, fill)
    }

    /// Text is always horizontal.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let align = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.5,
            VPos::Center => 0.0,
            VPos::Bottom => -0.5,
        };
        let way = Vec2::from(if matches!(style.transform(), FontTransform::None) { (1.0, 0.0) } else { (0.0, -1.0) });
        let at = centre(at) + way.turn_90() * down * style.size();
        self.0.text_along(text, at, way, text_style(style).aligned(align));
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((text_style(style).width(text).ceil() as u32, style.size().ceil() as u32))
    }
}

fn line_through(points: impl IntoIterator<Item = BackendCoord>) -> BezPath {
    let mut points = points.into_iter().map(centre);
    let start = points.next().map(PathEl::MoveTo);
    start.into_iter().chain(points.map(PathEl::LineTo)).collect()
}

fn centre((x, y): BackendCoord) -> Point {
    Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

fn colour(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Colour {
    Colour::from_rgb8(red, green, blue).with_alpha(alpha as f32)
}

fn text_style(style: &impl BackendTextStyle) -> TextStyle {
    TextStyle::new(style.size() as f32, colour(style.color()))
}
