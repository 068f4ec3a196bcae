//! The walls, as points meet them.

use super::{plane::Plane, wall_grid::WallGrid};
use crate::{scene::Wall, support::bounds::Bounds};
use glam::DVec3;
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};
use std::ops::ControlFlow;

/// In metres: the step that a point slides over, and how far past a face we look for a block that covers it.
const SKIN: f64 = 0.01;
/// How far a wall that stands on the ground reaches into it, so that no point is pushed under it.
const FOOTING: f64 = 100.0;
const TOP: usize = 0;
const BOTTOM: usize = 1;

#[derive(Default)]
pub(crate) struct Blocks {
    /// Each one's top, its bottom and its four sides.
    faces: Vec<[Plane; 6]>,
    tree: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
    pub(super) map: WallGrid,
}

/// A face in a point's way.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub plane: Plane,
    /// How far along the path, from 0 to 1. Negative if the path starts inside.
    share: f64,
    block: usize,
}

impl Meeting {
    /// Ties go to the scene's order, never to the tree's.
    pub fn is_before(&self, other: &Self) -> bool {
        (self.share, self.block) < (other.share, other.block)
    }
}

impl Blocks {
    /// Each wall comes with whether it stands on the ground.
    pub fn new<'a>(walls: impl Iterator<Item = (&'a Wall, bool)>) -> Self {
        let (mut faces, mut boxes, mut outlines) = (Vec::new(), Vec::new(), Vec::new());
        for (wall, stands) in walls {
            let (centre, half) = (wall.centre(), DVec3::from(wall.size) / 2.0);
            let (footing, rotation) = (if stands { FOOTING } else { SKIN }, wall.rotation());
            let (x, z) = (rotation * DVec3::X, rotation * DVec3::Z);
            let reaches = [
                (DVec3::Y, half.y),
                (-DVec3::Y, half.y + footing),
                (x, half.x),
                (-x, half.x),
                (z, half.z),
                (-z, half.z),
            ];
            let Bounds { low, high } = wall.bounds();
            let outline = Rectangle::from_corners((low - DVec3::Y * footing).into(), high.into());
            outlines.push(wall.bounds());
            boxes.push(GeomWithData::new(outline, faces.len()));
            faces.push(reaches.map(|(normal, reach)| Plane::through(centre + normal * reach, normal)));
        }
        Self { faces, tree: RTree::bulk_load(boxes), map: WallGrid::new(&outlines) }
    }

    /// Calls `visit`, in no fixed order, with each face that a path goes in by, or starts within `margin` of.
    /// A path that starts inside a block gets the nearest way out.
    pub fn meet(&self, from: DVec3, to: DVec3, margin: f64, mut visit: impl FnMut(Meeting)) {
        self.each_near(from.min(to) - margin, from.max(to) + margin, |block| {
            let gaps = self.faces[block].map(|face| face.gap(from));
            let found = match gaps.iter().filter(|&&gap| gap > 0.0).count() {
                0 => Some((self.way_out(block, from), -1.0)),
                1 if gaps.iter().all(|&gap| gap <= margin) => {
                    let face = gaps.iter().position(|&gap| gap > 0.0).unwrap_or(TOP);
                    self.is_bare(block, face, from).then_some((face, 0.0))
                }
                _ => self.way_in(block, from, to),
            };
            if let Some((face, share)) = found {
                visit(Meeting { plane: self.faces[block][face], share, block });
            }
        });
    }

    /// Whether a block's top is within `reach` above or below a place.
    pub fn has_top_near(&self, at: DVec3, reach: f64) -> bool {
        let mut found = false;
        self.each_near(at - DVec3::Y * reach, at, |block| {
            let [top, _, sides @ ..] = self.faces[block];
            found |= top.gap(at).abs() <= reach && sides.iter().all(|side| side.gap(at) <= SKIN);
        });
        found
    }

    pub fn memory_bytes(&self) -> usize {
        self.faces.len() * size_of::<([Plane; 6], [Wall; 2])>()
    }

    fn way_in(&self, block: usize, from: DVec3, to: DVec3) -> Option<(usize, f64)> {
        let (mut entry, mut exit) = ((TOP, -1.0), 1.0f64);
        for (index, face) in self.faces[block].iter().enumerate() {
            let (before, after) = (face.gap(from), face.gap(to));
            match (before > 0.0, after > 0.0, before / (before - after)) {
                (true, true, _) => return None,
                (true, false, share) if share > entry.1 => entry = (index, share),
                (false, true, share) => exit = exit.min(share),
                _ => {}
            }
        }
        (entry.1 <= exit && self.is_bare(block, entry.0, from.lerp(to, entry.1))).then_some(entry)
    }

    fn way_out(&self, block: usize, from: DVec3) -> usize {
        let gap = |face: usize| self.faces[block][face].gap(from);
        (BOTTOM..6)
            .fold(TOP, |best, face| if gap(face) > gap(best) && self.is_bare(block, face, from) { face } else { best })
    }

    /// Whether a face is open to the air beside `at`. Those between blocks that make one floor must catch nothing.
    fn is_bare(&self, block: usize, face: usize, at: DVec3) -> bool {
        if face == TOP {
            return true;
        }
        let plane = self.faces[block][face];
        let probe = plane.foot(at) + (plane.normal + if face == BOTTOM { DVec3::ZERO } else { DVec3::Y }) * SKIN;
        let mut is_covered = false;
        self.each_near(probe, probe, |other| is_covered |= self.faces[other].iter().all(|face| face.gap(probe) <= 0.0));
        !is_covered && self.faces[block][TOP].gap(probe) < 0.0
    }

    #[inline]
    fn each_near(&self, low: DVec3, high: DVec3, mut visit: impl FnMut(usize)) {
        if self.map.may_meet(low, high) {
            _ = self.tree.locate_in_envelope_intersecting_int(&AABB::from_corners(low.into(), high.into()), |found| {
                visit(found.data);
                ControlFlow::<()>::Continue(())
            });
        }
    }
}
