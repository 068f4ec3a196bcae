//! The manual's scenes open and its commands run.

use std::fs;
use std::path::{Path, PathBuf};

use tornado_sim::Scene;

use crate::desk::Desk;
use crate::maps;

const FOOTPRINT: &str = r#"{"type": "Polygon", "coordinates": [[[-97, 35], [-96.9998, 35], [-96.9998, 35.0001], [-97, 35.0001], [-97, 35]]]}"#;
const ROOF: &str = "v 0 0 0\nv 8 0 0\nv 8 0 8\nv 0 0 8\nv 4 6 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
        let files = [root.join("docs"), root].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
        let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
        paths.map(|path| Self { text: fs::read_to_string(&path).unwrap(), path }).collect()
    }

    /// Each fenced block's language and contents.
    fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    }

    fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    /// What to call a page in a failure.
    fn name(&self) -> std::path::Display<'_> {
        self.path.display()
    }
}

/// A block of TOML as a whole scene, unless it is part of a Cargo manifest.
fn scene(block: &str) -> Option<String> {
    let version = if block.lines().any(|line| line.starts_with("version")) { "" } else { "version = 1\n" };
    (!block.contains("[dependencies]") && !block.contains("[profile.")).then(|| format!("{version}{block}"))
}

/// The arguments of each call of the program in a block of shell.
fn calls(block: &str) -> Vec<Vec<String>> {
    let own = |words: &[String]| {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let (["tornado", arguments @ ..] | ["cargo", "run", "--release", "--", arguments @ ..]) = &words[..] else {
            return None;
        };
        Some(arguments.iter().map(|&word| word.to_owned()).collect())
    };
    let lines = block.replace("\\\n", " ");
    let lines = lines.lines().map(|line| shlex::split(line).unwrap_or_default());
    let is_break = |word: &String| ["&&", "|", ">", "time"].contains(&word.as_str());
    lines.flat_map(|words| words.split(is_break).filter_map(own).collect::<Vec<_>>()).collect()
}

/// The same call on a scale that takes no time, with no window. A benchmark has no such scale.
fn in_brief(call: &[String]) -> Option<Vec<String>> {
    let (command, mut rest) = (call.first()?.as_str(), call[1..].iter().cloned());
    let mut brief = vec![if command == "view" { "inspect" } else { command }.to_owned()];
    while let Some(word) = rest.next() {
        match word.as_str() {
            "--seconds" | "--ticks" | "--from" | "--size" | "--quality" => drop(rest.next()),
            "--set" | "--seed" => brief.extend([word, fewer_bars(rest.next()?)]),
            option if command == "view" && option.starts_with('-') => break,
            _ => brief.push(word),
        }
    }
    let added = match command {
        "bench" => return None,
        "view" if brief.len() == 1 => "town",
        "run" | "bake" | "sweep" | "compare" => "--ticks 2",
        "render" => "--ticks 2 --size 64x36 --quality low",
        _ => "",
    };
    Some(brief.into_iter().chain(added.split_whitespace().map(str::to_owned)).collect())
}

fn fewer_bars(setting: String) -> String {
    setting.split_once(".bars=").map_or(setting.clone(), |(structure, _)| format!("{structure}.bars=1000"))
}

/// Supplies a file that the reader is meant to have: a model, or the scene that the page has just shown.
fn provide(desk: &Desk, name: &str, scene: &str) {
    if desk.path(name).exists() {
        return;
    }
    match name.rsplit('.').next() {
        Some("obj") => desk.write(name, ROOF),
        Some("glb") => {
            desk.write("stand-in.obj", ROOF);
            desk.succeed(&format!("bake stand-in.obj --ticks 0 --camera -o {name}"));
        }
        Some("geojson") => desk.write(name, FOOTPRINT),
        Some("osm") => desk.write(name, maps::HAMLET),
        _ if name.contains("_torn.csv") => desk.write(name.split(':').next().unwrap(), maps::STORMS),
        _ if name == "survey.csv" => desk.write(name, maps::SURVEY),
        Some("toml") => {
            desk.write(name, scene);
            for file in Scene::from_toml(scene).unwrap().files() {
                provide(desk, &file.to_string_lossy(), scene);
            }
        }
        _ => {}
    }
}

#[track_caller]
fn assert_works(page: &Page, desk: &Desk, arguments: &[String]) {
    let done = desk.command("").args(arguments).output().unwrap();
    let (call, message) = (arguments.join(" "), String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success(), "{}: `tornado {call}`: {message}", page.name());
}

#[test]
fn every_scene_opens() {
    let mut count = 0;
    for page in Page::all() {
        for text in page.blocks().filter(|&(language, _)| language == "toml").filter_map(|(_, block)| scene(block)) {
            Scene::from_toml(&text).unwrap_or_else(|error| panic!("{}: {error}", page.name()));
            count += 1;
        }
    }
    assert!(count >= 3, "only {count} scenes were found");
}

#[test]
fn every_command_runs() {
    let mut count = 0;
    for page in Page::all() {
        let (desk, mut shown) = (Desk::with_tripod(), Scene::built_ins()[0].text.to_owned());
        for (language, block) in page.blocks() {
            shown = scene(block).filter(|_| language == "toml").unwrap_or(shown);
            for call in calls(if language == "sh" { block } else { "" }) {
                // The options before `--help` are checked just as they were typed.
                assert_works(&page, &desk, &[&call[..], &["--help".into()]].concat());
                let Some(brief) = in_brief(&call) else { continue };
                brief.get(1).inspect(|input| provide(&desk, input, &shown));
                assert_works(&page, &desk, &brief);
                count += 1;
            }
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

#[test]
fn every_command_and_option_in_the_prose_exists() {
    let desk = Desk::new();
    for page in Page::all() {
        for quote in page.prose().split('`').skip(1).step_by(2).filter_map(|quote| quote.strip_prefix("tornado ")) {
            let mut words = quote.split_whitespace();
            let Some(command) = words.next().filter(|word| word.chars().all(char::is_lowercase)) else { continue };
            let help = desk.succeed(&format!("{command} --help"));
            for option in words.filter(|word| word.starts_with("--")) {
                assert!(help.split_whitespace().any(|word| word == option), "{}: `tornado {quote}`", page.name());
            }
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for target in page.prose().split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            if !target.contains("://") && !page.path.parent().unwrap().join(target).exists() {
                broken.push(format!("{}: {target}", page.name()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
