//! An island's panels, cut into the patches that they can tear into. This is worked out when it is first needed.

use super::{Island, Mechanics, Panel, Role, Triangle, board_axes};
use glam::{DAffine3, DQuat, DVec2, DVec3, Quat, Vec3, Vec3Swizzles};
use std::ops::Range;

/// In metres: about the side of a patch, and how far under its panel's picture it lies.
const SIDE: f64 = 1.35;
const UNDERCOAT: f64 = 0.004;
/// A panel has at most this many patches along each side.
const MOST_ALONG: f64 = 4.0;
/// In kg/m³. It gives a panel its thickness, within these limits.
const DENSITY: f64 = 500.0;
const THICKNESS: [f64; 2] = [0.015, 0.08];
/// A panel that fills less of the rectangle around it is not cut.
const RECTANGULAR: f64 = 0.9;

#[derive(Default)]
pub(crate) struct Patches {
    pub patches: Vec<Patch>,
    /// By panel: its patches.
    pub of_panel: Vec<Range<u32>>,
    /// By bar: the panel that it keeps in shape or fastens.
    pub panel_of: Vec<Option<u32>>,
    /// By bar, for one that is hidden and no panel's: a bar that is not, and the end of that which it meets.
    pub stand_ins: Vec<Option<(u32, u8)>>,
    /// The island's triangles, with those of panels cut along their patches. In the order of their carriers.
    pub skins: Vec<PatchFace>,
}

/// A box, whose z axis points out of its panel.
pub(crate) struct Patch {
    pub panel: u32,
    /// Its place among its panel's.
    pub number: u8,
    /// In the [`board_axes`] of its panel's first three corners.
    centre: Vec3,
    rotation: Quat,
    pub half: Vec3,
    pub mass: f32,
    /// Whether the box is its true shape, and not just as large.
    pub is_exact: bool,
}

pub(crate) struct PatchFace {
    pub triangle: Triangle,
    /// The patch that it is painted on, and its corners in that patch's axes.
    pub patch: Option<(u32, [Vec3; 3])>,
}

impl Patch {
    /// Its centre and rotation, when its panel has these [`Panel::axes`].
    pub fn pose(&self, panel: &DAffine3) -> (DVec3, Quat) {
        (panel.transform_point3(self.centre.into()), DQuat::from_mat3(&panel.matrix3).as_quat() * self.rotation)
    }
}

impl Panel {
    pub fn axes(&self, position: impl Fn(usize) -> Vec3) -> DAffine3 {
        board_axes([0, 1, 2].map(|corner| position(self.corners[corner] as usize).into()))
    }
}

impl Patches {
    pub fn new(island: &Island) -> Self {
        let none = Mechanics::default();
        let mechanics = island.dynamics.mechanics().unwrap_or(&none);
        let mut all =
            Self { panel_of: panels_by_bar(island, mechanics), stand_ins: stand_ins(island), ..Self::default() };
        let (mut masses, mut pictures) = (vec![0.0; mechanics.panels.len()], vec![Vec::new(); mechanics.panels.len()]);
        for (panel, rod) in all.panel_of.iter().zip(&mechanics.rods) {
            panel.iter().for_each(|&panel| masses[panel as usize] += f64::from(rod.mass));
        }
        for triangle in island.cladding.iter().flat_map(|cladding| &cladding.triangles) {
            match all.panel_of[triangle.carrier()] {
                Some(panel) => pictures[panel as usize].push(triangle),
                None => all.skins.push(PatchFace { triangle: triangle.clone(), patch: None }),
            }
        }
        for ((panel, mass), picture) in mechanics.panels.iter().zip(masses).zip(pictures) {
            all.cut(island, panel, mass, &picture);
        }
        all.skins.sort_by_key(|skin| skin.triangle.carrier());
        all
    }

    /// The skins that these bars carry.
    pub fn carried_by(&self, bars: Range<usize>) -> &[PatchFace] {
        let first_from = |bar| self.skins.partition_point(|skin| skin.triangle.carrier() < bar);
        &self.skins[first_from(bars.start)..first_from(bars.end.max(bars.start))]
    }

    pub fn of(&self, panel: usize) -> &[Patch] {
        &self.patches[self.of_panel[panel].start as usize..self.of_panel[panel].end as usize]
    }

    fn cut(&mut self, island: &Island, panel: &Panel, mass: f64, picture: &[&Triangle]) {
        let (first, grid) = (self.patches.len() as u32, Grid::fit(island, panel, mass, picture));
        let onto_board = panel.axes(|point| island.start[point]).inverse();
        let count = grid.counts.element_product() as u8;
        for number in 0..count {
            let centre = grid.centre(number);
            let pose = onto_board * grid.axes * DAffine3::from_translation(centre);
            self.patches.push(Patch {
                panel: self.of_panel.len() as u32,
                number,
                centre: pose.translation.as_vec3(),
                rotation: DQuat::from_mat3(&pose.matrix3).as_quat().normalize(),
                half: grid.half.as_vec3(),
                mass: (mass / f64::from(count)).max(1e-3) as f32,
                is_exact: grid.is_exact,
            });
            for &triangle in picture {
                self.paint(island, triangle, &grid, number);
            }
        }
        self.of_panel.push(first..self.patches.len() as u32);
    }

    /// Adds the part of `triangle` that lies on the newest patch.
    fn paint(&mut self, island: &Island, triangle: &Triangle, grid: &Grid, number: u8) {
        let outline = grid.clip(drawn(island, triangle).map(|at| grid.axes.inverse().transform_point3(at)), number);
        let onto_holds = board_axes(held(island, triangle)).inverse() * grid.axes;
        for last in 2..outline.len() {
            let corners = [0, last - 1, last].map(|corner| outline[corner]);
            if area(corners) > 1e-8 || !grid.is_cut() {
                let cut = || Box::new(corners.map(|at| onto_holds.transform_point3(at).as_vec3()));
                let picture = if grid.is_cut() { Some(cut()) } else { triangle.picture.clone() };
                let patch = (self.patches.len() as u32 - 1, corners.map(|at| (at - grid.centre(number)).as_vec3()));
                self.skins.push(PatchFace { triangle: Triangle { picture, ..*triangle }, patch: Some(patch) });
            }
        }
    }
}

fn panels_by_bar(island: &Island, mechanics: &Mechanics) -> Vec<Option<u32>> {
    let mut by_point = vec![None; island.points()];
    for (index, panel) in (0..).zip(&mechanics.panels) {
        panel.corners.iter().for_each(|&corner| by_point[corner as usize] = Some(index));
    }
    island.topology.ends.iter().map(|&[a, _]| by_point[a as usize]).collect()
}

fn stand_ins(island: &Island) -> Vec<Option<(u32, u8)>> {
    let is_hidden = |bar: u32| matches!(island.role(bar as usize), Role::Brace | Role::Fitting);
    let mut by_point = vec![None; island.points()];
    for (bar, ends) in (0..).zip(&island.topology.ends).filter(|&(bar, _)| !is_hidden(bar)) {
        (0..).zip(ends).for_each(|(end, &point)| by_point[point as usize] = Some((bar, end)));
    }
    let stand_in =
        |(bar, &[a, b]): (u32, &[u32; 2])| by_point[a as usize].or(by_point[b as usize]).filter(|_| is_hidden(bar));
    (0..).zip(&island.topology.ends).map(stand_in).collect()
}

fn held(island: &Island, triangle: &Triangle) -> [DVec3; 3] {
    triangle.holds.map(|(bar, end)| island.start[island.topology.ends[bar as usize][usize::from(end)] as usize].into())
}

/// A triangle's corners at the start.
pub(crate) fn drawn(island: &Island, triangle: &Triangle) -> [DVec3; 3] {
    let corners = held(island, triangle);
    let Some(picture) = &triangle.picture else { return corners };
    picture.map(|corner| board_axes(corners).transform_point3(corner.into()))
}

fn area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// How one panel is cut.
struct Grid {
    /// From the middle of its outer side.
    axes: DAffine3,
    counts: DVec2,
    /// Of a patch.
    half: DVec3,
    is_exact: bool,
}

impl Grid {
    /// The lowest layer of a panel's picture gives its outline, which may reach past its corners, as an eave does.
    fn fit(island: &Island, panel: &Panel, mass: f64, picture: &[&Triangle]) -> Self {
        let base = picture.iter().take_while(|triangle| triangle.carrier() == picture[0].carrier());
        let mut base: Vec<[DVec3; 3]> = base.map(|triangle| drawn(island, triangle)).collect();
        if base.is_empty() {
            base.push([0, 1, 2].map(|corner| island.start[panel.corners[corner] as usize].into()));
        }
        let plane = board_axes(base[0]);
        let corners = Vec::from_iter(base.as_flattened().iter().map(|&at| plane.inverse().transform_point3(at).xy()));
        let [low, high] = [DVec2::min, DVec2::max].map(|pick| corners.iter().copied().fold(corners[0], pick));
        let (size, filled) = ((high - low).max(DVec2::splat(0.01)), base.iter().copied().map(area).sum::<f64>());
        let share = (filled / size.element_product()).clamp(0.01, 1.0);
        let is_exact = share > RECTANGULAR;
        let (middle, size, counts) = if is_exact {
            (low.midpoint(high), size, (size / SIDE).round().clamp(DVec2::ONE, DVec2::splat(MOST_ALONG)))
        } else {
            (corners.iter().sum::<DVec2>() / corners.len() as f64, size * share.sqrt(), DVec2::ONE)
        };
        let thickness = (mass / (DENSITY * size.element_product())).clamp(THICKNESS[0], THICKNESS[1]);
        let axes = plane * DAffine3::from_translation(middle.extend(0.0));
        Self { axes, counts, half: (size / counts).extend(thickness) / 2.0, is_exact }
    }

    fn is_cut(&self) -> bool {
        self.counts != DVec2::ONE
    }

    fn cell(&self, number: u8) -> DVec2 {
        DVec2::new(f64::from(number) % self.counts.x, (f64::from(number) / self.counts.x).floor())
    }

    fn centre(&self, number: u8) -> DVec3 {
        ((2.0 * self.cell(number) + 1.0 - self.counts) * self.half.xy()).extend(-self.half.z - UNDERCOAT)
    }

    /// Sutherland and Hodgman's clipping, against the sides that a patch shares with others.
    fn clip(&self, triangle: [DVec3; 3], number: u8) -> Vec<DVec3> {
        let (cell, centre, mut outline) = (self.cell(number), self.centre(number), triangle.to_vec());
        for (axis, sign) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
            if !(0.0..self.counts[axis]).contains(&(cell[axis] + sign)) {
                continue;
            }
            let beyond = |at: DVec3| sign * (at - centre)[axis] - self.half[axis];
            let whole = std::mem::take(&mut outline);
            for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
                outline.extend((beyond(from) <= 0.0).then_some(from));
                if (beyond(from) <= 0.0) != (beyond(to) <= 0.0) {
                    outline.push(from.lerp(to, beyond(from) / (beyond(from) - beyond(to))));
                }
            }
        }
        outline
    }
}
