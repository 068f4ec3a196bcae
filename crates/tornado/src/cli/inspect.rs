//! `tornado inspect`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;
use tornado_export::Failure;
use tornado_export::words;
use tornado_sim::scene::Path;
use tornado_sim::{ModelObject, World};

use super::setup::{self, Machine, Overrides};
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = setup::SCENE_HELP)]
    scene: PathBuf,
    /// Print one JSON object in place of the list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

pub fn inspect(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    let world = opened.build(args.machine.options())?;
    let (survey, tornadoes) = (world.survey(), world.scene().tornadoes.len());
    if args.json {
        return console::print_json(&json!({
            "points": survey.points,
            "bars": survey.bars,
            "anchors": survey.anchors,
            "islands": survey.islands,
            "assemblies": survey.assemblies,
            "braces": survey.braces,
            "faces": survey.faces,
            "bodies": survey.bodies,
            "size": survey.size,
            "centre": survey.centre,
            "tornadoes": tornadoes,
            "paths": Vec::from_iter(world.scene().tornadoes.iter().map(|it| describe_path(&it.path))),
            "origin": world.scene().origin,
            "credit": world.credit(),
            "memory_bytes": survey.memory_bytes,
            "objects": Vec::from_iter(world.model_objects().map(|it| json!({ "name": it.name, "role": it.kind, "at": it.foot, "size": it.size, "mass": it.mass }))),
            "warnings": survey.warnings,
        }));
    }
    let mut figures = vec![
        ("Bars", words::count(survey.bars)),
        ("Points", words::count(survey.points)),
        ("Anchors", words::count(survey.anchors)),
        ("Islands", words::count(survey.islands)),
        ("Size", format!("{} m (x, y up, z)", survey.size.map(words::rough).join(" × "))),
        ("Centre", format!("({}) m", survey.centre.map(|metres| words::trimmed(metres, 1)).join(", "))),
        ("Tornadoes", tornadoes.to_string()),
        ("Memory", words::bytes(survey.memory_bytes)),
    ];
    let only_some_have = [
        ("Assemblies", survey.assemblies),
        ("Braces among the bars", survey.braces),
        ("Faces", survey.faces),
        ("Bodies", survey.bodies),
    ];
    let present = only_some_have.into_iter().filter(|&(_, count)| count > 0);
    figures.splice(4..4, present.map(|(label, count)| (label, words::count(count))));
    figures.extend(world.scene().origin.map(|at| ("Origin", format!("lat = {}, lon = {}", at.lat, at.lon))));
    figures.extend(describe_map(&world).map(|kinds| ("From maps", kinds)));
    figures.extend(world.credit().map(|credit| ("Credit", credit)));
    figures.extend(world.model_objects().map(|object| ("Object", describe(&object))));
    figures.extend(survey.warnings.iter().map(|warning| ("Warning", warning.clone())));
    console::print_figures(&opened.name, &figures)
}

/// `at` is where it is when the run begins.
fn describe_path(path: &Path) -> serde_json::Value {
    json!({ "start": path.position(path.start), "length": path.length(), "at": path.position(0.0) })
}

fn describe_map(world: &World) -> Option<String> {
    let mut counts = BTreeMap::<_, u64>::new();
    world.map_features().for_each(|feature| *counts.entry(feature.kind).or_default() += 1);
    let each = Vec::from_iter(counts.into_iter().map(|(kind, count)| format!("{kind} {}", words::count(count))));
    (!each.is_empty()).then(|| each.join(", "))
}

fn describe(&ModelObject { name, kind, foot: [x, _, z], size, mass, .. }: &ModelObject) -> String {
    let (size, [x, z]) =
        (size.map(|metres| words::trimmed(metres, 1)).join(" × "), [x, z].map(|metres| words::trimmed(metres, 0)));
    let mass = if mass > 0.1 { format!(", {} kg", words::count(mass.ceil() as u64)) } else { String::new() };
    format!("\"{}\": {kind}, {size} m{mass}, at ({x}, {z})", name.escape_debug())
}
