//! Making sound plans of the outlines that maps have: mending, trimming, squaring and cutting them.

use crate::{scene::without_bulges, support::polygon};
use glam::DVec2;
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
};

/// In metres. A point this near to the line between its neighbours is no corner.
const STRAIGHT: f64 = 0.15;
const MOST_CORNERS: usize = 40;
/// About the side of the squares that a ragged outline is made again from, in metres.
const SQUARE: f64 = 3.0;

/// An outline, and then its holes. Each has its outside at its `perp`, as a building's plan has.
pub(super) type Region = Vec<Vec<DVec2>>;

pub(super) fn area(region: &Region) -> f64 {
    -region.iter().map(|ring| polygon::area(ring)).sum::<f64>()
}

pub(super) fn contains(region: &Region, at: DVec2) -> bool {
    region.iter().filter(|ring| polygon::contains(ring, at)).count() % 2 == 1
}

fn paths<'a>(rings: impl IntoIterator<Item = &'a Vec<DVec2>>) -> Vec<Vec<[f64; 2]>> {
    rings.into_iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect()
}

/// The largest comes first.
fn regions(shapes: Vec<Vec<Vec<[f64; 2]>>>) -> Vec<Region> {
    let ring = |path: Vec<[f64; 2]>| path.into_iter().rev().map(DVec2::from).collect();
    let mut all = Vec::from_iter(shapes.into_iter().map(|shape| Region::from_iter(shape.into_iter().map(ring))));
    all.sort_by(|a, b| area(b).total_cmp(&area(a)));
    all
}

/// From rings that may cross themselves, or wind either way.
pub(super) fn mended(rings: &[Vec<DVec2>]) -> Vec<Region> {
    regions(paths(rings).simplify_shape(FillRule::EvenOdd))
}

pub(super) fn without<'a>(region: &Region, others: impl IntoIterator<Item = &'a Region>) -> Vec<Region> {
    match paths(others.into_iter().flatten()) {
        others if others.is_empty() => vec![region.clone()],
        others => regions(paths(region).overlay(&others, OverlayRule::Difference, FillRule::NonZero)),
    }
}

pub(super) fn within(rings: &[Vec<DVec2>], [low, high]: [DVec2; 2]) -> Vec<Region> {
    let frame = paths([&polygon::rectangle(low, high).into_vec()]);
    regions(paths(rings).overlay(&frame, OverlayRule::Intersect, FillRule::EvenOdd))
}

/// The stretches of a line that lie within these corners.
pub(super) fn line_within(line: &[DVec2], [low, high]: [DVec2; 2]) -> Vec<Vec<DVec2>> {
    let mut stretches: Vec<Vec<DVec2>> = Vec::new();
    for leg in line.windows(2) {
        let [to_low, to_high] = [low, high].map(|corner| (corner - leg[0]) / (leg[1] - leg[0]));
        let (enter, leave) = (to_low.min(to_high).max_element().max(0.0), to_low.max(to_high).min_element().min(1.0));
        let end = if leave == 1.0 { leg[1] } else { leg[0].lerp(leg[1], leave) };
        match stretches.last_mut() {
            _ if enter >= leave => {}
            Some(last) if enter == 0.0 && last.last() == Some(&leg[0]) => last.push(end),
            _ => stretches.push(vec![leg[0].lerp(leg[1], enter), end]),
        }
    }
    stretches
}

pub(super) fn triangles(region: &Region) -> Vec<[DVec2; 3]> {
    let corners = region.concat();
    let ends = region.iter().scan(0, |count, ring| Some(std::mem::replace(count, *count + ring.len())));
    let indices = earcutr::earcut(bytemuck::cast_slice::<_, f64>(&corners), &Vec::from_iter(ends.skip(1)), 2);
    indices.unwrap_or_default().as_chunks().0.iter().map(|own| own.map(|index| corners[index])).collect()
}

/// A rectangle at any angle.
#[derive(Clone, Copy)]
pub(super) struct OrientedRect {
    pub centre: DVec2,
    pub along: DVec2,
    /// Along that, and across it.
    pub size: DVec2,
}

impl OrientedRect {
    /// The smallest that lies along one of the ring's edges, with its longer side first.
    pub fn around(ring: &[DVec2]) -> Self {
        let ways = polygon::edges(ring).take(4 * MOST_CORNERS).filter_map(|[from, to]| (to - from).try_normalize());
        Self::tightest(ring, ways)
    }

    fn tightest(ring: &[DVec2], ways: impl Iterator<Item = DVec2>) -> Self {
        let all = ways.chain([DVec2::X]).map(|along| Self::along(ring, along));
        let best = all.min_by(|a, b| a.area().total_cmp(&b.area())).expect("there is always x");
        if best.size.x >= best.size.y { best } else { Self::along(ring, best.along.perp()) }
    }

    pub fn along(ring: &[DVec2], along: DVec2) -> Self {
        let axes = Self { centre: ring[0], along, size: DVec2::ZERO };
        let [low, high] = polygon::extremes(&Vec::from_iter(ring.iter().map(|&at| axes.own(at))));
        Self { centre: axes.at(low.midpoint(high)), along, size: high - low }
    }

    pub fn area(&self) -> f64 {
        self.size.element_product()
    }

    pub fn own(&self, at: DVec2) -> DVec2 {
        DVec2::new(self.along.dot(at - self.centre), self.along.perp_dot(at - self.centre))
    }

    pub fn at(&self, own: DVec2) -> DVec2 {
        self.centre + self.along.rotate(own)
    }

    pub fn ring(&self) -> Vec<DVec2> {
        polygon::rectangle(-self.size / 2.0, self.size / 2.0).into_iter().rev().map(|own| self.at(own)).collect()
    }

    /// With the same middle and proportions.
    pub fn of_area(self, area: f64) -> Self {
        Self { size: self.size * (area / self.area()).sqrt(), ..self }
    }
}

/// With few corners, and square ones if it was traced from pixels.
pub(super) fn tidied(ring: &[DVec2]) -> Vec<DVec2> {
    if is_ragged(ring) {
        return squared(ring);
    }
    // Dropping points one by one is slow on thousands.
    let mut ring = Vec::from_iter(ring.iter().copied().step_by(ring.len().div_ceil(500)));
    for tolerance in (0..12).map(|round| STRAIGHT * f64::from(1 << round)) {
        ring = without_bulges(ring, tolerance);
        if ring.len() <= MOST_CORNERS {
            break;
        }
    }
    ring
}

/// Its edges are short, and turn inward nearly as often as outward.
fn is_ragged(ring: &[DVec2]) -> bool {
    let steps = Vec::from_iter(polygon::edges(ring).map(|[from, to]| to - from));
    let inward = polygon::edges(&steps).filter(|[a, b]| a.perp_dot(*b) > 0.2 * a.length() * b.length()).count();
    let short = steps.iter().filter(|step| step.length() < 1.1).count();
    inward >= 4 && 4 * inward >= ring.len() && 2 * short > ring.len()
}

fn squared(ring: &[DVec2]) -> Vec<DVec2> {
    let way = |step: u8| <[f64; 2]>::from(libm::sincos(f64::from(step).to_radians())).into();
    let (oblong, wanted) = (OrientedRect::tightest(ring, (0..90).map(way)), -polygon::area(ring));
    let counts = (oblong.size / SQUARE).round().clamp(DVec2::ONE, DVec2::splat(8.0));
    let own = |at: DVec2| (at / counts - 0.5) * oblong.size;
    let cells = itertools::iproduct!(0..counts.x as u8, 0..counts.y as u8).map(|(x, y)| DVec2::new(x.into(), y.into()));
    let inside = cells.filter(|&cell| polygon::contains(ring, oblong.at(own(cell + 0.5))));
    let squares = Vec::from_iter(inside.map(|cell| polygon::rectangle(cell, cell + 1.0).into_vec()));
    let Some(union) = mended(&squares).into_iter().next().filter(|_| wanted < 0.72 * oblong.area()) else {
        return oblong.of_area(wanted).ring();
    };
    without_bulges(union[0].iter().map(|&at| oblong.at(own(at))).collect(), STRAIGHT)
}
