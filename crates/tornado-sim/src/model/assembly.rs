//! Assemblies: houses, trees and the like, made of rigid components that connections hold in place.
//!
//! An assembly has no bars to solve. The wind's forces are added up along its load path, and what a connection can no
//! longer hold leaves as debris.

use super::{BuildingKind, Design, Loading, Part, Surface};
use crate::support::{bounds::Bounds, polygon::Polygon};
use glam::{DVec3, Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::{ops::Range, sync::OnceLock};

/// For a component that is joined to nothing there.
pub(crate) const NO_JOINT: u32 = u32::MAX;

pub(crate) struct Assembly {
    pub design: Design,
    /// Tells its design from others.
    pub digest: u64,
    /// One for each component, from among the ids of bars.
    pub ids: Range<u32>,
    pub bounds: Bounds,
    pub measures: Measures,
    /// As in its layout.
    pub stations: Box<[Vec3]>,
    pub flex: Flex,
    /// In pascals. While it is whole, no wind of a lower dynamic pressure can harm it.
    pub safe_pressure: f32,
    /// Most of a large town is never touched or seen, so a layout is dropped once it is measured, and made again.
    lay_out: fn(&Self) -> Layout,
    layout: OnceLock<Box<Layout>>,
    loading: OnceLock<Box<Loading>>,
}

/// All that must be known of a design before it is laid out, in its own axes. A file format, whose fields and their order
/// must never change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Measures {
    pub components: u32,
    corners: [[f32; 3]; 2],
    stations: Box<[[f32; 3]]>,
    flex: [f32; 2],
    safe_pressure: f32,
}

impl Measures {
    pub fn new(layout: &Layout, safe_pressure: f32) -> Self {
        let bounds = layout.components.iter().map(Component::bounds).fold(Bounds::EMPTY, Bounds::union);
        Self {
            components: layout.components.len() as u32,
            corners: [bounds.low, bounds.high].map(|corner| corner.as_vec3().into()),
            stations: layout.stations.iter().map(Vec3::to_array).collect(),
            flex: [layout.flex.height, layout.flex.give],
            safe_pressure,
        }
    }

    /// With a foundation that reaches so many metres deeper.
    pub fn lowered(&self, by: f64) -> Self {
        let mut lowered = self.clone();
        lowered.corners[0][1] -= by as f32;
        lowered
    }

    pub fn is_sound(&self) -> bool {
        let numbers = self.corners.iter().chain(&self.stations).flatten().chain(&self.flex);
        numbers.copied().all(|number| number.abs() < 1e10) && self.safe_pressure >= 0.0 && self.flex[0] >= 0.0
    }
}

/// Places are measured from the design's origin, along the world's axes.
#[derive(Default)]
pub(crate) struct Layout {
    pub components: Vec<Component>,
    /// Each comes after its parent. The first is the ground.
    pub sections: Vec<Section>,
    /// Where the wind is read.
    pub stations: Vec<Vec3>,
    pub flex: Flex,
    /// The component that a neighbour's wires hang from.
    pub crossarm: Option<u32>,
}

/// How a tree or a pole bends in the wind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flex {
    /// Zero for what does not.
    pub height: f32,
    /// The most that its top moves, as a share of that.
    pub give: f32,
}

/// Components that leave together, with the sections that hang on them.
pub(crate) struct Section {
    /// What its load is passed to.
    pub parent: u32,
    pub connection: Connection,
    pub station: u32,
    /// What it stands on. It is as strong as they are whole, and falls when two thirds of them have gone.
    pub supports: SmallVec<[u32; 4]>,
    /// Each adds a share to its strength, as far as it is whole.
    pub braces: SmallVec<[(u32, f32); 4]>,
}

/// How a section is held. Strengths are in newtons, and in newton metres.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Connection {
    Fixed,
    /// A whole building on its foundation.
    Anchorage {
        pull: f32,
        shear: f32,
    },
    /// A whole roof, which has the seats of its sections.
    Roof,
    /// Part of a roof or a floor, on its walls.
    Seat {
        pull: f32,
    },
    /// A wall, against a force through it.
    Wall {
        normal: Vec3,
        force: f32,
    },
    /// A trunk, a limb or a post, which snaps at `base`.
    Stem {
        base: Vec3,
        moment: f32,
    },
    /// Roots or a pole in soil, which yield. For each radian of lean they gain the share `hardening`.
    Soil {
        moment: f32,
        hardening: f32,
    },
    /// A span to the next assembly.
    Wire {
        force: f32,
    },
    /// Nothing holds it. It joins the debris once something might move it.
    Parked,
}

#[derive(Clone)]
pub(crate) struct Component {
    pub centre: Vec3,
    pub rotation: Quat,
    /// Of its box.
    pub half: Vec3,
    /// Convex parts of its own xy plane, if it does not fill its box.
    pub outline: Box<[Polygon]>,
    pub make: ComponentKind,
    pub part: Part,
    pub failure_mode: FailureMode,
    pub section: u32,
    /// Whether its section needs it.
    pub is_member: bool,
    /// Whether it can be hit while it is in place.
    pub is_solid: bool,
    /// Once loose, those that have a joint in common stay together.
    pub joints: [u32; 2],
    pub mass: f32,
    pub exposure: Exposure,
    /// In m²: what the exposure acts on. For drag it includes the coefficient.
    pub area: f32,
    /// The force that tears it off, and the energy of a blow that does.
    pub hold: f32,
    pub toughness: f32,
    /// The drag area of the foliage that it carries once it is loose.
    pub sail: f32,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ComponentKind {
    /// These two lie along their y axes.
    Timber,
    Log,
    /// It faces along its z axis.
    Sheet,
    Block,
    Foliage,
}

/// What becomes of a component that lets go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FailureMode {
    /// It never does.
    Stays,
    Flies,
    /// It falls into scraps that are too small to follow.
    Crumbles,
    /// Likewise, but until then it goes wherever this component goes.
    Rides(u32),
}

/// How the wind acts on a component.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exposure {
    None,
    Wall,
    /// `rim` points out over the edges that it lies along. Its length is the share of it that is near them.
    Roof {
        rim: Vec3,
    },
    /// Shingles or siding, which feel only the suction outside, and load nothing else.
    Covering {
        rim: Vec3,
    },
    /// These three feel the wind as far as their building is open.
    Partition,
    Floor,
    Furniture,
    /// Free on both sides.
    Plate,
    Drag,
    /// Leaves, which fold back as the wind rises.
    Crown,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub surface: Surface,
    /// sRGB.
    pub colour: [f32; 3],
    /// Where its centre is in its surface's pattern.
    pub pattern: Vec2,
    pub depth: Depth,
    /// Whether a skin is drawn in its place.
    pub is_skinned: bool,
}

/// What must happen before a component can be seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    Outside,
    /// Some covering must go.
    Covered,
    /// Something else must.
    Inside,
    /// It must come loose.
    Buried,
}

impl Component {
    pub fn normal(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    pub fn carrier(&self) -> Option<usize> {
        if let FailureMode::Rides(carrier) = self.failure_mode { Some(carrier as usize) } else { None }
    }

    fn bounds(&self) -> Bounds {
        let own = |corner: &glam::DVec2| self.centre + self.rotation * corner.as_vec2().extend(0.0);
        let half = Mat3::from_quat(self.rotation).abs() * self.half;
        let corners = self.outline.iter().flatten().map(own).chain([self.centre - half, self.centre + half]);
        Bounds::around(corners.map(DVec3::from))
    }
}

impl Assembly {
    /// Its ids start at zero.
    pub fn new(design: Design, measures: Measures, lay_out: fn(&Self) -> Layout) -> Self {
        let (turn, [low, high]) = (design.turn(), measures.corners.map(Vec3::from));
        let (middle, half) = (turn * low.midpoint(high), Mat3::from_quat(turn).abs() * ((high - low) / 2.0));
        let origin = DVec3::from(design.origin);
        Self {
            digest: xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&design).expect("plain numbers can be written")),
            design,
            ids: 0..measures.components,
            bounds: Bounds { low: origin + (middle - half).as_dvec3(), high: origin + (middle + half).as_dvec3() },
            safe_pressure: measures.safe_pressure,
            stations: measures.stations.iter().map(|&station| turn * Vec3::from(station)).collect(),
            flex: Flex { height: measures.flex[0], give: measures.flex[1] },
            measures,
            lay_out,
            layout: OnceLock::new(),
            loading: OnceLock::new(),
        }
    }

    pub fn starting_at(self, first: u32) -> Self {
        Self { ids: first..first.saturating_add(self.ids.len() as u32), ..self }
    }

    /// That of its first component, which names it for as long as its world lasts.
    pub fn id(&self) -> u32 {
        self.ids.start
    }

    /// `None` for paving.
    pub fn kind(&self) -> Option<BuildingKind> {
        self.design.kind()
    }

    /// The place among `all`, which are in the order of their ids, of the one that has this id, and the component's number there.
    pub fn find_component(all: &[Self], id: u32) -> Option<(usize, usize)> {
        let place = all.partition_point(|assembly| assembly.ids.end <= id);
        Some((place, id.checked_sub(all.get(place)?.id())? as usize))
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Box::new((self.lay_out)(self)))
    }

    pub fn loading(&self) -> &Loading {
        self.loading.get_or_init(|| Box::new(Loading::new(self.layout())))
    }

    pub fn origin(&self) -> DVec3 {
        self.design.origin.into()
    }

    /// The middle of where it stands. A pole's wires do not count.
    pub fn place(&self) -> DVec3 {
        if self.flex.height > 0.0 { self.origin() } else { self.bounds.centre() }
    }

    pub fn memory_bytes(&self) -> usize {
        let laid_out = self.layout.get().map(|it| size_of_val(&*it.components) + size_of_val(&*it.sections));
        let skin = self.design.skin.as_ref().map(|skin| skin.memory_bytes() / std::sync::Arc::strong_count(skin));
        size_of::<Self>() + size_of_val(&*self.stations) + laid_out.unwrap_or(0) + skin.unwrap_or(0)
    }
}
