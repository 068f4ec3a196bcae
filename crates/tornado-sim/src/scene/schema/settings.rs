//! The numbers of a scene that suit a slider.

use super::Node;
use crate::scene::{Path, PathKind, Scene, SolverKind, Tornado, Wind};
use toml::Value;

/// A number that may be changed while a world runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its key, such as `tornado.0.reach`.
    pub key: String,
    /// Its value in the scene.
    pub value: f64,
    /// The range that a slider should span. The scene may allow more.
    pub usual: [f64; 2],
    /// Whether it takes whole numbers only.
    pub whole: bool,
    /// Its unit, or nothing for a plain number.
    pub unit: &'static str,
    /// What it does, in a sentence or two.
    pub about: &'static str,
}

impl Scene {
    /// Every number that has an effect in this scene and may be changed while it runs.
    pub fn settings(&self) -> Vec<Setting> {
        let mut settings = Vec::new();
        if let Ok(table) = self.adjustable_part().to_table() {
            collect(&Value::Table(table), Node::root(), "", &mut settings);
        }
        settings.retain(|setting| self.reads(&setting.key));
        settings
    }

    /// The scene without the parts that may be huge and hold no setting.
    fn adjustable_part(&self) -> Self {
        let tornadoes = self.tornadoes.iter().map(Tornado::adjustable_part).collect();
        Self { gravity: self.gravity, solver: self.solver.clone(), tornadoes, sky: self.sky, ..Self::default() }
    }

    fn reads(&self, key: &str) -> bool {
        let has_bars = || !self.structures.is_empty() || self.keys.iter().any(|key| key.add_structure.is_some());
        match key.split('.').collect::<Vec<_>>()[..] {
            ["tornado", index, ref rest @ ..] => {
                index.parse().ok().and_then(|index: usize| self.tornadoes.get(index)).is_some_and(|it| it.reads(rest))
            }
            ["solver", "damping" | "break_stretch"] => self.solver.kind == SolverKind::Verlet && has_bars(),
            // Bodies have their own friction.
            ["solver", ..] => has_bars(),
            _ => true,
        }
    }
}

impl Tornado {
    /// Without its waypoints, and with what a vortex leaves out filled in.
    fn adjustable_part(&self) -> Self {
        let mut wind = self.wind.clone();
        if let Wind::Vortex(vortex) = &mut wind {
            vortex.fill_in();
        }
        Self { wind, path: Path { points: Vec::new(), file: None, id: None, ..self.path }, funnel: self.funnel.clone() }
    }

    fn reads(&self, key: &[&str]) -> bool {
        match key {
            ["path" | "funnel", _] if !self.has_funnel() => false,
            ["path", name] => self.path.reads(name) && self.travels(),
            ["funnel", "cubes"] | ["spiral", "centres"] => true,
            ["spiral", _] => matches!(&self.wind, Wind::Lerp(lerp) if lerp.string().is_some()),
            ["funnel", _] => self.funnel.cubes > 0 && !matches!(self.wind, Wind::Vortex(_)),
            ["travel"] => self.travels(),
            _ => true,
        }
    }

    fn travels(&self) -> bool {
        match self.path.kind {
            PathKind::Still => false,
            PathKind::Waypoints => self.path.points.windows(2).any(|leg| leg[0] != leg[1]),
            _ => true,
        }
    }
}

fn collect(value: &Value, node: Node, key: &str, settings: &mut Vec<Setting>) {
    let inner_key =
        |part: &dyn std::fmt::Display| if key.is_empty() { part.to_string() } else { format!("{key}.{part}") };
    match value {
        Value::Table(table) => {
            for (name, inner) in node.keys_for(table) {
                table.get(name).into_iter().for_each(|value| collect(value, inner, &inner_key(&name), settings));
            }
        }
        Value::Array(items) if node.items().kind() == "object" => {
            for (index, item) in items.iter().enumerate() {
                collect(item, node.items(), &inner_key(&index), settings);
            }
        }
        &Value::Float(value) => settings.extend(setting(key, value, node)),
        &Value::Integer(value) => {
            settings.extend(setting(key, value as f64, node).map(|own| Setting { whole: true, ..own }))
        }
        _ => {}
    }
}

/// Only a number that has a usual range suits a slider.
fn setting(key: &str, value: f64, node: Node) -> Option<Setting> {
    let [low, high] = [0, 1].map(|end| node.get("x-usual")[end].as_f64());
    let (unit, about) = (node.text("x-unit"), node.text("description"));
    Some(Setting { key: key.into(), value, usual: [low?, high?], whole: false, unit, about })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;

    fn keys(text: &str) -> Vec<String> {
        Scene::from_toml(text).unwrap().settings().into_iter().map(|setting| setting.key).collect()
    }

    /// The same kinds of thing, but few of them, and in the wind from the first tick.
    fn in_miniature(mut scene: Scene) -> Scene {
        let lattice = Scene::from_toml("version = 1\n[[structure]]\nkind = 'lattice'\ncells = [1, 1, 1]").unwrap();
        let has_bars = !std::mem::take(&mut scene.structures).is_empty();
        let group = std::mem::take(&mut scene.bodies).into_iter().next();
        for tornado in &mut scene.tornadoes {
            tornado.funnel.cubes = tornado.funnel.cubes.min(16);
            let [x, z] = tornado.path.position(0.0);
            for mut structure in lattice.structures.iter().filter(|_| has_bars).cloned() {
                structure.at = [x + 4.0, 0.0, z + 1.0];
                scene.structures.push(structure);
            }
            for mut bodies in group.iter().cloned() {
                (bodies.at, bodies.grid, bodies.spacing) = ([x, 2.0, z], [3, 2, 3], Some(3.0));
                scene.bodies.push(bodies);
            }
        }
        scene
    }

    /// Where every bar, body and cube is, at each of the first ticks after some bars are cut and the rest are struck.
    fn outcome(scene: &Scene, change: Option<(&str, f64)>) -> impl Iterator<Item = Vec<[f64; 3]>> + use<> {
        let mut world = World::new(scene).unwrap();
        let ids: Vec<_> = world.bars().map(|bar| bar.id).step_by(4).collect();
        ids.into_iter().for_each(|id| drop(world.cut(id).unwrap()));
        let beside = world.bars().last().map(|bar| bar.ends[0].map(|part| part + 0.5));
        beside.into_iter().for_each(|place| world.strike(place, 9.0, 60.0).unwrap());
        change.into_iter().for_each(|(key, value)| world.set(key, &value.to_string()).unwrap());
        (0..100).map(move |_| {
            world.step();
            let (bars, bodies) = (world.bars().flat_map(|bar| bar.ends), world.bodies().map(|body| body.position));
            bars.chain(bodies).chain(world.cubes().map(|cube| cube.position)).collect()
        })
    }

    #[test]
    fn every_slider_of_every_built_in_scene_changes_what_happens() {
        let mut idle = Vec::new();
        for built_in in Scene::built_ins() {
            let scene = Scene::open(built_in.name).unwrap();
            let (settings, small) = (scene.settings(), in_miniature(scene));
            let untouched: Vec<_> = outcome(&small, None).collect();
            assert!(settings.len() > 10, "{}", built_in.name);
            for Setting { key, value, usual: [low, high], whole, .. } in settings {
                let tries = [low, high, 0.8 * value].map(|value| if whole { value.round() } else { value });
                let is_allowed = |value: &f64| small.clone().set(&key, &value.to_string()).is_ok();
                let acts = |value| outcome(&small, Some((&key, value))).zip(&untouched).any(|(a, b)| a != *b);
                // The sky is only drawn.
                if !key.starts_with("sky.") && !tries.into_iter().filter(is_allowed).any(acts) {
                    idle.push(format!("{}: {key}", built_in.name));
                }
            }
        }
        assert!(idle.is_empty(), "{idle:#?}");
    }

    #[test]
    fn a_number_with_nothing_to_act_on_has_no_slider() {
        for (key, idle, acting) in [
            ("solver.friction", "[[bodies]]", "[[structure]]\nkind = 'lattice'"),
            ("solver.damping", "", "key = [{ at = 1, add_structure = { kind = 'lattice' } }]"),
            ("tornado.0.funnel.spin", "[[tornado]]\nfunnel.cubes = 0", "[[tornado]]"),
            ("tornado.0.travel", "[[tornado]]\nmodel = 'vortex'\npath.kind = 'still'", "[[tornado]]\nmodel = 'vortex'"),
            (
                "tornado.0.path.speed",
                "[[tornado]]\npath = { kind = 'waypoints', points = [[1, 1], [1, 1]] }",
                "[[tornado]]\npath = { kind = 'waypoints', points = [[1, 1], [1, 2]] }",
            ),
        ] {
            let offered = [idle, acting].map(|text| keys(&format!("version = 2\n{text}")).contains(&key.into()));
            assert_eq!(offered, [false, true], "{key}");
        }
    }

    #[test]
    fn waypoints_are_not_converted() {
        let mut city = Scene::open("city").unwrap();
        let before = city.settings();
        city.tornadoes[0].path.points = (0..100_000).map(|x| [f64::from(x), 0.0]).collect();
        assert!(city.adjustable_part().tornadoes[0].path.points.is_empty());
        assert_eq!(city.settings(), before);
    }
}
