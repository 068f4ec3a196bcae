//! Checking a scene's TOML against the schema, and against the few rules that span keys.

use super::{Node, unset};
use crate::{
    Error, Result,
    scene::{Ground, Scene, version::LATEST},
    support::text,
};
use toml::{Table, Value};

/// The bound on numbers that have none of their own: coordinates and angles.
const LARGEST: f64 = 1e7;

/// What is wrong, and at which key.
pub(in crate::scene) struct Fault {
    pub key: Vec<String>,
    pub cause: String,
}

pub(in crate::scene) type Checked<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        Self { key: Vec::new(), cause: cause.into() }
    }

    fn under(mut self, key: impl ToString) -> Self {
        self.key.insert(0, key.to_string());
        self
    }

    pub fn at(key: &str, cause: impl Into<String>) -> Self {
        Self { key: key.split('.').map(String::from).collect(), cause: cause.into() }
    }
}

impl From<Fault> for Error {
    fn from(Fault { key, cause }: Fault) -> Self {
        let error = Error::input(cause);
        if key.is_empty() { error } else { error.at(format_args!("`{}`", key.join("."))) }
    }
}

impl Scene {
    pub(in crate::scene) fn to_table(&self) -> Result<Table> {
        let mut table = Table::try_from(self).map_err(|error| {
            if let Some(file) = self.files().iter().find(|file| file.to_str().is_none()) {
                let cause = "its name, or a folder's above it, is not UTF-8, which a scene cannot hold; rename it";
                return Error::input(cause).in_file(file);
            }
            let key = serde_json::to_value(self).ok().and_then(|scene| key_of_huge_number(&scene));
            match key {
                Some(key) => Error::input(format!("`{}`: must be from 0 to {}", &key[1..], i64::MAX)),
                None => Error::input(format!("the scene cannot be written as TOML: {error}")),
            }
        })?;
        unset::leave_out(self, &mut table);
        Ok(table)
    }
}

/// The key, with a dot before each part, of a whole number that is too large for TOML.
fn key_of_huge_number(value: &serde_json::Value) -> Option<String> {
    let under = |part: &dyn std::fmt::Display, inner| Some(format!(".{part}{}", key_of_huge_number(inner)?));
    match value {
        serde_json::Value::Object(table) => table.iter().find_map(|(key, inner)| under(key, inner)),
        serde_json::Value::Array(items) => items.iter().enumerate().find_map(|(index, inner)| under(&index, inner)),
        _ => (value.is_u64() && !value.is_i64()).then(String::new),
    }
}

/// Checks everything but whether the keys can be played.
pub(in crate::scene) fn into_scene(mut table: Table) -> Checked<Scene> {
    let version = check_version(&table)?;
    check_table(&mut table, Node::root(), version)?;
    let lacking = unset::find(&mut table);
    let mut scene = table.try_into().map_err(|error: toml::de::Error| Fault::new(error.message()))?;
    unset::mark(&mut scene, lacking);
    check_across_keys(&scene)?;
    Ok(scene)
}

/// Comes first, because a newer scene's unknown keys are not the user's mistake.
fn check_version(table: &Table) -> Checked<u32> {
    match table.get("version") {
        None => Err(Fault::new(format!("`version` is missing; begin the scene with `version = {LATEST}`"))),
        Some(version) => match version.as_float().or(version.as_integer().map(|whole| whole as f64)) {
            Some(version) if version.fract() == 0.0 && version > LATEST.into() => Err(Fault::at(
                "version",
                format!("this scene is of version {version}, and this Tornado reads up to {LATEST}; upgrade Tornado"),
            )),
            // What is no version at all is refused along with the other keys.
            version => Ok(version.map_or(LATEST, |version| (version as u32).max(1))),
        },
    }
}

fn check_across_keys(scene: &Scene) -> Checked {
    for (index, tornado) in scene.tornadoes.iter().enumerate() {
        if let Some((key, cause)) = tornado.path.fault(scene.version) {
            return Err(Fault::at(&format!("tornado.{index}.path.{key}"), cause));
        }
        if let Some((key, cause)) = tornado.wind.fault() {
            return Err(Fault::at(&format!("tornado.{index}.{key}"), cause));
        }
    }
    if let Some((key, cause)) = scene.material_fault() {
        return Err(Fault::at(&key, cause));
    }
    for (index, structure) in scene.structures.iter().enumerate() {
        if let Some((key, cause)) = structure.fault() {
            return Err(Fault::at(&format!("structure.{index}.{key}"), cause));
        }
    }
    for (index, bodies) in scene.bodies.iter().enumerate() {
        if let Some((key, cause)) = bodies.fault() {
            return Err(Fault::at(&format!("bodies.{index}.{key}"), cause));
        }
    }
    scene.ground.as_ref().and_then(Ground::fault).map_or(Ok(()), |(key, cause)| Err(Fault::at(&key, cause)))
}

/// Also mends what has only one meaning: `1e6` for a count, or one table where a list of them belongs.
fn check(value: &mut Value, node: Node, version: u32) -> Checked {
    match (node.kind(), &mut *value) {
        ("object", Value::Table(table)) => check_table(table, node, version),
        ("array", Value::Array(items)) => check_array(items, node, version),
        ("array", Value::Table(table)) if node.items().kind() == "object" => {
            *value = Value::Array(vec![Value::Table(std::mem::take(table))]);
            check(value, node, version)
        }
        ("array", Value::String(_)) if node.text("x-or") == "string" => {
            *value = Value::Array(vec![value.clone()]);
            Ok(())
        }
        ("string", &mut Value::Integer(number)) if node.text("x-or") == "integer" => {
            *value = number.to_string().into();
            Ok(())
        }
        ("integer", &mut Value::Float(number)) if number >= i64::MAX as f64 => {
            Err(Fault::new(format!("must be at most {}", node.get("maximum").as_i64().unwrap_or(LARGEST as i64))))
        }
        ("integer", &mut Value::Float(number)) if number.fract() == 0.0 => {
            *value = Value::Integer(number as i64);
            check_number(number, node)
        }
        ("integer" | "number", &mut Value::Integer(number)) => check_number(number as f64, node),
        ("number", &mut Value::Float(number)) => check_number(number, node),
        ("string", Value::String(word)) => check_word(word, &node.words()),
        ("boolean", Value::Boolean(_)) | ("", _) => Ok(()),
        (kind, _) => Err(wrong_type(value, kind)),
    }
}

fn wrong_type(value: &Value, kind: &str) -> Fault {
    let wanted = match kind {
        "object" => "a table, such as `{ key = value }`",
        "array" => "a list in square brackets",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "`true` or `false`",
        _ => "text in quotes",
    };
    let found = match value {
        Value::Table(_) => "a table".into(),
        Value::Array(_) => "a list".into(),
        other => other.to_string().chars().take(60).collect::<String>(),
    };
    Fault::new(format!("must be {wanted}, not {found}"))
}

fn check_table(table: &mut Table, node: Node, version: u32) -> Checked {
    if let Some(entry) = node.entries() {
        return table.iter_mut().try_for_each(|(key, value)| check(value, entry, version).map_err(|it| it.under(key)));
    }
    check_choice(table, node)?;
    let (keys, kind) = (node.keys_for(table), node.chosen(table));
    if let Some(((tag, _), since)) = node.choice().zip(kind.map(Node::since)).filter(|&(_, since)| since > version) {
        return Err(Fault::new(format!("{} needs `version = {since}` at the top of the scene", table[tag])).under(tag));
    }
    for (key, value) in table.iter_mut() {
        let Some(&(_, inner)) = keys.iter().find(|(known, _)| known == key) else {
            return Err(unknown_key(key, &keys, node).under(key));
        };
        let since = kind.into_iter().chain([node]).map(|table| table.of_key(key).since()).fold(1, u32::max);
        if since > version {
            return Err(Fault::new(format!("this key needs `version = {since}` at the top of the scene")).under(key));
        }
        check(value, inner, version).map_err(|fault| fault.under(key))?;
    }
    let mut required = kind.into_iter().chain([node]).flat_map(Node::required);
    match required.find(|&key| !table.contains_key(key)) {
        Some(key) => Err(Fault::new(format!("`{key}` is missing; add it"))),
        None => Ok(()),
    }
}

fn unknown_key(key: &str, keys: &[(&'static str, Node)], node: Node) -> Fault {
    let has_key = |node: Node| node.properties().any(|(known, _)| known == key);
    let with_kind = node.choice().and_then(|(tag, kinds)| {
        kinds.iter().find(|&&(_, variant)| has_key(variant)).map(|(kind, _)| format!("with `{tag} = \"{kind}\"`"))
    });
    let in_table =
        keys.iter().find(|&&(_, inner)| has_key(inner)).map(|(inner, _)| format!("in `{inner}`, as `{inner}.{key}`"));
    let homes = Vec::from_iter(with_kind.into_iter().chain(in_table));
    if !homes.is_empty() {
        return Fault::new(format!("this key belongs {}", homes.join(", or ")));
    }
    if has_key(Node::root()) {
        return Fault::new("this key belongs at the top of the file, before the first [table]");
    }
    let known: Vec<&str> = keys.iter().map(|&(known, _)| known).collect();
    Fault::new(format!("there is no such key; {}", text::suggest(key, &known)))
}

fn check_choice(table: &mut Table, node: Node) -> Checked {
    let Some((key, kinds)) = node.choice() else { return Ok(()) };
    let names: Vec<&str> = kinds.iter().map(|&(name, _)| name).collect();
    match (table.get(key), node.text("x-default-choice")) {
        (Some(Value::String(name)), _) => check_word(name, &names).map_err(|fault| fault.under(key)),
        (Some(other), _) => Err(wrong_type(other, "string").under(key)),
        (None, "") => Err(match table.keys().find(|typed| text::nearest(typed, [key]).is_some()) {
            Some(typed) => Fault::new(format!("there is no such key; did you mean `{key}`?")).under(typed),
            None => Fault::new(format!("`{key}` is missing; choose from {}", names.join(", "))),
        }),
        (None, default) => {
            table.insert(key.into(), default.into());
            Ok(())
        }
    }
}

fn check_array(items: &mut [Value], node: Node, version: u32) -> Checked {
    let count = items.len() as u64;
    let least = node.get("minItems").as_u64().unwrap_or(0);
    let most = node.get("maxItems").as_u64().unwrap_or(u64::MAX);
    if count < least || count > most {
        let wanted = match (least == most, count < least) {
            (true, _) => least.to_string(),
            (_, true) => format!("at least {least}"),
            _ => format!("at most {most}"),
        };
        return Err(Fault::new(format!("must have {wanted} entries, not {count}")));
    }
    let inner = node.items();
    items
        .iter_mut()
        .enumerate()
        .try_for_each(|(index, item)| check(item, inner, version).map_err(|fault| fault.under(index)))
}

fn check_number(number: f64, node: Node) -> Checked {
    let least = node.get("minimum").as_f64().unwrap_or(-LARGEST);
    let most = node.get("maximum").as_f64().unwrap_or(LARGEST);
    if (least..=most).contains(&number) {
        return Ok(());
    }
    let unit = Some(node.text("x-unit")).filter(|unit| !unit.is_empty()).map(|unit| format!(" {unit}"));
    let found = if number.abs() < 1e18 { number.to_string() } else { format!("{number:e}") };
    Err(Fault::new(format!("must be from {least} to {most}{}, not {found}", unit.unwrap_or_default())))
}

fn check_word(word: &str, words: &[&str]) -> Checked {
    if words.is_empty() || words.contains(&word) {
        return Ok(());
    }
    Err(Fault::new(format!("there is no {word:?}; {}", text::suggest(word, words))))
}
