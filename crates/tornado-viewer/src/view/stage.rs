//! Setting the stage: placing, moving and turning structures, and framing the shot.

use egui::{Color32, Rect, RichText, Ui, vec2};
use glam::{DVec2, Vec3Swizzles};
use tornado_render::Camera;
use tornado_sim::scene::Form;

use crate::run::revision::{Placement, SceneEdit};
use crate::run::simulation::Status;
use crate::ui::keys::Action;
use crate::ui::theme::{ACCENT, MUTED, TEXT};
use crate::view::director::handle;
use crate::view::projection::Projection;

/// That of a film, by default.
const ASPECT: f32 = 16.0 / 9.0;

/// Its name, its form, and the version of the scene that it needs.
type Kind = (&'static str, fn() -> Form, u32);

/// What can be placed.
const KINDS: [Kind; 5] = [
    ("House", || Form::House(Default::default()), 1),
    ("Tower", || Form::Tower(Default::default()), 1),
    ("Tree", || Form::Tree(Default::default()), 2),
    ("Fence", || Form::Fence(Default::default()), 2),
    ("Car", || Form::Car(Default::default()), 2),
];

#[derive(Default)]
pub struct Stage {
    is_arranging: bool,
    is_framing: bool,
    selected: Option<usize>,
    /// Where the selected one is being dragged to, and the yaw that it is being given. It is rebuilt once it is let go.
    goal: Option<DVec2>,
    yaw: Option<f64>,
    /// The name and the value of a slider that rebuilds the world, while it is dragged.
    pub held: Option<(&'static str, f64)>,
    pub revisions: Vec<SceneEdit>,
}

impl Stage {
    /// Whether the camera should stay where it is.
    pub fn needs_still_camera(&self) -> bool {
        self.goal.is_some()
    }

    /// Puts a new structure in the middle of the view, and selects it.
    pub fn place(&mut self, form: Form, camera: &Camera, status: &Status) {
        self.revisions.push(SceneEdit::Place(form.into(), camera.target.xz()));
        (self.is_arranging, self.selected) = (true, Some(status.placements.len()));
    }

    pub fn show_controls(&mut self, ui: &mut Ui, camera: &Camera, status: &Status, actions: &mut Vec<Action>) {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("Place").color(MUTED));
            for (name, form, _) in KINDS.into_iter().filter(|kind| kind.2 <= status.version) {
                if ui.button(name).on_hover_text("Put one in the middle of the view").clicked() {
                    self.place(form(), camera, status);
                }
            }
            actions.extend(ui.button("Model…").clicked().then_some(Action::PlaceModel));
        });
        ui.checkbox(&mut self.is_arranging, "Move and turn").on_hover_text("Drag a structure by its knob");
        if let Some((index, placement)) =
            self.selected.filter(|_| self.is_arranging).and_then(|it| Some((it, status.placements.get(it)?)))
        {
            ui.horizontal(|ui| self.show_selected(ui, index, placement));
        }
        ui.checkbox(&mut self.is_framing, "Frame the shot").on_hover_text("Show just what a 16:9 film would");
        ui.horizontal(|ui| {
            if ui.button("Key camera").on_hover_text("Have the camera ease to this view by this moment").clicked() {
                self.revisions.push(SceneEdit::KeyCamera(camera.to_scene(None)));
            }
            actions.extend(
                ui.button("Bake…").on_hover_text("Export what has been played").clicked().then_some(Action::Bake),
            );
        });
    }

    fn show_selected(&mut self, ui: &mut Ui, index: usize, placement: &Placement) {
        ui.label(RichText::new(format!("Structure {}", index + 1)).color(MUTED));
        let mut yaw = self.yaw.unwrap_or(placement.yaw);
        let field = ui
            .add(egui::DragValue::new(&mut yaw).range(-360.0..=360.0).max_decimals(1).suffix("°"))
            .accessible_name("Yaw");
        self.yaw = (field.dragged() || field.has_focus()).then_some(yaw);
        if self.yaw.is_none() && yaw != placement.yaw && (field.changed() || field.drag_stopped() || field.lost_focus())
        {
            self.revisions.push(SceneEdit::Turn(index, yaw));
        }
        if ui.button("Take away").clicked() {
            self.revisions.push(SceneEdit::Remove(index));
            self.selected = None;
        }
    }

    /// The part of the space that the picture fills.
    pub fn picture_in(&self, space: Rect) -> Rect {
        let width = space.width().min(space.height() * ASPECT);
        if self.is_framing { Rect::from_center_size(space.center(), vec2(width, width / ASPECT)) } else { space }
    }

    pub fn show(&mut self, ui: &Ui, projection: &Projection, placements: &[Placement]) {
        for share in [1.0 / 3.0, 2.0 / 3.0].into_iter().filter(|_| self.is_framing) {
            let (rect, stroke) = (projection.rect, (1.0, Color32::from_white_alpha(60)));
            ui.painter().vline(rect.lerp_inside([share; 2]).x, rect.y_range(), stroke);
            ui.painter().hline(rect.x_range(), rect.lerp_inside([share; 2]).y, stroke);
        }
        for (index, placement) in placements.iter().enumerate().filter(|_| self.is_arranging).collect::<Vec<_>>() {
            self.show_knob(ui, projection, index, placement);
        }
    }

    fn show_knob(&mut self, ui: &Ui, projection: &Projection, index: usize, placement: &Placement) {
        let (is_selected, name) = (self.selected == Some(index), format!("Move structure {}", index + 1));
        let (at, fill) = if is_selected { (self.goal.unwrap_or(placement.at), ACCENT) } else { (placement.at, TEXT) };
        if is_selected {
            let (sin, cos) = self.yaw.unwrap_or(placement.yaw).to_radians().sin_cos();
            projection.line_on_ground(ui, &[at, at + 8.0 * DVec2::new(sin, cos)], (2.0, ACCENT).into());
        }
        let Some((knob, goal)) = handle(ui, projection, name, projection.ground.at(at), index + 1, fill) else {
            return;
        };
        if knob.is_pointer_button_down_on() || knob.clicked() {
            (self.selected, self.goal) = (Some(index), goal.map(|goal| goal.xz()).or(self.goal));
        }
        if knob.drag_stopped() {
            let last = knob.interact_pointer_pos().and_then(|point| projection.ground(point)).map(|it| it.xz());
            self.revisions.extend(last.or(self.goal.take()).map(|goal| SceneEdit::Move(index, goal)));
            self.goal = None;
        }
    }
}
