//! The parts of a glTF document that give a model its shape and colours. Whatever else it holds cannot get in the way.

use glam::{DMat4, DQuat, DVec3};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use std::collections::BTreeMap;

use crate::{Error, Result, import::mesh::poly_mesh::unit, model::AlphaMode};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<serde_json::Value>,
    pub materials: Vec<Material>,
    pub samplers: Vec<Sampler>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
pub(super) struct Asset {
    pub version: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Name,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub extensions: NodeExtensions,
    matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
}

/// Whatever is no text is no name.
#[derive(Default, Deserialize)]
pub(super) struct Name(serde_json::Value);

impl Name {
    pub fn text(&self) -> &str {
        self.0.as_str().unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(default, rename = "KHR_node_visibility")]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(default)]
    pub name: Name,
    #[serde(default)]
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    /// Draco's own ids.
    pub attributes: BTreeMap<String, u32>,
}

/// Accessors, by names such as `POSITION`.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: Name,
    pbr_metallic_roughness: Surface,
    pub normal_texture: Option<TextureUse>,
    pub occlusion_texture: Option<TextureUse>,
    alpha_cutoff: Option<f64>,
    pub emissive_factor: [f64; 3],
    pub emissive_texture: Option<TextureUse>,
    alpha_mode: Option<String>,
    extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    glossy: Option<Surface>,
    #[serde(rename = "KHR_materials_transmission")]
    glass: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Surface {
    #[serde(alias = "diffuseFactor")]
    pub base_color_factor: Option<Vec<f64>>,
    #[serde(alias = "diffuseTexture")]
    pub base_color_texture: Option<TextureUse>,
    pub metallic_factor: Option<f64>,
    pub roughness_factor: Option<f64>,
    pub metallic_roughness_texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sampler {
    pub wrap_s: Option<u32>,
    pub wrap_t: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureUse {
    pub index: usize,
    pub tex_coord: usize,
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct TextureExtensions {
    #[serde(default, rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureTransform {
    pub offset: [f64; 2],
    pub rotation: f64,
    pub scale: Option<[f64; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Texture {
    source: Option<usize>,
    pub sampler: Option<usize>,
    #[serde(default)]
    extensions: OtherSources,
}

#[derive(Default, Deserialize)]
struct OtherSources {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<Box<Texture>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: String,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let refusal = |error: &dyn std::fmt::Display| {
        Error::input(format!("this is not glTF 2.0, or it is damaged or cut off: {error}. Export it again"))
    };
    // By way of plain values, so that of a repeated key the last counts, as the format says.
    let mut json = serde_json::from_str(text).map_err(|error| refusal(&error))?;
    tidy(&mut json);
    serde_path_to_error::deserialize(json).map_err(|error| refusal(&error))
}

/// The format allows `36.0` for an integer, and exporters write `null` for what they leave out.
fn tidy(json: &mut serde_json::Value) {
    match json {
        serde_json::Value::Object(members) => members.retain(|_, value| {
            tidy(value);
            !value.is_null()
        }),
        serde_json::Value::Array(items) => items.iter_mut().for_each(tidy),
        _ => {
            let is_whole = |number: &f64| number.fract() == 0.0 && number.is_sign_positive() && *number < 9e15;
            json.as_f64().filter(is_whole).into_iter().for_each(|whole| *json = (whole as u64).into());
        }
    }
}

impl Material {
    pub fn surface(&self) -> &Surface {
        self.extensions.glossy.as_ref().unwrap_or(&self.pbr_metallic_roughness)
    }

    pub fn uses_alpha(&self) -> bool {
        self.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE")
    }

    pub fn is_glass(&self) -> bool {
        self.extensions.glass.is_some()
    }

    pub fn alpha(&self) -> AlphaMode {
        match self.alpha_mode.as_deref() {
            Some("MASK") => AlphaMode::Mask(self.alpha_cutoff.map_or(0.5, unit)),
            _ if self.uses_alpha() => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        }
    }

    /// Its roughness and its metalness.
    pub fn finish(&self) -> [f32; 2] {
        let Surface { roughness_factor, metallic_factor, .. } = self.pbr_metallic_roughness;
        let usual = if self.extensions.glossy.is_some() { [0.7, 0.0] } else { [1.0; 2] };
        [roughness_factor.unwrap_or(usual[0]), metallic_factor.unwrap_or(usual[1])].map(unit)
    }
}

impl Texture {
    pub fn image(&self) -> Option<usize> {
        self.source.or_else(|| self.extensions.webp.as_ref()?.source)
    }
}

impl Node {
    pub fn transform(&self) -> DMat4 {
        match &self.matrix {
            Some(columns) => DMat4::from_cols_array(columns),
            None => transform(Some(self.translation), self.rotation, self.scale),
        }
    }
}

pub(super) fn transform(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    let rotation = rotation.and_then(|parts| glam::DVec4::from(parts).try_normalize()).map(DQuat::from_vec4);
    let (scale, translation) = (scale.map_or(DVec3::ONE, DVec3::from), translation.unwrap_or_default().into());
    DMat4::from_scale_rotation_translation(scale, rotation.unwrap_or_default(), translation)
}

/// The entry of one of the document's lists that an index names.
pub(super) fn entry<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| damaged(format!("there is no {what} {index}: the file has {}", list.len())))
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{cause}. The file is damaged or cut off: export it again"))
}
