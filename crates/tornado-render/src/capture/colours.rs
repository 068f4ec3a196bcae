//! The colour of each bar of a chunk, where that takes more than the bar to tell.

use std::collections::HashMap;
use std::ops::Range;

use tornado_sim::{Bar, Chunk, Load, World};

use crate::view::palette::{self, Colouring, Materials, Rgb};

/// Damage is assessed once in so many ticks.
const ASSESSMENT_TICKS: u64 = 5;

/// The degrees of damage of a world's buildings.
#[derive(Default)]
pub(super) struct Degrees {
    /// Changes whenever they are assessed.
    pub period: Option<u64>,
    /// Each with its bars, in the order of those.
    all: Vec<(Range<u32>, Option<u8>)>,
}

impl Degrees {
    pub fn follow(&mut self, world: &World, colouring: Colouring) {
        let period = (colouring == Colouring::Damage).then(|| world.ticks() / ASSESSMENT_TICKS);
        if std::mem::replace(&mut self.period, period) != period && period.is_some() {
            self.all = world.damage().into_iter().map(|it| (it.bars, it.degree)).collect();
        }
    }

    fn of(&self, bar: u32) -> Option<u8> {
        self.all.get(self.all.partition_point(|it| it.0.end <= bar)).filter(|it| it.0.contains(&bar))?.1
    }
}

pub(super) struct Colours<'a> {
    colouring: Colouring,
    materials: &'a Materials,
    degrees: &'a Degrees,
    loads: HashMap<u32, Load>,
}

impl<'a> Colours<'a> {
    pub fn new(chunk: Chunk<'_>, colouring: Colouring, materials: &'a Materials, degrees: &'a Degrees) -> Self {
        let loads = if colouring.shows_loads() { chunk.loads() } else { Vec::new() };
        Self { colouring, materials, degrees, loads: loads.into_iter().map(|load| (load.bar, load)).collect() }
    }

    pub fn of(&self, bar: &Bar) -> Rgb {
        let load = || self.loads.get(&bar.id);
        let colour = match self.colouring {
            Colouring::Load => load().map(|it| palette::on_scale(it.share)),
            Colouring::Pressure => load().and_then(|it| it.pressure).map(palette::of_pressure),
            Colouring::Uplift => load().and_then(|it| it.uplift).map(palette::of_uplift),
            Colouring::Damage => self.degrees.of(bar.id).map(|degree| palette::of_degree(degree.into())),
            _ => None,
        };
        colour.unwrap_or_else(|| self.colouring.of(bar, self.materials))
    }
}
