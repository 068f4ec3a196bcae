//! Changes to what a world is built from. Each gives a new scene, which is played again up to the present moment.

use glam::DVec2;
use tornado_sim::scene::{Camera, Form, Structure};
use tornado_sim::{Result, Scene, World};

/// The window has a knob for no more structures than this.
const MOST_PLACEMENTS: usize = 200;

/// Structures go by their places in the scene's own list.
pub enum SceneEdit {
    Place(Box<Form>, DVec2),
    Move(usize, DVec2),
    /// To a yaw in degrees.
    Turn(usize, f64),
    Remove(usize),
    KeyCamera(Camera),
    /// Gives each of these keys this value, written in TOML.
    Set(Vec<String>, String),
}

/// A number that a world is built from, and that is worth a slider.
pub struct Rebuilt {
    pub name: &'static str,
    /// Those that it sets. It shows the value of the first.
    pub keys: Vec<String>,
    pub value: f64,
    pub usual: [f64; 2],
    pub whole: bool,
    pub unit: &'static str,
}

pub fn rebuilt(scene: &Scene) -> Vec<Rebuilt> {
    let count = |name, key: String, value, most| Rebuilt {
        name,
        keys: vec![key],
        value,
        usual: [0.0, most],
        whole: true,
        unit: "",
    };
    let mut all = vec![count("Seed", "seed".into(), scene.seed as f64, 100.0)];
    all.extend(scene.structures.iter().enumerate().find_map(|(index, structure)| match &structure.form {
        Form::Town(town) => Some(count("Towers", format!("structure.{index}.towers"), town.towers.into(), 150.0)),
        Form::Suburb(suburb) => Some(count("Houses", format!("structure.{index}.houses"), suburb.houses.into(), 300.0)),
        _ => None,
    }));
    if let Some(bodies) = scene.bodies.first() {
        let keys = |key: &str| (0..scene.bodies.len()).map(|index| format!("bodies.{index}.{key}")).collect();
        all.extend([
            Rebuilt {
                name: "Bodies' mass",
                keys: keys("mass"),
                value: bodies.mass,
                usual: [0.1, 20.0],
                whole: false,
                unit: "kg",
            },
            Rebuilt {
                name: "Bodies' damping",
                keys: keys("damping"),
                value: bodies.damping,
                usual: [0.0, 3.0],
                whole: false,
                unit: "/s",
            },
        ]);
    }
    all
}

/// Where one of the scene's own structures stands.
#[derive(Clone, Copy)]
pub struct Placement {
    pub at: DVec2,
    pub yaw: f64,
}

impl Placement {
    pub fn all(scene: &Scene) -> Vec<Self> {
        let of = |&Structure { at: [x, _, z], yaw, .. }: &Structure| Self { at: DVec2::new(x, z), yaw };
        scene.structures.iter().take(MOST_PLACEMENTS).map(of).collect()
    }
}

impl SceneEdit {
    /// The world's take, with this change.
    pub fn apply(self, world: &World) -> Result<Scene> {
        let (mut scene, tidy) = (world.take()?, |place: DVec2| (place * 10.0).round() / 10.0);
        let mut put = |index: usize, change: &dyn Fn(&mut Structure)| {
            scene.structures.get_mut(index).into_iter().for_each(change)
        };
        match self {
            Self::Move(index, to) => put(index, &|it| [it.at[0], it.at[2]] = tidy(to).to_array()),
            Self::Turn(index, yaw) => put(index, &|it| it.yaw = yaw),
            Self::Remove(index) => _ = (index < scene.structures.len()).then(|| scene.structures.remove(index)),
            Self::KeyCamera(camera) => scene.key_camera(world.seconds(), camera)?,
            Self::Set(keys, value) => scene.set_all(&Vec::from_iter(keys.iter().map(|key| (&**key, &*value))))?,
            Self::Place(form, at) => {
                let mut structure = Structure::new(*form);
                [structure.at[0], structure.at[2]] = tidy(at).to_array();
                scene.structures.push(structure);
            }
        }
        Ok(scene)
    }
}
