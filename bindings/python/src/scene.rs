//! `tornado_sim.Scene`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping};
use tornado_sim as sim;

use crate::convert::{OrRaise, toml_of};

/// The contents of files, by their paths.
type Contents = BTreeMap<PathBuf, Py<PyBytes>>;

#[pyclass(module = "tornado_sim")]
pub struct Scene {
    pub scene: sim::Scene,
    /// Those that came with it in a pickle.
    carried: Contents,
}

impl Scene {
    pub fn new(scene: sim::Scene) -> Self {
        Self { scene, carried: Contents::new() }
    }

    pub fn files(&self, py: Python<'_>) -> sim::Files {
        let mut files = sim::Files::default();
        self.carried.iter().for_each(|(path, bytes)| files.insert(path, bytes.as_bytes(py)));
        files
    }

    fn contents(&self, py: Python<'_>) -> PyResult<Contents> {
        let read = |path: PathBuf| {
            let bytes = match self.carried.get(&path) {
                Some(bytes) => bytes.clone_ref(py),
                None => py.import("pathlib")?.call_method1("Path", (&path,))?.call_method0("read_bytes")?.extract()?,
            };
            Ok((path, bytes))
        };
        self.scene.files().into_iter().map(read).collect()
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn from_dict(keys: &Bound<'_, PyAny>) -> PyResult<Self> {
        let toml::Value::Table(table) = toml_of(keys)? else {
            return Err(PyTypeError::new_err("Scene takes a dictionary. For a name or a file, call Scene.open"));
        };
        Self::from_toml(&table.to_string())
    }

    #[staticmethod]
    fn open(name: PathBuf) -> PyResult<Self> {
        sim::Scene::open(name).map(Self::new).or_raise()
    }

    #[staticmethod]
    fn from_toml(text: &str) -> PyResult<Self> {
        sim::Scene::from_toml(text).map(Self::new).or_raise()
    }

    fn to_toml(&self) -> PyResult<String> {
        self.scene.to_toml().or_raise()
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("tomllib")?.call_method1("loads", (self.to_toml()?,))
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.scene.seed
    }

    fn set(&mut self, key: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.scene.set(key, &toml_of(value)?.to_string()).or_raise()
    }

    fn changed(&self, py: Python<'_>, changes: &Bound<'_, PyMapping>) -> PyResult<Self> {
        let changes = changes.items()?.extract::<Vec<(String, Bound<'_, PyAny>)>>()?;
        let values = changes.iter().map(|(_, value)| Ok(toml_of(value)?.to_string())).collect::<PyResult<Vec<_>>>()?;
        let mut scene = self.scene.clone();
        scene
            .set_all(&Vec::from_iter(changes.iter().zip(&values).map(|((key, _), value)| (&**key, &**value))))
            .or_raise()?;
        Ok(Self {
            scene,
            carried: self.carried.iter().map(|(path, bytes)| (path.clone(), bytes.clone_ref(py))).collect(),
        })
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.scene == other.scene
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,), Contents)> {
        Ok((py.get_type::<Self>().getattr("from_toml")?, (self.to_toml()?,), self.contents(py)?))
    }

    fn __setstate__(&mut self, carried: Contents) {
        self.carried = carried;
    }
}
