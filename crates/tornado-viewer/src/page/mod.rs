//! The viewer in a web page. It runs in a worker, and the page's script hands it events and shows its status.

mod canvas;
mod input;
mod opening;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::channel;

use glam::{DVec2, Vec3Swizzles};
use serde_json::json;
use tornado_export::buildings::Buildings;
use tornado_export::{Failure, tables, words};
use tornado_render::Quality;
use tornado_sim::scene::Wind;
use tornado_sim::{Files, Options, Scene, World};
use wasm_bindgen::prelude::*;
use wgpu::web_sys::OffscreenCanvas;

use self::canvas::Canvas;
use self::input::Input;
use crate::app::{Desktop, Viewer};
use crate::run::session::{Launch, Loader};
use crate::run::simulation::{Change, Command, Simulation};
use crate::run::{file_kinds, take};
use crate::ui::keys::Action;
use crate::ui::message::Message;
use crate::view::rig::Mode;

#[wasm_bindgen]
extern "C" {
    /// The worker's script has this. It is told the share of a build that is done.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: f64);

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

#[wasm_bindgen]
pub struct Page {
    viewer: Viewer,
    context: egui::Context,
    canvas: Canvas,
    events: Vec<egui::Event>,
    /// Whether to play once the tick that is being sought is reached.
    plays_on: bool,
}

#[wasm_bindgen]
impl Page {
    /// It shows an empty field until something is opened.
    pub async fn start(canvas: OffscreenCanvas, uses_webgpu: bool) -> Result<Page, JsError> {
        std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
        let (canvas, context, mut options) =
            (Canvas::new(canvas, uses_webgpu).await?, egui::Context::default(), Options::default());
        options.files = Files::in_memory();
        options.progress = Some(Arc::new(report_progress));
        let load: Loader =
            Arc::new(|name, options| Ok(World::with_options(&Scene::open_with(name, &options.files)?, &options)?));
        let launch =
            Launch { source: PathBuf::new(), world: World::with_options(&Scene::latest(), &options)?, load, options };
        let desktop = Desktop { drops_files: true, has_dialogs: false };
        let mut viewer = Viewer::new(&context, &canvas.state, launch, desktop, channel().0)?;
        viewer.viewport.look.quality = Quality::Low;
        Ok(Self { viewer, context, canvas, events: Vec::new(), plays_on: false })
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        self.viewer.session.options.files.insert(name, bytes);
    }

    /// Opens a built-in scene, or files that have been added. On an error the present scene goes on.
    pub fn open(&mut self, names: Vec<String>) -> Result<(), JsError> {
        let (names, mut notes) = (Vec::from_iter(names.iter().map(PathBuf::from)), Vec::new());
        let main = main_of(&names)?;
        let present = self.simulation().tuned_scene();
        let world = opening::build(main, &names, &present, &self.viewer.session.options, &mut notes)?;
        self.viewer.session.open_with(main.clone(), |_| Ok(world));
        self.viewer.catch_up(0.0);
        self.viewer.actions.push(Action::ResetCamera);
        notes.extend(self.simulation().warnings.clone());
        self.viewer.session.message = Message::warnings(&notes);
        Ok(())
    }

    /// Puts a model, from files that have been added, into the present scene.
    pub fn place(&mut self, names: Vec<String>) -> Result<(), JsError> {
        self.viewer.place_model(main_of(&Vec::from_iter(names.iter().map(PathBuf::from)))?.clone());
        Ok(())
    }

    /// Goes to a tick, and then plays or stays.
    pub fn seek(&mut self, tick: u32, plays_on: bool) {
        self.viewer.playback.seek(tick.into());
        self.plays_on = plays_on;
    }

    /// Does what a control of the page does.
    pub fn act(&mut self, name: &str) -> Result<(), JsError> {
        let camera =
            Mode::NAMED.iter().find(|(_, own)| own.eq_ignore_ascii_case(name)).map(|&(mode, _)| Action::Camera(mode));
        let action = match name {
            "play" if self.plays_on => {
                (self.plays_on, self.viewer.playback.goal) = (false, None);
                return Ok(());
            }
            "play" => Action::PlayOrPause,
            "restart" => Action::Restart,
            "street" => Action::IntoStreet,
            "panels" => Action::TogglePanels,
            "sound" => Action::ToggleSound,
            "drop" => Action::Drop(0),
            _ => camera.ok_or_else(|| JsError::new(&format!("there is no action `{name}`")))?,
        };
        self.viewer.actions.push(action);
        Ok(())
    }

    pub fn rate(&mut self, rating: u8) {
        let (key, value) = (format!("tornado.{}.ef", self.viewer.director.selected), rating.to_string());
        self.viewer.session.commands.push(Command::Change(Change::Set { key, value }));
    }

    /// Leads the tornado so many metres to the right of the view, and away from the camera.
    pub fn lead(&mut self, right: f64, away: f64) {
        let (tornado, across) = (self.viewer.director.selected, self.viewer.viewport.rig.camera().right().xz());
        let route = self.viewer.session.status.routes.iter().find(|route| route.tornado.index == tornado);
        let goal = route.map(|route| route.tornado.position.xz() + across.rotate(DVec2::new(right, -away)));
        self.viewer.session.commands.extend(goal.map(|goal| Command::Change(Change::Lead { tornado, goal })));
    }

    pub fn input(&mut self, json: &str) -> Result<(), JsError> {
        serde_json::from_str::<Input>(json)?.add_to(&mut self.events);
        Ok(())
    }

    /// For a device that has shown itself to be quick.
    #[wasm_bindgen(js_name = raiseQuality)]
    pub fn raise_quality(&mut self) {
        self.viewer.viewport.look.quality = Quality::Medium;
    }

    #[wasm_bindgen(js_name = isDrawing)]
    pub fn is_drawing(&self) -> bool {
        self.canvas.is_drawing()
    }

    /// Plays and draws a frame, and returns whether another is wanted. A bare one has no panels and no knobs. It fails if
    /// the graphics have been lost.
    pub fn frame(&mut self, seconds: f64, width: f32, height: f32, scale: f32, is_bare: bool) -> Result<bool, JsError> {
        self.viewer.viewport.gpu.check()?;
        let (size, largest) =
            (egui::vec2(width, height).max(egui::Vec2::splat(1.0)), self.viewer.viewport.gpu.largest_side());
        let scale = scale.min(largest as f32 / size.max_elem());
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
        let mut input = egui::RawInput {
            screen_rect,
            time: Some(seconds),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        input.max_texture_side = Some(largest as usize);
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let had_panels = self.viewer.shows_panels;
        (self.viewer.shows_panels, self.viewer.keeps_knobs) = (had_panels && !is_bare, !is_bare);
        let output = self.context.run_ui(input, |ui| self.viewer.show(ui));
        self.viewer.shows_panels |= had_panels && is_bare;
        self.canvas.paint(&self.context, output, [size.x, size.y].map(|side| ((side * scale) as u32).max(1)));
        if self.plays_on && !self.viewer.playback.is_seeking() {
            (self.plays_on, self.viewer.playback.paused) = (false, false);
        }
        Ok(self.context.has_requested_repaint() || !self.viewer.is_still())
    }

    /// As `Status` in the page's `messages.ts`. Each message and request is given once.
    pub fn status(&mut self) -> String {
        let (selected, is_still) = (self.viewer.director.selected, self.viewer.is_still());
        let world = &self.simulation().world;
        let (ticks, hash) = (world.ticks(), is_still.then(|| words::hash(world.hash())));
        let rating = match world.scene().tornadoes.get(selected).map(|it| &it.wind) {
            Some(Wind::Vortex(vortex)) => {
                json!(vortex.ef.or(vortex.peak_speed.is_none().then_some(3)).map_or(-1, i32::from))
            }
            _ => json!(null),
        };
        let Viewer { session, playback, viewport, requests, shows_panels, .. } = &mut self.viewer;
        let message = match std::mem::replace(&mut session.message, Message::None) {
            Message::None => json!(null),
            Message::Info(text, _) | Message::Warning(text) => json!({ "text": text, "isError": false }),
            Message::Error(text) => json!({ "text": text, "isError": true }),
        };
        let camera =
            Mode::NAMED.iter().find(|(mode, _)| *mode == viewport.rig.mode()).map(|(_, name)| name.to_lowercase());
        let requests = Vec::from_iter(requests.drain(..).map(|action| format!("{action:?}")));
        let status = json!({
            "name": session.name(), "ticks": ticks, "hash": hash, "breaks": session.status.counts.breaks,
            "goal": playback.goal, "isPaused": playback.paused && !self.plays_on, "rating": rating, "camera": camera,
            "hasPads": !session.status.pads.is_empty(), "hasPanels": shows_panels, "hasSound": viewport.speaker.is_some(),
            "message": message, "requests": requests,
        });
        status.to_string()
    }

    /// What has been heard since the last call, left and right in turn.
    pub fn samples(&self) -> Vec<f32> {
        self.viewer.viewport.speaker.as_ref().map(|speaker| speaker.queue.take()).unwrap_or_default()
    }

    /// The text of a scene file that plays this run again.
    pub fn take(&mut self) -> Result<String, JsError> {
        let (camera, world) = (self.viewer.scene_camera(), &self.simulation().world);
        Ok(take::heading(world) + &take::scene(world, camera)?.to_toml()?)
    }

    /// Those that its take needs.
    pub fn files(&mut self) -> Result<Vec<String>, JsError> {
        Ok(self.simulation().world.take()?.files().iter().map(|file| file.to_string_lossy().into()).collect())
    }

    /// The table of each building's damage, as CSV.
    pub fn damage(&mut self) -> Result<Vec<u8>, JsError> {
        let (world, mut table) = (&self.simulation().world, Vec::new());
        let buildings = Buildings { listed: world.damage(), count: world.building_count() };
        tables::write_buildings(&mut table, &buildings).map_err(|error| Failure::other(error.to_string()))?;
        Ok(table)
    }
}

fn main_of(names: &[PathBuf]) -> Result<&PathBuf, JsError> {
    file_kinds::main_file(names).ok_or_else(|| JsError::new("no file was given"))
}

impl Page {
    fn simulation(&mut self) -> &Simulation {
        self.viewer.session.collect();
        self.viewer.session.simulation().expect("with no threads, its work is done")
    }
}
