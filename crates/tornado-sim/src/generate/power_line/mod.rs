//! Transmission towers in a row, joined by wires.

mod fitted;
mod wire;

use super::{Context, Generator, SizeEstimate, is_as_designed, tower};
use crate::{
    Files, Result,
    model::{BuildingKind, Buildings, Footing, Frame},
    scene::{MaterialId, PowerLine},
};
use glam::DVec3;

const WIRES: usize = 6;
/// As a share of the towers' height. More than a quarter of the lowest arm's would bury a wire's last span.
const SAG: f64 = 0.12;

impl Generator for &PowerLine {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(u64::from(self.towers) * (tower::BARS + (WIRES * wire::LINKS) as u64))
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        Ok(LinePlan { line: self, offset: DVec3::ZERO, material: context.choose("steel"), context }.frame())
    }

    fn sturdier_frame(&self, _: usize, context: &Context) -> Option<Frame> {
        LinePlan { line: self, offset: DVec3::ZERO, material: context.choose("steel"), context }.sturdier_frame()
    }
}

/// A line that is about to be built.
pub(crate) struct LinePlan<'a> {
    pub line: &'a PowerLine,
    /// Its middle, within its structure.
    pub offset: DVec3,
    pub material: MaterialId,
    pub context: &'a Context<'a>,
}

impl LinePlan<'_> {
    pub fn frame(&self) -> Frame {
        if self.context.scene.conventions().fits_power_lines { self.fitted() } else { self.draped() }
    }

    /// A draped line stands on level ground under the `physical` solver, but not always otherwise.
    pub fn sturdier_frame(&self) -> Option<Frame> {
        let Context { scene, structure, land, .. } = *self.context;
        let may_fall = !scene.conventions().fits_power_lines && (land.lifts || !self.context.is_physical());
        (may_fall && is_as_designed(scene, structure)).then(|| self.fitted())
    }

    fn x(&self, tower: usize) -> f64 {
        (tower as f64 - f64::from(self.line.towers - 1) / 2.0) * self.line.span
    }

    /// Version 1's line, which is built for level ground and then follows whatever ground there is.
    fn draped(&self) -> Frame {
        let (&Self { line, material, context, .. }, mut frame) = (self, Frame::default());
        let add = |index| tower::add(&mut frame, self.x(index), line.height, material, context);
        let towers: Vec<_> = (0..line.towers as usize).map(add).collect();
        for wire in 0..WIRES {
            let mut holds: Vec<u32> = towers.iter().map(|tower| tower.tips[wire]).collect();
            let [first, last] = [(holds[0], -line.span), (holds[holds.len() - 1], line.span)]
                .map(|(tip, beyond)| frame.add_joint(frame.at(tip).with_y(0.0) + DVec3::X * beyond, true));
            holds.insert(0, first);
            holds.push(last);
            for pair in holds.windows(2) {
                wire::hang(&mut frame, [pair[0], pair[1]], SAG * line.height, material, context);
            }
        }
        self.finish(frame, towers, Footing::Draped)
    }

    fn finish(&self, mut frame: Frame, towers: Vec<tower::Pylon>, footing: Footing) -> Frame {
        if self.offset != DVec3::ZERO {
            frame.place(self.offset, 0.0);
        }
        let buildings = Buildings::Several(BuildingKind::Tower, towers.into_iter().map(|tower| tower.bars).collect());
        Frame { buildings, footing, ..frame }
    }
}
