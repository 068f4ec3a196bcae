//! Shaping components, and collecting them into a layout.

use crate::{
    model::{
        Component, ComponentKind, Connection, Depth, Design, Exposure, FailureMode, Layout, Look, NO_JOINT, Part,
        Section, Surface, TimberProperties, UNBREAKABLE, fitting::Block,
    },
    support::{
        polygon::{self, Polygon},
        random::{Random, scatter},
    },
};
use glam::{DMat3, DQuat, DVec2, DVec3, Quat, Vec3};
use smallvec::smallvec;

/// The section that never leaves.
pub(super) const GROUND: u32 = 0;

/// sRGB.
pub(super) type Colour = [f64; 3];

pub(super) struct Builder {
    pub layout: Layout,
    pub random: Random,
    /// For a model: the component of each of the parts that it lists.
    pub bearers: Vec<u32>,
    seed: u64,
    stock: TimberProperties,
    joints: u32,
}

/// Square axes in space. It faces along `x` × `y`.
#[derive(Clone, Copy)]
pub(super) struct PlaneAxes {
    pub origin: DVec3,
    pub x: DVec3,
    pub y: DVec3,
}

impl PlaneAxes {
    /// `y` is made square to `x`.
    pub fn new(origin: DVec3, x: DVec3, y: DVec3) -> Self {
        let x = x.normalize_or(DVec3::X);
        Self { origin, x, y: y.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector()) }
    }

    pub fn normal(&self) -> DVec3 {
        self.x.cross(self.y)
    }

    /// `out` is along its normal.
    pub fn at(&self, place: DVec2, out: f64) -> DVec3 {
        self.origin + self.x * place.x + self.y * place.y + self.normal() * out
    }

    pub fn moved(self, out: f64) -> Self {
        Self { origin: self.at(DVec2::ZERO, out), ..self }
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_mat3(&DMat3::from_cols(self.x, self.y, self.normal())).normalize()
    }
}

impl Component {
    /// It can be hit and can fly, but has no mass yet, and nothing breaks it.
    pub(super) fn new(make: ComponentKind, centre: DVec3, rotation: DQuat, sides: DVec3) -> Self {
        Self {
            centre: centre.as_vec3(),
            rotation: rotation.as_quat(),
            half: sides.as_vec3() / 2.0,
            outline: Box::default(),
            make,
            part: Part::Other,
            failure_mode: FailureMode::Flies,
            section: GROUND,
            is_member: false,
            is_solid: true,
            joints: [NO_JOINT; 2],
            mass: 0.0,
            exposure: Exposure::None,
            area: 0.0,
            hold: UNBREAKABLE,
            toughness: UNBREAKABLE,
            sail: 0.0,
            look: Look {
                surface: Surface::Paint,
                colour: [0.5; 3],
                pattern: glam::Vec2::ZERO,
                depth: Depth::Outside,
                is_skinned: false,
            },
        }
    }

    /// It lies along its y axis, and a level one lies flat.
    pub(super) fn between(make: ComponentKind, [a, b]: [DVec3; 2], width: f64) -> Self {
        let along = (b - a).normalize_or(DVec3::Y);
        let plane = PlaneAxes::new(a, along.cross(DVec3::Y).normalize_or(DVec3::X), along);
        Self::new(make, a.midpoint(b), plane.rotation(), DVec3::new(width, a.distance(b).max(0.01), width))
    }

    /// Its width at the second end is the share `taper` of that at the first.
    pub(super) fn tapered(make: ComponentKind, ends: [DVec3; 2], width: f64, taper: f64) -> Self {
        let whole = Self::between(make, ends, width * (1.0 + taper) / 2.0);
        let (foot, head) =
            (DVec2::new(width / 2.0, -f64::from(whole.half.y)), DVec2::new(taper * width / 2.0, whole.half.y.into()));
        Self { outline: Box::new([smallvec![foot.with_x(-foot.x), foot, head, head.with_x(-head.x)]]), ..whole }
    }

    /// Its face lies in `plane`. One that is no rectangle has a box of its own area. `None` if it has next to none.
    pub(super) fn sheet(plane: &PlaneAxes, parts: &[Polygon], thickness: f64) -> Option<Self> {
        let area = Some(parts.iter().map(|part| polygon::area(part)).sum::<f64>()).filter(|&area| area > 1e-3)?;
        let middle = parts.iter().map(|part| polygon::centroid(part) * polygon::area(part)).sum::<DVec2>() / area;
        let [low, high] = polygon::extremes(parts.iter().flatten());
        let share = area / (high - low).element_product();
        let sides = ((high - low) * share.sqrt()).max(DVec2::splat(0.01)).extend(thickness);
        let mut sheet = Self::new(ComponentKind::Sheet, plane.at(middle, -thickness / 2.0), plane.rotation(), sides);
        if share < 0.9999 {
            sheet.outline = parts.iter().map(|part| part.iter().map(|&corner| corner - middle).collect()).collect();
        }
        (sheet.area, sheet.look.pattern) = (area as f32, middle.as_vec2());
        Some(sheet)
    }

    pub(super) fn painted(self, surface: Surface, colour: Colour, depth: Depth) -> Self {
        Self {
            look: Look { surface, colour: colour.map(|part| part.clamp(0.0, 1.0) as f32), depth, ..self.look },
            ..self
        }
    }

    pub(super) fn of_block(block: &Block, surface: Surface, colour: Colour) -> Self {
        let mut own =
            Self::new(ComponentKind::Block, block.centre.into(), DQuat::from_array(block.rotation), block.sides.into());
        own.look.is_skinned = true;
        own.painted(surface, colour, Depth::Outside)
    }

    /// For the eye and the wind alone.
    pub(super) fn intangible(self, failure_mode: FailureMode) -> Self {
        Self { failure_mode, is_solid: false, is_member: false, ..self }
    }

    pub(super) fn with_drag(self, exposure: Exposure, area: f64) -> Self {
        Self { exposure, area: area as f32, ..self }
    }

    pub(super) fn volume(&self) -> f64 {
        8.0 * f64::from(self.half.element_product())
    }
}

impl Builder {
    pub fn new(design: &Design) -> Self {
        let mut builder = Self {
            layout: Layout::default(),
            random: Random::new(design.seed),
            bearers: Vec::new(),
            seed: design.seed,
            stock: design.stock,
            joints: 0,
        };
        builder.section(GROUND, Connection::Fixed, DVec3::ZERO);
        builder
    }

    /// A factor with a mean of 1.
    pub fn scatter(&mut self, deviation: f64) -> f64 {
        scatter(deviation, &mut self.random)
    }

    /// The same at every call.
    pub fn layout_random(&self) -> Random {
        Random::new(!self.seed)
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.random.between(0.0, 1.0) < share
    }

    pub fn joint(&mut self) -> u32 {
        self.joints += 1;
        self.joints
    }

    /// It feels the wind of the station that is nearest to `at`, of those that there are so far.
    pub fn section(&mut self, parent: u32, connection: Connection, at: DVec3) -> u32 {
        let distances = self.layout.stations.iter().map(|station| station.distance_squared(at.as_vec3())).zip(0..);
        let station = distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index);
        let (supports, braces) = Default::default();
        self.layout.sections.push(Section { parent, connection, station, supports, braces });
        self.layout.sections.len() as u32 - 1
    }

    pub fn edit(&mut self, section: u32) -> &mut Section {
        &mut self.layout.sections[section as usize]
    }

    pub fn add(&mut self, section: u32, component: Component) -> u32 {
        self.layout.components.push(Component { section, ..component });
        self.layout.components.len() as u32 - 1
    }

    /// A member of the design's own material, which is hidden while its building is whole.
    pub fn timber(&self, ends: [DVec3; 2], side: f64, part: Part, joints: [u32; 2]) -> Component {
        let timber = Component::between(ComponentKind::Timber, ends, side).painted(
            Surface::Wood,
            self.stock.colour,
            Depth::Inside,
        );
        let [mass, toughness] = [self.stock.density, self.stock.toughness].map(|it| (it * timber.volume()) as f32);
        Component {
            part,
            joints,
            is_member: true,
            mass: mass.max(0.01),
            toughness: toughness.min(UNBREAKABLE),
            ..timber
        }
    }

    /// Has a skin drawn in place of the components from this one on, apart from what is underground.
    pub fn skin_from(&mut self, first: u32) {
        self.layout.components[first as usize..]
            .iter_mut()
            .for_each(|it| it.look.is_skinned = it.look.depth != Depth::Buried);
    }

    pub fn finish(mut self, turn: Quat) -> Layout {
        self.turn(turn);
        self.layout.components.shrink_to_fit();
        self.layout
    }

    pub fn turn(&mut self, rotation: Quat) {
        let turn = |vector: &mut Vec3| *vector = rotation * *vector;
        self.layout.stations.iter_mut().for_each(turn);
        for component in &mut self.layout.components {
            turn(&mut component.centre);
            component.rotation = (rotation * component.rotation).normalize();
            if let Exposure::Roof { rim } | Exposure::Covering { rim } = &mut component.exposure {
                turn(rim);
            }
        }
        for section in &mut self.layout.sections {
            if let Connection::Wall { normal: vector, .. } | Connection::Stem { base: vector, .. } =
                &mut section.connection
            {
                turn(vector);
            }
        }
    }
}
