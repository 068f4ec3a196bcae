//! Cutting one huge island into tasks that threads can run side by side.

use crate::{model::Topology, support::sets::Sets};

/// A cluster grows no larger than this, so that its points stay in the cache.
const CLUSTER_BARS: u32 = 12_000;
/// Small clusters are gathered until a task has this many bars.
const TASK_BARS: u32 = 6000;

/// Bars in id order.
pub(super) type Task = Vec<u32>;

/// Phases run one after another. The tasks of one phase share no point, not even an anchor, and a bar never runs in an
/// earlier phase than an earlier bar on one of its points.
pub(super) fn divide(topology: &Topology) -> Vec<Vec<Task>> {
    let mut clusters = Clusters { last: vec![None; topology.anchored.len()], ..Clusters::default() };
    let cluster_of_bar: Vec<u32> = topology.ends.iter().map(|&ends| clusters.add(ends)).collect();

    let mut phases: Vec<Vec<Task>> = Vec::new();
    let mut open_bars: Vec<u32> = Vec::new();
    let mut task_of_cluster = vec![None; clusters.facts.len()];
    for (bar, cluster) in (0..).zip(cluster_of_bar) {
        let cluster = clusters.sets.root(cluster) as usize;
        let PointPartition { phase, bars } = clusters.facts[cluster];
        phases.resize_with(phases.len().max(phase + 1), Vec::new);
        open_bars.resize(phases.len(), TASK_BARS);
        let task = *task_of_cluster[cluster].get_or_insert_with(|| {
            if open_bars[phase] >= TASK_BARS {
                phases[phase].push(Task::new());
                open_bars[phase] = 0;
            }
            open_bars[phase] += bars;
            phases[phase].len() - 1
        });
        phases[phase][task].push(bar);
    }
    assert!(are_disjoint(topology, &phases), "two tasks of a phase share a point");
    phases
}

/// Threads write to points without locks on the strength of this.
fn are_disjoint(topology: &Topology, phases: &[Vec<Task>]) -> bool {
    let mut owners = vec![None; topology.anchored.len()];
    phases.iter().enumerate().all(|(phase, tasks)| {
        tasks.iter().enumerate().all(|(task, bars)| {
            bars.iter().flat_map(|&bar| topology.ends[bar as usize]).all(|point| {
                let last = owners[point as usize].replace((phase, task));
                last.is_none_or(|(last_phase, last_task)| last_phase < phase || last_task == task)
            })
        })
    })
}

#[derive(Clone, Copy)]
struct PointPartition {
    phase: usize,
    bars: u32,
}

#[derive(Default)]
struct Clusters {
    sets: Sets,
    /// Valid at each set's root.
    facts: Vec<PointPartition>,
    /// By point: the cluster that touched it last.
    last: Vec<Option<u32>>,
}

impl Clusters {
    /// A bar joins the latest clusters on its points together, or starts a cluster in the next phase if they are full.
    fn add(&mut self, ends: [u32; 2]) -> u32 {
        let [a, b] = ends.map(|end| self.last[end as usize].map(|cluster| self.sets.root(cluster)));
        let touched = [a, b.filter(|_| a != b)].into_iter().flatten();
        let phase = touched.clone().map(|cluster| self.facts[cluster as usize].phase).max().unwrap_or(0);
        let latest = touched.filter(|&cluster| self.facts[cluster as usize].phase == phase);
        let bars = 1 + latest.clone().map(|cluster| self.facts[cluster as usize].bars).sum::<u32>();
        let (cluster, facts) = if bars > CLUSTER_BARS {
            (None, PointPartition { phase: phase + 1, bars: 1 })
        } else {
            (latest.reduce(|a, b| self.sets.join(a, b)), PointPartition { phase, bars })
        };
        let cluster = cluster.unwrap_or_else(|| self.sets.add());
        self.facts.resize(self.facts.len().max(cluster as usize + 1), facts);
        self.facts[cluster as usize] = facts;
        ends.iter().for_each(|&end| self.last[end as usize] = Some(cluster));
        cluster
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_that_share_a_point_are_found_out() {
        let chain = Topology { ends: [[0, 1], [1, 2], [2, 3]].into(), anchored: [false; 4].into() };
        assert!(are_disjoint(&chain, &[vec![vec![0], vec![2]], vec![vec![1]]]));
        assert!(!are_disjoint(&chain, &[vec![vec![0], vec![1]], vec![vec![2]]]));
    }
}
