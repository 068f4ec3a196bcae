//! Finding a building's walls and the slopes of its roof, and dividing them into tiles.

use super::soup::{Sample, Samples, cell_of, clusters, cuts};
use crate::{
    model::fitting::{Side, SideTile},
    support::polygon::{self, Polygon},
};
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// In metres, and as a cosine: how far from a side's plane its surface may lie, and may face.
pub(super) const RELIEF: f64 = 0.22;
const ALIKE: f64 = 0.8;
/// In m²: the least that makes a side, and a tile.
const LEAST: [f64; 2] = [0.8, 0.25];
/// A tile is about so many times as long as it is wide.
const LENGTH: f64 = 1.7;
const MOST_SIDES: usize = 400;

/// A side, with the lines that it is cut along.
pub(super) struct Grid {
    pub side: Side,
    pub axes: [DVec3; 2],
    pub cuts: [Vec<f64>; 2],
    /// By cell: the place of its tile, and that tile's outline.
    tiles: BTreeMap<[usize; 2], (usize, Polygon)>,
}

/// `outside` has its normals outward.
pub(super) fn find(outside: &Samples, bay: f64) -> Vec<Grid> {
    let least = (LEAST[0] / (outside.spacing * outside.spacing)) as usize;
    let mut grids = Vec::new();
    for (side, places) in planes(&outside.all, least) {
        let axes = side.axes();
        let places = Vec::from_iter(places.into_iter().map(|at| in_plane(side.origin.into(), axes, at)));
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        let labels = clusters(places.iter().copied(), 4.0 * outside.spacing);
        labels.into_iter().zip(places).for_each(|(label, at)| patches.entry(label).or_default().push(at));
        let patches = patches.into_values().filter(|places| places.len() > least);
        grids.extend(patches.map(|places| Grid::new(side.clone(), &places, outside.spacing, bay)));
    }
    grids.into_iter().filter(|grid| !grid.tiles.is_empty()).take(MOST_SIDES).collect()
}

fn in_plane(origin: DVec3, axes: [DVec3; 2], at: DVec3) -> DVec2 {
    axes.map(|axis| (at - origin).dot(axis)).into()
}

/// Samples vote for planes. Those with the most votes take their samples first.
fn planes(samples: &[Sample], least: usize) -> Vec<(Side, Vec<DVec3>)> {
    let mut votes = BTreeMap::<_, Vec<usize>>::new();
    for (index, sample) in samples.iter().enumerate() {
        let way = (sample.normal * 5.0).round();
        votes
            .entry((way.as_ivec3().to_array(), (sample.at.dot(way.normalize()) / RELIEF).round() as i32))
            .or_default()
            .push(index);
    }
    let (mut votes, mut is_taken, mut planes) =
        (Vec::from_iter(votes.into_values()), vec![false; samples.len()], Vec::new());
    votes.sort_by_key(|voters| std::cmp::Reverse(voters.len()));
    for voters in votes {
        let mut voters =
            Vec::from_iter(voters.into_iter().filter(|&index| !is_taken[index]).map(|index| samples[index]));
        if voters.len() <= least / 3 || planes.len() == MOST_SIDES {
            continue;
        }
        let normal = voters.iter().map(|it| it.normal).sum::<DVec3>().normalize();
        voters.sort_by(|a, b| a.at.dot(normal).total_cmp(&b.at.dot(normal)));
        let origin = voters[voters.len() / 2].at;
        let is_on = |it: &Sample| it.normal.dot(normal) > ALIKE && (it.at - origin).dot(normal).abs() < RELIEF;
        let own = samples.iter().zip(&mut is_taken).filter(|(it, is_taken)| !**is_taken && is_on(it));
        let places = own.map(|(it, is_taken)| (*is_taken = true, it.at).1).collect();
        planes.push((Side { origin: origin.into(), normal: normal.into(), tiles: Vec::new() }, places));
    }
    planes
}

/// A convex outline around places, each of which stands for a square.
fn outline_around(places: &[DVec2], spacing: f64) -> Polygon {
    let [low, high] = polygon::extremes(places);
    let whole = polygon::rectangle(low - spacing / 4.0, high + spacing / 4.0);
    let slants = itertools::iproduct!([0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.6, 2.8], [-1.0, 1.0], [-1.0, 1.0]);
    let clipped =
        slants.map(|(slope, x, y)| DVec2::new(x * slope, y).normalize()).fold(whole.clone(), |outline, way| {
            let reach = places.iter().map(|at| at.dot(way)).fold(f64::MIN, f64::max) + spacing / 2.0;
            let cuts_much = outline.iter().any(|at| at.dot(way) > reach + spacing);
            if cuts_much { polygon::clip(&outline, |at| reach - at.dot(way)) } else { outline }
        });
    if polygon::area(&clipped) > 0.96 * polygon::area(&whole) { whole } else { clipped }
}

impl Grid {
    fn new(mut side: Side, places: &[DVec2], spacing: f64, bay: f64) -> Self {
        let [low, high] = polygon::extremes(places);
        let cuts = [cuts([low.x, high.x], bay), cuts([low.y, high.y], LENGTH * bay)];
        let (mut cells, mut tiles) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        places
            .iter()
            .for_each(|&at| cells.entry([0, 1].map(|axis| cell_of(&cuts[axis], at[axis]))).or_default().push(at));
        for (cell, places) in cells {
            let (area, outline) = (places.len() as f64 * spacing * spacing, outline_around(&places, spacing));
            let solidity = (area / polygon::area(&outline)).clamp(0.05, 1.0);
            if area.min(polygon::area(&outline)) > LEAST[1] {
                side.tiles.push(SideTile {
                    cell: cell.map(|it| it as u16),
                    outline: outline.iter().map(DVec2::to_array).collect(),
                    solidity,
                });
                tiles.insert(cell, (side.tiles.len() - 1, outline));
            }
        }
        Self { axes: side.axes(), side, cuts, tiles }
    }

    /// How far a place is out in front of it.
    pub fn height_of(&self, at: DVec3) -> f64 {
        (at - DVec3::from(self.side.origin)).dot(self.side.normal.into())
    }

    /// The height of its highest corner.
    pub fn top(&self) -> f64 {
        let corners = self.tiles.values().flat_map(|(_, outline)| outline);
        self.side.origin[1] + corners.map(|at| at.x * self.axes[0].y + at.y * self.axes[1].y).fold(f64::MIN, f64::max)
    }

    /// The distance to a tile that is near a place, and the tile: that of the place's own cell, if there is one.
    pub fn tile_near(&self, at: DVec3) -> Option<(f64, usize)> {
        let own = in_plane(self.side.origin.into(), self.axes, at);
        let [column, row] = [0, 1].map(|axis| cell_of(&self.cuts[axis], own[axis]));
        let measure = |(tile, outline): &(usize, Polygon)| {
            let edges = polygon::edges(outline).map(|edge| polygon::distance_to_edge(edge, own));
            let aside = if polygon::contains(outline, own) { 0.0 } else { edges.fold(f64::MAX, f64::min) };
            (DVec2::new(aside, self.height_of(at)).length(), *tile)
        };
        self.tiles.get(&[column, row]).map(measure).or_else(|| {
            let around = itertools::iproduct!(column.saturating_sub(1)..=column + 1, row.saturating_sub(1)..=row + 1);
            around
                .filter_map(|cell| self.tiles.get(&<[usize; 2]>::from(cell)))
                .map(measure)
                .min_by(|a, b| a.0.total_cmp(&b.0))
        })
    }
}
