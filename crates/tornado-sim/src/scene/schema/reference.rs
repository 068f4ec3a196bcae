//! Keeps the manual's list of keys the same as the schema.

use super::Node;
use serde_json::Value as Json;
use std::fmt::Write;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scene-keys.md");
const OPENING: &str = "# Scene keys

Every key of a [scene file](scenes.md). A test makes this page from the types in `crates/tornado-sim/src/scene`: change
those, then run `TORNADO_RENEW=1 cargo test --release --lib reference`.
";

#[test]
fn the_manual_lists_every_key() {
    let mut page = String::from(OPENING);
    describe(&mut page, Node::root(), "", "The top level");
    if std::env::var_os("TORNADO_RENEW").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let stored = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(stored == page, "docs/scene-keys.md is out of date; run this test with TORNADO_RENEW=1");
}

/// Adds a table's own keys, then each of its kinds, then the tables inside it.
fn describe(page: &mut String, table: Node, path: &str, heading: &str) {
    let (tag, kinds) = table.choice().unwrap_or_default();
    write_section(page, table, heading, "");
    for &(name, kind) in &kinds {
        let usual = if table.text("x-default-choice") == name { " (the default)" } else { "" };
        write_section(page, kind, &format!("{heading} with `{tag} = \"{name}\"`{usual}"), tag);
    }
    for (key, node) in [table].into_iter().chain(kinds.into_iter().map(|(_, kind)| kind)).flat_map(Node::properties) {
        let inner = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        if is_described(table, key) {
            continue;
        }
        if is_table(node) {
            describe(page, node, &inner, &format!("`[{inner}]`{}", since(table, key)));
        } else if is_table(node.items()) {
            describe(page, node.items(), &inner, &format!("`[[{inner}]]`"));
        }
    }
}

/// Whether a key holds a table whose own keys are listed elsewhere.
fn is_described(table: Node, key: &str) -> bool {
    table.of_key(key).get("x-described") == true
}

fn since(table: Node, key: &str) -> String {
    Some(table.of_key(key).since())
        .filter(|&since| since > 1)
        .map(|since| format!(" (version {since})"))
        .unwrap_or_default()
}

fn is_table(node: Node) -> bool {
    node.kind() == "object"
}

fn write_section(page: &mut String, table: Node, heading: &str, tag: &str) {
    writeln!(page, "\n## {heading}\n\n{}", prose(table)).unwrap();
    let is_value = |&(key, node): &(&str, Node)| {
        is_described(table, key) || key != tag && !is_table(node) && !is_table(node.items())
    };
    let mut keys = table.properties().filter(is_value).peekable();
    if keys.peek().is_some() {
        page.push_str("\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n");
    }
    for (key, node) in keys {
        let default = match node.get("default") {
            _ if table.required().any(|required| required == key) => "required".into(),
            Json::Null => String::new(),
            value => format!("`{value}`"),
        };
        let (allowed, about) =
            if is_described(table, key) { ("a table".into(), table.of_key(key)) } else { (allowed(node), node) };
        writeln!(page, "| `{key}`{} | {default} | {allowed} | {} |", since(table, key), prose(about)).unwrap();
    }
}

fn prose(node: Node) -> String {
    node.text("description").split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

fn allowed(node: Node) -> String {
    let words = node.words();
    if !words.is_empty() {
        return words.iter().map(|word| format!("`\"{word}\"`")).collect::<Vec<_>>().join(", ");
    }
    let number = if node.kind() == "array" { node.items() } else { node };
    let [low, high] = ["minimum", "maximum"].map(|limit| number.get(limit).as_f64().filter(|limit| limit.abs() < 1e18));
    let range = match (low, high) {
        (Some(low), Some(high)) if low == high => short(low),
        (Some(low), Some(high)) => format!("{} to {}", short(low), short(high)),
        (Some(low), None) => format!("from {}", short(low)),
        (None, Some(high)) => format!("up to {}", short(high)),
        (None, None) => String::new(),
    };
    format!("{range} {}", node.text("x-unit")).trim().into()
}

fn short(number: f64) -> String {
    [format!("{number}"), format!("{number:e}")].into_iter().min_by_key(|text| text.len().max(6)).unwrap_or_default()
}
