//! USD as text: point instancers for solids, and meshes for faces. What never moves is kept apart, with no samples.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::io::{self, Write};

use glam::Vec3;

use super::cohorts;
use super::object::{Geometry, Group, Object, Pose};
use super::recording::Recording;
use super::solid::Solid;
use crate::failure::Failure;
use crate::words;

/// Readers hold a whole text file in memory.
const MAX_OBJECTS: u64 = 20_000_000;

pub fn check_fits(objects: u64) -> Result<(), Failure> {
    if objects > MAX_OBJECTS {
        let (objects, most) = (words::count(objects), words::count(MAX_OBJECTS));
        return Err(Failure::input(format!("the bake has {objects} pieces, and a bake holds {most}. Make it smaller")));
    }
    Ok(())
}

pub fn write(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let (fps, last) = (recording.fps, recording.frames - 1);
    let [x, y, z] = recording.origin.to_array();
    writeln!(out, "#usda 1.0\n(\n  defaultPrim = \"Tornado\"\n  upAxis = \"Y\"\n  metersPerUnit = 1")?;
    writeln!(
        out,
        "  startTimeCode = 0\n  endTimeCode = {last}\n  timeCodesPerSecond = {fps}\n  framesPerSecond = {fps}\n)"
    )?;
    writeln!(out, "\ndef Xform \"Tornado\" {{\n  double3 xformOp:translate = ({x}, {y}, {z})")?;
    writeln!(out, "  uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
    write_materials(recording, out)?;
    if let Some(terrain) = &recording.terrain {
        let (corners, indices) =
            (terrain.corners.iter().map(Vec3::to_array), terrain.indices.iter().map(|&i| i as usize));
        write_plain_mesh(recording, out, "Ground", corners, indices, terrain.colour)?;
    }
    for set in Group::ALL.into_iter().flat_map(|group| Set::all(recording, group)) {
        match recording.objects[set.objects[0]].geometry {
            Geometry::Solid(_) => set.write_instancer(out)?,
            Geometry::Triangle(_) => set.write_mesh(out)?,
            Geometry::Camera => set.write_camera(out)?,
        }
    }
    writeln!(out, "}}")
}

fn write_materials(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n  def Scope \"Materials\" {{")?;
    for (index, colour) in recording.palette.colours.iter().enumerate() {
        let colour = Tuple(*colour, 5);
        writeln!(
            out,
            r#"    def Material "colour_{index}" {{
      token outputs:surface.connect = </Tornado/Materials/colour_{index}/Surface.outputs:surface>
      def Shader "Surface" {{
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor = {colour}
        float inputs:roughness = 0.7
        token outputs:surface
      }}
    }}"#
        )?;
    }
    writeln!(out, "  }}")
}

const BINDS: &str = r#"(prepend apiSchemas = ["MaterialBindingAPI"])"#;

/// Objects of one group that move at about the same time, or that never do.
struct Set<'a> {
    recording: &'a Recording,
    name: String,
    /// In rising order, and never empty.
    objects: Vec<usize>,
}

impl<'a> Set<'a> {
    fn all(recording: &'a Recording, group: Group) -> impl Iterator<Item = Self> {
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

    fn write_instancer(&self, out: &mut impl Write) -> io::Result<()> {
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

    fn write_mesh(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n  def Mesh \"{}\" {{\n    uniform bool doubleSided = 1", self.name)?;
        write_triangles(out, "    ", 0..3 * self.objects.len())?;
        self.write_array("point3f[] points", out, |object, pose| {
            let corners = if let Geometry::Triangle(corners) = object.geometry { corners } else { Default::default() };
            corners.map(|corner| Tuple(pose.apply(corner).into(), 4))
        })?;
        let colours = self.objects().map(|object| Tuple(self.recording.palette.colours[object.colour], 3));
        writeln!(out, "    color3f[] primvars:displayColor = {} (interpolation = \"uniform\")", List(colours))?;

        let mut by_colour: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.objects().enumerate().for_each(|(face, object)| by_colour.entry(object.colour).or_default().push(face));
        writeln!(out, "    uniform token subsetFamily:materialBind:familyType = \"partition\"")?;
        for (colour, faces) in by_colour {
            writeln!(out, "    def GeomSubset \"colour_{colour}\" {BINDS} {{")?;
            writeln!(
                out,
                "      uniform token elementType = \"face\"\n      uniform token familyName = \"materialBind\""
            )?;
            writeln!(out, "      int[] indices = {}", List(faces.iter()))?;
            writeln!(out, "      rel material:binding = </Tornado/Materials/colour_{colour}>\n    }}")?;
        }
        writeln!(out, "  }}")
    }

    fn write_camera(&self, out: &mut impl Write) -> io::Result<()> {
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
fn write_plain_mesh(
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

fn write_triangles(
    out: &mut impl Write,
    indent: &str,
    corners: impl ExactSizeIterator<Item = usize> + Clone,
) -> io::Result<()> {
    writeln!(out, "{indent}uniform token subdivisionScheme = \"none\"")?;
    writeln!(out, "{indent}int[] faceVertexCounts = {}", List(std::iter::repeat_n(3, corners.len() / 3)))?;
    writeln!(out, "{indent}int[] faceVertexIndices = {}", List(corners))
}

fn real_first([x, y, z, w]: [f32; 4]) -> Tuple<4> {
    Tuple([w, x, y, z], 4)
}

/// Shows as `[a,b,c]`.
struct List<I>(I);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("[")?;
        for (index, entry) in self.0.clone().enumerate() {
            out.write_str(if index == 0 { "" } else { "," })?;
            entry.fmt(out)?;
        }
        out.write_str("]")
    }
}

/// Numbers and how many decimals to keep of them. Shows as `(a,b,c)`.
#[derive(Clone, Copy)]
struct Tuple<const N: usize>([f32; N], i32);

impl<const N: usize> Display for Tuple<N> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let unit = 10f64.powi(self.1);
        for (index, &number) in self.0.iter().enumerate() {
            // The shortest form of a rounded number is both briefer and quicker to write than a fixed precision.
            write!(out, "{}{}", if index == 0 { '(' } else { ',' }, (f64::from(number) * unit).round() / unit + 0.0)?;
        }
        out.write_str(")")
    }
}
