//! What C is given of contacts, queries and damage. These layouts never change: a new fact gets a new record.

use tornado_sim as sim;

use crate::records::{Place, Vector};

/// What a collider is. Later releases may add kinds.
#[repr(C)]
pub enum ColliderKind {
    /// For a query that met nothing.
    None = 0,
    Ground = 1,
    Wall = 2,
    Body = 3,
    /// A timber or a patch of a panel, in its frame or loose.
    Fragment = 4,
}

/// The part of a building that a fragment is. Later releases may add parts.
#[repr(C)]
pub enum Part {
    None = 0,
    Frame = 1,
    Truss = 2,
    RoofSheet = 3,
    Wall = 4,
    Partition = 5,
    Other = 6,
    Covering = 7,
    Window = 8,
    Door = 9,
    Floor = 10,
    Foundation = 11,
    Trunk = 12,
    Limb = 13,
    Foliage = 14,
    Wire = 15,
    Crossarm = 16,
}

/// How badly a building is damaged, from the least to the worst.
#[repr(C)]
pub enum DamageState {
    Intact = 0,
    Damaged = 1,
    RoofSheetsLost = 2,
    RoofGone = 3,
    OuterWallsDown = 4,
    AllWallsDown = 5,
    Collapsed = 6,
}

/// What a building is. Later releases may add more.
#[repr(C)]
pub enum BuildingKind {
    Structure = 0,
    House = 1,
    Barn = 2,
    Tower = 3,
    CityTower = 4,
    MobileHome = 5,
    Tree = 6,
    Pole = 7,
    Fence = 8,
    Car = 9,
    Prop = 10,
    Fixed = 11,
    Pieces = 12,
}

/// Something that can be hit, and what it is a part of.
#[repr(C)]
pub struct ColliderInfo {
    /// Of the wall, the body or the fragment.
    pub id: u64,
    pub kind: ColliderKind,
    pub part: Part,
    /// The id of its building's first bar, or -1.
    pub building: i32,
    /// For tornado_world_material_name(), or -1.
    pub material: i32,
    /// Whether it is a fragment that had left its frame.
    pub loose: bool,
}

/// Why something broke. Later releases may add causes.
#[repr(C)]
pub enum Cause {
    Other = 0,
    Tension = 1,
    Compression = 2,
    Buckling = 3,
    Bending = 4,
    /// The wind pushed it in.
    Pressure = 5,
    Suction = 6,
    Drag = 7,
    Uplift = 8,
    Sliding = 9,
    Overturning = 10,
    /// What held it had gone.
    Unsupported = 11,
    Blow = 12,
    Cut = 13,
}

/// What gave way in a break, and why.
#[repr(C)]
pub struct BreakDetail {
    /// For a fastener, the first patch of its panel.
    pub collider: ColliderInfo,
    pub cause: Cause,
    /// In newtons.
    pub force: f32,
}

/// One thing hitting another.
#[repr(C)]
pub struct Impact {
    pub tick: u64,
    pub position: Place,
    /// The faster of the two.
    pub striker: ColliderInfo,
    pub struck: ColliderInfo,
    /// From the striker into what it struck.
    pub normal: Vector,
    /// In m/s.
    pub speed: f32,
    /// In joules.
    pub energy: f32,
    pub broke: bool,
}

/// The first thing in the way of a ray or a shape.
#[repr(C)]
pub struct Hit {
    pub collider: ColliderInfo,
    pub position: Place,
    pub distance: f64,
    /// Out of its surface.
    pub normal: Vector,
}

/// A solid to sweep, or to test a place with.
#[repr(C)]
pub struct QueryShape {
    /// TORNADO_SHAPE_CUBE for a box, TORNADO_SHAPE_SPHERE or TORNADO_SHAPE_CAPSULE.
    pub shape: u32,
    /// A box's sides. A sphere is `x` across, and so is a capsule, which is upright and `y` high.
    pub size: Vector,
    /// A box's quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

/// A timber or a patch of a panel that has come loose. It is a rigid box.
#[repr(C)]
pub struct Fragment {
    pub collider: ColliderInfo,
    pub position: Place,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub extents: Vector,
    pub velocity: Vector,
    pub spin: Vector,
    pub mass: f32,
    pub awake: bool,
}

/// One building's damage. A share runs from 0 to 1, and is -1 for a part that it does not have.
#[repr(C)]
pub struct Damage {
    /// The middle of where it stood.
    pub x: f64,
    pub z: f64,
    /// The id of its first bar.
    pub building: u32,
    pub state: DamageState,
    /// Impacts from bodies and from other buildings' debris.
    pub hits: u32,
    /// In m/s, or -1 until a wind with a speed reaches it.
    pub peak_gust: f32,
    pub bars_broken: f32,
    pub frame_gone: f32,
    pub roof_sheets_gone: f32,
    pub roof_gone: f32,
    pub outer_walls_gone: f32,
    pub walls_gone: f32,
    pub kind: BuildingKind,
    /// Its degree of damage on the Enhanced Fujita scale: 0 if it is untouched, and -1 for a car.
    pub degree: i32,
    /// How far it has moved as a whole, in metres.
    pub moved: f32,
    /// In compass degrees, or -1 if it has not fallen.
    pub fell_toward: f32,
}

impl ColliderInfo {
    const NONE: Self =
        Self { id: 0, kind: ColliderKind::None, part: Part::None, building: -1, material: -1, loose: false };

    pub(crate) fn new(collider: &sim::ColliderInfo, scene: &sim::Scene) -> Self {
        let (kind, id) = match collider.id {
            sim::ColliderId::Ground => (ColliderKind::Ground, 0),
            sim::ColliderId::Wall(index) => (ColliderKind::Wall, index as u64),
            sim::ColliderId::Body(id) => (ColliderKind::Body, id),
            sim::ColliderId::Fragment(id) => (ColliderKind::Fragment, id.0),
            _ => (ColliderKind::None, 0),
        };
        let part = collider.part.map_or(Part::None, |part| match part {
            sim::Part::Frame => Part::Frame,
            sim::Part::Truss => Part::Truss,
            sim::Part::RoofSheet => Part::RoofSheet,
            sim::Part::Wall => Part::Wall,
            sim::Part::Partition => Part::Partition,
            sim::Part::Covering => Part::Covering,
            sim::Part::Window => Part::Window,
            sim::Part::Door => Part::Door,
            sim::Part::Floor => Part::Floor,
            sim::Part::Foundation => Part::Foundation,
            sim::Part::Trunk => Part::Trunk,
            sim::Part::Limb => Part::Limb,
            sim::Part::Crossarm => Part::Crossarm,
            sim::Part::Foliage => Part::Foliage,
            sim::Part::Wire => Part::Wire,
            sim::Part::Other | _ => Part::Other,
        });
        let material = collider.material.and_then(|own| scene.all_materials().position(|(id, _)| id == own));
        let building = collider.building.map_or(-1, |building| building.0 as i32);
        Self { id, kind, part, building, material: material.map_or(-1, |index| index as i32), loose: collider.loose }
    }
}

impl BreakDetail {
    pub(crate) fn new(event: &sim::Break, world: &sim::World) -> Self {
        let cause = match event.cause {
            sim::Cause::Tension => Cause::Tension,
            sim::Cause::Compression => Cause::Compression,
            sim::Cause::Buckling => Cause::Buckling,
            sim::Cause::Bending => Cause::Bending,
            sim::Cause::Pressure => Cause::Pressure,
            sim::Cause::Suction => Cause::Suction,
            sim::Cause::Drag => Cause::Drag,
            sim::Cause::Uplift => Cause::Uplift,
            sim::Cause::Sliding => Cause::Sliding,
            sim::Cause::Overturning => Cause::Overturning,
            sim::Cause::Unsupported => Cause::Unsupported,
            sim::Cause::Blow => Cause::Blow,
            sim::Cause::Cut => Cause::Cut,
            _ => Cause::Other,
        };
        Self { collider: ColliderInfo::new(&world.collider_of(event), world.scene()), cause, force: event.force }
    }
}

impl Impact {
    pub(crate) fn new(impact: &sim::Impact, scene: &sim::Scene) -> Self {
        let sim::Impact { tick, position, normal, speed, energy, broke, .. } = *impact;
        let [striker, struck] = [&impact.striker, &impact.struck].map(|collider| ColliderInfo::new(collider, scene));
        Self { tick, position: position.into(), striker, struck, normal: normal.into(), speed, energy, broke }
    }
}

impl Hit {
    pub(crate) fn new(hit: Option<sim::Hit>, scene: &sim::Scene) -> Self {
        let (position, distance, normal) = hit.map(|hit| (hit.position, hit.distance, hit.normal)).unwrap_or_default();
        let collider = hit.map_or(ColliderInfo::NONE, |hit| ColliderInfo::new(&hit.collider, scene));
        Self { collider, position: position.into(), distance, normal: normal.into() }
    }
}

impl Fragment {
    pub(crate) fn new(fragment: &sim::Fragment, scene: &sim::Scene) -> Self {
        let sim::Fragment { position, rotation, mass, awake, .. } = *fragment;
        let [extents, velocity, spin] = [fragment.extents, fragment.velocity, fragment.spin].map(Vector::from);
        let collider = ColliderInfo::new(&fragment.collider, scene);
        Self { collider, position: position.into(), rotation, extents, velocity, spin, mass, awake }
    }
}

impl From<sim::BuildingKind> for BuildingKind {
    fn from(kind: sim::BuildingKind) -> Self {
        match kind {
            sim::BuildingKind::House => Self::House,
            sim::BuildingKind::Barn => Self::Barn,
            sim::BuildingKind::Tower => Self::Tower,
            sim::BuildingKind::CityTower => Self::CityTower,
            sim::BuildingKind::MobileHome => Self::MobileHome,
            sim::BuildingKind::Tree => Self::Tree,
            sim::BuildingKind::Pole => Self::Pole,
            sim::BuildingKind::Fence => Self::Fence,
            sim::BuildingKind::Car => Self::Car,
            sim::BuildingKind::Prop => Self::Prop,
            sim::BuildingKind::Fixed => Self::Fixed,
            sim::BuildingKind::Pieces => Self::Pieces,
            sim::BuildingKind::Structure | _ => Self::Structure,
        }
    }
}

impl From<&sim::BuildingDamage> for Damage {
    fn from(damage: &sim::BuildingDamage) -> Self {
        let or_none = |number: Option<f32>| number.unwrap_or(-1.0);
        Self {
            x: damage.position[0],
            z: damage.position[1],
            building: damage.bars.start,
            state: match damage.state {
                sim::DamageState::Intact => DamageState::Intact,
                sim::DamageState::RoofSheetsLost => DamageState::RoofSheetsLost,
                sim::DamageState::RoofGone => DamageState::RoofGone,
                sim::DamageState::OuterWallsDown => DamageState::OuterWallsDown,
                sim::DamageState::AllWallsDown => DamageState::AllWallsDown,
                sim::DamageState::Collapsed => DamageState::Collapsed,
                sim::DamageState::Damaged | _ => DamageState::Damaged,
            },
            hits: damage.hits,
            peak_gust: or_none(damage.peak_gust),
            bars_broken: damage.bars_broken,
            frame_gone: or_none(damage.frame_gone),
            roof_sheets_gone: or_none(damage.roof_sheets_gone),
            roof_gone: or_none(damage.roof_gone),
            outer_walls_gone: or_none(damage.outer_walls_gone),
            walls_gone: or_none(damage.walls_gone),
            kind: damage.kind.into(),
            degree: damage.degree.map_or(-1, i32::from),
            moved: damage.moved as f32,
            fell_toward: or_none(damage.fell_toward.map(|bearing| bearing as f32)),
        }
    }
}
