//! Measures this machine: houses, the bar solver, rigid bodies, a game's frame, and drawing.

mod bandwidth;
mod bars;
mod bodies;
mod frames;
mod game;
mod houses;

use std::fmt;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;
use tornado_sim::{Options, Simd, World};

use crate::console;
use crate::table::Table;

/// What to measure.
pub struct Plan {
    /// By name; all of them if there are none.
    pub cases: Vec<String>,
    /// Slowest first.
    pub levels: Vec<Simd>,
    /// Fewest first.
    pub threads: Vec<usize>,
    pub repeat: u32,
}

#[derive(Serialize)]
pub struct Report {
    memory: Vec<bandwidth::Row>,
    bars: Vec<bars::Row>,
    bodies: Vec<bodies::Row>,
    frames: Vec<frames::Row>,
    game: Vec<game::Row>,
    houses: Vec<houses::Row>,
}

/// The name of every case, and what it is.
pub fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    bars::CASES.iter().map(|case| (case.name, case.about)).chain([bodies::CASE, houses::CASE, game::CASE, frames::CASE])
}

pub fn measure(plan: &Plan) -> Result<Report, Failure> {
    let bar_cases: Vec<_> = bars::CASES.iter().filter(|case| plan.has(case.name)).collect();
    let memory = if bar_cases.iter().any(|case| case.outgrows_cache) { bandwidth::measure(plan)? } else { Vec::new() };
    let bars: Vec<_> = bar_cases.iter().map(|case| bars::measure(case, plan, &memory)).collect::<Result<_, _>>()?;
    Ok(Report {
        memory,
        bars: bars.into_iter().flatten().collect(),
        bodies: if plan.has(bodies::CASE.0) { bodies::measure(plan)? } else { Vec::new() },
        frames: if plan.has(frames::CASE.0) { frames::measure(plan)? } else { Vec::new() },
        game: if plan.has(game::CASE.0) { game::measure(plan)? } else { Vec::new() },
        houses: if plan.has(houses::CASE.0) { houses::measure(plan)? } else { Vec::new() },
    })
}

impl Plan {
    fn has(&self, case: &str) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|name| name == case)
    }

    /// Times each setup `repeat` times, and keeps its row that has the least `cost`. Whole rounds are repeated, so that
    /// a busy spell of the machine does not fall on one row alone.
    fn best_of<S, R>(
        &self,
        name: &'static str,
        setups: &[S],
        time: impl Fn(&S) -> Result<R, Failure>,
        cost: impl Fn(&R) -> f64,
    ) -> Result<Vec<R>, Failure> {
        self.repeated(name, setups, time, |a, b| if cost(&a) <= cost(&b) { a } else { b })
    }

    /// Likewise, but `merge` makes one result of two.
    fn repeated<S, R>(
        &self,
        name: &'static str,
        setups: &[S],
        time: impl Fn(&S) -> Result<R, Failure>,
        merge: impl Fn(R, R) -> R,
    ) -> Result<Vec<R>, Failure> {
        let progress = console::progress("Measuring", setups.len() as u64 * u64::from(self.repeat)).with_message(name);
        let round =
            || setups.iter().map(|setup| time(setup).inspect(|_| progress.inc(1))).collect::<Result<Vec<_>, _>>();
        (1..self.repeat)
            .try_fold(round()?, |best, _| Ok(best.into_iter().zip(round()?).map(|(a, b)| merge(a, b)).collect()))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tables = [
            houses::table(&self.houses),
            bars::table(&self.bars),
            bandwidth::table(&self.memory),
            bodies::table(&self.bodies),
            game::table(&self.game),
            frames::table(&self.frames),
        ];
        let shown: Vec<_> = tables.iter().filter(|table| !table.rows.is_empty()).map(Table::to_string).collect();
        out.write_str(&shown.join("\n\n"))
    }
}

fn options(simd: Simd, threads: usize) -> Options {
    let mut options = Options::default();
    (options.simd, options.threads) = (simd, Some(threads));
    options
}

/// The wall time of some ticks, run in slices as `tornado run` runs them.
fn time_ticks(world: &mut World, ticks: u64) -> f64 {
    const SLICE: u64 = 50;
    let (started, end) = (Instant::now(), world.ticks() + ticks);
    while world.ticks() < end {
        world.run(SLICE.min(end - world.ticks()));
    }
    started.elapsed().as_secs_f64()
}

/// Of two runs, the shorter time of each tick. A tick is the same work in every run, so the rest is the machine's noise,
/// which would otherwise decide the slowest ticks.
fn least_times(first: Vec<f64>, second: Vec<f64>) -> Vec<f64> {
    first.into_iter().zip(second).map(|(a, b)| a.min(b)).collect()
}

/// The value that this share of the others are below.
fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(share * (values.len() - 1) as f64).round() as usize]
}
