//! Results on standard output; remarks and progress on standard error. A closed pipe is no fault on either.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tornado_export::{Failure, files};

/// Prints a command's result, and a line end. If a file is being written to standard output, it becomes a remark.
pub fn print(text: impl Display) -> Result<(), Failure> {
    if files::standard_output_is_taken() {
        remark(text);
        return Ok(());
    }
    write_line(text)
}

fn write_line(text: impl Display) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::other(format!("standard output could not be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    write_line(serde_json::to_string_pretty(value).map_err(|error| Failure::other(error.to_string()))?)
}

/// Prints a heading, and under it figures with their labels.
pub fn print_figures(heading: &str, figures: &[(&str, String)]) -> Result<(), Failure> {
    let width = figures.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let lines: String = figures.iter().map(|(label, figure)| format!("\n  {label:width$}  {figure}")).collect();
    print(format_args!("{heading}\n{lines}"))
}

/// Says something that is no part of the result.
pub fn remark(text: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub fn progress(doing: &'static str, steps: u64) -> ProgressBar {
    meter(doing, steps, "{prefix} {bar:24.cyan/blue} {percent:>3}%  {eta} left  {wide_msg}")
}

fn meter(doing: &'static str, steps: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template").progress_chars("━╸─");
    ProgressBar::new(steps).with_style(style).with_prefix(doing).with_finish(ProgressFinish::AndClear)
}
