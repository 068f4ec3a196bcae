//! A file dialog inside the window, for where the system has none.

use std::path::{Path, PathBuf};

use egui::{Context, Key, RichText, Ui};

use super::{Outcome, Purpose};
use crate::ui::paste;
use crate::ui::theme::{self, DANGER, MUTED};

/// A folder with more entries than this is listed in part; a name can still be typed.
const MAX_ENTRIES: usize = 5000;
/// What the dialog needs besides its list.
const CONTROLS_HEIGHT: f32 = 140.0;

pub struct Fallback {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each entry is a file, and its name; folders come first.
    entries: std::io::Result<Vec<(bool, String)>>,
    name: String,
    is_new: bool,
}

impl Fallback {
    pub fn new(purpose: Purpose, folder: &Path, name: String) -> Self {
        let mut dialog = Self { purpose, folder: PathBuf::new(), entries: Ok(Vec::new()), name, is_new: true };
        dialog.enter(folder.into());
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = std::path::absolute(folder.join(".")).unwrap_or(folder);
        self.entries = std::fs::read_dir(&self.folder).map(|entries| {
            let mut listed: Vec<_> = entries
                .filter_map(|entry| entry.ok().map(|entry| entry.path()))
                .filter(|path| self.purpose.suits(path) || path.is_dir())
                .filter_map(|path| Some((!path.is_dir(), path.file_name()?.to_str()?.to_owned())))
                .filter(|(_, name)| !name.starts_with('.'))
                .take(MAX_ENTRIES)
                .collect();
            listed.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            listed
        });
    }

    fn path(&self) -> PathBuf {
        self.purpose.complete(self.folder.join(paste::paths(&self.name).first().map_or(Path::new(""), |name| name)))
    }

    pub fn show(&mut self, context: &Context) -> Outcome {
        let dialog = egui::Modal::new(egui::Id::unique("file dialog")).frame(theme::sheet()).show(context, |ui| {
            ui.set_width(theme::room_for_sheet(context).x.min(420.0));
            ui.heading(self.purpose.title());
            ui.add(egui::Label::new(RichText::new(self.folder.display().to_string()).color(MUTED)).truncate());
            let picked = self.show_entries(ui);
            self.show_footer(ui, picked)
        });
        if dialog.should_close() { Outcome::Cancelled } else { dialog.inner }
    }

    /// Returns whether a file was double-clicked.
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        let (mut entered, mut picked) = (None, false);
        ui.separator();
        let height = (theme::room_for_sheet(ui.ctx()).y - CONTROLS_HEIGHT).clamp(40.0, 200.0);
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(parent) = self.folder.parent()
                && ui.selectable_label(false, "../").clicked()
            {
                entered = Some(parent.into());
            }
            for (is_file, name) in self.entries.iter().flatten() {
                let entry =
                    ui.selectable_label(*name == self.name, if *is_file { name.clone() } else { format!("{name}/") });
                if entry.clicked() && *is_file {
                    (self.name, picked) = (name.clone(), entry.double_clicked());
                } else if entry.clicked() {
                    entered = Some(self.folder.join(name));
                }
            }
            if let Err(error) = &self.entries {
                ui.colored_label(DANGER, format!("This folder cannot be listed: {error}"));
            }
        });
        ui.separator();
        if let Some(folder) = entered {
            self.enter(folder);
        }
        picked
    }

    fn show_footer(&mut self, ui: &mut Ui, picked: bool) -> Outcome {
        let field = egui::TextEdit::singleline(&mut self.name).hint_text("File name").desired_width(f32::INFINITY);
        let field = ui.add(field.background_color(theme::RAISED).margin(5)).accessible_name("File name");
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        let path = self.path();
        // Replacing a file needs a press of the button that says so.
        let replaces = self.purpose.writes() && path.is_file();
        let hurried = !replaces && (picked || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
        let verb = match self.purpose {
            Purpose::Open | Purpose::Place => "Open file",
            _ if replaces => "Replace file",
            _ => "Save file",
        };
        let named = !self.name.trim().is_empty();
        let buttons = ui.horizontal(|ui| {
            (ui.add_enabled(named, theme::main_button(verb)).clicked(), ui.button("Cancel").clicked())
        });
        match buttons.inner {
            (_, true) => Outcome::Cancelled,
            (confirmed, _) if !(named && (confirmed || hurried)) => Outcome::Pending,
            _ if path.is_dir() => {
                self.enter(path);
                (self.name, self.is_new) = (String::new(), true);
                Outcome::Pending
            }
            _ => Outcome::Chosen(path),
        }
    }
}
