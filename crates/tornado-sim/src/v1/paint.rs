//! Windows, doors and paving. They are for the eye alone.

use super::sheeting::Board;
use crate::model::Frame;
use glam::DVec3;

/// sRGB.
pub(super) type Colour = [f32; 3];

pub(super) const TRIM: Colour = [0.96, 0.96, 0.94];
const GLASS: Colour = [0.17, 0.25, 0.33];
/// In metres: the width of a window's frame, and how far each layer of paint stands off the last.
const BORDER: f64 = 0.1;
const RELIEF: f64 = 0.025;

/// A panel of an outer wall, as it is drawn.
#[derive(Clone, Copy)]
pub(super) struct Facade {
    pub board: Board,
    /// From its left foot, counter-clockwise.
    pub outline: [DVec3; 4],
}

impl Facade {
    pub fn width(&self) -> f64 {
        self.outline[0].distance(self.outline[1])
    }

    /// The middle of its foot.
    pub fn foot(&self) -> DVec3 {
        self.outline[0].midpoint(self.outline[1])
    }

    pub fn window(&self, frame: &mut Frame, width: f64) {
        self.opening(frame, width, [1.0, 2.05], GLASS);
    }

    /// A framed rectangle in the middle of the wall, between two heights.
    pub fn opening(&self, frame: &mut Frame, width: f64, [low, high]: [f64; 2], colour: Colour) {
        let right = (self.outline[1] - self.outline[0]).normalize();
        for (layer, border, colour) in [(1, BORDER, TRIM), (2, 0.0, colour)] {
            let (half, low, high) = (width / 2.0 + border, (low - border).max(0.0), high + border);
            let foot = self.foot() + right.cross(DVec3::Y) * RELIEF * layer as f64;
            let outline = [(-half, low), (half, low), (half, high), (-half, high)];
            frame.paint(self.board, layer, &outline.map(|(along, up)| foot + right * along + DVec3::Y * up), colour);
        }
    }
}

/// A rectangle on the ground, between two values of x and two of z.
pub(super) fn pave(frame: &mut Frame, ground: Board, [left, right]: [f64; 2], [back, front]: [f64; 2], colour: Colour) {
    let outline = [(left, back), (left, front), (right, front), (right, back)];
    frame.paint(ground, 0, &outline.map(|(x, z)| DVec3::new(x, 0.0, z)), colour);
}
