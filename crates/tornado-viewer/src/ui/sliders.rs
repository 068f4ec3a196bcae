//! A slider for every number that the scene lets change during a run.

use std::collections::BTreeMap;

use egui::{Ui, vec2};
use tornado_export::words;
use tornado_sim::scene::Setting;

use crate::run::revision::{Rebuilt, SceneEdit};
use crate::run::simulation::{Change, Command};
use crate::ui::widgets;

const VALUE_WIDTH: f32 = 72.0;
const RESET_WIDTH: f32 = 16.0;

/// Shows the settings in a section for each part of the scene. A moved slider queues its command.
pub fn show(
    ui: &mut Ui,
    settings: &mut [Setting],
    first_values: &mut BTreeMap<String, f64>,
    commands: &mut Vec<Command>,
) {
    let mut parts: Vec<String> = Vec::new();
    for setting in &*settings {
        first_values.entry(setting.key.clone()).or_insert(setting.value);
        let (part, _) = describe(&setting.key);
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| part == SOLVER);
    for (index, part) in parts.iter().enumerate() {
        widgets::section(ui, part, index == 0 || part == SOLVER, |ui| {
            for setting in settings.iter_mut().filter(|setting| describe(&setting.key).0 == *part) {
                let Setting { ref key, value: before, usual, whole, unit, about, .. } = *setting;
                let (name, about) = (&describe(key).1, &format!("{about}\n{key}"));
                let slider = Slider { name, about, usual, whole, unit, first: first_values[key] };
                slider.show(ui, &mut setting.value);
                if setting.value != before {
                    commands.push(Command::Change(Change::Set { key: key.clone(), value: slider.toml(setting.value) }));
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

/// Sliders for what the world is built from. It is built again when one is let go, and until then `held` has its value.
pub fn show_rebuilt(
    ui: &mut Ui,
    all: &mut [Rebuilt],
    first_values: &mut BTreeMap<String, f64>,
    held: &mut Option<(&'static str, f64)>,
    revisions: &mut Vec<SceneEdit>,
) {
    for Rebuilt { name, keys, value, usual, whole, unit } in all {
        let first = *first_values.entry(keys[0].clone()).or_insert(*value);
        let about = format!("Builds the scene again, and plays it up to this moment.\n{}", keys[0]);
        let slider = Slider { name, about: &about, usual: *usual, whole: *whole, unit, first };
        let mut shown = held.take_if(|held| held.0 == *name).map_or(*value, |held| held.1);
        if slider.show(ui, &mut shown) {
            *held = Some((name, shown));
        } else if shown != std::mem::replace(value, shown) {
            revisions.push(SceneEdit::Set(keys.clone(), slider.toml(shown)));
        }
    }
}

/// It covers the usual range. A typed value may lie outside that.
struct Slider<'a> {
    name: &'a str,
    about: &'a str,
    usual: [f64; 2],
    whole: bool,
    unit: &'a str,
    /// What its reset gives.
    first: f64,
}

impl Slider<'_> {
    /// Returns whether it is being dragged.
    fn show(&self, ui: &mut Ui, value: &mut f64) -> bool {
        let [low, high] = self.usual;
        let decimals = (2.5 - (high - low).log10()).clamp(0.0, 5.0) as usize;
        let is_held = widgets::row(ui, self.name, |ui, label| {
            ui.spacing_mut().item_spacing.x = 4.0;
            // At the right it would be under the scroll bar, which takes the clicks.
            self.show_reset(ui, value);
            ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - 4.0;
            let slider = egui::Slider::new(value, low..=high).show_value(false).clamping(egui::SliderClamping::Edits);
            let slider = ui.scope(|ui| {
                ui.spacing_mut().interact_size.y = 14.0;
                ui.add(slider).labelled_by(label.id)
            });
            let unit = if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) };
            let number = egui::DragValue::new(value).speed((high - low) / 300.0).suffix(unit);
            let number = number
                .custom_formatter(|value, _| words::trimmed(value, decimals + 1))
                .custom_parser(|text| parse(text, self.unit));
            let number =
                ui.add_sized(vec2(VALUE_WIDTH, 20.0), number.update_while_editing(false)).labelled_by(label.id);
            label.on_hover_text(self.about);
            slider.inner.is_pointer_button_down_on() || number.dragged()
        });
        *value = if self.whole { value.round() } else { *value };
        is_held
    }

    fn show_reset(&self, ui: &mut Ui, value: &mut f64) {
        let button = egui::Button::new("").frame(false).small().min_size(vec2(RESET_WIDTH, 20.0));
        let button = ui.add_enabled(*value != self.first, button).accessible_name(format!("Reset {}", self.name));
        widgets::paint_undo_arrow(ui, &button);
        if button.on_hover_text(format!("Back to {}", words::trimmed(self.first, 5))).clicked() {
            *value = self.first;
        }
    }

    fn toml(&self, value: f64) -> String {
        if self.whole { value.to_string() } else { format!("{value:?}") }
    }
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
