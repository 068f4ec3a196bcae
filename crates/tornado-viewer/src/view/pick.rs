//! Finds the bar that a ray meets first. Parry works in single precision, so it is given offsets from the ray's start.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{PointQuery, RayCast};
use parry3d::shape::{Capsule, Segment, Triangle};
use tornado_render::{Models, Ray};
use tornado_sim::{Bar, Chunk, Role, World};

/// A bar is hit from this angle away, in radians, however thin it is.
const SLACK: f32 = 0.004;
/// Faces and thickness reach this far outside a chunk's bounds, in metres.
const MARGIN: f32 = 3.0;
/// A look along a street of a huge city stops after this many chunks.
const MAX_CHUNKS: usize = 24;

/// How far along a ray the nearest bar or face is, and the bar to read out for it.
pub fn pick(world: &World, fraction: f32, mut ray: Ray, models: Models) -> Option<(f64, Option<Bar>)> {
    let entry = |chunk: Chunk<'_>| {
        let [low, high] = offsets(ray.start, chunk.bounds());
        cast(&ray, &Aabb::new(low - MARGIN, high + MARGIN))
    };
    let mut crossed: Vec<_> = world.chunks().filter_map(|chunk| Some((entry(chunk)?, chunk))).collect();
    crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut nearest = None;
    for (entry, chunk) in crossed.into_iter().take(MAX_CHUNKS) {
        if entry > ray.length {
            break;
        }
        if let Some((range, bar)) = nearest_in(chunk, fraction, &ray, models) {
            let bar = if bar.role == Role::Fitting { frame_near(chunk, ray.at(range)) } else { Some(bar) };
            (nearest, ray.length) = (Some((range, bar)), range);
        }
    }
    nearest
}

fn nearest_in(chunk: Chunk<'_>, fraction: f32, ray: &Ray, models: Models) -> Option<(f64, Bar)> {
    let bars = chunk.bars().filter(|bar| models.shows(bar.role)).filter_map(|bar| {
        let [a, b] = offsets(ray.start, bar.ends_at(fraction));
        let radius = (bar.thickness / 2.0).max(SLACK * a.midpoint(b).length());
        // The range is to its axis, or the slack would bring a stud out through its wall.
        Some((cast(ray, &Capsule::new(a, b, radius))? + f64::from(radius), bar))
    });
    let faces = chunk.faces().take_while(|_| models == Models::Faces).filter_map(|face| {
        let [a, b, c] = offsets(ray.start, face.corners_at(fraction));
        Some((cast(ray, &Triangle::new(a, b, c))?, face.bar))
    });
    bars.chain(faces).filter(|&(range, _)| range <= ray.length).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// A panel hangs on hidden fittings, so the bar of the frame that is nearest to a place on it is read out instead.
fn frame_near(chunk: Chunk<'_>, place: DVec3) -> Option<Bar> {
    let distances = chunk.bars().filter(|bar| bar.role != Role::Fitting).map(|bar| {
        let [a, b] = offsets(place, bar.ends);
        (Segment::new(a, b).distance_to_local_point(Vec3::ZERO, true), bar)
    });
    distances.filter(|&(distance, _)| distance < MARGIN).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bar)| bar)
}

fn offsets<const N: usize>(from: DVec3, places: [[f64; 3]; N]) -> [Vec3; N] {
    places.map(|place| (DVec3::from(place) - from).as_vec3())
}

fn cast(ray: &Ray, shape: &impl RayCast) -> Option<f64> {
    let local = parry3d::query::Ray::new(Vec3::ZERO, ray.direction.as_vec3());
    shape.cast_local_ray(&local, ray.length as f32, true).map(f64::from)
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;

    #[test]
    fn a_ray_meets_the_bar_ahead_of_it_anywhere_in_the_world() {
        for x in [0.0, 500_000.0] {
            let text = format!("version = 1\n[[structure]]\nkind = 'lattice'\nat = [{x:?}, 0, 0]");
            let world = World::new(&Scene::from_toml(&text).unwrap()).unwrap();
            let middle = |bar: &Bar| DVec3::from(bar.ends[0]).midpoint(bar.ends[1].into());
            let top = world.bars().max_by(|a, b| middle(a).y.total_cmp(&middle(b).y)).unwrap();
            let down = Ray { start: middle(&top) + DVec3::Y * 20.0, direction: DVec3::NEG_Y, length: 100.0 };
            let (range, bar) = pick(&world, 1.0, down, Models::Faces).unwrap();
            assert!((range - 20.0).abs() < 0.2, "{range}");
            assert!(middle(&bar.unwrap()).distance(middle(&top)) < 1e-3);
            for miss in [Ray { direction: DVec3::Y, ..down }, Ray { length: 19.0, ..down }] {
                assert!(pick(&world, 1.0, miss, Models::Faces).is_none());
            }
        }
    }
}
