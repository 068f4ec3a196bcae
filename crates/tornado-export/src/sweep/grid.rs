//! Every combination of the values of some keys.

use super::Variation;
use crate::Failure;

/// Combinations are numbered with the last key changing fastest. With no key there is one, which changes nothing.
pub struct Grid {
    pub variations: Vec<Variation>,
    /// The place of the one that curves run along: the first wind speed, or else the first with numbers.
    along: usize,
}

impl Grid {
    pub fn new(variations: Vec<Variation>) -> Result<Self, Failure> {
        for (place, Variation { key, .. }) in variations.iter().enumerate() {
            if key == "seed" {
                return Err(Failure::input("the seed is varied by --seeds, counting up from --seed. Vary another key"));
            } else if variations[..place].iter().any(|earlier| earlier.key == *key) {
                return Err(Failure::input(format!("`{key}` is varied twice. Give all its values to one --vary")));
            }
        }
        let numeric = || variations.iter().position(|it| it.numbers().is_some());
        let along = variations.iter().position(Variation::is_wind_speed).or_else(numeric).unwrap_or(0);
        Ok(Self { variations, along })
    }

    pub fn combinations(&self) -> u64 {
        self.variations.iter().fold(1, |count, it| count.saturating_mul(it.values.len() as u64))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.variations.iter().map(|it| &*it.key)
    }

    pub fn along(&self) -> Option<&Variation> {
        self.variations.get(self.along)
    }

    /// How many combinations there are for each value of the variation at a place, before that value changes.
    fn stride(&self, place: usize) -> usize {
        self.variations.iter().skip(place + 1).map(|it| it.values.len()).product()
    }

    fn choice(&self, combination: usize, place: usize) -> usize {
        self.variations.get(place).map_or(0, |it| combination / self.stride(place) % it.values.len())
    }

    /// Each key with its value.
    pub fn settings(&self, combination: usize) -> impl Iterator<Item = (&str, &str)> {
        self.variations
            .iter()
            .enumerate()
            .map(move |(place, it)| (&*it.key, &*it.values[self.choice(combination, place)]))
    }

    /// The first combination that has the same values for the other keys, and the place of its value along the curves.
    pub fn case_of(&self, combination: usize) -> (usize, usize) {
        let value = self.choice(combination, self.along);
        (combination - value * self.stride(self.along), value)
    }

    /// Like [`Grid::settings`], without the key that the curves run along.
    pub fn others(&self, combination: usize) -> impl Iterator<Item = (&str, &str)> {
        self.settings(combination).enumerate().filter(|&(place, _)| place != self.along).map(|(_, setting)| setting)
    }

    /// How many curves there are for each state.
    pub fn cases(&self) -> u64 {
        self.combinations() / self.along().map_or(1, |it| it.values.len() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_run_along_the_wind_whichever_key_comes_first() {
        let grid = Grid::new(["a=x,y", "tornado.0.ef=1..3", "b=7,8"].map(|it| it.parse().unwrap()).into()).unwrap();
        assert_eq!((grid.combinations(), grid.cases(), grid.case_of(11)), (12, 4, (7, 2)));
        assert_eq!(Vec::from_iter(grid.settings(8)), [("a", "y"), ("tornado.0.ef", "2"), ("b", "7")]);
        assert!(grid.others(11).eq(grid.others(7)) && grid.others(7).eq([("a", "y"), ("b", "8")]));
    }
}
