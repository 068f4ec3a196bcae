//! `tornado_sim.Picture`, and drawing one.

use std::path::PathBuf;
use std::sync::OnceLock;

use clap::ValueEnum;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use tornado_export::film;
use tornado_render::{Camera, Capture, Error, Frame, Gpu, Look, Renderer, Shot};
use tornado_sim::World;

use crate::convert::array;

#[pyclass(module = "tornado_sim", frozen)]
pub struct Picture(tornado_render::Picture);

#[pymethods]
impl Picture {
    #[getter]
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        array(py, self.0.rgba.iter().copied(), &[self.0.size[0] as usize, 4])
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        film::save_png(&self.0, &path).map_err(|failure| PyOSError::new_err(failure.to_string()))
    }

    fn _repr_png_(&self) -> PyResult<Vec<u8>> {
        let mut png = Vec::new();
        film::write_png(&self.0, &mut png)?;
        Ok(png)
    }
}

pub fn shot(size: [u32; 2], colour: &str, quality: &str) -> PyResult<Shot> {
    Ok(Shot {
        size,
        look: Look { colouring: choose(colour)?, quality: choose(quality)?, ..Look::default() },
        ..Shot::default()
    })
}

fn choose<T: ValueEnum>(word: &str) -> PyResult<T> {
    T::from_str(word, true).map_err(|_| {
        let names = Vec::from_iter(
            T::value_variants().iter().filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned())),
        );
        PyValueError::new_err(format!("`{word}` is none of {}", names.join(", ")))
    })
}

/// `scar` has the tornadoes' track so far.
pub fn draw(world: &World, scar: &Capture, shot: Shot) -> PyResult<Picture> {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    let (shot, mut frame) = (Shot { camera: Camera::of(world, 1.0), ..shot }, Frame::default());
    scar.afresh().read(world, &shot, None, &mut frame);
    let gpu = GPU.get().cloned().map_or_else(Gpu::headless, Ok).map(|gpu| GPU.get_or_init(|| gpu));
    let mut picture =
        gpu.and_then(|gpu| Renderer::new(gpu, &shot)?.picture(&frame, 1.0)).map_err(|error| match error {
            Error::Size { .. } => PyValueError::new_err(error.to_string()),
            _ => PyRuntimeError::new_err(error.to_string()),
        })?;
    frame.legend().inspect(|legend| _ = film::stamp_legend(legend, &mut picture));
    world.credit().inspect(|credit| film::stamp_credit(credit, &mut picture));
    Ok(Picture(picture))
}
