//! Turns what is in a world into objects, and records their poses at each frame.

use std::fs::File;
use std::io;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use tornado_render::Camera;
use tornado_sim::scene::{self, Funnel, Shape};
use tornado_sim::{
    Bar, Body, Chunk, Component, ComponentShape, Face, Role, Scene, Skin, SkinTriangle, SkinVertex, World,
};

use super::cast::ObjectMap;
use super::object::{Geometry, Group, Pose};
use super::recording::Recording;
use super::solid::{Mesh, Solid};
use super::terrain::{self, Terrain};

/// A scene further from zero than half of this, in metres, gets an origin of its own.
const ORIGIN_PITCH: f64 = 2000.0;
const WALL_COLOUR: [f32; 3] = [0.7; 3];
const CUBE: Geometry = Geometry::Solid(Solid::Cube);

/// What to bake besides bare bars, faces, bodies and walls.
#[derive(Clone, Copy, Default)]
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
    cast: ObjectMap,
    extras: Extras,
    /// Whether what cannot be seen yet, such as a whole house's studs, is left out until it can.
    hides_insides: bool,
    chunks: Vec<ChunkState>,
    /// The objects of the last frame's bodies, debris and cubes.
    loose: Vec<u32>,
    ticks: u64,
    /// The settings at the start, until a key changes them.
    camera: Option<scene::Camera>,
    funnels: Option<Vec<Funnel>>,
}

#[derive(Default)]
struct ChunkState {
    /// Those of its bars and faces, when it was last read.
    objects: Vec<u32>,
    revision: Option<u64>,
    /// With its id.
    skin: Option<(u64, Arc<Skin>)>,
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
        let shown = |chunk: Chunk| {
            if chunk.has_components() { chunk.len() } else { chunk.bars().filter(|bar| extras.shows(bar)).count() }
        };
        world.chunks().map(shown).sum::<usize>() as u64
    };
    let others = survey.faces + counts.bodies + if extras.funnel { world.cubes().count() as u64 } else { 0 };
    (shown_bars + others, shown_bars.min(counts.awake_bars) + others)
}

impl Recorder {
    /// `spool` is an empty file to keep the poses in.
    pub fn new(world: &World, extras: Extras, hides_insides: bool, fps: f64, spool: File) -> Self {
        let origin = (centre(world) / ORIGIN_PITCH).round().with_y(0.0) * ORIGIN_PITCH;
        let mut recording = Recording::new(spool, origin, fps);
        recording.credit = world.credit();
        recording.terrain =
            world.ground().map(|ground| Terrain::new(&ground, origin, recording.palette.index_of(terrain::COLOUR)));
        let (cast, scene) = (ObjectMap::new(recording), world.scene());
        let (camera, funnels) = (scene.camera.clone(), scene.tornadoes.iter().map(|it| it.funnel.clone()).collect());
        let (chunks, loose) = Default::default();
        Self {
            cast,
            extras,
            hides_insides,
            chunks,
            loose,
            ticks: world.ticks(),
            camera: Some(camera),
            funnels: Some(funnels),
        }
    }

    /// Adds a frame, `fraction` of the way from the world's previous tick to its last one.
    pub fn record(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        let earlier = self.show_chunks(world, fraction)?;
        self.cast.hide_missing(earlier)?;
        if self.cast.recording.frames == 0 {
            self.show_walls(world)?;
        }
        if self.extras.camera {
            self.show_camera(world, fraction)?;
        }
        let earlier = std::mem::take(&mut self.loose);
        if self.extras.funnel {
            self.show_cubes(world, fraction)?;
        }
        self.show_bodies(world, fraction)?;
        self.show_debris(world, fraction)?;
        self.cast.hide_missing(earlier)?;
        self.ticks = world.ticks();
        self.watch_settings(world.scene());
        self.cast.recording.end_frame()
    }

    pub fn recording(&self) -> &Recording {
        &self.cast.recording
    }

    /// A warning for each thing that keys have animated, and that is not baked.
    pub fn omissions(&self) -> impl Iterator<Item = String> {
        let camera = (self.camera.is_none() && !self.extras.camera).then_some("camera");
        let funnel = (self.funnels.is_none() && !self.extras.funnel).then_some("funnel");
        let parts = camera.into_iter().chain(funnel);
        parts.map(|part| format!("keys animate the {part}, which is left out; add --{part} to bake it"))
    }

    fn watch_settings(&mut self, scene: &Scene) {
        self.camera.take_if(|first| *first != scene.camera);
        self.funnels.take_if(|first| first.iter().zip(&scene.tornadoes).any(|(first, now)| *first != now.funnel));
    }

    /// Reads the chunks that have changed, and returns the objects that they had before. When a structure comes or
    /// goes, bars can move from one such chunk to another.
    fn show_chunks(&mut self, world: &World, fraction: f32) -> io::Result<Vec<u32>> {
        let count = world.chunks().len();
        let mut earlier = Vec::from_iter(self.chunks.drain(count.min(self.chunks.len())..).flat_map(|it| it.objects));
        self.chunks.resize_with(count, ChunkState::default);
        for (index, chunk) in world.chunks().enumerate() {
            let (state, revision) = (&mut self.chunks[index], Some(chunk.revision()));
            let was_still = state.still > 0;
            state.still = if state.revision == revision { state.still + world.ticks() - self.ticks } else { 0 };
            state.revision = revision;
            if !was_still || state.still == 0 {
                earlier.append(&mut state.objects);
                let id = chunk.skin_id();
                state.skin = state.skin.take().filter(|held| Some(held.0) == id).or_else(|| id.zip(chunk.skin()));
                let skin = state.skin.as_ref().map(|held| held.1.clone());
                self.cast.owner = owner_of(chunk, skin.as_deref());
                self.chunks[index].objects = self.show_chunk(chunk, skin.as_deref(), fraction)?;
                self.cast.owner = None;
            }
        }
        Ok(earlier)
    }

    fn show_chunk(&mut self, chunk: Chunk, skin: Option<&Skin>, fraction: f32) -> io::Result<Vec<u32>> {
        if let Some(components) = chunk.components() {
            let (mut objects, hides) =
                (skin.map_or(Ok(Vec::new()), |it| self.show_skin(chunk, it, fraction))?, self.hides_insides);
            for component in components.filter(|it| !(it.skinned || it.hidden && hides)) {
                objects.push(self.show_component(&component, fraction)?);
            }
            return Ok(objects);
        }
        let (extras, mut objects) = (self.extras, Vec::new());
        for bar in chunk.bars().filter(|bar| extras.shows(bar)) {
            let key = (Group::Bars, bar.id.into());
            let before = self.cast.find(key).map_or(Quat::IDENTITY, |(_, pose)| pose.rotation());
            let pose = Pose::of_bar(self.offsets(bar.ends_at(fraction)), bar.thickness, before);
            objects.push(self.cast.show(key, CUBE, bar.colour, pose)?);
        }
        // A face is known by the bar that carries it, and by its place among that bar's faces, which come together.
        let mut next = 0;
        for (face, piece) in chunk.faces().zip(0..) {
            let number = if next >> 32 == u64::from(face.bar.id) { next } else { u64::from(face.bar.id) << 32 };
            objects.push(self.show_face(number, &face, fraction)?);
            skin.into_iter().for_each(|skin| self.dress_face(objects[objects.len() - 1], skin, skin.piece(piece)[0]));
            next = number + 1;
        }
        Ok(objects)
    }

    fn show_skin(&mut self, chunk: Chunk, skin: &Skin, fraction: f32) -> io::Result<Vec<u32>> {
        let shown = chunk.skin_poses().zip(0..).filter(|(pose, _)| pose.shown);
        let show = |(pose, piece): (tornado_sim::SkinPose, u32)| {
            let [(_, before, from), (_, now, to)] =
                [pose.previous, pose.axes].map(|it| DAffine3::from_cols_array_2d(&it).to_scale_rotation_translation());
            let ([at], turn) =
                (self.offsets([from.lerp(to, fraction.into()).into()]), before.as_quat().lerp(now.as_quat(), fraction));
            let key = (Group::Skins, u64::from(pose.bar) << 32 | u64::from(piece));
            let object = self.cast.show(key, Geometry::Shard, WALL_COLOUR, Pose::new(at, turn, Vec3::ONE))?;
            self.cast.recording.dress(object, skin, skin.piece(piece).iter().copied());
            Ok(object)
        };
        shown.map(show).collect()
    }

    /// A face that has nothing but a colour keeps to the palette.
    fn dress_face(&mut self, object: u32, skin: &Skin, triangle: SkinTriangle) {
        let (material, [a, b, c]) = (&skin.materials()[triangle.material as usize], triangle.corners);
        let is_plain =
            material.name.is_empty() && material.textures.is_empty() && a.colour == b.colour && b.colour == c.colour;
        if let (Geometry::Triangle(own), false) = (self.cast.recording.objects[object as usize].geometry, is_plain) {
            let corners =
                [0, 1, 2].map(|corner| SkinVertex { position: own[corner].into(), ..triangle.corners[corner] });
            self.cast.recording.dress(object, skin, [SkinTriangle { corners, ..triangle }].into_iter());
        }
    }

    fn show_face(&mut self, number: u64, face: &Face, fraction: f32) -> io::Result<u32> {
        let (mut pose, own) = Pose::of_triangle(self.offsets(face.corners_at(fraction)));
        if let Some((Geometry::Triangle(first), _)) = self.cast.find((Group::Faces, number)) {
            // Stretching the object keeps a strained surface closed.
            let ratio = |now: f32, first: f32| if first > 1e-3 { now / first } else { 1.0 };
            pose.scale = [ratio(own[1].x, first[1].x), ratio(own[2].y, first[2].y), 1.0];
        }
        self.cast.show((Group::Faces, number), Geometry::Triangle(own), face.colour, pose)
    }

    fn show_walls(&mut self, world: &World) -> io::Result<()> {
        for (wall, id) in world.walls().iter().zip(0..) {
            let ([foot], size) = (self.offsets([wall.at]), DVec3::from(wall.size).as_vec3());
            let turn = Quat::from_rotation_y(wall.yaw.to_radians() as f32);
            self.cast.show(
                (Group::Walls, id),
                CUBE,
                WALL_COLOUR,
                Pose::new(foot + Vec3::Y * size.y / 2.0, turn, size),
            )?;
        }
        Ok(())
    }

    fn show_camera(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        let camera = Camera::of(world, fraction);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(camera.right(), camera.up(), -camera.forward()));
        let pose = Pose::new(self.offsets([camera.eye().into()])[0], rotation.as_quat(), Vec3::ONE);
        self.cast.recording.fields_of_view.push(camera.field_of_view);
        self.cast.show((Group::Cameras, 0), Geometry::Camera, WALL_COLOUR, pose).map(drop)
    }

    fn show_cubes(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        for cube in world.cubes() {
            // A cube's place in the list shifts with the tornadoes before its own, but its random look is for life.
            let mut key = (Group::Funnel, u64::from(cube.edge.to_bits()) << 32 | u64::from(cube.grey.to_bits()));
            while self.cast.is_in_this_frame(key) {
                key.1 += 1;
            }
            let [before, now] = self.offsets([cube.previous, cube.position]);
            let pose = Pose::new(before.lerp(now, fraction), Quat::IDENTITY, Vec3::splat(cube.edge));
            self.loose.push(self.cast.show(key, CUBE, [cube.grey; 3], pose)?);
        }
        Ok(())
    }

    fn show_bodies(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        for body in world.bodies() {
            let ((at, rotation), solid) = (body.pose_at(fraction), self.geometry_of(&body, world));
            let pose = Pose::new(self.offsets([at])[0], Quat::from_array(rotation), body.extents.into());
            self.loose.push(self.cast.show((Group::Bodies, body.id), solid, body.colour, pose)?);
        }
        Ok(())
    }

    fn geometry_of(&mut self, body: &Body, world: &World) -> Geometry {
        let Some(hull) = world.body_hull(body.id) else { return Geometry::Solid(solid_of(body.shape)) };
        let known = self.cast.find((Group::Bodies, body.id)).map(|(geometry, _)| geometry);
        known.unwrap_or_else(|| Geometry::Solid(self.own_solid(Mesh::of_hull(hull))))
    }

    fn own_solid(&mut self, mesh: Mesh) -> Solid {
        let meshes = &mut self.cast.recording.meshes;
        meshes.extend((meshes.last() != Some(&mesh)).then_some(mesh));
        Solid::Own(meshes.len() as u32 - 1)
    }

    fn show_component(&mut self, component: &Component, fraction: f32) -> io::Result<u32> {
        let (key, (at, rotation)) = ((Group::Components, component.id.0), component.pose_at(fraction));
        let geometry = self.cast.find(key).map(|(geometry, _)| geometry).unwrap_or_else(|| {
            Geometry::Solid(match component.shape {
                ComponentShape::Log => Solid::Cylinder,
                ComponentShape::Clump => Solid::Sphere,
                _ => Mesh::of_prism(component).map_or(Solid::Cube, |mesh| self.own_solid(mesh)),
            })
        });
        let pose = Pose::new(self.offsets([at])[0], Quat::from_array(rotation), component.extents.into());
        self.cast.show(key, geometry, component.colour, pose)
    }

    fn show_debris(&mut self, world: &World, fraction: f32) -> io::Result<()> {
        for fragment in world.fragments().filter(|it| it.drawn && world.component_as_built(it.id.bar()).is_none()) {
            let (at, rotation) = fragment.pose_at(fraction);
            let pose = Pose::new(self.offsets([at])[0], Quat::from_array(rotation), fragment.extents.into());
            self.loose.push(self.cast.show((Group::Debris, fragment.id.0), CUBE, fragment.colour, pose)?);
        }
        Ok(())
    }

    fn offsets<const N: usize>(&self, places: [[f64; 3]; N]) -> [Vec3; N] {
        places.map(|at| (DVec3::from(at) - self.cast.recording.origin).as_vec3())
    }
}

/// `None` for bars that are of no model.
fn owner_of(chunk: Chunk, skin: Option<&Skin>) -> Option<super::cast::Owner> {
    let name = skin.map(|skin| skin.name().to_owned());
    let Some(first) = chunk.components().and_then(|mut components| components.next()) else { return Some((name?, 0)) };
    Some(match first.building {
        Some(building) => (name.unwrap_or_else(|| format!("building_{}", building.0)), building.0),
        None => ("Paving".into(), 0),
    })
}

/// The middle of what is there. Where keys are still to add it all, a tornado shows where that will be.
fn centre(world: &World) -> DVec3 {
    let survey = world.survey();
    let tornado = world.funnels().next().filter(|_| survey.size == [0.0; 3]);
    tornado.map_or(survey.centre, |funnel| funnel.position).into()
}

fn solid_of(shape: Shape) -> Solid {
    match shape {
        Shape::Sphere => Solid::Sphere,
        Shape::Cylinder => Solid::Cylinder,
        Shape::Capsule => Solid::Capsule,
        _ => Solid::Cube,
    }
}
