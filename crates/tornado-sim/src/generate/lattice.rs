//! One connected, braced block.

use super::{Context, Generator, SizeEstimate};
use crate::{
    Files, Result,
    model::{Footing, Frame, Joint, Member},
    scene::Lattice,
};
use glam::DVec3;

/// The bars of one cell, between its corners: an upright, a cross on each of two walls, and a floor with one diagonal.
/// With a single diagonal on each wall, a block ten cells high falls under its own weight.
const CELL: [[[usize; 3]; 2]; 8] = [
    [[0, 0, 0], [0, 1, 0]],
    [[1, 0, 0], [0, 1, 0]],
    [[0, 0, 1], [0, 1, 0]],
    [[0, 0, 0], [1, 1, 0]],
    [[0, 0, 0], [0, 1, 1]],
    [[0, 0, 0], [1, 0, 0]],
    [[0, 0, 0], [0, 0, 1]],
    [[0, 0, 0], [1, 0, 1]],
];

/// About this many bars make a patch: columns of the block whose bars are numbered together.
const PATCH_BARS: usize = 8000;

impl Generator for &Lattice {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(
            self.cells.iter().map(|&cells| u64::from(cells) + 1).product::<u64>() * CELL.len() as u64,
        )
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut frame = Frame { footing: Footing::Draped, ..generate(self) };
        context.assign_materials(&mut frame, "timber");
        Ok(frame)
    }
}

/// Patches are numbered in four rounds, as on a chequered board of four colours. Those of one round share no point,
/// so the solver can give them to different threads.
fn generate(lattice: &Lattice) -> Frame {
    let block = LatticeBlock { sides: lattice.cells.map(|cells| cells as usize + 1) };
    let mut frame = Frame { joints: block.joints(lattice.spacing), ..Frame::default() };
    let [wide, high, deep] = block.sides;
    let side = (PATCH_BARS / CELL.len() / high).isqrt().max(2);
    for (round_x, round_z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        for x in (round_x * side..wide).step_by(2 * side) {
            for z in (round_z * side..deep).step_by(2 * side) {
                block.add_patch([x, z], side, &mut frame.members);
            }
        }
    }
    frame
}

struct LatticeBlock {
    /// Points along each axis.
    sides: [usize; 3],
}

impl LatticeBlock {
    fn id(&self, [x, y, z]: [usize; 3]) -> Option<usize> {
        let [wide, high, deep] = self.sides;
        (x < wide && y < high && z < deep).then_some((x * deep + z) * high + y)
    }

    fn joints(&self, spacing: f64) -> Vec<Joint> {
        let [wide, high, deep] = self.sides;
        let middle = DVec3::new((wide - 1) as f64, 0.0, (deep - 1) as f64) / 2.0;
        let joint = |id: usize| {
            let place = [id / high / deep, id % high, id / high % deep];
            Joint {
                at: (DVec3::from(place.map(|index| index as f64)) - middle) * spacing,
                anchored: place[1] == 0,
                peg: false,
            }
        };
        (0..wide * high * deep).map(joint).collect()
    }

    /// From the ground up, so that each storey rests on one already corrected. Within a storey every second bar of a
    /// line comes first, so that long runs of bars share no point.
    fn add_patch(&self, [left, front]: [usize; 2], side: usize, members: &mut Vec<Member>) {
        let columns = || (left..left + side).flat_map(|x| (front..front + side).map(move |z| (x, z)));
        for y in 0..self.sides[1] {
            for (&[from, to], parity) in CELL.iter().flat_map(|bar| [(bar, 0), (bar, 1)]) {
                for (x, z) in columns().filter(|&(x, z)| if from[0] == to[0] { z } else { x } % 2 == parity) {
                    if let [Some(a), Some(b)] = [from, to].map(|[dx, dy, dz]| self.id([x + dx, y + dy, z + dz])) {
                        members.push(Member::between(a, b));
                    }
                }
            }
        }
    }
}
