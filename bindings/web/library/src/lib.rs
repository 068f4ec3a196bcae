//! The simulator for JavaScript. These comments become those of its TypeScript declarations.

use tornado_export::buildings::Row;
use tornado_export::words;
use tornado_sim as sim;
use wasm_bindgen::prelude::*;

type Result<T = ()> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str) -> JsValue;
}

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
/** One building's damage, with the columns of the command line's `--buildings`. */
export interface Damage {
  first_bar: number; kind: string; x: number; z: number; state: string; hits: number; moved: number;
  id: string | null; dod: number | null; peak_gust: number | null;
  [column: string]: number | string | boolean | null;
}
/** A break. Its force is in newtons. */
export interface Break { tick: number; bar: number; name: string; position: [number, number, number]; cause: string; force: number }
";

/// The files that a scene names, such as a model or a map.
#[wasm_bindgen]
pub struct Files(sim::Files);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript calls it")]
    pub fn new() -> Self {
        Self(sim::Files::in_memory())
    }

    /// Gives a name these contents.
    pub fn set(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name, bytes);
    }
}

/// What is to be simulated.
#[wasm_bindgen]
pub struct Scene(sim::Scene, sim::Files);

#[wasm_bindgen]
impl Scene {
    /// A built-in scene, such as "town" or "suburb".
    pub fn open(name: &str) -> Result<Scene> {
        Self::open_file(name, &Files::new())
    }

    /// A scene file, a model or a map that is among `files`.
    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(name: &str, files: &Files) -> Result<Scene> {
        Ok(Self(sim::Scene::open_with(name, &files.0)?, files.0.clone()))
    }

    /// From the text of a scene file that names no other file.
    #[wasm_bindgen(js_name = fromToml)]
    pub fn from_toml(text: &str) -> Result<Scene> {
        Ok(Self(sim::Scene::from_toml(text)?, sim::Files::in_memory()))
    }

    /// Gives a key a value that is written in TOML, as in `set("tornado.0.ef", "4")`.
    pub fn set(&mut self, key: &str, value: &str) -> Result {
        Ok(self.0.set(key, value)?)
    }

    /// The text of its file.
    #[wasm_bindgen(js_name = toToml)]
    pub fn to_toml(&self) -> Result<String> {
        Ok(self.0.to_toml()?)
    }
}

/// A running simulation. It gives the same bits as on any other machine.
#[wasm_bindgen]
pub struct World(sim::World);

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &Scene) -> Result<World> {
        let mut options = sim::Options::default();
        options.files = scene.1.clone();
        Ok(Self(sim::World::with_options(&scene.0, &options)?))
    }

    /// Resumes what `snapshot` gave, here or elsewhere.
    #[wasm_bindgen(js_name = fromSnapshot)]
    pub fn from_snapshot(bytes: &[u8]) -> Result<World> {
        Ok(Self(sim::World::from_snapshot(bytes, &sim::Options::default())?))
    }

    /// The whole world, as the bytes of a `.snapshot` file.
    pub fn snapshot(&self) -> Vec<u8> {
        self.0.snapshot()
    }

    /// Does so many ticks of 0.02 s.
    pub fn run(&mut self, ticks: f64) -> Result {
        self.0.run(whole(ticks, "the count of ticks")?.into());
        Ok(())
    }

    /// Runs the ticks that fall due in a frame of so many seconds, and returns how far to draw between the last two.
    pub fn advance(&mut self, seconds: f64) -> f32 {
        self.0.advance(seconds).fraction
    }

    /// How many ticks have been done.
    #[wasm_bindgen(getter)]
    pub fn ticks(&self) -> f64 {
        self.0.ticks() as f64
    }

    /// A fingerprint of the whole state, as 16 hex digits.
    #[wasm_bindgen(getter)]
    pub fn hash(&self) -> String {
        words::hash(self.0.hash())
    }

    /// Changes a key of its scene from the next tick on. The value is written in TOML.
    pub fn set(&mut self, key: &str, value: &str) -> Result {
        Ok(self.0.set(key, value)?)
    }

    /// Sends a tornado toward a place on the ground, at so many m/s.
    #[wasm_bindgen(js_name = steerTornado)]
    pub fn steer_tornado(&mut self, index: f64, x: f64, z: f64, speed: f64) -> Result {
        Ok(self.0.steer_tornado(whole(index, "a tornado's number")? as usize, [x, z], speed)?)
    }

    /// The text of a scene file that plays this run again.
    pub fn take(&self) -> Result<String> {
        Ok(self.0.take()?.to_toml()?)
    }

    /// Those of the last call that ran ticks.
    #[wasm_bindgen(unchecked_return_type = "Break[]")]
    pub fn breaks(&self) -> JsValue {
        let object = |&sim::Break { tick, bar, position, cause, force, .. }: &sim::Break| {
            let (name, cause) = (self.0.bar_name(bar), cause.to_string());
            serde_json::json!({ "tick": tick, "bar": bar, "name": name, "position": position, "cause": cause, "force": force })
        };
        parse(&serde_json::Value::from_iter(self.0.breaks().iter().map(object)).to_string())
    }

    /// What has become of each building.
    #[wasm_bindgen(unchecked_return_type = "Damage[]")]
    pub fn damage(&self) -> Result<JsValue> {
        Ok(parse(&serde_json::to_string(&Vec::from_iter(self.0.damage().iter().map(Row::new)))?))
    }
}

/// WebAssembly's own conversion would take −1 for four billion.
fn whole(number: f64, what: &str) -> Result<u32> {
    let is_whole = f64::from(number as u32) == number;
    is_whole
        .then_some(number as u32)
        .ok_or_else(|| JsError::new(&format!("{what} must be a whole number from 0 up, not {number}")))
}

/// Keeps a picture of a world up to date. After each `update`, apply `removed`, `added` and `poses`, in that order.
#[wasm_bindgen]
#[derive(Default)]
pub struct Feed(sim::Feed);

#[wasm_bindgen]
impl Feed {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds what has changed, as of the fraction that `World.advance` gave.
    pub fn update(&mut self, world: &World, fraction: f32) -> Result {
        Ok(self.0.update(&world.0, fraction, [0.0; 3])?)
    }

    /// The ids of the items that have gone. They are given to others later.
    pub fn removed(&self) -> Vec<u32> {
        self.0.removed().into()
    }

    /// Three numbers for each item that has come: its id, its mesh, and its colour as 0xRRGGBB.
    pub fn added(&self) -> Vec<u32> {
        let hex = |colour: [f32; 3]| colour.iter().fold(0, |hex, part| hex << 8 | (part * 255.0).round() as u32);
        self.0.added().iter().flat_map(|item| [item.id, item.mesh, hex(item.colour)]).collect()
    }

    /// Eleven numbers for each item that has come or moved: its id, its position, its quaternion and its scale.
    pub fn poses(&self) -> Vec<f32> {
        let numbers = |pose: &sim::FeedPose| {
            [pose.id as f32].into_iter().chain(pose.position).chain(pose.rotation).chain(pose.scale)
        };
        self.0.poses().iter().flat_map(numbers).collect()
    }

    /// Nine numbers for each triangle of a mesh, counter-clockwise from outside.
    pub fn mesh(&self, mesh: f64) -> Result<Vec<f32>> {
        let own = self.0.meshes().get(whole(mesh, "a mesh's number")? as usize);
        let own = own.ok_or_else(|| JsError::new(&format!("there is no mesh {mesh}")))?;
        Ok(own.indices.iter().flat_map(|&corner| own.corners[corner as usize]).collect())
    }
}
