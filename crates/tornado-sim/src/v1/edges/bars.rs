//! The order of a model's bars, which is the order in which they are solved.
//!
//! Points are numbered patch by patch. The bars inside each patch come first, and then the seams between ever larger
//! groups of patches. So the solver finds a patch's points in its cache, and gives patches to different threads.

use glam::DVec3;

use crate::{
    import::mesh::PolyMesh,
    support::{bounds::Bounds, executor::Workers, random::Random},
};

/// The indices of a bar's two points.
pub(super) type Ends = [u32; 2];

const PATCH_POINTS: u32 = 2048;

/// Renumbers a model's points so that each patch, and each aligned run of 2, 4, 8... patches, is compact.
pub(super) fn number_by_patch(model: &mut PolyMesh, workers: Workers) {
    let mut points: Vec<_> = model.vertices.iter().copied().zip(0..).collect();
    halve(&mut points, workers);
    let mut numbers = vec![0; points.len()];
    for (new, (at, old)) in points.into_iter().enumerate() {
        (model.vertices[new], numbers[old as usize]) = (at, new as u32);
    }
    model.corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
}

fn halve(points: &mut [(DVec3, u32)], workers: Workers) {
    if points.len() <= PATCH_POINTS as usize {
        // Selecting leaves an order that may differ from one release of Rust to the next.
        return points.sort_unstable_by_key(|&(_, old)| old);
    }
    let axis = Bounds::around(points.iter().map(|&(at, _)| at)).size().max_position();
    let half = points.len().next_power_of_two() / 2;
    points.select_nth_unstable_by(half, |(a, i), (b, j)| a[axis].total_cmp(&b[axis]).then(i.cmp(j)));
    let (low, high) = points.split_at_mut(half);
    workers.join(|| halve(low, workers), || halve(high, workers));
}

/// Sorts bars by their rank, and drops repeats and those with no length.
pub(super) fn put_in_order(bars: &mut Vec<Ends>, workers: Workers) {
    bars.retain(|[a, b]| a != b);
    bars.iter_mut().for_each(|ends| ends.sort_unstable());
    workers.sort_unstable_by_key(bars, |&ends| rank(ends));
    bars.dedup();
}

/// The index of a bar among bars that are in order.
pub(super) fn find(bars: &[Ends], ends: Ends) -> Option<usize> {
    bars.binary_search_by_key(&rank(ends), |&other| rank(other)).ok()
}

/// No two bars have the same rank. Between the same patches it is a shuffle: bars that are solved one after another
/// round a ring set it shaking, and must wait for each other; shuffled, they stay calm and fall into a few wide levels.
fn rank([a, b]: Ends) -> (u32, Ends, u64) {
    let [a, b] = [a.min(b), a.max(b)];
    let patches = [a / PATCH_POINTS, b / PATCH_POINTS];
    let seam = u32::BITS - (patches[0] ^ patches[1]).leading_zeros();
    (seam, patches, Random::new(u64::from(a) << 32 | u64::from(b)).bits())
}
