//! Values and names as USD's text has them.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, Write};

pub const BINDS: &str = r#"(prepend apiSchemas = ["MaterialBindingAPI"])"#;

/// Makes users' names into those of prims, none of which is like another.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn besides(taken: impl IntoIterator<Item = String>) -> Self {
        Self(taken.into_iter().collect())
    }

    pub fn add(&mut self, name: &str) -> String {
        let mut plain: String = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        if !plain.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            plain.insert(0, '_');
        }
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        [plain.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()))
            .expect("the numbers never end")
    }
}

/// The metadata that gives a prim its user's name, whatever that holds.
pub fn display_name(name: &str) -> String {
    format!("(displayName = {})", quoted(name))
}

pub fn quoted(text: &str) -> String {
    let text: String = text.chars().filter(|letter| !letter.is_control()).collect();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn write_triangles(
    out: &mut impl Write,
    indent: &str,
    corners: impl ExactSizeIterator<Item = usize> + Clone,
) -> io::Result<()> {
    writeln!(out, "{indent}uniform token subdivisionScheme = \"none\"")?;
    writeln!(out, "{indent}int[] faceVertexCounts = {}", List(std::iter::repeat_n(3, corners.len() / 3)))?;
    writeln!(out, "{indent}int[] faceVertexIndices = {}", List(corners))
}

pub fn real_first([x, y, z, w]: [f32; 4]) -> Tuple<4> {
    Tuple([w, x, y, z], 4)
}

/// Shows as `[a,b,c]`.
pub struct List<I>(pub I);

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
pub struct Tuple<const N: usize>(pub [f32; N], pub i32);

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
