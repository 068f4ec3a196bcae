//! `tornado completions`.

use clap::Command;
use clap_complete::Shell;
use tornado_export::Failure;

use super::scenes;
use crate::console;

#[derive(clap::Args)]
#[command(after_help = "\
To install:
  tornado completions bash > ~/.local/share/bash-completion/completions/tornado
  tornado completions zsh > ~/.zfunc/_tornado       (with ~/.zfunc in fpath)
  tornado completions fish > ~/.config/fish/completions/tornado.fish")]
pub struct Args {
    /// The shell to write them for
    shell: Shell,
}

pub fn completions(args: &Args, mut program: Command) -> Result<(), Failure> {
    // Only bash goes on to files when no listed word fits.
    if args.shell == Shell::Bash {
        program = program.mut_subcommands(|command| {
            command
                .mut_args(|arg| if arg.get_id() == "scene" { arg.value_parser(scenes::built_in_names()) } else { arg })
        });
    }
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "tornado", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}
