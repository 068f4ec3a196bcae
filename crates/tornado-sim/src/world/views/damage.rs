//! What has become of each building.

use crate::{
    model::{BuildingKind, MapFeature},
    scene::LatLon,
    support::bounds::Bounds,
};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range, sync::Arc};

/// How badly a building is damaged, from the least to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DamageState {
    /// No joint has split, and it has its shape and its place.
    Intact,
    /// Some joint has split, or some of it has folded, toppled or been carried off.
    Damaged,
    /// A twentieth of its roof sheets are gone.
    RoofSheetsLost,
    /// Half of its roof trusses are gone or, if it has none, half of its roof sheets.
    RoofGone,
    /// Half of its outer walls are gone.
    OuterWallsDown,
    /// Nine tenths of its walls are gone, the inner ones included.
    AllWallsDown,
    /// It has no walls, and half of its frame is gone, by more than swaying.
    Collapsed,
}

impl DamageState {
    /// Every state, from the least to the worst.
    pub const ALL: &[Self] = &[
        Self::Intact,
        Self::Damaged,
        Self::RoofSheetsLost,
        Self::RoofGone,
        Self::OuterWallsDown,
        Self::AllWallsDown,
        Self::Collapsed,
    ];
}

impl fmt::Display for DamageState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Intact => "intact",
            Self::Damaged => "damaged",
            Self::RoofSheetsLost => "roof-sheets-lost",
            Self::RoofGone => "roof-gone",
            Self::OuterWallsDown => "outer-walls-down",
            Self::AllWallsDown => "all-walls-down",
            Self::Collapsed => "collapsed",
        })
    }
}

/// One building's damage. Shares run from 0 to 1, and are `None` for a part that it does not have.
///
/// A part is gone when its middle is over a metre from where it started, or a third of the size of a smaller structure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildingDamage {
    /// The ids of its bars. The first of them names it for as long as the world lasts.
    pub bars: Range<u32>,
    /// What it is.
    pub kind: BuildingKind,
    /// The middle of where it stood, as `[x, z]` in metres.
    pub position: [f64; 2],
    /// How far it reached along x, y and z, in metres.
    pub size: [f64; 3],
    /// The highest 3-second mean of the level wind 10 m above `position`, in m/s. Only `vortex` and `straight` winds have a
    /// speed, so this is `None` until one reaches it.
    pub peak_gust: Option<f32>,
    /// The worst state that it has reached. It counts as having passed through the lesser ones.
    pub state: DamageState,
    /// The share of its bars that have split from a joint, leaving out fasteners and hidden braces.
    pub bars_broken: f32,
    /// The share of its frame that is gone, leaving out the roof's.
    pub frame_gone: Option<f32>,
    /// The share of its roof sheets that are gone.
    pub roof_sheets_gone: Option<f32>,
    /// The share of its roof trusses that are gone or, if it has none, of its roof sheets.
    pub roof_gone: Option<f32>,
    /// The share of its outer walls that are gone.
    pub outer_walls_gone: Option<f32>,
    /// The share of all its walls that are gone.
    pub walls_gone: Option<f32>,
    /// How many [impacts](crate::World::impacts) it has taken from bodies and from other buildings' debris, where it stood.
    pub hits: u32,
    /// The [`id`](crate::scene::Structure::id) of the structure that built it, or its own on a map.
    pub id: Option<String>,
    /// Its name, if it is one of a model's [objects](crate::World::model_objects) or has one on a map.
    pub name: Option<String>,
    /// Its degree of damage on the Enhanced Fujita scale, and 0 if it is untouched. What the scale does not describe gets
    /// at most 1, and a car or a [fixed](BuildingKind::Fixed) thing has none.
    pub degree: Option<u8>,
    /// How far it has moved over the ground as a whole, in metres. This is 0 while it is anchored.
    pub moved: f64,
    /// Which way a tree, a pole or a tower has fallen, in compass degrees: 0 is north (−z), and 90 east (+x).
    pub fell_toward: Option<f64>,
    /// Where `position` is on the Earth, if the scene has an [`origin`](crate::Scene::origin).
    pub place: Option<LatLon>,
    /// What a map says of it.
    pub feature: Option<Arc<MapFeature>>,
}

/// In compass degrees.
pub(super) fn bearing(way: DVec2) -> f64 {
    libm::atan2(way.x, -way.y).to_degrees().rem_euclid(360.0)
}

impl BuildingDamage {
    /// With the shares that an assembly of its kind has.
    pub(super) fn intact(bars: Range<u32>, kind: BuildingKind, position: DVec2, bounds: Bounds) -> Self {
        let of_shell =
            matches!(kind, BuildingKind::House | BuildingKind::Barn | BuildingKind::MobileHome).then_some(0.0);
        Self {
            bars,
            kind,
            position: position.into(),
            size: bounds.size().into(),
            peak_gust: None,
            state: DamageState::Intact,
            bars_broken: 0.0,
            frame_gone: Some(0.0),
            roof_sheets_gone: of_shell,
            roof_gone: of_shell,
            outer_walls_gone: of_shell,
            walls_gone: of_shell,
            hits: 0,
            id: None,
            name: None,
            degree: (!kind.is_prop() && kind != BuildingKind::Fixed).then_some(0),
            moved: 0.0,
            fell_toward: None,
            place: None,
            feature: None,
        }
    }

    /// For a building of bars, which has fewer ways to fail than the scale lists.
    pub(super) fn degree_by_state(&self) -> u8 {
        let degrees = match self.kind {
            BuildingKind::House => [0, 1, 4, 6, 7, 9, 9],
            BuildingKind::Barn => [0, 1, 2, 5, 6, 8, 8],
            BuildingKind::Tower => [0, 1, 1, 1, 1, 1, 6],
            _ => [0, 1, 1, 1, 1, 1, 1],
        };
        degrees[self.state as usize]
    }

    /// Whether a building with its parts can be in this state. A tower has no roof to lose.
    pub fn can_reach(&self, state: DamageState) -> bool {
        self.measure(state).is_some()
    }

    /// The share that decides a state, and the least that it must be.
    fn measure(&self, state: DamageState) -> Option<(f32, f32)> {
        let (share, least) = match state {
            DamageState::Intact | DamageState::Damaged => (Some(0.0), 0.0),
            DamageState::RoofSheetsLost => (self.roof_sheets_gone, 0.05),
            DamageState::RoofGone => (self.roof_gone, 0.5),
            DamageState::OuterWallsDown => (self.outer_walls_gone, 0.5),
            DamageState::AllWallsDown => (self.walls_gone, 0.9),
            DamageState::Collapsed => (self.frame_gone.filter(|_| self.walls_gone.is_none()), 0.5),
        };
        Some((share?, least))
    }

    pub(super) fn worst_state(&self, has_fallen: bool) -> DamageState {
        let holds = |&state: &DamageState| self.measure(state).is_some_and(|(share, least)| share >= least);
        let states = DamageState::ALL.iter().copied().filter(|&state| state != DamageState::Collapsed || has_fallen);
        states.rev().find(holds).unwrap_or(DamageState::Damaged)
    }
}
