//! The columns that the two tables may have, and the units that their numbers may come in.

/// The furthest that a point may lie from zero along any axis, in metres.
const MAX_COORDINATE: f64 = 1e7;

pub(super) const POINTS: &[Column] = &[
    Column::new("id", Content::Id).required().also(&["pointid", "nodeid", "point", "node", "joint", "name", "no"]),
    Column::new("x", COORDINATE).required(),
    Column::new("y", COORDINATE).required(),
    Column::new("z", COORDINATE).required(),
    Column::new("anchored", Content::Text).required().also(&["anchor", "isanchored", "fixed", "pinned"]),
    Column::new("mass", Content::Amount(MASS, [0.0, 1e12])),
    Column::new("fx", LOAD),
    Column::new("fy", LOAD),
    Column::new("fz", LOAD),
];

pub(super) const BARS: &[Column] = &[
    Column::new("id", Content::Id).also(&["barid", "memberid", "bar", "member", "name", "no"]),
    Column::new("a", Content::Id).required().also(&["pointa", "nodea", "from", "start"]),
    Column::new("b", Content::Id).required().also(&["pointb", "nodeb", "to", "end"]),
    Column::new("rest_length", Content::Amount(LENGTH, [1e-6, MAX_COORDINATE])).also(&["rest"]),
    Column::new("thickness", Content::Amount(LENGTH, [1e-6, 1e3])),
    Column::new("material", Content::Text),
    Column::new("area", Content::Amount(AREA, [1e-12, 1e6])),
    Column::new("modulus", Content::Amount(PRESSURE, [1.0, 1e15])),
    Column::new("strength", Content::Amount(FORCE, [1e-6, 1e30])),
];

const COORDINATE: Content = Content::Amount(LENGTH, [-MAX_COORDINATE, MAX_COORDINATE]);
const LOAD: Content = Content::Amount(FORCE, [-1e15, 1e15]);

const LENGTH: Units = Units(&[("m", 1.0), ("mm", 1e-3), ("cm", 1e-2), ("km", 1e3), ("in", 0.0254), ("ft", 0.3048)]);
const AREA: Units = Units(&[("m2", 1.0), ("mm2", 1e-6), ("cm2", 1e-4), ("in2", 0.00064516)]);
const MASS: Units = Units(&[("kg", 1.0), ("g", 1e-3), ("t", 1e3), ("lb", 0.45359237)]);
const FORCE: Units = Units(&[("N", 1.0), ("kN", 1e3), ("MN", 1e6), ("lbf", POUND_FORCE), ("kip", 1e3 * POUND_FORCE)]);
const PRESSURE: Units =
    Units(&[("Pa", 1.0), ("kPa", 1e3), ("MPa", 1e6), ("GPa", 1e9), ("psi", PSI), ("ksi", 1e3 * PSI)]);
const POUND_FORCE: f64 = 4.4482216152605;
const PSI: f64 = POUND_FORCE / 0.00064516;

pub(super) struct Column {
    pub name: &'static str,
    pub content: Content,
    pub required: bool,
    /// Other headings that mean this column, likeliest first, in lower case and without punctuation.
    pub aliases: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// A number or a name that stands for a row.
    Id,
    Text,
    /// A number, and the least and the most that it may be in SI units.
    Amount(Units, [f64; 2]),
}

impl Column {
    const fn new(name: &'static str, content: Content) -> Self {
        Self { name, content, required: false, aliases: &[] }
    }

    const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

/// The symbols of one quantity's units, each with its size in the SI unit, which comes first.
#[derive(Clone, Copy)]
pub(super) struct Units(&'static [(&'static str, f64)]);

impl Units {
    pub fn si(self) -> &'static str {
        self.0[0].0
    }

    pub fn symbols(self) -> String {
        self.0.iter().map(|&(symbol, _)| symbol).collect::<Vec<_>>().join(", ")
    }

    /// The size of a unit in the SI unit. Letter case is ignored, since whole tables get typed in capitals.
    pub fn size_of(self, written: &str) -> Option<f64> {
        let plain = written.to_lowercase().replace('²', "2").replace(['^', ' ', '.'], "");
        let symbol = match plain.as_str() {
            "metre" | "metres" | "meter" | "meters" => "m",
            "inch" | "inches" => "in",
            "foot" | "feet" => "ft",
            other => other,
        };
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(symbol)).map(|&(_, size)| size)
    }
}
