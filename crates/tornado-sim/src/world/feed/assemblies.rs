//! The items that are components: those that stand, by their assemblies, and those that are loose, by their clusters.

use super::{FeedItems, UnitMesh};
use crate::{
    Component, ComponentShape, Piece, World,
    debris::{JournalCursor, JournalEntry, Pose, between, motion_of},
    model::Assembly,
    scene::Shape,
    wind::WindField,
    world::views::Reader,
};
use glam::{DVec2, Quat, Vec3};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// An assembly that has been added.
struct Drawn {
    digest: u64,
    components: Vec<DrawnComponent>,
}

#[derive(Clone, Copy, Default)]
struct DrawnComponent {
    /// The ids of the whole, and of its halves.
    items: [Option<u32>; 3],
    is_loose: bool,
    /// Those that its items go with.
    clusters: [Option<u32>; 2],
}

/// What has happened to clusters since the last update.
#[derive(Default)]
struct ClusterChanges {
    /// In order.
    rebuilt: Vec<u32>,
    /// Those whose poses must be given even if they sleep.
    rested: Vec<u32>,
}

/// An item that goes with a cluster.
struct Rider {
    id: u32,
    /// In the cluster's axes.
    centre: Vec3,
    rotation: Quat,
    scale: Vec3,
}

#[derive(Default)]
pub(super) struct Assemblies {
    epoch: u64,
    bookmark: JournalCursor,
    /// The place and the range that the caller has given.
    view: Option<(DVec2, f64)>,
    /// How many of the world's have been looked at for adding.
    met: usize,
    /// All three by id.
    drawn: BTreeMap<u32, Drawn>,
    damaged: BTreeSet<u32>,
    swaying: Vec<u32>,
    /// By cluster.
    riders: Vec<SmallVec<[Rider; 1]>>,
}

fn find(world: &World, id: u32) -> Option<&Assembly> {
    world.model.find_component(id).filter(|&(_, index)| index == 0).map(|(place, _)| &world.model.assemblies[place])
}

impl Assemblies {
    pub fn set_view_range(&mut self, place: DVec2, range: f64) {
        (self.view, self.met) = (Some((place, range)), 0);
    }

    pub fn update(&mut self, world: &World, sheet: &mut FeedItems) {
        let is_new_epoch = std::mem::replace(&mut self.epoch, world.epoch) != world.epoch;
        if is_new_epoch {
            self.drop_those_gone(world, sheet);
        }
        let notes = world.debris.journal.read(&mut self.bookmark).filter(|_| !is_new_epoch);
        // By id: whether what stands of it must be given again.
        let mut due = BTreeMap::from_iter(self.newcomers(world).map(|id| (id, true)));
        if notes.is_none() {
            self.riders.clear();
            due.extend(self.damaged.iter().chain(world.debris.conditions.0.keys()).map(|&id| (id, true)));
        }
        due.extend(self.drawn.keys().take_while(|_| sheet.has_moved).map(|&id| (id, true)));
        let mut changes = ClusterChanges::default();
        for &note in notes.unwrap_or_default() {
            match note {
                JournalEntry::Rested(cluster) => changes.rested.push(cluster),
                JournalEntry::Rebuilt(cluster) => changes.rebuilt.push(cluster),
                JournalEntry::Changed(id) => _ = due.entry(id).or_insert(false),
            }
        }
        changes.rebuilt.sort_unstable();
        self.riders.resize_with(world.debris.wreckage.clusters.len(), SmallVec::new);
        let swaying = self.find_swaying(world);
        due.iter().for_each(|(&id, &is_all)| self.read_again(world, id, is_all, &mut changes, sheet));
        let trees = due.keys().chain(&swaying).copied().collect::<BTreeSet<_>>();
        let winds = std::cell::LazyCell::new(|| world.latest_winds());
        trees.into_iter().for_each(|id| self.sway(world, id, &winds, sheet));
        self.move_clusters(world, changes.rested, sheet);
    }

    fn drop_those_gone(&mut self, world: &World, sheet: &mut FeedItems) {
        let gone = self.drawn.extract_if(.., |&id, drawn| find(world, id).is_none_or(|it| it.digest != drawn.digest));
        sheet.removed.extend(gone.flat_map(|(_, drawn)| drawn.components).flat_map(|it| it.items).flatten());
        self.met = 0;
    }

    fn newcomers(&mut self, world: &World) -> impl Iterator<Item = u32> {
        let (view, first) = (self.view, std::mem::replace(&mut self.met, world.model.assemblies.len()));
        let is_in_view =
            move |it: &&Assembly| view.is_none_or(|(at, range)| it.bounds.nearest(at).distance(at) <= range);
        world.model.assemblies[first..].iter().filter(is_in_view).filter_map(|assembly| {
            let is_new = !self.drawn.contains_key(&assembly.id());
            is_new.then(|| {
                self.drawn.insert(
                    assembly.id(),
                    Drawn { digest: assembly.digest, components: vec![DrawnComponent::default(); assembly.ids.len()] },
                )
            })?;
            Some(assembly.id())
        })
    }

    /// The ids of those that sway, or did so at the last update.
    fn find_swaying(&mut self, world: &World) -> Vec<u32> {
        let now = Vec::from_iter(world.swaying().into_iter().map(|place| world.model.assemblies[place].id()));
        [std::mem::replace(&mut self.swaying, now.clone()), now].concat()
    }

    /// Adds and removes an assembly's items.
    fn read_again(
        &mut self,
        world: &World,
        id: u32,
        is_all: bool,
        changes: &mut ClusterChanges,
        sheet: &mut FeedItems,
    ) {
        let Some((drawn, assembly)) = self.drawn.get_mut(&id).zip(find(world, id)) else { return };
        let (reader, wreckage, mut riders) = (Reader::still(world, assembly), &world.debris.wreckage, Vec::new());
        let seen = reader.exposure();
        if reader.condition.is_whole() {
            self.damaged.remove(&id)
        } else {
            self.damaged.insert(id)
        };
        for (index, (shown, own)) in drawn.components.iter_mut().zip(reader.components()).enumerate() {
            let is_loose = !reader.condition.holds(own, index);
            let is_current = match is_loose {
                true => {
                    shown.is_loose
                        && shown.clusters.iter().flatten().all(|it| changes.rebuilt.binary_search(it).is_err())
                }
                false => shown.items[0].is_some() || own.look.depth > seen,
            };
            if is_current && !is_all {
                continue;
            }
            let mut old = std::mem::replace(shown, DrawnComponent { is_loose, ..Default::default() }).items;
            for found in reader.find(index).into_iter().flatten() {
                let (view, half) =
                    (reader.view(index, found, seen), usize::from(found.shift != 0.0) + usize::from(found.shift > 0.0));
                if view.hidden {
                    continue;
                }
                let is_new = is_all || old[half].is_none();
                let (item, scale) = (old[half].take().unwrap_or_else(|| add(&view, sheet)), view.extents.into());
                shown.items[half] = Some(item);
                match found.piece.map(|piece| wreckage.pieces[piece as usize].cluster) {
                    Some(cluster) => {
                        let ([(from, turn), _], (centre, rotation)) =
                            (wreckage.poses_of(&wreckage.clusters[cluster as usize]), found.poses[0]);
                        let (centre, rotation) =
                            (turn.inverse() * (centre - from).as_vec3(), turn.inverse() * rotation);
                        riders.push((cluster as usize, Rider { id: item, centre, rotation, scale }));
                        shown.clusters[half / 2] = Some(cluster);
                        changes.rested.extend(is_new.then_some(cluster));
                    }
                    None if assembly.flex.height == 0.0 => sheet.put(item, found.poses[0], scale),
                    None => {}
                }
            }
            sheet.removed.extend(old.into_iter().flatten());
        }
        riders.iter().for_each(|&(cluster, _)| self.riders[cluster].clear());
        riders.into_iter().for_each(|(cluster, rider)| self.riders[cluster].push(rider));
    }

    /// Gives what stands of a tree or a pole.
    fn sway(&self, world: &World, id: u32, winds: &[Vec<WindField>; 2], sheet: &mut FeedItems) {
        let Some((drawn, assembly)) = self.drawn.get(&id).zip(find(world, id).filter(|it| it.flex.height > 0.0)) else {
            return;
        };
        let reader = Reader::in_winds(world, assembly, winds);
        let sway = reader.sway_at(sheet.fraction);
        for (index, (own, shown)) in reader.components().iter().zip(&drawn.components).enumerate() {
            if let Some(item) = shown.items[0].filter(|_| reader.condition.holds(own, index)) {
                let motion = motion_of(assembly, index, &sway);
                sheet.put(item, (motion.centre, motion.rotation), 2.0 * own.half);
            }
        }
    }

    fn move_clusters(&self, world: &World, mut rested: Vec<u32>, sheet: &mut FeedItems) {
        let (wreckage, fraction) = (&world.debris.wreckage, sheet.fraction);
        let mut put = |cluster: u32, poses: [Pose; 2]| {
            let (from, turn) = between(poses, fraction);
            for Rider { id, centre, rotation, scale } in &self.riders[cluster as usize] {
                sheet.put(*id, (from + (turn * *centre).as_dvec3(), turn * *rotation), *scale);
            }
        };
        world.debris.each_awake(&mut put);
        rested.sort_unstable();
        rested.dedup();
        for (number, cluster) in
            rested.into_iter().map(|it| (it, &wreckage.clusters[it as usize])).filter(|it| !it.1.is_awake)
        {
            put(number, wreckage.poses_of(cluster));
        }
    }
}

fn add(view: &Component, sheet: &mut FeedItems) -> u32 {
    let mesh = match view.shape {
        ComponentShape::Log => FeedItems::shape(Shape::Cylinder),
        ComponentShape::Clump => FeedItems::shape(Shape::Sphere),
        ComponentShape::Prism => {
            UnitMesh::of_prism(view).map_or(FeedItems::shape(Shape::Cube), |mesh| sheet.mesh(mesh))
        }
    };
    sheet.add(mesh, Piece::Fragment(view.id), view.surface, view.colour)
}
