//! The `[[key]]` tables: changes that happen at a time.

use super::{Bodies, Structure};
use crate::{Error, Result, error::ensure_place};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Value;

/// The most keys that a scene may have.
pub(crate) const MOST_KEYS: usize = 100_000;

/// A change at a time. It does one thing: `set` with `to`, `remove`, or one of the actions of version 2.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Key {
    /// When the change starts, to the nearest tick. Keys of one time act in the order written.
    #[schemars(range(min = 0, max = 1e9), extend("x-unit" = "s"))]
    pub at: f64,
    /// The setting to change, such as `tornado.0.strength`. The entry just past the end of a list adds one.
    pub set: Option<String>,
    /// Its new value.
    #[schemars(with = "Option<serde_json::Value>")]
    pub to: Option<Value>,
    /// How long a number, or a list of numbers, takes to get there at a steady rate. Without it, the change is sudden.
    #[schemars(range(min = 0, max = 1e9), extend("x-unit" = "s"))]
    pub over: Option<f64>,
    /// The value to start from, with `over`. Without it, the value that the setting has at the time.
    #[schemars(with = "Option<serde_json::Value>")]
    pub from: Option<Value>,
    /// With `over`: where the change is slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Ease", extend("x-since" = 2))]
    pub ease: Option<Ease>,
    /// The tornado to take away, such as `tornado.1`. Those after it move up by one.
    pub remove: Option<String>,
    /// The id of a bar to cut out of its structure.
    #[schemars(range(max = u32::MAX), extend("x-since" = 2))]
    pub cut: Option<u32>,
    #[schemars(extend("x-since" = 2))]
    pub strike: Option<Strike>,
    #[schemars(extend("x-since" = 2))]
    pub punch: Option<Punch>,
    /// A structure to build, with the keys of a `[[structure]]`. It gets the next id.
    #[schemars(extend("x-since" = 2, "x-described" = true))]
    pub add_structure: Option<Box<Structure>>,
    /// With `add_structure`: whether it is a copy. Copies are built once, on level ground, and then only turned and moved.
    #[schemars(extend("x-since" = 2))]
    pub copy: Option<bool>,
    /// The id of a structure to take away. The scene's own are numbered from 0, and later ones follow.
    #[schemars(range(max = u32::MAX), extend("x-since" = 2))]
    pub remove_structure: Option<u32>,
    /// Bodies to drop, with the keys of a `[[bodies]]`. Their `times` and `pad` are not used.
    #[schemars(extend("x-since" = 2, "x-described" = true))]
    pub add_bodies: Option<Box<Bodies>>,
    #[schemars(extend("x-since" = 2))]
    pub change_body: Option<Box<BodyChange>>,
    /// The id of a body to take away.
    #[schemars(range(max = i64::MAX), extend("x-since" = 2))]
    pub remove_body: Option<u64>,
    /// A house, a tree or the like that no wind or blow is to harm: its structure's `id`, or its object's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-since" = 2))]
    pub hold: Option<String>,
    /// Likewise one to let go of again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-since" = 2))]
    pub release: Option<String>,
}

/// Where a change is slow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ease {
    /// At its start.
    In,
    /// At its end.
    Out,
    /// At both.
    InOut,
}

impl Ease {
    /// The share of the way, at a share of the time.
    pub fn at(self, share: f64) -> f64 {
        match self {
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::InOut => share * share * (3.0 - 2.0 * share),
        }
    }
}

/// A blast, which throws points and bodies away from a place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Strike {
    /// Its centre.
    #[schemars(inner(range(min = -1e12, max = 1e12)), extend("x-unit" = "m"))]
    pub at: [f64; 3],
    /// The distance at which it has faded to nothing.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "m"))]
    pub radius: f64,
    /// The speed that things at its centre gain. A negative one pulls inward.
    #[schemars(range(min = -1000, max = 1000), extend("x-unit" = "m/s"))]
    pub speed: f64,
}

impl Strike {
    pub fn check(&self) -> Result<()> {
        let Self { at, radius, speed } = *self;
        ensure_place(&at, "the strike's place")?;
        if !(radius > 0.0 && radius <= 1e6) {
            return Err(Error::input(format!("a strike's radius must be above 0 and up to 1e6 m, not {radius}")));
        }
        if !(-1000.0..=1000.0).contains(&speed) {
            return Err(Error::input(format!("a strike's speed must be from -1000 to 1000 m/s, not {speed}")));
        }
        Ok(())
    }
}

/// A blow at one place, which breaks what it has the energy for and throws that one way. It needs `solver.contacts`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Punch {
    /// Where it lands.
    #[schemars(inner(range(min = -1e12, max = 1e12)), extend("x-unit" = "m"))]
    pub at: [f64; 3],
    /// Which way it goes. Its length does not matter.
    pub direction: [f64; 3],
    /// What it has to spend.
    #[schemars(range(min = 0, max = 1e12), extend("x-unit" = "J"))]
    pub energy: f64,
    /// How far from its place it reaches.
    #[schemars(range(min = 0, max = 100), extend("x-unit" = "m"))]
    pub radius: f64,
}

impl Punch {
    pub fn check(&self, has_contacts: bool) -> Result<()> {
        let Self { at, direction, energy, radius } = *self;
        ensure_place(&at, "the punch's place")?;
        let cause = if !has_contacts {
            "a punch needs contacts: `version = 2` and the `physical` solver".into()
        } else if !(1e-7..=1e7).contains(&glam::DVec3::from(direction).length()) {
            format!("a punch's direction cannot be {direction:?}")
        } else if !(0.0..=1e12).contains(&energy) {
            format!("a punch's energy must be from 0 to 1e12 J, not {energy}")
        } else if !(0.0..=100.0).contains(&radius) {
            format!("a punch's radius must be from 0 to 100 m, not {radius}")
        } else {
            return Ok(());
        };
        Err(Error::input(cause))
    }
}

/// A change to one rigid body, which wakes it. What is left out stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct BodyChange {
    /// The body's id.
    #[schemars(range(max = i64::MAX))]
    pub id: u64,
    /// Where to put its centre.
    #[schemars(extend("x-unit" = "m"))]
    pub at: Option<[f64; 3]>,
    /// How to turn it: a quaternion, as `[x, y, z, w]`.
    pub rotation: Option<[f64; 4]>,
    /// Its new velocity, which is cut down to 400 m/s.
    #[schemars(extend("x-unit" = "m/s"))]
    pub velocity: Option<[f64; 3]>,
    /// Its new angular velocity about the world's axes, which is cut down to 1,000.
    #[schemars(extend("x-unit" = "rad/s"))]
    pub spin: Option<[f64; 3]>,
    /// An impulse to give it.
    #[schemars(extend("x-unit" = "N·s"))]
    pub impulse: Option<[f64; 3]>,
    /// Where that acts. By default, at its centre.
    #[schemars(extend("x-unit" = "m"))]
    pub impulse_at: Option<[f64; 3]>,
}

impl BodyChange {
    pub fn check(&self) -> Result<()> {
        let Self { at, velocity, spin, impulse, impulse_at, rotation, .. } = *self;
        let is_modest = |numbers: &[f64]| numbers.iter().all(|number| number.abs() <= 1e7);
        let named =
            [("place", at), ("velocity", velocity), ("spin", spin), ("impulse", impulse), ("place", impulse_at)];
        if let Some((name, Some(vector))) =
            named.into_iter().find(|(_, vector)| vector.is_some_and(|it| !is_modest(&it)))
        {
            return Err(Error::input(format!("a body's {name} must be within ±1e7, not {vector:?}")));
        }
        match rotation.filter(|parts| !is_modest(parts) || glam::DVec4::from(*parts).length() < 1e-6) {
            Some(parts) => Err(Error::input(format!("{parts:?} is not a rotation"))),
            None => Ok(()),
        }
    }
}
