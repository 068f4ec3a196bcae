//! A town from a map: its ground and streets, its buildings' outlines, the swath by rating, north, and the credit.

use std::collections::BTreeMap;

use tornado_sim::{FeatureKind, MapFeature, World};
use vello_cpu::kurbo::{BezPath, Line, ParamCurve, Point, Rect, Shape, Vec2};

use super::view::View;
use crate::buildings::Buildings;
use crate::canvas::{Canvas, Colour, TextStyle, rgb};
use crate::paper::style::*;
use crate::swath::Band;

pub const NOT_ASSESSED: Colour = rgb(0x8b9096);
/// From EF0 up.
pub const RATINGS: [Colour; 6] =
    [rgb(0xdde9f4), rgb(0xc3d9ee), rgb(0xaec3e6), rgb(0xaaaadb), rgb(0xa893cd), rgb(0x9f7bbd)];
const WATER: Colour = rgb(0x7fc0d6);
const WOOD: Colour = rgb(0x7fae6b);
const NAME: TextStyle = TextStyle::new(13.0, MUTED).aligned(0.5).on(PAPER.with_alpha(0.75));
const MOST_NAMES: usize = 40;

fn path(view: &View, lines: &[Vec<[f64; 2]>], is_closed: bool) -> BezPath {
    let mut path = BezPath::new();
    for line in lines.iter().filter(|line| line.len() > 1) {
        let mut points = line.iter().map(|&[x, z]| view.point(Point::new(x, z)));
        points.next().into_iter().for_each(|first| path.move_to(first));
        points.for_each(|point| path.line_to(point));
        if is_closed {
            path.close_path();
        }
    }
    path
}

/// The ground that the buildings stand on.
pub fn extent(buildings: &Buildings) -> Option<Rect> {
    let mapped = buildings.listed.iter().filter(|it| it.feature.is_some() && it.walls_gone.is_some());
    mapped.map(|it| Rect::from_center_size(<(f64, f64)>::from(it.position), (60.0, 60.0))).reduce(|a, b| a.union(b))
}

pub fn draw_swath(canvas: &mut Canvas, view: &View, bands: &[Band]) {
    bands.iter().for_each(|band| canvas.fill(path(view, &band.polygons.concat(), true), RATINGS[band.rating]));
}

pub fn draw_ground(canvas: &mut Canvas, view: &View, world: &World) {
    let layers = [
        (FeatureKind::Wood, WOOD.with_alpha(0.35)),
        (FeatureKind::Water, WATER),
        (FeatureKind::Parking, RULE),
        (FeatureKind::Path, rgb(0xcfcabd)),
        (FeatureKind::Street, rgb(0xa9a498)),
    ];
    for (kind, colour) in layers {
        for MapFeature { plan, width, .. } in world.map_features().filter(|it| it.kind == kind) {
            match width {
                Some(width) => canvas.stroke(path(view, plan, false), (width * view.scale).max(0.8), colour),
                None => canvas.fill(path(view, plan, true), colour),
            }
        }
    }
}

pub fn draw_buildings(canvas: &mut Canvas, view: &View, buildings: &Buildings) {
    for (building, feature) in buildings.listed.iter().filter_map(|it| Some((it, it.feature.as_ref()?))) {
        let (outline, colour) =
            (path(view, &feature.plan, true), building.degree.map(|_| state_colour(building.state)));
        canvas.fill(&outline, colour.unwrap_or(NOT_ASSESSED));
        canvas.stroke(&outline, (0.5 * view.scale).clamp(0.3, 1.0), STANDING.with_alpha(0.8));
    }
}

/// Each name goes along its street's longest stretch, if there is room.
pub fn draw_names(canvas: &mut Canvas, view: &View, world: &World) {
    let mut longest = BTreeMap::<&str, (f64, Line)>::new();
    for street in world.map_features().filter(|it| it.kind == FeatureKind::Street) {
        let (Some(name), line) = (&street.name, path(view, &street.plan, false)) else { continue };
        let legs = line.segments().map(|leg| Line::new(leg.start(), leg.end()));
        let seen = legs.filter(|leg| PLOT.inset(-70.0).contains(leg.midpoint()));
        let (leg, length) = (seen.max_by(|a, b| a.length().total_cmp(&b.length())), line.perimeter(1.0));
        if let Some(leg) = leg.filter(|_| longest.get(&**name).is_none_or(|it| it.0 < length)) {
            longest.insert(name, (length, leg));
        }
    }
    let (mut names, mut taken) = (Vec::from_iter(longest), Vec::<Rect>::new());
    names.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    for (name, (length, leg)) in names {
        let (at, half) = (leg.midpoint(), Vec2::from_angle((leg.p1 - leg.p0).angle()) * NAME.width(name) / 2.0);
        let room = Rect::from_points(at - half, at + half).inflate(15.0, 15.0);
        if taken.len() < MOST_NAMES && length > NAME.width(name) && !taken.iter().any(|other| other.overlaps(room)) {
            canvas.text_along(name, at, half, NAME);
            taken.push(room);
        }
    }
}

pub fn draw_north(canvas: &mut Canvas) {
    let at = Point::new(PLOT.x1 - 40.0, PLOT.y0 + 62.0);
    canvas.fill(Rect::from_center_size(at - (0.0, 12.0), (40.0, 72.0)).to_rounded_rect(4.0), PAPER.with_alpha(0.9));
    super::track::draw_arrow(canvas, at, Vec2::new(0.0, -1.6), TEXT);
    canvas.text("N", at - (0.0, 33.0), BODY.aligned(0.5));
}

pub fn draw_credit(canvas: &mut Canvas, credit: &str) {
    let style = NOTE.aligned(1.0).on(PAPER.with_alpha(0.9));
    canvas.within(PLOT, |canvas| canvas.text(credit, (PLOT.x1 - 8.0, PLOT.y1 - 14.0), style));
}
