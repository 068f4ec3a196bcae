//! Following the load on one thing through time.

use super::{BuildingDamage, BuildingId, World};
use crate::{
    Error, Result,
    solver::verlet_force,
    support::text::{quoted, suggest},
};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// A hint is chosen from no more names than this.
const MOST_HINTS: usize = 2000;

/// Something whose load is to be read, tick after tick. It holds no state, and lasts as long as its bars' ids do.
#[derive(Clone, Debug, PartialEq)]
pub struct Meter(MeterTarget);

#[derive(Clone, Debug, PartialEq)]
enum MeterTarget {
    Bar(u32),
    Roof(MeteredBuilding),
    /// The most loaded of the building's bars that have a name, or else of them all.
    Worst(MeteredBuilding, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
struct MeteredBuilding {
    bars: Range<u32>,
    /// Where its wind is read.
    top: [f64; 3],
}

/// What a [`Meter`] shows. Forces are in newtons.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeterReading {
    /// Tension, and a roof's uplift, are positive.
    pub force: f32,
    /// The force as a share of what breaks it. A roof is loaded unevenly, and this is for its most loaded stretch.
    pub load: f32,
    /// The pull and the push that break a bar or a roof, while it holds. Several bars together have none.
    pub strength: Option<[f32; 2]>,
    /// How much of a roof's strength is its own weight.
    pub weight: Option<f32>,
    /// The wind's speed at a bar's first place, or at the top of a building, in m/s.
    pub wind_speed: f32,
}

impl Meter {
    /// For the bar with this id.
    pub fn of_bar(id: u32) -> Self {
        Self(MeterTarget::Bar(id))
    }

    /// Whether it reads this bar, or what this bar belongs to.
    #[doc(hidden)]
    pub fn covers(&self, world: &World, bar: u32) -> bool {
        match &self.0 {
            MeterTarget::Bar(own) => *own == bar,
            MeterTarget::Roof(site) => {
                site.bars.contains(&bar) && matches!(world.bar_name(bar), Some("truss" | "roof-joint"))
            }
            MeterTarget::Worst(site, name) => {
                site.bars.contains(&bar) && name.as_deref().is_none_or(|name| world.bar_name(bar) == Some(name))
            }
        }
    }
}

impl World {
    /// Finds what a name stands for, whatever its case. That is, in this order:
    ///
    /// - a [bar's name](World::bar_name). Of several that share one, such as `leg`, the most loaded is read each time;
    /// - `roof`, for the uplift on a whole roof;
    /// - a building's id, name or kind, for its most loaded connection;
    /// - a bar's number.
    ///
    /// A part is that of the first building that has one, unless it follows a building and a slash, as in `number 12/roof`.
    ///
    /// ```
    /// use tornado_sim::{Scene, World};
    ///
    /// let mut world = World::new(&Scene::open("cottage")?)?;
    /// let roof = world.meter("roof")?;
    /// world.run(100);
    /// let reading = world.read_meter(&roof);
    /// assert!(reading.force > 0.0 && reading.force < reading.strength.unwrap()[0]);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn meter(&self, name: &str) -> Result<Meter> {
        let (all, name) = (self.damage(), name.trim());
        // Buildings of one kind have the same parts, but each table has names of its own.
        let is_new = |(place, it): &(usize, &BuildingDamage)| {
            it.kind == crate::BuildingKind::Structure
                || all.iter().position(|other| other.kind == it.kind) == Some(*place)
        };
        let distinct = Vec::from_iter(all.iter().enumerate().filter(is_new).map(|(_, it)| it));
        let building = |name: &str| all.iter().find(|it| names_of(it).any(|own| is_same(&own, name)));
        let in_building = |(slash, _)| self.find_part(building(&name[..slash])?, &name[slash + 1..]);
        let found = (distinct.iter().find_map(|it| self.find_part(it, name)))
            .or_else(|| Some(MeterTarget::Worst(self.site(building(name)?), None)))
            .or_else(|| name.match_indices('/').find_map(in_building))
            .or_else(|| Some(MeterTarget::Bar(self.bar(name.parse().ok()?)?.id)));
        found
            .map(Meter)
            .ok_or_else(|| Error::input(format!("nothing is called {}; {}", quoted(name), self.hint(name, &distinct))))
    }

    /// For the most loaded connection of a building, if there is such a building.
    #[doc(hidden)]
    pub fn meter_of_building(&self, BuildingId(first): BuildingId) -> Option<Meter> {
        self.damage().iter().find(|it| it.bars.start == first).map(|it| Meter(MeterTarget::Worst(self.site(it), None)))
    }

    /// What a meter shows now. One whose structure has been removed shows nothing but the wind.
    pub fn read_meter(&self, meter: &Meter) -> MeterReading {
        let (reading, place) = match &meter.0 {
            MeterTarget::Bar(id) => return self.read_bar(*id).unwrap_or_default(),
            MeterTarget::Roof(site) => (self.read_roof(site), site.top),
            MeterTarget::Worst(site, _) => {
                let loads = self.loads_of(site.bars.clone()).loads.into_iter().filter(|it| meter.covers(self, it.bar));
                let worst = loads.max_by(|a, b| a.share.total_cmp(&b.share));
                (worst.map(|it| MeterReading { force: it.force, load: it.share, ..MeterReading::default() }), site.top)
            }
        };
        MeterReading { wind_speed: self.wind_speed(place), ..reading.unwrap_or_default() }
    }

    fn read_roof(&self, site: &MeteredBuilding) -> Option<MeterReading> {
        let loads = self.loads_of(site.bars.clone());
        let uplift = loads.roof?;
        let strength = Some([uplift.weight + uplift.fastening, f32::INFINITY]);
        Some(MeterReading {
            force: uplift.force,
            load: loads.roof_share,
            strength,
            weight: Some(uplift.weight),
            wind_speed: 0.0,
        })
    }

    fn read_bar(&self, id: u32) -> Option<MeterReading> {
        let bar = self.bar(id)?;
        let of_stretch = || {
            let ([a, b], (place, own)) = (bar.ends.map(DVec3::from), self.model.find_bar(id)?);
            Some(verlet_force(a.distance(b) as f32 - self.model.islands[place].rest[own]))
        };
        let strength = bar.strength.unwrap_or([verlet_force(self.scene.solver.break_stretch as f32); 2]);
        Some(MeterReading {
            force: bar.force.or_else(of_stretch).unwrap_or(0.0),
            load: bar.load,
            strength: (bar.split == [false; 2]).then_some(strength),
            weight: None,
            wind_speed: self.wind_speed(DVec3::from(bar.start[0]).midpoint(bar.start[1].into()).into()),
        })
    }

    fn wind_speed(&self, place: [f64; 3]) -> f32 {
        let mut velocity = [[0.0; 3]];
        self.wind_velocity_at(&[place], &mut velocity).map_or(0.0, |()| Vec3::from(velocity[0]).length())
    }

    fn site(&self, building: &BuildingDamage) -> MeteredBuilding {
        let [x, z] = building.position;
        MeteredBuilding { bars: building.bars.clone(), top: [x, self.ground_height([x, z]) + building.size[1], z] }
    }

    fn find_part(&self, building: &BuildingDamage, name: &str) -> Option<MeterTarget> {
        let names = || building.bars.clone().filter_map(|id| Some((id, self.bar_name(id)?)));
        let found = names().find(|&(_, own)| own == name).or_else(|| names().find(|&(_, own)| is_same(own, name)));
        match found {
            Some((id, own)) if names().filter(|other| other.1 == own).nth(1).is_none() => Some(MeterTarget::Bar(id)),
            Some((_, own)) => Some(MeterTarget::Worst(self.site(building), Some(own.into()))),
            None => {
                (is_same(name, "roof") && building.roof_gone.is_some()).then(|| MeterTarget::Roof(self.site(building)))
            }
        }
    }

    fn hint(&self, name: &str, buildings: &[&BuildingDamage]) -> String {
        let parts =
            buildings.iter().flat_map(|it| it.bars.clone()).filter_map(|id| self.bar_name(id)).map(String::from);
        let roof = buildings.iter().any(|it| it.roof_gone.is_some()).then(|| "roof".into());
        let all = roof.into_iter().chain(buildings.iter().flat_map(|it| names_of(it))).chain(parts);
        let known = Vec::from_iter(itertools::Itertools::unique(all).take(MOST_HINTS));
        match Vec::from_iter(known.iter().map(String::as_str)) {
            known if known.is_empty() => "give the number of a bar".into(),
            known if crate::support::text::nearest(name, known.iter().copied()).is_some() => suggest(name, &known),
            known => suggest(name, &known[..known.len().min(20)]),
        }
    }
}

fn names_of(building: &BuildingDamage) -> impl Iterator<Item = String> {
    [building.id.clone(), building.name.clone(), Some(building.kind.to_string())].into_iter().flatten()
}

fn is_same(name: &str, typed: &str) -> bool {
    name.chars().flat_map(char::to_lowercase).eq(typed.trim().chars().flat_map(char::to_lowercase))
}
