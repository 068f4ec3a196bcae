//! The scene's JSON Schema, and what it drives: checking, sliders, editors and the manual's list of keys.

pub(super) mod check;
mod editor;
#[cfg(test)]
mod reference;
mod settings;
mod unset;

pub use settings::Setting;

use crate::scene::Scene;
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;
use std::sync::LazyLock;

static ROOT: LazyLock<Json> = LazyLock::new(|| {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Scene>().to_value()
});

/// The schema of one value.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Node(&'static Json);

impl Node {
    pub fn root() -> Self {
        Self(&ROOT)
    }

    pub fn json(self) -> &'static Json {
        self.0
    }

    pub fn get(self, keyword: &str) -> &'static Json {
        &self.0[keyword]
    }

    pub fn text(self, keyword: &str) -> &'static str {
        self.get(keyword).as_str().unwrap_or_default()
    }

    /// The JSON type. An optional value has the type that it has when present.
    pub fn kind(self) -> &'static str {
        let kind = self.get("type");
        kind.as_str().or(kind[0].as_str()).or(self.variants().next().map(Self::kind)).unwrap_or_default()
    }

    pub fn items(self) -> Self {
        Self(self.get("items")).present()
    }

    /// For a table whose keys are the user's own.
    pub fn entries(self) -> Option<Self> {
        Some(Self(self.get("additionalProperties"))).filter(|entry| entry.0.is_object())
    }

    pub fn properties(self) -> impl Iterator<Item = (&'static str, Node)> {
        let properties = self.get("properties").as_object().into_iter().flatten();
        properties.map(|(key, node)| (key.as_str(), Self(node).present()))
    }

    /// What this table says of one of its keys, as opposed to what that key's type says of itself.
    pub fn of_key(self, key: &str) -> Self {
        Self(&self.get("properties")[key])
    }

    /// The version of the format that brought this key.
    pub fn since(self) -> u32 {
        self.get("x-since").as_u64().map_or(1, |version| version as u32)
    }

    pub fn required(self) -> impl Iterator<Item = &'static str> {
        self.list("required").filter_map(Json::as_str)
    }

    /// The words that a string may be. Empty if it may be any.
    pub fn words(self) -> Vec<&'static str> {
        let own = self.list("enum").chain([self.get("const")]).filter_map(Json::as_str);
        own.chain(self.variants().flat_map(Self::words)).collect()
    }

    /// For a table that comes in several kinds: the key that chooses the kind, and each kind's name and schema.
    pub fn choice(self) -> Option<(&'static str, Vec<(&'static str, Node)>)> {
        let tag_of = |variant: Node| variant.properties().find(|(_, node)| node.get("const").is_string());
        let (key, _) = tag_of(self.variants().next()?)?;
        Some((key, self.variants().filter_map(|variant| Some((tag_of(variant)?.1.text("const"), variant))).collect()))
    }

    /// The schema of the kind that `table` has chosen.
    pub fn chosen(self, table: &toml::Table) -> Option<Node> {
        let (key, kinds) = self.choice()?;
        let name = table.get(key).map_or(Some(self.text("x-default-choice")), toml::Value::as_str)?;
        kinds.into_iter().find(|&(kind, _)| kind == name).map(|(_, variant)| variant)
    }

    /// Every key that `table` may have, its kind's first.
    pub fn keys_for(self, table: &toml::Table) -> Vec<(&'static str, Node)> {
        self.chosen(table).into_iter().chain([self]).flat_map(Self::properties).collect()
    }

    fn present(self) -> Self {
        self.list("anyOf").next().map_or(self, Self)
    }

    fn variants(self) -> impl Iterator<Item = Node> {
        self.list("oneOf").map(Self)
    }

    fn list(self, keyword: &str) -> impl Iterator<Item = &'static Json> + use<> {
        self.get(keyword).as_array().into_iter().flatten()
    }
}
