//! The peak gust at every place that a tornado passes, and the ground that reached each rating.

use contour::ContourBuilder;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use tornado_render::winds_at;
use tornado_sim::World;

use crate::rating;

/// As at a building: readings are so many ticks apart, so many of them make three seconds, and they are taken 10 m up.
pub const TICKS: u64 = 10;
const READINGS: usize = 15;
/// A gust is a mean over so many ticks.
pub const GUST_TICKS: u64 = TICKS * READINGS as u64;
const HEIGHT: f64 = 10.0;
/// The grid has so many places in the first tornado's reach.
const FINENESS: f64 = 40.0;
/// A larger swath is drawn from a coarser grid.
const MOST_PLACES: f64 = 4e6;
/// A tornado that grows far beyond the first is followed only so many places out.
const FURTHEST: i64 = 400;

#[derive(Default)]
pub struct Swath {
    /// From one place to the next, in metres. Zero until there is a tornado.
    pitch: f64,
    /// The number of the last reading.
    reading: Option<u64>,
    /// The last readings of the places that are in a wind.
    recent: FxHashMap<I64Vec2, [f32; READINGS]>,
    peaks: FxHashMap<I64Vec2, f32>,
}

/// Where the peak gust had one rating.
pub struct Band {
    pub rating: usize,
    /// Each an outline and its holes, as `[x, z]`.
    pub polygons: Vec<Vec<Vec<[f64; 2]>>>,
}

impl Swath {
    /// Call this at least every [`TICKS`].
    pub fn record(&mut self, world: &World) {
        let reading = world.ticks() / TICKS;
        if self.reading.replace(reading) == Some(reading) {
            return;
        }
        let slot = (reading % READINGS as u64) as usize;
        self.recent.values_mut().for_each(|recent| recent[slot] = 0.0);
        let cells = self.cells_in_reach(world);
        let place = |cell: &I64Vec2| {
            let [x, z] = (cell.as_dvec2() * self.pitch).into();
            DVec3::new(x, world.ground_height([x, z]) + HEIGHT, z)
        };
        for (&cell, wind) in cells.iter().zip(winds_at(world, cells.iter().map(place))) {
            let recent = self.recent.entry(cell).or_default();
            recent[slot] = wind.xz().length();
            let peak = self.peaks.entry(cell).or_default();
            *peak = peak.max(recent.iter().sum::<f32>() / READINGS as f32);
        }
        self.recent.retain(|_, recent| *recent != [0.0; READINGS]);
    }

    fn cells_in_reach(&mut self, world: &World) -> Vec<I64Vec2> {
        let mut cells = Vec::new();
        for funnel in world.funnels() {
            let tornado_sim::scene::Wind::Vortex(vortex) = &world.scene().tornadoes[funnel.tornado].wind else {
                continue;
            };
            if self.pitch == 0.0 {
                self.pitch = vortex.reach.unwrap_or(5.0 * vortex.core_radius) / FINENESS;
            }
            let [x, _, z] = funnel.position;
            let middle = (DVec2::new(x, z) / self.pitch).round().as_i64vec2();
            let reach = ((funnel.reach / self.pitch) as i64 + 1).min(FURTHEST);
            let steps = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| I64Vec2::new(x, z)));
            cells.extend(steps.filter(|step| step.length_squared() <= reach * reach).map(|step| middle + step));
        }
        cells
    }

    /// From EF0 up, as far as there are any.
    pub fn bands(&self) -> Vec<Band> {
        let widen = |[low, high]: [I64Vec2; 2], &cell: &I64Vec2| [low.min(cell), high.max(cell)];
        let Some(first) = self.peaks.keys().next() else { return Vec::new() };
        let [low, high] = self.peaks.keys().fold([*first; 2], widen);
        let span = (high - low + 1).as_dvec2();
        let stride = (span.element_product() / MOST_PLACES).sqrt().max(span.max_element() / 1e5).ceil() as i64;
        // A calm border closes every outline.
        let counts = ((high - low) / stride + 3).as_usizevec2();
        let mut grid = vec![0.0_f64; counts.element_product()];
        for (&cell, &peak) in &self.peaks {
            let at = ((cell - low) / stride + 1).as_usizevec2();
            grid[at.y * counts.x + at.x] = grid[at.y * counts.x + at.x].max(peak.into());
        }
        // The crate has each value in the middle of its square.
        let (step, corner) = (self.pitch * stride as f64, (low.as_dvec2() - stride as f64 - 0.5) * self.pitch);
        let builder = ContourBuilder::new(counts.x, counts.y, true).x_origin(corner.x).y_origin(corner.y);
        let limits = [&rating::thresholds()[..], &[f64::MAX]].concat();
        let bands = builder.x_step(step).y_step(step).isobands(&grid, &limits).expect("the grid has its size");
        let band = |(rating, band): (usize, &contour::Band)| {
            let polygons = band.geometry().iter().map(|polygon| {
                let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
                rings.map(|ring| ring.coords().map(|at| [at.x, at.y]).collect()).collect()
            });
            Band { rating, polygons: polygons.collect() }
        };
        bands.iter().enumerate().map(band).filter(|band| !band.polygons.is_empty()).collect()
    }
}
