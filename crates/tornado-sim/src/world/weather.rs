//! The world's tornadoes and their cubes.

use super::World;
use crate::{
    Error, Result,
    error::ensure_place,
    lanes::Level,
    scene::{Focus, Route, Scene, Target, Wind},
    solver::Zone,
    support::{memory, random::Purpose, time::seconds_at},
    wind::{self, SteeredVelocity, Swarm, WindField},
};
use glam::{DVec3, Vec3};

/// The strength, in m/s², from which a swirl counts as fully formed.
const FULLY_FORMED: f64 = 30.0;
/// Likewise a vortex's peak speed, in m/s.
const FULL_SPEED: f64 = 25.0;

/// The winds of the tick in hand, and a swarm, a lead and a route for each tornado.
#[derive(Clone, Default)]
pub(super) struct Weather {
    pub winds: Vec<WindField>,
    /// Those of the next tick if nothing is changed, while threads may work ahead.
    pub next_winds: Vec<WindField>,
    pub zones: Vec<Zone>,
    pub swarms: Vec<Swarm>,
    pub leads: Vec<SteeredVelocity>,
    routes: Vec<Route>,
}

impl Weather {
    pub fn new(scene: &Scene) -> Self {
        Self::resume(scene, Vec::new(), Vec::new(), 0)
    }

    pub fn resume(scene: &Scene, swarms: Vec<Swarm>, leads: Vec<SteeredVelocity>, tick: u64) -> Self {
        let mut weather = Self { swarms, leads, ..Self::default() };
        weather.follow(scene, &[Target::EVERYTHING], tick);
        weather
    }

    /// Refuses funnels that the memory cannot hold.
    pub fn ensure_room(scene: &Scene) -> Result<()> {
        let cubes: u64 = scene.tornadoes.iter().map(|tornado| tornado.cubes() as u64).sum();
        memory::ensure_room(cubes * Swarm::CUBE_BYTES, &format!("the funnels' {cubes} cubes"), "lower `funnel.cubes`")
    }

    /// Follows a change in these parts of the settings.
    pub fn follow(&mut self, scene: &Scene, targets: &[Target], tick: u64) {
        for target in targets.iter().filter(|target| target.points != Focus::None) {
            let first = if let Focus::Entry(point) = target.points { point } else { 0 };
            let changed = target.tornadoes.within(self.routes.len());
            self.routes[changed].iter_mut().for_each(|route| route.forget_from(first));
        }
        self.routes.truncate(scene.tornadoes.len());
        self.swarms.truncate(scene.tornadoes.len());
        self.leads.resize(scene.tornadoes.len(), SteeredVelocity::default());
        for (index, tornado) in scene.tornadoes.iter().enumerate() {
            match self.routes.get_mut(index) {
                Some(route) => route.measure(&tornado.path),
                None => self.routes.push(Route::new(&tornado.path, scene.conventions().searches_paths)),
            }
            match self.swarms.get_mut(index) {
                Some(swarm) if swarm.len() == tornado.cubes() => {}
                Some(swarm) => {
                    swarm.resize(tornado, tornado.path.position_on(&self.routes[index], seconds_at(tick)).into())
                }
                None => self.swarms.push(Swarm::new(tornado, Purpose::Funnel.random(scene.seed, index))),
            }
        }
    }

    pub fn remove(&mut self, tornado: usize) {
        self.swarms.remove(tornado);
        self.leads.remove(tornado);
        self.routes.remove(tornado);
    }

    /// Where a tornado's path is at the start of `tick`.
    pub fn place(&self, scene: &Scene, tornado: usize, tick: u64) -> [f64; 2] {
        scene.tornadoes[tornado].path.position_on(&self.routes[tornado], seconds_at(tick))
    }

    /// Every tornado, as it blows in the tick numbered `tick`.
    pub fn fields(&self, scene: &Scene, tick: u64) -> impl Iterator<Item = WindField> {
        (0..self.routes.len()).map(move |index| self.field(scene, index, tick))
    }

    fn field(&self, scene: &Scene, index: usize, tick: u64) -> WindField {
        WindField::new(scene, index, &self.routes[index], self.leads[index], tick)
    }

    pub fn find_winds(&mut self, scene: &Scene, tick: u64) {
        for (lead, tornado) in
            self.leads.iter_mut().zip(&scene.tornadoes).filter(|_| scene.conventions().travels_when_led)
        {
            match &tornado.wind {
                // Steering gives it a new path, which has the travel itself.
                Wind::Vortex(vortex) if tornado.path.start != seconds_at(tick) => {
                    lead.follow(tornado.path.centre, vortex.core_radius)
                }
                _ => *lead = SteeredVelocity::default(),
            }
        }
        let mut winds = std::mem::take(&mut self.winds);
        winds.clear();
        winds.extend(self.fields(scene, tick));
        self.winds = winds;
        self.zones.clear();
        self.zones.extend(self.winds.iter().filter_map(Zone::around));
    }

    pub fn forecast(&mut self, scene: &Scene, tick: u64) {
        let mut winds = std::mem::take(&mut self.next_winds);
        winds.extend(self.fields(scene, tick));
        self.next_winds = winds;
    }

    pub fn move_cubes(&mut self, scene: &Scene, tick: u64, level: Level) {
        for ((swarm, tornado), tornado_wind) in self.swarms.iter_mut().zip(&scene.tornadoes).zip(&self.winds) {
            swarm.step(level, tornado, tornado_wind, seconds_at(tick));
        }
    }
}

/// A tornado, as needed to draw or follow it. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunnelView {
    /// Its place in the scene's list.
    pub tornado: usize,
    /// Where its path is, on the ground.
    pub position: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// How far from the axis its wind is felt.
    pub reach: f64,
    /// How tall it is.
    pub height: f64,
    /// At height y the axis stands `sway * sin(y / 5 + seconds / 4)` from `position`, along x.
    pub sway: f64,
    /// How far it has formed, from 0 to 1.
    pub power: f32,
    /// Which way it turns, as seen from above.
    pub clockwise: bool,
    /// Its core, if its wind is a `vortex`.
    pub core: Option<Core>,
}

/// The core of a `vortex` tornado, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Core {
    /// How far from the axis the air turns fastest, in metres.
    pub radius: f64,
    /// That speed, in m/s.
    pub peak_speed: f64,
    /// How far below normal the pressure is on the axis, in pascals.
    pub pressure_drop: f64,
    /// How many suction vortices circle in it, evenly spaced at 0.7 of its radius.
    pub suction_vortices: u8,
    /// Where the first of them is, in radians from +x toward +z.
    pub suction_angle: f64,
    /// If it has a [`life`](crate::scene::Vortex::life), how far it is through that: 0 at touchdown, and 1 at its end.
    pub age: Option<f64>,
}

/// A centre of a `lerp` tornado, and the spheres around it. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VortexView {
    /// Its place in the scene's list.
    pub tornado: usize,
    /// The place that it pulls toward.
    pub centre: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// The radius of its trigger volume.
    pub radius: f64,
    /// The distance at which its force reverses, if it does.
    pub reverse_radius: Option<f64>,
}

/// One of a funnel's cubes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cube {
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// Its edge, in metres.
    pub edge: f32,
    /// Its shade, from 0 (black) to 1 (white).
    pub grey: f32,
}

impl World {
    /// The tornadoes as they are now. A `straight` wind has no funnel, and is left out.
    pub fn funnels(&self) -> impl Iterator<Item = FunnelView> {
        self.scene.tornadoes.iter().enumerate().filter_map(|(index, tornado)| {
            let [position, previous] = [self.ticks, self.ticks.saturating_sub(1)]
                .map(|tick| self.weather.place(&self.scene, index, tick))
                .map(|[x, z]| [x, self.ground_height([x, z]), z]);
            let core = self.core_of(index);
            let (reach, height, sway, power, clockwise) = match &tornado.wind {
                Wind::Swirl(swirl) => {
                    let power =
                        wind::faded_in(swirl.fade_in, self.seconds()) * (swirl.strength / FULLY_FORMED).min(1.0);
                    (swirl.reach, swirl.height, swirl.sway, power as f32, false)
                }
                Wind::Lerp(lerp) => {
                    let power = f32::from(lerp.centripetal_force * lerp.force_multiplier != 0.0);
                    let top = lerp.string().map_or(lerp.high, |spiral| spiral.top);
                    (lerp.radius, (lerp.low.max(top) + lerp.radius).max(0.0), 0.0, power, lerp.turn_rate < 0.0)
                }
                Wind::Vortex(vortex) => {
                    let power = core.map_or(0.0, |core| (core.peak_speed / FULL_SPEED).min(1.0));
                    let width = core.map_or(1.0, |core| core.radius / vortex.core_radius);
                    (vortex.reach() * width, vortex.height(), 0.0, power as f32, vortex.clockwise)
                }
                Wind::Straight(_) => return None,
            };
            Some(FunnelView { tornado: index, position, previous, reach, height, sway, power, clockwise, core })
        })
    }

    fn core_of(&self, tornado: usize) -> Option<Core> {
        let Wind::Vortex(vortex) = &self.scene.tornadoes[tornado].wind else { return None };
        let (core, age) =
            (self.weather.field(&self.scene, tornado, self.ticks).core()?, wind::age(vortex, self.seconds()));
        let ([peak_speed, pressure_drop], (suction_vortices, suction_angle)) =
            ([core.peak_speed, core.pressure_drop].map(f64::from), core.suction_vortices);
        let radius = age.map_or(vortex.core_radius, |_| core.radius.into());
        Some(Core { radius, peak_speed, pressure_drop, suction_vortices, suction_angle, age })
    }

    /// The centres of the `lerp` tornadoes as they are now: one for each, or all those of its spiral. Their
    /// pivots are among [`World::funnels`].
    #[doc(hidden)]
    pub fn lerp_centres(&self) -> impl Iterator<Item = VortexView> {
        let of_lerp = |funnel: FunnelView| {
            let Wind::Lerp(lerp) = &self.scene.tornadoes[funnel.tornado].wind else { return None };
            let [now, before] = [(funnel.position, self.ticks), (funnel.previous, self.ticks.saturating_sub(1))].map(
                |(pivot, tick)| {
                    let place = |offset| self.land.above_ground(DVec3::from(pivot).with_y(0.0) + offset).to_array();
                    Vec::from_iter(lerp.offsets(seconds_at(tick)).map(place))
                },
            );
            let (tornado, radius, reverse_radius) = (funnel.tornado, lerp.radius, lerp.reverse_radius());
            let view = move |(centre, previous)| VortexView { tornado, centre, previous, radius, reverse_radius };
            Some(now.into_iter().zip(before).map(view))
        };
        self.funnels().filter_map(of_lerp).flatten()
    }

    /// The same as [`World::lerp_centres`].
    #[deprecated(note = "this lists the `lerp` tornadoes, not the `vortex` ones; use `lerp_centres`")]
    pub fn vortices(&self) -> impl Iterator<Item = VortexView> {
        self.lerp_centres()
    }

    /// Every funnel's cubes, in the order of the tornadoes.
    pub fn cubes(&self) -> impl Iterator<Item = Cube> {
        self.weather.swarms.iter().flat_map(move |swarm| {
            (0..swarm.len()).map(move |cube| {
                let ([now, before], (edge, grey)) = (swarm.positions(cube), swarm.look(cube));
                let (position, previous) = (self.land.above_ground(now).into(), self.land.above_ground(before).into());
                Cube { position, previous, edge, grey }
            })
        })
    }

    /// Fills `accelerations` with what the wind does to a `verlet` point at rest at each of `places`, in m/s², with
    /// a `swirl`'s noise at the mean.
    pub fn wind_at(&self, places: &[[f64; 3]], accelerations: &mut [[f32; 3]]) -> Result<()> {
        self.sample_wind(places, accelerations, wind::acceleration_at)
    }

    /// Fills `velocities` with the wind at each of `places`, in m/s, gusts included.
    ///
    /// `swirl` and `lerp` are pushes, and have no velocity of their own. They count as the wind that would push a
    /// `verlet` point as hard: 5·√a m/s for an acceleration of a m/s², with a `swirl`'s noise at the mean.
    pub fn wind_velocity_at(&self, places: &[[f64; 3]], velocities: &mut [[f32; 3]]) -> Result<()> {
        self.sample_wind(places, velocities, wind::velocity_at)
    }

    fn sample_wind(
        &self,
        places: &[[f64; 3]],
        answers: &mut [[f32; 3]],
        sample: impl Fn(&[WindField], DVec3) -> Vec3,
    ) -> Result<()> {
        if places.len() != answers.len() {
            let (wanted, room) = (places.len(), answers.len());
            return Err(Error::input(format!("there are {wanted} places, and room for {room} answers")));
        }
        places.iter().enumerate().try_for_each(|(index, place)| ensure_place(place, format_args!("place {index}")))?;
        let winds: Vec<WindField> = self.weather.fields(&self.scene, self.ticks).map(WindField::steady).collect();
        for (place, answer) in places.iter().zip(answers) {
            let place = DVec3::from(*place);
            *answer = sample(&winds, place.with_y(self.land.altitude(place))).into();
        }
        Ok(())
    }
}
