//! Changes to what a world is built from. Each gives a new scene, which is played again up to the present moment.

use glam::DVec2;
use tornado_sim::scene::{Camera, Form, Structure};
use tornado_sim::{Result, Scene, World};

/// The window has a knob for no more structures than this.
const MOST_PLACEMENTS: usize = 200;

/// Structures go by their places in the scene's own list.
pub enum Revision {
    Place(Box<Form>, DVec2),
    Move(usize, DVec2),
    /// To a yaw in degrees.
    Turn(usize, f64),
    Remove(usize),
    KeyCamera(Camera),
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

impl Revision {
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
            Self::Place(form, at) => {
                let mut structure = Structure::new(*form);
                [structure.at[0], structure.at[2]] = tidy(at).to_array();
                scene.structures.push(structure);
            }
        }
        Ok(scene)
    }
}
