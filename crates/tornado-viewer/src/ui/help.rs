//! The sheet that lists the keys and gestures.

use egui::{Context, RichText, Ui};

use crate::ui::keys::KEYS;
use crate::ui::theme::{self, ACCENT};

pub const NO_DROPS: &str =
    "Dropped files do not reach this window on Wayland. Copy a file and press Ctrl+V, or use Ctrl+O";

const KEY_WIDTH: f32 = 92.0;
const COLUMN_WIDTH: f32 = 450.0;
const HEADING_HEIGHT: f32 = 36.0;

const GESTURES: &[(&str, &str)] = &[
    ("Drag a knob", "Lead that tornado over the ground"),
    ("Click", "Pin the plot of a bar's or a building's wind and load"),
    ("Drag", "Turn the camera"),
    ("Right drag", "Slide the camera over the ground"),
    ("Wheel", "Zoom"),
    ("W A S D Q E", "Move the camera; faster with Shift"),
    ("1 to 9", "Drop a white square's bodies, as a click on it does"),
];

/// Each key or gesture, and what it does.
pub fn lines(drops_files: bool) -> Vec<(&'static str, &'static str)> {
    let drop = if drops_files { "Open it" } else { "Does nothing on Wayland without Xwayland" };
    let keys = KEYS.iter().map(|binding| (binding.2, binding.3));
    GESTURES
        .iter()
        .copied()
        .chain(keys)
        .chain([("Ctrl+V", "Open the file that was copied"), ("Drop a file", drop)])
        .collect()
}

/// Returns whether it stays open.
pub fn show(context: &Context, drops_files: bool) -> bool {
    let (room, lines) = (theme::room_for_sheet(context), lines(drops_files));
    let columns = if room.x >= 1.8 * COLUMN_WIDTH { 2 } else { 1 };
    let sheet = egui::Modal::new(egui::Id::unique("help")).frame(theme::sheet()).show(context, |ui| {
        // Left to itself, a modal is no larger than egui's default for an area.
        ui.set_width(room.x.min(columns as f32 * COLUMN_WIDTH));
        ui.set_max_height(room.y);
        let close = egui::Sides::new().show(ui, |ui| ui.heading("Keys"), |ui| ui.button("Close").clicked()).1;
        egui::ScrollArea::vertical().max_height(room.y - HEADING_HEIGHT).show(ui, |ui| {
            ui.columns(columns, |uis| {
                for (ui, lines) in uis.iter_mut().zip(lines.chunks(lines.len().div_ceil(columns))) {
                    lines.iter().for_each(|&line| show_line(ui, line));
                }
            });
        });
        close
    });
    !(sheet.inner || sheet.should_close())
}

fn show_line(ui: &mut Ui, (key, about): (&str, &str)) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_top(|ui| {
        let used = ui.label(RichText::new(key).color(ACCENT)).rect.width();
        ui.add_space((KEY_WIDTH - used).max(0.0));
        ui.add(egui::Label::new(about).wrap());
    });
}
