//! The shaders, compiled for one style and quality, and what they read.

use wgpu::{BindingType, CompareFunction, SamplerBindingType, TextureSampleType, TextureViewDimension};

use crate::draw::gpu::Gpu;
use crate::draw::meshes::Vertex;
use crate::draw::skins;
use crate::draw::targets::{AIR, COLOUR, DEPTH, SCAR};
use crate::frame::boxes::BoxInstance;
use crate::frame::components::{ComponentInstance, Shade};
use crate::frame::scar::Stamp;
use crate::frame::solids::SolidInstance;
use crate::frame::triangles::TriangleInstance;
use crate::view::look::{Look, Style};

const SOURCE: &str = concat!(
    include_str!("shaders/globals.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/funnel.wgsl"),
    include_str!("shaders/air.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/boxes.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/solids.wgsl"),
    include_str!("shaders/components.wgsl"),
    include_str!("shaders/surfaces.wgsl"),
    include_str!("shaders/skins.wgsl"),
    include_str!("shaders/weather.wgsl"),
    include_str!("shaders/terrain.wgsl"),
    include_str!("shaders/scar.wgsl"),
);

/// Group 0 holds what is fixed during a frame, and group 1 what its earlier passes drew. A skin has its poses in group 2,
/// and its texture in group 3.
pub(crate) struct Layouts(pub [wgpu::BindGroupLayout; 4]);

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let smooth = TextureSampleType::Float { filterable: true };
        let (flat, solid) = (texture(smooth, TextureViewDimension::D2), texture(smooth, TextureViewDimension::D3));
        let depth = texture(TextureSampleType::Depth, TextureViewDimension::D2);
        let [filter, compare] =
            [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let exact = texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
        let groups: [&[BindingType]; 4] = [
            &[uniform, flat, solid, filter, filter, filter, compare],
            &[depth, flat, flat, flat, flat],
            &[exact],
            &[flat, filter],
        ];
        Self(groups.map(|types| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        }))
    }

    pub fn bind(&self, gpu: &Gpu, group: usize, resources: &[wgpu::BindingResource<'_>]) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.0[group],
            entries: &entries,
        })
    }
}

/// The pipelines for what casts and receives shadows, in one pass.
pub(crate) struct ObjectPipelines {
    pub boxes: wgpu::RenderPipeline,
    pub triangles: wgpu::RenderPipeline,
    pub solids: wgpu::RenderPipeline,
    /// Whole, and with pixels cut out.
    pub components: [wgpu::RenderPipeline; 2],
    pub skins: wgpu::RenderPipeline,
    pub terrain: wgpu::RenderPipeline,
}

pub(crate) struct Pipelines {
    pub scar: wgpu::RenderPipeline,
    pub air: wgpu::RenderPipeline,
    pub shadows: ObjectPipelines,
    pub objects: ObjectPipelines,
    pub ground: wgpu::RenderPipeline,
    pub shades: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub weather: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts, Look { style, quality, alpha, .. }: Look) -> Self {
        let switches = format!(
            "const STORM = {};\nconst QUALITY = {};\nconst ALPHA = {alpha};\n",
            style == Style::Storm,
            quality as u32
        );
        let source = wgpu::ShaderSource::Wgsl((switches + SOURCE).into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("tornado"), source });
        let compiler = Compiler { gpu, layouts, module, samples: quality.samples() };
        let boxes = [instanced::<BoxInstance>(&BoxInstance::ATTRIBUTES)];
        let triangles = [instanced::<TriangleInstance>(&TriangleInstance::ATTRIBUTES)];
        let (mesh, skins) =
            (by_vertex::<Vertex>(&Vertex::ATTRIBUTES), [by_vertex::<skins::Vertex>(&skins::Vertex::ATTRIBUTES)]);
        let solids = [instanced::<SolidInstance>(&SolidInstance::ATTRIBUTES), mesh.clone()];
        let components = [instanced::<ComponentInstance>(&ComponentInstance::ATTRIBUTES), mesh.clone()];
        let terrain = [mesh];
        let component_shadows = compiler.compile(Pass::Shadow, "component_shadow_vertex", None, &components);
        Self {
            scar: compiler.compile(
                Pass::Scar,
                "scar_vertex",
                Some("scar_fragment"),
                &[instanced::<Stamp>(&Stamp::ATTRIBUTES)],
            ),
            air: compiler.compile(Pass::Air, "screen_vertex", Some("air_fragment"), &[]),
            shadows: ObjectPipelines {
                boxes: compiler.compile(Pass::Shadow, "box_shadow_vertex", None, &boxes),
                triangles: compiler.compile(Pass::Shadow, "triangle_shadow_vertex", None, &triangles),
                solids: compiler.compile(Pass::Shadow, "solid_shadow_vertex", None, &solids),
                components: [component_shadows.clone(), component_shadows],
                skins: compiler.compile(Pass::Shadow, "skin_shadow_vertex", Some("skin_shadow_fragment"), &skins),
                terrain: compiler.compile(Pass::Shadow, "terrain_shadow_vertex", None, &terrain),
            },
            objects: ObjectPipelines {
                boxes: compiler.compile(Pass::Picture, "box_vertex", Some("facet_fragment"), &boxes),
                triangles: compiler.compile(Pass::Picture, "triangle_vertex", Some("surface_fragment"), &triangles),
                solids: compiler.compile(Pass::Picture, "solid_vertex", Some("surface_fragment"), &solids),
                components: ["component_fragment", "torn_fragment"]
                    .map(|it| compiler.compile(Pass::Picture, "component_vertex", Some(it), &components)),
                skins: compiler.compile(Pass::Picture, "skin_vertex", Some("skin_fragment"), &skins),
                terrain: compiler.compile(Pass::Picture, "terrain_vertex", Some("terrain_fragment"), &terrain),
            },
            ground: compiler.compile(Pass::Picture, "ground_vertex", Some("ground_fragment"), &[]),
            shades: compiler.compile(
                Pass::Glaze,
                "shade_vertex",
                Some("shade_fragment"),
                &[instanced::<Shade>(&Shade::ATTRIBUTES)],
            ),
            weather: compiler.compile(Pass::Glaze, "overlay_vertex", Some("weather_fragment"), &[]),
            sky: compiler.compile(Pass::Picture, "screen_vertex", Some("sky_fragment"), &[]),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Scar,
    Air,
    Shadow,
    Picture,
    /// Blended over the picture, where nothing is nearer.
    Glaze,
}

impl Pass {
    fn colour_targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        match self {
            Self::Scar => {
                let one = wgpu::BlendFactor::One;
                let deepest =
                    wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
                let blend = Some(wgpu::BlendState { color: deepest, alpha: deepest });
                vec![Some(wgpu::ColorTargetState { blend, ..SCAR.into() })]
            }
            Self::Air => AIR.map(|format| Some(format.into())).into(),
            Self::Shadow => Vec::new(),
            Self::Picture => vec![Some(COLOUR.into())],
            Self::Glaze => vec![Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..COLOUR.into()
            })],
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        matches!(self, Self::Shadow | Self::Picture | Self::Glaze).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(self != Self::Glaze),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

struct Compiler<'a> {
    gpu: &'a Gpu,
    layouts: &'a Layouts,
    module: wgpu::ShaderModule,
    samples: u32,
}

impl Compiler<'_> {
    fn compile(
        &self,
        pass: Pass,
        vertex: &str,
        fragment: Option<&str>,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> wgpu::RenderPipeline {
        let (groups, samples) = if matches!(pass, Pass::Picture | Pass::Glaze) { (2, self.samples) } else { (1, 1) };
        let mut used = self.layouts.0.each_ref().map(Some);
        used[1] = used[1].filter(|_| groups > 1);
        let groups = if vertex.starts_with("skin_") { used.len() } else { groups };
        let layout = self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &used[..groups],
            ..Default::default()
        });
        let (module, targets) = (&self.module, &pass.colour_targets());
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets,
            }),
            // Only the meshes are closed. Boxes come without their far sides, and triangles have two sides.
            primitive: wgpu::PrimitiveState {
                cull_mode: (buffers.len() > 1).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: pass.depth(),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn instanced<T>(attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    let array_stride = size_of::<T>() as u64;
    Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes })
}

fn by_vertex<T>(attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    instanced::<T>(attributes)
        .map(|layout| wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Vertex, ..layout })
}
