//! The fast solver against the plain one, with a check on the way that they agree. Nothing sleeps in these scenes, so
//! every bar is stepped in every tick.

use std::ops::Range;

use serde::Serialize;
use tornado_export::Failure;
use tornado_export::words;
use tornado_sim::{Options, Scene, Simd, TICK_SECONDS, World};

use super::{Plan, Table, bandwidth, options, quantile, time_ticks};

pub struct Case {
    pub name: &'static str,
    pub about: &'static str,
    /// It is measured against the memory's speed, and to save time only at the best SIMD level.
    pub outgrows_cache: bool,
    built_in: &'static str,
    settings: &'static [(&'static str, &'static str)],
    ticks: u64,
    /// The ticks at the height of the destruction, which are also timed one by one.
    height: Option<Range<u64>>,
}

/// A reach that puts every point in the wind, which takes ten seconds to reach its full strength.
const GALE: (&str, &str) = ("tornado.0", "{ reach = 1e5 }");
const CITY: Case =
    Case { name: "", about: "", outgrows_cache: false, built_in: "city", settings: &[], ticks: 0, height: None };

pub const CASES: &[Case] = &[
    Case { name: "town", about: "The built-in town, torn apart over a minute", built_in: "town", ticks: 3000, ..CITY },
    Case {
        name: "standing",
        about: "A million bars of towers, all in a wind too young to break them",
        settings: &[("structure.0.bars", "1_000_000"), GALE],
        ticks: 100,
        ..CITY
    },
    Case {
        name: "shattering",
        about: "100,000 bars of towers, all in the wind until they shatter",
        settings: &[("structure.0.bars", "100_000"), GALE],
        ticks: 1000,
        height: Some(250..750),
        ..CITY
    },
    Case {
        name: "lattice",
        about: "One braced block of over a million bars, all in the wind",
        settings: &[("structure.0", "{ kind = 'lattice', cells = [200, 5, 200] }"), GALE],
        ticks: 20,
        ..CITY
    },
    Case {
        name: "physical",
        about: "The physical solver as it comes, with as many substeps as it chooses: 20,000 bars of towers in the wind",
        settings: &[("gravity", "9.81"), ("solver.kind", "physical"), ("structure.0.bars", "20_000"), GALE],
        ticks: 10,
        ..CITY
    },
    Case {
        name: "suburb",
        about: "The physical solver at 20 substeps: 200 houses, all awake, with an EF3 tornado among them",
        settings: &[
            ("gravity", "9.81"),
            ("solver", "{ kind = 'physical', substeps = 20 }"),
            ("structure.0", "{ kind = 'suburb', houses = 200 }"),
            ("tornado.0", "{ model = 'vortex', ef = 3, fade_in = 0, path = { kind = 'still' } }"),
        ],
        ticks: 50,
        ..CITY
    },
    Case {
        name: "large",
        about: "Ten million bars of towers, which no cache holds",
        settings: &[("structure.0.bars", "10_000_000"), GALE],
        ticks: 20,
        outgrows_cache: true,
        ..CITY
    },
];

/// One case on one solver.
#[derive(Serialize)]
pub struct Row {
    case: &'static str,
    plain: bool,
    simd: String,
    threads: usize,
    bars: u64,
    ticks: u64,
    breaks: u64,
    hash: String,
    step_seconds: f64,
    ns_per_bar_tick: f64,
    bytes_per_bar: f64,
    /// What no tick can avoid reading: a bar's rest length, and its share of the points' two positions.
    least_bytes_per_bar: f64,
    times_plain: f64,
    real_time_bars: u64,
    /// The slowest tick in a hundred, over the median.
    spike: Option<f64>,
    share_of_memory_limit: Option<f64>,
}

pub fn measure(case: &Case, plan: &Plan, memory: &[bandwidth::Row]) -> Result<Vec<Row>, Failure> {
    let mut scene = Scene::open(case.built_in)?;
    scene.set_all(&[case.settings, &[("sleep", "false"), ("tornado.0.funnel.cubes", "0")]].concat())?;
    let best_level = plan.levels.last().copied();
    let time = |options: &Options| {
        let mut row = time(case, &scene, options)?;
        if let Some(height) = case.height.clone().filter(|_| !options.reference && Some(options.simd) == best_level) {
            row.spike = Some(spike(World::with_options(&scene, options)?, height));
        }
        Ok(row)
    };
    let mut rows = plan.best_of(case.name, &solvers(case, plan), time, |row| row.step_seconds)?;
    check_agreement(&rows)?;
    let plain_seconds = rows[0].step_seconds;
    for row in &mut rows {
        row.times_plain = plain_seconds / row.step_seconds;
        let bandwidth = memory.iter().find(|memory| case.outgrows_cache && memory.threads == row.threads);
        let bytes_per_second = row.least_bytes_per_bar / row.ns_per_bar_tick * 1e9;
        row.share_of_memory_limit = bandwidth.map(|memory| bytes_per_second / memory.bytes_per_second);
    }
    Ok(rows)
}

/// The plain solver first.
fn solvers(case: &Case, plan: &Plan) -> Vec<Options> {
    let mut plain = options(Simd::Off, 1);
    plain.reference = true;
    let levels = &plan.levels[if case.outgrows_cache { plan.levels.len() - 1 } else { 0 }..];
    let fast = levels.iter().flat_map(|&simd| plan.threads.iter().map(move |&threads| options(simd, threads)));
    std::iter::once(plain).chain(fast).collect()
}

fn time(case: &Case, scene: &Scene, options: &Options) -> Result<Row, Failure> {
    let mut world = World::with_options(scene, options)?;
    let step_seconds = time_ticks(&mut world, case.ticks);
    let counts = world.counts();
    let seconds_per_bar_tick = step_seconds / (counts.bars * case.ticks) as f64;
    Ok(Row {
        case: case.name,
        plain: options.reference,
        simd: world.simd().to_string(),
        threads: world.threads(),
        bars: counts.bars,
        ticks: case.ticks,
        breaks: counts.breaks,
        hash: words::hash(world.hash()),
        step_seconds,
        ns_per_bar_tick: seconds_per_bar_tick * 1e9,
        bytes_per_bar: world.memory_bytes() as f64 / counts.bars as f64,
        least_bytes_per_bar: (4 * counts.bars + 24 * counts.points) as f64 / counts.bars as f64,
        times_plain: 1.0,
        real_time_bars: (TICK_SECONDS / seconds_per_bar_tick) as u64,
        spike: None,
        share_of_memory_limit: None,
    })
}

fn spike(mut world: World, ticks: Range<u64>) -> f64 {
    world.run(ticks.start);
    let mut times: Vec<_> = ticks.map(|_| time_ticks(&mut world, 1)).collect();
    quantile(&mut times, 0.99) / quantile(&mut times, 0.5)
}

fn check_agreement(rows: &[Row]) -> Result<(), Failure> {
    rows.iter().find(|row| row.hash != rows[0].hash).map_or(Ok(()), |Row { case, simd, threads, hash, .. }| {
        Err(Failure::other(format!(
            "`{case}` ends with the hash {hash} at SIMD {simd} on {threads} threads, but {} on the plain solver. \
             This is a bug in Tornado: please report it",
            rows[0].hash
        )))
    })
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells = |row: &Row| {
        vec![
            row.case.to_owned(),
            if row.plain { "plain".to_owned() } else { format!("SIMD {}", row.simd) },
            row.threads.to_string(),
            words::count(row.bars),
            format!("{:.2}", row.ns_per_bar_tick),
            format!("{:.0}", row.bytes_per_bar),
            format!("{:.1}", row.times_plain),
            format!("{:.2} M", row.real_time_bars as f64 / 1e6),
            row.spike.map(|spike| format!("{spike:.1}")).unwrap_or_default(),
            row.share_of_memory_limit.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default(),
        ]
    };
    Table {
        headings: &[
            "Case",
            "Solver",
            "Threads",
            "Bars",
            "ns/bar/tick",
            "Bytes/bar",
            "× plain",
            "Real time",
            "Spike",
            "Of limit",
        ],
        word_columns: 2,
        rows: rows.iter().map(cells).collect(),
        key: "Solver: the plain one, or the fast one at a SIMD level. Every row of a case ended with the same hash.\n\
              Real time: the most awake bars that it steps 50 times a second.\n\
              Spike: the slowest tick in a hundred over the median, at the height of the destruction.\n\
              Of limit: its speed, against that of only reading rest lengths and positions at the memory's speed.",
    }
}
