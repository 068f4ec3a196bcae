//! Traces as a PNG: a chart for each, over one of the wind.

use std::io::{self, Write};
use std::ops::Range;

use plotters::prelude::*;
use tornado_sim::MeterReading;

use super::Trace;
use crate::canvas::{Canvas, Colour};
use crate::paper::Backend;
use crate::paper::chart::{Area, Drawn, draw_key, font, mesh, paint};
use crate::paper::style::*;
use crate::words;

const WIDTH: u16 = 1400;
const HEAD: u16 = 80;
const LEGEND_WIDTH: u16 = 300;
/// Of a trace's chart, and of the wind's.
const HEIGHTS: [u16; 2] = [440, 280];
/// A strength that is more than so many times the greatest force is left off the chart, which it would flatten.
const FAR_OFF: f64 = 20.0;

/// One curve. It has gaps where it has no value.
struct Line {
    name: &'static str,
    colour: Colour,
    points: Vec<(f64, Option<f64>)>,
}

impl Line {
    fn of(trace: &Trace, name: &'static str, colour: Colour, value: impl Fn(&MeterReading) -> Option<f32>) -> Self {
        Self { name, colour, points: trace.readings().map(|(time, it)| (time, value(it).map(f64::from))).collect() }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.points.iter().filter_map(|point| point.1)
    }

    fn peak(&self) -> f64 {
        self.values().map(f64::abs).fold(0.0, f64::max)
    }
}

pub fn draw(title: &str, traces: &[Trace], out: impl Write) -> io::Result<()> {
    let mut canvas = Canvas::new(WIDTH, HEAD + HEIGHTS[0] * traces.len() as u16 + HEIGHTS[1], PAPER);
    canvas.text(title, (40.0, 44.0), TITLE);
    draw_charts(&Backend(&mut canvas).into_drawing_area().margin(i32::from(HEAD), 0, 0, 0), traces)
        .map_err(io::Error::other)?;
    canvas.write_png(out)
}

fn draw_charts(area: &Area, traces: &[Trace]) -> Drawn {
    let times = traces[0].readings().map(|(time, _)| time);
    let start = times.clone().fold(f64::MAX, f64::min);
    let span = start..times.fold(start + 0.1, f64::max);
    let (upper, lower) = area.split_vertically(i32::from(HEIGHTS[0]) * traces.len() as i32);
    for (area, trace) in upper.split_evenly((traces.len(), 1)).iter().zip(traces) {
        let (label, lines) = lines_of(trace);
        let heading = format!("“{}” {}", HEADING.shortened(&trace.name, 500.0), trace.outcome());
        draw_chart(area, [&heading, label], &span, &lines, trace.failure_seconds())?;
    }
    let wind = Line::of(&traces[0], "Wind", MUTED, |it| Some(it.wind_speed));
    let heading = format!("The wind at “{}”", HEADING.shortened(&traces[0].name, 500.0));
    draw_chart(&lower, [&heading, "Speed (m/s)"], &span, &[wind], traces[0].failure_seconds())
}

/// With the label of their axis.
fn lines_of(trace: &Trace) -> (&'static str, Vec<Line>) {
    let has = |test: fn(&MeterReading) -> bool| trace.readings().any(|(_, it)| test(it));
    if !has(|it| it.strength.is_some()) {
        let load = Line::of(trace, "The most loaded", DISTINCT[0], |it| Some(100.0 * it.load));
        return ("Load (% of breaking)", vec![load, Line::of(trace, "Strength", DISTINCT[1], |_| Some(100.0))]);
    }
    let is_roof = has(|it| it.weight.is_some());
    let [force, pull] = if is_roof { ["Uplift", "Weight and fastening"] } else { ["Force", "Strength in a pull"] };
    let (label, unit) = if has(|it| it.force.abs() > 2e3) { ("Force (kN)", 1e3) } else { ("Force (N)", 1.0) };
    let force = Line::of(trace, force, DISTINCT[0], |it| Some(it.force / unit));
    let acts = |sign: f64| force.values().any(|value| sign * value >= 0.2 * force.peak());
    let limits = [
        acts(1.0).then(|| Line::of(trace, pull, DISTINCT[1], |it| Some(it.strength?[0] / unit))),
        acts(-1.0).then(|| Line::of(trace, "Strength in a push", DISTINCT[3], |it| Some(-it.strength?[1] / unit))),
        is_roof.then(|| Line::of(trace, "Its weakest part gives", DISTINCT[4], |it| weakest(it).map(|it| it / unit))),
        is_roof.then(|| Line::of(trace, "Weight", DISTINCT[2], |it| Some(it.weight? / unit))),
    ];
    let near = Vec::from_iter(limits.into_iter().flatten().filter(|it| it.peak() <= FAR_OFF * force.peak()));
    (label, [force].into_iter().chain(near).collect())
}

/// The uplift on a whole roof at which its most loaded stretch would go. In a light wind that says nothing.
fn weakest(reading: &MeterReading) -> Option<f32> {
    (reading.force > 0.5 * reading.weight?).then_some((reading.force / reading.load).min(reading.strength?[0]))
}

/// The first line is the subject, and the rest are limits.
fn draw_chart(
    area: &Area,
    [heading, label]: [&str; 2],
    span: &Range<f64>,
    lines: &[Line],
    failure: Option<f64>,
) -> Drawn {
    area.draw_text(heading, &font(HEADING), (100, 20))?;
    let (left, legend) = area.margin(56, 8, 0, 0).split_horizontally(i32::from(WIDTH - LEGEND_WIDTH));
    let values = || lines.iter().flat_map(Line::values).filter(|value| value.is_finite());
    let [low, high] = [f64::min, f64::max].map(|pick| 1.08 * values().fold(0.0, pick));
    let (high, mut builder) = (high.max(low + 1.0), ChartBuilder::on(&left));
    let mut chart = builder.x_label_area_size(60).y_label_area_size(100).build_cartesian_2d(span.clone(), low..high)?;
    let (time, value) = (|&time: &f64| words::trimmed(time, 2), |&value: &f64| words::rough(value));
    mesh(&mut chart)
        .x_desc("Time (s)")
        .y_desc(label)
        .y_labels(8)
        .x_label_formatter(&time)
        .y_label_formatter(&value)
        .draw()?;
    for (index, line) in lines.iter().enumerate().rev() {
        let style = paint(line.colour).stroke_width(if index == 0 { 3 } else { 2 });
        for stretch in line.points.split(|point| point.1.is_none()) {
            chart.draw_series(LineSeries::new(
                stretch.iter().filter_map(|&(time, value)| Some((time, value?))),
                style,
            ))?;
        }
        draw_key(&legend, 14 + 36 * index as i32, style.stroke_width(5), [line.name, ""])?;
    }
    let Some(time) = failure else { return Ok(()) };
    chart.draw_series(LineSeries::new([(time, low), (time, high)], paint(TEXT)))?;
    draw_key(&legend, 14 + 36 * lines.len() as i32, paint(TEXT).into(), ["The first break", ""])
}
