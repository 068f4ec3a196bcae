//! Models for the tests, as OBJ text.

use std::fmt::Write;

use glam::{DQuat, DVec3};
use tornado_sim::{Files, Options, Scene, World};

#[derive(Clone, Default)]
pub struct Obj {
    /// Each with the name of its object.
    pub faces: Vec<(String, Vec<DVec3>)>,
}

impl Obj {
    pub fn face(mut self, name: &str, corners: &[[f64; 3]]) -> Self {
        self.faces.push((name.into(), corners.iter().copied().map(DVec3::from).collect()));
        self
    }

    pub fn cuboid(mut self, name: &str, low: [f64; 3], high: [f64; 3]) -> Self {
        for face in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
            self =
                self.face(name, &face.map(|corner: usize| [0, 1, 2].map(|axis| [low, high][corner >> axis & 1][axis])));
        }
        self
    }

    /// With gables, an open bottom, and eaves 2.8 m up.
    pub fn house(self, name: &str, x: f64, [long, wide, rise]: [f64; 3]) -> Self {
        let ([west, east], z, ridge) = ([x - long / 2.0, x + long / 2.0], wide / 2.0, 2.8 + rise);
        let gable = |x| [[x, 0.0, -z], [x, 0.0, z], [x, 2.8, z], [x, ridge, 0.0], [x, 2.8, -z]];
        let wall = |z| [[west, 0.0, z], [east, 0.0, z], [east, 2.8, z], [west, 2.8, z]];
        let slope = |z| [[west, 2.8, z], [east, 2.8, z], [east, ridge, 0.0], [west, ridge, 0.0]];
        let walls = self.face(name, &gable(west)).face(name, &gable(east)).face(name, &wall(z)).face(name, &wall(-z));
        walls.face(name, &slope(z)).face(name, &slope(-z))
    }

    pub fn tree(self, name: &str, x: f64) -> Self {
        self.cuboid(name, [x - 0.2, 0.0, -0.2], [x + 0.2, 4.0, 0.2]).cuboid(
            name,
            [x - 2.5, 3.5, -2.5],
            [x + 2.5, 8.0, 2.5],
        )
    }

    /// Each picket is an object.
    pub fn fence(self, z: f64) -> Self {
        let picket =
            |obj: Self, x: f64| obj.cuboid(&format!("Cube.{x}"), [x / 4.0, 0.0, z], [x / 4.0 + 0.12, 1.2, z + 0.02]);
        (0..40).map(f64::from).fold(self, picket).cuboid("Cube", [0.0, 0.8, z - 0.04], [10.0, 0.9, z])
    }

    pub fn turned(mut self, degrees: f64) -> Self {
        let corners = self.faces.iter_mut().flat_map(|face| &mut face.1);
        corners.for_each(|at| *at = DQuat::from_rotation_y(degrees.to_radians()) * *at);
        self
    }

    pub fn area(&self) -> f64 {
        let twice = |corners: &[DVec3]| {
            (2..corners.len()).map(|it| (corners[it - 1] - corners[0]).cross(corners[it] - corners[0])).sum::<DVec3>()
        };
        self.faces.iter().map(|face| twice(&face.1).length() / 2.0).sum()
    }

    /// A corner's texture coordinates are its x and its y.
    fn text(&self) -> String {
        let mut text = String::from("mtllib m.mtl\nusemtl paint\n");
        for (name, corners) in &self.faces {
            corners.iter().for_each(|DVec3 { x, y, z }| writeln!(text, "v {x} {y} {z}\nvt {x} {}", 1.0 - y).unwrap());
            let corners: String = (1..=corners.len()).rev().map(|back| format!(" -{back}/-{back}")).collect();
            writeln!(text, "o {name}\nf{corners}").unwrap();
        }
        text
    }

    pub fn options(&self) -> Options {
        let (mut options, mut picture) = (Options::default(), Vec::new());
        let mut encoder = png::Encoder::new(&mut picture, 2, 1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&[255, 0, 0, 0, 0, 255]).unwrap();
        options.files = Files::in_memory();
        options.files.insert("m.obj", self.text().into_bytes());
        options.files.insert("m.mtl", b"newmtl paint\nmap_Kd m.png".as_slice());
        options.files.insert("m.png", picture);
        options
    }

    /// `keys` go on with the model's table.
    pub fn try_world(&self, weather: &str, keys: &str) -> tornado_sim::Result<World> {
        let text = format!(
            "version = 2\nsolver.kind = 'physical'\n{weather}\n[[structure]]\nkind = 'mesh'\nfile = 'm.obj'\n{keys}"
        );
        World::with_options(&Scene::from_toml(&text)?, &self.options())
    }

    pub fn world(&self, weather: &str, keys: &str) -> World {
        self.try_world(weather, keys).unwrap()
    }
}

/// It is past the origin after 6 s.
pub fn passing(rating: u8) -> String {
    let path = "{ kind = 'waypoints', points = [[-70, -18], [600, -18]], speed = 20 }";
    format!(
        "[[tornado]]\nmodel = 'vortex'\nef = {rating}\ncore_radius = 20\nfade_in = 1\nfunnel.cubes = 0\npath = {path}"
    )
}
