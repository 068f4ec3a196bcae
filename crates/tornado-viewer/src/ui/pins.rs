//! The plots of wind and load that a click pins to the panel.

use egui::{Color32, RichText, Ui, WidgetInfo, accesskit};
use egui_plot::{HLine, Line, Plot, VLine};
use tornado_export::series::Trace;
use tornado_export::words;

use crate::run::simulation::Command;
use crate::ui::theme::{ACCENT, LINE, MUTED};

/// A further one takes the place of the oldest.
pub const MOST: usize = 3;
const MOST_POINTS: usize = 400;
const WIND: Color32 = Color32::from_rgb(86, 180, 233);
const BREAKING: Color32 = Color32::from_rgb(213, 94, 0);

pub struct Pin {
    name: String,
    outcome: String,
    /// Against seconds: the load in per cent, and the wind in m/s.
    loads: Vec<[f64; 2]>,
    winds: Vec<[f64; 2]>,
}

impl Pin {
    pub fn new(trace: &Trace) -> Self {
        let all = Vec::from_iter(trace.readings());
        let stretches = all.chunks(all.len().div_ceil(MOST_POINTS).max(1));
        let peaks = stretches.filter_map(|stretch| stretch.iter().max_by(|a, b| a.1.load.total_cmp(&b.1.load)));
        let (loads, winds) =
            peaks.map(|&(time, it)| ([time, 100.0 * f64::from(it.load)], [time, it.wind_speed.into()])).unzip();
        Self { name: trace.name.clone(), outcome: words::phrase(trace.outcome()), loads, winds }
    }

    /// `index` is its place among the pins.
    pub fn show(&self, ui: &mut Ui, index: usize, seconds: f64, commands: &mut Vec<Command>) {
        ui.separator();
        let unpin = |ui: &mut Ui| {
            ui.add(egui::Button::new("Unpin").small()).accessible_name(format!("Unpin {}", self.name)).clicked()
        };
        if egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.strong(&self.name), unpin).1 {
            commands.push(Command::Unpin(index));
        }
        let plot =
            Plot::new(("pin", index)).height(110.0).show_background(false).show_grid(false).y_axis_min_width(24.0);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).include_y(0.0);
        let shown = plot.include_x(0.0).include_x(1.0).show(ui, |plot| {
            plot.hline(HLine::new("", 100.0).color(BREAKING));
            plot.vline(VLine::new("", seconds).color(LINE));
            plot.line(Line::new("Wind (m/s)", self.winds.clone()).color(WIND).width(1.5));
            plot.line(Line::new("Load (%)", self.loads.clone()).color(ACCENT).width(1.5));
        });
        shown
            .response
            .widget_info(|| WidgetInfo::labeled(accesskit::Role::Image, true, format!("Plot of {}", self.name)));
        ui.horizontal(|ui| {
            for (text, colour) in
                [("Load (%)", ACCENT), ("Breaking", BREAKING), ("Wind (m/s)", WIND), ("against seconds", MUTED)]
            {
                ui.label(RichText::new(text).small().color(colour));
            }
        });
        ui.label(RichText::new(&self.outcome).small().color(MUTED))
            .on_hover_text("Go back, and play again, to fill in earlier times");
    }
}
