//! Degrees of damage across the track, as a PNG.

use std::collections::BTreeMap;
use std::io::{self, Write};

use plotters::prelude::*;

use super::{Comparison, Pair};
use crate::canvas::{Canvas, Colour};
use crate::paper::Backend;
use crate::paper::chart::{Area, Drawn, draw_key, font, mesh, paint};
use crate::paper::scale::round_up;
use crate::paper::style::*;

const SIZE: [u16; 2] = [1400, 800];
const BANDS: f64 = 20.0;
/// A band with fewer houses has no mean.
const FEWEST: usize = 3;

type Series = (&'static str, Colour, fn(&Pair) -> u8);
const SERIES: [Series; 3] = [
    ("Surveyed", TEXT, |it| it.surveyed),
    ("Simulated", DAMAGE[3], |it| it.simulated),
    ("Lookup from the gust", TRACK, |it| it.lookup),
];

pub fn draw([title, subtitle]: [&str; 2], comparison: &Comparison, out: impl Write) -> io::Result<()> {
    let mut canvas = Canvas::new(SIZE[0], SIZE[1], PAPER);
    canvas.text(title, (40.0, 44.0), TITLE);
    canvas.text(subtitle, (40.0, 84.0), NOTE);
    draw_chart(&Backend(&mut canvas).into_drawing_area().margin(120, 16, 0, 0), &comparison.houses)
        .map_err(io::Error::other)?;
    canvas.write_png(out)
}

fn draw_chart(area: &Area, houses: &[Pair]) -> Drawn {
    let (left, legend) = area.split_horizontally(i32::from(SIZE[0]) - 330);
    let [low, high] =
        houses.iter().fold([-50.0, 50.0_f64], |[low, high], it| [it.across.min(low), it.across.max(high)]);
    let (band, mut builder) = (round_up((high - low) / BANDS / 1.5), ChartBuilder::on(&left));
    let mut chart =
        builder.x_label_area_size(64).y_label_area_size(100).build_cartesian_2d(1.05 * low..1.05 * high, -0.5..10.5)?;
    mesh(&mut chart)
        .x_desc("To the right of the track (m)")
        .y_desc("Degree of damage")
        .y_labels(12)
        .x_label_formatter(&|metres| format!("{:.0}", metres + 0.0))
        .y_label_formatter(&|degree: &f64| format!("{:.0}", degree.abs()))
        .draw()?;
    for ((name, colour, degree), row) in SERIES.into_iter().zip(0..) {
        // Each series has its dots a little above the last's.
        let dot = |it: &Pair| {
            Circle::new(
                (it.across, f64::from(degree(it)) + 0.16 * f64::from(row - 1)),
                3,
                paint(colour).mix(0.35).filled(),
            )
        };
        chart.draw_series(houses.iter().map(dot))?;
        chart.draw_series(LineSeries::new(means(houses, band, degree), paint(colour).stroke_width(4)))?;
        draw_key(&legend, 14 + 40 * row, paint(colour).stroke_width(5), [name, ""])?;
    }
    legend.draw_text("A dot is one house, and a line", &font(NOTE), (30, 140))?;
    legend.draw_text(&format!("the mean in bands of {band} m."), &font(NOTE), (30, 164))
}

fn means(houses: &[Pair], band: f64, degree: fn(&Pair) -> u8) -> Vec<(f64, f64)> {
    let mut bands = BTreeMap::<i64, Vec<&Pair>>::new();
    houses.iter().for_each(|it| bands.entry((it.across / band).floor() as i64).or_default().push(it));
    let mean =
        |own: &[&Pair], figure: &dyn Fn(&Pair) -> f64| own.iter().map(|it| figure(it)).sum::<f64>() / own.len() as f64;
    let filled = bands.values().filter(|own| own.len() >= FEWEST);
    filled.map(|own| (mean(own, &|it| it.across), mean(own, &|it| degree(it).into()))).collect()
}
