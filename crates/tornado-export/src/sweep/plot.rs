//! A sweep's curves as a PNG, with a chart for each kind of building.

use std::io::{self, Write};

use tornado_sim::scene::Vortex;
use vello_cpu::kurbo::{BezPath, Circle, Line, PathEl, Point, Rect};

use super::{Axis, Family, Variation};
use crate::canvas::Canvas;
use crate::paper::scale::{multiples, round_up};
use crate::paper::style::*;
use crate::words;

const WIDTH: f64 = 1400.0;
const HEAD: f64 = 100.0;
const CHART_HEIGHT: f64 = 520.0;
const LEGEND_WIDTH: f64 = 330.0;

pub fn draw(
    [title, subtitle]: [&str; 2],
    variation: &Variation,
    axis: Axis,
    families: &[Family],
    out: impl Write,
) -> io::Result<()> {
    let height = HEAD + CHART_HEIGHT * families.len().max(1) as f64;
    let mut canvas = Canvas::new(WIDTH as u16, height as u16, PAPER);
    canvas.text(title, (40.0, 44.0), TITLE);
    canvas.text(subtitle, (40.0, 84.0), NOTE);
    if families.is_empty() {
        canvas.text("No building was in the wind, so there are no curves.", (40.0, HEAD + 40.0), BODY);
    }
    for (family, row) in families.iter().zip(0..) {
        let top = HEAD + CHART_HEIGHT * f64::from(row);
        let page = Rect::new(100.0, top + 60.0, WIDTH - LEGEND_WIDTH - 40.0, top + CHART_HEIGHT - 80.0);
        let chart = Chart { page, span: span(families, axis), axis };
        canvas.text(
            &format!("{}: the share that reached each state", words::phrase(family.kind)),
            (page.x0, top + 34.0),
            HEADING,
        );
        chart.draw_frame(&mut canvas, variation);
        chart.draw_curves(&mut canvas, family);
    }
    canvas.write_png(out)
}

fn span(families: &[Family], axis: Axis) -> [f64; 2] {
    let places =
        families.iter().flat_map(|family| &family.curves).flat_map(|curve| &curve.points).map(|point| point.at);
    let (low, high) = places.fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
    let margin = if axis == Axis::Index || high <= low { 0.5 } else { 0.03 * (high - low) };
    let margin = margin.max(1e-9 * high.abs());
    [low - margin, high + margin]
}

struct Chart {
    page: Rect,
    span: [f64; 2],
    axis: Axis,
}

impl Chart {
    fn point(&self, [place, share]: [f64; 2]) -> Point {
        let along = (place - self.span[0]) / (self.span[1] - self.span[0]);
        Point::new(self.page.x0 + along * self.page.width(), self.page.y1 - (0.02 + 0.9 * share) * self.page.height())
    }

    fn draw_frame(&self, canvas: &mut Canvas, variation: &Variation) {
        let (page, [low, high]) = (self.page, self.span);
        if self.axis == Axis::PeakGust {
            self.draw_ratings(canvas);
        }
        for percent in (0..=100).step_by(25) {
            let y = self.point([low, f64::from(percent) / 100.0]).y.floor();
            canvas.fill(Rect::new(page.x0, y, page.x1, y + 1.0), if percent == 50 { MUTED } else { RULE });
            canvas.text(&format!("{percent}%"), (page.x0 - 10.0, y), NOTE.aligned(1.0));
        }
        let step = round_up((high - low) / 12.0).max(if self.axis == Axis::Index { 1.0 } else { 0.0 });
        for place in multiples(step, low, high) {
            let x = self.point([place, 0.0]).x.floor();
            let value = variation.values.get(place as usize).filter(|_| self.axis == Axis::Index);
            let decimals = (-step.log10().floor()).max(0.0) as usize;
            let label = value.map_or_else(|| words::trimmed(place, decimals), |text| text.chars().take(24).collect());
            canvas.fill(Rect::new(x, page.y1, x + 1.0, page.y1 + 6.0), MUTED);
            canvas.text(&label, (x, page.y1 + 20.0), NOTE.aligned(0.5));
        }
        let name = if self.axis == Axis::PeakGust { "Peak 3-second gust at 10 m (m/s)" } else { &variation.key };
        canvas.text(name, (page.center().x, page.y1 + 50.0), BODY.aligned(0.5));
        canvas.stroke(page.inflate(0.5, 0.5), 1.0, MUTED);
    }

    fn draw_ratings(&self, canvas: &mut Canvas) {
        let x = |gust: f64| self.point([gust, 0.0]).x.clamp(self.page.x0, self.page.x1);
        for (rating, &least) in Vortex::EF_GUSTS.iter().enumerate() {
            let most = Vortex::EF_GUSTS.get(rating + 1).map_or(self.page.x1, |&most| x(most));
            let band = Rect { x0: x(least), x1: most, ..self.page };
            canvas.fill(band, if rating % 2 == 0 { GROUND } else { PAPER });
            if band.width() > 36.0 {
                canvas.text(&format!("EF{rating}"), (band.center().x, band.y0 + 14.0), NOTE.aligned(0.5));
            }
        }
    }

    fn draw_curves(&self, canvas: &mut Canvas, family: &Family) {
        for (curve, row) in family.curves.iter().zip(0..) {
            let colour = state_colour(curve.state);
            let mut places = curve.line.iter().map(|point| self.point([point.at, point.share]));
            let start = places.next().map(PathEl::MoveTo);
            canvas.stroke(start.into_iter().chain(places.map(PathEl::LineTo)).collect::<BezPath>(), 3.0, colour);
            // A dot's area follows the number of buildings behind it.
            let most = curve.points.iter().map(|point| point.buildings).max().unwrap_or(1) as f64;
            for point in &curve.points {
                let radius = (6.0 * (point.buildings as f64 / most).sqrt()).max(1.5);
                canvas.fill(Circle::new(self.point([point.at, point.share]), radius), colour.with_alpha(0.7));
            }

            let key = Point::new(self.page.x1 + 30.0, self.page.y0 + 14.0 + 60.0 * f64::from(row));
            canvas.stroke(Line::new(key, key + (36.0, 0.0)), 5.0, colour);
            canvas.text(&words::phrase(curve.state), key + (50.0, 0.0), BODY);
            if self.axis != Axis::Index {
                canvas.text(&format!("median {}", curve.median_in_words(self.axis)), key + (50.0, 23.0), NOTE);
            }
        }
    }
}
