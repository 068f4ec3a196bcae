//! A model as a house: its envelope, and its surface cut along the tiles of that.

use super::{
    Sewing,
    clip::ClippedPolygon,
    depth_views::DepthViews,
    rooms::{self, STOREY},
    sides::{self, Grid, RELIEF},
    solids::block_around,
    soup::{MeshTriangle, Samples, TriangleSoup, cell_of, cuts},
};
use crate::{
    Error, Result,
    model::{
        Building, Style,
        fitting::{Envelope, FittedBody},
    },
    scene::{House, Roof, plan_of},
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// In metres: a tile's width in a house of the usual size, and how far from a tile its trim may lie.
const BAY: f64 = 1.5;
const TRIM: f64 = 0.75;
/// What is lower than this stays on the ground, and so does a deck or a step that is lower than this.
const GROUNDED: [f64; 2] = [0.12, 1.0];
const LOWEST_HOUSE: f64 = 1.5;
/// In m². A smaller lump goes with the nearest tile.
const LEAST_LUMP: f64 = 0.2;

/// Sorts scraps by their places among the listed parts: what never moves, the tiles, and then the lumps.
struct Cutter {
    grids: Vec<Grid>,
    /// By grid: the place of its first tile.
    firsts: Vec<usize>,
    /// Along x, y and z: the grid that the rest is cut along.
    cells: [Vec<f64>; 3],
    /// Each with its place, and whether it is the face of a sheet.
    sorted: Vec<(usize, ClippedPolygon, bool)>,
    strays: BTreeMap<[usize; 3], Vec<ClippedPolygon>>,
}

pub(super) fn fit(figure: TriangleSoup, warning: &mut Option<String>) -> Result<(FittedBody, Sewing)> {
    let bounds = figure.bounds();
    let (building, bay) =
        (building(&figure, bounds)?, BAY.max((bounds.size().x * bounds.size().z).sqrt().max(bounds.size().y) / 14.0));
    let samples = figure.samples(0.07, 250_000);
    let sight = DepthViews::new(&samples);
    let outside = Samples { all: samples.all.iter().filter_map(|it| sight.outside(it)).collect(), ..samples };
    let mut grids = sides::find(&outside, bay);
    grids.retain(|grid| grid.top() > if grid.side.is_roof() { (0.5 * bounds.high.y).min(1.8) } else { 0.3 });
    if grids.is_empty() {
        return Err(Error::input("it has no flat walls or roof for a house to be fitted to; give it another role"));
    }
    let rooms = rooms::find(&sight, bounds);
    *warning = (!grids.iter().any(|grid| grid.side.is_roof()))
        .then(|| "it has no roof, so it is framed as walls alone".into());

    let mut cutter = Cutter::new(grids, bounds, bay);
    figure.0.iter().for_each(|facet| cutter.cut(facet));
    let lumps = cutter.gather_lumps();
    let indoors = lumps.iter().filter(|it| {
        sight.is_walled(it.centre.into(), TRIM) && it.sides[0] * it.sides[1] > 2.0 && it.centre[1] < STOREY
    });
    let (has_interior, sides) = (indoors.count() > 4, cutter.grids.into_iter().map(|grid| grid.side).collect());
    let sewing: Sewing = Box::new(move |skin_builder| {
        for (place, scrap, is_backed) in cutter.sorted {
            if is_backed {
                skin_builder.attach_backed(skin_builder.listed[place], &scrap)
            } else {
                skin_builder.attach(skin_builder.listed[place], &scrap)
            }
        }
    });
    Ok((FittedBody::House(building, Envelope { bay, sides, lumps, rooms, has_interior }), sewing))
}

fn building(figure: &TriangleSoup, bounds @ Bounds { low, high }: Bounds) -> Result<Building> {
    let refusal = |cause: String| {
        Error::input(format!("it cannot be a house, as {cause}; set `scale` or `height`, or give it another role"))
    };
    if high.y < LOWEST_HOUSE || high.y > 300.0 {
        return Err(refusal(format!("it is {:.2} m tall", bounds.size().y)));
    }
    let plan = plan_of(&[[low.x, low.z], [low.x, high.z], [high.x, high.z], [high.x, low.z]]);
    let plan = plan.map_err(|_| refusal(format!("it is {:.2} by {:.2} m", bounds.size().x, bounds.size().z)))?;
    let House { pitch, roof_joints, sheathing, .. } = House::default();
    Ok(Building {
        style: Style::House,
        plan: plan.iter().map(DVec2::to_array).collect(),
        drop: 0.0,
        storeys: (high.y / STOREY - 0.5).clamp(1.0, 3.0) as u8,
        roof: Roof::Hip,
        has_ridge_along_x: false,
        pitch,
        roof_joints,
        sheathing,
        is_brick: false,
        has_garage: false,
        is_anchored: Some(true),
        colour: figure.colour(|normal| normal.y.abs() < 0.35),
        roof_colour: figure.colour(|normal| (0.35..0.99).contains(&normal.y.abs())).map(|part| part.max(0.2)),
    })
}

impl Cutter {
    fn new(grids: Vec<Grid>, bounds: Bounds, bay: f64) -> Self {
        let firsts =
            grids.iter().scan(1, |next, grid| Some(std::mem::replace(next, *next + grid.side.tiles.len()))).collect();
        let cells = [0, 1, 2].map(|axis| cuts([bounds.low[axis], bounds.high[axis]], 1.4 * bay));
        Self { grids, firsts, cells, sorted: Vec::new(), strays: BTreeMap::new() }
    }

    /// The grid that a scrap lies along, or else nearest to, with the tile there.
    fn home(&self, scrap: &ClippedPolygon, normal: DVec3, reach: f64) -> Option<(usize, usize)> {
        let score = |(index, grid): (usize, &Grid)| {
            scrap.places().all(|at| grid.height_of(at).abs() < reach).then_some(())?;
            let (distance, tile) = grid.tile_near(scrap.centre()).filter(|it| it.0 < reach)?;
            Some((distance + 2.0 * RELIEF * (1.0 - normal.dot(grid.side.normal.into()).abs()), index, tile))
        };
        let best = self.grids.iter().enumerate().filter_map(score).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, grid, tile)| (grid, tile))
    }

    fn cut(&mut self, facet: &MeshTriangle) {
        let (whole, (normal, _)) = (ClippedPolygon::from(facet), facet.facing());
        if whole.bounds().high.y < GROUNDED[usize::from(normal.y.abs() > 0.9)] {
            return self.sorted.push((0, whole, false));
        }
        for rest in self.cut_along_side(whole, normal) {
            let grid = [0, 1, 2].map(|axis| (DVec3::AXES[axis], &self.cells[axis][..]));
            let bits = rest.diced(DVec3::ZERO, &grid);
            for stray in Vec::from_iter(bits.into_iter().flat_map(|bit| self.cut_along_side(bit, normal))) {
                let cell = [0, 1, 2].map(|axis| cell_of(&self.cells[axis], stray.centre()[axis]));
                self.strays.entry(cell).or_default().push(stray);
            }
        }
    }

    /// Returns what finds no tile.
    fn cut_along_side(&mut self, scrap: ClippedPolygon, normal: DVec3) -> Vec<ClippedPolygon> {
        let Some((index, _)) = self.home(&scrap, normal, TRIM) else { return vec![scrap] };
        let (grid, mut rest) = (&self.grids[index], Vec::new());
        let is_flush = normal.dot(grid.side.normal.into()).abs() > 0.85;
        // What lies under a roof is its soffit, which has a look of its own.
        let depths = if grid.side.is_roof() { -0.05..0.08 } else { -RELIEF..0.04 };
        for slice in scrap.diced(grid.side.origin.into(), &[0, 1].map(|axis| (grid.axes[axis], &grid.cuts[axis][..]))) {
            match grid.tile_near(slice.centre()).filter(|it| it.0 < TRIM) {
                Some((_, tile)) => {
                    let is_solid = grid.side.is_roof() || grid.side.tiles[tile].is_solid();
                    let is_backed = is_flush && is_solid && depths.contains(&grid.height_of(slice.centre()));
                    self.sorted.push((self.firsts[index] + tile, slice, is_backed));
                }
                None => rest.push(slice),
            }
        }
        rest
    }

    fn gather_lumps(&mut self) -> Vec<crate::model::fitting::Block> {
        let (first, mut lumps) = (1 + self.grids.iter().map(|grid| grid.side.tiles.len()).sum::<usize>(), Vec::new());
        for scraps in std::mem::take(&mut self.strays).into_values() {
            let block = block_around(Bounds::around(scraps.iter().flat_map(ClippedPolygon::places)));
            let home =
                self.home(&scraps[0], DVec3::ZERO, 3.0 * TRIM).filter(|_| block.sides[0] * block.sides[1] < LEAST_LUMP);
            let place = home.map_or(first + lumps.len(), |(grid, tile)| self.firsts[grid] + tile);
            lumps.extend(home.is_none().then_some(block));
            self.sorted.extend(scraps.into_iter().map(|scrap| (place, scrap, false)));
        }
        lumps
    }
}
