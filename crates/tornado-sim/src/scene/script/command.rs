//! Every call that changes a world, as a value, and its form in a scene file.

use super::{Steering, Target};
use crate::{
    Error, Result,
    scene::{Bodies, BodyChange, Ease, Key, Punch, Scene, Strike, Structure, schema::check},
    support::time::{nearest_tick, seconds_at},
};
use toml::Value;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Edit(Edit),
    Act(Action),
}

/// A change to the settings. Adding a tornado, and dropping or clearing the scene's bodies are all `Set`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Set(Assignment),
    Steer(Steering),
    RemoveTornado(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assignment {
    /// Such as `tornado.0.reach`.
    pub setting: String,
    pub to: Value,
    /// In seconds.
    pub over: Option<f64>,
    pub from: Option<Value>,
    pub ease: Option<Ease>,
}

/// A change to the state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Cut { bar: u32 },
    Strike(Strike),
    Punch(Punch),
    AddStructure(Box<Structure>),
    AddCopy(Box<Structure>),
    RemoveStructure { id: u32 },
    AddBodies(Box<Bodies>),
    ChangeBody(Box<BodyChange>),
    RemoveBody { id: u64 },
    Hold { name: String, is_held: bool },
}

/// A command in the log.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// In seconds, as it was written.
    at: f64,
    pub command: Command,
}

impl Edit {
    pub fn target(&self) -> Target {
        Target::of(&self.subject())
    }

    /// The setting or the tornado that it is about.
    pub(super) fn subject(&self) -> String {
        match self {
            Self::Set(assignment) => assignment.setting.clone(),
            Self::Steer(steering) => steering.setting(),
            Self::RemoveTornado(index) => format!("tornado.{index}"),
        }
    }
}

/// Whether two subjects are one setting, or one is a table that holds the other.
pub(super) fn overlap(first: &str, second: &str) -> bool {
    let (short, long) = if first.len() < second.len() { (first, second) } else { (second, first) };
    long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The number of the tornado that a subject is in.
pub(super) fn tornado_of(subject: &str) -> Option<usize> {
    subject.strip_prefix("tornado.")?.split('.').next()?.parse().ok()
}

impl Action {
    pub(super) fn changes_structures(&self) -> bool {
        matches!(self, Self::AddStructure(_) | Self::AddCopy(_) | Self::RemoveStructure { .. })
    }

    /// Refuses what could be done at no time under these settings.
    pub fn check(&self, settings: &Scene) -> Result<()> {
        let check = |alone: Scene| Ok(check::into_scene(alone.to_table()?).map(drop)?);
        match self {
            Self::Strike(strike) => strike.check(),
            Self::ChangeBody(change) => change.check(),
            Self::Punch(punch) => punch.check(settings.has_contacts()),
            Self::AddStructure(structure) | Self::AddCopy(structure) => {
                // The other materials are checked again only to word an error.
                let mut alone = settings.with_only(structure);
                alone.materials.retain(|material| Some(&material.name) == structure.material.as_ref());
                check(alone).or_else(|_: Error| check(settings.with_only(structure)))
            }
            Self::AddBodies(bodies) => {
                check(Scene { version: settings.version, bodies: vec![(**bodies).clone()], ..Scene::default() })
            }
            Self::Cut { .. } | Self::RemoveStructure { .. } | Self::RemoveBody { .. } | Self::Hold { .. } => Ok(()),
        }
    }
}

impl Scene {
    /// A scene of this one structure, with the settings that building it reads.
    pub(crate) fn with_only(&self, structure: &Structure) -> Self {
        Self { structures: vec![structure.clone()], ..self.for_building() }
    }

    pub(crate) fn for_building(&self) -> Self {
        let Self { version, seed, origin, gravity, sleep, .. } = *self;
        let (solver, materials) = (self.solver.clone(), self.materials.clone());
        Self { version, seed, origin, gravity, sleep, solver, materials, ..Self::default() }
    }

    /// Without the structures, the walls and the ground, which a world has in its own forms.
    pub(super) fn without_bulk(&self) -> Self {
        let (tornadoes, bodies, clear_times) = (self.tornadoes.clone(), self.bodies.clone(), self.clear_times.clone());
        let (floor, camera, sky) = (self.floor.clone(), self.camera.clone(), self.sky);
        let Self { version, seed, origin, gravity, sleep, solver, materials, structures, walls, ground, keys, .. } =
            self.for_building();
        Self {
            version,
            seed,
            origin,
            gravity,
            sleep,
            solver,
            tornadoes,
            materials,
            structures,
            bodies,
            walls,
            ground,
            floor,
            clear_times,
            camera,
            sky,
            keys,
        }
    }
}

impl Entry {
    pub fn new(tick: u64, command: Command) -> Self {
        Self { at: (seconds_at(tick) * 100.0).round() / 100.0, command }
    }

    pub fn tick(&self) -> u64 {
        nearest_tick(self.at)
    }

    pub(super) fn digest(&self, seed: u64) -> u64 {
        let Command::Edit(Edit::Steer(Steering { tornado, points: [[a, b], [c, d]], speed, start })) = self.command
        else {
            return super::saved::digest(&self.to_key(), seed);
        };
        let numbers = [self.at, tornado as f64, a, b, c, d, speed, start].map(f64::to_le_bytes);
        xxhash_rust::xxh3::xxh3_64_with_seed(numbers.as_flattened(), seed)
    }

    pub(super) fn from_key(key: Key) -> Result<Self> {
        let Key {
            at,
            set,
            to,
            over,
            from,
            remove,
            cut,
            strike,
            punch,
            add_structure,
            copy,
            remove_structure,
            add_bodies,
            change_body,
            remove_body,
            ease,
            hold,
            release,
        } = key;
        if ease.is_some() && over.is_none() {
            return Err(Error::input("`ease` goes only with `over`"));
        }
        let is_half_set = set.is_some() != to.is_some();
        if copy.is_some() && add_structure.is_none() {
            return Err(Error::input("`copy` goes only with `add_structure`"));
        }
        let set = set.zip(to).map(|(setting, to)| Assignment { setting, to, over, from, ease });
        let set = set.map(|assignment| Steering::of(&assignment).map_or(Edit::Set(assignment), Edit::Steer));
        let edits = [set, remove.as_deref().map(removal).transpose()?].into_iter().flatten().map(Command::Edit);
        let actions = [
            cut.map(|bar| Action::Cut { bar }),
            strike.map(Action::Strike),
            punch.map(Action::Punch),
            add_structure.map(if copy == Some(true) { Action::AddCopy } else { Action::AddStructure }),
            remove_structure.map(|id| Action::RemoveStructure { id }),
            add_bodies.map(Action::AddBodies),
            change_body.map(Action::ChangeBody),
            remove_body.map(|id| Action::RemoveBody { id }),
            hold.map(|name| Action::Hold { name, is_held: true }),
            release.map(|name| Action::Hold { name, is_held: false }),
        ];
        let mut commands = edits.chain(actions.into_iter().flatten().map(Command::Act));
        match (commands.next(), commands.next()) {
            (Some(command), None) if !is_half_set => Ok(Self { at, command }),
            _ => Err(Error::input("a key needs either `set` and `to`, or `remove`, or one action such as `cut`")),
        }
    }

    pub(super) fn to_key(&self) -> Key {
        let mut key = Key { at: self.at, ..Key::default() };
        match self.command.clone() {
            Command::Edit(Edit::Set(Assignment { setting, to, over, from, ease })) => {
                key.ease = ease;
                (key.set, key.to, key.over, key.from) = (Some(setting), Some(to), over, from);
            }
            Command::Edit(Edit::Steer(steering)) => {
                (key.set, key.to) = (Some(steering.setting()), Some(steering.assignment().to))
            }
            Command::Act(Action::AddCopy(structure)) => (key.add_structure, key.copy) = (Some(structure), Some(true)),
            Command::Edit(removal @ Edit::RemoveTornado(_)) => key.remove = Some(removal.subject()),
            Command::Act(Action::Cut { bar }) => key.cut = Some(bar),
            Command::Act(Action::Strike(strike)) => key.strike = Some(strike),
            Command::Act(Action::Punch(punch)) => key.punch = Some(punch),
            Command::Act(Action::AddStructure(structure)) => key.add_structure = Some(structure),
            Command::Act(Action::RemoveStructure { id }) => key.remove_structure = Some(id),
            Command::Act(Action::AddBodies(bodies)) => key.add_bodies = Some(bodies),
            Command::Act(Action::ChangeBody(change)) => key.change_body = Some(change),
            Command::Act(Action::RemoveBody { id }) => key.remove_body = Some(id),
            Command::Act(Action::Hold { name, is_held: true }) => key.hold = Some(name),
            Command::Act(Action::Hold { name, is_held: false }) => key.release = Some(name),
        }
        key
    }
}

fn removal(name: &str) -> Result<Edit> {
    let removal = tornado_of(name).map(Edit::RemoveTornado).filter(|removal| removal.subject() == name);
    removal.ok_or_else(|| Error::input(format!("cannot remove `{name}`: name one of the tornadoes, from `tornado.0`")))
}
