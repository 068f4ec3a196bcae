//! Which bars make up each thing that a person would call a building. It may be several islands, or part of one.

use super::{BuildingKind, Buildings, Frame, Island, Names};
use crate::support::bounds::Bounds;
use glam::{DVec2, Vec3Swizzles};
use std::{ops::Range, sync::Arc};

/// One building or, in a city, a few hundred that are an island each.
#[derive(Clone)]
pub(crate) struct Lot {
    pub kind: BuildingKind,
    /// By id.
    pub bars: Range<u32>,
    /// The first bar of the frame that it came in. None of its islands begins before that.
    pub frame: u32,
    /// The corners of that frame, as seen from above.
    pub corners: [[f64; 2]; 2],
    /// From its first bar on.
    pub names: Arc<Names>,
}

/// One building.
pub(crate) struct BuildingSite {
    pub bars: Range<u32>,
    pub islands: Range<usize>,
}

impl Lot {
    /// With the frame's own ids.
    pub fn of_frame(frame: &Frame, bounds: Bounds) -> Vec<Self> {
        let lot = |kind, bars: Range<u32>| Self {
            kind,
            names: frame.names.of(bars.clone()).into(),
            bars,
            frame: 0,
            corners: [bounds.low, bounds.high].map(|at| at.xz().into()),
        };
        match frame.buildings {
            _ if frame.members.is_empty() => Vec::new(),
            Buildings::Whole(kind) => vec![lot(kind, 0..frame.members.len() as u32)],
            Buildings::Several(kind, ref runs) => runs.iter().map(|bars| lot(kind, bars.clone())).collect(),
        }
    }

    /// That of a bar, among `lots` that are in order.
    pub fn find(lots: &[Self], bar: u32) -> Option<&Self> {
        lots.get(lots.partition_point(|lot| lot.bars.end <= bar)).filter(|lot| lot.bars.contains(&bar))
    }

    pub fn shift(&mut self, by: u32) {
        (self.bars, self.frame) = (self.bars.start + by..self.bars.end + by, self.frame + by);
    }

    /// Whether `lots` could be those of a model: in order, and none of them empty.
    pub fn are_sound(lots: &[Self]) -> bool {
        let is_sound = |lot: &Self| lot.frame <= lot.bars.start && !lot.bars.is_empty();
        lots.iter().all(is_sound) && lots.is_sorted_by(|a, b| a.bars.end <= b.bars.start)
    }

    pub fn is_within(&self, distance: f64, of: DVec2) -> bool {
        of.max(self.corners[0].into()).min(self.corners[1].into()).distance_squared(of) <= distance * distance
    }

    /// Its buildings, among a model's `islands`.
    pub fn sites<'a>(&self, islands: &'a [Island]) -> impl ExactSizeIterator<Item = BuildingSite> + use<'a> {
        let from = |id| islands.partition_point(|island| island.id() < id);
        let (own, bars) = (from(self.frame)..from(self.bars.end), self.bars.clone());
        let by_island = self.kind == BuildingKind::CityTower;
        (0..if by_island { own.len() } else { own.len().min(1) }).map(move |index| {
            if !by_island {
                return BuildingSite { bars: bars.clone(), islands: own.clone() };
            }
            let (index, island) = (own.start + index, &islands[own.start + index]);
            BuildingSite { bars: island.id()..island.bar_ids.get(island.bars() - 1) + 1, islands: index..index + 1 }
        })
    }
}

impl BuildingSite {
    /// The numbers of its bars within one of its islands.
    pub fn bars_in(&self, island: &Island) -> Range<usize> {
        let [start, end] = [self.bars.start, self.bars.end].map(|id| island.bar_ids.count_below(id, island.bars()));
        start..end
    }

    /// The box around it at the start.
    pub fn bounds(&self, islands: &[Island]) -> Bounds {
        Bounds::around(islands[self.islands.clone()].iter().flat_map(|island| {
            let ends = self.bars_in(island).flat_map(|bar| island.topology.ends[bar]);
            ends.map(|end| island.to_world(island.start[end as usize]))
        }))
    }
}
