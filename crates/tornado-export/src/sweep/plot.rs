//! A sweep's curves as a PNG. With one key there is a chart for each kind of building. With more there is one for each of
//! its states, so that the cases share it.

use std::io::{self, Write};
use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use tornado_sim::DamageState;

use super::curves::Curve;
use super::{Axis, Family, Grid};
use crate::canvas::{Canvas, Colour};
use crate::paper::Backend;
use crate::paper::chart::{Area, Chart, Drawn, draw_key, font, mesh, paint};
use crate::paper::style::*;
use crate::{Failure, words};

const WIDTH: u16 = 1480;
const HEAD: u16 = 100;
const CHART_HEIGHT: u16 = 520;
const LEGEND_WIDTH: u16 = 450;
const MOST_TICKS: usize = 13;
/// A fitted curve is drawn in so many steps.
const STEPS: u8 = 200;
/// With room above 100% for the names of the ratings.
const SHARES: Range<f64> = -0.02..1.09;

/// One chart's heading, and its curves, each with a name and a colour.
type Panel<'a> = (String, Vec<(String, Colour, &'a Curve)>);

pub struct Plot<'a> {
    grid: &'a Grid,
    axis: Axis,
    span: Range<f64>,
    panels: Vec<Panel<'a>>,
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

fn by_kind(family: &Family) -> Panel<'_> {
    let curves = family.curves.iter().map(|curve| (words::phrase(curve.state), state_colour(curve.state), curve));
    (format!("{}: the share that reached each state", words::phrase(family.kind)), curves.collect())
}

/// `cases` are all of one kind.
fn by_state(cases: &[Family], state: DamageState) -> Panel<'_> {
    let curves = cases.iter().zip(DISTINCT).filter_map(|(case, colour)| {
        Some((case.case_in_words(), colour, case.curves.iter().find(|curve| curve.state == state)?))
    });
    let state = words::phrase(state).to_lowercase();
    (format!("{}: the share that reached “{state}”", words::phrase(cases[0].kind)), curves.collect())
}

impl<'a> Plot<'a> {
    /// Refuses more cases than can be told apart.
    pub fn check(grid: &Grid) -> Result<(), Failure> {
        let (cases, most) = (grid.cases(), DISTINCT.len());
        let fault = || {
            format!(
                "--plot would have {cases} curves in a chart, and has {most} colours. Give the other keys fewer values, or use --summary"
            )
        };
        if cases > most as u64 { Err(Failure::input(fault())) } else { Ok(()) }
    }

    pub fn new(grid: &'a Grid, axis: Axis, families: &'a [Family]) -> Self {
        let mut panels: Vec<Panel> = if grid.variations.len() > 1 {
            let kinds = families.chunk_by(|a, b| a.kind == b.kind);
            kinds.flat_map(|cases| DamageState::ALL.iter().map(|&state| by_state(cases, state))).collect()
        } else {
            families.iter().map(by_kind).collect()
        };
        panels.retain(|(_, curves)| !curves.is_empty());
        Self { grid, axis, span: span(families, axis), panels }
    }

    pub fn draw(&self, [title, subtitle]: [&str; 2], out: impl Write) -> io::Result<()> {
        let mut canvas = Canvas::new(WIDTH, HEAD + CHART_HEIGHT * self.panels.len().max(1) as u16, PAPER);
        canvas.text(title, (40.0, 44.0), TITLE);
        canvas.text(subtitle, (40.0, 84.0), NOTE);
        if self.panels.is_empty() {
            canvas.text("No building was in the wind, so there are no curves.", (40.0, f64::from(HEAD) + 40.0), BODY);
        } else {
            let area = Backend(&mut canvas).into_drawing_area().margin(i32::from(HEAD), 0, 0, 0);
            let rows = area.split_evenly((self.panels.len(), 1));
            rows.iter()
                .zip(&self.panels)
                .try_for_each(|(row, panel)| self.draw_panel(row, panel))
                .map_err(io::Error::other)?;
        }
        canvas.write_png(out)
    }

    fn draw_panel(&self, area: &Area, (heading, curves): &Panel) -> Drawn {
        area.draw_text(heading, &font(HEADING), (100, 24))?;
        let (left, legend) = area.margin(60, 16, 0, 0).split_horizontally(i32::from(WIDTH - LEGEND_WIDTH));
        let mut builder = ChartBuilder::on(&left);
        let mut chart =
            builder.x_label_area_size(64).y_label_area_size(100).build_cartesian_2d(self.span.clone(), SHARES)?;
        if self.axis == Axis::PeakGust {
            self.draw_ratings(&mut chart)?;
        }
        self.draw_axes(&mut chart)?;
        for ((name, colour, curve), y) in curves.iter().zip((14..).step_by(56)) {
            self.draw_curve(&mut chart, curve, paint(*colour))?;
            let median = (self.axis != Axis::Index).then(|| format!("median {}", curve.median_in_words(self.axis)));
            draw_key(&legend, y, paint(*colour).stroke_width(5), [name, &median.unwrap_or_default()])?;
        }
        let note = "Shaded: the 95% band of a fitted lognormal curve";
        curves.iter().find(|it| it.2.fit.is_some()).map_or(Ok(()), |_| legend.draw_text(note, &font(NOTE), (30, 408)))
    }

    fn draw_axes(&self, chart: &mut Chart) -> Drawn {
        let (key, values) = self.grid.along().map_or(("", &[][..]), |it| (&*it.key, &it.values));
        let decimals = (2.0 - (self.span.end - self.span.start).log10().floor()).max(0.0) as usize;
        let label = |&place: &f64| match self.axis {
            Axis::Index => {
                values.get(place.round() as usize).map_or(String::new(), |text| text.chars().take(24).collect())
            }
            _ => words::trimmed(place, decimals),
        };
        mesh(chart)
            .disable_x_mesh()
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

    fn draw_curve(&self, chart: &mut Chart, curve: &Curve, colour: RGBColor) -> Drawn {
        let Range { start, end } = self.span;
        let places = (0..=STEPS).map(|step| start + (end - start) * f64::from(step) / f64::from(STEPS));
        let line = match curve.fit {
            Some(fit) => {
                let edge = |which: usize| places.clone().map(move |place| (place, fit.at(place)[which]));
                chart.draw_series([Polygon::new(Vec::from_iter(edge(0).chain(edge(2).rev())), colour.mix(0.16))])?;
                Vec::from_iter(edge(1))
            }
            None => curve.line.iter().map(|point| (point.at, point.share)).collect(),
        };
        chart.draw_series(LineSeries::new(line, colour.stroke_width(3)))?;
        // A dot's area follows the number of buildings behind it.
        let most = curve.points.iter().map(|point| point.buildings).max().unwrap_or(1) as f64;
        let dots = curve.points.iter().map(|point| {
            let radius = (6.0 * (point.buildings as f64 / most).sqrt()).round().max(2.0);
            Circle::new((point.at, point.share), radius, colour.mix(0.7).filled())
        });
        chart.draw_series(dots).map(drop)
    }
}
