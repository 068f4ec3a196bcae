//! A message over the view.

use egui::{Align2, Context, Rect, RichText, Ui, accesskit};

use crate::ui::{theme, widgets};

const INFO_SECONDS: f32 = 4.0;

pub enum Message {
    None,
    /// Goes away by itself, after the seconds that it has left.
    Info(String, f32),
    /// Stays until it is dismissed.
    Warning(String),
    /// Stays until it is dismissed or put right.
    Error(String),
}

impl Message {
    pub fn info(text: String) -> Self {
        Self::Info(text, INFO_SECONDS)
    }

    pub fn saved(path: &std::path::Path) -> Self {
        Self::info(format!("Saved {}", std::path::absolute(path).unwrap_or_else(|_| path.into()).display()))
    }

    /// Nothing if there are none.
    pub fn warnings(warnings: &[String]) -> Self {
        const MAX_LINES: usize = 4;
        if warnings.is_empty() {
            Self::None
        } else {
            Self::Warning(warnings[..warnings.len().min(MAX_LINES)].join("\n"))
        }
    }

    pub fn error(cause: impl ToString) -> Self {
        Self::Error(cause.to_string())
    }

    pub fn show(&mut self, context: &Context, view: Rect) {
        let mut is_over = false;
        match self {
            Self::None => {}
            Self::Info(text, seconds_left) => {
                widgets::overlay(context, view, Align2::CENTER_BOTTOM, |ui| announce(ui, text.as_str().into()));
                *seconds_left -= context.input(|input| input.unstable_dt).min(0.5);
                is_over = *seconds_left < 0.0;
                context.request_repaint_after_secs(0.4);
            }
            Self::Warning(text) => {
                is_over = show_lasting(context, view, RichText::new(text.as_str()).color(theme::ACCENT))
            }
            Self::Error(text) => {
                is_over = show_lasting(context, view, RichText::new(text.as_str()).monospace().color(theme::DANGER))
            }
        }
        if is_over {
            *self = Self::None;
        }
    }
}

/// Returns whether it was dismissed.
fn show_lasting(context: &Context, view: Rect, text: RichText) -> bool {
    let mut is_dismissed = false;
    widgets::overlay(context, view, Align2::CENTER_BOTTOM, |ui| {
        announce(ui, text);
        is_dismissed = ui.button("Dismiss").clicked();
    });
    is_dismissed
}

/// A label that a screen reader speaks when it appears.
fn announce(ui: &mut Ui, text: RichText) {
    let id = ui.label(text).id;
    ui.ctx().accesskit_node_builder(id, |node| node.set_live(accesskit::Live::Polite));
}
