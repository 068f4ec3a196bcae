//! Examining the assemblies whose turn it is.
//!
//! Threads that would be idle at the end of a tick examine those of the next. Such a *forecast* is used only where the wind and the
//! assembly turn out as it took them, so it changes no result.

use super::{Debris, StepContext, frames::Structures};
use crate::{
    lanes::scramble,
    load_path::{AnalysisResult, Condition, LoadAnalysis, LoadEnvironment},
    model::Assembly,
    wind::WindField,
};
use glam::Vec2;
use std::sync::atomic::{AtomicBool, Ordering};

/// Each assembly in a wind is examined once in so many ticks, and one that is yielding in every tick.
const EXAMINATION_TICKS: u64 = 4;
/// Likewise a building with no wall left.
const RUIN_TICKS: u64 = 16;

/// `None` if nothing changes.
type Verdict = Option<AnalysisResult>;

/// The places of the assemblies that are likely to be due in the next tick, in order, each with a copy of its condition.
#[derive(Default)]
pub(super) struct Agenda(Vec<(u32, Condition)>);

#[derive(Default)]
pub(super) struct Forecast {
    winds: Vec<WindField>,
    gravity: f32,
    /// By place, in order. Each is `None` if no thread got to it.
    verdicts: Vec<(u32, Option<Verdict>)>,
    /// The places of the assemblies that have changed, while there is a forecast or one is being made.
    spoilt: Option<Vec<u32>>,
}

impl Forecast {
    pub fn spoil(&mut self, place: u32) {
        self.spoilt.iter_mut().filter(|all| all.last() != Some(&place)).for_each(|all| all.push(place));
    }

    fn take(&mut self, place: u32) -> Option<Verdict> {
        let index = self.verdicts.binary_search_by_key(&place, |&(own, _)| own).ok()?;
        self.verdicts[index].1.take()
    }
}

impl<'a> StepContext<'a> {
    pub(super) fn surroundings(&self) -> LoadEnvironment<'a> {
        LoadEnvironment {
            winds: self.winds,
            land: self.land,
            level: self.structures.method.level,
            gravity: self.gravity().length(),
        }
    }
}

impl Debris {
    /// What changes in this tick, by place.
    pub(super) fn examine_due(&mut self, context: &StepContext) -> Vec<(u32, AnalysisResult)> {
        let (structures, around, mut forecast) =
            (context.structures, context.surroundings(), std::mem::take(&mut self.forecast));
        if (&*forecast.winds, forecast.gravity) != (around.winds, around.gravity) {
            forecast.verdicts.clear();
        }
        forecast.spoilt.take().into_iter().flatten().for_each(|place| _ = forecast.take(place));
        let mut due = self.in_turn(context.tick, around.winds, context);
        let yielding = self.conditions.0.iter().filter(|(_, condition)| condition.yielding != Vec2::ZERO);
        due.extend(yielding.map(|(&id, _)| {
            (structures.islands.len() + structures.assemblies.partition_point(|it| it.id() < id)) as u32
        }));
        due.sort_unstable();
        due.dedup();
        due.retain(|&place| !self.held.contains(&context.assembly(place).id()));
        let mut verdicts = Vec::from_iter(due.into_iter().map(|place| (place, forecast.take(place))));
        let mut open = Vec::from_iter(verdicts.iter_mut().filter(|(_, verdict)| verdict.is_none()));
        structures.workers.for_each_with(&mut open, LoadAnalysis::default, |analysis, (place, verdict)| {
            *verdict = Some(self.examine(*place, structures, around, analysis));
        });
        verdicts.into_iter().filter_map(|(place, verdict)| Some((place, verdict??))).collect()
    }

    /// The places of those whose turn comes in this tick, in order.
    fn in_turn(&self, tick: u64, winds: &[WindField], context: &StepContext) -> Vec<u32> {
        let is_due = |assembly: &Assembly| {
            let phase = tick + u64::from(scramble(assembly.id()) >> 8);
            let is_ruin = || matches!(self.conditions.of(assembly).lee, [0.0, height] if height > 0.0);
            let is_turn = phase.is_multiple_of(EXAMINATION_TICKS) && (phase.is_multiple_of(RUIN_TICKS) || !is_ruin());
            is_turn && !assembly.stations.is_empty() && winds.iter().any(|wind| wind.reaches(assembly.bounds))
        };
        let mut due = self.frames.assemblies_near(context.structures, winds.iter().filter_map(WindField::column));
        due.retain(|&place| is_due(context.assembly(place)));
        due
    }

    pub(super) fn examine(
        &self,
        place: u32,
        structures: Structures,
        around: LoadEnvironment,
        analysis: &mut LoadAnalysis,
    ) -> Verdict {
        let assembly = structures.assembly(place).filter(|it| !self.held.contains(&it.id()))?;
        let next = structures.assembly(place + 1).filter(|_| assembly.design.has_wires());
        let with_condition = |assembly| (assembly, self.conditions.of(assembly));
        examine(with_condition(assembly), next.map(with_condition), structures, around, analysis)
    }

    /// Poles are left out, as their wires tie them to one another.
    pub(super) fn next_agenda(&self, context: &StepContext) -> Agenda {
        let due = self.in_turn(context.tick + 1, context.next_winds, context).into_iter();
        let alone = due.map(|place| (place, context.assembly(place))).filter(|(_, it)| !it.design.has_wires());
        Agenda(alone.map(|(place, assembly)| (place, self.conditions.of(assembly).clone())).collect())
    }

    /// Does `work`, and has the other threads get as far through the agenda as they can meanwhile.
    pub(super) fn while_forecasting(
        &mut self,
        Agenda(agenda): Agenda,
        context: &mut StepContext,
        work: impl FnOnce(&mut Self, &mut StepContext) + Send,
    ) {
        if agenda.is_empty() {
            return work(self, context);
        }
        let (structures, around) =
            (context.structures, LoadEnvironment { winds: context.next_winds, ..context.surroundings() });
        let mut cases = Vec::from_iter(agenda.into_iter().map(|(place, condition)| (place, condition, None)));
        let is_late = AtomicBool::new(false);
        let foresee = |analysis: &mut _, (place, condition, verdict): &mut (u32, Condition, _)| {
            let assembly = structures.assembly(*place).filter(|_| !is_late.load(Ordering::Relaxed));
            *verdict = assembly.map(|it| examine((it, condition), None, structures, around, analysis));
        };
        self.forecast.spoilt = Some(Vec::new());
        structures.workers.join(
            || {
                work(self, context);
                is_late.store(true, Ordering::Relaxed);
            },
            || structures.workers.for_each_with(&mut cases, LoadAnalysis::default, foresee),
        );
        (self.forecast.winds, self.forecast.gravity) = (around.winds.to_vec(), around.gravity);
        self.forecast.verdicts = cases.into_iter().map(|(place, _, verdict)| (place, verdict)).collect();
    }
}

/// `next` is what its wires run to.
fn examine(
    (assembly, condition): (&Assembly, &Condition),
    next: Option<(&Assembly, &Condition)>,
    structures: Structures,
    around: LoadEnvironment,
    analysis: &mut LoadAnalysis,
) -> Verdict {
    let pressure = analysis.read_wind(assembly, around);
    let is_whole = condition.is_whole() && next.is_none_or(|(_, condition)| condition.is_whole());
    if structures.scene.sleep && is_whole && pressure <= assembly.safe_pressure {
        return None;
    }
    analysis.weigh(assembly, condition, next.map(|(next, condition)| (next.layout(), condition)), around.gravity);
    let verdict = analysis.judge(assembly.layout(), condition, around.gravity);
    (!verdict.failed.is_empty() || verdict.yielding != Vec2::ZERO || condition.yielding != Vec2::ZERO)
        .then_some(verdict)
}
