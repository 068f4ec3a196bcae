//! Streets of houses, with barns on one side and a power line on the other.

use super::{
    barn,
    gabled::{BAYS, MOST_BARS, Shell},
    house,
    paint::{self, Colour},
};
use crate::{
    Files, Result,
    generate::{Context, Generator, SizeEstimate, is_as_designed, power_line::LinePlan},
    model::Frame,
    scene::{Barn, House, PowerLine, RoofJoints, Scene, Structure, Suburb},
    support::random::Random,
};
use glam::DVec3;

/// In metres: a lot's width, from one street's middle to the next, and from a street's middle to its kerb.
const LOT: f64 = 19.0;
const STREET_PITCH: f64 = 56.0;
const KERB: f64 = 3.5;
/// A cross street comes after this many lots.
const BLOCK: usize = 6;

const ASPHALT: Colour = [0.3, 0.3, 0.32];
const CONCRETE: Colour = [0.7, 0.69, 0.66];
const WALLS: [[f64; 3]; 8] = [
    [0.93, 0.9, 0.8],
    [0.95, 0.95, 0.93],
    [0.62, 0.75, 0.85],
    [0.94, 0.83, 0.52],
    [0.66, 0.76, 0.62],
    [0.8, 0.52, 0.42],
    [0.74, 0.73, 0.72],
    [0.85, 0.74, 0.6],
];
const ROOFS: [[f64; 3]; 6] = [
    [0.5, 0.24, 0.18],
    [0.3, 0.31, 0.34],
    [0.42, 0.32, 0.25],
    [0.68, 0.34, 0.22],
    [0.27, 0.36, 0.46],
    [0.48, 0.48, 0.5],
];

/// Each house and each barn is a frame, and so is the power line.
impl Generator for &Suburb {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate { bars: u64::from(self.houses + self.barns) * MOST_BARS, bytes_a_bar: 80 }
    }

    fn frames(&self) -> usize {
        (self.houses + self.barns) as usize + usize::from(self.power_line)
    }

    fn frame(&self, index: usize, context: &Context) -> Result<Frame> {
        Ok(Plan::new(self, context.layout).frame(index, context))
    }

    fn sturdier_frame(&self, index: usize, context: &Context) -> Option<Frame> {
        let is_line = index == (self.houses + self.barns) as usize;
        is_line.then(|| Plan::new(self, context.layout).with_power_line(context, |line| line.sturdier_frame()))?
    }

    fn stands(&self, scene: &Scene, structure: &Structure) -> bool {
        is_as_designed(scene, structure)
    }
}

struct Plan<'a> {
    suburb: &'a Suburb,
    random: Random,
    /// Lots along one side of a street.
    columns: usize,
    streets: usize,
}

impl<'a> Plan<'a> {
    fn new(suburb: &'a Suburb, random: Random) -> Self {
        let houses = suburb.houses as usize;
        let streets = (houses / 8).isqrt().max(1);
        Self { suburb, random, columns: houses.div_ceil(2 * streets).max(1), streets }
    }

    fn frame(&self, index: usize, context: &Context) -> Frame {
        let random = self.random.stream(index as u64);
        match index.checked_sub(self.suburb.houses as usize) {
            None => self.house(index, random, context),
            Some(barn) if barn < self.suburb.barns as usize => self.barn(barn, random, context),
            Some(_) => self.with_power_line(context, |line| line.frame()),
        }
    }

    /// The middle of a lot along x, before the suburb is centred.
    fn along(column: usize) -> f64 {
        column as f64 * LOT + (column / BLOCK) as f64 * 2.0 * KERB
    }

    fn half_depth(&self) -> f64 {
        self.streets as f64 * STREET_PITCH / 2.0
    }

    fn house(&self, index: usize, mut random: Random, context: &Context) -> Frame {
        let (column, row) = (index % self.columns, index / self.columns);
        let house = self.choose_house(&mut random);
        let (garage, setback) = ([0, BAYS - 1][random.below(2)], KERB + random.between(5.0, 7.5) + house.width / 2.0);
        // The lots on a street's far side are turned to face it.
        let facing = if row % 2 == 0 { 1.0 } else { -1.0 };
        let mut shell = house::build(&house, garage, context);
        pave_lot(&mut shell, garage, setback);
        if (column + 1) % BLOCK == 0 && column + 1 < self.columns {
            let across = [LOT / 2.0, LOT / 2.0 + 2.0 * KERB].map(|x| x * facing);
            let across = [across[0].min(across[1]), across[0].max(across[1])];
            paint::pave(&mut shell.frame, shell.ground, across, [setback - STREET_PITCH / 2.0, setback], ASPHALT);
        }
        let street = ((row / 2) as f64 + 0.5) * STREET_PITCH - self.half_depth();
        let x = Self::along(column) - Self::along(self.columns - 1) / 2.0;
        shell.frame.place(DVec3::new(x, 0.0, street - facing * setback), 90.0 - 90.0 * facing);
        shell.frame
    }

    fn choose_house(&self, random: &mut Random) -> House {
        let by_chance = match random.below(10) {
            0..6 => RoofJoints::Toenails,
            6..9 => RoofJoints::LightClips,
            _ => RoofJoints::HeavyClips,
        };
        let roof_joints = self.suburb.roof_joints.unwrap_or(by_chance);
        // Whoever paid for clips paid for closer nails too.
        let nailing = if roof_joints == RoofJoints::Toenails { [1800.0, 3200.0] } else { [2500.0, 6200.0] };
        House {
            length: random.between(10.5, 14.5),
            width: random.between(7.0, 9.0),
            pitch: random.between(20.0, 36.0),
            roof_joints,
            sheathing: random.between(nailing[0], nailing[1]),
            colour: WALLS[random.below(WALLS.len())],
            roof_colour: ROOFS[random.below(ROOFS.len())],
            ..House::default()
        }
    }

    fn barn(&self, index: usize, mut random: Random, context: &Context) -> Frame {
        let barn = Barn { length: random.between(15.0, 20.0), width: random.between(9.0, 11.0), ..Barn::default() };
        let x = (index as f64 - f64::from(self.suburb.barns - 1) / 2.0) * 70.0 + random.between(-15.0, 15.0);
        let mut frame = barn::generate(&barn, context);
        frame.place(DVec3::new(x, 0.0, self.half_depth() + random.between(20.0, 35.0)), random.between(150.0, 210.0));
        frame
    }

    fn with_power_line<T>(&self, context: &Context, build: impl FnOnce(LinePlan) -> T) -> T {
        let usual = PowerLine::default();
        let towers = ((Self::along(self.columns) / usual.span) as u32 + 2).min(50);
        let offset = DVec3::new(0.0, 0.0, -self.half_depth() - 12.0);
        build(LinePlan { line: &PowerLine { towers, ..usual }, offset, material: context.named("steel"), context })
    }
}

/// Its drive, and its half of the street.
fn pave_lot(shell: &mut Shell, garage: usize, setback: f64) {
    let (door, half) = (shell.front[garage].foot(), shell.front[garage].width() / 2.0);
    paint::pave(&mut shell.frame, shell.ground, [door.x - half, door.x + half], [door.z, setback - KERB], CONCRETE);
    paint::pave(&mut shell.frame, shell.ground, [-LOT / 2.0, LOT / 2.0], [setback - KERB, setback], ASPHALT);
}
