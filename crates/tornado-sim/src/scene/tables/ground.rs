//! The `[ground]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{path::PathBuf, sync::Arc};

/// The most heights along each side of a list.
const MOST_LISTED: usize = 2049;

/// Uneven ground: a grid of heights, whose edges carry on outward for ever.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Ground {
    /// A greyscale PNG of 8 or 16 bits, with a pixel for each height. Its top left corner has the least x and z.
    /// Or a GeoTIFF of heights, which has its own place and `range`, and by default lies under the maps.
    pub image: Option<PathBuf>,
    /// The heights of the image's black and white.
    #[schemars(inner(range(min = -5000, max = 5000)), extend("x-unit" = "m"))]
    pub range: [f64; 2],
    /// In place of an image: rows of heights from the least z up, each from the least x up.
    #[schemars(with = "Vec<Row>", length(max = MOST_LISTED), extend("x-unit" = "m"))]
    pub heights: Arc<[Vec<f64>]>,
    /// The grid's middle.
    #[schemars(extend("x-unit" = "m"))]
    pub centre: [f64; 2],
    /// From its first height to its last, along x and z.
    #[schemars(inner(range(min = 1, max = 1e6)), extend("x-unit" = "m"))]
    pub size: [f64; 2],
    /// Whether the heights of structures, walls and bodies are measured from the ground under them, or else from y = 0.
    pub lifts: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only gives the schema its limits")]
struct Row(#[schemars(length(min = 2, max = MOST_LISTED), inner(range(min = -5000, max = 5000)))] Vec<f64>);

impl Default for Ground {
    fn default() -> Self {
        let heights = Arc::default();
        Self { image: None, range: [0.0, 20.0], heights, centre: [0.0; 2], size: [200.0; 2], lifts: true }
    }
}

impl Ground {
    /// Ground of this size, with these rows of [`Ground::heights`].
    pub fn from_heights(rows: Vec<Vec<f64>>, size: [f64; 2]) -> Self {
        Self { heights: rows.into(), size, ..Self::default() }
    }

    /// Ground of this size, from a greyscale PNG whose black and white stand for the heights in `range`.
    pub fn from_image(file: impl Into<PathBuf>, size: [f64; 2], range: [f64; 2]) -> Self {
        Self { image: Some(file.into()), size, range, ..Self::default() }
    }

    pub(crate) fn is_geotiff(&self) -> bool {
        let extension = self.image.as_ref().and_then(|image| image.extension());
        extension.is_some_and(|own| ["tif", "tiff"].iter().any(|it| own.eq_ignore_ascii_case(it)))
    }

    /// The key at fault and the cause, if this describes no ground.
    pub(in crate::scene) fn fault(&self) -> Option<(String, String)> {
        let whole = |cause: &str| Some(("ground".into(), cause.into()));
        match (&self.image, &*self.heights) {
            (Some(_), []) => None,
            (Some(_), _) => whole("it has both `image` and `heights`; keep one"),
            (None, []) => whole("it has no heights; add `image = \"file.png\"` or `heights = [[0, 1], [2, 0]]`"),
            (None, [_]) => Some(("ground.heights".into(), "there is only one row; give at least two".into())),
            (None, rows @ [first, ..]) => rows.iter().position(|row| row.len() != first.len()).map(|index| {
                let (found, wanted) = (rows[index].len(), first.len());
                let cause = format!("this row has {found} heights, and the first has {wanted}; make them equal");
                (format!("ground.heights.{index}"), cause)
            }),
        }
    }
}
