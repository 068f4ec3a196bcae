//! Inner walls, and the furniture that stands against them.

use super::{Diaphragm, Framer, Side, THICKNESS, Wall, divide, flat, nearest, spec::PARTITION, walls::STUD};
use crate::{
    assemble::builder::{Colour, PlaneAxes},
    model::{Component, ComponentKind, Depth, Exposure, NO_JOINT, Part, Surface},
    support::polygon,
};
use glam::{DVec2, DVec3};

/// In metres: about a room's width, a section's, and that of the closet in the middle.
const ROOM: f64 = 4.2;
const SECTION: f64 = 2.2;
const CLOSET: f64 = 2.0;
/// How many times as strong as an outer wall an inner one is, and one of the short walls around the middle.
const STRENGTHS: [f64; 2] = [1.3, 2.5];
const PLASTER: [Colour; 3] = [[0.9, 0.89, 0.85], [0.8, 0.85, 0.88], [0.9, 0.85, 0.74]];
/// Each with its width, height and depth, and its mass: a fridge, a sofa, a chest and a washer.
const FURNITURE: [([f64; 3], f32, Colour); 4] = [
    ([0.75, 1.7, 0.7], 90.0, [0.92, 0.92, 0.92]),
    ([1.8, 0.7, 0.85], 55.0, [0.25, 0.33, 0.48]),
    ([1.1, 1.0, 0.5], 50.0, [0.42, 0.26, 0.16]),
    ([0.65, 0.9, 0.65], 70.0, [0.88, 0.88, 0.9]),
];

impl Framer<'_> {
    /// An upper storey's stand on its `floor`.
    pub(super) fn add_partitions(&mut self, storey: u8, floor: &[Diaphragm]) -> Vec<Wall> {
        if self.spec.ceiling.is_none() {
            return Vec::new();
        }
        let (lines, middle) = (self.partition_lines(), polygon::centroid(&self.plan));
        let walls = Vec::from_iter(lines.into_iter().map(|ends| self.add_partition(storey, ends, middle, floor)));
        for (wall, piece) in walls.iter().step_by(3).zip(FURNITURE).filter(|_| storey == 0) {
            self.furnish(wall, piece);
        }
        walls
    }

    /// A grid along the longest side, in sections.
    fn partition_lines(&self) -> Vec<[DVec2; 2]> {
        let longest = *self.sides.iter().max_by(|a, b| a.length.total_cmp(&b.length)).expect("a plan has sides");
        let room = ROOM.max((-polygon::area(&self.plan)).sqrt() / 4.0) * if self.spec.is_shop { 2.0 } else { 1.0 };
        let mut lines = Vec::new();
        for axes in [longest, Side { along: longest.outward(), ..longest }] {
            let own = Vec::from_iter(self.plan.iter().map(|&corner| axes.own(corner)));
            let (cuts, middle) = (divide(polygon::extremes(&own).map(|it| it.x), room), polygon::centroid(&own));
            let has_closet = axes.along != longest.along && cuts.len() > 2;
            let closet =
                has_closet.then(|| (cuts[cuts.len() / 2] - CLOSET, [middle.y - room / 2.0, middle.y + room / 2.0]));
            for (x, limits) in cuts[1..cuts.len() - 1].iter().map(|&x| (x, [f64::MIN, f64::MAX])).chain(closet) {
                for inside in polygon::crossings_at(&own, x).chunks_exact(2) {
                    let stretch = [(inside[0] + 0.15).max(limits[0]), (inside[1] - 0.15).min(limits[1])];
                    let stops = if stretch[1] - stretch[0] > 1.0 {
                        divide(stretch, SECTION.max(self.spec.bay))
                    } else {
                        Vec::new()
                    };
                    lines.extend(stops.windows(2).map(|pair| [0, 1].map(|end| axes.at(DVec2::new(x, pair[end])))));
                }
            }
        }
        // One that would run along an outer wall is left out.
        let is_clear = |at: DVec2| polygon::edges(&self.plan).all(|edge| polygon::distance_to_edge(edge, at) > 0.45);
        lines.retain(|&[from, to]| is_clear(from.midpoint(to)));
        lines
    }

    fn add_partition(&mut self, storey: u8, ends: [DVec2; 2], middle: DVec2, floor: &[Diaphragm]) -> Wall {
        let (centre, length) = (ends[0].midpoint(ends[1]), ends[0].distance(ends[1]));
        let plane = PlaneAxes::new(flat(ends[0], 0.0), flat(ends[1] - ends[0], 0.0), DVec3::Y);
        let strength =
            STRENGTHS[usize::from(storey == 0 && centre.distance(middle) < 1.2 * CLOSET)] * self.spec.wall_strength;
        let section = self.wall_section(self.whole, &plane, [0.0, length], strength * self.spec.storey);
        self.builder.edit(section).supports.extend(nearest(floor, centre, 1));

        let foot = self.level(storey) + if storey > 0 { THICKNESS } else { 0.0 };
        let (head, joints) = (self.level(storey + 1), [self.builder.joint(), NO_JOINT]);
        let parts = [polygon::rectangle(DVec2::new(STUD, foot), DVec2::new(length, head))];
        if let Some(sheet) = self.sheet(&plane.moved(THICKNESS / 2.0), &parts, PARTITION, None) {
            let sheet =
                sheet.painted(PARTITION.surface, PLASTER[self.builder.random.below(PLASTER.len())], Depth::Inside);
            self.builder
                .add(section, Component { part: Part::Partition, exposure: Exposure::Partition, joints, ..sheet });
        }
        let stud = [foot, head].map(|y| plane.at(DVec2::new(STUD / 2.0, y), 0.0));
        self.builder
            .add(section, Component { is_member: false, ..self.builder.timber(stud, STUD, Part::Frame, joints) });
        Wall { section, side: None, ends }
    }

    fn furnish(
        &mut self,
        &Wall { ends: [from, to], .. }: &Wall,
        ([width, height, depth], mass, colour): ([f64; 3], f32, Colour),
    ) {
        let plane = PlaneAxes::new(flat(from.midpoint(to), 0.02), flat(to - from, 0.0), DVec3::Y).moved(depth + 0.1);
        let [left, right] = [-0.5, 0.5].map(|end| DVec2::X * end * width);
        let is_inside = |at: DVec3| polygon::contains(&self.plan, DVec2::new(at.x, at.z));
        let piece = Component::sheet(&plane, &[polygon::rectangle(left, right.with_y(height))], depth);
        let Some(piece) = piece.filter(|_| [left, right].iter().all(|&end| is_inside(plane.at(end * 1.2, 0.1)))) else {
            return;
        };
        let piece = piece.painted(Surface::Paint, colour, Depth::Inside).with_drag(Exposure::Furniture, width * height);
        let hold = 15.0 * mass * self.builder.scatter(0.3) as f32;
        self.builder
            .add(self.whole, Component { make: ComponentKind::Block, mass, hold, toughness: 2.0 * mass, ..piece });
    }
}
