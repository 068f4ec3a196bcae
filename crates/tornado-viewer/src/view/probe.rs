//! The read-out for what is under the pointer: the wind there, and the bar.

use egui::{Align2, Grid, RichText, Stroke, Ui};
use glam::DVec3;
use tornado_export::words::{self, count};
use tornado_render::{Ground, Models, Ray};
use tornado_sim::{Bar, ColliderId, Hit, Load, Part, World};

use crate::run::simulation::Pinned;
use crate::ui::theme::{ACCENT, MUTED};
use crate::ui::widgets;
use crate::view::pick::pick;
use crate::view::projection::Projection;

/// Over open ground the wind is read at the height of a weather station's mast, in metres.
const MAST: f64 = 10.0;

pub struct Probe {
    /// Where the wind was read.
    place: DVec3,
    /// The bar that is there, or the foot of the mast.
    stem: [DVec3; 2],
    /// Names and values.
    lines: Vec<(String, String)>,
    /// What a click would pin.
    pub target: Option<Pinned>,
}

impl Probe {
    /// Nothing for a ray into the sky.
    pub fn along(world: &World, fraction: f32, ray: Ray, models: Models) -> Option<Self> {
        let ground = Ground::of(world).cast_ray(&ray);
        let hit = pick(world, Ray { length: ground.map_or(ray.length, |range| range + 1.0), ..ray }, models);
        let (place, stem, title) = match hit.map(|(hit, bar)| (hit.distance, bar)) {
            Some((range, None)) => (ray.at(range), [ray.at(range); 2], "Wind".into()),
            Some((range, Some(bar))) => (ray.at(range), bar.ends_at(fraction).map(DVec3::from), "Wind".into()),
            None => {
                let foot = ray.at(ground?);
                (foot + DVec3::Y * MAST, [foot, foot + DVec3::Y * MAST], format!("Wind, {MAST} m up"))
            }
        };
        let mut lines = vec![(title, wind(world, place))];
        lines.extend(hit.and_then(|(_, bar)| Some(describe(&bar?, world))).unwrap_or_default());
        lines.extend(hit.and_then(|(hit, _)| load_on(world, &hit)).iter().flat_map(describe_load));
        Some(Self { place, stem, lines, target: hit.and_then(|(hit, bar)| pinned(world, &hit, bar)) })
    }

    pub fn show(&self, ui: &Ui, projection: &Projection) {
        projection.line(ui, &self.stem, Stroke::new(2.0, ACCENT));
        if let Some(point) = projection.point(self.place) {
            ui.painter().circle_filled(point, 3.0, ACCENT);
        }
        widgets::read_out(ui.ctx(), projection.rect, Align2::RIGHT_TOP, |ui| {
            Grid::new("probe").min_row_height(0.0).show(ui, |ui| {
                for (name, value) in &self.lines {
                    ui.label(RichText::new(name).color(MUTED));
                    ui.label(value);
                    ui.end_row();
                }
            });
        });
    }
}

fn wind(world: &World, place: DVec3) -> String {
    const MILE_AN_HOUR: f64 = 0.44704;
    let speed = f64::from(tornado_render::winds_at(world, [place])[0].length());
    format!("{speed:.0} m/s, {:.0} mph", speed / MILE_AN_HOUR)
}

/// A bar of a frame, or else its whole building.
fn pinned(world: &World, hit: &Hit, bar: Option<Bar>) -> Option<Pinned> {
    let bar = bar.map(|bar| bar.id);
    let is_frame =
        hit.collider.part == Some(Part::Frame) && bar.is_some_and(|id| world.component_as_built(id).is_none());
    hit.collider.building.filter(|_| !is_frame).map(Pinned::Building).or(bar.map(Pinned::Bar))
}

fn load_on(world: &World, hit: &Hit) -> Option<Load> {
    let ColliderId::Fragment(fragment) = hit.collider.id else { return None };
    world.load(fragment.bar())
}

fn describe_load(load: &Load) -> Vec<(String, String)> {
    let way = |pascals: f32| if pascals < 0.0 { "Push" } else { "Suction" };
    let pressure = load.pressure.map(|it| (way(it), format!("{:.0} Pa", it.abs())));
    let uplift =
        load.uplift.iter().flat_map(|it| [("Uplift", it.force), ("Weight", it.weight), ("Fastening", it.fastening)]);
    pressure
        .into_iter()
        .chain(uplift.map(|(name, force)| (name, newtons(force))))
        .map(|(name, it)| (name.into(), it))
        .collect()
}

fn describe(bar: &Bar, world: &World) -> Vec<(String, String)> {
    let material =
        bar.material.and_then(|id| world.scene().material(id)).map(|material| format!(", {}", material.name));
    let name = world.bar_name(bar.id).unwrap_or_default();
    let mut lines =
        vec![("Bar".into(), format!("{name}, no. {}{}", count(bar.id.into()), material.unwrap_or_default()))];
    if let Some((force, [pull, push])) = bar.force.zip(bar.strength) {
        let (sense, strength) = if force < 0.0 { ("Compression", push) } else { ("Tension", pull) };
        let sense = if world.component_as_built(bar.id).is_some() { "Force" } else { sense };
        lines.extend([(sense.into(), newtons(force.abs())), ("Strength".into(), newtons(strength))]);
    }
    lines.push(("Load".into(), format!("{:.0}% of breaking", 100.0 * bar.load)));
    lines
}

fn newtons(force: f32) -> String {
    if force < 1e15 { words::newtons(force.into()) } else { "unbreakable".into() }
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;

    #[test]
    fn a_roof_reads_as_the_timber_under_it() {
        let scene = Scene::from_toml("version = 1\nsolver.kind = 'physical'\n[[structure]]\nkind = 'house'").unwrap();
        let down = Ray { start: DVec3::new(0.7, 50.0, 1.3), direction: DVec3::NEG_Y, length: 100.0 };
        let probe = Probe::along(&World::new(&scene).unwrap(), 1.0, down, Models::Faces).unwrap();
        assert!(probe.place.y > 2.5 && probe.lines[1].1.ends_with("timber"), "{} {:?}", probe.place, probe.lines);
        assert!(probe.lines[3].1.ends_with("kN"), "{:?}", probe.lines);
    }
}
