//! What the air does to loose pieces, sixteen at a time.

use super::{
    Shelter,
    collider::{Collider, ColliderKey, PieceKind, PieceProperties, TICK},
};
use crate::{
    contact::Land,
    lanes::{Axes, Kernel, Level, Line, ROW, Real, Rotation, V3, Vector, scramble},
    wind::{self, AIR_DENSITY, Centres, WindField},
};
use glam::{DVec2, Vec3, Vec3Swizzles};

/// The coefficient of the force along a plate's normal, and the sine of the angle of attack below which it falls off.
const PLATE: f32 = 1.15;
const STALL: f32 = 0.6;
/// Across a timber.
const ROD: f32 = 0.95;
/// Along either, on the same area.
const SKIN_DRAG: f32 = 0.08;
/// How much more of the force the leading side takes, which makes a piece tumble.
const LEADING: f32 = 0.5;
/// No real piece is even, so one side takes up to this much more whichever way it faces.
const LOPSIDED: f32 = 0.25;
/// Air that cannot pass under a piece lifts it. The lift is gone at this height in metres, where the wind is read.
const GROUND_LIFT: f32 = 0.6;
pub(super) const GROUND_LAYER: f32 = 0.6;
/// The share of its drag that a timber keeps in a cluster, and a sheet on and in a whole building or roof.
const SHIELDED: f32 = 0.5;
const ENCLOSED: f32 = 0.55;
const INDOORS: f32 = 0.05;
/// Likewise across a lump, along it, and of its lift, on the area of its side.
const LUMP: [f32; 3] = [0.65, 0.3, 1.3];
/// The share of their drag that the timbers of a flat frame have, edge on.
const EDGEWISE: f32 = 0.6;
/// How the force along a plate's normal grows with the flow through it, which resists its spin.
const FANNING: f32 = 1.9;
/// A piece's spin meets the air at this share of the way to its edge, where it has its true inertia.
const GYRATION: f32 = 0.577;

/// What the air does to a piece.
#[derive(Clone, Copy, Default)]
pub(super) struct AeroLoad {
    pub force: Vec3,
    /// About its own centre.
    pub torque: Vec3,
    /// In m/s.
    pub wind_speed: f32,
}

#[derive(Clone, Copy)]
pub(super) struct AeroContext<'a> {
    pub winds: &'a [WindField],
    pub land: &'a Land,
    pub level: Level,
    /// Things that move on their own in no gravity are in a vacuum, as rigid bodies are with no tornado.
    pub is_vacuum: bool,
}

impl AeroContext<'_> {
    /// Fills in the load on each piece. The flag tells whether it is joined to others.
    pub fn blow<'a>(
        &self,
        shelter: &mut Shelter,
        mut pieces: impl Iterator<Item = (&'a Collider, bool, &'a mut AeroLoad)>,
    ) {
        let mut row = AeroRow::default();
        loop {
            let (mut answers, mut count): ([Option<&mut AeroLoad>; ROW], _) = (Default::default(), 0);
            for (lane, (piece, is_joined, load)) in (0..ROW).zip(pieces.by_ref()) {
                row.put(lane, piece, is_joined, self.land);
                // A whole building cannot hide behind itself.
                row.openness.0[lane] = if piece.block.ties > 0 {
                    1.0
                } else {
                    shelter.openness(piece.motion.centre, row.altitude.0[lane])
                };
                (answers[lane], count) = (Some(load), lane + 1);
            }
            if count == 0 {
                return;
            }
            if !self.is_vacuum {
                self.level.run(Blowing { row: &mut row, count, winds: self.winds });
            }
            answers.into_iter().flatten().enumerate().for_each(|(lane, load)| *load = row.load(lane));
        }
    }
}

/// A piece or a flat cluster, as the air finds it.
#[derive(Clone, Copy)]
pub(super) struct AeroShape {
    key: u32,
    mass: f32,
    half: Vec3,
    /// In m²: what the coefficients are on.
    pub area: f32,
    is_plate: bool,
    across: f32,
    along: f32,
    lift: f32,
    /// How far its centre is above the gap that the air passes through.
    underside: f32,
    pub suction: f32,
}

impl AeroShape {
    pub fn of(block: &PieceProperties, is_joined: bool) -> Self {
        let exposure = match block.kind {
            PieceKind::Sheet if block.ties > 0 && block.is_indoors => INDOORS,
            PieceKind::Sheet if block.ties > 0 => ENCLOSED,
            PieceKind::Timber if is_joined => SHIELDED,
            _ => 1.0,
        };
        let ([across, along, lift], underside) = match block.kind {
            PieceKind::Lump => (LUMP, block.half.min_element()),
            PieceKind::Sheet => ([0.0, SKIN_DRAG, GROUND_LIFT], 0.0),
            _ => ([ROD, SKIN_DRAG, GROUND_LIFT], 0.0),
        };
        let (area, is_plate) = (4.0 * block.half.x * block.half.y * exposure, block.kind == PieceKind::Sheet);
        let (key, along, suction) = (scramble(word(block.key)), along + block.sail / area, block.suction / exposure);
        Self { key, mass: block.mass, half: block.half, area, is_plate, across, along, lift, underside, suction }
    }

    /// One plate in place of joined pieces, each of which comes with how squarely it faces along the plate's normal.
    pub fn of_flat(pieces: impl Iterator<Item = (Self, f32)>, half: Vec3) -> Option<Self> {
        let as_plate = |(own, facing): (Self, f32)| Self {
            half,
            is_plate: true,
            across: 0.0,
            along: own.along + EDGEWISE * own.across,
            suction: own.suction * facing,
            ..own
        };
        pieces.map(as_plate).reduce(|a, b| {
            let area = a.area + b.area;
            let mean = |part: fn(&Self) -> f32| (part(&a) * a.area + part(&b) * b.area) / area;
            Self { area, mass: a.mass + b.mass, along: mean(|it| it.along), suction: mean(|it| it.suction), ..a }
        })
    }

    /// In m/s² for each square of a m/s: about what a wind does to it while it lies on the ground.
    pub fn sensitivity(&self) -> f32 {
        let drag = self.along + 0.8 * self.across;
        0.5 * AIR_DENSITY * self.area / self.mass * (drag * drag + 0.8 * self.lift * self.lift).sqrt()
    }
}

/// A row of [`AeroShape`]s.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct AeroShapes {
    pub keys: [u32; ROW],
    pub mass: Line,
    pub half: [Line; 3],
    pub area: Line,
    /// 1 for a plate, and 0 for all else.
    plate: Line,
    across: Line,
    along: Line,
    lift: Line,
    underside: Line,
    pub suction: Line,
    pub lopsided: Line,
}

impl AeroShapes {
    pub fn put(&mut self, lane: usize, shape: &AeroShape) {
        (self.keys[lane], self.lopsided.0[lane]) = (shape.key, shape.key as i32 as f32 * (LOPSIDED / i32::MAX as f32));
        V3::from(shape.half).store(&mut self.half, lane);
        (self.mass.0[lane], self.area.0[lane], self.plate.0[lane]) = (shape.mass, shape.area, shape.is_plate.into());
        (self.across.0[lane], self.along.0[lane], self.lift.0[lane]) = (shape.across, shape.along, shape.lift);
        (self.underside.0[lane], self.suction.0[lane]) = (shape.underside, shape.suction);
    }
}

#[derive(Default)]
struct AeroRow {
    places: [DVec2; ROW],
    altitude: Line,
    shapes: AeroShapes,
    /// The share of the wind that reaches it.
    openness: Line,
    rotation: [Line; 4],
    velocity: [Line; 3],
    spin: [Line; 3],

    force: [Line; 3],
    torque: [Line; 3],
    wind_speed: Line,
}

impl AeroRow {
    fn put(&mut self, lane: usize, Collider { block, motion, .. }: &Collider, is_joined: bool, land: &Land) {
        (self.places[lane], self.altitude.0[lane]) = (motion.centre.xz(), land.altitude(motion.centre) as f32);
        self.shapes.put(lane, &AeroShape::of(block, is_joined));
        Rotation::put(motion.rotation, &mut self.rotation, lane);
        V3::from(motion.velocity).store(&mut self.velocity, lane);
        V3::from(motion.spin).store(&mut self.spin, lane);
    }

    fn load(&self, lane: usize) -> AeroLoad {
        let [force, torque] = [&self.force, &self.torque].map(|lines| V3::load((), lines, lane).into());
        AeroLoad { force, torque, wind_speed: self.wind_speed.0[lane] }
    }
}

/// Each piece is its own origin, so that none loses precision.
struct Places<'a>(&'a [DVec2]);

impl<F: Real> Centres<F> for Places<'_> {
    #[inline(always)]
    fn of(&self, token: F::Token, _: usize, wind: &WindField) -> [F; 2] {
        let quad = |lane: usize| (wind.centre - self.0[lane]).as_vec2().extend(0.0).extend(0.0).into();
        let V3 { x, y, .. } = F::gather(token, quad).axes();
        [x, y]
    }
}

struct Blowing<'a> {
    row: &'a mut AeroRow,
    count: usize,
    winds: &'a [WindField],
}

impl Kernel for Blowing<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { row, count, winds } = self;
        for part in 0..count.div_ceil(F::LANES) {
            let (altitude, mass) = (F::load(token, &row.altitude, part), F::load(token, &row.shapes.mass, part));
            let (zero, places) = (mass.constant(0.0), Places(&row.places[part * F::LANES..][..F::LANES]));
            let place = V3 { x: zero, y: altitude.at_least(mass.constant(GROUND_LAYER)), z: zero };
            let air = wind::sum(winds, &places, place, F::load_words(token, &row.shapes.keys, part), mass);
            let wind = air.velocity.scaled(F::load(token, &row.openness, part));
            let axes = Axes(Rotation::load(token, &row.rotation, part).axes());
            let (velocity, spin) = (V3::load(token, &row.velocity, part), V3::load(token, &row.spin, part));
            let (force, torque) = row.shapes.load(part, Airflow { wind, altitude, axes, velocity, spin });
            (axes.outward(force) + air.force).store(&mut row.force, part);
            axes.outward(torque).store(&mut row.torque, part);
            wind.length().store(&mut row.wind_speed, part);
        }
    }
}

/// The wind at some shapes, and how those lie and move in it.
pub(super) struct Airflow<F> {
    pub wind: V3<F>,
    pub altitude: F,
    pub axes: Axes<F>,
    pub velocity: V3<F>,
    pub spin: V3<F>,
}

impl AeroShapes {
    /// The force and the torque, in each one's own axes.
    #[inline(always)]
    pub fn load<F: Real>(
        &self,
        part: usize,
        Airflow { wind, altitude, axes, velocity, spin }: Airflow<F>,
    ) -> (V3<F>, V3<F>) {
        let (token, zero, plate) = (wind.x.token(), wind.x.constant(0.0), F::load(wind.x.token(), &self.plate, part));
        let width = F::load(token, &self.half[0], part) * plate * GYRATION;
        let length = F::load(token, &self.half[1], part) * GYRATION;
        let (headwind, spin, [wide, long]) = (wind - velocity, axes.inward(spin), [width * width, length * length]);
        let (flow, fanning) = (axes.inward(headwind), V3 { x: long, y: wide, z: long + wide }.times(spin));
        let speed = (flow.dot(flow) + fanning.dot(spin)).sqrt();

        let along = F::load(token, &self.along, part);
        let (across, scale) =
            (F::load(token, &self.across, part) + along, F::load(token, &self.area, part) * (0.5 * AIR_DENSITY));
        let on_plate = (flow.z * STALL.recip()).at_most(speed).at_least(-speed) * PLATE
            + F::load(token, &self.suction, part) * speed;
        let drag = V3 { x: flow.x * across, y: flow.y * along, z: flow.z * across + on_plate * plate };
        let level = wind.x * wind.x + wind.z * wind.z;
        let lifting = (level * (headwind.x * headwind.x + headwind.z * headwind.z).at_most(level)).sqrt();
        let nearness = ((F::load(token, &self.underside, part) - altitude) * GROUND_LAYER.recip() + 1.0).saturate();
        let up = V3 { x: axes.0[0].y, y: axes.0[1].y, z: axes.0[2].y };
        let force =
            (drag.scaled(speed) + up.scaled(F::load(token, &self.lift, part) * nearness * lifting)).scaled(scale);

        // Both are eased, so that a tick can take it neither past the wind's own speed, nor past no spin.
        let (mass, damping) = (F::load(token, &self.mass, part), (across * 1.3 + plate * FANNING) * speed * scale);
        let force = force.scaled((mass * speed).over(mass * speed + force.length() * TICK));
        let damping = damping * mass / (mass + damping * TICK);
        let leading = zero.constant(-LEADING).over((wide + long).sqrt() * speed);
        let (x, y) = (wide * flow.x * leading, long * flow.y * leading + F::load(token, &self.lopsided, part) * length);
        let moment = V3 { x: y * force.z, y: -(x * force.z), z: x * force.y - y * force.x };
        let edgewise =
            F::select(zero.less(plate), along * (1.0 / FANNING), zero.constant(1.0)).at_most(zero.constant(1.0));
        (force, moment - V3 { z: fanning.z * edgewise, ..fanning }.scaled(damping))
    }
}

fn word(key: ColliderKey) -> u32 {
    (key.0 >> 8) as u32 ^ u32::from(key.child()) << 24
}
