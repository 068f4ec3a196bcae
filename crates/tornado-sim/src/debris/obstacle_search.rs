//! Finding the faces in the way of a batch of windborne clusters.
//!
//! Little of what stands is in the cache. So each stage is done for all the clusters, and starts to fetch what the next will read.

use super::{
    Debris, StepContext,
    aabb_tree::{Aabb, AabbTree, QueryBatch},
    collider::Collider,
    faces::{ObstacleFace, WindborneBox},
    flock::{WindborneRow, vector},
    frames::TreeItems,
    sleepers::RestState,
    tiles::{APRON, SIDE},
    windborne_passes::RowEnvironment,
};
use crate::{
    lanes::{ROW, prefetch},
    support::bounds::Bounds,
};
use glam::{Vec3, Vec3Swizzles};

pub(super) struct ObstacleSearch<'a, 's> {
    debris: &'a Debris,
    context: &'a StepContext<'s>,
    /// See [`Debris::bulk`].
    bulk: &'a AabbTree,
    /// The clusters that may be near something.
    fliers: Vec<WindborneBox<'a>>,
    queries: QueryBatch<'a>,
    /// By query, and then by candidate. Each has its flier's place.
    asked: Vec<(usize, TreeItems<'a>)>,
    candidates: Vec<(usize, &'a Collider)>,
    faces: Vec<ObstacleFace<'a>>,
    found: Vec<u32>,
}

/// What a cluster may be near, by its tile.
struct NearbyObstacles<'a> {
    /// `None` if it reaches past what that knows.
    frames: Option<&'a [(Aabb, u32)]>,
    /// Frames or walls, bulky clusters that sleep, and visitors.
    may_stand: bool,
    may_sleep: bool,
    may_pass: bool,
}

impl<'a, 's> ObstacleSearch<'a, 's> {
    pub fn new(debris: &'a Debris, context: &'a StepContext<'s>, bulk: &'a AabbTree) -> Self {
        let (fliers, queries, asked, candidates, faces, found) = Default::default();
        Self { debris, context, bulk, fliers, queries, asked, candidates, faces, found }
    }

    /// Adds the cluster at this place in the batch, unless its tile rules out all obstacles.
    #[inline]
    pub fn add(&mut self, row: &WindborneRow, around: &RowEnvironment, slot: usize) {
        let lane = slot % ROW;
        let (tile, reach) = (
            &self.debris.tiles.all[row.tiles[lane] as usize],
            around.reach.each_ref().map(|lines| vector(lines, lane)),
        );
        let at = vector(&row.place, lane) - Vec3::new(SIDE, 0.0, SIDE);
        let [low, high] = reach.map(|side| at + side);
        let is_far_reaching = low.x < -APRON || low.z < -APRON || high.x > SIDE + APRON || high.z > SIDE + APRON;
        let may_stand =
            is_far_reaching || around.is_near >> lane & 1 == 1 && tile.footprint.has_any(low.xz(), high.xz());
        let may_pass = is_far_reaching || tile.visitors.overlaps(Aabb { low, high });
        if may_stand || may_pass {
            let may_sleep = is_far_reaching || may_stand && tile.footprint.has_sleepers;
            let (frames, [low, high]) =
                ((!is_far_reaching).then_some(&tile.frames[..]), reach.map(|side| row.centre(lane) + side.as_dvec3()));
            self.fliers.push(WindborneBox::new(row, slot, reach));
            self.ask(Bounds { low, high }, NearbyObstacles { frames, may_stand, may_sleep, may_pass });
        }
    }

    /// Starts the latest flier's queries.
    fn ask(&mut self, bounds: Bounds, NearbyObstacles { frames, may_stand, may_sleep, may_pass }: NearbyObstacles) {
        let Self { debris, context, bulk, fliers, queries, asked, candidates, found, .. } = self;
        let (flier, own, method) = (fliers.len() - 1, Aabb::from(bounds), context.structures.method);
        let mut query = |(tree, items): (&'a AabbTree, TreeItems<'a>)| {
            asked.extend(queries.add(asked.len() as u32, tree, own).then_some((flier, items)));
        };
        if may_stand {
            query(debris.walls.parts());
        }
        for &(_, place) in frames.into_iter().flatten().filter(|(frame, _)| may_stand && frame.overlaps(own)) {
            debris.frames.trees(place, debris.site(context)).into_iter().for_each(&mut query);
        }
        if frames.is_none() && context.structures.scene.has_contacts() {
            debris.frames.find(own, debris.site(context), found, |other| candidates.push((flier, other)));
        }
        if may_sleep && context.structures.scene.has_contacts() {
            debris.sleepers.find(bounds, &debris.tiles, method, found, |it| {
                candidates
                    .extend((it.repose == RestState::Bulky).then(|| (flier, &debris.colliders[it.piece as usize])));
            });
        }
        if may_pass {
            query((bulk, TreeItems::all(&debris.colliders)));
            debris.visitors.proxies.find(own, method, found);
            fliers[flier].is_near_proxy = found.drain(..).next().is_some();
        }
    }

    /// Finds the candidates of all that were added.
    pub fn run(&mut self) {
        for [query, item] in self.queries.run(self.context.structures.method.level) {
            let (flier, items) = self.asked[query as usize];
            self.candidates.extend(items.get(item).inspect(|&other| prefetch(other)).map(|other| (flier, other)));
        }
        self.asked.clear();
        self.candidates.sort_unstable_by_key(|&(flier, _)| flier);
    }

    /// Hands over each flier, with its faces in the order that it meets them. This empties the search.
    pub fn finish(&mut self, mut meet: impl FnMut(&mut WindborneBox<'a>, &[ObstacleFace<'a>])) {
        let Self { debris, context, fliers, candidates, faces, .. } = self;
        let mut candidates = candidates.drain(..).peekable();
        for (place, flier) in fliers.iter_mut().enumerate() {
            while let Some((_, other)) = candidates.next_if(|&(own, _)| own == place) {
                faces.extend(flier.face_of(other, |sheet| debris.has_hole(sheet, context)));
            }
            faces.sort_unstable_by(|a, b| a.remoteness.total_cmp(&b.remoteness).then(a.of.key().cmp(&b.of.key())));
            meet(flier, faces);
            faces.clear();
        }
        fliers.clear();
    }
}
