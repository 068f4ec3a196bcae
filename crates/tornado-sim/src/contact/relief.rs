//! A grid of heights. Each cell is two flat facets, which meet along the diagonal from its least x and z.

use super::plane::Plane;
use crate::{
    Files, Result,
    error::ensure_sound,
    import::{geotiff, heightmap},
    lanes::{Line, ROW, look_up},
    scene::{Ground, LatLon},
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Relief {
    /// The place of the first height.
    corner: [f64; 2],
    spacing: [f64; 2],
    /// How many heights there are along x and z.
    counts: [u32; 2],
    /// Row by row.
    heights: Arc<[f32]>,
}

impl PartialEq for Relief {
    fn eq(&self, other: &Self) -> bool {
        (self.corner, self.spacing, self.counts) == (other.corner, other.spacing, other.counts)
            && (Arc::ptr_eq(&self.heights, &other.heights) || self.heights == other.heights)
    }
}

/// Half of a cell, in a grid that has no end and takes every `stride`th height.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub cell: I64Vec2,
    /// Whether it is the half with the cell's corner of the greatest x and the least z.
    pub is_first: bool,
    pub stride: i64,
}

impl Facet {
    /// The three that share its edges.
    pub fn neighbours(self) -> [Self; 3] {
        let sign = if self.is_first { 1 } else { -1 };
        [I64Vec2::ZERO, I64Vec2::X, I64Vec2::NEG_Y].map(|step| Self {
            cell: self.cell + step * sign,
            is_first: !self.is_first,
            ..self
        })
    }
}

/// The ground under a row of places.
#[derive(Default)]
pub(crate) struct Heights {
    pub heights: [f64; ROW],
    /// Along x and z.
    pub slopes: [Line; 2],
    /// Likewise, over a whole cell, and the share of that at which each place is.
    pub rises: [[f64; ROW]; 2],
    pub within: [[f64; ROW]; 2],
}

impl Relief {
    pub fn new(ground: &Ground, origin: Option<LatLon>, files: &Files, warnings: &mut Vec<String>) -> Result<Self> {
        let (counts, heights) = match &ground.image {
            Some(file) if ground.is_geotiff() => geotiff::read(file, (ground, origin), files, warnings)?,
            Some(file) => heightmap::read(file, ground.range, files, warnings)?,
            None => (
                [ground.heights[0].len() as u32, ground.heights.len() as u32],
                ground.heights.iter().flatten().map(|&height| height as f32).collect(),
            ),
        };
        let (centre, size) = (DVec2::from(ground.centre), DVec2::from(ground.size));
        let spacing = size / (DVec2::from(counts.map(f64::from)) - 1.0);
        Ok(Self { corner: (centre - size / 2.0).into(), spacing: spacing.into(), counts, heights: heights.into() })
    }

    /// From the parts that a snapshot holds, which are checked.
    pub fn restore(corner: [f64; 2], spacing: [f64; 2], counts: [u32; 2], heights: Arc<[f32]>) -> Result<Self> {
        Self { corner, spacing, counts, heights }.checked()
    }

    fn checked(self) -> Result<Self> {
        let is_sound = self.counts.iter().all(|&count| count >= 2)
            && u64::from(self.counts[0]) * u64::from(self.counts[1]) == self.heights.len() as u64
            && self.corner.iter().all(|axis| axis.abs() < 1e8)
            && self.spacing.iter().all(|step| (1e-4..=1e6).contains(step))
            && self.heights.iter().all(|height| height.abs() <= 5000.0);
        ensure_sound(is_sound, "its ground is impossible").map(|()| self)
    }

    pub fn corner(&self) -> DVec2 {
        self.corner.into()
    }

    pub fn spacing(&self) -> DVec2 {
        self.spacing.into()
    }

    pub fn counts(&self) -> [usize; 2] {
        self.counts.map(|count| count as usize)
    }

    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// As a scene lists them.
    pub fn rows(&self) -> Arc<[Vec<f64>]> {
        self.heights
            .chunks(self.counts[0] as usize)
            .map(|row| row.iter().map(|&height| height.into()).collect())
            .collect()
    }

    /// The box around the grid. This looks at every height.
    pub fn bounds(&self) -> Bounds {
        let widen = |(low, high): (f32, f32), &height: &f32| (low.min(height), high.max(height));
        let (low, high) = self.heights.iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen);
        Bounds { low: self.node(I64Vec2::ZERO).with_y(low.into()), high: self.node(self.last()).with_y(high.into()) }
    }

    #[inline]
    pub fn height(&self, place: DVec2) -> f64 {
        self.height_and_rise(place).0
    }

    pub fn plane(&self, place: DVec2) -> Plane {
        let (height, rise) = self.height_and_rise(place);
        let slope = rise / self.spacing();
        Plane::through(DVec3::new(place.x, height, place.y), DVec3::new(-slope.x, 1.0, -slope.y).normalize())
    }

    /// The rise is along x and z, over a whole cell.
    #[inline]
    fn height_and_rise(&self, place: DVec2) -> (f64, DVec2) {
        // Counted from a cell outside the grid, so that cutting off the fraction rounds down.
        let steps = (self.steps_to(place) + 1.0).clamp(DVec2::ZERO, self.last().as_dvec2() + 1.0);
        let whole = steps.as_i64vec2();
        let (cell, within) = (whole - 1, steps - whole.as_dvec2());
        let is_first = within.x > within.y;
        let (near, far) = (self.sample(cell), self.sample(cell + 1));
        let side = self.sample(cell + if is_first { I64Vec2::X } else { I64Vec2::Y });
        let rise = if is_first { DVec2::new(side - near, far - side) } else { DVec2::new(far - side, side - near) };
        (near + rise.dot(within), rise)
    }

    /// As [`Relief::height`], to the bit, for a row of places. The compiler puts all but the reads in lanes, so call this
    /// from a [`Kernel`](crate::lanes::Kernel).
    #[inline(always)]
    pub fn under_row(&self, places: &[[f64; ROW]; 2]) -> Heights {
        /// Adding this leaves a small number's nearest whole one in the low bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let (mut nodes, mut within) = ([[[0u32; ROW]; 2]; 2], [[0.0; ROW]; 2]);
        for axis in 0..2 {
            let (corner, spacing, count) = (self.corner[axis], self.spacing[axis], self.counts[axis]);
            let stride = if axis == 0 { 1 } else { self.counts[0] };
            for lane in 0..ROW {
                let steps = (places[axis][lane] - corner) / spacing + 1.0;
                let steps = if steps > 0.0 { steps } else { 0.0 };
                let steps = if steps < f64::from(count) { steps } else { f64::from(count) };
                let nearest = steps + ROUNDER - ROUNDER;
                let whole = if nearest > steps { nearest - 1.0 } else { nearest };
                let far = (whole + ROUNDER).to_bits() as u32;
                within[axis][lane] = steps - whole;
                (nodes[axis][0][lane], nodes[axis][1][lane]) =
                    (far.saturating_sub(1) * stride, far.min(count - 1) * stride);
            }
        }
        let ([x, z], mut corners) = (nodes, [[0; ROW]; 3]);
        for lane in 0..ROW {
            let (first, second) = (x[1][lane] + z[0][lane], x[0][lane] + z[1][lane]);
            corners[0][lane] = x[0][lane] + z[0][lane];
            corners[1][lane] = std::hint::select_unpredictable(within[0][lane] > within[1][lane], first, second);
            corners[2][lane] = x[1][lane] + z[1][lane];
        }
        let samples = [
            look_up(&self.heights, &corners[0]),
            look_up(&self.heights, &corners[1]),
            look_up(&self.heights, &corners[2]),
        ];
        let (mut found, per_spacing) = (Heights { within, ..Heights::default() }, self.spacing().recip());
        for lane in 0..ROW {
            let (near, side, far) =
                (f64::from(samples[0][lane]), f64::from(samples[1][lane]), f64::from(samples[2][lane]));
            let (along, across) =
                if within[0][lane] > within[1][lane] { (side - near, far - side) } else { (far - side, side - near) };
            (found.rises[0][lane], found.rises[1][lane]) = (along, across);
            found.heights[lane] = near + (along * within[0][lane] + across * within[1][lane]);
            (found.slopes[0].0[lane], found.slopes[1].0[lane]) =
                ((along * per_spacing.x) as f32, (across * per_spacing.y) as f32);
        }
        found
    }

    /// About the lowest height under a box. A wide one is sampled.
    pub fn lowest_in(&self, bounds: Bounds) -> f64 {
        let corners = self.facets_under(bounds, 32).flat_map(|facet| self.corners(facet));
        let under = corners.map(|corner| self.height(bounds.nearest(corner.xz())));
        under.fold(f64::INFINITY, f64::min)
    }

    /// The facets under a box, from a grid that is coarse enough to have about `most` cells along it at the most.
    pub fn facets_under(&self, bounds: Bounds, most: u32) -> impl Iterator<Item = Facet> + Clone + use<> {
        let cells = (bounds.size().xz() / self.spacing()).max_element();
        let stride = ((cells / f64::from(most)) as u32).saturating_add(1).min(1 << 30).next_power_of_two();
        let [low, high] =
            [bounds.low, bounds.high].map(|at| (self.steps_to(at.xz()) / f64::from(stride)).floor().as_i64vec2());
        let cells = (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| I64Vec2::new(x, z)));
        cells.flat_map(move |cell| [true, false].map(|is_first| Facet { cell, is_first, stride: stride.into() }))
    }

    /// Counter-clockwise from above.
    pub fn corners(&self, Facet { cell, is_first, stride }: Facet) -> [DVec3; 3] {
        let others = if is_first { [I64Vec2::ONE, I64Vec2::X] } else { [I64Vec2::Y, I64Vec2::ONE] };
        [I64Vec2::ZERO, others[0], others[1]]
            .map(|step| self.node((cell + step).saturating_mul(I64Vec2::splat(stride))))
    }

    #[inline]
    fn steps_to(&self, place: DVec2) -> DVec2 {
        (place - self.corner()) / self.spacing()
    }

    #[inline]
    fn last(&self) -> I64Vec2 {
        I64Vec2::from(self.counts.map(i64::from)) - 1
    }

    fn node(&self, index: I64Vec2) -> DVec3 {
        let place = self.corner() + index.as_dvec2() * self.spacing();
        DVec3::new(place.x, self.sample(index), place.y)
    }

    #[inline]
    fn sample(&self, index: I64Vec2) -> f64 {
        let index = index.clamp(I64Vec2::ZERO, self.last());
        self.heights[(index.y * i64::from(self.counts[0]) + index.x) as usize].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn a_row_has_the_very_heights_of_its_places_inside_the_grid_and_out_and_on_its_lines() {
        let mut random = Random::new(3);
        let heights = (0..35).map(|_| random.between(-9.0, 9.0) as f32).collect();
        let relief = Relief::restore([-7.0, 3.0], [2.5, 0.5], [5, 7], heights).unwrap();
        for case in 0..500 {
            let mut place = |axis: usize| {
                let steps = random.between(-3.0, 9.0);
                relief.corner[axis]
                    + relief.spacing[axis] * if case % 2 == 0 { (2.0 * steps).round() / 2.0 } else { steps }
            };
            let places: [[f64; ROW]; 2] = [0, 1].map(|axis| std::array::from_fn(|_| place(axis)));
            for (lane, height) in relief.under_row(&places).heights.into_iter().enumerate() {
                assert_eq!(height.to_bits(), relief.height([places[0][lane], places[1][lane]].into()).to_bits());
            }
        }
    }
}
