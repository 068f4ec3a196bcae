//! Dropping rigid bodies, from the white squares or from buttons.

use egui::{Color32, CursorIcon, Response, RichText, Ui};
use tornado_export::words::counted;
use tornado_sim::Pad;

use crate::ui::keys::Action;
use crate::ui::widgets;
use crate::view::projection::Projection;

pub fn show_buttons(ui: &mut Ui, pads: &[Pad], actions: &mut Vec<Action>) {
    widgets::section(ui, "Bodies", true, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (index, pad) in pads.iter().enumerate() {
                let [red, green, blue] = pad.colour.map(|channel| (120.0 + 135.0 * channel) as u8);
                let text = RichText::new(counted(pad.count, &pad.shape.to_string()))
                    .color(Color32::from_rgb(red, green, blue));
                Action::Drop(index).button(ui, egui::Button::new(text), actions);
            }
            Action::ClearBodies.button(ui, egui::Button::new("Clear the floor"), actions);
        });
    });
}

/// The drop for the white square that was clicked. A drag of the camera is not a click.
pub fn clicked_pad(view: &Response, projection: &Projection, pads: &[Pad]) -> Option<Action> {
    let place = projection.ground(view.interact_pointer_pos().or(view.hover_pos())?)?;
    let index = pads.iter().position(|pad| pad.contains([place.x, place.z]))?;
    view.ctx.set_cursor_icon(CursorIcon::PointingHand);
    view.clicked().then_some(Action::Drop(index))
}
