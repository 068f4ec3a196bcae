//! USD as text: point instancers for solids, and meshes for faces. What never moves is kept apart, with no samples.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::io::{self, Write};

use glam::Vec3;

use super::piece::{Form, Group, Piece, Pose};
use super::solid::Solid;
use super::take::Take;
use crate::failure::Failure;
use crate::words;

/// Readers hold a whole text file in memory.
const MAX_PIECES: u64 = 20_000_000;

pub fn check_fits(pieces: u64) -> Result<(), Failure> {
    if pieces > MAX_PIECES {
        let (pieces, most) = (words::count(pieces), words::count(MAX_PIECES));
        return Err(Failure::input(format!("the scene has {pieces} pieces, and a bake holds {most}. Make it smaller")));
    }
    Ok(())
}

pub fn write(take: &Take, out: &mut impl Write) -> io::Result<()> {
    let (fps, last) = (take.fps, take.frames - 1);
    let [x, y, z] = take.origin.to_array();
    writeln!(out, "#usda 1.0\n(\n  defaultPrim = \"Tornado\"\n  upAxis = \"Y\"\n  metersPerUnit = 1")?;
    writeln!(
        out,
        "  startTimeCode = 0\n  endTimeCode = {last}\n  timeCodesPerSecond = {fps}\n  framesPerSecond = {fps}\n)"
    )?;
    writeln!(out, "\ndef Xform \"Tornado\" {{\n  double3 xformOp:translate = ({x}, {y}, {z})")?;
    writeln!(out, "  uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
    write_materials(take, out)?;
    if let Some(terrain) = &take.terrain {
        let (corners, indices) =
            (terrain.corners.iter().map(Vec3::to_array), terrain.indices.iter().map(|&i| i as usize));
        write_plain_mesh(take, out, "Ground", corners, indices, terrain.colour)?;
    }
    for (group, moves) in Group::ALL.into_iter().flat_map(|group| [(group, true), (group, false)]) {
        let set = Set { take, group, moves };
        match set.pieces().next().map(|(_, piece)| piece.form) {
            Some(Form::Solid(_)) => set.write_instancer(out)?,
            Some(Form::Triangle(_)) => set.write_mesh(out)?,
            Some(Form::Camera(angle)) => set.write_camera(angle, out)?,
            None => {}
        }
    }
    writeln!(out, "}}")
}

fn write_materials(take: &Take, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n  def Scope \"Materials\" {{")?;
    for (index, colour) in take.palette.colours.iter().enumerate() {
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

/// The pieces of a group that move, or those that do not.
struct Set<'a> {
    take: &'a Take,
    group: Group,
    moves: bool,
}

impl Set<'_> {
    fn has(&self, piece: &Piece) -> bool {
        piece.group == self.group && piece.moves == self.moves
    }

    fn pieces(&self) -> impl Iterator<Item = (usize, &Piece)> + Clone {
        self.take.pieces.iter().enumerate().filter(|(_, piece)| self.has(piece))
    }

    fn name(&self) -> String {
        format!("{}{}", if self.moves { "" } else { "Still" }, self.group.names().0)
    }

    fn write_instancer(&self, out: &mut impl Write) -> io::Result<()> {
        let name = self.name();
        let kind =
            |piece: &Piece| (if let Form::Solid(solid) = piece.form { solid } else { Solid::Cube }, piece.colour);
        let kinds = Vec::from_iter(self.pieces().map(|(_, piece)| kind(piece)).collect::<BTreeSet<_>>());
        let paths = (0..kinds.len()).map(|index| format!("</Tornado/{name}/Prototypes/shape_{index}>"));
        let indices = self.pieces().map(|(_, piece)| kinds.partition_point(|&other| other < kind(piece)));
        writeln!(out, "\n  def PointInstancer \"{name}\" {{\n    rel prototypes = {}", List(paths))?;
        writeln!(out, "    int64[] ids = {}", List(self.pieces().map(|(_, piece)| piece.id)))?;
        writeln!(out, "    int[] protoIndices = {}", List(indices))?;
        self.write_array("point3f[] positions", out, |_, pose| [Tuple(pose.at, 4)])?;
        self.write_array("quath[] orientations", out, |_, pose| [real_first(pose.turn)])?;
        self.write_array("float3[] scales", out, |_, pose| [Tuple(pose.scale, 3)])?;

        writeln!(out, "    def Scope \"Prototypes\" {{")?;
        for (index, (solid, colour)) in kinds.into_iter().enumerate() {
            let mesh = solid.mesh();
            let (corners, indices) = (mesh.corners.iter().copied(), mesh.indices.iter().map(|&i| usize::from(i)));
            write_plain_mesh(self.take, out, &format!("shape_{index}"), corners, indices, colour)?;
        }
        writeln!(out, "    }}\n  }}")
    }

    fn write_mesh(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n  def Mesh \"{}\" {{\n    uniform bool doubleSided = 1", self.name())?;
        write_triangles(out, "    ", 0..3 * self.pieces().count())?;
        self.write_array("point3f[] points", out, |piece, pose| {
            let corners = if let Form::Triangle(corners) = piece.form { corners } else { Default::default() };
            corners.map(|corner| Tuple(pose.apply(corner).into(), 4))
        })?;
        let colours = self.pieces().map(|(_, piece)| Tuple(self.take.palette.colours[piece.colour], 3));
        writeln!(out, "    color3f[] primvars:displayColor = {} (interpolation = \"uniform\")", List(colours))?;

        let mut by_colour: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.pieces().enumerate().for_each(|(face, (_, piece))| by_colour.entry(piece.colour).or_default().push(face));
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

    fn write_camera(&self, angle: f64, out: &mut impl Write) -> io::Result<()> {
        /// A 36 mm film back at 16:9, in USD's tenths of a unit.
        const APERTURE: [f64; 2] = [0.36, 0.2025];
        let Some((camera, _)) = self.pieces().next() else { return Ok(()) };
        writeln!(out, "\n  def Camera \"Camera\" {{\n    float2 clippingRange = (0.1, 10000)")?;
        writeln!(out, "    float horizontalAperture = {}\n    float verticalAperture = {}", APERTURE[0], APERTURE[1])?;
        writeln!(out, "    float focalLength = {}", APERTURE[1] / 2.0 / (angle / 2.0).tan())?;
        self.write_samples("float3 xformOp:translate", out, |out, pose| write!(out, "{}", Tuple(pose(camera).at, 4)))?;
        self.write_samples("quatf xformOp:orient", out, |out, pose| write!(out, "{}", real_first(pose(camera).turn)))?;
        writeln!(out, "    uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]\n  }}")
    }

    /// An attribute that has some entries for each piece.
    fn write_array<T: Display, const N: usize>(
        &self,
        attribute: &str,
        out: &mut impl Write,
        entries: impl Fn(&Piece, Pose) -> [T; N],
    ) -> io::Result<()> {
        let pieces: Vec<_> = self.pieces().collect();
        self.write_samples(attribute, out, |out, pose| {
            let all: Vec<T> = pieces.iter().flat_map(|&(index, piece)| entries(piece, pose(index))).collect();
            out.write_all(List(all.iter()).to_string().as_bytes())
        })
    }

    /// An attribute's one value, or its value at each frame where some piece of the set starts, goes on or stops moving.
    fn write_samples<W: Write>(
        &self,
        attribute: &str,
        out: &mut W,
        value: impl Fn(&mut W, &dyn Fn(usize) -> Pose) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.moves {
            write!(out, "    {attribute} = ")?;
            value(out, &|piece| self.take.pieces[piece].first)?;
            return writeln!(out);
        }
        writeln!(out, "    {attribute}.timeSamples = {{")?;
        self.take.replay(|frame| {
            if frame.number == 0 || frame.keyed().any(|piece| self.has(&self.take.pieces[piece])) {
                write!(out, "      {}: ", frame.number)?;
                value(out, &|piece| frame.poses[piece])?;
                writeln!(out, ",")?;
            }
            Ok(())
        })?;
        writeln!(out, "    }}")
    }
}

/// A mesh of one colour that never changes.
fn write_plain_mesh(
    take: &Take,
    out: &mut impl Write,
    name: &str,
    corners: impl Iterator<Item = [f32; 3]> + Clone,
    indices: impl ExactSizeIterator<Item = usize> + Clone,
    colour: usize,
) -> io::Result<()> {
    writeln!(out, "      def Mesh \"{name}\" {BINDS} {{")?;
    writeln!(out, "        point3f[] points = {}", List(corners.map(|at| Tuple(at, 5))))?;
    write_triangles(out, "        ", indices)?;
    writeln!(out, "        color3f[] primvars:displayColor = [{}]", Tuple(take.palette.colours[colour], 5))?;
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
