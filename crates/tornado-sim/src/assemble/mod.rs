//! From a design to the components and the connections of its assembly.

mod builder;
mod car;
mod fence;
mod framer;
mod paving;
mod pole;
mod tree;

pub(crate) use framer::garage_door;
pub(crate) use pole::wire_ends;

use crate::model::{Design, Layout, Pattern};
use builder::Builder;

pub(crate) fn lay_out(design: &Design) -> Layout {
    let mut builder = Builder::new(design);
    match &design.pattern {
        Pattern::Building(building) => framer::frame(&mut builder, building),
        &Pattern::Tree { species, height } => tree::grow(&mut builder, species, height),
        &Pattern::Pole { height, wires } => pole::raise(&mut builder, height, wires),
        Pattern::Fence { posts, height, colour } => fence::build(&mut builder, posts, *height, *colour),
        &Pattern::Car { body, colour, slope } => car::park(&mut builder, body, colour, slope),
        Pattern::Paving { paving, strips } => strips.iter().for_each(|strip| paving::lay(&mut builder, *paving, strip)),
    }
    builder.finish(design.yaw)
}
