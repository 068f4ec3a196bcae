//! Turns what is in a world into objects, and records their poses at each frame.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use tornado_render::Camera;
use tornado_sim::scene::Shape;
use tornado_sim::{Bar, Chunk, Role, World};

use super::object::{Geometry, Group, Object, Pose};
use super::recording::Recording;
use super::solid::Solid;
use super::terrain::{self, Terrain};

/// A scene further from zero than half of this, in metres, gets an origin of its own.
const ORIGIN_PITCH: f64 = 2000.0;
const WALL_COLOUR: [f32; 3] = [0.7; 3];

/// What to bake besides bare bars, faces, bodies and walls.
#[derive(Clone, Copy)]
pub struct Extras {
    /// The funnel's cubes
    pub funnel: bool,
    /// The camera that `render` would use
    pub camera: bool,
    /// The bars along the edges of a model's faces
    pub frame: bool,
    /// The hidden bars that hold a model up
    pub braces: bool,
}

pub struct Recorder {
    recording: Recording,
    extras: Extras,
    /// By object, as last recorded.
    poses: Vec<Pose>,
    chunks: Vec<ChunkState>,
    /// By id: the object, and the last frame that had it.
    bodies: BTreeMap<u64, (usize, u64)>,
    /// Where the objects of the funnel and the camera begin.
    first_extra: usize,
    ticks: u64,
}

struct ChunkState {
    first_object: usize,
    revision: u64,
    /// For how many ticks it has kept that revision, at least.
    still: u64,
}

impl Extras {
    fn shows(self, bar: &Bar) -> bool {
        match bar.role {
            Role::Edge => self.frame,
            Role::Brace => self.braces,
            Role::Fitting => false,
            _ => true,
        }
    }
}

/// How many objects a bake of this world starts with, and how many of those are awake.
pub fn forecast(world: &World, extras: Extras) -> (u64, u64) {
    let (counts, survey) = (world.counts(), world.survey());
    let shown_bars = if survey.faces + survey.braces == 0 {
        counts.bars
    } else {
        world.chunks().flat_map(Chunk::bars).filter(|bar| extras.shows(bar)).count() as u64
    };
    let others = survey.faces + counts.bodies + if extras.funnel { world.cubes().count() as u64 } else { 0 };
    (shown_bars + others, shown_bars.min(counts.awake_bars) + others)
}

impl Recorder {
    /// `spool` is an empty file to keep the poses in.
    pub fn new(world: &World, extras: Extras, fps: f64, spool: File) -> Self {
        let origin = (DVec3::from(world.survey().centre) / ORIGIN_PITCH).round().with_y(0.0) * ORIGIN_PITCH;
        let mut recording = Recording::new(spool, origin, fps);
        recording.terrain =
            world.ground().map(|ground| Terrain::new(&ground, origin, recording.palette.index_of(terrain::COLOUR)));
        Self { recording, extras, poses: vec![], chunks: vec![], bodies: BTreeMap::new(), first_extra: 0, ticks: 0 }
    }

    /// Adds a frame, `fraction` of the way from the world's previous tick to its last one.
    pub fn record(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        if self.recording.frames == 0 {
            self.add_initial_objects(world, fraction);
        } else {
            world
                .chunks()
                .enumerate()
                .try_for_each(|(index, chunk)| self.follow_chunk(index, chunk, world, fraction))?;
            let extras: Vec<_> = self.extra_objects(world, fraction).collect();
            (self.first_extra..).zip(extras).try_for_each(|(object, (.., pose))| self.follow(object, pose))?;
        }
        self.follow_bodies(world, fraction)?;
        self.ticks = world.ticks();
        self.recording.end_frame()
    }

    pub fn finish(self) -> Recording {
        self.recording
    }

    /// Makes the objects that are there from the start.
    fn add_initial_objects(&mut self, world: &World, fraction: f32) {
        let (extras, cube, mut faces) = (self.extras, Geometry::Solid(Solid::Cube), 0..);
        for chunk in world.chunks() {
            self.chunks.push(ChunkState { first_object: self.poses.len(), revision: chunk.revision(), still: 0 });
            for bar in chunk.bars().filter(|bar| extras.shows(bar)) {
                let pose = Pose::of_bar(self.offsets(bar.ends_at(fraction)), bar.thickness, Quat::IDENTITY);
                self.add((Group::Bars, bar.id.into(), cube, bar.colour, pose));
            }
            for (face, id) in chunk.faces().zip(&mut faces) {
                let (pose, own) = Pose::of_triangle(self.offsets(face.corners_at(fraction)));
                self.add((Group::Faces, id, Geometry::Triangle(own), face.colour, pose));
            }
        }
        for (wall, id) in world.walls().iter().zip(0..) {
            let ([foot], size) = (self.offsets([wall.at]), DVec3::from(wall.size).as_vec3());
            let pose =
                Pose::new(foot + Vec3::Y * size.y / 2.0, Quat::from_rotation_y(wall.yaw.to_radians() as f32), size);
            self.add((Group::Walls, id, cube, WALL_COLOUR, pose));
        }
        self.first_extra = self.poses.len();
        for extra in self.extra_objects(world, fraction).collect::<Vec<_>>() {
            self.add(extra);
        }
    }

    /// The camera, then the funnel's cubes.
    fn extra_objects(&self, world: &World, fraction: f32) -> impl Iterator<Item = NewObject> {
        let camera = self.extras.camera.then(|| {
            let camera = Camera::of(world, fraction);
            let rotation = DQuat::from_mat3(&DMat3::from_cols(camera.right(), camera.up(), -camera.forward()));
            let pose = Pose::new(self.offsets([camera.eye().into()])[0], rotation.as_quat(), Vec3::ONE);
            (Group::Cameras, 0, Geometry::Camera(camera.field_of_view), WALL_COLOUR, pose)
        });
        let cubes = world.cubes().take_while(|_| self.extras.funnel).zip(0..).map(move |(cube, id)| {
            let [before, now] = self.offsets([cube.previous, cube.position]);
            let pose = Pose::new(before.lerp(now, fraction), Quat::IDENTITY, Vec3::splat(cube.edge));
            (Group::Funnel, id, Geometry::Solid(Solid::Cube), [cube.grey; 3], pose)
        });
        camera.into_iter().chain(cubes.take(self.room_for_cubes()))
    }

    /// Cubes that a scene adds after the first frame have no objects.
    fn room_for_cubes(&self) -> usize {
        let cast = self.recording.objects[self.first_extra..].iter().filter(|object| object.group == Group::Funnel);
        if self.recording.frames == 0 { usize::MAX } else { cast.count() }
    }

    fn follow_chunk(&mut self, index: usize, chunk: Chunk, world: &World, fraction: f32) -> io::Result<()> {
        let state = &mut self.chunks[index];
        let was_still = state.still > 0;
        state.still = if state.revision == chunk.revision() { state.still + world.ticks() - self.ticks } else { 0 };
        state.revision = chunk.revision();
        if was_still && state.still > 0 {
            return Ok(());
        }
        let (extras, mut objects) = (self.extras, state.first_object..);
        for (bar, object) in chunk.bars().filter(|bar| extras.shows(bar)).zip(&mut objects) {
            self.follow(
                object,
                Pose::of_bar(self.offsets(bar.ends_at(fraction)), bar.thickness, self.poses[object].rotation()),
            )?;
        }
        for (face, object) in chunk.faces().zip(&mut objects) {
            let (mut pose, own) = Pose::of_triangle(self.offsets(face.corners_at(fraction)));
            if let Geometry::Triangle(first) = self.recording.objects[object].geometry {
                // Stretching the object keeps a strained surface closed.
                let ratio = |now: f32, first: f32| if first > 1e-3 { now / first } else { 1.0 };
                pose.scale = [ratio(own[1].x, first[1].x), ratio(own[2].y, first[2].y), 1.0];
            }
            self.follow(object, pose)?;
        }
        Ok(())
    }

    /// Bodies come and go, and are hidden while they are not there.
    fn follow_bodies(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        let frame = self.recording.frames;
        for body in world.bodies() {
            let (at, rotation) = body.pose_at(fraction);
            let pose = Pose::new(self.offsets([at])[0], Quat::from_array(rotation), body.extents.into());
            let object = self.bodies.get(&body.id).map(|&(object, _)| object).unwrap_or_else(|| {
                let first = if frame == 0 { pose } else { pose.hidden() };
                self.add((Group::Bodies, body.id, Geometry::Solid(solid_of(body.shape)), body.colour, first))
            });
            self.bodies.insert(body.id, (object, frame));
            self.follow(object, pose)?;
        }
        let gone: Vec<_> = self.bodies.extract_if(.., |_, (_, seen)| *seen < frame).collect();
        gone.into_iter().try_for_each(|(_, (object, _))| self.follow(object, self.poses[object].hidden()))
    }

    fn add(&mut self, (group, id, geometry, colour, first): NewObject) -> usize {
        let colour = self.recording.palette.index_of(colour);
        self.recording.objects.push(Object { group, id, geometry, colour, first, moves: false });
        self.poses.push(first);
        self.poses.len() - 1
    }

    fn follow(&mut self, object: usize, pose: Pose) -> io::Result<()> {
        let pose = pose.following(&self.poses[object]);
        if pose.is_near(&self.poses[object]) {
            return Ok(());
        }
        self.poses[object] = pose;
        self.recording.change(object, pose)
    }

    fn offsets<const N: usize>(&self, places: [[f64; 3]; N]) -> [Vec3; N] {
        places.map(|at| (DVec3::from(at) - self.recording.origin).as_vec3())
    }
}

/// An object's group, id, geometry, sRGB colour and pose.
type NewObject = (Group, u64, Geometry, [f32; 3], Pose);

fn solid_of(shape: Shape) -> Solid {
    match shape {
        Shape::Sphere => Solid::Sphere,
        Shape::Cylinder => Solid::Cylinder,
        Shape::Capsule => Solid::Capsule,
        _ => Solid::Cube,
    }
}
