//! The scenes that ship inside the library.

use super::Scene;

/// A scene that ships inside the library.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuiltIn {
    /// The name that [`Scene::open`] takes.
    pub name: &'static str,
    /// What it shows, in a line.
    pub about: &'static str,
    /// Its TOML, with comments.
    pub text: &'static str,
}

macro_rules! built_in {
    ($name:literal, $about:literal) => {
        BuiltIn { name: $name, about: $about, text: include_str!(concat!("../../scenes/", $name, ".toml")) }
    };
}

impl Scene {
    /// The scenes that ship inside the library.
    pub fn built_ins() -> &'static [BuiltIn] {
        &[
            built_in!("town", "A tornado walks a figure of eight through 35 towers and their litter"),
            built_in!("arena", "A vortex carries rigid bodies up a spiral; click a white square for more"),
            built_in!("mixed", "Both kinds of tornado, among towers and rigid bodies"),
            built_in!("hills", "Towers, boulders and a walled yard in a valley, on uneven ground"),
            built_in!("city", "A tornado cuts across a million bars, which sleep until it comes"),
            built_in!("suburb", "An EF3 tornado crosses streets of houses, trees, cars and poles, in real units"),
            built_in!(
                "riverside",
                "An EF3 tornado crosses an invented town, which is built from a map as yours would be"
            ),
            built_in!("farm", "A tornado touches down, crosses a farm and ends as a rope"),
            built_in!("trailer-park", "An EF2 tornado slides and rolls mobile homes"),
            built_in!("house", "One timber house beside a passing tornado, to try roof joints and wind speeds on"),
            built_in!("cottage", "A tornado passes one cottage, for the lesson on why a roof comes off"),
            built_in!("pylon", "A tornado passes one steel tower, for the lesson on bracing"),
            built_in!("twins", "Two tornadoes chew through one braced block"),
        ]
    }
}
