//! How a vortex with a `life` grows from its touchdown, and ends as a rope.

use crate::scene::Vortex;

/// At shares of its life: its width and its speed, as shares of their most. It hangs in the air before it starts.
const STAGES: [[f64; 3]; 7] = [
    [-0.08, 0.3, 0.0],
    [0.0, 0.35, 0.55],
    [0.25, 1.0, 1.0],
    [0.6, 1.0, 1.0],
    [0.85, 0.2, 0.85],
    [0.95, 0.1, 0.65],
    [1.0, 0.08, 0.0],
];

/// How far it is through its life, if it has one: 0 at touchdown, and 1 at its end.
pub(crate) fn age(vortex: &Vortex, seconds: f64) -> Option<f64> {
    vortex.life.map(|[touchdown, death]| ((seconds - touchdown) / (death - touchdown)).clamp(STAGES[0][0], 1.0))
}

/// Its width and its speed now, as shares of their most.
pub(super) fn stage(vortex: &Vortex, seconds: f64) -> [f64; 2] {
    let Some(age) = age(vortex, seconds) else { return [1.0; 2] };
    let later = STAGES.partition_point(|stage| stage[0] < age).clamp(1, STAGES.len() - 1);
    let ([start, from @ ..], [end, to @ ..]) = (STAGES[later - 1], STAGES[later]);
    let share = (age - start) / (end - start);
    [0, 1].map(|part| from[part] + (to[part] - from[part]) * share * share * (3.0 - 2.0 * share))
}
