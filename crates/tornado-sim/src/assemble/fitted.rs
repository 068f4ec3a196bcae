//! The structures that are fitted to imported models.

use super::{
    GRAVITY,
    builder::{Builder, Colour, GROUND},
    car::NUDGE,
    fence, framer, tree,
};
use crate::model::{
    Component, Connection, Exposure, FailureMode, NO_JOINT, Part, Surface,
    fitting::{Block, FittedBody, Fitting, Glued},
};
use glam::{DQuat, DVec3};

const FRICTION: f64 = 0.6;
/// In metres: how far a joint gives before its glue has let go.
const GIVE: f64 = 0.01;

pub(super) fn build(builder: &mut Builder, &Fitting { ref body, size, colour }: &Fitting) {
    match body {
        FittedBody::House(building, envelope) => return framer::frame_envelope(builder, building, envelope),
        FittedBody::Tree { species, limbs } => tree::grow(builder, *species, size[1], Some(limbs)),
        FittedBody::Fence(bays) => fence::build_bays(builder, bays, colour),
        FittedBody::Prop { blocks, mass } => park(builder, blocks, *mass, colour),
        FittedBody::Fixed(blocks) => fix(builder, blocks, size, colour),
        FittedBody::Pieces { pieces, glue } => stack(builder, pieces, *glue, colour),
    }
    builder.skin_from(0);
}

fn park(builder: &mut Builder, blocks: &[Block], mass: f64, colour: Colour) {
    builder.layout.stations.push(DVec3::from(blocks[0].centre).as_vec3() * 2.0);
    let (section, joints) = (builder.section(GROUND, Connection::Parked, DVec3::ZERO), [builder.joint(), NO_JOINT]);
    let volume = |block: &Block| block.sides.iter().product::<f64>();
    for block in blocks {
        let ([toughness, hold], mass) = (NUDGE, (mass * volume(block) / blocks.iter().map(volume).sum::<f64>()) as f32);
        let own = Component::of_block(block, Surface::Paint, colour)
            .with_drag(Exposure::Drag, block.sides[0] * block.sides[1]);
        builder.add(section, Component { mass, joints, toughness, hold, ..own });
    }
}

fn fix(builder: &mut Builder, blocks: &[Block], size: [f64; 3], colour: Colour) {
    let ground = Block {
        centre: [0.0; 3],
        rotation: DQuat::IDENTITY.into(),
        sides: [size[0].max(0.01), 0.02, size[2].max(0.01)],
    };
    for block in blocks.iter().chain(blocks.is_empty().then_some(&ground)) {
        let own = Component::of_block(block, Surface::Concrete, colour);
        builder.add(
            GROUND,
            Component { part: Part::Foundation, failure_mode: FailureMode::Stays, is_solid: !blocks.is_empty(), ..own },
        );
    }
}

/// Each piece is a section, which hangs on the piece that bears most of it.
fn stack(builder: &mut Builder, pieces: &[Glued], glue: f64, colour: Colour) {
    let top = pieces.iter().map(|piece| piece.block.centre[1]).fold(0.0, f64::max);
    builder.layout.stations.extend([0.5, 1.0].map(|level| (DVec3::Y * level * top).as_vec3()));
    let mut borne = Vec::from_iter(pieces.iter().map(|piece| piece.mass * GRAVITY));
    for (index, piece) in pieces.iter().enumerate().rev() {
        piece.supports.first().into_iter().for_each(|&under| borne[under as usize] += borne[index]);
    }
    for (&Glued { ref block, mass, drag, joint, ref supports }, weight) in pieces.iter().zip(borne) {
        let (own, pull) = (Component::of_block(block, Surface::Concrete, colour), glue * joint * builder.scatter(0.3));
        let width = block.sides.into_iter().fold(f64::MAX, f64::min);
        let base = own.centre - glam::Vec3::Y * (glam::Mat3::from_quat(own.rotation).abs() * own.half).y;
        let connection = Connection::Stem { base, moment: ((pull / 6.0 + weight / 2.0) * width) as f32 };
        let section =
            builder.section(supports.first().map_or(GROUND, |under| under + 1), connection, block.centre.into());
        builder.edit(section).supports = supports.iter().map(|under| under + 1).collect();
        let [mass, hold, toughness] =
            [mass, pull + FRICTION * weight, (pull + FRICTION * weight) * GIVE].map(|it| it as f32);
        let own = Component {
            part: Part::Frame,
            is_member: true,
            mass,
            hold,
            toughness,
            ..own.with_drag(Exposure::Drag, drag)
        };
        builder.add(section, own);
    }
}
