//! A tornado's path over the ground.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    f64::consts::{PI, TAU},
    path::PathBuf,
};

/// Where a tornado goes. Each kind reads only its own keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Path {
    /// The path's shape.
    pub kind: PathKind,
    /// The middle of a curve, or the place of a still tornado. Waypoints are measured from it.
    #[schemars(extend("x-unit" = "m"))]
    pub centre: [f64; 2],
    /// Half the width of a curve.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m", "x-usual" = [0, 100]))]
    pub size: f64,
    /// The time for one round of a curve.
    #[schemars(range(min = 0.1, max = 1e7), extend("x-unit" = "s", "x-usual" = [5, 120]))]
    pub period: f64,
    /// How many times a `lissajous` path swings along z for each swing along x.
    #[schemars(range(min = -1000, max = 1000), extend("x-usual" = [0, 5]))]
    pub ratio: f64,
    /// The places that a `waypoints` path visits.
    #[schemars(length(max = 100_000), extend("x-unit" = "m"))]
    pub points: Vec<[f64; 2]>,
    /// The steady speed of a `waypoints` path. A `track` has its own by default, and `across` has 15 m/s.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m/s", "x-usual" = [0, 30]))]
    pub speed: f64,
    /// Whether a `waypoints` path goes back to its first point and round again. If not, it stays at its last.
    #[serde(rename = "loop")]
    pub looped: bool,
    /// When the tornado sets off. Until then it waits at the beginning; a negative time starts it part of the way along.
    #[schemars(range(min = -1e9, max = 1e9), extend("x-unit" = "s"))]
    pub start: f64,
    /// The file that a `track` is in: the SPC's or Storm Events' CSV, KML, KMZ, GeoJSON or a shapefile.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "PathBuf", extend("x-since" = 2))]
    pub file: Option<PathBuf>,
    /// A `track`'s number or name, as `tornado tracks` lists it. A file of one needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-since" = 2, "x-or" = "integer"))]
    pub id: Option<String>,
    /// Whether to move a `track` so that its middle is in the middle of the town. By default it stays where it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub here: Option<bool>,
    /// Whether to skip ahead along a `track`, to where it nears the town. By default it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub skip: Option<bool>,
}

/// The shape of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PathKind {
    /// A closed figure of eight.
    FigureEight,
    /// A curve that wanders over a square and never closes.
    Lissajous,
    /// Straight lines through a list of places.
    Waypoints,
    /// One place.
    Still,
    /// That of a recorded tornado, from a `file`. A world has it as waypoints.
    #[schemars(extend("x-since" = 2))]
    Track,
    /// A straight line through the middle of the town. A world has it as waypoints.
    #[schemars(extend("x-since" = 2))]
    Across,
}

impl Default for Path {
    fn default() -> Self {
        Self {
            kind: PathKind::FigureEight,
            centre: [0.0; 2],
            size: 30.0,
            period: 12.0 * PI,
            ratio: 1.618,
            points: Vec::new(),
            speed: 5.0,
            looped: false,
            start: 0.0,
            file: None,
            id: None,
            here: None,
            skip: None,
        }
    }
}

impl Path {
    /// Where the tornado is, as `[x, z]`, this many seconds after the start.
    pub fn position(&self, seconds: f64) -> [f64; 2] {
        self.position_by(seconds, |distance| self.along_waypoints(distance))
    }

    /// In metres: from its first waypoint to its last, or of one round of a loop or a curve.
    pub fn length(&self) -> f64 {
        if self.kind == PathKind::Waypoints {
            return (0..self.legs()).map(|index| self.leg_length(index)).sum();
        }
        super::length_of(&Vec::from_iter(
            (0..=2000).map(|step| self.position(self.start + self.period * f64::from(step) / 2000.0)),
        ))
    }

    /// Whether it is yet to be turned into waypoints, which building a world does.
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self.kind, PathKind::Track | PathKind::Across)
    }

    /// The key at fault and the cause, if it leads nowhere.
    pub(in crate::scene) fn fault(&self, version: u32) -> Option<(&'static str, &'static str)> {
        match self.kind {
            _ if self.is_pending() && version < 2 => {
                Some(("kind", "this kind needs `version = 2` at the top of the scene"))
            }
            PathKind::Waypoints if self.points.is_empty() => {
                Some(("points", "a path of waypoints needs at least one, as in `points = [[0, 0], [50, 0]]`"))
            }
            PathKind::Track if self.file.is_none() => {
                Some(("file", "a track needs one, as in `file = \"2020_torn.csv\"`"))
            }
            _ => None,
        }
    }

    /// Like [`Path::position`], without measuring the path again. `route` must be of these points.
    pub(crate) fn position_on(&self, route: &Route, seconds: f64) -> [f64; 2] {
        self.position_by(seconds, |distance| route.along(self, distance))
    }

    fn position_by(&self, seconds: f64, along_waypoints: impl FnOnce(f64) -> DVec2) -> [f64; 2] {
        let seconds = (seconds - self.start).max(0.0);
        let angle = TAU * seconds / self.period;
        let curve = |ratio: f64| DVec2::new(libm::cos(angle), libm::sin(ratio * angle)) * self.size;
        let offset = match self.kind {
            PathKind::FigureEight => curve(2.0),
            PathKind::Lissajous => curve(self.ratio),
            PathKind::Waypoints => along_waypoints(self.speed * seconds),
            PathKind::Still | PathKind::Track | PathKind::Across => DVec2::ZERO,
        };
        (DVec2::from(self.centre) + offset).into()
    }

    /// The place around which a funnel's cubes start.
    pub(crate) fn home(&self) -> DVec2 {
        if self.kind == PathKind::Waypoints { self.position(0.0) } else { self.centre }.into()
    }

    /// Whether this kind of path reads the number called `key`.
    pub(in crate::scene) fn reads(&self, key: &str) -> bool {
        match self.kind {
            PathKind::FigureEight => matches!(key, "size" | "period"),
            PathKind::Lissajous => matches!(key, "size" | "period" | "ratio"),
            PathKind::Waypoints => key == "speed",
            PathKind::Still | PathKind::Track | PathKind::Across => false,
        }
    }

    /// The ends of a leg. The one after the last point closes the loop.
    fn leg(&self, index: usize) -> [DVec2; 2] {
        [index, (index + 1) % self.points.len()].map(|stop| self.points[stop].into())
    }

    fn leg_length(&self, index: usize) -> f64 {
        let [from, to] = self.leg(index);
        from.distance(to)
    }

    fn legs(&self) -> usize {
        self.points.len().saturating_sub(usize::from(!self.looped))
    }

    fn along_waypoints(&self, distance: f64) -> DVec2 {
        let lengths = || (0..self.legs()).map(|index| self.leg_length(index));
        let round = if self.looped { lengths().sum() } else { 0.0 };
        self.walk(lengths().enumerate(), if round > 0.0 { distance % round } else { distance })
    }

    /// Goes `distance` along these legs, each given by its number and length, and stops at the path's end.
    fn walk(&self, legs: impl Iterator<Item = (usize, f64)>, mut distance: f64) -> DVec2 {
        for (index, length) in legs {
            if distance < length {
                let [from, to] = self.leg(index);
                return from + (to - from) * (distance / length).max(0.0);
            }
            distance -= length;
        }
        if self.looped { self.points.first() } else { self.points.last() }.map_or(DVec2::ZERO, |&at| at.into())
    }
}

/// The measured legs of a path's waypoints, without the one that closes a loop.
#[derive(Clone)]
pub(crate) struct Route {
    lengths: Vec<f64>,
    /// How far along each leg ends.
    ends: Vec<f64>,
    /// Whether to search `ends`. Version 1 subtracts each leg in turn, which rounds differently.
    is_searched: bool,
}

impl Route {
    pub fn new(path: &Path, is_searched: bool) -> Self {
        let mut route = Self { lengths: Vec::new(), ends: Vec::new(), is_searched };
        route.measure(path);
        route
    }

    /// Forgets the legs that a change to this point affects, until [`Route::measure`].
    pub fn forget_from(&mut self, point: usize) {
        self.lengths.truncate(point.saturating_sub(1));
        self.ends.truncate(self.lengths.len());
    }

    pub fn measure(&mut self, path: &Path) {
        for index in self.lengths.len()..path.points.len().saturating_sub(1) {
            self.lengths.push(path.leg_length(index));
            self.ends.push(self.start_of(index) + self.lengths[index]);
        }
    }

    fn start_of(&self, leg: usize) -> f64 {
        leg.checked_sub(1).map_or(0.0, |before| self.ends[before])
    }

    fn along(&self, path: &Path, distance: f64) -> DVec2 {
        let open = self.lengths.len();
        let closing = (open < path.legs()).then(|| path.leg_length(open));
        let round = self.start_of(open) + closing.unwrap_or(0.0);
        let distance = if path.looped && round > 0.0 { distance % round } else { distance };
        // Well past the end, no rounding can matter.
        let may_search = self.is_searched || distance > round * (1.0 + 1e-6);
        let first = if may_search { self.ends.partition_point(|&end| end <= distance) } else { 0 };
        path.walk((first..).zip(self.lengths[first..].iter().copied().chain(closing)), distance - self.start_of(first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waypoints(points: &[[f64; 2]], looped: bool) -> Path {
        Path { kind: PathKind::Waypoints, points: points.to_vec(), speed: 2.0, looped, ..Path::default() }
    }

    #[test]
    fn a_figure_of_eight_crosses_its_centre_and_closes() {
        let path = Path { centre: [5.0, -7.0], period: 8.0, ..Path::default() };
        for (seconds, wanted) in [(0.0, [35.0, -7.0]), (1.0, [26.2132, 23.0]), (2.0, [5.0, -7.0]), (8.0, [35.0, -7.0])]
        {
            assert!(DVec2::from(path.position(seconds)).distance(wanted.into()) < 1e-3, "at {seconds} s");
        }
    }

    #[test]
    fn waypoints_are_walked_at_a_steady_speed_even_when_repeated() {
        let points = [[0.0, 0.0], [0.0, 0.0], [6.0, 0.0], [6.0, 0.0], [6.0, 8.0]];
        assert_eq!(waypoints(&points, false).position(1.5), [3.0, 0.0]);
        assert_eq!(waypoints(&points, false).position(5.0), [6.0, 4.0]);
        assert_eq!(waypoints(&points, false).position(99.0), [6.0, 8.0]);
        assert_eq!(waypoints(&points, true).position(9.5), [3.0, 4.0]);
        assert_eq!(waypoints(&points, true).position(13.5), [3.0, 0.0]);
    }

    #[test]
    fn a_loop_of_no_length_stays_put() {
        assert_eq!(waypoints(&[[1.0, 2.0], [1.0, 2.0]], true).position(3.0), [1.0, 2.0]);
    }

    #[test]
    fn a_route_gives_the_same_bits_in_version_1_and_the_same_place_in_version_2() {
        let mut random = crate::support::random::Random::new(5);
        for (count, looped) in [0, 1, 2, 40].into_iter().flat_map(|count| [(count, false), (count, true)]) {
            let mut points = Vec::from_iter((0..count).map(|_| [(); 2].map(|()| random.between(-9.0, 9.0))));
            points.extend(points.last().copied());
            let path = waypoints(&points, looped);
            let [walked, searched] = [false, true].map(|is_searched| Route::new(&path, is_searched));
            for seconds in (0..600).map(|step| f64::from(step) * 0.7) {
                let wanted = path.position(seconds);
                assert_eq!(path.position_on(&walked, seconds), wanted);
                assert!(DVec2::from(path.position_on(&searched, seconds)).distance(wanted.into()) < 1e-9);
            }
        }
    }
}
