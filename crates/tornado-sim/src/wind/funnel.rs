//! The funnel's swarm of cubes.

use super::{Field, WindField, swirl::Axis, tracers, vortex};
use crate::{
    Result,
    error::ensure_sound,
    lanes::{Kernel, Level, Line, ROW, Real, V3, Vector},
    scene::{Funnel, Tornado, Wind},
    support::{random::Random, time::TICK_SECONDS},
};
use glam::{DVec2, DVec3, Vec3};

/// One tornado's cubes, sixteen to a row.
#[derive(Clone)]
pub(crate) struct Swarm {
    random: Random,
    origin: DVec2,
    count: usize,
    rows: Vec<CubeRow>,
}

#[derive(Clone, Copy, Default)]
struct CubeRow {
    now: [Line; 3],
    before: [Line; 3],
    /// From 0, hugging the axis, to 1, at the funnel's rim.
    spread: Line,
}

impl Swarm {
    pub const CUBE_BYTES: u64 = (size_of::<CubeRow>() / ROW) as u64;

    pub fn new(tornado: &Tornado, random: Random) -> Self {
        let mut swarm = Self { random, origin: tornado.path.home(), count: 0, rows: Vec::new() };
        let is_carried = matches!(tornado.wind, Wind::Vortex(_));
        swarm.resize(tornado, if is_carried { tornado.path.position(0.0).into() } else { swarm.origin });
        swarm
    }

    /// Drops the last cubes, or scatters new ones around `place`.
    pub fn resize(&mut self, tornado: &Tornado, place: DVec2) {
        let (old, around) = (self.count, place - self.origin);
        self.count = tornado.cubes();
        self.rows.resize(self.count.div_ceil(ROW), CubeRow::default());
        for cube in old..self.count {
            let mut random = self.random.stream(cube as u64);
            let (at, spread) = if let Wind::Vortex(vortex) = &tornado.wind {
                let shares = [(); 3].map(|()| random.between(0.0, 1.0));
                let foot = DVec3::new(around.x, 0.0, around.y);
                (foot + tracers::birthplace(vortex.core_radius, vortex.height(), shares), shares[2])
            } else {
                let [x, z] = [around.x, around.y].map(|middle| middle + random.between(-50.0, 50.0));
                (DVec3::new(x, random.between(0.0, tornado.funnel.height), z), random.between(0.0, 1.0))
            };
            self.place(cube, at.as_vec3(), spread as f32);
        }
    }

    fn place(&mut self, cube: usize, at: Vec3, spread: f32) {
        let (row, lane) = (&mut self.rows[cube / ROW], cube % ROW);
        V3::from(at).store(&mut row.now, lane);
        V3::from(at).store(&mut row.before, lane);
        row.spread.0[lane] = spread;
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(self.rows.as_slice())
    }

    /// Where a cube is, and where it was a tick ago. One that has just started again was where it is.
    #[inline(always)]
    pub fn positions(&self, cube: usize) -> [DVec3; 2] {
        let (row, origin) = (&self.rows[cube / ROW], DVec3::new(self.origin.x, 0.0, self.origin.y));
        let place = |lines| origin + Vec3::from(V3::load((), lines, cube % ROW)).as_dvec3();
        [place(&row.now), place(&row.before)]
    }

    /// A cube's edge and its grey.
    #[inline]
    pub fn look(&self, cube: usize) -> (f32, f32) {
        let mut random = self.random.stream(!(cube as u64));
        (random.between(0.2, 0.7) as f32, random.between(0.3, 0.7) as f32)
    }

    pub fn save(&self) -> SavedSwarm {
        let numbers = |cube: usize| {
            let CubeRow { now: [x, y, z], before: [old_x, old_y, old_z], spread } = &self.rows[cube / ROW];
            [x, y, z, old_x, old_y, old_z, spread].map(|line| line.0[cube % ROW])
        };
        SavedSwarm {
            random: self.random.state(),
            origin: self.origin.into(),
            cubes: (0..self.count).map(numbers).collect(),
        }
    }

    pub fn step(&mut self, level: Level, tornado: &Tornado, tornado_wind: &WindField, seconds: f64) {
        let centre = tornado_wind.centre_from(self.origin);
        let (sway, turn) = match (&tornado_wind.field, &tornado.wind) {
            (Field::Vortex(field), _) => return level.run(Ride { rows: &mut self.rows, field, centre }),
            (_, Wind::Swirl(swirl)) => (swirl.sway, 1.0),
            (_, Wind::Lerp(lerp)) => (0.0, lerp.turn_rate.signum()),
            (_, Wind::Vortex(_) | Wind::Straight(_)) => (0.0, 1.0),
        };
        let axis = Axis::new(sway, seconds);
        let funnel = Funnel { spin: tornado.funnel.spin * turn, ..tornado.funnel };
        level.run(Whirl { rows: &mut self.rows, funnel: &funnel, axis, centre });
    }
}

/// A swarm as snapshots hold it. Its fields and their order must never change.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedSwarm {
    random: u64,
    origin: [f64; 2],
    /// Each one's place, its place a tick ago, and its spread.
    cubes: Vec<[f32; 7]>,
}

impl SavedSwarm {
    /// One swarm for each of `tornadoes`.
    pub fn restore_all(saved: Vec<Self>, tornadoes: &[Tornado]) -> Result<Vec<Swarm>> {
        let counts_fit =
            saved.iter().map(|swarm| swarm.cubes.len()).eq(tornadoes.iter().map(|tornado| tornado.cubes()));
        let is_finite = |swarm: &Self| {
            DVec2::from(swarm.origin).is_finite() && swarm.cubes.as_flattened().iter().all(|number| number.is_finite())
        };
        ensure_sound(counts_fit && saved.iter().all(is_finite), "its funnels are impossible")?;
        Ok(saved.into_iter().map(Self::restore).collect())
    }

    fn restore(self) -> Swarm {
        let mut rows = vec![CubeRow::default(); self.cubes.len().div_ceil(ROW)];
        for (cube, numbers) in self.cubes.iter().enumerate() {
            let CubeRow { now, before, spread } = &mut rows[cube / ROW];
            let lines = now.iter_mut().chain(before).chain([spread]);
            lines.zip(numbers).for_each(|(line, &number)| line.0[cube % ROW] = number);
        }
        Swarm { random: Random::new(self.random), origin: self.origin.into(), count: self.cubes.len(), rows }
    }
}

impl CubeRow {
    #[inline(always)]
    fn advance<F: Real>(&mut self, part: usize, from: V3<F>, to: V3<F>, starts_again: F::Mask) {
        V3::select(starts_again, to, from).store(&mut self.before, part);
        to.store(&mut self.now, part);
    }
}

struct Ride<'a> {
    rows: &'a mut [CubeRow],
    field: &'a vortex::Field,
    centre: [f32; 2],
}

impl Kernel for Ride<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let centre = [F::splat(token, self.centre[0]), F::splat(token, self.centre[1])];
        for row in self.rows {
            for part in 0..F::PARTS {
                let at = V3::<F>::load(token, &row.now, part);
                let (next, again) = tracers::carry(self.field, centre, at, F::load(token, &row.spread, part));
                row.advance(part, at, next, again);
            }
        }
    }
}

struct Whirl<'a> {
    rows: &'a mut [CubeRow],
    funnel: &'a Funnel,
    axis: Axis,
    centre: [f32; 2],
}

impl Kernel for Whirl<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Funnel { spin, rise, height, radius, .. } = *self.funnel;
        let [spin, rise, height, radius] = [spin, rise, height, radius].map(|value| value as f32);
        let centre = [F::splat(token, self.centre[0]), F::splat(token, self.centre[1])];
        for row in self.rows {
            for part in 0..F::PARTS {
                let at = V3::<F>::load(token, &row.now, part);
                let n = self.axis.bearing(centre, at);
                let orbit = F::load(token, &row.spread, part) * radius * (at.y * height.recip()).saturate();
                let pull = n.distance - orbit + 2.0;
                let velocity = V3 { x: n.x * pull - n.z * spin, y: F::splat(token, rise), z: n.x * spin + n.z * pull };
                let mut next = at + velocity.scaled(F::splat(token, TICK_SECONDS as f32));
                let again = F::splat(token, height).less(next.y);
                next.y = F::select(again, F::splat(token, 0.0), next.y);
                row.advance(part, at, next, again);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Scene, Simd,
        scene::{PathKind, Route},
        support::time::seconds_at,
    };

    fn rows(csv: &str) -> Vec<Vec<f64>> {
        csv.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
    }

    #[test]
    fn cubes_follow_the_trace_of_the_unity_sample() {
        let start = rows(include_str!("../../tests/traces/particles/start.csv"));
        let mut tornado = Tornado::default();
        (tornado.path.kind, tornado.funnel.cubes) = (PathKind::Lissajous, start.len() as u32);
        let scene = Scene { tornadoes: vec![tornado.clone()], ..Scene::default() };
        for simd in Simd::available() {
            let (mut swarm, mut tick) = (Swarm::new(&tornado, Random::new(0)), 0);
            for row in &start {
                swarm.place(row[0] as usize, DVec3::from_slice(&row[1..]).as_vec3(), row[4] as f32);
            }
            for row in rows(include_str!("../../tests/traces/particles/trace.csv")) {
                while tick < row[0] as u64 {
                    let tornado_wind =
                        WindField::new(&scene, 0, &Route::new(&tornado.path, false), Default::default(), tick);
                    swarm.step(Level::choose(simd).unwrap().0, &tornado, &tornado_wind, seconds_at(tick));
                    tick += 1;
                }
                let off = swarm.positions(row[1] as usize)[0].distance(DVec3::from_slice(&row[2..]));
                assert!(off < 0.005, "cube {} is {off} m off at tick {tick} on {simd}", row[1]);
            }
        }
    }
}
