//! From where bars' ends are to their transforms, sixteen at a time.

use super::{Bar, Piece, Transform};
use crate::{
    lanes::{Kernel, Line, ROW, Real, Rotation, V3, Vector},
    model::Role,
    scene::Shape,
    solver::SpanRow,
};
use glam::{DVec3, Quat, Vec3};

/// What never changes about how a bar is drawn.
#[derive(Clone, Copy)]
pub(super) struct DrawnRod {
    /// The way that it lay at first, and the turn that takes y there.
    along: Vec3,
    turn: Quat,
    thickness: f32,
    colour: [f32; 3],
}

impl DrawnRod {
    pub fn new(first_span: Vec3, thickness: f32, colour: [f32; 3]) -> Self {
        let along = first_span.normalize_or(Vec3::Y);
        Self { along, turn: Quat::from_rotation_arc(Vec3::Y, along), thickness, colour }
    }

    pub fn of(bar: &Bar) -> Self {
        Self::new((DVec3::from(bar.start[1]) - DVec3::from(bar.start[0])).as_vec3(), bar.thickness, bar.colour)
    }

    /// It is turned from how it started, so that a bar that points straight down does not spin as it trembles.
    pub fn transform(&self, id: u32, middle: DVec3, span: Vec3) -> Transform {
        let rotation = (Quat::from_rotation_arc(self.along, span.normalize_or(Vec3::Y)) * self.turn).normalize();
        let scale = [self.thickness, span.length(), self.thickness];
        Transform {
            piece: Piece::Bar(id),
            shape: Shape::Cube,
            position: middle.into(),
            rotation: rotation.into(),
            scale,
            colour: self.colour,
        }
    }
}

/// A row of [`DrawnRod`]s.
#[derive(Clone, Default)]
pub(super) struct Rods {
    along: [Line; 3],
    turn: [Line; 4],
    /// The thickness and the colour.
    looks: [[f32; 4]; ROW],
    pub ids: [u32; ROW],
    /// Along x and z: what its ends are measured from.
    origins: [[f64; 2]; ROW],
    /// A hash of those three.
    salts: [u64; ROW],
    /// A bit for each lane.
    pub is_drawn: u16,
}

impl Rods {
    pub fn put(&mut self, lane: usize, bar: &Bar, origin: [f64; 2]) {
        let DrawnRod { along, turn, thickness, colour: [red, green, blue] } = DrawnRod::of(bar);
        V3::from(along).store(&mut self.along, lane);
        Rotation::put(turn, &mut self.turn, lane);
        (self.looks[lane], self.ids[lane], self.origins[lane]) = ([thickness, red, green, blue], bar.id, origin);
        self.salts[lane] = self.transform(&Posed::default(), lane).mark();
        self.is_drawn |= u16::from(bar.role == Role::Bare) << lane;
    }

    #[inline(always)]
    pub fn transform(&self, posed: &Posed, lane: usize) -> Transform {
        let (V3 { x, y, z }, [thickness, colour @ ..]) = (V3::<f32>::load((), &posed.middle, lane), self.looks[lane]);
        Transform {
            piece: Piece::Bar(self.ids[lane]),
            shape: Shape::Cube,
            position: [self.origins[lane][0] + f64::from(x), y.into(), self.origins[lane][1] + f64::from(z)],
            rotation: Rotation::get(&posed.rotation, lane).into(),
            scale: [thickness, posed.length.0[lane], thickness],
            colour,
        }
    }
}

#[derive(Default)]
pub(super) struct Posed {
    middle: [Line; 3],
    rotation: [Line; 4],
    length: Line,
    /// Each serves as [`Transform::mark`] does.
    pub marks: [u64; ROW],
    /// The lanes that have no length, or point back the way that they started. Those need [`DrawnRod::transform`].
    pub is_odd: u16,
}

/// As [`Bar::ends_at`] and [`DrawnRod::transform`], over level ground.
pub(super) struct Posing<'a> {
    pub spans: &'a SpanRow,
    pub rods: &'a Rods,
    pub fraction: f32,
    pub posed: &'a mut Posed,
}

impl Posing<'_> {
    #[inline(always)]
    fn end<F: Real>(&self, token: F::Token, end: usize, part: usize) -> V3<F> {
        let (now, before) =
            (V3::<F>::load(token, &self.spans.ends[end][0], part), V3::load(token, &self.spans.ends[end][1], part));
        let (step, zero) = (now - before, now.x.constant(0.0));
        let before = V3 { y: F::select(zero.less(step.dot(step)), before.y.abs(), before.y), ..before };
        let at = before + (now - before).scaled(zero.constant(self.fraction));
        V3 { y: at.y.at_least(zero), ..at }
    }
}

impl Kernel for Posing<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        self.posed.is_odd = 0;
        for part in 0..F::PARTS {
            let (a, b, along) =
                (self.end::<F>(token, 0, part), self.end(token, 1, part), V3::load(token, &self.rods.along, part));
            let (span, length) = (b - a, (b - a).length());
            let halfway = length + along.dot(span);
            let arc = Rotation::normalized(along.cross(span), halfway);
            arc.after(Rotation::load(token, &self.rods.turn, part)).store(&mut self.posed.rotation, part);
            (a + b).scaled(length.constant(0.5)).store(&mut self.posed.middle, part);
            length.store(&mut self.posed.length, part);
            self.posed.is_odd |= F::bits(halfway.less(length * 1e-4 + 1e-9), part);
        }
        self.posed.mark(&self.rods.salts);
    }
}

impl Posed {
    /// By the NH hash of UMAC, which the compiler puts in lanes.
    #[inline(always)]
    fn mark(&mut self, salts: &[u64; ROW]) {
        let ([x, y, z], [a, b, c, d], mut marks) = (&self.middle, &self.rotation, *salts);
        for (first, second, key) in
            [(x, a, 0x9e37_79b9u32), (y, b, 0x7f4a_7c15), (z, c, 0xbf58_476d), (&self.length, d, 0x94d0_49bb)]
        {
            for (mark, (first, second)) in marks.iter_mut().zip(first.0.iter().zip(&second.0)) {
                let [first, second] =
                    [first.to_bits().wrapping_add(key), second.to_bits().wrapping_add(key.rotate_left(13))];
                *mark = mark.wrapping_add((u64::from(first) * u64::from(second)) << 1);
            }
        }
        self.marks = marks;
    }
}
