//! Plays a scene's keys, and records the changes made while it runs as more of them.
//!
//! The settings in force are a function of the script's scene and the tick alone.

use super::{
    Camera, Scene,
    schema::check,
    tables::{Key, MOST_KEYS, between},
};
use crate::{Error, Result, error::ensure_sound, support::time::seconds_at};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use toml::Value;

/// The parts of a scene that a world is built from.
const FIXED: [&str; 8] = ["version", "seed", "material", "structure", "wall", "ground", "floor", "key"];

/// What a key did to the settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Setting,
    RemovedTornado(usize),
}

/// A key that takes time, with its `from` filled in.
#[derive(Clone, Serialize, Deserialize)]
struct Glide {
    key: Key,
    whole: bool,
}

impl Glide {
    /// Sets the value that it has after so many ticks, and returns the share of the way that this is.
    fn apply(&self, settings: &mut Scene, ticks: f64) -> f64 {
        let Self { key, whole } = self;
        let share = ((ticks - key.tick() as f64) / key.length() as f64).clamp(0.0, 1.0);
        if let (Some(from), Some(to)) = (&key.from, &key.to)
            && let Some(value) = between(from, to, share, *whole)
        {
            // Both ends are allowed. A value on the way that clashes with another setting is passed over.
            _ = put(settings, key.subject(), value);
        }
        share
    }
}

/// The TOML that snapshots hold. Its keys, and those of [`Script`] and [`Glide`], must never change.
#[derive(Serialize, Deserialize)]
struct Saved {
    settings: Scene,
    script: Script,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Script {
    /// The settings at the start, with every key in the order of time.
    opening: Scene,
    /// How many keys have been played.
    played: usize,
    glides: Vec<Glide>,
    /// False once the keys no longer tell the whole run.
    is_whole: bool,
}

impl Script {
    /// The script, and the settings before any key.
    pub fn new(scene: &Scene) -> (Self, Scene) {
        let mut opening = scene.clone();
        let mut keys = std::mem::take(&mut opening.keys);
        let settings = opening.clone();
        keys.sort_by_key(Key::tick);
        opening.keys = keys;
        (Self { opening, played: 0, glides: Vec::new(), is_whole: true }, settings)
    }

    /// Plays the next key that is due by `tick`, if there is one. A key that a live change made impossible is dropped.
    pub fn play_next(&mut self, settings: &mut Scene, tick: u64) -> Option<Change> {
        loop {
            let key = self.opening.keys.get(self.played).filter(|key| key.tick() <= tick)?.clone();
            if let Ok(change) = self.play(&key, settings) {
                self.played += 1;
                return Some(change);
            }
            self.opening.keys.remove(self.played);
        }
    }

    /// Moves whatever is gliding to where it is at `tick`, and returns whether anything was.
    pub fn glide(&mut self, settings: &mut Scene, tick: u64) -> bool {
        let any = !self.glides.is_empty();
        self.glides.retain(|glide| glide.apply(settings, tick as f64) < 1.0);
        any
    }

    /// The camera at a moment between ticks.
    pub fn camera_at(&self, settings: &Scene, ticks: f64) -> Camera {
        let mut scratch = Scene { camera: settings.camera.clone(), ..Scene::default() };
        for glide in self.glides.iter().filter(|glide| glide.key.subject().starts_with("camera")) {
            glide.apply(&mut scratch, ticks);
        }
        scratch.camera
    }

    /// Plays a key now, and keeps it. It takes the place of the later keys that would undo it or lose their tornado.
    pub fn record(&mut self, key: Key, settings: &mut Scene, tick: u64) -> Result<Change> {
        let (key, tornadoes) =
            (Key { at: (seconds_at(tick) * 100.0).round() / 100.0, ..key }, settings.tornadoes.len());
        let change = self.play(&key, settings)?;
        let renumbered = key.tornado().filter(|_| settings.tornadoes.len() != tornadoes);
        let mut later = self.opening.keys.split_off(self.played);
        later.retain(|later| {
            !later.overlaps(&key) && renumbered.zip(later.tornado()).is_none_or(|(first, own)| own < first)
        });
        self.opening.keys.push(key);
        if !self.is_whole || self.opening.keys.len() + later.len() > MOST_KEYS {
            (self.opening, self.is_whole) = (settings.clone(), false);
            self.opening.keys = self.glides.iter().map(|glide| glide.key.clone()).collect();
        }
        self.played = self.opening.keys.len();
        self.opening.keys.append(&mut later);
        Ok(change)
    }

    /// Notes that something has been done to the world which no key can say.
    pub fn interrupt(&mut self, settings: &Scene) {
        self.is_whole = false;
        if self.opening.structures.len() != settings.structures.len() {
            self.opening.structures.clone_from(&settings.structures);
        }
    }

    /// The scene that plays this run from its start.
    pub fn take(&self, settings: &Scene) -> Result<Scene> {
        if !self.is_whole {
            return Err(Error::other(format!(
                "no scene can play this run: it has had over {MOST_KEYS} changes, recording was stopped, or something was added, removed, cut or struck by a call; save a snapshot instead"
            )));
        }
        let (mut script, mut settings) = (self.clone(), settings.clone());
        while script.play_next(&mut settings, u64::MAX).is_some() {}
        Ok(script.opening)
    }

    /// Takes the keys still to come from `other`, if that began with the keys that have been played here.
    pub fn continue_as(&mut self, other: Self) {
        if other.opening.keys.starts_with(&self.opening.keys[..self.played]) && self.is_whole && other.is_whole {
            self.opening.keys = other.opening.keys;
        }
    }

    /// The script and the settings in force, as TOML. Listed heights of the ground are left to the caller, and so is
    /// all that [`Script::take_bulk`] gives unless `with_bulk` is set.
    pub fn save(&self, settings: &Scene, with_bulk: bool) -> String {
        let mut saved = Saved { settings: settings.clone(), script: self.clone() };
        if !with_bulk {
            saved.script.take_bulk(&mut saved.settings, &Scene::default());
        }
        saved.script.replace_heights(&mut saved.settings, || vec![vec![0.0; 2]; 2].into());
        toml::to_string(&saved).expect("a scene is checked in its TOML form, so it has one")
    }

    /// The reverse of [`Script::save`] at `tick`. Keys are checked as they are played.
    pub fn restore(text: &[u8], tick: u64) -> Result<(Self, Scene)> {
        let saved: Saved = toml::from_slice(text)
            .map_err(|error| Error::damaged(format_args!("its scene cannot be read ({})", error.message())))?;
        let (script, settings) = (saved.script, saved.settings);
        settings.validate().map_err(|error| error.at("this snapshot's scene"))?;
        let has_begun = |Glide { key, .. }: &Glide| key.tick() <= tick && key.length() > 0;
        let is_sound = script.played <= script.opening.keys.len() && script.glides.iter().all(has_begun);
        ensure_sound(is_sound && settings.keys.is_empty(), "its keys are impossible")?;
        Ok((script, settings))
    }

    /// Copies the parts of a scene that no key changes and that may be large: the structures, the walls and the ground.
    pub fn take_bulk(&mut self, settings: &mut Scene, from: &Scene) {
        for scene in [settings, &mut self.opening] {
            (scene.structures, scene.walls, scene.ground) =
                (from.structures.clone(), from.walls.clone(), from.ground.clone());
        }
    }

    /// If the scene lists the ground's heights, puts others in their place.
    pub fn replace_heights(&mut self, settings: &mut Scene, heights: impl FnOnce() -> Arc<[Vec<f64>]>) {
        if let Some(ground) = settings.ground.as_mut().filter(|ground| ground.image.is_none()) {
            ground.heights = heights();
            self.opening.ground = Some(ground.clone());
        }
    }

    fn play(&mut self, key: &Key, settings: &mut Scene) -> Result<Change> {
        match (&key.set, &key.to, &key.remove) {
            (Some(name), Some(to), None) => {
                let glide = if key.length() > 0 { Some(begin_glide(key, name, to, settings)?) } else { None };
                put(settings, name, glide.as_ref().and_then(|glide| glide.key.from.as_ref()).unwrap_or(to).clone())?;
                self.glides.retain(|glide| !glide.key.overlaps(key));
                self.glides.extend(glide);
                Ok(Change::Setting)
            }
            (None, None, Some(name)) => self.remove(key, name, settings).map(Change::RemovedTornado),
            _ => Err(Error::input("a key needs either `set` and `to`, or `remove`")),
        }
    }

    fn remove(&mut self, key: &Key, name: &str, settings: &mut Scene) -> Result<usize> {
        let count = settings.tornadoes.len();
        let index =
            key.tornado().filter(|&index| index < count && name == format!("tornado.{index}")).ok_or_else(|| {
                Error::input(format!(
                    "cannot remove `{name}`: name one of the {count} tornadoes there are then, from `tornado.0`"
                ))
            })?;
        settings.tornadoes.remove(index);
        self.glides.retain(|glide| !glide.key.overlaps(key));
        for Glide { key, .. } in &mut self.glides {
            if let Some(own) = key.tornado().filter(|&own| own > index) {
                key.set = Some(key.subject().replacen(&own.to_string(), &(own - 1).to_string(), 1));
            }
        }
        Ok(index)
    }
}

/// The first key that cannot be played, by its place in the scene's list.
pub(super) fn first_fault(scene: &Scene) -> Option<(usize, Error)> {
    let mut keys: Vec<_> = scene.keys.iter().enumerate().collect();
    keys.sort_by_key(|(_, key)| key.tick());
    if keys.is_empty() {
        return None;
    }
    let (mut script, mut settings) = Script::new(scene);
    keys.into_iter().find_map(|(index, key)| {
        script.glide(&mut settings, key.tick());
        script.play(key, &mut settings).err().map(|error| (index, error))
    })
}

fn begin_glide(key: &Key, name: &str, to: &Value, settings: &mut Scene) -> Result<Glide> {
    let (present, goal) = without_structures(settings, |settings| {
        let mut after = settings.clone();
        put(&mut after, name, to.clone())?;
        Ok((settings.get(name)?, after.get(name)?))
    })?;
    let from = key.from.clone().or(present);
    let from = from.ok_or_else(|| Error::input(format!("`{name}` has no value to glide from; add `from`")))?;
    between(&from, to, 0.0, false)
        .ok_or_else(|| Error::input("only a number, or a list of as many numbers, can change `over` a time"))?;
    Ok(Glide { key: Key { from: Some(from), ..key.clone() }, whole: goal.is_some_and(|goal| goal.is_integer()) })
}

fn put(settings: &mut Scene, name: &str, value: Value) -> Result<()> {
    let fixed =
        |name| Error::input(format!("`{name}` cannot change while a world runs; change the scene and start again"));
    if name.split('.').next().is_some_and(|part| FIXED.contains(&part.trim())) {
        return Err(fixed(name));
    }
    let solver = settings.solver.clone();
    without_structures(settings, |settings| {
        *settings = check::into_scene(settings.edited([(name, Ok(value))])?)?;
        Ok(())
    })?;
    if settings.solver.kind != solver.kind {
        settings.solver = solver;
        return Err(fixed("solver.kind"));
    }
    Ok(())
}

/// Spares an edit the cost of converting the structures, the walls and the ground, which may be large.
fn without_structures<T>(scene: &mut Scene, edit: impl FnOnce(&mut Scene) -> Result<T>) -> Result<T> {
    let bulk = (std::mem::take(&mut scene.structures), std::mem::take(&mut scene.walls), scene.ground.take());
    let outcome = edit(scene);
    (scene.structures, scene.walls, scene.ground) = bulk;
    outcome
}
