//! Changing a scene by key, as `--set` does.

use super::{Scene, schema::Node};
use crate::{Error, Result};
use toml::{Table, Value};

impl Scene {
    /// The value of a key, if the scene has one.
    pub(super) fn get(&self, key: &str) -> Result<Option<Value>> {
        let root = Value::Table(self.to_table()?);
        let found = key.split('.').map(str::trim).try_fold(&root, |value, part| match part.parse::<usize>() {
            Ok(index) => value.get(index),
            Err(_) => value.get(part),
        });
        Ok(found.cloned())
    }

    /// The scene as TOML with these changes, unchecked.
    pub(super) fn edited<'a>(&self, changes: impl IntoIterator<Item = (&'a str, Result<Value>)>) -> Result<Table> {
        let mut root = self.to_table()?;
        for (key, value) in changes {
            let parts: Vec<&str> = key.split('.').map(str::trim).collect();
            let done =
                value.and_then(|value| put_in_table(&mut root, Some(Node::root()), parts[0], &parts[1..], value));
            done.map_err(|error| error.at(format_args!("`{key}`")))?;
        }
        Ok(root)
    }
}

/// Shells strip quotes, so what does not look like other TOML is taken as text.
pub(crate) fn parse_value(text: &str) -> Result<Value> {
    let text = text.trim();
    text.parse().or_else(|error: toml::de::Error| match text.chars().next() {
        None => Err(Error::input("the value is missing")),
        Some('[' | '{' | '"' | '\'') => {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Err(Error::input(format!("{text} is {}", super::document::syntax_fault(&error, before))))
        }
        Some(_) => Ok(text.parse().map_or_else(|_| text.into(), Value::Float)),
    })
}

/// `node` is `None` under a misspelt key, which the check then names.
fn put(place: &mut Value, node: Option<Node>, key: &[&str], value: Value) -> Result<()> {
    let Some((&first, rest)) = key.split_first() else {
        *place = value;
        return Ok(());
    };
    match place {
        Value::Table(table) => put_in_table(table, node, first, rest, value),
        Value::Array(items) => put(entry(items, first)?, node.map(Node::items), rest, value),
        _ => Err(Error::input(format!("a single value has no part called `{first}`"))),
    }
}

fn put_in_table(table: &mut Table, node: Option<Node>, first: &str, rest: &[&str], value: Value) -> Result<()> {
    let keys = node.map(|node| node.keys_for(table)).unwrap_or_default();
    let inner = keys.iter().find(|&&(known, _)| known == first).map(|&(_, inner)| inner);
    let empty = if inner.is_some_and(|inner| inner.kind() == "array") { Value::Array(vec![]) } else { blank() };
    let old = table.get(first).filter(|_| rest.is_empty()).cloned();
    put(table.entry(first).or_insert(empty), inner, rest, value)?;
    inner.and_then(|inner| table.remove(inner.get("x-replaces").as_str()?));
    if let Some(node) = node.filter(|node| node.choice().is_some_and(|(tag, _)| tag == first))
        && old.as_ref() != table.get(first)
    {
        drop_keys_of_old_kind(table, &keys, node, first);
    }
    Ok(())
}

fn blank() -> Value {
    Value::Table(Table::new())
}

fn entry<'a>(items: &'a mut Vec<Value>, index: &str) -> Result<&'a mut Value> {
    let count = items.len();
    let index = index.parse::<usize>().ok().filter(|&index| index <= count).ok_or_else(|| {
        Error::input(format!(
            "`{index}` is no entry of a list of {count}; entries are numbered from 0, as in `tornado.0.reach`"
        ))
    })?;
    if index == count {
        items.push(blank());
    }
    Ok(&mut items[index])
}

/// Even a key that the new kind has too, as a swirl's `inflow` would make no sense for a vortex.
fn drop_keys_of_old_kind(table: &mut Table, old: &[(&str, Node)], node: Node, tag: &str) {
    if node.chosen(table).is_some() {
        let is_shared = |key: &str| key == tag || node.properties().any(|(known, _)| known == key);
        table.retain(|key, _| is_shared(key) || !old.iter().any(|&(known, _)| known == key));
    }
}
