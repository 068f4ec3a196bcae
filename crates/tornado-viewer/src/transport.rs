//! The bar under the view: time and the camera.

use eframe::egui::{self, Align, Layout, RichText, Ui};

use crate::keys::Action;
use crate::rig::Mode;
use crate::simulation::{Command, Simulation, Status};
use crate::theme::{self, MUTED};

/// Simulated seconds for each real one.
const SPEEDS: [f64; 8] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const REAL_TIME: usize = 5;
/// A longer gap between frames is a stall, and is not made up for.
const LONGEST_FRAME: f64 = 0.25;

/// Turns real time into simulated time.
pub struct Playback {
    pub paused: bool,
    /// The tick that the world is on its way to.
    goal: Option<u64>,
    speed: usize,
    /// Simulated seconds that have fallen due since the simulation last took any.
    due: f64,
    /// Real and simulated seconds at the start of the present measurement.
    mark: Option<(f64, f64)>,
    /// The speed that was reached, if that is clearly less than was asked for.
    shortfall: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, goal: None, speed: REAL_TIME, due: 0.0, mark: None, shortfall: None }
    }
}

impl Playback {
    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
        self.forget_pace();
    }

    pub fn pass(&mut self, elapsed: f64) {
        self.due =
            if self.paused { 0.0 } else { (self.due + elapsed * self.speed()).min(LONGEST_FRAME * self.speed()) };
    }

    /// Pauses, and has the world go to a tick.
    pub fn seek(&mut self, tick: u64) {
        (self.paused, self.goal) = (true, Some(tick));
    }

    /// Seeks so many ticks on from `now`, or from where the world is already bound for.
    pub fn skip(&mut self, now: u64, ticks: i64) {
        self.seek(self.goal.unwrap_or(now).saturating_add_signed(ticks));
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    /// What moves time on during the next frame.
    pub fn command(&mut self, simulation: &Simulation, frame_seconds: f64) -> Option<Command> {
        let goal = self.goal.map(|goal| goal.max(simulation.earliest_tick()));
        self.goal = goal.filter(|&goal| goal != simulation.world.ticks());
        let seconds = std::mem::take(&mut self.due);
        self.goal.map(Command::Seek).or((seconds > 0.0).then_some(Command::Play { seconds, frame_seconds }))
    }

    /// Gets ready for another world.
    pub fn reset(&mut self) {
        self.goal = None;
        self.forget_pace();
    }

    /// Compares the two clocks every couple of seconds.
    pub fn measure_pace(&mut self, real: f64, simulated: f64) {
        match self.mark {
            _ if self.paused => self.forget_pace(),
            Some((since, _)) if real - since < 2.0 => {}
            mark => {
                let pace = mark.map(|(since, from)| (simulated - from) / (real - since));
                self.shortfall = pace.filter(|&pace| pace < 0.85 * self.speed() - 0.01);
                self.mark = Some((real, simulated));
            }
        }
    }

    fn forget_pace(&mut self) {
        (self.mark, self.shortfall) = (None, None);
    }
}

pub fn show(ui: &mut Ui, playback: &mut Playback, status: &Status, mode: Mode, actions: &mut Vec<Action>) {
    if let Some(tick) = status.timeline.show(ui, playback.goal) {
        playback.seek(tick);
    }
    ui.horizontal_centered(|ui| {
        Action::PlayOrPause.button(ui, theme::main_button(if playback.paused { "Play" } else { "Pause" }), actions);
        Action::Skip(-1).button(ui, egui::Button::new("Back"), actions);
        Action::Step.button(ui, egui::Button::new("Step"), actions);
        Action::Restart.button(ui, egui::Button::new("Restart"), actions);
        speed_menu(ui, playback);
        ui.add_space(6.0);
        ui.label(RichText::new(format!("{:.2} s", status.seconds)).monospace());
        if let Some(pace) = playback.shortfall {
            ui.label(RichText::new(format!("slowed to {pace:.2}×")).color(MUTED))
                .on_hover_text("This machine cannot keep up, so time passes more slowly. The result is the same.");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            Action::Help.button(ui, egui::Button::new("?"), actions);
            ui.add_space(6.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.available_width() > 250.0 {
                for (choice, name) in Mode::NAMED.into_iter().rev() {
                    Action::Camera(choice).button(ui, egui::Button::selectable(mode == choice, name), actions);
                }
            }
        });
    });
}

fn speed_menu(ui: &mut Ui, playback: &mut Playback) {
    let menu = egui::ComboBox::from_id_salt("speed").width(68.0).height(400.0);
    let speed = menu.show_index(ui, &mut playback.speed, SPEEDS.len(), |index| format!("{}×", SPEEDS[index]));
    if speed.accessible_name("Speed").on_hover_text("Speed").changed() {
        playback.forget_pace();
    }
}
