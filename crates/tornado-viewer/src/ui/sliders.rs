//! A slider for every number that the scene lets change during a run.

use eframe::egui::{self, Ui, vec2};
use tornado_export::words;
use tornado_sim::scene::Setting;

use crate::run::simulation::{Change, Command};
use crate::ui::widgets;

const VALUE_WIDTH: f32 = 76.0;

/// Shows the settings in a section for each part of the scene. A moved slider queues its command.
pub fn show(ui: &mut Ui, settings: &mut [Setting], commands: &mut Vec<Command>) {
    let mut parts: Vec<String> = Vec::new();
    for (part, _) in settings.iter().map(|setting| describe(&setting.key)) {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| part == SOLVER);
    for (index, part) in parts.iter().enumerate() {
        widgets::section(ui, part, index == 0 || part == SOLVER, |ui| {
            for setting in settings.iter_mut().filter(|setting| describe(&setting.key).0 == *part) {
                if slider(ui, setting) {
                    commands
                        .push(Command::Change(Change::Set { key: setting.key.clone(), value: toml_value(setting) }));
                }
            }
        });
    }
}

const SOLVER: &str = "Solver";

/// The section and the label for a key.
fn describe(key: &str) -> (String, String) {
    let in_tornado = key.strip_prefix("tornado.").and_then(|rest| rest.split_once('.'));
    let Some((index, name)) = in_tornado.and_then(|(index, name)| Some((index.parse::<usize>().ok()?, name))) else {
        return (SOLVER.into(), widgets::sentence_case(key.trim_start_matches("solver.")));
    };
    let (part, name) = name.split_once('.').unwrap_or(("wind", name));
    let label = if name == "ef" { "EF rating".into() } else { widgets::sentence_case(name) };
    (format!("Tornado {} {part}", index + 1), label)
}

/// The slider covers the usual range; a typed value may lie outside it. Returns whether the value changed.
fn slider(ui: &mut Ui, setting: &mut Setting) -> bool {
    let ([low, high], before) = (setting.usual, setting.value);
    let decimals = (2.5 - (high - low).log10()).clamp(0.0, 5.0) as usize;
    widgets::row(ui, &describe(&setting.key).1, |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x;
        let slider =
            egui::Slider::new(&mut setting.value, low..=high).show_value(false).clamping(egui::SliderClamping::Edits);
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.add(slider).labelled_by(label.id);
        });
        let unit = if setting.unit.is_empty() { String::new() } else { format!(" {}", setting.unit) };
        let number = egui::DragValue::new(&mut setting.value).speed((high - low) / 300.0).suffix(unit);
        let number = number
            .custom_formatter(|value, _| words::trimmed(value, decimals + 1))
            .custom_parser(|text| parse(text, setting.unit));
        ui.add_sized(vec2(VALUE_WIDTH, 20.0), number.update_while_editing(false)).labelled_by(label.id);
        label.on_hover_text(format!("{}\n{}", setting.about, setting.key));
    });
    if setting.whole {
        setting.value = setting.value.round();
    }
    setting.value != before
}

fn toml_value(setting: &Setting) -> String {
    if setting.whole { setting.value.to_string() } else { format!("{:?}", setting.value) }
}

/// Reads a typed or pasted number, with a decimal point or comma, and with its unit or without.
fn parse(text: &str, unit: &str) -> Option<f64> {
    text.trim()
        .trim_end_matches(unit)
        .trim()
        .replace(',', ".")
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}
