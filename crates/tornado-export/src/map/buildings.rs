//! Buildings on the map: a disc in the colour of each one's state, a ring if it was struck, and its peak gust.

use tornado_sim::{BuildingDamage, BuildingKind, DamageState};
use vello_cpu::kurbo::{Circle, Point, Rect};

use super::view::View;
use crate::buildings::{Buildings, is_a_building};
use crate::canvas::{Canvas, TextStyle};
use crate::paper::style::{PAPER, TEXT, state_colour};

const GUST: TextStyle = TextStyle::new(14.0, TEXT).aligned(0.5);
/// With more than this in view, the numbers would hide the picture.
const MOST_LABELS: usize = 400;

/// Whether discs tell the damage. One whole table or town is better told square by square.
pub fn have_discs(buildings: &Buildings) -> bool {
    buildings.are_named() && buildings.listed.iter().any(|building| building.kind != BuildingKind::Structure)
}

pub fn draw_discs(canvas: &mut Canvas, view: &View, buildings: &Buildings) {
    for building in seen(view, buildings) {
        draw_disc(canvas, disc(view, building), building.state);
        if building.hits > 0 {
            draw_struck(canvas, disc(view, building));
        }
    }
}

pub fn draw_struck(canvas: &mut Canvas, disc: Circle) {
    canvas.fill(disc.segment((0.85 * disc.radius - 0.5).max(0.0), 0.0, std::f64::consts::TAU), TEXT);
}

pub fn draw_disc(canvas: &mut Canvas, disc: Circle, state: DamageState) {
    canvas.fill(disc, state_colour(state).with_alpha(0.85));
}

/// The strongest gusts come first, and one that would cover another is left out.
pub fn draw_gusts(canvas: &mut Canvas, view: &View, buildings: &Buildings) {
    let mut gusts: Vec<_> = seen(view, buildings).filter_map(|it| Some((it.peak_gust?, disc(view, it)))).collect();
    gusts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken: Vec<Rect> = Vec::new();
    for (gust, disc) in gusts {
        let at = disc.center - (0.0, disc.radius + 4.0);
        let room = Rect::from_center_size(at, (30.0, 22.0));
        if taken.len() < MOST_LABELS && !taken.iter().any(|other| other.overlaps(room)) {
            draw_gust(canvas, at, gust);
            taken.push(room);
        }
    }
}

pub fn draw_gust(canvas: &mut Canvas, at: Point, gust: f32) {
    canvas.text(&format!("{gust:.0}"), at, GUST.on(PAPER.with_alpha(0.85)));
}

fn seen<'a>(view: &'a View, buildings: &'a Buildings) -> impl Iterator<Item = &'a BuildingDamage> {
    buildings
        .listed
        .iter()
        .filter(|it| is_a_building(it) && it.feature.is_none())
        .filter(|building| view.ground.contains(<(f64, f64)>::from(building.position)))
}

fn disc(view: &View, building: &BuildingDamage) -> Circle {
    let across = building.size[0].hypot(building.size[2]) * view.scale;
    Circle::new(view.point(<(f64, f64)>::from(building.position).into()), (across / 2.0).max(3.0))
}
