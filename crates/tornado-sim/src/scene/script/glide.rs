//! Settings that change steadily over a time.

use super::{Assignment, Target, live};
use crate::{
    Error, Result,
    scene::{Ease, Scene},
    support::time::nearest_tick,
};
use toml::Value;

#[derive(Clone)]
pub(super) struct Tween {
    pub setting: String,
    pub target: Target,
    pub from: Value,
    pub to: Value,
    /// In ticks. The length is never zero.
    pub start: u64,
    pub length: u64,
    /// Whether the setting takes whole numbers only.
    pub whole: bool,
    pub ease: Option<Ease>,
}

impl Tween {
    /// `None` for a change that is sudden. The settings are left as they are.
    pub fn begin(assignment: &Assignment, start: u64, settings: &mut Scene) -> Result<Option<Self>> {
        let Assignment { setting, to, over, from, ease } = assignment.clone();
        let length = over.map_or(0, nearest_tick);
        if length == 0 {
            return Ok(None);
        }
        let [present, goal] = live::try_out(settings, &setting, &to)?;
        let lack = || Error::input(format!("`{setting}` has no value to glide from; add `from`"));
        let from = from.or(present).ok_or_else(lack)?;
        between(&from, &to, 0.0, false)
            .ok_or_else(|| Error::input("only a number, or a list of as many numbers, can change `over` a time"))?;
        Ok(Some(Self {
            target: Target::of(&setting),
            setting,
            from,
            to,
            start,
            length,
            ease,
            whole: goal.is_some_and(|goal| goal.is_integer()),
        }))
    }

    /// Sets the value that it has after so many ticks, and returns the share of its time that has passed.
    pub fn apply(&self, settings: &mut Scene, ticks: f64) -> f64 {
        let share = ((ticks - self.start as f64) / self.length as f64).clamp(0.0, 1.0);
        if let Some(value) = between(&self.from, &self.to, self.ease.map_or(share, |ease| ease.at(share)), self.whole) {
            // Both ends are allowed. A value on the way that clashes with another setting is passed over.
            live::put_if_allowed(settings, &self.setting, &value);
        }
        share
    }
}

/// The value `share` of the way between two numbers, or two lists of them. Whole numbers stay whole if `whole`.
fn between(from: &Value, to: &Value, share: f64, whole: bool) -> Option<Value> {
    if let (Value::Array(from), Value::Array(to)) = (from, to) {
        let items = from.iter().zip(to).map(|(from, to)| between(from, to, share, whole));
        return items.collect::<Option<_>>().filter(|_| from.len() == to.len()).map(Value::Array);
    }
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let blend = number(from)? * (1.0 - share) + number(to)? * share;
    Some(if whole { Value::Integer(blend.round() as i64) } else { Value::Float(blend) })
}
