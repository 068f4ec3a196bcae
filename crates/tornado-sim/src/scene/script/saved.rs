//! The script and the settings in force, as the TOML that snapshots hold. Its keys must never change.

use super::{Entry, Glide, Pending, Script, Target};
use crate::{
    Error, Result,
    error::ensure_sound,
    scene::{Key, Scene, Structure, schema::check},
    support::time::{nearest_tick, seconds_at},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
}

#[derive(Serialize, Deserialize)]
struct SavedGlide {
    key: Key,
    whole: bool,
}

impl SavedGlide {
    fn new(glide: &Glide) -> Self {
        let Glide { setting, from, to, start, length, whole, .. } = glide.clone();
        let (at, over) = (seconds_at(start), Some(seconds_at(length)));
        Self { key: Key { at, set: Some(setting), to: Some(to), over, from: Some(from), ..Key::default() }, whole }
    }

    /// It must have begun by `tick`.
    fn restore(self, tick: u64) -> Option<Glide> {
        let Self { key, whole } = self;
        let (start, length) = (nearest_tick(key.at), nearest_tick(key.over?));
        let setting = key.set?;
        let glide = Glide { target: Target::of(&setting), setting, from: key.from?, to: key.to?, start, length, whole };
        (start <= tick && length > 0).then_some(glide)
    }
}

impl Script {
    /// Listed heights of the ground are left to the caller, and so is all that [`Script::put_back_bulk`] gives unless
    /// `with_bulk` is set.
    pub fn save(&self, settings: &Scene, with_bulk: bool) -> String {
        let with_structures = with_bulk || self.has_changed_structures();
        let stored = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.structures.retain(|_| with_structures);
            scene.walls.retain(|_| with_bulk);
            scene.ground.take_if(|_| !with_bulk);
            replace_listed_heights(&mut scene, &|| vec![vec![0.0; 2]; 2].into());
            scene
        };
        let keys = self.played.iter().chain(self.pending.iter()).map(Entry::to_key).collect();
        let opening = Scene { keys, ..self.opening.as_ref().map(stored).unwrap_or_default() };
        let glides = self.glides.iter().map(SavedGlide::new).collect();
        let script = SavedScript { opening, played: self.played.len(), glides, is_whole: self.opening.is_some() };
        toml::to_string(&Saved { settings: stored(settings), script }).expect("a checked scene has a TOML form")
    }

    /// The reverse of [`Script::save`] at `tick`. Entries are checked as they are played.
    pub fn restore(text: &[u8], tick: u64) -> Result<(Self, Scene)> {
        let Saved { settings, script } = toml::from_slice(text)
            .map_err(|error| Error::damaged(format_args!("its scene cannot be read ({})", error.message())))?;
        ensure_sound(settings.keys.is_empty(), "its keys are impossible")?;
        check::into_scene(settings.to_table()?).map_err(|fault| Error::from(fault).at("this snapshot's scene"))?;
        Ok((script.restore(tick).ok_or_else(|| Error::damaged("its keys are impossible"))?, settings))
    }

    /// Gives back the parts of a scene that a checkpoint leaves out: the walls and the ground of the `present` scene,
    /// and these `structures`, unless the log has changed those.
    pub fn put_back_bulk(&mut self, settings: &mut Scene, present: &Scene, structures: &[Structure]) {
        let has_own_structures = self.has_changed_structures();
        for scene in self.opening.iter_mut().chain([settings]) {
            (scene.walls, scene.ground) = (present.walls.clone(), present.ground.clone());
            if !has_own_structures {
                scene.structures = structures.to_vec();
            }
        }
    }

    /// If the scene lists the ground's heights, puts others in their place.
    pub fn replace_heights(&mut self, settings: &mut Scene, heights: impl Fn() -> Arc<[Vec<f64>]>) {
        replace_listed_heights(settings, &heights);
        self.opening.iter_mut().for_each(|opening| opening.ground.clone_from(&settings.ground));
    }
}

impl SavedScript {
    fn restore(mut self, tick: u64) -> Option<Script> {
        // A scene's keys were checked when it was opened, so one that is no command can only be damage.
        let mut played =
            self.opening.keys.drain(..).map(|key| Entry::from_key(key).ok()).collect::<Option<Vec<_>>>()?;
        let glides = self.glides.into_iter().map(|glide| glide.restore(tick)).collect::<Option<_>>()?;
        let opening = self.is_whole.then_some(self.opening);
        let pending = Pending::new((self.played <= played.len()).then(|| played.split_off(self.played))?);
        Some(Script { opening, played, pending, glides })
    }
}

fn replace_listed_heights(scene: &mut Scene, heights: &dyn Fn() -> Arc<[Vec<f64>]>) {
    if let Some(ground) = scene.ground.as_mut().filter(|ground| ground.image.is_none()) {
        ground.heights = heights();
    }
}
