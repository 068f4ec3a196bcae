//! A line that is fitted to its ground: upright towers, and wires that hang between them and clear the hills.

use super::{LinePlan, SAG, WIRES, wire};
use crate::{
    generate::{
        props,
        tower::{self, Pylon},
    },
    model::{Footing, Frame, Joint},
};
use glam::{DVec3, Vec3Swizzles};

/// The least sag, as a share of the span. A tauter wire on a slope pulls a low tower's arms off.
const LEAST_SAG: f64 = 0.04;
/// The room under the wires, as a share of the height that was asked for.
const CLEARANCE: f64 = 0.15;
/// No tower grows beyond this many metres to clear a hill.
const TALLEST: f64 = 150.0;
/// How many times as far from a tower's middle its pegs are as its feet.
const PEG_SPREAD: f64 = 6.0;
/// The ground is looked at in this many steps along a span.
const SAMPLES: usize = 48;
/// Taller towers have longer arms, which hold the wires over other ground, so fitting takes a few rounds.
const ROUNDS: usize = 8;

impl LinePlan<'_> {
    pub(super) fn fitted(&self) -> Frame {
        let mut frame = Frame::default();
        let raise = |(index, height)| self.raise_tower(&mut frame, index, height);
        let towers: Vec<Pylon> = self.heights().into_iter().enumerate().map(raise).collect();
        for wire in 0..WIRES {
            let tips: Vec<u32> = towers.iter().map(|tower| tower.tips[wire]).collect();
            self.tie_down(&mut frame, tips[0], -1.0);
            for pair in tips.windows(2) {
                wire::hang(&mut frame, [pair[0], pair[1]], self.sag(), self.material, self.context);
            }
            self.tie_down(&mut frame, tips[tips.len() - 1], 1.0);
        }
        if !self.context.is_physical() {
            // Each point of a wire weighs as much as one of the tower, which is more than its arms can carry.
            towers.iter().for_each(|tower| self.prop_arms(&mut frame, tower));
        }
        self.finish(frame, towers, Footing::Fitted)
    }

    /// The pegs stand far out, as props from the tower's own feet are too steep to stop it swaying.
    fn prop_arms(&self, frame: &mut Frame, tower: &Pylon) {
        let feet = tower.feet.map(|foot| frame.at(foot));
        let middle = feet[0].midpoint(feet[2]);
        let pegs = feet.map(|foot| {
            let at = middle + (foot - middle) * PEG_SPREAD;
            frame.joints.push(Joint { at: at.with_y(self.ground(at)), anchored: true, peg: true });
            frame.joints.len() as u32 - 1
        });
        props::prop(frame, tower.tips.iter().copied(), &pegs);
    }

    fn sag(&self) -> f64 {
        (SAG * self.line.height).max(LEAST_SAG * self.line.span)
    }

    fn ground(&self, at: DVec3) -> f64 {
        self.context.lift((at + self.offset).xz())
    }

    /// Where a tower's own origin goes: level with the highest ground under its feet.
    fn base(&self, tower: usize, height: f64) -> DVec3 {
        let middle = DVec3::X * self.x(tower);
        middle.with_y(tower::feet(height).map(|foot| self.ground(middle + foot)).into_iter().fold(f64::MIN, f64::max))
    }

    fn raise_tower(&self, frame: &mut Frame, index: usize, height: f64) -> Pylon {
        let (tower, base) =
            (tower::add(frame, self.x(index), height, self.material, self.context), self.base(index, height));
        for joint in &mut frame.joints[tower.joints.start as usize..tower.joints.end as usize] {
            joint.at.y += if joint.anchored { self.ground(joint.at) } else { base.y };
        }
        tower
    }

    /// Each tower's height: what was asked for, or more where a hill is in the way.
    fn heights(&self) -> Vec<f64> {
        let lowest_arm = tower::tips(1.0).map(|tip| tip.y).fold(1.0, f64::min);
        let mut heights = vec![self.line.height; self.line.towers as usize];
        for _ in 0..ROUNDS {
            for left in 0..heights.len() - 1 {
                let tips = |tower: usize| {
                    let base = self.base(tower, heights[tower]);
                    tower::tips(heights[tower]).map(move |tip| base + tip)
                };
                let room = tips(left).zip(tips(left + 1)).map(|ends| self.room(ends.into(), self.sag()));
                let lack = CLEARANCE * self.line.height - room.fold(f64::MAX, f64::min);
                for height in &mut heights[left..left + 2] {
                    *height = (*height + lack.max(0.0) / lowest_arm).min(TALLEST);
                }
            }
        }
        heights
    }

    /// The least height above the ground of a wire between its ends.
    fn room(&self, ends: [DVec3; 2], sag: f64) -> f64 {
        let places = (1..SAMPLES).map(|step| wire::along(ends, sag, step as f64 / SAMPLES as f64));
        places.map(|at| at.y - self.ground(at)).fold(f64::MAX, f64::min)
    }

    /// Brings a wire down to an anchor: a span away to this `side`, or nearer if it would touch the ground before that.
    fn tie_down(&self, frame: &mut Frame, tip: u32, side: f64) {
        const TRIES: usize = 20;
        let top = frame.at(tip);
        let plan = |tries_left: usize| {
            let share = tries_left as f64 / TRIES as f64;
            let foot = top + DVec3::X * (side * share * self.line.span);
            // This keeps the pull of a whole span. Under `verlet` a short wire weighs as much as a long one.
            let sag = self.sag() * if self.context.is_physical() { share * share } else { share };
            (foot.with_y(self.ground(foot)), sag)
        };
        let is_clear = |&(foot, sag): &(DVec3, f64)| self.room([top, foot], sag) > 0.0;
        let (foot, sag) = (1..=TRIES).rev().map(plan).find(is_clear).unwrap_or_else(|| plan(1));
        let anchor = frame.add_joint(foot, true);
        wire::hang(frame, if side < 0.0 { [anchor, tip] } else { [tip, anchor] }, sag, self.material, self.context);
    }
}
