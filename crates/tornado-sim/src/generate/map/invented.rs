//! A town that is nowhere, drawn as a map would have it: a grid of streets with a centre, a river, a wood and farms.

use super::outline::OrientedRect;
use crate::{
    import::geo::{Feature, GeoShape, Layer, Tags},
    scene::LatLon,
    support::random::Random,
};
use glam::DVec2;

/// In metres: from one street to the next each way, and a plot's frontage.
const BLOCK: DVec2 = DVec2::new(132.0, 84.0);
const PLOT: f64 = 22.0;
const NAMES: [&str; 8] = ["Main", "Oak", "Mill", "Church", "Elm", "School", "Maple", "Station"];

struct TownDrawer {
    layer: Layer,
    origin: LatLon,
    random: Random,
    /// From the middle to a corner.
    half: DVec2,
}

pub(super) fn town(blocks: u32, origin: LatLon) -> Layer {
    let half = BLOCK * f64::from(blocks) / 2.0;
    let mut it = TownDrawer { layer: Layer::default(), origin, random: Random::new(blocks.into()), half };
    it.streets(blocks);
    for (column, row) in itertools::iproduct!(0..blocks, 0..blocks) {
        let middle = BLOCK * (DVec2::new(column.into(), row.into()) + 0.5) - half;
        match (column, row) {
            _ if blocks > 1 && (column, row) == (blocks / 2, blocks / 2) => it.centre(middle),
            _ if blocks > 2 && (column, row) == (0, blocks - 1) => it.trailer_park(middle),
            _ => it.houses(middle),
        }
    }
    it.countryside();
    it.layer
}

impl TownDrawer {
    /// Everything is bent a little, as streets follow a river.
    fn add(&mut self, shape: GeoShape, places: impl IntoIterator<Item = DVec2>, tags: &[(&str, &str)]) {
        let degrees = |at: DVec2| self.origin.unproject([at.x, at.y + 14.0 * libm::sin(at.x / 110.0)]).to_xy();
        let (number, rings) = (self.layer.features.len() as u64, vec![places.into_iter().map(degrees).collect()]);
        self.layer.features.push(Feature { number, tags: Tags::from_iter(tags.iter().copied()).into(), shape, rings });
    }

    fn line(&mut self, [from, to]: [DVec2; 2], tags: &[(&str, &str)]) {
        let steps = (from.distance(to) / 12.0).ceil();
        self.add(GeoShape::Line, (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)), tags);
    }

    /// Its walls stay square, and turn with the street.
    fn building(&mut self, centre: DVec2, corners: &[DVec2], tags: &[(&str, &str)]) {
        let along = DVec2::new(1.0, 14.0 / 110.0 * libm::cos(centre.x / 110.0)).normalize();
        let unbent = |own: &DVec2| {
            let at = centre + along.rotate(*own);
            at.with_y(at.y + 14.0 * (libm::sin(centre.x / 110.0) - libm::sin(at.x / 110.0)))
        };
        self.add(GeoShape::Polygon, corners.iter().map(unbent), tags);
    }

    fn oblong(&mut self, centre: DVec2, size: [f64; 2], tags: &[(&str, &str)]) {
        self.building(centre, &OrientedRect { centre: DVec2::ZERO, along: DVec2::X, size: size.into() }.ring(), tags);
    }

    fn streets(&mut self, blocks: u32) {
        for index in 0..=blocks {
            let (at, from_main) = (BLOCK * f64::from(index) - self.half, index.abs_diff(blocks / 2));
            let (kind, beyond) = if from_main == 0 { ("tertiary", 400.0) } else { ("residential", 3.0) };
            let name = NAMES[(2 * from_main - u32::from(index > blocks / 2)) as usize % NAMES.len()];
            let [street, avenue] = ["Street", "Avenue"].map(|it| format!("{name} {it}"));
            let ends = [-1.0, 1.0].map(|side| DVec2::new(side * (self.half.x + beyond), at.y));
            self.line(ends, &[("highway", kind), ("name", &street), ("sidewalk", "both")]);
            let ends = [-1.0, 1.0].map(|side| DVec2::new(at.x, side * (self.half.y + beyond)));
            self.line(ends, &[("highway", kind), ("name", &avenue)]);
        }
    }

    fn houses(&mut self, middle: DVec2) {
        for (plot, side) in itertools::iproduct!(-2..=2, [-1.0, 1.0]) {
            let [x, z, wing, setback] =
                [[5.5, 7.5], [3.8, 4.6], [0.0, 4.0], [24.0, 26.5]].map(|[low, high]| self.random.between(low, high));
            let at = middle + DVec2::new(f64::from(plot) * PLOT, side * setback);
            let ell = [[-x, z], [x, z], [x, -z - wing], [x - 5.0, -z - wing], [x - 5.0, -z], [-x, -z]];
            let corners = if wing > 2.0 { ell.into() } else { vec![[-x, z], [x, z], [x, -z], [-x, -z]] };
            self.building(
                at,
                &Vec::from_iter(corners.into_iter().map(|[x, z]| DVec2::new(x, side * z))),
                &[("building", "house")],
            );
            match self.random.below(6) {
                0 => self.oblong(at + DVec2::new(-6.0, -side * 16.0), [6.2, 6.0], &[("building", "garage")]),
                1 => self.oblong(at + DVec2::new(-5.0, -side * 18.0), [3.6, 2.8], &[("building", "shed")]),
                _ => {}
            }
        }
    }

    fn centre(&mut self, middle: DVec2) {
        for shop in 0..4 {
            let at = middle + DVec2::new(f64::from(shop) * 19.0 - 44.0, -26.0);
            self.oblong(
                at,
                [17.0, 15.0],
                &[("building", "retail"), ("building:levels", ["1", "2"][shop as usize % 2])],
            );
        }
        self.oblong(
            middle + DVec2::new(42.0, -23.0),
            [24.0, 20.0],
            &[("building", "apartments"), ("building:levels", "6")],
        );
        self.oblong(middle + DVec2::new(-16.0, -5.0), [74.0, 18.0], &[("amenity", "parking")]);
        self.oblong(
            middle + DVec2::new(30.0, 22.0),
            [44.0, 16.0],
            &[("building", "school"), ("building:material", "brick")],
        );
        for home in 0..6 {
            self.oblong(middle + DVec2::new(f64::from(home) * 6.5 - 48.0, 26.0), [6.5, 10.0], &[("building", "house")]);
        }
    }

    fn trailer_park(&mut self, middle: DVec2) {
        for (plot, side) in itertools::iproduct!(-4..=4, [-1.0, 1.0]) {
            self.oblong(
                middle + DVec2::new(f64::from(plot) * 12.5, side * 22.0),
                [4.3, 18.0],
                &[("building", "static_caravan")],
            );
        }
    }

    fn countryside(&mut self) {
        let (DVec2 { x, y: z }, along) = (self.half, |step: i32| f64::from(step) * 20.0);
        let steps = (x / 20.0) as i32 + 20;
        let bank = |aside: f64| {
            (-steps..=steps)
                .map(move |step| DVec2::new(along(step), z + aside + 9.0 * libm::sin(along(step) / 47.0 + aside)))
        };
        self.add(
            GeoShape::Polygon,
            bank(35.0).chain(bank(72.0).rev()),
            &[("natural", "water"), ("name", "Mill River")],
        );
        let wood = [[-x - 25.0, -z], [-x - 110.0, 20.0 - z], [-x - 130.0, -30.0], [-x - 30.0, -45.0]];
        self.add(GeoShape::Polygon, wood.map(DVec2::from), &[("natural", "wood")]);
        for farm in [DVec2::new(x + 70.0, -30.0), DVec2::new(0.3 * x + 30.0, -z - 70.0)] {
            self.oblong(farm, [13.0, 9.0], &[("building", "farm"), ("building:levels", "2")]);
            self.oblong(farm + DVec2::new(30.0, -18.0), [20.0, 11.0], &[("building", "barn")]);
        }
    }
}
