//! The structure that has been fitted to an imported model, in that model's own axes.
//!
//! These are parts of a [`Design`](super::Design), and so a file format: their fields and order must never change.

use super::{
    Building, BuildingKind,
    design::{are_near, within},
};
use crate::{scene::Species, support::polygon};
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fitting {
    pub body: FittedBody,
    /// Of the model.
    pub size: [f64; 3],
    /// sRGB, for whoever does not draw its skin.
    pub colour: [f64; 3],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum FittedBody {
    /// The building's plan is the rectangle around the envelope.
    House(Building, Envelope),
    /// Each limb by its base and its tip.
    Tree {
        species: Species,
        limbs: Vec<[[f64; 3]; 2]>,
    },
    Fence(Vec<Bay>),
    Prop {
        blocks: Vec<Block>,
        mass: f64,
    },
    /// With no blocks, it is a part of the ground.
    Fixed(Vec<Block>),
    /// The glue's strength is in pascals.
    Pieces {
        pieces: Vec<Glued>,
        glue: f64,
    },
}

/// The outside of a house.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Envelope {
    /// About how wide a panel is.
    pub bay: f64,
    pub sides: Vec<Side>,
    /// What is on no side, such as chimneys and furniture.
    pub lumps: Vec<Block>,
    pub rooms: Vec<Room>,
    /// Whether the model has inner walls of its own.
    pub has_interior: bool,
}

/// A flat wall, or one slope of a roof.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Side {
    pub origin: [f64; 3],
    /// Outward.
    pub normal: [f64; 3],
    pub tiles: Vec<SideTile>,
}

/// What a side has in one cell of its grid.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SideTile {
    /// Its column and its row.
    pub cell: [u16; 2],
    /// Convex and counter-clockwise, in its side's [axes](Side::axes).
    pub outline: Vec<[f64; 2]>,
    /// The share of that which is no gap.
    pub solidity: f64,
}

/// A box that lies wholly indoors.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Room {
    /// As x and z.
    pub corners: [[f64; 2]; 2],
    pub storeys: u8,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bay {
    pub feet: [[f64; 3]; 2],
    pub height: f64,
    pub solidity: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub centre: [f64; 3],
    pub rotation: [f64; 4],
    pub sides: [f64; 3],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glued {
    pub block: Block,
    pub mass: f64,
    /// In m²: its drag area, and its joint with what it stands on.
    pub drag: f64,
    pub joint: f64,
    /// Earlier pieces, with the one that bears most of it first. With none, it stands on the ground.
    pub supports: Vec<u32>,
}

impl Side {
    pub fn is_roof(&self) -> bool {
        self.normal[1] > 0.35
    }

    /// Level, and then up its slope.
    pub fn axes(&self) -> [DVec3; 2] {
        let normal = DVec3::from(self.normal);
        let level = Some(DVec3::Y.cross(normal)).filter(|way| way.length() > 0.03);
        let along = level.unwrap_or(DVec3::X.reject_from(normal)).normalize();
        [along, normal.cross(along)]
    }

    fn is_sound(&self) -> bool {
        let is_tile = |tile: &SideTile| {
            let outline = Vec::from_iter(tile.outline.iter().copied().map(DVec2::from));
            within(tile.outline.as_flattened(), -1e3, 1e3)
                && polygon::area(&outline) > 0.01
                && within(&[tile.solidity], 0.01, 1.0)
        };
        within(&self.origin, -1e3, 1e3) && DVec3::from(self.normal).is_normalized() && self.tiles.iter().all(is_tile)
    }
}

impl SideTile {
    /// As against a railing, or the posts of a porch.
    pub fn is_solid(&self) -> bool {
        self.solidity > 0.55
    }
}

impl Block {
    fn is_sound(&self) -> bool {
        are_near(&self.centre) && DQuat::from_array(self.rotation).is_normalized() && within(&self.sides, 1e-3, 1e8)
    }
}

impl Fitting {
    pub fn kind(&self) -> BuildingKind {
        match self.body {
            FittedBody::House(..) => BuildingKind::House,
            FittedBody::Tree { .. } => BuildingKind::Tree,
            FittedBody::Fence(_) => BuildingKind::Fence,
            FittedBody::Prop { .. } => BuildingKind::Prop,
            FittedBody::Fixed(_) => BuildingKind::Fixed,
            FittedBody::Pieces { .. } => BuildingKind::Pieces,
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let is_sound = match &self.body {
            FittedBody::House(building, envelope) => building.is_sound() && envelope.is_sound(),
            FittedBody::Tree { limbs, .. } => {
                let is_limb =
                    |&[base, tip]: &[[f64; 3]; 2]| within(&[DVec3::from(base).distance(tip.into())], 1e-3, 1e3);
                within(&[self.size[1]], 0.1, 200.0)
                    && are_near(limbs.as_flattened().as_flattened())
                    && limbs.iter().all(is_limb)
            }
            FittedBody::Fence(bays) => bays.iter().all(|&Bay { feet, height, solidity }| {
                let span = (DVec3::from(feet[1]) - DVec3::from(feet[0])).with_y(0.0).length();
                are_near(feet.as_flattened()) && within(&[span, height], 0.05, 100.0) && within(&[solidity], 0.01, 1.0)
            }),
            FittedBody::Prop { blocks, mass } => {
                !blocks.is_empty() && blocks.iter().all(Block::is_sound) && within(&[*mass], 1e-3, 1e12)
            }
            FittedBody::Fixed(blocks) => blocks.iter().all(Block::is_sound),
            FittedBody::Pieces { pieces, glue } => {
                let is_piece = |(index, it): (u32, &Glued)| {
                    it.block.is_sound()
                        && within(&[it.mass, it.drag, it.joint], 1e-9, 1e15)
                        && it.supports.iter().all(|&other| other < index)
                };
                within(&[*glue], 0.0, 1e12) && (0..).zip(pieces).all(is_piece)
            }
        };
        is_sound && within(&self.size, 0.0, 1e8) && within(&self.colour, 0.0, 1.0)
    }
}

impl Envelope {
    fn is_sound(&self) -> bool {
        let is_room = |&Room { corners: [low, high], storeys }: &Room| {
            within(&low, -1e3, 1e3)
                && within(&[high[0] - low[0], high[1] - low[1]], 1.0, 300.0)
                && (1..=3).contains(&storeys)
        };
        within(&[self.bay], 1.0, 100.0)
            && self.sides.iter().all(Side::is_sound)
            && self.lumps.iter().all(Block::is_sound)
            && self.rooms.iter().all(is_room)
    }
}
