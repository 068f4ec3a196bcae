//! What the `physical` solver needs to know of an island, in SI units.

use crate::scene::SolverKind;
use glam::Vec3;

/// A force, in newtons, that nothing reaches.
pub(crate) const UNBREAKABLE: f32 = 1e30;

/// Which solver steps an island, with what that needs to know.
#[derive(Clone)]
pub(crate) enum Dynamics {
    Verlet,
    Physical(Box<Mechanics>),
}

impl Dynamics {
    pub fn kind(&self) -> SolverKind {
        match self {
            Self::Verlet => SolverKind::Verlet,
            Self::Physical(_) => SolverKind::Physical,
        }
    }

    pub fn mechanics(&self) -> Option<&Mechanics> {
        match self {
            Self::Verlet => None,
            Self::Physical(mechanics) => Some(mechanics),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Mechanics {
    /// One for each of the island's bars.
    pub rods: Vec<Rod>,
    /// One for each of its starting points.
    pub lumps: Vec<Lump>,
    pub panels: Vec<Panel>,
    pub pins: Vec<Pin>,
}

impl Mechanics {
    /// Whether the solver can take it for an island with so many points and bars.
    pub fn is_sound(&self, points: usize, bars: usize) -> bool {
        let is_amount = |number: f32| (0.0..=f32::MAX).contains(&number);
        let is_rod = |rod: &Rod| {
            let figures = [rod.stiffness, rod.mass, rod.tension, rod.compression];
            is_amount(rod.drag_area) && figures.into_iter().all(|figure| figure.is_normal() && figure > 0.0)
        };
        let is_panel = |panel: &Panel| {
            (3..=4).contains(&panel.corners.len())
                && panel.corners.iter().all(|&corner| (corner as usize) < points)
                && panel.fasteners.iter().all(|&bar| (bar as usize) < bars)
                && is_amount(panel.area)
                && !matches!(panel.place, Place::Roof { rim } if !rim.is_finite())
        };
        (self.lumps.len(), self.rods.len()) == (points, bars)
            && self.rods.iter().all(is_rod)
            && self.lumps.iter().all(|lump| is_amount(lump.mass) && lump.load.is_finite())
            && self.panels.iter().all(is_panel)
            && self.pins.iter().all(|pin| (pin.bar as usize) < bars && pin.axis.is_finite() && pin.shear > 0.0)
    }

    pub fn memory_bytes(&self) -> usize {
        let lists = self.panels.iter().map(|panel| size_of_val(&*panel.corners) + size_of_val(&*panel.fasteners));
        size_of_val(&*self.rods)
            + size_of_val(&*self.lumps)
            + size_of_val(&*self.panels)
            + size_of_val(&*self.pins)
            + lists.sum::<usize>()
    }
}

/// A bar's mechanics.
#[derive(Clone, Copy)]
pub(crate) struct Rod {
    /// N/m.
    pub stiffness: f32,
    /// Half goes to each end. Never zero.
    pub mass: f32,
    /// The drag coefficient times the area that it shows to a wind across it.
    pub drag_area: f32,
    /// The pull at which it fails, with the joints and the scatter already taken into account.
    pub tension: f32,
    /// Likewise the push, as a positive number.
    pub compression: f32,
    /// Whether the building's panels keep the wind off it.
    pub sheltered: bool,
}

impl Rod {
    /// A wire is given no strength in compression at which to fail, as it only goes slack.
    pub fn is_wire(&self) -> bool {
        self.compression >= UNBREAKABLE && self.tension < UNBREAKABLE
    }
}

/// A fastener: a bar of no length, which resists a force in any direction.
#[derive(Clone, Copy)]
pub(crate) struct Pin {
    pub bar: u32,
    /// Its rod's `tension` pulls end a off end b in this direction, and its `compression` in the opposite one.
    pub axis: Vec3,
    /// The force across that direction at which it fails.
    pub shear: f32,
}

/// What a point carries besides its bars.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lump {
    pub mass: f32,
    pub load: Vec3,
}

/// A sheet. It has points of its own, which unbreakable bars keep in shape and which pins fasten to the frame, so it
/// loads the frame, tears off, flies and sleeps as any bars do.
#[derive(Clone)]
pub(crate) struct Panel {
    /// Three or four points, counter-clockwise from outside.
    pub corners: Vec<u32>,
    /// The bars that fasten it. Each has its end a on the panel and its end b on the frame.
    pub fasteners: Vec<u32>,
    pub place: Place,
    pub area: f32,
}

/// Where on a building a panel is, which sets the pressure that it feels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Wall,
    /// An inner wall.
    Partition,
    /// `rim` points out over the eave or verge that it lies along. Its length is the share of the panel in that strip.
    Roof {
        rim: Vec3,
    },
}
