//! Where the tornadoes have been. A scene's keys can steer, resize, add and remove them, so this is noted as they go.

use std::collections::VecDeque;

use glam::DVec3;
use tornado_sim::{FunnelView, World};

/// Trails are smooth when they are noted this often.
pub const TICKS: u64 = 10;
/// Only the last hour is kept.
const MAX_MARKS: usize = 18_000;
/// A tornado that is this near to where one was last seen is that one, in metres.
const SAME_PLACE: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Mark {
    pub seconds: f64,
    pub at: [f64; 3],
    pub reach: f64,
}

#[derive(Default)]
pub struct Trails {
    /// By tornado. None is empty.
    current: Vec<VecDeque<Mark>>,
    ended: Vec<VecDeque<Mark>>,
}

impl Trails {
    pub fn record(&mut self, world: &World) {
        let funnels: Vec<_> = world.funnels().collect();
        if funnels.len() != self.current.len() {
            self.match_up(&funnels);
        }
        for (trail, funnel) in self.current.iter_mut().zip(funnels) {
            if trail.len() == MAX_MARKS {
                trail.pop_front();
            }
            trail.push_back(Mark { seconds: world.seconds(), at: funnel.position, reach: funnel.reach });
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &VecDeque<Mark>> {
        self.ended.iter().chain(&self.current)
    }

    /// Removing a tornado renumbers the later ones.
    fn match_up(&mut self, funnels: &[FunnelView]) {
        let mut earlier = std::mem::take(&mut self.current);
        for funnel in funnels {
            let is_near = |last: &Mark| DVec3::from(last.at).distance(funnel.position.into()) < SAME_PLACE;
            let own = earlier.iter().position(|trail| trail.back().is_some_and(is_near));
            self.current.push(own.map(|index| earlier.remove(index)).unwrap_or_default());
        }
        self.ended.append(&mut earlier);
    }
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;

    #[test]
    fn a_trail_stays_with_its_tornado_when_another_is_removed() {
        let still = |x| format!("[[tornado]]\npath = {{ kind = 'still', centre = [{x}, 0] }}\n");
        let mut world =
            World::new(&Scene::from_toml(&format!("version = 1\n{}{}", still(0), still(90))).unwrap()).unwrap();
        let mut trails = Trails::default();
        trails.record(&world);
        world.remove_tornado(0).unwrap();
        trails.record(&world);
        let places: Vec<Vec<_>> = trails.all().map(|trail| trail.iter().map(|mark| mark.at[0]).collect()).collect();
        assert_eq!(places, [vec![0.0], vec![90.0, 90.0]]);
    }
}
