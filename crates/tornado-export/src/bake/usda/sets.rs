//! The layout that goes by groups: point instancers for solids, and meshes for faces.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};

use super::actors::write_places;
use super::materials::Materials;
use super::text::{BINDS, List, Tuple, real_first, write_triangles};
use crate::bake::cohorts;
use crate::bake::object::{Geometry, Group, Object, Pose};
use crate::bake::recording::Recording;
use crate::bake::solid::Solid;
use crate::bake::surface;

/// Objects of one group that move at about the same time, or that never do.
pub struct Set<'a> {
    recording: &'a Recording,
    name: String,
    /// In rising order, and never empty.
    pub objects: Vec<usize>,
}

impl<'a> Set<'a> {
    pub fn all(recording: &'a Recording, group: Group) -> impl Iterator<Item = Self> {
        let (all, name) = (&recording.objects, group.names().0);
        let own = (0..all.len()).filter(|&object| all[object].group == group);
        let (moving, still) = own.partition(|&object| all[object].moves.is_some());
        let names = (0..).map(move |number| if number == 0 { name.to_owned() } else { format!("{name}_{number}") });
        let sets = names.zip(cohorts::split(recording, moving)).chain([(format!("Still{name}"), still)]);
        sets.filter(|(_, objects)| !objects.is_empty()).map(move |(name, objects)| Self { recording, name, objects })
    }

    fn objects(&self) -> impl Iterator<Item = &Object> + Clone {
        self.objects.iter().map(|&object| &self.recording.objects[object])
    }

    pub fn write_instancer(&self, out: &mut impl Write) -> io::Result<()> {
        let name = &self.name;
        let kind = |object: &Object| {
            (if let Geometry::Solid(solid) = object.geometry { solid } else { Solid::Cube }, object.colour)
        };
        let kinds = Vec::from_iter(self.objects().map(kind).collect::<BTreeSet<_>>());
        let paths = (0..kinds.len()).map(|index| format!("</Tornado/{name}/Prototypes/shape_{index}>"));
        let indices = self.objects().map(|object| kinds.partition_point(|&other| other < kind(object)));
        writeln!(out, "\n  def PointInstancer \"{name}\" {{\n    rel prototypes = {}", List(paths))?;
        writeln!(out, "    int64[] ids = {}", List(self.objects().map(|object| object.id)))?;
        writeln!(out, "    int[] protoIndices = {}", List(indices))?;
        self.write_array("point3f[] positions", out, |_, pose| [Tuple(pose.position, 4)])?;
        self.write_array("quath[] orientations", out, |_, pose| [real_first(pose.rotation)])?;
        self.write_array("float3[] scales", out, |_, pose| [Tuple(pose.scale, 3)])?;

        writeln!(out, "    def Scope \"Prototypes\" {{")?;
        for (index, (solid, colour)) in kinds.into_iter().enumerate() {
            let mesh = solid.mesh(&self.recording.meshes);
            let (corners, indices) = (mesh.corners.iter().copied(), mesh.indices.iter().map(|&i| i as usize));
            write_plain_mesh(self.recording, out, &format!("shape_{index}"), corners, indices, colour)?;
        }
        writeln!(out, "    }}\n  }}")
    }

    pub fn write_mesh(&self, materials: &Materials, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n  def Mesh \"{}\" {{\n    uniform bool doubleSided = 1", self.name)?;
        write_triangles(out, "    ", 0..3 * self.objects.len())?;
        self.write_array("point3f[] points", out, |object, pose| {
            let corners = if let Geometry::Triangle(corners) = object.geometry { corners } else { Default::default() };
            corners.map(|corner| Tuple(pose.apply(corner).into(), 4))
        })?;
        let colours = self.objects().map(|object| Tuple(self.recording.palette.colours[object.colour], 3));
        writeln!(out, "    color3f[] primvars:displayColor = {} (interpolation = \"uniform\")", List(colours))?;

        let faces =
            Vec::from_iter(self.objects().flat_map(|object| surface::triangles(object, &Pose::ORIGIN, self.recording)));
        if self.objects().any(|object| object.shard.is_some()) {
            write_places(faces.iter().flat_map(|face| &face.1), out)?;
        }
        materials.write_subsets(faces.iter().map(|face| face.0), out)?;
        writeln!(out, "  }}")
    }

    pub fn write_camera(&self, out: &mut impl Write) -> io::Result<()> {
        /// A 36 mm film back at 16:9, in USD's tenths of a unit.
        const APERTURE: [f64; 2] = [0.36, 0.2025];
        writeln!(out, "\n  def Camera \"Camera\" {{\n    float2 clippingRange = (0.1, 10000)")?;
        writeln!(out, "    float horizontalAperture = {}\n    float verticalAperture = {}", APERTURE[0], APERTURE[1])?;
        self.write_focal_length(APERTURE[1], out)?;
        self.write_samples("float3 xformOp:translate", out, |out, poses| {
            write!(out, "{}", Tuple(poses[0].position, 4))
        })?;
        self.write_samples("quatf xformOp:orient", out, |out, poses| write!(out, "{}", real_first(poses[0].rotation)))?;
        writeln!(out, "    uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]\n  }}")
    }

    fn write_focal_length(&self, aperture: f64, out: &mut impl Write) -> io::Result<()> {
        let lengths = self.recording.fields_of_view.iter().map(|angle| aperture / 2.0 / (angle / 2.0).tan());
        if !self.recording.zooms() {
            return lengths.take(1).try_for_each(|length| writeln!(out, "    float focalLength = {length}"));
        }
        writeln!(out, "    float focalLength.timeSamples = {{")?;
        lengths.enumerate().try_for_each(|(frame, length)| writeln!(out, "      {frame}: {length},"))?;
        writeln!(out, "    }}")
    }

    /// An attribute that has some entries for each object.
    fn write_array<T: Display, const N: usize>(
        &self,
        attribute: &str,
        out: &mut impl Write,
        entries: impl Fn(&Object, Pose) -> [T; N],
    ) -> io::Result<()> {
        self.write_samples(attribute, out, |out, poses| {
            let all: Vec<T> = self.objects().zip(poses).flat_map(|(object, &pose)| entries(object, pose)).collect();
            out.write_all(List(all.iter()).to_string().as_bytes())
        })
    }

    /// An attribute's one value, or its value at each frame where some object of the set starts, goes on or stops moving.
    fn write_samples<W: Write>(
        &self,
        attribute: &str,
        out: &mut W,
        value: impl Fn(&mut W, &[Pose]) -> io::Result<()>,
    ) -> io::Result<()> {
        let first = Vec::from_iter(self.objects().map(|object| object.first));
        if self.objects().all(|object| object.moves.is_none()) {
            write!(out, "    {attribute} = ")?;
            value(out, &first)?;
            return writeln!(out);
        }
        writeln!(out, "    {attribute}.timeSamples = {{")?;
        let mut sample = |frame: u64, poses: &[Pose]| {
            write!(out, "      {frame}: ")?;
            value(out, poses)?;
            writeln!(out, ",")
        };
        sample(0, &first)?;
        self.recording.replay(&self.objects, |frame| {
            if frame.number > 0 && frame.keyed().next().is_some() { sample(frame.number, frame.poses) } else { Ok(()) }
        })?;
        writeln!(out, "    }}")
    }
}

/// A mesh of one colour that never changes.
pub fn write_plain_mesh(
    recording: &Recording,
    out: &mut impl Write,
    name: &str,
    corners: impl Iterator<Item = [f32; 3]> + Clone,
    indices: impl ExactSizeIterator<Item = usize> + Clone,
    colour: usize,
) -> io::Result<()> {
    writeln!(out, "      def Mesh \"{name}\" {BINDS} {{")?;
    writeln!(out, "        point3f[] points = {}", List(corners.map(|at| Tuple(at, 5))))?;
    write_triangles(out, "        ", indices)?;
    writeln!(out, "        color3f[] primvars:displayColor = [{}]", Tuple(recording.palette.colours[colour], 5))?;
    writeln!(out, "        rel material:binding = </Tornado/Materials/colour_{colour}>\n      }}")
}
