//! A picture of smooth shapes and text, drawn on the CPU and saved as a PNG.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use skrifa::instance::{LocationRef, Size};

use skrifa::{FontRef, MetadataProvider};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, Point, Rect, Shape, Stroke, Vec2};
use vello_cpu::peniko::{Blob, FontData};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

pub type Colour = AlphaColor<Srgb>;

/// How far a drawn curve may stray from the true one, in pixels.
const TOLERANCE: f64 = 0.05;
/// The height of a capital or a digit, as a share of the font's size.
const CAP_HEIGHT: f64 = 0.68;

static FONT: LazyLock<FontData> =
    LazyLock::new(|| FontData::new(Blob::new(Arc::new(epaint_default_fonts::UBUNTU_LIGHT)), 0));

pub const fn rgb(hex: u32) -> Colour {
    Colour::from_rgb8((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    /// In pixels.
    pub size: f32,
    pub colour: Colour,
    /// Which part of the text stands at the given place: 0 its start, 0.5 its middle, 1 its end.
    pub align: f64,
    /// A background that keeps text readable over a busy picture.
    pub plate: Option<Colour>,
}

impl TextStyle {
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
        layout(text, self.size).1
    }

    /// With its end cut off, if it is wider than `room`.
    pub fn shortened(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let cuts = text.char_indices().map(|(end, _)| format!("{}…", &text[..end]));
        cuts.take_while(|cut| self.width(cut) <= room).last().unwrap_or_default()
    }
}

pub struct Canvas {
    /// Shapes that have yet to be laid over `pixels`.
    shapes: RenderContext,
    resources: Resources,
    pixels: Vec<[u8; 3]>,
    clip: Option<Rect>,
}

impl Canvas {
    pub fn new(width: u16, height: u16, paper: Colour) -> Self {
        let [red, green, blue, _] = paper.to_rgba8().to_u8_array();
        let pixels = vec![[red, green, blue]; usize::from(width) * usize::from(height)];
        Self { shapes: RenderContext::new(width, height), resources: Resources::new(), pixels, clip: None }
    }

    pub fn size(&self) -> [u16; 2] {
        [self.shapes.width(), self.shapes.height()]
    }

    /// Keeps the shapes that `draw` makes inside a rectangle.
    pub fn within(&mut self, clip: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip.replace(clip);
        draw(self);
        self.clip = outer;
    }

    pub fn fill(&mut self, shape: impl Shape, colour: Colour) {
        self.paint(colour, |shapes, _| shapes.fill_path(&shape.to_path(TOLERANCE)));
    }

    pub fn stroke(&mut self, shape: impl Shape, width: f64, colour: Colour) {
        self.shapes.set_stroke(Stroke::new(width));
        self.paint(colour, |shapes, _| shapes.stroke_path(&shape.to_path(TOLERANCE)));
    }

    /// Writes a line of text, centred in height on `at`.
    pub fn text(&mut self, text: &str, at: impl Into<Point>, style: TextStyle) {
        let size = f64::from(style.size);
        let (glyphs, width) = layout(text, style.size);
        let start = (at.into() + Vec2::new(-width * style.align, CAP_HEIGHT * size / 2.0)).round();
        if let Some(plate) = style.plate {
            let bounds = Rect::from_points(start, start + (width, -CAP_HEIGHT * size));
            self.fill(bounds.inflate(3.0, 4.0).to_rounded_rect(4.0), plate);
        }
        let run = glyphs.iter().map(|glyph| Glyph { x: glyph.x + start.x as f32, y: start.y as f32, ..*glyph });
        // The font is a light one, so its outline is stroked too.
        self.shapes.set_stroke(Stroke::new(0.022 * size));
        self.paint(style.colour, |shapes, resources| {
            // A glyph that cannot be drawn leaves a gap.
            _ = shapes.glyph_run(resources, &FONT).font_size(style.size).hint(false).fill_glyphs(run.clone());
            _ = shapes.glyph_run(resources, &FONT).font_size(style.size).hint(false).stroke_glyphs(run);
        });
    }

    /// Likewise, along a line that goes either way.
    pub fn text_along(&mut self, text: &str, at: Point, way: Vec2, style: TextStyle) {
        self.shapes.set_transform(Affine::rotate_about((way * way.x.signum()).angle(), at));
        self.text(text, at, style);
        self.shapes.reset_transform();
    }

    /// Lays `colour` over the pixels of `area`, each as thickly as `opacities` says, row by row.
    pub fn blend_mask(&mut self, area: Rect, colour: Colour, opacities: impl Iterator<Item = f32>) {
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

    fn paint(&mut self, colour: Colour, draw: impl FnOnce(&mut RenderContext, &mut Resources)) {
        self.shapes.set_paint(colour);
        if let Some(clip) = &self.clip {
            self.shapes.push_clip_rect(clip);
        }
        draw(&mut self.shapes, &mut self.resources);
        if self.clip.is_some() {
            self.shapes.pop_clip();
        }
    }

    fn flatten(&mut self) {
        let mut layer = Pixmap::new(self.shapes.width(), self.shapes.height());
        self.shapes.flush();
        self.shapes.render(&mut layer, &mut self.resources);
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

/// Whether the font has a letter.
pub fn can_draw(letter: char) -> bool {
    font().charmap().map(letter).is_some()
}

fn font() -> FontRef<'static> {
    FontRef::new(FONT.data.data()).expect("the built-in font is sound")
}

/// The glyphs of a line of text that starts at zero, and its width.
fn layout(text: &str, size: f32) -> (Vec<Glyph>, f64) {
    let font = font();
    let (charmap, metrics) = (font.charmap(), font.glyph_metrics(Size::new(size), LocationRef::default()));
    let (mut glyphs, mut x) = (Vec::new(), 0.0);
    for id in text.chars().map(|letter| charmap.map(letter).unwrap_or_default()) {
        glyphs.push(Glyph { id: id.to_u32(), x, y: 0.0 });
        x += metrics.advance_width(id).unwrap_or(0.0);
    }
    (glyphs, x.into())
}
