//! Values on their way to and from Python.

use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyDict, PyFloat, PyInt, PyMapping, PyString};
use tornado_sim::ErrorKind;

/// A scene's tables go no deeper, and a list that holds itself has no end.
const DEEPEST: u8 = 16;

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for tornado_sim::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Input => PyValueError::new_err(error.to_string()),
            _ => PyRuntimeError::new_err(error.to_string()),
        })
    }
}

/// A number that NumPy has a type for.
pub trait Number: bytemuck::Pod {
    const DTYPE: &str;
}

macro_rules! numbers {
    ($($number:ty => $dtype:literal),*) => { $(impl Number for $number { const DTYPE: &str = $dtype; })* };
}
numbers!(u8 => "uint8", i64 => "int64", f32 => "float32", f64 => "float64");

/// An array of its own, with a row of this shape for every so many numbers.
pub fn array<'py, T: Number>(
    py: Python<'py>,
    numbers: impl IntoIterator<Item = T>,
    row: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    let numbers = Vec::from_iter(numbers);
    let shape = [&[numbers.len() / row.iter().product::<usize>()], row].concat();
    let bytes = PyByteArray::new(py, bytemuck::cast_slice(&numbers));
    py.import("numpy")?.call_method1("frombuffer", (bytes, T::DTYPE))?.call_method1("reshape", (shape,))
}

/// An array of Python's own strings, any of which may be `None`.
pub fn texts<'py, T: AsRef<str>>(
    py: Python<'py>,
    texts: impl IntoIterator<Item = Option<T>>,
) -> PyResult<Bound<'py, PyAny>> {
    let texts = Vec::from_iter(texts.into_iter().map(|text| text.map(|text| PyString::intern(py, text.as_ref()))));
    py.import("numpy")?.call_method1("array", (texts, "object"))
}

pub fn columns<'py>(
    py: Python<'py>,
    columns: impl IntoIterator<Item = (&'static str, Bound<'py, PyAny>)>,
) -> PyResult<Bound<'py, PyDict>> {
    pyo3::types::IntoPyDict::into_py_dict(columns, py)
}

/// Anything that NumPy takes for an array whose last axis is x, y and z, and its shape.
pub fn places<'py>(given: &Bound<'py, PyAny>) -> PyResult<(Vec<[f64; 3]>, Vec<usize>)> {
    let array = given.py().import("numpy")?.call_method1("asarray", (given, "float64"))?;
    let shape: Vec<usize> = array.getattr("shape")?.extract()?;
    if shape.last() != Some(&3) {
        return Err(PyValueError::new_err(format!(
            "places need x, y and z along their last axis, and have the shape {shape:?}"
        )));
    }
    let bytes = array.call_method0("tobytes")?;
    Ok((bytes.extract::<&[u8]>()?.chunks(size_of::<[f64; 3]>()).map(bytemuck::pod_read_unaligned).collect(), shape))
}

pub fn toml_of(value: &Bound<'_, PyAny>) -> PyResult<toml::Value> {
    toml_within(value, DEEPEST)
}

fn toml_within(value: &Bound<'_, PyAny>, depth: u8) -> PyResult<toml::Value> {
    let depth =
        depth.checked_sub(1).ok_or_else(|| PyValueError::new_err("this value is nested too deeply for a scene"))?;
    Ok(match value {
        _ if value.is_instance_of::<PyBool>() => value.extract::<bool>()?.into(),
        _ if value.is_instance_of::<PyInt>() => value.extract::<i64>()?.into(),
        _ if value.is_instance_of::<PyFloat>() => value.extract::<f64>()?.into(),
        _ if value.is_instance_of::<PyString>() => value.extract::<String>()?.into(),
        _ if value.hasattr("__fspath__")? => toml_within(&value.call_method0("__fspath__")?, depth)?,
        _ if value.hasattr("tolist")? => toml_within(&value.call_method0("tolist")?, depth)?,
        _ if let Ok(table) = value.cast::<PyMapping>() => {
            let items = table.items()?.extract::<Vec<(String, Bound<'_, PyAny>)>>()?;
            let given = items.into_iter().filter(|(_, value)| !value.is_none());
            toml::Value::Table(
                given.map(|(key, value)| Ok((key, toml_within(&value, depth)?))).collect::<PyResult<_>>()?,
            )
        }
        _ if value.len().is_ok() => {
            toml::Value::Array(value.try_iter()?.map(|item| toml_within(&item?, depth)).collect::<PyResult<_>>()?)
        }
        _ => return Err(PyTypeError::new_err(format!("a scene cannot hold {}", value.repr()?))),
    })
}
