//! A picture of smooth shapes and text, drawn on the CPU and saved as a PNG.

use std::io::{self, Write};

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Point, Rect, Shape, Stroke, Vec2};
use vello_cpu::{Pixmap, RenderContext, Resources};

pub type Colour = AlphaColor<Srgb>;

/// How far a drawn curve may stray from the true one, in pixels.
const TOLERANCE: f64 = 0.05;

pub const fn rgb(hex: u32) -> Colour {
    Colour::from_rgb8((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy)]
pub struct Lettering {
    /// In pixels.
    pub size: f32,
    pub colour: Colour,
    /// Which part of the text stands at the given place: 0 its start, 0.5 its middle, 1 its end.
    pub align: f64,
    /// A background that keeps text readable over a busy picture.
    pub plate: Option<Colour>,
}

impl Lettering {
    pub const fn new(size: f32, colour: Colour) -> Self {
        Self { size, colour, align: 0.0, plate: None }
    }

    pub const fn aligned(self, align: f64) -> Self {
        Self { align, ..self }
    }

    pub const fn on(self, plate: Colour) -> Self {
        Self { plate: Some(plate), ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        outline(text, self.size).1
    }
}

pub struct Canvas {
    /// Shapes that have yet to be laid over `pixels`.
    shapes: RenderContext,
    pixels: Vec<[u8; 3]>,
    clip: Option<Rect>,
}

impl Canvas {
    pub fn new(width: u16, height: u16, paper: Colour) -> Self {
        let [red, green, blue, _] = paper.to_rgba8().to_u8_array();
        let pixels = vec![[red, green, blue]; usize::from(width) * usize::from(height)];
        Self { shapes: RenderContext::new(width, height), pixels, clip: None }
    }

    /// Keeps the shapes that `draw` makes inside a rectangle.
    pub fn within(&mut self, clip: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip.replace(clip);
        draw(self);
        self.clip = outer;
    }

    pub fn fill(&mut self, shape: impl Shape, colour: Colour) {
        self.paint(colour, |shapes| shapes.fill_path(&shape.to_path(TOLERANCE)));
    }

    pub fn stroke(&mut self, shape: impl Shape, width: f64, colour: Colour) {
        self.shapes.set_stroke(Stroke::new(width));
        self.paint(colour, |shapes| shapes.stroke_path(&shape.to_path(TOLERANCE)));
    }

    /// Writes a line of text, centred in height on `at`.
    pub fn text(&mut self, text: &str, at: impl Into<Point>, lettering: Lettering) {
        let size = f64::from(lettering.size);
        let (mut path, width) = outline(text, lettering.size);
        let start = (at.into() + Vec2::new(-width * lettering.align, 0.34 * size)).round();
        path.apply_affine(Affine::translate(start.to_vec2()));
        if let Some(plate) = lettering.plate {
            self.fill(path.bounding_box().inflate(4.0, 4.0).to_rounded_rect(4.0), plate);
        }
        self.fill(&path, lettering.colour);
        // The font is a light one, and needs this to hold its own.
        self.stroke(&path, 0.022 * size, lettering.colour);
    }

    /// Lays `colour` over the pixels of `area`, each as thickly as `opacities` says, row by row.
    pub fn stain(&mut self, area: Rect, colour: Colour, opacities: impl Iterator<Item = f32>) {
        self.flatten();
        let (stride, width) = (usize::from(self.shapes.width()), area.width() as usize);
        let rows = self.pixels.chunks_mut(stride).skip(area.y0 as usize);
        for (pixel, opacity) in rows.flat_map(|row| &mut row[area.x0 as usize..][..width]).zip(opacities) {
            blend(pixel, colour.multiply_alpha(opacity).premultiply().to_rgba8().to_u8_array());
        }
    }

    /// sRGB, row by row from the top.
    pub fn into_pixels(mut self) -> Vec<[u8; 3]> {
        self.flatten();
        self.pixels
    }

    pub fn write_png(mut self, out: impl Write) -> io::Result<()> {
        self.flatten();
        let mut encoder = png::Encoder::new(out, self.shapes.width().into(), self.shapes.height().into());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    fn paint(&mut self, colour: Colour, draw: impl FnOnce(&mut RenderContext)) {
        self.shapes.set_paint(colour);
        if let Some(clip) = &self.clip {
            self.shapes.push_clip_rect(clip);
        }
        draw(&mut self.shapes);
        if self.clip.is_some() {
            self.shapes.pop_clip();
        }
    }

    fn flatten(&mut self) {
        let mut layer = Pixmap::new(self.shapes.width(), self.shapes.height());
        self.shapes.flush();
        self.shapes.render(&mut layer, &mut Resources::new());
        self.shapes.reset();
        self.pixels.iter_mut().zip(layer.data()).for_each(|(pixel, over)| blend(pixel, over.to_u8_array()));
    }
}

/// `over` has its alpha multiplied in.
fn blend(pixel: &mut [u8; 3], over: [u8; 4]) {
    for (channel, own) in pixel.iter_mut().zip(over) {
        *channel = own.saturating_add(((u32::from(*channel) * u32::from(255 - over[3]) + 127) / 255) as u8);
    }
}

/// The shape of a line of text that starts at zero, and its width.
fn outline(text: &str, size: f32) -> (BezPath, f64) {
    let font = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound");
    let (size, glyphs) = (Size::new(size), font.outline_glyphs());
    let metrics = font.glyph_metrics(size, LocationRef::default());
    let mut pen = Pen { path: BezPath::new(), advance: 0.0 };
    for glyph in text.chars().map(|letter| font.charmap().map(letter).unwrap_or_default()) {
        // A letter that cannot be drawn leaves a gap.
        let _ = glyphs.get(glyph).map(|outline| outline.draw(size, &mut pen));
        pen.advance += metrics.advance_width(glyph).unwrap_or(0.0);
    }
    (pen.path, pen.advance.into())
}

struct Pen {
    path: BezPath,
    advance: f32,
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> Point {
        Point::new((self.advance + x).into(), (-y).into())
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.point(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.point(x1, y1), self.point(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(self.point(x1, y1), self.point(x2, y2), self.point(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
