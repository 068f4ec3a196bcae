//! The command line: one module for each command, and `setup` for the options that they share.

mod bake;
mod bench;
mod compare;
mod completions;
mod frames;
mod geography;
mod inspect;
mod reel;
mod render;
mod run;
mod scenes;
mod setup;
mod shoot;
mod sweep;
mod tracks;
mod view;

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use tornado_export::Failure;
use tornado_sim::Scene;

use crate::console;

const EXAMPLES: &str = "\
Examples:
  tornado                                       Watch the town
  tornado run town --seconds 60 --map map.png   Simulate a minute, and map the damage
  tornado render town -o storm.mp4              Film it
  tornado view my-town.osm                      Send a tornado through your own town
  tornado view points.csv bars.csv              Or at your own tower
  tornado new -o mine.toml                      Start a scene of your own
  tornado view mine.toml --set tornado.0.reach=40

Exit status: 0 done, 2 bad input, 1 any other failure.";

/// A tornado tears a town apart.
///
/// With no command, opens the town in a window; with no display either, runs it and writes damage.png.
#[derive(Parser)]
#[command(name = "tornado", version, after_help = EXAMPLES)]
// `--seconds -1` should be told its range, not that there is no option `-1`.
#[command(mut_subcommands = |command| command.allow_negative_numbers(true))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a scene in a window
    View(view::Args),
    /// Simulate a scene with no window, and report the damage
    Run(run::Args),
    /// Run a scene over the values of some keys and many seeds, and plot the damage
    Sweep(sweep::Args),
    /// Draw a still or a film, with no window
    Render(render::Args),
    /// Write the animation as .glb or .usda, for Blender, Houdini, Unity or Unreal
    Bake(bake::Args),
    /// Show a scene's counts, size, memory and warnings, without simulating it
    Inspect(inspect::Args),
    /// List the recorded tornadoes in a file, by date, rating and place
    Tracks(tracks::Args),
    /// Set a run's houses against a damage survey
    Compare(compare::Args),
    /// List the built-in scenes
    Scenes(scenes::ListArgs),
    /// Write out a built-in scene as a commented file, to start your own from
    New(scenes::NewArgs),
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print a script that makes a shell complete these commands
    Completions(completions::Args),
    /// Measure the solver on this machine
    Bench(bench::Args),
}

pub fn main() -> Result<(), Failure> {
    match parse()?.command.unwrap_or_else(default_command) {
        Command::View(args) => view::view(&args),
        Command::Run(args) => run::run(&args),
        Command::Sweep(args) => sweep::sweep(&args),
        Command::Render(args) => render::render(&args),
        Command::Bake(args) => bake::bake(&args),
        Command::Inspect(args) => inspect::inspect(&args),
        Command::Tracks(args) => tracks::tracks(&args),
        Command::Compare(args) => compare::compare(&args),
        Command::Scenes(args) => scenes::list(&args),
        Command::New(args) => scenes::new(&args),
        Command::Schema => console::print(Scene::schema()),
        Command::Completions(args) => completions::completions(&args, Cli::command()),
        Command::Bench(args) => bench::bench(&args),
    }
}

fn parse() -> Result<Cli, Failure> {
    Cli::try_parse().map_err(|error| match error.get(ContextKind::InvalidSubcommand) {
        Some(ContextValue::String(word)) if error.kind() == ErrorKind::InvalidSubcommand && is_scene(word) => {
            Failure::input(format!("`{word}` is not a command. To open it as a scene, put `view` or `run` before it"))
        }
        _ => error.exit(),
    })
}

fn is_scene(word: &str) -> bool {
    Scene::built_ins().iter().any(|built_in| built_in.name == word) || Path::new(word).is_file()
}

fn default_command() -> Command {
    let line = if tornado_viewer::display_available() {
        "tornado view town"
    } else {
        let line = "tornado run town --map damage.png";
        console::remark(format_args!("There is no display for a window, so this is `{line}`.\n"));
        line
    };
    Cli::parse_from(line.split(' ')).command.expect("the line has a command")
}
