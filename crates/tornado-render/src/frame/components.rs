//! What draws a component of a house or a tree, or a scrap of one, and the shade under it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use tornado_sim::{Component, ComponentShape, Part, Surface};

use crate::frame::ground::Ground;
use crate::frame::paint::{Finish, Paint};
use crate::random::random;
use crate::view::palette::{self, Rgb};

/// In metres. A thinner prism is drawn flat.
const FLAT: f32 = 0.01;
/// What is this many metres above the ground no longer darkens it.
const SHADING_HEIGHT: f32 = 0.7;
/// In the order of the table in `components.wgsl`.
const SURFACES: [Surface; 20] = {
    use Surface::*;
    [
        Paint, Wood, Board, Sheathing, Shingles, Siding, Brick, Planks, Metal, Window, Door, Insulation, Concrete,
        Asphalt, Gravel, Bark, Leaves, Cab, Facade, Water,
    ]
};

/// A mesh that fills the unit cube.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Flat,
    Prism,
    Log,
    Clump,
}

/// Instances that are drawn together: their mesh, and whether pixels are cut out of them, which costs more.
pub(crate) const BATCHES: [(Form, bool); 6] = [
    (Form::Flat, false),
    (Form::Prism, false),
    (Form::Log, false),
    (Form::Flat, true),
    (Form::Prism, true),
    (Form::Clump, true),
];

/// A mesh that is stretched over a quadrilateral, at two ticks. Positions are offsets from the frame's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ComponentInstance {
    previous: Vec3,
    position: Vec3,
    previous_rotation: [f32; 4],
    rotation: [f32; 4],
    corners: [[f32; 2]; 4],
    pattern: Vec2,
    hole: Vec2,
    half: Vec3,
    paint: Paint,
    /// Its surface, how battered it is, a seed, and whether it is round.
    look: [u8; 4],
}

/// A soft patch of shade on the ground: its centre, two half axes, and its depth.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shade(Vec3, f32, [Vec2; 2]);

impl Shade {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];

    fn under(component: &Component, origin: DVec3, ground: &Ground) -> Option<Self> {
        let (centre, half) = (DVec3::from(component.position), Vec3::from(component.extents) / 2.0);
        let axes = Mat3::from_quat(Quat::from_array(component.rotation)) * Mat3::from_diagonal(half);
        let (foot, drop) = (ground.at(centre.xz()), axes.row(1).abs().element_sum());
        let nearness = 1.0 - ((centre.y - foot.y) as f32 - drop).max(0.0) / SHADING_HEIGHT;
        let mut level = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3::xz);
        level.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let (way, size) = (level[0].normalize_or(Vec2::X), half.max_element());
        let reach =
            |way: Vec2| way * (level.iter().map(|axis| axis.dot(way).abs()).sum::<f32>() + 0.45 * size.min(1.0));
        let bulk = (2.0 * (half.element_sum() - size - half.min_element())).sqrt().min(1.0);
        (nearness > 0.0)
            .then(|| Self((foot - origin).as_vec3(), 0.5 * nearness * bulk, [reach(way), reach(way.perp())]))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Components {
    /// For each of [`BATCHES`].
    pub batches: [Vec<ComponentInstance>; 6],
    pub shades: Vec<Shade>,
}

impl Components {
    pub fn clear(&mut self) {
        self.batches.iter_mut().for_each(Vec::clear);
        self.shades.clear();
    }

    /// A `colour` with a meaning takes the place of its surface.
    pub fn add(&mut self, component: &Component, origin: DVec3, ground: &Ground, colour: Option<Rgb>) {
        let is_sheet = component.extents[2] < 0.05 && component.extents[0] > 0.2;
        let is_torn = is_sheet && (component.loose || component.hole.is_some());
        let batch = match component.shape {
            ComponentShape::Log => 2,
            ComponentShape::Clump => 5,
            _ => usize::from(component.extents[2] >= FLAT) + 3 * usize::from(is_torn),
        };
        let instance = ComponentInstance::new(component, origin, colour);
        self.batches[batch].extend(component.outline().map(|corners| ComponentInstance { corners, ..instance }));
        self.add_shade(component, origin, ground);
    }

    pub fn add_shade(&mut self, component: &Component, origin: DVec3, ground: &Ground) {
        let rides = matches!(component.part, Part::Covering) && component.loose;
        if !rides
            && !matches!(component.part, Part::Foundation | Part::Foliage)
            && (component.loose || component.part != Part::Floor)
        {
            self.shades.extend(Shade::under(component, origin, ground));
        }
    }
}

impl ComponentInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 10] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 8 => Float32x4,
        9 => Float32x3, 10 => Unorm8x4, 11 => Uint8x4
    ];

    fn new(component: &Component, origin: DVec3, colour: Option<Rgb>) -> Self {
        let surface =
            SURFACES.iter().position(|&surface| surface == component.surface && colour.is_none()).unwrap_or(0);
        let seed = (255.0 * random([(component.id.0 >> 8) as u32, 0, 0])) as u8;
        Self {
            previous: (DVec3::from(component.previous) - origin).as_vec3(),
            position: (DVec3::from(component.position) - origin).as_vec3(),
            previous_rotation: component.previous_rotation,
            rotation: component.rotation,
            corners: Default::default(),
            pattern: component.texture_offset.into(),
            hole: component.hole.map_or(Vec2::splat(1e4), Vec2::from),
            half: Vec3::from(component.extents) / 2.0,
            paint: colour.map_or(Paint::new(palette::bytes(component.colour), Finish::Natural), |it| {
                Paint::new(it, Finish::Coded)
            }),
            look: [surface as u8, component.loose.into(), seed, (component.shape != ComponentShape::Prism).into()],
        }
    }

    /// A flat scrap, the same on both sides. Its places and rotations are those of a tick ago, and of now.
    pub fn scrap(places: [Vec3; 2], rotations: [Quat; 2], half: Vec2, colour: Rgb, seed: u32) -> Self {
        let bitten = |corner: u32| 1.0 - 0.6 * random([seed, corner, 1]);
        let corners = [(-half, 0), (half.with_y(-half.y), 1), (half, 2), (half.with_x(-half.x), 3)];
        Self {
            previous: places[0],
            position: places[1],
            previous_rotation: rotations[0].into(),
            rotation: rotations[1].into(),
            corners: corners.map(|(corner, index)| (corner * Vec2::new(bitten(index), 1.0)).into()),
            hole: Vec2::splat(1e4),
            half: half.extend(0.0),
            paint: Paint::new(colour, Finish::Natural),
            ..Self::zeroed()
        }
    }
}
