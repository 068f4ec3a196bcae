//! Finding each building a plot of its own.

use super::{
    kinds,
    occupancy::{Index, Occupancy},
    outline::{self, OrientedRect, Region},
    projected::{MapShape, guesses_at},
};
use crate::{
    import::geo::{GeoShape, LeftOut},
    support::polygon,
};
use glam::DVec2;

/// In m²: the least for an outline with no tag, for one that is called a building, and for a courtyard.
const LEAST_UNTAGGED: f64 = 9.0;
const LEAST_TAGGED: f64 = 4.0;
const LEAST_COURTYARD: f64 = 15.0;
/// In metres.
const NARROWEST: f64 = 1.5;
const LONGEST: f64 = 1500.0;
/// Walls this near to each other are one.
const TOUCHING: f64 = 0.4;
/// Within this, a building is another's neighbour.
const NEIGHBOURLY: f64 = 70.0;

pub(super) struct Plot<'a> {
    pub thing: &'a MapShape,
    pub region: Region,
    pub area: f64,
    pub oblong: OrientedRect,
}

/// What stands around a plot.
#[derive(Default)]
pub(super) struct Neighbours {
    pub count: usize,
    /// The way to the nearest one's middle.
    pub nearest: Option<DVec2>,
    /// Whether one that is half as large again is within a garden's length.
    pub has_larger: bool,
    /// The way along the longest wall that it shares.
    pub party_wall: Option<DVec2>,
}

#[derive(Default)]
pub(super) struct Plots<'a> {
    pub all: Vec<Plot<'a>>,
    index: Index,
}

type Fitted<T> = Result<T, &'static str>;

impl<'a> Plots<'a> {
    /// Where two overlap, the larger keeps its ground. Points come last, and make way.
    pub fn new(things: &[&'a MapShape], room: &Occupancy, left_out: &mut LeftOut) -> Self {
        let (points, outlines): (Vec<&MapShape>, Vec<&MapShape>) =
            things.iter().partition(|it| it.feature.shape == GeoShape::Point);
        let tidied =
            outlines.into_iter().filter_map(|thing| Plot::of_outline(thing).map_err(|cause| left_out.add(cause)).ok());
        let (mut wanted, mut plots) = (Vec::from_iter(tidied), Self::default());
        wanted.sort_by(|a, b| b.area.round().total_cmp(&a.area.round()));
        for plot in wanted {
            plots.trim(plot).map_or_else(|cause| left_out.add(cause), |plot| plots.add(plot));
        }
        for thing in points {
            plots.squeeze_in(thing, room).map_or_else(|cause| left_out.add(cause), |plot| plots.add(plot));
        }
        plots
    }

    fn add(&mut self, plot: Plot<'a>) {
        self.index.add(&plot.region[0]);
        self.all.push(plot);
    }

    fn near(&self, ring: &[DVec2], reach: f64) -> impl Iterator<Item = &Plot<'a>> + use<'_, 'a> {
        self.index.near(ring, reach).into_iter().map(|index| &self.all[index])
    }

    fn trim(&self, plot: Plot<'a>) -> Fitted<Plot<'a>> {
        let rest = outline::without(&plot.region, self.near(&plot.region[0], 0.0).map(|it| &it.region));
        match rest.into_iter().next().map(|region| (outline::area(&region) / plot.area, region)) {
            // Walls that are shared overlap by the rounding of their ends.
            Some((0.98.., _)) => Ok(plot),
            Some((0.4.., region)) => Plot::new(plot.thing, region),
            _ => Err("that lie on another building"),
        }
    }

    /// It faces the nearest street, and moves by up to 20 m if other points have taken its place.
    fn squeeze_in(&self, thing: &'a MapShape, room: &Occupancy) -> Fitted<Plot<'a>> {
        let at = thing.middle();
        if self
            .near(&[at], 0.0)
            .any(|it| it.thing.feature.shape == GeoShape::Polygon && outline::contains(&it.region, at))
        {
            return Err("that lie on another building");
        }
        let mut guess = guesses_at(at);
        let any_way = DVec2::new(guess.between(-1.0, 1.0), guess.between(-1.0, 1.0));
        let along = room.nearest_kerb(at, 60.0).map_or(any_way, |kerb| (kerb - at).perp()).normalize_or(DVec2::X);
        let oblong =
            OrientedRect { centre: at, along, size: kinds::usual_size(&thing.feature.tags) * guess.between(0.9, 1.1) };
        let mut steps =
            Vec::from_iter(itertools::iproduct!(-4..=4, -4..=4).map(|(x, y)| DVec2::new(x.into(), y.into()) * 5.0));
        steps.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let is_clear = |it: &OrientedRect| {
            let garden = vec![OrientedRect { size: it.size + 2.0, ..*it }.ring()];
            let rest = outline::without(&garden, self.near(&garden[0], 0.0).map(|it| &it.region));
            rest.first().is_some_and(|rest| outline::area(rest) > 0.999 * outline::area(&garden))
        };
        let moved = steps
            .into_iter()
            .filter(|step| step.length() <= 20.0)
            .map(|step| OrientedRect { centre: oblong.at(step), ..oblong });
        Plot::new(thing, vec![{ moved }.find(is_clear).ok_or("with no room between other points")?.ring()])
    }

    pub fn neighbours(&self, plot: &Plot) -> Neighbours {
        let others = |reach| self.near(&plot.region[0], reach).filter(|it| !std::ptr::eq(*it, plot));
        let ways = Vec::from_iter(others(NEIGHBOURLY).map(|it| it.oblong.centre - plot.oblong.centre));
        let is_shared = |&[from, to]: &[DVec2; 2]| {
            let touches = |it: &Plot| {
                polygon::edges(&it.region[0]).any(|edge| polygon::distance_to_edge(edge, from.midpoint(to)) < TOUCHING)
            };
            from.distance(to) > 3.0 && others(TOUCHING).any(touches)
        };
        let walls = polygon::edges(&plot.region[0]).filter(is_shared).map(|[from, to]| to - from);
        let by_length = |a: &DVec2, b: &DVec2| a.length_squared().total_cmp(&b.length_squared());
        Neighbours {
            count: ways.len(),
            nearest: ways.into_iter().min_by(by_length),
            has_larger: others(20.0).any(|it| it.area > 1.5 * plot.area),
            party_wall: walls.max_by(by_length).map(DVec2::normalize),
        }
    }
}

impl<'a> Plot<'a> {
    fn of_outline(thing: &'a MapShape) -> Fitted<Self> {
        let [low, high] = polygon::extremes(thing.rings.iter().flatten());
        if (high - low).max_element() > LONGEST {
            return Err("over 1.5 km long");
        } else if thing.feature.tags.is(&kinds::KEYS, "roof carport ruins collapsed demolished construction") {
            return Err("with no walls");
        }
        Self::new(thing, outline::mended(&thing.rings).into_iter().next().ok_or("with no area")?)
    }

    fn new(thing: &'a MapShape, mut region: Region) -> Fitted<Self> {
        let least = if thing.feature.tags.get("building").is_some() { LEAST_TAGGED } else { LEAST_UNTAGGED };
        region.retain(|ring| !(0.0..LEAST_COURTYARD).contains(&polygon::area(ring)));
        if outline::area(&region) < least {
            return Err("too small for a building");
        }
        let tidy = |(index, ring): (usize, &Vec<DVec2>)| match index {
            0 => outline::tidied(ring),
            _ => outline::tidied(&Vec::from_iter(ring.iter().rev().copied())),
        };
        let tidied = outline::mended(&Vec::from_iter(region.iter().enumerate().map(tidy)));
        let region = tidied.into_iter().next().ok_or("too small for a building")?;
        let (area, oblong) = (outline::area(&region), OrientedRect::around(&region[0]));
        if area / oblong.size.x < NARROWEST {
            return Err("too small for a building");
        }
        Ok(Self { thing, region, area, oblong })
    }
}
