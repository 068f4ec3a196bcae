//! CSV files, written a row at a time. Numbers have all the digits that it takes to read them back.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use serde_json::Value;
use tornado_sim::{Bar, Break, Impact, Subject, Thing, World, scene::SolverKind};

use crate::buildings::{Buildings, Row};
use crate::sweep::{Outcome, Variation};

/// Rows of cells. Serde would write 1 as `1.0` and small numbers with exponents, so cells go through `Display`.
struct Table<W: Write> {
    csv: csv::Writer<W>,
    cell: String,
}

impl<W: Write> Table<W> {
    /// Adds to `out` the rows that `rows` writes.
    fn write(out: W, rows: impl FnOnce(&mut Self) -> csv::Result<()>) -> io::Result<()> {
        let mut table = Self { csv: csv::Writer::from_writer(out), cell: String::new() };
        // The crate's own conversion would hide whether a pipe was closed or a disk was full.
        rows(&mut table).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })?;
        table.csv.flush()
    }

    fn header(&mut self, names: &str) -> csv::Result<()> {
        self.csv.write_record(names.split(','))
    }

    fn row(&mut self, cells: &[&dyn Display]) -> csv::Result<()> {
        for cell in cells {
            self.cell.clear();
            write!(self.cell, "{cell}").map_err(io::Error::other)?;
            self.csv.write_field(&self.cell)?;
        }
        self.csv.write_record(None::<&[u8]>)
    }

    fn building(&mut self, before: &[&dyn Display], row: &Row) -> csv::Result<()> {
        let [gust, frame, sheets, roof, outer_walls, walls] =
            [row.peak_gust, row.frame_gone, row.roof_sheets_gone, row.roof_gone, row.outer_walls_gone, row.walls_gone]
                .map(cell);
        let Row { first_bar, kind, x, z, state, bars_broken, hits, moved, .. } = row;
        let (id, dod, fell_toward) = (cell(row.id.as_deref().map(as_text)), cell(row.dod), cell(row.fell_toward));
        let own: [&dyn Display; _] = [
            first_bar,
            kind,
            x,
            z,
            &gust,
            state,
            bars_broken,
            &frame,
            &sheets,
            &roof,
            &outer_walls,
            &walls,
            hits,
            &id,
            &dod,
            moved,
            &fell_toward,
            &cell(row.name.as_deref().map(as_text)),
            &cell(row.lat),
            &cell(row.lon),
            &cell(row.purpose),
            &u8::from(row.assessed),
            &cell(row.credit.as_deref().map(as_text)),
        ];
        self.row(&[before, &own].concat())
    }
}

fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

const BUILDING_COLUMNS: &str = "first_bar,kind,x,z,peak_gust,state,bars_broken,frame_gone,roof_sheets_gone,roof_gone,outer_walls_gone,walls_gone,hits,id,dod,moved,fell_toward,name,lat,lon,use,assessed,credit";

pub fn write_breaks_header(out: impl Write) -> io::Result<()> {
    Table::write(out, |table| table.header("tick,bar,end,x,y,z"))
}

pub fn write_breaks(out: impl Write, breaks: &[Break]) -> io::Result<()> {
    Table::write(out, |table| {
        breaks
            .iter()
            .try_for_each(|Break { tick, bar, end, position: [x, y, z], .. }| table.row(&[tick, bar, end, x, y, z]))
    })
}

pub fn write_impacts_header(out: impl Write) -> io::Result<()> {
    let sides = ["striker", "struck"].map(|side| format!("{side},{side}_id,{side}_building")).join(",");
    Table::write(out, |table| table.header(&format!("tick,x,y,z,speed,energy,{sides},broke")))
}

pub fn write_impacts(out: impl Write, impacts: &[Impact]) -> io::Result<()> {
    Table::write(out, |table| {
        impacts.iter().try_for_each(
            |Impact { tick, position: [x, y, z], speed, energy, striker, struck, broke, .. }| {
                let [[a, b, c], [d, e, f]] = &[striker, struck].map(subject_cells);
                table.row(&[tick, x, y, z, speed, energy, a, b, c, d, e, f, &u8::from(*broke)])
            },
        )
    })
}

/// What it is, the id of its bar, body or wall, and its building.
fn subject_cells(subject: &Subject) -> [String; 3] {
    let part = subject.part.map(|part| format!("{}{part}", if subject.loose { "loose-" } else { "" }));
    let (what, id) = match subject.thing {
        Thing::Fragment(fragment) => (part.unwrap_or_default(), fragment.bar().to_string()),
        Thing::Body(id) => ("body".into(), id.to_string()),
        Thing::Wall(index) => ("fixed-wall".into(), index.to_string()),
        _ => ("ground".into(), String::new()),
    };
    [what, id, subject.building.map(|building| building.0.to_string()).unwrap_or_default()]
}

/// `bars` are those of `world`.
pub fn write_bars(out: impl Write, world: &World, mut bars: impl Iterator<Item = Bar>) -> io::Result<()> {
    let has_forces = world.scene().solver.kind == SolverKind::Physical;
    Table::write(out, |table| {
        table.header(if has_forces { "bar,ax,ay,az,bx,by,bz,load,force" } else { "bar,ax,ay,az,bx,by,bz,load" })?;
        bars.try_for_each(|bar| {
            let Bar { id, ends: [[ax, ay, az], [bx, by, bz]], load, force, .. } = &bar;
            match force {
                Some(force) => table.row(&[id, ax, ay, az, bx, by, bz, load, force]),
                None => table.row(&[id, ax, ay, az, bx, by, bz, load]),
            }
        })
    })
}

pub fn write_buildings(out: impl Write, buildings: &Buildings) -> io::Result<()> {
    Table::write(out, |table| {
        table.header(BUILDING_COLUMNS)?;
        buildings.listed.iter().try_for_each(|building| table.building(&[], &Row::new(building)))
    })
}

pub fn write_cubes(out: impl Write, world: &World) -> io::Result<()> {
    Table::write(out, |table| {
        table.header("cube,x,y,z")?;
        world.cubes().enumerate().try_for_each(|(id, cube)| {
            let [x, y, z] = &cube.position;
            table.row(&[&id, x, y, z])
        })
    })
}

pub fn write_bodies(out: impl Write, world: &World) -> io::Result<()> {
    Table::write(out, |table| {
        table.header("body,shape,x,y,z,vx,vy,vz,qx,qy,qz,qw")?;
        world.bodies().chain(world.props()).try_for_each(|body| {
            let ([x, y, z], [vx, vy, vz], [qx, qy, qz, qw]) = (&body.position, &body.velocity, &body.rotation);
            table.row(&[&body.id, &body.shape, x, y, z, vx, vy, vz, qx, qy, qz, qw])
        })
    })
}

pub fn write_sweep_header(out: impl Write) -> io::Result<()> {
    Table::write(out, |table| table.header(&format!("value,seed,breaks,{BUILDING_COLUMNS}")))
}

/// A run with no building to list still gets a row, for its breaks.
pub fn write_sweep_run(out: impl Write, variation: &Variation, outcome: &Outcome) -> io::Result<()> {
    let run: [&dyn Display; _] = [&as_text(&variation.values[outcome.value]), &outcome.seed, &outcome.breaks];
    Table::write(out, |table| {
        if outcome.buildings.is_empty() {
            let blanks = BUILDING_COLUMNS.split(',').map(|_| &"" as &dyn Display);
            return table.row(&Vec::from_iter(run.into_iter().chain(blanks)));
        }
        outcome.buildings.iter().try_for_each(|building| table.building(&run, &Row::new(building)))
    })
}

/// From JSON objects that all have the same keys.
pub fn write_objects(out: impl Write, objects: impl Iterator<Item = Value>) -> io::Result<()> {
    Table::write(out, |table| {
        for (index, object) in objects.enumerate() {
            let members = || object.as_object().into_iter().flatten();
            if index == 0 {
                table.csv.write_record(members().map(|(key, _)| key))?;
            }
            table.csv.write_record(members().map(|(_, value)| match value {
                Value::Null => String::new(),
                Value::String(text) => as_text(text).into(),
                other => other.to_string(),
            }))?;
        }
        Ok(())
    })
}

/// A user's text as a cell that a spreadsheet will not take for a formula.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_one_cell_and_is_never_a_formula() {
        for (value, cell) in [
            ("-2.5", "-2.5"),
            ("[0,9]", "[0,9]"),
            ("say \"a\"\nthen b", "say \"a\"\nthen b"),
            ("=1+1", "'=1+1"),
            ("\t@SUM(1,2)", "'\t@SUM(1,2)"),
            ("-inf", "'-inf"),
        ] {
            let variation = Variation { key: "key".into(), values: vec![value.into()] };
            let outcome = Outcome { value: 0, seed: 7, breaks: 0, buildings: vec![], unlisted: 0 };
            let mut file = Vec::new();
            write_sweep_header(&mut file).and_then(|()| write_sweep_run(&mut file, &variation, &outcome)).unwrap();
            let row = csv::Reader::from_reader(&file[..]).records().next().unwrap().unwrap();
            assert_eq!([&row[0], &row[1]], [cell, "7"]);
        }
    }
}
