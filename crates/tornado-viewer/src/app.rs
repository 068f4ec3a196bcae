//! A frame of the window: input, then the simulation's turn, then the picture.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use egui::{Align2, Context, Event, Margin, Rect, Ui, ViewportCommand};
use tornado_export::{Failure, film};
use tornado_sim::scene::{Camera, Form, Mesh, ModelRole};

use crate::IS_PAGE;
use crate::run::playback::Playback;
use crate::run::session::{Launch, Replacement, Session};
use crate::run::simulation::{Change, Command};
use crate::run::speaker::Speaker;
use crate::run::watch;
use crate::ui::dialog::{FileDialog, Outcome, Purpose};
use crate::ui::keys::{self, Action, Keyboard};
use crate::ui::message::Message;
use crate::ui::{help, panel, paste, theme, timeline, transport, widgets};
use crate::view::director::Director;
use crate::view::pads;
use crate::view::probe::Probe;
use crate::view::rig::Mode;
use crate::view::stage::Stage;
use crate::view::viewport::Viewport;

/// In a window narrower than this, the side panel would leave no room for the view. An upright one has it underneath.
const NARROWEST_WITH_PANEL: f32 = 640.0;
const MAX_PASTED_FILES: usize = 1000;

/// What the desktop does for a window.
#[derive(Clone, Copy)]
pub struct Desktop {
    pub drops_files: bool,
    /// Whether its own file dialog is worth trying.
    pub has_dialogs: bool,
}

pub struct Viewer {
    pub(crate) session: Session,
    pub(crate) playback: Playback,
    pub(crate) viewport: Viewport,
    /// Some actions wait here until the simulation is idle.
    pub(crate) actions: Vec<Action>,
    /// Those that read or write files, for the page to carry out.
    pub(crate) requests: Vec<Action>,
    keyboard: Keyboard,
    desktop: Desktop,
    pub(crate) director: Director,
    stage: Stage,
    probe: Option<Probe>,
    dialog: Option<FileDialog>,
    /// Where the take is to be saved and baked, once the simulation is idle.
    saving: Option<PathBuf>,
    baking: Option<PathBuf>,
    pub(crate) shows_panels: bool,
    /// Whether tornadoes have their knobs while the panels are hidden.
    pub(crate) keeps_knobs: bool,
    shows_keys: bool,
    title: String,
    /// Told of the failure that closes the window.
    report: Sender<Failure>,
}

impl Viewer {
    pub fn new(
        context: &Context,
        state: &egui_wgpu::RenderState,
        launch: Launch,
        desktop: Desktop,
        report: Sender<Failure>,
    ) -> Result<Self, Failure> {
        theme::apply(context);
        let mut session = Session::new(launch);
        if !desktop.drops_files && matches!(session.message, Message::None) {
            session.message = Message::Info(help::NO_DROPS.into(), 10.0);
        }
        Ok(Self {
            session,
            keyboard: Keyboard::default(),
            desktop,
            playback: Playback::default(),
            viewport: Viewport::new(state)?,
            actions: vec![Action::ResetCamera],
            director: Director::default(),
            probe: None,
            dialog: None,
            saving: None,
            baking: None,
            stage: Stage::default(),
            requests: Vec::new(),
            shows_panels: !IS_PAGE,
            keeps_knobs: IS_PAGE,
            shows_keys: false,
            title: String::new(),
            report,
        })
    }

    /// Opens a file that was dropped, or pasted outside a text field.
    fn receive_files(&mut self, context: &Context) {
        let mut files: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        let pasted = context.input(|input| {
            input
                .events
                .iter()
                .find_map(|event| if let Event::Paste(text) = event { Some(paste::paths(text)) } else { None })
        });
        if let Some(pasted) = pasted.filter(|_| !context.text_edit_focused()) {
            files.extend(pasted.into_iter().take(MAX_PASTED_FILES).filter(|path| path.is_file()));
            if files.is_empty() {
                self.session.message = Message::info("To open a file by pasting, copy it or its path first".into());
            }
        }
        self.session.open_all(&files);
    }

    pub(crate) fn catch_up(&mut self, now: f64) {
        if let Some(replacement) = self.session.catch_up(now) {
            self.playback.reset();
            match replacement {
                Replacement::OtherScene => {
                    (self.director, self.stage) = Default::default();
                    self.actions.push(Action::ResetCamera);
                }
                Replacement::Revised(tick) => self.playback.seek(tick),
                Replacement::SameScene => {}
            }
        }
        if !self.playback.is_seeking() {
            self.session.revise(&mut self.stage.revisions);
        }
        self.baking.take_if(|path| self.session.try_bake(path));
        let camera = self.scene_camera();
        self.saving.take_if(|path| self.session.try_save(camera, path));
    }

    /// The view, as a take keeps it.
    pub(crate) fn scene_camera(&self) -> Camera {
        let rig = &self.viewport.rig;
        rig.to_scene((rig.mode() == Mode::Follow).then_some(self.director.selected))
    }

    fn act(&mut self, action: Action) {
        match (action, self.session.simulation()) {
            (Action::Open | Action::Save | Action::Screenshot | Action::PlaceModel | Action::Bake, _) if IS_PAGE => {
                self.requests.push(action)
            }
            (Action::PlayOrPause, _) => self.playback.paused ^= true,
            (Action::Step, _) => {
                self.playback.paused = true;
                self.session.commands.push(Command::Step);
            }
            (Action::Skip(ticks), _) => self.playback.skip(self.session.status.ticks, ticks),
            (Action::Slower, _) => self.playback.change_speed(-1),
            (Action::Faster, _) => self.playback.change_speed(1),
            (Action::Camera(mode), _) => self.viewport.rig.choose(mode),
            (Action::ToggleWind, _) => self.viewport.look.wind ^= true,
            (Action::ToggleZones, _) => self.viewport.look.zones ^= true,
            (Action::ToggleTrails, _) => self.viewport.look.trails ^= true,
            (Action::ToggleSound, _) if self.viewport.speaker.is_some() => self.viewport.speaker = None,
            (Action::ToggleSound, _) => {
                self.viewport.speaker =
                    Speaker::open().map_err(|fault| self.session.message = Message::error(fault)).ok()
            }
            (Action::NextModels, _) => self.viewport.look.models = self.viewport.look.models.next(),
            (Action::Drop(pad), _) => self
                .session
                .commands
                .extend(self.session.status.pads.get(pad).map(|pad| Command::Change(Change::Drop(pad.group)))),
            (Action::ClearBodies, _) => self.session.commands.push(Command::Change(Change::ClearBodies)),
            (Action::TogglePanels, _) => self.shows_panels ^= true,
            (Action::Help, _) => self.shows_keys ^= true,
            (Action::OpenBuiltIn(name), _) => self.session.open(name.into()),
            (Action::Open, _) => self.open_dialog(Purpose::Open, String::new()),
            (Action::PlaceModel, _) => self.open_dialog(Purpose::Place, String::new()),
            (Action::Bake, _) => self.open_dialog(Purpose::Bake, format!("{}-bake.glb", self.session.stem())),
            (Action::Save, _) => {
                self.open_dialog(Purpose::Save, format!("{}-take.toml", self.session.stem().trim_end_matches("-take")))
            }
            (Action::Restart, Some(simulation)) => self.session.restart(simulation.tuned_scene()),
            (Action::Replay, Some(simulation)) => match simulation.world.take() {
                Ok(take) => self.session.restart(take),
                Err(error) => self.session.message = Message::error(error),
            },
            (Action::ResetCamera, Some(simulation)) => {
                self.viewport.reset_camera(simulation);
                self.director.selected = simulation.world.scene().camera.follow;
            }
            (Action::IntoStreet, Some(simulation)) => self.viewport.rig.enter_street(&simulation.world),
            (Action::Screenshot, Some(_)) => self.save_screenshot(),
            (
                Action::Restart | Action::Replay | Action::ResetCamera | Action::IntoStreet | Action::Screenshot,
                None,
            ) => self.actions.push(action),
        }
    }

    fn save_screenshot(&mut self) {
        let stem = self.session.stem();
        let Some(simulation) = self.session.simulation_mut() else { return };
        let path = unused_path(&format!("{stem}-{}", simulation.world.ticks()), "png");
        let saved = self.viewport.screenshot(simulation).and_then(|picture| film::save_png(&picture, &path));
        self.session.message = saved.map_or_else(Message::error, |()| Message::saved(&path));
    }

    fn open_dialog(&mut self, purpose: Purpose, name: String) {
        let folder = self.session.source.parent().unwrap_or(Path::new(""));
        self.dialog.get_or_insert_with(|| FileDialog::new(purpose, folder, name, self.desktop.has_dialogs));
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let is_wide = ui.available_width() >= NARROWEST_WITH_PANEL;
        if is_wide || ui.available_height() >= 1.2 * ui.available_width() {
            let side = match is_wide {
                true => egui::Panel::right("settings").exact_size(320.0),
                false => egui::Panel::bottom("settings below").exact_size(0.55 * ui.available_height()),
            };
            side.frame(theme::panel(Margin::symmetric(14, 12))).resizable(false).show(ui, |ui| {
                panel::show(
                    ui,
                    &mut self.session,
                    &mut self.viewport,
                    &mut self.stage,
                    self.director.selected,
                    &mut self.actions,
                )
            });
        }
        let bar = egui::Panel::bottom("transport")
            .exact_size(timeline::HEIGHT + 48.0)
            .frame(theme::panel(Margin::symmetric(12, 7)));
        bar.resizable(false).show(ui, |ui| {
            transport::show(ui, &mut self.playback, &self.session.status, self.viewport.rig.mode(), &mut self.actions);
        });
    }

    fn show_view(&mut self, ui: &mut Ui, elapsed: f64) {
        let selected = self.session.status.routes.get(self.director.selected);
        let followed = selected
            .map(|route| route.tornado)
            .filter(|_| !self.director.needs_still_camera() && !self.stage.needs_still_camera());
        ui.painter().rect_filled(ui.max_rect(), 0.0, egui::Color32::BLACK);
        let view = self.viewport.interact(ui, self.stage.picture_in(ui.max_rect()), followed, elapsed);
        let pointer = view.hover_pos().filter(|_| self.shows_panels && !view.dragged());
        self.session.exchange(|simulation, changed| {
            self.viewport.update(simulation, changed);
            self.viewport.place_listener(simulation, self.playback.speed());
            let ray = pointer.map(|pointer| self.viewport.projection(view.rect).ray(pointer));
            let (world, models) = (&simulation.world, self.viewport.look.models);
            self.probe = ray.and_then(|ray| Probe::along(world, simulation.fraction, ray, models));
            self.playback.command(simulation, elapsed)
        });
        self.viewport.paint(ui, view.rect);
        let projection = self.viewport.projection(view.rect);
        self.probe.iter().for_each(|probe| probe.show(ui, &projection));
        if self.director.leaves_clicks() {
            let drop = pads::clicked_pad(&view, &projection, &self.session.status.pads);
            let pinned =
                self.probe.as_ref().and_then(|probe| probe.target).filter(|_| view.clicked() && drop.is_none());
            self.actions.extend(drop);
            self.session.commands.extend(pinned.map(Command::Pin));
        }
        if self.shows_panels {
            self.stage.show(ui, &projection, &self.session.status.placements);
            self.director.show(ui, &view, &projection, &self.session.status.routes, &mut self.session.commands);
        } else if self.keeps_knobs {
            self.director.show_knobs(ui, &projection, &self.session.status.routes, &mut self.session.commands);
        }
        self.show_overlays(ui.ctx(), view.rect);
    }

    fn show_overlays(&mut self, context: &Context, view: Rect) {
        if let Some(legend) = self.viewport.legend() {
            widgets::read_out(context, view, Align2::LEFT_BOTTOM, |ui| widgets::legend(ui, legend));
        }
        if let Some(credit) = &self.session.status.credit {
            widgets::read_out(context, view, Align2::RIGHT_BOTTOM, |ui| _ = ui.small(&**credit));
        }
        if let Some((doing, progress)) = self.session.progress() {
            widgets::overlay(context, view, Align2::CENTER_CENTER, |ui| {
                ui.label(doing);
                ui.add(egui::ProgressBar::new(progress).desired_width(220.0).desired_height(6.0).fill(theme::ACCENT));
            });
        }
        if !IS_PAGE {
            self.session.message.show(context, view);
        }
        self.shows_keys = self.shows_keys && help::show(context, self.desktop.drops_files);
        self.show_dialog(context);
    }

    fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(context) {
            Outcome::Pending => self.dialog = Some(dialog),
            Outcome::Cancelled => {}
            Outcome::Chosen(path) => match dialog.purpose {
                Purpose::Open => self.session.open(path),
                Purpose::Save => self.saving = Some(path),
                Purpose::Bake => self.baking = Some(path),
                Purpose::Place => self.place_model(path),
            },
        }
    }

    pub(crate) fn place_model(&mut self, file: PathBuf) {
        let (mut mesh, status) = (Mesh::new(file), &self.session.status);
        mesh.role = (status.version > 1).then_some(ModelRole::Auto);
        self.stage.place(Form::Mesh(mesh), &self.viewport.rig.camera(), status);
    }

    fn retitle(&mut self, context: &Context) {
        let (name, tick) = (self.session.name(), self.session.status.ticks);
        let title = if self.is_still() {
            format!("{name}, paused at tick {tick} - Tornado")
        } else {
            format!("{name} - Tornado")
        };
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Whether the world is paused, and everything that was asked for has been done and shown.
    pub(crate) fn is_still(&self) -> bool {
        let is_at_rest = self.playback.paused && !self.playback.is_seeking();
        let is_waiting = self.saving.is_some() || self.baking.is_some() || !self.stage.revisions.is_empty();
        is_at_rest && self.session.is_idle() && self.actions.is_empty() && !is_waiting
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if let Err(failure) = self.viewport.gpu.check() {
            _ = self.report.send(failure.into());
            return context.send_viewport_cmd(ViewportCommand::Close);
        }
        let (now, elapsed) = ui.input(|input| (input.time, f64::from(input.stable_dt).min(1.0)));
        self.keyboard.follow_releases(&context);
        self.catch_up(now);
        if self.dialog.is_none() {
            self.receive_files(&context);
            self.actions.extend(keys::pressed(&context));
        }
        if self.shows_panels {
            self.show_panels(ui);
        }
        for action in std::mem::take(&mut self.actions) {
            self.act(action);
        }
        self.playback.pass(elapsed);
        self.playback.measure_speed(now, self.session.status.seconds);
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_view(ui, elapsed));
        self.retitle(&context);
        if !(self.is_still() && self.viewport.is_complete()) {
            context.request_repaint();
        } else if self.session.watches_files() {
            context.request_repaint_after_secs(watch::POLL_SECONDS as f32);
        }
    }
}

/// A name in the working folder that no file has yet.
fn unused_path(stem: &str, extension: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let mut paths = [format!("{stem}.{extension}")].into_iter().chain(numbered).map(PathBuf::from);
    paths.find(|path| !path.exists()).expect("the numbers never end")
}
