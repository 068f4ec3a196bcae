//! What already stands or lies where, so that more can be fitted in between.

use super::outline::{self, Region};
use crate::support::polygon;
use glam::DVec2;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

/// Boxes, each with its number. What is found comes in the order of those, so that it never depends on the tree.
#[derive(Default)]
pub(super) struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    pub fn add<'a>(&mut self, places: impl IntoIterator<Item = &'a DVec2>) {
        let ([low, high], number) = (polygon::extremes(places), self.0.size());
        self.0.insert(GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), number));
    }

    pub fn near<'a>(&self, places: impl IntoIterator<Item = &'a DVec2>, reach: f64) -> Vec<usize> {
        let [low, high] = polygon::extremes(places);
        let around = AABB::from_corners((low - reach).into(), (high + reach).into());
        let mut found = Vec::from_iter(self.0.locate_in_envelope_intersecting(&around).map(|it| it.data));
        found.sort_unstable();
        found
    }
}

/// One straight stretch of a street, a path or a stream.
#[derive(Clone, Copy)]
struct Lane {
    ends: [DVec2; 2],
    half_width: f64,
    /// Whether a house can front on it.
    is_street: bool,
    /// Whether a drive can cross it.
    is_paved: bool,
}

#[derive(Default)]
pub(super) struct Occupancy {
    regions: (Index, Vec<Region>),
    lanes: (Index, Vec<Lane>),
}

impl Occupancy {
    pub fn take(&mut self, region: Region) {
        self.regions.0.add(&region[0]);
        self.regions.1.push(region);
    }

    pub fn take_line(&mut self, line: &[DVec2], width: f64, is_street: bool, is_paved: bool) {
        for leg in line.windows(2) {
            self.lanes.0.add(&[leg[0].min(leg[1]) - width / 2.0, leg[0].max(leg[1]) + width / 2.0]);
            self.lanes.1.push(Lane { ends: [leg[0], leg[1]], half_width: width / 2.0, is_street, is_paved });
        }
    }

    fn lanes_near(&self, at: DVec2, reach: f64) -> impl Iterator<Item = (&Lane, f64)> {
        let lanes = self.lanes.0.near([&at], reach).into_iter().map(|index| &self.lanes.1[index]);
        lanes.map(move |it| (it, polygon::distance_to_edge(it.ends, at) - it.half_width)).filter(move |it| it.1 < reach)
    }

    /// Whether nothing at all is within `margin`.
    pub fn is_free(&self, at: DVec2, margin: f64) -> bool {
        self.lanes_near(at, margin).next().is_none() && self.is_open(at, margin)
    }

    /// Likewise, but for paving.
    pub fn is_open(&self, at: DVec2, margin: f64) -> bool {
        let is_near = |region: &Region| {
            let mut edges = region.iter().flat_map(|ring| polygon::edges(ring));
            edges.any(|edge| polygon::distance_to_edge(edge, at) < margin) || outline::contains(region, at)
        };
        !self.regions.0.near([&at], margin).into_iter().any(|index| is_near(&self.regions.1[index]))
            && self.lanes_near(at, margin).all(|(lane, _)| lane.is_paved)
    }

    /// The nearest place on a street's edge.
    pub fn nearest_kerb(&self, at: DVec2, reach: f64) -> Option<DVec2> {
        let (lane, gap) = self.lanes_near(at, reach).filter(|it| it.0.is_street).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(at + (polygon::nearest_on_edge(lane.ends, at) - at).normalize_or_zero() * gap.max(0.0))
    }
}
