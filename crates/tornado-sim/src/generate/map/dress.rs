//! What maps leave out and towns have: drives, cars, garden trees, fences and poles.

use super::{
    Item, PlannedObject, Planner, buildings::FRONTAGE, class::Class, outline::OrientedRect, projected::guesses_at,
    scenery::tree,
};
use crate::{
    assemble::garage_door,
    generate::{buildings::pick, street::subdivided},
    import::geo::Tags,
    model::{Building, FeatureKind},
    scene::{CarBody, Fence, Paving},
    support::random::Random,
};
use glam::DVec2;

/// In metres.
const DRIVE: f64 = 3.0;
const CAR: DVec2 = DVec2::new(5.6, 2.4);
const BETWEEN_POLES: f64 = 42.0;

impl Planner<'_> {
    pub fn dress(&mut self) {
        let is_home = |it: &&Item| {
            it.feature.as_ref().is_some_and(|it| matches!(it.kind, FeatureKind::House | FeatureKind::MobileHome))
        };
        let homes = Vec::from_iter(self.items.iter().filter(is_home).filter_map(|item| match &item.work {
            PlannedObject::Building(building, axes) => Some((building.clone(), *axes)),
            _ => None,
        }));
        homes.iter().for_each(|(building, axes)| self.park(building, *axes, &mut guesses_at(axes.centre).stream(1)));
        if !self.things.iter().any(|it| matches!(it.class, Class::Pole | Class::MinorLine)) {
            self.line_streets();
        }
        homes.iter().for_each(|&(_, axes)| self.garden(axes, &mut guesses_at(axes.centre).stream(2)));
    }

    /// A drive runs from the garage door, or else from beside the house.
    fn park(&mut self, building: &Building, axes: OrientedRect, guess: &mut Random) {
        let (ahead, [left, right]) = (axes.along.perp(), garage_door(building));
        let beside = DVec2::new((axes.size.x + DRIVE) / 2.0 + 0.4, axes.size.y / 2.0 - CAR.x);
        let starts =
            building.has_garage.then(|| left.midpoint(right)).into_iter().chain([beside, beside.with_x(-beside.x)]);
        for start in starts.map(|own| axes.at(own)) {
            let kerb = self
                .room
                .nearest_kerb(start, FRONTAGE)
                .map(|kerb| kerb - start)
                .filter(|way| way.dot(ahead) > 0.9 * way.length());
            let end = start + ahead * kerb.map_or(CAR.x + 1.0, |way| way.length_squared() / way.dot(ahead) + 0.5);
            if !subdivided(&[start + ahead * 1.5, end], 1.0).into_iter().all(|at| self.room.is_open(at, 1.3)) {
                continue;
            }
            let car = OrientedRect { centre: start + ahead * (CAR.x / 2.0 + 0.5), along: ahead, size: CAR };
            if guess.below(5) < 3 && start.distance(end) > CAR.x + 0.8 {
                let body = pick(&[CarBody::Sedan, CarBody::Sedan, CarBody::Minivan, CarBody::Pickup], guess);
                self.items.push(PlannedObject::Car(body, car).into());
                self.room.take(vec![car.ring()]);
            }
            self.room.take_line(&[start, end], DRIVE, false, true);
            self.items.extend(kerb.map(|_| PlannedObject::Street(vec![start, end], DRIVE, Paving::Concrete).into()));
            return;
        }
    }

    fn garden(&mut self, axes: OrientedRect, guess: &mut Random) {
        let [x, z] = (axes.size / 2.0 + DVec2::new(2.0, guess.between(6.0, 10.0))).into();
        let fence = [[-x, 4.0 - z], [-x, -z], [x, -z], [x, 4.0 - z]].map(|own| axes.at(own.into()));
        if guess.below(4) == 0 && subdivided(&fence, 1.0).into_iter().all(|at| self.room.is_free(at, 0.8)) {
            self.room.take_line(&fence, 0.2, false, false);
            self.items.push(PlannedObject::Fence(fence.into(), Fence::default().height).into());
        }
        for side in [1.0, -1.0, -1.0] {
            let own = DVec2::new(guess.between(-1.3, 1.3) * x, side * (axes.size.y / 2.0 + guess.between(4.5, 14.0)));
            if guess.below(2) == 0 && self.room.is_free(axes.at(own), 3.0) {
                self.room
                    .take(vec![OrientedRect { centre: axes.at(own), along: DVec2::X, size: DVec2::splat(4.0) }.ring()]);
                self.items.push(PlannedObject::Trees(vec![tree(&Tags::default(), axes.at(own), [8.0, 16.0])]).into());
            }
        }
    }

    fn line_streets(&mut self) {
        let streets = Vec::from_iter(self.items.iter().filter_map(|item| match (&item.work, &item.feature) {
            (PlannedObject::Street(line, width, _), Some(it)) if it.kind == FeatureKind::Street && *width < 8.0 => {
                Some((subdivided(line, 2.0), *width))
            }
            _ => None,
        }));
        for (line, width) in streets {
            let (mut run, mut gone) = (Vec::new(), BETWEEN_POLES);
            for step in line.windows(2) {
                let at = step[1] + (step[1] - step[0]).normalize().perp() * (width / 2.0 + 0.9);
                gone += step[0].distance(step[1]);
                if gone >= BETWEEN_POLES && self.room.is_free(at, 0.5) {
                    if gone > 2.0 * BETWEEN_POLES {
                        self.add_poles(std::mem::take(&mut run));
                    }
                    self.room.take(vec![OrientedRect { centre: at, along: DVec2::X, size: DVec2::splat(4.0) }.ring()]);
                    run.push(at);
                    gone = 0.0;
                }
            }
            self.add_poles(run);
        }
    }

    fn add_poles(&mut self, places: Vec<DVec2>) {
        self.items.extend(
            (places.len() > 1).then(|| PlannedObject::Poles(places.into_iter().map(|at| (at, None)).collect()).into()),
        );
    }
}
