//! Polygons in a plane.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

/// Convex, and counter-clockwise.
pub(crate) type Polygon = SmallVec<[DVec2; 6]>;

pub(crate) fn rectangle(low: DVec2, high: DVec2) -> Polygon {
    smallvec![low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
}

pub(crate) fn edges(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// Positive if the corners go counter-clockwise.
pub(crate) fn area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|[a, b]| (a - corners[0]).perp_dot(b - corners[0])).sum::<f64>() / 2.0
}

pub(crate) fn centroid(corners: &[DVec2]) -> DVec2 {
    let own = edges(corners).map(|edge| edge.map(|end| end - corners[0]));
    corners[0] + own.map(|[a, b]| (a + b) * a.perp_dot(b)).sum::<DVec2>() / (6.0 * area(corners))
}

/// The lowest and the highest corner of the rectangle around some places.
pub(crate) fn extremes<'a>(places: impl IntoIterator<Item = &'a DVec2>) -> [DVec2; 2] {
    places.into_iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
}

/// The part of a convex polygon where `side`, which must be linear, is not negative.
pub(crate) fn clip(corners: &[DVec2], side: impl Fn(DVec2) -> f64) -> Polygon {
    let mut kept = Polygon::new();
    for [from, to] in edges(corners) {
        let (here, there) = (side(from), side(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
    }
    kept
}

/// The parts of some convex polygons that lie within a rectangle.
pub(crate) fn crop(polygons: &[Polygon], low: DVec2, high: DVec2) -> Vec<Polygon> {
    let within = |whole: &Polygon| {
        let between =
            |it: Polygon, axis: usize| clip(&clip(&it, |at| at[axis] - low[axis]), |at| high[axis] - at[axis]);
        (0..2).fold(whole.clone(), between)
    };
    polygons.iter().map(within).filter(|part| area(part) > 1e-5).collect()
}

/// Their parts in each square of a grid that has any. The squares have this side, or a longer one if there would be over `most`.
pub(crate) fn in_squares(polygons: &[Polygon], side: f64, most: f64) -> Vec<Vec<Polygon>> {
    let [low, high] = extremes(polygons.iter().flatten());
    let side = side.max((high - low).max_element() / most.sqrt());
    let counts = ((high - low) / side).ceil().as_uvec2();
    let corner = |x: u32, y: u32| low + DVec2::new(x.into(), y.into()) * side;
    let columns = (0..counts.x).map(|x| (x, crop(polygons, corner(x, 0), corner(x + 1, counts.y))));
    let squares =
        columns.flat_map(|(x, own)| (0..counts.y).map(move |y| crop(&own, corner(x, y), corner(x + 1, y + 1))));
    squares.filter(|parts| !parts.is_empty()).collect()
}

pub(crate) fn counter_clockwise(mut corners: Polygon) -> Polygon {
    if area(&corners) < 0.0 {
        corners.reverse();
    }
    corners
}

/// The values of y at which the outline of any polygon meets the line at this x, in rising order.
pub(crate) fn crossings_at(corners: &[DVec2], x: f64) -> SmallVec<[f64; 4]> {
    let across = edges(corners).filter(|[a, b]| (a.x <= x) != (b.x <= x));
    let mut found: SmallVec<_> = across.map(|[a, b]| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).collect();
    found.sort_by(f64::total_cmp);
    found
}

/// For any polygon.
pub(crate) fn contains(corners: &[DVec2], at: DVec2) -> bool {
    crossings_at(corners, at.x).iter().filter(|&&y| y < at.y).count() % 2 == 1
}

pub(crate) fn is_within([low, high]: [DVec2; 2], at: DVec2) -> bool {
    low.cmple(at).all() && at.cmple(high).all()
}

pub(crate) fn nearest_on_edge([a, b]: [DVec2; 2], at: DVec2) -> DVec2 {
    a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b).max(1e-18)).clamp(0.0, 1.0))
}

pub(crate) fn distance_to_edge(edge: [DVec2; 2], at: DVec2) -> f64 {
    at.distance(nearest_on_edge(edge, at))
}

/// Two edges that are not neighbours, and that cross or come within `gap` of each other.
pub(crate) fn self_crossing(corners: &[DVec2], gap: f64) -> Option<[[DVec2; 2]; 2]> {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let touches = |edge, other: [DVec2; 2]| other.iter().any(|&end| distance_to_edge(edge, end) < gap);
    edges(corners).enumerate().find_map(|(index, edge)| {
        let mut later = edges(corners).take(corners.len() - usize::from(index == 0)).skip(index + 2);
        let other =
            later.find(|&it| straddles(edge, it) && straddles(it, edge) || touches(edge, it) || touches(it, edge))?;
        Some([edge, other])
    })
}
