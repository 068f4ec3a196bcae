//! The solids that lie along a query's way.

use crate::{
    contact::Relief,
    debris::{Collider, ColliderKey, block_of, motion_of, patch_key, reach_of, squarely},
    load_path::Sway,
    model::{Assembly, ComponentKind, Island, Role, Triangle},
    support::{bounds::Bounds, swept_ray::SweptRay},
    world::World,
};
use glam::{DVec2, DVec3, Mat3, Quat, Vec3};
use rapier3d::{
    math::Pose,
    parry::shape::{self, Cuboid, HalfSpace, Shape},
};
use std::{cell::Cell, ops::Range};

/// In metres: how far thickness and faces reach beyond the ends of their bars.
const OVERHANG: f64 = 3.0;
/// In metres.
const FIRST_STRETCH: f64 = 40.0;
/// Uneven ground is searched in stretches of so many cells, and in no more stretches than this.
const STRETCH_CELLS: f64 = 4.0;
const MOST_STRETCHES: f64 = 4096.0;

pub(super) struct QueryCandidate<'a> {
    pub key: ColliderKey,
    pub is_loose: bool,
    pub shape: &'a dyn Shape,
    pub bounds: Bounds,
    centre: DVec3,
    rotation: Quat,
}

type Visit<'a> = &'a mut dyn FnMut(&QueryCandidate);

impl QueryCandidate<'_> {
    pub fn pose_from(&self, start: DVec3) -> Pose {
        let offset = self.centre - start;
        // The level ground is the same everywhere.
        let offset = if self.shape.as_halfspace().is_some() { offset * DVec3::Y } else { offset };
        Pose::from_parts(offset.as_vec3(), self.rotation)
    }
}

fn around(centre: DVec3, half: DVec3) -> Bounds {
    Bounds { low: centre - half, high: centre + half }
}

fn visit_box(key: ColliderKey, is_loose: bool, (centre, rotation): (DVec3, Quat), half: Vec3, visit: Visit) {
    let bounds = around(centre, (Mat3::from_quat(rotation).abs() * half).into());
    visit(&QueryCandidate { key, is_loose, shape: &Cuboid::new(half), bounds, centre, rotation });
}

fn visit_collider(Collider { block, motion, .. }: Collider, is_loose: bool, visit: Visit) {
    visit_box(block.key, is_loose, (motion.centre, motion.rotation), block.half, visit);
}

fn visit_triangle(key: ColliderKey, corners: [DVec3; 3], visit: Visit) {
    // A little larger, or a ray could slip between two neighbours.
    let middle = corners.iter().sum::<DVec3>() / 3.0;
    let shape = &shape::Triangle::from(corners.map(|corner| (middle.lerp(corner, 1.0 + 1e-5) - corners[0]).as_vec3()));
    let (bounds, centre, rotation) = (Bounds::around(corners), corners[0], Quat::IDENTITY);
    visit(&QueryCandidate { key, is_loose: false, shape, bounds, centre, rotation });
}

impl World {
    /// Visits at least all that is on the way, which `visit` may shorten.
    pub(super) fn each_target(&self, way: &Cell<SweptRay>, visit: Visit) {
        let is_near = |bounds: Bounds| way.get().entry(bounds).is_some();
        self.visit_ground(way, visit);
        for (index, wall) in self.land.walls.iter().enumerate().filter(|(_, wall)| is_near(wall.bounds())) {
            visit_collider(Collider::wall(index, wall), false, visit);
        }
        for (index, body) in self.bodies().enumerate() {
            let (centre, rotation) = (body.position.into(), Quat::from_array(body.rotation));
            let bounds = around(centre, DVec3::splat(Vec3::from(body.extents).length().into()));
            if is_near(bounds) {
                let shape = &*self.bodies.solid(index);
                visit(&QueryCandidate {
                    key: ColliderKey::body(body.id),
                    is_loose: false,
                    shape,
                    bounds,
                    centre,
                    rotation,
                });
            }
        }
        self.visit_frames(way, visit);
        self.visit_assemblies(way, visit);
        self.debris
            .each_piece_on(&way.get(), |piece| visit_collider(self.debris.wreckage.collider(piece), true, visit));
    }

    /// Nearest first, in ever longer stretches, so that the rest of a large town is seldom looked at.
    fn visit_assemblies(&self, way: &Cell<SweptRay>, visit: Visit) {
        let (mut start, assemblies) = (0.0, &self.model.assemblies);
        while start <= way.get().range && !assemblies.is_empty() {
            let (now, end) = (way.get(), 2.0 * start + FIRST_STRETCH);
            let stretch = Bounds::around([now.at(start), now.at(end.min(now.range))]).widened(now.margin);
            let entry = |place: usize| {
                Some((now.entry(reach_of(&assemblies[place])).filter(|it| (start..end).contains(it))?, place))
            };
            let mut near = Vec::from_iter(
                self.debris
                    .assemblies_near(self.debris_structures(), [stretch].into_iter())
                    .into_iter()
                    .filter_map(entry),
            );
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, place) in near.into_iter().take_while(|&(entry, _)| entry <= way.get().range) {
                self.visit_assembly(&assemblies[place], &way.get(), visit);
            }
            start = end;
        }
    }

    /// What stands of it. Its sway does not count.
    fn visit_assembly(&self, assembly: &Assembly, way: &SweptRay, visit: Visit) {
        let (condition, is_on) = (self.debris.conditions.of(assembly), way.sieve(assembly.origin()));
        let near = assembly
            .loading()
            .solids
            .iter()
            .filter(|it| is_on(it.centre, it.radius) || condition.lean != glam::Vec2::ZERO);
        for index in near.map(|solid| solid.index as usize).filter(|&index| !condition.has_lost(index)) {
            let component = &assembly.layout().components[index];
            let (key, motion) =
                (block_of(assembly, index).key, motion_of(assembly, index, &Sway::leaning(condition.lean)));
            if component.outline.is_empty() || component.make != ComponentKind::Sheet {
                visit_box(key, false, (motion.centre, motion.rotation), component.half, visit);
                continue;
            }
            let placed = |corner: DVec2| {
                motion.centre + (motion.rotation * corner.as_vec2().extend(component.half.z)).as_dvec3()
            };
            for part in &component.outline {
                (2..part.len())
                    .for_each(|last| visit_triangle(key, [part[0], part[last - 1], part[last]].map(placed), visit));
            }
        }
    }

    fn visit_ground(&self, way: &Cell<SweptRay>, visit: Visit) {
        let Some(relief) = &self.land.relief else {
            let bounds = Bounds { low: DVec3::splat(-1e13), high: DVec3::new(1e13, 0.0, 1e13) };
            let (shape, centre, rotation) = (&HalfSpace::new(Vec3::Y), DVec3::ZERO, Quat::IDENTITY);
            return visit(&QueryCandidate {
                key: ColliderKey::GROUND,
                is_loose: false,
                shape,
                bounds,
                centre,
                rotation,
            });
        };
        let length = (STRETCH_CELLS * relief.spacing().min_element()).max(way.get().range / MOST_STRETCHES);
        for start in (0..).map(|stretch| f64::from(stretch) * length).take_while(|&start| start <= way.get().range) {
            let now = way.get();
            let Bounds { low, high } = Bounds::around([now.at(start), now.at((start + length).min(now.range))]);
            if low.y - now.margin <= self.land.top {
                visit_facets(relief, Bounds { low: low - now.margin, high: high + now.margin }, visit);
            }
        }
    }

    /// Nearest chunk first, so that the rest of a large town is seldom read.
    fn visit_frames(&self, way: &Cell<SweptRay>, visit: Visit) {
        let entry = |Bounds { low, high }| way.get().entry(Bounds { low: low - OVERHANG, high: high + OVERHANG });
        let chunks =
            (0..self.solver.chunks()).map(|chunk| (self.solver.chunk_bounds(chunk).map_or(Some(0.0), entry), chunk));
        let mut chunks: Vec<(f64, usize)> = chunks.filter_map(|(entry, chunk)| Some((entry?, chunk))).collect();
        chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, chunk) in chunks.into_iter().take_while(|&(entry, _)| entry <= way.get().range) {
            let chunk = self.solver.chunk(chunk);
            for place in chunk.islands.iter().map(|&place| place as usize) {
                let island = &self.model.islands[place];
                let bars = chunk.bars.start..chunk.bars.end.min(island.bars());
                let states = bars.clone().map(|bar| self.solver.bar(&self.model.islands, place, bar));
                let ends = states.filter(|state| !state.is_loose).flat_map(|state| state.ends);
                if entry(Bounds::around(ends.map(|end| island.to_world(end.now)))).is_some() {
                    self.visit_island(place, bars, visit);
                }
            }
        }
    }

    fn visit_island(&self, place: usize, bars: Range<usize>, visit: Visit) {
        let island = &self.model.islands[place];
        let is_there = |&bar: &usize| !self.solver.bar(&self.model.islands, place, bar).is_loose;
        for bar in bars.clone().filter(|&bar| island.role(bar) == Role::Bare).filter(is_there) {
            let view = self.view_bar(place, bar);
            let [a, b] = view.ends_at(1.0).map(DVec3::from);
            let half = Vec3::new(view.thickness, a.distance(b) as f32, view.thickness) / 2.0;
            let rotation = squarely((b - a).as_vec3().normalize_or(Vec3::Y));
            visit_box(ColliderKey::piece(view.id, 0), false, (a.midpoint(b), rotation), half, visit);
        }
        for (key, triangle) in self.surfaces(island, bars) {
            visit_triangle(key, self.view_face(place, triangle).corners_at(1.0).map(DVec3::from), visit);
        }
    }

    /// The triangles that these bars carry, apart from paving and from the patches that have come loose.
    fn surfaces<'a>(
        &'a self,
        island: &'a Island,
        bars: Range<usize>,
    ) -> impl Iterator<Item = (ColliderKey, &'a Triangle)> {
        let skins = if island.cladding.is_some() { island.patches().carried_by(bars) } else { &[] };
        skins.iter().filter_map(move |skin| {
            let carrier = skin.triangle.carrier();
            let key = match skin.patch.zip(island.dynamics.mechanics()) {
                Some(((patch, _), mechanics)) => {
                    let patch = &island.patches().patches[patch as usize];
                    let key = patch_key(island, &mechanics.panels[patch.panel as usize], patch);
                    self.debris.wreckage.find(key).is_none().then_some(key)?
                }
                None if island.is_physical() && island.role(carrier) == Role::Fitting => return None,
                None => ColliderKey::piece(island.bar_ids.get(carrier), 0),
            };
            Some((key, &skin.triangle))
        })
    }
}

fn visit_facets(relief: &Relief, bounds: Bounds, visit: Visit) {
    relief.facets_under(bounds, 32).for_each(|facet| visit_triangle(ColliderKey::GROUND, relief.corners(facet), visit));
}
