//! CSV files, written a row at a time. Numbers have all the digits that it takes to read them back, and no more.

use std::borrow::Cow;
use std::fmt::{self, Display, LowerExp, Write as _};
use std::io::{self, Write};

use serde_json::Value;
use tornado_sim::{Bar, Break, ColliderId, ColliderInfo, Impact, World, scene::SolverKind};

use crate::buildings::{Buildings, Row};
use crate::series::Trace;
use crate::sweep::{Grid, Outcome};
use crate::words;

/// A number with an exponent only if it would otherwise be mostly zeros. Serde would also write 1 as `1.0`.
struct Exact<T>(T);

impl<T: Copy + Into<f64> + Display + LowerExp> Display for Exact<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.into().abs();
        if size == 0.0 || (1e-5..1e15).contains(&size) {
            Display::fmt(&self.0, out)
        } else {
            LowerExp::fmt(&self.0, out)
        }
    }
}

/// Rows of cells.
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

    fn building(&mut self, before: &[&dyn Display], row: &Row, after: &[&dyn Display]) -> csv::Result<()> {
        let [gust, frame, sheets, roof, outer_walls, walls] =
            [row.peak_gust, row.frame_gone, row.roof_sheets_gone, row.roof_gone, row.outer_walls_gone, row.walls_gone]
                .map(|share| cell(share.map(Exact)));
        let (Row { first_bar, kind, state, hits, .. }, [x, z]) = (row, &[row.x, row.z].map(Exact));
        let (bars_broken, moved) = (&Exact(row.bars_broken), &Exact(row.moved));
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
        self.row(&[before, &own, after].concat())
    }
}

fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub const BUILDING_COLUMNS: &str = "first_bar,kind,x,z,peak_gust,state,bars_broken,frame_gone,roof_sheets_gone,roof_gone,outer_walls_gone,walls_gone,hits,id,dod,moved,fell_toward,name,lat,lon,use,assessed,credit";

pub fn write_breaks_header(out: impl Write) -> io::Result<()> {
    Table::write(out, |table| table.header("tick,bar,end,x,y,z,name,force,cause"))
}

/// `breaks` are those of `world`.
pub fn write_breaks(out: impl Write, world: &World, breaks: impl IntoIterator<Item = Break>) -> io::Result<()> {
    Table::write(out, |table| {
        breaks.into_iter().try_for_each(|Break { tick, bar, end, position, force, cause, .. }| {
            let [x, y, z] = &position.map(Exact);
            table.row(&[&tick, &bar, &end, x, y, z, &name_of(world, bar), &Exact(force), &cause])
        })
    })
}

fn name_of(world: &World, bar: u32) -> Cow<'_, str> {
    as_text(world.bar_name(bar).unwrap_or_default())
}

pub fn write_series_header(out: impl Write, traces: &[Trace]) -> io::Result<()> {
    let names = ["seconds".into()].into_iter().chain(traces.iter().map(|trace| as_text(&trace.name)));
    Table::write(out, |table| table.csv.write_record(names.map(|name| name.into_owned())))
}

pub fn write_series_row(out: impl Write, seconds: f64, forces: &[f32]) -> io::Result<()> {
    let forces = forces.iter().map(|&force| Exact(force).to_string());
    Table::write(out, |table| table.csv.write_record([words::trimmed(seconds, 2)].into_iter().chain(forces)))
}

pub fn write_impacts_header(out: impl Write) -> io::Result<()> {
    let sides = ["striker", "struck"].map(|side| format!("{side},{side}_id,{side}_building")).join(",");
    Table::write(out, |table| table.header(&format!("tick,x,y,z,speed,energy,{sides},broke,striker_name,struck_name")))
}

pub fn write_impacts(out: impl Write, world: &World) -> io::Result<()> {
    let name = |collider: &ColliderInfo| {
        if let ColliderId::Fragment(it) = collider.id { name_of(world, it.bar()) } else { "".into() }
    };
    Table::write(out, |table| {
        world.impacts().iter().try_for_each(
            |Impact { tick, position, speed, energy, striker, struck, broke, .. }| {
                let ([[a, b, c], [d, e, f]], [x, y, z]) =
                    (&[striker, struck].map(collider_cells), &position.map(Exact));
                let ([speed, energy], [first, second]) = (&[*speed, *energy].map(Exact), &[striker, struck].map(name));
                table.row(&[tick, x, y, z, speed, energy, a, b, c, d, e, f, &u8::from(*broke), first, second])
            },
        )
    })
}

/// What it is, the id of its bar, body or wall, and its building.
fn collider_cells(collider: &ColliderInfo) -> [String; 3] {
    let part = collider.part.map(|part| format!("{}{part}", if collider.loose { "loose-" } else { "" }));
    let (what, id) = match collider.id {
        ColliderId::Fragment(fragment) => (part.unwrap_or_default(), fragment.bar().to_string()),
        ColliderId::Body(id) => ("body".into(), id.to_string()),
        ColliderId::Wall(index) => ("fixed-wall".into(), index.to_string()),
        _ => ("ground".into(), String::new()),
    };
    [what, id, collider.building.map(|building| building.0.to_string()).unwrap_or_default()]
}

/// `bars` are those of `world`.
pub fn write_bars(out: impl Write, world: &World, mut bars: impl Iterator<Item = Bar>) -> io::Result<()> {
    let has_forces = world.scene().solver.kind == SolverKind::Physical;
    Table::write(out, |table| {
        table.header(if has_forces {
            "bar,ax,ay,az,bx,by,bz,load,force,name"
        } else {
            "bar,ax,ay,az,bx,by,bz,load,name"
        })?;
        bars.try_for_each(|bar| {
            // Never with an exponent: programs compare these columns with release 1's as text.
            let [[ax, ay, az], [bx, by, bz]] = &bar.ends;
            let (id, load, name) = (&bar.id, &Exact(bar.load), &name_of(world, bar.id));
            match bar.force {
                Some(force) => table.row(&[id, ax, ay, az, bx, by, bz, load, &Exact(force), name]),
                None => table.row(&[id, ax, ay, az, bx, by, bz, load, name]),
            }
        })
    })
}

pub fn write_buildings(out: impl Write, buildings: &Buildings) -> io::Result<()> {
    Table::write(out, |table| {
        table.header(BUILDING_COLUMNS)?;
        buildings.listed.iter().try_for_each(|building| table.building(&[], &Row::new(building), &[]))
    })
}

pub fn write_cubes(out: impl Write, world: &World) -> io::Result<()> {
    Table::write(out, |table| {
        table.header("cube,x,y,z")?;
        world.cubes().enumerate().try_for_each(|(id, cube)| {
            let [x, y, z] = &cube.position.map(Exact);
            table.row(&[&id, x, y, z])
        })
    })
}

pub fn write_bodies(out: impl Write, world: &World) -> io::Result<()> {
    Table::write(out, |table| {
        table.header("body,shape,x,y,z,vx,vy,vz,qx,qy,qz,qw")?;
        world.bodies().chain(world.props()).try_for_each(|body| {
            let ([x, y, z], [vx, vy, vz], [qx, qy, qz, qw]) =
                (&body.position.map(Exact), &body.velocity.map(Exact), &body.rotation.map(Exact));
            table.row(&[&body.id, &body.shape, x, y, z, vx, vy, vz, qx, qy, qz, qw])
        })
    })
}

/// The first key has the column `value`, and each further one a column of its own at the end.
pub fn write_sweep_header(out: impl Write, grid: &Grid) -> io::Result<()> {
    let usual = ["value", "seed", "breaks"].into_iter().chain(BUILDING_COLUMNS.split(',')).map(String::from);
    Table::write(out, |table| table.csv.write_record(usual.chain(grid.keys().skip(1).map(|key| as_text(key).into()))))
}

/// A run with no building to list still gets a row, for its breaks.
pub fn write_sweep_run(out: impl Write, grid: &Grid, outcome: &Outcome) -> io::Result<()> {
    let values = Vec::from_iter(grid.settings(outcome.combination).map(|(_, value)| as_text(value)));
    let run: [&dyn Display; _] = [&cell(values.first()), &outcome.seed, &outcome.breaks];
    let further = Vec::from_iter(values.iter().skip(1).map(|value| value as &dyn Display));
    Table::write(out, |table| {
        if outcome.buildings.is_empty() {
            let blanks = Vec::from_iter(BUILDING_COLUMNS.split(',').map(|_| &"" as &dyn Display));
            return table.row(&[&run[..], &blanks, &further].concat());
        }
        outcome.buildings.iter().try_for_each(|building| table.building(&run, &Row::new(building), &further))
    })
}

/// The first is the header.
pub fn write_rows(out: impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    Table::write(out, |table| {
        rows.iter().try_for_each(|row| table.csv.write_record(row.iter().map(|it| as_text(it).into_owned())))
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
    fn a_number_is_short_and_reads_back() {
        for number in [0.0, 1.0, -0.1, 1.2345678e-5, 9.87e-6, 1.1754944e-38, 1e-45, 123_456.79, 1e30, f32::MAX] {
            let text = Exact(number).to_string();
            assert!(text.len() <= 16 && text.parse() == Ok(number), "{text}");
        }
    }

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
            let grid =
                Grid::new(vec![crate::sweep::Variation { key: "key".into(), values: vec![value.into()] }]).unwrap();
            let outcome =
                Outcome { combination: 0, seed: 7, breaks: 0, buildings: vec![], unlisted: 0, notices: vec![] };
            let mut file = Vec::new();
            write_sweep_header(&mut file, &grid).and_then(|()| write_sweep_run(&mut file, &grid, &outcome)).unwrap();
            let row = csv::Reader::from_reader(&file[..]).records().next().unwrap().unwrap();
            assert_eq!([&row[0], &row[1]], [cell, "7"]);
        }
    }
}
