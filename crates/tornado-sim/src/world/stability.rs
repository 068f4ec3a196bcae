//! Warnings about structures that do not stand in calm air, from trials of bounded cost.

use super::{
    World,
    trial::{Failure, Trial},
};
use crate::{
    build::build,
    generate::{is_as_designed, is_as_tested},
    model::{Island, NextIds},
    scene::{Form, Lattice, Solver, SolverKind, Structure},
    solver,
    support::{executor::Workers, floats::StandardFloats},
};
use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

/// For all the trials of one survey, in nanoseconds as [`Trial::afford`] reckons them.
const BUDGET: u64 = 500_000_000;
/// So many structures are named, and the rest are counted.
const MOST_NAMED: usize = 8;
/// The gravity of the Unity sample, in which its towers stand, in m/s².
const SAMPLE_GRAVITY: f64 = 25.0;

/// What has been found so far, by the structures' ids.
#[derive(Default)]
pub(super) struct StabilityWarnings(Mutex<BTreeMap<u32, Option<Failure>>>);

impl World {
    /// Each structure is tried once, under the settings in force when this is first asked.
    pub(super) fn doubts_about_standing(&self) -> Vec<String> {
        let _floats = StandardFloats::enter();
        let mut verdicts = self.verdicts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut untried, mut later) = (Vec::new(), &self.model.islands[..]);
        for (record, structure) in self.model.structures.iter().zip(&self.scene.structures) {
            let islands = later.split_off(..record.islands as usize).unwrap_or_default();
            if !verdicts.contains_key(&record.id) && !self.is_known_to_stand(structure) {
                untried.push((record.id, structure, islands));
            }
        }
        let mut budget = BUDGET;
        for (index, &(id, structure, islands)) in untried.iter().enumerate() {
            // Half is kept for those that follow.
            let kept = if index + 1 < untried.len() { budget / 2 } else { 0 };
            budget -= kept;
            verdicts.insert(id, self.try_structure(structure, islands, &mut budget));
            budget += kept;
        }
        let failed = verdicts.iter().filter_map(|(&id, &failure)| Some((id, failure?)));
        let mut warnings: Vec<_> = failed.clone().take(MOST_NAMED).map(|(id, how)| self.warning(id, how)).collect();
        let more = failed.count() - warnings.len();
        warnings.extend((more > 0).then(|| format!("{more} more structures do not stand in calm air")));
        warnings
    }

    fn warning(&self, id: u32, failure: Failure) -> String {
        let (what, remedy) = match (failure, self.scene.solver.kind) {
            (Failure::Falls, _) => ("it folds, topples or drops", "brace it, anchor it"),
            (Failure::Breaks, SolverKind::Verlet) => ("its joints split", "brace it, raise `solver.break_stretch`"),
            (Failure::Breaks, _) => ("its bars break", "give it thicker bars or a stronger material"),
        };
        format!("structure {id} does not stand in calm air: {what} with no wind; {remedy}, or lower `gravity`")
    }

    /// `tests/standing.rs` holds our generators to this.
    fn is_known_to_stand(&self, structure: &Structure) -> bool {
        let (scene, usual, is_level) = (&self.scene, Solver::default(), self.land.relief.is_none());
        let is_verlet = scene.solver.kind == SolverKind::Verlet;
        let is_usual =
            !is_verlet || scene.solver.break_stretch >= usual.break_stretch && scene.solver.damping >= usual.damping;
        let is_tested = is_usual && (is_level || self.land.lifts) && is_as_tested(scene, structure);
        let is_designed = is_tested && is_as_designed(scene, structure);
        match &structure.form {
            // Its litter is meant to tumble.
            Form::Town(_) => true,
            Form::City(_) => is_designed || is_tested && is_verlet && scene.gravity <= SAMPLE_GRAVITY,
            Form::House(_) | Form::Barn(_) | Form::Tower(_) | Form::Suburb(_) => is_designed,
            Form::PowerLine(_) => is_designed && is_level,
            Form::Lattice(Lattice { cells: [_, high, _], spacing }) => {
                let is_squat = *high <= 10 && f64::from(*high) * scene.gravity <= 80.0 * spacing;
                is_tested && is_verlet && is_level && is_squat && scene.gravity <= SAMPLE_GRAVITY
            }
            _ => false,
        }
    }

    fn trial(&self) -> Trial<'_> {
        Trial { scene: &self.scene, land: &self.land, lots: &self.model.lots, substeps: self.shared_substeps() }
    }

    fn try_structure(&self, structure: &Structure, islands: &[Island], budget: &mut u64) -> Option<Failure> {
        match (&structure.form, islands) {
            (Form::Lattice(lattice), [whole]) if self.trial().afford(whole, *budget).is_none() => {
                self.try_part_of_lattice(structure, lattice, budget)
            }
            _ => try_islands(&self.trial(), islands, budget),
        }
    }

    /// A block that is too large to try stands if a narrower one of its height does.
    fn try_part_of_lattice(&self, structure: &Structure, lattice: &Lattice, budget: &mut u64) -> Option<Failure> {
        /// Generous, for a bar in all the ticks and substeps of a short trial.
        const NANOSECONDS: [u64; 2] = [3_000, 80_000];
        let bars = *budget / NANOSECONDS[usize::from(self.scene.solver.kind == SolverKind::Physical)];
        let [wide, high, deep] = lattice.cells;
        let high = high.min((bars / 32) as u32);
        let side = ((bars / 8 / u64::from(high + 1)).isqrt() as u32).saturating_sub(1).max(1);
        // A lower block tells nothing, unless it is itself far too tall.
        if high < lattice.cells[1].min(100) {
            return None;
        }
        let form = Form::Lattice(Lattice { cells: [wide.min(side), high, deep.min(side)], ..lattice.clone() });
        let scene = self.scene.with_only(&Structure { form, ..structure.clone() });
        let mut part = build(&scene, NextIds::default(), self.yard(Workers::Serial), &|_| ()).ok()?;
        solver::fit_substeps(&mut part.islands, &scene, Workers::Serial);
        try_islands(&Trial { lots: &part.lots, ..self.trial() }, &part.islands, budget)
    }
}

/// Passes over the islands that the budget does not stretch to.
fn try_islands(trial: &Trial, islands: &[Island], budget: &mut u64) -> Option<Failure> {
    islands.iter().find_map(|island| {
        let (ticks, cost) = trial.afford(island, *budget)?;
        *budget -= cost;
        trial.run(island, ticks)
    })
}
