//! Which pieces sleep, and where. None of this is state: it follows from the clusters.

use super::tree::{Aabb, Method, Tree};

#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// It is awake.
    None,
    Old,
    Young,
}

/// Most are in a large tree that is seldom rebuilt, and the latest in a small one.
#[derive(Default)]
pub(super) struct Sleepers {
    /// By piece. It may stop short.
    homes: Vec<Home>,
    count: usize,
    old: Tree,
    young: Tree,
    /// By piece, for those that sleep.
    boxes: Vec<Aabb>,
    /// Those that have fallen asleep since `old` was built.
    latest: Vec<u32>,
    has_arrivals: bool,
    changes: usize,
}

impl Sleepers {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn contains(&self, piece: u32) -> bool {
        self.homes.get(piece as usize).is_some_and(|&home| home != Home::None)
    }

    pub fn insert(&mut self, piece: u32, bounds: Aabb) {
        let length = self.homes.len().max(piece as usize + 1);
        self.homes.resize(length, Home::None);
        self.boxes.resize(length, bounds);
        (self.homes[piece as usize], self.boxes[piece as usize]) = (Home::Young, bounds);
        self.latest.push(piece);
        (self.count, self.changes, self.has_arrivals) = (self.count + 1, self.changes + 1, true);
    }

    pub fn remove(&mut self, piece: u32) {
        self.homes[piece as usize] = Home::None;
        (self.count, self.changes) = (self.count - 1, self.changes + 1);
    }

    /// Call this between [`Sleepers::insert`] and [`Sleepers::find`].
    pub fn tidy(&mut self, method: Method) {
        let Self { homes, boxes, latest, .. } = self;
        if self.changes > 64 + self.old.items().len() / 4 {
            homes.iter_mut().filter(|home| **home == Home::Young).for_each(|home| *home = Home::Old);
            let asleep = boxes.iter().copied().zip(0..).filter(|&(_, piece)| homes[piece as usize] == Home::Old);
            self.old.rebuild(asleep, method);
            (self.changes, self.has_arrivals) = (0, true);
            latest.clear();
        }
        if std::mem::take(&mut self.has_arrivals) {
            latest.retain(|&piece| homes[piece as usize] == Home::Young);
            latest.sort();
            latest.dedup();
            self.young.rebuild(latest.iter().map(|&piece| (boxes[piece as usize], piece)), method);
        }
    }

    /// `found` is scratch.
    pub fn find(&self, bounds: Aabb, method: Method, found: &mut Vec<u32>, mut visit: impl FnMut(u32)) {
        for (tree, home) in [(&self.old, Home::Old), (&self.young, Home::Young)] {
            tree.find(bounds, method, found);
            found.drain(..).filter(|&piece| self.homes[piece as usize] == home).for_each(&mut visit);
        }
    }
}
