//! Choosing a file to open or to save, inside the window.
//!
//! The system's dialog, through `rfd`, needs a desktop portal or `zenity` on Linux. With neither, as under a bare window
//! manager or in a container, it shows nothing and answers as if cancelled, so that a take could not be saved.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Context, Key, RichText, Ui};

use crate::ui::theme::{self, DANGER, MUTED};

/// A folder with more entries than this is listed in part; a name can still be typed.
const MAX_ENTRIES: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Save,
}

pub enum Outcome {
    Pending,
    Cancelled,
    Chosen(PathBuf),
}

pub struct FileDialog {
    pub purpose: Purpose,
    extensions: &'static [&'static str],
    folder: PathBuf,
    /// Whether each entry is a file, and its name; folders come first.
    entries: std::io::Result<Vec<(bool, String)>>,
    name: String,
    is_new: bool,
}

impl FileDialog {
    /// Lists the files with these extensions. A name that is saved with none of them gets the first.
    pub fn new(purpose: Purpose, extensions: &'static [&'static str], folder: &Path, name: String) -> Self {
        let mut dialog =
            Self { purpose, extensions, folder: PathBuf::new(), entries: Ok(Vec::new()), name, is_new: true };
        dialog.enter(folder.into());
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder = std::path::absolute(folder.join(".")).unwrap_or(folder);
        self.entries = std::fs::read_dir(&self.folder).map(|entries| {
            let mut listed: Vec<_> = entries
                .filter_map(|entry| entry.ok().map(|entry| entry.path()))
                .filter(|path| self.suits(path) || path.is_dir())
                .filter_map(|path| Some((!path.is_dir(), path.file_name()?.to_str()?.to_owned())))
                .filter(|(_, name)| !name.starts_with('.'))
                .take(MAX_ENTRIES)
                .collect();
            listed.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            listed
        });
    }

    fn suits(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
    }

    fn path(&self) -> PathBuf {
        let mut path = self.folder.join(self.name.trim());
        if self.purpose == Purpose::Save && !self.suits(&path) && !path.is_dir() {
            path.add_extension(self.extensions[0]);
        }
        path
    }

    pub fn show(&mut self, context: &Context) -> Outcome {
        let dialog = egui::Modal::new(egui::Id::unique("file dialog")).frame(theme::sheet()).show(context, |ui| {
            ui.set_width(420.0);
            ui.heading(if self.purpose == Purpose::Open { "Open a scene or model" } else { "Save the take" });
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
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(200.0).max_height(200.0).show(ui, |ui| {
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
        let replaces = self.purpose == Purpose::Save && path.is_file();
        let hurried = !replaces && (picked || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
        let verb = match self.purpose {
            Purpose::Open => "Open file",
            Purpose::Save if replaces => "Replace file",
            Purpose::Save => "Save file",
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
