//! A lattice transmission tower.

use super::{Context, Generator, SizeEstimate};
use crate::{
    Files, Result,
    model::{BuildingKind, Buildings, Frame, Member},
    scene::{Bracing, MaterialId, Tower},
};
use glam::DVec3;
use std::ops::Range;

/// The tables below are for a tower of this height, in metres. Others are the same tower at another scale.
const HEIGHT: f64 = 30.0;
/// Each level's height and half width.
const LEVELS: [(f64, f64); 10] = [
    (0.0, 3.0),
    (4.6, 2.49),
    (8.6, 2.05),
    (12.2, 1.65),
    (15.3, 1.3),
    (18.0, 1.0),
    (20.2, 0.95),
    (22.4, 0.9),
    (24.8, 0.85),
    (27.0, 0.8),
];
/// The level at which each pair of arms starts, and how far it reaches. An arm hangs from the level above.
const ARMS: [(usize, f64); 3] = [(5, 4.6), (7, 5.4), (8, 3.8)];
/// The widths of the angles at the foot and at the top.
const LEG: [f64; 2] = [0.1, 0.058];
const LACING: [f64; 2] = [0.078, 0.05];
/// Small struts, which are not modelled, hold each member at its middle.
const PIECES: f64 = 2.0;
/// Members are drawn wider than they are, or they would vanish from a distance.
const DRAWN: f64 = 1.8;

pub(super) const BARS: u64 = 181;

impl Generator for &Tower {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(BARS)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut frame = Frame { buildings: Buildings::Whole(BuildingKind::Tower), ..Frame::default() };
        let (material, bracing) = (context.choose("steel"), self.bracing.unwrap_or_default());
        Builder { frame: &mut frame, scale: self.height / HEIGHT, material, bracing, context }.add_tower(0.0);
        Ok(frame)
    }
}

/// Where the tips of its arms are, on a tower at the origin.
pub(super) fn tips(height: f64) -> impl Iterator<Item = DVec3> {
    let pair = |(level, reach): (usize, f64)| [reach, -reach].map(|z| DVec3::new(0.0, LEVELS[level].0, z));
    ARMS.into_iter().flat_map(pair).map(move |tip| tip * (height / HEIGHT))
}

/// The corners of its base.
pub(super) fn feet(height: f64) -> [DVec3; 4] {
    ring(LEVELS[0]).map(|corner| corner * (height / HEIGHT))
}

fn ring((y, half): (f64, f64)) -> [DVec3; 4] {
    [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
        .map(|(along, across)| DVec3::new(along * half, y, across * half))
}

/// What a line needs to know of a tower in its frame.
pub(super) struct Pylon {
    pub feet: [u32; 4],
    /// In the order of [`tips`].
    pub tips: Vec<u32>,
    pub joints: Range<u32>,
    pub bars: Range<u32>,
}

/// Adds a tower that stands on y = 0.
pub(super) fn add(frame: &mut Frame, x: f64, height: f64, material: MaterialId, context: &Context) -> Pylon {
    Builder { frame, scale: height / HEIGHT, material, bracing: Bracing::Cross, context }.add_tower(x)
}

struct Builder<'a> {
    frame: &'a mut Frame,
    scale: f64,
    material: MaterialId,
    bracing: Bracing,
    context: &'a Context<'a>,
}

impl Builder<'_> {
    fn add_tower(&mut self, x: f64) -> Pylon {
        let (first_joint, first_bar) = (self.frame.joints.len() as u32, self.frame.members.len() as u32);
        let rings = LEVELS.map(|level| ring(level).map(|corner| self.add_joint(x, corner)));
        for pair in rings.windows(2) {
            self.add_storey(pair[0], pair[1]);
        }
        let peak = self.add_joint(x, DVec3::Y * HEIGHT);
        rings[LEVELS.len() - 1].into_iter().for_each(|corner| self.add_angle([corner, peak], LACING, "peak"));
        let arms = ARMS.into_iter().flat_map(|(level, reach)| [(level, reach, [0, 1]), (level, -reach, [2, 3])]);
        let add_arm = |(level, reach, corners): (usize, f64, [usize; 2])| {
            let tip = self.add_joint(x, DVec3::new(0.0, LEVELS[level].0, reach));
            for ring in &rings[level..level + 2] {
                corners.into_iter().for_each(|corner| self.add_angle([ring[corner], tip], LEG, "arm"));
            }
            tip
        };
        let tips = arms.map(add_arm).collect();
        let (joints, bars) = (first_joint..self.frame.joints.len() as u32, first_bar..self.frame.members.len() as u32);
        Pylon { feet: rings[0], tips, joints, bars }
    }

    fn add_joint(&mut self, x: f64, at: DVec3) -> u32 {
        self.frame.add_joint(DVec3::X * x + at * self.scale, at.y == 0.0)
    }

    fn add_storey(&mut self, low: [u32; 4], high: [u32; 4]) {
        let diagonals = match self.bracing {
            Bracing::None => 0,
            Bracing::Single => 1,
            Bracing::Cross => 2,
        };
        (0..4).for_each(|corner| self.add_angle([low[corner], high[corner]], LEG, "leg"));
        for (corner, next) in (0..4).map(|corner| (corner, (corner + 1) % 4)) {
            for ends in [[low[corner], high[next]], [low[next], high[corner]]].into_iter().take(diagonals) {
                self.add_angle(ends, LACING, "brace");
            }
            self.add_angle([high[corner], high[next]], LACING, "strut");
        }
        self.add_angle([high[0], high[2]], LACING, "strut");
    }

    fn add_angle(&mut self, ends: [u32; 2], [foot, top]: [f64; 2], name: &str) {
        self.frame.names.put(self.frame.members.len(), name);
        let [a, b] = ends.map(|end| self.frame.at(end));
        let width = foot * self.scale + (top - foot) * a.y / HEIGHT;
        let rod = self.context.size_propped_bar(self.material, self.frame.members.len(), width, a.distance(b), PIECES);
        let thickness = Some((DRAWN * width) as f32);
        self.frame.add_member(Member { ends, thickness, material: Some(self.material), ..Member::default() }, rod);
    }
}
