//! Putting scenes together so that every pair of choices is soon tried.

use crate::draw::{Choice, Draw, kind, properties};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tornado_sim::Scene;

/// So many values are drawn for each key at the top of a scene.
const POOL: usize = 250;
/// And so many structures, of which there are many kinds.
const STRUCTURES: usize = 2400;

/// A value for a key at the top of a scene, or an entry for its list.
struct Part {
    key: String,
    value: Value,
    is_entry: bool,
    /// By their places in [`Cover::choices`].
    choices: Vec<usize>,
}

/// The scenes of one version.
pub struct Cover {
    draw: Draw,
    pools: Vec<Vec<Part>>,
    pub choices: Vec<Choice>,
    /// The pairs that no scene has had yet, lesser first.
    pub untried: BTreeSet<[usize; 2]>,
}

pub fn text(scene: &Value) -> String {
    toml::to_string(scene).unwrap()
}

impl Part {
    /// `None` if the scene would be refused.
    fn added_to(&self, scene: &Value) -> Option<Value> {
        let mut scene = scene.clone();
        if self.value.is_null() {
            return Some(scene);
        }
        match (self.is_entry, scene.get_mut(&self.key).and_then(Value::as_array_mut)) {
            (false, _) => scene[&self.key] = self.value.clone(),
            (true, Some(entries)) => entries.push(self.value.clone()),
            (true, None) => scene[&self.key] = json!([self.value]),
        }
        Scene::from_toml(&text(&scene)).is_ok().then_some(scene)
    }
}

impl Cover {
    /// `builds` tells whether a scene is accepted once its files are read.
    pub fn new(schema: &Value, seed: u64, version: u64, builds: impl Fn(&str) -> bool) -> Self {
        let mut draw = Draw::new(seed, version);
        let keys = Vec::from_iter(properties(schema).filter(|(key, node)| *key != "version" && draw.allows(node)));
        let mut drawn = Vec::new();
        for (key, node) in keys {
            let count = if key == "structure" { STRUCTURES } else { POOL };
            drawn.push(Vec::from_iter((0..count).map(|_| draw_part(&mut draw, schema, key, node))));
        }
        let choices = Vec::from_iter(draw.offered.iter().cloned());
        // Some keys need the `physical` solver.
        let bare = json!({ "version": version, "solver": { "kind": "physical" }, "tornado": [{}], "bodies": [{}] });
        let numbered = |(part, taken): (Part, BTreeSet<Choice>)| {
            let choices = taken.iter().map(|choice| choices.binary_search(choice).unwrap()).collect();
            let scene = part.added_to(&bare)?;
            (part.key != "structure" || builds(&text(&scene))).then_some(Part { choices, ..part })
        };
        let pools = drawn.into_iter().map(|pool| pool.into_iter().filter_map(numbered).collect()).collect();
        let pairs = (0..choices.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let excludes = |(key, value): &Choice, (other, its_value): &Choice| {
            let lacks_contacts = other == "solver.contacts" && its_value == "false" || its_value == "\"verlet\"";
            key == other
                || value == "\"punch\"" && lacks_contacts
                || value == "\"absent\"" && other.starts_with(&format!("{key}."))
        };
        let untried = pairs.filter(|&[a, b]| !excludes(&choices[a], &choices[b])).collect();
        Self { draw, pools, choices, untried }
    }

    /// A scene that is likely to have many untried pairs, and its choices.
    pub fn scene(&mut self) -> (Value, BTreeSet<usize>) {
        let aim = self.untried.iter().nth(self.draw.below(self.untried.len().max(1))).copied();
        let (mut scene, mut chosen) = (json!({ "version": self.draw.version }), BTreeSet::new());
        for pool in self.pools.iter().filter(|pool| !pool.is_empty()) {
            let has_options = pool.iter().any(|part| part.choices.len() > 1) || pool[0].key == "key";
            for _ in 0..if pool[0].is_entry && has_options { 3 } else { 1 } {
                let score = |part: &&Part| {
                    let new = part.choices.iter().filter(|choice| !chosen.contains(*choice));
                    let is_untried = |a: usize, b: usize| self.untried.contains(&[a.min(b), a.max(b)]);
                    let pairs = |&a: &usize| chosen.iter().chain(&part.choices).filter(|&&b| is_untried(a, b)).count();
                    new.map(|a| pairs(a) + 1000 * usize::from(aim.is_some_and(|aim| aim.contains(a)))).sum::<usize>()
                };
                let part =
                    (0..pool.len() / 4 + 1).map(|_| &pool[self.draw.below(pool.len())]).max_by_key(score).unwrap();
                if let Some(grown) = part.added_to(&scene) {
                    scene = grown;
                    chosen.extend(&part.choices);
                }
            }
        }
        (scene, chosen)
    }

    pub fn note_built(&mut self, choices: &BTreeSet<usize>) {
        self.untried.retain(|pair| !pair.iter().all(|choice| choices.contains(choice)));
    }
}

/// A table that the default scene lacks, such as the ground or a wall, is a choice too: its value may be null.
fn draw_part(draw: &mut Draw, schema: &Value, key: &str, node: &Value) -> (Part, BTreeSet<Choice>) {
    let is_entry = kind(&node["items"]) == "object";
    let is_optional = ["ground", "floor", "wall", "material"].contains(&key);
    let value = match key {
        _ if is_optional && draw.choose(key, &[json!("absent"), json!("present")]) == 0 => Value::Null,
        "key" => draw.key(schema),
        _ => draw.value(if is_entry { &node["items"] } else { node }, key),
    };
    (Part { key: key.into(), value, is_entry, choices: Vec::new() }, std::mem::take(&mut draw.taken))
}
