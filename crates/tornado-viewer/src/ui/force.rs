//! The plot of a lerp vortex's force.

use egui::{RichText, Ui, WidgetInfo, accesskit};
use egui_plot::{HLine, Line, Plot};
use tornado_export::words::rough;
use tornado_sim::World;
use tornado_sim::scene::{Spiral, Wind};

use crate::run::simulation::{Change, Command};
use crate::ui::theme::{ACCENT, LINE, MUTED};

/// A lerp vortex's force, in newtons, against distance from its centre, in metres.
pub struct ForceCurve {
    tornado: usize,
    points: Vec<[f64; 2]>,
    /// Nothing in a scene whose version has no spirals.
    is_spiral: Option<bool>,
}

impl ForceCurve {
    pub fn all(world: &World) -> Vec<Self> {
        let curve = |(tornado, wind): (usize, &Wind)| {
            let Wind::Lerp(lerp) = wind else { return None };
            let distances = (1..=240).map(|step| lerp.radius * f64::from(step) / 200.0);
            let is_spiral = (world.scene().version > 1).then(|| lerp.spiral.is_some_and(|it| it.centres > 1));
            Some(Self {
                tornado,
                is_spiral,
                points: distances.map(|distance| [distance, lerp.force_at(distance)]).collect(),
            })
        };
        world.scene().tornadoes.iter().map(|tornado| &tornado.wind).enumerate().filter_map(curve).collect()
    }

    /// Shows the selected tornado's curve, or else the first.
    pub fn show(curves: &[Self], ui: &mut Ui, selected: usize, commands: &mut Vec<Command>) {
        let Some(curve) = curves.iter().find(|curve| curve.tornado == selected).or(curves.first()) else { return };
        let plot = Plot::new("force").height(92.0).show_background(false).show_grid(false).show_axes([true, false]);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).include_y(0.0);
        let shown = plot.show(ui, |plot| {
            plot.hline(HLine::new("", 0.0).color(LINE));
            plot.line(Line::new("", curve.points.clone()).color(ACCENT).width(1.5).fill(0.0));
        });
        let most = |sign: f64| rough(curve.points.iter().map(|point| sign * point[1]).fold(0.0, f64::max));
        let caption = format!("Force against distance (m): {} N in, {} N out", most(1.0), most(-1.0));
        shown.response.widget_info(|| WidgetInfo::labeled(accesskit::Role::Image, true, "Plot of the force"));
        ui.label(RichText::new(caption).small().color(MUTED));
        let Some(is_spiral) = curve.is_spiral else { return };
        ui.horizontal(|ui| {
            let choices = [
                ("Spiral", "A string of centres climbs the funnel", Spiral::default().centres),
                ("One centre", "As in the Unity project", 1),
            ];
            for (name, about, centres) in choices {
                if ui.selectable_label(is_spiral == (centres > 1), name).on_hover_text(about).clicked() {
                    let (key, value) = (format!("tornado.{}.spiral.centres", curve.tornado), centres.to_string());
                    commands.push(Command::Change(Change::Set { key, value }));
                }
            }
        });
    }
}
