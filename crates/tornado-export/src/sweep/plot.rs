//! A sweep's curves as a PNG, with a chart for each kind of building.

use std::io::{self, Write};
use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Axis, Family, Variation};
use crate::canvas::Canvas;
use crate::paper::Backend;
use crate::paper::chart::{Area, Chart, Drawn, font, paint};
use crate::paper::style::*;
use crate::words;

const WIDTH: u16 = 1400;
const HEAD: u16 = 100;
const CHART_HEIGHT: u16 = 520;
const LEGEND_WIDTH: u16 = 370;
const MOST_TICKS: usize = 13;
/// With room above 100% for the names of the ratings.
const SHARES: Range<f64> = -0.02..1.09;

pub fn draw(
    [title, subtitle]: [&str; 2],
    variation: &Variation,
    axis: Axis,
    families: &[Family],
    out: impl Write,
) -> io::Result<()> {
    let mut canvas = Canvas::new(WIDTH, HEAD + CHART_HEIGHT * families.len().max(1) as u16, PAPER);
    canvas.text(title, (40.0, 44.0), TITLE);
    canvas.text(subtitle, (40.0, 84.0), NOTE);
    if families.is_empty() {
        canvas.text("No building was in the wind, so there are no curves.", (40.0, f64::from(HEAD) + 40.0), BODY);
    } else {
        let plot = Plot { variation, axis, span: span(families, axis) };
        let rows =
            Backend(&mut canvas).into_drawing_area().margin(i32::from(HEAD), 0, 0, 0).split_evenly((families.len(), 1));
        rows.iter().zip(families).try_for_each(|(row, family)| plot.draw(row, family)).map_err(io::Error::other)?;
    }
    canvas.write_png(out)
}

fn span(families: &[Family], axis: Axis) -> Range<f64> {
    let places =
        families.iter().flat_map(|family| &family.curves).flat_map(|curve| &curve.points).map(|point| point.at);
    let (low, high) = places.fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
    // The search for round ticks never ends on an axis whose length overflows.
    let [low, high] = [low, high].map(|end| end.clamp(-1e300, 1e300));
    let margin = if axis == Axis::Index || high <= low { 0.5 } else { 0.03 * (high - low) };
    let margin = margin.max(1e-9 * high.abs());
    low - margin..high + margin
}

/// What the charts share.
struct Plot<'a> {
    variation: &'a Variation,
    axis: Axis,
    span: Range<f64>,
}

impl Plot<'_> {
    fn draw(&self, area: &Area, family: &Family) -> Drawn {
        let heading = format!("{}: the share that reached each state", words::phrase(family.kind));
        area.draw_text(&heading, &font(HEADING), (100, 24))?;
        let (left, legend) = area.margin(60, 16, 0, 0).split_horizontally(i32::from(WIDTH - LEGEND_WIDTH));
        let mut builder = ChartBuilder::on(&left);
        let mut chart =
            builder.x_label_area_size(64).y_label_area_size(100).build_cartesian_2d(self.span.clone(), SHARES)?;
        if self.axis == Axis::PeakGust {
            self.draw_ratings(&mut chart)?;
        }
        self.draw_axes(&mut chart)?;
        draw_curves(&mut chart, family)?;
        self.draw_legend(&legend, family)
    }

    fn draw_axes(&self, chart: &mut Chart) -> Drawn {
        let Variation { key, values } = self.variation;
        let decimals = (2.0 - (self.span.end - self.span.start).log10().floor()).max(0.0) as usize;
        let label = |&place: &f64| match self.axis {
            Axis::Index => {
                values.get(place.round() as usize).map_or(String::new(), |text| text.chars().take(24).collect())
            }
            _ => words::trimmed(place, decimals),
        };
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(paint(RULE))
            .axis_style(paint(MUTED))
            .label_style(font(NOTE))
            .axis_desc_style(font(BODY))
            .x_desc(if self.axis == Axis::PeakGust { "Peak 3-second gust at 10 m (m/s)" } else { key })
            .x_labels(if self.axis == Axis::Index { values.len().min(MOST_TICKS) } else { MOST_TICKS })
            .x_label_formatter(&label)
            .y_labels(12)
            .y_label_formatter(&|share| format!("{:.0}%", 100.0 * share.abs()))
            .draw()?;
        let one_half = [self.span.start, self.span.end].map(|place| (place, 0.5));
        chart.draw_series(LineSeries::new(one_half, paint(MUTED))).map(drop)
    }

    fn draw_ratings(&self, chart: &mut Chart) -> Drawn {
        let (Range { start, end }, area) = (self.span.clone(), chart.plotting_area());
        let thresholds = crate::rating::thresholds();
        for (rating, &least) in thresholds.iter().enumerate() {
            let most = thresholds.get(rating + 1).copied().unwrap_or(end);
            let [from, to] = [least, most].map(|gust| gust.clamp(start, end));
            let shade = paint(if rating % 2 == 0 { GROUND } else { PAPER }).filled();
            area.draw(&Rectangle::new([(from, SHARES.start), (to, SHARES.end)], shade))?;
            if to - from > 0.04 * (end - start) {
                let centred = font(NOTE).pos(Pos::new(HPos::Center, VPos::Center));
                area.draw(&Text::new(format!("EF{rating}"), (from.midpoint(to), SHARES.end.midpoint(1.0)), centred))?;
            }
        }
        Ok(())
    }

    /// Beside the chart, since the library's own legend would cover the curves.
    fn draw_legend(&self, area: &Area, family: &Family) -> Drawn {
        for (curve, y) in family.curves.iter().zip((14..).step_by(60)) {
            area.draw(&PathElement::new([(30, y), (66, y)], paint(state_colour(curve.state)).stroke_width(5)))?;
            area.draw_text(&words::phrase(curve.state), &font(BODY), (80, y - 9))?;
            if self.axis != Axis::Index {
                area.draw_text(&format!("median {}", curve.median_in_words(self.axis)), &font(NOTE), (80, y + 15))?;
            }
        }
        Ok(())
    }
}

fn draw_curves(chart: &mut Chart, family: &Family) -> Drawn {
    for curve in &family.curves {
        let colour = paint(state_colour(curve.state));
        chart.draw_series(LineSeries::new(
            curve.line.iter().map(|point| (point.at, point.share)),
            colour.stroke_width(3),
        ))?;
        // A dot's area follows the number of buildings behind it.
        let most = curve.points.iter().map(|point| point.buildings).max().unwrap_or(1) as f64;
        chart.draw_series(curve.points.iter().map(|point| {
            let radius = (6.0 * (point.buildings as f64 / most).sqrt()).round().max(2.0);
            Circle::new((point.at, point.share), radius, colour.mix(0.7).filled())
        }))?;
    }
    Ok(())
}
