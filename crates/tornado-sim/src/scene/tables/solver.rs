//! The `[solver]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How bars move and break.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Solver {
    /// The method.
    pub kind: SolverKind,
    /// Under `verlet`, the share of a point's velocity that is lost in each tick.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 0.1]))]
    pub damping: f64,
    /// Under `verlet`, the share of its sliding speed that a point loses when it hits the ground. Under `physical`, the
    /// ground's coefficient of friction.
    #[schemars(range(min = 0, max = 1), extend("x-usual" = [0, 1]))]
    pub friction: f64,
    /// Under `verlet`, a bar that is this much longer or shorter than at rest splits off its joint.
    #[schemars(range(min = 0.0001, max = 1e9), extend("x-unit" = "m", "x-usual" = [0.05, 2]))]
    pub break_stretch: f64,
    /// Whether an overloaded bar that cannot split elsewhere may leave its anchor. Under `physical` it always may.
    pub uproot: bool,
    /// How many small steps the `physical` solver takes in a tick. In version 2 an island whose bars need more takes
    /// more, from 20 to 250. In version 1 all take this number, and at least 5; zero there chooses one for the scene.
    #[schemars(range(max = 2000))]
    pub substeps: u32,
    /// Under `physical`, whether what comes loose is rigid debris that hits things, and bodies hit buildings. By default
    /// it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub contacts: Option<bool>,
    /// Whether the debris in a storm has all of its contacts solved, as in calm air. That takes 10 to 25 times as long.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub exact_debris: Option<bool>,
    /// While a storm has more than so many pieces on the move, those that touch the ground lodge there, and
    /// the wind lifts no more. That is faster, but leaves wreckage on the slabs. By default there is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 100), extend("x-since" = 2))]
    pub max_debris: Option<u32>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            kind: SolverKind::Verlet,
            damping: 0.012,
            friction: 0.4,
            break_stretch: 0.55,
            uproot: false,
            substeps: 0,
            contacts: None,
            exact_debris: None,
            max_debris: None,
        }
    }
}

/// The method by which bars are moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SolverKind {
    /// Points of equal mass, and bars that are pulled back to their length once a tick.
    Verlet,
    /// Real masses, stiffnesses and strengths, with forces in newtons.
    Physical,
}
