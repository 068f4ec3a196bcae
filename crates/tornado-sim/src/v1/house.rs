//! A timber house of one storey.

use super::{
    gabled::{self, BAYS, Design, Shell},
    paint::{Colour, TRIM},
    sheeting::Sheet,
};
use crate::{
    Files, Result,
    generate::{Context, Generator, SizeEstimate, is_as_designed, props},
    model::{BuildingKind, Buildings, Frame, Part},
    scene::House,
};

/// Siding, sheathing and plasterboard, as strong as the nails at the studs' ends.
const WALL: Sheet = Sheet { mass: 25.0, strength: 2800.0, part: Part::Wall };
const PARTITION: Sheet = Sheet { mass: 20.0, strength: 3000.0, part: Part::Partition };
const GARAGE_DOOR: Sheet = Sheet { mass: 10.0, strength: 1000.0, part: Part::Other };
/// Sheathing and shingles, in kg/m².
const ROOF_MASS: f64 = 24.0;
const DOOR: Colour = [0.36, 0.2, 0.12];

impl Generator for &House {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(gabled::MOST_BARS)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        Ok(build(self, 0, context).frame)
    }

    /// Under `verlet` a shallow roof caves in, and so does that of a long, narrow house.
    fn sturdier_frame(&self, _: usize, context: &Context) -> Option<Frame> {
        let may_fall = !context.is_physical() && (self.pitch < 25.0 || self.length > 1.5 * self.width);
        (may_fall && is_as_designed(context.scene, context.structure)).then(|| {
            let mut frame = build(self, 0, context).frame;
            props::prop_roof(&mut frame);
            frame
        })
    }
}

/// `garage` is the bay of the front wall, the first or the last, that is the garage's door.
pub(super) fn build(house: &House, garage: usize, context: &Context) -> Shell {
    let rise = house.width / 2.0 * libm::tan(house.pitch.to_radians());
    let design = Design {
        length: house.length,
        width: house.width,
        eaves: 2.6,
        rises: [rise / 2.0, rise],
        knee: 0.5,
        spacing: 0.406,
        timber: 0.058,
        ceiling: 20.0,
        roof_joints: house.roof_joints,
        roof: Sheet { mass: ROOF_MASS, strength: house.sheathing, part: Part::RoofSheet },
        wall: WALL,
        partition: Some(PARTITION),
        door: (garage, GARAGE_DOOR),
        wall_colour: house.colour.map(|part| part as f32),
        roof_colour: house.roof_colour.map(|part| part as f32),
    };
    let mut shell = gabled::build(&design, context);
    shell.frame.buildings = Buildings::Whole(BuildingKind::House);
    let frame = &mut shell.frame;
    for (bay, wall) in shell.front.iter().enumerate() {
        match bay {
            _ if bay == garage => wall.opening(frame, wall.width() - 0.5, [0.0, 2.1], TRIM.map(|part| 0.85 * part)),
            _ if bay == BAYS / 2 => wall.opening(frame, 0.9, [0.0, 2.05], DOOR),
            _ => wall.window(frame, 0.55 * wall.width()),
        }
    }
    shell.back.iter().step_by(2).chain(shell.ends.iter().step_by(2)).for_each(|wall| wall.window(frame, 1.2));
    shell
}
