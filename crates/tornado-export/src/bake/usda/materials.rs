//! A bake's materials, as preview surfaces. Their images are files beside it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use tornado_sim::{AlphaMode, SkinMaterial, Texture, TextureSlot, WrapMode};

use super::text::{BINDS, List, Names, Tuple, display_name};
use crate::bake::recording::Recording;
use crate::bake::surface::Paint;

/// The names of the prims of the models' own.
pub struct Materials(Vec<String>);

impl Materials {
    /// `images` has the name of each one's file, by its id.
    pub fn write(recording: &Recording, images: &BTreeMap<u64, String>, out: &mut impl Write) -> io::Result<Self> {
        let colours = &recording.palette.colours;
        let mut names = Names::besides((0..colours.len()).map(|index| format!("colour_{index}")));
        let names = Vec::from_iter(
            recording.materials.iter().map(|it| names.add(if it.name.is_empty() { "material" } else { &it.name })),
        );
        writeln!(out, "\n  def Scope \"Materials\" {{")?;
        for (index, &colour) in colours.iter().enumerate() {
            let inputs =
                [format!("color3f inputs:diffuseColor = {}", Tuple(colour, 5)), "float inputs:roughness = 0.7".into()];
            write_surface(&format!("colour_{index}"), "", &inputs, out)?;
            writeln!(out, "    }}")?;
        }
        recording.materials.iter().zip(&names).try_for_each(|(own, name)| write_own(own, name, images, out))?;
        writeln!(out, "  }}").map(|()| Self(names))
    }

    /// Paints the faces of a mesh.
    pub fn write_subsets(&self, faces: impl Iterator<Item = Paint>, out: &mut impl Write) -> io::Result<()> {
        let mut by_paint: BTreeMap<_, Vec<_>> = BTreeMap::new();
        faces.enumerate().for_each(|(face, paint)| by_paint.entry(paint).or_default().push(face));
        writeln!(out, "    uniform token subsetFamily:materialBind:familyType = \"partition\"")?;
        for (paint, faces) in by_paint {
            let name = match paint {
                Paint::Colour(index) => format!("colour_{index}"),
                Paint::Own(index) => self.0[index].clone(),
            };
            writeln!(out, "    def GeomSubset \"{name}\" {BINDS} {{")?;
            writeln!(
                out,
                "      uniform token elementType = \"face\"\n      uniform token familyName = \"materialBind\""
            )?;
            writeln!(out, "      int[] indices = {}", List(faces.iter()))?;
            writeln!(out, "      rel material:binding = </Tornado/Materials/{name}>\n    }}")?;
        }
        Ok(())
    }
}

/// It leaves the material open.
fn write_surface(name: &str, metadata: &str, inputs: &[String], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "    def Material \"{name}\" {metadata}{{")?;
    writeln!(out, "      token outputs:surface.connect = </Tornado/Materials/{name}/Surface.outputs:surface>")?;
    writeln!(out, "      def Shader \"Surface\" {{\n        uniform token info:id = \"UsdPreviewSurface\"")?;
    inputs.iter().try_for_each(|input| writeln!(out, "        {input}"))?;
    writeln!(out, "        token outputs:surface\n      }}")
}

fn write_own(own: &SkinMaterial, name: &str, images: &BTreeMap<u64, String>, out: &mut impl Write) -> io::Result<()> {
    let input = |declaration: &str, channel: TextureSlot, output: &str, value: Option<String>| match own
        .texture(channel)
    {
        Some(_) => Some(format!("{declaration}.connect = </Tornado/Materials/{name}/{channel:?}.outputs:{output}>")),
        None => value.map(|value| format!("{declaration} = {value}")),
    };
    let [red, green, blue, opacity] = own.colour;
    let inputs = [
        input(
            "color3f inputs:diffuseColor",
            TextureSlot::Colour,
            "rgb",
            Some(Tuple([red, green, blue], 5).to_string()),
        ),
        input("color3f inputs:emissiveColor", TextureSlot::Emission, "rgb", Some(Tuple(own.emission, 5).to_string())),
        input("float inputs:roughness", TextureSlot::MetalRoughness, "g", Some(own.roughness.to_string())),
        input("float inputs:metallic", TextureSlot::MetalRoughness, "b", Some(own.metalness.to_string())),
        input("normal3f inputs:normal", TextureSlot::Normal, "rgb", None),
        input("float inputs:occlusion", TextureSlot::Occlusion, "r", None),
        input("float inputs:opacity", TextureSlot::Colour, "a", Some(opacity.to_string()))
            .filter(|_| own.alpha != AlphaMode::Opaque),
        if let AlphaMode::Mask(cutoff) = own.alpha {
            Some(format!("float inputs:opacityThreshold = {cutoff}"))
        } else {
            None
        },
    ];
    write_surface(name, &(display_name(&own.name) + " "), &Vec::from_iter(inputs.into_iter().flatten()), out)?;
    if !own.textures.is_empty() {
        writeln!(out, "      def Shader \"Places\" {{\n        uniform token info:id = \"UsdPrimvarReader_float2\"")?;
        writeln!(out, "        string inputs:varname = \"st\"\n        float2 outputs:result\n      }}")?;
    }
    own.textures.iter().try_for_each(|texture| write_texture(texture, own, name, &images[&texture.image.id()], out))?;
    writeln!(out, "    }}")
}

fn write_texture(
    texture: &Texture,
    own: &SkinMaterial,
    material: &str,
    file: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let (space, scale, bias) = match texture.channel {
        TextureSlot::Colour => ("sRGB", own.colour, 0.0),
        TextureSlot::Emission => ("sRGB", glam::Vec3::from(own.emission).extend(1.0).into(), 0.0),
        TextureSlot::Normal => ("raw", [2.0, 2.0, 2.0, 1.0], -1.0),
        TextureSlot::MetalRoughness => ("raw", [1.0, own.roughness, own.metalness, 1.0], 0.0),
        _ => ("raw", [1.0; 4], 0.0),
    };
    let [across, down] = texture.wraps.map(|wrap| match wrap {
        WrapMode::Clamp => "clamp",
        WrapMode::Mirror => "mirror",
        _ => "repeat",
    });
    let (channel, scale, bias) = (texture.channel, Tuple(scale, 5), Tuple([bias, bias, bias, 0.0], 1));
    writeln!(
        out,
        r#"      def Shader "{channel:?}" {{
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @./{file}@
        token inputs:sourceColorSpace = "{space}"
        token inputs:wrapS = "{across}"
        token inputs:wrapT = "{down}"
        float4 inputs:scale = {scale}
        float4 inputs:bias = {bias}
        float2 inputs:st.connect = </Tornado/Materials/{material}/Places.outputs:result>
        float3 outputs:rgb
        float outputs:r
        float outputs:g
        float outputs:b
        float outputs:a
      }}"#
    )
}
