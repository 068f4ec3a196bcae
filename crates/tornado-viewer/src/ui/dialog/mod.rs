//! Choosing a file to open or to save.
//!
//! The system's dialog comes from `rfd`. On Linux that needs a desktop portal or `zenity`. With neither, as under a bare
//! window manager or in a container, it shows nothing and answers as if cancelled, so we keep one of our own as well.

mod fallback;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use egui::{Context, Id, Modal};
use tornado_sim::scene::Map;

use self::fallback::Fallback;
use crate::run::file_kinds::{MODELS, SCENES, ends_in};
use crate::ui::theme;

/// Nobody cancels a dialog this soon, so one that ends sooner was never shown.
const QUICKEST_ANSWER: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static OPENED: LazyLock<Vec<&str>> =
    LazyLock::new(|| [SCENES, MODELS, Map::EXTENSIONS, &["zip", "gz", "json", "csv"]].concat());

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Save,
    Place,
    Bake,
}

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a scene, a model or a map",
            Self::Save => "Save the take",
            Self::Place => "Place a model",
            Self::Bake => "Bake the take",
        }
    }

    fn writes(self) -> bool {
        matches!(self, Self::Save | Self::Bake)
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &OPENED,
            Self::Save => &["toml"],
            Self::Place => MODELS,
            Self::Bake => &["glb", "usda"],
        }
    }

    fn suits(self, path: &Path) -> bool {
        ends_in(path, self.extensions())
    }

    /// Gives a file that is to be saved its extension.
    fn complete(self, mut path: PathBuf) -> PathBuf {
        if self.writes() && !self.suits(&path) && !path.is_dir() {
            path.add_extension(self.extensions()[0]);
        }
        path
    }
}

pub enum Outcome {
    Pending,
    Cancelled,
    Chosen(PathBuf),
}

/// What the system's dialog gave, and how long it was up.
type Answer = (Option<PathBuf>, Duration);

pub struct FileDialog {
    pub purpose: Purpose,
    /// The system's dialog, while it is up.
    system: Option<Receiver<Answer>>,
    fallback: Fallback,
}

impl FileDialog {
    pub fn new(purpose: Purpose, folder: &Path, name: String, tries_system: bool) -> Self {
        let system = tries_system.then(|| ask_system(purpose, folder, &name));
        Self { purpose, system, fallback: Fallback::new(purpose, folder, name) }
    }

    pub fn show(&mut self, context: &Context) -> Outcome {
        let Some(system) = &self.system else { return self.fallback.show(context) };
        context.request_repaint_after(POLL_INTERVAL);
        let (file, time_up) = match system.try_recv() {
            Err(TryRecvError::Empty) if show_waiting(context) => return Outcome::Pending,
            answer => answer.unwrap_or_default(),
        };
        self.system = None;
        match file {
            Some(file) => self.accept(&file),
            None if time_up > QUICKEST_ANSWER => Outcome::Cancelled,
            None => Outcome::Pending,
        }
    }

    /// If the added extension makes it the name of an existing file, the system has not asked about replacing that.
    fn accept(&mut self, chosen: &Path) -> Outcome {
        let path = self.purpose.complete(chosen.into());
        let place = path.parent().zip(path.file_name()).filter(|_| path != chosen && path.exists());
        let Some((folder, name)) = place else { return Outcome::Chosen(path) };
        self.fallback = Fallback::new(self.purpose, folder, name.to_string_lossy().into());
        Outcome::Pending
    }
}

/// The system's dialog may open behind the window, or never answer. Returns whether to go on waiting for it.
fn show_waiting(context: &Context) -> bool {
    let sheet = Modal::new(Id::unique("system dialog")).frame(theme::sheet()).show(context, |ui| {
        ui.label("Choose the file in the system's dialog.");
        ui.button("Choose it here instead").clicked()
    });
    !sheet.inner
}

/// The page has a dialog of its own.
#[cfg(target_arch = "wasm32")]
fn ask_system(_: Purpose, _: &Path, _: &str) -> Receiver<Answer> {
    channel().1
}

/// macOS must be asked from the main thread. Another waits, so that the window goes on.
#[cfg(not(target_arch = "wasm32"))]
fn ask_system(purpose: Purpose, folder: &Path, name: &str) -> Receiver<Answer> {
    let folder = std::path::absolute(folder.join(".")).unwrap_or_else(|_| folder.into());
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title()).set_directory(folder);
    let file: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
        Purpose::Open => Box::pin(dialog.add_filter("Scenes and models", purpose.extensions()).pick_file()),
        Purpose::Place => Box::pin(dialog.add_filter("Models", purpose.extensions()).pick_file()),
        Purpose::Bake => Box::pin(dialog.add_filter("Bakes", purpose.extensions()).set_file_name(name).save_file()),
        Purpose::Save => Box::pin(dialog.add_filter("Scenes", purpose.extensions()).set_file_name(name).save_file()),
    };
    let (opened, (sender, answer)) = (web_time::Instant::now(), channel());
    std::thread::spawn(move || {
        sender.send((pollster::block_on(file).map(|file| file.path().into()), opened.elapsed()))
    });
    answer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_the_system_asked_about_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [new, old] = ["new.toml", "old.toml"].map(|name| folder.path().join(name));
        std::fs::write(&old, "").unwrap();
        let mut dialog = FileDialog::new(Purpose::Save, folder.path(), String::new(), false);
        assert!(matches!(dialog.accept(&new.with_extension("")), Outcome::Chosen(path) if path == new));
        assert!(matches!(dialog.accept(&old), Outcome::Chosen(path) if path == old));
        assert!(matches!(dialog.accept(&old.with_extension("")), Outcome::Pending));
    }
}
