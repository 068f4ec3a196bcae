//! Each module of the library imports only those before it, so there is no cycle.

use std::{collections::BTreeSet, fs, path::Path};

const LAYERS: [&str; 19] = [
    "error",
    "support",
    "lanes",
    "scene",
    "model",
    "import",
    "contact",
    "assemble",
    "fit",
    "generate",
    "v1",
    "wind",
    "load_path",
    "build",
    "solver",
    "debris",
    "bodies",
    "snapshot",
    "world",
];

/// The words in a module's `use crate::` lines that name a module, leaving out its tests.
fn imports(path: &Path, found: &mut BTreeSet<&'static str>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| imports(&entry.unwrap().path(), found));
    }
    if path.ends_with("tests.rs") {
        return;
    }
    let text = fs::read_to_string(path).unwrap();
    for tree in text.split("\nuse crate::").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        let mut depth = 0;
        let is_outermost_comma = |letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 1
        };
        for branch in tree.split(is_outermost_comma) {
            let first = branch.split(|letter: char| !letter.is_alphanumeric()).find(|word| !word.is_empty());
            found.extend(LAYERS.into_iter().find(|&layer| Some(layer) == first));
        }
    }
}

#[test]
fn modules_import_only_earlier_ones_and_only_the_builder_imports_v1() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path()) {
        let name = entry.file_stem().unwrap().to_str().unwrap();
        if name == "lib" {
            continue;
        }
        let place = LAYERS.iter().position(|&layer| layer == name).unwrap_or_else(|| panic!("{name} has no layer"));
        let mut found = BTreeSet::new();
        imports(&entry, &mut found);
        found.remove(name);
        assert!(found.iter().all(|used| LAYERS[..place].contains(used)), "{name} imports {found:?}");
        assert!(name == "build" || !found.contains("v1"), "{name} imports {found:?}");
    }
}
