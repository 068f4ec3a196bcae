//! Each building's chance of each degree of damage, over many seeds.

use std::io::{self, Write};

use serde_json::{Value, json};
use tornado_sim::BuildingDamage;

use super::Outcome;
use crate::buildings::Row;
use crate::compare::DEGREES;
use crate::{Failure, geojson, tables};

#[derive(Default)]
pub struct Chances {
    runs: u32,
    /// Each as the first run left it.
    buildings: Vec<(BuildingDamage, Tally)>,
}

#[derive(Default)]
struct Tally {
    degrees: [u32; DEGREES],
    sum_of_gusts: f64,
}

impl Chances {
    pub fn add(&mut self, outcome: &Outcome) -> Result<(), Failure> {
        if self.runs == 0 {
            self.buildings = outcome.buildings.iter().map(|it| (it.clone(), Tally::default())).collect();
        }
        let is_same =
            |(own, other): (&(BuildingDamage, _), &BuildingDamage)| (own.0.kind, &own.0.id) == (other.kind, &other.id);
        if self.buildings.len() != outcome.buildings.len()
            || !self.buildings.iter().zip(&outcome.buildings).all(is_same)
        {
            return Err(Failure::input(
                "this scene has other buildings under each seed. --chances needs a map, or listed ones",
            ));
        }
        self.runs += 1;
        for ((_, tally), building) in self.buildings.iter_mut().zip(&outcome.buildings) {
            building.degree.into_iter().for_each(|degree| tally.degrees[usize::from(degree).min(DEGREES - 1)] += 1);
            tally.sum_of_gusts += f64::from(building.peak_gust.unwrap_or(0.0));
        }
        Ok(())
    }

    /// What has no degrees, such as a car, has no chances.
    fn row(&self, building: &BuildingDamage, tally: &Tally) -> Value {
        let Row { id, kind, purpose, x, z, lat, lon, name, .. } = Row::new(building);
        let mean = |sum: f64| (sum / f64::from(self.runs) * 1e4).round() / 1e4;
        let mut row =
            json!({ "id": id, "kind": kind, "use": purpose, "x": x, "z": z, "lat": lat, "lon": lon, "name": name });
        (row["seeds"], row["mean_peak_gust"]) = (self.runs.into(), mean(tally.sum_of_gusts).into());
        for (degree, &count) in tally.degrees.iter().enumerate() {
            row[format!("dod_{degree}")] = building.degree.map(|_| mean(count.into())).into();
        }
        row
    }

    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let rows = self.buildings.iter().map(|(building, tally)| {
            let mut row = self.row(building, tally);
            row["credit"] = Row::new(building).credit.as_deref().into();
            row
        });
        tables::write_objects(out, rows)
    }

    pub fn write_geojson(&self, out: impl Write, credit: Option<&str>) -> io::Result<()> {
        geojson::write(
            out,
            credit,
            self.buildings.iter().map(|(it, tally)| (self.row(it, tally), geojson::geometry_of(it))),
        )
    }
}
