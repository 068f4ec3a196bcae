//! What an analysis reads of a layout, packed tightly: a town's houses are examined many times a second, and their
//! components would not fit in the cache.

use super::{Component, Exposure, Layout, Part};
use glam::Vec3;

pub(crate) struct Loading {
    /// The components that the wind acts on, and all the others.
    pub exposed: Vec<Exposed>,
    pub hidden: Vec<Weight>,
    /// Those that can be hit.
    pub solids: Vec<Ball>,
    /// By section.
    pub members: Vec<u16>,
}

/// Around a component.
pub(crate) struct Ball {
    pub index: u32,
    pub centre: Vec3,
    pub radius: f32,
}

/// What a component adds to its section with no wind.
pub(crate) struct Weight {
    pub index: u32,
    /// The component that it rides on, or else itself.
    pub carrier: u32,
    pub section: u32,
    pub is_member: bool,
    pub mass: f32,
    pub height: f32,
}

pub(crate) struct Exposed {
    pub index: u32,
    pub carrier: u32,
    pub section: u32,
    pub is_member: bool,
    pub is_wall: bool,
    pub exposure: Exposure,
    pub mass: f32,
    pub area: f32,
    pub hold: f32,
    pub centre: Vec3,
    pub normal: Vec3,
}

impl Loading {
    pub fn new(layout: &Layout) -> Self {
        let members = vec![0; layout.sections.len()];
        let mut loading = Self { exposed: Vec::new(), hidden: Vec::new(), solids: Vec::new(), members };
        for (index, component) in (0..).zip(&layout.components) {
            let Component { section, is_member, mass, exposure, area, hold, centre, .. } = *component;
            let carrier = component.carrier().map_or(index, |carrier| carrier as u32);
            let (is_wall, normal) = (matches!(component.part, Part::Wall | Part::Partition), component.normal());
            loading.members[section as usize] += u16::from(is_member);
            let corners = component.outline.iter().flatten().map(|corner| corner.as_vec2().extend(component.half.z));
            let radius = corners.chain([component.half]).map(Vec3::length).fold(0.0, f32::max);
            loading.solids.extend(component.is_solid.then_some(Ball { index, centre, radius }));
            if exposure == Exposure::None && !is_wall {
                loading.hidden.push(Weight { index, carrier, section, is_member, mass, height: centre.y });
            } else {
                loading.exposed.push(Exposed {
                    index,
                    carrier,
                    section,
                    is_member,
                    is_wall,
                    exposure,
                    mass,
                    area,
                    hold,
                    centre,
                    normal,
                });
            }
        }
        loading
    }
}
