//! From a design to the components and the connections of its assembly.

mod block;
mod builder;
mod car;
mod fence;
mod fitted;
mod framer;
mod paving;
mod pole;
mod tree;

pub(crate) use framer::{garage_door, is_raised};
pub(crate) use pole::wire_ends;

use crate::model::{Assembly, Component, ComponentKind, Design, DesignKind, FailureMode, Layout};
use builder::Builder;
use glam::{DQuat, DVec3};

/// In m/s². Gravity can change in a run, but what a piece's weight adds to its joint is fixed.
const GRAVITY: f64 = 9.81;

/// As its measures have it. A damaged snapshot's may not be its design's, and it is then left with nothing to see or to hit.
pub(crate) fn lay_out(assembly: &Assembly) -> Layout {
    let (design, count) = (&assembly.design, assembly.ids.len());
    let layout = draw_up(design).finish(design.turn());
    if (layout.components.len(), layout.stations.len()) == (count, assembly.stations.len()) {
        return layout;
    }
    let nothing = Component::new(ComponentKind::Timber, DVec3::ZERO, DQuat::IDENTITY, DVec3::splat(1e-3))
        .intangible(FailureMode::Stays);
    Layout { components: vec![nothing; count], ..Builder::new(design).layout }
}

/// In its own axes.
pub(crate) fn lay_out_unturned(design: &Design) -> Layout {
    draw_up(design).layout
}

/// Likewise, with the component of each of the parts that a model's fitting lists.
pub(crate) fn lay_out_model(design: &Design) -> (Layout, Vec<u32>) {
    let builder = draw_up(design);
    (builder.layout, builder.bearers)
}

fn draw_up(design: &Design) -> Builder {
    let mut builder = Builder::new(design);
    match &design.pattern {
        DesignKind::Building(building) => framer::frame(&mut builder, building),
        &DesignKind::Tree { species, height } => tree::grow(&mut builder, species, height, None),
        DesignKind::Model(fitting) => fitted::build(&mut builder, fitting),
        &DesignKind::Pole { height, wires } => pole::raise(&mut builder, height, wires),
        DesignKind::Fence { posts, height, colour } => fence::build(&mut builder, posts, *height, *colour),
        &DesignKind::Car { body, colour, slope } => car::park(&mut builder, body, colour, slope),
        DesignKind::Block(block) => block::raise(&mut builder, block),
        DesignKind::Cover { cover, facets } => paving::spread(&mut builder, *cover, facets),
        DesignKind::Paving { paving, strips } => {
            strips.iter().for_each(|strip| paving::lay(&mut builder, *paving, strip))
        }
    }
    builder
}
