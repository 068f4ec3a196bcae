//! Finding the boxes that overlap a box.

use crate::support::bounds::Bounds;
use rapier3d::parry::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
};

/// Its answers come in no fixed order, and do not depend on how it was built.
#[derive(Default)]
pub(super) struct Tree {
    /// By item. It is empty for one that is not in the tree.
    boxes: Vec<Bounds>,
    /// The plain solver has none, and looks at every box.
    bvh: Option<Bvh>,
    changes: usize,
}

/// Rounding keeps the order of numbers, so boxes that overlap still do.
fn rounded(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.low.as_vec3(), bounds.high.as_vec3())
}

impl Tree {
    pub fn new(boxes: Vec<Bounds>, is_plain: bool) -> Self {
        let bvh = (!is_plain).then(|| bvh_of(&boxes));
        Self { boxes, bvh, changes: 0 }
    }

    /// Puts an item in, or takes it out if `bounds` is empty.
    pub fn set(&mut self, item: u32, bounds: Bounds) {
        self.boxes.resize(self.boxes.len().max(item as usize + 1), Bounds::EMPTY);
        let old = std::mem::replace(&mut self.boxes[item as usize], bounds);
        let Some(bvh) = &mut self.bvh else { return };
        if !old.is_empty() {
            bvh.remove(item);
        }
        if !bounds.is_empty() {
            bvh.insert(rounded(bounds), item);
        }
        self.changes += 1;
    }

    /// Changes leave a tree lopsided, so call this after them.
    pub fn tidy(&mut self) {
        if let Some(bvh) = self.bvh.as_mut().filter(|bvh| self.changes > 64 + bvh.leaf_count() as usize / 2) {
            bvh.rebuild(&mut BvhWorkspace::default(), BvhBuildStrategy::Binned);
            self.changes = 0;
        }
    }

    pub fn each_within(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let mut test = |item: usize| {
            if self.boxes[item].overlaps(bounds) {
                visit(item);
            }
        };
        match &self.bvh {
            Some(bvh) => bvh.intersect_aabb(&rounded(bounds)).for_each(|item| test(item as usize)),
            None => (0..self.boxes.len()).for_each(test),
        }
    }
}

fn bvh_of(boxes: &[Bounds]) -> Bvh {
    let leaves = boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
    let leaves = leaves.map(|(item, &bounds)| (item, rounded(bounds)));
    // Parry numbers the leaves of a tiny tree from zero, whatever they are called.
    if leaves.clone().nth(2).is_some() {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    let mut bvh = Bvh::new();
    leaves.for_each(|(item, aabb)| bvh.insert(aabb, item as u32));
    bvh
}
