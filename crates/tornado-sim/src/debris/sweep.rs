//! When and along which axis two moving boxes meet, by the separating axis theorem, for sixteen pairs at a time.

use super::collider::{Collider, SKIN};
use crate::lanes::{Kernel, Level, Line, ROW, Real, Rotation, V3, Vector, lanes_of};
use glam::Vec3;

/// In metres. A face's normal is chosen over a pair of edges' that parts the boxes by no more than this besides.
const FACE_BIAS: f32 = 0.001;

/// Where two boxes are nearest in a tick.
#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    /// From the first into the second.
    pub normal: Vec3,
    /// The share of the tick after which they touch. `None` if they only come near, or hardly move.
    pub share: Option<f32>,
}

/// Room for the work.
#[derive(Default)]
pub(super) struct Sweep {
    pairs: Pairs,
    /// The outcome. The masks have a bit for each lane.
    is_near: u16,
    meets: u16,
    share: Line,
    normal: [Line; 3],
}

#[derive(Default)]
struct Pairs {
    rotations: [[Line; 4]; 2],
    halves: [[Line; 3]; 2],
    /// Of the second, from the first.
    offset: [Line; 3],
    travel: [Line; 3],
    margin: Line,
}

impl Sweep {
    /// Visits those of `pairs` that come within their skins of each other, in order. The list is used up.
    pub fn each_meeting<'a>(
        &mut self,
        pairs: &mut Vec<[&'a Collider; 2]>,
        level: Level,
        mut visit: impl FnMut([&'a Collider; 2], SweepHit),
    ) {
        // The faces alone rule most pairs out, at a fifth of the cost.
        let mut kept = 0;
        for first in (0..pairs.len()).step_by(ROW) {
            for lane in lanes_of(self.test::<false>(&pairs[first..pairs.len().min(first + ROW)], level)) {
                (pairs[kept], kept) = (pairs[first + lane], kept + 1);
            }
        }
        for row in pairs[..kept].chunks(ROW) {
            for lane in lanes_of(self.test::<true>(row, level)) {
                let share = (self.meets >> lane & 1 == 1).then_some(self.share.0[lane]);
                visit(row[lane], SweepHit { normal: V3::load((), &self.normal, lane).into(), share });
            }
        }
        pairs.clear();
    }

    fn test<const IS_EXACT: bool>(&mut self, row: &[[&Collider; 2]], level: Level) -> u16 {
        let Pairs { rotations, halves, offset, travel, margin } = &mut self.pairs;
        for (lane, pair @ [a, b]) in (0..ROW).zip(row) {
            for side in 0..2 {
                Rotation::put(pair[side].motion.rotation, &mut rotations[side], lane);
                V3::from(pair[side].block.half).store(&mut halves[side], lane);
            }
            V3::from((b.motion.centre - a.motion.centre).as_vec3()).store(offset, lane);
            V3::from(b.travel() - a.travel()).store(travel, lane);
            margin.0[lane] = SKIN + a.swing + b.swing;
        }
        (self.is_near, self.meets) = (0, 0);
        level.run(Test::<IS_EXACT> { sweep: self, count: row.len() });
        self.is_near & u16::MAX >> (ROW - row.len())
    }
}

struct Test<'a, const IS_EXACT: bool> {
    sweep: &'a mut Sweep,
    count: usize,
}

impl<const IS_EXACT: bool> Kernel for Test<'_, IS_EXACT> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        for part in 0..self.count.div_ceil(F::LANES) {
            let boxes = Boxes::<F>::load(token, &self.sweep.pairs, part);
            if IS_EXACT {
                boxes.meet(self.sweep, part);
            } else {
                self.sweep.is_near |= F::bits(boxes.gap_between_faces().less(boxes.margin), part);
            }
        }
    }
}

/// Two boxes, in the first one's axes.
struct Boxes<F> {
    /// The first's, in the world.
    rotation: Rotation<F>,
    /// The second's.
    axes: [V3<F>; 3],
    halves: [V3<F>; 2],
    offset: V3<F>,
    travel: V3<F>,
    margin: F,
}

/// The boxes, as seen along one axis.
#[derive(Clone, Copy)]
struct AxisProjection<F> {
    axis: V3<F>,
    /// They overlap while their centres are less than this apart.
    reach: F,
    apart: F,
    travel: F,
}

/// The part of a tick in which they overlap along all axes so far.
struct Window<F> {
    entry: F,
    exit: F,
}

impl<F: Real> Window<F> {
    #[inline(always)]
    fn narrow(&mut self, middle: F, half: F) {
        (self.entry, self.exit) = (self.entry.at_least(middle - half), self.exit.at_most(middle + half));
    }
}

impl<F: Real> Boxes<F> {
    #[inline(always)]
    fn load(token: F::Token, pairs: &Pairs, part: usize) -> Self {
        let rotation = Rotation::load(token, &pairs.rotations[0], part);
        let inward = rotation.inverse();
        Self {
            rotation,
            axes: inward.after(Rotation::load(token, &pairs.rotations[1], part)).axes(),
            halves: [V3::load(token, &pairs.halves[0], part), V3::load(token, &pairs.halves[1], part)],
            offset: inward.turn(V3::load(token, &pairs.offset, part)),
            travel: inward.turn(V3::load(token, &pairs.travel, part)),
            margin: F::load(token, &pairs.margin, part),
        }
    }

    /// Into the second's axes.
    #[inline(always)]
    fn inward(&self, vector: V3<F>) -> V3<F> {
        V3 { x: self.axes[0].dot(vector), y: self.axes[1].dot(vector), z: self.axes[2].dot(vector) }
    }

    /// The widest gap, along the normal of a face, that stays open all through the tick.
    #[inline(always)]
    fn gap_between_faces(&self) -> F {
        let ([x, y, z], [own, other]) = ([self.axes[0].abs(), self.axes[1].abs(), self.axes[2].abs()], self.halves);
        let half_way = self.travel.scaled(self.margin.constant(0.5));
        let middle = self.offset + half_way;
        let reach = own + x.scaled(other.x) + y.scaled(other.y) + z.scaled(other.z);
        let other_reach = other + V3 { x: x.dot(own), y: y.dot(own), z: z.dot(own) };
        let gaps = (middle.abs() - half_way.abs() - reach)
            .at_least(self.inward(middle).abs() - self.inward(half_way).abs() - other_reach);
        gaps.x.at_least(gaps.y).at_least(gaps.z)
    }

    #[inline(always)]
    fn shadow(&self, axis: V3<F>) -> AxisProjection<F> {
        let reach = axis.abs().dot(self.halves[0]) + self.inward(axis).abs().dot(self.halves[1]);
        AxisProjection { axis, reach, apart: axis.dot(self.offset), travel: axis.dot(self.travel) }
    }

    /// The six normals of faces, and then the nine across pairs of edges.
    #[inline(always)]
    fn shadows(&self) -> [AxisProjection<F>; 15] {
        let token = self.margin.token();
        let mut shadows = [self.shadow(self.axes[0]); 15];
        for (index, own) in Vec3::AXES.into_iter().enumerate() {
            let own = V3::splat(token, own);
            (shadows[index], shadows[3 + index]) = (self.shadow(self.axes[index]), self.shadow(own));
            for other in 0..3 {
                let across = own.cross(self.axes[other]);
                let length = across.length();
                let unit = across.scaled(length.constant(1.0).over(length));
                shadows[6 + 3 * index + other] = self.shadow(V3::select(length.less(length.constant(0.01)), own, unit));
            }
        }
        shadows
    }

    #[inline(always)]
    fn meet(&self, sweep: &mut Sweep, part: usize) {
        let (shadows, zero, one) = (self.shadows(), self.margin.constant(0.0), self.margin.constant(1.0));
        let (mut touching, mut near) = (Window { entry: zero, exit: one }, Window { entry: zero, exit: one });
        for &AxisProjection { reach, apart, travel, .. } in &shadows {
            let rate = one / travel.abs().at_least(one.constant(1e-9));
            let middle = F::select(travel.less(zero), apart, -apart) * rate;
            touching.narrow(middle, reach * rate);
            near.narrow(middle, (reach + self.margin) * rate);
        }
        let is_slow = self.travel.dot(self.travel).less(one.constant(SKIN * SKIN));
        let meets = F::select(is_slow, one, touching.entry).less(touching.exit);
        let share = F::select(meets, touching.entry + 0.0, zero);

        let (mut widest, mut normal) = (one.constant(f32::MIN), shadows[0].axis);
        for (index, &AxisProjection { axis, reach, apart, travel }) in shadows.iter().enumerate() {
            let apart = apart + travel * share;
            let gap = apart.abs() - reach - if index < 6 { 0.0 } else { FACE_BIAS };
            let signed = axis.scaled(F::select(apart.less(zero), -one, one));
            (normal, widest) = (V3::select(widest.less(gap), signed, normal), widest.at_least(gap));
        }
        sweep.is_near |= F::bits(near.entry.less(near.exit), part);
        sweep.meets |= F::bits(meets, part);
        share.store(&mut sweep.share, part);
        self.rotation.turn(normal).store(&mut sweep.normal, part);
    }
}
