//! One table file: its rows of data, their cells as values, and faults that name the file, the line and the value.

use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;

use super::{
    column::{Column, Content},
    doubts::{Doubt, Doubts},
    header::{Field, Header, Records, bare, is_dashes},
    number::{self, Mark, ParsedNumber},
};
use crate::{Error, Files, Result, support::text::quoted};

const MAX_BYTES: u64 = 1 << 30;
const MAX_ROWS: usize = 20_000_000;
const MAX_WARNINGS: usize = 20;

const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];
const TOTALS: [&str; 8] = ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "average"];
/// Spreadsheets write their booleans in the user's language.
const YES: [&str; 13] =
    ["true", "yes", "y", "t", "x", "✓", "anchored", "fixed", "ja", "wahr", "vrai", "verdadero", "vero"];
const NO: [&str; 10] = ["false", "no", "n", "f", "-", "free", "nein", "falsch", "faux", "falso"];

pub(super) struct Sheet<'a> {
    path: &'a Path,
    text: String,
    header: Header,
    /// The decimal marks that the file's numbers prove, looked for only when some number needs to know.
    marks: OnceCell<Vec<Mark>>,
    is_trying: Cell<bool>,
}

pub(super) struct Row<'a> {
    sheet: &'a Sheet<'a>,
    record: &'a StringRecord,
    /// The byte of the text at which the row starts.
    pub start: usize,
}

/// What a row looks like.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Data,
    /// Or only a rule.
    Blank,
    Comment,
    Header,
    Totals,
}

impl<'a> Sheet<'a> {
    pub fn open(path: &'a Path, columns: &'static [Column], files: &Files) -> Result<Self> {
        if path.extension().is_some_and(|own| WORKBOOKS.iter().any(|workbook| own.eq_ignore_ascii_case(workbook))) {
            return Err(Error::input("a workbook cannot be read. Save the sheet as CSV").in_file(path));
        }
        let text = files.read_text(path, MAX_BYTES)?;
        let header = Header::find(&text, columns).map_err(|(start, cause)| fault(path, &text, start, cause))?;
        Ok(Self { path, text, header, marks: OnceCell::new(), is_trying: Cell::new(false) })
    }

    pub fn field(&self, name: &str) -> Field {
        *self.header.fields.iter().find(|field| field.column.name == name).expect("a column of this kind of table")
    }

    /// Gives every row of data to `read`. Any other row that could be read as one is named in a warning.
    pub fn read_rows<T>(&self, warnings: &mut Vec<String>, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        let (mut items, mut doubts, mut last_start) = (Vec::new(), Doubts::default(), self.header.body);
        let is_readable = |row: &Row| {
            self.is_trying.set(true);
            let is_readable = row.fits_header() && read(row).is_ok();
            self.is_trying.set(false);
            is_readable
        };
        self.visit(0..self.header.start, |row| {
            if row.kind() == Kind::Data && is_readable(row) {
                doubts.add(Doubt::AboveHeader, row.start);
            }
            Ok(())
        })?;
        self.visit(self.header.body..self.text.len(), |row| {
            last_start = row.start;
            match row.kind() {
                Kind::Blank => return Ok(()),
                Kind::Totals => doubts.add(Doubt::Totals, row.start),
                Kind::Comment | Kind::Header if !is_readable(row) => {}
                Kind::Comment => doubts.add(Doubt::Comment, row.start),
                Kind::Header if self.field("id").index.is_some() => doubts.add(Doubt::Header, row.start),
                Kind::Data | Kind::Header => {
                    if items.len() == MAX_ROWS {
                        return Err(self.fault(row.start, format!("a table holds at most {MAX_ROWS} rows. Split it")));
                    }
                    row.check_width()?;
                    items.push(read(row)?);
                }
            }
            if row.record.iter().any(|cell| cell.contains('\n') && cell.contains(char::from(self.header.separator))) {
                doubts.add(Doubt::Quote, row.start);
            }
            Ok(())
        })?;
        self.check_quotes_closed(last_start)?;
        if items.is_empty() {
            let cause = "there are no rows below the header. Add some; those that start with # are comments";
            return Err(self.fault(self.header.start, cause));
        }
        let notes = self.header.warnings().take(MAX_WARNINGS).chain(doubts.warnings(|start| self.line_at(start)));
        warnings.extend(notes.map(|note| self.warning(note)));
        Ok(items)
    }

    pub fn warning(&self, note: impl Display) -> String {
        format!("{}: {note}", self.path.display())
    }

    pub fn fault(&self, start: usize, cause: impl Display) -> Error {
        // Counting lines is slow, and the error of a row that is only being tried is never shown.
        fault(self.path, &self.text, if self.is_trying.get() { 0 } else { start }, cause)
    }

    pub fn line_at(&self, start: usize) -> usize {
        line_at(&self.text, start)
    }

    fn visit(&self, bytes: Range<usize>, mut visitor: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut records = Records::new(&self.text[bytes.clone()], self.header.separator);
        let mut record = StringRecord::new();
        while let Some(start) = records.next_into(&mut record) {
            visitor(&Row { sheet: self, record: &record, start: bytes.start + start })?;
        }
        Ok(())
    }

    /// A quote that is never closed makes one row of the whole rest of the file.
    fn check_quotes_closed(&self, last_start: usize) -> Result<()> {
        let last_row = self.text[last_start..].trim();
        if last_row.contains(['\n', '\r']) && last_row.matches('"').count() % 2 == 1 {
            return Err(self.fault(last_start, "a quote (\") opens here and is never closed. Close or remove it"));
        }
        Ok(())
    }

    fn marks(&self) -> &[Mark] {
        self.marks.get_or_init(|| {
            if self.header.separator == b',' && !self.text.contains('"') {
                return vec![Mark::Point];
            }
            let mut marks = Vec::new();
            let numeric = || self.header.fields.iter().filter(|field| !matches!(field.column.content, Content::Text));
            // The visitor never fails.
            let _ = self.visit(self.header.body..self.text.len(), |row| {
                for &field in numeric().filter(|_| matches!(row.kind(), Kind::Data | Kind::Totals)) {
                    let cell = row.cell(field);
                    let digits = number::split_unit(cell).map_or(cell, |(digits, _)| digits);
                    if let Some(ParsedNumber::Sure(_, Some(mark))) = number::read(digits)
                        && !marks.contains(&mark)
                    {
                        marks.push(mark);
                    }
                }
                Ok(())
            });
            marks
        })
    }

    /// Whether `mark` starts a fraction in a number such as `1.250`, if the file gives a way to tell.
    fn is_decimal(&self, mark: Mark, content: Content) -> Option<bool> {
        let usual = if self.header.separator == b';' { Mark::Comma } else { Mark::Point };
        match self.marks() {
            [proven] => Some(*proven == mark),
            [] if matches!(content, Content::Id) => Some(false),
            [] => (mark == usual).then_some(true),
            _ => None,
        }
    }
}

impl Row<'_> {
    /// The cell's text, which is empty if the file has no such column.
    pub fn cell(&self, field: Field) -> &str {
        field.index.and_then(|index| self.record.get(index)).map_or("", bare)
    }

    /// An error that reads: the file, the line, the column, the cell's text and then `cause`.
    pub fn fault(&self, field: Field, cause: impl Display) -> Error {
        let cell = self.cell(field);
        let shown = if cell.is_empty() { "an empty cell".to_owned() } else { quoted(cell) };
        self.sheet.fault(self.start, format!("column {}: {shown} {cause}", field.column.name))
    }

    /// The amount in a cell that must have one, in SI units.
    pub fn number(&self, field: Field) -> Result<f64> {
        self.optional_number(field)?.ok_or_else(|| self.fault(field, "is not a number. Fill it in"))
    }

    pub fn optional_number(&self, field: Field) -> Result<Option<f64>> {
        let cell = self.cell(field);
        let Content::Amount(units, [least, most]) = field.column.content else { return Ok(None) };
        if is_dashes(cell) {
            return Ok(None);
        }
        let value = match self.value(field, cell)? {
            Some(value) => Some(value * field.scale),
            None => match number::split_unit(cell).and_then(|(digits, unit)| Some((digits, units.size_of(unit)?))) {
                Some((digits, scale)) => self.value(field, digits)?.map(|value| value * scale),
                None => None,
            },
        };
        match value {
            Some(value) if (least..=most).contains(&value) => Ok(Some(value)),
            Some(_) => Err(self.fault(field, format!("is out of range. Give {least:e} to {most:e} {}", units.si()))),
            None => Err(self.fault(field, format!("is not a finite number. Give one in {}, such as 2.5", units.si()))),
        }
    }

    /// Reads `text` by the file's way of writing numbers. Gives nothing if it is no number at all.
    pub fn value(&self, field: Field, text: &str) -> Result<Option<f64>> {
        Ok(match number::read(text) {
            None => None,
            Some(ParsedNumber::Sure(value, _)) => Some(value),
            Some(ParsedNumber::Either { mark, fraction, thousands }) => {
                let is_decimal = self.sheet.is_decimal(mark, field.column.content).ok_or_else(|| {
                    let hint = "Save the table with one decimal mark and no thousands separators";
                    let either =
                        format!("is ambiguous: the other numbers do not show if it is {fraction} or {thousands}");
                    self.fault(field, format!("{either}. {hint}, or write a fourth decimal"))
                })?;
                Some(if is_decimal { fraction } else { thousands })
            }
        })
    }

    /// A yes or a no. An empty cell is a no, since people mark only the rows that are a yes.
    pub fn flag(&self, field: Field) -> Result<bool> {
        let cell = self.cell(field);
        match self.value(field, cell)? {
            Some(1.0) => Ok(true),
            Some(0.0) => Ok(false),
            None if is_any_of(cell, &YES) => Ok(true),
            None if cell.is_empty() || is_any_of(cell, &NO) => Ok(false),
            _ => Err(self.fault(field, "is neither yes nor no. Write 1 or 0")),
        }
    }

    /// Whether a fault in it will be passed over, and so needs no hint.
    pub fn is_only_tried(&self) -> bool {
        self.sheet.is_trying.get()
    }

    fn filled_cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(bare).filter(|cell| !cell.is_empty())
    }

    fn kind(&self) -> Kind {
        match self.filled_cells().next() {
            Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => Kind::Data,
            // MS-DOS programs end a file with Ctrl-Z.
            None | Some("\u{1a}") => Kind::Blank,
            Some(_) if self.filled_cells().all(is_dashes) => Kind::Blank,
            Some(first) if is_any_of(first.trim_end_matches(':'), &TOTALS) => Kind::Totals,
            Some(first) if ["#", "//", "```"].iter().any(|sign| first.starts_with(sign)) && !is_sheet_error(first) => {
                Kind::Comment
            }
            Some(_) if self.record.iter().map(bare).eq(&self.sheet.header.headings) => Kind::Header,
            Some(_) => Kind::Data,
        }
    }

    fn fits_header(&self) -> bool {
        let mut required = self.sheet.header.fields.iter().filter(|field| field.column.required);
        required.all(|field| field.index < Some(self.record.len()))
    }

    /// Cells that have slipped out of their columns would be misread, so a row must fit the header.
    fn check_width(&self) -> Result<()> {
        let Header { headings, fields, separator, .. } = &self.sheet.header;
        let (cells, named) = (self.record.len(), headings.len());
        if cells == named {
            return Ok(());
        }
        let last_named = headings.iter().rposition(|heading| !heading.is_empty()).unwrap_or(0);
        let hint = if cells < named && fields.iter().any(|field| field.column.required && field.index >= Some(cells)) {
            "Fill in the missing ones, or start the line with # if it is a comment"
        } else if cells < named || self.record.iter().skip(last_named + 1).all(|cell| bare(cell).is_empty()) {
            return Ok(());
        } else if *separator == b',' {
            "If its commas are decimal marks, write points instead, or separate the columns with semicolons"
        } else {
            "Remove the extra ones, or name their columns"
        };
        let start = quoted(&self.record.iter().collect::<Vec<_>>().join(&char::from(*separator).to_string()));
        Err(self.sheet.fault(self.start, format!("{start} has {cells} cells, but the header has {named}. {hint}")))
    }
}

/// Whether a cell is what a spreadsheet writes for a formula that failed, such as `#REF!` or `#N/A`.
pub(super) fn is_sheet_error(cell: &str) -> bool {
    let is_code = || !cell.contains(|c: char| c.is_lowercase() || c == ' ');
    cell.starts_with('#') && (cell.ends_with(['!', '?']) && is_code() || cell == "#N/A" || cell == "#NV")
}

fn is_any_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn fault(path: &Path, text: &str, start: usize, cause: impl Display) -> Error {
    Error::input(format!("line {}: {cause}", line_at(text, start))).in_file(path)
}

/// The number of the first line at or after a byte that is not empty. Lines end in LF, CRLF or CR.
fn line_at(text: &str, start: usize) -> usize {
    let rest = text[start..].trim_start_matches(['\n', '\r']);
    let above = &text[..text.len() - rest.len()];
    1 + above.matches(['\n', '\r']).count() - above.matches("\r\n").count()
}
