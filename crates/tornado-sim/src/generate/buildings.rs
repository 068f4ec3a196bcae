//! Designs for houses, barns and mobile homes.

use super::{Context, Generator, SizeEstimate, site::Site};
use crate::{
    Files,
    model::{Building, Design, DesignKind, Style},
    scene::{Barn, House, MobileHome, Roof, RoofJoints, WallCladding, plan_of},
    support::{polygon, random::Random},
};
use glam::DVec2;

/// In metres: how far above the highest ground a slab's top is, and a mobile home's floor.
pub(super) const SLAB: f64 = 0.015;
const PIERS: f64 = 0.75;
/// A foundation reaches no further down.
pub(super) const DEEPEST: f64 = 1000.0;
/// About how many components a house has.
pub(super) const COMPONENTS: u64 = 450;

pub(super) const SIDINGS: [[f64; 3]; 8] = [
    [0.9, 0.87, 0.77],
    [0.93, 0.93, 0.91],
    [0.58, 0.69, 0.78],
    [0.9, 0.81, 0.55],
    [0.62, 0.7, 0.6],
    [0.42, 0.5, 0.58],
    [0.72, 0.71, 0.7],
    [0.8, 0.71, 0.58],
];
pub(super) const BRICKS: [[f64; 3]; 3] = [[0.6, 0.3, 0.22], [0.68, 0.44, 0.32], [0.5, 0.28, 0.24]];
pub(super) const SHINGLES: [[f64; 3]; 6] = [
    [0.42, 0.24, 0.19],
    [0.26, 0.27, 0.3],
    [0.38, 0.31, 0.26],
    [0.2, 0.2, 0.21],
    [0.26, 0.32, 0.38],
    [0.44, 0.44, 0.46],
];

/// A kind that version 1 builds otherwise.
pub(crate) struct Framed<T>(pub T);

pub(super) fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.below(choices.len())]
}

pub(super) fn choose_joints(random: &mut Random) -> RoofJoints {
    match random.below(10) {
        0..6 => RoofJoints::Toenails,
        6..9 => RoofJoints::LightClips,
        _ => RoofJoints::HeavyClips,
    }
}

/// Whoever paid for clips paid for closer nails too.
pub(super) fn choose_sheathing(roof_joints: RoofJoints, random: &mut Random) -> f64 {
    let [least, most] = if roof_joints == RoofJoints::Toenails { [2000.0, 3200.0] } else { [2500.0, 6200.0] };
    random.between(least, most)
}

fn oblong(length: f64, width: f64) -> Vec<[f64; 2]> {
    [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]].map(|[x, z]| [x * length, z * width]).into()
}

impl Building {
    pub(super) fn house(house: &House) -> Self {
        let plan = house.footprint.as_ref().map(|outline| plan_of(outline).expect("the scene has been checked"));
        Self {
            style: Style::House,
            has_ridge_along_x: plan.is_none(),
            plan: plan
                .map_or_else(|| oblong(house.length, house.width), |plan| plan.iter().map(DVec2::to_array).collect()),
            drop: 0.0,
            storeys: house.storeys.unwrap_or(1),
            roof: house.roof.unwrap_or_default(),
            pitch: house.pitch,
            roof_joints: house.roof_joints,
            sheathing: house.sheathing,
            is_brick: house.walls == Some(WallCladding::Brick),
            has_garage: house.garage.unwrap_or(house.roof != Some(Roof::Flat)),
            is_anchored: house.bolted,
            colour: house.colour,
            roof_colour: house.roof_colour,
        }
    }

    pub(super) fn barn(barn: &Barn) -> Self {
        Self {
            style: Style::Barn,
            plan: oblong(barn.length, barn.width),
            pitch: 35.0,
            roof_joints: barn.roof_joints,
            sheathing: 1270.0,
            colour: [0.62, 0.14, 0.11],
            roof_colour: [0.68, 0.7, 0.72],
            ..Self::house(&House::default())
        }
    }

    pub(super) fn mobile_home(home: &MobileHome) -> Self {
        Self {
            style: Style::MobileHome,
            plan: oblong(home.length, home.width),
            pitch: 10.0,
            roof_joints: RoofJoints::Toenails,
            sheathing: 1900.0,
            has_garage: false,
            is_anchored: home.tied_down,
            colour: home.colour,
            roof_colour: [0.78, 0.79, 0.8],
            ..Self::house(&House::default())
        }
    }

    /// Its floor is level, just over the highest ground under it, and its foundation reaches down to the lowest.
    pub(super) fn stand(mut self, site: &mut Site) -> Design {
        let mut plan = Vec::from_iter(self.plan.iter().copied().map(DVec2::from));
        let [low, high] = polygon::extremes(&plan);
        let (middle, steps) = (low.midpoint(high), ((high - low) / 2.0).ceil().as_uvec2());
        let mut site = site.at(middle, 0.0);
        plan.iter_mut().for_each(|corner| *corner -= middle);
        let grid =
            (0..=steps.x).flat_map(|x| (0..=steps.y).map(move |z| glam::uvec2(x, z).as_dvec2() / steps.as_dvec2()));
        let inside = grid.map(|share| (share - 0.5) * (high - low)).filter(|&at| polygon::contains(&plan, at));
        let edges =
            polygon::edges(&plan).flat_map(|[from, to]| (0..8).map(move |step| from.lerp(to, f64::from(step) / 8.0)));
        let (mut floor, mut lowest) = (f64::MIN, f64::MAX);
        for at in edges.chain(inside.take_while(|_| site.is_uneven())) {
            (floor, lowest) = (floor.max(site.level(at)), lowest.min(site.ground(at)));
        }
        floor += if self.style == Style::MobileHome { PIERS } else { SLAB };
        (self.plan, self.drop) = (plan.iter().map(DVec2::to_array).collect(), (floor - lowest).clamp(0.0, DEEPEST));
        site.design_at(floor, DesignKind::Building(self))
    }
}

macro_rules! building {
    ($($kind:ty => $make:expr),*) => {$(
        impl Generator for $kind {
            fn estimate(&self, _: &Files) -> SizeEstimate {
                SizeEstimate::of_components(COMPONENTS)
            }

            fn designs(&self, _: usize, context: &Context) -> Vec<Design> {
                vec![$make(self.0).stand(&mut Site::of(context))]
            }
        }
    )*};
}

building!(Framed<&House> => Building::house, Framed<&Barn> => Building::barn, Framed<&MobileHome> => Building::mobile_home);
