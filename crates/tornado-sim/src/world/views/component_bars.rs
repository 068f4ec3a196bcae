//! Components as bars and faces, for whoever draws or lists those.

use super::{
    Bar, Face,
    assembly_reader::{ComponentLocation, Reader},
};
use crate::{
    load_path::{LoadAnalysis, LoadEnvironment},
    model::{ComponentKind, Role, UNBREAKABLE},
    scene::SolverKind,
    wind::WindField,
};
use glam::{DVec3, Quat, Vec2, Vec3};

fn placed((centre, rotation): (DVec3, Quat), offset: Vec3) -> [f64; 3] {
    (centre + (rotation * offset).as_dvec3()).into()
}

impl<'a> Reader<'a> {
    fn winds(&self) -> Vec<WindField> {
        let all = self.world.weather.fields(&self.world.scene, self.world.ticks);
        all.filter(|wind| wind.reaches(self.assembly.bounds)).collect()
    }

    /// In the wind of the coming tick.
    pub fn examine(&self) -> LoadAnalysis {
        self.examine_in(&self.winds())
    }

    fn examine_in(&self, winds: &[WindField]) -> LoadAnalysis {
        let (Self { world, assembly, condition, .. }, mut analysis) = (*self, LoadAnalysis::default());
        let gravity = world.scene.gravity as f32;
        analysis.read_wind(assembly, LoadEnvironment { winds, land: &world.land, level: world.level, gravity });
        analysis.weigh(assembly, condition, None, gravity);
        analysis
    }

    /// Likewise, but empty in calm air.
    pub fn loads(&self) -> LoadAnalysis {
        let winds = self.winds();
        if winds.is_empty() { LoadAnalysis::default() } else { self.examine_in(&winds) }
    }

    pub fn bars(self) -> impl Iterator<Item = Bar> + use<'a> {
        let loads = self.loads();
        (0..self.components().len()).map(move |index| self.bar(index, &loads))
    }

    /// It lies along the component's y axis. One that has crumbled has no length.
    #[expect(deprecated, reason = "the field must still be filled")]
    pub fn bar(&self, index: usize, loads: &LoadAnalysis) -> Bar {
        let (Self { world, assembly, .. }, own) = (self, &self.components()[index]);
        let ends_of = |pose, half: f32| [-half, half].map(|end| placed(pose, Vec3::Y * end));
        let (found, built) = (self.find(index)[0], (assembly.origin() + own.centre.as_dvec3(), own.rotation));
        let [ends, previous] = found
            .map_or([ends_of(built, 0.0); 2], |it| it.poses.map(|pose| ends_of(pose, own.half.y - it.shift.abs())));
        let (is_there, force) =
            (self.condition.holds(own, index), loads.forces.get(index).map_or(0.0, |force| force.length()));
        let (is_wood, is_physical) = (
            matches!(own.make, ComponentKind::Timber | ComponentKind::Log),
            world.scene.solver.kind == SolverKind::Physical,
        );
        Bar {
            id: assembly.id() + index as u32,
            ends,
            previous,
            start: ends_of(built, own.half.y),
            thickness: if found.is_some() { 2.0 * own.half.x.min(own.half.z) } else { 0.0 },
            colour: own.look.colour,
            material: (own.make == ComponentKind::Timber).then_some(assembly.design.stock.material),
            load: self.load(index, loads).share,
            force: is_physical.then_some(force),
            strength: is_physical.then_some([own.hold.min(UNBREAKABLE); 2]),
            awake: match found.and_then(|it| it.piece) {
                Some(piece) => world.debris.wreckage.cluster_of(piece).is_awake,
                None => is_there && assembly.flex.height > 0.0 && !loads.forces.is_empty(),
            },
            split: [!is_there; 2],
            island: assembly.id(),
            building: (world.model.islands.len() + world.model.assemblies.element_offset(assembly).unwrap_or(0)) as u32,
            role: if is_wood && own.look.depth != crate::model::Depth::Buried { Role::Bare } else { Role::Fitting },
            floors: [0, 1].map(|end| world.floor_under(previous[end], ends[end])),
        }
    }

    /// The same triangles for as long as the assembly lasts. Those of what has crumbled have no area.
    pub fn faces(self) -> impl Iterator<Item = Face> + use<'a> {
        let loads = self.loads();
        let has_faces =
            move |&index: &usize| !matches!(self.components()[index].make, ComponentKind::Timber | ComponentKind::Log);
        (0..self.components().len()).filter(has_faces).flat_map(move |index| {
            let (bar, found) = (self.bar(index, &loads), self.find(index));
            self.triangles(index).into_iter().map(move |triangle| self.face(index, triangle, found, bar))
        })
    }

    fn face(&self, index: usize, triangle: [Vec3; 3], found: [Option<ComponentLocation>; 2], bar: Bar) -> Face {
        let own = &self.components()[index];
        let built = (self.assembly.origin() + own.centre.as_dvec3(), own.rotation);
        let found = found[1].filter(|_| triangle.iter().sum::<Vec3>().y > 0.0).or(found[0]);
        let follow = |it: ComponentLocation| {
            it.poses.map(|pose| triangle.map(|corner| placed(pose, corner - Vec3::Y * it.shift)))
        };
        let [corners, previous] = found.map_or([[built.0.into(); 3]; 2], follow);
        Face {
            corners,
            previous,
            start: triangle.map(|corner| placed(built, corner)),
            colour: own.look.colour,
            loose: bar.split[0],
            bar,
            floors: [0, 1, 2].map(|corner| self.world.floor_under(previous[corner], corners[corner])),
        }
    }

    /// In its own axes: a sheet's front, a block's whole surface, or an octahedron of leaves.
    pub fn triangles(&self, index: usize) -> Vec<[Vec3; 3]> {
        let (own, mut triangles) = (&self.components()[index], Vec::new());
        let mut add = |[a, b, c, d]: [Vec3; 4]| {
            triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c))
        };
        if own.make == ComponentKind::Foliage {
            let ring = [Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Z, Vec3::X];
            ring.windows(2)
                .for_each(|pair| add([pair[0], Vec3::NEG_Y, pair[1], Vec3::Y].map(|corner| corner * own.half)));
            return triangles;
        }
        for quad in self.first_view(index).outline() {
            let [front, back] = [own.half.z, -own.half.z].map(|z| quad.map(|corner| Vec2::from(corner).extend(z)));
            add(front);
            if own.make == ComponentKind::Block {
                add([3, 2, 1, 0].map(|corner| back[corner]));
                [[0, 1], [1, 2], [2, 3], [3, 0]]
                    .into_iter()
                    .for_each(|[a, b]| add([front[a], back[a], back[b], front[b]]));
            }
        }
        triangles
    }
}
