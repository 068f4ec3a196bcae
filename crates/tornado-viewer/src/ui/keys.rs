//! What the buttons and keys do.

use std::collections::HashSet;

use egui::{Context, Event, Key};

use crate::view::rig::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    PlayOrPause,
    Step,
    /// Goes so many ticks along the timeline.
    Skip(i64),
    Restart,
    Replay,
    Slower,
    Faster,
    Camera(Mode),
    ResetCamera,
    IntoStreet,
    /// The bodies of a white square, by its place among them.
    Drop(usize),
    ClearBodies,
    ToggleWind,
    ToggleZones,
    ToggleTrails,
    ToggleSound,
    NextModels,
    TogglePanels,
    Screenshot,
    Open,
    Save,
    PlaceModel,
    Bake,
    OpenBuiltIn(&'static str),
    Help,
}

/// Each action's key, that key as it is printed, and what it does.
pub const KEYS: &[(Action, Key, &str, &str)] = &[
    (Action::PlayOrPause, Key::Space, "Space", "Pause or play"),
    (Action::Step, Key::Period, ".", "Pause, and run one tick"),
    (Action::Skip(-1), Key::Comma, ",", "Pause, and go back one tick"),
    (Action::Skip(-50), Key::J, "J", "Go back a second"),
    (Action::Skip(50), Key::L, "L", "Go forward a second"),
    (Action::Restart, Key::R, "R", "Start again, with the sliders as they are"),
    (Action::Replay, Key::T, "T", "Play the take again, with every drag and slider move"),
    (Action::Slower, Key::OpenBracket, "[", "Slower"),
    (Action::Faster, Key::CloseBracket, "]", "Faster"),
    (Action::Camera(Mode::Follow), Key::F, "F", "Follow the tornado"),
    (Action::Camera(Mode::Orbit), Key::O, "O", "Orbit a fixed point"),
    (Action::Camera(Mode::Fly), Key::G, "G", "Fly: a drag looks around"),
    (Action::Camera(Mode::Overhead), Key::V, "V", "Look straight down"),
    (Action::IntoStreet, Key::B, "B", "Go down into the nearest street, and fly along it with W"),
    (Action::ResetCamera, Key::Home, "Home", "Put the camera back"),
    (Action::ToggleWind, Key::I, "I", "Show or hide the wind's arrows"),
    (Action::ToggleZones, Key::Z, "Z", "Show or hide where a lerp vortex pulls and throws"),
    (Action::ToggleTrails, Key::X, "X", "Show or hide the trails of bodies in a lerp vortex"),
    (Action::ToggleSound, Key::N, "N", "Turn the sound on or off"),
    (Action::NextModels, Key::M, "M", "Show models' faces, frames or braces"),
    (Action::ClearBodies, Key::C, "C", "Clear the floor of bodies"),
    (Action::Screenshot, Key::P, "P", "Save a picture of the view"),
    (Action::Open, Key::O, "Ctrl+O", "Open a file"),
    (Action::Save, Key::S, "Ctrl+S", "Save the take as a scene file"),
    (Action::TogglePanels, Key::H, "H", "Hide or show the panels"),
    (Action::Help, Key::Questionmark, "?", "Show or hide the list of keys"),
];

impl Action {
    /// Shows a button that queues this action.
    pub fn button(self, ui: &mut egui::Ui, button: egui::Button<'_>, actions: &mut Vec<Self>) {
        let mut response = ui.add(button).on_hover_text(self.hint());
        if self == Self::Help {
            // Its face is a bare question mark.
            response = response.accessible_name("Help");
        }
        if response.clicked() {
            actions.push(self);
        }
    }

    pub fn hint(self) -> String {
        if let Self::Drop(index @ 0..9) = self {
            return format!("Drop them  ({})", index + 1);
        }
        let binding = KEYS.iter().find(|binding| binding.0 == self);
        binding.map(|(_, _, key, about)| format!("{about}  ({key})")).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// The place of each key that is down, and what it meant as it went down.
    held: HashSet<(Key, Key)>,
}

impl Keyboard {
    /// A key can go down as `?` and come up as `/`, if Shift is let go first. egui would count `?` as held for ever, and
    /// its next press as a repeat.
    pub fn follow_releases(&mut self, context: &Context) {
        context.input_mut(|input| {
            for event in &input.events {
                match *event {
                    Event::Key { key, physical_key: Some(place), pressed: true, .. } => {
                        _ = self.held.insert((place, key))
                    }
                    Event::Key { physical_key: Some(place), .. } => {
                        self.held
                            .extract_if(|held| held.0 == place)
                            .for_each(|(_, key)| _ = input.keys_down.remove(&key));
                    }
                    _ => {}
                }
            }
        });
    }
}

/// Removes this frame's shortcuts from the input, so that a focused button does not answer to them as well.
pub fn pressed(context: &Context) -> Vec<Action> {
    let mut actions = Vec::new();
    if !context.text_edit_focused() {
        context.input_mut(|input| {
            input.events.retain(|event| action_of(event).map(|action| actions.push(action)).is_none())
        });
    }
    actions
}

fn action_of(event: &Event) -> Option<Action> {
    let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
    let bound = KEYS.iter().find(|binding| binding.1 == *key && binding.2.starts_with("Ctrl") == modifiers.command);
    let pad = || key.name().parse::<usize>().ok()?.checked_sub(1).filter(|_| !modifiers.command).map(Action::Drop);
    let action = bound.map(|binding| binding.0).or_else(pad)?;
    (!repeat || matches!(action, Action::Step | Action::Skip(_))).then_some(action)
}
