//! The kinds of building.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What sort of building something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BuildingKind {
    /// A timber house.
    House,
    /// A barn.
    Barn,
    /// A transmission tower.
    Tower,
    /// One of a `city`'s towers.
    CityTower,
    /// The whole of a table, a mesh, a lattice or the sample's town.
    Structure,
    /// A mobile home.
    MobileHome,
    /// A tree.
    Tree,
    /// A wooden power pole, with the wires to the next.
    Pole,
    /// A fence.
    Fence,
    /// A parked car.
    Car,
    /// A model that is one rigid body.
    Prop,
    /// A model that never moves, or a building on a map that is not modelled. Its damage is not assessed.
    Fixed,
    /// A model whose own pieces are glued together.
    Pieces,
}

impl BuildingKind {
    /// Whether it only moves as a whole.
    pub(crate) fn is_prop(self) -> bool {
        matches!(self, Self::Car | Self::Prop)
    }
}

impl fmt::Display for BuildingKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::House => "house",
            Self::Barn => "barn",
            Self::Tower => "tower",
            Self::CityTower => "city-tower",
            Self::Structure => "structure",
            Self::MobileHome => "mobile-home",
            Self::Tree => "tree",
            Self::Pole => "pole",
            Self::Fence => "fence",
            Self::Car => "car",
            Self::Prop => "prop",
            Self::Fixed => "fixed",
            Self::Pieces => "pieces",
        })
    }
}
