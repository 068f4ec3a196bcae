//! The real interface, driven with no window.

mod accessibility;
mod directing;
mod files;
mod help;
mod pins;
mod sliders;
mod stage;
mod time;
mod view;

use std::sync::Arc;

use egui::{Key, accesskit::Role, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use tornado_render::Style;
use tornado_sim::{Scene, World};

use crate::app::{Desktop, Viewer};
use crate::view::rig::Mode;
use crate::{Launch, Loader};

const SMALL_TOWN: &str =
    "version = 1\n[[tornado]]\nfade_in = 0\n[[structure]]\nkind = 'town'\ntowers = 4\nlitter = 20\n";

struct Window(Harness<'static, Viewer>, tempfile::TempDir);

impl Window {
    fn open() -> Self {
        Self::with_scene(SMALL_TOWN)
    }

    /// In the plain style, paused before the first tick. A frame lasts 50 ms.
    fn with_scene(text: &str) -> Self {
        Self::on(Desktop { drops_files: true, has_dialogs: false }, text)
    }

    fn on(desktop: Desktop, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("scene.toml");
        std::fs::write(&source, text).unwrap();
        let load: Loader = Arc::new(|path, options| Ok(World::with_options(&Scene::open(path)?, &options)?));
        let launch =
            Launch { world: load(&source, Default::default()).unwrap(), source, load, options: Default::default() };
        let builder = Harness::builder().with_size(vec2(900.0, 800.0)).with_step_dt(0.05).wgpu();
        let mut window = Self(
            builder.build_eframe(|context| {
                let mut viewer = Viewer::in_window(context, launch, desktop, std::sync::mpsc::channel().0).unwrap();
                (viewer.playback.paused, viewer.viewport.look.style) = (true, Style::Plain);
                viewer
            }),
            folder,
        );
        window.settle();
        window
    }

    fn settle(&mut self) {
        let gave_up = std::time::Instant::now() + std::time::Duration::from_secs(120);
        self.0.step();
        while self.0.state().playback.paused && !self.0.state().is_still() {
            assert!(std::time::Instant::now() < gave_up, "the window never came to rest");
            self.0.step();
        }
        self.0.state().viewport.gpu.check().unwrap();
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
    }

    fn play(&mut self, frames: usize) {
        self.click("Play");
        let until = self.0.state().session.status.ticks + frames as u64;
        self.0.run_steps(frames);
        // On a busy machine the simulation may be behind.
        while self.0.state().playback.speed() == 1.0 && self.0.state().session.status.ticks < until {
            self.0.step();
        }
        self.click("Pause");
    }

    fn world(&self) -> &World {
        &self.0.state().session.simulation().unwrap().world
    }

    fn setting(&self, key: &str) -> f64 {
        self.world().scene().settings().iter().find(|setting| setting.key == key).unwrap().value
    }

    fn rewrite_scene(&mut self, text: &str) {
        self.rewrite("scene.toml", text);
    }

    /// Lets the window notice a change to a file.
    fn rewrite(&mut self, name: &str, text: &str) {
        std::fs::write(self.1.path().join(name), text).unwrap();
        self.0.run_steps(20);
        self.settle();
        self.settle();
    }

    fn paste(&mut self, text: &str) {
        self.0.event(egui::Event::Paste(text.into()));
        self.settle();
        self.settle();
    }

    fn resize(&mut self, size: egui::Vec2) {
        self.0.set_size(size);
        self.0.run_steps(4);
    }

    fn click_at(&mut self, point: egui::Pos2) {
        self.0.hover_at(point);
        self.0.drag_at(point);
        self.0.drop_at(point);
        self.settle();
    }

    fn tornadoes(&self) -> Vec<DVec3> {
        self.world().funnels().map(|funnel| funnel.position.into()).collect()
    }

    fn ground_at(&self, point: egui::Pos2) -> DVec3 {
        self.0.state().viewport.projection(self.0.get_by_label("3D view").rect()).ground(point).unwrap()
    }

    /// Saves the take, and plays the file with no window up to the same tick.
    fn assert_take_replays(&mut self) {
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
        self.0.run_steps(3);
        self.click("Save file");
        let mut replay = World::new(&Scene::open(self.1.path().join("scene-take.toml")).unwrap()).unwrap();
        replay.run(self.world().ticks());
        assert_eq!(replay.hash(), self.world().hash());
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.settle();
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }
}
