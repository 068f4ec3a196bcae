//! The suburb of version 2: curving streets of houses, with their gardens, cars and poles.

use super::{
    Context, Generator, SizeEstimate,
    buildings::{BRICKS, COMPONENTS, Framed, SHINGLES, SIDINGS, choose_joints, choose_sheathing, pick},
    is_as_designed,
    power_line::LinePlan,
    site::{Site, yaw_of},
};
use crate::{
    Files, Result,
    assemble::garage_door,
    model::{Building, Design, Frame},
    scene::{
        Barn, Car, CarBody, Fence, House, Paving, Pole, PowerLine, Roof, Scene, Species, Structure, Suburb, Tree,
        WallCladding,
    },
    support::random::Random,
};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

/// In metres: a lot's width, from one street's middle to the next, a street's width, and the room for a cross street.
const LOT: f64 = 21.0;
const STREET_PITCH: f64 = 68.0;
const STREET: f64 = 7.0;
const CROSSING: f64 = 13.0;
/// How far streets swing to each side, and how long a swing is.
const SWING: [f64; 2] = [10.0, 260.0];
/// A cross street comes after this many lots.
const BLOCK: usize = 6;

/// Each lot, street, cross street and barn is a frame, and the power line is the last.
impl Generator for Framed<&Suburb> {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(2 * COMPONENTS * u64::from(self.0.houses + self.0.barns))
    }

    fn frames(&self) -> usize {
        Plan::new(self.0).counts().iter().sum::<usize>() + usize::from(self.0.power_line)
    }

    fn frame(&self, index: usize, context: &Context) -> Result<Frame> {
        let (plan, usual) = (Plan::new(self.0), PowerLine::default());
        if index < plan.counts().iter().sum() {
            return Ok(Frame::default());
        }
        let line = &PowerLine { towers: ((2.0 * plan.half_length() / usual.span) as u32 + 2).min(50), ..usual };
        let offset = DVec3::new(0.0, 0.0, -plan.half_depth() - SWING[0] - 15.0);
        Ok(LinePlan { line, offset, material: context.named("steel"), context }.frame())
    }

    fn designs(&self, mut index: usize, context: &Context) -> Vec<Design> {
        let (plan, site) = (Plan::new(self.0), &mut Site::of(context));
        for (count, design) in plan.counts().into_iter().zip([Plan::lot, Plan::street, Plan::cross_street, Plan::barn])
        {
            match index.checked_sub(count) {
                Some(later) => index = later,
                None => return design(&plan, index, site),
            }
        }
        Vec::new()
    }

    fn stands(&self, scene: &Scene, structure: &Structure) -> bool {
        is_as_designed(scene, structure)
    }
}

struct Plan<'a> {
    suburb: &'a Suburb,
    /// Lots along one side of a street.
    columns: usize,
    streets: usize,
}

fn chance(share: f64, site: &mut Site) -> bool {
    site.random.between(0.0, 1.0) < share
}

impl<'a> Plan<'a> {
    fn new(suburb: &'a Suburb) -> Self {
        let houses = suburb.houses as usize;
        let streets = (houses / 8).isqrt().max(houses.min(1));
        Self { suburb, columns: houses.div_ceil(2 * streets.max(1)).max(1), streets }
    }

    fn counts(&self) -> [usize; 4] {
        [self.suburb.houses as usize, self.streets, (self.columns - 1) / BLOCK, self.suburb.barns as usize]
    }

    fn half_length(&self) -> f64 {
        (self.columns as f64 * LOT + ((self.columns - 1) / BLOCK) as f64 * CROSSING) / 2.0
    }

    fn half_depth(&self) -> f64 {
        self.streets as f64 * STREET_PITCH / 2.0
    }

    /// Where a lot starts along x.
    fn start_of(&self, column: usize) -> f64 {
        column as f64 * LOT + (column / BLOCK) as f64 * CROSSING - self.half_length()
    }

    /// The place at `x` that is `aside` metres toward +z from a street's middle, and the way that the street goes there.
    fn beside(&self, street: usize, x: f64, aside: f64) -> (DVec2, DVec2) {
        let ((sin, cos), middle) =
            (libm::sincos(TAU * x / SWING[1]), (street as f64 + 0.5) * STREET_PITCH - self.half_depth());
        let way = DVec2::new(1.0, SWING[0] * TAU / SWING[1] * cos).normalize();
        (DVec2::new(x, middle + SWING[0] * sin + aside / way.x), way)
    }

    fn street(&self, street: usize, site: &mut Site) -> Vec<Design> {
        let (reach, steps) = (self.half_length() + 40.0, (self.half_length() / 2.0) as u32 + 20);
        let line = (0..=steps)
            .map(|step| self.beside(street, reach * (2.0 * f64::from(step) / f64::from(steps) - 1.0), 0.0).0);
        let mut designs = site.street(&Vec::from_iter(line), STREET, Paving::Town, 0.0);
        let poles = (0..self.columns).step_by(2).map(|column| self.start_of(column)).chain([self.half_length() + 3.0]);
        designs
            .extend(site.poles(&Vec::from_iter(poles.map(|x| self.beside(street, x, -4.4).0)), Pole::default().height));
        designs
    }

    fn cross_street(&self, index: usize, site: &mut Site) -> Vec<Design> {
        let x = self.start_of((index + 1) * BLOCK) - CROSSING / 2.0;
        let ends = [self.beside(0, x, -STREET_PITCH / 2.0).0, self.beside(self.streets - 1, x, STREET_PITCH / 2.0).0];
        site.street(&ends, STREET, Paving::Town, 0.0015)
    }

    fn barn(&self, index: usize, site: &mut Site) -> Vec<Design> {
        let random = &mut site.random;
        let barn = Barn { length: random.between(15.0, 20.0), width: random.between(9.0, 11.0), ..Barn::default() };
        let x = (index as f64 - f64::from(self.suburb.barns - 1) / 2.0) * 70.0 + random.between(-15.0, 15.0);
        let (z, yaw) = (self.half_depth() + SWING[0] + random.between(20.0, 35.0), random.between(150.0, 210.0));
        vec![Building::barn(&barn).stand(&mut site.at(DVec2::new(x, z), yaw))]
    }

    /// Its site has the house at the origin, and the street `setback` metres toward +z.
    fn lot(&self, index: usize, site: &mut Site) -> Vec<Design> {
        let (column, row, setback) = (index % self.columns, index / self.columns, site.random.between(17.0, 19.0));
        let side = if row % 2 == 0 { -1.0 } else { 1.0 };
        let (place, way) = self.beside(row / 2, self.start_of(column) + LOT / 2.0, side * setback);
        let site = &mut site.at(place, yaw_of(way * -side));
        let house = Building::house(&self.choose_house(&mut site.random));
        let [left, right] = garage_door(&house);
        let (door, kerb) = (left.midpoint(right), setback - STREET / 2.0);
        let mut designs = vec![house.stand(site)];
        designs.extend(site.street(&[door, door.with_y(kerb)], left.distance(right) + 0.4, Paving::Concrete, 0.0));
        if chance(0.7, site) {
            let body = pick(&[CarBody::Sedan, CarBody::Sedan, CarBody::Minivan, CarBody::Pickup], &mut site.random);
            designs.push(site.at(door + DVec2::Y * 3.6, 90.0).car(&Car { body, colour: None }));
        }
        designs.extend(garden(site, kerb, STREET_PITCH / 2.0 - setback));
        designs
    }

    fn choose_house(&self, random: &mut Random) -> House {
        let (roof_joints, is_brick) = (self.suburb.roof_joints.unwrap_or(choose_joints(random)), random.below(4) == 0);
        House {
            footprint: Some(choose_footprint(random)),
            storeys: Some(if random.below(4) == 0 { 2 } else { 1 }),
            roof: Some(if random.below(3) == 0 { Roof::Hip } else { Roof::Gable }),
            walls: Some(if is_brick { WallCladding::Brick } else { WallCladding::Siding }),
            pitch: random.between(22.0, 36.0),
            roof_joints,
            sheathing: choose_sheathing(roof_joints, random),
            colour: pick(if is_brick { &BRICKS } else { &SIDINGS }, random),
            roof_colour: pick(&SHINGLES, random),
            ..House::default()
        }
    }
}

/// An oblong, or one with a wing at the front or at the back.
fn choose_footprint(random: &mut Random) -> Vec<[f64; 2]> {
    let (x, z, wing) = (random.between(6.0, 7.3), random.between(3.6, 4.4), random.between(4.2, 5.0));
    let reach = z + random.between(1.8, 3.0);
    match random.below(5) {
        0 | 1 => vec![[-x, -z], [-x, z], [x, z], [x, -z]],
        2 | 3 => vec![[-x, -z], [-x, z], [x - wing, z], [x - wing, reach], [x, reach], [x, -z]],
        _ => vec![[-x, -reach], [-x, z], [x, z], [x, -z], [wing - x, -z], [wing - x, -reach]],
    }
}

/// The lot reaches `front` metres toward +z, and `back` the other way.
fn garden(site: &mut Site, front: f64, back: f64) -> Vec<Design> {
    let mut designs = Vec::new();
    for (share, [x, z]) in [(0.55, [6.5, front - 4.0]), (0.6, [5.0, 3.5 - back]), (0.3, [-7.0, 3.0 - back])] {
        let species = if chance(0.3, site) { Species::Softwood } else { Species::Hardwood };
        let tree = Tree { species, height: Some(site.random.between(8.0, if z > 0.0 { 12.0 } else { 17.0 })) };
        let place = DVec2::new(x + site.random.between(-2.0, 2.0), z + site.random.between(-0.7, 0.7));
        designs.extend(chance(share, site).then(|| site.at(place, 0.0).tree(&tree)));
    }
    if chance(0.5, site) {
        let (edge, Fence { height, colour, .. }) = (LOT / 2.0 - 1.2, Fence::default());
        let line = [[-edge, -2.0], [-edge, 0.8 - back], [edge, 0.8 - back]].map(DVec2::from);
        designs.extend(site.fence(&line, height, colour));
    }
    designs
}
