//! Finding the sleepers that the wind can move, or that have lost what they lay on.

use super::{
    Debris, LANDED, StepContext,
    air::{AeroLoad, GROUND_LAYER},
    cells::Cells,
    cluster::Cluster,
    contacts::CachedContact,
    rest::WAKING_WIND,
    shelter::Shelter,
    sleepers::{REVIEW_TICKS, RestState, Sleeper},
};
use crate::{
    lanes::prefetch,
    model::Assembly,
    support::bounds::Bounds,
    wind::{self, Air, AirQuery, WindField},
};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// In metres: how far a support must move, and the rubble must sink, to wake what lies on it.
const SHIFTED: f64 = 0.04;
const SUNK: f32 = 0.15;
/// The wind lifts nothing that is strewn while the flock has this share of its greatest size.
const ROOMY: f32 = 0.7;

impl Debris {
    /// Wakes those whose turn it is, if they should.
    pub(super) fn review_sleepers(&mut self, context: &mut StepContext) {
        let turn = context.tick % REVIEW_TICKS;
        let watched = Vec::from_iter(self.sleepers.watched[turn as usize].iter().copied());
        let has_room = self.crowding(context) < ROOMY;
        let is_due = |&place: &u32| {
            let tile = &self.tiles.all[place as usize];
            !tile.bed.sleepers.is_empty() && context.winds.iter().any(|wind| wind.reaches(tile.column(0.0)))
        };
        let tiles =
            Vec::from_iter(self.tiles.due(context.tick).iter().copied().take_while(|_| has_room).filter(is_due));
        let (workers, shared) = (context.structures.workers, &*context);
        let runs = Vec::from_iter(watched.chunks(32).map(|it| (true, it)).chain(tiles.chunks(2).map(|it| (false, it))));
        let woken = workers.map(&runs, |&(is_watched, run)| {
            if is_watched { self.review_watched(run, shared) } else { self.review_strewn(run, shared) }
        });
        let mut woken = woken.concat();
        woken.sort_unstable();
        woken.dedup();
        self.for_each_cluster(&woken, |&cluster| cluster, |debris, &cluster| debris.stir(cluster));

        for (&id, touches) in self.proxy_contacts.iter().take_while(|_| turn == 0) {
            let proxy = context.find_proxy(id).filter(|&proxy| !context.proxies[proxy].is_awake);
            if let Some(proxy) = proxy.filter(|_| touches.iter().any(|touch| self.has_shifted(touch, context))) {
                context.proxies[proxy].wake();
            }
        }
    }

    fn review_watched(&self, clusters: &[u32], context: &StepContext) -> Vec<u32> {
        let mut due = Vec::from_iter(clusters.iter().map(|&it| (it, &self.wreckage.clusters[it as usize])));
        due.iter().for_each(|&(_, cluster)| prefetch(cluster));
        let firsts = due.iter().map(|(_, cluster)| &self.wreckage.pieces[cluster.pieces[0] as usize].touches);
        firsts.clone().for_each(|touches| prefetch(touches));
        firsts.for_each(|touches| prefetch(touches.as_ptr()));
        let has_lost_support = |(_, cluster): &&(u32, &Cluster)| {
            let mut touches = cluster.pieces.iter().flat_map(|&piece| &self.wreckage.pieces[piece as usize].touches);
            touches.any(|touch| self.has_shifted(touch, context))
        };
        // The tiles look only at what a wind reaches.
        let has_lost_wind = |cluster: &Cluster| {
            let (place, was_pinned) =
                (cluster.motion.centre.xz(), cluster.windborne.is_some_and(|it| it.wind.length() > LANDED));
            was_pinned && !context.winds.iter().any(|wind| wind.centre.distance(place) < wind.range)
        };
        let mut woken = Vec::from_iter(
            due.iter().filter(|it| has_lost_support(it) || has_lost_wind(it.1)).map(|&(number, _)| number),
        );
        due.retain(|(_, cluster)| cluster.windborne.is_none());
        woken.extend(self.blown_among(&due, context));
        woken
    }

    fn review_strewn(&self, tiles: &[u32], context: &StepContext) -> Vec<u32> {
        let (least, mut woken, mut airs) = (WAKING_WIND * context.gravity().length(), Vec::new(), Vec::new());
        let threshold = |sleeper: &Sleeper| if let RestState::Strewn(it) = sleeper.repose { it } else { None };
        for (tile, cells) in tiles.iter().map(|&it| (&self.tiles.all[it as usize], &self.tiles.cells[it as usize])) {
            let strewn = tile.bed.sleepers.iter().filter(|sleeper| threshold(sleeper).is_some());
            let place =
                |sleeper: &Sleeper| (sleeper.centre - DVec3::new(tile.corner().x, 0.0, tile.corner().y)).as_vec3();
            let probe = |sleeper: &Sleeper| {
                let altitude = context.land.altitude(sleeper.centre) as f32;
                AirQuery {
                    offset: place(sleeper).with_y(altitude.max(GROUND_LAYER)),
                    identity: sleeper.piece,
                    mass: 1.0,
                }
            };
            airs.resize(tile.bed.sleepers.len(), Air::default());
            wind::on_points(
                context.structures.method.level,
                context.winds,
                tile.corner(),
                strewn.clone().map(probe).zip(&mut airs),
            );
            for ((sleeper, threshold), air) in strewn.filter_map(|it| Some((it, threshold(it)?))).zip(&airs) {
                let (cell, own) = (
                    Cells::<f32>(cells[tile.cell_under(sleeper.centre.xz())].0),
                    &self.wreckage.pieces[sleeper.piece as usize],
                );
                let ground = context.land.height(sleeper.centre.xz()) as f32;
                let wind = air.velocity * cell.openness(sleeper.centre.y as f32 - ground);
                let is_aloft = sleeper.bounds.low.y > ground + cell.rubble() + SUNK
                    && !threshold.leans
                    && own.centre == Vec3::ZERO;
                if threshold.is_passed(wind, least) || air.force.length() > least || is_aloft {
                    woken.push(own.cluster);
                }
            }
        }
        woken
    }

    fn blown_among(&self, sleepers: &[(u32, &Cluster)], context: &StepContext) -> Vec<u32> {
        let is_in_wind = |cluster: &Cluster| {
            let (place, radius) = (cluster.motion.centre.xz(), f64::from(cluster.radius));
            context
                .winds
                .iter()
                .any(|wind: &WindField| wind.range > 0.0 && wind.centre.distance(place) < wind.range + radius)
        };
        let near = Vec::from_iter(sleepers.iter().filter(|(_, cluster)| is_in_wind(cluster)));
        let pieces =
            near.iter().flat_map(|(_, cluster)| cluster.pieces.iter().map(|&it| (it, cluster.pieces.len() > 1)));
        let mut loads = vec![AeroLoad::default(); pieces.clone().count()];
        context.air().blow(
            &mut Shelter::new(context.structures, &self.frames, &self.conditions),
            pieces.zip(&mut loads).map(|((it, is_joined), load)| (&self.colliders[it as usize], is_joined, load)),
        );
        let (mut forces, gravity) = (loads.iter().map(|load| load.force), context.gravity().length());
        let mut is_blown = |cluster: &Cluster| {
            forces.by_ref().take(cluster.pieces.len()).sum::<Vec3>().length() > WAKING_WIND * cluster.mass * gravity
        };
        near.iter().filter(|(_, cluster)| is_blown(cluster)).map(|(index, _)| *index).collect()
    }

    /// Whether this is a component that has never moved.
    fn stands_as_built(&self, id: u32, context: &StepContext) -> bool {
        let assemblies = context.structures.assemblies;
        Assembly::find_component(assemblies, id).is_some_and(|(place, index)| {
            let condition = self.conditions.of(&assemblies[place]);
            condition.lean == glam::Vec2::ZERO && !condition.has_lost(index)
        })
    }

    fn has_shifted(&self, touch: &CachedContact, context: &StepContext) -> bool {
        let Some(place) = touch.leans_on else { return false };
        let mut now =
            touch.other.body_id().and_then(|id| context.find_proxy(id)).map(|it| context.proxies[it].motion.centre);
        if touch.other.bar().is_some_and(|id| self.stands_as_built(id, context)) {
            return false;
        } else if let Some(piece) = self.wreckage.find(touch.other) {
            now = Some(self.wreckage.poses(piece)[0].0);
        } else if touch.other.bar().is_some() {
            let around = Bounds { low: place - SHIFTED, high: place + SHIFTED };
            self.frames.find(around.into(), self.site(context), &mut Vec::new(), |other| {
                now = now.or((other.key() == touch.other).then_some(other.motion.centre));
            });
        }
        now.is_none_or(|now| now.distance(place) > SHIFTED)
    }
}
