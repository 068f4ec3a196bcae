//! How fast this machine's memory is, which is what limits a scene that outgrows the caches.

use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;
use tornado_export::Failure;

use super::{Plan, Table};

const BYTES: usize = 512 << 20;
const PASSES: usize = 3;

#[derive(Serialize)]
pub struct Row {
    pub threads: usize,
    pub bytes_per_second: f64,
}

pub fn measure(plan: &Plan) -> Result<Vec<Row>, Failure> {
    let mut words = Vec::new();
    words
        .try_reserve_exact(BYTES / 8)
        .map_err(|_| Failure::other("there is too little free memory to measure its speed"))?;
    words.resize(BYTES / 8, 1u64);
    let mut row = |&threads: &usize| {
        let seconds = (0..PASSES).map(|_| time_pass(&mut words, threads)).fold(f64::INFINITY, f64::min);
        Row { threads, bytes_per_second: BYTES as f64 / seconds }
    };
    Ok(plan.threads.iter().map(&mut row).collect())
}

fn time_pass(words: &mut [u64], threads: usize) -> f64 {
    let started = Instant::now();
    std::thread::scope(|scope| {
        for part in words.chunks_mut(words.len().div_ceil(threads)) {
            scope.spawn(|| black_box(part).iter_mut().for_each(|word| *word += 1));
        }
    });
    started.elapsed().as_secs_f64()
}

pub fn table(rows: &[Row]) -> Table<'static> {
    let cells =
        |row: &Row| vec!["memory".into(), row.threads.to_string(), format!("{:.1}", row.bytes_per_second / 1e9)];
    Table {
        headings: &["Case", "Threads", "GB/s"],
        word_columns: 1,
        rows: rows.iter().map(cells).collect(),
        key: "GB/s: of 512 MiB that is read and written back in place.",
    }
}
