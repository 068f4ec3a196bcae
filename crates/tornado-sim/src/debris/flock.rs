//! The windborne clusters, side by side in lanes. Each is one box, and none meets another, so their order never matters.

use super::{
    air::{AeroShape, AeroShapes},
    cells::Cell,
    cluster::{Cluster, Windborne},
    collider::Motion,
    tiles::{CELLS, SIDE, Tiles},
    wreckage::{Piece, Pose},
};
use crate::lanes::{Line, ROW, Rotation, V3};
use glam::{DVec3, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct WindborneRow {
    pub clusters: [u32; ROW],
    /// The ids of the buildings that they came from.
    pub islands: [u32; ROW],
    pub passes: [u32; ROW],
    pub tiles: [u32; ROW],
    /// Along x and z, `place` is measured from a tile's side short of the tile that it is in. Every place in a tile is then
    /// equally precise, and goes to double precision and back unchanged.
    pub origin: [Line; 2],
    pub place: [Line; 3],
    pub rotation: [Line; 4],
    pub velocity: [Line; 3],
    pub spin: [Line; 3],
    pub calm_ticks: Line,
    pub lying_ticks: Line,
    pub shapes: AeroShapes,
    /// The inverse of its inertia for each kilogram.
    pub give: [Line; 3],
    /// The force of the air that tears a piece off it. Infinite only for a lone piece.
    pub hold: Line,
    pub place_before: [Line; 3],
    pub rotation_before: [Line; 4],
}

impl WindborneRow {
    fn origin(&self, lane: usize) -> DVec3 {
        DVec3::new(self.origin[0].0[lane].into(), 0.0, self.origin[1].0[lane].into())
    }

    pub fn centre(&self, lane: usize) -> DVec3 {
        self.origin(lane) + vector(&self.place, lane).as_dvec3()
    }

    /// A place lies between two powers of two, so the first bits of its fraction count the cells.
    #[inline]
    pub fn cell<'a>(&self, lane: usize, tiles: &'a Tiles) -> &'a Cell {
        let [x, z] = [0, 2].map(|axis| (self.place[axis].0[lane].to_bits() >> 19) as usize % CELLS);
        &tiles.cells[self.tiles[lane] as usize][z * CELLS + x]
    }

    pub fn motion(&self, lane: usize) -> Motion {
        let [velocity, spin] = [&self.velocity, &self.spin].map(|lines| vector(lines, lane));
        Motion { centre: self.centre(lane), rotation: Rotation::get(&self.rotation, lane), velocity, spin }
    }

    pub fn poses(&self, lane: usize) -> [Pose; 2] {
        let before = self.origin(lane) + vector(&self.place_before, lane).as_dvec3();
        [(self.centre(lane), Rotation::get(&self.rotation, lane)), (before, Rotation::get(&self.rotation_before, lane))]
    }

    /// Puts a lane at these places, now and a tick ago, and returns the key of the tile that it is then in.
    pub fn put_places(&mut self, lane: usize, [now, before]: [DVec3; 2]) -> [i32; 2] {
        let key = Tiles::key(now.xz());
        self.origin.iter_mut().zip(key).for_each(|(origin, tiles)| origin.0[lane] = (tiles - 1) as f32 * SIDE);
        let highest = Vec3::new((2.0 * SIDE).next_down(), f32::MAX, (2.0 * SIDE).next_down());
        V3::from((now - self.origin(lane)).as_vec3().min(highest)).store(&mut self.place, lane);
        V3::from((before - self.origin(lane)).as_vec3()).store(&mut self.place_before, lane);
        key
    }

    fn words(&mut self) -> &mut [[u32; ROW]] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

pub(super) fn vector(lines: &[Line; 3], lane: usize) -> Vec3 {
    V3::load((), lines, lane).into()
}

/// A cluster as one box, and the force that tears a piece off that.
pub(super) fn shape_of(cluster: &Cluster, pieces: &[Piece]) -> (AeroShape, f32) {
    let own = cluster.pieces.iter().map(|&piece| &pieces[piece as usize]);
    let parts = own.clone().map(|piece| (AeroShape::of(&piece.block, true), (piece.rotation * Vec3::Z).z));
    match AeroShape::of_flat(parts.take_while(|_| cluster.pieces.len() > 1), cluster.half) {
        Some(shape) => (shape, shape.area * own.map(tearing_pressure).fold(1e12, f32::min)),
        None => (AeroShape::of(&pieces[cluster.pieces[0] as usize].block, false), f32::INFINITY),
    }
}

/// In pascals, on the plate that stands for its cluster.
pub(super) fn tearing_pressure(piece: &Piece) -> f32 {
    piece.block.hold / AeroShape::of(&piece.block, true).area
}

#[derive(Default)]
pub(super) struct Flock {
    /// The lanes past the last hold whatever was there before.
    pub rows: Vec<WindborneRow>,
    pub count: usize,
}

impl Flock {
    pub fn lane(&self, slot: u32) -> (&WindborneRow, usize) {
        (&self.rows[slot as usize / ROW], slot as usize % ROW)
    }

    pub fn lane_mut(&mut self, slot: u32) -> (&mut WindborneRow, usize) {
        (&mut self.rows[slot as usize / ROW], slot as usize % ROW)
    }

    pub fn motion(&self, slot: u32) -> Motion {
        let (row, lane) = self.lane(slot);
        row.motion(lane)
    }

    pub fn poses(&self, slot: u32) -> [Pose; 2] {
        let (row, lane) = self.lane(slot);
        row.poses(lane)
    }

    /// Brings a cluster up to date.
    pub fn read(&self, cluster: &mut Cluster) {
        let (row, lane) = self.lane(cluster.slot);
        (cluster.motion, [cluster.resting_place, cluster.before]) = (row.motion(lane), row.poses(lane));
        (cluster.calm_ticks, cluster.lying_ticks) = (row.calm_ticks.0[lane] as u8, row.lying_ticks.0[lane] as u8);
        cluster.windborne =
            Some(Windborne { passes: row.passes[lane], suction: row.shapes.suction.0[lane], wind: Vec3::ZERO });
    }

    /// Gives a slot to the windborne cluster with this number.
    pub fn add(&mut self, number: u32, cluster: &mut Cluster, pieces: &[Piece], tiles: &mut Tiles) {
        let ((mut shape, hold), own) = (shape_of(cluster, pieces), cluster.windborne.expect("it is windborne"));
        (cluster.slot, self.count, shape.suction) = (self.count as u32, self.count + 1, own.suction);
        self.rows.resize(self.count.div_ceil(ROW), WindborneRow::default());
        let ((row, lane), motion) = (self.lane_mut(cluster.slot), &cluster.motion);
        (row.clusters[lane], row.passes[lane]) = (number, own.passes);
        row.islands[lane] = pieces[cluster.pieces[0] as usize].block.island;
        row.tiles[lane] = tiles.make(row.put_places(lane, [motion.centre, cluster.before.0]));
        Rotation::put(motion.rotation, &mut row.rotation, lane);
        Rotation::put(cluster.before.1, &mut row.rotation_before, lane);
        V3::from(motion.velocity).store(&mut row.velocity, lane);
        V3::from(motion.spin).store(&mut row.spin, lane);
        V3::from(cluster.inverse_inertia_as_box()).store(&mut row.give, lane);
        (row.calm_ticks.0[lane], row.lying_ticks.0[lane]) = (cluster.calm_ticks.into(), cluster.lying_ticks.into());
        row.hold.0[lane] = hold;
        row.shapes.put(lane, &shape);
    }

    /// Takes a cluster out, and gives its slot to the last.
    pub fn remove(&mut self, number: u32, clusters: &mut [Cluster]) {
        self.read(&mut clusters[number as usize]);
        self.count -= 1;
        let (slot, mut words) = (clusters[number as usize].slot, [0; size_of::<WindborneRow>() / size_of::<Line>()]);
        let (last, lane) = self.lane_mut(self.count as u32);
        clusters[last.clusters[lane] as usize].slot = slot;
        words.iter_mut().zip(last.words()).for_each(|(word, line)| *word = line[lane]);
        let (row, lane) = self.lane_mut(slot);
        row.words().iter_mut().zip(words).for_each(|(line, word)| line[lane] = word);
        self.rows.truncate(self.count.div_ceil(ROW));
    }
}
