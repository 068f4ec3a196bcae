//! Bodies as snapshots hold them: plainly, and with Rapier's own state as an extra.

use super::{
    BodyState, RigidBodies,
    drops::Done,
    engine::{Engine, Handle},
    state::{BodyProperties, Extras, Pose},
};
use crate::{
    Result,
    contact::Land,
    error::ensure_sound,
    scene::{Hull, MOST_BODIES, Scene, Shape, Target},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Rises whenever the fields of [`Engine`] change.
const ENGINE_LAYOUT: u32 = 1;

/// A file format, with the types below: their fields and order must never change. Arrivals follow from the scene.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBodies {
    origin: [f64; 3],
    entered: u64,
    #[serde(with = "DoneFields")]
    done: Done,
    states: Vec<SavedBody>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Done")]
struct DoneFields {
    clearings: u32,
    drops: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct SavedBody(#[serde(with = "BodyFields")] BodyState);

#[derive(Serialize, Deserialize)]
#[serde(remote = "BodyState")]
struct BodyFields {
    id: u64,
    #[serde(with = "PropertyFields")]
    properties: BodyProperties,
    #[serde(with = "PoseFields")]
    now: Pose,
    #[serde(with = "PoseFields")]
    before: Pose,
    velocity: [f32; 3],
    spin: [f32; 3],
    awake: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "BodyProperties")]
struct PropertyFields {
    group: Option<u32>,
    #[serde(with = "ShapeCodes")]
    shape: Shape,
    size: f32,
    mass: f32,
    damping: f32,
    angular_damping: f32,
    friction: f32,
    restitution: f32,
    colour: [f32; 3],
    #[serde(skip)]
    extras: Extras,
}

/// A section of its own, for the bodies that have any.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedExtras {
    /// The points of each.
    hulls: Vec<Vec<[f32; 3]>>,
    bodies: Vec<ExtraFields>,
}

#[derive(Serialize, Deserialize)]
struct ExtraFields {
    id: u64,
    sides: Option<[f32; 3]>,
    hull: Option<u32>,
    is_kinematic: bool,
    tag: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Shape")]
enum ShapeCodes {
    Cube,
    Sphere,
    Cylinder,
    Capsule,
    Hull,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pose")]
struct PoseFields {
    position: [f32; 3],
    rotation: [f32; 4],
}

/// Rapier's contacts, trees and islands are readable only by the version that wrote them.
fn engine_tag() -> String {
    format!("Rapier {}, layout {ENGINE_LAYOUT}", rapier3d::VERSION)
}

impl RigidBodies {
    pub fn save(&self) -> SavedBodies {
        SavedBodies {
            origin: self.origin.into(),
            entered: self.entered,
            done: self.done.clone(),
            states: self.states.iter().cloned().map(SavedBody).collect(),
        }
    }

    pub fn save_extras(&self) -> Option<SavedExtras> {
        let mut saved = SavedExtras::default();
        for state in self.states.iter().filter(|state| state.properties.extras != Extras::default()) {
            let Extras { sides, ref hull, is_kinematic, tag } = state.properties.extras;
            // The bodies of a grid come together, and share theirs.
            let hull = hull.as_ref().map(|hull| {
                if saved.hulls.last().is_none_or(|last| last != hull.points()) {
                    saved.hulls.push(hull.points().to_vec());
                }
                saved.hulls.len() as u32 - 1
            });
            saved.bodies.push(ExtraFields { id: state.id, sides, hull, is_kinematic, tag });
        }
        (!saved.bodies.is_empty()).then_some(saved)
    }

    /// The extra that makes a resumed run exact to the bit. There is none until a body has been stepped.
    pub fn save_engine(&self) -> Option<impl Serialize> {
        self.engine.as_ref().map(|engine| (engine_tag(), &self.handles, engine))
    }
}

impl SavedBodies {
    pub fn add_extras(&mut self, extras: SavedExtras) {
        let hulls = Vec::from_iter(extras.hulls.into_iter().map(|points| Hull::around(points).map(Arc::new)));
        for ExtraFields { id, sides, hull, is_kinematic, tag } in extras.bodies {
            let hull = hull.and_then(|hull| hulls.get(hull as usize)?.clone());
            if let Ok(index) = self.states.binary_search_by_key(&id, |saved| saved.0.id) {
                self.states[index].0.properties.extras = Extras { sides, hull, is_kinematic, tag };
            }
        }
    }

    /// The bodies at the start of `tick`. `extra` is the encoded [`RigidBodies::save_engine`].
    pub fn restore(self, extra: Option<&[u8]>, scene: &Scene, land: &Arc<Land>, tick: u64) -> Result<RigidBodies> {
        ensure_sound(self.is_sound(), "its bodies are impossible")?;
        let states: Vec<BodyState> = self.states.into_iter().map(|saved| saved.0).collect();
        let (origin, awake) = (self.origin.into(), states.iter().filter(|state| state.awake).count());
        let (entered, done) = (self.entered, self.done);
        let mut bodies =
            RigidBodies { origin, land: land.clone(), awake, entered, done, states, ..RigidBodies::default() };
        if let Some((handles, mut engine)) = extra.and_then(|extra| revive(extra, bodies.states.len())) {
            engine.attach(scene, land, origin);
            (bodies.handles, bodies.engine) = (handles, Some(engine));
        } else if !bodies.states.is_empty() {
            let mut engine = Box::new(Engine::new(scene, land, origin));
            bodies.handles = bodies.states.iter().map(|state| engine.insert(state)).collect();
            bodies.engine = Some(engine);
            let cause = format!("the snapshot has no contacts that Rapier {} can read", rapier3d::VERSION);
            bodies.notices.add(tick, format!("{cause}, so the bodies' last bits may differ from the unbroken run's"));
        }
        bodies.follow(scene, &[Target::EVERYTHING], tick);
        Ok(bodies)
    }

    fn is_sound(&self) -> bool {
        self.origin.iter().all(|axis| axis.abs() < 1e12)
            && self.entered < 1 << 62
            && self.states.len() as u64 <= MOST_BODIES
            && self.states.is_sorted_by(|first, second| first.0.id < second.0.id)
            && self.states.iter().all(|SavedBody(state)| state.id < self.entered && state.is_sound())
    }
}

fn revive(extra: &[u8], bodies: usize) -> Option<(Vec<Handle>, Box<Engine>)> {
    let (_, state) = postcard::take_from_bytes::<&str>(extra).ok().filter(|&(tag, _)| tag == engine_tag())?;
    let (handles, engine): (Vec<Handle>, Box<Engine>) = postcard::from_bytes(state).ok()?;
    (handles.len() == bodies && handles.iter().all(|&handle| engine.holds(handle))).then_some((handles, engine))
}
