//! `tornado view`.

use std::path::PathBuf;
use std::sync::Arc;

use tornado_export::Failure;
use tornado_viewer::{Launch, Loader};

use super::setup::{self, Machine, Overrides};

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "town", help = setup::SCENE_HELP)]
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    machine: Machine,
}

pub fn view(args: &Args) -> Result<(), Failure> {
    let opened = setup::open(&args.scene, &args.overrides)?;
    tornado_viewer::check_display()?;
    let (source, options) = (args.scene.clone(), args.machine.options());
    tornado_viewer::open(Launch { source, world: opened.build(options.clone())?, load: loader(args), options })
}

/// The overrides belong to the scene that was named, and not to others that are opened later.
fn loader(args: &Args) -> Loader {
    let (named, overrides) = (args.scene.clone(), args.overrides.clone());
    Arc::new(move |source, options| {
        let overrides = if source == named { overrides.clone() } else { Overrides::for_dropped(source) };
        setup::open(source, &overrides)?.world(&options)
    })
}
