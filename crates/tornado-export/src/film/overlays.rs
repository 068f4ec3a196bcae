//! A caption and read-outs, laid over the top of a picture of any shape.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use tornado_render::{Camera, Picture, winds_at};
use tornado_sim::{TICK_SECONDS, World};

use super::label::{self, LINE};
use crate::{Failure, canvas, rating, words};

const LONGEST_CAPTION: usize = 300;
/// A caption's size, as a share of the picture's shorter side, and a read-out's as a share of that.
const SIZES: [f64; 2] = [0.058, 0.68];
/// The shares of a picture's width and height that a caption may take.
const ROOM: [f64; 2] = [0.88, 0.33];
/// The peak wind is looked for in so many directions, at these multiples of the core's radius, and so many metres up.
const DIRECTIONS: u8 = 24;
const RADII: [f64; 3] = [0.75, 1.0, 1.3];
const MAST: f64 = 10.0;
/// In seconds. Each is a mean over about so long, which evens out the gusts.
const MEMORY: f64 = 1.5;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Readout {
    /// The scene's time
    Clock,
    /// The tornado's strongest wind, 10 m up
    Wind,
    /// The wind at the camera
    WindHere,
    /// The strongest wind's rating on the Enhanced Fujita scale
    Rating,
}

pub struct Overlays {
    caption: String,
    readouts: Vec<Readout>,
    /// The mean speed at each place around the tornado, and the time that it holds for.
    speeds: Vec<f64>,
    seconds: f64,
}

impl Overlays {
    pub fn new(caption: &str, readouts: &[Readout]) -> Result<Self, Failure> {
        if caption.chars().count() > LONGEST_CAPTION {
            return Err(Failure::input(format!("--caption takes up to {LONGEST_CAPTION} letters. Shorten it")));
        }
        Ok(Self { caption: caption.into(), readouts: readouts.into(), speeds: Vec::new(), seconds: 0.0 })
    }

    pub fn warning(&self) -> Option<String> {
        let lacking =
            String::from_iter(self.caption.chars().filter(|&it| !it.is_whitespace() && !canvas::can_draw(it)));
        (!lacking.is_empty())
            .then(|| format!("the caption's font has Latin, Greek and Cyrillic letters, and cannot draw {lacking}"))
    }

    /// Call it at the start, and after each run of a few ticks.
    pub fn follow(&mut self, world: &World) {
        let places = if self.readouts.is_empty() { Vec::new() } else { masts(world) };
        let share = 1.0 - ((std::mem::replace(&mut self.seconds, world.seconds()) - world.seconds()) / MEMORY).exp();
        let speeds = Vec::from_iter(winds_at(world, places).iter().map(|wind| f64::from(wind.xz().length())));
        if self.speeds.len() != speeds.len() {
            self.speeds.clone_from(&speeds);
        }
        self.speeds.iter_mut().zip(speeds).for_each(|(mean, speed)| *mean += share * (speed - *mean));
    }

    fn peak(&self) -> f64 {
        self.speeds.iter().copied().fold(0.0, f64::max)
    }

    pub fn stamp(&self, world: &World, camera: &Camera, fraction: f32, picture: &mut Picture) {
        let read = |readout: &Readout| match readout {
            Readout::Clock => format!("{:.1} s", (world.seconds() + f64::from(fraction - 1.0) * TICK_SECONDS).max(0.0)),
            Readout::Wind => format!("Peak wind {}", words::gust(self.peak())),
            Readout::WindHere => {
                format!("Wind here {}", words::gust(winds_at(world, [camera.eye()])[0].length().into()))
            }
            Readout::Rating => rating::label(self.peak()),
        };
        let [wide, high] = picture.size.map(f64::from);
        let (usual, room) = ((SIZES[0] * wide.min(high)).max(7.0), ROOM[0] * wide);
        let (size, caption) = self.fitted_caption(usual, [room, ROOM[1] * high]);
        let readouts = Vec::from_iter(self.readouts.iter().map(read));
        let readouts = wrapped(readouts.iter().map(String::as_str), "  ·  ", SIZES[1] * usual, room);
        // Phones put their own controls over the very top of an upright film.
        let mut top = if high > wide { 0.09 * high } else { 0.04 * high };
        for (lines, size) in [(caption, size), (readouts, SIZES[1] * usual)].into_iter().filter(|it| !it.0.is_empty()) {
            for line in lines {
                label::stamp(&line, size, [(wide - label::width(&line, size)) / 2.0, top], picture);
                top += (LINE * size).ceil();
            }
            top += 0.3 * size;
        }
    }

    /// Its size and its lines. It shrinks until it fits.
    fn fitted_caption(&self, usual: f64, [wide, high]: [f64; 2]) -> (f64, Vec<String>) {
        let lines = |size| {
            Vec::from_iter(self.caption.lines().flat_map(|line| wrapped(line.split_whitespace(), " ", size, wide)))
        };
        let fits = |&size: &f64| {
            let lines = lines(size);
            lines.len() as f64 * LINE * size <= high && lines.iter().all(|line| label::width(line, size) <= wide)
        };
        let size = (0..24).map(|step| usual * 0.9_f64.powi(step)).find(fits).unwrap_or(usual / 12.0);
        (size, lines(size))
    }
}

fn wrapped<'a>(items: impl Iterator<Item = &'a str>, gap: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if label::width(&format!("{line}{gap}{item}"), size) <= room => line.extend([gap, item]),
            _ => lines.push(item.into()),
        }
    }
    lines
}

/// Around the tornado that the camera follows. A level wind is the same anywhere.
fn masts(world: &World) -> Vec<DVec3> {
    let funnel = world.funnels().take(world.scene().camera.follow + 1).last();
    let (centre, radius) = funnel.map_or((DVec2::ZERO, 0.0), |it| {
        (DVec3::from(it.position).xz(), it.core.map_or(0.3 * it.reach, |core| core.radius))
    });
    let ways = (0..DIRECTIONS).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(DIRECTIONS)));
    let places = ways.flat_map(|way| RADII.map(|share| centre + way * share * radius));
    places.map(|at| DVec3::new(at.x, world.ground_height(at.into()) + MAST, at.y)).collect()
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;

    #[test]
    fn a_tornado_shows_the_rating_that_it_was_given() {
        for (ef, core) in (0..=5).flat_map(|ef| [20, 150].map(|core| (ef, core))) {
            let path = "path = { kind = 'waypoints', points = [[0, 0], [900, 0]], speed = 12 }";
            let text = format!("version = 2\n[[tornado]]\nmodel = 'vortex'\nef = {ef}\ncore_radius = {core}\n{path}");
            let mut world = World::new(&Scene::from_toml(&text).unwrap()).unwrap();
            let (mut overlays, mut right) = (Overlays::new("", &[Readout::Rating]).unwrap(), 0);
            for slice in 0..300 {
                world.run(5);
                overlays.follow(&world);
                right += u32::from(slice >= 100 && rating::label(overlays.peak()) == format!("EF{ef}"));
            }
            assert!(right >= 190, "EF{ef} with a core of {core} m: {right} of 200, and {} m/s", overlays.peak());
        }
    }

    #[test]
    fn a_caption_stays_inside_any_frame() {
        let world = World::new(&Scene::default()).unwrap();
        for (size, caption) in [[1080, 1920], [1280, 240], [300, 300], [1, 1]].iter().flat_map(|&size| {
            ["Why?".to_owned(), "a long caption ".repeat(20), "W".repeat(60)].map(|caption| (size, caption))
        }) {
            let mut picture = Picture { size, rgba: vec![100; (4 * size[0] * size[1]) as usize] };
            Overlays::new(&caption, &[]).unwrap().stamp(&world, &Camera::default(), 1.0, &mut picture);
            let changed = (0..).zip(picture.rgba.chunks(4)).filter(|(_, pixel)| pixel[0] != 100);
            let places = Vec::from_iter(changed.map(|(at, _): (u32, _)| [at % size[0], at / size[0]]));
            let is_inside = |&[x, y]: &[u32; 2]| x > 0 && x + 1 < size[0] && y < size[1] / 2;
            assert!(size == [1, 1] || !places.is_empty() && places.iter().all(is_inside), "{size:?} {caption}");
        }
    }
}
