//! Adding panels and pins to a frame.

use crate::{
    generate::Context,
    model::{Frame, FrameFace, Member, Panel, Part, Pin, Place, Rod, Role, UNBREAKABLE, board_axes},
    support::random::scatter,
};
use glam::DVec3;

/// How far a panel's fastener gives before it fails, in metres.
const SLIP: f64 = 0.004;
/// Its nails hold this many times as much across their length as along it.
const SHEAR_RATIO: f64 = 3.0;
/// A pin's share of its panel's mass.
const PIN_SHARE: f64 = 0.005;
/// The scatter in a panel's strength.
const PANEL_SCATTER: f64 = 0.2;
/// Pictures overlap their neighbours by this many metres, which hides the cracks of a building under strain.
const LAP: f64 = 0.015;

/// A kind of panel.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    /// In kg/m².
    pub mass: f64,
    /// The pressure that tears it off, in pascals.
    pub strength: f64,
    pub part: Part,
}

/// The forces at which a pin fails, in newtons, and how far it has given by then under a pull.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub pull: f64,
    pub push: f64,
    pub shear: f64,
    pub slip: f64,
}

/// Three points, each with a bar that ends there, to which pictures can be fixed.
#[derive(Clone, Copy)]
pub(super) struct Board {
    pub joints: [u32; 3],
    pub members: [u32; 3],
}

impl Frame {
    /// A bar that is never drawn and catches no wind.
    pub(super) fn add_fitting(&mut self, ends: [u32; 2], part: Part, stiffness: f64, mass: f64, strength: f32) -> u32 {
        let (stiffness, mass) = (stiffness as f32, mass as f32);
        let rod = Rod { stiffness, mass, drag_area: 0.0, tension: strength, compression: strength, sheltered: false };
        self.add_member(Member { ends, role: Role::Fitting, part, ..Member::default() }, rod)
    }

    /// Fastens end a to end b, which is in the same place. A pull takes a away along `axis`.
    pub(super) fn add_pin(&mut self, ends: [u32; 2], axis: DVec3, mass: f64, hold: Hold) -> u32 {
        let bar = self.add_fitting(ends, Part::Other, hold.pull / hold.slip, mass, hold.pull as f32);
        self.rods[bar as usize].compression = hold.push as f32;
        self.pins.push(Pin { bar, axis: axis.as_vec3(), shear: hold.shear as f32 });
        bar
    }

    /// Outward, and as long as the area of these three or four corners.
    pub(super) fn area_vector(&self, corners: &[u32]) -> DVec3 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| self.at(corners[index % corners.len()]));
        (c - a).cross(d - b) / 2.0
    }

    /// Fastens a panel to three or four joints, which go counter-clockwise as seen from outside.
    pub(super) fn add_panel(&mut self, joints: &[u32], sheet: Sheet, place: Place, context: &Context) -> Board {
        let (normal, area) = self.area_vector(joints).normalize_and_length();
        let (first, mass) = (self.members.len(), sheet.mass * area);
        let strength =
            sheet.strength * area / joints.len() as f64 * scatter(PANEL_SCATTER, &mut context.random_for(first));
        let corners: Vec<u32> = joints.iter().map(|&joint| self.add_joint(self.at(joint), false)).collect();
        let links: &[[usize; 2]] = if joints.len() == 3 {
            &[[0, 1], [1, 2], [2, 0]]
        } else {
            &[[0, 1], [1, 2], [2, 3], [3, 0], [0, 2], [1, 3]]
        };
        for link in links {
            let ends = link.map(|corner| corners[corner]);
            self.add_fitting(ends, sheet.part, strength / SLIP, mass / links.len() as f64, UNBREAKABLE);
        }
        let hold = Hold { pull: strength, push: strength, shear: SHEAR_RATIO * strength, slip: SLIP };
        let pin = |(&corner, &joint)| self.add_pin([corner, joint], normal, PIN_SHARE * mass, hold);
        let fasteners = corners.iter().zip(joints).map(pin).collect();
        let board =
            Board { joints: [0, 1, 2].map(|index| corners[index]), members: [0, 1, 2].map(|bar| first as u32 + bar) };
        self.panels.push(Panel { corners, fasteners, place, area: area as f32 });
        board
    }

    /// Draws a convex outline that moves with `board`. Pictures that overlap need different `layer`s, from 0 to 2.
    pub(super) fn paint(&mut self, board: Board, layer: usize, outline: &[DVec3], colour: [f32; 3]) {
        let Board { mut joints, mut members } = board;
        // Faces that lie on the ground are stacked by their first bars.
        joints.rotate_left(layer);
        members.rotate_left(layer);
        let onto_board = board_axes(joints.map(|joint| self.at(joint))).inverse();
        let middle = outline.iter().sum::<DVec3>() / outline.len() as f64;
        let lapped = |at: DVec3| at + (at - middle).normalize_or_zero() * LAP;
        for last in 2..outline.len() {
            let corners =
                [0, last - 1, last].map(|corner| onto_board.transform_point3(lapped(outline[corner])).as_vec3());
            self.faces.push(FrameFace { source: 0, joints, members, colour, picture: Some(Box::new(corners)) });
        }
    }
}
