//! The storm of a bake, for other tools to draw: its funnels, its breaks and blows, and its scar.

use std::io::{self, Write};

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Serialize;
use serde_json::json;
use tornado_render::TornadoShape;
use tornado_sim::{TICK_SECONDS, World};

/// A funnel is cut at so many levels.
const LEVELS: u32 = 16;
/// The most of each kind of event that are listed.
const MOST_EVENTS: usize = 500_000;
/// The longer side of the scar's picture, in pixels.
const SCAR_PIXELS: f64 = 1024.0;

#[derive(Default)]
pub struct Storm {
    /// By frame, and then by tornado.
    funnels: Vec<Vec<Funnel>>,
    breaks: Vec<Event>,
    impacts: Vec<Event>,
    pub is_cut_short: bool,
    /// Each with its radius and its depth.
    footprints: Vec<(DVec2, f64, f32)>,
}

#[derive(Serialize)]
struct Funnel {
    tornado: usize,
    axis: Vec<[f64; 3]>,
    radii: Vec<f64>,
    dust_radius: f64,
}

#[derive(Serialize)]
struct Event {
    frame: f64,
    at: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    energy: Option<f32>,
}

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

impl Storm {
    /// After each run of a few ticks, from the very start.
    pub fn note_track(&mut self, world: &World) {
        for tornado in TornadoShape::all(world) {
            let ((radius, depth), place) = (tornado.footprint(), tornado.position.xz());
            let is_new = |&(at, wide, deep): &(DVec2, f64, f32)| {
                at.distance(place) + (wide - radius).abs() > 0.05 * radius || deep < depth - 0.05
            };
            if depth > 0.0 && self.footprints.iter().rev().take(64).all(is_new) {
                self.footprints.push((place, radius, depth));
            }
        }
    }

    /// Likewise. `frame_of` gives the frame of a time in ticks, which is negative before the first.
    pub fn note_events(&mut self, world: &World, frame_of: impl Fn(f64) -> f64) {
        let event = |tick: u64, at: [f64; 3], energy| {
            Some(Event { frame: rounded(frame_of(tick as f64 + 1.0)), at: at.map(rounded), energy })
                .filter(|it| it.frame >= 0.0)
        };
        self.breaks.extend(world.breaks().iter().filter_map(|it| event(it.tick, it.position, None)));
        self.impacts
            .extend(world.impacts().iter().filter_map(|it| event(it.tick, it.position, Some(it.energy.round()))));
        for events in [&mut self.breaks, &mut self.impacts] {
            self.is_cut_short |= events.len() > MOST_EVENTS;
            events.truncate(MOST_EVENTS);
        }
    }

    pub fn note_frame(&mut self, world: &World, fraction: f32) {
        let seconds = world.seconds() - f64::from(1.0 - fraction) * TICK_SECONDS;
        let funnel = |tornado: TornadoShape| {
            let sections =
                (0..=LEVELS).map(|level| tornado.at(fraction).section(f64::from(level) / f64::from(LEVELS), seconds));
            let (axis, radii) =
                sections.map(|(at, radius): (DVec3, f64)| (at.to_array().map(rounded), rounded(radius))).unzip();
            let (radius, depth) = tornado.footprint();
            Funnel { tornado: tornado.index, axis, radii, dust_radius: rounded(radius * f64::from(depth.sqrt())) }
        };
        self.funnels.push(TornadoShape::all(world).map(funnel).collect());
    }

    /// `scar` is the name of the picture's file.
    pub fn write(&self, fps: f64, scar: &str, out: &mut impl Write) -> io::Result<()> {
        let [low, high] = self.scar_corners().map(|corner| corner.to_array());
        let scar = json!({ "file": scar, "low": low, "high": high });
        let all = json!({ "fps": fps, "funnels": self.funnels, "breaks": self.breaks, "impacts": self.impacts, "scar": scar });
        writeln!(out, "{all}")
    }

    /// As x and z.
    fn scar_corners(&self) -> [DVec2; 2] {
        let corners = self.footprints.iter().map(|&(at, radius, _)| [(at - radius).floor(), (at + radius).ceil()]);
        corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([DVec2::NEG_ONE, DVec2::ONE])
    }

    /// In greys, with white for bare soil and −z at the top.
    pub fn write_scar(&self, out: &mut impl Write) -> io::Result<()> {
        let [low, high] = self.scar_corners();
        let size = ((high - low) * SCAR_PIXELS / (high - low).max_element()).round().max(DVec2::ONE);
        let (pixel, mut greys) = ((high - low) / size, vec![0; (size.x * size.y) as usize]);
        for &(centre, radius, depth) in &self.footprints {
            let [first, last] =
                [centre - radius, centre + radius].map(|at| ((at - low) / pixel).min(size - 1.0).as_uvec2());
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let out = (low + (glam::uvec2(x, y).as_dvec2() + 0.5) * pixel).distance(centre) / radius;
                let grey: &mut u8 = &mut greys[(y * size.x as u32 + x) as usize];
                *grey = (*grey).max((255.0 * f64::from(depth) * (1.0 - out * out)) as u8);
            }
        }
        let mut encoder = png::Encoder::new(out, size.x as u32, size.y as u32);
        encoder.set_color(png::ColorType::Grayscale);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&greys)?;
        Ok(writer.finish()?)
    }
}
