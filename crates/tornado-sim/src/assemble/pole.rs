//! Wooden power poles, and their wires.

use super::builder::{Builder, Colour, GROUND};
use crate::model::{Component, ComponentKind, Connection, Depth, Exposure, FailureMode, Flex, NO_JOINT, Part, Surface};
use glam::DVec3;
use std::f64::consts::PI;

/// In metres: a crossarm's length and side, a wire's width, and about the length of the stretches that it falls into.
const ARM: [f64; 2] = [2.4, 0.1];
const WIRE: f64 = 0.016;
const STRETCH: f64 = 7.0;
/// A wire's sag, as a share of its span.
const SAG: f64 = 0.025;
/// In pascals on what each carries: the dynamic pressures that a pole, its footing, a crossarm and a wire's ties are
/// chosen to hold.
const POLE_LOAD: f64 = 1700.0;
const SOIL_LOAD: f64 = 1300.0;
const ARM_LOAD: f64 = 1250.0;
const WIRE_LOAD: f64 = 1100.0;
/// The share of the wires' drag that the pole is chosen for, as they come down before it does.
const WIRE_SHARE: f64 = 0.15;
const CREOSOTE: Colour = [0.33, 0.26, 0.2];

/// Where a pole holds its wires. Its crossarm lies along z.
pub(crate) fn wire_ends(height: f64) -> [DVec3; 3] {
    [-0.45, 0.17, 0.45].map(|across| DVec3::new(0.0, height - 0.5 + ARM[1], across * ARM[0]))
}

pub(super) fn raise(builder: &mut Builder, height: f64, wires: Option<[[f64; 3]; 3]>) {
    builder.layout.stations.push((DVec3::Y * height).as_vec3());
    builder.layout.flex = Flex { height: height as f32, give: 0.01 };
    let spans = Vec::from_iter(wire_ends(height).into_iter().zip(wires.into_iter().flatten().map(DVec3::from)));
    let (wire_drag, width) =
        (spans.iter().map(|(from, to)| WIRE * from.distance(*to)).sum::<f64>(), 0.1 + height / 60.0);
    let (arm_drag, pole_drag) = (ARM[0] * ARM[1] * 1.5, 0.6 * width * height);
    let lever = height * (pole_drag / 2.0 + arm_drag + WIRE_SHARE * wire_drag);
    let [soil, wood] = [SOIL_LOAD, POLE_LOAD].map(|load| (load * lever * builder.scatter(0.18)) as f32);

    let footing = builder.section(GROUND, Connection::Soil { moment: soil, hardening: 2.0 }, DVec3::ZERO);
    let weak_place = DVec3::Y * height * builder.random.between(0.05, 0.2);
    let stem =
        Connection::Stem { base: weak_place.as_vec3(), moment: wood * (1.0 - 1.7 * (weak_place.y / height) as f32) };
    let (upper, joint) = (builder.section(footing, stem, DVec3::ZERO), builder.joint());
    for (section, ends, width, taper) in
        [(footing, [DVec3::ZERO, weak_place], width, 0.96), (upper, [weak_place, DVec3::Y * height], 0.96 * width, 0.7)]
    {
        let log =
            Component::tapered(ComponentKind::Log, ends, width, taper).painted(Surface::Wood, CREOSOTE, Depth::Outside);
        let [mass, toughness] = [600.0, 90_000.0].map(|it| (it * PI / 4.0 * log.volume()) as f32);
        let log = log.with_drag(Exposure::Drag, pole_drag * (ends[1].y - ends[0].y) / height);
        builder.add(
            section,
            Component { part: Part::Trunk, is_member: true, mass, toughness, joints: [joint, NO_JOINT], ..log },
        );
    }
    let force = (ARM_LOAD * (arm_drag + 0.6 * wire_drag) * builder.scatter(0.25)) as f32;
    let arm = add_crossarm(builder, upper, height, force, joint);
    spans.into_iter().for_each(|(from, to)| string_wire(builder, arm, [from, to]));
}

/// Returns its section.
fn add_crossarm(builder: &mut Builder, pole: u32, height: f64, force: f32, joint: u32) -> u32 {
    let middle = DVec3::Y * (height - 0.5);
    // Its load has a lever of one metre, whichever way the wind blows.
    let section =
        builder.section(pole, Connection::Stem { base: (middle - DVec3::Y).as_vec3(), moment: force }, middle);
    let ends = [-0.5, 0.5].map(|end| middle + DVec3::Z * end * ARM[0]);
    let arm = builder.timber(ends, ARM[1], Part::Crossarm, [joint, NO_JOINT]).painted(
        Surface::Wood,
        CREOSOTE,
        Depth::Outside,
    );
    let arm = builder.add(section, arm.with_drag(Exposure::Drag, ARM[0] * ARM[1] * 1.5));
    builder.layout.crossarm = Some(arm);
    for end in wire_ends(height) {
        let insulator = Component::between(ComponentKind::Log, [end - DVec3::Y * ARM[1], end + DVec3::Y * 0.06], 0.09);
        builder.add(
            section,
            insulator.painted(Surface::Paint, [0.75; 3], Depth::Outside).intangible(FailureMode::Rides(arm)),
        );
    }
    section
}

fn string_wire(builder: &mut Builder, arm: u32, [from, to]: [DVec3; 2]) {
    let (span, count) = (from.distance(to), (from.distance(to) / STRETCH).ceil().min(30.0));
    let force = (WIRE_LOAD * WIRE * span * builder.scatter(0.3)) as f32;
    let section = builder.section(arm, Connection::Wire { force }, from);
    let at = |share: f64| from.lerp(to, share) - DVec3::Y * 4.0 * SAG * span * share * (1.0 - share);
    for stretch in 0..count as u32 {
        let wire = Component::between(
            ComponentKind::Timber,
            [stretch, stretch + 1].map(|end| at(f64::from(end) / count)),
            WIRE,
        );
        let wire =
            wire.painted(Surface::Paint, [0.1; 3], Depth::Outside).with_drag(Exposure::Drag, WIRE * span / count);
        builder.add(
            section,
            Component { part: Part::Wire, is_member: true, mass: 2.0 * wire.half.y, toughness: 3000.0, ..wire },
        );
    }
}
