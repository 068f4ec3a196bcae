//! The `[[key]]` tables: changes that happen at a time.

use crate::support::time::TICK_SECONDS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Value;

/// The most keys that a scene may have.
pub(crate) const MOST_KEYS: usize = 100_000;

/// A change at a time. It has either `set` and `to`, or `remove`.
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
    /// The tornado to take away, such as `tornado.1`. Those after it move up by one.
    pub remove: Option<String>,
}

impl Key {
    pub fn tick(&self) -> u64 {
        ticks_in(self.at)
    }

    /// How many ticks the change takes.
    pub fn length(&self) -> u64 {
        self.over.map_or(0, ticks_in)
    }

    /// The setting or the tornado that it is about.
    pub fn subject(&self) -> &str {
        self.set.as_deref().or(self.remove.as_deref()).unwrap_or_default()
    }

    /// The number of the tornado that it is about.
    pub fn tornado(&self) -> Option<usize> {
        self.subject().strip_prefix("tornado.")?.split('.').next()?.parse().ok()
    }

    /// Whether both are about one setting, or one is about a table that holds the other's.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.subject().split('.').zip(other.subject().split('.')).all(|(ours, theirs)| ours == theirs)
    }
}

fn ticks_in(seconds: f64) -> u64 {
    (seconds / TICK_SECONDS).round() as u64
}

/// The value `share` of the way between two numbers, or two lists of them. Whole numbers stay whole if `whole`.
pub(in crate::scene) fn between(from: &Value, to: &Value, share: f64, whole: bool) -> Option<Value> {
    if let (Value::Array(from), Value::Array(to)) = (from, to) {
        let items = from.iter().zip(to).map(|(from, to)| between(from, to, share, whole));
        return items.collect::<Option<_>>().filter(|_| from.len() == to.len()).map(Value::Array);
    }
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let blend = number(from)? * (1.0 - share) + number(to)? * share;
    Some(if whole { Value::Integer(blend.round() as i64) } else { Value::Float(blend) })
}
