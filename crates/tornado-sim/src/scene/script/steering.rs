//! Sending a tornado to a place. A game does this in every frame, so it is kept and checked as numbers, and not as TOML.

use super::{Assignment, command::tornado_of};
use crate::scene::{Path, PathKind};
use toml::Value;

/// It stands for setting the tornado's path to [`Steering::path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steering {
    pub tornado: usize,
    pub points: [[f64; 2]; 2],
    pub speed: f64,
    pub start: f64,
}

impl Steering {
    pub(super) fn path(&self) -> Path {
        let Self { points, speed, start, .. } = *self;
        Path { kind: PathKind::Waypoints, points: points.into(), speed, start, ..Path::default() }
    }

    /// The one that gives this path, if any does.
    pub(super) fn giving(tornado: usize, path: &Path) -> Option<Self> {
        let steering = Self { tornado, points: path.points[..].try_into().ok()?, speed: path.speed, start: path.start };
        (steering.path() == *path).then_some(steering)
    }

    /// If not, the schema is asked.
    pub(super) fn is_surely_allowed(&self) -> bool {
        let is_modest = |number: &f64| number.abs() <= 1e7;
        self.points.as_flattened().iter().chain([&self.start]).all(is_modest) && (0.0..=1000.0).contains(&self.speed)
    }

    pub(super) fn setting(&self) -> String {
        format!("tornado.{}.path", self.tornado)
    }

    pub(super) fn assignment(&self) -> Assignment {
        let to = Value::try_from(self.path()).expect("a path has a TOML form");
        Assignment { setting: self.setting(), to, over: None, from: None, ease: None }
    }

    /// The reverse of [`Steering::assignment`].
    pub(super) fn of(assignment: &Assignment) -> Option<Self> {
        let tornado = tornado_of(&assignment.setting).filter(|_| assignment.setting.ends_with(".path"))?;
        let steering = Self::giving(tornado, &assignment.to.clone().try_into().ok()?)?;
        (steering.assignment() == *assignment).then_some(steering)
    }
}
