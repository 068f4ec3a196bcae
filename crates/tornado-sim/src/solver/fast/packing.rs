//! Choosing which islands share a tile. This changes the speed, and never the result.

use crate::{lanes::ROW, model::Island, support::executor::Workers};
use glam::{DVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A tile is closed at this many bars, which keeps it within a core's second-level cache even when shattered.
const TILE_BARS: usize = 6000;
/// With fewer lanes filled than this, gathering beats instancing.
const FEWEST_INSTANCED: usize = 5;
/// An instanced tile names its rows with 16 bits.
const LARGEST_INSTANCED: usize = 8192;

/// The islands of a tile have the same `least_substeps`.
pub(super) enum TilePlan {
    /// Groups of up to sixteen islands of one shape.
    Instanced(Vec<Vec<u32>>),
    /// Islands of any shapes, with one origin.
    Gathered(Vec<u32>),
}

pub(super) fn plan(islands: &[Island], chosen: &[u32], workers: Workers) -> Vec<TilePlan> {
    let island = |index: u32| &islands[index as usize];
    let order = |index: u32| hilbert(island(index).to_world(island(index).start[0]).xz());
    let (mut groups, mut odd) = (Vec::new(), Vec::new());
    for mut alike in by_topology_and_substeps(islands, chosen) {
        workers.sort_by_cached_key(&mut alike, |&index| order(index));
        for group in alike.chunks(ROW) {
            if group.len() >= FEWEST_INSTANCED && island(group[0]).bars() <= LARGEST_INSTANCED {
                groups.push(group.to_vec());
            } else {
                odd.extend_from_slice(group);
            }
        }
    }
    let substeps = |index: u32| island(index).least_substeps;
    groups.sort_by_cached_key(|group| (substeps(group[0]), order(group[group.len() / 2])));
    odd.sort_by_cached_key(|&index| (substeps(index), hilbert(island(index).origin), order(index)));

    let in_step = groups.chunk_by(|a, b| substeps(a[0]) == substeps(b[0]));
    let instanced = in_step.flat_map(|groups| fill_tiles(groups.to_vec(), |group| ROW * island(group[0]).bars()));
    let together = odd.chunk_by(|&a, &b| (substeps(a), island(a).origin) == (substeps(b), island(b).origin));
    let gathered = together.flat_map(|near| fill_tiles(near.to_vec(), |&index| island(index).bars()));
    instanced.map(TilePlan::Instanced).chain(gathered.map(TilePlan::Gathered)).collect()
}

fn by_topology_and_substeps(islands: &[Island], chosen: &[u32]) -> Vec<Vec<u32>> {
    let (mut numbers, mut lists) = (FxHashMap::default(), Vec::new());
    for &index in chosen {
        let island = &islands[index as usize];
        let number = *numbers.entry((Arc::as_ptr(&island.topology), island.least_substeps)).or_insert(lists.len());
        lists.resize_with(lists.len().max(number + 1), Vec::new);
        lists[number].push(index);
    }
    lists
}

/// Keeps the order. A huge item gets a tile of its own.
fn fill_tiles<T>(items: Vec<T>, bars_of: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut tiles, mut open_bars): (Vec<Vec<T>>, _) = (Vec::new(), 0);
    for item in items {
        let bars = bars_of(&item);
        match tiles.last_mut() {
            Some(tile) if open_bars < TILE_BARS && bars < 2 * TILE_BARS => {
                tile.push(item);
                open_bars += bars;
            }
            _ => {
                tiles.push(vec![item]);
                open_bars = bars;
            }
        }
    }
    tiles
}

/// A place's distance along a curve that fills the ground without jumps, so that runs of it are compact.
fn hilbert(place: DVec2) -> u64 {
    const BITS: u32 = 24;
    let [mut x, mut y] = (place / 4.0 + f64::from(1 << (BITS - 1))).as_uvec2().to_array();
    (0..BITS).rev().fold(0, |distance, bit| {
        let (right, up) = (x >> bit & 1, y >> bit & 1);
        if up == 0 {
            (x, y) = if right == 1 { (!y, !x) } else { (y, x) };
        }
        distance << 2 | u64::from((3 * right) ^ up)
    })
}
