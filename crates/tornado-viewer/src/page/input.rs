//! The browser's events, as egui takes them. `Input` in the page's `messages.ts` is the same type.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};
use serde::Deserialize;

/// Places are in CSS pixels.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Input {
    Move { x: f32, y: f32 },
    Button { x: f32, y: f32, secondary: bool, pressed: bool, shift: bool },
    Leave,
    Wheel { x: f32, y: f32 },
    Zoom { factor: f32 },
    Key { key: String, pressed: bool, repeat: bool, shift: bool, command: bool },
    Focus { focused: bool },
}

impl Input {
    pub fn add_to(self, events: &mut Vec<Event>) {
        match self {
            Self::Move { x, y } => events.push(Event::PointerMoved(pos2(x, y))),
            Self::Button { x, y, secondary, pressed, shift } => {
                let button = if secondary { PointerButton::Secondary } else { PointerButton::Primary };
                let (pos, modifiers) = (pos2(x, y), Modifiers { shift, ..Modifiers::NONE });
                events.extend([Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]);
            }
            Self::Leave => events.push(Event::PointerGone),
            Self::Wheel { x, y } => events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: vec2(-x, -y),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: Modifiers::NONE,
            }),
            Self::Zoom { factor } => events.push(Event::Zoom(factor)),
            Self::Key { key: name, pressed, repeat, shift, command } => {
                let modifiers = Modifiers { shift, command, ctrl: command, ..Modifiers::NONE };
                events.push(Event::ModifiersChanged(modifiers));
                events.extend(Key::from_name(&name).map(|key| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat,
                    modifiers,
                }));
                events.extend((pressed && !command && name.chars().count() == 1).then_some(Event::Text(name)));
            }
            Self::Focus { focused } => events.push(Event::WindowFocused(focused)),
        }
    }
}
