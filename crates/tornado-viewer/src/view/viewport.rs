//! The 3D view, as a widget.

use std::time::Duration;

use egui::{Color32, Key, PointerButton, Rect, Response, Sense, Ui, pos2};
use egui_wgpu::RenderState;
use glam::DVec3;
use tornado_export::{Failure, film};
use tornado_render::{Frame, Gpu, Ground, Legend, Look, Picture, Quality, Renderer, Shot, TornadoShape};
use tornado_sim::scene;
use web_time::Instant;

use crate::run::listener::Listener;
use crate::run::simulation::Simulation;
use crate::run::speaker::Speaker;
use crate::view::projection::Projection;
use crate::view::rig::Rig;

/// The longest that a frame spends on capturing bars.
const CAPTURE_BUDGET: Duration = Duration::from_millis(30);
/// At low quality the picture is enlarged from no more than this many pixels.
const MAX_PIXELS_AT_LOW: f32 = 1000.0 * 700.0;

/// Has egui ask for a device that the renderer can use.
pub fn device_setup() -> egui_wgpu::WgpuSetup {
    let setup = egui_wgpu::WgpuSetupCreateNew {
        device_descriptor: std::sync::Arc::new(Gpu::requirements),
        ..egui_wgpu::WgpuSetupCreateNew::without_display_handle()
    };
    setup.into()
}

pub struct Viewport {
    pub gpu: Gpu,
    pub rig: Rig,
    pub look: Look,
    /// While the sound is on.
    pub speaker: Option<Speaker>,
    state: RenderState,
    renderer: Renderer,
    frame: Frame,
    texture: Option<egui::TextureId>,
    size: [u32; 2],
    fraction: f32,
    /// The scene's camera as it last was. When keys move it, the rig goes along.
    scripted: Option<scene::Camera>,
    /// The shot of the last frame, unless that was cut short.
    captured: Option<Shot>,
    /// The shot in the texture, unless a frame has been loaded since.
    drawn: Option<Shot>,
}

impl Viewport {
    pub fn new(state: &RenderState) -> Result<Self, Failure> {
        let gpu = Gpu::adopt(&state.adapter, state.device.clone(), state.queue.clone());
        let look = Look { quality: gpu.real_time_quality(), ..Look::default() };
        let shot = Shot { look, ..Shot::default() };
        Ok(Self {
            renderer: Renderer::new(&gpu, &shot)?,
            frame: Frame::default(),
            gpu,
            rig: Rig::default(),
            look,
            speaker: None,
            state: state.clone(),
            texture: None,
            size: shot.size,
            fraction: 1.0,
            scripted: None,
            captured: None,
            drawn: None,
        })
    }

    pub fn shot(&self) -> Shot {
        Shot { camera: self.rig.camera(), size: self.size, look: self.look }
    }

    pub fn projection(&self, rect: Rect) -> Projection {
        Projection { shot: self.shot(), rect, ground: self.rig.ground.clone() }
    }

    pub fn reset_camera(&mut self, simulation: &Simulation) {
        self.rig.reset(&simulation.world, simulation.fraction);
    }

    /// What the view shows, at the best quality.
    pub fn screenshot(&mut self, simulation: &mut Simulation) -> Result<Picture, Failure> {
        let shot = Shot { look: Look { quality: Quality::High, ..self.look }, ..self.shot() };
        simulation.capture.read(&simulation.world, &shot, None, &mut self.frame);
        (self.captured, self.drawn) = (None, None);
        let mut picture = self.renderer.picture(&self.frame, simulation.fraction)?;
        self.legend().inspect(|legend| _ = film::stamp_legend(legend, &mut picture));
        simulation.world.credit().inspect(|credit| film::stamp_credit(credit, &mut picture));
        Ok(picture)
    }

    pub fn legend(&self) -> Option<&Legend> {
        self.frame.legend()
    }

    /// Fills `rect`, and steers the camera by what happens in it.
    pub fn interact(&mut self, ui: &mut Ui, rect: Rect, followed: Option<TornadoShape>, elapsed: f64) -> Response {
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "3D view"));
        let pixels = response.rect.size() * ui.pixels_per_point();
        let mut scale = (self.gpu.largest_side() as f32 / pixels.max_elem()).min(1.0);
        if self.look.quality == Quality::Low {
            scale = scale.min((MAX_PIXELS_AT_LOW / (pixels.x * pixels.y)).sqrt());
        }
        self.size = [pixels.x, pixels.y].map(|side| ((side * scale) as u32).max(1));
        let flying = self.steer(ui, &response, elapsed);
        if self.rig.follow(followed, elapsed) || flying {
            ui.ctx().request_repaint();
        }
        response
    }

    /// Returns whether a key is held that moves the camera.
    fn steer(&mut self, ui: &Ui, response: &Response, elapsed: f64) -> bool {
        let (drag, height) = (response.drag_delta(), response.rect.height());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            self.rig.turn(drag, height);
        } else if response.dragged() {
            self.rig.pan(drag, height);
        }
        if response.hovered() {
            let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp());
            self.rig.zoom(zoom.into());
        }
        let typing = ui.ctx().text_edit_focused();
        let held = |key| f64::from(!typing && ui.input(|input| input.key_down(key) && !input.modifiers.command));
        let heading = DVec3::new(held(Key::D) - held(Key::A), held(Key::E) - held(Key::Q), held(Key::W) - held(Key::S));
        self.rig.fly(heading * elapsed * if ui.input(|input| input.modifiers.shift) { 2.5 } else { 0.6 });
        heading != DVec3::ZERO
    }

    /// Captures and loads a frame, if the simulation or the view has changed.
    pub fn update(&mut self, simulation: &mut Simulation, changed: bool) {
        self.rig.ground = Ground::of(&simulation.world);
        let scripted = &simulation.world.scene().camera;
        if self.scripted.replace(scripted.clone()).as_ref() != Some(scripted) {
            self.reset_camera(simulation);
        }
        self.rig.shake(&simulation.world, simulation.fraction);
        let shot = self.shot();
        if !changed && self.captured == Some(shot) {
            return;
        }
        simulation.capture.read(&simulation.world, &shot, Some(Instant::now() + CAPTURE_BUDGET), &mut self.frame);
        self.renderer.load(&self.frame);
        (self.captured, self.drawn) = (self.frame.is_complete().then_some(shot), None);
        self.fraction = simulation.fraction;
    }

    /// Has the simulation heard from the camera, if the sound is on. It plays at `speed` times real time.
    pub fn place_listener(&self, simulation: &mut Simulation, speed: f64) {
        let (earlier, queue) = (simulation.listener.take(), self.speaker.as_ref().map(|it| it.queue.clone()));
        simulation.listener = queue.map(|queue| Listener::moved(earlier, queue, self.rig.camera(), speed));
    }

    /// Whether the renderer has all that the view needs.
    pub fn is_complete(&self) -> bool {
        self.captured == Some(self.shot())
    }

    pub fn paint(&mut self, ui: &Ui, rect: Rect) {
        let shot = self.shot();
        if self.drawn.replace(shot) != Some(shot) {
            let picture = self.renderer.draw(&shot, self.fraction);
            let (mut textures, device, filter) =
                (self.state.renderer.write(), &self.gpu.device, wgpu::FilterMode::Linear);
            match self.texture {
                Some(texture) => textures.update_egui_texture_from_wgpu_texture(device, picture, filter, texture),
                None => self.texture = Some(textures.register_native_texture(device, picture, filter)),
            }
        }
        if let Some(texture) = self.texture {
            ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}
