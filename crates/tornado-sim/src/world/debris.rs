//! Lending the rest of the world to its debris.

use super::World;
use crate::{
    debris::{Debris, Method, StepContext, StepEvents, Structures},
    model::Model,
    solver::Break,
    support::executor::Workers,
    wind::WindField,
};

impl World {
    pub(super) fn method(&self) -> Method {
        Method { level: self.level, is_plain: self.is_reference }
    }

    pub(super) fn debris_structures(&self) -> Structures<'_> {
        let Model { islands, assemblies, .. } = &self.model;
        Structures { scene: &self.scene, islands, assemblies, method: self.method(), workers: Workers::Serial }
    }

    /// The places of those that a wind reaches, in order. Paving is left out.
    pub(super) fn assemblies_in(&self, winds: &[WindField]) -> Vec<usize> {
        let (structures, columns) = (self.debris_structures(), winds.iter().filter_map(WindField::column));
        let mut near = self.debris.assemblies_near(structures, columns);
        near.retain(|&place| winds.iter().any(|wind| wind.reaches(structures.assemblies[place].bounds)));
        near
    }

    /// Whether anything can come loose as debris. An assembly's components always can.
    pub(super) fn has_debris(&self) -> bool {
        self.scene.has_contacts() || !self.model.assemblies.is_empty()
    }

    /// The breaks that `work` makes come with those of the tick in hand, or else of the next.
    pub(super) fn with_debris<T>(
        &mut self,
        workers: Workers,
        work: impl FnOnce(&mut Debris, &mut StepContext) -> T,
    ) -> T {
        let mut context = StepContext {
            structures: Structures {
                scene: &self.scene,
                islands: &self.model.islands,
                assemblies: &self.model.assemblies,
                method: self.method(),
                workers,
            },
            tick: self.ticks,
            land: &self.land,
            winds: &self.weather.winds,
            next_winds: &self.weather.next_winds,
            solver: &mut *self.solver,
            proxies: &mut self.proxies,
            events: StepEvents::default(),
        };
        let outcome = work(&mut self.debris, &mut context);
        self.debris.take_in(&mut context);
        let StepEvents { splits, tears, .. } = context.events;
        self.count_breaks(splits.len());
        self.break_count += tears.len() as u64;
        self.pending_breaks.extend(splits.into_iter().chain(tears));
        outcome
    }

    pub(super) fn move_debris(&mut self, workers: Workers) {
        self.proxies.clear();
        if !self.has_debris() || self.model.totals.bars == 0 {
            return;
        }
        if self.scene.has_contacts() {
            self.bodies.list_proxies(&self.scene, &mut self.proxies);
        }
        if workers == Workers::Parallel && !self.model.assemblies.is_empty() {
            self.weather.forecast(&self.scene, self.ticks + 1);
        }
        self.with_debris(workers, Debris::step);
        self.weather.next_winds.clear();
        self.bodies.start_answers(&self.proxies);
        let mut blows = std::mem::take(&mut self.debris.blows);
        if self.scene.has_contacts() {
            let mut impacts = workers.map(&blows, |blow| self.view_impact(blow));
            self.recent_impacts.append(&mut impacts);
        }
        blows.clear();
        self.debris.blows = blows;
    }

    /// Lets go whatever no anchor holds in the islands at these places.
    pub(super) fn release_loose(&mut self, places: impl IntoIterator<Item = usize>) {
        if self.scene.has_contacts() {
            let shaken = places.into_iter().map(|place| place as u32).collect();
            self.with_debris(Workers::Serial, |_, context| context.events.shaken = shaken);
        }
    }

    pub(super) fn follow_new_assemblies(&mut self, first: usize) {
        self.with_debris(Workers::Serial, |debris, context| debris.follow_new_assemblies(context.structures, first));
    }

    /// For islands that have just been built.
    pub(super) fn release_unanchored(&mut self, places: std::ops::Range<usize>) {
        self.debris.follow_structures();
        let is_free =
            |&place: &usize| self.scene.has_contacts() && !self.model.islands[place].topology.anchored.contains(&true);
        self.release_loose(Vec::from_iter(places.filter(is_free)));
    }

    pub(super) fn islands_of(&self, breaks: &[Break]) -> Vec<usize> {
        let breaks = breaks.iter().filter(|_| self.scene.has_contacts());
        breaks.filter_map(|event| Some(self.model.find_bar(event.bar)?.0)).collect()
    }
}
