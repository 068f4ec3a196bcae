//! How the small working types are laid out in a snapshot.
//!
//! Each type here is a file format, whose fields and their order must never change. Serde checks it against the working
//! type that it stands for, so a change to that stops the build until it has been given a conversion.

use crate::{
    Break, Cause, End, Result,
    contact::Relief,
    model::{BuildingKind, Ids, Lot, Lump, Mechanics, Names, NextIds, Panel, Part, Pin, Place, Rod, Role, Triangle},
    wind::{Gauge, Gauges, Station},
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, collections::BTreeMap, ops::Range};

/// A working value that is written and read in its saved layout.
#[derive(Clone)]
pub(crate) struct Saved<T>(pub T);

pub(crate) fn save_all<T: Clone>(values: &[T]) -> Vec<Saved<T>> {
    values.iter().cloned().map(Saved).collect()
}

pub(crate) fn restore_all<T>(saved: Vec<Saved<T>>) -> Vec<T> {
    saved.into_iter().map(|saved| saved.0).collect()
}

macro_rules! layouts {
    ($($working:ty => $layout:ident),* $(,)?) => {$(
        impl Serialize for Saved<$working> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                $layout::serialize(&self.0, serializer)
            }
        }

        impl<'de> Deserialize<'de> for Saved<$working> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                $layout::deserialize(deserializer).map(Self)
            }
        }
    )*};
}

layouts! {
    NextIds => NextIdsFields,
    Ids => IdsFields,
    Role => RoleCodes,
    Part => PartCodes,
    Triangle => TriangleFields,
    Rod => RodFields,
    Lump => LumpFields,
    Panel => PanelFields,
    Pin => PinFields,
    Lot => LotFields,
    Gauge => GaugeFields,
    Break => BreakFields,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "NextIds")]
struct NextIdsFields {
    structure: u32,
    bar: u32,
    point: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ids")]
struct IdsFields {
    first: u32,
    offsets: Box<[u32]>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Role")]
enum RoleCodes {
    Bare,
    Edge,
    Brace,
    Fitting,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Part")]
enum PartCodes {
    Frame,
    Truss,
    RoofSheet,
    Wall,
    Partition,
    Other,
    Covering,
    Window,
    Door,
    Floor,
    Foundation,
    Trunk,
    Limb,
    Foliage,
    Wire,
    Crossarm,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Triangle")]
struct TriangleFields {
    holds: [(u32, u8); 3],
    colour: [f32; 3],
    picture: Option<Box<[Vec3; 3]>>,
    #[serde(skip)]
    source: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rod")]
struct RodFields {
    stiffness: f32,
    mass: f32,
    drag_area: f32,
    tension: f32,
    compression: f32,
    sheltered: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lump")]
struct LumpFields {
    mass: f32,
    load: Vec3,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Panel")]
struct PanelFields {
    corners: Vec<u32>,
    fasteners: Vec<u32>,
    #[serde(with = "PlaceCodes")]
    place: Place,
    area: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Place")]
enum PlaceCodes {
    Wall,
    Partition,
    Roof { rim: Vec3 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pin")]
struct PinFields {
    bar: u32,
    axis: Vec3,
    shear: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lot")]
struct LotFields {
    #[serde(with = "BuildingKindCodes")]
    kind: BuildingKind,
    bars: Range<u32>,
    frame: u32,
    corners: [[f64; 2]; 2],
    /// These have a section of their own.
    #[serde(skip)]
    names: std::sync::Arc<Names>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "BuildingKind")]
enum BuildingKindCodes {
    House,
    Barn,
    Tower,
    CityTower,
    Structure,
    MobileHome,
    Tree,
    Pole,
    Fence,
    Car,
    Prop,
    Fixed,
    Pieces,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Gauge")]
struct GaugeFields {
    place: [f64; 2],
    recent: [f32; 15],
    peak: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Break")]
struct BreakFields {
    tick: u64,
    bar: u32,
    #[serde(with = "EndCodes")]
    end: End,
    position: [f64; 3],
    #[serde(with = "CauseCodes")]
    cause: Cause,
    force: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "End")]
enum EndCodes {
    A,
    B,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Cause")]
enum CauseCodes {
    Tension,
    Compression,
    Buckling,
    Bending,
    Pressure,
    Suction,
    Drag,
    Uplift,
    Sliding,
    Overturning,
    Unsupported,
    Blow,
    Cut,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMechanics {
    rods: Vec<Saved<Rod>>,
    lumps: Vec<Saved<Lump>>,
    panels: Vec<Saved<Panel>>,
    pins: Vec<Saved<Pin>>,
}

impl SavedMechanics {
    pub fn new(Mechanics { rods, lumps, panels, pins }: &Mechanics) -> Self {
        Self { rods: save_all(rods), lumps: save_all(lumps), panels: save_all(panels), pins: save_all(pins) }
    }

    pub fn restore(self) -> Mechanics {
        let (rods, lumps) = (restore_all(self.rods), restore_all(self.lumps));
        Mechanics { rods, lumps, panels: restore_all(self.panels), pins: restore_all(self.pins) }
    }
}

/// By each lot's first bar: the number of its next reading, and its gauges.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedGauges(BTreeMap<u32, (u64, Vec<Saved<Gauge>>)>);

impl SavedGauges {
    pub fn new(Gauges(stations): &Gauges) -> Self {
        Self(stations.iter().map(|(&lot, Station { next, gauges })| (lot, (*next, save_all(gauges)))).collect())
    }

    pub fn restore(self) -> Gauges {
        let station = |(lot, (next, gauges))| (lot, Station { next, gauges: restore_all(gauges) });
        Gauges(self.0.into_iter().map(station).collect())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRelief<'a> {
    corner: [f64; 2],
    spacing: [f64; 2],
    counts: [u32; 2],
    heights: Cow<'a, [f32]>,
}

impl<'a> SavedRelief<'a> {
    pub fn new(relief: &'a Relief) -> Self {
        let (corner, spacing) = (relief.corner().into(), relief.spacing().into());
        Self { corner, spacing, counts: relief.counts().map(|count| count as u32), heights: relief.heights().into() }
    }

    pub fn restore(self) -> Result<Relief> {
        Relief::restore(self.corner, self.spacing, self.counts, self.heights.into())
    }
}
