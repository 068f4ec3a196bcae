//! A tile's points, in rows of sixteen.

use crate::{
    lanes::{Line, Quad, Quads, ROW, Real, V3, Vector, lanes_of, quad_of, set_lane},
    solver::Point,
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3, Vec3};

/// One row's positions, in the layout that the tile's bar pass wants.
pub(super) trait Positions: Copy + Default + Send + Sync {
    fn load<F: Real>(&self, token: F::Token, part: usize) -> V3<F>;
    fn store<F: Real>(&mut self, value: V3<F>, part: usize);
}

/// All x, then all y, then all z.
impl Positions for [Line; 3] {
    #[inline(always)]
    fn load<F: Real>(&self, token: F::Token, part: usize) -> V3<F> {
        V3::load(token, self, part)
    }
    #[inline(always)]
    fn store<F: Real>(&mut self, value: V3<F>, part: usize) {
        value.store(self, part);
    }
}

/// A quad for each point.
impl Positions for [Line; 4] {
    #[inline(always)]
    fn load<F: Real>(&self, token: F::Token, part: usize) -> V3<F> {
        F::load_quads(token, self, part).axes()
    }
    #[inline(always)]
    fn store<F: Real>(&mut self, value: V3<F>, part: usize) {
        F::store_quads(Quads::from_axes(value), self, part);
    }
}

/// A point is named by its slot: its row times sixteen, plus its lane.
#[derive(Default)]
pub(super) struct Points<P> {
    pub now: Vec<P>,
    pub trails: Vec<Trail>,
    pub drift: Vec<[Line; 3]>,
    pub rows: Vec<RowUse>,
    /// By slot: how many bars end on it.
    pub degrees: Vec<u32>,
    /// Each lane's origin, for each group of rows.
    pub origins: Vec<[DVec2; ROW]>,
    /// For each group and each wind: its centre's x and z, measured from each lane's origin.
    pub centres: Vec<[Line; 2]>,
}

/// What only the point pass reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    pub before: [Line; 3],
    pub keys: [u32; ROW],
}

#[derive(Clone, Copy)]
pub(super) struct RowUse {
    /// The lanes that hold a point.
    pub filled: u16,
    /// Those of them that are awake and not anchored.
    pub moving: u16,
    pub group: u16,
}

impl<P: Positions> Points<P> {
    pub fn add_group(&mut self, origins: [DVec2; ROW]) -> u16 {
        self.origins.push(origins);
        self.origins.len() as u16 - 1
    }

    /// Returns the first new row.
    pub fn add_rows(&mut self, count: usize, group: u16) -> usize {
        let (first, rows) = (self.rows.len(), self.rows.len() + count);
        if rows > self.rows.capacity() {
            self.reserve(count.max(first / 4));
        }
        self.now.resize(rows, P::default());
        self.trails.resize(rows, Trail::default());
        self.drift.resize(rows, Default::default());
        self.rows.resize(rows, RowUse { filled: 0, moving: 0, group });
        self.degrees.resize(rows * ROW, 0);
        first
    }

    pub fn reserve(&mut self, rows: usize) {
        self.now.reserve_exact(rows);
        self.trails.reserve_exact(rows);
        self.drift.reserve_exact(rows);
        self.rows.reserve_exact(rows);
        self.degrees.reserve_exact(rows * ROW);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Point {
        let (row, lane) = (slot / ROW, slot % ROW);
        let (before, drift) = (self.trails[row].before.load((), lane).into(), self.drift[row].load((), lane).into());
        Point { now: self.now[row].load((), lane).into(), before, drift }
    }

    /// Now, and a tick ago.
    #[inline(always)]
    pub fn places(&self, slot: usize) -> [Vec3; 2] {
        [self.now[slot / ROW].load((), slot % ROW).into(), self.trails[slot / ROW].before.load((), slot % ROW).into()]
    }

    pub fn set(&mut self, slot: usize, point: Point, moving: bool) {
        let (row, lane) = (slot / ROW, slot % ROW);
        self.now[row].store(point.now.into(), lane);
        self.trails[row].before.store(point.before.into(), lane);
        self.drift[row].store(point.drift.into(), lane);
        set_lane(&mut self.rows[row].moving, lane, moving);
    }

    /// Takes an empty slot for a point with this identity.
    pub fn claim(&mut self, slot: usize, key: u32, degree: u32) {
        self.trails[slot / ROW].keys[slot % ROW] = key;
        self.degrees[slot] = degree;
        set_lane(&mut self.rows[slot / ROW].filled, slot % ROW, true);
    }

    /// Moves the points in some lanes of one row to the same, empty, lanes of another.
    pub fn relocate(&mut self, lanes: u16, from: usize, to: usize) {
        for lane in lanes_of(lanes) {
            let (old, new) = (from * ROW + lane, to * ROW + lane);
            self.claim(new, self.trails[from].keys[lane], self.degrees[old]);
            self.set(new, self.get(old), self.rows[from].moving >> lane & 1 != 0);
            self.set(old, Point::default(), false);
        }
        self.rows[from].filled &= !lanes;
    }

    pub fn bounds(&self) -> Bounds {
        let mut boxes = vec![[(Vec3::INFINITY, Vec3::NEG_INFINITY); ROW]; self.origins.len()];
        for (now, row) in self.now.iter().zip(&self.rows) {
            for lane in lanes_of(row.filled) {
                let (at, (low, high)) = (now.load((), lane).into(), &mut boxes[row.group as usize][lane]);
                (*low, *high) = (low.min(at), high.max(at));
            }
        }
        let lanes = boxes.iter().flatten().zip(self.origins.iter().flatten());
        lanes.fold(Bounds::EMPTY, |bounds, ((low, high), origin)| {
            let origin = DVec3::new(origin.x, 0.0, origin.y);
            bounds.union(Bounds { low: origin + low.as_dvec3(), high: origin + high.as_dvec3() })
        })
    }

    pub fn memory_bytes(&self) -> usize {
        self.rows.capacity() * (size_of::<(P, Trail, [Line; 3], [u32; ROW])>() + size_of::<RowUse>())
    }
}

impl Points<[Line; 4]> {
    /// Every position, by [`quad_of`] its slot, and the degrees.
    pub fn quads_and_degrees(&mut self) -> (&mut [Quad], &mut [u32]) {
        const { assert!(quad_of(quad_of(27)) == 27, "the layout must be its own inverse") };
        (bytemuck::cast_slice_mut(&mut self.now), &mut self.degrees)
    }
}
