//! The `tornado` program: watch, run and measure a tornado tearing a town apart.

mod bench;
mod cli;
mod console;
mod table;

use std::process::ExitCode;

fn main() -> ExitCode {
    quieten_mesa();
    tornado_export::interrupt::survive_file_size_limit();
    match cli::main() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console::remark(format_args!("error: {failure}"));
            failure.exit_code()
        }
    }
}

/// With no desktop session, as in a container, Mesa's layer for choosing a device prints an error that means nothing.
#[allow(unsafe_code)]
fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `main` calls this first, while there is no other thread to read the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
