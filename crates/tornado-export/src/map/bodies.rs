//! Rigid bodies on the map, and the floor, the walls and the pads that go with them.

use tornado_sim::{Body, World};
use vello_cpu::kurbo::{Affine, Circle, Point, Rect, Shape};

use super::view::{View, plan};
use crate::canvas::{Canvas, Colour};
use crate::paper::style::{MUTED, PAPER, RULE, STANDING, TEXT};

/// Shades what is beyond the floor's edges, if it has any.
pub fn draw_void(canvas: &mut Canvas, view: &View, world: &World) {
    let Some(floor) = &world.scene().floor else { return };
    let floor = view.rect(Rect::from_center_size(<(f64, f64)>::from(floor.centre), <(f64, f64)>::from(floor.size)));
    let mut void = view.page.to_path(0.1);
    void.extend(floor.intersect(view.page).to_path(0.1).reverse_subpaths());
    canvas.fill(void, RULE.with_alpha(0.7));
    canvas.stroke(floor, 1.5, MUTED);
}

pub fn draw(canvas: &mut Canvas, view: &View, world: &World) {
    for pad in world.pads() {
        draw_pad(canvas, view.rect(Rect::from_center_size(<(f64, f64)>::from(pad.centre), (pad.width, pad.width))));
    }
    for wall in &world.scene().walls {
        let outline = Rect::from_center_size(Point::ZERO, (wall.size[0] * view.scale, wall.size[2] * view.scale));
        let place = Affine::translate(view.point(plan(wall.at)).to_vec2()) * Affine::rotate(-wall.yaw.to_radians());
        canvas.fill(place * outline.inflate(0.5, 0.5).to_path(0.1), STANDING);
    }
    for body in world.bodies().filter(|body| view.ground.contains(plan(body.position))) {
        let radius = (f64::from(body.size) * view.scale / 2.0).max(2.5);

        draw_body(canvas, Circle::new(view.point(plan(body.position)), radius), colour(&body));
    }
}

pub fn colour(body: &Body) -> Colour {
    let [red, green, blue] = body.colour;
    Colour::new([red, green, blue, 1.0])
}

pub fn draw_pad(canvas: &mut Canvas, square: Rect) {
    canvas.fill(square, PAPER);
    canvas.stroke(square, 1.5, MUTED);
}

pub fn draw_body(canvas: &mut Canvas, dot: Circle, colour: Colour) {
    canvas.fill(Circle::new(dot.center, dot.radius + 0.8), TEXT.with_alpha(0.7));
    canvas.fill(dot, colour);
}
