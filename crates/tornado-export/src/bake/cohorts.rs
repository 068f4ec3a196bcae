//! Sorts objects into the sets that USD samples together.
//!
//! A set is written whole in every frame in which one of its objects moves. With one set for all that a storm ever
//! moves, a file would grow with the square of the storm's path. So objects that move at other times are kept apart.

use std::collections::BTreeMap;

use super::recording::Recording;

/// Objects that move for fewer frames than this are not told apart by how many.
const LEAST_SPAN: u32 = 64;
/// One set is easier to work with, so it is kept unless it takes more samples than this, and than several would by far.
const FEW_SAMPLES: u64 = 100_000;

/// `objects` all move, and are in rising order. So is each set.
pub fn split(recording: &Recording, objects: Vec<usize>) -> Vec<Vec<usize>> {
    let mut cohorts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &object in &objects {
        let [first, last] = recording.objects[object].moves.unwrap_or_default();
        let span = (last - first).max(LEAST_SPAN).next_power_of_two();
        cohorts.entry((first / span * span, span)).or_default().push(object);
    }
    let samples = |set: &Vec<usize>| {
        let span = recording.span(set);
        set.len() as u64 * (span.end - span.start)
    };
    let apart: u64 = cohorts.values().map(samples).sum();
    if samples(&objects) > (2 * apart).max(FEW_SAMPLES) { cohorts.into_values().collect() } else { vec![objects] }
}
