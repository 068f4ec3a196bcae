//! A tornado's way over the ground: reading it for display, and changing it.

use glam::DVec2;
use tornado_render::{TornadoShape, outline};
use tornado_sim::scene::{Lerp, Path, PathKind, Swirl, Vortex, Wind};
use tornado_sim::{Result, World};

/// How long a dragged tornado takes to reach the pointer, in seconds. It smooths a drag, whatever the frame rate.
const LAG_SECONDS: f64 = 0.3;
/// How long an added tornado takes to reach its full strength, in seconds.
const GROWTH_SECONDS: f64 = 3.0;

/// A path with more points ahead than this is too crowded to edit by hand.
const MAX_EDITED_POINTS: usize = 200;
/// Stands for a speed of nothing, in m/s, at which a tornado would be back at the start of its path.
const CRAWL: f64 = 0.001;

/// Where a tornado is to go from where it is.
#[derive(Clone)]
pub struct Waypoints {
    pub points: Vec<DVec2>,
    /// In m/s.
    pub speed: f64,
    pub looped: bool,
}

pub struct Route {
    pub tornado: TornadoShape,
    pub model: Model,
    /// The line of its path.
    pub ahead: Vec<DVec2>,
    /// The waypoints that it has yet to reach, if it has a few.
    pub waypoints: Waypoints,
}

impl Route {
    pub fn all(world: &World, fraction: f32) -> Vec<Self> {
        let route = |tornado: TornadoShape| {
            let path = &world.scene().tornadoes[tornado.index].path;
            let points = points_ahead(path, world.seconds());
            Self {
                tornado: tornado.at(fraction),
                model: Model::of(&world.scene().tornadoes[tornado.index].wind),
                ahead: outline(path, world.seconds()),
                waypoints: Waypoints { points, speed: path.speed, looped: path.looped },
            }
        };
        TornadoShape::all(world).map(route).collect()
    }
}

fn points_ahead(path: &Path, seconds: f64) -> Vec<DVec2> {
    if path.kind != PathKind::Waypoints || !(1..=MAX_EDITED_POINTS).contains(&path.points.len()) {
        return Vec::new();
    }
    let mut points: Vec<_> = path.points.iter().map(|&point| DVec2::from(point) + DVec2::from(path.centre)).collect();
    let legs = || (0..points.len()).map(|index| points[index].distance(points[(index + 1) % points.len()]));
    let mut left = path.speed * (seconds - path.start).max(0.0);
    if path.looped {
        left %= legs().sum::<f64>().max(f64::MIN_POSITIVE);
    }
    let done = legs().take_while(|length| {
        left -= length;
        left >= 0.0
    });
    let passed = (done.count() + 1).min(points.len());
    if path.looped {
        points.rotate_left(passed);
    } else {
        points.drain(..passed);
    }
    points
}

fn path_of(world: &World, tornado: usize) -> Option<&Path> {
    world.scene().tornadoes.get(tornado).map(|tornado| &tornado.path)
}

/// Moves a tornado off its path, toward a place.
pub fn lead(world: &mut World, tornado: usize, goal: DVec2) -> Result<()> {
    let Some(path) = path_of(world, tornado) else { return Ok(()) };
    if path.kind != PathKind::Still {
        let centre = path.position(world.seconds());
        world.set(&format!("tornado.{tornado}.path"), &format!("{{ kind = 'still', centre = {centre:?} }}"))?;
    }
    world.glide(&format!("tornado.{tornado}.path.centre"), &place(goal), LAG_SECONDS)
}

/// Sets a tornado off from where it is, through some waypoints.
pub fn send(world: &mut World, tornado: usize, Waypoints { points, speed, looped }: &Waypoints) -> Result<()> {
    let start = world.seconds();
    let Some(here) = path_of(world, tornado).map(|path| DVec2::from(path.position(start))) else { return Ok(()) };
    let points = [here].iter().chain(points).copied().map(place).collect::<Vec<_>>().join(", ");
    let path = format!(
        "{{ kind = 'waypoints', points = [{points}], speed = {speed:?}, loop = {looped}, start = {start:.2} }}"
    );
    world.set(&format!("tornado.{tornado}.path"), &path)
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Model {
    /// Real wind, in metres a second
    Vortex,
    /// A push around a swaying axis
    Swirl,
    /// A pull toward a centre, which throws things out again
    Lerp,
}

impl Model {
    fn of(wind: &Wind) -> Self {
        match wind {
            Wind::Swirl(_) => Self::Swirl,
            Wind::Lerp(_) => Self::Lerp,
            _ => Self::Vortex,
        }
    }
}

/// Adds a tornado that stands still and grows. A vortex is like the scene's first, if it has one.
pub fn add(world: &mut World, model: Model, at: DVec2) -> Result<()> {
    let key = format!("tornado.{}", world.scene().tornadoes.len());
    let (model, growing, full) = match model {
        Model::Vortex => {
            let core = world.funnels().find_map(|funnel| funnel.core);
            let (radius, speed) =
                core.map_or((Vortex::default().core_radius, Vortex::EF_GUSTS[3]), |it| (it.radius, it.peak_speed));
            let model = format!("model = 'vortex', fade_in = 0, core_radius = {radius:?}");
            (model, "peak_speed", speed.round().clamp(Vortex::EF_GUSTS[0], 300.0))
        }
        Model::Swirl => ("model = 'swirl', fade_in = 0".into(), "strength", Swirl::default().strength),
        Model::Lerp => {
            let spiral = if world.scene().version > 1 { ", spiral = {}" } else { "" };
            (
                format!("model = 'lerp', funnel.cubes = 0{spiral}"),
                "centripetal_force",
                Lerp::default().centripetal_force,
            )
        }
    };
    let path = format!("{{ kind = 'still', centre = {} }}", place(at));
    world.set(&key, &format!("{{ {model}, {growing} = 0, path = {path} }}"))?;
    world.glide(&format!("{key}.{growing}"), &full.to_string(), GROWTH_SECONDS)
}

/// Changes a setting. A change of speed keeps the tornado where it is on its path, where it would otherwise jump.
pub fn set(world: &mut World, key: &str, value: &str) -> Result<()> {
    let tornado = key.strip_prefix("tornado.").and_then(|rest| rest.split_once(".path.")?.0.parse().ok());
    let speed = |world: &World| {
        let path = path_of(world, tornado?)?;
        Some((if path.kind == PathKind::Waypoints { path.speed } else { 1.0 / path.period }, path.start))
    };
    let before = speed(world);
    let stops = key.ends_with(".path.speed") && value.parse() == Ok(0.0);
    world.set(key, &if stops { CRAWL.to_string() } else { value.into() })?;
    match (tornado, before, speed(world)) {
        (Some(tornado), Some((old, start)), Some((new, _))) if old != new && new > 0.0 && start < world.seconds() => {
            let start = world.seconds() - (world.seconds() - start) * old / new;
            world.set(&format!("tornado.{tornado}.path.start"), &format!("{:.6}", start.max(-1e9)))
        }
        _ => Ok(()),
    }
}

/// To the centimetre, which keeps a saved take readable.
fn place(point: DVec2) -> String {
    format!("[{:.2}, {:.2}]", point.x, point.y)
}
