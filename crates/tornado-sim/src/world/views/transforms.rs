//! Everything that is drawn as a solid, in the form that engines instance.

use super::{Bar, Fragment, FragmentId};
use crate::{
    model::Role,
    scene::Shape,
    world::{Body, Cube, World},
};
use glam::{DVec3, Quat, Vec3};
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHasher;
use std::hash::Hasher;

/// What a [`Transform`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Piece {
    /// The bar with this id.
    Bar(u32),
    /// The rigid body with this id.
    Body(u64),
    /// The cube at this place in [`World::cubes`].
    Cube(u32),
    /// A loose fragment that no bar shows.
    Fragment(FragmentId),
}

/// Where to draw a solid that fills the unit cube around the origin: scale it, turn it, then move it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// What it is of.
    pub piece: Piece,
    /// Which solid. Bars and a funnel's cubes are [`Shape::Cube`], and [`World::hull`] has the mesh of a hull.
    pub shape: Shape,
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// A quaternion, as `[x, y, z, w]`. A bar, a cylinder or a capsule lies along its own y axis.
    pub rotation: [f32; 4],
    /// Its size along its own axes, in metres. All zero for a piece that has gone.
    pub scale: [f32; 3],
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
}

/// What a caller has been given so far by [`World::changed_transforms`]. It takes 8 bytes a bar.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    epoch: u64,
    /// By chunk: its revision, if all of it slept when it was last looked at.
    asleep_at: Vec<Option<u64>>,
    /// By id: the mark of the bar's last transform, or zero.
    bars: Vec<u64>,
    /// The marks of all else, in the order of their pieces.
    others: Vec<(Piece, u64)>,
}

impl World {
    /// Replaces the contents of `buffer` with every bar, body, cube and drawn fragment, `fraction` of the way from the previous tick to
    /// this one. Only [`Role::Bare`] bars are given; for models' faces, see [`World::faces`].
    pub fn transforms(&self, fraction: f32, buffer: &mut Vec<Transform>) {
        let fraction = within_tick(fraction);
        buffer.clear();
        buffer.extend(
            self.chunks().flat_map(|chunk| chunk.drawn_bars()).filter_map(|bar| Transform::of_bar(&bar, fraction)),
        );
        buffer.extend(self.loose_transforms(fraction));
    }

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
        let fraction = within_tick(fraction);
        buffer.clear();
        if std::mem::replace(&mut shown.epoch, self.epoch) != self.epoch {
            self.report_gone_bars(shown, buffer);
        }
        self.report_bars(fraction, shown, buffer);
        self.report_others(fraction, shown, buffer);
    }

    fn report_others(&self, fraction: f32, shown: &mut Shown, buffer: &mut Vec<Transform>) {
        let mut now = Vec::from_iter(self.loose_transforms(fraction));
        now.sort_by_key(|transform| transform.piece);
        let marks = Vec::from_iter(now.iter().map(|transform| (transform.piece, transform.mark())));
        for pair in now.iter().zip(&marks).merge_join_by(&shown.others, |(_, new), old| new.0.cmp(&old.0)) {
            match pair {
                EitherOrBoth::Both((_, new), old) if new == old => {}
                EitherOrBoth::Both((transform, _), _) | EitherOrBoth::Left((transform, _)) => buffer.push(*transform),
                EitherOrBoth::Right(&(piece, _)) => buffer.push(Transform::gone(piece)),
            }
        }
        shown.others = marks;
    }

    fn report_bars(&self, fraction: f32, shown: &mut Shown, buffer: &mut Vec<Transform>) {
        shown.asleep_at.resize(self.chunks().len(), None);
        shown.bars.resize(self.model.next_ids.bar as usize, 0);
        for (chunk, asleep_at) in self.chunks().zip(&mut shown.asleep_at) {
            if asleep_at.replace(chunk.revision()) == Some(chunk.revision()) {
                continue;
            }
            chunk.drawn_bars().for_each(|bar| {
                *asleep_at = asleep_at.filter(|_| !bar.awake);
                let is_new = |transform: &Transform| {
                    std::mem::replace(&mut shown.bars[bar.id as usize], transform.mark()) != transform.mark()
                };
                buffer.extend(Transform::of_bar(&bar, fraction).filter(is_new));
            });
        }
    }

    fn report_gone_bars(&self, shown: &mut Shown, buffer: &mut Vec<Transform>) {
        shown.asleep_at.clear();
        let mut earlier = std::mem::replace(&mut shown.bars, vec![0; self.model.next_ids.bar as usize]);
        for id in self
            .model
            .islands
            .iter()
            .flat_map(|island| island.drawn_bars())
            .chain(self.model.assemblies.iter().flat_map(|it| it.ids.clone()))
        {
            shown.bars[id as usize] = earlier.get_mut(id as usize).map_or(0, std::mem::take);
        }
        buffer.extend((0..).zip(earlier).filter(|&(_, mark)| mark != 0).map(|(id, _)| Transform::gone(Piece::Bar(id))));
    }

    fn loose_transforms(&self, fraction: f32) -> impl Iterator<Item = Transform> {
        let cubes = (0..).zip(self.cubes()).map(move |(index, cube)| Transform::of_cube(index, &cube, fraction));
        let fragments = self.drawn_fragments().map(move |it| Transform::of_fragment(&it, fraction));
        self.bodies().map(move |body| Transform::of_body(&body, fraction)).chain(cubes).chain(fragments)
    }
}

/// A NaN counts as the present.
fn within_tick(fraction: f32) -> f32 {
    if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) }
}

impl Transform {
    fn of_bar(bar: &Bar, fraction: f32) -> Option<Self> {
        if bar.role != Role::Bare {
            return None;
        }
        let ([a, b], [first_a, first_b]) = (bar.ends_at(fraction).map(DVec3::from), bar.start.map(DVec3::from));
        let [along, at_first] = [b - a, first_b - first_a].map(|span| span.as_vec3().normalize_or(Vec3::Y));
        // Turned from how it started, so that a bar that points straight down does not spin as it trembles.
        let rotation = Quat::from_rotation_arc(at_first, along) * Quat::from_rotation_arc(Vec3::Y, at_first);
        Some(Self {
            position: a.midpoint(b).into(),
            rotation: rotation.normalize().into(),
            scale: [bar.thickness, a.distance(b) as f32, bar.thickness],
            colour: bar.colour,
            ..Self::gone(Piece::Bar(bar.id))
        })
    }

    fn of_body(body: &Body, fraction: f32) -> Self {
        let (position, rotation) = body.pose_at(fraction);
        let (shape, scale, colour) = (body.shape, body.extents, body.colour);
        Self { piece: Piece::Body(body.id), shape, position, rotation, scale, colour }
    }

    fn of_fragment(fragment: &Fragment, fraction: f32) -> Self {
        let ((position, rotation), piece) = (fragment.pose_at(fraction), Piece::Fragment(fragment.id));
        Self { piece, shape: Shape::Cube, position, rotation, scale: fragment.extents, colour: fragment.colour }
    }

    fn of_cube(index: u32, cube: &Cube, fraction: f32) -> Self {
        let position = DVec3::from(cube.previous).lerp(cube.position.into(), fraction.into()).into();
        Self { position, scale: [cube.edge; 3], colour: [cube.grey; 3], ..Self::gone(Piece::Cube(index)) }
    }

    fn gone(piece: Piece) -> Self {
        let (position, rotation) = ([0.0; 3], Quat::IDENTITY.into());
        Self { piece, shape: Shape::Cube, position, rotation, scale: [0.0; 3], colour: [0.0; 3] }
    }

    /// A hash that is never zero.
    fn mark(&self) -> u64 {
        let mut hasher = FxHasher::with_seed(self.shape as usize);
        hasher.write(bytemuck::bytes_of(&self.position));
        hasher.write(bytemuck::bytes_of(&self.rotation));
        hasher.write(bytemuck::bytes_of(&[self.scale, self.colour]));
        hasher.finish() | 1
    }
}
