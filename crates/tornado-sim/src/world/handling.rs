//! Cutting and striking things by hand.

use super::World;
use crate::{
    Break, Error, Result,
    model::Reason,
    scene::{Action, Command, Punch, Strike},
    solver,
    support::{bounds::Bounds, executor::Workers},
};
use glam::DVec3;

impl World {
    /// Cuts a bar out of its structure, so that it falls free and what it held may follow.
    ///
    /// Returns a break for each end that was still joined or anchored. These are counted at once, and come in
    /// [`World::breaks`] with those of the next tick.
    pub fn cut(&mut self, bar: u32) -> Result<Vec<Break>> {
        let earlier = self.pending_breaks.len();
        self.command(Command::Act(Action::Cut { bar }))?;
        Ok(self.pending_breaks[earlier..].to_vec())
    }

    pub(super) fn cut_now(&mut self, bar: u32) -> Result<()> {
        if let Some((place, _)) = self.model.find_component(bar) {
            self.with_debris(Workers::Serial, |debris, stage| debris.cut_component(place, bar, stage));
            return Ok(());
        }
        let found = self.model.find_bar(bar);
        let (index, bar) = found.ok_or_else(|| Error::input(format!("there is no bar with the id {bar}")))?;
        if self.solver.bar(&self.model.islands, index, bar).is_loose {
            let piece = self.debris.wreckage.find_bar(self.model.islands[index].bar_ids.get(bar));
            self.with_debris(Workers::Serial, |debris, stage| piece.map(|piece| debris.cut(piece, stage)));
            return Ok(());
        }
        let (islands, mut breaks) = (&self.model.islands, Vec::new());
        self.solver.edit(islands, index, &mut |state| {
            breaks = solver::cut(&islands[index], state, bar, self.ticks, Reason::CUT);
            !breaks.is_empty()
        });
        self.count_breaks(breaks.len());
        self.pending_breaks.append(&mut breaks);
        self.release_loose([index]);
        Ok(())
    }

    /// Strikes a place, as a blast would. Points and bodies there gain `speed` m/s away from it, and those further off
    /// gain less, down to nothing at `radius` metres. What that overloads breaks in the next ticks.
    ///
    /// The speed may be up to 1,000 m/s, and a negative one pulls inward.
    ///
    /// ```
    /// use tornado_sim::{Scene, World};
    ///
    /// let mut world = World::new(&Scene::open("town")?)?;
    /// world.strike([0.0, 2.0, 0.0], 15.0, 120.0)?;
    /// world.step();
    /// assert!(!world.breaks().is_empty());
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn strike(&mut self, place: [f64; 3], radius: f64, speed: f64) -> Result<()> {
        self.command(Command::Act(Action::Strike(Strike { at: place, radius, speed })))
    }

    pub(super) fn strike_now(&mut self, &Strike { at, radius, speed }: &Strike) {
        let centre = DVec3::from(at);
        let velocity_at = |at: DVec3| {
            let share = 1.0 - at.distance(centre) / radius;
            (share > 0.0).then(|| ((at - centre).normalize_or(DVec3::Y) * (speed * share)).as_vec3())
        };
        if self.has_debris() {
            self.with_debris(Workers::Serial, |debris, stage| debris.strike(centre, radius, velocity_at, stage));
        }
        for index in self.islands_near(centre, radius) {
            let islands = &self.model.islands;
            self.solver.edit(islands, index, &mut |state| solver::strike(&islands[index], state, velocity_at));
        }
        self.bodies.strike(&self.scene, self.ticks, velocity_at);
    }

    /// Deals a blow of so many joules at a place, as a bullet or a hammer would. It breaks what is within `radius`
    /// metres, nearest first, for as long as its energy lasts, and throws that along `direction` with the rest.
    ///
    /// This needs [contacts](crate::Scene::has_contacts). Its breaks come with those of the next tick.
    ///
    /// ```
    /// use tornado_sim::{Scene, World};
    ///
    /// let house = "version = 2\nsolver.kind = 'physical'\nstructure = [{ kind = 'house' }]";
    /// let mut world = World::new(&Scene::from_toml(house)?)?;
    /// let (from, forward) = ([0.5, 0.7, -20.0], [0.0, 0.0, 1.0]);
    /// let wall = world.cast_ray(from, forward, 50.0, |_| true)?.unwrap();
    /// world.punch(wall.position, forward, 2000.0, 0.05)?;
    /// assert_eq!(world.fragments().next().unwrap().collider.id, wall.collider.id);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn punch(&mut self, place: [f64; 3], direction: [f64; 3], energy: f64, radius: f64) -> Result<()> {
        self.command(Command::Act(Action::Punch(Punch { at: place, direction, energy, radius })))
    }

    pub(super) fn punch_now(&mut self, &Punch { at, direction, energy, radius }: &Punch) {
        let direction = DVec3::from(direction).normalize().as_vec3();
        self.with_debris(Workers::Serial, |debris, stage| {
            debris.punch(at.into(), radius, direction, energy as f32, stage)
        });
    }

    /// At least those with a point within `radius` of `centre`, each once.
    fn islands_near(&self, centre: DVec3, radius: f64) -> Vec<usize> {
        let is_near = |bounds: Bounds| centre.clamp(bounds.low, bounds.high).distance(centre) <= radius;
        let chunks = (0..self.solver.chunks()).filter(|&chunk| self.solver.chunk_bounds(chunk).is_none_or(is_near));
        let mut near: Vec<usize> =
            chunks.flat_map(|chunk| self.solver.chunk(chunk).islands).map(|&index| index as usize).collect();
        near.sort_unstable();
        near.dedup();
        near
    }
}
