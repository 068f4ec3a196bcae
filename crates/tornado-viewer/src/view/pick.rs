//! Finds what is under the pointer, with the ray that a game would cast.

use glam::DVec3;
use tornado_render::{Models, Ray};
use tornado_sim::{Bar, ColliderId, ColliderInfo, Hit, QueryShape, Role, World};

/// A bar that the ray misses is still found from this many metres away, however thin it is.
const SLACK: f64 = 0.3;
/// The timber behind a panel is looked for within this many metres.
const NEAR: f64 = 2.0;

/// The nearest timber, panel or body along a ray, and the bar to read out for it.
pub fn pick(world: &World, ray: Ray, models: Models) -> Option<(Hit, Option<Bar>)> {
    let is_panel = |bar: &Bar| bar.role == Role::Fitting;
    let is_shown = |collider: &ColliderInfo| {
        collider.id != ColliderId::Ground
            && (models == Models::Faces || !bar_of(world, collider).is_some_and(|it| is_panel(&it)))
    };
    let (from, direction) = (ray.start.into(), ray.direction.into());
    let loosely =
        || world.cast_shape(QueryShape::Sphere { radius: SLACK }, from, direction, ray.length, is_shown).ok()?;
    let hit = world.cast_ray(from, direction, ray.length, is_shown).ok()?.or_else(loosely)?;
    let bar = bar_of(world, &hit.collider);
    let is_hidden = bar.as_ref().is_some_and(|bar| is_panel(bar) && world.component_as_built(bar.id).is_none());
    Some((hit, if is_hidden { frame_near(world, &hit) } else { bar }))
}

fn bar_of(world: &World, collider: &ColliderInfo) -> Option<Bar> {
    let ColliderId::Fragment(fragment) = collider.id else { return None };
    world.bar(fragment.bar())
}

/// A panel hangs on hidden fittings, so the bar of the frame that is nearest to a place on it is read out instead.
fn frame_near(world: &World, hit: &Hit) -> Option<Bar> {
    let distance = |bar: &Bar| {
        let ([a, b], place) = (bar.ends.map(DVec3::from), DVec3::from(hit.position));
        a.lerp(b, ((place - a).dot(b - a) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0)).distance(place)
    };
    let near = world.overlaps(QueryShape::Sphere { radius: NEAR }, hit.position).ok()?;
    let timbers = near.iter().filter(|it| !it.loose && !hit.collider.loose).filter_map(|it| bar_of(world, it));
    timbers.filter(|bar| bar.role != Role::Fitting).min_by(|a, b| distance(a).total_cmp(&distance(b)))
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
            let (Hit { distance: range, .. }, bar) = pick(&world, down, Models::Faces).unwrap();
            assert!((range - 20.0).abs() < 0.2, "{range}");
            assert!(middle(&bar.unwrap()).distance(middle(&top)) < 1e-3);
            for miss in [Ray { direction: DVec3::Y, ..down }, Ray { length: 19.0, ..down }] {
                assert!(pick(&world, miss, Models::Faces).is_none());
            }
        }
    }
}
