//! What each style of building is made of. docs/buildings.md gives the sources.

use crate::{
    model::{Building, Style, Surface},
    scene::{Roof, RoofJoints},
};

/// In m²: the least that a shop has, and the most that a shed has.
const SHOP: f64 = 200.0;
const SHED: f64 = 25.0;

/// A kind of sheet.
#[derive(Clone, Copy)]
pub(super) struct Sheeting {
    pub surface: Surface,
    /// In kg/m².
    pub mass: f64,
    /// The pressure that tears it off, in pascals.
    pub strength: f64,
    /// The energy of a timber that goes through it end on, in joules.
    pub toughness: f64,
}

impl Sheeting {
    const fn new(surface: Surface, mass: f64, strength: f64, toughness: f64) -> Self {
        Self { surface, mass, strength, toughness }
    }

    const fn covering(surface: Surface, strength: f64) -> Option<Self> {
        Some(Self::new(surface, 0.0, strength, 0.0))
    }
}

pub(super) const WINDOW: Sheeting = Sheeting::new(Surface::Window, 15.0, 1650.0, 15.0);
pub(super) const DOOR: Sheeting = Sheeting::new(Surface::Door, 14.0, 2700.0, 200.0);
pub(super) const PARTITION: Sheeting = Sheeting::new(Surface::Paint, 20.0, 11_000.0, 200.0);
pub(super) const FLOOR: Sheeting = Sheeting::new(Surface::Planks, 45.0, 2500.0, 400.0);

#[derive(Clone, Copy)]
pub(super) struct StyleSpec {
    /// In metres: a storey's height, a bay's width, and how far the eaves reach out.
    pub storey: f64,
    pub bay: f64,
    pub overhang: f64,
    pub wall: Sheeting,
    pub siding: Option<Sheeting>,
    pub deck: Sheeting,
    pub roofing: Option<Sheeting>,
    /// In pascals: what pushes over a wall that nothing braces, and a big door.
    pub wall_strength: f64,
    pub door_strength: f64,
    /// In kg/m². Without one there are no inner walls either.
    pub ceiling: Option<f64>,
    /// What holds the roof down: in N/m of the eaves, and in N/m² of the plan, for the walls across it.
    pub seats: [f64; 2],
    /// The pull and the shear that hold it to the ground, in N/m of its outline: when it is anchored, and when it is not.
    pub anchors: [[f64; 2]; 2],
    /// The share that are.
    pub anchored: f64,
    /// One bay in so many has a window.
    pub window_bays: usize,
    pub is_shop: bool,
}

impl StyleSpec {
    pub fn of(building: &Building, area: f64) -> Self {
        // In newtons. Clips hold 5,840 and 12,560, but the plates and studs beneath them give way sooner.
        let (joint, strapping) = match building.roof_joints {
            RoofJoints::Toenails => (1830.0, 1.0),
            RoofJoints::LightClips => (2600.0, 1.12),
            RoofJoints::HeavyClips => (3300.0, 1.28),
        };
        let house = Self {
            storey: 2.6,
            bay: 1.5,
            overhang: if building.roof == Roof::Flat { 0.12 } else { 0.4 },
            wall: Sheeting::new(Surface::Sheathing, 25.0, 8400.0, 242.0),
            siding: Sheeting::covering(Surface::Siding, 1350.0),
            deck: Sheeting::new(Surface::Board, 22.0, building.sheathing, 220.0),
            roofing: Sheeting::covering(
                if building.roof == Roof::Flat { Surface::Gravel } else { Surface::Shingles },
                1700.0,
            ),
            wall_strength: 1680.0 * strapping,
            door_strength: 1500.0,
            ceiling: Some(20.0),
            seats: [joint / 0.406, 0.3 * joint],
            anchors: [[30_000.0, 22_000.0], [6000.0, 1900.0]],
            anchored: if building.roof_joints == RoofJoints::Toenails { 0.88 } else { 1.0 },
            window_bays: 3,
            is_shop: false,
        };
        match building.style {
            Style::House => house.fitted(building, area),
            Style::Garage => {
                Self { storey: 2.5, overhang: house.overhang.min(0.3), ceiling: None, window_bays: 7, ..house }
            }
            Style::Barn => house.into_barn(joint),
            Style::MobileHome => house.into_mobile_home(),
        }
    }

    fn fitted(mut self, building: &Building, area: f64) -> Self {
        if building.is_brick {
            self.wall = Sheeting { mass: 70.0, toughness: 2600.0, ..self.wall };
            self.siding = Sheeting::covering(Surface::Brick, 5000.0);
        }
        if area > SHOP && building.roof == Roof::Flat {
            (self.is_shop, self.storey, self.window_bays) = (true, 3.4, 6);
            self.bay = (area.sqrt() / 12.0).clamp(2.0, 4.0);
        } else if area < SHED && building.storeys == 1 {
            (self.storey, self.overhang, self.ceiling, self.anchored) = (2.3, self.overhang.min(0.2), None, 0.0);
            (self.anchors[1], self.window_bays) = ([1000.0, 500.0], 7);
        }
        self
    }

    fn into_barn(self, joint: f64) -> Self {
        Self {
            storey: 3.8,
            bay: 1.8,
            wall: Sheeting::new(Surface::Planks, 14.0, 3600.0, 150.0),
            siding: None,
            deck: Sheeting::new(Surface::Metal, 8.0, self.deck.strength, 120.0),
            roofing: None,
            wall_strength: 1200.0,
            door_strength: 1250.0,
            ceiling: None,
            seats: [joint / 0.28, 0.0],
            anchors: [[30_000.0, 22_000.0], [4500.0, 1900.0]],
            anchored: 0.8,
            window_bays: 6,
            ..self
        }
    }

    fn into_mobile_home(self) -> Self {
        Self {
            storey: 2.3,
            overhang: 0.08,
            wall: Sheeting::new(Surface::Sheathing, 18.0, 4500.0, 180.0),
            siding: Sheeting::covering(Surface::Siding, 1150.0),
            deck: Sheeting::new(Surface::Board, 14.0, self.deck.strength, 150.0),
            roofing: Sheeting::covering(Surface::Metal, 1550.0),
            wall_strength: 1150.0,
            ceiling: Some(12.0),
            seats: [1750.0, 230.0],
            anchors: [[8000.0, 4000.0], [950.0, 320.0]],
            anchored: 0.25,
            ..self
        }
    }
}
