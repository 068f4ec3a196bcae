//! `tornado bench`.

use clap::builder::{PossibleValue, PossibleValuesParser};
use tornado_export::Failure;
use tornado_sim::Simd;

use super::setup::Machine;
use crate::bench::{self, Plan};
use crate::console;

#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help("Measure on this many threads only [default: one, and all cores]")))]
#[command(mut_arg("simd", |arg| arg.help("Measure at this SIMD level only [default: each that the CPU has]")))]
pub struct Args {
    /// The cases to measure [default: all]
    #[arg(value_name = "CASE", value_parser = case_names())]
    cases: Vec<String>,
    /// Keep the best of this many runs of each row; for houses and game, of each tick
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    repeat: u32,
    /// Print one JSON object in place of the tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

fn case_names() -> PossibleValuesParser {
    PossibleValuesParser::new(bench::cases().map(|(name, about)| PossibleValue::new(name).help(about)))
}

pub fn bench(args: &Args) -> Result<(), Failure> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut threads = args.machine.threads.map_or(vec![1, cores], |threads| vec![threads]);
    threads.dedup();
    let levels = args.machine.simd.map_or_else(Simd::available, |level| vec![level]);
    let report = bench::measure(&Plan { cases: args.cases.clone(), levels, threads, repeat: args.repeat })?;
    if args.json { console::print_json(&report) } else { console::print(report) }
}
