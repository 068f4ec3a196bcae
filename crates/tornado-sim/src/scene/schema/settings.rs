//! The numbers of a scene that suit a slider.

use super::Node;
use crate::scene::{Scene, SolverKind, Wind};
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

    /// The scene without the parts that may be huge and hold no setting, and with what a vortex leaves out filled in.
    fn adjustable_part(&self) -> Self {
        let (gravity, solver, tornadoes) = (self.gravity, self.solver.clone(), self.tornadoes.clone());
        let mut part = Self { gravity, solver, tornadoes, ..Self::default() };
        for tornado in &mut part.tornadoes {
            if let Wind::Vortex(vortex) = &mut tornado.wind {
                vortex.fill_in();
            }
        }
        part
    }

    fn reads(&self, key: &str) -> bool {
        let tornado = |index: &str| self.tornadoes.get(index.parse::<usize>().ok()?);
        match key.split('.').collect::<Vec<_>>()[..] {
            ["tornado", index, "path", name] => tornado(index).is_some_and(|tornado| tornado.path.reads(name)),
            ["tornado", index, "funnel", _] => tornado(index).is_some_and(|it| !matches!(it.wind, Wind::Vortex(_))),
            ["solver", "damping" | "break_stretch"] => self.solver.kind == SolverKind::Verlet,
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
