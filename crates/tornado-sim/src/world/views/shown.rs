//! Finding the transforms that have changed, without looking at what sleeps.

use super::{
    Chunk, FragmentId, Piece, Reader, Transform,
    assembly_reader::ComponentLocation,
    rods::{DrawnRod, Posed, Posing, Rods},
    transforms::within_tick,
};
use crate::{
    debris::{ColliderKey, between, motion_of},
    lanes::{ROW, lanes_of},
    model::{Assembly, ComponentKind, Depth},
    solver::Spans,
    world::World,
};
use glam::{DVec3, Vec3};
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

/// The mark of a component that has been given as it was built. No transform has an even one.
const AS_BUILT: u64 = 2;

/// What a caller has been given so far by [`World::changed_transforms`]. It takes 8 bytes a bar, and 90 while that is awake.
#[derive(Clone, Default)]
pub struct Shown {
    epoch: u64,
    /// By the chunks of islands.
    chunks: Vec<ShownChunk>,
    /// How many assemblies have been looked at.
    assemblies: usize,
    /// By id, for those that have changed or swayed.
    restless: FxHashMap<u32, ShownDebris>,
    /// By id: the mark of the bar's last transform, or zero.
    bars: Vec<u64>,
    /// The marks of all else, in the order of their pieces.
    bodies: Vec<(Piece, u64)>,
    cubes: Vec<u64>,
    fragments: Vec<(Piece, u64)>,
    /// Room for the work.
    spans: Spans,
}

impl std::fmt::Debug for Shown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Shown").finish_non_exhaustive()
    }
}

#[derive(Clone, Default)]
struct ShownChunk {
    /// Its revision, if all of it slept when it was last looked at.
    asleep_at: Option<u64>,
    /// While any is awake. A seat is an island's place, and the bar's number there.
    rods: Vec<Rods>,
    seats: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, Default)]
struct ShownDebris {
    /// Likewise its trail's revision.
    asleep_at: Option<u64>,
    /// The second halves of its timbers, which are no bars, each with its mark.
    halves: Vec<(FragmentId, u64)>,
}

/// Gives a bar's transform, unless that is the one that it was last given with.
#[inline]
fn offer(transform: Transform, last: &mut u64, mark: u64, visit: &mut impl FnMut(Transform)) {
    if std::mem::replace(last, mark) != mark {
        visit(transform);
    }
}

/// Gives those of `now` that differ from what was `shown`, and those that have gone. Both are in the order of their pieces.
fn compare<K: Copy + Ord>(
    now: impl Iterator<Item = (K, Transform)>,
    shown: &mut Vec<(K, u64)>,
    piece: fn(K) -> Piece,
    visit: &mut impl FnMut(Transform),
) {
    let earlier = std::mem::replace(shown, Vec::with_capacity(shown.len()));
    now.merge_join_by(earlier, |new, old| new.0.cmp(&old.0)).for_each(|pair| {
        let (key, transform, mut last) = match pair {
            EitherOrBoth::Both((key, transform), (_, last)) => (key, transform, last),
            EitherOrBoth::Left((key, transform)) => (key, transform, 0),
            EitherOrBoth::Right((key, _)) => return visit(Transform::gone(piece(key))),
        };
        offer(transform, &mut last, transform.mark(), visit);
        shown.push((key, last));
    });
}

impl World {
    /// Like [`World::transforms`], but gives only what differs from what `shown` was given before: everything, the first
    /// time. A piece that has gone comes once more, with a scale of zero. Sleeping bars cost nothing.
    ///
    /// ```
    /// use tornado_sim::{Scene, Shown, World};
    ///
    /// let mut world = World::new(&Scene::open("city")?)?;
    /// let (mut shown, mut buffer) = (Shown::default(), Vec::new());
    /// world.changed_transforms(0.0, &mut shown, &mut buffer);
    /// let everything = buffer.len();
    /// let fraction = world.advance(0.05).fraction;
    /// world.changed_transforms(fraction, &mut shown, &mut buffer);
    /// assert!(buffer.len() < everything / 10);
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn changed_transforms(&self, fraction: f32, shown: &mut Shown, buffer: &mut Vec<Transform>) {
        buffer.clear();
        self.each_changed_transform(fraction, shown, |transform| buffer.push(transform));
    }

    /// Like [`World::changed_transforms`], for a caller that would only copy them on.
    pub fn each_changed_transform(&self, fraction: f32, shown: &mut Shown, mut visit: impl FnMut(Transform)) {
        self.report(within_tick(fraction), true, shown, &mut visit);
    }

    pub(in crate::world) fn changed_transforms_but_components(
        &self,
        fraction: f32,
        shown: &mut Shown,
        buffer: &mut Vec<Transform>,
    ) {
        buffer.clear();
        self.report(fraction, false, shown, &mut |transform| buffer.push(transform));
    }

    fn report(&self, fraction: f32, with_components: bool, shown: &mut Shown, visit: &mut impl FnMut(Transform)) {
        let last_island = self.model.islands.last().map(|_| self.model.next_ids.bar);
        let ids = if with_components { self.model.next_ids.bar } else { last_island.unwrap_or(0) } as usize;
        if std::mem::replace(&mut shown.epoch, self.epoch) != self.epoch {
            self.report_gone_bars(ids, with_components, shown, visit);
        }
        shown.bars.resize(ids, 0);
        shown.chunks.resize_with(self.solver.chunks(), ShownChunk::default);
        for ((index, chunk), own) in self.chunks().enumerate().zip(&mut shown.chunks) {
            if own.asleep_at.replace(chunk.revision()) != Some(chunk.revision()) {
                self.report_chunk((index, chunk), fraction, (own, &mut shown.bars), &mut shown.spans, visit);
            }
        }
        if with_components {
            self.report_assemblies(fraction, shown, visit);
        }
        compare(self.body_transforms(fraction).map(|it| (it.piece, it)), &mut shown.bodies, |piece| piece, visit);
        self.report_cubes(fraction, &mut shown.cubes, visit);
        compare(
            self.fragment_transforms(fraction).map(|it| (it.piece, it)),
            &mut shown.fragments,
            |piece| piece,
            visit,
        );
    }

    fn report_cubes(&self, fraction: f32, marks: &mut Vec<u64>, visit: &mut impl FnMut(Transform)) {
        let (count, earlier) = (self.weather.swarms.iter().map(|swarm| swarm.len()).sum(), marks.len());
        marks.resize(count, 0);
        self.cubes().enumerate().for_each(|(index, cube)| {
            let transform = Transform::of_cube(index as u32, &cube, fraction);
            offer(transform, &mut marks[index], transform.mark(), visit);
        });
        (count..earlier).for_each(|index| visit(Transform::gone(Piece::Cube(index as u32))));
    }

    fn report_gone_bars(
        &self,
        ids: usize,
        with_components: bool,
        shown: &mut Shown,
        visit: &mut impl FnMut(Transform),
    ) {
        (shown.chunks, shown.assemblies) = (Vec::new(), 0);
        let mut earlier = std::mem::replace(&mut shown.bars, vec![0; ids]);
        let assemblies = self.model.assemblies.iter().take_while(|_| with_components && !earlier.is_empty());
        let wood = Vec::from_iter(assemblies.flat_map(|it| wood_of(it).map(|index| it.id() + index as u32)));
        for id in self.model.islands.iter().flat_map(|island| island.drawn_bars()).chain(wood) {
            // An id may have come back for another component.
            let mark = earlier.get_mut(id as usize).map_or(0, std::mem::take);
            shown.bars[id as usize] = if mark == AS_BUILT { 1 } else { mark };
        }
        (0..).zip(earlier).filter(|&(_, mark)| mark != 0).for_each(|(id, _)| visit(Transform::gone(Piece::Bar(id))));
    }

    /// `spans` is scratch.
    fn report_chunk(
        &self,
        (number, chunk): (usize, Chunk),
        fraction: f32,
        (own, marks): (&mut ShownChunk, &mut [u64]),
        spans: &mut Spans,
        visit: &mut impl FnMut(Transform),
    ) {
        if own.rods.is_empty() {
            own.rods.resize(chunk.len().div_ceil(ROW), Rods::default());
            let bars = chunk.spans().flat_map(|(place, bars)| bars.map(move |bar| (place, bar)));
            for (index, (place, bar)) in bars.enumerate() {
                own.rods[index / ROW].put(
                    index % ROW,
                    &self.view_bar(place, bar),
                    self.model.islands[place].origin.into(),
                );
                own.seats.push([place as u32, bar as u32]);
            }
        }
        spans.start(own.seats.len());
        if !self.solver.gather_spans(number, self.level, spans) {
            chunk.spans().for_each(|(place, bars)| self.solver.read_spans(&self.model.islands, place, bars, spans));
        }
        let (mut posed, mut is_awake) = (Posed::default(), spans.is_any_awake);
        for ((row, rods), seats) in spans.rows.iter().zip(&own.rods).zip(own.seats.chunks(ROW)) {
            self.level.run(Posing { spans: row, rods, fraction, posed: &mut posed });
            let is_odd = if self.land.relief.is_some() { u16::MAX } else { posed.is_odd | row.is_loose };
            for lane in lanes_of(rods.is_drawn) {
                let last = &mut marks[rods.ids[lane] as usize];
                if is_odd >> lane & 1 == 1 {
                    let transform = self.transform_of(seats[lane], fraction, &mut is_awake);
                    offer(transform, last, transform.mark(), visit);
                } else if std::mem::replace(last, posed.marks[lane]) != posed.marks[lane] {
                    visit(rods.transform(&posed, lane));
                }
            }
        }
        if is_awake { own.asleep_at = None } else { (own.rods, own.seats) = Default::default() }
    }

    #[inline(never)]
    fn transform_of(&self, [place, bar]: [u32; 2], fraction: f32, is_any_awake: &mut bool) -> Transform {
        let view = self.view_bar(place as usize, bar as usize);
        let [a, b] = view.ends_at(fraction).map(DVec3::from);
        *is_any_awake |= view.awake;
        DrawnRod::of(&view).transform(view.id, a.midpoint(b), (b - a).as_vec3())
    }

    fn report_assemblies(&self, fraction: f32, shown: &mut Shown, visit: &mut impl FnMut(Transform)) {
        let (all, swaying) = (&self.model.assemblies, self.swaying());
        let first = std::mem::replace(&mut shown.assemblies, all.len());
        for id in self.debris.trailed().chain(swaying.iter().map(|&place| all[place].id())) {
            shown.restless.entry(id).or_default();
        }
        let mut due = Vec::from_iter(first..all.len());
        shown.restless.retain(|&id, own| {
            let Some((place, 0)) = self.model.find_component(id) else {
                compare(std::iter::empty(), &mut own.halves, Piece::Fragment, visit);
                return false;
            };
            let revision = self.debris.trail(id).map_or(0, |trail| trail.revision);
            let has_changed =
                own.asleep_at.replace(revision) != Some(revision) || swaying.binary_search(&place).is_ok();
            due.extend((has_changed && place < first).then_some(place));
            true
        });
        due.sort_unstable();
        let winds = std::cell::LazyCell::new(|| self.latest_winds());
        for place in due {
            let (assembly, is_swaying, mut halves) = (&all[place], swaying.binary_search(&place).is_ok(), Vec::new());
            let reader =
                if is_swaying { Reader::in_winds(self, assembly, &winds) } else { Reader::still(self, assembly) };
            let is_awake = self.report_wood(reader, is_swaying, fraction, &mut shown.bars, &mut halves, visit);
            if let Some(own) = shown.restless.get_mut(&assembly.id()) {
                own.asleep_at.take_if(|_| is_awake);
                compare(halves.into_iter(), &mut own.halves, Piece::Fragment, visit);
            }
        }
    }

    /// Puts second halves in `halves`, and returns whether anything is on the move.
    fn report_wood(
        &self,
        reader: Reader,
        is_swaying: bool,
        fraction: f32,
        marks: &mut [u64],
        halves: &mut Vec<(FragmentId, Transform)>,
        visit: &mut impl FnMut(Transform),
    ) -> bool {
        let (assembly, sway) = (reader.assembly, reader.sway_at(fraction));
        let mut is_awake = is_swaying || reader.condition.yielding != glam::Vec2::ZERO;
        let is_as_built = !is_swaying && reader.condition.lean == glam::Vec2::ZERO;
        for index in wood_of(assembly) {
            let (own, id) = (&reader.components()[index], assembly.id() + index as u32);
            let is_standing = reader.condition.holds(own, index);
            if is_standing && is_as_built && marks[id as usize] == AS_BUILT {
                continue;
            }
            let standing = || {
                Some(motion_of(assembly, index, &sway)).map(|it| ComponentLocation {
                    poses: [(it.centre, it.rotation); 2],
                    piece: None,
                    shift: 0.0,
                })
            };
            let [first, second] = if is_standing { [standing(), None] } else { reader.find(index) };
            is_awake |= first
                .iter()
                .chain(&second)
                .filter_map(|it| it.piece)
                .any(|it| self.debris.wreckage.cluster_of(it).is_awake);
            let rod = DrawnRod::new(own.rotation * Vec3::Y, 2.0 * own.half.x.min(own.half.z), own.look.colour);
            let transform =
                first.map_or(Transform::gone(Piece::Bar(id)), |ComponentLocation { poses, shift, .. }| {
                    let [now, before] = poses.map(|(_, turn)| turn * Vec3::Y * (2.0 * (own.half.y - shift.abs())));
                    rod.transform(id, between(poses, fraction).0, before + (now - before) * fraction)
                });
            offer(
                transform,
                &mut marks[id as usize],
                if is_standing && is_as_built { AS_BUILT } else { transform.mark() },
                visit,
            );
            halves.extend(second.map(|ComponentLocation { poses, .. }| {
                let (id, scale) =
                    (FragmentId(ColliderKey::piece(id, 3).0), (own.half * Vec3::new(2.0, 1.0, 2.0)).into());
                let (position, rotation) = between(poses, fraction);
                let (position, rotation) = (position.into(), rotation.into());
                (
                    id,
                    Transform {
                        position,
                        rotation,
                        scale,
                        colour: own.look.colour,
                        ..Transform::gone(Piece::Fragment(id))
                    },
                )
            }));
        }
        is_awake
    }
}

/// The components that are drawn as bars.
fn wood_of(assembly: &Assembly) -> impl Iterator<Item = usize> {
    let components = assembly.layout().components.iter();
    components
        .positions(|it| matches!(it.make, ComponentKind::Timber | ComponentKind::Log) && it.look.depth != Depth::Buried)
}
