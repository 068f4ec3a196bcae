//! Parked cars: a body and a cab, which never part.

use super::builder::{Builder, Colour, GROUND, PlaneAxes};
use crate::{
    model::{Component, ComponentKind, Connection, Depth, Exposure, FailureMode, NO_JOINT, Part, Surface},
    scene::CarBody,
    support::polygon::{self, Polygon},
};
use glam::{DQuat, DVec2, DVec3};

/// In metres.
const WHEEL: f64 = 0.66;
const CLEARANCE: f64 = 0.24;
/// The share of its mass that is in its cab.
const CAB_SHARE: f64 = 0.15;
/// In joules, and in newtons: a blow and a push from which it may move.
pub(super) const NUDGE: [f32; 2] = [100.0, 200.0];

struct CarModel {
    mass: f64,
    length: f64,
    width: f64,
    /// The heights of its waist and its roof.
    heights: [f64; 2],
    /// Along it, as shares of its length from the middle: the back and the front of its cab's foot, and of its roof.
    cab: [[f64; 2]; 2],
}

impl CarModel {
    fn of(body: CarBody) -> Self {
        let (mass, length, width, heights, cab) = match body {
            CarBody::Sedan => (1400.0, 4.6, 1.8, [0.9, 1.42], [[-0.35, 0.23], [-0.21, 0.07]]),
            CarBody::Minivan => (2000.0, 5.0, 1.95, [1.02, 1.72], [[-0.49, 0.3], [-0.45, 0.13]]),
            CarBody::Pickup => (2200.0, 5.5, 2.0, [1.15, 1.82], [[-0.13, 0.24], [-0.11, 0.13]]),
        };
        Self { mass, length, width, heights, cab }
    }
}

pub(super) fn park(builder: &mut Builder, body: CarBody, colour: Colour, [east, south]: [f64; 2]) {
    let CarModel { mass, length, width, heights: [waist, top], cab: [foot, roof] } = CarModel::of(body);
    builder.layout.stations.push((DVec3::Y * waist).as_vec3());
    let (section, joints) = (builder.section(GROUND, Connection::Parked, DVec3::ZERO), [builder.joint(), NO_JOINT]);
    let mass = mass * builder.scatter(0.1);
    // A block's x is up and its y is forward, and its outline is its side.
    let mut block = |side: &[[f64; 2]], width: f64, share: f64, surface: Surface| {
        let side = Polygon::from_iter(side.iter().map(|&[up, along]| DVec2::new(up, along * length)));
        let ([low, high], plane) = (polygon::extremes(&side), PlaneAxes::new(DVec3::ZERO, DVec3::Y, DVec3::X));
        // The body's box takes in its wheels.
        let low = if surface == Surface::Cab { low } else { low.with_x(0.0) };
        let block = Component::sheet(&plane.moved(width / 2.0), &[polygon::rectangle(low, high)], width)?;
        let outline = Box::new([side.iter().map(|&at| at - low.midpoint(high)).collect()]);
        let ([toughness, hold], area) = (NUDGE, f64::from(block.area));
        let block = block.painted(surface, colour, Depth::Outside).with_drag(Exposure::Drag, area);
        let (make, part, mass) = (ComponentKind::Block, Part::Other, (share * mass) as f32);
        Some(builder.add(section, Component { make, part, outline, mass, joints, toughness, hold, ..block }))
    };
    let (low, nose) = (CLEARANCE, 0.8 * waist);
    let side = [[low, -0.48], [nose, -0.5], [waist, -0.48], [waist, 0.28], [nose, 0.5], [low, 0.49]];
    let Some(body) = block(&side, width, 1.0 - CAB_SHARE, Surface::Paint) else { return };
    block(&[[waist, foot[0]], [top, roof[0]], [top, roof[1]], [waist, foot[1]]], width - 0.16, CAB_SHARE, Surface::Cab);
    for (along, side) in [-0.3, 0.31].into_iter().flat_map(|along| [(along, -1.0), (along, 1.0)]) {
        add_wheel(builder, section, body, DVec3::new(along * length, WHEEL / 2.0, side * width / 2.0));
    }
    builder.turn(DQuat::from_rotation_arc(DVec3::Y, DVec3::new(-east, 1.0, -south).normalize()).as_quat());
}

fn add_wheel(builder: &mut Builder, section: u32, body: u32, hub: DVec3) {
    let out = DVec3::Z * hub.z.signum();
    for (reach, width, grey) in [(0.02, WHEEL, 0.1), (0.03, 0.55 * WHEEL, 0.7)] {
        let disc = Component::between(ComponentKind::Log, [hub - out * 0.22, hub + out * reach], width);
        builder
            .add(section, disc.painted(Surface::Paint, [grey; 3], Depth::Outside).intangible(FailureMode::Rides(body)));
    }
}
