//! A lattice transmission tower, and a line of them.

use super::{Context, Forecast, Generator, context};
use crate::{
    Files, Result,
    model::{BuildingKind, Buildings, Footing, Frame, Member, Part, Rod, UNBREAKABLE},
    scene::{MaterialId, PowerLine, Tower},
};
use glam::DVec3;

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

/// A conductor of 28 mm, in SI units.
const WIRE_MASS: f64 = 1.6;
const WIRE_WIDTH: f64 = 0.028;
const WIRE_STIFFNESS: f64 = 3.5e7;
const WIRE_STRENGTH: f64 = 60e3;
/// The straight pieces of one span.
const LINKS: usize = 6;
/// As a share of the towers' height. More than a quarter of the lowest arm's would bury a wire's last span.
const SAG: f64 = 0.12;

const TOWER_BARS: u64 = 181 + 6 * LINKS as u64;

impl Generator for &Tower {
    fn forecast(&self, _: &Files) -> Forecast {
        Forecast::one_frame(TOWER_BARS)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut builder = Builder::new(self.height, context.choose("steel"), context);
        builder.add_tower(0.0);
        Ok(Frame { buildings: Buildings::Whole(BuildingKind::Tower), ..builder.frame })
    }
}

impl Generator for &PowerLine {
    fn forecast(&self, _: &Files) -> Forecast {
        Forecast::one_frame(u64::from(self.towers) * TOWER_BARS)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        Ok(generate_line(self, context.choose("steel"), context))
    }
}

pub(crate) fn generate_line(line: &PowerLine, material: MaterialId, context: &Context) -> Frame {
    let mut builder = Builder::new(line.height, material, context);
    let x = |tower: u32| (f64::from(tower) - f64::from(line.towers - 1) / 2.0) * line.span;
    let (mut tips, mut towers) = (Vec::new(), Vec::new());
    for tower in 0..line.towers {
        let first = builder.frame.members.len() as u32;
        tips.push(builder.add_tower(x(tower)));
        towers.push(first..builder.frame.members.len() as u32);
    }
    for wire in 0..2 * ARMS.len() {
        let mut holds: Vec<u32> = tips.iter().map(|tips| tips[wire]).collect();
        let [first, last] = [(holds[0], -line.span), (holds[holds.len() - 1], line.span)]
            .map(|(tip, beyond)| builder.frame.add_joint(builder.frame.at(tip).with_y(0.0) + DVec3::X * beyond, true));
        holds.insert(0, first);
        holds.push(last);
        holds.windows(2).for_each(|pair| builder.hang_wire(pair[0], pair[1], SAG * line.height));
    }
    Frame { buildings: Buildings::Several(BuildingKind::Tower, towers), footing: Footing::Draped, ..builder.frame }
}

struct Builder<'a> {
    frame: Frame,
    scale: f64,
    material: MaterialId,
    context: &'a Context<'a>,
}

impl<'a> Builder<'a> {
    fn new(height: f64, material: MaterialId, context: &'a Context<'a>) -> Self {
        Self { frame: Frame::default(), scale: height / HEIGHT, material, context }
    }

    /// Returns the tips of its arms.
    fn add_tower(&mut self, x: f64) -> Vec<u32> {
        let rings = LEVELS.map(|(y, half)| {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
                .map(|(along, across)| self.add_joint(x, DVec3::new(along * half, y, across * half)))
        });
        for pair in rings.windows(2) {
            self.add_storey(pair[0], pair[1]);
        }
        let peak = self.add_joint(x, DVec3::Y * HEIGHT);
        rings[LEVELS.len() - 1].into_iter().for_each(|corner| self.add_angle([corner, peak], LACING));
        let arms = ARMS.into_iter().flat_map(|(level, reach)| [(level, reach, [0, 1]), (level, -reach, [2, 3])]);
        let add_arm = |(level, reach, corners): (usize, f64, [usize; 2])| {
            let tip = self.add_joint(x, DVec3::new(0.0, LEVELS[level].0, reach));
            for ring in &rings[level..level + 2] {
                corners.into_iter().for_each(|corner| self.add_angle([ring[corner], tip], LEG));
            }
            tip
        };
        arms.map(add_arm).collect()
    }

    fn add_joint(&mut self, x: f64, at: DVec3) -> u32 {
        self.frame.add_joint(DVec3::X * x + at * self.scale, at.y == 0.0)
    }

    fn add_storey(&mut self, low: [u32; 4], high: [u32; 4]) {
        (0..4).for_each(|corner| self.add_angle([low[corner], high[corner]], LEG));
        for (corner, next) in (0..4).map(|corner| (corner, (corner + 1) % 4)) {
            for ends in [[low[corner], high[next]], [low[next], high[corner]], [high[corner], high[next]]] {
                self.add_angle(ends, LACING);
            }
        }
        self.add_angle([high[0], high[2]], LACING);
    }

    fn add_angle(&mut self, ends: [u32; 2], [foot, top]: [f64; 2]) {
        let [a, b] = ends.map(|end| self.frame.at(end));
        let width = foot * self.scale + (top - foot) * a.y / HEIGHT;
        let rod = self.context.size_propped_bar(self.material, self.frame.members.len(), width, a.distance(b), PIECES);
        let thickness = Some((DRAWN * width) as f32);
        self.frame.add_member(Member { ends, thickness, material: Some(self.material), ..Member::default() }, rod);
    }

    /// A parabola, which is how links of equal weight hang. Equal spans and sags pull equally on a tower's two sides.
    fn hang_wire(&mut self, from: u32, to: u32, sag: f64) {
        let (start, end, mut last) = (self.frame.at(from), self.frame.at(to), from);
        // Each link is cut short by its stretch, so that the wire starts at rest and does not bounce.
        let pull = WIRE_MASS * self.context.scene.gravity * (end.x - start.x) * (end.x - start.x) / (8.0 * sag);
        let strain = if self.context.is_physical() { pull / WIRE_STIFFNESS } else { 0.0 };
        for link in 1..=LINKS {
            let share = link as f64 / LINKS as f64;
            let at = start.lerp(end, share) - DVec3::Y * (4.0 * sag * share * (1.0 - share));
            let next = if link == LINKS { to } else { self.frame.add_joint(at, false) };
            let (length, random) =
                ((end.x - start.x) / LINKS as f64, &mut self.context.random_for(self.frame.members.len()));
            let rod = Rod {
                stiffness: (WIRE_STIFFNESS / length) as f32,
                mass: (WIRE_MASS * length) as f32,
                drag_area: (WIRE_WIDTH * length) as f32,
                tension: (WIRE_STRENGTH * context::scatter(0.1, random)) as f32,
                compression: UNBREAKABLE,
                sheltered: false,
            };
            let rest = Some((self.frame.at(last).distance(self.frame.at(next)) / (1.0 + strain)) as f32);
            let (thickness, material) = (Some(0.07), Some(self.material));
            self.frame.add_member(
                Member { ends: [last, next], rest, thickness, material, part: Part::Other, ..Member::default() },
                rod,
            );
            last = next;
        }
    }
}
