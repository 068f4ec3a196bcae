//! The viewer in a window of the desktop.

use tornado_export::Failure;

use crate::app::{Desktop, Viewer};
use crate::view::viewport::device_setup;
use crate::{Launch, display};

/// Shows the window until it is closed. Call [`check_display`](crate::check_display) first.
pub fn open(launch: Launch) -> Result<(), Failure> {
    let (report, failures) = std::sync::mpsc::channel();
    let desktop = Desktop { drops_files: !display::uses_wayland(), has_dialogs: true };
    let create: eframe::AppCreator<'_> =
        Box::new(|context| Ok(Box::new(Viewer::in_window(context, launch, desktop, report)?)));
    eframe::run_native("tornado", window_options(), create).map_err(explain)?;
    failures.try_recv().map_or(Ok(()), Err)
}

fn window_options() -> eframe::NativeOptions {
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Tornado")
            .with_app_id("tornado")
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([480.0, 320.0]),
        dithering: false,
        event_loop_builder: Some(Box::new(display::choose_backend)),
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = device_setup();
    options
}

fn explain(error: eframe::Error) -> Failure {
    use egui_wgpu::WgpuError::{CreateSurfaceError, RequestAdapterError};
    match error {
        eframe::Error::Wgpu(RequestAdapterError(_) | CreateSurfaceError(_)) => tornado_render::Error::NoAdapter.into(),
        eframe::Error::WinitEventLoop(_) => display::unreachable(),
        other => Failure::other(format!("cannot open the window: {other}\n`tornado run` needs no window.")),
    }
}

impl Viewer {
    pub(crate) fn in_window(
        context: &eframe::CreationContext<'_>,
        launch: Launch,
        desktop: Desktop,
        report: std::sync::mpsc::Sender<Failure>,
    ) -> Result<Self, Failure> {
        let state = context.wgpu_render_state.as_ref().ok_or(tornado_render::Error::NoAdapter)?;
        Self::new(&context.egui_ctx, state, launch, desktop, report)
    }
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
