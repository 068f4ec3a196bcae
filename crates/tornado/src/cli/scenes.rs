//! `tornado scenes` and `tornado new`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;
use tornado_export::Failure;
use tornado_export::files::Output;
use tornado_sim::Scene;

use super::setup;
use crate::console;

const SCHEMA_FILE: &str = "tornado.schema.json";

#[derive(clap::Args)]
pub struct ListArgs {
    /// Print one JSON object in place of the list
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The built-in scene to start from
    #[arg(default_value = "town", value_parser = built_in_names())]
    name: String,
    /// The .toml file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if there is one
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn built_in_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Scene::built_ins().iter().map(|scene| PossibleValue::new(scene.name).help(scene.about)))
}

pub fn list(args: &ListArgs) -> Result<(), Failure> {
    let scenes = Scene::built_ins().iter();
    if args.json {
        let scenes: Vec<_> = scenes.map(|scene| json!({ "name": scene.name, "about": scene.about })).collect();
        return console::print_json(&json!({ "scenes": scenes }));
    }
    let figures: Vec<_> = scenes.map(|scene| (scene.name, scene.about.to_owned())).collect();
    console::print_figures("Built-in scenes, for `tornado view NAME` or `tornado new NAME -o FILE`:", &figures)
}

pub fn new(args: &NewArgs) -> Result<(), Failure> {
    let text = Scene::built_ins().iter().find(|scene| scene.name == args.name).expect("a name that clap checked").text;
    let Some(path) = &args.output else { return console::print(text.trim_end()) };
    let mut output = Output::create(path)?;
    setup::expect_extension(path, "toml")?;
    if !args.force && path.metadata().is_ok_and(|earlier| earlier.len() > 0) {
        let hint = "Choose another name, or add --force to replace it";
        return Err(Failure::input(format!("{}: there is a file of this name. {hint}", path.display())));
    }
    let has_schema = output.is_file() && write_schema(&path.with_file_name(SCHEMA_FILE)).is_ok();
    let pointer = if has_schema { format!("#:schema ./{SCHEMA_FILE}\n\n") } else { String::new() };
    output.fill(|out| write!(out, "{pointer}{text}"))?;
    output.commit()?;
    let beside = if has_schema { format!(", and {SCHEMA_FILE} beside it for your editor") } else { String::new() };
    console::remark(format_args!("Wrote {}{beside}. Edit it, and watch it with `tornado view`.", path.display()));
    Ok(())
}

/// Replaces an earlier release's schema, and no other file.
fn write_schema(path: &Path) -> Result<(), Failure> {
    let (schema, title) = (Scene::schema(), |text: &[u8]| {
        serde_json::from_slice::<serde_json::Value>(text).ok().map(|schema| schema["title"].clone())
    });
    let is_ours = || path.is_file() && fs::read(path).is_ok_and(|earlier| title(&earlier) == title(schema.as_bytes()));
    if path.exists() && !is_ours() {
        return Err(Failure::input(format!("{}: this is another file", path.display())));
    }
    let mut output = Output::create(path)?;
    output.fill(|out| writeln!(out, "{schema}"))?;
    output.commit()
}
