//! Trees. All their sizes go with their height, so trees of any height fail in the same winds.

use super::builder::{Builder, Colour, GROUND};
use crate::{
    model::{Component, ComponentKind, Connection, Depth, Exposure, FailureMode, Flex, NO_JOINT, Part, Surface},
    scene::Species,
};
use glam::{DVec2, DVec3};
use std::f64::consts::{FRAC_PI_4, PI};

/// In kg/m³, and in J/m³.
const GREEN_WOOD: f64 = 800.0;
const TOUGHNESS: f64 = 90_000.0;
/// The drag coefficient of a clump of leaves in a light wind, and the share of that which a fallen one keeps.
const LEAF_DRAG: f64 = 0.5;
const FALLEN: f32 = 0.25;
/// In pascals on their drag areas: what strips twigs, and bark.
const TWIGS: f64 = 620.0;
const BARK: f64 = 2900.0;
const HEARTWOOD: Colour = [0.86, 0.74, 0.52];
const SOIL: Colour = [0.36, 0.26, 0.18];

struct SpeciesProperties {
    /// Its height over its trunk's width.
    slenderness: f64,
    limbs: u32,
    /// In pascals: the bending stresses that break a limb and the trunk. They are calibrated for these sizes.
    limb_strength: f64,
    trunk_strength: f64,
    /// The moment that its roots hold, as the stress that it makes in the trunk.
    root_strength: f64,
    bark: Colour,
    leaves: Colour,
}

const HARDWOOD: SpeciesProperties = SpeciesProperties {
    slenderness: 30.0,
    limbs: 6,
    limb_strength: 82e6,
    trunk_strength: 35e6,
    root_strength: 31e6,
    bark: [0.36, 0.3, 0.24],
    leaves: [0.3, 0.45, 0.16],
};
const SOFTWOOD: SpeciesProperties = SpeciesProperties {
    slenderness: 42.0,
    limbs: 6,
    limb_strength: 39e6,
    trunk_strength: 30e6,
    root_strength: 23e6,
    bark: [0.38, 0.27, 0.2],
    leaves: [0.17, 0.33, 0.19],
};

struct Grower<'a> {
    builder: &'a mut Builder,
    habit: SpeciesProperties,
    is_cone: bool,
    height: f64,
    /// Of the trunk at its foot.
    width: f64,
    limbs: Option<&'a [[[f64; 3]; 2]]>,
}

/// A model has `limbs` of its own, each with a base and a tip.
pub(super) fn grow(builder: &mut Builder, species: Species, height: f64, limbs: Option<&[[[f64; 3]; 2]]>) {
    let is_cone = species == Species::Softwood;
    let mut habit = if is_cone { SOFTWOOD } else { HARDWOOD };
    habit.leaves = habit.leaves.map(|part| part * builder.scatter(0.1));
    builder.layout.stations.push((DVec3::Y * 0.65 * height).as_vec3());
    builder.layout.flex = Flex { height: height as f32, give: 0.25 };
    Grower { width: height / habit.slenderness, builder, habit, is_cone, height, limbs }.grow();
}

fn section_modulus(width: f64) -> f64 {
    PI * width * width * width / 32.0
}

impl Grower<'_> {
    fn grow(&mut self) {
        let Self { height, width, .. } = *self;
        let moment = (self.habit.root_strength * section_modulus(width) * self.builder.scatter(0.25)) as f32;
        let roots = self.builder.section(GROUND, Connection::Soil { moment, hardening: -1.5 }, DVec3::ZERO);
        let levels = [0.0, self.builder.random.between(0.1, 0.24), 0.55, if self.is_cone { 0.95 } else { 0.8 }];
        let [foot, weak_place, fork, top] = levels.map(|level| DVec3::Y * level * height);
        let joints = [(); 3].map(|()| self.builder.joint());
        self.add_stump(roots, [foot, weak_place], [joints[0], joints[1]]);

        let moment = (self.habit.trunk_strength * section_modulus(0.9 * width) * self.builder.scatter(0.25)) as f32;
        let trunk = self.builder.section(roots, Connection::Stem { base: weak_place.as_vec3(), moment }, DVec3::ZERO);
        let bole = self.add_wood(trunk, [weak_place, fork], [0.88 * width, 0.7], Part::Trunk, [joints[1], joints[2]]);
        let leader = self.add_wood(trunk, [fork, top], [0.62 * width, 0.3], Part::Trunk, [joints[2], NO_JOINT]);
        self.builder.layout.components[leader as usize].is_member = false;
        self.crown(bole, leader);
        let turn = self.builder.random.between(0.0, 2.0 * PI);
        (0..self.limbs.map_or(self.habit.limbs, |limbs| limbs.len() as u32))
            .for_each(|limb| self.add_limb(trunk, limb, turn, joints[2]));
    }

    /// With its plate of roots, and bark that the wind's grit can strip.
    fn add_stump(&mut self, roots: u32, ends: [DVec3; 2], joints: [u32; 2]) {
        let stump = self.add_wood(roots, ends, [1.03 * self.width, 0.83], Part::Trunk, joints);
        let core = &mut self.builder.layout.components[stump as usize];
        *core = core.clone().painted(Surface::Wood, HEARTWOOD, Depth::Covered);
        let bark = Component::tapered(ComponentKind::Log, ends.map(|end| end * 0.995), 1.07 * self.width, 0.83);
        let bark = bark.painted(Surface::Bark, self.habit.bark, Depth::Outside).intangible(FailureMode::Rides(stump));
        let hold = (BARK * self.builder.scatter(0.2) * 1e-3) as f32;
        self.builder.add(roots, Component { part: Part::Covering, hold, ..bark.with_drag(Exposure::Drag, 1e-3) });

        let plate =
            Component::tapered(ComponentKind::Log, [DVec3::ZERO, DVec3::Y * 0.8 * self.width], 4.5 * self.width, 0.75);
        let (plate, joints) = (plate.painted(Surface::Gravel, SOIL, Depth::Buried), [joints[0], NO_JOINT]);
        self.builder.add(roots, Component { mass: (1000.0 * plate.volume()) as f32, is_solid: false, joints, ..plate });
    }

    fn add_wood(
        &mut self,
        section: u32,
        ends: [DVec3; 2],
        [width, taper]: [f64; 2],
        part: Part,
        joints: [u32; 2],
    ) -> u32 {
        let log = Component::tapered(ComponentKind::Log, ends, width, taper).painted(
            Surface::Bark,
            self.habit.bark,
            Depth::Outside,
        );
        let [mass, toughness] = [GREEN_WOOD, TOUGHNESS].map(|it| (it * FRAC_PI_4 * log.volume()) as f32);
        let area = 0.7 * 4.0 * f64::from(log.half.x * log.half.y);
        self.builder.add(
            section,
            Component { part, joints, mass, toughness, is_member: true, ..log.with_drag(Exposure::Drag, area) },
        )
    }

    fn crown(&mut self, bole: u32, leader: u32) {
        let clumps: &[(u32, [f64; 4])] = match self.is_cone {
            true => {
                &[(bole, [0.24, 0.56, 0.36, 0.3]), (leader, [0.44, 0.76, 0.29, 0.25]), (leader, [0.66, 1.0, 0.2, 0.03])]
            }
            false => &[(bole, [0.38, 0.74, 0.42, 1.0]), (leader, [0.6, 1.0, 0.44, 0.8])],
        };
        for &(carrier, [low, high, width, taper]) in clumps {
            let ends = [low, high].map(|level| DVec3::Y * level * self.height);
            self.add_leaves(
                carrier,
                Component::tapered(ComponentKind::Foliage, ends, width * self.height, taper),
                None,
            );
        }
    }

    fn add_limb(&mut self, trunk: u32, number: u32, turn: f64, joint: u32) {
        let (up, way) = (
            f64::from(number % self.habit.limbs) / f64::from(self.habit.limbs),
            DVec2::from_angle(turn + 2.4 * f64::from(number)),
        );
        let (level, length, climb) = if self.is_cone {
            (0.27 + 0.27 * up, 0.19 - 0.06 * up, 0.05)
        } else {
            (0.28 + 0.26 * up, 0.3, 0.5 + 0.7 * up)
        };
        let (base, length) =
            (DVec3::Y * level * self.height, length * self.height * self.builder.random.between(0.85, 1.1));
        let (span, width) = (DVec3::new(way.x, climb, way.y).normalize() * length, length / 32.0);
        // A model's limb is as much stronger as it is longer, so that it fails in the same wind.
        let own = self.limbs.map(|limbs| limbs[number as usize].map(DVec3::from));
        let (base, span, leverage) =
            own.map_or((base, span, 1.0), |[base, tip]| (base, tip - base, base.distance(tip) / length));
        let moment = (self.habit.limb_strength * section_modulus(width) * self.builder.scatter(0.45) * leverage) as f32;
        let section = self.builder.section(trunk, Connection::Stem { base: base.as_vec3(), moment }, base);
        let limb = self.add_wood(section, [base, base + span], [width, 0.4], Part::Limb, [joint, NO_JOINT]);
        let (flatness, taper) = if self.is_cone { (0.5, 0.3) } else { (0.8, 0.8) };
        let clump = |at: DVec3, size: f64| {
            Component::tapered(
                ComponentKind::Foliage,
                [-0.5, 0.5].map(|end| at + DVec3::Y * end * flatness * size),
                size,
                taper,
            )
        };
        self.add_leaves(limb, clump(base + span * 0.8, 0.85 * length), None);
        for side in [-1.0, 1.0] {
            let aside = DVec3::new(-way.y * side, self.builder.random.between(-0.5, 0.7), way.x * side) * 0.36 * length;
            let strength = TWIGS * self.builder.scatter(0.35);
            self.add_leaves(limb, clump(base + span * 0.92 + aside, 0.5 * length), Some(strength));
        }
    }

    /// Those with a `strength` are twigs, which break off.
    fn add_leaves(&mut self, carrier: u32, clump: Component, strength: Option<f64>) {
        let (area, shade) = (LEAF_DRAG * PI * f64::from(clump.half.x * clump.half.y), self.builder.scatter(0.1));
        let clump = clump.painted(Surface::Leaves, self.habit.leaves.map(|part| part * shade), Depth::Outside);
        let clump = clump.intangible(FailureMode::Rides(carrier)).with_drag(Exposure::Crown, area);
        let wood = &mut self.builder.layout.components[carrier as usize];
        wood.sail += FALLEN * clump.area;
        let (section, hold) = (wood.section, strength.map_or(clump.hold, |strength| (strength * area) as f32));
        self.builder.add(section, Component { part: Part::Foliage, hold, ..clump });
    }
}
