//! The side panel: what is happening, and the settings.

use egui::{RichText, Ui};
use tornado_export::words::{count, counted};
use tornado_sim::Scene;

use crate::run::session::Session;
use crate::run::simulation::Status;
use crate::ui::force::ForceCurve;
use crate::ui::keys::Action;
use crate::ui::theme::MUTED;
use crate::ui::{sliders, widgets};
use crate::view::pads;
use crate::view::stage::Stage;
use crate::view::viewport::Viewport;

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    viewport: &mut Viewport,
    stage: &mut Stage,
    selected: usize,
    actions: &mut Vec<Action>,
) {
    egui::Sides::new().shrink_left().truncate().height(26.0).show(
        ui,
        |ui| ui.heading(session.name()),
        |ui| scene_menu(ui, actions),
    );
    figures(ui, &session.status);
    // Above the sliders, so that it stays in view while they move.
    ForceCurve::show(&session.status.force_curves, ui, selected, &mut session.commands);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (index, pin) in session.status.pins.iter().enumerate() {
            pin.show(ui, index, session.status.seconds, &mut session.commands);
        }
        widgets::section(ui, "Look", false, |ui| look_settings(ui, viewport, &session.status, actions));
        widgets::section(ui, "Build", false, |ui| {
            let Stage { held, revisions, .. } = stage;
            sliders::show_rebuilt(ui, &mut session.status.rebuilt, &mut session.first_values, held, revisions)
        });
        widgets::section(ui, "Stage", false, |ui| {
            stage.show_controls(ui, &viewport.rig.camera(), &session.status, actions)
        });
        if !session.status.pads.is_empty() || session.status.counts.bodies > 0 {
            pads::show_buttons(ui, &session.status.pads, actions);
        }
        sliders::show(ui, &mut session.status.settings, &mut session.first_values, &mut session.commands);
    });
}

fn look_settings(ui: &mut Ui, viewport: &mut Viewport, status: &Status, actions: &mut Vec<Action>) {
    let look = &mut viewport.look;
    widgets::choice(ui, "Style", &mut look.style);
    widgets::choice(ui, "Colour by", &mut look.colouring);
    if status.has_faces {
        widgets::choice(ui, "Models", &mut look.models);
    }
    widgets::choice(ui, "Quality", &mut look.quality);
    if !status.routes.is_empty() {
        ui.checkbox(&mut look.wind, "Wind arrows").on_hover_text(Action::ToggleWind.hint());
    }
    if !status.force_curves.is_empty() {
        ui.checkbox(&mut look.zones, "Vortex zones").on_hover_text(Action::ToggleZones.hint());
        ui.checkbox(&mut look.trails, "Trails").on_hover_text(Action::ToggleTrails.hint());
    }
    let sound = ui.checkbox(&mut viewport.speaker.is_some(), "Sound").on_hover_text(Action::ToggleSound.hint());
    actions.extend(sound.changed().then_some(Action::ToggleSound));
}

fn scene_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.menu_button("Scene", |ui| {
        for scene in Scene::built_ins() {
            if ui.button(scene.name).on_hover_text(scene.about).clicked() {
                actions.push(Action::OpenBuiltIn(scene.name));
            }
        }
        ui.separator();
        for (name, action) in [
            ("Open…", Action::Open),
            ("Save the take…", Action::Save),
            ("Replay the take", Action::Replay),
            ("Save a picture", Action::Screenshot),
        ] {
            action.button(ui, egui::Button::new(name), actions);
        }
    });
}

fn figures(ui: &mut Ui, status: &Status) {
    let counts = &status.counts;
    let tick = status.tick_seconds.map_or("–".into(), |seconds| format!("{:.2} ms", seconds * 1e3));
    let (tick, awake) = (("per tick", tick), ("awake", count(counts.awake_bars + counts.awake_bodies)));
    let (bars, bodies, breaks) =
        (("bars", count(counts.bars)), ("bodies", count(counts.bodies)), ("joints broken", count(counts.breaks)));
    match (counts.bars > 0, counts.bodies > 0 || !status.pads.is_empty()) {
        (false, true) => widgets::figures(ui, &[bodies, awake, tick]),
        (_, has_bodies) => {
            widgets::figures(ui, &[bars, if has_bodies { bodies } else { awake }]);
            widgets::figures(ui, &[breaks, tick]);
        }
    }
    let points = if counts.bars > 0 { counted(counts.points, "point") + " · " } else { String::new() };
    let engine = format!("{points}{} · SIMD {}", counted(status.threads as u64, "thread"), status.simd);
    ui.label(RichText::new(engine).small().color(MUTED));
}
