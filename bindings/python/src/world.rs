//! `tornado_sim.World`.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::Value;
use tornado_export::buildings::Row;
use tornado_export::{tables, words};
use tornado_render::Capture;
use tornado_sim::{self as sim, Piece};

use crate::convert::{OrRaise, array, columns, places, texts, toml_of};
use crate::picture::{self, Picture};
use crate::scene::Scene;

/// Ctrl-C is looked for about so often. Ticks are run so many at a time, after which the track is noted for pictures.
const PATIENCE: Duration = Duration::from_millis(50);
const SLICE_TICKS: u64 = 5;

type Columns<'py> = PyResult<Bound<'py, PyDict>>;

#[pyclass(module = "tornado_sim")]
pub struct World {
    world: sim::World,
    capture: Capture,
    /// Those of the last call that ran ticks.
    breaks: Vec<sim::Break>,
}

impl World {
    fn of(world: sim::World) -> Self {
        Self { world, capture: Capture::default(), breaks: Vec::new() }
    }

    /// Runs so many ticks without the interpreter's lock, and calls `note` after each `slice` of them.
    fn run_noting(
        &mut self,
        py: Python<'_>,
        ticks: u64,
        slice: u64,
        mut note: impl FnMut(&sim::World) + Send,
    ) -> PyResult<()> {
        let (Self { world, capture, breaks }, mut left) = (self, ticks);
        breaks.clear();
        while left > 0 {
            py.detach(|| {
                let started = Instant::now();
                while left > 0 && started.elapsed() < PATIENCE {
                    world.run(slice.min(left));
                    left = left.saturating_sub(slice);
                    breaks.extend(world.breaks());
                    capture.record_scar(world);
                    note(world);
                }
            });
            py.check_signals()?;
        }
        Ok(())
    }
}

fn options(threads: Option<usize>) -> sim::Options {
    let mut options = sim::Options::default();
    options.threads = threads;
    options
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (scene, *, threads = None))]
    fn new(py: Python<'_>, scene: &Scene, threads: Option<usize>) -> PyResult<Self> {
        let (mut options, own) = (options(threads), &scene.scene);
        options.files = scene.files(py);
        py.detach(|| sim::World::with_options(own, &options)).map(Self::of).or_raise()
    }

    #[staticmethod]
    #[pyo3(signature = (snapshot, *, threads = None))]
    fn from_snapshot(py: Python<'_>, snapshot: &[u8], threads: Option<usize>) -> PyResult<Self> {
        py.detach(|| sim::World::from_snapshot(snapshot, &options(threads))).map(Self::of).or_raise()
    }

    fn snapshot<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.world.snapshot()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        Ok((py.get_type::<Self>().getattr("from_snapshot")?, (self.snapshot(py),)))
    }

    #[getter]
    fn ticks(&self) -> u64 {
        self.world.ticks()
    }

    #[getter]
    fn seconds(&self) -> f64 {
        self.world.seconds()
    }

    #[getter]
    fn hash(&self, py: Python<'_>) -> String {
        words::hash(py.detach(|| self.world.hash()))
    }

    #[getter]
    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        [py.detach(|| self.world.survey().warnings), self._notices()].concat()
    }

    fn _notices(&self) -> Vec<String> {
        self.world.notices().iter().map(ToString::to_string).collect()
    }

    fn run(&mut self, py: Python<'_>, ticks: u64) -> PyResult<()> {
        self.run_noting(py, ticks, SLICE_TICKS, |_| ())
    }

    fn watch<'py>(&mut self, py: Python<'py>, name: &str, ticks: u64) -> Columns<'py> {
        let (meter, mut rows) = (self.world.meter(name).or_raise()?, Vec::new());
        self.run_noting(py, ticks, 1, |world| rows.push((world.seconds(), world.read_meter(&meter))))?;
        let column = |value: fn(&sim::MeterReading) -> Option<f32>| {
            array(py, rows.iter().map(|(_, it)| value(it).unwrap_or(f32::NAN)), &[])
        };
        let strength = |it: &sim::MeterReading| {
            it.strength.map(|[pull, push]| if it.force < 0.0 && it.weight.is_none() { -push } else { pull })
        };
        columns(
            py,
            [
                ("seconds", array(py, rows.iter().map(|row| row.0), &[])?),
                ("force", column(|it| Some(it.force))?),
                ("strength", column(strength)?),
                ("weight", column(|it| it.weight)?),
                ("load", column(|it| Some(it.load))?),
                ("wind_speed", column(|it| Some(it.wind_speed))?),
            ],
        )
    }

    fn set(&mut self, key: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.world.set(key, &toml_of(value)?.to_string()).or_raise()
    }

    fn steer_tornado(&mut self, index: usize, x: f64, z: f64, speed: f64) -> PyResult<()> {
        self.world.steer_tornado(index, [x, z], speed).or_raise()
    }

    fn cut(&mut self, bar: u32) -> PyResult<()> {
        self.world.cut(bar).map(drop).or_raise()
    }

    fn take(&self) -> PyResult<Scene> {
        self.world.take().map(Scene::new).or_raise()
    }

    fn bars<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let bars = py.detach(|| Vec::from_iter(self.world.bars().map(|it| (it.id, it.ends, it.force, it.load))));
        columns(
            py,
            [
                ("id", array(py, bars.iter().map(|it| i64::from(it.0)), &[])?),
                ("name", texts(py, bars.iter().map(|it| self.world.bar_name(it.0)))?),
                ("ends", array(py, bars.iter().flat_map(|it| it.1).flatten(), &[2, 3])?),
                ("force", array(py, bars.iter().map(|it| it.2.unwrap_or(f32::NAN)), &[])?),
                ("load", array(py, bars.iter().map(|it| it.3), &[])?),
            ],
        )
    }

    fn poses<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let mut feed = sim::Feed::default();
        py.detach(|| feed.update(&self.world, 1.0, [0.0; 3])).or_raise()?;
        let (mut items, mut poses) = (feed.added().to_vec(), feed.poses().to_vec());
        items.sort_by_key(|it| it.id);
        poses.sort_by_key(|it| it.id);
        let identities = Vec::from_iter(items.iter().map(|item| match item.piece {
            Piece::Bar(id) => ("bar", id.into()),
            Piece::Fragment(fragment) => ("fragment", fragment.bar().into()),
            Piece::Body(id) => ("body", id as i64),
            Piece::Cube(index) => ("cube", index.into()),
            _ => ("other", -1),
        }));
        columns(
            py,
            [
                ("kind", texts(py, identities.iter().map(|it| Some(it.0)))?),
                ("id", array(py, identities.iter().map(|it| it.1), &[])?),
                ("position", array(py, poses.iter().flat_map(|it| it.position), &[3])?),
                ("rotation", array(py, poses.iter().flat_map(|it| it.rotation), &[4])?),
                ("scale", array(py, poses.iter().flat_map(|it| it.scale), &[3])?),
            ],
        )
    }

    fn wind<'py>(&self, py: Python<'py>, at: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (places, shape) = places(at)?;
        let mut velocities = vec![[0.0; 3]; places.len()];
        py.detach(|| self.world.wind_velocity_at(&places, &mut velocities)).or_raise()?;
        array(py, velocities.into_flattened(), &[])?.call_method1("reshape", (shape,))
    }

    fn breaks<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let (all, axis) = (&self.breaks, |axis: usize| array(py, self.breaks.iter().map(|it| it.position[axis]), &[]));
        columns(
            py,
            [
                ("tick", array(py, all.iter().map(|it| it.tick as i64), &[])?),
                ("bar", array(py, all.iter().map(|it| i64::from(it.bar)), &[])?),
                ("x", axis(0)?),
                ("y", axis(1)?),
                ("z", axis(2)?),
                ("name", texts(py, all.iter().map(|it| self.world.bar_name(it.bar)))?),
                ("force", array(py, all.iter().map(|it| it.force), &[])?),
                ("cause", texts(py, all.iter().map(|it| Some(it.cause.to_string())))?),
            ],
        )
    }

    fn damage<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let as_object = |building| {
            let row = Row::new(building);
            let mut object = serde_json::to_value(&row).expect("a row is plain data");
            (object["credit"], object["assessed"]) = (row.credit.as_deref().into(), u8::from(row.assessed).into());
            object
        };
        let buildings = py.detach(|| self.world.damage());
        let rows = Vec::from_iter(buildings.iter().map(as_object));
        let column = |name: &'static str| {
            let cells = rows.iter().map(|row| &row[name]);
            let column = match name {
                "kind" | "state" | "id" | "name" | "use" | "credit" => texts(py, cells.map(Value::as_str)),
                "first_bar" | "hits" | "assessed" => array(py, cells.map(|it| it.as_i64().unwrap_or(0)), &[]),
                _ => array(py, cells.map(|it| it.as_f64().unwrap_or(f64::NAN)), &[]),
            };
            Ok((name, column?))
        };
        columns(py, tables::BUILDING_COLUMNS.split(',').map(column).collect::<PyResult<Vec<_>>>()?)
    }

    #[pyo3(signature = (size = [960, 540], *, colour = "natural", quality = "medium"))]
    fn picture(&self, py: Python<'_>, size: [u32; 2], colour: &str, quality: &str) -> PyResult<Picture> {
        let shot = picture::shot(size, colour, quality)?;
        py.detach(|| picture::draw(&self.world, &self.capture, shot))
    }
}
