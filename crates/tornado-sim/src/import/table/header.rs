//! Finds the row that names the columns, and with it the separator and the units.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::column::{Column, Content};
use crate::support::text::{nearest, quoted};

const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
/// How many lines of titles and comments may stand above the header, not counting blank ones.
const MAX_PREAMBLE: usize = 200;
/// A spreadsheet's widest row of headings is shorter than this, in bytes.
const MAX_HEADER: usize = 1 << 18;

/// What is wrong, and the byte of the text at which its line starts.
pub(super) type Fault = (usize, String);

pub(super) struct Header {
    pub separator: u8,
    pub headings: Vec<String>,
    /// One for each column that the table may have.
    pub fields: Vec<Field>,
    /// The bytes of the text at which the header and the rows below it start.
    pub start: usize,
    pub body: usize,
}

/// A column, as one file has it.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub column: &'static Column,
    /// Its place in a row, if the file has it.
    pub index: Option<usize>,
    /// The size of the file's unit in the SI unit.
    pub scale: f64,
}

/// Splits text into rows of cells.
pub(super) struct Records<'a> {
    reader: Reader<&'a [u8]>,
    separator: u8,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { reader, separator }
    }

    /// Reads the next row into `record`, and gives the byte at which it starts.
    pub fn next_into(&mut self, record: &mut StringRecord) -> Option<usize> {
        let start = self.reader.position().byte() as usize;
        // Rows of any length, read from valid text in memory, leave the reader no way to fail.
        if !self.reader.read_record(record).ok()? {
            return None;
        }
        if self.separator == b' ' {
            *record = record.iter().filter(|cell| !cell.is_empty()).collect();
        }
        Some(start)
    }
}

/// A cell without the padding around it, and without the quotes that padding hid from the CSV reader.
pub(super) fn bare(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '“' | '”' | '\u{200b}' | '\u{feff}'))
}

impl Header {
    /// The first line that names every required column.
    pub fn find(text: &str, columns: &'static [Column]) -> Result<Self, Fault> {
        let mut closest: Option<Self> = None;
        for (start, line) in lines(text, 0).take(MAX_PREAMBLE).filter(|(_, line)| line.len() <= MAX_HEADER) {
            for separator in SEPARATORS.into_iter().filter(|&separator| line.contains(separator as char)) {
                let header = Self::read(start, line, separator, columns);
                // Words parted by spaces are mostly prose, such as "bars from a to b".
                if separator == b' ' && 2 * header.known() <= header.headings.len() {
                    continue;
                }
                if header.missing().is_none() {
                    return header.checked(text);
                }
                if header.known() > closest.as_ref().map_or(0, Self::known) {
                    closest = Some(header);
                }
            }
        }
        let required: Vec<_> = columns.iter().filter(|c| c.required || c.name == "id").map(|c| c.name).collect();
        let wanted = required.join(",");
        Err(match closest.as_ref().and_then(|header| Some((header, header.missing()?))) {
            Some((header, column)) => (header.start, header.explain_missing(column, &wanted)),
            None if bare(text).is_empty() => (0, format!("the file is empty. It needs the header {wanted}, then rows")),
            None => (0, format!("no row names the columns. Start the table with the header {wanted}")),
        })
    }

    /// Warns of each heading that names no column.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.unknown().map(|heading| {
            let absent = self.fields.iter().filter(|field| field.index.is_none()).map(|field| field.column.name);
            let hint = nearest(&heading.to_lowercase(), absent).map(|name| format!(". Did you mean `{name}`?"));
            format!("the column {} is ignored{}", quoted(heading), hint.unwrap_or_default())
        })
    }

    fn read(start: usize, line: &str, separator: u8, columns: &'static [Column]) -> Self {
        let headings = cells(line.trim_start_matches('#'), separator);
        let field = |column: &'static Column| {
            let own = key(column.name);
            let mut names = std::iter::once(own.as_str()).chain(column.aliases.iter().copied());
            let index = names.find_map(|name| headings.iter().position(|h| unit_after(h, name, column).is_some()));
            Field { column, index, scale: 1.0 }
        };
        let fields = columns.iter().map(field).collect();
        Self { separator, headings, fields, start, body: start + line.len() }
    }

    fn known(&self) -> usize {
        self.fields.iter().filter(|field| field.index.is_some()).count()
    }

    fn missing(&self) -> Option<&'static Column> {
        self.fields.iter().find(|field| field.column.required && field.index.is_none()).map(|field| field.column)
    }

    fn unknown(&self) -> impl Iterator<Item = &str> {
        let is_used = |index| self.fields.iter().any(|field| field.index == Some(index));
        let headings = self.headings.iter().map(String::as_str).enumerate();
        headings.filter(move |&(index, heading)| !heading.is_empty() && !is_used(index)).map(|(_, heading)| heading)
    }

    fn explain_missing(&self, column: &Column, wanted: &str) -> String {
        let near = self.unknown().find(|heading| nearest(&heading.to_lowercase(), [column.name]).is_some());
        match near.filter(|_| column.name.len() > 2) {
            Some(near) => format!("there is no column `{}`. Is {} meant to be it?", column.name, quoted(near)),
            None => format!("there is no column `{}`. Add it: this table has the columns {wanted}", column.name),
        }
    }

    /// Refuses a column that is there twice, and takes each column's unit from its heading or from a row of units.
    fn checked(mut self, text: &str) -> Result<Self, Fault> {
        let units_row = self.take_units_row(text);
        for field in &mut self.fields {
            let Some(index) = field.index else { continue };
            let (column, own) = (field.column, key(field.column.name));
            if self.headings.iter().filter(|heading| unit_after(heading, &own, column).is_some()).count() > 1 {
                return Err((self.start, format!("two columns are named `{}`. Remove or rename one", column.name)));
            }
            let Content::Amount(units, _) = column.content else { continue };
            let mut names = std::iter::once(own.as_str()).chain(column.aliases.iter().copied());
            let in_heading = names.find_map(|name| unit_after(&self.headings[index], name, column));
            let below = units_row.get(index).map(|cell| unbracketed(cell));
            if let Some(unit) = in_heading.into_iter().chain(below).find(|unit| !is_dashes(unit)) {
                field.scale = units.size_of(unit).ok_or_else(|| {
                    let (unit, known) = (quoted(unit), units.symbols());
                    (self.start, format!("the unit {unit} of the column `{}` is not one of {known}", column.name))
                })?;
            }
        }
        Ok(self)
    }

    /// The row below the header, if it has no ids and no numbers but something in it all the same.
    fn take_units_row(&mut self, text: &str) -> Vec<String> {
        let Some((start, line)) = lines(text, self.body).next() else { return Vec::new() };
        let row = cells(line, self.separator);
        let fits = |field: &Field| {
            let cell = field.index.and_then(|index| row.get(index)).map_or("", |cell| unbracketed(cell));
            match field.column.content {
                Content::Id => is_dashes(cell) || matches!(&*key(cell), "unit" | "units"),
                Content::Amount(..) => is_dashes(cell) || cell.starts_with(char::is_alphabetic),
                Content::Text => true,
            }
        };
        if line.starts_with('#') || !self.fields.iter().all(fits) {
            return Vec::new();
        }
        self.body = start + line.len();
        row
    }
}

/// Whether a cell is empty, or only a rule such as `-` or `:---:`.
pub(super) fn is_dashes(cell: &str) -> bool {
    cell.chars().all(|c| matches!(c, '-' | '–' | '—' | '=' | ':' | '+'))
}

/// If `heading` is `name`, as in `X`, `x (mm)` or `x_mm`, the unit that it gives, which may be empty.
fn unit_after<'a>(heading: &'a str, name: &str, column: &Column) -> Option<&'a str> {
    let (title, brackets) = heading.split_at(heading.find(['(', '[', '（']).unwrap_or(heading.len()));
    if key(title) == name {
        return Some(unbracketed(brackets));
    }
    let Content::Amount(units, _) = column.content else { return None };
    let (title, unit) = heading.rsplit_once([' ', '_', '/'])?;
    (key(title) == name && units.size_of(unit).is_some()).then_some(unit)
}

fn unbracketed(text: &str) -> &str {
    text.trim_matches(['(', ')', '[', ']', '（', '）', ' '])
}

/// A heading without its letter case and punctuation.
fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut record = StringRecord::new();
    Records::new(line, separator).next_into(&mut record);
    record.iter().map(|cell| bare(cell).to_owned()).collect()
}

/// The lines from a byte on that are not blank, each with the byte at which it starts.
fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    let starts = text[from..].split(['\n', '\r']).scan(from, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line))
    });
    starts.filter(|(_, line)| !line.trim().is_empty())
}
