//! Random values for any part of the scene's JSON Schema.

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

/// A key's path, and one of the few values that it can have.
pub type Choice = (String, String);

/// The greatest values of the keys that only make a run slow, or that would put a change after its end.
const CAPS: [(&str, f64); 14] = [
    ("solver.substeps", 30.0),
    ("funnel.cubes", 20.0),
    ("town.towers", 1.0),
    ("town.litter", 12.0),
    ("city.bars", 300.0),
    ("lattice.cells", 3.0),
    ("power-line.towers", 2.0),
    ("suburb.houses", 1.0),
    ("suburb.barns", 1.0),
    ("fence.length", 40.0),
    ("bodies.grid", 2.0),
    ("times", 0.3),
    ("key.at", 0.3),
    ("key.over", 0.5),
];
/// The bound on numbers that have none of their own.
const LARGEST: f64 = 1e7;

pub struct Draw {
    rng: TestRng,
    pub version: u64,
    /// Those that were taken since this was last cleared.
    pub taken: BTreeSet<Choice>,
    /// Those that could have been.
    pub offered: BTreeSet<Choice>,
}

impl Draw {
    pub fn new(seed: u64, version: u64) -> Self {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, bytemuck::bytes_of(&[seed, version, 0, 0]));
        Self { rng, version, taken: BTreeSet::new(), offered: BTreeSet::new() }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.next_u32() as usize % count
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.rng.next_u32()) / f64::from(u32::MAX)
    }

    fn one_of(&mut self, values: Value) -> Value {
        values[self.below(values.as_array().unwrap().len())].clone()
    }

    pub fn choose(&mut self, path: &str, values: &[Value]) -> usize {
        let (index, choice) = (self.below(values.len()), |value: &Value| (path.to_owned(), value.to_string()));
        // What a key brings is drawn like everything else, and counted there.
        if !path.starts_with("key.") {
            self.offered.extend(values.iter().map(choice));
            self.taken.insert(choice(&values[index]));
        }
        index
    }

    pub fn value(&mut self, node: &Value, path: &str) -> Value {
        let node = present(node);
        if let Some(value) = self.by_name(path) {
            return value;
        }
        let words = list(&node["oneOf"])
            .iter()
            .filter(|it| self.allows(it))
            .map(|variant| &variant["const"])
            .chain(list(&node["enum"]));
        let words = match kind(node) {
            "boolean" => vec![json!(false), json!(true)],
            _ => words.filter(|word| word.is_string()).cloned().collect(),
        };
        match kind(node) {
            _ if !words.is_empty() => words[self.choose(path, &words)].clone(),
            "integer" => json!(self.number(node, path).round() as i64),
            "number" => json!(self.number(node, path)),
            "array" => {
                let least = node["minItems"].as_u64().unwrap_or(0);
                let count = (least + self.below(4) as u64).min(node["maxItems"].as_u64().unwrap_or(u64::MAX));
                (0..count).map(|_| self.value(&node["items"], path)).collect()
            }
            "string" => json!("text"),
            _ => self.table(node, path).into(),
        }
    }

    /// Names of files and materials, and lists whose entries must agree with one another.
    fn by_name(&mut self, path: &str) -> Option<Value> {
        let mut last = path.rsplit('.');
        let values = match (last.next()?, last.next()?) {
            ("material" | "name", _) => json!(["timber", "steel", "aluminium", "masonry"]),
            ("file", "map") => json!(["plots.csv"]),
            ("file", "path") => json!(["storm.csv"]),
            ("id", "path") => json!(["7"]),
            ("area", "map") => json!([[38, -99, 39, -97]]),
            ("crs", _) => json!(["EPSG:4326"]),
            ("lat", "origin") => json!([38.5]),
            ("lon", "origin") => json!([-98]),
            ("file", _) => json!(["shed.obj", "flat.obj"]),
            ("points", "table") => json!(["points.csv"]),
            ("bars", "table") => json!(["bars.csv", "loaded-bars.csv"]),
            ("footprint", _) => json!([
                [[0, 0], [15, 0], [15, 7], [7, 7], [7, 14], [0, 14]],
                [[0, 0], [0, 2.1], [30, 0.5]],
                [[0, 0], [13, 2], [15, 9], [6, 13], [-1, 8]],
            ]),
            ("life", _) => json!([[0, 0.3], [0.1, 60]]),
            ("to", "pole") | ("points", "fence" | "street") => json!([[[5, 1], [40, 9]], [[-9, 3], [0, 20], [0.5, 9]]]),
            ("image", _) => json!(["hills.png"]),
            ("faces", "geometry") => json!([[], [[0, 1, 2]], [[0, 1, 2, 3], [0, 4, 1], [1, 4, 2]]]),
            ("lines", "geometry") => json!([[[0, 4]], [[3, 4, 2], [1, 1]]]),
            ("vertices", "geometry") => {
                let vertex = json!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 });
                return Some((0..5).map(|_| self.value(&vertex, "vertex")).collect());
            }
            _ => return None,
        };
        Some(self.one_of(values))
    }

    fn number(&mut self, node: &Value, path: &str) -> f64 {
        let cap = CAPS.iter().find(|(key, _)| path.ends_with(key)).map_or(f64::MAX, |&(_, cap)| cap);
        let least = node["minimum"].as_f64().unwrap_or(-LARGEST);
        let most = node["maximum"].as_f64().unwrap_or(LARGEST).min(cap).min(9e18);
        let usual = node["default"].as_f64().filter(|&usual| usual > 0.0).map_or([-12.0, 12.0], |it| [0.0, 2.0 * it]);
        let [low, high] = [0, 1].map(|end| node["x-usual"][end].as_f64().unwrap_or(usual[end]).clamp(least, most));
        // A place at its limit is out of every wind's way, so that is kept rare.
        match self.below(if least == -LARGEST { 60 } else { 10 }) {
            0 => least,
            1 => most,
            2 if most > 0.0 => self.between(least.max(most * 1e-12).ln(), most.ln()).exp().clamp(least, most),
            _ => self.between(low, high).clamp(least, most),
        }
    }

    fn table(&mut self, node: &Value, path: &str) -> Map<String, Value> {
        let mut table = Map::new();
        let variants = Vec::from_iter(list(&node["oneOf"]).iter().filter(|it| self.allows(it)));
        if let [first, ..] = variants[..] {
            let (tag, _) = properties(first).find(|(_, inner)| inner["const"].is_string()).unwrap();
            let names = Vec::from_iter(variants.iter().map(|variant| variant["properties"][tag]["const"].clone()));
            let index = self.choose(&format!("{path}.{tag}"), &names);
            table = self.table(variants[index], &format!("{path}.{}", names[index].as_str().unwrap()));
            table.insert(tag.clone(), names[index].clone());
        }
        for (key, inner) in properties(node) {
            let (path, is_described) = (format!("{path}.{key}"), inner.get("type").or(inner.get("oneOf")).is_some());
            let is_needed = list(&node["required"]).contains(&json!(key))
                || kind(inner) == "object"
                || CAPS.iter().any(|(capped, _)| path.ends_with(capped));
            if is_described && self.allows(inner) && inner.get("const").is_none() && (is_needed || self.below(2) == 0) {
                table.insert(key.clone(), self.value(inner, &path));
            }
        }
        // A hull needs points, and nothing else may have them.
        if table.get("shape").is_some_and(|shape| shape == "hull") {
            table.remove("sides");
            table.insert("points".into(), self.rock());
        } else if path.ends_with("bodies") {
            table.remove("points");
        } else if path.ends_with("mesh") {
            self.suit_role(&mut table, path);
        } else if path.ends_with("map") {
            // The least invented town is slow.
            table.remove("invented");
            table.insert("file".into(), json!("plots.csv"));
        } else if table.get("kind").is_some_and(|kind| kind == "track") {
            table.insert("file".into(), json!("storm.csv"));
        } else if path.ends_with("path") {
            ["file", "id", "here", "skip"].into_iter().for_each(|key| self.take_back(&mut table, path, key));
        }
        table
    }

    /// Takes away the keys of a model that its role has no use for.
    fn suit_role(&mut self, table: &mut Map<String, Value>, path: &str) {
        let role = table.get("role").and_then(Value::as_str).unwrap_or("edges").to_owned();
        // Few sizes make a house, and the other roles refuse many.
        if role == "house" || role != "edges" && self.below(2) == 0 {
            table.retain(|key, _| key != "scale" && key != "height");
            table.insert("file".into(), json!("shed.obj"));
        }
        let uses = [("anchors", "edges"), ("thickness", "edges"), ("panels", "edges")];
        for (key, roles) in uses.into_iter().chain([("mass", "auto prop pieces"), ("glue", "pieces")]) {
            if !roles.contains(&role) {
                self.take_back(table, path, key);
            }
        }
    }

    fn take_back(&mut self, table: &mut Map<String, Value>, path: &str, key: &str) {
        if let Some(value) = table.remove(key) {
            self.taken.remove(&(format!("{path}.{key}"), value.to_string()));
        }
    }

    fn rock(&mut self) -> Value {
        let sides = [(); 3].map(|()| self.between(-4.0, 3.0).exp());
        (0..4 + self.below(30)).map(|_| json!(sides.map(|side| self.between(-side, side)))).collect()
    }

    pub fn allows(&self, node: &Value) -> bool {
        node["x-since"].as_u64().unwrap_or(1) <= self.version
    }

    /// A `[[key]]`, which does just one thing.
    pub fn key(&mut self, root: &Value) -> Value {
        let node = &root["properties"]["key"]["items"];
        let is_action = |(name, inner): &(&String, &Value)| {
            !["at", "to", "over", "from", "ease", "copy"].contains(&name.as_str()) && self.allows(inner)
        };
        let actions = Vec::from_iter(properties(node).filter(is_action).map(|(name, _)| json!(name)));
        let action = actions[self.choose("key", &actions)].as_str().unwrap();
        let mut key = json!({ "at": self.value(&node["properties"]["at"], "key.at") });
        key[action] = match action {
            "remove" => json!("tornado.0"),
            "set" => {
                let (path, inner) = self.setting(root);
                key["to"] = self.value(inner, &format!("key.{path}"));
                if self.below(2) == 0 {
                    key["over"] = self.value(&node["properties"]["over"], "key.over");
                    if self.version > 1 && self.below(2) == 0 {
                        key["ease"] = self.value(&node["properties"]["ease"], "key.ease");
                    }
                }
                json!(path)
            }
            _ => self.value(&node["properties"][action], &format!("key.{action}")),
        };
        if action == "add_structure" && self.below(2) == 0 {
            key["copy"] = json!(true);
        }
        key
    }

    /// The path and the schema of any value in a scene.
    fn setting<'a>(&mut self, mut node: &'a Value) -> (String, &'a Value) {
        let mut parts = Vec::new();
        while kind(node) == "object" && (parts.len() < 2 || self.below(4) > 0) {
            let own = list(&node["oneOf"]).iter().chain([node]).flat_map(properties);
            let inners = Vec::from_iter(own.filter(|(_, inner)| !kind(inner).is_empty()));
            let (key, inner) = inners[self.below(inners.len())];
            parts.push(key.as_str());
            node = inner;
            if kind(&node["items"]) == "object" {
                parts.push("0");
                node = &node["items"];
            }
        }
        (parts.join("."), node)
    }
}

pub fn properties(node: &Value) -> impl Iterator<Item = (&String, &Value)> {
    node["properties"].as_object().into_iter().flatten()
}

pub fn kind(node: &Value) -> &str {
    node["type"].as_str().or(node["type"][0].as_str()).unwrap_or_default()
}

fn present(node: &Value) -> &Value {
    list(&node["anyOf"]).first().unwrap_or(node)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
