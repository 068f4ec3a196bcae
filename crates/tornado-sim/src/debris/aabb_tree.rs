//! Finding the boxes that overlap a box.
//!
//! A node has sixteen children, which are tested at once. Most trees last for one tick, so they must be quick to build.

use crate::{
    lanes::{Kernel, Level, Line, ROW, Real, V3, lanes_of, prefetch},
    support::bounds::Bounds,
};
use glam::Vec3;

/// Marks a child that is an item, and no node.
const LEAF: u32 = 1 << 31;

/// A box in single precision. Rounding keeps the order of numbers, so boxes that overlapped still do.
#[derive(Clone, Copy)]
pub(super) struct Aabb {
    pub low: Vec3,
    pub high: Vec3,
}

impl From<Bounds> for Aabb {
    fn from(bounds: Bounds) -> Self {
        Self { low: bounds.low.as_vec3(), high: bounds.high.as_vec3() }
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self { low: Vec3::MAX, high: Vec3::MIN }
    }
}

impl Aabb {
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }
}

/// How a world searches and solves. Neither choice changes a bit.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub level: Level,
    /// The plain solver builds no trees, and looks at every box.
    pub is_plain: bool,
}

struct Node {
    low: [Line; 3],
    high: [Line; 3],
    children: [u32; ROW],
}

type Item = (Aabb, u32);

/// Its answers come in no fixed order, and do not depend on how it was built.
#[derive(Default)]
pub(super) struct AabbTree {
    items: Vec<Item>,
    /// The root is first.
    nodes: Vec<Node>,
    bounds: Aabb,
}

impl AabbTree {
    pub fn new(items: impl IntoIterator<Item = Item>, method: Method) -> Self {
        let mut tree = Self::default();
        tree.rebuild(items, method);
        tree
    }

    pub fn rebuild(&mut self, items: impl IntoIterator<Item = Item>, method: Method) {
        self.items.clear();
        self.add(items, method);
    }

    /// This builds it all again.
    pub fn add(&mut self, items: impl IntoIterator<Item = Item>, method: Method) {
        self.items.extend(items);
        self.nodes.clear();
        self.bounds = match method.is_plain || self.items.is_empty() {
            true => self.items.iter().fold(Aabb::default(), |bounds, item| bounds.union(item.0)),
            false => add_node(&mut self.nodes, &mut self.items).0,
        };
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Adds the items that overlap `bounds` to `found`.
    #[inline]
    pub fn find(&self, bounds: Aabb, method: Method, found: &mut Vec<u32>) {
        if method.is_plain {
            found.extend(self.scan(bounds));
        } else if self.bounds.overlaps(bounds) {
            method.level.run(Query { nodes: &self.nodes, bounds, found });
        }
    }

    fn scan(&self, bounds: Aabb) -> impl Iterator<Item = u32> {
        self.items.iter().filter(move |item| item.0.overlaps(bounds)).map(|item| item.1)
    }
}

/// Returns the new node as an item.
fn add_node(nodes: &mut Vec<Node>, items: &mut [Item]) -> Item {
    let (index, mut whole, mut size) = (nodes.len(), Aabb::default(), 1);
    let [low, high] = [f32::MAX, f32::MIN].map(|edge| [Line([edge; ROW]); 3]);
    nodes.push(Node { low, high, children: [0; ROW] });
    while size * ROW < items.len() {
        size *= ROW;
    }
    partition(items, size);
    for (lane, part) in items.chunks_mut(size).enumerate() {
        let (bounds, child) = if let [(bounds, item)] = *part { (bounds, item | LEAF) } else { add_node(nodes, part) };
        V3::from(bounds.low).store(&mut nodes[index].low, lane);
        V3::from(bounds.high).store(&mut nodes[index].high, lane);
        (nodes[index].children[lane], whole) = (child, whole.union(bounds));
    }
    (whole, index as u32)
}

/// Orders `items` so that each run of `size` lies close together.
fn partition(items: &mut [Item], size: usize) {
    if size == 1 || items.len() <= size {
        return;
    }
    let sample = items.iter().step_by(items.len().div_ceil(ROW)).map(|(bounds, _)| bounds.low + bounds.high);
    let spread = sample.fold(Aabb::default(), |spread, at| spread.union(Aabb { low: at, high: at }));
    let (axis, middle) = ((spread.high - spread.low).max_position(), items.len().div_ceil(size) / 2 * size);
    let centre = |(bounds, _): &Item| bounds.low.as_ref()[axis] + bounds.high.as_ref()[axis];
    items.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
    let (first, second) = items.split_at_mut(middle);
    partition(first, size);
    partition(second, size);
}

struct Query<'a> {
    nodes: &'a [Node],
    bounds: Aabb,
    found: &'a mut Vec<u32>,
}

impl Node {
    /// A bit for each child whose box overlaps `bounds`.
    #[inline(always)]
    fn hits<F: Real>(&self, token: F::Token, bounds: Aabb) -> u16 {
        let (low, high, mut misses) = (V3::<F>::splat(token, bounds.low), V3::<F>::splat(token, bounds.high), 0);
        for part in 0..F::PARTS {
            let gaps = (V3::load(token, &self.low, part) - high).at_least(low - V3::load(token, &self.high, part));
            misses |= F::bits(F::splat(token, 0.0).less(gaps.x.at_least(gaps.y).at_least(gaps.z)), part);
        }
        !misses
    }
}

impl Kernel for Query<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        // Eight levels hold any number of items.
        let (mut stack, mut depth) = ([0u32; 8 * ROW], 1);
        while depth > 0 {
            depth -= 1;
            let node = &self.nodes[stack[depth] as usize];
            for lane in lanes_of(node.hits::<F>(token, self.bounds)) {
                let child = node.children[lane];
                if child >= LEAF {
                    self.found.push(child - LEAF);
                } else if child > 0 {
                    (stack[depth], depth) = (child, depth + 1);
                }
            }
        }
    }
}

/// Queries of any trees, which go down together a level at a time, so that their waits for memory overlap.
#[derive(Default)]
pub(super) struct QueryBatch<'a> {
    /// The nodes to look at, each with its tree's, and a query's box and number.
    pending: Vec<(&'a Node, &'a [Node], Aabb, u32)>,
    found: Vec<[u32; 2]>,
}

impl<'a> QueryBatch<'a> {
    /// Returns whether it may find anything.
    #[inline]
    pub fn add(&mut self, number: u32, tree: &'a AabbTree, bounds: Aabb) -> bool {
        let overlaps = tree.bounds.overlaps(bounds);
        match tree.nodes.first().filter(|_| overlaps) {
            Some(root) => {
                prefetch(root);
                self.pending.push((root, &tree.nodes, bounds, number));
            }
            None if overlaps => self.found.extend(tree.scan(bounds).map(|item| [number, item])),
            None => {}
        }
        overlaps
    }

    /// The items that overlap, each after its query's number. This empties the batch.
    pub fn run(&mut self, level: Level) -> impl Iterator<Item = [u32; 2]> {
        level.run(Descent(self));
        self.found.drain(..)
    }
}

struct Descent<'a, 'b>(&'b mut QueryBatch<'a>);

impl Kernel for Descent<'_, '_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let (QueryBatch { pending, found }, mut next) = (self.0, 0);
        while let Some(&(node, nodes, bounds, number)) = pending.get(next) {
            for lane in lanes_of(node.hits::<F>(token, bounds)) {
                let child = node.children[lane];
                if child >= LEAF {
                    found.push([number, child - LEAF]);
                } else if child > 0 {
                    prefetch(&nodes[child as usize]);
                    pending.push((&nodes[child as usize], nodes, bounds, number));
                }
            }
            next += 1;
        }
        pending.clear();
    }
}
