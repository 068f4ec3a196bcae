//! Turning paths that depend on a record or on a town into waypoints. docs/storms.md gives the rules.

use crate::{
    Error, Files, Result,
    import::track::Track,
    scene::{Key, LatLon, Path, PathKind, Scene, Tornado, Vortex, Wind, length_of},
    support::{polygon, text::quoted},
};
use glam::DVec2;
use rstar::{PointDistance, RTree};

/// By rating: how many core radii wide the swath of gusts of EF0 and more is, at the usual speed.
const SWATHS: [f64; 6] = [1.8, 3.6, 5.9, 6.6, 7.1, 7.4];
/// In metres.
const CORES: [f64; 2] = [5.0, 1500.0];
/// In m/s: the range of a record's speeds that is believed, and the speed of one that has no times.
const SPEEDS: [f64; 2] = [2.0, 35.0];
const USUAL_SPEED: f64 = 15.0;
/// A tornado starts so many core radii short of a town, and lifts over so many seconds.
const LEAD: f64 = 3.0;
const LIFTING: f64 = 3.0;
/// A way across a town goes east-north-east, from so many metres before its first building to so many past its last.
const ACROSS: (DVec2, [f64; 2]) = (DVec2::new(0.96, -0.28), [100.0, 1500.0]);
/// In metres from that way: the buildings that count, and the furthest before the middle that it starts.
const BESIDE: f64 = 60.0;
const LONGEST_LEAD: f64 = 400.0;

/// `places` are those of the buildings. Returns warnings.
pub(super) fn lay(scene: &mut Scene, places: &[DVec2], files: &Files) -> Result<Vec<String>> {
    let (town, mut warnings) = (TownLayout::new(places), Vec::new());
    // A removal would give the key that ends a track another's tornado.
    let may_end = !scene.keys.iter().any(|key| key.remove.is_some());
    for (index, tornado) in scene.tornadoes.iter_mut().enumerate().filter(|(_, it)| it.path.is_pending()) {
        let Some(file) = tornado.path.file.clone().filter(|_| tornado.path.kind == PathKind::Track) else {
            town.cross(&mut tornado.path);
            continue;
        };
        let track = Track::read(&file, tornado.path.id.as_deref(), files)?;
        let origin = *scene.origin.get_or_insert(track.points[0]);
        let doubts = follow(tornado, &track, origin, &town).map_err(|error| error.in_file(&file))?;
        warnings.extend(
            doubts.into_iter().map(|doubt| format!("{}, track {}: {doubt}", file.display(), quoted(&track.id))),
        );
        scene.keys.extend(lifting(tornado, index).filter(|_| may_end));
    }
    Ok(warnings)
}

struct TownLayout<'a> {
    places: &'a [DVec2],
    tree: RTree<[f64; 2]>,
    /// Of the building that is nearest to that.
    middle: DVec2,
}

impl<'a> TownLayout<'a> {
    fn new(places: &'a [DVec2]) -> Self {
        let [low, high] = polygon::extremes(places);
        let nearest =
            places.iter().min_by(|a, b| a.distance(low.midpoint(high)).total_cmp(&b.distance(low.midpoint(high))));
        let middle = nearest.map_or(DVec2::ZERO, |at| at.round());
        Self { places, tree: RTree::bulk_load(places.iter().map(DVec2::to_array).collect()), middle }
    }

    fn cross(&self, path: &mut Path) {
        let (way, [before, after]) = ACROSS;
        let last = self.places.iter().map(|&at| (at - self.middle).dot(way)).fold(0.0, f64::max);
        let beside = self.places.iter().map(|&at| at - self.middle).filter(|at| at.perp_dot(way).abs() < BESIDE);
        let first = beside.map(|at| at.dot(way)).filter(|&along| along > -LONGEST_LEAD).fold(0.0, f64::min);
        let points = [first - before, last + after].map(|along| (self.middle + way * along).round().into());
        settle(path, points.into(), USUAL_SPEED);
    }

    /// How far along a path it first comes within `lead` of a building, or else nearest to one, and how near it ever comes.
    fn approach(&self, path: &Path, lead: f64) -> Option<(f64, f64)> {
        let (mut along, mut gaps) = (0.0, Vec::new());
        for [from, to] in
            path.points.windows(2).map(|leg| [0, 1].map(|end| DVec2::from(leg[end]) + DVec2::from(path.centre)))
        {
            let steps = (from.distance(to) / 10.0).ceil().clamp(1.0, 1e5);
            for share in (0..=steps as u32).map(|step| f64::from(step) / steps) {
                let at = from.lerp(to, share).into();
                gaps.push((along + share * from.distance(to), self.tree.nearest_neighbor(&at)?.distance_2(&at).sqrt()));
            }
            along += from.distance(to);
        }
        let nearest = gaps.iter().map(|it| it.1).fold(f64::MAX, f64::min);
        let wanted = DVec2::new(nearest, if nearest < lead { 0.0 } else { lead }).length().max(lead);
        Some((gaps.iter().find(|it| it.1 <= wanted)?.0, nearest))
    }
}

fn settle(path: &mut Path, points: Vec<[f64; 2]>, speed: f64) {
    let Path { centre, looped, start, .. } = *path;
    let speed = if path.speed > 0.0 { path.speed } else { speed };
    *path = Path { kind: PathKind::Waypoints, centre, points, speed, looped, start, ..Path::default() };
}

/// Returns what had to be guessed, and whether it misses.
fn follow(tornado: &mut Tornado, track: &Track, origin: LatLon, town: &TownLayout) -> Result<Vec<String>> {
    let (path, mut doubts) = (&mut tornado.path, Vec::new());
    let (skips, points) =
        (path.skip != Some(false), on_the_ground(track, origin, path.here.filter(|&it| it).map(|_| town.middle))?);
    let speed = track.seconds.map(|seconds| (track.length() / seconds).clamp(SPEEDS[0], SPEEDS[1]));
    settle(path, points, speed.map_or(USUAL_SPEED, |speed| (speed * 100.0).round() / 100.0));
    doubts.extend(track.is_heading_guessed.then(|| "its end is not recorded, so it goes north-east".into()));
    let core = match &mut tornado.wind {
        Wind::Vortex(vortex) => fit(vortex, track, &mut doubts),
        _ => Vortex::default().core_radius,
    };
    if let Some((along, nearest)) = town.approach(path, LEAD * core + 2.0 * path.speed) {
        path.start -= if skips { (along / path.speed).floor() } else { 0.0 };
        if nearest > SWATHS[5] / 2.0 * core {
            let hint = "To move it onto the town, add `here = true` or --here";
            doubts.push(format!("it misses, passing {:.1} km from the nearest building. {hint}", nearest / 1000.0));
        }
    }
    Ok(doubts)
}

/// With its middle moved to `goal`, if there is one.
fn on_the_ground(track: &Track, origin: LatLon, goal: Option<DVec2>) -> Result<Vec<[f64; 2]>> {
    let origin = if goal.is_some() { track.points[track.points.len() / 2] } else { origin };
    let points = Vec::from_iter(track.points.iter().map(|&at| origin.project(at)));
    let whole = Path { kind: PathKind::Waypoints, speed: length_of(&points), points, ..Path::default() };
    let shift = goal.map_or(DVec2::ZERO, |goal| goal - DVec2::from(whole.position(0.5)));
    let points =
        Vec::from_iter(whole.points.iter().map(|&at| (((DVec2::from(at) + shift) * 100.0).round() / 100.0).to_array()));
    if points.as_flattened().iter().any(|axis| axis.abs() > 9e6) {
        return Err(Error::input("this track is on another side of the world; add `here = true` or --here"));
    }
    Ok(points)
}

/// Gives a vortex what it lacks, and returns its core's radius.
fn fit(vortex: &mut Vortex, track: &Track, doubts: &mut Vec<String>) -> f64 {
    let rating = track.rating.unwrap_or(0);
    if vortex.ef.is_none() && vortex.peak_speed.is_none() {
        vortex.ef = Some(rating);
        doubts.extend(track.rating.is_none().then(|| "it has no rating, and is taken for an EF0; set `ef`".into()));
    }
    if vortex.core_radius == 0.0 {
        let (usual, core) = (Vortex::default().core_radius, track.width.map(|it| it / SWATHS[usize::from(rating)]));
        vortex.core_radius = core.map_or(usual, |core| core.round().clamp(CORES[0], CORES[1]));
        doubts.extend(
            core.is_none().then(|| format!("it has no width, and gets a core of {usual} m; set `core_radius`")),
        );
    }
    vortex.core_radius
}

/// The key that lets a vortex die at the end of its track, where it would otherwise stay.
fn lifting(Tornado { wind, path, .. }: &Tornado, index: usize) -> Option<Key> {
    let Wind::Vortex(vortex @ Vortex { life: None, .. }) = wind else { return None };
    let from = vortex.peak_speed.unwrap_or(((vortex.rated_gust() - path.speed) / 1.1).max(10.0).round());
    Some(Key {
        at: Some((path.start + path.length() / path.speed).ceil())
            .filter(|at| (0.0..1e7).contains(at) && !path.looped)?,
        set: Some(format!("tornado.{index}.peak_speed")),
        from: Some(from.into()),
        to: Some(0.0.into()),
        over: Some(LIFTING),
        ..Key::default()
    })
}
