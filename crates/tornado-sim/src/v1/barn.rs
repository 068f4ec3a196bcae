//! A timber barn: one tall room under light sheets.

use super::{
    gabled::{self, BAYS, Design},
    sheeting::Sheet,
};
use crate::{
    Files, Result,
    generate::{Context, Generator, SizeEstimate},
    model::{BuildingKind, Buildings, Frame, Part},
    scene::Barn,
};

const ROOF: Sheet = Sheet { mass: 8.0, strength: 1500.0, part: Part::RoofSheet };
const WALL: Sheet = Sheet { mass: 14.0, strength: 1500.0, part: Part::Wall };
const DOOR: Sheet = Sheet { mass: 14.0, strength: 600.0, part: Part::Other };

impl Generator for &Barn {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(gabled::MOST_BARS)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        Ok(generate(self, context))
    }
}

pub(super) fn generate(barn: &Barn, context: &Context) -> Frame {
    let design = Design {
        length: barn.length,
        width: barn.width,
        eaves: 3.8,
        rises: [0.27 * barn.width, 0.4 * barn.width],
        knee: 0.62,
        spacing: 0.8,
        timber: 0.09,
        ceiling: 0.0,
        roof_joints: barn.roof_joints,
        roof: ROOF,
        wall: WALL,
        partition: None,
        door: (BAYS / 2, DOOR),
        wall_colour: [0.62, 0.14, 0.11],
        roof_colour: [0.68, 0.7, 0.72],
    };
    let mut shell = gabled::build(&design, context);
    let door = shell.front[BAYS / 2];
    door.opening(&mut shell.frame, door.width() - 0.4, [0.0, 3.1], [0.42, 0.09, 0.08]);
    shell.front.iter().step_by(BAYS - 1).chain(&shell.ends).for_each(|wall| wall.window(&mut shell.frame, 0.9));
    Frame { buildings: Buildings::Whole(BuildingKind::Barn), ..shell.frame }
}
