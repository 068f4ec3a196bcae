//! Standing designs on the ground.

use super::Context;
use crate::{
    model::{Design, DesignKind, MapFeature, TimberProperties},
    support::random::Random,
};
use glam::{DVec2, DVec3};

/// A place on the ground with axes of its own, and a source of seeds for what is built there.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    context: &'a Context<'a>,
    origin: DVec2,
    /// In degrees.
    yaw: f64,
    /// Its sine and cosine.
    turn: (f64, f64),
    pub random: Random,
}

fn turn_of(yaw: f64) -> (f64, f64) {
    libm::sincos(yaw.to_radians())
}

fn turned(DVec2 { x, y }: DVec2, (sin, cos): (f64, f64)) -> DVec2 {
    DVec2::new(x * cos + y * sin, y * cos - x * sin)
}

/// The yaw that turns x onto this way.
pub(super) fn yaw_of(way: DVec2) -> f64 {
    libm::atan2(-way.y, way.x).to_degrees()
}

impl<'a> Site<'a> {
    pub fn of(context: &'a Context) -> Self {
        let ([x, _, z], yaw) = (context.structure.at, context.structure.yaw);
        Self { context, origin: DVec2::new(x, z), yaw, turn: turn_of(yaw), random: context.scatter }
    }

    /// Another, at a place in this one's axes.
    pub fn at(&mut self, own: DVec2, yaw: f64) -> Self {
        let random = Random::new(self.random.bits());
        Self { origin: self.in_world(own), yaw: self.yaw + yaw, turn: turn_of(self.yaw + yaw), random, ..*self }
    }

    fn in_world(&self, own: DVec2) -> DVec2 {
        self.origin + turned(own, self.turn)
    }

    /// The ground's true height.
    pub fn ground(&self, own: DVec2) -> f64 {
        self.context.land.height(self.in_world(own))
    }

    /// The height at which the scene stands things.
    pub fn level(&self, own: DVec2) -> f64 {
        self.context.structure.at[1] + if self.context.land.lifts { self.ground(own) } else { 0.0 }
    }

    pub fn is_uneven(&self) -> bool {
        self.context.land.lifts
    }

    /// A place at that height, measured from its origin at that height.
    pub fn foot(&self, own: DVec2) -> DVec3 {
        DVec3::new(own.x, self.level(own) - self.level(DVec2::ZERO), own.y)
    }

    /// A place in another's axes, in its own.
    pub fn adopt(&self, other: &Self, at: DVec3) -> DVec3 {
        let own = turned(other.in_world(DVec2::new(at.x, at.z)) - self.origin, turn_of(-self.yaw));
        DVec3::new(own.x, at.y + other.level(DVec2::ZERO) - self.level(DVec2::ZERO), own.y)
    }

    pub fn design(&mut self, pattern: DesignKind) -> Design {
        self.design_at(self.level(DVec2::ZERO), pattern)
    }

    pub fn design_at(&mut self, height: f64, pattern: DesignKind) -> Design {
        let material = self.context.choose("timber");
        let made = self.context.material(material);
        let stock = TimberProperties {
            material,
            density: made.density,
            toughness: made.toughness().min(1e30),
            colour: made.colour,
        };
        Design {
            origin: [self.origin.x, height, self.origin.y],
            yaw: self.yaw,
            seed: self.random.bits(),
            stock,
            pattern,
            skin: None,
            feature: None,
        }
    }

    /// `feature` has its plan in this site's axes.
    pub fn label(&self, design: &mut Design, feature: &MapFeature) {
        let mut feature = feature.clone();
        feature.plan.iter_mut().flatten().for_each(|at| *at = self.in_world((*at).into()).into());
        design.feature = Some(feature.into());
    }
}
