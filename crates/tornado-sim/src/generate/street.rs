//! Designs for trees, poles, fences, cars and streets.

use super::{
    Context, Generator, SizeEstimate,
    site::{Site, yaw_of},
};
use crate::{
    Files,
    assemble::wire_ends,
    model::{Design, DesignKind, Strip},
    scene::{Car, Fence, Paving, Pole, Species, Street, Tree, length_of},
};
use glam::DVec2;

/// In metres: about a fence's bay, and the longest step along a street.
const BAY: f64 = 2.4;
const STEP: f64 = 4.0;
/// So many steps make one assembly, which is drawn or left out as one.
const STRETCH: usize = 24;
/// In metres: a kerb's width, where a footway starts and ends beyond it, and how far paving lies above uneven ground.
const KERB: f64 = 0.3;
const FOOTWAY: [f64; 2] = [1.5, 2.9];
const CLEARANCE: f64 = 0.08;
const CAR_COLOURS: [[f64; 3]; 7] = [
    [0.92, 0.92, 0.92],
    [0.66, 0.68, 0.7],
    [0.14, 0.15, 0.17],
    [0.66, 0.1, 0.1],
    [0.13, 0.26, 0.55],
    [0.38, 0.4, 0.42],
    [0.2, 0.38, 0.3],
];

/// The places along a line that cut each of its legs into parts of at most `size`.
pub(super) fn subdivided(points: &[DVec2], size: f64) -> Vec<DVec2> {
    let mut places = points[..1].to_vec();
    for &to in &points[1..] {
        let from = places[places.len() - 1];
        let count = if from.distance(to) < 0.05 { 0.0 } else { (from.distance(to) / size).ceil() };
        places.extend((1..=count as u32).map(|step| from.lerp(to, f64::from(step) / count)));
    }
    places
}

/// The way that a line goes at one of its places.
fn tangent(points: &[DVec2], index: usize) -> DVec2 {
    let toward = |other: usize| (points[other] - points[index]).normalize_or_zero();
    (toward((index + 1).min(points.len() - 1)) - toward(index.saturating_sub(1))).normalize_or(DVec2::X)
}

/// Chaikin's cutting of corners, by no more than `most` metres.
fn rounded(points: Vec<DVec2>, most: f64) -> Vec<DVec2> {
    let cut = |own: DVec2, other: DVec2| own + ((other - own) / 4.0).clamp_length_max(most);
    let inner = points.windows(3).flat_map(|three| [cut(three[1], three[0]), cut(three[1], three[2])]);
    [points[0]].into_iter().chain(inner).chain([points[points.len() - 1]]).collect()
}

fn places(points: &[[f64; 2]]) -> Vec<DVec2> {
    points.iter().copied().map(DVec2::from).collect()
}

impl Site<'_> {
    pub(super) fn tree(&mut self, &Tree { species, height }: &Tree) -> Design {
        let height = height.unwrap_or(if species == Species::Softwood { 17.0 } else { 14.0 });
        self.design(DesignKind::Tree { species, height })
    }

    pub(super) fn car(&mut self, &Car { body, colour }: &Car) -> Design {
        let colour = colour.unwrap_or(CAR_COLOURS[self.random.below(CAR_COLOURS.len())]);
        let slope =
            [DVec2::X * 1.5, DVec2::Y * 0.8].map(|way| (self.level(way) - self.level(-way)) / (2.0 * way.length()));
        self.design(DesignKind::Car { body, colour, slope })
    }

    /// A pole at each place, with its crossarm across the line.
    pub(super) fn poles(&mut self, places: &[DVec2], height: f64) -> Vec<Design> {
        let sites =
            Vec::from_iter((0..places.len()).map(|index| self.at(places[index], yaw_of(tangent(places, index)))));
        let design = |(index, mut site): (usize, Self)| {
            let wires = sites.get(index + 1).map(|next| wire_ends(height).map(|end| site.adopt(next, end).into()));
            site.design(DesignKind::Pole { height, wires })
        };
        sites.iter().copied().enumerate().map(design).collect()
    }

    pub(super) fn fence(&mut self, line: &[DVec2], height: f64, colour: [f64; 3]) -> Option<Design> {
        let mut site = self.at(line[0], 0.0);
        let posts = Vec::from_iter(subdivided(line, BAY).into_iter().map(|post| site.foot(post - line[0]).into()));
        (posts.len() > 1).then(|| site.design(DesignKind::Fence { posts, height, colour }))
    }

    /// Paving that overlaps lies in the order of `layer`s, and then of its kinds.
    pub(super) fn street(&mut self, line: &[DVec2], width: f64, paving: Paving, layer: f64) -> Vec<Design> {
        let (line, half, mut start) =
            (subdivided(line, if self.is_uneven() { STEP / 2.0 } else { STEP }), width / 2.0, 0.0);
        let height = if matches!(paving, Paving::Town | Paving::Asphalt) { 0.012 } else { 0.006 };
        let mut bands = vec![(false, [half, -half], height)];
        for side in [-1.0, 1.0].into_iter().filter(|_| paving == Paving::Town) {
            let outward = |[near, far]: [f64; 2]| {
                if side > 0.0 { [half + far, half + near] } else { [-half - near, -half - far] }
            };
            bands.extend([(true, outward([0.0, KERB]), 0.009), (true, outward(FOOTWAY), 0.003)]);
        }
        let stretch = |first: usize| {
            let (mut site, own) = (self.at(line[first], 0.0), first..line.len().min(first + STRETCH + 1));
            let strip = |&(is_border, edges, height): &(bool, [f64; 2], f64)| {
                let lift = if site.is_uneven() { CLEARANCE + 3.0 * (height + layer) } else { height + layer };
                let edge = |index: usize, aside: f64| {
                    site.foot(line[index] - line[first] - tangent(&line, index).perp() * aside)
                };
                let rib = |index| edges.map(|aside| (edge(index, aside) + glam::DVec3::Y * lift).into());
                Strip { is_border, start, ribs: own.clone().map(rib).collect() }
            };
            let strips = bands.iter().map(strip).collect();
            start += line[own].windows(2).map(|step| step[0].distance(step[1])).sum::<f64>();
            site.design(DesignKind::Paving { paving, strips })
        };
        (0..line.len() - 1).step_by(STRETCH).map(stretch).collect()
    }
}

impl Generator for &Tree {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(40)
    }

    fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
        vec![Site::of(context).tree(self)]
    }
}

impl Generator for &Car {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(10)
    }

    fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
        vec![Site::of(context).car(self)]
    }
}

impl Generator for &Pole {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(30 * (1 + self.to.len() as u64))
    }

    fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
        Site::of(context).poles(&places(&self.places()), self.height)
    }
}

impl Generator for &Fence {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(2 * self.length.max(length_of(&self.points)) as u64)
    }

    fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
        let straight = [[-self.length / 2.0, 0.0], [self.length / 2.0, 0.0]];
        let line = places(if self.points.is_empty() { &straight } else { &self.points });
        Site::of(context).fence(&line, self.height, self.colour).into_iter().collect()
    }
}

impl Generator for &Street {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(5 * length_of(&self.points) as u64)
    }

    fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
        let line = [12.0, 6.0, 3.0].into_iter().fold(places(&self.points), rounded);
        let mut site = Site::of(context);
        let layer = site.random.between(0.0, 0.0025);
        site.street(&line, self.width, self.paving, layer)
    }
}
