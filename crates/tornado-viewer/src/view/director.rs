//! Directing in the view: dragging tornadoes over the ground, and drawing their paths.

use std::f64::consts::TAU;

use egui::{Align2, Color32, CursorIcon, Key, Rect, Response, RichText, Sense, Stroke, Ui, Vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use tornado_render::TornadoShape;

use crate::run::route::{Model, Route, Waypoints};
use crate::run::simulation::{Change, Command};
use crate::ui::theme::{self, ACCENT, MUTED, PANEL, TEXT};
use crate::ui::widgets;
use crate::view::projection::Projection;

/// On the page it must suit a finger.
const HANDLE_RADIUS: f32 = if crate::IS_PAGE { 15.0 } else { 10.0 };

#[derive(Default)]
enum Tool {
    #[default]
    Move,
    /// The next click on the ground adds a tornado.
    Add(Model),
    /// The path being drawn, which the tornado follows once it is finished.
    Draw(Waypoints),
}

#[derive(Default)]
pub struct Director {
    /// The tornado that the tools act on and the camera follows.
    pub selected: usize,
    /// While a tornado is held the camera must not follow it, or it would run away from the pointer.
    /// Where it was last led to is kept too, so that a still pointer records nothing.
    held: Option<Option<DVec2>>,
    tool: Tool,
}

impl Director {
    /// `view` is what the pointer did to the rest of the view.
    pub fn show(
        &mut self,
        ui: &Ui,
        view: &Response,
        projection: &Projection,
        routes: &[Route],
        commands: &mut Vec<Command>,
    ) {
        if !routes.iter().any(|route| route.tornado.index == self.selected) {
            self.selected = routes.first().map_or(0, |route| route.tornado.index);
        }
        let clicked = view.interact_pointer_pos().filter(|_| view.clicked()).and_then(|point| projection.ground(point));
        let route = routes.iter().find(|route| route.tornado.index == self.selected);
        self.held.take_if(|_| !matches!(self.tool, Tool::Move));
        match &mut self.tool {
            Tool::Move => self.show_knobs(ui, projection, routes, commands),
            Tool::Draw(waypoints) => match route {
                Some(route) => edit(ui, projection, &route.tornado, waypoints, clicked),
                // A timed key has removed its tornado.
                None => self.tool = Tool::Move,
            },
            &mut Tool::Add(model) => {
                if let Some(place) = clicked {
                    commands.push(Command::Change(Change::AddTornado(model, place.xz())));
                    self.tool = Tool::Move;
                }
            }
        }
        widgets::overlay(ui.ctx(), view.rect, Align2::LEFT_TOP, |ui| {
            _ = ui.horizontal_wrapped(|ui| self.show_tools(ui, route, commands))
        });
    }

    /// Those by which tornadoes are led, with no other tool.
    pub fn show_knobs(&mut self, ui: &Ui, projection: &Projection, routes: &[Route], commands: &mut Vec<Command>) {
        let led_to = self.held.take().flatten();
        routes.iter().for_each(|route| commands.extend(self.show_tornado(ui, projection, route, led_to)));
    }

    /// Whether the camera should stay where it is.
    pub fn needs_still_camera(&self) -> bool {
        self.held.is_some() || !matches!(self.tool, Tool::Move)
    }

    /// Whether a click on the ground is free to mean something else.
    pub fn leaves_clicks(&self) -> bool {
        matches!(self.tool, Tool::Move)
    }

    fn show_tornado(
        &mut self,
        ui: &Ui,
        projection: &Projection,
        route: &Route,
        led_to: Option<DVec2>,
    ) -> Option<Command> {
        let (tornado, number) = (&route.tornado, route.tornado.index + 1);
        let fill = if tornado.index == self.selected { ACCENT } else { TEXT };
        let (handle, goal) = handle(ui, projection, format!("Move tornado {number}"), tornado.position, number, fill)?;
        let goal = goal.map(|goal| goal.xz());
        if handle.hovered() || handle.dragged() {
            let rim = (0..=64)
                .map(|step| tornado.position.xz() + DVec2::from_angle(TAU * f64::from(step) / 64.0) * tornado.reach);
            projection.line_on_ground(ui, &rim.collect::<Vec<_>>(), Stroke::new(1.0, fill));
            projection.line_on_ground(ui, &route.ahead, Stroke::new(2.0, fill));
        }
        if handle.is_pointer_button_down_on() {
            (self.selected, self.held) = (tornado.index, Some(goal));
        }
        if let Some(point) = goal.and_then(|goal| projection.point(projection.ground.at(goal))) {
            ui.painter().circle_stroke(point, HANDLE_RADIUS, (1.5, fill));
        }
        goal.filter(|_| goal != led_to).map(|goal| Command::Change(Change::Lead { tornado: tornado.index, goal }))
    }

    fn show_tools(&mut self, ui: &mut Ui, route: Option<&Route>, commands: &mut Vec<Command>) {
        let pressed = |ui: &Ui, key| ui.input(|input| input.key_pressed(key));
        match &mut self.tool {
            Tool::Move => return self.choose_tool(ui, route, commands),
            Tool::Add(model) => {
                ui.label(RichText::new("Click the ground to add a tornado").color(MUTED));
                widgets::options(ui, model);
            }
            Tool::Draw(waypoints) => {
                ui.label(RichText::new("Click to add a point, right-click to remove").color(MUTED));
                ui.add(egui::DragValue::new(&mut waypoints.speed).range(0.1..=100.0).speed(0.1).suffix(" m/s"))
                    .accessible_name("Travel speed");
                ui.checkbox(&mut waypoints.looped, "Loop");
                let has_points = !waypoints.points.is_empty();
                if ui.add_enabled(has_points, egui::Button::new("Clear")).clicked() {
                    waypoints.points.clear();
                }
                if ui.add_enabled(has_points, theme::main_button("Go")).clicked() {
                    commands.push(Command::Change(Change::Send { tornado: self.selected, along: waypoints.clone() }));
                    self.tool = Tool::Move;
                }
            }
        }
        if ui.button("Cancel").clicked() || pressed(ui, Key::Escape) {
            self.tool = Tool::Move;
        }
    }

    fn choose_tool(&mut self, ui: &mut Ui, route: Option<&Route>, commands: &mut Vec<Command>) {
        if ui.button("Add tornado").clicked() {
            self.tool = Tool::Add(route.map_or(Model::Swirl, |route| route.model));
        }
        let Some(route) = route else { return };
        if ui.button("Draw path").on_hover_text("Draw a new path for the highlighted tornado").clicked() {
            self.tool = Tool::Draw(Waypoints { points: Vec::new(), looped: false, ..route.waypoints });
        }
        if !route.waypoints.points.is_empty()
            && ui.button("Edit path").on_hover_text("Edit the waypoints that it has yet to reach").clicked()
        {
            self.tool = Tool::Draw(route.waypoints.clone());
        }
        if ui.button("Remove").on_hover_text("Remove the highlighted tornado").clicked() {
            commands.push(Command::Change(Change::RemoveTornado(self.selected)));
        }
    }
}

fn edit(ui: &Ui, projection: &Projection, tornado: &TornadoShape, waypoints: &mut Waypoints, clicked: Option<DVec3>) {
    let points = &mut waypoints.points;
    points.extend(clicked.map(|place| place.xz()));
    let start = tornado.position.xz();
    let corners: Vec<_> =
        [start].into_iter().chain(points.iter().copied()).chain(waypoints.looped.then_some(start)).collect();
    if let Some(point) = projection.point(tornado.position) {
        ui.painter().circle_stroke(point, HANDLE_RADIUS / 2.0, (2.5, ACCENT));
    }
    projection.line_on_ground(ui, &corners, Stroke::new(2.5, ACCENT));
    let mut removed = None;
    for (index, point) in points.iter_mut().enumerate() {
        let name = format!("Waypoint {}", index + 1);
        if let Some((handle, goal)) = handle(ui, projection, name, projection.ground.at(*point), index + 1, ACCENT) {
            *point = goal.map_or(*point, |goal| goal.xz());
            removed = removed.or(handle.secondary_clicked().then_some(index));
        }
    }
    if let Some(index) = removed {
        points.remove(index);
    }
}

/// A knob at a place, and the ground that it is being dragged to.
pub fn handle(
    ui: &Ui,
    projection: &Projection,
    name: String,
    place: DVec3,
    mark: usize,
    fill: Color32,
) -> Option<(Response, Option<DVec3>)> {
    let centre = projection.point(place)?;
    let area = Rect::from_center_size(centre, Vec2::splat(3.0 * HANDLE_RADIUS));
    let response = ui.interact(area, ui.make_persistent_id(&name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
    let radius = HANDLE_RADIUS + if response.hovered() || response.dragged() { 2.0 } else { 0.0 };
    ui.painter().circle(centre, radius, fill, (1.5, PANEL));
    ui.painter().text(centre, Align2::CENTER_CENTER, mark, egui::FontId::proportional(12.0), PANEL);
    let goal =
        response.interact_pointer_pos().filter(|_| response.dragged()).and_then(|point| projection.ground(point));
    Some((response.on_hover_and_drag_cursor(CursorIcon::Grab), goal))
}
