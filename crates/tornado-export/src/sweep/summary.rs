//! A sweep as one table, with a row for each combination of values.

use std::collections::BTreeMap;

use tornado_sim::DamageState;

use super::{Grid, Outcome};
use crate::words;

const STATES: usize = DamageState::ALL.len();

#[derive(Default)]
pub struct Summary(BTreeMap<usize, Tally>);

#[derive(Default)]
struct Tally {
    /// By state: the buildings that reached it, or that stayed intact, and those that could.
    states: [[u64; 2]; STATES],
    /// Their sum, and how many there are.
    gusts: [f64; 2],
}

impl Summary {
    pub fn add(&mut self, outcome: &Outcome) {
        let tally = self.0.entry(outcome.combination).or_default();
        for (&state, [reached, all]) in DamageState::ALL.iter().zip(&mut tally.states) {
            let is_reached = |own: DamageState| if state == DamageState::Intact { own == state } else { own >= state };
            let listed = outcome.buildings.iter().filter(|it| it.can_reach(state)).map(|it| is_reached(it.state));
            listed.for_each(|is_reached| (*reached, *all) = (*reached + u64::from(is_reached), *all + 1));
            let unlisted = outcome.unlisted_for(state);
            (*reached, *all) = (*reached + unlisted * u64::from(state == DamageState::Intact), *all + unlisted);
        }
        for gust in outcome.buildings.iter().filter_map(|it| it.peak_gust) {
            tally.gusts = [tally.gusts[0] + f64::from(gust), tally.gusts[1] + 1.0];
        }
    }

    /// The header, and then the rows. `share` words a share. A cell is empty for a state that no building can reach.
    pub fn rows(&self, grid: &Grid, share: impl Fn(f64) -> String) -> Vec<Vec<String>> {
        let states = DamageState::ALL.iter().map(ToString::to_string);
        let header = grid.keys().map(String::from).chain(states).chain(["buildings".into(), "mean_peak_gust".into()]);
        let rows = self.0.iter().map(|(&combination, Tally { states, gusts: [sum, count] })| {
            let shares = states.map(|[reached, all]| (all > 0).then(|| share(reached as f64 / all as f64)));
            let others = [Some(states[0][1].to_string()), (*count > 0.0).then(|| words::trimmed(sum / count, 1))];
            let values = grid.settings(combination).map(|(_, value)| value.into());
            values.chain(shares.into_iter().chain(others).map(Option::unwrap_or_default)).collect()
        });
        [header.collect()].into_iter().chain(rows).collect()
    }
}
