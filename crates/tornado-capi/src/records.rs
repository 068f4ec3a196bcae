//! What C is given. These layouts never change: a new fact gets a new record.

use std::ops::Range;

use tornado_sim::{End, scene};

/// How many there are of each thing.
#[repr(C)]
pub struct Counts {
    /// Since the start of the scene.
    pub ticks: u64,
    pub bars: u64,
    pub points: u64,
    pub awake_bars: u64,
    /// Since the start of the scene.
    pub breaks: u64,
    pub bodies: u64,
    pub awake_bodies: u64,
    pub memory_bytes: u64,
}

/// Ids that follow one another.
#[repr(C)]
pub struct Ids {
    pub first: u64,
    pub count: u64,
}

/// A place, in metres.
#[repr(C)]
pub struct Place {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A velocity or an acceleration.
#[repr(C)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// What a transform is of. Later releases may add kinds.
#[repr(C)]
pub enum Piece {
    Bar = 0,
    Body = 1,
    /// One of a funnel's cubes.
    Cube = 2,
    /// Loose debris that no bar shows.
    Fragment = 3,
}

/// A solid that fills the unit cube around the origin. A cylinder or a capsule lies along y.
#[repr(C)]
pub enum Shape {
    Cube = 0,
    Sphere = 1,
    Cylinder = 2,
    Capsule = 3,
    /// tornado_world_body_hull() has its mesh.
    Hull = 4,
}

/// Where to draw a solid: scale it, turn it, then move it.
#[repr(C)]
pub struct Transform {
    pub piece: Piece,
    pub shape: Shape,
    /// With `piece`, this names it from frame to frame.
    pub id: u64,
    pub position: Place,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// All zero for a piece that has gone.
    pub scale: Vector,
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
}

/// A triangle of a model or a house. Both of its sides can come into view.
#[repr(C)]
pub struct Face {
    /// Counter-clockwise from outside.
    pub corners: [Place; 3],
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// The id of the bar that carries it.
    pub bar: u32,
    /// Whether it has come away as a shard.
    pub loose: bool,
}

/// A bar, drawn or not.
#[repr(C)]
pub struct Bar {
    pub ends: [Place; 2],
    pub id: u32,
    /// It breaks when this passes 1.
    pub load: f32,
    /// Whether each end has split off its joint.
    pub split: [bool; 2],
    pub awake: bool,
}

/// A rigid body's motion.
#[repr(C)]
pub struct Body {
    pub id: u64,
    pub position: Place,
    /// In m/s.
    pub velocity: Vector,
    /// In radians a second, about the world's axes.
    pub spin: Vector,
    pub mass: f32,
    pub awake: bool,
}

/// A bar's end splitting off its joint.
#[repr(C)]
pub struct Break {
    pub tick: u64,
    pub position: Place,
    pub bar: u32,
    /// 0 or 1.
    pub end: u32,
}

/// A tornado, as needed to draw or follow it.
#[repr(C)]
pub struct Funnel {
    /// On the ground.
    pub position: Place,
    /// How far from the axis its wind is felt.
    pub reach: f64,
    pub height: f64,
    /// How far it has formed, from 0 to 1.
    pub power: f32,
    /// Seen from above.
    pub clockwise: bool,
}

impl From<Range<u64>> for Ids {
    fn from(ids: Range<u64>) -> Self {
        Self { first: ids.start, count: ids.end - ids.start }
    }
}

impl From<[f64; 3]> for Place {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<[f32; 3]> for Vector {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<&tornado_sim::World> for Counts {
    fn from(world: &tornado_sim::World) -> Self {
        let tornado_sim::Counts { bars, points, awake_bars, breaks, bodies, awake_bodies, .. } = world.counts();
        let (ticks, memory_bytes) = (world.ticks(), world.memory_bytes() as u64);
        Self { ticks, bars, points, awake_bars, breaks, bodies, awake_bodies, memory_bytes }
    }
}

impl Piece {
    /// With its id.
    #[inline]
    pub(crate) fn of(piece: tornado_sim::Piece) -> Option<(Self, u64)> {
        Some(match piece {
            tornado_sim::Piece::Bar(id) => (Self::Bar, id.into()),
            tornado_sim::Piece::Body(id) => (Self::Body, id),
            tornado_sim::Piece::Cube(index) => (Self::Cube, index.into()),
            tornado_sim::Piece::Fragment(id) => (Self::Fragment, id.0),
            _ => return None,
        })
    }
}

impl Transform {
    /// `None` for a kind of piece that C has no name for, and so could not follow from frame to frame.
    #[inline(always)]
    pub(crate) fn new(transform: &tornado_sim::Transform) -> Option<Self> {
        let &tornado_sim::Transform { piece, shape, position, rotation, scale, colour, .. } = transform;
        let (piece, id) = Piece::of(piece)?;
        let shape = match shape {
            scene::Shape::Cube => Shape::Cube,
            scene::Shape::Sphere => Shape::Sphere,
            scene::Shape::Cylinder => Shape::Cylinder,
            scene::Shape::Capsule => Shape::Capsule,
            scene::Shape::Hull => Shape::Hull,
            // Every shape fills the unit cube, which stands in for one that C has no name for.
            _ => Shape::Cube,
        };
        Some(Self { piece, shape, id, position: position.into(), rotation, scale: scale.into(), colour })
    }
}

impl Face {
    pub(crate) fn at(face: &tornado_sim::Face, fraction: f32) -> Self {
        let corners = face.corners_at(fraction).map(Place::from);
        Self { corners, colour: face.colour, bar: face.bar.id, loose: face.loose }
    }
}

impl From<tornado_sim::Bar> for Bar {
    fn from(bar: tornado_sim::Bar) -> Self {
        Self { ends: bar.ends_at(1.0).map(Place::from), id: bar.id, load: bar.load, split: bar.split, awake: bar.awake }
    }
}

impl From<tornado_sim::Body> for Body {
    fn from(tornado_sim::Body { id, position, velocity, spin, mass, awake, .. }: tornado_sim::Body) -> Self {
        Self { id, position: position.into(), velocity: velocity.into(), spin: spin.into(), mass, awake }
    }
}

impl From<&tornado_sim::Break> for Break {
    fn from(&tornado_sim::Break { tick, bar, end, position, .. }: &tornado_sim::Break) -> Self {
        Self { tick, position: position.into(), bar, end: (end == End::B).into() }
    }
}

impl From<tornado_sim::FunnelView> for Funnel {
    fn from(funnel: tornado_sim::FunnelView) -> Self {
        let tornado_sim::FunnelView { position, reach, height, power, clockwise, .. } = funnel;
        Self { position: position.into(), reach, height, power, clockwise }
    }
}
