//! Every public item of release 1's library, with its types and traits, as listed by rustdoc. `check-release-1` compiles
//! this against today's library. It is a record of that release, so never edit it to suit a change.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use tornado_sim::*;

/// What every type that a scene is made of implements.
trait InScene: schemars::JsonSchema + serde::de::DeserializeOwned + serde::Serialize {}
impl<T: schemars::JsonSchema + serde::de::DeserializeOwned + serde::Serialize> InScene for T {}

const _: fn(scene::Scene) -> Scene = |it| it;
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |it| it;
type _ThreadPool = ThreadPool;
type _ThreadPoolBuilder = ThreadPoolBuilder;
const _: f64 = TICK_SECONDS;

fn scene_bodies(it: scene::Bodies) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: scene::Shape = it.shape;
    let _: f64 = it.size;
    let _: f64 = it.mass;
    let _: f64 = it.damping;
    let _: f64 = it.angular_damping;
    let _: f64 = it.friction;
    let _: f64 = it.restitution;
    let _: Option<[f64; 3]> = it.colour;
    let _: [f64; 3] = it.at;
    let _: [u32; 3] = it.grid;
    let _: Option<f64> = it.spacing;
    let _: f64 = it.scatter;
    let _: [f64; 3] = it.velocity;
    let _: Vec<f64> = it.times;
    let _: Option<[f64; 2]> = it.pad;
    let _: fn(&scene::Bodies) -> u64 = scene::Bodies::count;
    it
}

fn scene_floor(it: scene::Floor) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: [f64; 2] = it.centre;
    let _: [f64; 2] = it.size;
    it
}

fn scene_shape(it: scene::Shape) -> impl Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::Shape::Cube, scene::Shape::Sphere, scene::Shape::Cylinder, scene::Shape::Capsule];
    it
}

fn scene_wall(it: scene::Wall) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: [f64; 3] = it.at;
    let _: [f64; 3] = it.size;
    let _: f64 = it.yaw;
    it
}

fn scene_barn(it: scene::Barn) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: f64 = it.length;
    let _: f64 = it.width;
    let _: scene::RoofJoints = it.roof_joints;
    it
}

fn scene_house(it: scene::House) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: f64 = it.length;
    let _: f64 = it.width;
    let _: f64 = it.pitch;
    let _: scene::RoofJoints = it.roof_joints;
    let _: f64 = it.sheathing;
    let _: [f64; 3] = it.colour;
    let _: [f64; 3] = it.roof_colour;
    it
}

fn scene_power_line(it: scene::PowerLine) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: u32 = it.towers;
    let _: f64 = it.span;
    let _: f64 = it.height;
    it
}

fn scene_roof_joints(it: scene::RoofJoints) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::RoofJoints::Toenails, scene::RoofJoints::LightClips, scene::RoofJoints::HeavyClips];
    it
}

fn scene_suburb(it: scene::Suburb) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: u32 = it.houses;
    let _: Option<scene::RoofJoints> = it.roof_joints;
    let _: u32 = it.barns;
    let _: bool = it.power_line;
    it
}

fn scene_tower(it: scene::Tower) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: f64 = it.height;
    it
}

fn scene_built_in(it: scene::BuiltIn) -> impl Clone + Copy + Debug + Send + Sync {
    let _: &'static str = it.name;
    let _: &'static str = it.about;
    let _: &'static str = it.text;
    it
}

fn scene_camera(it: scene::Camera) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: Option<[f64; 3]> = it.target;
    let _: usize = it.follow;
    let _: Option<f64> = it.distance;
    let _: f64 = it.yaw;
    let _: f64 = it.pitch;
    let _: f64 = it.field_of_view;
    it
}

fn scene_geometry(it: scene::Geometry) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: Vec<[f64; 3]> = it.vertices;
    let _: Vec<Vec<u32>> = it.faces;
    let _: Vec<Vec<u32>> = it.lines;
    let _: [f64; 3] = it.colour;
    let _: Option<f64> = it.anchors;
    let _: bool = it.brace;
    let _: Option<f64> = it.thickness;
    let _: fn(Vec<[f64; 3]>, Vec<Vec<u32>>) -> scene::Geometry = scene::Geometry::new;
    it
}

fn scene_ground(it: scene::Ground) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    fn from_image(file: impl Into<PathBuf>, size: [f64; 2], range: [f64; 2]) -> scene::Ground {
        scene::Ground::from_image(file, size, range)
    }
    let _: Option<PathBuf> = it.image;
    let _: [f64; 2] = it.range;
    let _: Arc<[Vec<f64>]> = it.heights;
    let _: [f64; 2] = it.centre;
    let _: [f64; 2] = it.size;
    let _: bool = it.lifts;
    let _: fn(Vec<Vec<f64>>, [f64; 2]) -> scene::Ground = scene::Ground::from_heights;
    it
}

fn scene_lerp(it: scene::Lerp) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: f64 = it.centripetal_force;
    let _: f64 = it.push;
    let _: f64 = it.force_multiplier;
    let _: f64 = it.reverse_threshold;
    let _: f64 = it.near;
    let _: f64 = it.far;
    let _: f64 = it.t_near;
    let _: f64 = it.t_far;
    let _: f64 = it.radius;
    let _: f64 = it.orbit;
    let _: f64 = it.turn_rate;
    let _: f64 = it.low;
    let _: f64 = it.high;
    let _: fn(&scene::Lerp, f64) -> f64 = scene::Lerp::force_at;
    let _: fn(&scene::Lerp) -> Option<f64> = scene::Lerp::reverse_radius;
    it
}

fn scene_material(it: scene::Material) -> impl Clone + Debug + PartialEq + Send + Sync + InScene {
    fn new(name: impl Into<String>, density: f64, modulus: f64, tensile_strength: f64) -> scene::Material {
        scene::Material::new(name, density, modulus, tensile_strength)
    }
    let _: String = it.name;
    let _: f64 = it.density;
    let _: f64 = it.modulus;
    let _: f64 = it.tensile_strength;
    let _: Option<f64> = it.compressive_strength;
    let _: f64 = it.joint_efficiency;
    let _: Option<f64> = it.joint_strength;
    let _: f64 = it.scatter;
    let _: scene::Section = it.section;
    let _: [f64; 3] = it.colour;
    let _: fn() -> &'static [scene::Material] = scene::Material::built_ins;
    it
}

fn scene_material_id(
    it: scene::MaterialId,
) -> impl Clone
+ Copy
+ Debug
+ Eq
+ Hash
+ Ord
+ PartialEq
+ PartialOrd
+ Send
+ Sync
+ serde::Deserialize<'static>
+ serde::Serialize {
    it
}

fn scene_section(it: scene::Section) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::Section::Solid, scene::Section::Tube, scene::Section::Angle];
    it
}

fn scene_mesh(it: scene::Mesh) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    fn new(file: impl Into<PathBuf>) -> scene::Mesh {
        scene::Mesh::new(file)
    }
    let _: PathBuf = it.file;
    let _: scene::Up = it.up;
    let _: Option<f64> = it.scale;
    let _: Option<f64> = it.height;
    let _: bool = it.fit;
    let _: Option<f64> = it.anchors;
    let _: bool = it.brace;
    let _: Option<f64> = it.thickness;
    let _: bool = it.panels;
    let _: f64 = it.panel_mass;
    let _: f64 = it.panel_strength;
    it
}

fn scene_up(it: scene::Up) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::Up::Y, scene::Up::Z];
    it
}

fn scene_path(it: scene::Path) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: scene::PathKind = it.kind;
    let _: [f64; 2] = it.centre;
    let _: f64 = it.size;
    let _: f64 = it.period;
    let _: f64 = it.ratio;
    let _: Vec<[f64; 2]> = it.points;
    let _: f64 = it.speed;
    let _: bool = it.looped;
    let _: f64 = it.start;
    let _: fn(&scene::Path, f64) -> [f64; 2] = scene::Path::position;
    it
}

fn scene_path_kind(it: scene::PathKind) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync + InScene {
    let _ =
        [scene::PathKind::FigureEight, scene::PathKind::Lissajous, scene::PathKind::Waypoints, scene::PathKind::Still];
    it
}

fn scene_setting(it: scene::Setting) -> impl Clone + Debug + PartialEq + Send + Sync {
    let _: String = it.key;
    let _: f64 = it.value;
    let _: [f64; 2] = it.usual;
    let _: bool = it.whole;
    let _: &'static str = it.unit;
    let _: &'static str = it.about;
    it
}

fn scene_solver(it: scene::Solver) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: scene::SolverKind = it.kind;
    let _: f64 = it.damping;
    let _: f64 = it.friction;
    let _: f64 = it.break_stretch;
    let _: bool = it.uproot;
    let _: u32 = it.substeps;
    it
}

fn scene_solver_kind(it: scene::SolverKind) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::SolverKind::Verlet, scene::SolverKind::Physical];
    it
}

fn scene_city(it: scene::City) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: u64 = it.bars;
    it
}

fn scene_form(it: scene::Form) -> impl Clone + Debug + PartialEq + Send + Sync + InScene {
    let _: fn(scene::Town) -> scene::Form = scene::Form::Town;
    let _: fn(scene::City) -> scene::Form = scene::Form::City;
    let _: fn(scene::Lattice) -> scene::Form = scene::Form::Lattice;
    let _: fn(scene::Table) -> scene::Form = scene::Form::Table;
    let _: fn(scene::Mesh) -> scene::Form = scene::Form::Mesh;
    let _: fn(scene::Geometry) -> scene::Form = scene::Form::Geometry;
    let _: fn(scene::House) -> scene::Form = scene::Form::House;
    let _: fn(scene::Barn) -> scene::Form = scene::Form::Barn;
    let _: fn(scene::Tower) -> scene::Form = scene::Form::Tower;
    let _: fn(scene::PowerLine) -> scene::Form = scene::Form::PowerLine;
    let _: fn(scene::Suburb) -> scene::Form = scene::Form::Suburb;
    it
}

fn scene_lattice(it: scene::Lattice) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: [u32; 3] = it.cells;
    let _: f64 = it.spacing;
    it
}

fn scene_structure(it: scene::Structure) -> impl Clone + Debug + PartialEq + Send + Sync + InScene {
    let _: scene::Form = it.form;
    let _: [f64; 3] = it.at;
    let _: f64 = it.yaw;
    let _: Option<String> = it.material;
    let _: fn(scene::Form) -> scene::Structure = scene::Structure::new;
    it
}

fn scene_table(it: scene::Table) -> impl Clone + Debug + PartialEq + Send + Sync + InScene {
    fn new(points: impl Into<PathBuf>, bars: impl Into<PathBuf>) -> scene::Table {
        scene::Table::new(points, bars)
    }
    let _: PathBuf = it.points;
    let _: PathBuf = it.bars;
    it
}

fn scene_town(it: scene::Town) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: u32 = it.towers;
    let _: u32 = it.litter;
    it
}

fn scene_funnel(it: scene::Funnel) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: u32 = it.cubes;
    let _: f64 = it.spin;
    let _: f64 = it.rise;
    let _: f64 = it.height;
    let _: f64 = it.radius;
    it
}

fn scene_swirl(it: scene::Swirl) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: f64 = it.strength;
    let _: f64 = it.reach;
    let _: f64 = it.height;
    let _: f64 = it.lift;
    let _: f64 = it.inflow;
    let _: f64 = it.noise;
    let _: f64 = it.fade_in;
    let _: f64 = it.sway;
    it
}

fn scene_tornado(it: scene::Tornado) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: scene::Wind = it.wind;
    let _: scene::Path = it.path;
    let _: scene::Funnel = it.funnel;
    it
}

fn scene_wind(it: scene::Wind) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: fn(scene::Swirl) -> scene::Wind = scene::Wind::Swirl;
    let _: fn(scene::Lerp) -> scene::Wind = scene::Wind::Lerp;
    let _: fn(scene::Vortex) -> scene::Wind = scene::Wind::Vortex;
    it
}

fn scene_vortex(it: scene::Vortex) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    let _: Option<f64> = it.peak_speed;
    let _: Option<u8> = it.ef;
    let _: f64 = it.core_radius;
    let _: Option<f64> = it.reach;
    let _: Option<f64> = it.height;
    let _: scene::VortexProfile = it.profile;
    let _: bool = it.clockwise;
    let _: f64 = it.inflow;
    let _: f64 = it.inflow_depth;
    let _: f64 = it.ground_layer;
    let _: f64 = it.travel;
    let _: f64 = it.gusts;
    let _: f64 = it.fade_in;
    let _: [f64; 6] = scene::Vortex::EF_GUSTS;
    it
}

fn scene_vortex_profile(
    it: scene::VortexProfile,
) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync + InScene {
    let _ = [scene::VortexProfile::Smooth, scene::VortexProfile::Rankine, scene::VortexProfile::BurgersRott];
    it
}

fn notice(it: Notice) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync {
    let _: u64 = it.tick;
    let _: String = it.text;
    it
}

fn profile(it: Profile) -> impl Clone + Copy + Debug + Default + PartialEq + Send + Sync {
    let _: f64 = it.rapier_seconds;
    let _: f64 = it.bodies_seconds;
    it
}

fn error(it: Error) -> impl Clone + Debug + Display + Eq + PartialEq + Send + Sync + std::error::Error {
    let _: fn(&Error) -> ErrorKind = Error::kind;
    it
}

fn error_kind(it: ErrorKind) -> impl Clone + Copy + Debug + Eq + PartialEq + Send + Sync {
    let _ = [ErrorKind::Input, ErrorKind::Other];
    it
}

fn simd(it: Simd) -> impl Clone + Copy + Debug + Default + Display + Eq + FromStr + PartialEq + Send + Sync {
    let _ = [Simd::Auto, Simd::Off, Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon];
    let _: fn() -> Vec<Simd> = Simd::available;
    it
}

fn scene(it: Scene) -> impl Clone + Debug + Default + PartialEq + Send + Sync + InScene {
    fn open(name_or_path: impl AsRef<Path>) -> Result<Scene> {
        Scene::open(name_or_path)
    }
    fn to_toml_in(it: &Scene, folder: impl AsRef<Path>) -> Result<String> {
        Scene::to_toml_in(it, folder)
    }
    fn all_materials(it: &Scene) -> impl Iterator<Item = (scene::MaterialId, &scene::Material)> {
        Scene::all_materials(it)
    }
    let _: u32 = it.version;
    let _: u64 = it.seed;
    let _: f64 = it.gravity;
    let _: bool = it.sleep;
    let _: scene::Solver = it.solver;
    let _: Vec<scene::Tornado> = it.tornadoes;
    let _: Vec<scene::Material> = it.materials;
    let _: Vec<scene::Structure> = it.structures;
    let _: Vec<scene::Bodies> = it.bodies;
    let _: Vec<scene::Wall> = it.walls;
    let _: Option<scene::Ground> = it.ground;
    let _: Option<scene::Floor> = it.floor;
    let _: Vec<f64> = it.clear_times;
    let _: scene::Camera = it.camera;
    let _: fn() -> &'static [scene::BuiltIn] = Scene::built_ins;
    let _: fn(&Scene) -> Result<()> = Scene::validate;
    let _: fn(&str) -> Result<Scene> = Scene::from_toml;
    let _: fn(&Scene) -> Result<String> = Scene::to_toml;
    let _: fn(&Scene) -> Vec<PathBuf> = Scene::files;
    let _: fn(&mut Scene, &str, &str) -> Result<()> = Scene::set;
    let _: fn(&mut Scene, &[(&str, &str)]) -> Result<()> = Scene::set_all;
    let _: fn() -> String = Scene::schema;
    let _: fn(&Scene, scene::MaterialId) -> Option<&scene::Material> = Scene::material;
    let _: fn(&Scene) -> Vec<scene::Setting> = Scene::settings;
    it
}

fn break_event(it: Break) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: u64 = it.tick;
    let _: u32 = it.bar;
    let _: End = it.end;
    let _: [f64; 3] = it.position;
    it
}

fn end(it: End) -> impl Clone + Copy + Debug + Display + Eq + PartialEq + Send + Sync {
    let (End::A | End::B) = it;
    it
}

fn building_kind(
    it: BuildingKind,
) -> impl Clone
+ Copy
+ Debug
+ Display
+ Eq
+ Hash
+ Ord
+ PartialEq
+ PartialOrd
+ Send
+ Sync
+ serde::Deserialize<'static>
+ serde::Serialize {
    let _ = [
        BuildingKind::House,
        BuildingKind::Barn,
        BuildingKind::Tower,
        BuildingKind::CityTower,
        BuildingKind::Structure,
    ];
    it
}

fn role(
    it: Role,
) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync + serde::Deserialize<'static> + serde::Serialize
{
    let _ = [Role::Bare, Role::Edge, Role::Brace, Role::Fitting];
    it
}

fn advance(it: Advance) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: u32 = it.ticks;
    let _: f32 = it.fraction;
    it
}

fn bar(it: Bar) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: u32 = it.id;
    let _: [[f64; 3]; 2] = it.ends;
    let _: [[f64; 3]; 2] = it.previous;
    let _: [[f64; 3]; 2] = it.start;
    let _: f32 = it.thickness;
    let _: [f32; 3] = it.colour;
    let _: Option<scene::MaterialId> = it.material;
    let _: f32 = it.load;
    let _: Option<f32> = it.force;
    let _: Option<[f32; 2]> = it.strength;
    let _: bool = it.awake;
    let _: [bool; 2] = it.split;
    let _: u32 = it.building;
    let _: Role = it.role;
    let _: fn(&Bar, f32) -> [[f64; 3]; 2] = Bar::ends_at;
    it
}

fn body(it: Body) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: u64 = it.id;
    let _: Option<usize> = it.group;
    let _: scene::Shape = it.shape;
    let _: [f64; 3] = it.position;
    let _: [f64; 3] = it.previous;
    let _: [f32; 4] = it.rotation;
    let _: [f32; 4] = it.previous_rotation;
    let _: [f32; 3] = it.velocity;
    let _: [f32; 3] = it.spin;
    let _: f32 = it.size;
    let _: [f32; 3] = it.extents;
    let _: f32 = it.mass;
    let _: [f32; 3] = it.colour;
    let _: bool = it.awake;
    let _: fn(&Body, f32) -> ([f64; 3], [f32; 4]) = Body::pose_at;
    it
}

fn building_damage(it: BuildingDamage) -> impl Clone + Debug + PartialEq + Send + Sync {
    let _: Range<u32> = it.bars;
    let _: BuildingKind = it.kind;
    let _: [f64; 2] = it.position;
    let _: [f64; 3] = it.size;
    let _: Option<f32> = it.peak_gust;
    let _: DamageState = it.state;
    let _: f32 = it.bars_broken;
    let _: Option<f32> = it.frame_gone;
    let _: Option<f32> = it.roof_sheets_gone;
    let _: Option<f32> = it.roof_gone;
    let _: Option<f32> = it.outer_walls_gone;
    let _: Option<f32> = it.walls_gone;
    let _: fn(&BuildingDamage, DamageState) -> bool = BuildingDamage::can_reach;
    it
}

fn chunk<'a>(it: Chunk<'a>) -> impl Clone + Copy + Send + Sync {
    fn bars<'a>(it: Chunk<'a>) -> impl Iterator<Item = Bar> + use<'a> {
        Chunk::bars(it)
    }
    fn faces<'a>(it: Chunk<'a>) -> impl Iterator<Item = Face> + use<'a> {
        Chunk::faces(it)
    }
    let _: fn(Chunk<'a>) -> usize = Chunk::len;
    let _: fn(Chunk<'a>) -> bool = Chunk::is_empty;
    let _: fn(Chunk<'a>) -> u64 = Chunk::revision;
    let _: fn(Chunk<'a>) -> [[f64; 3]; 2] = Chunk::bounds;
    it
}

fn core(it: Core) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: f64 = it.radius;
    let _: f64 = it.peak_speed;
    let _: f64 = it.pressure_drop;
    it
}

fn counts(it: Counts) -> impl Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync {
    let _: u64 = it.bars;
    let _: u64 = it.points;
    let _: u64 = it.awake_bars;
    let _: u64 = it.breaks;
    let _: u64 = it.bodies;
    let _: u64 = it.awake_bodies;
    it
}

fn cube(it: Cube) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: [f64; 3] = it.position;
    let _: [f64; 3] = it.previous;
    let _: f32 = it.edge;
    let _: f32 = it.grey;
    it
}

fn damage_state(
    it: DamageState,
) -> impl Clone + Copy + Debug + Display + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize {
    let _ = [
        DamageState::Intact,
        DamageState::Damaged,
        DamageState::RoofSheetsLost,
        DamageState::RoofGone,
        DamageState::OuterWallsDown,
        DamageState::AllWallsDown,
        DamageState::Collapsed,
    ];
    let _: &[DamageState] = DamageState::ALL;
    it
}

fn face(it: Face) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: [[f64; 3]; 3] = it.corners;
    let _: [[f64; 3]; 3] = it.previous;
    let _: [[f64; 3]; 3] = it.start;
    let _: [f32; 3] = it.colour;
    let _: bool = it.loose;
    let _: Bar = it.bar;
    let _: fn(&Face, f32) -> [[f64; 3]; 3] = Face::corners_at;
    it
}

fn funnel_view(it: FunnelView) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: usize = it.tornado;
    let _: [f64; 3] = it.position;
    let _: [f64; 3] = it.previous;
    let _: f64 = it.reach;
    let _: f64 = it.height;
    let _: f64 = it.sway;
    let _: f32 = it.power;
    let _: bool = it.clockwise;
    let _: Option<Core> = it.core;
    it
}

fn ground_view(it: GroundView) -> impl Clone + Debug + PartialEq + Send + Sync {
    let _: fn(&GroundView) -> [f64; 2] = GroundView::corner;
    let _: fn(&GroundView) -> [f64; 2] = GroundView::spacing;
    let _: fn(&GroundView) -> [usize; 2] = GroundView::counts;
    let _: fn(&GroundView) -> &[f32] = GroundView::heights;
    let _: fn(&GroundView, [f64; 2]) -> f64 = GroundView::height;
    it
}

fn options(it: Options) -> impl Clone + Default + Send + Sync {
    let _: Option<usize> = it.threads;
    let _: Option<Arc<ThreadPool>> = it.pool;
    let _: Simd = it.simd;
    let _: bool = it.reference;
    let _: Option<Arc<dyn Fn(f64) + Send + Sync>> = it.progress;
    it
}

fn pad(it: Pad) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: usize = it.group;
    let _: [f64; 2] = it.centre;
    let _: f64 = it.width;
    let _: scene::Shape = it.shape;
    let _: [f32; 3] = it.colour;
    let _: u64 = it.count;
    let _: fn(&Pad, [f64; 2]) -> bool = Pad::contains;
    it
}

fn piece(it: Piece) -> impl Clone + Copy + Debug + Eq + Hash + Ord + PartialEq + PartialOrd + Send + Sync {
    let _: fn(u32) -> Piece = Piece::Bar;
    let _: fn(u64) -> Piece = Piece::Body;
    let _: fn(u32) -> Piece = Piece::Cube;
    it
}

fn shown(it: Shown) -> impl Clone + Debug + Default + Send + Sync {
    it
}

fn survey(it: Survey) -> impl Clone + Debug + PartialEq + Send + Sync {
    let _: u64 = it.points;
    let _: u64 = it.bars;
    let _: u64 = it.anchors;
    let _: u64 = it.islands;
    let _: u64 = it.buildings;
    let _: u64 = it.bodies;
    let _: u64 = it.braces;
    let _: u64 = it.faces;
    let _: [f64; 3] = it.size;
    let _: [f64; 3] = it.centre;
    let _: usize = it.memory_bytes;
    let _: Vec<String> = it.warnings;
    it
}

fn transform(it: Transform) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: Piece = it.piece;
    let _: scene::Shape = it.shape;
    let _: [f64; 3] = it.position;
    let _: [f32; 4] = it.rotation;
    let _: [f32; 3] = it.scale;
    let _: [f32; 3] = it.colour;
    it
}

fn vortex_view(it: VortexView) -> impl Clone + Copy + Debug + PartialEq + Send + Sync {
    let _: usize = it.tornado;
    let _: [f64; 3] = it.centre;
    let _: [f64; 3] = it.previous;
    let _: f64 = it.radius;
    let _: Option<f64> = it.reverse_radius;
    it
}

fn world(it: World) -> impl Send + Sync {
    fn bars(it: &World) -> impl Iterator<Item = Bar> {
        World::bars(it)
    }
    fn chunks(it: &World) -> impl ExactSizeIterator<Item = Chunk<'_>> {
        World::chunks(it)
    }
    fn bodies(it: &World) -> impl ExactSizeIterator<Item = Body> {
        World::bodies(it)
    }
    fn pads(it: &World) -> impl Iterator<Item = Pad> {
        World::pads(it)
    }
    fn faces(it: &World) -> impl Iterator<Item = Face> {
        World::faces(it)
    }
    fn open_snapshot(path: impl AsRef<Path>, options: &Options) -> Result<World> {
        World::open_snapshot(path, options)
    }
    fn structures(it: &World) -> impl ExactSizeIterator<Item = u32> {
        World::structures(it)
    }
    fn funnels(it: &World) -> impl Iterator<Item = FunnelView> {
        World::funnels(it)
    }
    fn vortices(it: &World) -> impl Iterator<Item = VortexView> {
        World::vortices(it)
    }
    fn cubes(it: &World) -> impl Iterator<Item = Cube> {
        World::cubes(it)
    }
    let _: fn(&World, u32) -> Option<Bar> = World::bar;
    let _: fn(&World, usize) -> Option<Chunk<'_>> = World::chunk;
    let _: fn(&World, u64) -> Option<Body> = World::body;
    let _: fn(&mut World, usize) -> Result<u64> = World::drop_bodies;
    let _: fn(&mut World, &scene::Bodies) -> Result<Range<u64>> = World::add_bodies;
    let _: fn(&mut World, u64) -> Result<()> = World::remove_body;
    let _: fn(&mut World) -> Result<()> = World::clear_bodies;
    let _: fn(&World) -> &[Notice] = World::notices;
    let _: fn(&World) -> Profile = World::profile;
    let _: fn(&World) -> Vec<BuildingDamage> = World::damage;
    let _: fn(&World) -> Option<GroundView> = World::ground;
    let _: fn(&World, [f64; 2]) -> f64 = World::ground_height;
    let _: fn(&World) -> &[scene::Wall] = World::walls;
    let _: fn(&mut World, u32) -> Result<Vec<Break>> = World::cut;
    let _: fn(&mut World, [f64; 3], f64, f64) -> Result<()> = World::strike;
    let _: fn(&World) -> Vec<u8> = World::snapshot;
    let _: fn(&World) -> Vec<u8> = World::checkpoint;
    let _: fn(&[u8], &Options) -> Result<World> = World::from_snapshot;
    let _: fn(&mut World, &[u8]) -> Result<()> = World::restore;
    let _: fn(&mut World, &scene::Structure) -> Result<u32> = World::add_structure;
    let _: fn(&mut World, u32) -> Result<()> = World::remove_structure;
    let _: fn(&World) -> Counts = World::counts;
    let _: fn(&World) -> Survey = World::survey;
    let _: fn(&World) -> usize = World::memory_bytes;
    let _: fn(&World) -> u64 = World::hash;
    let _: fn(&mut World, &str, &str) -> Result<()> = World::set;
    let _: fn(&mut World, &str, &str, f64) -> Result<()> = World::glide;
    let _: fn(&mut World, &scene::Tornado) -> Result<usize> = World::add_tornado;
    let _: fn(&mut World, usize, [f64; 2], f64) -> Result<()> = World::steer_tornado;
    let _: fn(&mut World, usize) -> Result<()> = World::remove_tornado;
    let _: fn(&World) -> Result<Scene> = World::take;
    let _: fn(&mut World) = World::stop_recording;
    let _: fn(&mut World, &[u8]) -> Result<()> = World::rewind;
    let _: fn(&World, f32) -> scene::Camera = World::camera_at;
    let _: fn(&World, f32, &mut Vec<Transform>) = World::transforms;
    let _: fn(&World, f32, &mut Shown, &mut Vec<Transform>) = World::changed_transforms;
    let _: fn(&World, &[[f64; 3]], &mut [[f32; 3]]) -> Result<()> = World::wind_at;
    let _: fn(&World, &[[f64; 3]], &mut [[f32; 3]]) -> Result<()> = World::wind_velocity_at;
    let _: fn(&Scene) -> Result<World> = World::new;
    let _: fn(&Scene, &Options) -> Result<World> = World::with_options;
    let _: fn(&World) -> u32 = World::substeps;
    let _: fn(&mut World) = World::step;
    let _: fn(&mut World, u64) = World::run;
    let _: fn(&mut World, f64) -> Advance = World::advance;
    let _: fn(&World) -> &Scene = World::scene;
    let _: fn(&World) -> u64 = World::ticks;
    let _: fn(&World) -> f64 = World::seconds;
    let _: fn(&World) -> &[Break] = World::breaks;
    let _: fn(&World) -> usize = World::threads;
    let _: fn(&World) -> Simd = World::simd;
    it
}
