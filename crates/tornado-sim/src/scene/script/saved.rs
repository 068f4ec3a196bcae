//! The script and the settings in force, as snapshots and checkpoints hold them. Its keys must never change.

use super::{Entry, History, Mark, Pending, Script, Steering, Target, Tween};
use crate::{
    Error, Result,
    error::ensure_sound,
    scene::{Key, Scene, schema::check},
    support::time::{nearest_tick, seconds_at},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The same keys, in two forms.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Toml,
    Cbor,
}

fn to_cbor(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    ciborium::into_writer(value, &mut bytes).expect("a checked scene can be written");
    bytes
}

pub(super) fn digest(value: &impl Serialize, seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&to_cbor(value), seed)
}

#[derive(Serialize, Deserialize)]
struct Saved {
    settings: Scene,
    script: SavedScript,
}

#[derive(Serialize, Deserialize)]
struct SavedScript {
    /// With the log as its keys. Nothing else of it counts unless `is_whole`.
    opening: Scene,
    played: usize,
    glides: Vec<SavedGlide>,
    is_whole: bool,
    /// In place of the opening and of what has been played: where the world that wrote it keeps those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    past: Option<(u64, Mark)>,
}

#[derive(Serialize, Deserialize)]
struct SavedGlide {
    key: Key,
    whole: bool,
}

impl SavedGlide {
    fn new(glide: &Tween) -> Self {
        let Tween { setting, from, to, start, length, whole, ease, .. } = glide.clone();
        let (at, over) = (seconds_at(start), Some(seconds_at(length)));
        Self {
            key: Key { at, set: Some(setting), to: Some(to), over, ease, from: Some(from), ..Key::default() },
            whole,
        }
    }

    /// It must have begun by `tick`.
    fn restore(self, tick: u64) -> Option<Tween> {
        let Self { key, whole } = self;
        let (start, length) = (nearest_tick(key.at), nearest_tick(key.over?));
        let setting = key.set?;
        let glide = Tween {
            target: Target::of(&setting),
            setting,
            from: key.from?,
            to: key.to?,
            start,
            length,
            whole,
            ease: key.ease,
        };
        (start <= tick && length > 0).then_some(glide)
    }
}

impl Script {
    /// Listed heights of the ground are left to the caller, and so is all that [`Script::put_back_bulk`] gives unless it
    /// `is_whole`.
    pub fn save(&self, settings: &Scene, is_whole: bool, encoding: Encoding) -> Vec<u8> {
        let stored = |scene: &Scene| {
            let mut scene = if is_whole { scene.clone() } else { scene.without_bulk() };
            replace_listed_heights(&mut scene, &|| vec![vec![0.0; 2]; 2].into());
            scene
        };
        let is_named = !is_whole && settings.conventions().names_its_past;
        let (told, named) = if is_named { (None, self.history.as_ref()) } else { (self.history.as_ref(), None) };
        let played = told.map_or_else(Vec::new, |_| self.played());
        let keys = played.iter().copied().chain(self.pending.iter()).map(Entry::to_key).collect();
        let script = SavedScript {
            opening: Scene { keys, ..told.map(|history| stored(&history.opening)).unwrap_or_default() },
            played: played.len(),
            glides: self.glides.iter().map(SavedGlide::new).collect(),
            is_whole: told.is_some(),
            past: named.map(|history| (history.seal, history.head)),
        };
        let saved = Saved { settings: stored(settings), script };
        match encoding {
            Encoding::Toml => toml::to_string(&saved).expect("a checked scene has a TOML form").into_bytes(),
            Encoding::Cbor => to_cbor(&saved),
        }
    }

    /// The reverse of [`Script::save`] at `tick`. Entries are checked as they are played, and structures as they are built.
    /// Settings that are like the `checked` ones need no check.
    pub fn restore(bytes: &[u8], encoding: Encoding, tick: u64, checked: Option<&Scene>) -> Result<(Self, Scene)> {
        let saved = match encoding {
            Encoding::Toml => toml::from_slice(bytes).map_err(|error| error.message().to_owned()),
            Encoding::Cbor => ciborium::from_reader(bytes).map_err(|error| error.to_string()),
        };
        let Saved { mut settings, script } =
            saved.map_err(|cause| Error::damaged(format_args!("its scene cannot be read ({cause})")))?;
        ensure_sound(settings.keys.is_empty(), "its keys are impossible")?;
        let structures = if encoding == Encoding::Cbor { std::mem::take(&mut settings.structures) } else { Vec::new() };
        if !checked.is_some_and(|checked| differ_by_steering(checked, &settings)) {
            check::into_scene(settings.to_table()?).map_err(|fault| Error::from(fault).at("this snapshot's scene"))?;
        }
        settings.structures.extend(structures);
        Ok((script.restore(tick).ok_or_else(|| Error::damaged("its keys are impossible"))?, settings))
    }

    /// Gives a checkpoint's opening the structures, the walls and the ground that its settings have been given back.
    pub fn put_back_bulk(&mut self, settings: &Scene) {
        if let Some(History { opening, .. }) = &mut self.history {
            (opening.structures, opening.walls) = (settings.structures.clone(), settings.walls.clone());
            opening.ground.clone_from(&settings.ground);
        }
    }

    /// If the scene lists the ground's heights, puts others in their place.
    pub fn replace_heights(&mut self, settings: &mut Scene, heights: impl Fn() -> Arc<[Vec<f64>]>) {
        replace_listed_heights(settings, &heights);
        self.history.iter_mut().for_each(|history| history.opening.ground.clone_from(&settings.ground));
    }
}

impl SavedScript {
    fn restore(mut self, tick: u64) -> Option<Script> {
        // A scene's keys were checked when it was opened, so one that is no command can only be damage.
        let mut played =
            self.opening.keys.drain(..).map(|key| Entry::from_key(key).ok()).collect::<Option<Vec<_>>>()?;
        let glides = self.glides.into_iter().map(|glide| glide.restore(tick)).collect::<Option<_>>()?;
        let pending = Pending::new((self.played <= played.len()).then(|| played.split_off(self.played))?);
        let past = self.past.filter(|_| !self.is_whole);
        Some(Script { history: self.is_whole.then(|| History::new(self.opening, played)), past, pending, glides })
    }
}

/// Whether a checkpoint's `settings` are the `checked` ones, but for where their tornadoes have been sent.
fn differ_by_steering(checked: &Scene, settings: &Scene) -> bool {
    let mut steered = checked.without_bulk();
    for (index, (own, theirs)) in steered.tornadoes.iter_mut().zip(&settings.tornadoes).enumerate() {
        if let Some(steering) = Steering::giving(index, &theirs.path).filter(Steering::is_surely_allowed) {
            own.path = steering.path();
        }
    }
    steered == *settings
}

fn replace_listed_heights(scene: &mut Scene, heights: &dyn Fn() -> Arc<[Vec<f64>]>) {
    if let Some(ground) = scene.ground.as_mut().filter(|ground| ground.image.is_none()) {
        ground.heights = heights();
    }
}
