//! The ids of rows: their order, and finding the point that a bar names.

use std::fmt;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{
    header::Field,
    sheet::{Row, Sheet, is_sheet_error},
};
use crate::{
    Result,
    support::text::{nearest, quoted},
};

/// Numbers are kept in billionths, so that `7`, `07` and `7.0` are one id, and long serial numbers stay exact.
const UNIT: i128 = 1_000_000_000;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Id {
    Number(i128),
    Name(Box<str>),
}

impl Id {
    fn read(row: &Row, field: Field) -> Result<Self> {
        let cell = row.cell(field);
        if let Ok(whole) = cell.parse::<i64>() {
            return Ok(Self::Number(i128::from(whole) * UNIT));
        }
        if cell.is_empty() || is_sheet_error(cell) {
            return Err(row.fault(field, "is not an id. Give a number or a name"));
        }
        Ok(match row.value(field, cell)?.filter(|value| value.abs() < 1e15) {
            Some(value) => Self::Number(value as i128 * UNIT + (value.fract() * UNIT as f64).round() as i128),
            None => Self::Name(cell.into()),
        })
    }

    fn name(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => Some(name),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(billionths) if billionths % UNIT == 0 => write!(out, "{}", billionths / UNIT),
            Self::Number(billionths) => write!(out, "{}", *billionths as f64 / UNIT as f64),
            Self::Name(name) => out.write_str(&quoted(name)),
        }
    }
}

/// What one row describes, and where the row is.
pub(super) struct Entry<T> {
    id: Id,
    /// As it is written, if that is a number with a fraction or an exponent, which may be meant as a name.
    spelling: Option<Box<str>>,
    start: usize,
    pub item: T,
}

impl<T> Entry<T> {
    /// In a table with no column of ids, a row's place in the file serves as one.
    pub fn new(row: &Row, id: Field, item: T) -> Result<Self> {
        let (cell, id) =
            (row.cell(id), if id.index.is_some() { Id::read(row, id)? } else { Id::Number(row.start as i128) });
        let may_be_name = matches!(id, Id::Number(value) if value % UNIT != 0 || cell.contains(['e', 'E']));
        Ok(Self { id, spelling: may_be_name.then(|| cell.into()), start: row.start, item })
    }
}

/// Puts rows in the order of their ids if those are all numbers, and refuses an id that is used twice.
pub(super) fn in_order<T>(mut entries: Vec<Entry<T>>, sheet: &Sheet) -> Result<Vec<Entry<T>>> {
    entries.sort_unstable_by(|a, b| (&a.id, a.start).cmp(&(&b.id, b.start)));
    // With both `1.1` and `1.10`, or `1E1` and `10`, such ids are names.
    if entries.windows(2).any(|pair| pair[0].id == pair[1].id && pair[0].spelling != pair[1].spelling) {
        for entry in &mut entries {
            entry.spelling.take().into_iter().for_each(|name| entry.id = Id::Name(name));
        }
        return in_order(entries, sheet);
    }
    if let Some([first, second]) = entries.windows(2).find(|pair| pair[0].id == pair[1].id) {
        let (id, line) = (&first.id, sheet.line_at(first.start));
        return Err(sheet.fault(second.start, format!("the id {id} is on line {line} too. Give each row its own")));
    }
    if entries.last().is_some_and(|greatest| greatest.id.name().is_some()) {
        entries.sort_unstable_by_key(|entry| entry.start);
    }
    Ok(entries)
}

/// The points' indices, by id.
pub(super) struct Directory {
    file: String,
    indices: FxHashMap<Id, u32>,
    /// By name in lower case; nothing where names differ in their case alone.
    caseless: FxHashMap<String, Option<u32>>,
}

impl Directory {
    pub fn new<T>(path: &Path, points: Vec<Entry<T>>) -> Self {
        let mut caseless = FxHashMap::default();
        for (name, index) in points.iter().zip(0..).filter_map(|(point, index)| Some((point.id.name()?, index))) {
            caseless.entry(name.to_lowercase()).and_modify(|shared| *shared = None).or_insert(Some(index));
        }
        let indices = points.into_iter().map(|point| point.id).zip(0..).collect();
        Self { file: path.display().to_string(), indices, caseless }
    }

    /// The index of the point that a cell names.
    pub fn find(&self, row: &Row, field: Field) -> Result<u32> {
        let id = Id::read(row, field)?;
        let by_name = || *self.caseless.get(&row.cell(field).to_lowercase())?;
        let by_id = || self.indices.get(&id).copied();
        // A number may have become a name.
        let found = if id.name().is_some() || self.caseless.is_empty() {
            by_id().or_else(by_name)
        } else {
            by_name().or_else(by_id)
        };
        let hint = || if row.is_only_tried() { String::new() } else { self.hint(&id) };
        found.ok_or_else(|| row.fault(field, format!("is not a point of {}. {}", self.file, hint())))
    }

    fn hint(&self, missing: &Id) -> String {
        let ids = || self.indices.keys();
        let near = missing.name().and_then(|name| nearest(name, ids().filter_map(Id::name)));
        match (near, ids().min(), ids().max()) {
            (Some(near), ..) => format!("Did you mean {}?", quoted(near)),
            (_, Some(least), Some(most @ Id::Number(_))) => {
                format!("Its ids go from {least} to {most}: add the point, or correct the bar")
            }
            _ => "Add the point, or correct the bar".to_owned(),
        }
    }
}
