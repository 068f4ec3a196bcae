//! One body in plain numbers, apart from Rapier.

use crate::{
    scene::{Bodies, Hull, Shape},
    wind::BodyInAir,
};
use std::sync::Arc;

/// To the air a hull is a box with this share of its extents.
const HULL_FULLNESS: f32 = 0.85;

/// What never changes about a body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodyProperties {
    pub group: Option<u32>,
    pub shape: Shape,
    pub size: f32,
    pub mass: f32,
    pub damping: f32,
    pub angular_damping: f32,
    pub friction: f32,
    pub restitution: f32,
    pub colour: [f32; 3],
    pub extras: Extras,
}

/// What only a body of version 2 can have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    pub sides: Option<[f32; 3]>,
    pub hull: Option<Arc<Hull>>,
    pub is_kinematic: bool,
    pub tag: u64,
}

impl BodyProperties {
    pub fn of(bodies: &Bodies, group: Option<usize>) -> Self {
        Self {
            group: group.map(|group| group as u32),
            shape: bodies.shape,
            size: bodies.largest_side() as f32,
            mass: bodies.mass as f32,
            damping: bodies.damping as f32,
            angular_damping: bodies.angular_damping as f32,
            friction: bodies.friction as f32,
            restitution: bodies.restitution as f32,
            colour: bodies.paint(),
            extras: Extras {
                sides: bodies.sides.map(|sides| sides.map(|side| side as f32)),
                hull: bodies.hull().map(Arc::new),
                is_kinematic: bodies.kinematic == Some(true),
                tag: bodies.tag.unwrap_or(0),
            },
        }
    }

    /// The sides of the box that fits it, along its own axes.
    pub fn extents(&self) -> [f32; 3] {
        self.extras.hull.as_deref().map(Hull::extents).or(self.extras.sides).unwrap_or(self.shape.extents(self.size))
    }
}

/// A place measured from the bodies' origin, and a quaternion.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Pose {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodyState {
    pub id: u64,
    pub properties: BodyProperties,
    pub now: Pose,
    pub before: Pose,
    pub velocity: [f32; 3],
    pub spin: [f32; 3],
    pub awake: bool,
}

impl BodyState {
    pub fn in_air(&self) -> BodyInAir {
        let BodyProperties { shape, size, mass, ref extras, .. } = self.properties;
        let around_hull = extras.hull.as_ref().map(|hull| glam::Vec3::from(hull.extents()) * HULL_FULLNESS);
        BodyInAir {
            position: self.now.position.into(),
            velocity: self.velocity.into(),
            rotation: glam::Quat::from_array(self.now.rotation),
            shape,
            size,
            mass,
            sides: around_hull.or(extras.sides.map(Into::into)),
        }
    }

    pub fn at_rest(id: u64, properties: BodyProperties, position: [f32; 3]) -> Self {
        let pose = Pose { position, rotation: glam::Quat::IDENTITY.into() };
        Self { id, properties, now: pose, before: pose, velocity: [0.0; 3], spin: [0.0; 3], awake: true }
    }

    /// Whether a run could have come to this.
    pub fn is_sound(&self) -> bool {
        let BodyProperties { size, mass, damping, angular_damping, friction, restitution, colour, .. } =
            self.properties;
        let within = |numbers: &[f32], least, most| numbers.iter().all(|number| (least..=most).contains(number));
        let vectors = [self.now.position, self.before.position, self.velocity, self.spin];
        within(&[size], 0.01, 100.0)
            && within(&self.properties.extents(), 0.005, 100.0)
            && (self.properties.shape == Shape::Hull) == self.properties.extras.hull.is_some()
            && within(&[mass], 0.001, 1e7)
            && within(&[damping, angular_damping, friction, restitution], 0.0, 1000.0)
            && within(&colour, 0.0, 1.0)
            && within(vectors.as_flattened(), -1e12, 1e12)
            && [self.now, self.before].iter().all(|pose| (glam::Vec4::from(pose.rotation).length() - 1.0).abs() < 0.01)
    }
}
