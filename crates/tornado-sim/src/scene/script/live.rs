//! Changing one setting of a running world.
//!
//! A setting is changed and checked as TOML. For that, each list of the scene is cut down to the entry that the setting
//! lies in, which is then number 0. No rule of the schema spans two entries of a list that can change.

use super::{Focus, Target};
use crate::{
    Error, Result,
    scene::{
        Scene,
        schema::{Node, check},
    },
};
use std::mem::take;
use toml::Value;

/// The parts of a scene that a world is built from.
const FIXED: [&str; 9] = ["version", "seed", "origin", "material", "structure", "wall", "ground", "floor", "key"];

/// The value that a setting has, and the one that it would have if it were set to `value`.
pub(super) fn try_out(settings: &mut Scene, name: &str, value: &Value) -> Result<[Option<Value>; 2]> {
    worded(settings, name, |settings, name| {
        let after = changed(settings, name, value)?;
        Ok([settings.get(name)?, after.get(name)?])
    })
}

/// On an error nothing has changed.
pub(super) fn put(settings: &mut Scene, name: &str, value: &Value) -> Result<()> {
    worded(settings, name, |settings, name| changed(settings, name, value).map(|after| *settings = after))
}

/// Like [`put`], for a caller that goes on without the change.
pub(super) fn put_if_allowed(settings: &mut Scene, name: &str, value: &Value) {
    _ = narrowed(settings, name, Target::of(name), &|settings, name| {
        changed(settings, name, value).map(|after| *settings = after)
    });
}

fn changed(settings: &Scene, name: &str, value: &Value) -> Result<Scene> {
    let fixed =
        |name| Error::input(format!("`{name}` cannot change while a world runs; change the scene and start again"));
    if name.split('.').next().is_some_and(|part| FIXED.contains(&part.trim())) {
        return Err(fixed(name));
    }
    let after = check::into_scene(settings.edited([(name, Ok(value.clone()))])?)?;
    if Target::of(name).times == Focus::All {
        after.check_repeated_drops()?;
    }
    let pending = |scene: &Scene| scene.tornadoes.iter().filter(|it| it.path.is_pending()).count();
    if pending(&after) > pending(settings) {
        return Err(Error::input(
            "a `track` or an `across` path is laid when a world is built; give waypoints, or start again",
        ));
    }
    if after.solver.kind != settings.solver.kind {
        return Err(fixed("solver.kind"));
    }
    if after.has_contacts() == settings.has_contacts() { Ok(after) } else { Err(fixed("solver.contacts")) }
}

/// What fails is tried again on whole lists, so that the error has the entries' true numbers.
fn worded<T>(settings: &mut Scene, name: &str, work: impl Fn(&mut Scene, &str) -> Result<T>) -> Result<T> {
    let target = Target::of(name);
    let widen = |focus| if focus == Focus::None { Focus::None } else { Focus::All };
    let [tornadoes, points, grids, times, clear_times] =
        [target.tornadoes, target.points, target.grids, target.times, target.clear_times].map(widen);
    narrowed(settings, name, target, &work)
        .or_else(|_| narrowed(settings, name, Target { tornadoes, points, grids, times, clear_times }, &work))
}

/// Lends `work` the settings with no more than `target` in their lists, and the name that the setting has there.
fn narrowed<T>(settings: &mut Scene, name: &str, target: Target, work: &dyn Fn(&mut Scene, &str) -> T) -> T {
    let bulk = (take(&mut settings.structures), take(&mut settings.walls), take(&mut settings.materials));
    let (ground, mut parts) = (settings.ground.take(), Vec::from_iter(name.split('.')));
    let tornadoes = Rest::cut(&mut settings.tornadoes, target.tornadoes, &["tornado"], &mut parts);
    let grids = Rest::cut(&mut settings.bodies, target.grids, &["bodies"], &mut parts);
    let clear_times = Rest::cut(&mut settings.clear_times, target.clear_times, &["clear_times"], &mut parts);
    let points = tornadoes.only(&mut settings.tornadoes).map(|tornado| {
        Rest::cut(&mut tornado.path.points, target.points, &["tornado", "*", "path", "points"], &mut parts)
            .with_stand_in(&mut tornado.path.points)
    });
    let times = grids.only(&mut settings.bodies);
    let times = times.map(|grid| Rest::cut(&mut grid.times, target.times, &["bodies", "*", "times"], &mut parts));

    let outcome = work(settings, &parts.join("."));

    times.into_iter().for_each(|times| times.put_back(&mut settings.bodies[0].times));
    points.into_iter().for_each(|points| points.put_back(&mut settings.tornadoes[0].path.points));
    clear_times.put_back(&mut settings.clear_times);
    grids.put_back(&mut settings.bodies);
    tornadoes.put_back(&mut settings.tornadoes);
    ((settings.structures, settings.walls, settings.materials), settings.ground) = (bulk, ground);
    outcome
}

/// What has been cut from a list.
struct Rest<T> {
    entries: Vec<T>,
    kept: Focus,
}

impl<T: Clone> Rest<T> {
    /// Leaves `focus` in the list called `name`, and renumbers it among the `parts` of the setting's name.
    fn cut(list: &mut Vec<T>, focus: Focus, name: &[&str], parts: &mut [&str]) -> Self {
        let kept = match focus {
            Focus::Entry(index) if index > list.len() || index == list.len() && index >= most_entries(name) => {
                Focus::All
            }
            focus => focus,
        };
        let mut entries = if kept == Focus::All { Vec::new() } else { take(list) };
        if let Focus::Entry(index) = kept {
            list.extend((index < entries.len()).then(|| entries.swap_remove(index)));
            parts[name.len()] = "0";
        }
        Self { entries, kept }
    }

    /// The one entry that was kept, unless it is yet to be made.
    fn only<'a>(&self, list: &'a mut [T]) -> Option<&'a mut T> {
        list.first_mut().filter(|_| self.kept != Focus::All)
    }

    /// For a list that may not be empty.
    fn with_stand_in(self, list: &mut Vec<T>) -> Self {
        list.extend(self.entries.first().filter(|_| self.kept == Focus::None).cloned());
        self
    }

    fn put_back(mut self, list: &mut Vec<T>) {
        if let Focus::Entry(index) = self.kept
            && let Some(entry) = list.pop()
        {
            let last = self.entries.len();
            self.entries.push(entry);
            self.entries.swap(index, last);
        }
        if self.kept != Focus::All {
            *list = self.entries;
        }
    }
}

fn most_entries(list: &[&str]) -> usize {
    let inner = |node: Node, &part: &&str| if part == "*" { node.items() } else { node.of_key(part) };
    list.iter().fold(Node::root(), inner).get("maxItems").as_u64().map_or(usize::MAX, |most| most as usize)
}
