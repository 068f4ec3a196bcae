//! The bar under the view: time and the camera.

use egui::{Align, Layout, RichText, Ui};

use crate::run::playback::{Playback, SPEEDS};
use crate::run::simulation::Status;
use crate::ui::keys::Action;
use crate::ui::theme::{self, MUTED};
use crate::view::rig::Mode;

pub fn show(ui: &mut Ui, playback: &mut Playback, status: &Status, mode: Mode, actions: &mut Vec<Action>) {
    if let Some(tick) = status.timeline.show(ui, playback.goal) {
        playback.seek(tick);
    }
    ui.horizontal_centered(|ui| {
        Action::PlayOrPause.button(ui, theme::main_button(if playback.paused { "Play" } else { "Pause" }), actions);
        // A phone has no room for it, and the timeline does the same.
        if ui.available_width() > 320.0 {
            Action::Skip(-1).button(ui, egui::Button::new("Back"), actions);
        }
        Action::Step.button(ui, egui::Button::new("Step"), actions);
        Action::Restart.button(ui, egui::Button::new("Restart"), actions);
        speed_menu(ui, playback);
        ui.add_space(6.0);
        ui.label(RichText::new(format!("{:.2} s", status.seconds)).monospace());
        if let Some(speed) = playback.shortfall {
            ui.label(RichText::new(format!("slowed to {speed:.2}×")).color(MUTED))
                .on_hover_text("This machine cannot keep up, so time passes more slowly. The result is the same.");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > 20.0 {
                Action::Help.button(ui, egui::Button::new("?"), actions);
            }
            ui.add_space(6.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.available_width() > 60.0 && status.has_map {
                Action::IntoStreet.button(ui, egui::Button::selectable(false, "Street"), actions);
            }
            if ui.available_width() > 250.0 {
                for (choice, name) in Mode::NAMED.into_iter().rev() {
                    Action::Camera(choice).button(ui, egui::Button::selectable(mode == choice, name), actions);
                }
            }
        });
    });
}

fn speed_menu(ui: &mut Ui, playback: &mut Playback) {
    let menu = egui::ComboBox::from_id_salt("speed").width(68.0).height(400.0);
    let mut chosen = playback.speed_index();
    let speed = menu.show_index(ui, &mut chosen, SPEEDS.len(), |index| format!("{}×", SPEEDS[index]));
    if speed.accessible_name("Speed").on_hover_text("Speed").changed() {
        playback.change_speed(chosen as isize - playback.speed_index() as isize);
    }
}
